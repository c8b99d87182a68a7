#!/bin/bash
# browser.sh [FOLDER]: opens each kind of report in headless Chromium, and checks that it draws all
# its charts without an error. Screenshots go to FOLDER, if one is named.
pictures=${1:+$(realpath "$1")}
# shellcheck source=mpi_tests/cluster/common.sh
. "$(dirname "$0")/../cluster/common.sh"
if ! command -v "${CHROMIUM:-chromium}" >/dev/null; then
  echo "Skipped: there is no Chromium"
  exit
fi

# draws NAME CHARTS STORE...
draws() {
  corrmatch report "${@:3}" -o "$1.html"
  "$source_dir/scripts/headless-chromium" --enable-logging=stderr --dump-dom "file://$folder/$1.html" \
    >dom.html 2>browser.log
  grep -q "<body data-charts=\"$2\"" dom.html || fail "$1: the page did not draw $2 charts"
  ! grep CONSOLE browser.log || fail "$1: the page has errors"
  ! grep -q '<b>bold' dom.html || fail "$1: a name became markup"
  if [[ -n $pictures ]]; then
    "$source_dir/scripts/headless-chromium" --window-size=1150,1400 --screenshot="$pictures/$1.png" \
      "file://$folder/$1.html" &>browser.log
  fi
  echo "ok: $1"
}

corrmatch generate --n 120 --degree 20 --rho 0.85 --out . 2>generate.log
sed -i -E '/^#/! s|[^[:space:]]+|</script><b>bold&|g' a.edges
corrmatch match a.edges b.edges --store run.h5 >/dev/null 2>match.log
draws run 4 run.h5

corrmatch generate --n 60 --degree 16 --rho 0 --out . 2>generate.log
for ranks in 1 2; do
  mpirun -n "$ranks" "$CORRMATCH_PROGRAM" match a.edges b.edges --candidates 60 --threads 1 \
    --store "ranks-$ranks.h5" >/dev/null 2>match.log
done
draws no-match 4 ranks-2.h5
draws scaling 2 ranks-1.h5 ranks-2.h5

printf 'n = [40, 80, 120]\ndegree = 16\nrho = [0.6, 0.7, 0.8, 0.9]\nrepetitions = 3\n[settings]\ncandidates = 1\n' >study.toml
corrmatch study study.toml --store study.h5 >/dev/null 2>study.log
draws study 3 study.h5
