"""Whole kernels, and batches of them that one call of clfold folds with the same settings."""

import math
import random
import re
import shlex
from dataclasses import dataclass

from calls import fixed_functions, linear_id
from context import Array, Context, Level, Unit, Variable
from control import WRITE_RESULT
from expressions import condition
from grammar import any_statement, closed, statements
from syntax import Node, fragment, indent, sequence, statement, store
from variables import scalar

BATCH_SIZE = 8
NO_LIMIT = 1024
Size = tuple[int, ...]

# A macro comes before those that it uses.
MACROS = {
    "EXCHANGE": "(t, e, n) do { «t[lid] += (e)¦if (alive) t[lid] += (e)»; SYNC(); "
    "ABSORB(t[(lid + 1u) % (n)]); SYNC(); } while (0)",
    "PASTE": "(a, b) a##b",
    "UPDATE": "(v, e) v = MIX(v, e)",
    "ABSORB": "(e) h = MIX(h, e)",
    "MIX": "(a, b) ((a) * 9u + (b))",
    "STEP": "(v) ((v) + 1u)",
    "TWICE": "(s) do { s; s; } while (0)",
    "REPEAT": "(i, n) for (uint i = 0; i < (n); i++)",
    "ID": "(d) ((uint)get_local_id(d))",
    "SYNC": "() barrier(CLK_LOCAL_MEM_FENCE)",
}


def spell(size: Size) -> str:
    return ",".join(map(str, size))


@dataclass(frozen=True)
class Settings:
    """How a batch is built and folded."""

    standard: str
    limit: int = NO_LIMIT
    item_limits: Size = ()
    physical_size: Size = ()
    tuning: tuple[str, ...] = ()

    @property
    def option(self) -> str:
        return f"-cl-std={self.standard}"

    def shape_flags(self) -> list[str]:
        size = ["--physical-size", spell(self.physical_size)] if self.physical_size else []
        return [*size, *self.tuning]

    def flags(self) -> list[str]:
        flags = [self.option, *self.shape_flags()]
        if self.limit != NO_LIMIT:
            flags += ["--max-work-group-size", str(self.limit)]
        if self.item_limits:
            flags += ["--max-work-item-sizes", spell(self.item_limits)]
        return flags

    def allows(self, size: Size) -> bool:
        """Whether `size`, of three dimensions, obeys what was asked for."""
        return (
            math.prod(size) <= self.limit
            and all(got <= most for got, most in zip(size, self.item_limits, strict=False))
            and size[: len(self.physical_size)] == self.physical_size
        )


@dataclass
class Kernel:
    name: str
    size: Size
    groups: Size
    offset: Size
    scalars: tuple[int, int]
    has_required_size: bool
    settings: Settings
    functions: dict[str, Node]
    """By name, each after those that it calls. The kernel is the last."""

    def used_functions(self, reference: bool = False) -> list[Node]:
        used: list[Node] = []
        mentions = self.name
        for name, node in reversed(self.functions.items()):
            if re.search(rf"\b{name}\b", mentions):
                used.insert(0, node)
                mentions += " " + node.text(reference)
        return used

    def needs(self) -> set[str]:
        """The features in use that keep Oclgrind from running the original."""
        return {node.needs for each in self.used_functions() for node in each.walk()} - {""}

    def source(self, reference: bool = False) -> str:
        text = "\n".join(each.text(reference) for each in self.used_functions(reference))
        for name, definition in MACROS.items():
            if re.search(rf"\b{name}\b" + "|PASTE" * (name == "MIX"), text):
                line = fragment(f"#define {name}{definition}").text(reference)
                text = f"{line}\n{text}\n#undef {name}"
        return indent(text)

    def oracle_source(self) -> str:
        """What Oclgrind runs for the expected results."""
        return self.source(reference=bool(self.needs()))

    def launch_text(self) -> str:
        local_bytes = 4 * math.prod(self.size)
        pairs = [f"local {spell(self.size)}", f"groups {spell(self.groups)}"]
        pairs += [f"offset {spell(self.offset)}"] * any(self.offset)
        pairs += [f"kernels {self.name}", f"options {self.settings.option}"]
        if self.settings.item_limits:
            pairs.append(f"item_limits {spell(self.settings.item_limits)}")
        pairs += ["needs generic_address_space"] * ("generic" in self.needs())
        scalars = ", ".join(f"uint {each}" for each in self.scalars)
        return "; ".join([*pairs, f"args words, words, words, local {local_bytes}, {scalars}"])

    def as_test(self, note: str) -> str:
        """A file for `%compare`."""
        command = f"%compare %s --limits {self.settings.limit}"
        if flags := self.settings.shape_flags():
            command += f" -- {shlex.join(flags)}"
        source = self.source()
        if self.needs():
            reference = self.source(True).replace(f"void {self.name}(", "void reference(")
            source = f"#ifndef REFERENCE\n{source}#else\n{reference}#endif\n"
        return f"// {note}\n// {self.launch_text()}\n// RUN: {command}\n\n{source}"


