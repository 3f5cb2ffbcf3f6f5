//! A stage: one scene with its look, as the files that a page draws it from. Each build of each variant is one stage.

use super::{
    Page, choices, code, engraving, layout, light,
    meshes::{Meshes, StageMeshes},
    pack::Bundle,
    poster, selectors,
    site::Site,
};
use crate::shaders::Layouts;
use anyhow::Result;
use bytemuck::bytes_of;
use gemcube_bake::DEFAULT_RESOLUTION;
use gemcube_core::internal::{SceneInternals, ShotInternals};
use gemcube_core::{Renderer, Scene, Settings};
use gemcube_model::{
    self as model, Camera, GroundShadow, Surface,
    environment::Purpose,
    options::{Look, View},
};
use gemcube_render::{
    Portable,
    page::{PageScene, PieceTables, detail_record, subpixel},
};
use gemcube_shaders::{Switch, TableForm, Variant, layout::Stone};
use glam::{Vec3, Vec4};
use image::RgbaImage;
use serde_json::{Map, Value, json};
use std::{collections::HashMap, sync::Arc};
use strum::VariantArray;

/// The facet map resolutions to try, until the tables fit. A coarser map is just as exact, and a little slower.
const BAKE_WIDTHS: [u32; 4] = [DEFAULT_RESOLUTION, 64, 32, 16];
const MAX_TABLE_BYTES: usize = 350_000;
/// The budget of the props' BVH, which the page builds. A triangle takes some 100 bytes of a phone's memory.
const MAX_TREE_TRIANGLES: usize = 500_000;
/// The page refines a still picture up to this many samples.
const MAX_SAMPLES: u32 = 64;
/// The side of a prop's texture in the array that reflections sample.
const LAYER_SIDE: u32 = 256;
/// The number of surface points that the page's camera uses to keep the piece in frame.
const LANDMARKS: usize = 600;

/// Writes stages, and makes only once what they share.
pub struct Stages<'a> {
    pub site: Site,
    pub renderer: &'a Renderer,
    page: &'a Page,
    layouts: Layouts,
    meshes: Meshes,
    /// The addresses of the page's shaders, those for its surroundings, and those for three.js.
    code: HashMap<(Variant, Option<Variant>), [String; 3]>,
    /// By whether the stones are coloured, whether the metal needs its own light, and whether paths sample the lamps.
    lights: HashMap<[bool; 3], Value>,
}

impl<'a> Stages<'a> {
    pub fn new(renderer: &'a Renderer, page: &'a Page) -> Result<Self> {
        let (site, meshes, code, lights) = Default::default();
        Ok(Self { site, renderer, page, layouts: Layouts::new()?, meshes, code, lights })
    }

    /// Adds a stage's files, and returns their addresses. A list of files holds the fields of one object between them.
    pub async fn add(&mut self, scene: &Scene, settings: &Settings) -> Result<Value> {
        let (shot, model) = (self.renderer.prepare(scene, settings)?, &**scene.model());
        self.site.kit.notes.extend_from_slice(shot.notes());
        let (width, portable) = narrow_enough(shot.drawing())?;
        let mut page_scene = portable.page_scene(width, MAX_TREE_TRIANGLES, LAYER_SIDE).await?;
        let meshes = self.meshes.add(&mut self.site, model)?;
        move_onto_written_meshes(&mut page_scene, model, &meshes);
        let traced = page_scene.traced.map(|traced| traced.0);
        if traced.is_some_and(|variant| variant.has(Switch::Photons)) {
            self.site.kit.notes.push("a page casts no caustics, though its poster has them".into());
        }

        let mut tables = Bundle::default();
        let of_tables =
            json!({ "rows": tables.floats(&page_scene.rows), "cells": tables.delta_integers(&page_scene.cells, 1) });
        let stage = self.contents((scene, settings), &portable, &page_scene, &meshes)?;
        let [shaders, later_shaders, three_shaders] = self.code(&page_scene, shot.drawing().look())?;
        let surroundings = page_scene.piece.as_ref().map(surroundings).transpose()?;
        let surroundings = surroundings.map(|bytes| [self.site.add("surroundings.bin", bytes), later_shaders]);
        let (centre, radius) = model.bounds();
        Ok(json!({
            "bounds": { "centre": centre, "radius": radius },
            "stage": [self.site.add("stage.bin", stage), self.site.add("tables.bin", tables.finish(&of_tables)?)],
            "model": meshes.files,
            "shaders": shaders,
            "threeShaders": three_shaders,
            "lights": self.lights(model, settings, traced.is_some_and(|variant| variant.has(Switch::Branches)))?,
            "isColoured": model::has_coloured_stones(model, &settings.materials),
            "surroundings": surroundings.as_ref().map_or(&[][..], |files| files),
        }))
    }

