//! FBX, binary and text. ufbx works out the pivots and the axes.

use super::mapping::{Mapping, Wrap};
use super::material::Material;
use super::polygon;
use super::source::{Placement, Primitive, Source, SourceMesh};
use super::texture::TextureBudget;
use crate::file::printable;
use crate::folder::Folder;
use crate::limits;
use anyhow::{Result, anyhow};
use gemcube_model::error;
use glam::{Affine2, DAffine3, DVec2, DVec3, Vec3};
use rustc_hash::FxHashMap;
use std::sync::Arc;
use ufbx::{ErrorType, MaterialMap, Node, Scene};

const DEEPEST: u32 = 1000;
/// Unreal's names for collision shapes.
const COLLISION_PREFIXES: [&str; 4] = ["UCX_", "UBX_", "USP_", "UCP_"];

pub(super) fn read(bytes: &[u8], folder: &Folder) -> Result<Source> {
    let scene = load(bytes)?;
    let was_z_up = scene.settings.axes.up == ufbx::CoordinateAxis::PositiveZ;
    let mut source = Source { unit_mm: Some(1e3 * scene.settings.unit_meters), was_z_up, ..Source::default() };
    let mut budget = TextureBudget::default();
    for material in &scene.materials {
        let mut converted = convert(material);
        if let Some(texture) = material.pbr.base_color.texture.as_ref().and_then(|own| own.file_textures.iter().next())
        {
            converted.mapping = mapping(texture);
            let name =
                if texture.relative_filename.is_empty() { &texture.filename } else { &texture.relative_filename };
            let bytes = if texture.content.is_empty() { folder.read(name) } else { Ok(texture.content.to_vec()) };
            match bytes.and_then(|bytes| budget.decode(&bytes)) {
                // In FBX a texture replaces the colour, and does not multiply it.
                Ok(image) => (converted.surface.texture, converted.surface.base_colour) = (Some(image), Vec3::ONE),
                Err(error) => source.note(format!("texture `{}` is skipped: {error:#}", printable(name))),
            }
        }
        source.materials.push(converted);
    }
    source.materials.push(Material::default());
    if !scene.nurbs_surfaces.is_empty() || !scene.nurbs_trim_surfaces.is_empty() {
        source.note("NURBS surfaces are skipped: export them as polygons");
    }
    limits::PLACEMENTS.check(scene.nodes.len() as u64)?;
    limits::TRIANGLES.check(scene.meshes.iter().map(|mesh| mesh.num_triangles as u64).sum())?;
    place_meshes(&scene, &mut source)?;
    Ok(source)
}

fn load(bytes: &[u8]) -> Result<ufbx::SceneRoot> {
    let allocator = || ufbx::AllocatorOpts { memory_limit: limits::FILE_BYTES.max as usize, ..Default::default() };
    let options = ufbx::LoadOpts {
        file_format: ufbx::FileFormat::Fbx,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        ignore_animation: true,
        skip_skin_vertices: true,
        use_blender_pbr_material: true,
        index_error_handling: ufbx::IndexErrorHandling::AbortLoading,
        node_depth_limit: DEEPEST,
        temp_allocator: allocator(),
        result_allocator: allocator(),
        ..Default::default()
    };
    ufbx::load_memory(bytes, options).map_err(|error| match error.type_ {
        ErrorType::MemoryLimit => error!(TooLarge, "it is past the limit of {} bytes", limits::FILE_BYTES.max),
        _ => anyhow!("it is damaged, cut off or not FBX: {}", printable(&error.description)),
    })
}

fn place_meshes(scene: &Scene, source: &mut Source) -> Result<()> {
    let layers: FxHashMap<u32, &ufbx::DisplayLayer> = (scene.display_layers.iter())
        .flat_map(|layer| layer.nodes.iter().map(move |node| (node.element.typed_id, &**layer)))
        .collect();
    // Instances of one mesh can have different materials.
    let (mut meshes, mut triangles) = (FxHashMap::default(), 0);
    let mut stack: Vec<(&Node, Arc<str>, Arc<str>)> = vec![(&scene.root_node, Arc::default(), Arc::default())];
    while let Some((node, parent_name, group)) = stack.pop() {
        let (name, layer) = (Arc::<str>::from(printable(&node.element.name)), layers.get(&node.element.typed_id));
        if !node.visible || layer.is_some_and(|layer| !layer.visible) {
            source.note("hidden objects are skipped");
            continue;
        } else if COLLISION_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
            source.note("collision shapes are skipped");
            continue;
        }
        let mut children: Vec<&Node> = node.children.iter().map(|child| &**child).collect();
        if node.attrib_type == ufbx::ElementType::LodGroup && children.len() > 1 {
            source.note("only the finest level of detail is read");
            children.truncate(1);
        }
        let inherited = if children.len() == 1 { name.clone() } else { Arc::default() };
        stack.extend(children.into_iter().rev().map(|child| (child, inherited.clone(), name.clone())));

        let Some(mesh) = &node.mesh else { continue };
        let materials: Vec<usize> = node.materials.iter().map(|own| own.element.typed_id as usize).collect();
        let key = (mesh.element.typed_id, materials);
        if !meshes.contains_key(&key) {
            triangles += mesh.num_triangles as u64;
            limits::TRIANGLES.check(triangles)?;
            meshes.insert(key.clone(), add_mesh(mesh, &key.1, source)?);
        }
        let m = &node.geometry_to_world;
        let columns = [m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23];
        let group = layer.map_or(group, |layer| printable(&layer.element.name).into());
        let world_from_mesh = DAffine3::from_cols_array(&columns);
        source.place(meshes[&key], Placement { name, parent_name, group, world_from_mesh })?;
    }
    Ok(())
}

