//! glTF 2.0, as `.gltf` or `.glb`. Only what is drawn is checked, since real files fail validation elsewhere.

mod accessor;
mod buffers;
mod document;
mod draco;
mod glossiness;
mod materials;
mod nodes;
mod primitive;

pub(super) use materials::WEBGI;

use super::source::{Source, SourceMesh};
use crate::{file, folder::Folder, limits};
use anyhow::{Context, Result, bail, ensure};
use buffers::Buffers;
use document::Document;
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value;
use std::sync::atomic::AtomicU64;

const GEOMETRY_EXTENSIONS: [&str; 6] = [
    draco::EXTENSION,
    buffers::MESHOPT[0],
    buffers::MESHOPT[1],
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
    "KHR_node_visibility",
];
/// Families of extensions that change only looks, so that a file is still right without them.
const COSMETIC_PREFIXES: [&str; 7] =
    ["KHR_materials_", "EXT_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_", "EXT_lights_", "WEBGI_"];

pub(super) fn read(bytes: &[u8], folder: &Folder) -> Result<Source> {
    let (json, bin) = unpack(bytes)?;
    let document = parse(&json)?;
    let buffers = Buffers::new(&document, bin.as_deref(), folder);
    let variants = document.extensions[materials::VARIANTS]["variants"].as_array().into_iter().flatten();
    let variants = variants.map(|variant| file::printable(variant["name"].as_str().unwrap_or_default())).collect();
    // glTF says metres, but only gemcube's own files are known to keep to that.
    let unit_mm = (document.asset["extras"]["gemcube"]["unit"] == "m").then_some(1e3);
    let mut source = Source { variants, unit_mm, ..Source::default() };
    let placements = nodes::place_meshes(&buffers, &mut source)?;

    let (mut jobs, mut stored, mut drawn) = (Vec::new(), 0u64, 0u64);
    for (index, (mesh, placements)) in document.meshes.iter().zip(placements).enumerate() {
        for primitive in mesh.primitives.iter().filter(|_| !placements.is_empty()) {
            let declared = primitive::declared_triangles(&buffers, primitive);
            let Some(triangles) = declared.with_context(|| format!("mesh {index}"))? else {
                source.note("lines and points are skipped");
                continue;
            };
            stored = stored.saturating_add(triangles);
            drawn = drawn.saturating_add(triangles.saturating_mul(placements.len() as u64));
            jobs.push((index, primitive));
        }
        if mesh.weights.iter().flatten().any(|&weight| weight != 0.0) {
            source.note("morph targets are skipped: meshes are drawn at rest");
        }
        source.meshes.push(SourceMesh { name: file::printable(mesh.name.as_deref().unwrap_or_default()), placements });
    }
    limits::TRIANGLES.check(stored).context("the accessors count too many triangles")?;
    limits::DRAWN_TRIANGLES.check(drawn)?;

    let decoded = AtomicU64::new(0);
    let read: Vec<Result<_>> = (jobs.par_iter())
        .map(|&(mesh, json)| primitive::read(&buffers, mesh, json, &decoded).with_context(|| format!("mesh {mesh}")))
        .collect();
    source.primitives = read.into_iter().collect::<Result<_>>()?;
    materials::read(&buffers, &mut source);
    Ok(source)
}

type Bytes<'a> = std::borrow::Cow<'a, [u8]>;

/// The JSON, and the binary chunk if there is one.
fn unpack(bytes: &[u8]) -> Result<(Bytes<'_>, Option<Bytes<'_>>)> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes.into(), None));
    }
    ensure!(bytes.len() >= 20, "the file is cut off inside its header");
    let [version, length] = [4, 8].map(|at| u32::from_le_bytes(bytemuck::pod_read_unaligned(&bytes[at..at + 4])));
    ensure!(version == 2, "it is glTF {version}, and only glTF 2 is read");
    ensure!(length >= 20, "its header gives an impossible length of {length} bytes");
    let Some(whole) = bytes.get(..length as usize) else {
        bail!("the file is cut off: it has {} of the {length} bytes that its header gives", bytes.len());
    };
    let glb = gltf::Glb::from_slice(whole).context("its chunks are damaged")?;
    Ok((glb.json, glb.bin))
}

fn parse(json: &[u8]) -> Result<Document> {
    #[derive(Deserialize)]
    struct Header {
        asset: Value,
    }
    let text = file::text(json);
    let text = text.trim_end_matches('\0');
    ensure!(text.trim_start().starts_with('{'), "not a glTF file: it has neither the GLB magic nor JSON");
    let leniently = |error| {
        let Ok(mut json) = serde_json::from_str(text) else { return Err(error) };
        document::make_whole_numbers_integers(&mut json);
        serde_json::from_value(json).map_err(|_| error)
    };
    let document = serde_json::from_str::<Document>(text).or_else(leniently).map_err(|error| {
        let version = serde_json::from_str::<Header>(text).map(|header| header.asset["version"].to_string());
        let cause = match version {
            Ok(version) if version.trim_start_matches('"').starts_with('1') => "it is glTF 1, and only glTF 2 is read",
            _ if error.is_eof() => "the file is cut off",
            _ => "its JSON is not valid glTF",
        };
        anyhow::anyhow!("{cause}: {}", file::printable(&error.to_string()))
    })?;
    for name in &document.extensions_required {
        ensure!(
            GEOMETRY_EXTENSIONS.contains(&name.as_str()) || COSMETIC_PREFIXES.iter().any(|p| name.starts_with(p)),
            "it requires the extension {}, which is not supported: export it again without",
            file::printable(name)
        );
    }
    Ok(document)
}
