name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        script: [.ci/run, scripts/check-targets.sh]
    runs-on: ubuntu-latest
    # The scripts install Debian's packages. Ubuntu's Chromium is a snap, which a runner cannot drive.
    container: rust:1-trixie
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with: { node-version: 24 }
      - run: rustup component add clippy rustfmt && git config --global --add safe.directory "$PWD"
      - run: ${{ matrix.script }}
