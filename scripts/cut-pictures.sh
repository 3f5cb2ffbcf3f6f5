#!/usr/bin/env bash
# Makes the pictures in docs/cuts.md and docs/better-angles.md. Needs ImageMagick.
# GEMCUBE names the binary, and SAMPLES the samples a pixel.
set -euo pipefail
cd "$(dirname "$0")/.."
gemcube=${GEMCUBE:-target/release/gemcube}
samples=${SAMPLES:-32}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

mapfile -t cuts < <("$gemcube" cuts | awk 'NR > 1 { print $1 }')
look=(--samples "$samples" --margin 0.05 --background '#20232a' --bloom 0.1)
"$gemcube" render "${cuts[@]}" "${look[@]}" --size 180x180 --view top --up 0,0,-1 -o "$work/{name}-top.png"
"$gemcube" render "${cuts[@]}" "${look[@]}" --size 180x120 --view front -o "$work/{name}-side.png"
# Square on, a cube is only a window.
"$gemcube" render cube "${look[@]}" --size 180x120 -o "$work/cube-side.png"
tiles=()
for cut in "${cuts[@]}"; do
  convert "$work/$cut-top.png" "$work/$cut-side.png" -append "$work/$cut.png"
  tiles+=(-label "$cut" "$work/$cut.png")
done
montage -background '#20232a' -fill white -pointsize 15 "${tiles[@]}" -tile 7x -geometry +4+6 -quality 85 docs/images/cuts.jpg

"$gemcube" analyze meshes/sunflower.asc --sweep "$work/sweep.png" --crown-range 24,44 --pavilion-range 37,47
convert "$work/sweep.png" -colors 128 PNG8:docs/images/sweep.png
"$gemcube" analyze round --report "$work/report.png" --samples "$samples"
convert "$work/report.png" -resize 60% -quality 85 docs/images/report.jpg
