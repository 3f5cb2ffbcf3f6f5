//! What is measured of one stone, for the panel.

use crate::{
    analyze::light_return::Shares,
    cut::Proportions,
    render::Renderer,
    scene::{Gem, Scene, Shape},
    settings::{CHANNEL_SPREAD, Settings},
    subject::Subject,
};
use anyhow::Result;
use std::sync::Arc;

#[derive(Clone)]
pub struct Facts {
    pub shape: Arc<Shape>,
    pub gem: &'static Gem,
    pub shares: Shares,
    ior: f32,
    /// By its flag, each number that the stone decides when the user does not.
    pub own: Vec<(&'static str, f64)>,
    /// The flags that mean nothing for this subject.
    pub idle: Vec<&'static str>,
}

/// The first stone of this part, or else the largest of all.
pub fn stone_of(scene: &Scene, part: Option<usize>) -> Option<usize> {
    let volume = |&stone: &usize| {
        let stone = &scene.stones[stone];
        scene.shapes[stone.shape].mesh.volume() * stone.world_from_shape.matrix3.determinant().abs()
    };
    let largest = || (0..scene.stones.len()).max_by(|a, b| volume(a).total_cmp(&volume(b)));
    scene.stones.iter().position(|stone| Some(stone.part) == part).or_else(largest)
}

impl Facts {
    /// `last` spares tracing a stone again.
    pub fn of(
        renderer: &Renderer,
        subject: &Subject,
        scene: &Scene,
        stone: usize,
        settings: &Settings,
        last: Option<&Self>,
    ) -> Result<Self> {
        let (shape, optics) = (&scene.shapes[scene.stones[stone].shape], settings.stone_optics(scene)?[stone]);
        let ior = optics.ior.y;
        let known = last.filter(|last| Arc::ptr_eq(&last.shape, shape) && last.ior == ior);
        let shares = known.map_or_else(|| Shares::face_up(renderer, shape, ior), |last| Ok(last.shares))?;

        let (measured, mut cut) = (Proportions::of(shape), subject.proportions());
        (cut.crown_angle, cut.pavilion_angle) = (measured.crown_angle, measured.pavilion_angle);
        let proportions = cut.proportions().map(|(flag, value, _)| (flag, *value));
        let lowered = settings.tracing.lowered_degrees();
        let optical = [
            ("ior", ior),
            ("dispersion", (optics.ior.z - optics.ior.x) / (2.0 * CHANNEL_SPREAD)),
            ("critical-angle", lowered.unwrap_or(ior.recip().asin().to_degrees())),
        ];
        let own = proportions.into_iter().filter_map(|(flag, value)| Some((flag, value?)));
        let others = [
            ("cut-grade", subject.takes_a_cut_grade()),
            ("symmetry", subject.takes_a_symmetry_grade()),
            ("metal", !scene.props.is_empty()),
            ("metal-env", !scene.props.is_empty()),
            ("occlusion", !scene.props.is_empty()),
        ];
        let applying = proportions.map(|(flag, value)| (flag, value.is_some())).into_iter().chain(others);
        Ok(Self {
            shape: shape.clone(),
            gem: optics.gem.unwrap_or_else(|| Gem::nearest(ior)),
            own: own.chain(optical.map(|(flag, value)| (flag, value.into()))).collect(),
            idle: applying.filter_map(|(flag, applies)| (!applies).then_some(flag)).collect(),
            shares,
            ior,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_facts_follow_the_cut_and_the_gem() {
        let facts = |input: &str, settings: &Settings, last: Option<&Facts>| {
            let subject = Subject::open(input.as_ref()).unwrap();
            let scene = subject.scene(settings).unwrap();
            Facts::of(&crate::testing::white_room(), &subject, &scene, 0, settings, last).unwrap()
        };
        let own = |facts: &Facts, flag| facts.own.iter().find(|own| own.0 == flag).unwrap().1;
        let ideal = facts("round", &Settings::default(), None);
        for (flag, value) in [("pavilion-angle", 40.75), ("critical-angle", 24.44), ("dispersion", 0.044)] {
            assert!((own(&ideal, flag) / value - 1.0).abs() < 1e-3, "{flag}");
        }
        let mut settings = Settings::default();
        (settings.cut.pavilion_angle, settings.stones.gem) = (Some(30.0), Some("quartz".into()));
        let windowed = facts("round", &settings, Some(&ideal));
        assert!(windowed.shares.leakage > ideal.shares.leakage + 20.0 && windowed.gem.name == "quartz");
        assert!(!ideal.idle.contains(&"star") && facts("cube", &Settings::default(), None).idle.contains(&"star"));
    }
}
