"""The kernels in benchmarks/tunable, with the one space that both tuners search."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

BLOCK = ("block_size_x", "block_size_y")
Choice = Mapping[str, int]


@dataclass(frozen=True)
class Tunable:
    name: str
    type: str
    """Of all buffers' elements."""
    buffers: dict[str, int]
    """The lengths. The first is the output."""
    parameters: dict[str, list[int]]
    """The first values give the expected result."""
    restrictions: list[str]
    problem_size: tuple[int, int]
    divisors: tuple[list[str], list[str]]
    """The parameters whose product is one group's share of the problem, for each dimension."""

    @property
    def path(self) -> Path:
        return Path(__file__).resolve().parent / "tunable" / f"{self.name}.cl"

    def groups(self, choice: Choice) -> tuple[int, ...]:
        return tuple(
            size // math.prod(choice[name] for name in names)
            for size, names in zip(self.problem_size, self.divisors, strict=True)
        )


TILES = (["block_size_x", "tile_x"], ["block_size_y", "tile_y"])
TUNABLES = {
    tunable.name: tunable
    for tunable in (
        Tunable(
            "convolution",
            "float",
            {"output": 1024**2, "input": 1032**2, "filter": 81},
            {
                "block_size_x": [16, 4, 8, 32, 64, 128],
                "block_size_y": [16, 1, 2, 4, 8, 32],
                "tile_x": [1, 2, 4, 8],
                "tile_y": [1, 2, 4, 8],
                "use_local": [1, 0],
            },
            [
                "block_size_x * block_size_y <= 1024",
                "block_size_x * tile_x * block_size_y * tile_y <= 16384",
            ],
            (1024, 1024),
            TILES,
        ),
        Tunable(
            "product",
            "float",
            {"c": 512**2, "a": 512**2, "b": 512**2},
            {
                "block_size_x": [16, 4, 8, 32, 64],
                "block_size_y": [16, 1, 2, 4, 8, 32],
                "tile_x": [1, 2, 4, 8],
                "tile_y": [1, 2, 4, 8],
                "depth": [16, 8, 32, 64],
            },
            [
                "block_size_x * block_size_y <= 1024",
                "(block_size_x * tile_x + block_size_y * tile_y) * depth <= 16384",
            ],
            (512, 512),
            TILES,
        ),
        Tunable(
            "row_sums",
            "uint",
            {"sums": 1024, "matrix": 1024 * 2048},
            {
                "block_size_x": [256, 8, 16, 32, 64, 128, 512, 1024],
                "block_size_y": [1, 2, 4, 8, 16],
                "vector": [1, 2, 4, 8],
                "contiguous": [0, 1],
            },
            ["block_size_x * block_size_y <= 1024", "block_size_x * vector <= 2048"],
            (1, 1024),
            ([], ["block_size_y"]),
        ),
    )
}
