#!/usr/bin/env python3
"""Mutates true bit counts at random, and confirms clfold's verdicts by trying every input.

Exit status: 0 every verdict is right, 1 one is wrong or a tool failed, 2 wrong usage.
"""

import argparse
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parents[2] / "support"))

from host import Host
from subjects import mutants, unmutated
from verdicts import Verdict, judge

from folding import CheckError

BATCH_SIZE = 200
HELPER_FORMS = ("builtin", "masks")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--seed", type=int, default=1)
    add("--count", type=int, default=400, help="how many mutants (default: 400)")
    add("--show-missed", action="store_true", help="print the true mutants that were left alone")
    add("--clfold", type=Path, default=Path("build/bin/clfold"), metavar="PATH")
    add("--clang", default="clang-19", metavar="PATH")
    args = parser.parse_args()
    if args.count < 0:
        parser.error("--count must not be negative")
    if not args.clfold.is_file():
        parser.error(f"{args.clfold} does not exist")
    return args


def summarise(verdicts: Sequence[Verdict]) -> None:
    forms = [each for each in verdicts if not each.subject.is_mutant]
    true = [each for each in verdicts if each.subject.is_mutant and each.is_count]
    false = [each for each in verdicts if each.subject.is_mutant and not each.is_count]

    def rewritten(group: Sequence[Verdict]) -> int:
        return sum(each.is_rewritten for each in group)

    print(f"{len(forms)} forms: {rewritten(forms)} rewritten")
    missed = len(true) - rewritten(true)
    print(f"{len(true)} true mutants: {rewritten(true)} rewritten, {missed} missed")
    warned = sum(bool(each.warnings) for each in false)
    print(f"{len(false)} false mutants: {warned} warned of, {rewritten(false)} rewritten in part")
    print(f"{sum(bool(each.faults) for each in verdicts)} wrong verdicts")


def main() -> int:
    args = parse_arguments()
    subjects = unmutated() + mutants(args.seed, args.count)
    verdicts: list[Verdict] = []
    with tempfile.TemporaryDirectory(prefix="clfold-mutants-") as folder:
        host = Host(args.clang, Path(folder))
        for number, first in enumerate(range(0, len(subjects), BATCH_SIZE)):
            helper_form = HELPER_FORMS[number % len(HELPER_FORMS)]
            clfold = [str(args.clfold.absolute()), "--popcount-form", helper_form]
            batch = subjects[first : first + BATCH_SIZE]
            for verdict in judge(batch, clfold, host, Path(folder, "batch.cl")):
                is_missed = verdict.is_count and not verdict.is_rewritten
                if verdict.faults or (is_missed and args.show_missed):
                    print(verdict, flush=True)
                verdicts.append(verdict)
    summarise(verdicts)
    return int(any(verdict.faults for verdict in verdicts))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except CheckError as error:
        sys.exit(f"error: {error}")
