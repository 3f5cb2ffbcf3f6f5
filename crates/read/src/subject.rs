//! What the user names as an input: a model, a faceting design, or something built in.

use crate::{
    changes, design,
    file::{self, SideFiles},
    folder::Folder,
    formats::{self, meshes::Meshes, source::Source},
    guard::guarded,
    model::Model,
    pieces,
};
use anyhow::{Context, Result, ensure};
use gemcube_model::{
    Absorption, Gem, Piece, SPECIES, Scene, Shape, Species,
    cut::{BuiltIn, CATALOGUE, Design, Proportions, Scaling},
    options::{Cut, Grade, Recipe},
    require, ring,
    size::Scale,
    wording::setting,
};
use glam::Vec3;
use std::{path::Path, sync::Arc};

pub enum Subject {
    Cut(&'static BuiltIn),
    /// The sample ring, set with this cut.
    Ring(&'static BuiltIn),
    Design(Box<Design>),
    File(Box<Model>),
}

impl Subject {
    /// The file extensions that [`Self::open`] reads, in lower case.
    pub fn extensions() -> Vec<&'static str> {
        [formats::extensions().as_slice(), design::EXTENSIONS].concat()
    }

    /// The inputs that need no file.
    pub fn names() -> Vec<&'static str> {
        CATALOGUE.iter().map(|cut| cut.name).chain([ring::NAME]).collect()
    }

    /// Opens a file or a built-in input. An existing file wins over a built-in name.
    pub fn open(input: &Path) -> Result<Self> {
        if let Some(cut) = BuiltIn::named(&input.to_string_lossy()).filter(|_| !file::is_file(input)) {
            return Ok(Self::Cut(cut));
        }
        if input.as_os_str().eq_ignore_ascii_case(ring::NAME) && !file::is_file(input) {
            return Ok(Self::Ring(&CATALOGUE[0]));
        }
        let (extension, names) = (file::extension(input), Self::names().join(", "));
        require!(
            input.exists() || !extension.is_empty(),
            NotFound,
            "{} is neither a file nor a built-in cut; the cuts are {names}",
            input.display()
        );
        let open = || {
            if let Some(stamp) = file::stamp(input) {
                Self::check_kind(&extension, stamp.bytes)?;
            }
            guarded(|| Self::read(input, file::read(input)?, Folder::new(input, None)))
        };
        open().with_context(|| format!("cannot open {}", input.display()))
    }

    /// Reads a model or a design from memory. The extension of `name` tells the format.
    pub fn from_bytes(name: &str, bytes: Vec<u8>, side_files: SideFiles) -> Result<Self> {
        Self::check_kind(&file::extension(name.as_ref()), bytes.len() as u64)
            .and_then(|()| guarded(|| Self::read(name.as_ref(), bytes, Folder::new(name.as_ref(), Some(side_files)))))
            .with_context(|| format!("cannot open {name}"))
    }

    /// Takes meshes from memory. `name` stands where a file's would.
    pub fn from_meshes(name: &str, meshes: Meshes) -> Result<Self> {
        let own = Folder::new(name.as_ref(), None).model_name();
        let model = guarded(|| Model::of(formats::settled(Source { name: own, ..meshes.source()? })));
        Ok(Self::File(model.with_context(|| format!("cannot use {name}"))?.into()))
    }

    fn check_kind(extension: &str, bytes: u64) -> Result<()> {
        let known = Self::extensions();
        let is_blend = cfg!(target_arch = "wasm32") && extension == "blend";
        ensure!(!is_blend, "a page cannot read a .blend: choose File > Export > glTF 2.0 in Blender, and open that");
        ensure!(known.contains(&extension), "its extension is not one of .{}", known.join(", ."));
        if design::EXTENSIONS.contains(&extension) { design::check_size(bytes) } else { Ok(()) }
    }

