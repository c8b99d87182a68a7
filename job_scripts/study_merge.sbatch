#!/bin/bash
# Joins the parts of study_array.sbatch, and runs any trial that they left undone. FOLDER receives
# study.h5, cells.csv, trials.csv and report.html.
#SBATCH --job-name=corrmatch-merge --output=%x-%j.log --open-mode=append
#SBATCH --ntasks=8 --cpus-per-task=1 --time=1:00:00
#SBATCH --requeue --signal=B:USR1@120

# Slurm runs a copy of this script, so it is asked where the original lies.
here=${CORRMATCH_JOB_SCRIPTS:-$(squeue -h -j "$SLURM_JOB_ID" -o %o | sed 's|/[^/]*[.]sbatch.*||; q')}
# shellcheck source=job_scripts/common.sh
. "$here/common.sh" || exit 2

(($# == 2)) || usage "study_merge.sbatch FOLDER STUDY.toml"
on_ranks "$ranks" study "$2" --store "$1/study.h5" --resume --threads "$threads" \
  -o "$1/cells.csv" --trials "$1/trials.csv" --merge "$1"/part-*.h5
alone report "$1/study.h5" -o "$1/report.html"
