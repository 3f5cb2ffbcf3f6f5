//! What the user names as an input: a model, a faceting design, or something built in.

use crate::{
    cut::{BuiltIn, CATALOGUE, Design, Proportions, Scaling},
    design,
    import::{self, Model},
    ring,
    scene::{Gem, GemMaterial, Scene, Shape},
    settings::{Cut, Grade, Settings},
};
use anyhow::{Result, bail};
use std::{path::Path, sync::Arc};

pub enum Subject {
    Cut(&'static BuiltIn),
    /// The sample ring, set with this cut.
    Ring(&'static BuiltIn),
    Design(Design),
    File(Box<Model>),
}

impl Subject {
    /// The file extensions that [`Self::open`] reads, in lower case.
    pub fn extensions() -> Vec<&'static str> {
        [import::EXTENSIONS, design::EXTENSIONS].concat()
    }

    /// The inputs that need no file.
    pub fn names() -> Vec<&'static str> {
        CATALOGUE.iter().map(|cut| cut.name).chain([ring::NAME]).collect()
    }

    /// An existing file wins over a built-in name.
    pub fn open(input: &Path) -> Result<Self> {
        if let Some(cut) = BuiltIn::named(&input.to_string_lossy()).filter(|_| !input.is_file()) {
            return Ok(Self::Cut(cut));
        }
        if input.as_os_str().eq_ignore_ascii_case(ring::NAME) && !input.is_file() {
            return Ok(Self::Ring(&CATALOGUE[0]));
        }
        let extension = input.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        if !input.exists() && extension.is_empty() {
            bail!(
                "{} is neither a file nor a built-in cut; the cuts are {}",
                input.display(),
                Self::names().join(", ")
            );
        }
        if input.is_file() && !Self::extensions().contains(&extension.as_str()) {
            bail!("cannot open {}: its extension is not one of .{}", input.display(), Self::extensions().join(", ."));
        }
        if design::EXTENSIONS.contains(&extension.as_str()) {
            return design::open(input).map(Self::Design);
        }
        Ok(Self::File(Box::new(Model::open(input)?)))
    }

    /// Cheap enough to call again whenever the settings change.
    pub fn scene(&self, settings: &Settings) -> Result<Scene> {
        if settings.tracing.showpiece {
            return crate::showpiece::scene();
        }
        let cut = &settings.cut;
        let mut scene = match self {
            Self::Cut(built_in) => scene_of(&built_in.design(cut)?)?,
            Self::Ring(built_in) => ring::scene(built_in.design(cut)?.shape()?),
            Self::Design(design) => scene_of(&recut(design, cut)?)?,
            Self::File(model) => with_angles(model.scene(&settings.parts.roles())?, cut)?,
        };
        scene.notes.extend(self.ignored(cut, &scene).map(|flags| format!("{flags}; it has no effect here")));
        Ok(scene)
    }

    /// The tiers of a cut or a design, as the settings have it. A model has none.
    pub fn design(&self, cut: &Cut) -> Result<Option<Design>> {
        match self {
            Self::Cut(built_in) | Self::Ring(built_in) => built_in.design(cut).map(Some),
            Self::Design(design) => recut(design, cut).map(Some),
            Self::File(_) => Ok(None),
        }
    }

    /// Its own table, girdle, stars and lower halves, where settings can change them.
    pub fn proportions(&self) -> Cut {
        if let Self::Cut(built_in) | Self::Ring(built_in) = self { built_in.proportions() } else { Cut::default() }
    }

    pub fn takes_a_cut_grade(&self) -> bool {
        matches!(self, Self::Cut(built_in) | Self::Ring(built_in) if built_in.takes_a_cut_grade())
    }

    pub fn takes_a_symmetry_grade(&self) -> bool {
        !matches!(self, Self::File(_))
    }

    /// The settings that were given but cannot apply.
    fn ignored(&self, cut: &Cut, scene: &Scene) -> impl Iterator<Item = &'static str> + use<> {
        let lacks = |angle: fn(Proportions) -> Option<f64>| {
            scene.shapes.iter().all(|shape| shape.corner_normals.is_some() || angle(Proportions::of(shape)).is_none())
        };
        let faults = [
            (
                cut.table.or(cut.girdle).or(cut.star).or(cut.lower_half).is_some()
                    && self.proportions().table.is_none(),
                "each of --table, --girdle, --star and --lower-half is for the built-in brilliants",
            ),
            (
                cut.cut_grade != Grade::Excellent && !self.takes_a_cut_grade(),
                "--cut-grade is for the built-in cuts other than the rose, the heart and the Platonic solids",
            ),
            (cut.symmetry != Grade::Excellent && !self.takes_a_symmetry_grade(), "--symmetry is for cuts and designs"),
            (cut.crown_angle.is_some() && lacks(|own| own.crown_angle), "--crown-angle needs a faceted crown"),
            (
                cut.pavilion_angle.is_some() && lacks(|own| own.pavilion_angle),
                "--pavilion-angle needs a faceted pavilion",
            ),
        ];
        faults.into_iter().filter_map(|(applies, fault)| applies.then_some(fault))
    }
}

fn recut(design: &Design, cut: &Cut) -> Result<Design> {
    Ok(design.clone().with_angles(cut)?.with_symmetry(cut.symmetry))
}

/// A design keeps its own index, and takes the rest from the gem nearest to that.
fn scene_of(design: &Design) -> Result<Scene> {
    let material =
        design.ior.map_or_else(GemMaterial::diamond, |ior| GemMaterial { ior, ..Gem::nearest(ior).material() });
    let mut scene = Scene::of_stone(design.shape()?, material);
    let idle: Vec<&str> = design.idle_tiers(&scene.shapes[0]).map(|tier| tier.name.as_str()).collect();
    if !idle.is_empty() {
        scene.notes.push(format!("these tiers leave no facet on the finished stone: {idle:?}"));
    }
    Ok(scene)
}

fn with_angles(mut scene: Scene, cut: &Cut) -> Result<Scene> {
    let is_wanted = cut.crown_angle.or(cut.pavilion_angle).is_some();
    let is_faceted = |shape: &&mut Arc<Shape>| is_wanted && shape.corner_normals.is_none();
    for shape in scene.shapes.iter_mut().filter(is_faceted) {
        *shape = Scaling::to_angles(&Proportions::of(shape), cut.crown_angle, cut.pavilion_angle).shape(shape)?.into();
    }
    Ok(scene)
}
