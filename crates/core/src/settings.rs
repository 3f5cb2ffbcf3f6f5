use crate::internal::SettingsInternals;
use crate::{
    error::{Error, public},
    setting::{Setting, Stage},
};
use anyhow::{Context, Result, anyhow, ensure};
use gemcube_model::{
    ErrorKind::BadValue,
    Gem,
    options::{
        Backdrop, Cut, Developing, Field, Fire, Framing, Item, Light, Materials, Options, Quality, Reading, Sale,
        Sampling, Surroundings, Tracing, spelled_out, within,
    },
    require,
    wording::setting,
};

const MAX_PIXELS: u64 = 1 << 28;

/// The options of every stage, from reading a file to developing its picture.
///
/// ```
/// # use gemcube_core::Settings; use gemcube_model::{Gem, options::Quality};
/// let mut settings = Settings::default().with_quality(Quality::High);
/// settings.materials.gem = Gem::named("ruby");
/// settings.developing.exposure = 0.5;
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each field's type tells of it")]
pub struct Settings {
    pub reading: Reading,
    pub cut: Cut,
    pub materials: Materials,
    pub light: Light,
    pub tracing: Tracing,
    pub backdrop: Backdrop,
    pub framing: Framing,
    pub sampling: Sampling,
    pub developing: Developing,
    pub sale: Sale,
}

impl Settings {
    /// Changes one setting and no other. By contrast, [`crate::Overrides`] also clears settings that would hide the
    /// change.
    ///
    /// A setting goes by its key, which is its flag without the dashes. The value is what a preset file
    /// holds: a number, a `bool`, a string as on the command line, or a list for a flag that repeats.
    ///
    /// ```
    /// # use gemcube_core as gemcube;
    /// let settings = gemcube::Settings::default().with("gem", "ruby")?.with("bounces", 12)?;
    /// assert!(settings.with("bounces", 1000).is_err());
    /// # Ok::<(), gemcube::Error>(())
    /// ```
    pub fn with(mut self, flag: &str, value: impl serde::Serialize) -> Result<Self, Error> {
        public(BadValue, || {
            let value = serde_json::to_value(value)?;
            let refused = |cause: String| anyhow!("cannot set `{flag}`: {cause}");
            if gemcube_model::names::is_same("quality", flag) {
                return Ok(self.with_quality(Quality::from_json(&value).map_err(refused)?));
            }
            let known = Setting::named(flag).with_context(|| format!("there is no setting called `{flag}`"))?;
            self.set(&known.key, &value).map_err(refused)?;
            self.check()?;
            Ok(self)
        })
    }

    /// Sets one setting by its key, without [`Self::check`]. The value may be a user's own name for a gem or metal.
    pub(crate) fn set(&mut self, key: &str, value: &serde_json::Value) -> Result<(), String> {
        let value = spelled_out(&self.materials, key, value);
        self.fields().into_iter().filter(|field| field.key == key).try_for_each(|mut field| field.set(&value))
    }

    /// Each setting's value by its key, as a preset holds it.
    pub fn values(&self) -> serde_json::Map<String, serde_json::Value> {
        self.clone().fields().into_iter().map(|field| (field.key, field.value.to_json())).collect()
    }

    /// Whether the settings draw a scene of their own (the showpiece), whatever the input.
    pub fn has_own_scene(&self) -> bool {
        crate::integrator::chosen(self) != gemcube_model::options::Integrator::Physical
    }

    /// Whether a shot that was prepared with `other` also serves these settings. The two may then differ only in the
    /// camera, the size, the samples and the post-processing.
    pub fn shares_a_shot_with(&self, other: &Self) -> bool {
        (self.recipe(), self.look()) == (other.recipe(), other.look())
    }

