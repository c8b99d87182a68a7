#!/bin/bash
# One large match, shared by a team of 1, 2, 4, ... ranks. FOLDER receives a store for each, and
# report.html.
#SBATCH --job-name=corrmatch-team --output=%x-%j.log --open-mode=append
#SBATCH --ntasks=64 --cpus-per-task=1 --time=4:00:00

# Slurm runs a copy of this script, so it is asked where the original lies.
here=${CORRMATCH_JOB_SCRIPTS:-$(squeue -h -j "$SLURM_JOB_ID" -o %o | sed 's|/[^/]*[.]sbatch.*||; q')}
# shellcheck source=job_scripts/common.sh
. "$here/common.sh" || exit 2

(($# >= 1)) || usage "team_scaling.sbatch FOLDER [N [DEGREE [RHO]]]"
scale "$1" "${2:-100000}" "${3:-100}" "${4:-0.68}" 1 0 --engine stream
