//! A folder for the web: a page with its own WebGL 2 viewer, and a module for three.js scenes.
//! Both read `scene.json` and run the same generated shaders.

mod glsl;
mod pack;
mod poster;

use super::{
    gltf,
    kit::{Kit, filled},
    shaders::Layouts,
};
use crate::{
    environment::{Environment, Purpose},
    render::{
        ShapeBake, Shot, Stage,
        handover::{self, Packed},
        shader::Variant,
    },
    scene::{Camera, GroundShadow, Scene},
    settings::Settings,
};
use anyhow::Result;
use gemcube_bake::{DEFAULT_RESOLUTION, FacetMap};
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;

const VERSION: u32 = 1;
/// What the folder may weigh beyond the model.
const BUDGET: usize = 1_500_000;
/// What the bakes leave for each environment.
const RESERVE: usize = 250_000;
/// The page refines a still picture up to this many samples.
const MOST_SAMPLES: u32 = 64;
/// Light keeps seven bits of mantissa, so it is within 0.4%.
const DROPPED_LIGHT_BITS: u32 = 3;
const ENVIRONMENT_SIZES: std::ops::RangeInclusive<u32> = 64..=512;

macro_rules! scripts {
    ($($file:literal),*) => { [$(($file, include_str!(concat!("../../../engines/three/", $file)))),*] };
}
const SCRIPTS: [(&str, &str); 10] = scripts![
    "gemcube.js",
    "kit.js",
    "model.js",
    "matrix.js",
    "page.js",
    "orbit.js",
    "viewer.js",
    "darkroom.js",
    "occluders.js",
    "gl.js"
];

/// `title` names the page. The stage's bakes may be made smaller.
pub fn kit(stage: &mut Stage, settings: &Settings, title: &str) -> Result<Kit> {
    let mut kit = Kit::default();
    SCRIPTS.into_iter().for_each(|(name, script)| kit.add(name, script));
    let camera = Camera::new(&stage.scene, &settings.camera, settings.picture.size.aspect());
    let poster = poster::render(stage, settings, &camera)?;
    let title = title.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    let fields = [("title", &title[..]), ("poster", poster.name), ("surround", &poster.surround)];
    kit.add("index.html", filled(include_str!("../../../engines/three/index.html"), &fields));
    kit.add(poster.name, poster.bytes);

    let bakes = add_bakes(&mut kit, stage, settings)?;
    let (scene, shot) = (&stage.scene, Shot::new(stage, settings)?);
    let (centre, radius) = scene.bounds();
    let mut description = json!({
        "version": VERSION,
        "bounds": { "centre": centre, "radius": radius },
        "camera": {
            "eye": camera.eye, "target": camera.target, "up": camera.up, "right": camera.world_from_camera().x_axis,
            "fov": camera.fov_degrees, "aspect": settings.picture.size.aspect(),
        },
        "bakes": bakes,
        "look": add_look(&mut kit, scene, &shot)?,
    });
    if settings.picture.shadow > 0.0 {
        let darkness = GroundShadow::of(scene).darkness;
        kit.add("shadow.bin", pack::deflated(&darkness)?);
        description["shadowSize"] = darkness.width().into();
    }
    // The rest of the description and the list of files are a few hundred bytes each.
    let budget = BUDGET.saturating_sub(description.to_string().len() + 4000);
    let light = &settings.light;
    let environment =
        Environment::open_for(&light.env, Purpose::Stones { head_shadow: light.head_shadow != Some(false) })?;
    if !scene.props.is_empty() && (environment.room.is_some() || light.metal_env.is_some()) {
        let metal = Environment::open_for(light.metal_env.as_ref().unwrap_or(&light.env), Purpose::Metal)?;
        let share = budget.min(kit.bytes() + RESERVE);
        description["metalEnvironment"] = add_environment(&mut kit, "metal-environment.bin", &metal, share)?;
    }
    description["environment"] = add_environment(&mut kit, "environment.bin", &environment, budget)?;
    kit.add("scene.json", description.to_string());

    kit.notes.extend(shot.notes);
    if kit.bytes() > BUDGET {
        let (megabytes, shapes) = (kit.bytes() as f64 / 1e6, scene.shapes.len());
        kit.notes.push(format!("with {shapes} distinct shapes, the page weighs {megabytes:.1} MB beyond its model"));
    }
    kit.add("model.glb", gltf::glb(scene, settings)?);
    Ok(kit)
}

