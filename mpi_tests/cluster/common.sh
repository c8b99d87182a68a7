# shellcheck shell=bash
# What the test scripts of this folder share. They work in a temporary folder.
set -euo pipefail
source_dir=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
CORRMATCH_PROGRAM=$(realpath "${CORRMATCH_PROGRAM:-$source_dir/build/corrmatch}")
export CORRMATCH_PROGRAM
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_mpi_yield_when_idle=1
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder" || exit

corrmatch() { "$CORRMATCH_PROGRAM" "$@"; }

fail() {
  echo "FAILED: $*" >&2
  tail -n 20 ./*.log >&2 || true
  exit 1
}

# within SECONDS COMMAND...: waits until the command succeeds.
within() {
  local deadline=$((SECONDS + $1))
  shift
  until "$@"; do
    ((SECONDS < deadline)) || fail "timed out on: $*"
    sleep 0.1
  done
}

# stored STORE: the number of its finished candidates. It fails unless the store opens.
stored() {
  corrmatch report "$1" | grep -oP '"candidate_count":\K\d+'
}

# holds_more_than COUNT STORE
holds_more_than() { [[ -e $2 ]] && (($(stored "$2") > $1)); }

# findings REPORT: the fields of a JSON report that must not depend on how the run was made.
findings() { grep -E '^  "(verdict|common_edges|rho|candidates_tried|engine)"' "$1"; }

# same_result A B: whether A.tsv and A.json say what B.tsv and B.json say.
same_result() { cmp -s "$1.tsv" "$2.tsv" && [[ $(findings "$1.json") == "$(findings "$2.json")" ]]; }
