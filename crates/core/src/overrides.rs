//! The one rule by which flags, a list's cells and Python's keywords are laid over a preset.

use crate::{
    Noted, Preset, Settings,
    error::{Error, public},
    options::{Item, PartChoice, Quality, Setting, Surroundings, View},
};
use anyhow::{Context, anyhow};
use gemcube_model::{BAND, CENTRE, ErrorKind::BadValue, HEAD, SIDES, names, wording::setting};
use gemcube_read::file;
use serde_json::Value;
use std::{collections::BTreeMap, path::Path};

const PRESET: &str = "preset";
const QUALITY: &str = "quality";
/// Choosing any of the `POSING` settings discards earlier values of the `PLACING` settings.
const POSING: [&str; 4] = ["view", "azimuth", "elevation", "camera"];
const PLACING: [&str; 5] = ["eye", "target", "up", "focus", "camera"];
/// Like a choice for a part, these add to what an order has.
const ARRANGING: [&str; 3] = ["hide", "add", "move-piece"];

/// The settings that a user has chosen, by key. They override a preset, which may itself be chosen as `preset`.
///
/// ```
/// # use gemcube_core as gemcube;
/// let chosen = gemcube::Overrides::default().with("preset", "catalogue")?.with("metal", "Rose Gold")?;
/// let settings = chosen.settings(None, |_| {})?.value;
/// # assert_eq!(settings.materials.metal, gemcube::Metal::named("rose-gold"));
/// # Ok::<(), gemcube::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides(BTreeMap<String, Value>);

impl Overrides {
    /// Adds a choice for one setting, or for `preset` or `quality`. The value is written as in a preset file or on the
    /// command line.
    pub fn with(mut self, key: &str, value: impl serde::Serialize) -> Result<Self, Error> {
        public(BadValue, || {
            let mut value = serde_json::to_value(value)?;
            if [PRESET, QUALITY].contains(&names::canonical(key).as_str()) {
                self.0.insert(names::canonical(key), value);
                return Ok(self);
            }
            let known = Setting::named(key).with_context(|| format!("there is no setting called `{key}`"))?;
            // An array for a setting that takes no list is a point, which is parsed from one string: X,Y,Z.
            if let Some(numbers) = value.as_array().filter(|_| !known.is_list) {
                value = numbers.iter().map(Value::to_string).collect::<Vec<_>>().join(",").into();
            }
            self.0.insert(known.key.clone(), value);
            Ok(self)
        })
    }

    /// Lays `later` choices over these. A later choice replaces an earlier one of the same key, and any earlier placing
    /// of the camera that it [supersedes](Self::supersedes).
    #[must_use]
    pub fn then(mut self, later: &Self) -> Self {
        self.0.retain(|key, _| !later.supersedes(key));
        self.0.extend(later.0.clone());
        self
    }

    /// Whether these choices undo an earlier choice of `key`. Choosing a `view`, for example, undoes an `eye`.
    pub fn supersedes(&self, key: &str) -> bool {
        let poses = POSING.iter().any(|key| self.has(key));
        self.has(key) || poses && PLACING.contains(&key) || self.has("view") && ["azimuth", "elevation"].contains(&key)
    }

