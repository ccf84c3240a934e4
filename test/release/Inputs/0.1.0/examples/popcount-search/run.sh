#!/usr/bin/env bash
# Turns the bit-counting loop of a nearest-neighbour search into popcount.
# Usage: examples/popcount-search/run.sh [--no-setup]
set -euo pipefail
# shellcheck source=examples/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"

step "The loop is proved to count bits, and replaced"
show clfold search.cl --remarks -o native.cl
grep -A 4 '^uint hamming' native.cl

step "The search finds the same entries"
show clfold verify search.cl --against native.cl --global-size 256 --local-size 64 \
  --arg queries=random:256 --arg entries=random:500 --arg entry_count=500 --arg best=zeros:256

step "A count that is wrong for one input stays as it is, with a warning"
show clfold almost.cl --check
