//! A piece's metal: which alloy each prop is, and how much there is of each.

use super::volume::{self, Face, Volumes};
use gemcube_model::{Metal, Prop, Scene, options::Materials, points::corners, prop_metals};
use glam::DVec3;
use std::{cell::RefCell, collections::HashMap, sync::Arc};

/// What a metal with no name is taken for, by its colour.
const USUAL_METALS: [&str; 3] = ["yellow-gold", "white-gold", "rose-gold"];

#[derive(Clone, Copy, PartialEq, PartialOrd, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum MetalBasis {
    /// The user has chosen the metal.
    Chosen,
    /// The file's material is named as it.
    Named,
    /// The file's material has about its colour.
    Colour,
}

impl MetalBasis {
    /// The metal that a prop is weighed as while none is chosen for it, and how that is known.
    pub fn guess(scene: &Scene, prop: &Prop) -> (Metal, Self) {
        of_file(prop, [&prop.surface.name, &scene.parts[prop.part].name])
    }
}

pub struct Weighed {
    /// Each metal with its volume in cubic millimetres, the chosen ones first.
    pub metals: Vec<(Metal, MetalBasis, f64)>,
    /// The share of the volume that holes leave in doubt.
    pub doubt: f64,
}

/// The volumes that have been measured in one scene, for quoting it in many metals.
#[derive(Default)]
pub struct Weighings(RefCell<HashMap<Grouping, Volumes>>);

/// Each prop's piece, part and mesh, and the group that it is weighed in.
type Grouping = Vec<[usize; 4]>;

impl Weighed {
    pub fn of(scene: &Scene, materials: &Materials, mm_per_unit: f64, earlier: &Weighings) -> Self {
        let (is_metal, mut known) = (scene.metal_test(), HashMap::new());
        let props = scene
            .props
            .iter()
            .zip(prop_metals(scene, materials))
            .filter(|(prop, chosen)| chosen.is_some() || is_metal(prop));
        let mut own = |prop: &'_ Prop| {
            let name = [&prop.surface.name, &scene.parts[prop.part].name];
            let key = (name.map(String::clone), prop.surface.base_colour.to_array().map(f32::to_bits));
            *known.entry(key).or_insert_with(|| of_file(prop, name))
        };
        let mut props: Vec<_> = props
            .map(|(prop, chosen)| (prop, chosen.map_or_else(|| own(prop), |metal| (metal, MetalBasis::Chosen))))
            .collect();
        // An overlap counts toward the first metal, and a head is let into its band.
        let is_band =
            |prop: &Prop| scene.head_and_band.as_ref().is_some_and(|ring| ring.band.binary_search(&prop.part).is_ok());
        props.sort_by_key(|(prop, (_, basis))| (*basis as u8, is_band(prop)));

        let mut metals = Vec::<(Metal, MetalBasis)>::new();
        let grouped = props.into_iter().map(|(prop, metal)| {
            let group = metals.iter().position(|known| known.0 == metal.0).unwrap_or_else(|| {
                metals.push(metal);
                metals.len() - 1
            });
            (prop, group)
        });
        let (props, groups): (Vec<&Prop>, Vec<usize>) = grouped.unzip();
        let grouping = props
            .iter()
            .zip(&groups)
            .map(|(prop, &group)| [prop.piece, prop.part, Arc::as_ptr(&scene.meshes[prop.mesh]).addr(), group]);
        let mut earlier = earlier.0.borrow_mut();
        let volumes = earlier.entry(grouping.collect()).or_insert_with(|| volumes(scene, &props, &groups, mm_per_unit));
        let metals = metals.into_iter().zip(&volumes.of_groups).map(|((metal, basis), &mm3)| (metal, basis, mm3));
        Self { metals: metals.collect(), doubt: volumes.doubt }
    }

    pub fn volume_mm3(&self) -> f64 {
        self.metals.iter().fold(0.0, |sum, own| sum + own.2)
    }
}

fn volumes(scene: &Scene, props: &[&Prop], groups: &[usize], mm_per_unit: f64) -> Volumes {
    let (mut faces, mut shells) = (Vec::new(), HashMap::new());
    for ((prop, solid), &group) in props.iter().zip(solids(scene, props)).zip(groups) {
        let (mesh, first) = (&scene.meshes[prop.mesh], faces.len());
        let (shell_of, _) = shells.entry(prop.mesh).or_insert_with(|| gemcube_read::shells(mesh));
        faces.extend(wound(scene, prop).zip(&mesh.triangles).map(|(corners, &[vertex, ..])| Face {
            corners: corners.map(|corner| corner * mm_per_unit),
            shell: 3 * first + shell_of[vertex as usize] as usize,
            solid,
            group,
        }));
    }
    volume::union(&faces, groups.iter().max().map_or(0, |last| last + 1))
}

/// The metal that a prop's material or part is named as, or else the usual one of its colour.
fn of_file(prop: &Prop, names: [&String; 2]) -> (Metal, MetalBasis) {
    let hue = |colour: glam::Vec3| colour / colour.max_element().max(1e-3);
    let unlikeness = |metal: &Metal| hue(metal.colour()).distance(hue(prop.surface.base_colour)).to_bits();
    let by_colour =
        || USUAL_METALS.into_iter().filter_map(Metal::named).min_by_key(unlikeness).unwrap_or(gemcube_model::METALS[0]);
    names
        .into_iter()
        .find_map(|name| gemcube_read::metal_in_name(name))
        .map_or_else(|| (by_colour(), MetalBasis::Colour), |metal| (metal, MetalBasis::Named))
}

/// A prop's triangles in the world. A mirrored half is rewound, since it closes its other half only if both are wound alike.
fn wound<'a>(scene: &'a Scene, prop: &'a Prop) -> impl Iterator<Item = [DVec3; 3]> {
    let is_mirrored = prop.world_from_mesh.matrix3.determinant() < 0.0;
    scene.triangles_of(std::iter::once(prop)).map(move |[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] })
}

/// The solid that each prop is part of: its own or, if it may be a cavity, that of the prop around it.
fn solids(scene: &Scene, props: &[&Prop]) -> Vec<usize> {
    /// Bounds the search, in pairs of props.
    const MAX_TRIED: usize = 100_000_000;
    let measure = |prop: &&Prop| {
        let (low, high) = corners(wound(scene, prop).flatten());
        let cones = wound(scene, prop)
            .map(|own| own.map(|corner| corner - low.midpoint(high)))
            .map(|[a, b, c]| a.dot(b.cross(c)));
        (low, high, cones.sum::<f64>())
    };
    let measured: Vec<_> = props.iter().map(measure).collect();
    let sign = measured.iter().map(|own| own.2).sum::<f64>().signum();
    let mut solids: Vec<usize> = (0..props.len()).collect();
    let inverted = measured.iter().enumerate().filter(|(_, own)| own.2 * sign < 0.0);
    for (number, &(low, high, volume)) in inverted.take(MAX_TRIED / props.len().max(1)) {
        let holds = |&at: &usize| {
            let (around_low, around_high, around) = measured[at];
            around * sign > volume.abs() && around_low.cmplt(low).all() && around_high.cmpgt(high).all()
        };
        solids[number] =
            (0..props.len()).filter(holds).min_by_key(|&at| measured[at].2.abs().to_bits()).unwrap_or(number);
    }
    solids
}
