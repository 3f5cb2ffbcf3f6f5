//! Sizes a ring as a jeweller does: the head and whatever is set keep their length, and the plain shank takes the change.

use super::{
    finger::{Finger, bin},
    respacing::{BINS, Bin, Respacing, runs},
    warp::{Rim, Warp, rims},
};
use anyhow::Result;
use gemcube_model::{
    Scene, error,
    options::{FingerSize, PieceKind},
    points::{corners, mean, smoothstep, surface_samples},
    size::{FINGERS_MM, RingSize},
    wording::setting,
};
use glam::DVec3;

/// How far plain metal may be shortened and lengthened.
const GIVE: [f64; 2] = [0.15, 8.0];
/// How much closer stones may come, and how much further apart, before their settings no longer hold.
const MAX_STRAIN: [f64; 2] = [0.995, 1.012];
/// A plain stretch of fewer bins than this is left alone, unless the longer ones cannot take the change.
const MIN_SIZING_BAR: usize = BINS / 14;
/// The head's hold on the shank fades over this many bins.
const SHOULDER: f64 = BINS as f64 / 12.0;

pub(crate) fn resize(scene: &mut Scene, size: &FingerSize) -> Result<()> {
    let (scale, mut is_idle) = (scene.keep_scale(), true);
    for number in 0..scene.pieces.len() {
        let piece = scene.piece(number);
        let Some(finger) = Finger::of(&piece, scale.mm_per_unit).filter(|_| piece.kind() == PieceKind::Ring) else {
            continue;
        };
        is_idle = false;
        let radius = size.diameter_mm() / 2.0;
        if 2.0 * (radius - finger.radius).abs() < FingerSize::NEAR_ENOUGH_MM {
            continue;
        }
        let girdles = rims(&piece);
        let shank = Shank::of(&piece, finger, &girdles);
        let bins = shank.respaced(radius).ok_or_else(|| shank.refusal(size))?;
        let map = |point: DVec3| shank.resized(point, radius, &bins);
        let warp = Warp { from_world: finger.from_world, map: &map };
        warp.props(scene, number);
        scene.pieces[number].is_resized = true;
        for (stone, girdle) in scene.stones.iter_mut().filter(|stone| stone.piece == number).zip(&girdles) {
            stone.world_from_shape = warp.carrying(girdle) * stone.world_from_shape;
        }
    }
    let idle = || format!("{} is for a ring; it has no effect here", setting("ring-size"));
    scene.notes.extend(if is_idle { Some(idle()) } else { scale.note() });
    Ok(())
}

struct Shank {
    finger: Finger,
    thickness: f64,
    /// For each bin, the height at which it must keep its length, if it must.
    set: Vec<Option<f64>>,
    /// How many bins the head reaches to each side, if there is a head.
    head: Option<f64>,
}

impl Shank {
    fn of(piece: &Scene, finger: Finger, girdles: &[Rim]) -> Self {
        let (thickness, middle) = (finger.thickness(piece), BINS as f64 / 2.0);
        let samples = surface_samples(|| piece.prop_triangles());
        let samples: Vec<DVec3> = samples.into_iter().map(|point| finger.from_world.transform_point3(point)).collect();
        let (back, front) = corners(samples.iter().copied().filter(|point| point.y < 0.0));
        // The head is whatever stands well out of the shank's section, as a setting or a signet's table does.
        let stands_out = |point: &DVec3| {
            let beside = (point.z - front.z).max(back.z - point.z);
            point.y > 0.0 && (finger.height(*point) > thickness + 1.0 || beside > 1.5)
        };
        let reach = |point: DVec3| (bin(point) - middle).abs();
        let head = samples.into_iter().filter(stands_out).map(reach).max_by(f64::total_cmp);
        let head = head.map(|bins| bins.min(BINS as f64 / 9.0));
        // Stones that stand high swing a little, so that the shank beneath them need not stretch.
        let is_low = |own: &&Rim| finger.height(finger.from_world.transform_point3(mean(&own[..]))) < thickness + 1.5;
        let mut set = finger.set_bins(girdles.iter().filter(is_low).copied());
        let high = finger.set_bins(girdles.iter().copied());
        for (number, (height, high)) in set.iter_mut().zip(high).enumerate() {
            let is_in_head = head.is_some_and(|head| (number as f64 + 0.5 - middle).abs() <= head);
            *height = height.or(high.map(|_| thickness + 1.0)).or(is_in_head.then_some(thickness + 1.0));
        }
        Self { finger, thickness, set, head }
    }

    /// The bins for a bore of this radius, or `None` if there is too little plain shank.
    fn respaced(&self, radius: f64) -> Option<Respacing> {
        let kept = |height: f64| (self.finger.radius + height) / (radius + height);
        let bin =
            |height: &Option<f64>| Bin { length: kept(height.unwrap_or(self.thickness)), is_set: height.is_some() };
        over_plain_metal(&self.set.iter().map(bin).collect::<Vec<_>>(), &[(BINS / 2, BINS as f64 / 2.0)])
    }

    /// The head is only lifted. The shank under it takes the new curve, and the foot of the head takes up the difference.
    fn resized(&self, point: DVec3, radius: f64, bins: &Respacing) -> DVec3 {
        let slid = self.finger.slid(point, radius, bins);
        let Some(head) = self.head else { return slid };
        let share = smoothstep(0.9 * self.thickness, self.thickness + 1.3, self.finger.height(point))
            * smoothstep(head + SHOULDER, head, (bin(point) - BINS as f64 / 2.0).abs());
        slid.lerp(point + DVec3::Y * (radius - self.finger.radius), share)
    }

    fn refusal(&self, size: &FingerSize) -> anyhow::Error {
        let fits = |mm: &f64| FINGERS_MM.contains(mm) && self.respaced(mm / 2.0).is_some();
        let furthest =
            |step: f64| (1..).map(|steps| 2.0 * self.finger.radius + step * f64::from(steps)).take_while(fits).last();
        let named = |step: f64| {
            let mm = furthest(step).unwrap_or(2.0 * self.finger.radius);
            format!(
                "{mm:.1} mm{}",
                RingSize::of_diameter(mm).map_or(String::new(), |size| format!(" (US {})", size.us))
            )
        };
        let is_eternity = runs(|bin| self.set[bin].is_none()).iter().all(|run| run.len() < MIN_SIZING_BAR);
        let cause = if is_eternity { "is set with stones all the way round" } else { "has too little plain band" };
        let change = if size.diameter_mm() > 2.0 * self.finger.radius { "more" } else { "fewer" };
        error!(
            BadValue,
            "this ring {cause}, so it can be sized only from {} to {}. In size {size} it would have to be made anew, with {change} stones",
            named(-0.05),
            named(0.05)
        )
    }
}

/// Respaces a shank in its long plain stretches, or else in all. `None` if its stones would no longer be held.
pub(super) fn over_plain_metal(bins: &[Bin], pins: &[(usize, f64)]) -> Option<Respacing> {
    let mut bars = bins.to_vec();
    let is_pinned = |run: &std::ops::Range<usize>| pins.iter().any(|pin| run.contains(&(pin.0 % BINS)));
    let short = runs(|bin| !bins[bin].is_set).into_iter().filter(|run| run.len() < MIN_SIZING_BAR && !is_pinned(run));
    short.flatten().for_each(|bin| bars[bin % BINS].is_set = true);
    let holds = |own: &Respacing| own.strain[0] >= MAX_STRAIN[0] && own.strain[1] <= MAX_STRAIN[1];
    [&bars, bins].into_iter().map(|bins| Respacing::new(bins, pins, BINS as f64, GIVE)).find(holds)
}
