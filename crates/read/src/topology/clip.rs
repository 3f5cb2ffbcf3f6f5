//! Cuts a mesh where a field changes sign, and closes the cut.

use super::edges::twins_in;
use gemcube_model::Mesh;
use glam::{DVec2, Vec3};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// The part of the mesh where the depth has the sign of `side`.
pub(crate) fn clipped(mesh: &Mesh, depths: &[f64], side: f64) -> Mesh {
    let (mut half, mut known) = (Mesh::default(), FxHashMap::default());
    let is_kept = |vertex: u32| (depths[vertex as usize] > 0.0) == (side > 0.0);
    for &[a, b, c] in &mesh.triangles {
        let mut corners = Vec::new();
        for (from, to) in [(a, b), (b, c), (c, a)] {
            corners.extend(is_kept(from).then_some([from; 2]));
            // Both halves interpolate from the same end of an edge, and so meet exactly.
            let ends = if depths[from as usize] > 0.0 { [from, to] } else { [to, from] };
            corners.extend((is_kept(from) != is_kept(to)).then_some(ends));
        }
        let vertex = |ends: [u32; 2]| {
            *known.entry(ends).or_insert_with(|| {
                let [from, to] = ends.map(|end| end as usize);
                let share = if from == to { 0.0 } else { (depths[from] / (depths[from] - depths[to])) as f32 };
                half.positions.push(mesh.positions[from].lerp(mesh.positions[to], share));
                half.normals.push(mesh.normals[from].lerp(mesh.normals[to], share).normalize_or(mesh.normals[from]));
                half.uvs.extend(mesh.uvs.get(from).map(|uv| uv.lerp(mesh.uvs[to], share)));
                half.positions.len() as u32 - 1
            })
        };
        let corners: Vec<u32> = corners.into_iter().map(vertex).collect();
        half.triangles.extend(corners.windows(2).skip(1).map(|pair| [corners[0], pair[0], pair[1]]));
    }
    half
}

/// Closes a mesh's holes with faces of this normal, as after a cut by a plane.
pub(crate) fn cap(mesh: &mut Mesh, normal: Vec3) {
    let (right, up) = normal.as_dvec3().any_orthonormal_pair();
    let flat = |mesh: &Mesh, vertex: u32| {
        DVec2::from([right, up].map(|axis| mesh.positions[vertex as usize].as_dvec3().dot(axis)))
    };
    let measured = |rim: Vec<u32>| {
        let outline: Vec<DVec2> = rim.iter().map(|&vertex| flat(mesh, vertex)).collect();
        (sides(&outline).map(|(from, to)| from.perp_dot(to)).sum::<f64>(), outline, rim)
    };
    let mut loops: Vec<_> = rims(mesh).into_iter().map(measured).collect();
    loops.sort_by(|a, b| a.0.abs().total_cmp(&b.0.abs()));
    while let Some((area, outline, mut vertices)) = loops.pop() {
        // A loop that lies in this one and is wound against it is a window, as in a cut across a tube.
        let mut windows = Vec::new();
        for (_, _, rim) in loops.extract_if(.., |own| own.0 * area < 0.0 && contains(&outline, own.1[0])) {
            windows.push(vertices.len());
            vertices.extend(rim);
        }
        let (points, mut ears) = (Vec::from_iter(vertices.iter().map(|&vertex| flat(mesh, vertex))), Vec::new());
        earcut::Earcut::new().earcut(points.iter().map(DVec2::to_array), &windows, &mut ears);
        let is_against = |[a, b, c]: [usize; 3]| (points[b] - points[a]).perp_dot(points[c] - points[a]) * area < 0.0;
        add_faces(
            mesh,
            &vertices,
            normal,
            ears.as_chunks().0.iter().map(|&[a, b, c]| if is_against([a, b, c]) { [a, c, b] } else { [a, b, c] }),
        );
    }
    // Ear clipping skips corners that lie in line, which leaves slits with no area.
    for rim in rims(mesh) {
        add_faces(mesh, &rim, normal, (2..rim.len()).map(|last| [0, last - 1, last]));
    }
}

fn sides(outline: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
}

fn contains(outline: &[DVec2], point: DVec2) -> bool {
    let crosses = |(from, to): &(DVec2, DVec2)| {
        (from.y > point.y) != (to.y > point.y) && (from - point).perp_dot(to - point) * (to.y - from.y) > 0.0
    };
    sides(outline).filter(crosses).count() % 2 == 1
}

/// Adds flat faces between copies of some vertices.
fn add_faces(mesh: &mut Mesh, vertices: &[u32], normal: Vec3, faces: impl Iterator<Item = [usize; 3]>) {
    let first = mesh.positions.len() as u32;
    for vertex in vertices.iter().map(|&vertex| vertex as usize) {
        mesh.positions.push(mesh.positions[vertex]);
        mesh.normals.push(normal);
        mesh.uvs.extend(mesh.uvs.get(vertex).copied());
    }
    mesh.triangles.extend(faces.map(|face| face.map(|corner| first + corner as u32)));
}

/// The loops of vertices around a mesh's holes, each wound as the face that would close it.
pub(crate) fn rims(mesh: &Mesh) -> Vec<Vec<u32>> {
    let twins = twins_in(mesh);
    let mut uses = FxHashMap::<[u32; 2], i32>::default();
    for [a, b, c] in mesh.triangles.iter().map(|triangle| triangle.map(|vertex| twins[vertex as usize])) {
        for [from, to] in [[a, b], [b, c], [c, a]] {
            *uses.entry([from.min(to), from.max(to)]).or_default() += to.cmp(&from) as i32;
        }
    }
    let mut next = BTreeMap::<u32, Vec<u32>>::new();
    for ([low, high], excess) in uses.into_iter().filter(|own| own.1 != 0) {
        let [from, to] = if excess > 0 { [high, low] } else { [low, high] };
        next.entry(from).or_default().extend((0..excess.abs()).map(|_| to));
    }
    let mut rims = Vec::new();
    for start in next.keys().copied().collect::<Vec<_>>() {
        let (mut rim, mut at) = (Vec::new(), start);
        while let Some(to) = next.get_mut(&at).and_then(Vec::pop) {
            rim.push(std::mem::replace(&mut at, to));
        }
        rims.extend((!rim.is_empty()).then_some(rim));
    }
    rims
}