    /// Whether a value has been chosen for `key`.
    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    /// The descriptions of the settings that have been chosen.
    pub fn chosen(&self) -> impl Iterator<Item = &'static Setting> {
        Setting::all().iter().filter(|setting| self.has(&setting.key))
    }

    /// The name or the path of the chosen preset, if there is one.
    pub fn preset(&self) -> Option<&str> {
        self.0.get(PRESET).and_then(Value::as_str)
    }

    /// Works out the settings for an input: first the preset, then a job's own `defaults`, then the other choices. An
    /// input that is an order brings [its own choices](Self::over_order).
    pub fn settings(
        &self,
        input: Option<&Path>,
        defaults: impl FnOnce(&mut Settings),
    ) -> Result<Noted<Settings>, Error> {
        if let Some(order) = input.filter(|input| Preset::is_order(input)).map(Preset::read).transpose()? {
            let model = order.model().map(Path::to_path_buf);
            return self.over_order(order, model.as_deref(), defaults);
        }
        let mut preset = self.preset_for(input)?.unwrap_or_default();
        defaults(&mut preset.value);
        self.over_preset(preset)
    }

    /// Works out the settings for an order on a model. The order decides [the piece](Settings::with_piece_of), and a
    /// chosen preset or a job's `defaults` only how the piece is shown. The other choices override both.
    pub fn over_order(
        &self,
        order: Preset,
        model: Option<&Path>,
        defaults: impl FnOnce(&mut Settings),
    ) -> Result<Noted<Settings>, Error> {
        let Noted { value: order, notes } = order.for_input(model);
        let mut look = self.preset_for(model)?.map_or_else(|| order.clone(), |preset| preset.value);
        defaults(&mut look);
        self.over_preset(Noted::new(look.with_piece_of(&order), notes))
    }

    fn preset_for(&self, input: Option<&Path>) -> Result<Option<Noted<Settings>>, Error> {
        let name = public(BadValue, || {
            self.0.get(PRESET).map(|name| name.as_str().context("a preset is a name")).transpose()
        })?;
        Ok(name.map(Preset::named).transpose()?.map(|preset| preset.for_input(input)))
    }

    fn over_preset(&self, Noted { value: settings, mut notes }: Noted<Settings>) -> Result<Noted<Settings>, Error> {
        let mut settings = self.over(settings)?;
        if self.has("mode")
            && settings.tracing.mode.measures()
            && !POSING.iter().chain(&["eye"]).any(|key| self.has(key))
        {
            settings.framing.view = vec![View::Top];
            notes.push(format!("a map is read face up, so the view is `top`. Give {} for another", setting("view")));
        }
        Ok(Noted::new(settings, notes))
    }

    /// Applies every choice but `preset` to `settings`. An existing value that would hide a choice gives way: a gem for
    /// every stone replaces a part's own gem, and a view replaces the camera's place. A choice for one part leaves the
    /// choices for other parts alone.
    pub fn over(&self, mut settings: Settings) -> Result<Settings, Error> {
        let refused = |key: &str, cause: String| anyhow!("{}: {cause}", setting(key));
        public(BadValue, || {
            if let Some(quality) = self.0.get(QUALITY) {
                settings = settings.with_quality(Quality::from_json(quality).map_err(|cause| refused(QUALITY, cause))?);
            }
            self.clear_the_way(&mut settings);
            let (for_parts, others): (Vec<_>, Vec<_>) =
                self.chosen().partition(|own| own.key.starts_with("part-") || ARRANGING.contains(&own.key.as_str()));
            for Setting { key, .. } in others {
                settings.set(key, &self.0[key]).map_err(|cause| refused(key, cause))?;
            }
            self.reach_every_part(&mut settings);
            // The true picture always has occlusion, so asking for none asks for the next best.
            let is_open = self.has("occlusion") && !settings.light.occlusion && !self.has("surroundings");
            if is_open && settings.tracing.surroundings == Surroundings::Traced {
                settings.tracing.surroundings = Surroundings::Baked;
            }
            let earlier = settings.clone();
            for Setting { key, .. } in for_parts {
                settings.set(key, &self.0[key]).map_err(|cause| refused(key, cause))?;
            }
            self.keep_other_parts(&mut settings, earlier);
            settings.check()?;
            Ok(settings)
        })
    }

    fn clear_the_way(&self, Settings { framing, materials, backdrop, .. }: &mut Settings) {
        if POSING.iter().any(|key| self.has(key)) {
            framing.forget_place();
        }
        if self.has("view") {
            (framing.azimuth, framing.elevation) = (None, None);
        }
        if self.has("gem") {
            (materials.ior, materials.dispersion) = (None, None);
        }
        if ["gem", "colour", "absorption"].iter().any(|key| self.has(key)) {
            (materials.colour, materials.absorption) = (None, None);
            materials.part_colour.retain(|choice| ![CENTRE, "center", SIDES].contains(&choice.part.as_str()));
        }
        if self.has("metal") {
            materials.part_colour.retain(|choice| ![HEAD, BAND].contains(&choice.part.as_str()));
        }
        if self.has("finish") {
            materials.part_finish.clear();
        }
        if self.has("background") {
            backdrop.backdrop = None;
        }
    }

    /// Applies a chosen `gem` or `metal` to the parts that have their own. Such a part's choice is changed and not
    /// dropped, since it also says whether the part is a stone.
    fn reach_every_part(&self, Settings { materials, .. }: &mut Settings) {
        if let Some(gem) = materials.gem.filter(|_| self.has("gem")) {
            materials.part_gem.iter_mut().for_each(|choice| choice.value = gem);
        }
        if let Some(metal) = materials.metal.filter(|_| self.has("metal")) {
            materials.part_metal.iter_mut().for_each(|choice| choice.value = metal);
        }
    }

    /// Puts back the earlier choices for parts, except where a new choice turns a stone into a prop or the reverse.
    fn keep_other_parts(&self, Settings { reading, materials, .. }: &mut Settings, earlier: Settings) {
        let chosen = |key: &str, parts: Vec<String>| if self.has(key) { parts } else { Vec::new() };
        let stones =
            [chosen("part-gem", selectors(&materials.part_gem)), chosen("stone", reading.stone.clone())].concat();
        let props =
            [chosen("part-metal", selectors(&materials.part_metal)), chosen("not-stone", reading.not_stone.clone())]
                .concat();
        reading.not_stone.retain(|part| self.has("not-stone") || !stones.contains(part));
        reading.stone.retain(|part| self.has("stone") || !props.contains(part));
        self.merge("part-gem", &mut materials.part_gem, earlier.materials.part_gem, &props);
        self.merge("part-metal", &mut materials.part_metal, earlier.materials.part_metal, &stones);
        self.merge("part-colour", &mut materials.part_colour, earlier.materials.part_colour, &[]);
        self.merge("part-finish", &mut materials.part_finish, earlier.materials.part_finish, &[]);
        self.merge("part-cut", &mut reading.part_cut, earlier.reading.part_cut, &[]);
        // A length wins over a weight, so an earlier length must give way to a chosen weight.
        let weighed = chosen("part-carat", selectors(&reading.part_carat));
        self.merge("part-carat", &mut reading.part_carat, earlier.reading.part_carat, &[]);
        self.merge("part-size", &mut reading.part_size, earlier.reading.part_size, &weighed);
        self.merge("move-piece", &mut reading.move_piece, earlier.reading.move_piece, &[]);
        for (list, mut earlier) in [(&mut reading.hide, earlier.reading.hide), (&mut reading.add, earlier.reading.add)]
        {
            // Added pieces are numbered in order, so the earlier ones stay first.
            let is_known = |own: &String| {
                earlier.iter().any(|other| file::absolute(other.as_ref()).ok() == file::absolute(own.as_ref()).ok())
            };
            list.retain(|own| !is_known(own));
            earlier.append(list);
            *list = earlier;
        }
    }

    /// Puts the `earlier` choices that still hold at the front of `list`, since the last choice for a part wins.
    fn merge<T>(&self, key: &str, list: &mut Vec<PartChoice<T>>, mut earlier: Vec<PartChoice<T>>, opposed: &[String]) {
        list.retain(|_| self.has(key));
        earlier.retain(|choice| !opposed.contains(&choice.part) && !selectors(list).contains(&choice.part));
        list.splice(..0, earlier);
    }

    /// Lists the choices that other settings leave without effect on a picture: each one's key, and a note on why.
    pub fn idle(&self, settings: &Settings) -> Vec<(&'static str, String)> {
        let Settings { reading, framing, tracing, light, backdrop, .. } = settings;
        let is_placed = framing.eye.is_some() || framing.camera.is_some();
        let placer = setting(if framing.eye.is_some() { "eye" } else { "camera" });
        let rules = [
            (
                &["view", "azimuth", "elevation", "margin", "frame-height"][..],
                is_placed,
                format!("{placer} places the camera"),
            ),
            (
                &["margin"],
                !is_placed && framing.frame_height.is_some(),
                format!("{} sets the scale", setting("frame-height")),
            ),
            (&["pose"], framing.view.len() < 2 && framing.stance() != framing.pose, "the view has its own".into()),
            (&["keep-facets"], reading.smooth, format!("{} makes new normals", setting("smooth"))),
            (&["camera"], framing.eye.is_some(), format!("{placer} places the camera")),
            (&["focus"], framing.depth_of_field == 0.0, format!("{} is 0", setting("depth-of-field"))),
            (
                &["denoise"],
                tracing.surroundings != Surroundings::Traced,
                "only `traced` surroundings have noise".into(),
            ),
            (
                &["occlusion"],
                tracing.surroundings == Surroundings::Traced,
                "`traced` surroundings always have it".into(),
            ),
            (&["fluorescence"], !names::is_same("uv", &light.env), "stones glow only in the `uv` room".into()),
            (&["background"], backdrop.backdrop.is_some(), format!("{} fills the frame", setting("backdrop"))),
            (
                &[
                    "exposure",
                    "bloom",
                    "glints",
                    "tone-map",
                    "bounces",
                    "fire",
                    "env",
                    "env-gain",
                    "env-rotation",
                    "temperature",
                ],
                tracing.mode.measures(),
                format!("the `{}` map has its own", tracing.mode),
            ),
        ];
        let mut notes = Vec::new();
        for (keys, _, cause) in rules.into_iter().filter(|rule| rule.1) {
            let chosen = keys.iter().filter(|key| self.has(key));
            notes.extend(chosen.map(|&key| (key, format!("{} has no effect, since {cause}", setting(key)))));
        }
        notes
    }
}

