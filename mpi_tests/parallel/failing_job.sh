#!/bin/bash
# failing_job.sh MPIEXEC FAILING_JOB: whichever ranks fail, the job ends with their status and with
# the message of the lowest.
set -u
launch=(timeout 60 "$1" -n 3 "$2")

expect() {
  local status=0 output
  output=$("${launch[@]}" "$@" 2>&1) || status=$?
  if [[ $status != 7 || $(grep '^corrmatch:' <<<"$output") != "corrmatch: rank $1 failed" ]]; then
    echo "failing ranks $*: status $status, and this output: $output"
    exit 1
  fi
}

"${launch[@]}" || exit 1
expect 0 1 2
expect 1 2
