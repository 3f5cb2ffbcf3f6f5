//! Rhino's `.3dm`: meshes, SubD, and the render meshes that Rhino stores with polysurfaces and extrusions.
//!
//! Most of a file is NURBS, which is of no use here. Passing over it is what makes a large file quick to open.

mod blocks;
mod chunks;
mod losses;
mod meshes;
mod objects;
mod subd;
mod tables;

use super::material::Material;
use super::source::{Primitive, Source, SourceMesh};
use crate::folder::Folder;
use crate::limits;
use anyhow::{Context, Result, ensure};
use blocks::Group;
use chunks::{Chunk, Class};
use losses::{Loss, Losses};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::atomic::{AtomicU64, Ordering};

const HEADER: &[u8] = b"3D Geometry File Format ";
const END_OF_FILE: u32 = 0x7fff;
/// The type of each table that is read, and of its records.
const UNITS: [u32; 2] = [0x1000_0015, 0x2000_8031];
const MATERIALS: [u32; 2] = [0x1000_0010, 0x2000_8040];
const LAYERS: [u32; 2] = [0x1000_0011, 0x2000_8050];
const BLOCKS: [u32; 2] = [0x1000_0021, 0x2000_8076];
const OBJECTS: [u32; 2] = [0x1000_0013, 0x2000_8070];

struct Tables<'a>(Vec<Chunk<'a>>);

impl<'a> Tables<'a> {
    fn of(bytes: &'a [u8]) -> Result<Self> {
        let rest = bytes.strip_prefix(HEADER).context("not a Rhino file: it lacks the header of one")?;
        let version = rest.get(..8).and_then(|digits| str::from_utf8(digits).ok()?.trim().parse().ok());
        let version = version.context("it is damaged or cut off: it has no version")?;
        ensure!(version >= 4, "it is of Rhino {version}: save it again from Rhino 5 or later");
        let (mut file, mut tables) = (Chunk::new(&rest[8..], version), Vec::<Chunk>::new());
        while tables.last().is_none_or(|table| table.code != END_OF_FILE) {
            tables.push(file.chunk().context("it is damaged or cut off")?);
        }
        Ok(Self(tables))
    }

    fn records(&self, [table, record]: [u32; 2]) -> Result<Vec<Chunk<'a>>> {
        let all = self.0.iter().find(|own| own.code == table).map(|table| table.again().chunks());
        Ok(all.transpose()?.into_iter().flatten().filter(|own| own.code == record).collect())
    }

    fn classes(&self, table: [u32; 2]) -> Result<Vec<Class<'a>>> {
        self.records(table)?.into_iter().map(|mut record| record.class()).collect()
    }
}

pub(super) fn read(bytes: &[u8], _folder: &Folder) -> Result<Source> {
    let (file, damaged) = (Tables::of(bytes)?, |table: &str| format!("its table of {table} is damaged"));
    let units = file.records(UNITS).and_then(|units| units.into_iter().next().map(tables::unit_mm).transpose());
    let unit_mm = units.with_context(|| damaged("settings"))?.flatten();
    ensure!(unit_mm.is_some(), "it has no units: in Rhino, choose them under Properties, Units, and save");
    let layers = file.classes(LAYERS).and_then(tables::layers).with_context(|| damaged("layers"))?;
    let definitions = file.classes(BLOCKS).and_then(|all| all.into_iter().map(objects::definition).collect());
    let definitions: Vec<_> = definitions.with_context(|| damaged("blocks"))?;

    let (mut source, mut materials) = (Source { unit_mm, was_z_up: true, ..Source::default() }, FxHashMap::default());
    for record in file.classes(MATERIALS).with_context(|| damaged("materials"))? {
        match tables::material(record) {
            Ok((index, material)) => {
                materials.insert(index, source.materials.len());
                source.materials.push(material);
            }
            Err(_) => source.note("a material cannot be read, so its objects have none"),
        }
    }
    source.materials.push(Material::default());

    let (mut objects, mut losses) = (Vec::new(), Losses::default());
    for record in file.records(OBJECTS).with_context(|| damaged("objects"))? {
        match objects::object(record) {
            Ok(object) => objects.extend(object),
            Err(_) => losses.add(Loss::Damaged, &Default::default(), 1),
        }
    }
    let placed = blocks::place(&objects, &definitions, &layers)?;
    placed.absent.iter().for_each(|instance| losses.add(Loss::Linked, instance, 1));
    add_groups(&mut source, placed.groups, &materials, &mut losses)?;
    losses.tell(&mut source, placed.hidden)?;
    Ok(source)
}

fn add_groups(
    source: &mut Source,
    mut groups: Vec<Group>,
    materials: &FxHashMap<i32, usize>,
    losses: &mut Losses,
) -> Result<()> {
    groups.retain(|group| !group.placements.is_empty());
    let triangles = AtomicU64::new(0);
    let count =
        |more: usize| limits::TRIANGLES.check(triangles.fetch_add(more as u64, Ordering::Relaxed) + more as u64);
    let decode = |surface: &Chunk| {
        let meshed = surface.again().class().and_then(meshes::of);
        count(meshed.as_ref().map_or(0, |own| own.primitive.triangles.len()))?;
        Ok(meshed.ok())
    };
    let decoded = groups.par_iter().map(|group| group.surfaces.par_iter().map(decode).collect::<Result<Vec<_>>>());
    for (meshed, Group { mut placements, .. }) in decoded.collect::<Result<Vec<_>>>()?.into_iter().zip(groups) {
        let mut primitives = Vec::new();
        for own in meshed {
            let loss = match &own {
                None => Some(Loss::Damaged),
                Some(own) if own.primitive.triangles.is_empty() => Some(Loss::Unmeshed),
                Some(own) => own.lacks_faces.then_some(Loss::PartlyMeshed),
            };
            loss.into_iter().for_each(|loss| losses.add(loss, &placements[0].1, placements.len()));
            primitives.extend(own.map(|own| own.primitive).filter(|own| !own.triangles.is_empty()));
        }
        // Instances of one block can have different materials.
        placements.sort_by_key(|placement| placement.0);
        let mut alike = placements.chunk_by(|a, b| a.0 == b.0).peekable();
        while let Some(own) = alike.next().filter(|_| !primitives.is_empty()) {
            let (mesh, material) = (source.meshes.len(), materials.get(&own[0].0).copied());
            let material = material.unwrap_or(source.materials.len() - 1);
            source.meshes.push(SourceMesh { name: String::new(), placements: Vec::new() });
            own.iter().try_for_each(|(_, placement)| source.place(mesh, placement.clone()))?;
            let copies = if alike.peek().is_some() { primitives.clone() } else { std::mem::take(&mut primitives) };
            source.primitives.extend(copies.into_iter().map(|own| Primitive { mesh, material, ..own }));
            count(primitives.iter().map(|own| own.triangles.len()).sum())?;
        }
    }
    Ok(())
}
