# shellcheck shell=bash
# Builds clfold unless the script was given --no-setup, and enters a fresh copy of the example.
example=$(cd -- "$(dirname -- "$0")" && pwd)
# shellcheck source=tools/common.sh
source "$example/../../tools/common.sh"

case $* in
"") "$root/tools/setup.sh" ;;
--no-setup) ;;
*)
  echo "usage: $0 [--no-setup]" >&2
  exit 2
  ;;
esac

step() { printf '\n== %s\n' "$1"; }

show() {
  echo "\$ $*"
  "$@"
}

fail() {
  echo "FAILED: $1" >&2
  exit 1
}

PATH=$build/bin:$PATH
results=$build/examples/$(basename -- "$example")
rm -rf -- "$results"
mkdir -p -- "$results"
cp -R -- "$example"/. "$results"
cd -- "$results" || exit
