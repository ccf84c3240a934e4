#!/usr/bin/env python3
"""Shows that the generator catches faults: builds clfold with each patch, and expects a wrong fold.

Flags after `--` go to fuzz.py. Exit status: 0 every fault was caught, 1 not, 2 wrong usage.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCES = ("CMakeLists.txt", "cmake", "include", "lib", "tools")


class StepError(Exception):
    """A patch did not apply, or a build failed."""


class Copy:
    """A copy of the source tree and its build, which all patches share in turn."""

    def __init__(self, source: Path, folder: Path, jobs: int) -> None:
        self._folder, self._jobs = folder, jobs
        for name in SOURCES:
            if (source / name).is_dir():
                shutil.copytree(source / name, folder / name)
            else:
                shutil.copy(source / name, folder)
        compilers = ["-DCMAKE_C_COMPILER=clang-19", "-DCMAKE_CXX_COMPILER=clang++-19"]
        self._run("cmake", "-B", "build", "-G", "Ninja", "-DCLFOLD_BUILD_TESTS=OFF", *compilers)

    def _run(self, *command: str) -> None:
        # With paths relative to the copy, ccache serves one run from the last.
        environment = {**os.environ, "CCACHE_BASEDIR": str(self._folder), "CCACHE_NOHASHDIR": "1"}
        done = subprocess.run(
            command, cwd=self._folder, env=environment, capture_output=True, text=True, check=False
        )
        if done.returncode != 0:
            raise StepError(f"{' '.join(command)} failed:\n{(done.stdout + done.stderr)[-3000:]}")

    def patch(self, file: Path, *flags: str) -> None:
        # Unlike patch, git leaves the files alone unless every hunk applies.
        self._run("git", "--git-dir=/dev/null", "apply", *flags, str(file.resolve()))

    def fuzz(self, flags: list[str]) -> tuple[int, int, str]:
        """Builds, and returns how many kernels ran, how many were folded wrongly, and the log."""
        self._run("cmake", "--build", "build", "--parallel", str(self._jobs))
        programs = self._folder / "build" / "bin"
        command = [sys.executable, str(HERE / "fuzz.py"), "--max-failures", "1"]
        command += ["--shrink-seconds", "0", "--failures", str(self._folder / "failures")]
        command += ["--clfold", str(programs / "clfold")]
        command += ["--clfold-device", str(programs / "clfold-device"), *flags]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        log = (done.stdout + done.stderr).strip()
        if not (summary := re.search(r"(?m)^(\d+) kernels in .* (\d+) wrong fold", log)):
            raise StepError(f"the generator did not finish:\n{log}")
        return int(summary[1]), int(summary[2]), log


def plant(copy: Copy, patches: list[Path], flags: list[str]) -> bool:
    caught, most = 0, 0
    for patch in patches:
        copy.patch(patch)
        count, wrong, log = copy.fuzz(flags)
        copy.patch(patch, "--reverse")
        if wrong:
            caught, most = caught + 1, max(most, count)
            print(f"CAUGHT {patch.stem} after {count} kernels", flush=True)
        else:
            print(f"MISSED {patch.stem}:\n{log}", flush=True)
    if caught:
        # A wrong fold proves nothing if the unpatched tree makes it too.
        count, wrong, log = copy.fuzz([*flags, "--count", str(most)])
        if wrong or count < most:
            raise StepError(f"clfold fails without any patch:\n{log}")
    print(f"{caught} of {len(patches)} faults were caught")
    return caught == len(patches)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("patches", nargs="*", type=Path, help="(default: test/generator/faults/*.patch)")
    add("--count", type=int, default=1000, help="kernels to try on each fault (default: 1000)")
    add("--jobs", type=int, default=2, help="for the builds (default: 2)")
    add("--source", type=Path, default=HERE.parent.parent, metavar="DIR", help="the tree to copy")
    words = sys.argv[1:]
    end = words.index("--") if "--" in words else len(words)
    args = parser.parse_args(words[:end])
    if not (patches := args.patches or sorted((HERE / "faults").glob("*.patch"))):
        parser.error(f"there is no patch in {HERE / 'faults'}")
    try:
        with tempfile.TemporaryDirectory(prefix="clfold-faults-") as folder:
            copy = Copy(args.source, Path(folder), args.jobs)
            return 0 if plant(copy, patches, ["--count", str(args.count), *words[end + 1 :]]) else 1
    except (StepError, OSError) as error:
        print(f"FAIL: {error}")
        return 1


if __name__ == "__main__":
    sys.exit(main())
