#!/usr/bin/env bash
# Runs a kernel that was written for 500 work-items on a device that allows 100.
# Usage: examples/500-on-100/run.sh [--no-setup]
set -euo pipefail
# shellcheck source=examples/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"

compare_with_original() {
  show diff -r original "$1" || fail "the results differ"
  echo "The results are identical, bit for bit."
}

# This setting turns PoCL, which runs on the CPU, into a small device.
small_device=(env POCL_MAX_WORK_GROUP_SIZE=100)
unset POCL_MAX_WORK_GROUP_SIZE
launch=(clfold-device launch launch.json)

step "Fold the kernel from 500 work-items to at most 100"
show clfold kernel.cl --local-size 500 --max-work-group-size 100 -o folded.cl

step "A device that allows 100 work-items rejects the original"
if show "${small_device[@]}" "${launch[@]}" --device pocl --source kernel.cl 2>&1 | tee rejected.log; then
  fail "the device accepted the original"
fi
grep -Eq 'CL_INVALID_WORK_(GROUP|ITEM)_SIZE' rejected.log || fail "its size was not the reason"

step "The same device runs the folded kernel"
show "${small_device[@]}" "${launch[@]}" --device pocl --source folded.cl --output folded

step "Compare with the original on a device without the limit"
show "${launch[@]}" --device pocl --source kernel.cl --output original
compare_with_original folded

if clfold-device query --device gpu >/dev/null 2>&1; then
  step "The GPU runs the folded kernel too"
  show "${launch[@]}" --device gpu --source folded.cl --output folded-gpu
  compare_with_original folded-gpu
fi

printf '\nThe folded kernel is in %s\n' "$results/folded.cl"
