"""Times variants in turn, so that a change in the machine's load falls on all of them alike."""

import math
import resource
import subprocess
from array import array
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from drivers import Driver
from worker import Launch, Worker

Key = TypeVar("Key")
Timer = Callable[[], float]
"""Does something once, and returns the seconds that it took."""


def best_times(timers: Mapping[Key, Timer], rounds: int) -> dict[Key, float]:
    """Noise only ever adds time, so the least of each variant is its best estimate."""
    best = dict.fromkeys(timers, float("inf"))
    order = list(timers)
    for _ in range(rounds):
        for key in order:
            best[key] = min(best[key], timers[key]())
        order.reverse()
    return best


def on_one_thread(driver: Driver) -> Driver:
    """Otherwise PoCL's times depend on how many cores happen to be idle."""
    limits = {"POCL_MAX_PTHREAD_COUNT": "1", "POCL_CPU_MAX_CU_COUNT": "1"}
    return replace(driver, environment=driver.environment | limits)


def kernel_timer(worker: Worker, source: bytes, launch: Launch, runs: int = 3) -> Timer:
    """Uses event profiling. Of several runs, the later ones find the caches warm."""
    return lambda: min(worker.launch(source, launch, runs=runs).nanoseconds) / 1e9


def children_seconds() -> float:
    """The processor time of all the processes below this one that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def command_timer(command: Sequence[str], stdin: bytes = b"") -> Timer:
    """Uses processor time, which other programs disturb far less than they do the clock."""

    def run() -> float:
        start = children_seconds()
        subprocess.run(command, input=stdin, capture_output=True, check=True)
        return children_seconds() - start

    return run


def floats_agree(actual: bytes, expected: bytes) -> bool:
    """A driver's scalar and vector math may differ in the last bits."""
    words = zip(array("I", actual), array("I", expected), strict=True)
    floats = zip(array("f", actual), array("f", expected), strict=True)
    changed = [pair for pair, (got, wanted) in zip(floats, words, strict=True) if got != wanted]
    slack = 1e-5 * max((abs(each) for _, each in changed if math.isfinite(each)), default=0)
    return all(math.isclose(a, b, rel_tol=1e-4, abs_tol=slack) for a, b in changed)


def markdown_table(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """The first column holds names, and the others numbers."""
    lines = [f"| {' | '.join(cells)} |" for cells in (heading, *rows)]
    lines.insert(1, "|---" + "|---:" * (len(heading) - 1) + "|")
    return "\n".join(lines)
