#!/usr/bin/env bash
# Installs the libraries that benchmarks/libraries.py and whole_programs.py time, and Kernel Tuner.
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

install_packages \
  clang-19 libclblast1 libclfft2 libopencv-core-dev libopencv-imgproc-dev \
  pocl-opencl-icd python3-mako python3-numpy python3-pyopencl python3-venv

python3 -m venv "$build/kernel-tuner"
"$build/kernel-tuner/bin/pip" install --quiet --disable-pip-version-check kernel_tuner==1.5.0 pyopencl
