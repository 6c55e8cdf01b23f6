#!/usr/bin/env bash
# Checks the format and lints the given files, or all of them. Needs build/release as scripts/test.sh configures it.
set -euo pipefail
cd "$(dirname "$0")/.."

if (($# > 0)); then files=("$@"); else mapfile -t files < <(git ls-files); fi

# Runs a command on those of the files that match a pattern.
on() {
  local pattern=$1
  shift
  printf '%s\n' "${files[@]}" | { grep -E "$pattern" || true; } | xargs --no-run-if-empty "$@"
}

on '\.(cpp|hpp)$' clang-format-16 --dry-run --Werror
on '\.(sh|sbatch)$|^\.ci/run$' shellcheck --external-sources
on '\.pyi?$' ruff check --quiet
on '\.pyi?$' ruff format --quiet --diff
on '^scripts/.*\.py$' mypy
if [[ " ${files[*]}" == *\ python/* ]]; then mypy python/ruleveil; fi
on '\.cpp$' -n 1 -P "${JOBS:-$(nproc)}" scripts/tidy.sh
