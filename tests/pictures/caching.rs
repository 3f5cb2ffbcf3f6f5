//! What a renderer keeps between pictures.

use crate::fixtures::{self, error, small};
use gemcube::{
    Absorption, Gem, Metal, Renderer, Scene, Settings, Subject, Target, Work,
    bake::Bake,
    options::{Fire, Surroundings, Tracer, View},
    wgpu::TextureFormat,
};
use gemcube_core::internal::RendererInternals;
use gemcube_render::{Context, Gpu};
use glam::{DAffine3, DVec3, Vec3, Vec4};

/// With counts of its own.
fn fresh() -> Renderer {
    let shared = fixtures::renderer().context().clone();
    let mut context =
        Context::with_tables(Gpu::new(&shared.gpu.device, &shared.gpu.queue), fixtures::FORM.get().tables);
    context.rasterises_in_compute = shared.rasterises_in_compute;
    Renderer::from_context(context)
}

fn linear(renderer: &Renderer, scene: &Scene, settings: &Settings) -> Vec<Vec4> {
    fixtures::pixels(renderer.render_linear(scene, settings).unwrap())
}

type Change = fn(&mut Scene, &mut Settings);

const CHANGES: [(&str, Change); 9] = [
    ("camera", |_, settings| settings.framing.view = vec![View::Top]),
    ("room", |_, settings| settings.light.env = "showroom".into()),
    ("exposure", |_, settings| settings.developing.exposure = 1.0),
    ("a pleochroic gem", |scene, _| scene.set_gem(0, Gem::named("ruby").unwrap()).unwrap()),
    ("a custom gem", |scene, _| scene.set_gem(0, Gem::custom(1.6, 0.0, Absorption::PerHalfWidth(Vec3::X))).unwrap()),
    ("every gem", |_, settings| settings.materials.gem = Gem::named("topaz")),
    ("metal", |_, settings| settings.materials.metal = Metal::named("silver")),
    ("a stone's place", |scene, _| {
        let lifted = DAffine3::from_translation(DVec3::Y * 0.01) * scene.parts()[0].transform();
        scene.set_transform(0, lifted).unwrap();
    }),
    ("a mirrored stone", |scene, _| {
        let mirrored = scene.parts()[0].transform() * DAffine3::from_scale(DVec3::new(-1.3, 1.3, 1.3));
        scene.set_transform(0, mirrored).unwrap();
    }),
];

fn ring() -> Scene {
    let ring = Scene::open("ring", &Settings::default()).unwrap();
    assert!(ring.parts()[0].is_stone());
    ring
}

in_every_form!(another_camera_exposure_gem_or_placement_bakes_nothing_and_compiles_nothing);

/// Only a stone that moves has other surroundings.
fn another_camera_exposure_gem_or_placement_bakes_nothing_and_compiles_nothing() {
    let (renderer, mut ring, mut settings) = (fresh(), ring(), small(40));
    let mut last = renderer.render(&ring, &settings).unwrap();
    let mut first = renderer.work();
    let has_probes = settings.tracing.surroundings == Surroundings::Baked;
    assert!(
        first.bakes == 1 && first.tables == 1 && first.surroundings == u64::from(has_probes) && first.shaders > 0,
        "{first:?}"
    );
    for (name, change) in CHANGES {
        change(&mut ring, &mut settings);
        let picture = renderer.render(&ring, &settings).unwrap();
        assert!(std::mem::replace(&mut last, picture) != last, "{name} changes the picture");
        first.surroundings += u64::from(has_probes && name.contains("stone"));
        assert_eq!(renderer.work(), first, "{name}");
    }
    let error = error(&linear(&renderer, &ring, &settings), &linear(&fixtures::renderer(), &ring, &settings));
    assert!(error < 1e-3, "{error}");
}

