use super::{assert_closed, shape};
use crate::{
    cut::{self, CATALOGUE, Design, Proportions, Scaling, plane::height_above},
    options::Cut,
    shape::{HalfSpaces, Shape},
};
use gemcube_bake::{GemMesh, internal::Bvh};
use glam::{DQuat, DVec3, DVec4};

fn solid(planes: impl IntoIterator<Item = DVec4>) -> anyhow::Result<Shape> {
    cut::shape("solid", HalfSpaces { planes: planes.into_iter().collect(), mirrored_in_x: false })
}

fn cube() -> Vec<DVec4> {
    DVec3::AXES.into_iter().flat_map(|axis| [axis.extend(1.0), (-axis).extend(1.0)]).collect()
}

fn direction(random: &mut fastrand::Rng) -> DVec3 {
    (DVec3::new(random.f64(), random.f64(), random.f64()) - 0.5).normalize()
}

/// As a file would hold it: with no planes, turned, scaled and moved.
fn as_a_mesh(shape: &Shape, turn: DQuat) -> Shape {
    let placed: Vec<DVec3> = shape.mesh.positions().iter().map(|unit| turn * unit.as_dvec3() * 7.0 + 100.0).collect();
    Shape::from_mesh(&shape.name, GemMesh::new(&placed, shape.mesh.triangles()).unwrap())
}

#[test]
fn random_half_spaces_give_a_closed_mesh_that_lies_on_them_at_any_scale() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..60 {
        let scale = 10f64.powi(random.i32(-4..5));
        let cuts: Vec<DVec4> =
            (0..random.usize(..40)).map(|_| direction(&mut random).extend(0.6 + random.f64())).collect();
        let planes: Vec<DVec4> = cube().into_iter().chain(cuts).map(|plane| plane.with_w(plane.w * scale)).collect();
        let shape = solid(planes.clone()).unwrap();
        assert_closed(&shape);
        for unit in shape.mesh.positions() {
            let corner = shape.mesh.centre() + unit.as_dvec3() * shape.mesh.radius();
            let outside = planes.iter().map(|&plane| height_above(plane, corner)).fold(f64::MIN, f64::max);
            assert!(outside.abs() < 1e-5 * scale);
        }
    }
}

#[test]
fn planes_that_repeat_graze_or_miss_change_nothing() {
    let (edge, corner) = (DVec3::new(1.0, 1.0, 0.0), DVec3::ONE);
    let idle =
        [edge.normalize().extend(edge.length()), corner.normalize().extend(corner.length()), DVec3::Y.extend(1e6)];
    let mesh = solid([cube(), cube(), idle.into()].concat()).unwrap().mesh;
    assert_eq!((mesh.planes().len(), mesh.triangles().len(), mesh.repairs()), (6, 12, Default::default()));
    assert!((mesh.volume() - 8.0).abs() < 1e-9);
}

#[test]
fn an_open_solid_is_refused_and_the_side_is_named() {
    let refusal = |missing: &[DVec3]| {
        solid(cube().into_iter().filter(|plane| !missing.contains(&plane.truncate()))).unwrap_err().to_string()
    };
    assert!(refusal(&[DVec3::Y]).contains("open above, with no crown"));
    assert!(refusal(&[-DVec3::Y]).contains("open below, with no pavilion"));
    assert!(refusal(&[DVec3::Y, -DVec3::Y]).contains("above and below"));
    assert!(refusal(&[DVec3::X]).contains("at the side, 90°"));
    assert!(
        solid([cube(), vec![DVec3::Y.extend(-2.0)]].concat()).unwrap_err().to_string().contains("encloses nothing")
    );
}

/// The BVH builder moves the root's children of some meshes, such as a stretched brilliant.
#[test]
fn a_ray_from_the_centre_finds_every_triangle_of_a_stretched_stone() {
    let mut random = fastrand::Rng::with_seed(2);
    for shape in CATALOGUE.iter().map(|cut| shape(cut.name, &Cut::default())) {
        for _ in 0..8 {
            let stretch = 1.0 + direction(&mut random) * 0.4;
            let points: Vec<DVec3> = shape.mesh.positions().iter().map(|unit| unit.as_dvec3() * stretch).collect();
            let faces: Vec<_> = GemMesh::new(&points, shape.mesh.triangles()).unwrap().faces().collect();
            let bvh = Bvh::new(&faces);
            assert!(
                faces.iter().all(|([a, b, c], _)| bvh.exit(glam::Vec3::ZERO, (a + b + c).normalize()).is_some()),
                "{}",
                shape.name
            );
        }
    }
}

#[test]
fn the_table_is_found_whichever_way_a_mesh_lies() {
    let mut random = fastrand::Rng::with_seed(3);
    let small_table = Cut { table: Some(20.0), ..Cut::default() };
    let mut tableless = CATALOGUE[0].design(&Cut::default()).unwrap();
    tableless.tiers.retain(|tier| tier.name != "table");
    let stones = CATALOGUE.iter().filter(|cut| cut.girdle_facets > 0).map(|cut| shape(cut.name, &Cut::default()));
    for upright in stones.chain([shape("round", &small_table), tableless.shape().unwrap()]) {
        for _ in 0..3 {
            let turn = DQuat::from_axis_angle(direction(&mut random), 6.0 * random.f64());
            let lying = as_a_mesh(&upright, turn);
            assert!(
                lying.axes.up.dot(turn * DVec3::Y) > 0.99999,
                "{}: {}",
                upright.name,
                turn.inverse() * lying.axes.up
            );
            let [got, want] = [&lying, &upright].map(|shape| Proportions::of(shape).crown_angle.unwrap());
            assert!((got - want).abs() < 0.05, "{}: {got} for {want}", upright.name);
        }
    }
}

#[test]
fn tangent_ratio_scaling_reaches_its_angles_and_keeps_the_plan() {
    for name in ["round", "emerald", "princess", "pear", "heart"] {
        let design = shape(name, &Cut::default());
        for before in [as_a_mesh(&design, DQuat::from_rotation_x(1.0)), design] {
            let now = Proportions::of(&before);
            let after = Scaling::to_angles(&now, Some(28.0), Some(43.0)).shape(&before).unwrap();
            let own = Proportions::of(&after);
            let got =
                [own.crown_angle.unwrap(), own.pavilion_angle.unwrap(), own.table, own.girdle, own.length_to_width];
            let want = [28.0, 43.0, now.table, now.girdle, now.length_to_width];
            assert!(got.iter().zip(want).all(|(got, want)| (got - want).abs() < 0.02), "{name}: {got:?} for {want:?}");
            assert_eq!(after.mesh.planes().len(), before.mesh.planes().len(), "{name}");
        }
    }
}

#[test]
fn a_convex_mesh_gives_the_design_that_cuts_it() {
    let emerald = shape("emerald", &Cut::default());
    let recut = Design::of_mesh(&as_a_mesh(&emerald, DQuat::from_rotation_z(2.0))).unwrap().shape().unwrap();
    assert_eq!(recut.mesh.facets_within(1e-4).0.len(), 57);
    assert!((recut.mesh.volume() / emerald.mesh.volume() - 1.0).abs() < 1e-3 && (recut.axes.length - 2.8).abs() < 1e-3);
}
