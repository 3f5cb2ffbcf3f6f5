//! A glTF's stones in a window: `cargo run --example stones -- ../meshes/ring.glb`.
//!
//! Given a PNG's name too, it saves one picture with no window, and prints the flags that give `gemcube render` its view.
//! With `--wall`, a green wall stands behind the model, and the stones show it.

use bevy::{
    asset::{RenderAssetUsages, UnapprovedPathMode, UntypedAssetLoadFailedEvent},
    camera::{Exposure, RenderTarget, primitives::Aabb},
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    prelude::*,
    render::{
        RenderPlugin,
        render_resource::{Extent3d, TextureDimension, TextureFormat, TextureViewDescriptor, TextureViewDimension},
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    window::ExitCondition,
    winit::WinitPlugin,
};
use bevy_gemcube::{Gem, GemMaterial, GemPlugin, Gemstone};
use gemcube_bake::cube;
use gemcube_model::environment::{Environment, Purpose};
use std::{path::PathBuf, time::Duration};

const ROOM: &str = "studio";
const FOV_DEGREES: f32 = 30.0;
const SIDE: u32 = 384;
const PATIENCE: Duration = Duration::from_secs(90);

#[derive(Resource)]
struct Files {
    model: PathBuf,
    picture: Option<PathBuf>,
    has_wall: bool,
}

fn main() -> AppExit {
    let (walls, names): (Vec<_>, Vec<_>) = std::env::args_os().skip(1).partition(|word| word == "--wall");
    let mut names = names.iter().map(|word| std::path::absolute(word).expect("a file's name"));
    let model = names.next().expect("usage: stones MODEL.glb [PICTURE.png] [--wall]");
    let files = Files { model, picture: names.next(), has_wall: !walls.is_empty() };
    let plugins = DefaultPlugins.set(AssetPlugin { unapproved_path_mode: UnapprovedPathMode::Allow, ..default() });
    let mut app = App::new();
    if files.picture.is_some() {
        let windowless = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
        let waiting = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
        app.add_plugins((
            plugins.set(windowless).set(waiting).disable::<WinitPlugin>(),
            bevy::app::ScheduleRunnerPlugin::default(),
        ));
        app.add_systems(Update, save_when_baked);
    } else {
        app.add_plugins(plugins).add_systems(Update, turn);
    }
    app.add_plugins(GemPlugin::default()).insert_resource(files).insert_resource(ClearColor(Color::BLACK));
    app.insert_resource(GlobalAmbientLight::NONE).add_systems(Startup, load);
    app.add_systems(Update, (add_camera, make_diamonds, leave_if_unread)).run()
}

fn load(mut commands: Commands, assets: Res<AssetServer>, files: Res<Files>) {
    commands.spawn(WorldAssetRoot(assets.load(GltfAssetLabel::Scene(0).from_asset(files.model.clone()))));
}

fn leave_if_unread(mut failures: MessageReader<UntypedAssetLoadFailedEvent>, mut exit: MessageWriter<AppExit>) {
    exit.write_batch(failures.read().map(|_| AppExit::error()));
}

/// Of a model in which the plugin has had its turn and found no stone.
fn make_diamonds(
    mut commands: Commands,
    meshes: Query<Entity, With<Mesh3d>>,
    stones: Query<&Gemstone>,
    mut was_loaded: Local<bool>,
) {
    if std::mem::replace(&mut was_loaded, !meshes.is_empty()) && stones.is_empty() {
        meshes.iter().for_each(|mesh| _ = commands.entity(mesh).insert(Gemstone::of(Gem::diamond())));
    }
}

/// Once the model's size is known.
fn add_camera(
    mut commands: Commands,
    meshes: Query<(&Aabb, &GlobalTransform)>,
    mut stones: Query<&mut Gemstone>,
    cameras: Query<(), With<Camera>>,
    mut images: ResMut<Assets<Image>>,
    assets: Res<AssetServer>,
    files: Res<Files>,
) {
    let corners = meshes
        .iter()
        .flat_map(|(own, placed)| [own.min(), own.max()].map(|corner| placed.transform_point(corner.into())));
    let Some(bounds) = Aabb::enclosing(corners).filter(|_| cameras.is_empty() && !stones.is_empty()) else { return };
    let (target, radius) = (Vec3::from(bounds.center), bounds.half_extents.length());
    let eye = target + Vec3::new(0.7, 2.4, 2.2) * radius;
    let placed = Transform::from_translation(eye).looking_at(target, Vec3::Y);
    let (map, scale) = room(stones.iter().all(|stone| stone.gem.ior < gemcube_model::cut::MIN_BRILLIANT_IOR));
    let (map, exposure) = (images.add(map), Exposure::default());
    let light = EnvironmentMapLight {
        diffuse_map: map.clone(),
        specular_map: map,
        intensity: scale / exposure.exposure(),
        rotation: placed.rotation,
        ..default()
    };
    let lens =
        Projection::from(PerspectiveProjection { fov: FOV_DEGREES.to_radians(), near: radius / 10.0, ..default() });
    if files.has_wall {
        stones.iter_mut().for_each(|mut stone| *stone = stone.see_through());
        let paint = StandardMaterial { base_color: Color::srgb_u8(0, 160, 0), unlit: true, ..default() };
        let wall = Mesh3d(assets.add(Rectangle::from_length(20.0 * radius).into()));
        commands.spawn((wall, MeshMaterial3d(assets.add(paint)), placed.with_translation(2.0 * target - eye)));
    }
    let mut camera =
        commands.spawn((Camera3d::default(), placed, lens, light, exposure, Tonemapping::KhronosPbrNeutral));
    if files.picture.is_some() {
        let film = images.add(Image::new_target_texture(SIDE, SIDE, TextureFormat::Rgba8UnormSrgb, None));
        camera.insert((RenderTarget::from(film), Msaa::Off, DebandDither::Disabled));
        let [eye, target] = [eye, target].map(|Vec3 { x, y, z }| format!("{x},{y},{z}"));
        println!(
            "--env {ROOM} --head-shadow=false --tone-map neutral --size {SIDE}x{SIDE} --eye={eye} --target={target} --up 0,1,0 --fov {FOV_DEGREES}"
        );
    }
}

/// One of gemcube's rooms, and the factor on its texels. Bevy's cubemaps are mirrored in z.
fn room(are_coloured: bool) -> (Image, f32) {
    let Environment { size, levels, scale, .. } =
        Environment::built_in(ROOM, Purpose::Stones { head_shadow: false, are_coloured })
            .expect("the room is built in");
    let face = |face: usize| {
        levels.iter().zip(0..).flat_map(move |(texels, level)| {
            let (side, count) = (size >> level, texels.len() / 6);
            let mirrored =
                move |texel| cube::texel(cube::direction(texel, side) * gemcube_bake::glam::vec3(1.0, 1.0, -1.0), side);
            (face * count..(face + 1) * count).map(move |texel| texels[mirrored(texel)])
        })
    };
    let extent = Extent3d { width: size, height: size, depth_or_array_layers: 6 };
    let mut image =
        Image::new_uninit(extent, TextureDimension::D2, TextureFormat::Rgba16Float, RenderAssetUsages::default());
    image.data = Some(bytemuck::pod_collect_to_vec(&(0..6).flat_map(face).collect::<Vec<_>>()));
    image.texture_descriptor.mip_level_count = levels.len() as u32;
    image.texture_view_descriptor =
        Some(TextureViewDescriptor { dimension: Some(TextureViewDimension::Cube), ..default() });
    (image, scale)
}

fn turn(mut model: Single<&mut Transform, With<WorldAssetRoot>>, time: Res<Time>) {
    model.rotate_y(0.3 * time.delta_secs());
}

fn save_when_baked(
    mut commands: Commands,
    stones: Query<Option<&MeshMaterial3d<GemMaterial>>, With<Gemstone>>,
    film: Single<&RenderTarget>,
    materials: Res<Assets<GemMaterial>>,
    mut frames: Local<u32>,
    time: Res<Time<Real>>,
) {
    /// Assets take some frames to reach the GPU.
    const SETTLED: u32 = 10;
    if *frames == 0 && time.elapsed() > PATIENCE {
        error!("a stone has no material yet, so there is no picture");
        commands.write_message(AppExit::error());
    }
    *frames += u32::from(stones.iter().all(|material| material.is_some()));
    let Some(film) = film.as_image().filter(|_| *frames == SETTLED) else { return };
    println!("{} stones in {} materials", stones.iter().count(), materials.len());
    let save = |taken: On<ScreenshotCaptured>, files: Res<Files>, mut exit: MessageWriter<AppExit>| -> Result {
        let texels = taken.image.data.as_ref().ok_or("the screenshot is empty")?;
        image::save_buffer(
            files.picture.as_ref().ok_or("it has no name")?,
            texels,
            SIDE,
            SIDE,
            image::ColorType::Rgba8,
        )?;
        exit.write(AppExit::Success);
        Ok(())
    };
    commands.spawn(Screenshot::image(film.clone())).observe(save);
}
