//! Opening: from a subject and its settings to a scene, and to the stone in it that a job is about.

use crate::{Error, Noted, Preset, Scene, Settings, Subject};
use anyhow::{Result, ensure};
use gemcube_core::internal::{SceneInternals, SettingsInternals, SubjectInternals};
use gemcube_measure::appraisal::Loose;
use gemcube_model::{CENTRE, cut::Proportions, idle_materials, wording::setting};
use std::path::Path;

/// Reads an input's subject. For an order, the subject is the model that the order names, and
/// [`crate::settings_for`] with the same input gives the order's choices.
pub fn subject_of(input: impl AsRef<Path>) -> Result<Subject, Error> {
    Subject::open(Preset::model_of(input.as_ref())?)
}

/// Makes a subject's scene, with notes on what was guessed or skipped in reading it, and on the material settings that
/// change nothing in it.
pub fn open(subject: &Subject, settings: &Settings) -> Result<Noted<Scene>, Error> {
    subject.scene(settings).map(|scene| noted(scene, settings))
}

pub fn noted(scene: Scene, settings: &Settings) -> Noted<Scene> {
    let notes = [scene.notes(), &idle_materials(scene.model(), &settings.materials)].concat();
    Noted::new(scene, notes)
}

/// The scene with its milky stones as props, for a job that bakes facets or writes their shader.
pub fn with_clear_stones(scene: &Scene, settings: &Settings) -> Result<Scene> {
    let Some(clear) = scene.model().with_clear_stones(&settings.materials) else { return Ok(scene.clone()) };
    ensure!(!clear.stones.is_empty(), "{OPAQUE}: choose a clear one");
    Ok(Scene::from_model(clear))
}

const OPAQUE: &str = "light does not pass through a pearl or another opaque gem";

/// Refuses settings that leave no clear stone, before anything is read.
pub fn require_clear_gems(Settings { materials, .. }: &Settings) -> Result<()> {
    let is_all_opaque = materials.gem.is_some_and(|gem| gem.is_opaque())
        && materials.part_gem.iter().all(|choice| choice.value.is_opaque());
    ensure!(!is_all_opaque, "{OPAQUE}: choose a clear one");
    Ok(())
}

/// The stone to measure: a part's largest or, with no part named, the centre stone. If that part is a pearl, the call
/// fails, so that a side stone never stands in for the pearl.
pub fn measured_stone(scene: &Scene, settings: &Settings, part: Option<&str>) -> Result<Loose> {
    let (scene, centre) = (scene.model(), scene.model().parts_matching(part.unwrap_or(CENTRE)));
    let gems = scene.props.iter().filter(|prop| prop.surface.is_gem()).map(|prop| prop.part);
    let is_opaque = gems.chain(scene.stones.iter().map(|stone| stone.part)).any(|part| centre.contains(&part))
        && scene.largest_clear_stone(&settings.materials, |stone| centre.contains(&stone.part)).is_none();
    ensure!(!is_opaque, "{OPAQUE}: choose a clear one");
    Loose::largest(scene, &settings.materials, part)
}

/// A note that a built-in cut's angles were changed to suit a gem of low index, for jobs that write out geometry.
pub fn recut_note(subject: &Subject, scene: &Scene, settings: &Settings) -> Option<String> {
    let is_built_in = matches!(subject.as_read(), gemcube_read::Subject::Cut(_) | gemcube_read::Subject::Ring(_));
    let ior = settings.recipe().suited_ior.filter(|_| is_built_in)?;
    let angles = |scene: &Scene| {
        let stone = &scene.model().stones[scene.model().largest_stone(|_| true)?];
        let own = Proportions::of(&scene.model().shapes[stone.shape]);
        own.crown_angle.zip(own.pavilion_angle)
    };
    let mut kept = settings.clone();
    kept.cut.keep_angles = true;
    let (crown, pavilion) = angles(scene)?;
    (angles(&Scene::open(subject.input(), &kept).ok()?) != Some((crown, pavilion))).then(|| {
        let keep = setting("keep-angles");
        format!("it is cut for an index of {ior}, with a {crown:.1}° crown and a {pavilion:.1}° pavilion. {keep} keeps a diamond's")
    })
}
