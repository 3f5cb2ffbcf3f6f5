#!/usr/bin/env bash
# Builds gemcube and shows a diamond: in a window or, with no display, in diamond.png.
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ $OSTYPE != linux* || -n ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]]; then
  scripts/setup.sh window
  cargo run --profile quick --locked
else
  scripts/setup.sh
  cargo run --profile quick --locked -- render round -o diamond.png
fi
