//! A Rhino file's objects and blocks, as they are stored.

use super::chunks::{Chunk, Class, Uuid};
use super::tables;
use anyhow::{Context, Result};
use glam::{DAffine3, DMat4};
use std::sync::Arc;

const TYPE: u32 = 0x8200_0071;
const CLASS: u32 = 0x2_7ffa;
const ATTRIBUTES: u32 = 0x0200_8072;
/// The types of object that have a surface: surfaces, polysurfaces, meshes, SubD and extrusions.
const SURFACES: u64 = 0x8 | 0x10 | 0x20 | 0x4_0000 | 0x4000_0000;
const INSTANCE: u64 = 0x1000;
/// An object's modes.
const HIDDEN: u8 = 1;
const IN_A_BLOCK: u8 = 3;
/// Values of `material_source`. With any other, an object's material comes from its layer.
pub(super) const FROM_OBJECT: u8 = 1;
pub(super) const FROM_PARENT: u8 = 3;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Attributes {
    pub name: Arc<str>,
    pub layer: i32,
    pub material: i32,
    pub material_source: u8,
    pub is_hidden: bool,
    /// Whether the object is in a block or on a printed page, and so not in the model by itself.
    pub is_elsewhere: bool,
}

pub(super) struct Object<'a> {
    pub id: Uuid,
    pub attributes: Attributes,
    pub content: Content<'a>,
}

pub(super) enum Content<'a> {
    /// A cursor at the object's class, which is not yet decoded.
    Surface(Chunk<'a>),
    Instance {
        block: Uuid,
        placed: DAffine3,
    },
}

pub(super) struct Definition {
    pub id: Uuid,
    pub name: Arc<str>,
    /// `None` if the objects are in another file.
    pub members: Option<Vec<Uuid>>,
}

/// Reads an object's record. Curves, points and text give `None`.
pub(super) fn object(mut record: Chunk) -> Result<Option<Object>> {
    let kind = record.chunk()?;
    if kind.code != TYPE || kind.value & (SURFACES | INSTANCE) == 0 {
        return Ok(None);
    }
    let mut class = record.again();
    record.chunk().ok().filter(|chunk| chunk.code == CLASS).context("it has no geometry")?;
    let stored = record.chunks()?.into_iter().find(|chunk| chunk.code == ATTRIBUTES);
    let (id, attributes) = stored.map(attributes).transpose()?.unwrap_or_default();
    if kind.value != INSTANCE {
        return Ok(Some(Object { id, attributes, content: Content::Surface(class) }));
    }
    let mut data = class.class()?.data;
    data.skip(1)?;
    let (block, rows) = (data.read()?, data.read::<[[f64; 4]; 4]>()?);
    data.verify()?;
    let placed = DAffine3::from_mat4(DMat4::from_cols_array_2d(&rows).transpose());
    Ok(Some(Object { id, attributes, content: Content::Instance { block, placed } }))
}

fn attributes(mut data: Chunk) -> Result<(Uuid, Attributes)> {
    let ((major, minor), id, layer) = (data.version()?, data.read()?, data.read()?);
    let (mut own, mut mode) = (Attributes { layer, material: -1, ..Attributes::default() }, 0);
    if major == 1 {
        own.material = data.read()?;
        data.skip(28)?;
        [mode, _, _, own.material_source] = data.read()?;
        own.name = data.text()?.into();
        data.text()?;
        own.is_hidden = minor >= 2 && data.list::<i32>().and_then(|_| data.flag()).is_ok_and(|is_visible| !is_visible);
    }
    // Since Rhino 5 the fields are numbered, in order, and a default one is left out.
    while major > 1 && data.peek().is_some() {
        match data.read::<u8>()? {
            1 => own.name = data.text()?.into(),
            2 => _ = data.text()?,
            3 | 6 | 7 | 10 => data.skip(4)?,
            4 => own.material = data.read()?,
            5 => _ = data.chunk()?,
            8 => data.skip(8)?,
            9 | 13..=15 | 17 => data.skip(1)?,
            11 => own.is_hidden = !data.flag()?,
            12 => mode = data.read()?,
            16 => own.material_source = data.read()?,
            18 => _ = data.list::<i32>()?,
            19 => own.is_elsewhere = data.flag()?,
            _ => break,
        }
    }
    own.is_hidden |= mode & 15 == HIDDEN;
    own.is_elsewhere |= mode & 15 == IN_A_BLOCK;
    Ok((id, own))
}

pub(super) fn definition(Class { mut data, .. }: Class) -> Result<Definition> {
    const LINKED: u32 = 3;
    let skip_texts_and_box =
        |data: &mut Chunk| (0..3).try_for_each(|_| data.text().map(drop)).and_then(|()| data.skip(48));
    // Before Rhino 6 a version comes first, where there is now a chunk.
    if data.peek() != Some(0) {
        data.skip(1)?;
        let (id, members, name) = (data.read()?, data.list()?, data.text()?.into());
        skip_texts_and_box(&mut data)?;
        let is_linked = data.read::<u32>().is_ok_and(|kind| kind == LINKED);
        return Ok(Definition { id, name, members: (!is_linked).then_some(members) });
    }
    let mut data = data.versioned()?.0;
    let (id, _, name) = tables::heading(&mut data)?;
    data.skip(4)?;
    data.chunk()?;
    skip_texts_and_box(&mut data)?;
    Ok(Definition { id, name: name.into(), members: data.flag()?.then(|| data.list()).transpose()? })
}
