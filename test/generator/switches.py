"""Parts of a kernel that depend on a macro which clfold does not see defined.

A kernel is valid with any of its switches defined, so one fold can be built both ways.
"""

import re

from context import Context
from syntax import Disguise, Filling, Kind, Node, make_node

SWITCH = re.compile(r"\bOTHER\d+_k\d+\b")
DEFAULT = re.compile(r"#ifndef (OTHER\d+_k\d+)\n#define \1 (\d+)\n#endif")


def wants_switch(context: Context, probability: float) -> bool:
    return context.has("conditionals") and context.chance(probability)


def either(context: Context, kind: Kind, seen: str, other: str, /, **fillings: Filling) -> Node:
    """clfold sees the first template. It becomes a conditional in place, or around a macro."""
    node = make_node(kind, seen, fillings, other)
    node.switch, node.style = _new_switch(context), context.number(0, 2**16)
    node.disguise = context.pick((Disguise.NONE, Disguise.NONE, Disguise.BODY, Disguise.PARAMETERS))
    return node


def overridable(context: Context, default: int) -> str:
    """A macro with a default value, which `-D` turns into 1."""
    name = _new_switch(context)
    text = f"#ifndef {name}\n#define {name} {default}\n#endif"
    context.unit.definitions[name] = Node(Kind.STATEMENT, text)
    return name


def repeating_defaults(source: str) -> tuple[str, ...]:
    """The options that give each overridable macro the value that it has anyway."""
    return tuple(f"-D{name}={value}" for name, value in DEFAULT.findall(source))


def _new_switch(context: Context) -> str:
    return f"{context.unit.fresh('OTHER')}_{context.unit.name}"
