//! Unity's own files: materials, and the `.meta` beside each asset that says how to import it.

use crate::kit::{Kit, filled};
use glam::Vec4;
use std::hash::BuildHasher;

pub const CUBEMAP: Kind = Kind { file_id: 8_900_000, shape: 2, format: RGBA_HALF };
pub const DATA_TEXTURE: Kind = Kind { file_id: 2_800_000, shape: 1, format: RGBA_FLOAT };
pub const STANDARD_SHADER: &str = "{fileID: 46, guid: 0000000000000000f000000000000000, type: 0}";
const RGBA_HALF: u32 = 17;
const RGBA_FLOAT: u32 = 20;

/// A kind of texture, by Unity's numbers.
pub struct Kind {
    file_id: u32,
    shape: u32,
    format: u32,
}

pub struct Assets {
    pub kit: Kit,
    /// Seeds the GUIDs, so that two kits in one project differ, and each is stable from one export to the next.
    pub seed: String,
}

#[derive(Default)]
pub struct Material {
    pub keyword: String,
    /// Each texture property's name, and the reference to its asset.
    pub textures: Vec<(&'static str, String)>,
    pub floats: Vec<(&'static str, f32)>,
    pub vectors: Vec<(String, Vec4)>,
}

impl Assets {
    pub fn guid(&self, name: &str) -> String {
        let seed = rustc_hash::FxBuildHasher.hash_one((&self.seed, name));
        format!("{:032x}", fastrand::Rng::with_seed(seed).u128(..))
    }

    /// Returns the asset's GUID.
    pub fn add(&mut self, name: &str, bytes: impl Into<Vec<u8>>, importer: &str) -> String {
        let guid = self.guid(name);
        self.kit.add(name, bytes);
        self.kit.add(format!("{name}.meta"), format!("fileFormatVersion: 2\nguid: {guid}\n{importer}"));
        guid
    }

    /// Adds a linear, uncompressed texture with no mip levels. Returns the reference to its asset.
    pub fn add_texture(&mut self, name: &str, exr: Vec<u8>, kind: Kind, is_filtered: bool) -> String {
        let [shape, format, filter] = [kind.shape, kind.format, is_filtered.into()].map(|number| number.to_string());
        let fields = [("shape", &shape[..]), ("format", &format), ("filter", &filter)];
        let guid = self.add(name, exr, &filled(include_str!("../../unity/texture.meta"), &fields));
        format!("{{fileID: {}, guid: {guid}, type: 3}}", kind.file_id)
    }

    /// Adds a material. Returns the entry of the model's import settings that assigns it to the object of this name.
    pub fn add_material(&mut self, name: &str, shader: &str, material: Material) -> String {
        let list = |entries: String| if entries.is_empty() { " []".into() } else { entries };
        let textures = material.textures.iter().map(|(name, texture)| {
            let placement = "m_Scale: {x: 1, y: 1}\n        m_Offset: {x: 0, y: 0}";
            format!("\n    - {name}:\n        m_Texture: {texture}\n        {placement}")
        });
        let floats = material.floats.iter().map(|(name, value)| format!("\n    - {name}: {value}"));
        let vectors = (material.vectors.iter())
            .map(|(name, v)| format!("\n    - {name}: {{r: {}, g: {}, b: {}, a: {}}}", v.x, v.y, v.z, v.w));
        let fields = [
            ("name", name),
            ("shader", shader),
            ("keyword", &material.keyword),
            ("textures", &list(textures.collect())),
            ("floats", &list(floats.collect())),
            ("vectors", &list(vectors.collect())),
        ];
        let text = filled(include_str!("../../unity/material.mat"), &fields);
        let importer = "NativeFormatImporter:\n  mainObjectFileID: 2100000\n";
        let guid = self.add(&format!("Materials/{name}.mat"), text, importer);
        filled(include_str!("../../unity/remap.meta"), &[("name", name), ("guid", &guid)])
    }
}
