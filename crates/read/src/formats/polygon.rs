//! Faces of any number of corners, as triangles.

use anyhow::{Result, ensure};
use glam::DVec3;

/// Ear clipping is quadratic at worst, so larger faces are refused.
const MAX_CORNERS: usize = 10_000;

/// Triangulates one face. Every index in `vertices` must be in range.
pub(super) fn triangles(vertices: &[u32], positions: &[DVec3]) -> Result<Vec<[u32; 3]>> {
    ensure!(vertices.len() <= MAX_CORNERS, "a face is past the limit of {MAX_CORNERS} corners");
    if let &[a, b, c] = vertices {
        return Ok(vec![[a, b, c]]);
    }
    let outline: Vec<DVec3> = vertices.iter().map(|&vertex| positions[vertex as usize]).collect();
    Ok(triangulate(&outline).into_iter().map(|triangle| triangle.map(|corner| vertices[corner])).collect())
}

/// Triangulates as a fan, or by ear clipping if a fan would spill out of a concave face such as a heart's table.
fn triangulate(outline: &[DVec3]) -> Vec<[usize; 3]> {
    let fan: Vec<[usize; 3]> = (2..outline.len()).map(|last| [0, last - 1, last]).collect();
    let area = |[a, b, c]: [usize; 3]| (outline[b] - outline[a]).cross(outline[c] - outline[a]);
    let Some(normal) = fan.iter().copied().map(area).sum::<DVec3>().try_normalize() else { return fan };
    if fan.iter().all(|&triangle| area(triangle).dot(normal) >= 0.0) {
        return fan;
    }
    let (u, v) = normal.any_orthonormal_pair();
    let flat = outline.iter().map(|&p| [(p - outline[0]).dot(u), (p - outline[0]).dot(v)]);
    let mut ears: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(flat, &[], &mut ears);
    let wound = |&[a, b, c]: &[usize; 3]| if area([a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] };
    ears.as_chunks().0.iter().map(wound).collect()
}