/// Adds a mesh, with a vertex for each corner of each face, and returns its index.
fn add_mesh(mesh: &ufbx::Mesh, materials: &[usize], source: &mut Source) -> Result<usize> {
    let vector = |value: ufbx::Vec3| DVec3::new(value.x, value.y, value.z);
    let corners = |exists: bool| 0..if exists { mesh.num_indices } else { 0 };
    let is_textured = materials.iter().any(|&material| source.materials[material].surface.texture.is_some());
    let mut whole = Primitive {
        mesh: source.meshes.len(),
        positions: corners(mesh.vertex_position.exists).map(|at| vector(mesh.vertex_position[at])).collect(),
        normals: corners(mesh.vertex_normal.exists).map(|at| vector(mesh.vertex_normal[at]).as_vec3()).collect(),
        uvs: (corners(mesh.vertex_uv.exists && is_textured))
            .map(|at| DVec2::new(mesh.vertex_uv[at].x, 1.0 - mesh.vertex_uv[at].y).as_vec2())
            .collect(),
        ..Primitive::default()
    };
    whole.check_positions()?;
    let mut material_of_triangle = Vec::new();
    for (number, face) in mesh.faces.iter().enumerate().filter(|_| mesh.vertex_position.exists) {
        let vertices: Vec<u32> = (face.index_begin..face.index_begin + face.num_indices).collect();
        whole.triangles.extend(polygon::triangles(&vertices, &whole.positions)?);
        let slot = mesh.face_material.get(number).map_or(0, |&slot| slot as usize);
        material_of_triangle
            .resize(whole.triangles.len(), materials.get(slot).copied().unwrap_or(source.materials.len() - 1));
    }
    if mesh.vertex_color.exists {
        whole.colour_by_vertex(|at| super::material::from_srgb(colour(mesh.vertex_color[at])));
    }
    if !mesh.skin_deformers.is_empty() || !mesh.blend_deformers.is_empty() {
        source.note("skins and blend shapes are skipped: meshes are drawn at rest");
    }
    if mesh.num_line_faces + mesh.num_point_faces > 0 {
        source.note("lines and points are skipped");
    }
    source.primitives.extend(whole.split_by_material(&material_of_triangle));
    source.meshes.push(SourceMesh { name: printable(&mesh.element.name), placements: Vec::new() });
    Ok(source.meshes.len() - 1)
}

fn mapping(texture: &ufbx::Texture) -> Mapping {
    // Exporters write the number of repeats as the scaling, so this matrix, and not its inverse, goes on the UVs.
    let m = &texture.texture_to_uv;
    let transform = Affine2::from_cols_array(&[m.m00, m.m10, m.m01, m.m11, m.m03, m.m13].map(|entry| entry as f32));
    let wrap = |mode| if mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat };
    Mapping::with_v_up(
        if texture.has_uv_transform { transform } else { Affine2::IDENTITY },
        [texture.wrap_u, texture.wrap_v].map(wrap),
    )
}

fn colour(value: ufbx::Vec4) -> Vec3 {
    DVec3::new(value.x, value.y, value.z).as_vec3()
}

fn convert(fbx: &ufbx::Material) -> Material {
    let value = |map: &MaterialMap| Some(map.value_vec4.x).filter(|value| map.has_value && value.is_finite());
    let colour = |map: &MaterialMap| map.has_value.then(|| colour(map.value_vec4));
    let pbr = &fbx.pbr;
    let mut material = Material::coloured(&fbx.element.name, colour(&pbr.base_color).unwrap_or(Vec3::ONE));
    let filter = colour(&pbr.transmission_color);
    let is_blenders = fbx.shader_type == ufbx::ShaderType::BlenderPhong;
    if fbx.features.pbr.enabled || is_blenders {
        material.set_finish(value(&pbr.metalness).unwrap_or(0.0), value(&pbr.roughness).unwrap_or(1.0));
    }
    if fbx.features.pbr.enabled && !is_blenders {
        material.set_opacity(value(&pbr.opacity).unwrap_or(1.0) as f32);
        if value(&pbr.transmission_factor) > Some(0.1) {
            (material.refracts_by, material.ior) =
                (Some("transmission"), value(&pbr.specular_ior).map(|ior| ior as f32));
            material.body_colour = filter.filter(|&filter| filter.is_finite() && filter != Vec3::ONE);
        }
        return material;
    }
    // Exporters disagree on the transparency factor and colour, so a stated opacity takes priority.
    let stated = fbx.element.props.find_prop("Opacity").map(|opacity| opacity.value_vec4.x as f32);
    let clear = value(&fbx.fbx.transparency_factor).unwrap_or(0.0) as f32 * filter.unwrap_or(Vec3::ONE).max_element();
    let opacity = stated.unwrap_or(if clear < 1.0 { 1.0 - clear } else { 1.0 });
    material.set_opacity(opacity);
    if opacity < super::material::NEARLY_OPAQUE {
        filter.into_iter().for_each(|filter| material.set_filter(filter));
    }
    colour(&fbx.fbx.specular_color).into_iter().for_each(|highlight| material.set_highlight(highlight));
    material
}
