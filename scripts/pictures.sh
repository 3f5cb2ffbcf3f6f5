#!/usr/bin/env bash
# Makes the contact sheets of the manual, and the README's renders. Needs ImageMagick and pdftoppm.
set -euo pipefail
cd "$(dirname "$0")/.."

gemcube=${GEMCUBE:-target/release/gemcube}
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
tiles=()

# A label, then the arguments of `render`.
tile() {
  local file=$scratch/${#tiles[@]}.png
  "$gemcube" render "${@:2}" -o "$file" --size 200x170 --samples 64 --margin 0.05
  tiles+=(-label "$1" "$file")
}

# A name, and the number of columns.
sheet() {
  montage -background '#16171a' -fill '#dddddd' -pointsize 14 "${tiles[@]}" -tile "$2x" -geometry +2+2 -quality 88 "docs/images/$1.jpg"
  tiles=()
}

for gem in $("$gemcube" gems | tail -n +2 | cut -d' ' -f1); do tile "$gem" round --gem "$gem" --view top; done
sheet gems 10

for grade in D H M R Z; do tile "colour $grade" round --colour-grade "$grade" --view top --env lightbox; done
for grade in FL VS2 SI2 I1 I3; do tile "clarity $grade" round --clarity "$grade" --view top --env lightbox; done
for grade in excellent very-good good fair poor; do tile "polish $grade" round --polish "$grade" --view top; done
for grade in none faint medium strong very-strong; do tile "fluorescence $grade" round --fluorescence "$grade" --view top --env uv; done
sheet grades 5

for room in $("$gemcube" rooms | cut -d' ' -f1); do tile "$room" round --env "$room"; done
sheet rooms 6

for eye in 0,3,7 6,3,-3.5 -6,3,-3.5 5,4.5,4; do tile "from $eye" --preset pleochroic --eye "$eye"; done
sheet showpiece 4

# A name, the number of columns, and then the pictures, on white.
plate() {
  montage "${@:3}" -tile "$2x" -geometry +0+0 -quality 90 "docs/images/$1.jpg"
}

"$gemcube" render meshes/ring.glb -o "$scratch/{view}.png" --preset catalogue --size 400 --view hero,bridal,leaning,lying
plate views 4 "$scratch"/{hero,bridal,leaning,lying}.png
"$gemcube" render meshes/ring.glb -o docs/images/dimensions.jpg --preset catalogue --size 520 --view dimensions
"$gemcube" render oval -o "$scratch/milky-{gem}.png" --preset catalogue --size 300 --margin 0.08 \
  --gem pearl,black-pearl,opal,black-opal,jade,moonstone,star-sapphire,cats-eye
plate milky 4 "$scratch"/milky-*.png
for radius in 0 0.08; do
  "$gemcube" render tests/data/pieces/casting.glb -o "$scratch/edges-$radius.png" --preset catalogue --size 600 --view head --elevation 30 \
    --metal yellow-gold --round-edges "$radius"
done
plate edges 2 "$scratch"/edges-{0,0.08}.png

for mode in none baked traced; do
  "$gemcube" render meshes/ring.glb -o "$scratch/$mode.png" --size 1200x1200 --quality high --samples 256 --surroundings "$mode"
  mogrify -crop 560x480+400+90 +repage "$scratch/$mode.png"
  tiles+=(-label "$mode" "$scratch/$mode.png")
done
sheet surroundings 3

"$gemcube" render meshes/ring.glb -o docs/images/ring.jpg --size 720x720 --preset catalogue --quality high --margin 0.06
"$gemcube" inspect ring --metal 18k-yellow-gold --part-metal head=platinum --colour-grade G --clarity VS1 --ring-size US7 \
  --engrave 'Always ♥' --engrave-font script --prices examples/prices.toml --customer 'A. Customer' --quote-date 2027-01-04 \
  --surroundings baked --samples 16 -o "$scratch/quote.pdf" >/dev/null
pdftoppm -r 90 -png "$scratch/quote.pdf" "$scratch/quote"
montage -background '#999999' "$scratch"/quote-{1,2}.png -tile 2x -geometry +2+2 -quality 88 docs/images/quote.jpg
"$gemcube" analyze round --report "$scratch/report.png" >/dev/null
convert "$scratch/report.png" -resize 60% -quality 85 docs/images/report.jpg

"$gemcube" render round -o docs/images/diamond.jpg --size 720x720 --margin 0.06
"$gemcube" render ring -o docs/images/turntable.gif --size 320x320 --turntable 80 --fps 20 --margin 0.05 \
  --metal rose-gold --part-gem centre=sapphire --bloom 0 --background '#17181c'
