"""Seeded buffers of 32-bit words that end in guard words, and their comparison."""

import random
import struct
from collections.abc import Sequence

GUARD_WORDS = 1024
"""Words after the end of each buffer, which a kernel must leave alone."""


def random_words(count: int, seed: int) -> bytes:
    """`count` words, followed by the guard words."""
    return random.Random(seed).randbytes(4 * (count + GUARD_WORDS))


def random_floats(count: int, seed: int) -> bytes:
    """`count` floats between -1 and 1, followed by the guard words."""
    generator = random.Random(seed)
    values = [generator.uniform(-1, 1) for _ in range(count + GUARD_WORDS)]
    return struct.pack(f"<{len(values)}f", *values)


def with_bit_patterns(buffer: bytes) -> bytes:
    """Starts the buffer with the 64-bit values on which bit tricks go wrong, as far as they fit."""
    values = [value for bit in range(64) for value in (1 << bit, (1 << bit) - 1)]
    values += [2**64 - 1 - value for value in values]
    patterns = struct.pack(f"<{len(values)}Q", *values)
    patterns += b"".join(bytes([byte]) * 8 for byte in range(256))
    patterns = patterns[: len(buffer) - 4 * GUARD_WORDS]
    return patterns + buffer[len(patterns) :]


def guards(buffers: Sequence[bytes]) -> list[bytes]:
    return [buffer[-4 * GUARD_WORDS :] for buffer in buffers]


def describe_difference(actual: Sequence[bytes], expected: Sequence[bytes]) -> str | None:
    """Names the first word that differs, or returns None if every bit is the same."""
    for number, (got, wanted) in enumerate(zip(actual, expected, strict=True)):
        if got == wanted:
            continue
        pairs = list(zip(memoryview(got).cast("I"), memoryview(wanted).cast("I"), strict=True))
        wrong = [index for index, (left, right) in enumerate(pairs) if left != right]
        guard = ", guard words among them" if wrong[-1] >= len(pairs) - GUARD_WORDS else ""
        left, right = pairs[wrong[0]]
        return (
            f"buffer {number} differs in {len(wrong)} words{guard}; "
            f"word {wrong[0]} is {left:#010x}, expected {right:#010x}"
        )
    return None
