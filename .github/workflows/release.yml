# Builds the archives, the wheels and the studio for a tag, and puts them in a draft release.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu, for the oldest glibc.
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, flags: -C target-feature=+crt-static }
          - { os: macos-latest, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.os }}
    env:
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with: { python-version: '3.11' }
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: scripts/release.sh ${{ matrix.target }}
      - run: target/release/gemcube inspect meshes/ring.glb
      - run: scripts/wheel.sh
      - if: runner.os == 'Linux'
        run: scripts/studio.sh && tar -C dist -czf dist/gemcube-studio.tar.gz studio
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist/gemcube-*

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with: { merge-multiple: true }
      - run: gh release create "$GITHUB_REF_NAME" gemcube-* --draft --title "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
