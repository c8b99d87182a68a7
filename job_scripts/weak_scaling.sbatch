#!/bin/bash
# The same number of candidates for each of 1, 2, 4, ... ranks. FOLDER receives a store for each,
# and report.html.
#SBATCH --job-name=corrmatch-weak --output=%x-%j.log --open-mode=append
#SBATCH --ntasks=64 --cpus-per-task=1 --time=1:00:00

# Slurm runs a copy of this script, so it is asked where the original lies.
here=${CORRMATCH_JOB_SCRIPTS:-$(squeue -h -j "$SLURM_JOB_ID" -o %o | sed 's|/[^/]*[.]sbatch.*||; q')}
# shellcheck source=job_scripts/common.sh
. "$here/common.sh" || exit 2

(($# >= 1)) || usage "weak_scaling.sbatch FOLDER [N [DEGREE [CANDIDATES_PER_RANK]]]"
scale "$1" "${2:-500}" "${3:-80}" 0 0 "${4:-512}"
