#!/usr/bin/env bash
# Runs the formatters' checks and the linters, and installs those that are missing.
# Usage: tools/lint.sh [format|shell|python|tidy]...   (default: all)
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"
cd -- "$root"

ruff_version=0.8.6
# What a release shipped is kept as it was.
released=test/release/Inputs

lint_format() {
  install_packages clang-format-19
  find benchmarks examples include lib test tools -path "$released" -prune -o \( -name '*.h' -o -name '*.cpp' \) -print0 |
    xargs -0 clang-format-19 --dry-run --Werror benchmarks/*.c examples/*/*.c test/{host,layer,runtime}/Inputs/*.c
}

lint_shell() {
  install_packages shellcheck
  find examples test tools -path "$released" -prune -o -name '*.sh' -print0 |
    xargs -0 shellcheck --external-sources .ci/run tools/completion/*.bash
}

lint_python() {
  install_packages mypy python3-venv
  # Debian 12 has no ruff.
  local venv=$build/lint-venv
  if [[ $("$venv/bin/ruff" --version 2>/dev/null) != "ruff $ruff_version" ]]; then
    python3 -m venv --clear "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check "ruff==$ruff_version"
  fi
  "$venv/bin/ruff" check --no-cache benchmarks examples test tools
  "$venv/bin/ruff" format --no-cache --check benchmarks examples test tools
  mypy --cache-dir "$build/mypy-cache"
}

lint_tidy() {
  install_packages clang-tidy-19
  if [[ ! -f $build/compile_commands.json ]]; then
    tools/setup.sh
  fi
  run-clang-tidy-19 -j 2 -quiet -p "$build"
}

checks=("$@")
if (($# == 0)); then
  checks=(format shell python tidy)
fi
for check in "${checks[@]}"; do
  echo "== $check"
  case $check in
  format) lint_format ;;
  shell) lint_shell ;;
  python) lint_python ;;
  tidy) lint_tidy ;;
  *)
    echo "usage: tools/lint.sh [format|shell|python|tidy]..." >&2
    exit 2
    ;;
  esac
done
