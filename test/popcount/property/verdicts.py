"""Runs clfold on a batch of subjects, and confirms what it did with each by execution."""

import re
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from host import Host
from near_misses import Message, NearMiss
from subjects import Subject

from folding import CheckError


@dataclass
class Verdict:
    subject: Subject
    output: str
    """The subject's part of clfold's output."""
    messages: list[Message] = field(default_factory=list)
    is_count: bool = False
    """Whether it gives the count for every input."""
    faults: list[str] = field(default_factory=list)

    @property
    def is_rewritten(self) -> bool:
        return self.output != self.subject.source

    @property
    def warnings(self) -> list[Message]:
        return [each for each in self.messages if each.text.startswith("warning: this looks like")]

    def __str__(self) -> str:
        parts = [f"FAULT: {fault}\n" for fault in self.faults] + [self.subject.source]
        parts += [f"{m.line + 1}:{m.column + 1}: {m.text}\n" for m in self.messages]
        return "".join(parts + ["It became:\n", self.output] * self.is_rewritten)


def judge(
    subjects: Sequence[Subject], clfold: Sequence[str], host: Host, file: Path
) -> list[Verdict]:
    """`clfold` is the command, and `file` is where the batch is written."""
    source = "".join(subject.source for subject in subjects)
    file.write_text(source)
    output, verdicts = _run_clfold(subjects, clfold, file)

    near_misses: list[tuple[Verdict, NearMiss]] = []
    for verdict in verdicts:
        for warning in verdict.warnings:
            try:
                near_misses.append((verdict, NearMiss(verdict.subject, warning)))
            except ValueError as error:
                verdict.faults.append(str(error))
    entry_points = {name: code for each in subjects for name, code in each.entry_points().items()}
    probes = {name: code for _, each in near_misses for name, code in each.probes().items()}
    before, after = host.compile(source, entry_points | probes), host.compile(output, entry_points)

    for verdict in verdicts:
        subject = verdict.subject
        call, expect = subject.entry_points()
        wrong_input = host.first_difference(before[call], before[expect], subject.input_count)
        verdict.is_count = wrong_input is None
        verdict.faults += _check_decision(verdict)
        if verdict.is_rewritten:
            verdict.faults += _check_rewrite(subject, host, before[call], after[call])
    for verdict, near_miss in near_misses:
        verdict.faults += near_miss.check([host.run(before[n], 0) for n in near_miss.probes()])
    return verdicts


def _run_clfold(
    subjects: Sequence[Subject], clfold: Sequence[str], file: Path
) -> tuple[str, list[Verdict]]:
    """Returns the whole output, and each subject's share of it and of the messages."""
    command = [*clfold, "--remarks", str(file)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)
    if done.returncode != 0:
        raise CheckError(f"clfold ended with {done.returncode}:\n{done.stderr[-2000:]}")

    outputs = re.split(r"(?m)^(?=// Subject )", done.stdout)[1:]
    verdicts = [Verdict(*pair) for pair in zip(subjects, outputs, strict=True)]
    lines = [(each, at) for each in verdicts for at in range(each.subject.source.count("\n"))]
    pattern = rf"(?m)^{re.escape(str(file))}:(\d+):(\d+): (.*)"
    for line, column, text in re.findall(pattern, done.stderr):
        verdict, own_line = lines[int(line) - 1]
        verdict.messages.append(Message(own_line, int(column) - 1, text))
    return done.stdout, verdicts


def _check_decision(verdict: Verdict) -> Iterator[str]:
    if not verdict.subject.is_mutant and not verdict.is_count:
        yield "the test's own form is no count"
    if not verdict.subject.is_mutant and not verdict.is_rewritten:
        yield "an unmutated form was not rewritten"
    if verdict.is_count and verdict.warnings:
        yield "a true count got a warning"
    if verdict.is_rewritten != any(m.text.startswith("remark: proved") for m in verdict.messages):
        yield "the remarks do not match what was rewritten"


def _check_rewrite(subject: Subject, host: Host, before: int, after: int) -> Iterator[str]:
    """A mutant that is no count may still hold one, so only its behaviour is compared."""
    if (at := host.first_difference(before, after, subject.input_count)) is not None:
        was, now = host.run(before, at), host.run(after, at)
        yield f"the rewrite changes the result for {at:#x} from {was} to {now}"
