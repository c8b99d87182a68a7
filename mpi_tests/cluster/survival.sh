#!/bin/bash
# survival.sh [KILLS [RANKS]]: however a search is broken or spread, its result is that of an
# unbroken run on one process. By default there are 50 KILLs, and a crowd of 64 ranks.
kills=${1:-50}
crowd=${2:-64}
# shellcheck source=mpi_tests/cluster/common.sh
. "$(dirname "$0")/common.sh"
RANDOM=1

# Independent graphs, so that the whole budget is spent.
corrmatch generate --n 60 --degree 16 --rho 0 --out . 2>generate.log
search=(match a.edges b.edges --engine dense --threads 1)
endless=1000000000

# start RANKS CANDIDATES SECONDS: continues run.h5 in the background, with checkpoints this often.
start() {
  : >run.log
  TMPDIR=$folder OMPI_MCA_btl_vader_backing_directory=$folder \
    mpirun -n "$1" "$CORRMATCH_PROGRAM" "${search[@]}" --candidates "$2" -o run.tsv --report run.json \
    --store run.h5 --resume --checkpoint-seconds "$3" 2>run.log &
  launcher=$!
}
ranks() { pgrep -P "$launcher"; }
ended() { ! kill -0 "$launcher" 2>/dev/null; }

# expect_status PATTERN: of the launcher, which must end promptly.
expect_status() {
  local status=0
  within 20 ended
  wait "$launcher" 2>/dev/null || status=$?
  # shellcheck disable=SC2053
  [[ $status == $1 ]] || fail "the exit status is $status, not $1"
}

# finish NAME: completes run.h5 a little further on, and compares it with an unbroken run.
finish() {
  local total=$(($(stored run.h5) + 10))
  start 2 "$total" 60
  wait "$launcher" || fail "$1: the run does not resume"
  corrmatch "${search[@]}" --candidates "$total" -o whole.tsv --report whole.json 2>whole.log
  same_result run whole || fail "$1: the result differs from that of an unbroken run"
  rm run.h5
  echo "ok: $1 ($total candidates)"
}

# Checkpoints follow each other at once, so many a KILL lands in the middle of one.
count=0
for ((i = 0; i < kills; ++i)); do
  start $((RANDOM % 3 + 1)) "$endless" 0.001
  # Two in three wait until the search is under way. The others may hit its start.
  ((i % 3 == 2)) || within 60 holds_more_than "$count" run.h5
  sleep "0.$(printf %03d $((RANDOM % 150)))"
  # shellcheck disable=SC2046
  kill -KILL $(ranks) "$launcher"
  wait "$launcher" 2>/dev/null || true
  now=$(stored run.h5) || fail "the store does not open after KILL $i"
  ((now >= count)) || fail "the store shrank after KILL $i"
  count=$now
done
finish "$kills KILLs"

start 3 "$endless" 0.05
within 60 holds_more_than 0 run.h5
kill -KILL "$(ranks | tail -n 1)"
expect_status '[1-9]*'
finish "one rank killed"

# With no periodic checkpoint, only the signal can have saved anything.
count=0
for signal in USR1 TERM INT; do
  start 2 "$endless" 1000
  within 60 grep -q 'candidates, best' run.log
  if [[ $signal == USR1 ]]; then kill -USR1 "$launcher"; else kill "-$signal" "$(ranks | tail -n 1)"; fi
  expect_status 75
  holds_more_than "$count" run.h5 || fail "$signal saved nothing"
  count=$(stored run.h5)
done
finish "USR1, TERM and INT"

corrmatch "${search[@]}" --candidates 100 -o whole.tsv --report whole.json 2>whole.log
spread() {
  mpirun "$@" "$CORRMATCH_PROGRAM" "${search[@]}" --candidates 100 -o run.tsv --report run.json 2>run.log
  same_result run whole || fail "mpirun $*: the result differs from that of one process"
  echo "ok: mpirun $*"
}
spread -n 3 --mca pml ob1 --mca btl tcp,self --mca btl_tcp_if_include lo
spread -n "$crowd"
