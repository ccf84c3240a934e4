"""Turns a warning into functions that run the code that it points at, on the input that it names.

A warning can be about a part of a function, and tells where that part starts but not where it
ends. So there is a probe for each possible end, and one of them must do what the warning says.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from host import RETURNED, Outcome
from subjects import Subject

_CLAIM = re.compile(
    r"warning: this looks like the (?P<width>\d+)-bit count of '(?P<counted>[^']+)', "
    r"but for (?P<inputs>0x\w+(?: and 0x\w+)?) it (?:(?P<verb>gives|adds) (?P<value>\d+), "
    r"not (?P<count>\d+)|does not end within (?P<trips>\d+) trips); it is left as it is"
)


@dataclass(frozen=True)
class Message:
    line: int
    """From 0, within the subject's source."""
    column: int
    """From 0."""
    text: str


class NearMiss:
    def __init__(self, subject: Subject, message: Message) -> None:
        """Raises ValueError if the warning has an unknown form."""
        if not (claim := _CLAIM.fullmatch(message.text)):
            raise ValueError("the warning has an unknown form")
        self._claim = claim
        values = [int(value, 16) for value in claim["inputs"].split(" and ")]
        operands = re.split(" [&|^] ", claim["counted"], maxsplit=1)
        operands = operands if len(values) == 2 else [claim["counted"]]
        self._inputs = dict(zip(operands, values, strict=True))

        lines = subject.source.splitlines(keepends=True)
        head = next(at for at, line in enumerate(lines) if " count_" in line)
        self._parameters = lines[head][lines[head].index("(") :]
        line, column = (message.line, message.column) if message.line > head else (head + 1, 2)
        self._before = "".join(lines[head + 1 : line]) + lines[line][:column]
        self._rest = "".join(lines[line:])[column:]
        self._arguments = ", ".join(hex(self._inputs.get(name, 0)) for name in subject.parameters)
        self._name = f"probe_{subject.name}_{message.line}_{message.column}"

    def probes(self) -> dict[str, str]:
        """OpenCL C by the name of its entry point. The first gives the true count."""
        mask = 2 ** int(self._claim["width"]) - 1
        count = f"__builtin_popcountl((ulong)({self._claim['counted']}) & {mask}ul)"
        is_statement = not self._before.rpartition("\n")[2].strip()
        rests = self._statements(count) if is_statement else self._expressions(count)
        return {
            (name := f"{self._name}_{number}"): (
                f"ulong {name}_body{self._parameters}{self._before}{rest}"
                f"ulong {name}(uint unused) {{ return {name}_body({self._arguments}); }}\n"
            )
            for number, rest in enumerate(rests)
        }

    def check(self, outcomes: Sequence[Outcome]) -> Iterator[str]:
        """Yields what is wrong with the warning, given the outcomes of its probes."""
        count, *results = outcomes
        if trips := self._claim["trips"]:
            if results[0].trips < int(trips):
                yield f"the warning's input ends after {results[0].trips} trips"
            return
        value = int(self._claim["value"])
        # The warning does not name the width of the result.
        returned = [each.value for each in results if each.ending == RETURNED]
        if not any(each % 2**width == value for each in returned for width in (8, 16, 32, 64)):
            yield f"the warning's input gives {' or '.join(map(str, results))}"
        elif count.value != int(self._claim["count"]) or count.value == value:
            yield f"the warning's input has the count {count}"

    def _statements(self, count: str) -> Iterator[str]:
        setup = "".join(f"{name} = {value}ul; " for name, value in self._inputs.items())
        if self._claim["verb"] == "adds":
            setup += f"{'total' if 'total' in self._parameters else 'n'} = 0; "
        yield f"{setup}return {count}; {self._rest}"
        yield setup + self._rest
        for step in re.finditer(r"(\w+) \S*(?<![<>=!])=(?!=) [^\n]*;\n", self._rest):
            end = step.end()
            if " for (" not in f" {self._rest[:end]}":
                yield f"{setup}{self._rest[:end]}return {step[1]};{self._rest[end:]}"

    def _expressions(self, count: str) -> Iterator[str]:
        operands = sorted(self._inputs, key=len, reverse=True)
        pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, operands))})(?!\w)")

        def returning(expression: str, end: int) -> str:
            value = pattern.sub(lambda m: f"(__typeof__({m[0]})){self._inputs[m[0]]}ul", expression)
            return f"({{ return {value}; 0; }}){self._rest[end:]}"

        ends = list(_expression_ends(self._rest))
        yield returning(count, ends[-1])
        yield from (returning(self._rest[:end], end) for end in ends)


def _expression_ends(text: str) -> Iterator[int]:
    """Where an expression that starts the text can end."""
    depth = 0
    for token in re.finditer(r"[][();]| [-+*/%&|^<>=!]+ ", text):
        depth += (token[0] in "([") - (token[0] in ")]")
        if depth < 0 or token[0] == ";":
            yield token.start()
            return
        if depth == 0 and token[0].startswith(" "):
            yield token.start()
