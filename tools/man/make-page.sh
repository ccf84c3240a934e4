#!/bin/sh
# Usage: make-page.sh OUTPUT VERSION SUMMARY OTHER_PAGES PROGRAM [SUBCOMMAND]
set -eu
output=$1 version=$2 summary=$3 others=$4
shift 4
help=$("$@" --help)
printf '%s\n' "$help" | awk -f "$(dirname -- "$0")/help-to-man.awk" -v page="$(basename -- "$output" .1)" \
  -v version="$version" -v summary="$summary" -v others="$others" >"$output.new"
mv -- "$output.new" "$output"
