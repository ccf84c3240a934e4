#!/usr/bin/env bash
# Folds a kernel for three limits. A PyOpenCL host picks one from the manifest.
# Usage: examples/pyopencl/run.sh [--no-setup]
set -euo pipefail
# shellcheck source=examples/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"

# Debian's python3-pyopencl is for Debian's Python.
python=${PYTHON:-/usr/bin/python3}
export PYOPENCL_CTX=portable PYOPENCL_NO_CACHE=1

step "Fold. The file .clfold gives the size that the kernel is written for"
show clfold sum.cl --limits 256,64,12 --manifest sum.json -o sum.folded.cl

step "Run on devices of three sizes"
for limit in 1024 100 12; do
  show env POCL_MAX_WORK_GROUP_SIZE=$limit "$python" launch_sum.py sum.json
done
