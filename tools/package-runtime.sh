#!/usr/bin/env bash
# Installs missing packages, and makes the runtime package for a board, as an archive and a .deb, in
# build/runtime-TARGET (or below $CLFOLD_BUILD_DIR).
# Usage: tools/package-runtime.sh native|arm64|armhf [CMAKE_OPTION]...
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

target=${1:-}
case $target in
native) packages=(g++) ;;
arm64 | aarch64) target=arm64 packages=(binutils-aarch64-linux-gnu) ;;
armhf) packages=(binutils-arm-linux-gnueabihf) ;;
*)
  echo "usage: tools/package-runtime.sh native|arm64|armhf [CMAKE_OPTION]..." >&2
  exit 2
  ;;
esac
shift

toolchain=()
if [[ $target != native ]]; then
  packages+=(clang-19 "libstdc++-12-dev-$target-cross" qemu-user)
  toolchain=(--toolchain "$root/cmake/toolchains/$target.cmake")
fi
install_packages cmake ninja-build libxxhash-dev nlohmann-json3-dev opencl-c-headers "${packages[@]}"

folder=$build/runtime-$target
cmake -S "$root" -B "$folder" -G Ninja "${toolchain[@]}" --no-warn-unused-cli \
  -DCLFOLD_BUILD_COMPILER=OFF -DCLFOLD_BUILD_TESTS=OFF "$@"
cmake --build "$folder" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
cpack --config "$folder/CPackConfig.cmake" -B "$folder"
