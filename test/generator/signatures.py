"""Helpers that are declared or called in rare ways. `@` is the helper, and `at` a parameter."""

from context import Context, Level
from expressions import expression, value_form
from syntax import Node, value

OVERLOADED = "__attribute__((overloadable))"
# The definition, and a call.
SIGNATURES = (
    ("uint @(uint, uint at);\nuint @(uint at, uint v) {\n$first\nreturn at - v;\n}", "@($a, $b)"),
    ("uint (@)(uint (at), const uint v) {\n$first\nreturn at - v;\n}", "@($a, $b)"),
    ("uint @(uint at, uint unused) {\n$first\nreturn at;\n}", "@($a, $b)"),
    ("uint @(uint at, uint @) {\n$first\nreturn at - @;\n}", "@($a, $b)"),
    ("static uint @(uint at);\nuint @(uint at) {\n$first\nreturn ~at;\n}", "@(@($a))"),
    ("__attribute__((noinline)) uint @(volatile uint at) {\n$first\nreturn at;\n}", "@($a)"),
    ("uchar @(ushort at, bool v) {\n$first\nreturn at / 3u + v;\n}", "(uint)@($a, $b & 6u)"),
    ("long @(uint at, char v) {\n$first\nreturn v - (long)at;\n}", "(uint)(@($a, $b) >> 31)"),
    ("bool @(uint at) {\n$first\nreturn at & 6u;\n}", "(@($a) + $b)"),
    ("float @(uint at, float v) {\n$first\nreturn at % 9u + v / 2;\n}", "as_uint(@($a, $b & 7u))"),
    ("uint2 @(uint at, uint2 v) {\n$first\nv.x += at;\nreturn v.x - v.y / 2u;\n}", "@($a, $b).y"),
    (
        "uint @(uint at, global const uint p[static 2]) {\n$first\np++;\nreturn p[at & 1u];\n}",
        "@($a, in)",
    ),
    (
        "uint @(uint at, private uint p[][2]) {\n$first\nreturn ++p[at & 1u][1];\n}",
        "@($a, (private uint[2][2]){{1u, $b}, {$a}})",
    ),
    (
        "global const uint *@(uint at, global const uint *p) {\n$first\nreturn p + at % 9u;\n}",
        "@($a, in)[$b & 1u]",
    ),
    (
        "global const uint (*@(uint at, global const void *p))[2] {\n$first\n"
        "return (global const uint (*)[2])p + at % 5u;\n}",
        "(*@($a, in))[1]",
    ),
    (
        "private uint *@(uint at, private uint *p) {\n$first\n*p += at;\nreturn p;\n}",
        "(*@($a, &(private uint){$b}) += 2u)",
    ),
    (
        f"{OVERLOADED} uint @(uint at) {{\n$first\nreturn at + 1u;\n}}\n"
        f"{OVERLOADED} uint @(uchar at) {{\n$first\nreturn at * 3u;\n}}",
        "(@($a) + @((uchar)$b))",
    ),
    ("struct @ { uint v; } @(uint at) {\n$first\nreturn (struct @){at};\n}", "@($a).v"),
    ("enum { @_one = 1 } @(uint at) {\n$first\nreturn at & @_one;\n}", "(uint)@($a)"),
    ("uint @(uint at) {\n$first\nreturn __func__[at % 7u] + sizeof __func__;\n}", "@($a)"),
    (
        "constant uint @_five = 5u;\nuint @(uint at) {\n$first\nreturn at * @_five;\n}",
        "({ uint @_five = $a; @(@_five); })",
    ),
    (
        "typedef uchar @_type;\nuint @(uint at) {\n$first\nreturn (@_type)at;\n}",
        "({ typedef ushort @_type; (uint)(@_type)@($a); })",
    ),
    (
        "uint @(uint at, uint v) {\n$first\nfor (;; v++) {\nswitch (v & 3u) {\ncase 1: return at;\n"
        "case 2: goto out;\n}\n}\nout: return v;\n}",
        "(@($a, $b) ^ @($b, 2u))",
    ),
    (
        "void @(uint at, private uint *p) {\n$first\nif (at & 1u) return;\n*p = at;\n}",
        "({ uint kept = $a; @($b, &kept); kept; })",
    ),
    (
        "uint @_late(uint at);\nuint @(uint at) {\nreturn @_late(at) + 1u;\n}\n"
        "uint @_late(uint at) {\n$first\nreturn at * 3u;\n}",
        "@($a)",
    ),
)


def first_statement(context: Context, level: Level) -> tuple[str, str]:
    """A name and a statement for a helper that is inlined, copied, or left alone."""
    if context.waits:
        return "waiting", "barrier(CLK_LOCAL_MEM_FENCE);"
    if level >= Level.IDS and context.chance(0.7):
        return "own", "at += get_local_id(0);"
    return "plain", ""


@value_form(6, "signatures")
def call_of_rare_helper(context: Context, level: Level, depth: int) -> Node:
    at = context.number(0, len(SIGNATURES) - 1)
    (definition, call), (kind, first) = SIGNATURES[at], first_statement(context, level)
    # A refusal hides the rest of its kernel, and clfold does not copy a type in a signature.
    if kind == "own" and "{" in definition.split("@(")[0].split("\n")[-1] and context.chance(0.9):
        kind, first = "plain", ""
    name = context.unit.define(f"rare{at}_{kind}", definition, first=first)
    a, b = expression(context, level, depth - 1), expression(context, level, 0)
    return value(call.replace("@", name), a=a, b=b)
