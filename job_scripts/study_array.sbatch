#!/bin/bash
# A study in parts, one for each task of the array, numbered from 0. study_merge.sbatch joins them:
#   id=$(sbatch --parsable study_array.sbatch FOLDER study.toml)
#   sbatch --dependency="afterany:$id" study_merge.sbatch FOLDER study.toml
#SBATCH --job-name=corrmatch-study --output=%x-%A-%a.log --open-mode=append
#SBATCH --array=0-7 --ntasks=8 --cpus-per-task=1 --time=2:00:00
#SBATCH --requeue --signal=B:USR1@120

# Slurm runs a copy of this script, so it is asked where the original lies.
here=${CORRMATCH_JOB_SCRIPTS:-$(squeue -h -j "$SLURM_JOB_ID" -o %o | sed 's|/[^/]*[.]sbatch.*||; q')}
# shellcheck source=job_scripts/common.sh
. "$here/common.sh" || exit 2

(($# == 2)) || usage "study_array.sbatch FOLDER STUDY.toml"
mkdir -p "$1"
# What an earlier array has merged is not run again.
earlier=()
[[ ! -e $1/study.h5 ]] || earlier=(--merge "$1/study.h5")
part=$1/part-$SLURM_ARRAY_TASK_ID
on_ranks "$ranks" study "$2" --store "$part.h5" --resume -o "$part.csv" --threads "$threads" \
  --part "$SLURM_ARRAY_TASK_ID" --parts $((SLURM_ARRAY_TASK_MAX + 1)) "${earlier[@]}"
