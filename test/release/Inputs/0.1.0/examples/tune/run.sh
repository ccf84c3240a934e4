#!/usr/bin/env bash
# Finds the fastest fold of a reduction on this machine, and checks the file that it wrote.
# Usage: examples/tune/run.sh [--no-setup]
set -euo pipefail
# shellcheck source=examples/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"

launch=(--local-size 1024 --global-size 409600 --arg in=random:409600 --arg sums=zeros:400 --arg n=409600)

step "Try folds for 20 seconds"
show clfold tune sum.cl "${launch[@]}" --budget 20 -o tuned.cl

step "Check the winner on other data"
show clfold verify sum.cl "${launch[@]}" --seed 2 --against tuned.cl
