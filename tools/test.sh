#!/usr/bin/env bash
# Sets up and builds clfold, then runs every test.
# Usage: tools/test.sh [CMAKE_OPTION]...
# LIT_FILTER=REGEX selects lit tests by their path.
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

# The editor, the shells and the reader of manual pages that tests drive.
install_packages fish mandoc vim zsh
# The browser for the page of `tune --report`. Ubuntu has no such package, and there lit lists that
# test as unsupported.
if [[ ${LIT_FILTER:-tune} == *tune* ]]; then
  install_packages chromium fonts-dejavu-core || true
fi

"$root/tools/setup.sh" "$@"

# The real kernels that test/mutants starts from. Without them, lit lists that test as unsupported.
get_kernels=(python3 "$root/test/mutants/debian_kernels.py" "$build/debian-kernels")
if [[ ${LIT_FILTER:-mutants} == *mutants* ]] && ! "${get_kernels[@]}"; then
  update_package_lists
  "${get_kernels[@]}" || true
fi

# The packages for boards, which test/runtime runs under an emulator.
if [[ ${LIT_FILTER:-runtime} == *runtime* ]]; then
  strictness=$(sed -n 's/^CLFOLD_WERROR:BOOL=//p' "$build/CMakeCache.txt")
  for target in arm64 armhf; do
    "$root/tools/package-runtime.sh" "$target" "-DCLFOLD_WERROR=$strictness"
  done
fi

# A plain build leaves out a suite whose tools are missing. Here that is an error.
status=0
for suite in unit lit; do
  ctest --test-dir "$build" --verbose --no-tests=error --tests-regex "^$suite\$" || status=1
done
exit "$status"