    /// The bytes of `stage.bin`.
    fn contents(
        &mut self,
        (scene, settings): (&Scene, &Settings),
        portable: &Portable,
        page_scene: &PageScene,
        meshes: &StageMeshes,
    ) -> Result<Vec<u8>> {
        let (Self { site, layouts, page, .. }, mut bundle) = (self, Bundle::default());
        let (model, look) = (&**scene.model(), portable.shot.look());
        let mut contents = records(&mut bundle, layouts, portable, page_scene, settings)?;
        (contents["constants"], contents["layout"]) = (layout::constants(), layout::layout(layouts, page_scene)?);
        contents["draws"] = draws(site, layouts, (model, &meshes.names), page_scene)?.into();
        contents["instances"] = instances(&mut bundle, model, page_scene, settings);
        contents["parts"] = selectors::parts(model);
        contents["choices"] = choices::table(model, settings, &page.offers, &page_scene.conditions)?;
        contents["cameras"] = cameras(scene, settings);
        let samples = model.samples();
        let landmarks = samples.iter().step_by(samples.len() / LANDMARKS + 1);
        let landmarks: Vec<Vec3> =
            landmarks.map(|&point| page_scene.centred_from_world.transform_point3(point).as_vec3()).collect();
        contents["landmarks"] = bundle.delta_floats(&landmarks, 1e-3);
        if page_scene.variant.has(Switch::Ground) {
            let darkness = GroundShadow::of(model, look.ground).darkness;
            contents["shadow"] = json!({ "size": darkness.width(), "texels": bundle.bytes(&darkness, 1) });
        }
        if let Some(name) = settings.backdrop.backdrop.as_ref().filter(|_| !look.tracing.mode.measures()) {
            contents["backdrop"] =
                poster::add_texture(site, &*gemcube_read::open_picture(name.as_ref())?, false)?.into();
            (contents["post"]["has_backdrop"], contents["post"]["background"][3]) = (1.into(), 1.into());
        }
        if page.offers_engraving {
            contents["blank"] = engraving::blank(&mut bundle, model, settings, page_scene.centred_from_world)?;
        }
        bundle.finish(&contents)
    }

    fn code(&mut self, page_scene: &PageScene, look: &Look) -> Result<[String; 3]> {
        let variants = (page_scene.variant, page_scene.traced.map(|traced| traced.0));
        if !self.code.contains_key(&variants) {
            let (layouts, emits) = (&self.layouts, page_scene.conditions.ultraviolet != Vec3::ZERO);
            let mut add = |name, shaders: Value| anyhow::Ok(self.site.add(name, Bundle::default().finish(&shaders)?));
            let addresses = [
                add("shaders.bin", code::for_page(layouts, variants.0, look, emits)?)?,
                add("ray-shaders.bin", code::for_surroundings(layouts, variants, look, emits)?)?,
                add("three-shaders.bin", code::for_three(layouts, variants.0, look, emits)?)?,
            ];
            self.code.insert(variants, addresses);
        }
        Ok(self.code[&variants].clone())
    }

    fn lights(&mut self, scene: &model::Scene, settings: &Settings, with_lamps: bool) -> Result<Value> {
        let materials = &settings.materials;
        let key =
            [model::has_coloured_stones(scene, materials), Purpose::needs_metal_light(scene, materials), with_lamps];
        if !self.lights.contains_key(&key) {
            self.lights.insert(key, light::add(&mut self.site, scene, settings, with_lamps)?);
        }
        Ok(self.lights[&key].clone())
    }
}

