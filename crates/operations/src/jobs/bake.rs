//! Baking: the cubemap of each distinct stone shape, to files or to memory.

use super::{
    caustic::{self, Caustic, TINTING},
    open::{measured_stone, recut_note},
};
use crate::{
    Error, Noted, Session, Settings, Subject,
    bake::{Bake, DEFAULT_RESOLUTION, RESOLUTIONS},
    files::guard::key,
    options::{Setting, Stage, Surroundings},
    task::{Steps, Task},
};
use anyhow::{Context, Result, ensure};
use gemcube_core::internal::{SceneInternals, ShotInternals, public};
pub use gemcube_export::bakes::{cubemap::Layout as CubeLayout, handedness::NegatedAxis};
use gemcube_export::{
    bakes::{
        cubemap::Format,
        manifest::{self, Manifest},
        preview,
    },
    images::picture,
    output,
};
use gemcube_measure::leak::Leak;
use gemcube_model::{
    ErrorKind::BadValue,
    Scene,
    options::within,
    stone_optics,
    wording::{how_to_get_a_stone, setting},
};
use gemcube_render::ShapeBake;
use glam::DVec3;
use std::{
    collections::HashSet,
    fmt,
    path::{Path, PathBuf},
    sync::Arc,
};

const PROBES_EXTENSION: &str = "surroundings.bin";
/// The material settings that change a stone's shape, whether a part is a stone, or how much a stone leaks.
pub(super) const SHAPING: [&str; 5] = ["gem", "own-gem", "ior", "part-gem", "part-metal"];

/// An operation that writes the cubemap (.ktx2, .dds, .exr or .png) of each distinct stone shape.
///
/// Several shapes go to OUT.0.ktx2, OUT.1.ktx2 and so on. For anything but one plain stone in KTX2, a manifest ties
/// each stone to its bake.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Baking {
    /// The file to write. Its extension picks the format.
    pub output: PathBuf,
    /// The width of a cubemap face, in texels.
    pub resolution: u32,
    /// Whether to compress a .ktx2 with Zstandard.
    pub compresses: bool,
    /// Where the faces lie in an .exr or a .png.
    pub layout: Option<CubeLayout>,
    /// The axis of a mesh that a left-handed engine negates. If one is given, the mirror image is baked.
    pub left_handed: Option<NegatedAxis>,
    /// Where to write a PNG preview of the unfolded cube.
    pub preview: Option<PathBuf>,
    /// Whether to also write each stone's visibility probe: what the stone sees of the piece around it.
    pub with_surroundings: bool,
    /// Where to write the tinted shadow and caustic (.exr or .hdr) of each shape's first stone.
    pub caustic: Option<PathBuf>,
    /// The direction toward the light that casts it, in the scene's space.
    pub toward_light: DVec3,
}

/// What [`Baking`] has written. Its `Display` is for people.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct BakeReport {
    /// The input's path or name, as it was given.
    pub input: String,
    /// The width of a cubemap face, in texels.
    pub resolution: u32,
    /// The baked shapes, one for each cubemap file.
    pub shapes: Vec<BakedShape>,
    /// The manifest's file, if there is one.
    pub manifest: Option<String>,
    /// The file of visibility probes, if there is one.
    pub surroundings: Option<String>,
}

/// One shape's bake, and how good it is.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct BakedShape {
    /// The file that the bake was written to.
    pub file: String,
    /// The shape's name.
    pub name: String,
    /// The shape's centre of mass, in the space that the shape was baked in.
    pub centre: DVec3,
    /// The distance from `centre` to the farthest vertex, in the space that the shape was baked in.
    pub radius: f64,
    /// The percentage of test paths that the bake gets right.
    pub paths_right: f32,
    /// Whether enough test paths are right for the `auto` tracer to use the bake.
    pub passes_its_test: bool,
    /// The percentage of face-up rays that leave downward, each followed only to its first way out. Light Return's
    /// leakage differs, since it follows all the light.
    pub rays_lost_downward: f32,
    /// For a cut that leaks, a lowered critical angle that stops most of the leak, in degrees.
    pub suggested_critical_angle: Option<f32>,
    /// The shape's shadow and caustic, if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caustic: Option<Caustic>,
}

impl Baking {
    /// A bake to `output`, at the default resolution.
    pub fn to(output: impl Into<PathBuf>) -> Self {
        let (compresses, layout, left_handed, preview, with_surroundings) = Default::default();
        Self {
            output: output.into(),
            resolution: DEFAULT_RESOLUTION,
            compresses,
            layout,
            left_handed,
            preview,
            with_surroundings,
            caustic: None,
            toward_light: DVec3::new(1.0, 2.0, 1.0),
        }
    }

