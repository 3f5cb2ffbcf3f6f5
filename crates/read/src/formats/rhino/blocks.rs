//! Places the members of a Rhino file's blocks. Each is decoded once, however often it stands.

use super::chunks::{Chunk, Uuid};
use super::objects::{Attributes, Content, Definition, FROM_OBJECT, FROM_PARENT, Object};
use super::tables::Layer;
use crate::formats::source::{Placement, Y_UP_FROM_Z_UP};
use crate::limits;
use anyhow::{Result, ensure};
use glam::DAffine3;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

const DEEPEST: usize = 64;

/// Surfaces that are placed together, with each placement under its material's index. A block's members that are alike
/// are one group, since they may be the faces of one solid.
#[derive(Default)]
pub(super) struct Group<'a> {
    pub surfaces: Vec<Chunk<'a>>,
    pub placements: Vec<(i32, Placement)>,
}

#[derive(Default)]
pub(super) struct Placed<'a> {
    pub groups: Vec<Group<'a>>,
    /// The layer of each hidden object.
    pub hidden: Vec<Arc<str>>,
    /// Each instance whose block, or a member of it, is not in the file.
    pub absent: Vec<Placement>,
}

enum Member<'a> {
    Group(usize),
    Instance { block: &'a Uuid, placed: DAffine3 },
    Absent,
}

type Members<'a> = Vec<(&'a Attributes, Member<'a>)>;

struct Blocks<'a> {
    layers: &'a FxHashMap<i32, Layer>,
    by_id: FxHashMap<&'a Uuid, (&'a Arc<str>, Members<'a>)>,
}

pub(super) fn place<'a>(
    objects: &[Object<'a>],
    definitions: &[Definition],
    layers: &FxHashMap<i32, Layer>,
) -> Result<Placed<'a>> {
    let (mut placed, unknown) = (Placed::default(), Attributes::default());
    let by_id: FxHashMap<&Uuid, &Object> = objects.iter().map(|object| (&object.id, object)).collect();
    let mut blocks = Blocks { layers, by_id: FxHashMap::default() };
    let mut taken = FxHashSet::default();
    for Definition { id, name, members } in definitions {
        let own = members.iter().flatten().filter(|&id| taken.insert(id)).filter_map(|id| by_id.get(id).copied());
        let mut own = sorted(own, &mut placed.groups, true);
        own.extend(members.is_none().then_some((&unknown, Member::Absent)));
        blocks.by_id.insert(id, (name, own));
    }
    let loose = objects.iter().filter(|object| !object.attributes.is_elsewhere && !taken.contains(&object.id));
    let model = sorted(loose, &mut placed.groups, false);
    limits::PLACEMENTS.check(blocks.count(&model, &mut FxHashMap::default(), 0)?)?;
    blocks.walk(&model, (&Arc::default(), Y_UP_FROM_Z_UP), &mut Vec::new(), &mut placed);
    Ok(placed)
}

fn sorted<'a, 'b: 'a>(
    objects: impl Iterator<Item = &'a Object<'b>>,
    groups: &mut Vec<Group<'b>>,
    joins_alike: bool,
) -> Members<'a> {
    let (mut members, mut alike) = (Vec::new(), FxHashMap::default());
    for Object { attributes, content, .. } in objects {
        match content {
            Content::Instance { block, placed } => {
                members.push((attributes, Member::Instance { block, placed: *placed }))
            }
            Content::Surface(class) => {
                let group = if joins_alike { *alike.entry(attributes).or_insert(groups.len()) } else { groups.len() };
                if group == groups.len() {
                    members.push((attributes, Member::Group(group)));
                    groups.push(Group::default());
                }
                groups[group].surfaces.push(class.again());
            }
        }
    }
    members
}

impl<'a> Blocks<'a> {
    /// How many objects and instances the members come to, without expanding any block twice.
    fn count(&self, members: &Members<'a>, known: &mut FxHashMap<&'a Uuid, u64>, depth: usize) -> Result<u64> {
        ensure!(depth < DEEPEST, "its blocks form a cycle, or are nested past {DEEPEST}");
        let mut sum = members.len() as u64;
        for (_, member) in members {
            let Member::Instance { block, .. } = member else { continue };
            if let Some((_, inner)) = self.by_id.get(block).filter(|_| !known.contains_key(block)) {
                let count = self.count(inner, known, depth + 1)?;
                known.insert(block, count);
            }
            sum = sum.saturating_add(known.get(block).copied().unwrap_or(0));
        }
        Ok(sum)
    }

    /// `chain` has the attributes of the instances that hold the members, outermost first.
    fn walk(
        &self,
        members: &Members<'a>,
        (block_name, world_from_block): (&Arc<str>, DAffine3),
        chain: &mut Vec<&'a Attributes>,
        found: &mut Placed,
    ) {
        for (attributes, member) in members {
            chain.push(attributes);
            let placement = || Placement {
                name: chain
                    .iter()
                    .rev()
                    .map(|own| &own.name)
                    .find(|name| !name.is_empty())
                    .cloned()
                    .unwrap_or_default(),
                parent_name: block_name.clone(),
                group: self.layer_path(chain),
                world_from_mesh: world_from_block,
            };
            let is_hidden = attributes.is_hidden || self.layers.get(&attributes.layer).is_some_and(|own| own.is_hidden);
            match member {
                Member::Absent => found.absent.push(placement()),
                _ if is_hidden => found.hidden.push(self.layer_path(chain)),
                Member::Group(group) => found.groups[*group].placements.push((self.material(chain), placement())),
                Member::Instance { block, placed } => match self.by_id.get(block).filter(|_| chain.len() < DEEPEST) {
                    Some((name, inner)) => self.walk(inner, (name, world_from_block * *placed), chain, found),
                    None => found.absent.push(placement()),
                },
            }
            chain.pop();
        }
    }

    fn material(&self, chain: &[&Attributes]) -> i32 {
        let owner = chain.iter().rev().find(|own| own.material_source != FROM_PARENT).unwrap_or(&chain[0]);
        let of_layer = || self.layers.get(&owner.layer).map_or(-1, |layer| layer.material);
        if owner.material_source == FROM_OBJECT { owner.material } else { of_layer() }
    }

    fn layer_path(&self, chain: &[&Attributes]) -> Arc<str> {
        // Prefer the innermost layer: a block may hold a setting and its stone, each on its own. Skip layer 0, where
        // most blocks keep their members.
        let owner = chain.iter().rev().find(|own| own.layer != 0).unwrap_or(&chain[0]);
        let Some(layer) = self.layers.get(&owner.layer) else { return Arc::default() };
        // Let an instance's layer name the gem: one block of a stone may be placed on `Rubies` and on `Sapphires`.
        let gem = || chain.iter().rev().find_map(|own| self.layers.get(&own.layer)?.gem.as_ref());
        match layer.gem.is_none().then(gem).flatten() {
            Some(gem) => format!("{gem}::{}", layer.path).into(),
            None => layer.path.clone(),
        }
    }
}