/// The tracers' tables, as fine as the budget allows. A coarser facet map is as exact, and a little slower.
fn add_bakes(kit: &mut Kit, stage: &mut Stage, settings: &Settings) -> Result<Value> {
    let (scene, mut description) = (stage.scene.clone(), Value::Null);
    for width in [DEFAULT_RESOLUTION, 64, 32, 16] {
        let narrowed = |(bake, shape): (&Option<ShapeBake>, &std::sync::Arc<crate::scene::Shape>)| {
            let mut bake = bake.clone()?;
            if bake.facets.size() > width {
                bake.facets = FacetMap::no_wider_than(&shape.mesh, width);
            }
            Some(bake)
        };
        stage.set_bakes(stage.bakes().iter().zip(&scene.shapes).map(narrowed).collect());
        let Packed { rows, cells, reads_texels, .. } = handover::tables(stage, settings);
        kit.add("facets.bin", pack::deflated(&[bytemuck::cast_slice(&rows), bytemuck::cast_slice(&cells)].concat())?);
        description = json!({ "width": handover::TABLE_WIDTH, "rows": rows.len(), "cells": cells.len() });
        if reads_texels {
            let mut texels = Vec::new();
            for shape in &scene.shapes {
                texels.extend(stage.renderer.baker().bake(&shape.mesh, width)?.texels());
            }
            kit.add("normals.bin", pack::half_texels(&texels, 0)?);
            description["normals"] = json!({ "file": "normals.bin", "size": width, "droppedBits": 0 });
        }
        if kit.bytes() + 2 * RESERVE <= BUDGET {
            break;
        }
    }
    Ok(description)
}

/// The shaders and their records. Stones with equal records make one group, and so one draw.
fn add_look(kit: &mut Kit, scene: &Scene, shot: &Shot) -> Result<Value> {
    let variant = shot.variant();
    let mut groups: BTreeMap<(u32, usize, Vec<u8>), Vec<usize>> = BTreeMap::new();
    for (number, (tracer, record)) in shot.stone_records().into_iter().enumerate() {
        groups.entry((tracer, scene.stones[number].shape, record)).or_default().push(number);
    }
    let mut shaders = BTreeMap::from([
        ("mesh.vert".to_string(), glsl::VERTEX.into()),
        ("prop.frag".into(), glsl::prop(Variant { occlusion: false, ..variant })?),
        ("glints.vert".into(), glsl::glint_corners()?),
        ("background.frag".into(), glsl::background(variant)?),
        ("develop.frag".into(), glsl::develop()?),
    ]);
    if variant.occlusion {
        shaders.insert("occluded-prop.frag".into(), glsl::prop(variant)?);
    }
    let stone_shader = |tracer: u32| format!("stone{}.frag", tracer.ilog2());
    for &(tracers, ..) in groups.keys() {
        if let std::collections::btree_map::Entry::Vacant(shader) = shaders.entry(stone_shader(tracers)) {
            shader.insert(glsl::stone(Variant { tracers, ..variant })?);
        }
    }
    let layouts = Layouts::of(shot)?.spelled_as_in(shaders.values().cloned().collect());
    let group = |((tracer, shape, record), nodes): (&(u32, usize, Vec<u8>), _)| {
        let (mesh, record) = (&scene.shapes[*shape].mesh, layouts.read("Stone", record)?);
        let (shader, sphere) = (stone_shader(*tracer), mesh.centre().extend(mesh.radius()));
        Ok(json!({ "shader": shader, "shape": shape, "sphere": sphere, "record": record, "nodes": nodes }))
    };
    let light = layouts.read("View", &shot.view_record(0))?;
    let changes = |sample| {
        let view: Map<String, Value> = serde_json::from_value(layouts.read("View", &shot.view_record(sample))?)?;
        Ok(view.into_iter().filter(|(name, value)| light[name] != *value).collect())
    };
    let look = json!({
        "shaders": shaders.keys().collect::<Vec<_>>(),
        "groups": groups.iter().map(group).collect::<Result<Vec<_>>>()?,
        "samples": (0..shot.settings.picture.samples.min(MOST_SAMPLES)).map(changes).collect::<Result<Vec<Value>>>()?,
        "light": light,
        "develop": layouts.read("Develop", &shot.develop_record())?,
    });
    shaders.into_iter().for_each(|(name, code)| kit.add(format!("shaders/{name}"), code));
    Ok(look)
}

/// The sharpest level with which the kit stays within this many bytes.
fn add_environment(kit: &mut Kit, file: &str, environment: &Environment, budget: usize) -> Result<Value> {
    let mut size = environment.size.min(*ENVIRONMENT_SIZES.end());
    loop {
        let texels = &environment.levels[(environment.size / size).ilog2() as usize];
        kit.add(file, pack::half_texels(texels, DROPPED_LIGHT_BITS)?);
        if kit.bytes() <= budget || size <= *ENVIRONMENT_SIZES.start() {
            break;
        }
        size /= 2;
    }
    let follows_camera = environment.room.is_some();
    Ok(json!({ "file": file, "size": size, "droppedBits": DROPPED_LIGHT_BITS, "followsCamera": follows_camera }))
}
