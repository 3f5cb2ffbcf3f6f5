//! An object's triangles: its own, or the render mesh that Rhino stores with it. No NURBS is ever decoded.

use super::chunks::{Chunk, Class};
use super::{subd, tables};
use crate::formats::source::Primitive;
use crate::limits;
use anyhow::{Result, ensure};
use glam::{DVec3, Vec3};

const MESH: u32 = 0x4ed7_d4e4;
const SUBD: u32 = 0xf09b_a4d9;
const EXTRUSION: u32 = 0x36f5_3175;
/// A polysurface, under its present identifier and three older ones.
const BREPS: [u32; 4] = [0x60b5_dbc5, 0xf06f_c243, 0x0705_fdef, 0x2d4c_fedb];
/// What Rhino 5 attaches to a mesh and to an extrusion, and later versions store within them.
const DOUBLE_VERTICES: u32 = 0x17f2_4e75;
const EXTRUSION_MESHES: u32 = 0xa813_0a3e;
const RENDER_MESH: u32 = 0xf5e3_baa9;

#[derive(Default)]
pub(super) struct Meshed {
    pub primitive: Primitive,
    /// Whether some face of a polysurface has no render mesh.
    pub lacks_faces: bool,
}

pub(super) fn of(mut object: Class) -> Result<Meshed> {
    let mut meshed = Meshed::default();
    let meshes = match object.id {
        MESH => vec![Some(object)],
        SUBD => return Ok(Meshed { primitive: subd::mesh(&mut object.data)?, ..meshed }),
        EXTRUSION => vec![of_extrusion(object)?],
        id if BREPS.contains(&id) => of_faces(object.data)?,
        _ => Vec::new(),
    };
    for mesh in meshes {
        match mesh.filter(|mesh| mesh.id == MESH) {
            Some(mesh) => append(mesh, &mut meshed.primitive)?,
            None => meshed.lacks_faces = true,
        }
    }
    meshed.primitive.check_positions()?;
    meshed.primitive.drop_partial_attributes();
    Ok(meshed)
}

fn of_faces(mut brep: Chunk) -> Result<Vec<Option<Class>>> {
    let (3, 1..) = brep.version()? else { return Ok(Vec::new()) };
    // Its curves, surfaces and topology are in eight chunks, and its box follows.
    (0..8).try_for_each(|_| brep.chunk().map(drop))?;
    brep.skip(48)?;
    let (mut stored, mut meshes) = (brep.chunk()?, Vec::new());
    while stored.peek().is_some() {
        meshes.push(stored.flag()?.then(|| stored.class()).transpose()?);
    }
    Ok(meshes)
}

fn of_extrusion(mut object: Class) -> Result<Option<Class>> {
    let (mut data, minor) = object.data.versioned()?;
    if minor < 3 {
        return object.attached(EXTRUSION_MESHES).map(|mut meshes| meshes.class()).transpose();
    }
    // Its profile, and then its path, mitres and caps.
    data.chunk()?;
    data.skip(161)?;
    let (mut cache, mut best) = (data.versioned()?.0, None);
    while cache.flag()? {
        let mut item = cache.versioned()?.0;
        if item.read::<[u32; 4]>()?[0] == RENDER_MESH || best.is_none() {
            best = Some(item.class()?);
        }
    }
    Ok(best)
}

fn append(mesh: Class, primitive: &mut Primitive) -> Result<()> {
    let (attached, mut data) = (mesh.attached(DOUBLE_VERTICES), mesh.data);
    let (major, minor) = data.version()?;
    ensure!(major == 3, "its mesh is of Rhino 1");
    let [vertices, faces] = data.read::<[u32; 2]>()?;
    limits::TRIANGLES.check(primitive.triangles.len() as u64 + u64::from(faces))?;
    // Texture domains and boxes, and then the mesher's settings and four summaries of curvature.
    data.skip(148)?;
    (0..5).try_for_each(|_| data.flag()?.then(|| data.chunk()).transpose().map(drop))?;
    let width = data.read::<u32>()?;
    ensure!([1, 2, 4].contains(&width), "its faces cannot be read");
    let indices = data.bytes(4 * u64::from(width) * u64::from(faces))?.chunks(width as usize);
    let indices: Vec<u32> =
        indices.map(|at| at.iter().rev().fold(0, |sum, &byte| sum << 8 | u32::from(byte))).collect();
    ensure!(indices.iter().all(|&index| index < vertices), "a vertex index is out of range");
    if vertices == 0 {
        return Ok(());
    }
    let (singles, normals) = (data.buffer::<Vec3>()?, data.buffer::<Vec3>()?);
    ensure!(singles.len() == vertices as usize, "it lacks vertices");
    (0..2).try_for_each(|_| data.skip_buffer())?;
    let colours = data.buffer::<[u8; 4]>()?;
    let doubles = double_vertices(&mut data, minor, attached)?;
    if (5..=8).contains(&minor) {
        data.verify()?;
    }

    // A plug-in may have moved the single vertices alone.
    let agree = |(double, single): (&DVec3, &Vec3)| double.as_vec3().abs_diff_eq(*single, 1e-6 * single.length());
    let are_current = doubles.len() == singles.len() && doubles.iter().zip(&singles).all(agree);
    let positions = if are_current { doubles } else { singles.iter().map(|single| single.as_dvec3()).collect() };
    let first = primitive.positions.len() as u32;
    for &[a, b, c, d] in indices.as_chunks().0 {
        let across = |from: u32, to: u32| positions[from as usize].distance_squared(positions[to as usize]);
        // A triangle repeats its last corner, and a quad is split along its shorter diagonal.
        let halves =
            if c == d || across(a, c) <= across(b, d) { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] };
        for triangle in &halves[..if c == d { 1 } else { 2 }] {
            primitive.triangles.push(triangle.map(|vertex| first + vertex));
            if colours.len() == positions.len() {
                primitive.colours.push(triangle.iter().map(|&at| tables::linear(colours[at as usize]) / 3.0).sum());
            }
        }
    }
    primitive.positions.extend(positions);
    primitive.normals.extend(normals);
    Ok(())
}

/// The vertices in double precision, if the mesh has them. `data` is left after the mesh's last inner chunk.
fn double_vertices(data: &mut Chunk, minor: u8, attached: Option<Chunk>) -> Result<Vec<DVec3>> {
    if minor >= 5 {
        // Surface parameters and a texture mapping, each after a few flags.
        data.skip(20)?;
        data.skip_buffer()?;
        data.chunk()?;
        data.skip(3)?;
    }
    if minor >= 6 && data.flag()? {
        data.chunk()?;
    }
    if minor >= 7 && data.flag()? {
        let mut doubles = data.versioned()?.0;
        return if doubles.read::<u32>()? == 0 { Ok(Vec::new()) } else { doubles.buffer() };
    }
    let Some(mut attached) = attached else { return Ok(Vec::new()) };
    let mut doubles = attached.versioned()?.0;
    doubles.skip(16)?;
    doubles.list()
}
