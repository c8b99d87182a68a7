#!/bin/bash
# draw.sh NAME: runs studies/NAME.toml on all cores, and draws docs/NAME.png. It needs a build and
# Chromium. The store and the whole report stay in build/, so a second run only draws.
set -euo pipefail
name=${1:?usage: studies/draw.sh phase_diagram or reach}
cd "$(dirname "$0")/.."
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
mpirun build/corrmatch study "studies/$name.toml" --store "build/$name.h5" --resume
build/corrmatch report "build/$name.h5" -o "build/$name.html"
scripts/headless-chromium --window-size=900,550 --force-device-scale-factor=1.5 \
  --screenshot="docs/$name.png" "file://$PWD/build/$name.html#figure-1" 2>/dev/null