    fn format(&self) -> Result<Format> {
        Format::of(&self.output, self.compresses, self.layout)
    }
}

impl Steps for Baking {
    type Report = BakeReport;

    fn adjust(&self, _: &Path, settings: &mut Settings) {
        super::keep_places(settings, true);
    }

    fn uses(&self, setting: &Setting) -> bool {
        let key = setting.key.as_str();
        matches!(setting.stage, Stage::Reading | Stage::Cut)
            || SHAPING.contains(&key)
            || self.caustic.is_some() && TINTING.contains(&key)
    }

    fn patterns(&self, _: &Settings) -> Result<Vec<PathBuf>> {
        self.format()?;
        within("resolution", [self.resolution], RESOLUTIONS)?;
        ensure!(!self.with_surroundings || self.left_handed.is_none(), "surroundings cannot be baked left-handed");
        self.preview.iter().try_for_each(|preview| output::require_extension(preview, &["png"]))?;
        let is_apart = self.preview.as_deref().map(key) != Some(key(&self.output));
        ensure!(is_apart, "{} names the bake's own file: give it another name", setting("preview"));
        self.caustic.iter().try_for_each(|path| caustic::check(path, &self.output, self.toward_light))?;
        Ok([self.output.clone()].into_iter().chain(self.preview.clone()).chain(self.caustic.clone()).collect())
    }

    /// Refuses numbered names that may collide: `ring.glb` may give `ring.0.ktx2`, as `ring.0.glb` does.
    fn check_together(&self, outputs: &[&Path]) -> Result<()> {
        let planned: HashSet<String> = outputs.iter().map(|path| key(path)).collect();
        for path in outputs.iter().filter(|path| output::extension(&path.with_extension("")).parse::<usize>().is_ok()) {
            let plain = path.with_extension("").with_extension(output::extension(path));
            let (numbered, whole) = (path.display(), plain.display());
            ensure!(!planned.contains(&key(&plain)), "{numbered} could also be a shape of {whole}: rename one input");
        }
        Ok(())
    }

    fn work(&self, task: &mut Task) -> Result<BakeReport> {
        task.scene = super::open::with_clear_stones(&task.scene, task.settings)
            .with_context(|| format!("cannot bake {}", task.input()))?;
        let (format, input, scene) = (self.format()?, task.input(), task.scene.model().clone());
        ensure!(!scene.shapes.is_empty(), "{input} has no stone to bake. {}", how_to_get_a_stone());
        task.notes.extend(recut_note(task.subject, &task.scene, task.settings));
        let scene = match self.left_handed {
            Some(axis) => axis.stones_of(&scene)?.into(),
            None => scene,
        };
        let (renderer, count) = (task.session.renderer()?, scene.shapes.len());
        let manifest_path = manifest_path(&task.outputs[0]);
        let had_manifest = manifest::bake_files(&manifest_path).is_ok();

        let mut files = output::Together::default();
        let (mut paths, mut shapes) = (Vec::new(), Vec::new());
        for (number, shape) in scene.shapes.iter().enumerate() {
            let bake =
                renderer.bake_mesh(&shape.mesh, self.resolution).with_context(|| format!("cannot bake {input}"))?;
            let path = numbered(&task.outputs[0], number, count);
            files.add(&path, &format.bytes(&bake)?)?;
            if let Some(preview) = task.outputs.get(1).filter(|_| self.preview.is_some()) {
                files.add(&numbered(preview, number, count), &picture::png(&preview::unfolded(&bake))?)?;
            }
            shapes.push(BakedShape::new(
                (&scene, task.settings),
                number,
                &ShapeBake::from_saved(Arc::new(bake)),
                &path,
            ));
            if let Some(path) = task.outputs.last().filter(|_| self.caustic.is_some()) {
                let stones = (&**task.scene.model(), &task.settings.materials);
                shapes[number].caustic =
                    Caustic::add(&mut files, &numbered(path, number, count), stones, number, self.toward_light)?;
            }
            paths.push(path);
            task.session.progress(&input, (number + 1) as f32 / count as f32);
        }
        let (probes_path, mut probes) = (manifest_path.with_extension(PROBES_EXTENSION), None);
        if self.with_surroundings {
            let mut settings = task.settings.clone();
            (settings.light, settings.backdrop, settings.tracing) = Default::default();
            settings.tracing.surroundings = Surroundings::Baked;
            probes = task.prepare(renderer, &settings)?.drawing().read_probes()?;
            match &probes {
                Some(saved) => files.add(&probes_path, &saved.to_bytes())?,
                None => task.notes.push(format!("{input} is a loose stone, which has no surroundings to bake")),
            }
        }
        let surroundings = probes.as_ref().map(|saved| (probes_path.as_path(), saved));
        let manifest = Manifest::of(&scene, &paths, format, self.left_handed, surroundings);
        if let Some(manifest) = &manifest {
            let path = manifest_path.display();
            ensure!(
                had_manifest || !manifest_path.exists(),
                "the manifest would overwrite {path}, which is not one: choose another output name"
            );
            files.add(&manifest_path, &serde_json::to_vec_pretty(manifest)?)?;
        }
        let is_manifest_stale = had_manifest && manifest.is_none();
        if is_manifest_stale {
            task.may_remove(&manifest_path)?;
        }
        task.commit(files)?;
        if is_manifest_stale {
            std::fs::remove_file(&manifest_path)?;
            task.notes
                .push(format!("{}, the manifest of the bake that was replaced, is removed", manifest_path.display()));
        }
        let leftovers = [task.outputs[0].clone(), numbered(&task.outputs[0], if count > 1 { count } else { 0 }, 2)];
        let leftovers = leftovers.iter().filter(|path| !paths.contains(path) && path.exists());
        let unused = |path: &PathBuf| format!("{} is an older file, and no part of this bake", path.display());
        task.notes.extend(leftovers.map(unused));
        let manifest = manifest.map(|_| manifest_path.display().to_string());
        let surroundings = probes.map(|_| probes_path.display().to_string());
        Ok(BakeReport { input, resolution: self.resolution, shapes, manifest, surroundings })
    }
}

