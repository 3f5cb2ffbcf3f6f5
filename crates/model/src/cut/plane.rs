//! Ways to make a facet's plane: its outward unit normal, then its distance from the origin.

use glam::{DMat3, DVec2, DVec3, DVec4};

/// Lifts a point in plan, which is (x, z), to the height `y`.
pub fn at(plan: DVec2, y: f64) -> DVec3 {
    DVec3::new(plan.x, y, plan.y)
}

/// The outward normal of an outline that runs from `from` to `to`: from −Z, by +X, to +Z.
pub fn outward(from: DVec2, to: DVec2) -> DVec2 {
    -(to - from).perp().normalize()
}

pub fn facing(normal: DVec3, point: DVec3) -> DVec4 {
    let normal = normal.normalize();
    normal.extend(normal.dot(point))
}

/// The plane through three points, facing away from the origin.
pub fn through([a, b, c]: [DVec3; 3]) -> DVec4 {
    let plane = facing((b - a).cross(c - a), a);
    plane * plane.w.signum()
}

/// The girdle facet between two points of an outline.
pub fn wall(from: DVec2, to: DVec2) -> DVec4 {
    facing(at(outward(from, to), 0.0), at(from, 0.0))
}

/// The facet that faces `toward` in plan, and runs from a point of the girdle to one farther in.
pub fn sloping(toward: DVec2, outer: DVec3, inner: DVec3) -> DVec4 {
    let (rise, run) = (inner.y - outer.y, at(toward, 0.0).dot(outer - inner));
    facing(at(toward * rise.abs(), run * rise.signum()), outer)
}

/// The point on the edge between two facets that lies `reach` from the axis, measured along `toward`.
pub fn on_edge([a, b]: [DVec4; 2], toward: DVec2, reach: f64) -> DVec3 {
    DMat3::from_cols(a.truncate(), b.truncate(), at(toward, 0.0)).transpose().inverse() * DVec3::new(a.w, b.w, reach)
}

/// The signed distance of a point from a plane: positive outside.
pub fn height_above(plane: DVec4, point: DVec3) -> f64 {
    plane.truncate().dot(point) - plane.w
}
