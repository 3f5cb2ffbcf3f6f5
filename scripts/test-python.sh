#!/usr/bin/env bash
# Runs Python's tests on the module that `scripts/test.sh` has just built, with no wheel.
set -euo pipefail
cd "$(dirname "$0")/.."

site=$(mktemp -d)
trap 'rm -rf "$site"' EXIT
cp -R python/gemcube "$site"
for library in "${CARGO_TARGET_DIR:-target}"/debug/lib_native.{so,dylib}; do
  [[ ! -f $library ]] || cp "$library" "$site/gemcube/_native.abi3.so"
done
PYTHONPATH=$site PYTHONDONTWRITEBYTECODE=1 scripts/python.sh pytest --quiet -p no:cacheprovider python/tests
