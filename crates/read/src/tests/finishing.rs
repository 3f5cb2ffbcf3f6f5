//! From a casting file to a finished piece: round edges, smooth shanks and true alloys.

use super::{solids::*, writers::*};
use crate::topology::edges;
use gemcube_model::{
    Mesh, Metal, Scene,
    options::{Recipe, Units},
};
use glam::{DAffine3, DQuat, DVec3, Vec3};
use serde_json::{Value, json};

const RADIUS: f32 = 0.1;

/// A cube from −1 to 1.
fn cube() -> Solid {
    let corner = 2f64.sqrt();
    lathe(4, &[(0.0, 1.0), (corner, 1.0), (corner, -1.0), (0.0, -1.0)])
        .moved(DAffine3::from_rotation_y(45f64.to_radians()))
}

fn finished(gltf: &Gltf, recipe: Recipe) -> Scene {
    scene_with("a.glb", gltf.glb(), &Recipe { units: Some(Units::Mm), ..recipe })
}

/// The solids as gold, with their edges rounded by `radius`.
fn cast(solids: &[Solid], radius: f32) -> Scene {
    let mut gltf = Gltf::new();
    solids.iter().for_each(|solid| _ = gltf.part("gold", solid, Value::Null));
    finished(&gltf, Recipe { edge_radius_mm: radius.into(), roles: vec![("gold".into(), false)], ..Recipe::default() })
}

/// The shading normal on top of the scene at this place, as a rasteriser would interpolate it.
fn normal_on_top(scene: &Scene, x: f32, z: f32) -> Vec3 {
    let hits = scene.props.iter().flat_map(|prop| {
        let Mesh { positions, normals, triangles, .. } = &*scene.meshes[prop.mesh];
        triangles.iter().filter_map(move |triangle| {
            let [a, b, c] = triangle
                .map(|i| positions[i as usize] + prop.world_from_mesh.translation.as_vec3() - Vec3::new(x, 0.0, z));
            let areas = Vec3::new(b.cross(c).y, c.cross(a).y, a.cross(b).y);
            let weights = areas / areas.element_sum();
            let normal = glam::Mat3::from_cols_array_2d(&triangle.map(|i| normals[i as usize].into())) * weights;
            (weights.min_element() >= 0.0).then(|| (weights.dot(Vec3::new(a.y, b.y, c.y)), normal.normalize()))
        })
    });
    hits.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1
}

fn tilt_degrees(normal: Vec3) -> f32 {
    normal.angle_between(Vec3::Y).to_degrees()
}

#[test]
fn an_edge_turns_over_its_radius_and_the_face_stays_flat() {
    let scene = cast(&[cube()], RADIUS);
    for z in [-0.7, 0.03, 0.6] {
        let [edge, halfway, beyond] = [0.001, 0.5, 1.1].map(|radii| normal_on_top(&scene, 1.0 - radii * RADIUS, z));
        assert!((tilt_degrees(edge) - 45.0).abs() < 3.0 && edge.x > 0.0 && edge.z.abs() < 0.05, "{z}: {edge}");
        assert!((15.0..30.0).contains(&tilt_degrees(halfway)) && tilt_degrees(beyond) < 1.5, "{z}: {halfway} {beyond}");
    }
    let corner = normal_on_top(&scene, 0.999, 0.9995);
    assert!(corner.x > 0.5 && corner.z > 0.5, "{corner}");
}

#[test]
fn a_post_gets_a_fillet_where_it_enters_a_plate_and_a_flush_joint_gets_no_line() {
    let post = lathe(24, &[(0.0, 2.0), (0.3, 2.0), (0.3, 0.5), (0.0, 0.5)]).at(0.35, 0.0, -0.1);
    let scene = cast(&[cube(), post], RADIUS);
    for step in 0..12 {
        let way = Vec3::X.rotate_y(std::f32::consts::FRAC_PI_6 * step as f32 + 0.1);
        let at = |radii: f32| Vec3::new(0.35, 0.0, -0.1) + way * (0.3 + radii * RADIUS);
        let [near, far] = [0.15, 1.8].map(|radii| normal_on_top(&scene, at(radii).x, at(radii).z));
        assert!(near.dot(way) > 0.35 && tilt_degrees(far) < 4.0, "{step}: {near} {far}");
    }
    let halves = cast(&[cube(), cube().at(2.0, 0.0, 0.0)], RADIUS);
    assert!([0.98, 1.02].iter().all(|&x| tilt_degrees(normal_on_top(&halves, x, 0.1)) < 1.0));
}