def make_batch(
    seed: int, number: int, features: frozenset[str], limit: int | None = None
) -> list[Kernel]:
    """Kernels `BATCH_SIZE * number` and up. A `limit` takes the place of the random ones."""
    rng = random.Random(f"{seed} batch {number}")
    standard = "CL1.2"
    if features & {"collectives", "generic"} and rng.random() < 0.3:
        standard = "CL2.0"
        # Oclgrind has no generic pointers, and from 2.0 on, wait_group_events takes one.
        features -= {"async"}
        if "generic" in features and rng.random() < 0.4:
            standard = rng.choice(("CL2.0", "CL3.0"))
        else:
            features -= {"generic"}
    else:
        features -= {"collectives", "generic"}
    settings = _choose_settings(rng, standard, limit)
    numbers = range(BATCH_SIZE * number, BATCH_SIZE * (number + 1))
    return [
        _make_kernel(random.Random(f"{seed} {n}"), f"k{n}", settings, features) for n in numbers
    ]


def _choose_settings(rng: random.Random, standard: str, limit: int | None) -> Settings:
    tuning = (
        *rng.choice(((), ("--layout", "strided"), ("--layout", "blocked"))),
        *rng.choice(((), ("--jam",), ("--jam",), ("--no-jam",))),
        *rng.choice(((), ("--unroll", str(rng.choice((1, 2, 3, 4, 16)))))),
    )
    way = rng.random()
    if limit or way < 0.55:
        limit = limit or rng.choice((1, 1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 12, 16, 32))
        return Settings(standard, limit, tuning=tuning)
    if way < 0.75:
        limits = (rng.choice((1, 2, 3, 5, NO_LIMIT)), rng.randint(1, 3), rng.randint(1, 2))
        return Settings(standard, rng.choice((4, 6, NO_LIMIT)), limits, tuning=tuning)
    most = rng.choice(((7,), (7,), (4, 3), (3, 2, 2)))
    return Settings(standard, physical_size=tuple(rng.randint(1, n) for n in most), tuning=tuning)


def _choose_size(rng: random.Random, settings: Settings) -> Size:
    least = settings.physical_size or (1,) * rng.choice((1, 1, 1, 2, 2, 3))
    low, high = (65, 100) if rng.random() < 0.04 else (4, rng.choice((16, 24, 40)))
    if settings.limit < 40 and rng.random() < 0.9:
        low = max(low, settings.limit + 1)
    high = max(high, low + 8, 2 * math.prod(least))
    most = (high, 13, 7)[len(least) - 1]
    while True:
        size = tuple(rng.randint(each, most) for each in least)
        if low <= math.prod(size) <= high:
            return size


