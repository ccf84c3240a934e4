#!/usr/bin/env bash
# Where can each work-item keep 70 to 200 longs on a Radeon HD 7970, which has 32 KiB of local memory?
# Usage: examples/private-arrays/run.sh [--no-setup]
set -euo pipefail
# shellcheck source=examples/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"

step "The card's limits, without the card"
show clfold devices --profiles | grep -E '^(\$|Profile|hd7970 )'

for words in 70 200; do
  step "long[$words] in local memory: too much for a group of 64"
  show clfold report kernel.cl --profile hd7970 "-DWORDS=$words" -DIN_LOCAL_MEMORY

  step "long[$words] in private memory: it runs, but from off-chip memory and not from registers"
  show clfold report kernel.cl --profile hd7970 "-DWORDS=$words"
done

step "Local memory holds long[64] for each of 64 work-items, and no more"
show clfold report kernel.cl --profile hd7970 -DWORDS=64 -DIN_LOCAL_MEMORY
