//! A stage: one scene with its look, as the files that a page draws it from. Each variant of a model is one stage.

use super::{Page, choices, code, light, meshes, pack::Bundle, poster, site::Site};
use crate::shaders::Layouts;
use anyhow::Result;
use bytemuck::bytes_of;
use gemcube_bake::DEFAULT_RESOLUTION;
use gemcube_core::internal::{SceneInternals, ShotInternals};
use gemcube_core::{Renderer, Scene, Settings};
use gemcube_model::{self as model, Camera, GroundShadow, Surface, options::View, points::surface_samples};
use gemcube_render::{PageScene, PieceTables, Portable, detail_record};
use gemcube_shaders::{Switch, TableForm, layout};
use glam::{Vec3, Vec4};
use image::{RgbaImage, imageops};
use serde_json::{Map, Value, json};
use std::{collections::HashMap, sync::Arc};
use strum::VariantArray;

/// The facet map resolutions to try, until the tables fit. A coarser map is just as exact, and a little slower.
const BAKE_WIDTHS: [u32; 4] = [DEFAULT_RESOLUTION, 64, 32, 16];
const MAX_TABLE_BYTES: usize = 350_000;
/// The budget of the props' BVH, for reflections and shadows. A triangle takes some 50 bytes to download.
const MAX_TREE_TRIANGLES: usize = 60_000;
/// The page refines a still picture up to this many samples.
const MAX_SAMPLES: u32 = 64;
/// The side of a prop's texture in the array that reflections sample.
const LAYER_SIDE: u32 = 256;
/// The number of surface points that the page's camera uses to keep the piece in frame.
const LANDMARKS: usize = 600;