def _choose_features(rng: random.Random, allowed: frozenset[str]) -> frozenset[str]:
    """Leaving some out of each kernel makes the others meet more often."""
    odds = {"retire": 0.25, "goto": 0.35, "loops": 0.9}
    features = {each for each in sorted(allowed) if rng.random() < odds.get(each, 0.65)}
    if "retire" in features:
        # Nothing says what these do once items are missing.
        features -= {"async", "collectives"}
    return frozenset(features)


def _make_body(unit: Unit) -> Node:
    arrays = (Array("mine", "lid"), Array("ours"), Array("far", "lid", "global"))
    context = Context(unit, ([Variable("h", Level.ANY, ("h",), Level.ANY)], []), arrays)
    scalar(context.declare(Level.UNIFORM, "n"), Level.UNIFORM)
    scalar(context.declare(Level.ANY, "m"), context.pick((Level.UNIFORM, Level.ANY)))
    body = sequence()
    while unit.budget > 0 or len(body.statements) < 4:
        body.statements.append(any_statement(context))
    # What is left in local memory counts too.
    body.statements.append(statement("h = h * 31u + mine[lid] + 3u * ours[lid];"))
    body = closed(context, body)
    if context.has("jumps") and context.chance(0.3):
        leave = statement("{\n$result\nreturn;\n}", result=store(fragment(WRITE_RESULT)))
        tail = context.diverged()
        early = statement("if ($c) $leave", c=condition(tail, Level.ANY), leave=leave)
        inner = tail.nested()
        body.statements += [early, statement("{\n$a\n}", a=closed(inner, statements(inner, 2)))]
    return body


def _make_kernel(
    rng: random.Random, name: str, settings: Settings, allowed: frozenset[str]
) -> Kernel:
    size = _choose_size(rng, settings)
    doubled = rng.randrange(len(size)) if math.prod(size) <= 24 or rng.random() < 0.3 else None
    groups = tuple(1 + (dimension == doubled) for dimension in range(len(size)))
    offset = tuple(rng.choice((0, 0, 5, 64)) for _ in size)
    features = _choose_features(rng, allowed)
    if settings.allows((*size, 1, 1)[:3]):
        # A kernel that fits is not rewritten, so Oclgrind could not run these.
        features -= {"retire", "collectives"}
    unit = Unit(rng, name, size, groups, features, settings.standard != "CL1.2", rng.randint(8, 30))
    has_required_size = rng.random() < 0.2
    attribute = f"__attribute__((reqd_work_group_size({spell((*size, 1, 1)[:3])})))"
    total = unit.items * math.prod(groups)
    kernel = statement(
        "$attribute\n"
        "kernel void $name(global const uint *in, global uint *out, global uint *trace,\n"
        "    local uint *ours, uint n, uint m) {\n"
        "local uint mine[$items];\n«¦local uint scratch[$items];\nuint alive = 1;\n»"
        "const uint lid = $lid;\nconst uint group = $group;\nuint gid = group * $items + lid;\n"
        "global uint *far = out + $total + group * $items;\n"
        "global uint *totals = out + 2 * $total;\n"
        "uint h = in[gid];\ntrace += gid;\nmine[lid] = ~h;\nours[lid] = h;\n"
        "barrier(CLK_LOCAL_MEM_FENCE);\n$body\n$result\n}",
        attribute=attribute * has_required_size,
        name=name,
        items=unit.items,
        total=total,
        lid=linear_id(unit, "get_local_id", size),
        group=linear_id(unit, "get_group_id", groups),
        body=_make_body(unit),
        result=store(fragment(WRITE_RESULT)),
    )
    record = statement(f"typedef struct {{ uint p, q[2]; ushort r; }} {unit.record};")
    functions = {unit.record: record, **fixed_functions(unit)}
    functions |= {each.name: each.definition for each in unit.helpers} | {name: kernel}
    scalars = (rng.randint(0, 9), rng.randint(0, 999))
    return Kernel(name, size, groups, offset, scalars, has_required_size, settings, functions)
