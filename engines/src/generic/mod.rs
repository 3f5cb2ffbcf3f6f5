//! A folder for any engine: the mesh, a table for each shape, the light, the tone map and the shader. It holds only what
//! `baked` reads.

mod code;

use crate::{
    kit::{Kit, filled},
    shaders::Layouts,
    textures::{StoneLight, facet_table},
};
use anyhow::{Result, ensure};
use bytemuck::bytes_of;
use gemcube_bake::{DEFAULT_RESOLUTION, FacetMap};
use gemcube_core::internal::{SceneInternals, SettingsInternals, ShotInternals};
use gemcube_core::{Renderer, Scene, Settings};
use gemcube_export::{images::radiance, models::gltf};
use gemcube_model::{stone_gems, wording::how_to_get_a_stone};
use gemcube_render::Portable;
use gemcube_shaders::inclusion_rows;
use glam::{Vec3, Vec4};
use image::Rgb32FImage;
use serde::Serialize;
use serde_json::json;
use std::{
    collections::{BTreeMap, HashMap},
    f32::consts::{PI, TAU},
};

/// The version of `kit.json`. `babylon.js` reads it.
const VERSION: u32 = 1;
const MAX_LIGHT_WIDTH: u32 = 2048;

#[derive(Serialize)]
struct Material {
    table: String,
    /// The rows that `kit.wgsl` reads, end to end.
    record: Vec<f32>,
}

pub fn kit(renderer: &Renderer, scene: &Scene, settings: &Settings) -> Result<Kit> {
    ensure!(!scene.model().stones.is_empty(), "it has no stone. {}", how_to_get_a_stone());
    let (shot, scene) = (renderer.prepare(scene, &settings.without_surroundings())?, scene.model());
    let (portable, layouts) = (Portable::new(shot.drawing(), DEFAULT_RESOLUTION)?, Layouts::new()?);
    let replaces_all: fn(&str) -> bool = |name| name.ends_with(".exr") || name.ends_with(".tres");
    let mut kit = Kit { replaces_all: Some(replaces_all), ..Kit::default() };

    let mut shape_rows = Vec::new();
    for (number, shape) in scene.shapes.iter().enumerate() {
        let (mesh, facets) = (&shape.mesh, FacetMap::new(&shape.mesh));
        if shape.corner_normals.is_some() || facets.share_of_paths_right(mesh) < FacetMap::MIN_SHARE_RIGHT {
            kit.notes.push(format!("shape {:?}: its bake is only approximate, and a kit has no `exact`", shape.name));
        }
        let (table, places) = facet_table(&inclusion_rows(shape, settings.materials.clarity), &facets)?;
        kit.add(format!("shape{number}.exr"), radiance::exr(&table)?);
        shape_rows.push([mesh.centre().extend(mesh.radius()).as_vec4(), facets.cleft().extend(0.0), places]);
    }

    let (mut materials, mut names, mut stone_names) = (BTreeMap::new(), HashMap::new(), Vec::new());
    let gems = stone_gems(scene, &settings.materials);
    for ((stone, optics), gem) in scene.stones.iter().zip(portable.materials()).zip(gems) {
        let name = format!("{}-{}", gem.name().unwrap_or("stone"), names.len());
        let name = names.entry((stone.shape, bytes_of(&optics).to_vec())).or_insert(name).clone();
        if !materials.contains_key(&name) {
            let rows = shape_rows[stone.shape].iter().flat_map(Vec4::to_array);
            let record = rows.chain(layouts.packed("Optics", bytes_of(&optics))?).collect();
            materials.insert(name.clone(), Material { table: format!("shape{}.exr", stone.shape), record });
        }
        stone_names.push(name);
    }
    kit.add("model.glb", gltf::glb_naming_stones(scene, &settings.materials, &stone_names)?);

    let light = StoneLight::of(&portable, settings)?;
    kit.add("light.hdr", radiance::hdr(&equirectangular(&light))?);
    code::add(&mut kit, &layouts, portable.variant, &settings.developing)?;
    for (name, Material { table, record }) in &materials {
        let (record, follows) = (format!("{record:?}"), light.follows_camera().to_string());
        let fields = [("table", &table[..]), ("record", record.trim_matches(['[', ']'])), ("follows", &follows)];
        kit.add(format!("{name}.tres"), filled(include_str!("../../generic/material.tres"), &fields));
    }
    let description = json!({
        "version": VERSION,
        "light": { "followsCamera": light.follows_camera(), "cubeSize": light.size().min(MAX_LIGHT_WIDTH / 4) },
        "fields": code::fields(&layouts)?.into_iter().map(|field| (field.name, [field.first, field.count])).collect::<BTreeMap<_, _>>(),
        "materials": materials,
    });
    kit.add("kit.json", description.to_string());
    Ok(kit)
}

/// In the mapping that `--env` reads.
fn equirectangular(light: &StoneLight) -> Rgb32FImage {
    let width = (4 * light.size()).min(MAX_LIGHT_WIDTH);
    Rgb32FImage::from_fn(width, width / 2, |x, y| {
        let toward = |[across, down]: [f32; 2]| {
            let (turn, polar) = (TAU * (x as f32 + across) / width as f32 - PI, TAU * (y as f32 + down) / width as f32);
            light.toward(Vec3::new(turn.cos() * polar.sin(), polar.cos(), turn.sin() * polar.sin()))
        };
        let taps = [[0.25, 0.25], [0.75, 0.25], [0.25, 0.75], [0.75, 0.75]].map(toward);
        (taps.iter().sum::<Vec3>() / 4.0).to_array().into()
    })
}

#[test]
fn the_babylon_material_reads_the_version_that_is_written() {
    assert!(include_str!("../../web/babylon.js").contains(&format!("const VERSION = {VERSION};")));
}