    fn read(name: &Path, bytes: Vec<u8>, folder: Folder) -> Result<Self> {
        file::reject_stand_in(&bytes)?;
        let extension = file::extension(name);
        if !design::EXTENSIONS.contains(&extension.as_str()) {
            return Ok(Self::File(Box::new(Model::read(bytes, &extension, folder)?)));
        }
        let design = design::read(&bytes, &extension)?;
        design.shape()?;
        Ok(Self::Design(Box::new(Design {
            name: file::printable(&name.file_stem().unwrap_or_default().to_string_lossy()),
            ..design
        })))
    }

    /// Builds the scene as it would be cast. Its edges are left for [`crate::round_edges`].
    pub fn scene(&self, recipe: &Recipe) -> Result<Scene> {
        let mut scene = self.changed(recipe)?;
        let is_recut = recipe.suited_ior.is_some() && matches!(self, Self::Cut(_) | Self::Ring(_));
        let plain = || self.changed(&Recipe { suited_ior: None, ..recipe.clone() }).map(Arc::new);
        scene.framed_as = is_recut.then(plain).transpose()?;
        Ok(recipe.opaque_gems.as_ref().and_then(|materials| scene.with_opaque_gems(materials)).unwrap_or(scene))
    }

    /// The subject's own pieces as they were modelled, with these roles for its parts.
    pub(crate) fn as_modelled(&self, recipe: &Recipe, roles: &[(String, bool)]) -> Result<Scene> {
        let cut = &recipe.cut;
        let mut scene = match self {
            Self::Cut(built_in) => scene_of(&built_in.design_for(cut, recipe.suited_ior)?)?,
            Self::Ring(built_in) => ring::scene(built_in.design_for(cut, recipe.suited_ior)?.shape()?),
            Self::Design(design) => scene_of(&recut(design, cut)?)?,
            Self::File(model) => match recipe.variant.as_ref().filter(|_| model.has_variants()) {
                Some(variant) => with_angles(model.variant_scene(variant, roles)?, cut)?,
                None => with_angles(model.scene(roles)?, cut)?,
            },
        };
        scene.scale = recipe.units.map(|units| Scale::stated(units.mm()));
        match (self, recipe.kind) {
            (Self::File(model), given) => pieces::find(&mut scene, model.name(), given),
            (_, Some(given)) => pieces::find(&mut scene, "", Some(given)),
            (_, None) => scene.pieces = vec![Piece { kind: scene.kind(), clues: vec!["given"], ..Piece::default() }],
        }
        pieces::arrange(&mut scene, recipe.pair);
        if let Some(known) = recipe.scale_to {
            let idle = || format!("{} has no effect, since {} tells the scale", setting("units"), setting("scale-to"));
            scene.notes.extend(recipe.units.map(|_| idle()));
            scene.scale = Some(Scale::giving(&scene, known)?);
        }
        Ok(scene)
    }

    /// The scene with the recipe's changes to its pieces, its stones and its metal.
    fn changed(&self, recipe: &Recipe) -> Result<Scene> {
        let cut = &recipe.cut;
        let (mut scene, added) = pieces::Added::to(self, recipe)?;
        pieces::hide_pieces(&mut scene, &recipe.hidden, added.count)?;
        if let Some(changes) = &recipe.stone_changes {
            changes::change_stones(&mut scene, recipe, changes)?;
        }
        if let Some(size) = &recipe.ring_size {
            changes::resize(&mut scene, size)?;
        }
        if recipe.parts_head_from_band {
            changes::part_head_from_band(&mut scene);
        }
        if recipe.smooth {
            crate::assemble::smoothing::smooth(&mut scene);
        } else if !recipe.keeps_facets {
            crate::assemble::smoothing::smooth_mosaics(&mut scene);
        }
        // The stones tell where the head is, and so where the text goes, before any is hidden.
        if let Some(engraving) = &recipe.engraving {
            crate::engraving::engrave(&mut scene, engraving)?;
        }
        pieces::hide_parts(&mut scene, &recipe.hidden)?;
        pieces::place_added(&mut scene, added.first);
        pieces::move_pieces(&mut scene, &recipe.moved, added.count)?;
        if recipe.variant.is_some() && scene.variants.is_empty() {
            scene.notes.push(format!("{} is for a model that has variants; it has no effect here", setting("variant")));
        }
        // A stone's new cut adds its own notes on ignored settings.
        if recipe.stone_changes.as_ref().is_none_or(|changes| changes.cuts.is_empty()) {
            scene.notes.extend(self.ignored(cut, &scene).map(|error| format!("{error}; it has no effect here")));
        }
        Ok(scene)
    }

