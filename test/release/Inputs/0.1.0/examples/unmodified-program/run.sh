#!/usr/bin/env bash
# Runs a program that needs 256 work-items, as it is, on a device that allows 12.
# Usage: examples/unmodified-program/run.sh [--no-setup]
set -euo pipefail
# shellcheck source=examples/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"

# Debian's python3-pyopencl is for Debian's Python.
python=${PYTHON:-/usr/bin/python3}
export PYOPENCL_CTX=portable POCL_MAX_WORK_GROUP_SIZE=12
export XDG_CACHE_HOME=$results/cache

step "Alone, the program fails"
if show "$python" program.py 2>&1 | tail -n 1; then
  fail "the device accepted the launch"
fi

step "Under the layer, it works"
show clfold run --strict -- "$python" program.py
