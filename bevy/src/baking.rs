//! From a `Gemstone` and its mesh to a material. Each mesh is baked once.

use crate::{GemMaterial, Gemstone, material::{Baked, Permutation}};
use bevy::{
    mesh::Indices,
    platform::collections::HashMap,
    prelude::*,
    render::storage::ShaderBuffer,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use gemcube_bake::{FacetMap, GemMesh, glam};
use gemcube_model::Shape;

pub fn plugin(app: &mut App) {
    app.init_resource::<Bakes>()
        .add_systems(Update, (forget_changed_meshes, restore_materials, assign_materials).chain());
}

/// Marks an entity whose material is up to date with its `Gemstone` and mesh, or whose mesh cannot be baked.
#[derive(Component)]
pub struct HasGemMaterial;

/// The entity's previous material, which is restored when it is no longer a stone.
#[derive(Component)]
pub struct Original(Option<MeshMaterial3d<StandardMaterial>>);

#[derive(Resource, Default)]
pub struct Bakes(HashMap<AssetId<Mesh>, Bake>);

enum Bake {
    Running(Task<Result<(Shape, FacetMap), String>>),
    /// The bake, and the materials made from it, keyed by their records' bytes and their shaders.
    Done(Baked, HashMap<(Vec<u8>, Permutation), AssetId<GemMaterial>>),
    Refused,
}

type WasAStone = (With<HasGemMaterial>, Without<Gemstone>);
type Stone<'a> = (Entity, &'a Gemstone, &'a Mesh3d, Option<&'a MeshMaterial3d<StandardMaterial>>, Option<&'a Original>);
type HasChanged = Or<(Changed<Gemstone>, Changed<Mesh3d>)>;

fn forget_changed_meshes(
    mut commands: Commands,
    mut events: MessageReader<AssetEvent<Mesh>>,
    mut bakes: ResMut<Bakes>,
    changed: Query<Entity, (With<HasGemMaterial>, HasChanged)>,
    stones: Query<(Entity, &Mesh3d), With<HasGemMaterial>>,
) {
    let gone = events.read().filter_map(|event| match event {
        AssetEvent::Modified { id } | AssetEvent::Unused { id } => bakes.0.remove(id).map(|_| *id),
        _ => None,
    });
    let gone: Vec<_> = gone.collect();
    let of_gone =
        gone.iter().flat_map(|&id| stones.iter().filter(move |stone| stone.1.id() == id).map(|stone| stone.0));
    changed.iter().chain(of_gone).for_each(|entity| _ = commands.entity(entity).try_remove::<HasGemMaterial>());
}

fn restore_materials(mut commands: Commands, former: Query<(Entity, &Original), WasAStone>) {
    for (entity, original) in &former {
        restore(commands.entity(entity).try_remove::<HasGemMaterial>(), Some(original));
    }
}

fn restore(entity: &mut EntityCommands, original: Option<&Original>) {
    entity.try_remove::<MeshMaterial3d<GemMaterial>>();
    if let Some(Original(Some(material))) = original {
        entity.try_insert(material.clone());
    }
}

pub fn assign_materials(
    mut commands: Commands,
    stones: Query<Stone, Without<HasGemMaterial>>,
    meshes: Res<Assets<Mesh>>,
    mut bakes: ResMut<Bakes>,
    mut buffers: ResMut<Assets<ShaderBuffer>>,
    mut materials: ResMut<Assets<GemMaterial>>,
) {
    for (entity, stone, handle, standard, original) in &stones {
        let Some(mesh) = meshes.get(handle) else { continue };
        let bake = bakes.0.entry(handle.id()).or_insert_with(|| {
            let triangles = triangles_of(mesh);
            Bake::Running(AsyncComputeTaskPool::get().spawn(async { baked(triangles?) }))
        });
        if let Bake::Running(task) = bake {
            *bake = match check_ready(task) {
                None => continue,
                Some(Ok((shape, facets))) => Bake::Done(Baked::new(shape, &facets, &mut buffers), default()),
                Some(Err(cause)) => {
                    warn!("the mesh {:?} cannot be a gemstone, and keeps its material: {cause}", handle.0);
                    Bake::Refused
                }
            };
        }
        let mut entity = commands.entity(entity);
        entity.try_insert(HasGemMaterial);
        let Bake::Done(baked, made) = bake else {
            restore(&mut entity, original);
            continue;
        };
        if standard.is_some() || original.is_none() {
            entity.try_insert(Original(standard.cloned()));
        }
        made.retain(|_, id| materials.contains(*id));
        let record = baked.record(stone);
        let known = made.get(&record).and_then(|&id| materials.get_strong_handle(id));
        let material = known.unwrap_or_else(|| materials.add(baked.material(&record.0, record.1, &mut buffers)));
        made.insert(record, material.id());
        entity.try_remove::<MeshMaterial3d<StandardMaterial>>().try_insert(MeshMaterial3d(material));
    }
}

fn triangles_of(mesh: &Mesh) -> Result<Vec<glam::DVec3>, String> {
    let Ok(positions) = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION) else {
        return Err("its positions are not in the main world: load it with RenderAssetUsages::all()".into());
    };
    // Bevy lists the triangles of indexed meshes only, and one with flat normals has no indices.
    let numbered = || mesh.clone().with_inserted_indices(Indices::U32((0..positions.len() as u32).collect()));
    let mesh = if mesh.indices().is_some() { mesh } else { &numbered() };
    let corners = mesh.triangles().map_err(|cause| cause.to_string())?.flat_map(|triangle| triangle.vertices);
    Ok(corners.map(|corner| corner.as_dvec3().to_array().into()).collect())
}

fn baked(corners: Vec<glam::DVec3>) -> Result<(Shape, FacetMap), String> {
    let triangles: Vec<[u32; 3]> =
        (0..corners.len() as u32 / 3).map(|number| [0, 1, 2].map(|i| 3 * number + i)).collect();
    let mesh = GemMesh::new(&corners, &triangles).map_err(|cause| cause.to_string())?;
    let facets = FacetMap::new(&mesh);
    if facets.share_of_paths_right(&mesh) < FacetMap::MIN_SHARE_RIGHT {
        return Err(
            "its centre does not see all of it. If it holds many stones, `gemcube export -o apart.glb` parts them"
                .into(),
        );
    }
    Ok((Shape::from_mesh("stone", mesh), facets))
}

#[test]
fn a_mesh_with_no_indices_gets_a_gem_material_and_then_its_own_back() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), plugin));
    app.init_asset::<Mesh>().init_asset::<ShaderBuffer>().init_asset::<GemMaterial>();
    let mesh =
        app.world_mut().resource_mut::<Assets<Mesh>>().add(Mesh::from(Cuboid::default()).with_duplicated_vertices());
    let bundle = (Mesh3d(mesh), MeshMaterial3d::<StandardMaterial>::default(), Gemstone::of(crate::Gem::diamond()));
    let stone = app.world_mut().spawn(bundle).id();
    let materials = |app: &App| {
        let stone = app.world().entity(stone);
        [stone.contains::<MeshMaterial3d<GemMaterial>>(), stone.contains::<MeshMaterial3d<StandardMaterial>>()]
    };
    while !app.world().entity(stone).contains::<HasGemMaterial>() {
        app.update();
    }
    assert_eq!(materials(&app), [true, false]);
    app.world_mut().entity_mut(stone).remove::<Gemstone>();
    app.update();
    assert_eq!(materials(&app), [false, true]);
}
