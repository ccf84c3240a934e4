"""Values and conditions without side effects. All arithmetic is unsigned, so none is undefined."""

from context import Context, Level, Variable
from syntax import Node, fragment, value

OPERATIONS = (
    "($a + $b)", "($a + $b)", "($a ^ $b)", "($a - $b)", "($a * 5u + $b)", "($a * ($b | 1u))",
    "(($a >> 3) + $b)", "($a << ($b & 7u))", "($a / ($b % 7u + 1u))", "min($a, $b)",
    "rotate($a, $b)", "($a & 1u ? $b : 9u)", "($a + (uint)($b > 6u))",
)  # fmt: skip
MACRO_OPERATIONS = ("MIX($a, $b)", "(STEP($a) + $b)", "PASTE(MI, X)($a, $b)")
GROUP_FUNCTIONS = (
    "get_group_id", "get_group_id", "get_num_groups", "get_local_size", "get_global_size",
    "get_global_offset",
)  # fmt: skip


def expression(context: Context, level: Level = Level.ANY, depth: int = 2) -> Node:
    if depth == 0 or context.chance(0.4):
        return _leaf(context, level)
    uses_macro = context.has("macros") and context.chance(0.15)
    return value(
        context.pick(MACRO_OPERATIONS if uses_macro else OPERATIONS),
        a=expression(context, level, depth - 1),
        b=expression(context, level, depth - 1),
    )


def place(context: Context, variable: Variable, level: Level) -> Node:
    template = context.pick(variable.places)
    return fragment(template, i=expression(context, level, 0) if "$i" in template else "")


def condition(context: Context, level: Level) -> Node:
    """True about as often as false, so that both ways get run."""
    if level >= Level.IDS and context.chance(0.4):
        return guard(context)
    if level is Level.RUNTIME and context.chance(0.15):
        return fragment(context.pick(("lid < $n", "get_local_id(0) < $n")), n=context.unit.items)
    template = context.pick(("$a & 1u", "$a % 3u != 0u", "$a % 5u < 3u", "($a ^ $b) & 2u"))
    return fragment(template, a=expression(context, level, 1), b=expression(context, level, 0))


def guard(context: Context) -> Node:
    """A test of an id that a folder may turn into a loop bound, or must not."""
    dimension = context.number(0, len(context.unit.size) - 1)
    ids = [
        ("lid", context.unit.items),
        (f"get_local_id({dimension})", context.unit.size[dimension]),
    ]
    name, extent = context.pick(ids)
    bound = value(f"{context.number(0, extent + 1)}u")
    if context.chance(0.6):
        source = expression(context, context.pick((Level.UNIFORM,) * 3 + (Level.ANY,)), 0)
        bound = value("($a % $n)", a=source, n=f"{extent + 3}u")
    templates = (
        "$id < $s", "$id < $s", "$id < $s", "$s > $id", "$id <= $s", "$id >= $s", "$id == $s",
        "$id == 0", "(int)$id < (int)($s % 256u) - 2", "$id < $s && ($a & 1u)", "$id < $s - 2u",
        "$id < $s || ($a & 1u)", "$id + 1 < $s", "($id & 3) < $s",
    )  # fmt: skip
    return fragment(context.pick(templates), id=name, s=bound, a=expression(context, Level.ANY, 0))


def _leaf(context: Context, level: Level) -> Node:
    variables = [each for each in context.variables() if each.level <= level]
    if variables and context.chance(0.55):
        closest = [each for each in variables if each.level is level]
        variable = context.pick(closest if closest and context.chance(0.5) else variables)
        template = "$p" if variable.type == "uint" else "(uint)$p"
        return value(template, p=place(context, variable, level))
    if level is Level.UNIFORM or context.chance(0.2):
        return _uniform_leaf(context)
    if level is Level.RUNTIME:
        return _runtime_leaf(context)
    if level is Level.IDS or context.chance(0.3):
        return _id_leaf(context)
    return _load(context, level)


def _dimension(context: Context, level: Level) -> Node:
    if context.chance(0.1):
        return fragment("$a % 3u", a=expression(context, level, 0))
    return fragment(
        str(context.number(0, 2 if context.chance(0.2) else len(context.unit.size) - 1))
    )


def _uniform_leaf(context: Context) -> Node:
    if context.chance(0.5):
        return value(f"{context.number(0, context.pick((4, 20, 2**32 - 1)))}u")
    if context.chance(0.3):
        return value("in[$i % 13u]", i=expression(context, Level.UNIFORM, 0))
    if context.chance(0.1):
        return value("get_work_dim()")
    names = GROUP_FUNCTIONS + ("get_enqueued_local_size",) * context.unit.is_opencl_2
    return value("(uint)$f($d)", f=context.pick(names), d=_dimension(context, Level.UNIFORM))


def _runtime_leaf(context: Context) -> Node:
    if any(not each.slot for each in context.arrays) and context.chance(0.5):
        return _load(context, Level.RUNTIME)
    templates = (
        "(lid / $n + $a)", "((lid + $a) - lid)", "(lid < $n ? $a : lid)",
        "(uint)(get_global_id(0) - get_local_id(0))",
    )  # fmt: skip
    operand = expression(context, Level.RUNTIME, 0)
    return value(context.pick(templates), n=f"{context.unit.items}u", a=operand)


def _id_leaf(context: Context) -> Node:
    templates = ["lid", "lid", "(uint)get_local_id($d)", "(uint)get_global_id($d)"]
    if context.unit.is_opencl_2:
        templates += ["(uint)get_local_linear_id()", "(uint)get_global_linear_id()"]
    if context.has("macros"):
        templates.append("ID($d)")
    if context.has("helpers"):
        templates.append(f"position_{context.unit.name}($d)")
    return value(context.pick(templates), d=_dimension(context, Level.IDS))


def _load(context: Context, level: Level) -> Node:
    count = f"{context.unit.items}u"
    arrays = [each for each in context.arrays if level is Level.ANY or not each.slot]
    if not arrays or context.chance(0.15):
        return value("in[$i % $n]", i=expression(context, level, 0), n=count)
    array = context.pick(arrays)
    if array.slot:
        return value(f"{array.name}[{array.slot}]")
    template = "$t[(lid + $i) % $n]" if level is Level.ANY else "$t[$i % $n]"
    return value(template, t=array.name, i=expression(context, level, 0), n=count)
