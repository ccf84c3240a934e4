"""Small random edits of a bit count, which still compile and read no uninitialised variable."""

import random
import re
from collections.abc import Callable

from true_forms import Form

TYPES = ("char", "uchar", "short", "ushort", "int", "uint", "long", "ulong")
# Nothing becomes a division, so a divisor is always a literal, and never -1.
OPERATORS = {
    "+": "- | ^",
    "-": "+ ^",
    "*": "+ <<",
    "/": ">> %",
    "%": "& /",
    "&": "| ^",
    "|": "+ ^ &",
    "^": "| & + -",
    ">>": "<<",
    "<<": ">> *",
    "+=": "-= |= ^= =",
    "-=": "+= ^=",
    "&=": "^= |= -=",
    "|=": "^= +=",
    "^=": "-= &= |=",
    ">>=": "<<= -=",
    "<<=": ">>= +=",
    "<": "<= != >",
    "<=": "< !=",
    ">": ">= != ==",
    ">=": "> !=",
    "==": "!= <=",
    "!=": "> < == >=",
}
_TYPE = rf"\b(?:{'|'.join(TYPES)})\b"


def _mask(text: str, rng: random.Random) -> str:
    value = int(text, 0 if "x" in text else 8)
    width = value.bit_length()
    flipped = value ^ (1 << rng.randrange(min(width + 2, 64)))
    other_digit = value ^ (rng.randrange(1, 16) << 4 * rng.randrange(max(1, (width + 3) // 4)))
    repeated = (value | value << 8) % 2**64
    return f"0x{rng.choice([flipped, flipped, other_digit, value >> 1, value >> 4, repeated]):X}"


def _number(text: str, rng: random.Random) -> str:
    value = int(text)
    # A shift by 32 more is the same shift in OpenCL C, unlike in C.
    return str(
        rng.choice([value + 1, value + 1, abs(value - 1), value * 2, value // 2, value + 32])
    )


def _operator(text: str, rng: random.Random) -> str:
    return rng.choice(OPERATORS[text].split())


def _step(text: str, _: random.Random) -> str:
    return "--" if text == "++" else "++"


def _type(_: str, rng: random.Random) -> str:
    return rng.choice(TYPES)


def _sign(text: str, _: random.Random) -> str:
    return text[1:] if text.startswith("u") else f"u{text}"


def _statement(text: str, rng: random.Random) -> str:
    return rng.choice(["", text * 2])


def _blind_spot(text: str, rng: random.Random) -> str:
    """Wrong for one input, which no sampling is likely to find."""
    return f"{text}  if (x == 0x{rng.getrandbits(rng.choice([7, 15])):X}) return 3;\n"


# A weight, the places that an edit applies to, and the edit.
_EDITS: list[tuple[int, str, Callable[[str, random.Random], str]]] = [
    (5, r"\b0(?:x[0-9A-F]+|\d+)", _mask),
    (3, r"(?:(?<=[<>]{2} )|(?<=[<>]{2}= ))\d+\b", _number),  # Shifts
    (3, r"(?:(?<= [<>] )|(?<= [<>!=]= ))\d+\b", _number),  # Bounds
    (3, r"(?<=[^,] )(?:0|[1-9]\d*)\b", _number),
    (5, r"\d+(?=,|})", _number),  # Table entries
    (5, rf"(?<= )(?:{'|'.join(map(re.escape, OPERATORS))})(?= )", _operator),
    (1, r"\+\+|--", _step),
    # A parameter changes only its sign, so that the inputs stay at 16 bits or fewer.
    (3, rf"{_TYPE}(?! (?:x|a|b|total)[,)])", _type),
    (2, rf"{_TYPE}(?= (?:x|a|b|total)[,)])", _sign),
    (1, r"(?m)^  \w+ \S*= .*;\n", _statement),
    (1, r" x\) {\n", _blind_spot),
]


def mutate(form: Form, rng: random.Random) -> str:
    source = form.source
    edits = rng.choice([1, 1, 1, 2, 2, 3])
    while edits > 0 or source == form.source:
        _, pattern, edit = rng.choices(_EDITS, [weight for weight, _, _ in _EDITS])[0]
        if places := list(re.finditer(pattern, source)):
            place = rng.choice(places)
            source = source[: place.start()] + edit(place[0], rng) + source[place.end() :]
            edits -= 1
    return source
