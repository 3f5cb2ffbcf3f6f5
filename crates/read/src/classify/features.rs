//! What is known of a solid in one of its placements, before the costly step of building its body.

use super::backdrop;
use super::hints::Hints;
use super::names::NamedAs;
use super::outline;
use crate::formats::material::{is_warm, saturation};
use crate::formats::source::{Placement, Source};
use crate::topology::solid::Solid;
use glam::{DVec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

/// Only this many of the largest panes and faces are tried as a watch's glass and its dial.
const MAX_PANES: usize = 64;

#[derive(Default)]
pub(crate) struct Features {
    pub solid: usize,
    pub placement: usize,
    /// The primitive that has most of the solid's triangles.
    pub primitive: usize,
    pub material: usize,
    /// A number for the solid's layer or group or, failing those, its mesh.
    pub group: usize,
    pub triangle_count: usize,
    pub area_in_mesh: f64,
    pub area_in_world: f64,
    /// The centre of a bounding sphere, in the world.
    pub middle: DVec3,
    pub radius: f64,
    pub is_backdrop: bool,
    pub is_thin: bool,
    /// Whether the solid encloses no volume, or is a speck beside its neighbours.
    pub is_flat: bool,
    /// Whether the solid is closed, and neither a ring nor a cup.
    pub is_compact: bool,
    /// Whether the solid is a shell with one wide opening, as a cabochon with no back is.
    pub is_open_dome: bool,
    /// Whether the solid is thin and clear, and lies over an opaque face of about its size.
    pub covers_a_dial: bool,
    /// Whether the file has just one solid, placed once, that is neither flat nor a backdrop.
    pub is_only_solid: bool,
    pub named_as: Option<NamedAs>,
    /// Whether the solid is named as metal by its node or its mesh, and not only by its material.
    pub is_itself_named_metal: bool,
    pub is_named_opaque_gem: bool,
    pub group_is_named_stone: bool,
    pub group_is_named_metal: bool,
    pub is_blended: bool,
    pub has_gem_colour: bool,
    /// Whether the material is a white, glossy dielectric, in a file that also has a metallic one.
    pub is_pearl_white: bool,
    pub is_given_opaque: bool,
    /// The extension by which any of the solid's materials transmits light.
    pub refracts_by: Option<&'static str>,
    pub material_is_see_through: bool,
    /// Whether the file describes the material, and does not only name it.
    pub material_is_defined: bool,
    /// Whether the solid has a material, if only by name.
    pub material_is_chosen: bool,
    pub material_is_named_metal: bool,
    /// Whether the solid's primitive also has a ring or a setting, so that its name and material are about the whole jewel.
    pub marks_metal_too: bool,
    /// Whether any solid in the file has a material that refracts.
    pub file_marks_stones: bool,
    /// This field and the next two are filled in only after the other solids are judged.
    pub material_is_on_metal: bool,
    pub is_post: bool,
    pub is_held: bool,
}

impl Features {
    /// Whether the solid is taken for a stone whatever its silhouette and name, unless its body shows otherwise.
    pub fn is_presumed_stone(&self) -> bool {
        self.refracts_by.is_some() || self.is_only_solid || self.is_open_dome && self.is_marked_stone()
    }

    pub fn is_marked_stone(&self) -> bool {
        self.refracts_by.is_some() || self.material_is_see_through || self.is_named_stone()
    }

    pub fn is_named_metal(&self) -> bool {
        self.named_as == Some(NamedAs::Metal)
    }

    pub fn is_named_stone(&self) -> bool {
        self.named_as == Some(NamedAs::Stone)
    }
}

/// The features of every solid in every placement, ordered by solid and then by placement.
pub(super) fn measure(source: &Source, solids: &[Solid], hints: &Hints) -> Vec<Features> {
    let outlines = outline::measure(source, solids);
    let backdrops = backdrop::find(source, solids, &outlines, hints);
    // Metal passes no light, but `metallicFactor` is 1 on many stones. So it is believed only of a material that is also
    // on a ring or a setting.
    let hollow = solids.iter().zip(&outlines).filter(|(_, own)| !(own.is_compact || own.is_flat || own.is_open_dome));
    let on_metal: FxHashSet<usize> =
        hollow.map(|(solid, _)| solid.material()).filter(|&own| source.materials[own].may_be_metal()).collect();
    let refracts_by = |solid: &Solid| {
        let materials = solid.patches.iter().map(|patch| patch.material);
        materials.filter(|own| !on_metal.contains(own)).find_map(|own| source.materials[own].refracts_by)
    };
    let has_metallic = solids.iter().any(|solid| source.materials[solid.material()].surface.metallic >= 0.5);
    let file_marks_stones = solids.iter().any(|solid| refracts_by(solid).is_some());

    let (mut features, mut groups) = (Vec::new(), FxHashMap::default());
    for (index, (solid, outline)) in solids.iter().zip(outlines).enumerate() {
        let (primitive, triangle_count, refracts_by) =
            (solid.primitive(source), solid.triangle_count(), refracts_by(solid));
        let material = &source.materials[solid.material()];
        for (placement, Placement { group, world_from_mesh, .. }) in solid.placements(source).iter().enumerate() {
            let (hint, matrix, next_group) = (hints.of(primitive, placement), world_from_mesh.matrix3, groups.len());
            let [of_material, own, of_group] = hints.by_source(primitive, placement).map(|hint| hint.named_as);
            features.push(Features {
                solid: index,
                placement,
                primitive: solid.patches[0].primitive,
                material: solid.material(),
                group: *groups.entry((group, group.is_empty().then_some(primitive.mesh))).or_insert(next_group),
                triangle_count,
                area_in_mesh: outline.area,
                area_in_world: outline.area * matrix.determinant().abs().cbrt().powi(2),
                middle: world_from_mesh.transform_point3(outline.middle),
                radius: outline.radius * (0..3).map(|axis| matrix.col(axis).length()).fold(0.0, f64::max),
                is_backdrop: backdrops[features.len()],
                is_flat: outline.is_flat,
                is_thin: outline.is_thin,
                is_compact: outline.is_compact,
                is_open_dome: outline.is_open_dome,
                named_as: hint.named_as,
                is_itself_named_metal: own == Some(NamedAs::Metal) && of_material != Some(NamedAs::Stone),
                is_named_opaque_gem: hint.is_opaque_gem && hint.gem.is_none(),
                group_is_named_stone: of_group == Some(NamedAs::Stone),
                group_is_named_metal: of_group == Some(NamedAs::Metal),
                refracts_by,
                is_blended: material.surface.opacity.is_some(),
                has_gem_colour: is_gem_colour(material.body_colour.unwrap_or(material.surface.base_colour)),
                is_pearl_white: has_metallic && material.is_pearl_white() && hint.named_as.is_none(),
                is_given_opaque: material.is_given_opaque,
                material_is_see_through: material.see_through,
                material_is_defined: material.defined,
                material_is_chosen: material.defined || !material.name.is_empty(),
                material_is_named_metal: of_material == Some(NamedAs::Metal),
                file_marks_stones,
                ..Features::default()
            });
        }
    }
    if features.iter().filter(|one| !one.is_flat && !one.is_backdrop).count() == 1 {
        features.iter_mut().for_each(|one| one.is_only_solid = true);
    }
    let hollow = features.iter().filter(|one| !(one.is_compact || one.is_flat || one.is_open_dome));
    let with_metal: FxHashSet<usize> = hollow.map(|one| one.primitive).collect();
    features.iter_mut().for_each(|one| one.marks_metal_too = with_metal.contains(&one.primitive));
    mark_glass_over_dials(&mut features);
    features
}

fn mark_glass_over_dials(features: &mut [Features]) {
    let is_clear = |one: &Features| one.refracts_by.is_some() || one.material_is_see_through;
    let largest = |wanted: &dyn Fn(&Features) -> bool| {
        let mut found: Vec<usize> =
            (0..features.len()).filter(|&at| !features[at].is_backdrop && wanted(&features[at])).collect();
        found.sort_by(|&a, &b| features[b].radius.total_cmp(&features[a].radius));
        found.truncate(MAX_PANES);
        found
    };
    let (panes, dials) = (
        largest(&|one| one.is_thin && is_clear(one)),
        largest(&|one| (one.is_flat || one.is_thin && one.is_compact) && !is_clear(one)),
    );
    for pane in panes {
        let Features { middle, radius, .. } = features[pane];
        let is_under = |dial: &Features| {
            (0.7..1.3).contains(&(dial.radius / radius)) && dial.middle.distance(middle) < 0.4 * radius
        };
        features[pane].covers_a_dial = dials.iter().any(|&dial| is_under(&features[dial]));
    }
}

/// Whether a colour is one that no metal has. Gold and copper are saturated too, but warm.
fn is_gem_colour(colour: Vec3) -> bool {
    saturation(colour) > 0.5 && !is_warm(colour)
}
