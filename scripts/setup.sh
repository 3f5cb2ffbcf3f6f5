#!/usr/bin/env bash
# Installs the system packages that are missing. With no argument, what drawing needs; `window`,
# `test`, `lint`, `studio` and `all` (for the slow tests) each add their own, and so does a Rust target.
set -euo pipefail

if ! command -v cargo >/dev/null; then
  echo "gemcube needs Rust 1.95 or later: install it from https://rustup.rs and run this again." >&2
  exit 1
fi
engines=$(dirname "$0")/../engines
if [[ $* =~ test|lint && $engines/package-lock.json -nt $engines/node_modules/.package-lock.json ]]; then
  command -v npm >/dev/null || { echo "The tests need Node.js 20.19 or later: see https://nodejs.org." >&2 && exit 1; }
  (cd "$engines" && npm ci --ignore-scripts --loglevel=error >&2)
fi
for target in "$@"; do
  # Cargo may have been told to build the standard library itself.
  if [[ $target == *-*-* && -z ${CARGO_UNSTABLE_BUILD_STD:-} && ! -d $(rustc --print target-libdir --target "$target") ]]; then
    rustup target add "$target"
  fi
done
if ! command -v apt-get >/dev/null; then
  echo "There is no apt here, so this assumes a graphics driver and a C++ compiler." >&2
  exit 0
fi

window=(libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1 fonts-wqy-microhei)
packages=(g++ libvulkan1 mesa-vulkan-drivers)
for job in "$@"; do
  case $job in
    window) packages+=("${window[@]}") ;;
    test) packages+=("${window[@]}" xvfb xdotool chromium glslang-tools ffmpeg poppler-utils python3-venv) ;;
    all) packages+=(xauth firefox-esr webkit2gtk-driver libegl1 libgl1-mesa-dri wine wine64 unzip) ;;
    lint) packages+=(shellcheck python3-venv) ;;
    studio) packages+=(clang llvm) ;;
    x86_64-pc-windows-gnu) packages+=(g++-mingw-w64-x86-64) ;;
    *-*-*) ;;
    *) echo "usage: $0 [window] [test] [lint] [studio] [all] [TARGET]" >&2 && exit 2 ;;
  esac
done

missing=()
for package in "${packages[@]}"; do
  dpkg-query --show --showformat='${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
done
if ((${#missing[@]})); then
  echo "Installing ${missing[*]}" >&2
  as_root=(env)
  ((EUID == 0)) || as_root=(sudo env)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
fi
