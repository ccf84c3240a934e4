"""Correct bit counts whose inputs are few enough to try them all.

The function is always `count`, and its table `bits`. Binary operators have a space on each side
and statements a line each, which is how mutation.py finds them.
"""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Form:
    name: str
    source: str


def _form(name: str, signature: str, body: str, table_size: int = 0) -> Form:
    entries = ", ".join(str(index.bit_count()) for index in range(table_size))
    table = f"constant uchar bits[] = {{{entries}}};\n" if table_size else ""
    lines = "".join(f"  {line.strip()}\n" for line in body.strip().splitlines())
    return Form(name, f"{table}{signature} {{\n{lines}}}\n")


# Each body is right for both widths, once its capitals are filled in.
_UNSIGNED = {
    "kernighan": """
        uint n = 0;
        for (; x != 0; n++) x &= x - 1;
        return n;""",
    "lowest-bit": """
        int n = 0;
        while (x) {
        x ^= x & (0 - x);
        n += 1;
        }
        return n;""",
    "shift-until-zero": """
        uint n = 0;
        while (x > 0) {
        n += x & 1;
        x >>= 1;
        }
        return n;""",
    "shift-do-while": """
        uchar n = 0;
        do {
        if (x & 1) n++;
        x = x >> 1;
        } while (x != 0);
        return n;""",
    "halving": """
        uint n = 0;
        for (; x > 0; x = x / 2) n += x % 2;
        return n;""",
    "subtract-shifts": """
        uint n = x;
        while (x != 0) {
        x >>= 1;
        n -= x;
        }
        return n;""",
    "dense-ones": """
        uint n = WIDTH;
        x ^= ONES;
        while (x != 0) {
        x &= x - 1;
        n -= 1;
        }
        return n;""",
    "fill-zeros": """
        int n = WIDTH;
        for (; x != ONES; n--) x |= x + 1;
        return n;""",
    "early-return": """
        if (x == 0) return 0;
        uint n = 1;
        while ((x &= x - 1) != 0) n++;
        return n;""",
    "nibble-loop": """
        uint n = 0;
        for (; x != 0; x >>= 4) n += bits[x & 0xF];
        return n;""",
}

_EITHER_SIGN = {
    "indexed-shift": """
        int n = 0;
        for (int i = 0; i < WIDTH; i++) n += (x >> i) & 1;
        return n;""",
    "moving-mask": """
        uint n = 0;
        for (uint mask = 0x1; mask <= ONES; mask <<= 1) n += (x & mask) != 0;
        return n;""",
    "downwards": """
        int n = 0;
        for (int i = WIDTH - 1; i >= 0; i--) if (x & (1 << i)) n++;
        return n;""",
    "masked-copy": """
        uint rest = x & ONES;
        uint n = 0;
        for (; rest != 0; rest &= rest - 1) n += 1;
        return n;""",
}

_SIGNED = {
    "sign-test": """
        int n = 0;
        for (; x != 0; x <<= 1) n += x < 0;
        return n;""",
}

_BYTES = {
    "swar": """
        x = x - ((x >> 1) & 0x55);
        x = (x & 0x33) + ((x >> 2) & 0x33);
        return (x + (x >> 4)) & 0x0F;""",
    "mask-and-add": """
        x = (x & 0x55) + ((x >> 1) & 0x55);
        x = (x & 0x33) + ((x >> 2) & 0x33);
        x = (x & 0x0F) + ((x >> 4) & 0x0F);
        return x;""",
    "spread-remainder": "return ((x * 0x08040201u >> 3) & 0x11111111u) % 15;",
    "spread-multiply": "return ((x * 0x08040201u >> 3) & 0x11111111u) * 0x11111111u >> 28;",
    "byte-table": "return bits[x];",
    "nibble-table": "return bits[x & 0xF] + bits[x >> 4];",
    "table-in-a-word": """
        ulong word = 0x4332322132212110ul;
        return ((word >> 4 * (x & 0xF)) & 0x7) + ((word >> 4 * (x >> 4)) & 0x7);""",
    "written-out": "return " + " + ".join(f"((x >> {bit}) & 1)" for bit in range(8)) + ";",
}

