#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests. Arguments go to ctest, such as `-R hiding`.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

install_packages "${test_packages[@]}"
build release-tests -DRULEVEIL_TESTS=ON -DCMAKE_UNITY_BUILD=OFF -DRULEVEIL_PYTHON=ON
ctest --preset release --parallel "${JOBS:-$(nproc)}" "$@"
