//! Makes the piece in each combination of the swatches that change its shape, as the counter would.

use super::{
    offers::{Picks, Row, Swatch},
    prices::Prices,
    stage::Stages,
};
use anyhow::{Context, Result, ensure};
use gemcube_core::internal::{RendererInternals, SceneInternals, SettingsInternals, SubjectInternals};
use gemcube_core::{Scene, Settings, Subject};
use gemcube_model::wording::some_of;
use serde_json::Value;
use std::collections::BTreeMap;

/// Each build is made and stored, which takes seconds and up to a megabyte.
const MAX_BUILDS: usize = 1000;
const MAX_QUOTES: usize = 50_000;

/// Adds a stage for each build of each variant. Returns each variant's files, with what differs in each of its `builds`.
pub async fn add(
    stages: &mut Stages<'_>,
    mut prices: Option<&mut Prices<'_>>,
    (subject, settings): (&Subject, &Settings),
    (variants, rows): (&[String], &[Row]),
    mut progress: impl FnMut(f32),
) -> Result<BTreeMap<String, Value>> {
    let remakes = |_: &Row, swatch: &Swatch| swatch.remakes;
    let count = Picks::count(rows, remakes).saturating_mul(1 + variants.len());
    ensure!(
        count <= MAX_BUILDS.max(1 + variants.len()),
        "the offered cuts, weights, sizes and their gems make {count} different pieces, and the limit is {MAX_BUILDS}"
    );
    let quotes = count.saturating_mul(Prices::quotes_per_build(rows));
    ensure!(prices.is_none() || quotes <= MAX_QUOTES, "the offers need {quotes} quotes, and the limit is {MAX_QUOTES}");

    let (mut all, mut misfits, mut made) = (BTreeMap::new(), Vec::new(), 0);
    for variant in [None].into_iter().chain(variants.iter().map(Some)) {
        let (mut settings, mut files) = (settings.clone(), Value::Null);
        settings.reading.variant = variant.cloned().or(settings.reading.variant);
        let name = variant.cloned().unwrap_or_default();
        for build in Picks::all(rows, remakes) {
            stages.renderer.context().check_wanted()?;
            progress(made as f32 / count as f32);
            made += 1;
            let (mut own, title) = (build.applied(rows, &settings)?, build.title(rows));
            let scenes = match Scenes::of(subject, &own) {
                Err(error) if !title.is_empty() => return Err(error).context(format!("cannot make it as {title}")),
                scenes => scenes?,
            };
            misfits.extend(scenes.whole.misfit().filter(|_| !title.is_empty()).map(|_| format!("[{title}]")));
            let mut added = stages.add(&scenes.parted, &own).await?;
            if files.is_null() {
                files = added;
            } else if let Some(fields) = added.as_object_mut() {
                fields.retain(|key, value| files[key] != *value);
                files["builds"][build.key()] = added;
            }
            if let Some(prices) = &mut prices {
                // A quote weighs the piece as it is cast, before its edges are rounded.
                let is_rounded = std::mem::take(&mut own.reading.round_edges) > 0.0;
                prices.add(
                    (&name, &build),
                    &if is_rounded { Scenes::of(subject, &own)? } else { scenes },
                    &settings,
                )?;
            }
        }
        all.insert(name, files);
    }
    if !misfits.is_empty() {
        let note = format!("the setting could not follow its stone, and is shown unchanged, for {}", some_of(misfits));
        stages.site.kit.notes.push(note);
    }
    Ok(all)
}

pub struct Scenes {
    pub whole: Scene,
    /// With a ring's head and band as separate parts, since a page may select either.
    pub parted: Scene,
}

impl Scenes {
    pub fn of(subject: &Subject, settings: &Settings) -> Result<Self> {
        let (whole, mut recipe) = (subject.scene(settings)?, settings.recipe());
        if recipe.parts_head_from_band || gemcube_model::Pose::of(whole.model()).hole.is_none() {
            return Ok(Self { parted: whole.clone(), whole });
        }
        recipe.parts_head_from_band = true;
        Ok(Self { whole, parted: subject.scene_of(recipe)? })
    }
}
