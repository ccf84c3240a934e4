#!/usr/bin/env bash
# A launch of 1,024 work-items fails on a GPU that advertises 1,024. Why, and what mends it?
# Usage: examples/out-of-resources/run.sh [--no-setup]
set -euo pipefail
# shellcheck source=examples/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"

step "Explain: the group's registers do not fit the GPU's register file"
show clfold report kernel.cl --profile rtx4090 --local-size 1024 --global-size 2048 | tee report.txt
limit=$(sed -n 's/^ *Fold with *--max-work-group-size //p' report.txt)
[[ -n $limit ]] || fail "the report names no size that fits"

# PoCL stands in for the GPU, with the limit that the registers set. It gives another error code.
small_device=(env "POCL_MAX_WORK_GROUP_SIZE=$limit")
step "With room for $limit work-items, the launch fails"
if show "${small_device[@]}" clfold-device launch launch.json --device pocl --source kernel.cl 2>&1; then
  fail "the device accepted the original"
fi

step "Repair: fold to that size"
show clfold kernel.cl --profile rtx4090 --local-size 1024 --max-work-group-size "$limit" -o folded.cl

step "The folded kernel runs there, and computes what the original does elsewhere"
show "${small_device[@]}" clfold verify kernel.cl --launch launch.json --device pocl --against folded.cl
