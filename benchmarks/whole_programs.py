#!/usr/bin/env python3
"""Times whole programs under plain `clfold run` against the same programs alone, on PoCL.

The programs are those in benchmarks/hosts, whose libraries tools/setup-benchmarks.sh installs. All
caches are warm. A ratio is the time under clfold over the time alone, so lower is better.
Exit status: 0 done, 1 a program failed under clfold or could not be built, 2 wrong usage.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parent.parent / "test" / "support"))

from drivers import UnavailableError, find_driver
from folding import CheckError
from library_hosts import LIBRARIES, environment_of, host_command, run
from timing import Timer, best_times, children_seconds, markdown_table, on_one_thread

LIMITS = {"No limit": None, "Limit 256": 256, "Limit 64": 64}


def timer_of(
    command: Sequence[str | Path], environment: Mapping[str, str], clock: Callable[[], float]
) -> Timer:
    def timed() -> float:
        start = clock()
        run(command, environment)
        return clock() - start

    return timed


def measure(
    command: Sequence[str | Path], environment: Mapping[str, str], args: argparse.Namespace
) -> str:
    clock = time.monotonic if args.wall else children_seconds
    alone = timer_of(command, environment, clock)
    layered = timer_of([args.clfold, "run", "--strict", "--", *command], environment, clock)
    try:
        alone()
    except CheckError:
        return "fails alone"
    layered()
    best = best_times({"alone": alone, "layered": layered}, args.rounds)
    return f"{best['layered'] / best['alone']:.2f} of {best['alone']:.2f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--library", action="append", choices=LIBRARIES, help="may be repeated (default: all)")
    add("--rounds", type=int, default=7, help="runs of each variant (default: 7)")
    add("--wall", action="store_true", help="use the clock, not all processes' processor time")
    add("--clfold", type=Path, default=Path("build/bin/clfold"), metavar="PATH")
    args = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        common = environment_of(on_one_thread(find_driver("pocl")), scratch)
        common |= {"OPENCV_OPENCL_DEVICE": ":CPU:", "POCL_CACHE_DIR": f"{folder}/pocl"}
        for library in args.library or LIBRARIES:
            command = host_command(library, scratch)
            row = [library]
            for heading, limit in LIMITS.items():
                caches = tempfile.mkdtemp(dir=folder)
                environment = common | {"XDG_CACHE_HOME": caches, "CLFOLD_CACHE_DIR": caches}
                if limit:
                    environment["POCL_MAX_WORK_GROUP_SIZE"] = str(limit)
                row.append(measure(command, environment, args))
                print(f"{library}, {heading}: {row[-1]}", file=sys.stderr)
            rows.append(row)
    print(markdown_table(["Program", *LIMITS], rows))


if __name__ == "__main__":
    try:
        main()
    except (CheckError, OSError, UnavailableError) as error:
        sys.exit(f"error: {error}")
