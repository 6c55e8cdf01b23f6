#!/usr/bin/env bash
# Runs the tests under the address and undefined-behaviour sanitizers. Arguments go to ctest, such as `-R io`.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

install_packages "${test_packages[@]}" "${sanitizer_packages[@]}"
build sanitize
ctest --preset sanitize --parallel "${JOBS:-$(nproc)}" "$@"
