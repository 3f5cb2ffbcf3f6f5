//! Exporting: a model, a faceting design, a shader, or a kit for another engine.

use super::{
    Engine,
    bake::SHAPING,
    kit,
    open::{measured_stone, recut_note, with_clear_stones},
};
use crate::{
    Overrides, Settings,
    bake::DEFAULT_RESOLUTION,
    options::{Setting, Stage, Surroundings, Tracer},
    task::{Steps, Task},
};
use anyhow::{Context, Result, ensure};
use gemcube_core::internal::{SceneInternals, SettingsInternals, ShotInternals, SubjectInternals};
use gemcube_engines::shaders::{self, Inclusions, Language};
use gemcube_export::{
    models::{asc, gcs, gltf, stl},
    output,
};
use gemcube_model::{cut::Row, size::Scale, stone_optics, wording::setting};
use gemcube_render::Portable;
use std::path::{Path, PathBuf};

/// An operation that writes a subject as glTF (.glb), STL, GemCad (.asc) or Gem Cut Studio (.gcs); its shader (.wgsl,
/// .glsl or .hlsl); or a kit for an engine.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Export {
    /// The file to write, whose extension picks the format, or the folder for a kit.
    pub output: PathBuf,
    /// The engine to write a kit for. `None` writes a single file.
    pub engine: Option<Engine>,
}

/// What [`Export`] has written.
#[derive(Clone, Debug, Default, serde::Serialize)]
#[non_exhaustive]
pub struct Exported {
    /// The input's path or name, as it was given.
    pub input: String,
    /// The model, design or shader file that was written, or `None` for a kit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The tracer that the exported shader uses, or `None` if the output is not a shader file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tracer: Option<Tracer>,
    /// The kit's folder, or `None` for a single file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// The files in the kit's folder.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    /// The total size of the output, in bytes.
    pub bytes: usize,
}

impl Export {
    /// An export to one file.
    pub fn to(output: impl Into<PathBuf>) -> Self {
        Self { output: output.into(), engine: None }
    }

    fn is_page(&self) -> bool {
        matches!(self.engine, Some(Engine::Web(_)))
    }

    fn language(&self) -> Option<Language> {
        Language::of_extension(&output::extension(&self.output)).filter(|_| self.engine.is_none())
    }

    fn file(&self, task: &mut Task) -> Result<Exported> {
        let (scene, settings, path) = (task.scene.model().clone(), task.settings, &task.outputs[0]);
        let (scale, mut tracer) = (Scale::of(&scene, &settings.materials), None);
        let bytes = match (self.language(), output::extension(path).as_str()) {
            (Some(language), _) => {
                let walk = *tracer.insert(exportable_walk(settings)?);
                let shot = task.session.renderer()?.prepare(&task.scene, &settings.without_surroundings())?;
                let portable = Portable::new(shot.drawing(), DEFAULT_RESOLUTION)?;
                shaders::light_loop(&portable, walk, language, Inclusions::Embedded)?.into_bytes()
            }
            (_, kind @ ("asc" | "gcs")) => design(task, kind == "asc")?,
            (_, "stl") => {
                task.notes.extend(scale.note());
                stl::encoded(&scene, scale.mm_per_unit)
            }
            _ => {
                // A cut or a design has no real size, so only a model file gets the note about an unknown one.
                let has_a_size = matches!(task.subject.as_read(), gemcube_read::Subject::File(_));
                let unknown =
                    format!("its size is not known, so it keeps its own unit. Give {} for metres", setting("units"));
                task.notes.extend(if scale.is_assumed() { has_a_size.then_some(unknown) } else { scale.note() });
                gltf::glb(&scene, &settings.materials)?
            }
        };
        task.write(path, &bytes)?;
        Ok(Exported { file: Some(path.display().to_string()), tracer, bytes: bytes.len(), ..Exported::default() })
    }
}

impl Steps for Export {
    type Report = Exported;

    fn defaults(&self, _: &Overrides, Settings { tracing, .. }: &mut Settings) {
        // Only a page traces paths.
        if tracing.surroundings == Surroundings::Traced && !self.is_page() {
            tracing.surroundings = Surroundings::Baked;
        }
    }

