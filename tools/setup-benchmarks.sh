#!/usr/bin/env bash
# Installs the libraries that benchmarks/libraries.py and whole_programs.py time.
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

install_packages \
  clang-19 libclblast1 libclfft2 libopencv-core-dev libopencv-imgproc-dev \
  pocl-opencl-icd python3-mako python3-numpy python3-pyopencl