    pub(crate) fn files_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let cuts = self.reading.part_cut.iter_mut().map(|choice| &mut choice.value);
        let others = self.reading.add.iter_mut().chain(&mut self.backdrop.backdrop).chain(&mut self.sale.prices);
        self.light.environments_mut().chain(others).chain(cuts)
    }

    /// Keeps only those choices for parts whose selector `passes` accepts.
    pub fn retain_choices(&mut self, passes: impl Fn(&str) -> bool) {
        let Self { reading, materials, .. } = self;
        reading.stone.retain(|selector| passes(selector));
        reading.not_stone.retain(|selector| passes(selector));
        reading.part_cut.retain(|choice| passes(&choice.part));
        reading.part_carat.retain(|choice| passes(&choice.part));
        reading.part_size.retain(|choice| passes(&choice.part));
        reading.hide.retain(|selector| passes(selector));
        reading.move_piece.retain(|choice| passes(&choice.part));
        materials.part_gem.retain(|choice| passes(&choice.part));
        materials.part_metal.retain(|choice| passes(&choice.part));
        materials.part_colour.retain(|choice| passes(&choice.part));
        materials.part_finish.retain(|choice| passes(&choice.part));
    }

    /// Sets samples, bounces, fire, occlusion and surroundings together.
    #[must_use]
    pub fn with_quality(mut self, quality: Quality) -> Self {
        (self.sampling.samples, self.tracing.bounces, self.tracing.fire, self.light.occlusion) = match quality {
            Quality::Draft => (4, 7, Fire::Exit, false),
            Quality::High => (Sampling::UNTIL_CLEAN, 12, Fire::Spectral, true),
            Quality::Final => (512, 24, Fire::Spectral, true),
            _ => (Sampling::UNTIL_CLEAN, 7, Fire::Exit, true),
        };
        self.tracing.surroundings = if quality == Quality::Draft { Surroundings::Baked } else { Surroundings::Traced };
        self
    }

    /// Checks that every value is in range. Every function that takes settings makes this check too.
    pub fn check(&self) -> Result<(), Error> {
        public(BadValue, || {
            self.clone().fields().iter().try_for_each(Field::check)?;
            let Self { materials, framing, sampling, .. } = self;
            materials.part_gem.iter().map(|choice| &choice.value).chain(&materials.gem).try_for_each(check_gem)?;
            materials.own_gem.iter().try_for_each(|own| check_gem(&own.value))?;
            ensure!(!framing.view.is_empty(), "{} names no view", setting("view"));
            let is_apart = framing.eye.is_none() || framing.eye != framing.target;
            ensure!(is_apart, "{} and {} are the same point", setting("eye"), setting("target"));
            ensure!(framing.up.is_none_or(|up| up.try_normalize().is_some()), "{} has no length", setting("up"));
            let (size, pixels) = (sampling.size, sampling.size.0.as_u64vec2().element_product());
            ensure!(pixels <= MAX_PIXELS, "{} {size} is past the limit of {MAX_PIXELS} pixels", setting("size"));
            Ok(())
        })
    }

    pub(crate) fn fields(&mut self) -> Vec<Field<'_>> {
        self.staged_fields().into_iter().map(|(_, field)| field).collect()
    }

    /// Every setting, section by section.
    pub(crate) fn staged_fields(&mut self) -> Vec<(Stage, Field<'_>)> {
        let Self { reading, cut, materials, light, tracing, backdrop, framing, sampling, developing, sale } = self;
        let stages: [(Stage, &mut dyn Options); 10] = [
            (Stage::Tracing, tracing),
            (Stage::Materials, materials),
            (Stage::Reading, reading),
            (Stage::Cut, cut),
            (Stage::Light, light),
            (Stage::Framing, framing),
            (Stage::Sampling, sampling),
            (Stage::Backdrop, backdrop),
            (Stage::Developing, developing),
            (Stage::Sale, sale),
        ];
        let staged = stages.into_iter().flat_map(|(stage, options)| std::iter::repeat(stage).zip(options.fields()));
        let mut fields: Vec<_> = staged.collect();
        fields.sort_by_key(|(_, field)| field.about.section);
        fields
    }
}

pub(crate) fn check_gem(gem: &Gem) -> Result<()> {
    within("ior", [gem.ior], 1.0..=5.0)?;
    within("dispersion", [gem.dispersion], 0.0..=1.0)?;
    require!(gem.birefringence.abs() <= 0.5, BadValue, "a gem's birefringence lies from -0.5 to 0.5");
    require!((0.0..=50.0).contains(&gem.scattering), BadValue, "a gem's scattering lies from 0 to 50");
    within("absorption", gem.absorption.coefficients().to_array(), 0.0..=1e9)
}