impl Session {
    /// Bakes one stone in memory, as [`Baking`] does to a file: the stone of `part`, or else the largest.
    pub fn bake_stone(
        &self,
        subject: &Subject,
        settings: &Settings,
        part: Option<&str>,
        resolution: u32,
    ) -> Result<Noted<Bake>, Error> {
        let Noted { value: scene, notes } = crate::open(subject, settings)?;
        let stone = public(BadValue, || measured_stone(&scene, settings, part))?;
        let bake = self.renderer()?.bake_mesh(&stone.shape.mesh, resolution)?;
        Ok(Noted::new(bake, notes.into_iter().chain(recut_note(subject, &scene, settings))))
    }
}

fn manifest_path(output: &Path) -> PathBuf {
    // Each format has its own manifest, or baking to a second format would replace the first one's.
    if output::extension(output) == "ktx2" {
        output.with_extension("json")
    } else {
        output.with_added_extension("json")
    }
}

fn numbered(path: &Path, shape: usize, shapes: usize) -> PathBuf {
    if shapes == 1 { path.into() } else { path.with_extension(format!("{shape}.{}", output::extension(path))) }
}

impl BakedShape {
    fn new((scene, settings): (&Scene, &Settings), number: usize, bake: &ShapeBake, path: &Path) -> Self {
        let (shape, stone) = (&scene.shapes[number], scene.stones.iter().position(|stone| stone.shape == number));
        let leak = Leak::of(shape, stone.map_or(1.0, |stone| stone_optics(scene, &settings.materials)[stone].ior.y));
        Self {
            file: path.display().to_string(),
            name: shape.name.clone(),
            centre: shape.mesh.centre(),
            radius: shape.mesh.radius(),
            paths_right: 100.0 * bake.share_right(shape),
            passes_its_test: bake.passes_its_test(shape),
            rays_lost_downward: 100.0 * leak.share,
            suggested_critical_angle: leak.suggested_critical_angle,
            caustic: None,
        }
    }

    fn lines(&self) -> impl Iterator<Item = String> {
        let approximate =
            "  Its centre cannot see all of this shape, so the bake is only approximate: `exact` draws it truly.";
        let leaks = self.suggested_critical_angle.map(|degrees| {
            let (lost, remedy) = (self.rays_lost_downward, setting("critical-angle"));
            format!("  This cut leaks: {lost:.0}% of face-up rays leave downward. {remedy} {degrees} would keep most of them in.")
        });
        let first = format!("{}: {:?}, {:.1}% of test paths right", self.file, self.name, self.paths_right);
        let caustic = self.caustic.as_ref().map(|caustic| format!("{}: its shadow and caustic", caustic.file));
        [Some(first), (!self.passes_its_test).then(|| approximate.into()), leaks, caustic].into_iter().flatten()
    }
}

impl fmt::Display for BakeReport {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let manifest =
            self.manifest.iter().map(|path| format!("{path}: the manifest, which ties each stone to its bake"));
        let probes = self.surroundings.iter().map(|path| format!("{path}: what each stone sees around it"));
        out.write_str(
            &self
                .shapes
                .iter()
                .flat_map(BakedShape::lines)
                .chain(manifest)
                .chain(probes)
                .collect::<Vec<_>>()
                .join("\n"),
        )
    }
}
