//! Rhino's `.3dm`: meshes, SubD, and the render meshes that Rhino stores with polysurfaces and extrusions.
//!
//! The decoder expands blocks and gives millimetres. Copies are found again later, as in any merged file.

mod blocks;
mod subd;
mod tables;

use super::source::{Placement, Primitive, Source, SourceMesh, Y_UP_FROM_Z_UP};
use crate::file::printable;
use crate::folder::Folder;
use crate::limits;
use anyhow::{Context, Result, anyhow, ensure};
use cadmpeg_codec_rhino::RhinoCodec;
use cadmpeg_ir::tessellation::Tessellation;
use cadmpeg_ir::{CadIr, Codec, DecodeOptions, DecodeResult, SourceObjectAssociation};
use glam::{DAffine3, DVec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};
use tables::Tables;

const VERTEX_COLOURS: u32 = 0x5248_0002;
/// The decoder's reports that can mean a missing piece of the model.
const LOSSES: [&str; 6] = [
    "container.integrity-failure",
    "container.instance-definition-degraded",
    "product.occurrence-dropped",
    "brep.mesh-cache-degraded",
    "object.framing-undecodable",
    "object.decode-diagnostic",
];
const DROPPED_BLOCK: [&str; 2] = ["instance expansion rejected", "did not decode"];
const HOW_TO_SAVE: &str = "in Rhino, set a viewport to Shaded or Rendered and save again with `Save small` off";

/// One object, in one placement.
struct Object {
    id: String,
    /// The nested block instances that hold the object, outermost first.
    instances: Vec<String>,
    is_visible: bool,
    primitive: Primitive,
    /// The object's transform, in millimetres.
    placed: DAffine3,
}

fn decode(bytes: &[u8]) -> Result<DecodeResult> {
    let decoded = (RhinoCodec.decode(&mut std::io::Cursor::new(bytes), &DecodeOptions::default()))
        .map_err(|error| anyhow!("it is damaged or cut off: {}", printable(&error.to_string())))?;
    limits::TRIANGLES.check(decoded.ir().model.tessellations.iter().map(|mesh| mesh.triangle_count() as u64).sum())?;
    Ok(decoded)
}

fn objects(document: &CadIr) -> Result<Vec<Object>> {
    let (model, mut objects, mut numbers) = (&document.model, Vec::new(), FxHashMap::default());
    let mut number_of = |objects: &mut Vec<_>, origin| {
        let SourceObjectAssociation { object_id, instance_path, visible, .. }: &SourceObjectAssociation = origin;
        *numbers.entry((object_id.as_str(), instance_path)).or_insert_with(|| {
            objects.push(Object {
                id: object_id.as_str().into(),
                instances: instance_path.iter().map(|id| String::from(&**id)).collect(),
                is_visible: *visible != Some(false),
                primitive: Primitive::default(),
                placed: DAffine3::IDENTITY,
            });
            objects.len() - 1
        })
    };
    // An analysis mesh is a second copy of its face.
    for mesh in model.tessellations.iter().filter(|mesh| !mesh.id.as_str().contains(".analysis-")) {
        let Some(origin) = &mesh.source_object else { continue };
        let number = number_of(&mut objects, origin);
        append(mesh, &mut objects[number].primitive);
    }
    for (surface, origin) in model.subds.iter().filter_map(|surface| Some((surface, surface.source_object.as_ref()?))) {
        let number = number_of(&mut objects, origin);
        objects[number].primitive = subd::mesh(&surface.cage)?;
    }
    for origin in model.surfaces.iter().filter_map(|surface| surface.source_object.as_ref()) {
        number_of(&mut objects, origin);
    }
    Ok(objects)
}

/// The objects of the blocks that the decoder has dropped.
fn of_dropped_blocks(bytes: &[u8], blocks: &blocks::Blocks, found: &[Object]) -> Result<Vec<Object>> {
    let expanded: FxHashSet<&str> = found.iter().filter_map(|object| Some(&**object.instances.first()?)).collect();
    let members = blocks.members(|instance| !expanded.contains(instance))?;
    if members.is_empty() {
        return Ok(Vec::new());
    }
    let loose = objects(decode(&blocks::without_blocks(bytes).context("its table of blocks is damaged")?)?.ir())?;
    let loose: FxHashMap<&str, &Object> = loose.iter().map(|object| (&*object.id, object)).collect();
    let placed = members.into_iter().filter_map(|member| Some((*loose.get(&*member.id)?, member)));
    let placed: Vec<_> = placed.collect();
    limits::TRIANGLES.check(placed.iter().map(|(own, _)| own.primitive.triangles.len() as u64).sum())?;
    let object = |(own, blocks::Member { id, instances, placed, is_visible }): (&Object, _)| Object {
        id,
        instances,
        is_visible: is_visible && own.is_visible,
        primitive: own.primitive.clone(),
        placed,
    };
    Ok(placed.into_iter().map(object).collect())
}