    /// The tiers of a cut or a design, with the settings applied. A model has none.
    pub fn design(&self, Recipe { cut, suited_ior, stone_changes, .. }: &Recipe) -> Result<Option<Design>> {
        match self {
            _ if stone_changes.as_ref().is_some_and(|changes| !changes.cuts.is_empty()) => Ok(None),
            Self::Cut(built_in) | Self::Ring(built_in) => built_in.design_for(cut, *suited_ior).map(Some),
            Self::Design(design) => recut(design, cut).map(Some),
            Self::File(_) => Ok(None),
        }
    }

    /// A built-in brilliant's default table, girdle, stars and lower halves. Other inputs lack these settings.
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
    fn ignored(&self, cut: &Cut, scene: &Scene) -> impl Iterator<Item = String> + use<> {
        let lacks = |angle: fn(Proportions) -> Option<f64>| {
            scene.shapes.iter().all(|shape| shape.corner_normals.is_some() || angle(Proportions::of(shape)).is_none())
        };
        let [table, girdle, star, lower_half] = ["table", "girdle", "star", "lower-half"].map(setting);
        let errors = [
            (
                cut.table.or(cut.girdle).or(cut.star).or(cut.lower_half).is_some()
                    && self.proportions().table.is_none(),
                format!("each of {table}, {girdle}, {star} and {lower_half} is for the built-in brilliants"),
            ),
            (
                cut.cut_grade != Grade::Excellent && !self.takes_a_cut_grade(),
                setting("cut-grade")
                    + " is for the built-in cuts other than the rose, the heart and the Platonic solids",
            ),
            (
                cut.symmetry != Grade::Excellent && !self.takes_a_symmetry_grade(),
                setting("symmetry") + " is for cuts and designs",
            ),
            (
                cut.crown_angle.is_some() && lacks(|own| own.crown_angle),
                setting("crown-angle") + " needs a faceted crown",
            ),
            (
                cut.pavilion_angle.is_some() && lacks(|own| own.pavilion_angle),
                setting("pavilion-angle") + " needs a faceted pavilion",
            ),
        ];
        errors.into_iter().filter_map(|(applies, error)| applies.then_some(error))
    }
}

fn recut(design: &Design, cut: &Cut) -> Result<Design> {
    design.clone().recut(cut, Grade::Excellent)
}

/// A design's gem. An index alone gives no colour, so it is matched only to colourless gems.
fn gem_of(design: &Design) -> Gem {
    let ior = design.ior.unwrap_or(SPECIES[0].ior);
    let absorption = design.colour.map_or(Absorption::PerHalfWidth(Vec3::ZERO), Absorption::showing);
    let is_colourless = |gem: &&Species| Vec3::from(gem.absorption).max_element() < 0.02;
    let species = Species::main().filter(is_colourless).find(|gem| (gem.ior - ior).abs() < 0.03);
    let dispersion = design.dispersion.unwrap_or(species.unwrap_or(Species::nearest(ior)).dispersion);
    Species::claim(species, Gem::custom(ior, dispersion, absorption))
}

fn scene_of(design: &Design) -> Result<Scene> {
    let mut scene = Scene::of_stone(design.shape()?, gem_of(design));
    scene.notes.clone_from(&design.notes);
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
