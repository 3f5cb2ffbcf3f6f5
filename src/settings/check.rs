//! The one place where settings are held to their ranges, whether they came from flags or a preset.

use super::{Ior, Settings, Triple};
use crate::scene::{GEMS, Gem, METALS, Metal};
use anyhow::{Result, anyhow, ensure};
use std::{fmt::Display, ops::RangeInclusive};

pub const MAX_BOUNCES: u32 = 64;
const MAX_SAMPLES: u32 = 65_536;
const MAX_SIDE: u32 = 32_768;
const MAX_PIXELS: u64 = 1 << 28;

impl Settings {
    /// Refuses a value that is out of range or unknown, naming its flag.
    pub fn check(&self) -> Result<()> {
        let Self { tracing, stones, parts, light, camera, picture, .. } = self;
        self.cut.check()?;
        within("bounces", [tracing.bounces], 0..=MAX_BOUNCES)?;
        within("critical-angle", tracing.critical_angle, 0.0..=90.0)?;

        let channels = |ior| match ior {
            Ior::Single(ior) => [ior; 3],
            Ior::PerChannel(ior) => ior.to_array(),
        };
        within("ior", stones.ior.into_iter().flat_map(channels), 1.0..=5.0)?;
        within("dispersion", stones.dispersion, 0.0..=1.0)?;
        within("absorption", stones.absorption.iter().flat_map(|Triple(channels)| channels.to_array()), 0.0..=1e9)?;
        for name in stones.gem.iter().chain(parts.part_gem.iter().map(|choice| &choice.name)) {
            gem_named(name)?;
        }
        for name in parts.metal.iter().chain(parts.part_metal.iter().map(|choice| &choice.name)) {
            metal_named(name)?;
        }

        within("env-rotation", [light.env_rotation], -3600.0..=3600.0)?;
        within("env-gain", [light.env_gain], 0.0..=1e6)?;
        within("temperature", light.temperature, 1000.0..=40_000.0)?;

        ensure!(!camera.view.is_empty(), "--view names no view");
        within("margin", [camera.margin], 0.0..=0.45)?;
        within("fov", [camera.fov], 0.01..=170.0)?;
        ensure!(camera.eye.is_none() || camera.eye != camera.target, "--eye and --target are the same point");
        ensure!(camera.up.is_none_or(|Triple(up)| up.try_normalize().is_some()), "--up has no length");

        let size = picture.size.0;
        within("size", size.to_array(), 1..=MAX_SIDE)?;
        ensure!(
            size.as_u64vec2().element_product() <= MAX_PIXELS,
            "--size {} is past the limit of {MAX_PIXELS} pixels",
            picture.size
        );
        within("samples", [picture.samples], 1..=MAX_SAMPLES)?;
        within("exposure", [picture.exposure], -20.0..=20.0)?;
        within("glints", [picture.glints], 0.0..=10.0)?;
        within("shadow", [picture.shadow], 0.0..=1.0)?;
        within("bloom", [picture.bloom], 0.0..=10.0)
    }
}

pub fn within<T: PartialOrd + Display>(
    flag: &str,
    values: impl IntoIterator<Item = T>,
    range: RangeInclusive<T>,
) -> Result<()> {
    for value in values {
        ensure!(range.contains(&value), "--{flag} {value} is out of range: use {} to {}", range.start(), range.end());
    }
    Ok(())
}

pub fn gem_named(name: &str) -> Result<&'static Gem> {
    Gem::named(name).ok_or_else(|| unknown("gem", name, GEMS.iter().map(|gem| gem.name)))
}

pub fn metal_named(name: &str) -> Result<&'static Metal> {
    Metal::named(name).ok_or_else(|| unknown("metal", name, METALS.iter().map(|metal| metal.name)))
}

fn unknown(kind: &str, name: &str, known: impl Iterator<Item = &'static str>) -> anyhow::Error {
    anyhow!("there is no {kind} called `{name}`; the {kind}s are {}", known.collect::<Vec<_>>().join(", "))
}