/// Makes the props' placements suit the meshes that were written in place of their own.
fn move_onto_written_meshes(page_scene: &mut PageScene, scene: &model::Scene, meshes: &StageMeshes) {
    for (rows, &prop) in page_scene.placements[page_scene.stones.len()..].iter_mut().zip(&page_scene.prop_order) {
        let offset = meshes.offsets[scene.props[prop].mesh];
        rows.iter_mut().for_each(|row| row.w += row.truncate().dot(offset));
    }
}

fn narrow_enough(shot: &gemcube_render::Shot) -> Result<(u32, Portable<'_>)> {
    for width in &BAKE_WIDTHS[..BAKE_WIDTHS.len() - 1] {
        let (portable, mut bundle) = (Portable::new(shot, *width)?, Bundle::default());
        let texels = if portable.reads_texels { 6 * (width * width) as usize * shot.scene().shapes.len() } else { 0 };
        let tables = json!([bundle.floats(&portable.rows), bundle.delta_integers(&portable.cells, 1)]);
        if bundle.finish(&tables)?.len() + 3 * texels <= MAX_TABLE_BYTES {
            return Ok((*width, portable));
        }
    }
    let width = BAKE_WIDTHS[BAKE_WIDTHS.len() - 1];
    Ok((width, Portable::new(shot, width)?))
}

/// The shaders' tables and records. A record that the page edits in place comes with its fields' offsets.
fn records(
    bundle: &mut Bundle,
    layouts: &Layouts,
    portable: &Portable,
    page_scene: &PageScene,
    settings: &Settings,
) -> Result<Value> {
    let view = layouts.read("View", &portable.view_record(0))?;
    let in_pixel = if page_scene.traced.is_some() { subpixel::sobol } else { subpixel::r2 };
    let sample = |number| {
        let shifts = layouts.read("View", &portable.view_record(number))?["index_shifts"].take();
        Ok(json!({ "indexShifts": shifts, "inPixel": in_pixel(number), "onLens": subpixel::on_lens(number) }))
    };
    // A lone stone has edges to antialias, and no noise.
    let most =
        if page_scene.traced.is_some_and(|own| !own.0.has(Switch::Branches)) { MAX_SAMPLES / 2 } else { MAX_SAMPLES };
    let stones =
        page_scene.stones.iter().map(|stone| layouts.packed("Stone", bytes_of(stone))).collect::<Result<Vec<_>>>()?;
    let piece = |tables: &PieceTables| {
        anyhow::Ok(json!({
            "record": layouts.read("Piece", bytes_of(&tables.record))?,
            "rows": bundle.floats(&tables.piece_rows),
            "probeTexels": tables.probe_texels,
            "tree": tables.tree.as_ref().map(|tree| layout::tree(tree, MAX_TREE_TRIANGLES)),
            "tailBounces": page_scene.traced.map(|traced| traced.1),
        }))
    };
    let piece = page_scene.piece.as_ref().map(piece).transpose()?;
    Ok(json!({
        "tableWidth": TableForm::WIDTH,
        "piece": piece,
        "stones": {
            "numbers": bundle.floats(&stones.concat()),
            "length": layouts.packed("Stone", bytes_of(&Stone::default()))?.len(),
            "places": layouts.places("Stone")?,
            "inclusionStarts": page_scene.inclusion_starts,
        },
        "view": view,
        "packedView": { "numbers": bundle.floats(&layouts.packed("View", &portable.view_record(0))?), "places": layouts.places("View")? },
        "samples": (0..settings.sampling.at_most(most)).map(sample).collect::<Result<Vec<_>>>()?,
        "post": layouts.read("Post", &portable.post_record(&settings.developing))?,
    }))
}

fn instances(
    bundle: &mut Bundle,
    scene: &model::Scene,
    page_scene: &PageScene,
    Settings { materials, .. }: &Settings,
) -> Value {
    let named = choices::named_parts(scene, materials);
    let is_finished = |&prop: &usize| materials.finish.is_some() || named["finish"].contains(&scene.props[prop].part);
    let (stones, props, is_metal) = (page_scene.stone_order.iter(), page_scene.prop_order.iter(), scene.metal_test());
    let parts =
        stones.clone().map(|&stone| scene.stones[stone].part).chain(props.clone().map(|&prop| scene.props[prop].part));
    let nodes = stones.copied().chain(props.clone().map(|prop| scene.stones.len() + prop));
    json!({
        "placements": bundle.floats(&page_scene.placements),
        "surfaces": bundle.floats(&page_scene.props),
        "parts": parts.collect::<Vec<_>>(),
        "namedParts": named,
        "nodes": nodes.collect::<Vec<_>>(),
        "areFinished": props.clone().map(is_finished).collect::<Vec<_>>(),
        "areMetal": props.map(|&prop| is_metal(&scene.props[prop])).collect::<Vec<_>>(),
        "largestStone": scene.largest_clear_stone(materials, |_| true).and_then(|largest| page_scene.stone_order.iter().position(|&stone| stone == largest)),
    })
}

