#!/usr/bin/env bash
# The same rows for each rank, on more and more ranks: 1, 2, 4 and so on, up to the tasks of the job.
#
#   sbatch --nodes=8 --ntasks-per-node=16 jobs/weak_scaling.sbatch --rows 2000000
#
# The options are those of `scripts/scaling.py weak`. SCALING names that script, and RULEVEIL the program.
#
#SBATCH --job-name=ruleveil-weak
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --cpus-per-task=1
#SBATCH --exclusive
#SBATCH --time=02:00:00
set -euo pipefail

exec "${SCALING:-scripts/scaling.py}" weak --launcher srun "$@"
