"""Tests on ids that may end an item loop early, their near misses, and sizes whose type matters."""

from context import Context, Level
from expressions import expression, value_form
from grammar import production
from memory import barrier
from syntax import Node, statement, value

TYPES = ("int", "uint", "const int", "size_t", "long", "uchar", "char", "short", "float", "bool")
# `$i` is the id. Some fall, wrap or repeat as it rises.
FORMS = (
    "$i", "$i", "$i", "2 * $i", "$i * 3u + 1u", "($i + 2)", "(uint)$i << 1", "(int)$i + 1 + $i",
    "$i - 3u", "$i - 3", "(uchar)($i * 37)", "(char)($i * 20)", "9 - $i", "-$i", "$i - $i",
    "(uint)$i % 4u", "((uint)$i & 5u)", "(uint)$i * 0x40000000u", "((uint)$i << 31)",
    "$i + 0xfffffffdu", "(bool)$i", "$i + get_local_id(1)", "$i * $i",
)  # fmt: skip
TESTS = ("$f < $n", "$f <= $n", "$n > $f", "$n >= $f", "($f < $n)", "$f > $n", "$f < $n == 0")
LIMITS = ("5", "9u", "-1", "(int)($u % 9u) - 2", "$u % 20u", "get_local_size(0) / 2", "4.5f")
SETTINGS = (" $s", "\n$s", " { $s }", "\n{\n$s\n}", " {\n$s\n}")
# `$s` is a size. Each near miss differs if it is an int.
SIZE_USES = (
    "(uint)((int)$s - 200)", "(uint)($s * $t)", "(uint)($s * $t / 2 << 1)", "in[$s / 2 % 3]",
    "(uint)($a < $s)", "(uint)((int)$a < $s)", "(uint)($s * $t << 28 >> 30)", "($a >> $s % 4)",
    "(uint)((ulong)$a + $s >> 32)", "(uint)((long)$a * -1 / $s)", "(uint)($s - $t > 0)",
    "(uint)($s * $t * 0x1000000 / 7)", "(uint)($s * 0.5f)", "(uint)(-1 < $s * $t)",
    "({ int part = -7; part /= $s; (uint)part; })", "({ uint rest = $a; rest %= $s; rest; })",
)  # fmt: skip


@production(5, "ids", barriers=True)
def region_under_test(context: Context) -> Node:
    """The test is all that its region does."""
    dimension = context.pick((0, 0, 0, 1))
    call = f"get_{context.pick(('local', 'local', 'local', 'global'))}_id({dimension})"
    name = context.unit.fresh("id")
    declaration = f"{context.pick(TYPES)} {name} = {context.pick(('', '', '(int)', '(uchar)'))}"
    form = context.pick(FORMS).replace("$i", context.pick((name, name, call)))
    test = context.pick(TESTS).replace("$f", form).replace("$n", context.pick(LIMITS))
    guarded = f"if ({test})" + context.pick(SETTINGS).replace("$s", "h = h * 3u + 1u;")
    return statement(
        f"{{\n{declaration}{call};\nconst uint {name}_most = $u;\n$sync;\n"
        f"{guarded.replace('$u', f'{name}_most')}\n$sync;\n}}",
        u=expression(context, Level.UNIFORM, 1),
        sync=barrier(context),
    )


@value_form(3, "ids")
def size_among_others(context: Context, level: Level, depth: int) -> Node:
    s, t = (f"get_local_size({context.pick((0, 0, 1))})" for _ in range(2))
    return value(context.pick(SIZE_USES), s=s, t=t, a=expression(context, level, depth - 1))
