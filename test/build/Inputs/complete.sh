#!/usr/bin/env bash
# Prints what Bash would offer. Usage: complete.sh SCRIPT WORD...
# shellcheck source=tools/completion/clfold.bash
source "$1"
COMP_WORDS=("${@:2}")
COMP_CWORD=$(($# - 2))
_clfold
echo "${COMPREPLY[*]}"
