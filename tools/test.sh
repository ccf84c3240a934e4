#!/usr/bin/env bash
# Sets up and builds clfold, then runs every test.
# Usage: tools/test.sh [CMAKE_OPTION]...
# LIT_FILTER=REGEX selects lit tests by their path.
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

# The editor, the shells and the reader of manual pages that tests drive.
install_packages fish mandoc vim zsh
"$root/tools/setup.sh" "$@"

# A plain build leaves out a suite whose tools are missing. Here that is an error.
status=0
for suite in unit lit; do
  ctest --test-dir "$build" --verbose --no-tests=error --tests-regex "^$suite\$" || status=1
done
exit "$status"