/// Adds a stage's files, and returns their addresses.
pub fn add(site: &mut Site, renderer: &Renderer, (scene, settings): (&Scene, &Settings), page: &Page) -> Result<Value> {
    let (shot, layouts, model) = (renderer.prepare(scene, settings)?, Layouts::new()?, &**scene.model());
    site.kit.notes.extend_from_slice(shot.notes());
    let (width, portable) = narrow_enough(shot.drawing())?;
    let (page_scene, look) = (portable.page_scene(width, MAX_TREE_TRIANGLES)?, shot.drawing().look());
    let emits = page_scene.conditions.ultraviolet != Vec3::ZERO;

    let mut bundle = Bundle::default();
    let mut contents = records(&mut bundle, &layouts, &portable, &page_scene, settings)?;
    contents["draws"] = draws(site, &layouts, model, &page_scene)?.into();
    contents["instances"] = instances(&mut bundle, model, &page_scene, settings);
    contents["parts"] = choices::parts(model);
    contents["choices"] = choices::table(model, settings, &page.offers, &page_scene.conditions)?;
    contents["cameras"] = cameras(scene, settings);
    let samples = surface_samples(|| model.prop_triangles().chain(model.stone_triangles()));
    let landmarks = samples.iter().step_by(samples.len() / LANDMARKS + 1);
    let landmarks: Vec<Vec3> =
        landmarks.map(|&point| page_scene.centred_from_world.transform_point3(point).as_vec3()).collect();
    contents["landmarks"] = bundle.delta_floats(&landmarks, 1e-3);
    if page_scene.variant.has(Switch::Ground) {
        let darkness = GroundShadow::of(model, look.ground).darkness;
        contents["shadow"] = json!({ "size": darkness.width(), "texels": bundle.bytes(&darkness, 1) });
    }
    if let Some(name) = settings.backdrop.backdrop.as_ref().filter(|_| !look.tracing.mode.measures()) {
        contents["backdrop"] = poster::add_texture(site, &*gemcube_read::open_picture(name.as_ref())?, false)?.into();
        (contents["post"]["has_backdrop"], contents["post"]["background"][3]) = (1.into(), 1.into());
    }
    let mut code = |name, shaders: Value| anyhow::Ok(site.add(name, Bundle::default().finish(&shaders)?));
    let page_code = code("shaders.bin", code::for_page(&layouts, page_scene.variant, look, emits)?)?;
    let three_code = code("three-shaders.bin", code::for_three(&layouts, page_scene.variant, look, emits)?)?;
    let (centre, radius) = model.bounds();
    Ok(json!({
        "bounds": { "centre": centre, "radius": radius },
        "stage": site.add("stage.bin", bundle.finish(&contents)?),
        "model": site.add("model.bin", meshes::bundle(model)?),
        "shaders": page_code,
        "threeShaders": three_code,
        "lights": light::add(site, model, settings)?,
        "isColoured": model::has_coloured_stones(model, &settings.materials),
        "surroundings": page_scene.piece.as_ref().map(surroundings).transpose()?.map(|bytes| site.add("surroundings.bin", bytes)),
    }))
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
    let shifts = |sample| Ok(layouts.read("View", &portable.view_record(sample))?["index_shifts"].take());
    let stones =
        page_scene.stones.iter().map(|stone| layouts.packed("Stone", bytes_of(stone))).collect::<Result<Vec<_>>>()?;
    let piece = |tables: &PieceTables| {
        anyhow::Ok(
            json!({ "record": layouts.read("Piece", bytes_of(&tables.record))?, "rows": bundle.floats(&tables.piece_rows) }),
        )
    };
    let piece = page_scene.piece.as_ref().map(piece).transpose()?;
    Ok(json!({
        "tableWidth": TableForm::WIDTH,
        "rows": bundle.floats(&page_scene.rows),
        "cells": bundle.delta_integers(&page_scene.cells, 1),
        "piece": piece,
        "stones": {
            "numbers": bundle.floats(&stones.concat()),
            "length": layouts.packed("Stone", bytes_of(&layout::Stone::default()))?.len(),
            "places": layouts.places("Stone")?,
            "inclusionStarts": page_scene.inclusion_starts,
        },
        "view": view,
        "packedView": { "numbers": bundle.floats(&layouts.packed("View", &portable.view_record(0))?), "places": layouts.places("View")? },
        "indexShifts": (0..settings.sampling.at_most(MAX_SAMPLES)).map(shifts).collect::<Result<Vec<_>>>()?,
        "post": layouts.read("Post", &portable.post_record(&settings.developing))?,
        "constants": {
            "faceUpPath": model::Absorption::FACE_UP_PATH,
            "neighbourPath": gemcube_render::NEIGHBOUR_PATH,
            "minBrilliantIor": model::cut::MIN_BRILLIANT_IOR,
        },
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

fn draws(site: &mut Site, layouts: &Layouts, scene: &model::Scene, page_scene: &PageScene) -> Result<Vec<Value>> {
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
            draw["mesh"] = scene.stones[page_scene.stone_order[first]].shape.into();
            return Ok(draw);
        };
        let surface @ Surface { detail, .. } = &page_scene.surfaces[prop];
        (draw["mesh"], draw["isBackdrop"]) =
            ((scene.shapes.len() + scene.props[prop].mesh).into(), scene.props[prop].is_backdrop.into());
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

/// The bundle of BVHs, visibility probes and reflected textures. A page fetches it after its first frame.
fn surroundings(tables: &PieceTables) -> Result<Vec<u8>> {
    let mut bundle = Bundle::default();
    let layers: Vec<u8> = tables
        .layers
        .iter()
        .flat_map(|image| imageops::thumbnail(&**image, LAYER_SIDE, LAYER_SIDE).into_raw())
        .collect();
    let contents = json!({
        "rows": bundle.floats::<Vec4>(&tables.rows),
        "probes": bundle.integers(&tables.probes),
        "layers": { "size": LAYER_SIDE, "texels": bundle.bytes(&layers, 4) },
    });
    bundle.finish(&contents)
}