fn selectors<T>(choices: &[PartChoice<T>]) -> Vec<String> {
    choices.iter().map(|choice| choice.part.clone()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Gem, Metal};

    fn chosen(pairs: &[(&str, &str)]) -> Overrides {
        pairs.iter().fold(Overrides::default(), |all, (key, value)| all.with(key, value).unwrap())
    }

    #[test]
    fn a_choice_is_never_hidden_by_what_it_is_laid_over() {
        let saved =
            [("part-gem", "centre=sapphire"), ("colour", "#0000ff"), ("ior", "2"), ("part-metal", "head=silver")];
        let under =
            chosen(&saved).then(&chosen(&[("eye", "1,2,3"), ("not-stone", "3")])).over(Settings::default()).unwrap();
        let over =
            chosen(&[("gem", "ruby"), ("metal", "18K"), ("view", "top"), ("stone", "3")]).over(under.clone()).unwrap();
        let Settings { materials, framing, reading, .. } = &over;
        assert_eq!(
            (Some(materials.part_gem[0].value), materials.colour, materials.ior),
            (Gem::named("ruby"), None, None)
        );
        assert_eq!(Some(materials.part_metal[0].value), Metal::named("18k-yellow-gold"));
        assert!(framing.eye.is_none() && reading.not_stone.is_empty());
        assert_eq!(chosen(&[("bloom", "1")]).over(under.clone()).unwrap().materials, under.materials);
    }

    #[test]
    fn choices_that_are_made_together_all_hold() {
        let together = chosen(&[("gem", "ruby"), ("part_gem", "sides=diamond"), ("Color", "#ff0000")]);
        let materials = together.over(Settings::default()).unwrap().materials;
        assert!(materials.part_gem[0].value == Gem::diamond() && materials.colour.is_some());
        let later = chosen(&[("eye", "1,2,3"), ("gem", "ruby")]).then(&chosen(&[("view", "top")]));
        assert_eq!(later, chosen(&[("gem", "ruby"), ("view", "top")]));
    }

    #[test]
    fn a_choice_for_one_part_spares_the_others() {
        let under = chosen(&[("part-gem", "centre=sapphire")]).over(Settings::default()).unwrap();
        let gems = |pairs| {
            Vec::from_iter(
                chosen(pairs).over(under.clone()).unwrap().materials.part_gem.iter().map(|own| own.value.name()),
            )
        };
        assert_eq!(gems(&[("part-gem", "sides=ruby")]), [Some("sapphire"), Some("ruby")]);
        assert_eq!(gems(&[("part-gem", "sides=ruby"), ("gem", "topaz")]), [Some("topaz"), Some("ruby")]);
        assert_eq!(gems(&[("part-gem", "centre=ruby")]), [Some("ruby")]);
        assert_eq!(gems(&[("part-metal", "centre=silver")]), []);
    }

    #[test]
    fn pieces_are_hidden_and_added_beside_those_of_an_order() {
        let order = chosen(&[("hide", "piece2"), ("add", "band.stl"), ("move-piece", "piece2=0,0,1")]);
        let order = order.over(Settings::default()).unwrap();
        let later = chosen(&[("hide", "centre"), ("move-piece", "piece3=1,0,0")]).with("add", ["his.stl", "band.stl"]);
        let reading = later.unwrap().over(order.clone()).unwrap().reading;
        assert!(
            reading.hide == ["piece2", "centre"]
                && reading.add == ["band.stl", "his.stl"]
                && reading.move_piece.len() == 2
        );
        assert_eq!(chosen(&[("bloom", "1")]).over(order.clone()).unwrap().reading, order.reading);
    }

    #[test]
    fn a_choice_that_has_no_effect_gets_a_note() {
        let notes = |pairs| chosen(pairs).idle(&chosen(pairs).over(Settings::default()).unwrap());
        assert_eq!(
            notes(&[("focus", "0,0,0")]),
            [("focus", "`focus` has no effect, since `depth-of-field` is 0".into())]
        );
        assert!(notes(&[("focus", "0,0,0"), ("depth-of-field", "1")]).is_empty());
    }
}
