#!/usr/bin/env python3
"""Gives Kernel Tuner and `clfold tune` the same kernels, space and budget, and times their winners.

A ratio is the time of clfold's winner over that of Kernel Tuner's, so lower is better.
Exit status: 0 done, 1 a tuner failed or the winners disagree, 2 wrong usage.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from random import Random

sys.path.insert(1, str(Path(__file__).resolve().parent.parent / "test" / "support"))

from drivers import Driver, UnavailableError, find_driver
from fold import Data
from folding import CheckError
from timing import best_times, floats_agree, kernel_timer, markdown_table, on_one_thread
from tunable_kernels import BLOCK, TUNABLES, Choice, Tunable
from worker import Buffer, Launch, Worker, WorkerError


@dataclass(frozen=True)
class Outcome:
    tried: int
    seconds: float
    choice: Choice
    source: bytes


def run_cold(command: list[str], driver: Driver, folder: Path) -> float:
    """Runs a tuner with empty caches, and returns the seconds that it took."""
    scratch = Path(tempfile.mkdtemp(dir=folder))
    for file in driver.icd_files:
        shutil.copy(file, scratch)
    environment = {
        **os.environ,
        **driver.environment,
        "OCL_ICD_VENDORS": f"{scratch}/",
        "POCL_CACHE_DIR": str(scratch / "pocl"),
        "XDG_CACHE_HOME": str(scratch),
    }
    start = time.monotonic()
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise CheckError(f"{command[0]} failed:\n{done.stderr}")
    return time.monotonic() - start


def run_theirs(args: argparse.Namespace, tunable: Tunable, strategy: str, folder: Path) -> Outcome:
    script = Path(__file__).with_name("run_kernel_tuner.py")
    result = folder / "theirs.json"
    command = [args.python, script, tunable.name, args.budget, strategy, result]
    seconds = run_cold(list(map(str, command)), args.driver, folder)
    report = json.loads(result.read_text())
    print(f"{tunable.name}, Kernel Tuner, {strategy}: {report}", file=sys.stderr)
    defines = "".join(f"#define {name} {value}\n" for name, value in report["winner"].items())
    source = defines.encode() + tunable.path.read_bytes()
    return Outcome(report["tried"], seconds, report["winner"], source)


def run_ours(args: argparse.Namespace, tunable: Tunable, folder: Path) -> Outcome:
    source, result = folder / "ours.cl", folder / "ours.json"
    extents = (
        f"{block} * {size}" + "".join(f" // {name}" for name in names)
        for block, size, names in zip(BLOCK, tunable.problem_size, tunable.divisors, strict=True)
    )
    command = [args.clfold, "tune", tunable.path, "--budget", args.budget, "--no-config"]
    command += ["--local-size", ",".join(BLOCK), "--global-size", ",".join(extents)]
    for name, values in tunable.parameters.items():
        command += ["--param", f"{name}={','.join(map(str, values))}"]
    for restriction in tunable.restrictions:
        command += ["--restrict", restriction]
    for name, count in tunable.buffers.items():
        command += ["--arg", f"{name}=random:{count}"]
    command += ["-o", source, "--results", result]
    seconds = run_cold(list(map(str, command)), args.driver, folder)
    rows = json.loads(result.read_text())["results"]
    winner = rows[0]["configuration"]
    # What was refused, or cut short by the budget, is not counted.
    tried = sum(row["invalidity"] not in ("constraints", "timeout") for row in rows)
    print(f"{tunable.name}, clfold: tried {tried}, winner {winner}", file=sys.stderr)
    choice = {name: winner[name] for name in tunable.parameters}
    return Outcome(tried, seconds, choice, source.read_bytes())


def side_by_side(args: argparse.Namespace, tunable: Tunable, all_: list[Outcome]) -> list[float]:
    """The seconds of each winner, once they are seen to agree."""
    buffers = tuple(
        Buffer(Data(tunable.type, count).contents(Random(index)))
        for index, count in enumerate(tunable.buffers.values())
    )
    with Worker(args.clfold_device, args.driver) as worker:
        timers, outputs = {}, []
        for index, outcome in enumerate(all_):
            local_size = tuple(outcome.choice[name] for name in BLOCK)
            launch = Launch(tunable.name, local_size, tunable.groups(outcome.choice), buffers)
            outputs.append(worker.launch(outcome.source, launch).buffers[0])
            timers[index] = kernel_timer(worker, outcome.source, launch)
        for output in outputs:
            if output != outputs[0] and not (
                tunable.type == "float" and floats_agree(output, outputs[0])
            ):
                raise CheckError(f"the winners for {tunable.name} give different results")
        return list(best_times(timers, args.rounds).values())


def compare(args: argparse.Namespace, tunable: Tunable) -> tuple[list[str], float]:
    """Kernel Tuner is judged by the most that any strategy tried, and by the fastest winner."""
    with tempfile.TemporaryDirectory() as name:
        theirs = [run_theirs(args, tunable, each, Path(name)) for each in args.strategies]
        ours = run_ours(args, tunable, Path(name))
    our_time, *their_times = side_by_side(args, tunable, [ours, *theirs])
    row = [
        tunable.name,
        f"{max(outcome.tried for outcome in theirs)} / {ours.tried}",
        f"{max(outcome.seconds for outcome in theirs):.0f} / {ours.seconds:.0f}",
        f"{1e3 * min(their_times):.3g} / {1e3 * our_time:.3g}",
    ]
    return row, our_time / min(their_times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--kernel", action="append", choices=TUNABLES, help="may be repeated (default: all)")
    add("--budget", default="60", metavar="SECONDS", help="of each run (default: %(default)s)")
    add(
        "--strategies",
        type=lambda text: text.split(","),
        default="dual_annealing,genetic_algorithm",
        help="Kernel Tuner's, each with the whole budget; the best counts (default: %(default)s)",
    )
    add("--rounds", type=int, default=15, help="of three launches each (default: 15)")
    add("--driver", default="pocl", help="pocl, or a folder with one .icd file")
    add("--python", default="build/kernel-tuner/bin/python", help="one that has Kernel Tuner")
    add("--clfold", type=Path, default=Path("build/bin/clfold"), metavar="PATH")
    add("--clfold-device", type=Path, default=Path("build/bin/clfold-device"), metavar="PATH")
    args = parser.parse_args()
    args.driver = on_one_thread(find_driver(args.driver))

    with Worker(args.clfold_device, args.driver) as worker:
        device = worker.device()
    print(f"{device['name']}, {device['platform_version']}\n", flush=True)
    results = [compare(args, TUNABLES[name]) for name in args.kernel or TUNABLES]
    rows = [[*row, f"{ratio:.2f}"] for row, ratio in results]
    mean = statistics.geometric_mean(ratio for _, ratio in results)
    rows.append(["**Geometric mean**", "", "", "", f"{mean:.2f}"])
    print("Each pair is Kernel Tuner / clfold.\n")
    print(markdown_table(["Kernel", "Candidates", "Seconds", "Winner in ms", "Ratio"], rows))


if __name__ == "__main__":
    try:
        main()
    except (CheckError, OSError, UnavailableError, WorkerError) as error:
        sys.exit(f"error: {error}")
