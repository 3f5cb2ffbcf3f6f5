//! What is measured of one stone, for a live view.

use super::LiveScene;
use crate::{Error, Renderer, Settings, Subject};
use gemcube_core::internal::{SceneInternals, SubjectInternals, public};
use gemcube_measure::light_return::Shares;
use gemcube_model::{
    ErrorKind, Shape,
    cut::Proportions,
    options::{Options, Surroundings},
    size::{self, Scale, SizeMm},
    stone_optics,
};
use std::sync::Arc;

/// The measurements of one stone.
#[derive(Clone)]
pub struct Facts {
    /// The name of the gem that the stone is weighed as.
    pub gem: &'static str,
    /// The stone's weight, in carats.
    pub carats: f64,
    /// The stone's length, width and depth.
    pub size_mm: [f64; 3],
    /// Whether the size is assumed, because the file does not tell how large things are.
    pub is_size_assumed: bool,
    /// A note on what was assumed about the size.
    pub size_note: Option<String>,
    /// The values that the stone gives to numeric settings that the user leaves unset, each with the setting's key.
    pub own: Vec<(String, f64)>,
    /// The keys of the settings that have no effect on this subject.
    pub idle: Vec<String>,
    shares: Shares,
    shape: Arc<Shape>,
    ior: f32,
}

impl Facts {
    /// Where the stone's light comes from, face up: each class's name, its colour as `#rrggbb`, and its percentage.
    pub fn light_return(&self) -> impl Iterator<Item = (&'static str, &'static str, f32)> {
        self.shares.classes().into_iter()
    }

    /// Measures a part's stone, or else the largest, and returns `None` if there is no stone. Passing the `last` facts
    /// saves tracing an unchanged stone again.
    pub async fn of(
        renderer: &Renderer,
        (subject, live): (&Subject, &LiveScene),
        part: Option<usize>,
        settings: &Settings,
        last: Option<&Self>,
    ) -> Result<Option<Self>, Error> {
        let (scene, Some(stone)) = (live.scene.model(), live.stone_of(part)) else { return Ok(None) };
        let (all_optics, scale) = (stone_optics(scene, &settings.materials), Scale::of(scene, &settings.materials));
        let (shape, optics) = (&scene.shapes[scene.stones[stone].shape], all_optics[stone]);
        let mm3 = shape.mesh.volume() * (scene.stones[stone].scale() * scale.mm_per_unit).powi(3);
        let carats = size::carats(mm3, optics.weighed_as);
        let ior = optics.ior.y;
        let known = last.filter(|last| Arc::ptr_eq(&last.shape, shape) && last.ior == ior);
        let shares = match known {
            Some(last) => last.shares,
            None => {
                let traced = Shares::face_up_async(renderer, shape, ior).await;
                public(ErrorKind::Gpu, || traced)?
            }
        };

        let subject = subject.as_read();
        let (measured, mut cut) = (Proportions::of(shape), subject.proportions());
        (cut.crown_angle, cut.pavilion_angle) = (measured.crown_angle, measured.pavilion_angle);
        let numbers = cut.fields().into_iter().filter(|field| field.about.slider.is_some());
        let proportions: Vec<_> = numbers.map(|field| (field.key, field.value.numbers().pop())).collect();
        let lowered = settings.tracing.lowered_degrees();
        let optical = [
            ("ior", ior),
            ("dispersion", optics.dispersion()),
            ("critical-angle", lowered.unwrap_or(ior.recip().asin().to_degrees())),
        ];
        let own = proportions.iter().filter_map(|(key, value)| Some((key.clone(), (*value)?)));
        let others = [
            ("cut-grade", subject.takes_a_cut_grade()),
            ("symmetry", subject.takes_a_symmetry_grade()),
            ("metal", !scene.props.is_empty()),
            ("metal-env", !scene.props.is_empty()),
            ("occlusion", !scene.props.is_empty() && settings.tracing.surroundings != Surroundings::Traced),
        ];
        let applying = proportions.iter().map(|(key, value)| (key.as_str(), value.is_some())).chain(others);
        let SizeMm { length, width, depth } = SizeMm::of_weight(shape, optics.weighed_as, carats);
        Ok(Some(Self {
            shape: shape.clone(),
            gem: optics.weighed_as.name,
            carats,
            size_mm: [length, width, depth],
            is_size_assumed: scale.is_assumed(),
            size_note: scale.note(),
            own: own.chain(optical.map(|(key, value)| (key.into(), value.into()))).collect(),
            idle: applying.filter(|(_, applies)| !applies).map(|(key, _)| key.into()).collect(),
            shares,
            ior,
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_facts_follow_the_cut_and_the_gem() {
        let renderer = Renderer::headless().unwrap().compiling_on_demand();
        let facts = |input: &str, settings: &Settings, last: Option<&Facts>| {
            let subject = Subject::open(input).unwrap();
            let scene = subject.scene(settings).unwrap();
            pollster::block_on(Facts::of(&renderer, (&subject, &LiveScene::new(scene)), None, settings, last))
                .unwrap()
                .unwrap()
        };
        let own = |facts: &Facts, flag| facts.own.iter().find(|own| own.0 == flag).unwrap().1;
        let ideal = facts("round", &Settings::default(), None);
        for (flag, value) in [("pavilion-angle", 40.75), ("critical-angle", 24.44), ("dispersion", 0.044)] {
            assert!((own(&ideal, flag) / value - 1.0).abs() < 1e-3, "{flag}");
        }
        let mut settings = Settings::default();
        (settings.cut.pavilion_angle, settings.materials.gem) = (Some(30.0), gemcube_model::Gem::named("quartz"));
        let windowed = facts("round", &settings, Some(&ideal));
        assert!(windowed.shares.leakage > ideal.shares.leakage + 20.0 && windowed.gem == "quartz");
        assert!(
            !ideal.idle.contains(&"star".into())
                && facts("cube", &Settings::default(), None).idle.contains(&"star".into())
        );
    }
}
