// Adaptive sampling works on square tiles. Each has one word: 0 while it is sampled, and then its number of samples.

const TILE_SIDE = 8u;

fn tile_of(pixel: vec2u, size: vec2u) -> u32 {
    return pixel.y / TILE_SIDE * ((size.x + TILE_SIDE - 1u) / TILE_SIDE) + pixel.x / TILE_SIDE;
}
