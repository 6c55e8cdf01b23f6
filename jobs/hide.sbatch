#!/usr/bin/env bash
# Hides rules on MPI ranks with OpenMP threads. Two minutes before its time limit, the job saves the search and
# requeues itself.
#
#   sbatch jobs/hide.sbatch                                   the sample in inputs/
#   sbatch --nodes=16 jobs/hide.sbatch --config my-job.toml   any options of `ruleveil hide`
#
# RULEVEIL names the program. CHECKPOINT names the checkpoint; set it empty for a method that takes none.
#
#SBATCH --job-name=ruleveil-hide
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --cpus-per-task=2
#SBATCH --time=01:00:00
#SBATCH --signal=USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

program=${RULEVEIL:-$(command -v build/release/ruleveil || echo ruleveil)}
checkpoint=${CHECKPOINT-ruleveil-$SLURM_JOB_ID.checkpoint}
(($# > 0)) || set -- --config inputs/shop.toml

# Killing the other ranks at the first exit would hide the status 75; --wait still ends a job that has lost a rank.
status=0
srun --mpi=pmix --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" --kill-on-bad-exit=0 --wait=20 \
  "$program" hide "$@" ${checkpoint:+--checkpoint "$checkpoint"} || status=$?

if ((status == 75)); then scontrol requeue "$SLURM_JOB_ID"; fi
exit "$status"
