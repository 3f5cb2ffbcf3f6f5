#!/usr/bin/env bash
# Builds the Python wheel for this system into dist/, and the Blender extension that holds it.
set -euo pipefail
cd "$(dirname "$0")/.."

rm -f dist/gemcube-*.whl dist/gemcube-*-blender-*.zip
scripts/python.sh maturin build --release --locked --manifest-path python/Cargo.toml --out dist
scripts/python.sh python blender/pack.py dist/gemcube-*.whl
