//! STL, binary and text. Facet normals are ignored, since many writers leave them zero.

use super::grid::decimal_step;
use super::material::Material;
use super::source::{Primitive, Source, exact_key};
use super::words::{first_word, lines, point};
use crate::{file, folder::Folder, limits};
use anyhow::{Context, Result, bail, ensure};
use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

const HEADER_BYTES: usize = 84;
const TRIANGLE_BYTES: usize = 50;

pub(super) fn read(bytes: &[u8], _folder: &Folder) -> Result<Source> {
    let mut source = Source { materials: vec![Material::default()], ..Source::default() };
    // A binary header may start with "solid" too, but any triangle count within the limit has a
    // byte that text never has.
    let start = file::text(&bytes[..bytes.len().min(2 * HEADER_BYTES)]);
    if start.trim_start().to_ascii_lowercase().starts_with("solid") && !start.contains(['\0', '\x01']) {
        read_text(&file::text(bytes), &mut source)?;
        source.primitives.iter_mut().for_each(|primitive| primitive.grid_step = decimal_step(&primitive.positions));
    } else {
        read_binary(bytes, &mut source)?;
    }
    Ok(source)
}

fn read_binary(bytes: &[u8], source: &mut Source) -> Result<()> {
    let (header, body) = bytes.split_at_checked(HEADER_BYTES).context("not an STL file: it is too short")?;
    let count = u32::from_le_bytes(bytemuck::pod_read_unaligned(&header[80..])) as usize;
    let held = body.len() / TRIANGLE_BYTES;
    ensure!(
        count <= held,
        "it is cut off, or not an STL file: its header counts {count} triangles and it holds {held}"
    );
    // Writers that stream never go back to fill in the count.
    let count = if count == 0 { held } else { count };
    limits::TRIANGLES.check(count as u64)?;
    let mut solid = Builder::default();
    for record in body.chunks_exact(TRIANGLE_BYTES).take(count) {
        let float = |at: usize| f32::from_le_bytes(bytemuck::pod_read_unaligned(&record[at..at + 4]));
        solid.add([12, 24, 36].map(|at| Vec3::new(float(at), float(at + 4), float(at + 8)).as_dvec3()));
    }
    solid.finish("", source)
}

fn read_text(text: &str, source: &mut Source) -> Result<()> {
    let (mut solid, mut name, mut corners, mut triangles) = (Builder::default(), None, Vec::new(), 0);
    for (line, number) in lines(text) {
        let (keyword, rest) = first_word(line);
        let is = |word: &str| keyword.eq_ignore_ascii_case(word);
        let mut read_line = || {
            if is("vertex") {
                corners.push(point(rest)?);
            } else if is("endloop") {
                triangles += 1;
                limits::TRIANGLES.check(triangles)?;
                solid.add(corners[..].try_into().with_context(|| format!("a facet has {} corners", corners.len()))?);
                corners.clear();
            } else if is("solid") {
                name = Some(file::printable(rest));
            } else if is("endsolid") {
                ensure!(corners.is_empty(), "the last facet has no `endloop`");
                std::mem::take(&mut solid).finish(&name.take().unwrap_or_default(), source)?;
            } else if !["facet", "outer", "endfacet", "color", ""].into_iter().any(is) && name.is_some() {
                bail!("`{}` is not an STL keyword", file::printable(keyword));
            }
            Ok(())
        };
        read_line().with_context(|| format!("line {number}"))?;
    }
    ensure!(name.is_none() && solid.primitive.triangles.is_empty(), "the file is cut off: it ends before `endsolid`");
    Ok(())
}

/// Stores each corner once, where the file repeats it for every triangle.
#[derive(Default)]
struct Builder {
    primitive: Primitive,
    vertex_at: FxHashMap<[u64; 3], u32>,
}

impl Builder {
    fn add(&mut self, corners: [DVec3; 3]) {
        let positions = &mut self.primitive.positions;
        self.primitive.triangles.push(corners.map(|corner| {
            *self.vertex_at.entry(exact_key(corner)).or_insert_with(|| {
                positions.push(corner);
                positions.len() as u32 - 1
            })
        }));
    }

    fn finish(self, name: &str, source: &mut Source) -> Result<()> {
        self.primitive.check_positions()?;
        let mesh = source.add_mesh(name);
        source.primitives.push(Primitive { mesh, ..self.primitive });
        Ok(())
    }
}
