#!/usr/bin/env bash
# Builds the browser studio, a static site, into dist/studio.
set -euo pipefail
cd "$(dirname "$0")/.."

target=wasm32-unknown-unknown
scripts/setup.sh $target
cargo build --locked --package gemcube-studio --lib --target $target --profile studio
rm -rf dist/studio
cargo run --locked --package gemcube-studio --features bind --bin bind -- \
  "${CARGO_TARGET_DIR:-target}/$target/studio/gemcube_studio.wasm" dist/studio
cp studio/site/* dist/studio
echo "dist/studio has $(cat dist/studio/* | wc -c) bytes. Try it with: python3 -m http.server -d dist/studio"
