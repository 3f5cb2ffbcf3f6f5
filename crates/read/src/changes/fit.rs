//! Where a stone sits, and whether another would sit in its setting.

use gemcube_model::{Scene, Stone, cut::Proportions, points::corners};
use glam::{DAffine3, DMat3, DVec3};

/// How far a setter can move or file metal on each side: the larger of this many millimetres and this
/// fraction of the stone's width.
const SLACK: [f64; 2] = [0.05, 0.025];
/// The clearance below a culet, as a fraction of the stone's width.
const SPARE_DEPTH: f64 = 0.08;
const EXACT_MM: f64 = 0.01;
const DIRECTIONS: u32 = 48;

/// The girdle's frame in the stone's own space: the origin at the girdle's middle, +X along the length
/// and +Y out of the table.
pub(super) fn girdle_frame(shape: &gemcube_model::Shape) -> DAffine3 {
    let (up, along) = (shape.axes.up, shape.axes.along);
    let frame = |along: DVec3| DMat3::from_cols(along, up, along.cross(up));
    let points =
        || shape.mesh.positions().iter().map(|point| shape.mesh.centre() + point.as_dvec3() * shape.mesh.radius());
    let (low, high) = corners(points().map(|point| frame(along).transpose() * point));
    let girdle = Proportions::of(shape).girdle_levels;
    let middle = frame(along) * low.midpoint(high).with_y(girdle.start.midpoint(girdle.end));
    // +X goes to the point of a pear, a heart or a trillion, whose bulk lies the other way.
    let bulk = shape.mesh.centre() - middle;
    let is_pointed = |way: &DVec3| bulk.dot(*way) < -0.015 * shape.axes.length;
    let ends = [along, -along, along.cross(up), up.cross(along)];
    let point = ends.into_iter().filter(is_pointed).min_by(|a, b| bulk.dot(*a).total_cmp(&bulk.dot(*b)));
    DAffine3::from_mat3_translation(frame(point.unwrap_or(along)), middle)
}

/// How a new stone sits where an old one sat, in millimetres.
pub(super) struct Fit {
    /// The overhang, the gap and the added depth, each with the most that a setter can take up, and its words.
    errors: [(f64, f64, &'static str); 3],
}

impl Fit {
    /// `seat` is the old stone's girdle frame in the world.
    pub fn of(scene: &Scene, [old, new]: [&Stone; 2], seat: DAffine3, mm_per_unit: f64, has_pavilion: bool) -> Self {
        let to_mm = DAffine3::from_scale(DVec3::splat(mm_per_unit * seat.x_axis.length())) * seat.inverse();
        let reach = |stone: &Stone, way: DVec3| {
            let placed = to_mm * scene.world_from_unit(stone);
            let points = scene.shapes[stone.shape].mesh.positions().iter();
            points.map(|point| placed.transform_point3(point.as_dvec3()).dot(way)).fold(0.0, f64::max)
        };
        let around = (0..DIRECTIONS)
            .map(|step| DVec3::X.rotate_y(std::f64::consts::TAU * f64::from(step) / f64::from(DIRECTIONS)));
        let growths: Vec<f64> = around.map(|way| reach(new, way) - reach(old, way)).collect();
        let most = |sign: f64| growths.iter().map(|growth| sign * growth).fold(0.0, f64::max);
        let width = scene.shapes[old.shape].axes.width * old.scale() * mm_per_unit;
        let slack = SLACK[0].max(SLACK[1] * width);
        let deeper = if has_pavilion { reach(new, DVec3::NEG_Y) - reach(old, DVec3::NEG_Y) } else { 0.0 };
        let errors = [
            (most(1.0), slack, "overhangs it by up to"),
            (most(-1.0), slack, "leaves a gap of up to"),
            (deeper, SPARE_DEPTH * width, "goes deeper by"),
        ];
        Self { errors }
    }

    /// Whether the difference is less than a casting varies.
    pub fn is_exact(&self) -> bool {
        self.errors.iter().all(|error| error.0 < EXACT_MM)
    }

    /// What a setter could not make up for, if anything.
    pub fn fault(&self) -> Option<String> {
        let faults =
            self.errors.iter().filter(|(mm, most, _)| mm > most).map(|(mm, _, words)| format!("{words} {mm:.2} mm"));
        Some(faults.collect::<Vec<_>>().join(", and ")).filter(|text| !text.is_empty())
    }
}
