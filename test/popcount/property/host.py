"""Compiles OpenCL C for the host and runs it, sharing nothing with clfold's evaluator."""

import ctypes
from collections.abc import Mapping, Sequence
from pathlib import Path

from folding import run_tool

INPUTS = Path(__file__).resolve().parent / "Inputs"
RETURNED, ENDLESS, UNDEFINED = range(3)
# Without optimisation, Clang's own recognition of bit counts plays no part.
OPENCL_FLAGS = [
    *("-x", "cl", "-cl-std=CL1.2", "-O0", "-w", "-fwrapv"),
    *("-fsanitize=array-bounds,integer-divide-by-zero", "-fno-sanitize-recover=all"),
    *("-include", str(INPUTS / "prelude.cl")),
]


class Outcome(ctypes.Structure):
    _fields_ = (("value", ctypes.c_uint64), ("ending", ctypes.c_int), ("trips", ctypes.c_int))

    def __str__(self) -> str:
        return {RETURNED: str(self.value), ENDLESS: "no end", UNDEFINED: "undefined"}[self.ending]


class Host:
    """A function is an address, which is valid for as long as the process lives."""

    def __init__(self, clang: str, folder: Path) -> None:
        self._clang = clang
        self._folder = folder
        self._libraries = 0
        self._runner = self._load(["-O2", "-x", "c"], (INPUTS / "runner.c").read_text())
        self._runner.run.argtypes = [ctypes.c_void_p, ctypes.c_uint32]
        self._runner.run.restype = Outcome
        self._runner.first_difference.argtypes = [ctypes.c_void_p, ctypes.c_void_p, ctypes.c_uint32]

    def compile(self, source: str, entry_points: Mapping[str, str]) -> dict[str, int]:
        """Appends the entry points, each a `ulong NAME(uint)`, and returns them by name."""
        library = self._load(OPENCL_FLAGS, source + "".join(entry_points.values()))
        return {n: ctypes.cast(library[n], ctypes.c_void_p).value or 0 for n in entry_points}

    def run(self, function: int, packed_input: int) -> Outcome:
        outcome: Outcome = self._runner.run(function, packed_input)
        return outcome

    def first_difference(self, left: int, right: int, input_count: int) -> int | None:
        found: int = self._runner.first_difference(left, right, input_count)
        return None if found < 0 else found

    def _load(self, flags: Sequence[str], source: str) -> ctypes.CDLL:
        # The loader would answer a path that it has seen with the old library.
        library = self._folder / f"{self._libraries}.so"
        self._libraries += 1
        compile_ = [self._clang, *flags, "-fPIC", "-c", "-", "-o", "code.o"]
        run_tool(compile_, self._folder, 300, source.encode())
        # Every library defines the same names, and must use its own.
        link = [self._clang, "-shared", "-Wl,-Bsymbolic", "code.o", "-o", str(library)]
        run_tool(link, self._folder, 300)
        return ctypes.CDLL(str(library), ctypes.RTLD_GLOBAL)
