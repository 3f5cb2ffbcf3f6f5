//! PLY, text and binary: one mesh, with its normals and its vertex or face colours.

use super::material::{Material, from_srgb};
use super::source::{Primitive, Source};
use super::words::first_word;
use super::{grid, polygon};
use crate::{file, folder::Folder, limits};
use anyhow::{Context, Result, anyhow, ensure};
use glam::{DVec3, Vec3};
use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{ElementDef, Encoding, Property, PropertyAccess, PropertyAccessResult};
use std::io::Read;

const END_OF_HEADER: &[u8] = b"end_header";
const HEADER_WORDS: [&str; 5] = ["ply", "format", "comment", "element", "property"];

/// An element of any kind, with the properties that are drawn.
#[derive(Default)]
struct PlyElement {
    position: DVec3,
    normal: Vec3,
    /// sRGB, from 0 to 1.
    colour: Vec3,
    /// A face's vertex indices; `None` if one is negative.
    corners: Option<Box<[u32]>>,
}

impl PropertyAccess for PlyElement {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        let value = property.to_f32_lossy().unwrap_or(f32::NAN);
        let place = |names: [&str; 3]| names.iter().position(|&own| own == name.trim_start_matches("diffuse_"));
        if let Some(axis) = place(["x", "y", "z"]) {
            self.position[axis] = if let Property::Double(exact) = property { exact } else { value.into() };
        } else if let Some(axis) = place(["nx", "ny", "nz"]) {
            self.normal[axis] = value;
        } else if let Some(channel) = place(["red", "green", "blue"]).or(place(["r", "g", "b"])) {
            self.colour[channel] = match property {
                Property::Float(_) | Property::Double(_) => value,
                Property::UShort(_) => value / 65535.0,
                _ => value / 255.0,
            };
        } else if matches!(name, "vertex_indices" | "vertex_index") {
            self.corners = property.to_u32_list().map(Into::into);
        }
        PropertyAccessResult::Set
    }
}

pub(super) fn read(bytes: &[u8], _folder: &Folder) -> Result<Source> {
    let end = bytes.windows(END_OF_HEADER.len()).take(1 << 20).position(|word| word == END_OF_HEADER);
    let (header, body) = bytes.split_at(end.context("it is cut off, or not a PLY file: it has no `end_header`")?);
    // Comments come in any encoding, and old exporters leave out the word `comment`.
    let is_known = |line: &&str| HEADER_WORDS.contains(&first_word(line).0);
    let header =
        file::text(header).lines().filter(is_known).map(|line| format!("{}\n", line.trim())).collect::<String>();
    let damaged = |error| {
        anyhow!("it is damaged or cut off: {}", file::printable(format!("{error}").lines().next().unwrap_or_default()))
    };
    let (parser, mut reader) = (Parser::<PlyElement>::new(), Reader::new(header.as_bytes().chain(body)));
    let header = parser.read_header(&mut reader).map_err(damaged)?;

    let (mut vertices, mut faces) = (Vec::new(), Vec::new());
    for element in header.elements.values() {
        limits::TRIANGLES.check(element.count as u64 / if element.name == "face" { 1 } else { 3 })?;
        let (count, name) = (element.count, file::printable(&element.name));
        ensure!(count <= body.len(), "it is cut off: its header counts {count} of `{name}`");
        let rows = parser.read_payload_for_element(&mut reader, element, &header).map_err(damaged)?;
        match element.name.as_str() {
            "vertex" => vertices = rows,
            "face" => faces = rows,
            _ => {}
        }
    }
    ensure!(!faces.is_empty(), "it has points or strips but no faces: export it as a mesh of triangles");
    let has = |element: &str, property: &str| {
        let has = |own: &ElementDef| own.properties.keys().any(|key| key.trim_start_matches("diffuse_") == property);
        header.elements.get(element).is_some_and(has)
    };
    ensure!(["x", "y", "z"].iter().all(|axis| has("vertex", axis)), "its vertices lack x, y or z");

    let mut source = Source { materials: vec![Material::default()], ..Source::default() };
    let mut primitive = Primitive { mesh: source.add_mesh(""), ..Primitive::default() };
    primitive.positions = vertices.iter().map(|vertex| vertex.position).collect();
    primitive.check_positions()?;
    if has("vertex", "nx") {
        primitive.normals = vertices.iter().map(|vertex| vertex.normal).collect();
    }
    let (has_face_colours, has_vertex_colours) =
        (has("face", "red") || has("face", "r"), has("vertex", "red") || has("vertex", "r"));
    // Some exporters write floating-point colours up to 255.
    let full = if vertices.iter().chain(&faces).any(|row| row.colour.max_element() > 2.0) { 255.0 } else { 1.0 };
    for (number, face) in faces.iter().enumerate() {
        let exists = |corners: &&[u32]| corners.iter().all(|&vertex| (vertex as usize) < vertices.len());
        let corners = face.corners.as_deref().filter(exists);
        let corners = corners.with_context(|| format!("face {number} has a vertex index that is out of range"))?;
        primitive.triangles.extend(polygon::triangles(corners, &primitive.positions)?);
        limits::TRIANGLES.check(primitive.triangles.len() as u64)?;
        if has_face_colours {
            primitive.colours.resize(primitive.triangles.len(), from_srgb(face.colour / full));
        }
    }
    if has_vertex_colours && !has_face_colours {
        primitive.colour_by_vertex(|vertex| from_srgb(vertices[vertex].colour / full));
    }
    if header.encoding == Encoding::Ascii {
        primitive.grid_step = grid::decimal_step(&primitive.positions);
    }
    if header.comments.iter().any(|comment| comment.starts_with("TextureFile")) {
        source.note("its texture is skipped");
    }
    source.primitives.push(primitive);
    Ok(source)
}
