#!/usr/bin/env bash
# Installs what the tests need, then runs them. Other arguments than `--all` go to `cargo test`.
#
# `--all` adds the slow ones, which first build the studio, the archives, the wheel and Bevy: hours on two cores.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh test
if [[ ${1:-} == --all ]]; then
  set -- "${@:2}" -- --include-ignored
  scripts/setup.sh all
  for script in check-targets studio release wheel; do "scripts/$script.sh"; done
fi
# The Python module then links no libpython, which many systems lack.
export PYO3_BUILD_EXTENSION_MODULE=1
cargo build --workspace --locked --lib --bins --tests
cargo test --workspace --locked "$@"
scripts/test-python.sh
