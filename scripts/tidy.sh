#!/usr/bin/env bash
# Runs clang-tidy on one source file, unless it has already passed with the same checks, text and project headers.
set -euo pipefail
cd "$(dirname "$0")/.."
source_file=$1

# Without the system's folders, the compiler lists only the project's own headers.
inputs() {
  g++ -std=c++20 -MM -MG -nostdinc -Iinclude -Isrc -Itests "$source_file" | tr -s ' \\\n' '\n' |
    while read -r file; do [[ ! -f $file ]] || sha256sum "$file"; done
}

stamps=${XDG_CACHE_HOME:-$HOME/.cache}/ruleveil/clang-tidy
key=$({ clang-tidy-16 --version | grep version && cat .clang-tidy && inputs; } | sha256sum | cut -d ' ' -f 1)
[[ -e $stamps/$key ]] && exit

clang-tidy-16 --quiet -p build/release "$source_file" 2>&1 | { grep -v 'warnings\? generated' || true; }
mkdir -p "$stamps"
touch "$stamps/$key"