_SHORTS = {
    "swar-multiply": """
        x -= (x >> 1) & 0x5555;
        x = (x & 0x3333) + ((x >> 2) & 0x3333);
        x = (x + (x >> 4)) & 0x0F0F;
        return (ushort)(x * 0x0101) >> 8;""",
    "swar-shifts": """
        uint pairs = x - ((x >> 1) & 0x5555);
        uint nibbles = (pairs & 0x3333) + ((pairs >> 2) & 0x3333);
        uint bytes = (nibbles + (nibbles >> 4)) & 0x0F0F;
        return (bytes + (bytes >> 8)) & 0x1F;""",
    "mask-and-add": """
        x = (x & 0x5555) + ((x & 0xAAAA) >> 1);
        x = (x & 0x3333) + ((x & 0xCCCC) >> 2);
        x = (x & 0x0F0F) + ((x & 0xF0F0) >> 4);
        return (x & 0x00FF) + (x >> 8);""",
    "nibble-remainder": """
        uint n = x - ((x >> 1) & 0x7777) - ((x >> 2) & 0x3333) - ((x >> 3) & 0x1111);
        return ((n + (n >> 4)) & 0x0F0F) % 255;""",
    "hakmem": """
        uint n = x - ((x >> 1) & 0333333) - ((x >> 2) & 0111111);
        return ((n + (n >> 3)) & 0070707) % 63;""",
    "byte-table": "return bits[x & 0xFF] + bits[x >> 8];",
    "nibble-table": """
        uint low = bits[x & 0xF] + bits[(x >> 4) & 0xF];
        return low + bits[(x >> 8) & 0xF] + bits[x >> 12];""",
}

_SIGNED_SHORTS = {
    "swar": """
        int v = (x & 0x5555) + ((x >> 1) & 0x5555);
        v = (v & 0x3333) + ((v >> 2) & 0x3333);
        v = (v + (v >> 4)) & 0x0F0F;
        return (v + (v >> 8)) & 0xFF;""",
    "byte-table": "return bits[(uchar)x] + bits[(x >> 8) & 0xFF];",
}

_DISTANCES = {
    "kernighan": """
        uchar d = a ^ b;
        uint n = 0;
        for (; d != 0; d &= d - 1) n++;
        return n;""",
    "compare-bits": """
        int n = 0;
        for (int i = 0; i < 8; i++) n += ((a >> i) & 1) != ((b >> i) & 1);
        return n;""",
    "shift-both": """
        uint n = 0;
        for (int i = 0; i < 8; i++) {
        n += (a ^ b) & 1;
        a >>= 1;
        b >>= 1;
        }
        return n;""",
    "nibble-table": "return bits[(a ^ b) & 0xF] + bits[((a ^ b) >> 4) & 0xF];",
    "swar": """
        uint d = (a ^ b) & 0xFF;
        d -= (d >> 1) & 0x55;
        d = (d & 0x33) + ((d >> 2) & 0x33);
        return (d + (d >> 4)) & 0x0F;""",
}

_TOTALS = {
    "kernighan": """
        for (; x != 0; x &= x - 1) total++;
        return total;""",
    "indexed-shift": """
        for (int i = 0; i < 8; i++) total += (x >> i) & 1;
        return total;""",
    "nibble-loop": """
        while (x != 0) {
        total += bits[x & 0xF];
        x >>= 4;
        }
        return total;""",
}


def _families() -> Iterator[tuple[str, str, int, dict[str, str]]]:
    """A name, a signature, the width that is counted, and the bodies."""
    for width, kind in ((8, "char"), (16, "short")):
        yield f"u{kind}", f"uint count(u{kind} x)", width, _UNSIGNED | _EITHER_SIGN
        yield kind, f"int count({kind} x)", width, _SIGNED | _EITHER_SIGN
    yield "uchar", "uchar count(uchar x)", 8, _BYTES
    yield "ushort", "uint count(ushort x)", 16, _SHORTS
    yield "short", "int count(short x)", 16, _SIGNED_SHORTS
    yield "distance-uchar", "uint count(uchar a, uchar b)", 8, _DISTANCES
    yield "distance-char", "int count(char a, char b)", 8, _DISTANCES
    yield "total", "uchar count(uchar x, uchar total)", 8, _TOTALS


def _forms() -> Iterator[Form]:
    for family, signature, width, bodies in _families():
        for name, body in bodies.items():
            body = body.replace("WIDTH", str(width)).replace("ONES", f"0x{2**width - 1:X}")
            table_size = 0 if "bits[" not in body else 256 if name == "byte-table" else 16
            yield _form(f"{family}/{name}", signature, body, table_size)


FORMS = tuple(_forms())