#[test]
fn rounding_keeps_every_solid_closed_and_its_volume() {
    let mut random = fastrand::Rng::with_seed(24);
    for _ in 0..12 {
        let mut number = || 2.0 * random.f64() - 1.0;
        let solids = [cube(), prong(), bezel(), cube()].map(|solid| {
            let [scale, turn, place] = [(); 3].map(|()| DVec3::new(number(), number(), number()));
            solid.moved(DAffine3::from_scale_rotation_translation(1.2 + scale, DQuat::from_scaled_axis(turn), place))
        });
        let (sharp, round) = (cast(&solids, 0.0), cast(&solids, 0.02 + 0.3 * random.f32()));
        for (before, after) in sharp.props.iter().zip(&round.props) {
            let (before, after) = (&sharp.meshes[before.mesh], &round.meshes[after.mesh]);
            assert!((after.volume() / before.volume() - 1.0).abs() < 1e-4);
            assert!(after.normals.iter().all(|normal| normal.is_normalized()));
            let twins = edges::first_twins(&after.positions.iter().map(|point| point.as_dvec3()).collect::<Vec<_>>());
            let sides = edges::sides(after.triangles.iter().map(|triangle| triangle.map(|i| twins[i as usize])));
            assert!(sides.chunk_by(|a, b| a.edge == b.edge).all(|on_edge| on_edge.len() == 2));
        }
        let triangles = |scene: &Scene| scene.prop_triangles().count();
        assert!(triangles(&round) > triangles(&sharp));
    }
}

#[test]
fn a_flat_shaded_shank_is_smoothed_unless_its_facets_are_kept() {
    let (mut gltf, flat) = (Gltf::new(), Solid::merged(band().pieces()));
    gltf.part("gold", &flat, Value::Null).part("diamond", &gem().at(0.0, 3.0, 0.0), Value::Null);
    let normals = flat.corners().flat_map(|[a, b, c]| [(b - a).cross(c - a).normalize().to_array(); 3]);
    gltf.json["meshes"][0]["primitives"][0]["attributes"]["NORMAL"] = gltf.floats(normals).into();
    let [smooth, kept] =
        [false, true].map(|keeps_facets| finished(&gltf, Recipe { keeps_facets, ..Recipe::default() }));
    let step =
        |scene: &Scene| normal_on_top(scene, 5.2, -0.01).angle_between(normal_on_top(scene, 5.2, 0.01)).to_degrees();
    assert!(step(&smooth) < 0.5 && step(&kept) > 4.0, "{} {}", step(&smooth), step(&kept));
    assert_eq!(smooth.prop_triangles().collect::<Vec<_>>(), kept.prop_triangles().collect::<Vec<_>>());
    assert!(smooth.shapes[0].corner_normals.is_none());
}

#[test]
fn a_named_metal_in_a_colour_that_no_metal_has_gets_its_alloy() {
    let drawn = |name: &str, [red, green, blue]: [f32; 3]| {
        let finish = json!({"baseColorFactor": [red, green, blue, 1], "metallicFactor": 1, "roughnessFactor": 0.2});
        let scene = Gltf::of(&band(), json!({"name": name, "pbrMetallicRoughness": finish})).scene();
        assert_eq!(scene.props[0].surface.roughness, 0.2);
        (scene.props[0].surface.base_colour, scene.notes.iter().any(|note| note.contains(name)))
    };
    let wrong = [
        ("Yellow Gold", [0.12, 0.06, 0.01]),
        ("Yellow Gold", [1.0, 0.68, 0.0]),
        ("White Gold", [0.1, 0.3, 0.9]),
        ("Rose Gold", [0.0; 3]),
    ];
    for (name, colour) in wrong {
        assert_eq!(drawn(name, colour), (Metal::named(name).unwrap().colour(), true), "{name}");
    }
    let right = Metal::alloys().map(|metal| ("Gold", metal.colour().into()));
    for (name, colour) in
        right.chain([("Gold", [1.0, 0.71, 0.29]), ("Black Gold", [0.05; 3]), ("Metal 01", [0.1, 0.4, 0.2])])
    {
        assert_eq!(drawn(name, colour), (colour.into(), false), "{name}");
    }
}
