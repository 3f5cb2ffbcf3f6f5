//! A folder for a Unity project: the mesh, the bakes, a shader, materials and import settings.
//!
//! Unity negates x as it imports the mesh. Each stone's material undoes that on the way to its unit
//! space, so the bakes stay right-handed.

mod assets;
mod obj;

use crate::{
    kit::{Kit, filled},
    shaders::{self, Inclusions, Language, Layouts, leaves},
    textures::{StoneLight, facet_table},
};
use anyhow::{Context, Result};
use assets::{Assets, CUBEMAP, DATA_TEXTURE, Material, STANDARD_SHADER};
use gemcube_bake::{DEFAULT_RESOLUTION, cube};
use gemcube_core::internal::{SceneInternals, SettingsInternals, ShotInternals};
use gemcube_core::{Renderer, Scene, Settings};
use gemcube_export::bakes::{
    cubemap::{self, Layout},
    handedness::NegatedAxis,
};
use gemcube_model::{options::Tracer, prop_surfaces};
use gemcube_render::{Portable, ShapeBake};
use gemcube_shaders::inclusion_rows;
use glam::{DMat4, Vec3, Vec4};
use image::{ImageFormat, imageops};
use serde_json::Value;
use std::sync::Arc;

/// In the order of the shader's `_Tracer` list.
const TRACERS: [Tracer; 3] = [Tracer::Baked, Tracer::Distance, Tracer::Cheap];
const INCLUDE_IMPORTER: &str = "ShaderIncludeImporter:\n  externalObjects: {}\n";

/// `seed` makes the assets' GUIDs.
pub fn kit(renderer: &Renderer, scene: &Scene, settings: &Settings, seed: &str) -> Result<Kit> {
    let (shot, scene) = (renderer.prepare(scene, &settings.without_surroundings())?, scene.model());
    let portable = Portable::new(shot.drawing(), DEFAULT_RESOLUTION)?;
    let mut assets = Assets { kit: Kit::default(), seed: seed.into() };
    for tracer in TRACERS {
        let code = shaders::light_loop(&portable, tracer, Language::Hlsl, Inclusions::FromHost)?;
        assets.add(&format!("gem_{tracer}.hlsl"), code, INCLUDE_IMPORTER);
    }
    let layouts = Layouts::new()?;
    let optics = portable.materials().iter().map(|own| layouts.material(own)).collect::<Result<Vec<Value>>>()?;
    let shader = add_shader(&mut assets, optics.first().context("it has no stone")?);
    let (environment, light) = add_environment(&mut assets, &StoneLight::of(&portable, settings)?, settings)?;

    let mut bakes = Vec::new();
    for (number, shape) in scene.shapes.iter().enumerate() {
        let bake = Arc::new(renderer.bake_mesh(&shape.mesh, DEFAULT_RESOLUTION)?);
        if shape.corner_normals.is_some() || !ShapeBake::from_saved(bake.clone()).passes_its_test(shape) {
            assets
                .kit
                .notes
                .push(format!("shape {:?}: its bake is only approximate, and Unity has no `exact`", shape.name));
        }
        let (name, facets) = (format!("Bakes/shape{number}"), bake.facets());
        let (table, sizes) = facet_table(&inclusion_rows(shape, settings.materials.clarity), facets)?;
        // Unity counts rows from the bottom.
        let table = cubemap::encoded(imageops::flip_vertical(&table), ImageFormat::OpenExr)?;
        let textures = [
            (
                "_Normals",
                assets.add_texture(&format!("{name}.exr"), cubemap::exr(&bake, Layout::Strip)?, CUBEMAP, false),
            ),
            ("_Facets", assets.add_texture(&format!("{name}-facets.exr"), table, DATA_TEXTURE, false)),
            ("_Environment", environment.clone()),
        ];
        bakes.push((textures, [("_FacetSizes".into(), sizes), ("_Cleft".into(), facets.cleft().extend(0.0))]));
    }

    let tracer = shaders::walk_for(settings.tracing.tracer)?;
    let mut remaps = String::new();
    for (number, (stone, optics)) in scene.stones.iter().zip(&optics).enumerate() {
        let (textures, facets) = bakes[stone.shape].clone();
        let rows = DMat4::from(scene.world_from_unit(stone).inverse() * NegatedAxis::X.mirror()).as_mat4();
        let placement = [0, 1, 2].map(|row| (format!("_UnitFromMesh{row}"), rows.row(row)));
        let optics = properties(optics).into_iter().map(|property| (property.name, property.value));
        let material = Material {
            keyword: format!("_TRACER_{tracer}").to_uppercase(),
            textures: textures.into(),
            floats: vec![("_Tracer", TRACERS.iter().position(|&known| known == tracer).unwrap_or(0) as f32)],
            vectors: placement.into_iter().chain(facets).chain(light.clone()).chain(optics).collect(),
        };
        remaps += &assets.add_material(&format!("stone{number}"), &shader, material);
    }
    for (number, surface) in prop_surfaces(scene, &settings.materials).into_iter().enumerate() {
        // Unity keeps a material's colours in sRGB.
        let colour =
            surface.base_colour.map(|c| if c < 0.003_130_8 { 12.92 * c } else { 1.055 * c.powf(1.0 / 2.4) - 0.055 });
        let material = Material {
            floats: vec![("_Metallic", surface.metallic), ("_Glossiness", 1.0 - surface.roughness)],
            vectors: vec![("_Color".into(), colour.extend(1.0))],
            ..Material::default()
        };
        remaps += &assets.add_material(&format!("prop{number}"), STANDARD_SHADER, material);
    }
    let (obj, mtl) = obj::files(scene)?;
    assets.add("model.obj", obj, &filled(include_str!("../../unity/model.meta"), &[("remaps", &remaps)]));
    assets.kit.add("model.mtl", mtl);
    Ok(assets.kit)
}

