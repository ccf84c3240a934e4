"""The usual ways to count the bits of a 32-bit or 64-bit word, in OpenCL C."""

from string import Template

WORDS = {32: "uint", 64: "ulong"}


def _repeated(pattern: int, period: int, width: int) -> str:
    value = sum(pattern << shift for shift in range(0, width, period)) % 2**width
    return f"{value:#0{width // 4 + 2}x}{'u' if width == 32 else 'ul'}"


def _table(bits: int) -> str:
    entries = ", ".join(str(index.bit_count()) for index in range(2**bits))
    return f"constant uchar ${{name}}_table[{2**bits}] = {{{entries}}};\n"


def _bodies(width: int) -> dict[str, list[str]]:
    steps = [step for step in (1, 2, 4, 8, 16, 32) if step < width]
    mask = {step: _repeated(2**step - 1, 2 * step, width) for step in steps}
    to_bytes = [
        f"x -= (x >> 1) & {mask[1]};",
        f"x = (x & {mask[2]}) + ((x >> 2) & {mask[2]});",
        f"x = (x + (x >> 4)) & {mask[4]};",
    ]

    def look_up(bits: int) -> list[str]:
        terms = [f"${{name}}_table[(x >> {at}) & {2**bits - 1}]" for at in range(0, width, bits)]
        return [f"return {' + '.join(terms)};"]

    # A remainder by 63 cannot tell 63 and 64 bits from 0 and 1, so 64 bits take one by 255.
    field, pair_mask, modulus = (3, _repeated(7, 6, 32), 63) if width == 32 else (4, mask[4], 255)
    halves = (
        f"((x >> {at}) & {_repeated(2**(field - at) - 1, field, width)})" for at in range(1, field)
    )
    return {
        "SWAR, multiply": [*to_bytes, f"return x * {_repeated(1, 8, width)} >> {width - 8};"],
        "SWAR, shifts": [
            *to_bytes,
            *(f"x += x >> {step};" for step in steps[3:]),
            "return x & 127;",
        ],
        "Mask and add": [
            *(f"x = (x & {mask[step]}) + ((x >> {step}) & {mask[step]});" for step in steps),
            "return x;",
        ],
        "Kernighan's loop": ["uint n = 0;", "for (; x != 0; x &= x - 1) n++;", "return n;"],
        "Shift loop": ["uint n = 0;", "for (; x != 0; x >>= 1) n += x & 1;", "return n;"],
        "256-entry table": look_up(8),
        "Nibble table": look_up(4),
        "HAKMEM": [
            f"x = x - {' - '.join(halves)};",
            f"return ((x + (x >> {field})) & {pair_mask}) % {modulus};",
        ],
    }


FORMS = tuple(_bodies(32))
_TABLES = {"256-entry table": _table(8), "Nibble table": _table(4)}


def function(form: str, width: int, name: str) -> str:
    """Defines `uint NAME(WORD x)`, and any table that it needs."""
    body = "".join(f"  {line}\n" for line in _bodies(width)[form])
    text = f"{_TABLES.get(form, '')}uint $name({WORDS[width]} x) {{\n{body}}}\n"
    return Template(text).substitute(name=name)
