//! Walks the node tree, and finds each mesh's placements.

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::document::{Document, Node, item};
use crate::formats::source::{Placement, Source};
use crate::{file, limits};
use anyhow::{Context, Result, bail, ensure};
use gemcube_model::FileCamera;
use glam::{DAffine3, DMat4, DQuat, DVec4};
use std::sync::Arc;

const HIDING: [&str; 2] = ["KHR_node_visibility", "WEBGI_object3d_extras"];

/// Each mesh's placements in the default scene. A file without nodes shows each mesh where it is.
pub(super) fn place_meshes(buffers: &Buffers, source: &mut Source) -> Result<Vec<Vec<Placement>>> {
    let document = buffers.document;
    if document.nodes.is_empty() {
        return Ok(vec![vec![Placement::default()]; document.meshes.len()]);
    }
    let parentless = parentless(document)?;
    let roots = match document.scenes.len() {
        0 => &parentless,
        _ => &item(&document.scenes, document.scene, "scene")?.nodes,
    };
    let names: Vec<Arc<str>> =
        document.nodes.iter().map(|node| file::printable(node.name.as_deref().unwrap_or_default()).into()).collect();
    let mut placements = vec![Vec::new(); document.meshes.len()];
    let mut stack: Vec<_> = roots.iter().rev().map(|&root| (root, Placement::default())).collect();
    let mut count = 0;
    while let Some((index, above)) = stack.pop() {
        let Placement { parent_name, group, world_from_mesh: world_from_parent, .. } = above;
        let node = item(&document.nodes, index, "node")?;
        if HIDING.iter().any(|extension| node.extensions[extension]["visible"] == false) {
            source.note("hidden nodes are skipped");
            continue;
        }
        let world_from_node = world_from_parent * node.parent_from_node();
        count += node.children.len() as u64;
        limits::PLACEMENTS.check(count)?;
        // A parent's name describes its child if that is the only child, or has no name of its own.
        let name = if names[index].is_empty() { &parent_name } else { &names[index] };
        for &child in node.children.iter().rev() {
            let inherits = node.children.len() == 1 || names[child].is_empty();
            let parent_name = if inherits { name.clone() } else { Arc::default() };
            // A node with only one child does not count as a group.
            let group = if node.children.len() == 1 || name.is_empty() { &group } else { name }.clone();
            stack.push((
                child,
                Placement { parent_name, group, world_from_mesh: world_from_node, ..Placement::default() },
            ));
        }
        source.cameras.extend(node.camera.and_then(|own| camera(document.cameras.get(own)?, name, world_from_node)));
        let Some(mesh) = node.mesh else { continue };
        item(&document.meshes, mesh, "mesh")?;
        if node.skin.is_some() {
            source.note("skins are skipped: meshes are drawn at rest");
        }
        for node_from_mesh in instances(buffers, node, &mut count).with_context(|| format!("node {index}"))? {
            let world_from_mesh = world_from_node * node_from_mesh;
            ensure!(world_from_mesh.as_affine3().is_finite(), "node {index} has a transform that is NaN or not finite");
            if world_from_mesh.matrix3.determinant().is_normal() {
                let (name, parent_name) = (names[index].clone(), parent_name.clone());
                placements[mesh].push(Placement { name, parent_name, group: group.clone(), world_from_mesh });
            } else {
                source.note("meshes that are scaled to nothing are skipped");
            }
        }
    }
    Ok(placements)
}

/// A glTF camera, if it is a perspective one.
fn camera(lens: &serde_json::Value, name: &str, placed: DAffine3) -> Option<FileCamera> {
    FileCamera::placed(name, placed, lens["perspective"]["yfov"].as_f64()?.to_degrees())
}

/// The nodes that have no parent. Fails on a cycle, which Kahn's algorithm finds by removing such nodes in turn.
fn parentless(document: &Document) -> Result<Vec<usize>> {
    let nodes = &document.nodes;
    let mut parents = vec![0usize; nodes.len()];
    for &child in nodes.iter().flat_map(|node| &node.children) {
        item(nodes, child, "node")?;
        parents[child] += 1;
    }
    let roots: Vec<usize> = (0..nodes.len()).filter(|&node| parents[node] == 0).collect();
    let mut free = roots.clone();
    while let Some(node) = free.pop() {
        for &child in &nodes[node].children {
            parents[child] -= 1;
            free.extend((parents[child] == 0).then_some(child));
        }
    }
    match parents.iter().position(|&count| count > 0) {
        Some(node) => bail!("the nodes form a cycle: node {node} or one above it is its own ancestor"),
        None => Ok(roots),
    }
}

impl Node {
    fn parent_from_node(&self) -> DAffine3 {
        match self.matrix {
            Some(matrix) => DAffine3::from_mat4(DMat4::from_cols_array(&matrix)),
            None => compose(self.translation, self.rotation, self.scale),
        }
    }
}

fn compose(translation: Option<[f64; 3]>, rotation: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> DAffine3 {
    // Normalise the quaternion: a rounded one would stretch the mesh.
    let rotation = rotation.and_then(|q| DVec4::from(q).try_normalize()).map_or(DQuat::IDENTITY, DQuat::from_vec4);
    let (scale, translation) = (scale.unwrap_or([1.0; 3]), translation.unwrap_or_default());
    DAffine3::from_scale_rotation_translation(scale.into(), rotation, translation.into())
}

/// The transforms of `EXT_mesh_gpu_instancing`, or the identity alone.
fn instances(buffers: &Buffers, node: &Node, placed: &mut u64) -> Result<Vec<DAffine3>> {
    let attributes = &node.extensions["EXT_mesh_gpu_instancing"]["attributes"];
    let index = |name: &str| attributes[name].as_u64().map(|index| index as usize);
    let translations = index("TRANSLATION").map(|i| Accessor::<3>::open(buffers, i)).transpose()?;
    let rotations = index("ROTATION").map(|i| Accessor::<4>::open(buffers, i)).transpose()?;
    let scales = index("SCALE").map(|i| Accessor::<3>::open(buffers, i)).transpose()?;
    let (translations, rotations, scales) = (translations.as_ref(), rotations.as_ref(), scales.as_ref());
    let counts = [translations.map(|all| all.count), rotations.map(|all| all.count), scales.map(|all| all.count)];
    let Some(count) = counts.into_iter().flatten().next() else { return Ok(vec![DAffine3::IDENTITY]) };
    ensure!(counts.into_iter().flatten().all(|other| other == count), "its instance accessors differ in count");
    *placed += count as u64;
    limits::PLACEMENTS.check(*placed)?;
    let instance =
        |i| compose(translations.map(|all| all.get(i)), rotations.map(|all| all.get(i)), scales.map(|all| all.get(i)));
    Ok((0..count).map(instance).collect())
}