/// A field of the optics, as a property of a material.
struct Property {
    name: String,
    path: String,
    value: Vec4,
    length: usize,
}

fn properties(optics: &Value) -> Vec<Property> {
    let property = |(path, numbers): (String, Vec<serde_json::Number>)| Property {
        name: format!("_Optics{}", path.replace(['.', '['], "_").replace(']', "")),
        value: [0, 1, 2, 3].map(|i| numbers.get(i).and_then(|number| number.as_f64()).unwrap_or(0.0) as f32).into(),
        length: numbers.len(),
        path,
    };
    leaves(optics).into_iter().map(property).collect()
}

/// Adds `Stone.shader` and `Stone.hlsl`. Returns the reference to the shader's asset.
fn add_shader(assets: &mut Assets, optics: &Value) -> String {
    let lines = |line: &dyn Fn(&Property) -> String| properties(optics).iter().map(line).collect::<Vec<_>>().join("\n");
    let declarations = lines(&|property| format!("float4 {};", property.name));
    let assignments =
        lines(&|Property { name, path, length, .. }| format!("    optics{path} = {name}.{};", &"xyzw"[..*length]));
    let fields = [("declarations", &declarations[..]), ("assignments", &assignments)];
    assets.add("Stone.hlsl", filled(include_str!("../../unity/Stone.hlsl"), &fields), INCLUDE_IMPORTER);
    let listed = lines(&|Property { name, path, value: v, .. }| {
        format!("        {name} (\"{}\", Vector) = ({}, {}, {}, {})", &path[1..], v.x, v.y, v.z, v.w)
    });
    // Unity identifies a shader by name, so each kit's is unique. The GUID's digits separate seeds that read alike.
    let readable = assets.seed.replace(|letter: char| !letter.is_ascii_alphanumeric(), " ");
    let name = format!("{} {}", readable.trim(), &assets.guid("Stone.shader")[..8]);
    let shader = filled(include_str!("../../unity/Stone.shader"), &[("properties", &listed), ("name", &name)]);
    let guid = assets.add("Stone.shader", shader, "ShaderImporter:\n  externalObjects: {}\n");
    format!("{{fileID: 4800000, guid: {guid}, type: 3}}")
}

/// Adds the environment, rotated and mirrored into Unity's world so that it also serves as a skybox. Returns the
/// reference to its asset, and the material properties that go with it.
fn add_environment(
    assets: &mut Assets,
    light: &StoneLight,
    settings: &Settings,
) -> Result<(String, Vec<(String, Vec4)>)> {
    let mirrored = |texel| light.toward(cube::direction(texel, light.size()) * Vec3::new(-1.0, 1.0, 1.0));
    let texels = (0..cube::texel_count(light.size())).map(|texel| mirrored(texel).extend(1.0).to_array());
    let exr = cubemap::encoded(Layout::Strip.picture(light.size(), texels), ImageFormat::OpenExr)?;
    let factors = Vec3::splat(settings.developing.exposure.exp2()).extend(light.follows_camera().into());
    Ok((assets.add_texture("Environment.exr", exr, CUBEMAP, true), vec![("_Light".into(), factors)]))
}