fn draws(
    site: &mut Site,
    layouts: &Layouts,
    (scene, mesh_names): (&model::Scene, &[String]),
    page_scene: &PageScene,
) -> Result<Vec<Value>> {
    let mut known = HashMap::new();
    let mut texture = |image: Option<&Arc<RgbaImage>>, is_data: bool| -> Result<Value> {
        let Some(image) = image else { return Ok(Value::Null) };
        let address =
            known.get(&Arc::as_ptr(image)).cloned().map_or_else(|| poster::add_texture(site, image, is_data), Ok)?;
        Ok(known.entry(Arc::as_ptr(image)).or_insert(address).as_str().into())
    };
    let draw = |(instances, is_mirrored): &(std::ops::Range<u32>, bool)| {
        let first = instances.start as usize;
        let mut draw = json!({ "first": first, "count": instances.len(), "isMirrored": is_mirrored });
        let Some(prop) = first.checked_sub(page_scene.stones.len()).map(|number| page_scene.prop_order[number]) else {
            draw["mesh"] = mesh_names[scene.stones[page_scene.stone_order[first]].shape].as_str().into();
            return Ok(draw);
        };
        let surface @ Surface { detail, .. } = &page_scene.surfaces[prop];
        (draw["mesh"], draw["isBackdrop"]) = (
            mesh_names[scene.shapes.len() + scene.props[prop].mesh].as_str().into(),
            scene.props[prop].is_backdrop.into(),
        );
        (draw["texture"], draw["isSeeThrough"]) =
            (texture(surface.texture.as_ref(), false)?, surface.opacity.is_some().into());
        if let Some(detail) = detail {
            let maps = [&detail.normals, &detail.finish, &detail.occlusion].map(|map| texture(map.as_ref(), true));
            draw["maps"] = maps.into_iter().collect::<Result<Value>>()?;
            draw["detail"] = layouts.read("Detail", bytes_of(&detail_record(Some(surface))))?;
        }
        Ok(draw)
    };
    page_scene.draws.iter().map(draw).collect()
}

/// The exported camera, under an empty name, and that of each view in which the piece rests on the exported ground.
fn cameras(scene: &Scene, settings: &Settings) -> Value {
    let mut cameras = Map::from_iter([(String::new(), camera(&scene.camera(settings)))]);
    let (mut settings, stance) = (settings.clone(), settings.framing.stance());
    settings.framing.forget_place();
    (settings.framing.pose, settings.framing.azimuth, settings.framing.elevation) = (stance, None, None);
    for &view in View::VARIANTS.iter().filter(|&&view| view != View::Dimensions) {
        settings.framing.view = vec![view];
        if settings.framing.stance() == stance || !settings.backdrop.has_ground() {
            cameras.insert(view.to_string(), camera(&scene.camera(&settings)));
        }
    }
    cameras.into()
}

pub fn camera(camera: &Camera) -> Value {
    json!({
        "eye": camera.eye, "target": camera.target, "up": camera.up, "right": camera.world_from_camera().x_axis,
        "fov": camera.fov_degrees, "isOrthographic": camera.orthographic, "aperture": camera.aperture, "focus": camera.focus,
        "shift": camera.shift,
    })
}

/// The stones' BLASes and the reflected textures. A page fetches them after its first frame.
fn surroundings(PieceTables { rows, layers: (texels, side), .. }: &PieceTables) -> Result<Vec<u8>> {
    let mut bundle = Bundle::default();
    let contents =
        json!({ "rows": bundle.floats::<Vec4>(rows), "layers": { "size": side, "texels": bundle.bytes(texels, 4) } });
    bundle.finish(&contents)
}
