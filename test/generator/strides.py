"""Strided loops that need no vote or have whole trips, and their near misses."""

from context import Context, Level
from control import loop_body
from expressions import expression
from grammar import production
from memory import barrier
from syntax import Node, statement

TYPES = ("int", "int", "uint", "size_t", "long", "short")
# `$l` is an id from 0 to `$n` - 1, and `$u` is uniform. Each gives a start and its lowest value.
STARTS = (
    ("$l", "0"), ("$l", "0"), ("$l + 3", "3"), ("$u + $l", "$u"), ("$l + $u", "$u"),
    ("$n - 1 - $l", "0"), ("min($l, $n)", "0"), ("mad24($l, 1, 2)", "2"), ("$l / 2", "0"),
    ("$l - 1 + 1", "0"), ("($l ^ 1) % $n", "0"),
)  # fmt: skip
STEPS = ("$n", "$n", "get_local_size(0)", "$n + 1", "(uint)$n")


@production(3, "strides", barriers=True, repeats=True)
def strided_loop(context: Context) -> Node:
    """All items make the same trips, though only a constant limit tells that."""
    width = context.unit.size[0]
    start, lowest = context.pick(STARTS)
    step = context.pick(STEPS)
    trips = context.pick(("1", "2", "3", "$t", "$t"))
    limit = f"{lowest} + ({trips} - 1) * (int)({step}) + $n + {context.pick(('0', '0', '0 * $t'))}"
    test = context.pick((f"$i < {limit}", f"$i < {limit}", f"$i <= {limit} - 1"))
    inner = context.nested().in_loop()
    return statement(
        "{\nconst int $l = get_local_id(0), $u = $a % 5u, $t = $b % 3u + 1u;\n"
        f"for ({context.pick(TYPES)} $i = {start}; {test}; $i += {step}) "
        "{\nh = h * 3u + $i;\n$sync;\n$body\n}\n}",
        l=context.unit.fresh("id"),
        u=context.unit.fresh("base"),
        t=context.unit.fresh("trips"),
        a=expression(context, context.uniform_level(), 1),
        b=expression(context, context.uniform_level(), 1),
        i=context.unit.fresh("i"),
        n=width,
        sync=barrier(context),
        body=loop_body(inner),
    )


ROW_STARTS = (
    "get_global_id(0)", "get_local_id(0)", "$l", "$l + $u", "$u + $l",
    "(int)get_group_id(0) * $n + $l",
    "$l - 3", "(uint)$l + 0xfffffffcu", "(uchar)$l", "$n - 1 - $l", "$l * 2",
)  # fmt: skip
ROW_STEPS = ("$n", "get_local_size(0)", "get_global_size(0)", "$u + 1", "$n + $u", "$n / 2u + 1")
ROW_TYPES = ("int", "int", "uint", "size_t", "ulong", "long")


@production(5, "strides", repeats=True)
def grid_stride_loop(context: Context) -> Node:
    """No barrier, and the items leave on different trips."""
    declaration = f"{context.pick(ROW_TYPES)} $i = {context.pick(ROW_STARTS)};"
    test = context.pick(("$i < $m", "$i < $m", "$i <= $m", "$i < (uint)$m"))
    step = f"$i += {context.pick(ROW_STEPS)}"
    plain = "h = h * 3u + in[(uint)$i % 9u];"
    work = context.pick((
        plain, plain, plain,
        "const uint $v = in[(uint)$i % 9u];\nif ($v & 1u)\nh += $v + $i;\nelse\nh ^= $i;",
        "h = h * 5u + in[(uint)$i % 9u];\n$i += h & 1u;",
        "h += in[$m % 9];\n$m -= h & ($m > 1);",
    ))  # fmt: skip
    loop = context.pick((
        f"for ({declaration} {test}; {step}) {{\n{work}\n}}",
        f"{declaration}\nwhile ({test}) {{\n{work}\n{step};\n}}\nh += $i;",
    ))  # fmt: skip
    return statement(
        "{\nconst int $l = get_local_id(0), $u = $a % 5u;\n"
        f"int $m = $b % 7u * ($n / 2) + $u;\n{loop}\n}}",
        l=context.unit.fresh("id"),
        u=context.unit.fresh("base"),
        m=context.unit.fresh("limit"),
        v=context.unit.fresh("value"),
        i=context.unit.fresh("i"),
        a=expression(context, context.uniform_level(), 1),
        b=expression(context, context.uniform_level(), 1),
        n=context.unit.size[0],
    )


@production(1.5, "strides", barriers=True, repeats=True)
def loop_on_lone_id(context: Context) -> Node | None:
    lone = [d for d, extent in enumerate((*context.unit.size, 1, 1)[:3]) if extent == 1]
    if not lone:
        return None
    inner = context.nested().in_loop()
    return statement(
        "for (uint $i = 0; $i <= get_${kind}_id($d) % 3u; $i++) {\n$sync;\n$body\n}".replace(
            "${kind}", context.pick(("local", "global"))
        ),
        i=inner.counter(Level.RUNTIME),
        d=context.pick(lone),
        sync=barrier(context),
        body=loop_body(inner),
    )