pub(super) fn read(bytes: &[u8], _folder: &Folder) -> Result<Source> {
    ensure!(bytes.starts_with(b"3D Geometry File Format"), "not a Rhino file: it lacks the header of one");
    let decoded = decode(bytes)?;
    let tables = Tables::new(decoded.ir())?;
    let unit_mm = tables.unit_mm.context("it has no units: in Rhino, choose them under Properties, Units, and save")?;
    let mut source =
        Source { unit_mm: tables.unit_mm, was_z_up: true, materials: tables.materials(), ..Source::default() };
    let mut objects = objects(decoded.ir())?;
    let rescued = of_dropped_blocks(bytes, &tables.blocks, &objects)?;
    let is_made_good = |message: &str| !rescued.is_empty() && DROPPED_BLOCK.iter().any(|words| message.contains(words));
    for loss in decoded.report().losses.iter().filter(|loss| LOSSES.contains(&loss.code.local_code())) {
        if !is_made_good(&loss.message) {
            source.note(format!("the model may be incomplete, since a part is skipped: {}", printable(&loss.message)));
        }
    }
    objects.extend(rescued);

    let (mut hidden, mut unmeshed) = (Vec::new(), Vec::new());
    for Object { id, instances, is_visible, mut primitive, mut placed } in objects {
        let found = tables.describe(&id, &instances);
        if !(is_visible && found.is_visible) {
            hidden.push(found.layer);
        } else if primitive.triangles.is_empty() {
            unmeshed.push(if found.name.is_empty() { format!("layer {}", found.layer) } else { found.name });
        } else {
            primitive.positions.iter_mut().for_each(|position| *position /= unit_mm);
            placed.translation /= unit_mm;
            primitive.check_positions()?;
            primitive.drop_partial_attributes();
            source.primitives.push(Primitive { mesh: source.meshes.len(), material: found.material, ..primitive });
            let placement = Placement {
                name: found.name.into(),
                parent_name: found.block.into(),
                group: found.layer.into(),
                world_from_mesh: Y_UP_FROM_Z_UP * placed,
            };
            source.meshes.push(SourceMesh { name: String::new(), placements: vec![placement] });
        }
    }
    if !hidden.is_empty() {
        source.note(format!("hidden objects are skipped: {} on {}", hidden.len(), listed(hidden)));
    }
    if !unmeshed.is_empty() {
        let lack = format!("objects with no render mesh: {} ({}); {HOW_TO_SAVE}", unmeshed.len(), listed(unmeshed));
        ensure!(!source.meshes.is_empty(), "it has only {lack}");
        source.notes.insert(0, format!("the model is incomplete, since it has {lack}"));
    }
    Ok(source)
}

fn append(mesh: &Tessellation, primitive: &mut Primitive) {
    let (first, triangles) = (primitive.positions.len() as u32, mesh.triangles());
    primitive.triangles.extend(triangles.iter().map(|triangle| triangle.map(|vertex| first + vertex)));
    primitive.positions.extend(mesh.vertices().iter().map(|point| point.get()).map(|p| DVec3::new(p.x, p.y, p.z)));
    let normals = mesh.vertex_normals().into_iter().map(|normal| normal.get());
    primitive.normals.extend(normals.map(|normal| DVec3::new(normal.x, normal.y, normal.z).as_vec3()));
    let colours = mesh.channels().iter().find(|channel| channel.kind() == VERTEX_COLOURS);
    let colours = colours.map(|channel| channel.data().as_chunks::<4>().0);
    if let Some(colours) = colours.filter(|colours| colours.len() == mesh.vertex_count()) {
        let linear = |vertex: &u32| tables::linear(colours[*vertex as usize]) / 3.0;
        primitive.colours.extend(triangles.iter().map(|triangle| triangle.iter().map(linear).sum::<Vec3>()));
    }
}

fn listed(mut names: Vec<String>) -> String {
    const SHOWN: usize = 8;
    names.sort();
    names.dedup();
    let more = if names.len() > SHOWN { ", …" } else { "" };
    names.truncate(SHOWN);
    format!("`{}`{more}", names.join("`, `"))
}
