#!/usr/bin/env python3
"""Measures what the layer adds to setting an argument and enqueueing an empty kernel, on PoCL.

It does so for each way in. Every variant ends in the same physical launch, and they take turns, in
rounds short enough that some are not disturbed. Exit status: 0 done, 1 a run failed, 2 wrong usage.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parent.parent / "test" / "support"))

from drivers import UnavailableError, find_driver
from folding import CheckError
from timing import Timer, best_times, markdown_table, on_one_thread

HERE = Path(__file__).resolve().parent
LIMIT = 8
ROUNDS = 300
LOGICAL_SIZE = 64
# Without that variable, the loader is like a vendor's library: only the preloaded one leads in.
NO_LAYERS = ("env", "-u", "OPENCL_LAYERS")
WAYS = {
    "loader": ((), "linked"),
    "linked": (NO_LAYERS, "linked"),
    "opened": (NO_LAYERS, "opened"),
}


def start_timer(stack: ExitStack, command: list[str], environment: dict[str, str]) -> Timer:
    process = stack.enter_context(
        subprocess.Popen(
            command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        )
    )

    def run() -> float:
        assert process.stdin
        assert process.stdout
        process.stdin.write(b"\n")
        if not (line := process.stdout.readline()):
            raise CheckError(f"{command[0]} ended with status {process.wait()}")
        return float(line)

    return run


def best_of_processes(
    commands: dict[str, list[str]], environment: dict[str, str], runs: int
) -> dict[str, float]:
    """One process can be slower than the next for as long as it lives."""
    best = dict.fromkeys(commands, float("inf"))
    for _ in range(runs):
        with ExitStack() as stack:
            timers = {
                name: start_timer(stack, command, environment) for name, command in commands.items()
            }
            for name, time in best_times(timers, ROUNDS).items():
                best[name] = min(best[name], time)
    return best


def measure(clfold: Path, compiler: str, runs: int, folder: Path) -> list[list[str]]:
    host = str(folder / "layer")
    subprocess.run([compiler, "-O2", str(HERE / "layer.c"), "-lOpenCL", "-o", host], check=True)
    driver = on_one_thread(find_driver("pocl"))
    environment = {**os.environ, **driver.environment}
    environment["OCL_ICD_VENDORS"] = str(driver.icd_files[0])
    environment["POCL_MAX_WORK_GROUP_SIZE"] = str(LIMIT)
    environment["CLFOLD_CACHE_DIR"] = str(folder / "cache")
    rows = []
    for way, (wrapper, binding) in WAYS.items():
        layered = [str(clfold), "run", "--quiet", "--strict", "--", *wrapper, host]
        commands = {
            "alone": [host, str(LIMIT), "grouped"],
            "fits": [*layered, str(LIMIT), "grouped"],
            "folded": [*layered, str(LOGICAL_SIZE), "grouped"],
            "regrouped": [*layered, str(LOGICAL_SIZE), "blind"],
        }
        for queue in ("held", "running"):
            variants = {name: [*command, queue, binding] for name, command in commands.items()}
            best = best_of_processes(variants, environment, runs)
            alone = best.pop("alone")
            times = [f"{time * 1e9:.0f} ns ({time / alone:.2f})" for time in best.values()]
            rows.append([way, queue, f"{alone * 1e9:.0f} ns", *times])
    return rows


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clfold", type=Path, default=HERE.parent / "build" / "bin" / "clfold")
    parser.add_argument("--compiler", default="clang-19", help="a C compiler")
    parser.add_argument("--runs", type=int, default=20, help="of each variant (default: 20)")
    options = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory() as folder:
            rows = measure(options.clfold, options.compiler, options.runs, Path(folder))
    except (CheckError, OSError, UnavailableError, subprocess.CalledProcessError) as error:
        print(f"layer.py: {error}", file=sys.stderr)
        return 1
    heads = ["Way in", "Queue", "Without clfold", "Not folded", "Folded", "Regrouped"]
    print(markdown_table(heads, rows))
    return 0


if __name__ == "__main__":
    sys.exit(main())
