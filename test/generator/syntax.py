"""The tree of a generated program, and its text.

A node is a template with `$name` holes. Whatever keeps a kernel valid (the bound of an index, the
step of a loop, the two barriers of a phase) is template text, so the shrinker, which only edits
holes, cannot take it apart. `«a¦b»` reads `a` in the original and `b` in its reference variant.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

HOLE = re.compile(r"\$(\w+)")
VARIANTS = re.compile(r"«([^¦]*)¦([^»]*)»")


class Kind(Enum):
    VALUE = auto()
    """A `uint` without side effects. A constant, or any value inside it, can take its place."""
    FRAGMENT = auto()
    """Text that only makes sense where it is."""
    STATEMENT = auto()
    BLOCK = auto()
    """Statements, each of which may be left out. Its parent holds the braces, if any."""


@dataclass
class Node:
    kind: Kind
    template: str = ""
    holes: dict[str, "Node"] = field(default_factory=dict)
    statements: list["Node"] = field(default_factory=list)
    needs: str = ""
    """The feature for which Oclgrind cannot run this node as it stands."""

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in [*self.holes.values(), *self.statements]:
            yield from child.walk()

    def needing(self, feature: str) -> "Node":
        self.needs = feature
        return self

    def text(self, reference: bool = False) -> str:
        if self.kind is Kind.BLOCK:
            return "\n".join(each.text(reference) for each in self.statements)
        template = VARIANTS.sub(r"\2" if reference else r"\1", self.template)
        return HOLE.sub(lambda hole: self.holes[hole[1]].text(reference), template)


Filling = Node | str | int


def _make(kind: Kind, template: str, fillings: dict[str, Filling]) -> Node:
    def fill(hole: re.Match[str]) -> str:
        filling = fillings[hole[1]]
        return hole[0] if isinstance(filling, Node) else str(filling)

    template = HOLE.sub(fill, template)
    used = HOLE.findall(template)
    holes = {name: n for name, n in fillings.items() if isinstance(n, Node) and name in used}
    return Node(kind, template, holes)


def value(template: str, /, **fillings: Filling) -> Node:
    return _make(Kind.VALUE, template, fillings)


def fragment(template: str, /, **fillings: Filling) -> Node:
    return _make(Kind.FRAGMENT, template, fillings)


def statement(template: str, /, **fillings: Filling) -> Node:
    return _make(Kind.STATEMENT, template, fillings)


def sequence(*statements: Node) -> Node:
    return Node(Kind.BLOCK, statements=list(statements))


def store(effect: Node) -> Node:
    """A write to memory. In the reference, an item that has retired goes on without writing."""
    return statement("«$effect¦(void)(alive && ($effect))»;", effect=effect)


def indent(text: str) -> str:
    lines, depth = [], 0
    for line in filter(None, text.split("\n")):
        if line.startswith("#"):
            lines.append(line)
            continue
        outdented = bool(re.match(r"}|case |default:|\w+:", line))
        lines.append("  " * (depth - outdented) + line)
        depth += line.count("{") - line.count("}")
    return "\n".join(lines) + "\n"
