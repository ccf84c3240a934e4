"""Usage: on_board.py TREE BIN CLANG [TRIPLE EMULATOR]

Follows docs/boards.md in the current folder. TREE is an unpacked runtime package, and BIN has the
workstation's programs. The board's only OpenCL library is a libmali.so, made from vendor.c.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

inputs = Path(__file__).parent
tree, workstation = Path(sys.argv[1]).resolve(), Path(sys.argv[2])
compiler, emulator = [sys.argv[3], "-Wall", "-Werror", "-Wno-unused-function"], []
if sys.argv[4:]:
    compiler.append(f"--target={sys.argv[4]}")
    emulator = [sys.argv[5], "-L", f"/usr/{sys.argv[4]}"]
environment = os.environ | {
    "CLFOLD_CACHE_DIR": str(Path("cache").resolve()),
    "VENDOR_WORKER": str(workstation / "clfold-device"),
}
on_board = environment | {"LD_LIBRARY_PATH": str(Path("vendor").resolve())}


def run(*command, status=0, env=on_board):
    done = subprocess.run(command, env=env, capture_output=True, text=True, errors="replace")
    print(command, done.stdout, done.stderr, sep="\n")
    assert done.returncode == status, done.returncode
    return done.stdout + done.stderr


def launch(program, status):
    options = ["--strict", "--folds", "app.folds"]
    return run(*emulator, tree / "bin/clfold-run", *options, *emulator, program, status=status)


size = sum(file.stat().st_size for file in tree.rglob("*") if file.is_file())
print(size, "bytes")
assert size < 3_000_000
binaries = [*tree.glob("bin/*"), *tree.glob("lib/*")]
assert {file.name for file in tree.glob("bin/*")} == {"clfold-device", "clfold-run"}
for file in binaries:
    section = subprocess.check_output(["readelf", "--dynamic", file], text=True)
    needed = re.findall(r"\(NEEDED\).*\[(.*)\]", section)
    allowed = r"(libc|libm|libgcc_s|libstdc\+\+|ld-linux[\w-]*)\.so\.\d"
    assert needed and all(re.fullmatch(allowed, name) for name in needed), (file, needed)

Path("vendor").mkdir()
shutil.copy(inputs / "../../layer/Inputs/mirror.cl", ".")
run(*compiler, "-shared", "-fPIC", inputs / "vendor.c", "-o", "vendor/libmali.so")
run(*compiler, inputs / "program.c", "-Lvendor", "-lmali", "-o", "linked")
run(*compiler, inputs / "program.c", "-DOPENS", "-o", "opened")

# This machine's own ICD loader would come first, so natively the vendor's library is named.
worker = [*emulator, tree / "bin/clfold-device", "query"]
named = {} if emulator else {"LD_PRELOAD": "libmali.so"}
assert "Small GPU" in run(*worker, env=on_board | named)
if emulator:
    assert "no OpenCL library loads" in run(*worker, status=1, env=environment)

assert "(-54)" in run(*emulator, "./linked", status=1)
failed = launch("./linked", 1)
assert "(-54)" in failed and "clfold folds" in failed
run(workstation / "clfold", "folds", "app.folds", env=environment)
shutil.rmtree("cache", ignore_errors=True)
for program in ("./linked", "./opened"):
    repaired = launch(program, 0)
    assert re.search(r"driver: 3 groups of \d+\nright\n", repaired)
    assert "folded mirror" in repaired
