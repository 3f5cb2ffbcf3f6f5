//! Measures of a cloud of points.

use glam::{DMat3, DVec3};

const SURFACE_SAMPLES: f64 = 20_000.0;
const MAX_COVERING_ROWS: f64 = 500.0;

/// The lowest and highest corner of the box around some points.
pub fn corners(points: impl IntoIterator<Item = DVec3>) -> (DVec3, DVec3) {
    points.into_iter().fold((DVec3::INFINITY, DVec3::NEG_INFINITY), |(low, high), p| (low.min(p), high.max(p)))
}

/// The least and the greatest of some points' distances along an axis.
pub fn span(points: impl IntoIterator<Item = DVec3>, axis: DVec3) -> [f64; 2] {
    points
        .into_iter()
        .map(|point| point.dot(axis))
        .fold([f64::MAX, f64::MIN], |[low, high], at| [low.min(at), high.max(at)])
}

/// The longest side of the box around some points.
pub fn extent(points: impl IntoIterator<Item = DVec3>) -> f64 {
    let (low, high) = corners(points);
    (high - low).max_element().max(0.0)
}

pub fn mean(points: &[DVec3]) -> DVec3 {
    points.iter().sum::<DVec3>() / points.len() as f64
}

/// The value that this share of the values lie below.
pub fn quantile(mut values: Vec<f64>, share: f64) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    values.get((share * values.len() as f64) as usize).copied()
}

/// Points spread evenly over triangles, however finely each part is meshed.
pub fn surface_samples<I: Iterator<Item = [DVec3; 3]>>(triangles: impl Fn() -> I) -> Vec<DVec3> {
    tagged_samples(|| triangles().map(|corners| (corners, ()))).into_iter().map(|sample| sample.0).collect()
}

/// Like [`surface_samples`], and each point has its triangle's tag.
pub fn tagged_samples<T: Copy, I: Iterator<Item = ([DVec3; 3], T)>>(triangles: impl Fn() -> I) -> Vec<(DVec3, T)> {
    let area = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a).length();
    let whole: f64 = triangles().map(|triangle| area(triangle.0)).sum();
    let density = SURFACE_SAMPLES / whole.max(f64::MIN_POSITIVE * SURFACE_SAMPLES);
    let (mut random, mut owed, mut samples) = (fastrand::Rng::with_seed(1), 0.0, Vec::new());
    triangles().for_each(|([a, b, c], tag)| {
        owed += area([a, b, c]) * density;
        while owed >= 1.0 {
            owed -= 1.0;
            samples.push((a.lerp(b.lerp(c, random.f64()), random.f64().sqrt()), tag));
        }
    });
    samples
}

/// Points that cover a triangle, no further than about `spacing` apart, however slender it is.
pub fn covering([a, b, c]: [DVec3; 3], spacing: f64) -> impl Iterator<Item = DVec3> {
    // Rows run parallel to the shortest side.
    let turns = [[a, b, c], [b, c, a], [c, a, b]];
    let [tip, b, c] = turns.into_iter().min_by_key(|[_, b, c]| b.distance_squared(*c).to_bits()).unwrap_or([a, b, c]);
    let shares = move |length: f64| {
        let count = (length / spacing).ceil().clamp(1.0, MAX_COVERING_ROWS);
        (0..count as u32).map(move |step| (f64::from(step) + 0.5) / count)
    };
    shares(tip.distance(b).max(tip.distance(c))).flat_map(move |row| {
        let (from, to) = (tip.lerp(b, row), tip.lerp(c, row));
        shares(from.distance(to)).map(move |share| from.lerp(to, share))
    })
}

/// Rises smoothly from 0 at `from` to 1 at `to`, which may be the lower.
pub fn smoothstep(from: f64, to: f64, at: f64) -> f64 {
    let share = ((at - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// The eigenvectors of the samples' covariance, the longest axis first, by orthogonal iteration.
pub(crate) fn principal_axes(samples: &[DVec3], middle: DVec3) -> Option<[DVec3; 3]> {
    let outer = |d: DVec3| DMat3::from_cols(d * d.x, d * d.y, d * d.z);
    let covariance: DMat3 = samples.iter().map(|&point| outer(point - middle)).sum();
    let (mut first, mut second) = (DVec3::new(0.8, 0.5, 0.3), DVec3::new(-0.4, 0.3, 0.9));
    for _ in 0..200 {
        first = (covariance * first).try_normalize()?;
        second = (covariance * second).reject_from(first).try_normalize()?;
    }
    Some([first, second, first.cross(second)])
}
