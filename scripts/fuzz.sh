#!/usr/bin/env bash
# Usage: scripts/fuzz.sh TARGET SECONDS [LIBFUZZER OPTION...]. The targets are the folders of tests/fuzz/inputs.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

if (($# < 2)) || [[ ! -d tests/fuzz/inputs/$1 ]]; then
  echo "usage: scripts/fuzz.sh TARGET SECONDS, with one of: $(cd tests/fuzz/inputs && echo *)" >&2
  exit 2
fi
install_packages "${test_packages[@]}" "${sanitizer_packages[@]}"
build sanitize

found=build/sanitize/found/$1
mkdir -p "$found/corpus"
# The targets write a file or two for each input.
TMPDIR=$(mktemp --directory --tmpdir=/dev/shm)
export TMPDIR
trap 'rm -r "$TMPDIR"' EXIT
build/sanitize/fuzz "--target=$1" "-max_total_time=$2" -timeout=20 -malloc_limit_mb=256 "-artifact_prefix=$found/" \
  "${@:3}" "$found/corpus" "tests/fuzz/inputs/$1"
