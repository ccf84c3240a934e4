"""Builds and starts the programs in benchmarks/hosts."""

import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from drivers import Driver
from folding import CheckError

HOSTS = Path(__file__).resolve().parent / "hosts"
LIBRARIES = ("CLBlast", "clFFT", "OpenCV", "PyOpenCL")
SYSTEM_PYTHON = "/usr/bin/python3"
"""The one that sees the system's PyOpenCL."""


def run(command: Sequence[str | Path], environment: Mapping[str, str]) -> bytes:
    done = subprocess.run(command, capture_output=True, check=False, env=os.environ | environment)
    if done.returncode != 0:
        errors = done.stderr.decode(errors="replace").strip()[-2000:]
        raise CheckError(f"`{shlex.join(map(str, command))[:200]}` failed:\n{errors}")
    return done.stdout


def environment_of(driver: Driver, scratch: Path) -> dict[str, str]:
    """For a process that is to see this driver alone."""
    if not driver.icd_files:
        return driver.environment
    vendors = tempfile.mkdtemp(dir=scratch)
    for file in driver.icd_files:
        shutil.copy(file, vendors)
    return driver.environment | {"OCL_ICD_VENDORS": f"{vendors}/"}


def host_command(library: str, scratch: Path) -> list[str | Path]:
    if library != "OpenCV":
        return [SYSTEM_PYTHON, HOSTS / f"use_{library.lower()}.py"]
    program = scratch / "use_opencv"
    flags = ["-I/usr/include/opencv4", "-lopencv_core", "-lopencv_imgproc"]
    run(["clang++-19", HOSTS / "use_opencv.cpp", *flags, "-o", program], {})
    return [program]