#[test]
fn stones_for_the_callers_pass_are_prepared_again_with_no_work() {
    let (renderer, mut ring, mut settings) = (fresh(), ring(), small(8));
    let target = Target::new(TextureFormat::Rgba8Unorm);
    renderer.prepare_stones(&ring, &settings, target).unwrap();
    let first = renderer.work();
    for (name, change) in CHANGES {
        change(&mut ring, &mut settings);
        renderer.prepare_stones(&ring, &settings, target).unwrap();
        assert_eq!(renderer.work(), first, "{name}");
    }
}

#[test]
fn the_shader_for_any_gem_draws_what_each_gems_own_does() {
    for (fire, env) in [(Fire::Exit, "uv"), (Fire::Spectral, "studio")] {
        let (renderer, mut round, mut settings) = (fresh(), Scene::open("round", &small(1)).unwrap(), small(24));
        (settings.tracing.fire, settings.light.env) = (fire, env.into());
        let plain = Gem::custom(2.0, 0.0, Absorption::PerHalfWidth(Vec3::ZERO));
        let mut work = Vec::new();
        for gem in [Gem::named("topaz").unwrap(), Gem::diamond(), Gem::named("ruby").unwrap(), plain] {
            round.set_gem(0, gem).unwrap();
            let error = error(&linear(&renderer, &round, &settings), &linear(&fixtures::renderer(), &round, &settings));
            assert!(error < 1e-4, "{fire}, {gem:?}: {error}");
            work.push(renderer.work());
        }
        assert_eq!(work, [work[0]; 4]);
    }
}

#[test]
fn moving_the_metal_bakes_and_compiles_nothing_and_its_occlusion_follows() {
    let (renderer, mut ring, mut settings) = (fresh(), ring(), small(32));
    settings.light.env = "probe".into();
    let (before, first) = (linear(&renderer, &ring, &settings), renderer.work());
    let moved = DAffine3::from_translation(DVec3::new(0.5, 0.2, 0.0));
    for part in 0..ring.parts().len() {
        ring.set_transform(part, moved * ring.parts()[part].transform()).unwrap();
    }
    assert!(error(&linear(&renderer, &ring, &settings), &before) < 0.01);
    assert_eq!((renderer.work().bakes, renderer.work().shaders), (first.bakes, first.shaders));
}

#[test]
fn a_saved_bake_takes_the_place_of_baking() {
    let open = || Scene::open(fixtures::data("lopsided.glb"), &small(1)).unwrap();
    let saved = fixtures::renderer().bake_mesh(open().parts()[0].gem_mesh().unwrap(), 256).unwrap().to_ktx2();
    let (renderer, scene, mut settings) = (fresh(), open(), small(24));
    renderer.load_bake(&scene, &Bake::from_ktx2(&saved).unwrap()).unwrap();
    for tracer in [Tracer::Auto, Tracer::Distance] {
        settings.tracing.tracer = tracer;
        assert_eq!(linear(&renderer, &scene, &settings), linear(&fixtures::renderer(), &open(), &settings));
    }
    assert_eq!(renderer.work().bakes, 0);
    assert!(renderer.load_bake(&ring(), &Bake::from_ktx2(&saved).unwrap()).is_err());
}

#[test]
fn a_subject_keeps_its_scene_until_the_cut_or_a_role_changes() {
    let (renderer, subject) = (fresh().compiling_on_demand(), Subject::open("round").unwrap());
    let work_after = |settings: Settings| -> Work {
        renderer.prepare(&subject.scene(&settings).unwrap(), &settings).unwrap();
        renderer.work()
    };
    let kept = small(8).with("keep-angles", "true").unwrap();
    let with = |key, value| kept.clone().with(key, value).unwrap();
    let bakes = [kept.clone(), with("part-gem", "0=ruby"), with("part-gem", "0=topaz"), with("table", "60")]
        .map(|one| work_after(one).bakes);
    assert_eq!(bakes, [1, 1, 1, 2]);
}
