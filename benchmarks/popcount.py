#!/usr/bin/env python3
"""Measures what rewriting each usual bit count gains on a device, or what its proof costs clfold.

Exit status: 0 done, 1 a form was not rewritten or its results changed, 2 wrong usage.
"""

import argparse
import struct
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parent.parent / "test" / "support"))

import buffers
from drivers import UnavailableError, find_driver
from folding import CheckError
from timing import best_times, command_timer, kernel_timer, markdown_table, on_one_thread
from usual_counts import FORMS, WORDS, function
from worker import Buffer, Launch, Value, Worker, WorkerError

GROUP_SIZE = 64
GROUPS = 16
OTHERS = 256
KERNEL = """
kernel void distances(global const WORD *words, global uint *sums, uint others) {
  WORD own = words[get_global_id(0)];
  global const WORD *other = words + get_global_size(0);
  uint sum = 0;
  for (uint j = 0; j < others; j++)
    sum += count(own ^ other[j]);
  sums[get_global_id(0)] = sum;
}
"""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("mode", nargs="?", choices=("speed-up", "proofs"), default="speed-up")
    add("--form", action="append", choices=FORMS, metavar="NAME", help="measure only these rows")
    add("--rounds", type=int, default=10, help="take the best of this many (default: 10)")
    add("--copies", type=int, default=10, help="proofs in each run of clfold (default: 10)")
    add("--driver", default="pocl", help="pocl, default, or a folder of .icd files")
    add("--clfold", type=Path, default=Path("build/bin/clfold"), metavar="PATH")
    add("--clfold-device", type=Path, default=Path("build/bin/clfold-device"), metavar="PATH")
    args = parser.parse_args()
    if min(args.rounds, args.copies) < 1:
        parser.error("--rounds and --copies must be positive")
    return args


def rewrite(clfold: Path, source: bytes, proofs: int) -> bytes:
    """Without a proof for each count, the benchmark would compare a program with itself."""
    command = [str(clfold.absolute()), "-", "--remarks"]
    done = subprocess.run(command, input=source, capture_output=True, check=False)
    if done.returncode != 0 or done.stderr.count(b"remark: proved") < proofs:
        raise CheckError(f"clfold did not rewrite this:\n{source.decode()}{done.stderr.decode()}")
    return done.stdout


def speed_up(args: argparse.Namespace, worker: Worker, form: str, width: int) -> str:
    original = (function(form, width, "count") + KERNEL.replace("WORD", WORDS[width])).encode()
    rewritten = rewrite(args.clfold, original, 1)
    items = GROUP_SIZE * GROUPS
    # The patterns meet only random words, or loops would end sooner than they do on average.
    own = buffers.with_bit_patterns(buffers.random_words(2 * items, 1))[: items * width // 8]
    words = Buffer(own + buffers.random_words(2 * OTHERS, 2))
    arguments = (words, Buffer(buffers.random_words(items, 3)), Value(struct.pack("<I", OTHERS)))
    launch = Launch("distances", (GROUP_SIZE,), (GROUPS,), arguments)

    expected, actual = (worker.launch(each, launch).buffers for each in (original, rewritten))
    if difference := buffers.describe_difference(actual, expected):
        raise CheckError(f"{form} at {width} bits: {difference}")
    timers = {each: kernel_timer(worker, each, launch) for each in (original, rewritten)}
    best = best_times(timers, args.rounds)
    if best[rewritten] == 0:
        raise CheckError("the driver's profiling reports no time")
    return f"{best[original] / best[rewritten]:.1f}"


def proof_time(args: argparse.Namespace, form: str, width: int) -> str:
    source = "".join(function(form, width, f"count{n}") for n in range(args.copies)).encode()
    rewrite(args.clfold, source, args.copies)
    command = [str(args.clfold.absolute()), "-"]
    timers = {
        "with": command_timer(command, source),
        "without": command_timer([*command, "--no-popcount"], source),
    }
    best = best_times(timers, args.rounds)
    return f"{(best['with'] - best['without']) * 1000 / args.copies:.1f}"


def print_table(args: argparse.Namespace, unit: str, measure: Callable[[str, int], str]) -> None:
    rows = [[form, *(measure(form, width) for width in WORDS)] for form in args.form or FORMS]
    print(markdown_table(["Form", *(f"{unit}, {width} bits" for width in WORDS)], rows))


def main() -> None:
    args = parse_arguments()
    if args.mode == "proofs":
        print_table(args, "ms per proof", partial(proof_time, args))
        return
    with Worker(args.clfold_device, on_one_thread(find_driver(args.driver))) as worker:
        device = worker.device()
        print(f"{device['name']}, {device['platform_version']}\n")
        print_table(args, "Speed-up", partial(speed_up, args, worker))


if __name__ == "__main__":
    try:
        main()
    except (CheckError, OSError, UnavailableError, WorkerError) as error:
        sys.exit(f"error: {error}")
