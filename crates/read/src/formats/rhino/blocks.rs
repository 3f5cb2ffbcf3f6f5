//! A Rhino file's blocks. The decoder drops a whole block if one member is a text dot or a revolved surface, so this
//! module places such blocks itself.

use super::tables::table;
use anyhow::Result;
use cadmpeg_ir::CadIr;
use glam::{DAffine3, DMat4};
use serde::Deserialize;
use std::collections::HashMap;

const HEADER_BYTES: usize = 32;
const TABLE_OF_BLOCKS: u32 = 0x1000_0021;
const END_OF_TABLE: u32 = u32::MAX;
const DEEPEST: usize = 64;

#[derive(Deserialize)]
struct Definition {
    source_uuid: String,
    name: String,
    member_object_ids: Vec<String>,
}

#[derive(Deserialize)]
struct Occurrence {
    source_uuid: String,
    definition_uuid: String,
    /// Row-major, in millimetres.
    transform: [[f64; 4]; 4],
    parent_definition_uuids: Vec<String>,
    visible: bool,
}

/// An object of a block, in one of its placements.
pub(super) struct Member {
    pub id: String,
    /// The nested instances that hold the object, outermost first.
    pub instances: Vec<String>,
    pub placed: DAffine3,
    pub is_visible: bool,
}

pub(super) struct Blocks {
    definitions: HashMap<String, Definition>,
    /// In the file's order.
    occurrences: Vec<Occurrence>,
    instances: HashMap<String, usize>,
}

impl Blocks {
    pub fn new(document: &CadIr) -> Result<Self> {
        let definitions: Vec<Definition> = table(document, "product_definitions")?;
        let occurrences: Vec<Occurrence> = table(document, "product_occurrences")?;
        Ok(Self {
            definitions: definitions.into_iter().map(|own| (own.source_uuid.clone(), own)).collect(),
            instances: occurrences.iter().zip(0..).map(|(own, place)| (own.source_uuid.clone(), place)).collect(),
            occurrences,
        })
    }

    fn instance(&self, id: &str) -> Option<&Occurrence> {
        self.instances.get(id).map(|&place| &self.occurrences[place])
    }

    /// The name of an instance's block.
    pub fn name_of(&self, id: &str) -> Option<String> {
        Some(crate::file::printable(&self.definitions.get(&self.instance(id)?.definition_uuid)?.name))
    }

    /// The members of each top-level instance for which `is_missing` holds.
    pub fn members(&self, is_missing: impl Fn(&str) -> bool) -> Result<Vec<Member>> {
        let roots = self
            .occurrences
            .iter()
            .filter(|own| own.parent_definition_uuids.is_empty() && is_missing(&own.source_uuid));
        let root = |own: &Occurrence| Member {
            id: own.source_uuid.clone(),
            instances: Vec::new(),
            placed: DAffine3::IDENTITY,
            is_visible: true,
        };
        let (mut open, mut members, mut visited) = (roots.map(root).collect::<Vec<_>>(), Vec::new(), 0);
        while let Some(member) = open.pop() {
            visited += 1;
            crate::limits::PLACEMENTS.check(visited)?;
            anyhow::ensure!(member.instances.len() < DEEPEST, "its blocks form a cycle, or are nested past {DEEPEST}");
            let Some(instance) = self.instance(&member.id) else {
                members.push(member);
                continue;
            };
            let own = DAffine3::from_mat4(DMat4::from_cols_array_2d(&instance.transform).transpose());
            open.extend(
                self.definitions.get(&instance.definition_uuid).into_iter().flat_map(|own| &own.member_object_ids).map(
                    |id| Member {
                        id: id.clone(),
                        instances: [&member.instances[..], std::slice::from_ref(&member.id)].concat(),
                        placed: member.placed * own,
                        is_visible: member.is_visible && instance.visible,
                    },
                ),
            );
        }
        members.reverse();
        Ok(members)
    }
}

/// A copy of the file with an empty block table, in which the decoder reads each member as an object of its own.
pub(super) fn without_blocks(bytes: &[u8]) -> Option<Vec<u8>> {
    let version: u32 = std::str::from_utf8(bytes.get(24..HEADER_BYTES)?).ok()?.trim().parse().ok()?;
    let width = if version < 50 { 4 } else { 8 };
    let head = |code: u32, length: usize| [&code.to_le_bytes(), &(length as u64).to_le_bytes()[..width]].concat();
    let mut start = HEADER_BYTES;
    loop {
        let (code, length) = bytes.get(start..start.checked_add(4 + width)?)?.split_at(4);
        let length = length.iter().rev().fold(0u64, |sum, &byte| sum << 8 | u64::from(byte));
        let end = (start + 4 + width).checked_add(length.try_into().ok()?)?;
        if code == TABLE_OF_BLOCKS.to_le_bytes() {
            let empty = [head(TABLE_OF_BLOCKS, 4 + width), head(END_OF_TABLE, 0)].concat();
            return Some([&bytes[..start], &empty, bytes.get(end..)?].concat());
        }
        start = end;
    }
}
