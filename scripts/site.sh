#!/usr/bin/env bash
# Builds the project's static site: a front page, the studio, and a shop's page for the sample ring.
#
#   scripts/site.sh [FOLDER [FLAG...]]
#
# The folder is dist/site, and the flags go to `gemcube export`. GEMCUBE can name a `gemcube` that is built already.
set -euo pipefail
cd "$(dirname "$0")/.."

site=${1:-dist/site}
if [[ ! -f dist/studio/index.html ]]; then
  echo "There is no dist/studio: run scripts/studio.sh first." >&2
  exit 1
fi
gemcube=("${GEMCUBE:-}")
if [[ -z ${GEMCUBE:-} ]]; then
  scripts/setup.sh
  gemcube=(cargo run --profile quick --locked --)
fi
mkdir -p "$site"
rm -rf "$site/studio" "$site/shop"
cp -R dist/studio studio/front/* "$site"
"${gemcube[@]}" export meshes/ring.glb --engine web -o "$site/shop" --title "A sample ring" --prices examples/prices.toml \
  --offer-cut round,oval --offer-carat 1,1.5 --offer-size US6,US7 --offer-engraving \
  --offer-gem centre=diamond,ruby,sapphire,emerald --offer-metal yellow-gold,rose-gold,platinum "${@:2}"
echo "Try it with: python3 -m http.server -d $site"
