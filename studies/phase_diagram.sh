#!/bin/bash
# Runs phase_diagram.toml on all cores, and draws docs/phase_diagram.png. It needs a build and
# Chromium. The store and the whole report stay in build/, so a second run only draws.
set -euo pipefail
cd "$(dirname "$0")/.."
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
mpirun build/corrmatch study studies/phase_diagram.toml --store build/phase_diagram.h5 --resume
build/corrmatch report build/phase_diagram.h5 -o build/phase_diagram.html
scripts/headless-chromium --window-size=900,550 --force-device-scale-factor=1.5 \
  --screenshot=docs/phase_diagram.png "file://$PWD/build/phase_diagram.html#figure-1" 2>/dev/null
