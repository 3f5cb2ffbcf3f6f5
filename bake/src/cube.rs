//! The cubemap convention, both ways: Vulkan's face order (+X, −X, +Y, −Y, +Z, −Z) and orientation.
//!
//! Texels are stored face by face, and in each face row by row from the top.

use glam::Vec3;

/// For each face, three directions: to its middle, along increasing columns, and along increasing rows.
pub const FACES: [[Vec3; 3]; 6] = [
    [Vec3::X, Vec3::NEG_Z, Vec3::NEG_Y],
    [Vec3::NEG_X, Vec3::Z, Vec3::NEG_Y],
    [Vec3::Y, Vec3::X, Vec3::Z],
    [Vec3::NEG_Y, Vec3::X, Vec3::NEG_Z],
    [Vec3::Z, Vec3::X, Vec3::NEG_Y],
    [Vec3::NEG_Z, Vec3::NEG_X, Vec3::NEG_Y],
];

/// How many texels a cubemap with faces of `size` × `size` has.
pub fn texel_count(size: u32) -> usize {
    6 * (size as usize).pow(2)
}

/// The unit direction through the middle of a texel.
pub fn direction(texel: usize, size: u32) -> Vec3 {
    direction_within(texel, size, [0.5, 0.5])
}

/// The unit direction through a point of a texel, given from its top left corner in texel widths.
pub fn direction_within(texel: usize, size: u32, [x, y]: [f32; 2]) -> Vec3 {
    let size = size as usize;
    let [middle, right, down] = FACES[texel / (size * size)];
    let signed = |whole: usize, part: f32| (whole as f32 + part) / size as f32 * 2.0 - 1.0;
    (middle + right * signed(texel % size, x) + down * signed(texel / size % size, y)).normalize()
}

/// The index of the texel that `direction` falls in. The direction need not be normalised.
pub fn texel(direction: Vec3, size: u32) -> usize {
    let axis = direction.abs().max_position();
    let face = 2 * axis + usize::from(direction[axis] < 0.0);
    let [_, right, down] = FACES[face];
    let half = size as f32 / 2.0;
    let scale = half / direction[axis].abs();
    let whole = |along: Vec3| ((direction.dot(along) * scale + half) as u32).min(size - 1) as usize;
    (face * size as usize + whole(down)) * size as usize + whole(right)
}
