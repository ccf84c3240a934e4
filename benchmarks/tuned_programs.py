#!/usr/bin/env python3
"""Tunes whole programs with `clfold run --tune`, on one thread of PoCL.

The programs are those in benchmarks/hosts, whose libraries tools/setup-benchmarks.sh installs. Each
summary goes to standard error. Exit status: 0 done, 1 a program failed, 2 wrong usage.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parent.parent / "test" / "support"))

from drivers import UnavailableError, find_driver
from folding import CheckError
from library_hosts import LIBRARIES, environment_of, host_command, run
from timing import markdown_table, on_one_thread


def tune(library: str, scratch: Path, args: argparse.Namespace) -> list[str]:
    environment = environment_of(on_one_thread(find_driver("pocl")), scratch)
    environment |= {"OPENCV_OPENCL_DEVICE": ":CPU:", "XDG_CACHE_HOME": str(scratch)}
    layer = [args.clfold, "run", "--strict", "--folds", scratch / f"{library}.folds"]
    program = ["--", *host_command(library, scratch)]
    summary = subprocess.run(
        [*layer, "--tune", str(args.budget), *program],
        capture_output=True,
        check=False,
        env=os.environ | environment,
        errors="replace",
    ).stderr
    print(summary, file=sys.stderr)
    if not (whole := re.search(r"kernels are ([\d.]+) times as fast", summary)):
        raise CheckError(f"{library} was not tuned")
    run([*layer, *program], environment)
    gains = [float(gain) for gain in re.findall(r"^ +[\d.]+% +([\d.]+) ", summary, re.MULTILINE)]
    return [library, str(len(gains)), f"{max(gains, default=1):.2f}", whole[1]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--library", action="append", choices=LIBRARIES, help="may be repeated (default: all)")
    add("--budget", type=float, default=60, metavar="SECONDS", help="for each (default: 60)")
    add("--clfold", type=Path, default=Path("build/bin/clfold"), metavar="PATH")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        rows = [tune(library, Path(folder), args) for library in args.library or LIBRARIES]
    print(markdown_table(["Program", "Winners", "Best gain", "Gain of all kernels"], rows))


if __name__ == "__main__":
    try:
        main()
    except (CheckError, UnavailableError, OSError) as error:
        sys.exit(f"tuned_programs.py: {error}")
