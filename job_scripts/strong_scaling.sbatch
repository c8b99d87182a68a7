#!/bin/bash
# The same candidates on 1, 2, 4, ... ranks. FOLDER receives a store for each, and report.html.
#SBATCH --job-name=corrmatch-strong --output=%x-%j.log --open-mode=append
#SBATCH --ntasks=64 --cpus-per-task=1 --time=2:00:00

# Slurm runs a copy of this script, so it is asked where the original lies.
here=${CORRMATCH_JOB_SCRIPTS:-$(squeue -h -j "$SLURM_JOB_ID" -o %o | sed 's|/[^/]*[.]sbatch.*||; q')}
# shellcheck source=job_scripts/common.sh
. "$here/common.sh" || exit 2

(($# >= 1)) || usage "strong_scaling.sbatch FOLDER [N [DEGREE [CANDIDATES]]]"
scale "$1" "${2:-500}" "${3:-80}" 0 "${4:-8192}" 0
