#!/usr/bin/env bash
# Submits each script in jobs/ to a private SLURM cluster, and checks the results. Needs root.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

install_packages "${test_packages[@]}" slurmctld slurmd slurm-client munge iproute2
build release
PYTHONPATH=tests/end_to_end PYTHONDONTWRITEBYTECODE=1 scripts/private_slurm.sh pytest-3 -q tests/slurm "$@"