    fn adjust(&self, _: &Path, settings: &mut Settings) {
        super::keep_places(settings, !self.is_page());
    }

    fn uses(&self, setting: &Setting) -> bool {
        let is_shaded = self.engine.is_some() || self.language().is_some();
        let key = setting.key.as_str();
        match setting.stage {
            _ if self.is_page() => true,
            Stage::Materials if !is_shaded && output::extension(&self.output) == "stl" => SHAPING.contains(&key),
            Stage::Materials if !is_shaded => !["clarity", "polish", "fluorescence", "crystal-axes"].contains(&key),
            Stage::Reading | Stage::Cut | Stage::Materials => true,
            _ if ["surroundings", "denoise", "path", "occlusion"].contains(&key) => false,
            Stage::Light | Stage::Tracing => is_shaded,
            _ if key == "tone-map" => self.engine == Some(Engine::Generic),
            _ => self.engine.is_some() && setting.key == "exposure",
        }
    }

    fn uses_of_sale(&self, key: &str) -> bool {
        key == "prices" && self.is_page()
    }

    fn reads(&self) -> Result<Vec<PathBuf>> {
        Ok(if let Some(Engine::Web(page)) = &self.engine { page.cut_files() } else { Vec::new() })
    }

    fn patterns(&self, settings: &Settings) -> Result<Vec<PathBuf>> {
        match &self.engine {
            Some(Engine::Web(page)) => page.check(settings)?,
            Some(Engine::Unity) => _ = exportable_walk(settings)?,
            Some(Engine::Generic) => {
                let is_baked = exportable_walk(settings)? == Tracer::Baked;
                ensure!(is_baked, "the generic kit walks `baked` alone: leave out {}", setting("tracer"));
            }
            None if self.language().is_some() => _ = exportable_walk(settings)?,
            None => output::require_extension(&self.output, &["glb", "stl", "asc", "gcs", "wgsl", "glsl", "hlsl"])?,
        }
        Ok(vec![if self.engine.is_some() {
            self.output.join(gemcube_engines::kit::RECEIPT)
        } else {
            self.output.clone()
        }])
    }

    fn work(&self, task: &mut Task) -> Result<Exported> {
        task.notes.extend(recut_note(task.subject, &task.scene, task.settings));
        if matches!(self.engine, Some(Engine::Unity | Engine::Generic)) || self.language().is_some() {
            task.scene = with_clear_stones(&task.scene, task.settings)
                .with_context(|| format!("cannot export {}", task.input()))?;
        }
        let exported = match &self.engine {
            Some(engine) => kit::export(task, engine),
            None => self.file(task),
        };
        Ok(Exported { input: task.input(), ..exported.with_context(|| format!("cannot export {}", task.input()))? })
    }
}

fn exportable_walk(Settings { tracing, .. }: &Settings) -> Result<Tracer> {
    ensure!(
        !tracing.mode.measures(),
        "an exported shader draws the picture, and no map: leave out {}",
        setting("mode")
    );
    shaders::walk_for(tracing.tracer)
}

fn design(task: &mut Task, is_asc: bool) -> Result<Vec<u8>> {
    let (scene, settings) = (task.scene.model(), task.settings);
    let stone = measured_stone(&task.scene, settings, None)?;
    let design = stone.design(task.subject, settings)?;
    if scene.stones.len() > 1 {
        task.notes.push(format!("a design is one stone, so the largest of {} is written", scene.stones.len()));
    }
    if design.mirrored_in_x {
        let fate = if is_asc { "in footnotes, which only gemcube reads back" } else { "left out" };
        task.notes.push(format!("a lap cannot cut a cleft, so its facets are {fate}"));
    }
    let is_between_teeth = |row: &Row| row.indices.iter().any(|index| (index - index.round()).abs() > 1e-4);
    if design.rows(1e-6).iter().any(is_between_teeth) {
        let gear = setting("gear");
        task.notes.push(format!("some indices lie between the gear's teeth: {gear} TEETH moves them onto whole ones"));
    }
    if is_asc {
        asc::encoded(&design, stone.ior)
    } else {
        gcs::encoded(&design, (&stone_optics(scene, &settings.materials)[stone.number], &stone.shape))
    }
}
