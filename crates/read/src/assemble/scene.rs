//! Makes a scene of a model's parts, once each is known to be a stone or not.

use super::appearance::{self, PropRole};
use super::parts::Parts;
use super::shapes;
use crate::classify::form::Form;
use crate::classify::names::metal_in_name;
use crate::classify::rules::WATCH_GLASS;
use crate::classify::verdict::Verdict;
use crate::formats::source::Source;
use crate::limits;
use crate::topology::body::{Body, BodyRequests};
use anyhow::Result;
use gemcube_model::{Metal, Prop, Scene, Stone, Surface, error, wording};
use glam::DAffine3;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// A prop of no more triangles than a box is a stand, and not jewellery, unless it has the jewellery's material.
pub(super) const BOX_TRIANGLES: usize = 12;
const OVERRULED: &str = "overruled";
const MAX_CLOSE_CALL_NOTES: usize = 4;

pub(crate) struct Assembler<'a> {
    pub source: &'a Source,
    pub parts: &'a Parts,
}

impl Assembler<'_> {
    pub fn scene(&self, roles: &[(String, bool)]) -> Result<Scene> {
        let found = &self.parts.list;
        let parts = found.iter().map(|found| found.part.clone()).collect();
        let mut scene = Scene {
            parts,
            notes: [&self.source.notes[..], &self.parts.notes].concat(),
            unit_mm: self.source.unit_mm,
            lacks_metal: self.source.lacks_metal,
            was_z_up: self.source.was_z_up,
            variants: self.source.variants.clone(),
            cameras: self.source.cameras.clone(),
            side_files: self.source.side_files.clone(),
            ..Scene::default()
        };
        let mut is_stone: Vec<bool> = found.iter().map(|found| found.verdict.is_stone() || found.is_milky).collect();
        for (selector, role) in roles {
            // `head` and `band` are metal already and are found later, so here they match only
            // a part of that very name. So does a piece, whose parts keep their roles.
            let is_found_later =
                gemcube_model::is_head_or_band(selector) && !role || gemcube_model::piece_number(selector).is_some();
            for part in if is_found_later { scene.parts_matching(selector) } else { scene.select_parts(selector)? } {
                is_stone[part] = *role;
                scene.parts[part].reason = format!("it was set to be {}", if *role { "a stone" } else { "no stone" });
                scene.parts[part].rule = OVERRULED;
            }
        }
        let (stones, props): (Vec<usize>, Vec<usize>) = (0..found.len()).partition(|&part| is_stone[part]);
        self.fit_forced(&stones)?;
        self.add_stones(&mut scene, &stones);
        limits::STONES.check(scene.stones.len() as u64)?;
        self.add_props(&mut scene, &props);
        let has_gems = !scene.stones.is_empty() || scene.props.iter().any(|prop| prop.surface.is_gem());
        let is_watch = found.iter().any(|found| found.part.rule == WATCH_GLASS);
        if !has_gems && !is_watch && found.iter().any(|found| found.verdict == Verdict::Unmarked) {
            scene.notes.push(format!("no part looks like a stone: {}", wording::how_to_get_a_stone()));
        }
        self.note_close_calls(&mut scene);
        Ok(scene)
    }

    /// Adds one note for each run of parts that were close calls, naming the setting that overrules the call.
    fn note_close_calls(&self, scene: &mut Scene) {
        let list = &self.parts.list;
        let close: Vec<usize> =
            (0..list.len()).filter(|&part| list[part].is_close_call && scene.parts[part].rule != OVERRULED).collect();
        let mut runs = close.chunk_by(|&a, &b| a + 1 == b && list[a].verdict.is_stone() == list[b].verdict.is_stone());
        for run in runs.by_ref().take(MAX_CLOSE_CALL_NOTES) {
            let (first, last) = (run[0], run[run.len() - 1]);
            let numbers = if first == last { first.to_string() } else { format!("{first}-{last}") };
            let (role, key) =
                if list[first].verdict.is_stone() { ("stone", "not-stone") } else { ("no stone", "stone") };
            let (name, setting) = (&list[first].part.name, wording::setting(key));
            scene.notes.push(format!("a close call: part {numbers} ({name:?}) is taken for {role}. If that is wrong, give {setting} {numbers}"));
        }
        if let more @ 1.. = runs.map(<[usize]>::len).sum::<usize>() {
            scene
                .notes
                .push(format!("{more} more parts are close calls: {} has their clues", wording::list_of_parts()));
        }
    }

    fn world_from_mesh(&self, part: usize) -> DAffine3 {
        let found = &self.parts.list[part];
        let solid = &self.parts.solids[self.parts.pieces[found.piece].solids.start];
        solid.placements(self.source)[found.placement].world_from_mesh
    }

    /// Builds the shapes of the parts that have not been stones before.
    fn fit_forced(&self, stones: &[usize]) -> Result<()> {
        let (source, solids, list) = (self.source, &self.parts.solids, &self.parts.list);
        let (mut requests, mut forced) = (BodyRequests::default(), Vec::new());
        for &part in stones.iter().filter(|&&part| list[part].fits.get().is_none()) {
            let own = self.parts.pieces[list[part].piece].solids.clone();
            let bodies = own.map(|solid| requests.add(solids, solid, self.world_from_mesh(part)));
            forced.push((part, bodies.collect::<Result<Vec<usize>>>()?));
        }
        let bodies: Vec<_> =
            requests.list.par_iter().map(|&request| Body::new(source, solids, request).map(Form::new)).collect();
        let (mut named, mut place) = (Vec::new(), vec![None; bodies.len()]);
        for (part, own) in &forced {
            let name = &list[*part].part.name;
            if let (Err(error), false) = (&bodies[own[0]], own.iter().any(|&body| bodies[body].is_ok())) {
                return Err(error!(BadValue, "part {part} ({name}) cannot be a stone: {error}"));
            }
            for (index, body) in own.iter().filter_map(|&index| Some((index, bodies[index].as_ref().ok()?))) {
                place[index].get_or_insert_with(|| {
                    named.push((body, name.as_str()));
                    named.len() - 1
                });
            }
        }
        let fits = shapes::fit(source, solids, &named);
        for (part, own) in forced {
            let own = own.iter().filter_map(|&body| Some(fits[place[body]?].clone()));
            list[part]
                .fits
                .get_or_init(|| own.map(|fit| if list[part].is_milky { fit.curved() } else { fit }).collect());
        }
        Ok(())
    }

    fn add_stones(&self, scene: &mut Scene, parts: &[usize]) {
        let mut numbers = FxHashMap::default();
        for &part in parts {
            let found = &self.parts.list[part];
            for fit in found.fits.get().into_iter().flatten() {
                scene.stones.push(Stone {
                    part,
                    piece: 0,
                    shape: number_in(&mut scene.shapes, &mut numbers, &fit.shape),
                    world_from_shape: self.world_from_mesh(part) * fit.shape_from_mesh.inverse(),
                    shape_from_mesh: fit.shape_from_mesh,
                    material: found.gem,
                });
            }
        }
    }

    fn add_props(&self, scene: &mut Scene, parts: &[usize]) {
        let (source, list) = (self.source, &self.parts.list);
        let mut pieces: Vec<usize> = parts.iter().map(|&part| list[part].piece).collect();
        pieces.dedup();
        pieces.par_iter().for_each(|&piece| _ = self.parts.props(source, piece));

        // A file that states its unit is from CAD, where a colour stands for a metal.
        let is_jewellery = source.unit_mm.is_some() || list.iter().any(|found| found.verdict.is_stone());
        let intricate = source.primitives.iter().filter(|own| own.triangles.len() > BOX_TRIANGLES);
        let on_more_than_boxes: FxHashSet<usize> = intricate.map(|own| own.material).collect();
        let has_layer_colours = is_jewellery && source.materials.iter().any(appearance::is_layer_coloured_metal);
        let by_layer = "its metal has only the colours of its layers, so it is drawn as gold";
        scene.notes.extend(has_layer_colours.then(|| by_layer.into()));
        let (mut numbers, mut surfaces) = (FxHashMap::default(), FxHashMap::default());
        for &part in parts {
            let found = &list[part];
            for prop in self.parts.props(source, found.piece) {
                let primitive = &source.primitives[prop.primitive];
                let placement = &source.meshes[primitive.mesh].placements[found.placement];
                let role = match found.verdict {
                    Verdict::Backdrop => PropRole::Backdrop,
                    _ if found.part.rule == WATCH_GLASS => PropRole::WatchGlass,
                    Verdict::OtherPart | Verdict::NoVolume if source.materials[prop.material].refracts_by.is_some() => {
                        PropRole::Pane
                    }
                    _ if has_layer_colours => PropRole::LayerColoured,
                    _ if is_jewellery && on_more_than_boxes.contains(&primitive.material) => PropRole::Jewellery,
                    _ => PropRole::Other,
                };
                let names = [found.part.name.as_str(), &placement.group];
                let surface = (surfaces.entry((prop.material, names, role))).or_insert_with(|| {
                    let material = &source.materials[prop.material];
                    let miscoloured = appearance::miscoloured_metal(material).filter(|_| role != PropRole::Backdrop);
                    let note = |metal: Metal| {
                        format!(
                            "{:?} has a colour that no metal has, so it is drawn as {}",
                            material.name,
                            metal.name()
                        )
                    };
                    scene.notes.extend(miscoloured.map(note).filter(|note| !scene.notes.contains(note)));
                    // With no material, the part's or its layer's name says which metal it is.
                    let of_metal = names.into_iter().find(|name| !material.defined && metal_in_name(name).is_some());
                    let name = of_metal.filter(|_| metal_in_name(&material.name).is_none()).unwrap_or(&material.name);
                    Surface { name: name.into(), ..appearance::on_prop(material, names, role) }
                });
                // A stone that the user has made a prop should not stay see-through.
                let opacity = surface.opacity.filter(|_| scene.parts[part].rule != OVERRULED);
                scene.props.push(Prop {
                    part,
                    piece: 0,
                    mesh: number_in(&mut scene.meshes, &mut numbers, &prop.mesh),
                    world_from_mesh: placement.world_from_mesh * DAffine3::from_translation(prop.origin),
                    surface: gemcube_model::Surface {
                        opacity,
                        detail: source.materials[prop.material].surface.detail.clone(),
                        ..surface.clone()
                    },
                    is_backdrop: role == PropRole::Backdrop,
                });
            }
        }
    }
}

/// The index of a shared item in `list`. The item is appended if it is new.
fn number_in<T>(list: &mut Vec<Arc<T>>, numbers: &mut FxHashMap<*const T, usize>, item: &Arc<T>) -> usize {
    *numbers.entry(Arc::as_ptr(item)).or_insert_with(|| {
        list.push(item.clone());
        list.len() - 1
    })
}
