"""Finds the OpenCL implementations that tests run kernels on."""

import os
import shutil
from dataclasses import dataclass, field
from pathlib import Path

SYSTEM_VENDORS = Path("/etc/OpenCL/vendors")


class UnavailableError(Exception):
    """The driver is not installed, so it can neither pass nor fail a test."""


@dataclass(frozen=True)
class Driver:
    """How to start a process that sees one implementation."""

    name: str
    icd_files: tuple[Path, ...] = ()
    """The only files that the ICD loader gets to see. Without any, it sees the usual ones."""
    wrapper: tuple[str, ...] = ()
    """A command to run the process under."""
    environment: dict[str, str] = field(default_factory=dict)
    device: str = ""
    """A value for `clfold-device --device`."""


def find_driver(name: str) -> Driver:
    """`name` is "pocl", "oclgrind", "default" (clfold-device picks) or a folder of .icd files."""
    if name == "default":
        return Driver(name)
    if name == "oclgrind":
        if not (program := shutil.which("oclgrind")):
            raise UnavailableError("Oclgrind is not installed")
        limits = ("--max-wgsize", "4096", "--local-mem-size", "262144")
        return Driver(name, wrapper=(program, "--data-races", "--num-threads", "1", *limits))

    # PoCL 7.1 miscompiles valid barrier code with this optimisation on.
    environment = {"POCL_PREGION_VALUE_REMAT": os.environ.get("POCL_PREGION_VALUE_REMAT", "0")}
    if name == "pocl":
        files = sorted(Path(os.environ.get("OCL_ICD_VENDORS", SYSTEM_VENDORS)).glob("*.icd"))
        if not (files := [file for file in files if b"pocl" in file.read_bytes()]):
            raise UnavailableError("PoCL is not installed")
        return Driver(name, tuple(files), environment=environment, device="pocl")
    if not (files := sorted(Path(name).glob("*.icd"))):
        raise UnavailableError(f"{name} is not a folder with an .icd file")
    return Driver(name, tuple(files), environment=environment)
