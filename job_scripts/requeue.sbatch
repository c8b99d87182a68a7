#!/bin/bash
# A match that may need longer than the queue allows. Two minutes before its time is up it saves,
# and goes back into the queue. Set its budget with --candidates: --time-limit starts afresh each time.
#SBATCH --job-name=corrmatch --output=%x-%j.log --open-mode=append
#SBATCH --ntasks=64 --cpus-per-task=1 --time=4:00:00
#SBATCH --requeue --signal=B:USR1@120

# Slurm runs a copy of this script, so it is asked where the original lies.
here=${CORRMATCH_JOB_SCRIPTS:-$(squeue -h -j "$SLURM_JOB_ID" -o %o | sed 's|/[^/]*[.]sbatch.*||; q')}
# shellcheck source=job_scripts/common.sh
. "$here/common.sh" || exit 2

(($# >= 3)) || usage "requeue.sbatch FOLDER A B [options of match]"
status=0
match_into "$@" || status=$?
# Only after the warning: a job that scancel stopped stays stopped.
if ((status != 0 && ${SLURM_RESTART_COUNT:-0} < CORRMATCH_MOST_RESTARTS)) && was_warned; then
  scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
