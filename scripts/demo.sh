#!/usr/bin/env bash
# Installs what is missing, builds, and hides three rules of a small shop on two ranks.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

install_packages "${build_packages[@]}"
# The tests need more packages, so a first build goes without them. It is quickest a folder at a time.
if [[ -f build/release/CMakeCache.txt ]]; then
  build release
else
  build release -DRULEVEIL_TESTS=OFF -DCMAKE_UNITY_BUILD=ON
fi

cat <<EOF

A shop must hand its $(wc -l <inputs/shop.csv) baskets (inputs/shop.csv) to a supplier, who will mine them for rules such as
"who buys flour also buys sugar". These rules are to stay secret:

$(grep -n '=>' inputs/shop.rules | sed 's/^\([0-9]*\):/  line \1: /')

ruleveil now removes a few items from a few baskets, on two MPI ranks.

EOF

mkdir -p build/demo
use_local_mpi
mpirun --oversubscribe --bind-to none -n 2 build/release/ruleveil hide --config inputs/shop.toml \
  -o build/demo/release.csv -o build/demo/release.h5 --report build/demo/report.json --report build/demo/report.html

cat <<EOF

A rule's support is the share of baskets that hold all its items, and its confidence is how often the right side comes
with the left. A supplier who mines at the thresholds above no longer finds the secret rules.

  To hand over:     build/demo/release.csv, or build/demo/release.h5
  For you alone:    build/demo/report.html, which names the secret rules
  What changed:     diff inputs/shop.csv build/demo/release.csv
  On your own data: build/release/ruleveil hide --help
EOF
