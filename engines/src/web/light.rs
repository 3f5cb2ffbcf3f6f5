//! A page's environments.

use super::{pack::Bundle, site::Site};
use anyhow::Result;
use gemcube_core::Settings;
use gemcube_model::environment::Purpose;
use gemcube_model::{Scene, environment::Environment, has_coloured_stones};
use gemcube_read::environment;
use gemcube_render::page::LightTable;
use serde_json::{Value, json};

/// Radiance keeps seven of a half float's ten mantissa bits, so it is within 0.4%.
const DROPPED_BITS: u32 = 3;
const SIZES: std::ops::RangeInclusive<u32> = 64..=512;
const MAX_BYTES: usize = 480_000;

/// Adds the stones' environments (for a diamond and for a coloured stone) and the metal's. Each one's scale is a factor
/// on the exported `View`'s.
pub fn add(site: &mut Site, scene: &Scene, settings: &Settings, with_lamps: bool) -> Result<Value> {
    let light = &settings.light;
    let open = |(name, purpose)| environment::open(name, purpose);
    let mut add_one = |environment: &Environment, scale| add_one(site, environment, scale, with_lamps);
    let is_coloured = has_coloured_stones(scene, &settings.materials);
    let own = open(Purpose::of_stones(light, is_coloured))?;
    let mut stones = vec![add_one(&own, own.scale)?; 2];
    if own.room.is_some() && !scene.stones.is_empty() {
        stones[usize::from(!is_coloured)] = add_one(&open(Purpose::of_stones(light, !is_coloured))?, own.scale)?;
    }
    let has_own =
        Purpose::needs_metal_light(scene, &settings.materials) && own.room.is_some() || light.metal_env.is_some();
    let metal = has_own.then(|| open(Purpose::of_metal(light)).and_then(|metal| add_one(&metal, metal.scale)));
    Ok(json!({ "stones": stones, "metal": metal.transpose()? }))
}

/// Adds the environment's sharpest mip level that compresses to `MAX_BYTES`.
fn add_one(site: &mut Site, environment: &Environment, exported_scale: f32, with_lamps: bool) -> Result<Value> {
    let mut size = environment.size.min(*SIZES.end());
    loop {
        let mut bundle = Bundle::default();
        let texels = bundle.half_floats(&environment.levels[(environment.size / size).ilog2() as usize], DROPPED_BITS);
        let bytes = bundle.finish(&json!({ "size": size, "texels": texels }))?;
        if bytes.len() <= MAX_BYTES || size <= *SIZES.start() {
            return Ok(json!({
                "file": site.add("light.bin", bytes),
                "lamps": with_lamps.then(|| lamps(environment, size)).transpose()?.map(|bytes| site.add("lamps.bin", bytes)),
                "scale": environment.scale / exported_scale,
                "mean": environment.mean_texel(),
                "followsCamera": environment.room.is_some(),
            }));
        }
        size /= 2;
    }
}

/// The path tracer's table of the lamps in one mip level.
fn lamps(environment: &Environment, size: u32) -> Result<Vec<u8>> {
    // Eight bits of mantissa compress far better. Whole numbers, which name cells, stay exact.
    let rounded = |number: f32| {
        if number.fract() == 0.0 { number } else { f32::from_bits((number.to_bits() + 0x4000) & !0x7fff) }
    };
    let cells: Vec<_> =
        LightTable::of_level(environment, size).cells().into_iter().map(|cell| cell.map(rounded)).collect();
    let mut bundle = Bundle::default();
    let contents = json!({ "width": LightTable::WIDTH, "cells": bundle.floats(&cells) });
    bundle.finish(&contents)
}
