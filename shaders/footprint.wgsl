// Filtering for a stone that is small in the picture, in a host that takes one sample. Each hit splits the image into
// smaller pieces, so a pixel covers more of them and its light comes from a wider cone. The constants are fitted to
// pictures of many samples.
//
// The host supplies the constant FOOTPRINTS.

// In radii. A stone that is at least 64 pixels across is drawn sharp.
const SHARP_FOOTPRINT = 0.03125;
const SPREAD_PER_FOOTPRINT = 0.4;
// Past this spread, in radians, further hits change little. A brilliant's main exit is at its third hit.
const WIDEST_SPREAD = 0.5;
const MIN_BOUNCES = 3;

// The width, in radians, of the cone that a pixel's light comes from after so many hits inside the stone.
fn spread_after(hits: i32, optics: Optics) -> f32 {
    if !FOOTPRINTS {
        return 0.0;
    }
    return SPREAD_PER_FOOTPRINT * max(optics.footprint - SHARP_FOOTPRINT, 0.0) * f32(hits * hits);
}

fn bounce_limit(optics: Optics) -> i32 {
    if !FOOTPRINTS {
        return optics.bounces;
    }
    return min(optics.bounces, max(i32(sqrt(WIDEST_SPREAD / max(spread_after(1, optics), 1e-6))), MIN_BOUNCES));
}

// The mip level whose texels are this many radians wide, in a cubemap with faces of `size`.
fn cube_level(spread: f32, size: f32) -> f32 {
    return log2(max(spread * size / 1.5708, 1.0));
}
