//! Errors, as a program meets them.

use crate::fixtures::{self, small};
use gemcube::{
    Absorption, Error,
    ErrorKind::{BadFile, BadValue, DeviceLost, Io, NotFound, TooLarge},
    Gem, Renderer, Scene, Settings, Target,
    wgpu::{self, TextureFormat},
};
use gemcube_core::internal::{RendererInternals, SceneInternals, SettingsInternals};
use glam::{DAffine3, DVec3, Vec3};

fn round() -> Scene {
    Scene::open("round", &Settings::default()).unwrap()
}

fn drawn_with(change: impl FnOnce(&mut Settings)) -> Error {
    let mut settings = small(4);
    change(&mut settings);
    fixtures::renderer().render(&round(), &settings).unwrap_err()
}

#[test]
fn a_mistake_has_its_kind_and_names_its_cause_and_no_flag() {
    let uneven = [DAffine3::IDENTITY, DAffine3::from_scale(DVec3::new(1.0, 2.0, 1.0))];
    let (settings, mesh) = (Settings::default, || round().parts()[0].gem_mesh().unwrap().clone());
    let open =
        |input: &str, key: &str, value: &str| Scene::open(input, &settings().with(key, value).unwrap()).unwrap_err();
    let lopsided = fixtures::data("lopsided.glb").display().to_string();
    let short_stars = settings().with("table", 80).unwrap().with("star", 25).unwrap();
    let errors = [
        (settings().with("bonces", 3).unwrap_err(), BadValue, "no setting called `bonces`"),
        (settings().with("bounces", "many").unwrap_err(), BadValue, "cannot set `bounces`"),
        (settings().with("bounces", 65).unwrap_err(), BadValue, "`bounces` 65 is out of range"),
        (settings().with("quality", "best").unwrap_err(), BadValue, "draft"),
        (Settings::preset("absent").unwrap_err(), NotFound, "classic"),
        (Settings::preset(&lopsided).unwrap_err(), BadFile, "lopsided.glb"),
        (Scene::open("missing.glb", &settings()).unwrap_err(), NotFound, "missing.glb"),
        (Scene::open("rond", &settings()).unwrap_err(), NotFound, "round"),
        (Scene::open(fixtures::data(""), &settings()).unwrap_err(), Io, "folder"),
        (Scene::open("round", &short_stars).unwrap_err(), BadValue, "raise `star`"),
        (open(&lopsided, "stone", "shank"), NotFound, "shank"),
        (Scene::from_bytes("a.glb", *b"glTF", &settings()).unwrap_err(), BadFile, "a.glb: the file is cut off"),
        (Scene::from_bytes("a.doc", *b"text", &settings()).unwrap_err(), BadFile, "extension"),
        (Scene::from_bytes("a.asc", vec![b' '; 17 << 20], &settings()).unwrap_err(), TooLarge, "limit"),
        (Scene::default().add_stones(mesh(), "glass", &[]).unwrap_err(), BadValue, "no gem called `glass`"),
        (Scene::default().add_stones(mesh(), "ruby", &uneven).unwrap_err(), BadValue, "placement 1"),
        (round().set_transform(0, uneven[1]).unwrap_err(), BadValue, "evenly"),
        (round().set_transform(0, DAffine3::ZERO).unwrap_err(), BadValue, "flat"),
        (round().set_gem(1, Gem::diamond()).unwrap_err(), NotFound, "no part 1"),
        (round().set_gem(0, Gem::custom(0.5, 0.0, Absorption::showing(Vec3::ONE))).unwrap_err(), BadValue, "`ior`"),
        (fixtures::renderer().render(&Scene::default(), &settings()).unwrap_err(), BadValue, "empty"),
        (fixtures::renderer().load_environment("sky.hdr", b"#?RADIANCE").unwrap_err(), BadFile, "sky.hdr"),
        (fixtures::renderer().bake_mesh(&mesh(), 3).unwrap_err(), BadValue, "16 to 2048"),
        (drawn_with(|settings| settings.sampling.samples = 65_537), BadValue, "`samples`"),
        (drawn_with(|settings| settings.framing.eye = Some(DVec3::NAN)), BadValue, "`eye` is not finite"),
        (drawn_with(|settings| settings.light.env = "attic".into()), NotFound, "studio"),
        (drawn_with(|settings| settings.light.env = lopsided.clone()), BadFile, "lopsided.glb"),
    ];
    for (error, kind, cause) in errors {
        let text = error.to_string();
        assert!(error.kind() == kind && text.contains(cause) && !text.contains("--"), "{:?}: {text}", error.kind());
    }
}

#[test]
fn notes_name_settings_and_no_flag() {
    let cube = Scene::open("cube", &Settings::default().with("table", 60).unwrap()).unwrap();
    assert!(cube.notes()[0].contains("`table`") && !cube.notes()[0].contains("--"), "{:?}", cube.notes());
}

/// A device with wgpu's own error handler, which panics.
fn callers_device() -> Renderer {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    Renderer::new(&device, &queue)
}

#[test]
fn a_device_that_is_lost_during_a_picture_or_before_one_gives_an_error() {
    let (scene, mut settings) = (round(), small(8));
    settings.sampling.samples = 32;
    for renderer in [Renderer::headless().unwrap(), callers_device()] {
        let (shot, camera) = (renderer.prepare(&scene, &settings).unwrap(), scene.camera(&settings));
        let errors = [
            shot.picture(&camera, |_| renderer.context().gpu.device.destroy()).unwrap_err(),
            shot.linear_picture(&camera, drop).unwrap_err(),
            renderer.render(&scene, &settings).unwrap_err(),
            renderer.prepare_stones(&scene, &settings, Target::new(TextureFormat::Rgba8Unorm)).unwrap_err(),
            renderer.bake_mesh(scene.parts()[0].gem_mesh().unwrap(), 16).unwrap_err(),
        ];
        errors.iter().for_each(|error| assert_eq!(error.kind(), DeviceLost, "{error}"));
    }
    fixtures::renderer().render(&scene, &settings).unwrap();
}

#[test]
fn a_device_that_is_lost_amid_uploads_gives_an_error() {
    let renderer = callers_device();
    let (context, ring) = (renderer.context(), Scene::open("ring", &small(1)).unwrap());
    let error = context.gpu.guarded(|| {
        let losing = |_: &str, _| {
            context.gpu.device.destroy();
            Ok(gemcube_render::Cubemap::new(&context.gpu, &gemcube_model::environment::Environment::from_fn(4, |d| d)))
        };
        let (settings, shot) =
            (small(8), gemcube_render::Shot::new(context, (ring.model(), &small(8).look()), &losing, None)?);
        pollster::block_on(shot.picture::<u8>(
            &ring.camera(&settings),
            &settings.sampling,
            &settings.developing,
            &mut |_| {},
        ))
    });
    assert!(error.unwrap_err().to_string().contains("was lost"));
}

#[test]
fn a_target_that_the_device_refuses_is_an_error() {
    let target = Target::new(TextureFormat::Depth32Float);
    let (renderer, round) = (callers_device(), round());
    for _ in 0..2 {
        assert_eq!(renderer.prepare_stones(&round, &small(4), target).unwrap_err().kind(), gemcube::ErrorKind::Gpu);
    }
}
