//! Wavefront OBJ: each object or group is a mesh, with one primitive for each material.

use super::grid::decimal_step;
use super::material::from_srgb;
use super::source::{Primitive, Source};
use super::words::{first_word, lines, number, point};
use super::{mtl, polygon};
use crate::{file, folder::Folder, limits};
use anyhow::{Context, Result, bail, ensure};
use glam::{DVec3, Vec2, Vec3};
use rustc_hash::FxHashMap;

/// The indices of a position, a texture coordinate and a normal.
type FaceCorner = (u32, Option<u32>, Option<u32>);

#[derive(Default)]
struct Reader {
    source: Source,
    positions: Vec<DVec3>,
    /// The colour of each position, up to the last position that has one.
    colours: Vec<Vec3>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    libraries: Vec<String>,
    object: String,
    group: String,
    material: String,
    meshes: FxHashMap<(String, String), usize>,
    materials: FxHashMap<String, usize>,
    primitives: FxHashMap<(usize, usize), usize>,
    /// The primitive that faces go to, until a name changes.
    current: Option<usize>,
    vertices: FxHashMap<(u32, FaceCorner), u32>,
    triangles: u64,
}

pub(super) fn read(bytes: &[u8], folder: &Folder) -> Result<Source> {
    let text = file::text(bytes);
    ensure!(!text.trim_end_matches('\0').contains('\0'), "not an OBJ file: it is not text");
    let mut reader = Reader::default();
    let mut statement = String::new();
    for (line, number) in lines(&text).chain([("", 0)]) {
        let line = line.trim();
        if line.starts_with('#') {
            continue;
        }
        statement.push_str(line.trim_end_matches('\\'));
        if line.ends_with('\\') {
            statement.push(' ');
        } else {
            reader.statement(&statement).with_context(|| format!("line {number}"))?;
            statement.clear();
        }
    }
    let mut source = reader.source;
    for primitive in &mut source.primitives {
        primitive.check_positions()?;
        primitive.grid_step = decimal_step(&primitive.positions);
        primitive.drop_partial_attributes();
    }
    mtl::fill_in(&mut source, &reader.libraries, folder);
    Ok(source)
}

impl Reader {
    fn statement(&mut self, statement: &str) -> Result<()> {
        let (keyword, rest) = first_word(statement);
        let data = rest.split('#').next().unwrap_or_default();
        match keyword {
            "v" | "V" => self.vertex(data)?,
            "vn" | "VN" => self.normals.push(point(data)?.as_vec3()),
            "vt" | "VT" => {
                let (u, rest) = first_word(data);
                let v = rest.split_whitespace().next().map_or(Ok(0.0), number)?;
                self.uvs.push(Vec2::new(number(u)? as f32, 1.0 - v as f32));
            }
            "f" | "F" => self.face(data)?,
            _ => self.name(&keyword.to_ascii_lowercase(), rest),
        }
        let most = self.positions.len().max(self.normals.len()).max(self.uvs.len());
        limits::TRIANGLES.check(most as u64 / 3)
    }

    /// Reads a `v` line. Three numbers after the position are a colour, from 0 to 1 or from 0 to 255.
    fn vertex(&mut self, text: &str) -> Result<()> {
        let mut more = text.split_whitespace().skip(3).map(|word| word.parse().ok());
        if let [Some(red), Some(green), Some(blue)] = [(); 3].map(|()| more.next().flatten()) {
            let colour = Vec3::new(red, green, blue);
            self.colours.resize(self.positions.len(), Vec3::ONE);
            self.colours.push(from_srgb(if colour.max_element() > 1.0 { colour / 255.0 } else { colour }));
        }
        self.positions.push(point(text)?);
        Ok(())
    }

    fn name(&mut self, keyword: &str, name: &str) {
        match keyword {
            "o" => (self.object, self.group) = (file::printable(name), String::new()),
            "g" => self.group = file::printable(name),
            "usemtl" => self.material = file::printable(name),
            "mtllib" => self.libraries.push(name.into()),
            "l" | "p" => self.source.note("lines and points are skipped"),
            "curv" | "surf" => self.source.note("free-form curves and surfaces are skipped: export them as polygons"),
            _ => return,
        }
        self.current = None;
    }

    fn face(&mut self, text: &str) -> Result<()> {
        let corners: Vec<FaceCorner> = text.split_whitespace().map(|word| self.corner(word)).collect::<Result<_>>()?;
        ensure!(corners.len() >= 3, "a face has only {} corners: is the file cut off?", corners.len());
        self.triangles += corners.len() as u64 - 2;
        limits::TRIANGLES.check(self.triangles)?;

        let index = self.current.unwrap_or_else(|| self.begin_primitive());
        let primitive = &mut self.source.primitives[index];
        let mut vertex = |corner @ (position, uv, normal): FaceCorner| {
            *self.vertices.entry((index as u32, corner)).or_insert_with(|| {
                primitive.positions.push(self.positions[position as usize]);
                primitive.uvs.extend(uv.map(|i| self.uvs[i as usize]));
                primitive.normals.extend(normal.map(|i| self.normals[i as usize]));
                primitive.positions.len() as u32 - 1
            })
        };
        let vertices: Vec<u32> = corners.iter().copied().map(&mut vertex).collect();
        primitive.triangles.extend(polygon::triangles(&vertices, &primitive.positions)?);
        if !self.colours.is_empty() {
            let colour = |corner: &FaceCorner| self.colours.get(corner.0 as usize).copied().unwrap_or(Vec3::ONE);
            let mean = corners.iter().map(colour).sum::<Vec3>() / corners.len() as f32;
            primitive.colours.resize(primitive.triangles.len(), mean);
        }
        Ok(())
    }

    fn corner(&self, word: &str) -> Result<FaceCorner> {
        let mut fields = word.split('/');
        let position = resolve(fields.next().unwrap_or_default(), self.positions.len())?;
        // Some exporters number texture coordinates and normals that they never write.
        let mut optional = |count| fields.next().and_then(|field| resolve(field, count).ok());
        Ok((position, optional(self.uvs.len()), optional(self.normals.len())))
    }

    fn begin_primitive(&mut self) -> usize {
        let source = &mut self.source;
        let mesh = *self.meshes.entry((self.object.clone(), self.group.clone())).or_insert_with(|| {
            let mesh = source.add_mesh(if self.group.is_empty() { &self.object } else { &self.group });
            source.meshes[mesh].placements[0].parent_name = self.object.as_str().into();
            mesh
        });
        let material = *self.materials.entry(self.material.clone()).or_insert_with(|| {
            source.materials.push(super::material::Material { name: self.material.clone(), ..Default::default() });
            source.materials.len() - 1
        });
        *self.current.insert(*self.primitives.entry((mesh, material)).or_insert_with(|| {
            source.primitives.push(Primitive { mesh, material, ..Primitive::default() });
            source.primitives.len() - 1
        }))
    }
}

/// Converts an index to count from 0. OBJ counts from 1, or back from the last vertex so far.
fn resolve(field: &str, count: usize) -> Result<u32> {
    let Ok(index) = field.parse::<i64>() else { bail!("`{}` is not a vertex index", file::printable(field)) };
    let from_zero = if index < 0 { count as i64 + index } else { index - 1 };
    ensure!((0..count as i64).contains(&from_zero), "vertex index {index} is out of range: there are {count} so far");
    Ok(from_zero as u32)
}
