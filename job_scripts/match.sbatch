#!/bin/bash
# One match. FOLDER receives match.tsv, summary.json, run.h5 and report.html. If the job is
# pre-empted, or submitted again, it continues.
#SBATCH --job-name=corrmatch --output=%x-%j.log --open-mode=append
#SBATCH --ntasks=16 --cpus-per-task=1 --time=1:00:00
#SBATCH --requeue --signal=B:USR1@120

# Slurm runs a copy of this script, so it is asked where the original lies.
here=${CORRMATCH_JOB_SCRIPTS:-$(squeue -h -j "$SLURM_JOB_ID" -o %o | sed 's|/[^/]*[.]sbatch.*||; q')}
# shellcheck source=job_scripts/common.sh
. "$here/common.sh" || exit 2

(($# >= 3)) || usage "match.sbatch FOLDER A B [options of match]"
match_into "$@"
