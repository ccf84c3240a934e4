#!/usr/bin/env bash
# Installs missing packages, and builds clfold into build/ (or $CLFOLD_BUILD_DIR).
# Usage: tools/setup.sh [CMAKE_OPTION]...
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

llvm=19
for option in "$@"; do
  if [[ $option == -DCLFOLD_LLVM_VERSION=* ]]; then
    llvm=${option#*=}
  fi
done

install_packages \
  ccache clang-19 cmake make ninja-build libbdd-dev libxxhash-dev nlohmann-json3-dev ocl-icd-opencl-dev \
  "clang-$llvm" "libclang-$llvm-dev" "libclang-cpp$llvm-dev" "llvm-$llvm-dev" "llvm-$llvm-tools" \
  clinfo libclang-rt-19-dev libgtest-dev oclgrind pocl-opencl-icd python3 python3-pyopencl
# The tests work with libclc 15 too. Its versions exclude each other, and Mesa may need its own.
if [[ ! -e /usr/lib/clc/amdgcn--amdhsa.bc ]]; then
  install_packages libclc-19
fi

# A folder that is already configured keeps its generator and compiler: CMake cannot change them.
toolchain=()
if [[ ! -f $build/CMakeCache.txt ]]; then
  toolchain=(-G Ninja -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19)
fi
cmake -S "$root" -B "$build" "${toolchain[@]}" "$@"
cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
