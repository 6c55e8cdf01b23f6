#!/usr/bin/env bash
# A job array over seeds and methods. It writes reports only, since two releases of the same data undo each other.
#
#   sbatch jobs/seeds.sbatch                                                   four seeds on the sample in inputs/
#   METHODS="cuckoo gsa" sbatch --array=0-19 jobs/seeds.sbatch --config my-job.toml   ten seeds of two methods
#
# The options are those of `ruleveil compare`. Reports go to REPORTS/METHOD-SEED.json. RULEVEIL names the program.
#
#SBATCH --job-name=ruleveil-seeds
#SBATCH --array=0-3
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=4
#SBATCH --time=01:00:00
set -euo pipefail

program=${RULEVEIL:-$(command -v build/release/ruleveil || echo ruleveil)}
reports=${REPORTS:-study-seeds}
read -r -a methods <<<"${METHODS:-cuckoo}"
method=${methods[SLURM_ARRAY_TASK_ID % ${#methods[@]}]}
seed=$((SLURM_ARRAY_TASK_ID / ${#methods[@]} + 1))
(($# > 0)) || set -- --config inputs/shop.toml

mkdir -p "$reports"
srun --mpi=pmix --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" \
  "$program" compare "$@" --methods "$method" --seed "$seed" --report "$reports/$method-$seed.json"
