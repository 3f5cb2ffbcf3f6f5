#!/usr/bin/env bash
# Builds the browser studio, a static site, into dist/studio.
set -euo pipefail
cd "$(dirname "$0")/.."

target=wasm32-unknown-unknown
scripts/setup.sh $target studio
# The reader of FBX is in C.
CC_SHELL_ESCAPED_FLAGS=1 CFLAGS_wasm32_unknown_unknown="-include '$PWD/studio/ufbx-config.h'" \
  cargo build --locked --package gemcube-studio --features fbx --lib --bin saver --target $target --profile studio
rm -rf dist/studio
cargo run --locked --package gemcube-studio --features bind --bin bind -- \
  dist/studio "${CARGO_TARGET_DIR:-target}/$target/studio/"{gemcube_studio,saver}.wasm
cp studio/site/* dist/studio
echo "dist/studio has $(cat dist/studio/* | wc -c) bytes. Try it with: python3 -m http.server -d dist/studio"
