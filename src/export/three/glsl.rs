//! The page's shaders: our own passes translated, each followed by a few lines of WebGL plumbing.

use crate::{
    export::shaders::{Language, Wgsl},
    render::{handover, shader::Variant},
};
use anyhow::Result;

/// WebGL has no cube arrays.
const ONE_BAKE: &str = "@group(3) @binding(0) var normals: texture_cube<f32>;
    fn baked_texel(direction: vec3f) -> vec4f { return textureSampleLevel(normals, nearest_sampler, direction, 0.0); }";
/// The page's film is a texture that holds means, and not a buffer of sums.
const FILM_TEXTURE: &str = "@group(3) @binding(0) var means: texture_2d<f32>;
    fn exposed(pixel: vec2u) -> vec4f { return textureLoad(means, pixel, 0) * vec4f(vec3f(develop.exposure), 1.0); }";

macro_rules! plumbing {
    ($($file:literal),*) => { concat!($(include_str!(concat!("../../../engines/three/shaders/", $file))),*) };
}

pub const VERTEX: &str = plumbing!("mesh.vert");

fn shading(variant: Variant, function: &str) -> Result<String> {
    Language::Glsl.library(Wgsl(handover::shade_source(variant)).replacing(ONE_BAKE)?, &[function], &[])
}

pub fn stone(variant: Variant) -> Result<String> {
    Ok(shading(variant, "shade_stone")? + plumbing!("light.frag", "stone.frag"))
}

pub fn prop(variant: Variant) -> Result<String> {
    Ok(shading(variant, "shade_prop")? + plumbing!("light.frag", "prop.frag"))
}

pub fn background(variant: Variant) -> Result<String> {
    Ok(shading(variant, "behind")? + plumbing!("light.frag", "background.frag"))
}

fn developing(functions: &[&str]) -> Result<String> {
    Language::Glsl.library(Wgsl(handover::develop_source()).without_stages().replacing(FILM_TEXTURE)?, functions, &[])
}

pub fn develop() -> Result<String> {
    Ok(developing(&["highlights", "blur", "glint", "picture"])? + plumbing!("develop.frag"))
}

pub fn glint_corners() -> Result<String> {
    Ok(developing(&["glint_corner"])? + plumbing!("glints.vert"))
}
