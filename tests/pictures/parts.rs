//! Scenes through the public API: opened, listed, changed and built.

use crate::{
    TRACERS,
    fixtures::{self, data, error, small},
};
use gemcube::{Absorption, ErrorKind, Gem, Metal, Scene, Settings, Subject, options::Quality};
use gemcube_core::internal::SceneInternals;
use glam::{DAffine3, DVec3, Vec3, Vec4};

fn linear(scene: &Scene, settings: &Settings) -> Vec<Vec4> {
    fixtures::pixels(fixtures::renderer().render_linear(scene, settings).unwrap())
}

fn open(input: &str) -> Scene {
    Scene::open(input, &Settings::default()).unwrap()
}

#[test]
fn a_file_in_memory_gives_the_scene_that_its_path_does() {
    for name in ["lopsided.glb", "designs/pinwheel.asc", "import/draco_ring.glb"] {
        let from_path = Scene::open(data(name), &small(1)).unwrap();
        let from_bytes = Scene::from_bytes(name, std::fs::read(data(name)).unwrap(), &small(1)).unwrap();
        assert_eq!(linear(&from_bytes, &small(16)), linear(&from_path, &small(16)), "{name}");
    }
}

#[test]
fn a_model_in_memory_asks_for_its_side_files_and_reads_no_disk() {
    let obj = "mtllib Cargo.toml\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
    let library = |name: &str| (name == "Cargo.toml").then(|| b"newmtl a\nNi 1.9\n".to_vec());
    let given = Subject::from_bytes("a.OBJ", obj, library).unwrap().scene(&Settings::default()).unwrap();
    assert_eq!((given.parts()[0].gem().unwrap().ior, given.notes()), (1.9, &[][..]));
    let alone = Scene::from_bytes("a.obj", obj, &Settings::default()).unwrap();
    assert!(alone.notes()[0].contains("`Cargo.toml`") && alone.notes()[0].contains("not given"), "{:?}", alone.notes());
}

#[test]
fn parts_list_their_meshes_where_the_scene_has_them() {
    let ring = open("ring");
    let (centre, radius) = ring.bounds().unwrap();
    let parts = ring.parts();
    assert!(parts.iter().any(|part| part.gem() == Some(Gem::diamond())) && parts.iter().any(|part| !part.is_stone()));
    assert!(parts.iter().all(|part| ring.select(part.name()).unwrap().contains(&part.number())));
    let placed = |part: &gemcube::Part| {
        let (mesh, transform) = (part.mesh(), part.transform());
        assert!(mesh.triangles.as_flattened().iter().all(|&vertex| (vertex as usize) < mesh.positions.len()));
        mesh.positions.into_iter().map(move |point| transform.transform_point3(point))
    };
    let (low, high) = gemcube_model::points::corners(parts.iter().flat_map(placed));
    assert!(low.midpoint(high).abs_diff_eq(centre, 1e-9) && (low.distance(high) / 2.0 - radius).abs() < 1e-9);
}

#[test]
fn a_changed_part_looks_as_the_settings_would_make_it_and_spares_the_clone() {
    let (before, mut ring) = (open("ring"), open("ring"));
    let untouched = ring.clone();
    let metal = ring.parts().iter().position(|part| !part.is_stone()).unwrap();
    ring.set_gem(ring.select("centre").unwrap()[0], Gem::named("Emerald").unwrap()).unwrap();
    ring.set_metal(metal, Metal::named("rose-gold").unwrap()).unwrap();
    let by_settings = small(24).with("part-gem", ["centre=emerald"]).unwrap();
    let by_settings = by_settings.with("part-metal", [format!("{metal}=rose-gold")]).unwrap();
    assert_eq!(linear(&ring, &small(24)), linear(&before, &by_settings));
    assert_eq!(linear(&untouched, &small(24)), linear(&before, &small(24)));
    assert_eq!(ring.set_gem(metal, Gem::diamond()).unwrap_err().kind(), ErrorKind::BadValue);
}

#[test]
fn a_custom_gem_is_its_index_dispersion_and_absorption() {
    let (mut typed, mut keyed) = (small(24), small(24));
    typed.materials.gem = Some(Gem::custom(1.7, 0.09, Absorption::PerWorldLength(Vec3::new(0.5, 0.25, 1.0))));
    for (key, value) in [("ior", "1.7"), ("dispersion", "0.09"), ("absorption", "0.5,0.25,1")] {
        keyed = keyed.with(key, value).unwrap();
    }
    assert_eq!(linear(&open("round"), &typed), linear(&open("round"), &keyed));
}

#[test]
fn quality_is_set_by_its_name_or_its_type() {
    let high = Settings::default().with("quality", "high").unwrap();
    assert_eq!((high.sampling.samples, high.tracing.bounces), (0, 12));
    assert_eq!(high, Settings::default().with_quality(Quality::High));
    assert_eq!(high.with_quality(Quality::Standard), Settings::default());
}

in_every_form!(a_shape_with_no_stone_does_not_disturb_a_lone_stone_after_it);

fn a_shape_with_no_stone_does_not_disturb_a_lone_stone_after_it() {
    let mesh = |input| open(input).parts()[0].gem_mesh().unwrap().clone();
    let [mut alone, mut after_none] = [Scene::default(), Scene::default()];
    after_none.add_stones(mesh("cube"), "ruby", &[]).unwrap();
    for scene in [&mut alone, &mut after_none] {
        scene.add_stones(mesh("round"), "diamond", &[DAffine3::from_translation(DVec3::X)]).unwrap();
    }
    // The same, made behind the API's back.
    let mut second = gemcube_model::Scene::clone(alone.model());
    second.shapes.insert(0, open("cube").model().shapes[0].clone());
    second.stones[0].shape = 1;
    for tracer in TRACERS {
        let mut settings = small(24);
        settings.tracing.tracer = tracer;
        let want = linear(&alone, &settings);
        assert_eq!(linear(&after_none, &settings), want, "{tracer}");
        assert!(error(&linear(&Scene::from_model(second.clone()), &settings), &want) < 0.01, "{tracer}");
    }
}
