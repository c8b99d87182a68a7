# shellcheck shell=bash
# What the job scripts share: the site's software, and starting ranks so that signals reach them.

# shellcheck source=job_scripts/site.sh
. "$(dirname "${BASH_SOURCE[0]}")/site.sh"

if [[ -n $CORRMATCH_MODULES ]]; then
  # shellcheck disable=SC1091
  type module &>/dev/null || . /etc/profile
  # shellcheck disable=SC2086
  module load $CORRMATCH_MODULES || exit 2
fi
if [[ -n $CORRMATCH_CONDA_ENV ]]; then
  # Its programs find their libraries by themselves, so it needs no activation.
  export PATH=$CORRMATCH_CONDA_ENV/bin:$PATH
fi
set -euo pipefail # Only now: module scripts do not run under these.

ranks=${SLURM_NTASKS:-1}
threads=${SLURM_CPUS_PER_TASK:-1}
warned=false # Whether Slurm has said that the time is nearly up.

usage() {
  echo "usage: sbatch $*" >&2
  exit 2
}

# alone ARGUMENT...: the program as one process.
alone() { "$CORRMATCH_PROGRAM" "$@"; }

# on_ranks RANKS ARGUMENT...: the program under the launcher. It returns the launcher's status.
on_ranks() {
  local count=$1 launcher status=0
  shift
  if [[ $CORRMATCH_LAUNCHER == srun ]]; then
    # srun does not inherit --cpus-per-task from sbatch.
    srun --mpi="$CORRMATCH_SRUN_MPI" --ntasks="$count" --cpus-per-task="$threads" \
      --kill-on-bad-exit=1 "$CORRMATCH_PROGRAM" "$@" &
  else
    # Without this mapping, mpirun may bind a rank and all its threads to one core.
    mpirun -n "$count" --map-by "slot:PE=$threads" --use-hwthread-cpus "$CORRMATCH_PROGRAM" "$@" &
  fi
  launcher=$!
  # The warning reaches this shell alone. TERM reaches the ranks too, and the shell must outlive it
  # while they save.
  trap 'warned=true; kill -USR1 "$launcher" 2>/dev/null || true' USR1
  trap : TERM
  # A trap interrupts `wait`, so only a wait after the launcher has ended gives its status.
  while kill -0 "$launcher" 2>/dev/null; do wait "$launcher" || true; done
  wait "$launcher" || status=$?
  trap 'warned=true' USR1
  trap - TERM
  return "$status"
}

# match_into FOLDER A B [OPTION...]: a match that continues the folder's store, and its report.
match_into() {
  local out=$1 status=0
  shift
  mkdir -p "$out" || return
  on_ranks "$ranks" match "$@" -o "$out/match.tsv" --report "$out/summary.json" \
    --store "$out/run.h5" --resume || status=$?
  if ((status == 0 || status == 75)); then
    alone report "$out/run.h5" -o "$out/report.html" || return
  fi
  return "$status"
}

# was_warned: whether the job's time is nearly up.
was_warned() { $warned; }

# scale FOLDER N DEGREE RHO FIXED PER_RANK [OPTION...]: times FIXED + PER_RANK * P candidates on
# P = 1, 2, 4, ... ranks and on all. With a RHO of 0, no search ends early.
scale() {
  local out=$1 count stores=()
  alone generate --n "$2" --degree "$3" --rho "$4" --out "$out/pair"
  for ((count = 1; ; count = 2 * count < ranks ? 2 * count : ranks)); do
    stores+=("$out/ranks-$count.h5")
    on_ranks "$count" match "$out/pair/a.edges" "$out/pair/b.edges" -o "$out/ranks-$count.tsv" \
      --candidates $(($5 + $6 * count)) --threads "$threads" --report "$out/ranks-$count.json" \
      --store "$out/ranks-$count.h5" --resume "${@:7}"
    ((count < ranks)) || break
  done
  alone report "${stores[@]}" -o "$out/report.html"
}
