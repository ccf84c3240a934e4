#!/usr/bin/env python3
"""Times kernels of CLBlast, clFFT, OpenCV and PyOpenCL, folded against unfolded.

The programs in benchmarks/hosts call the libraries, which tools/setup-benchmarks.sh installs, and
`clfold run --capture` saves their launches. A ratio is the fold's time over the original's, so
lower is better. Exit status: 0 done, 1 something failed or a result changed, 2 wrong usage.
"""

import argparse
import shlex
import shutil
import statistics
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parent.parent / "test" / "support"))

from captured import Captured
from drivers import UnavailableError, find_driver
from folding import CheckError
from library_hosts import LIBRARIES, environment_of, host_command, run
from timing import markdown_table, on_one_thread
from worker import Worker, WorkerError

FEWEST_ITEMS = 16
SHORTEST_NANOSECONDS = 30_000
"""Below this, a launch times the driver more than the kernel."""
Ratios = dict[str, float]
"""By the heading of their column."""


def capture(library: str, args: argparse.Namespace, scratch: Path) -> Path:
    """Always on PoCL, since libraries choose kernels by device, and all rows should be the same."""
    folder: Path = args.launches / library
    if not folder.is_dir():
        print(f"Capturing the launches of {library}", file=sys.stderr)
        environment = environment_of(find_driver("pocl"), scratch)
        environment |= {"OPENCV_OPENCL_DEVICE": ":CPU:", "POCL_MAX_WORK_GROUP_SIZE": "1024"}
        draft = scratch / library
        layer = [args.clfold, "run", "--strict", "--advertise", "device", "--capture", draft, "--"]
        try:
            run([*layer, *host_command(library, scratch)], environment)
        except (CheckError, OSError) as error:
            raise CheckError(f"{error}\nHave you run tools/setup-benchmarks.sh?") from None
        folder.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(draft, folder)
    return folder


def subjects(args: argparse.Namespace, scratch: Path) -> Iterator[tuple[str, Captured]]:
    """The largest launch of each kernel that has a local size, and a barrier in its program."""
    for library in args.library or LIBRARIES:
        files = sorted(capture(library, args, scratch).glob("*/launch.json"))
        launches = [Captured(file, holds_floats=library in ("CLBlast", "clFFT")) for file in files]
        by_kernel = {
            each.kernel: each
            for each in sorted(launches, key=lambda launch: launch.total_items)
            if each.group_items >= FEWEST_ITEMS and b"barrier" in each.source.read_bytes()
        }
        for kernel, launch in sorted(by_kernel.items()):
            if not args.kernel or kernel in args.kernel:
                yield f"{library} `{kernel}`", launch


def commands_for(launch: Captured, args: argparse.Namespace) -> dict[str, list[str]]:
    size = ",".join(map(str, launch.local_size))
    plain = [str(launch.source), "--no-config", *shlex.split(launch.options)]
    plain += ["--kernel", launch.kernel, "--local-size", f"{launch.kernel}={size}"]
    commands = {
        f"Limit {limit}": [*plain, f"--max-work-group-size={limit}"]
        for limit in args.limits
        if limit < launch.group_items
    }
    if args.tune:
        search = ["--budget", args.tune, "--no-race-check"]
        commands["Tuned"] = ["tune", "--launch", str(launch.path), *search]
    return commands


def measure(launch: Captured, args: argparse.Namespace, worker: Worker, scratch: Path) -> Ratios:
    """Nothing for a launch that is too short to time, or that leaves nothing to check."""
    original = launch.source.read_bytes()
    expected = launch.run(worker, original)
    if expected == launch.inputs() or launch.time(worker, [original], 3)[0] < SHORTEST_NANOSECONDS:
        return {}
    environment = environment_of(worker.driver, scratch)
    flags = ["--device", worker.driver.device or worker.device()["name"], *shlex.split(args.flags)]
    folds = {}
    for column, words in commands_for(launch, args).items():
        folds[column] = run([args.clfold, *words, *flags], environment)
        if not launch.agree(launch.run(worker, folds[column]), expected):
            raise CheckError(f"the results changed in the column '{column}'")
    before, *after = launch.time(worker, [original, *folds.values()], args.rounds)
    return {column: time / before for column, time in zip(folds, after, strict=True)}


def tabulate(rows: Mapping[tuple[str, str], Ratios], columns: Sequence[str]) -> str:
    """The keys of `rows` are names and logical sizes."""
    cells = [
        [*key, *(f"{row[each]:.2f}" if each in row else "-" for each in columns)]
        for key, row in rows.items()
    ]
    values = [[row[each] for row in rows.values() if each in row] for each in columns]
    means = (f"{statistics.geometric_mean(column):.2f}" if column else "-" for column in values)
    worst = (f"{max(column):.2f}" if column else "-" for column in values)
    cells += [["**Geometric mean**", "", *means], ["**Worst**", "", *worst]]
    return markdown_table(["Kernel", "Logical size", *columns], cells)


def limits(text: str) -> list[int]:
    numbers = [int(part) for part in text.split(",") if part]
    if min(numbers, default=1) < 1:
        raise ValueError(text)
    return numbers


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--library", action="append", choices=LIBRARIES, help="may be repeated (default: all)")
    add("--kernel", action="append", metavar="NAME", help="may be repeated (default: all)")
    add("--limits", type=limits, default="64,12,1", help="default: %(default)s")
    add("--tune", metavar="SECONDS", help="add a column for `clfold tune` with this budget")
    add("--flags", default="", help="more for clfold, as in --flags=--no-optimize")
    add("--rounds", type=int, default=15, help="launches of each variant (default: 15)")
    add("--driver", default="pocl", help="pocl, default, or a folder of .icd files")
    add("--device", default="", help="among that driver's, as for clfold")
    add("--launches", type=Path, default=Path("build/launches"), metavar="FOLDER",
        help="captures are kept here, and used again (default: %(default)s)")  # fmt: skip
    add("--clfold", type=Path, default=Path("build/bin/clfold"), metavar="PATH")
    add("--clfold-device", type=Path, default=Path("build/bin/clfold-device"), metavar="PATH")
    return parser.parse_args()


def main() -> bool:
    args = parse_arguments()
    driver = on_one_thread(find_driver(args.driver))
    driver = replace(driver, device=args.device or driver.device)
    rows, failures = {}, []
    with tempfile.TemporaryDirectory() as folder, Worker(args.clfold_device, driver, 600) as worker:
        device = worker.device()
        for name, launch in subjects(args, Path(folder)):
            try:
                ratios = measure(launch, args, worker, Path(folder))
            except (CheckError, WorkerError) as error:
                failures.append(name)
                print(f"{name}: {error}", file=sys.stderr)
                continue
            figures = ", ".join(f"{column}: {ratio:.2f}" for column, ratio in ratios.items())
            print(f"{name}: {figures or 'left out'}", file=sys.stderr)
            if ratios:
                rows[name, "x".join(map(str, launch.local_size))] = ratios
    if not rows:
        raise CheckError("no kernel was timed")
    columns = [f"Limit {limit}" for limit in args.limits] + ["Tuned"] * bool(args.tune)
    print(f"{device['name']}, {device['platform_version']}\n\n{tabulate(rows, columns)}")
    if failures:
        print(f"\nFailed: {', '.join(failures)}")
    return not failures


if __name__ == "__main__":
    try:
        sys.exit(0 if main() else 1)
    except (CheckError, OSError, UnavailableError, WorkerError) as error:
        sys.exit(f"error: {error}")
