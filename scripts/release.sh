#!/usr/bin/env bash
# Builds an archive for each target into dist/: by default for Linux and Windows, both on Debian or Ubuntu.
set -euo pipefail
cd "$(dirname "$0")/.."

(($#)) || set -- x86_64-unknown-linux-gnu x86_64-pc-windows-gnu
version=$(cargo pkgid gemcube | sed 's/.*[@#]//')
# Windows has no libstdc++ of its own.
export CXXSTDLIB_x86_64_pc_windows_gnu=static:-bundle=stdc++
mkdir -p dist

for target in "$@"; do
  built=${CARGO_TARGET_DIR:-target}/release
  flags=()
  if [[ $target != $(rustc --print host-tuple) ]]; then
    scripts/setup.sh "$target"
    built=${CARGO_TARGET_DIR:-target}/$target/release
    flags=(--target "$target")
  fi
  cargo rustc --release --locked --bin gemcube ${flags[@]+"${flags[@]}"} -- -C strip=symbols

  name=gemcube-$version-$target
  rm -rf "dist/$name" "dist/$name".*
  mkdir "dist/$name"
  cp -R README.md CHANGELOG.md LICENSE-* docs meshes "dist/$name"
  mkdir "dist/$name/examples"
  cp examples/prices.toml "dist/$name/examples"
  if [[ $target == *windows* ]]; then
    cp "$built/gemcube.exe" "dist/$name"
    (cd dist && python3 -m zipfile --create "$name.zip" "$name")
  else
    cp "$built/gemcube" "dist/$name"
    tar -C dist -czf "dist/$name.tar.gz" "$name"
  fi
  rm -r "dist/$name"
  ls dist/"$name".*
done
