use super::shape;
use crate::{
    analyze::{compare::Probe, light_return::Shares},
    cut::{BuiltIn, CATALOGUE, Design, Proportions},
    design,
    export::asc,
    render::Stage,
    scene::{GemMaterial, Scene},
    settings::{Cut, Grade, Tracer},
    testing::{renderer, small},
};
use glam::DVec3;
use std::sync::Arc;

#[test]
fn the_round_has_the_six_proportions_that_it_is_given() {
    let [table, crown_angle, pavilion_angle, girdle, star, lower_half] = [53.0, 33.0, 42.0, 4.0, 60.0, 70.0].map(Some);
    let round = shape("round", &Cut { table, crown_angle, pavilion_angle, girdle, star, lower_half, ..Cut::default() });
    let own = Proportions::of(&round);
    let tangent = |degrees: f64| degrees.to_radians().tan();
    let got = [
        own.table,
        own.crown_angle.unwrap(),
        own.pavilion_angle.unwrap(),
        own.girdle,
        own.crown_height,
        own.pavilion_depth,
    ];
    let want = [53.0, 33.0, 42.0, 4.0, 23.5 * tangent(33.0), 50.0 * tangent(42.0)];
    assert!(got.iter().zip(want).all(|(got, want)| (got - want).abs() < 0.01), "{got:?}");

    let table_edge = 0.53 * 22.5f64.to_radians().cos();
    for radius in [table_edge + 0.6 * (1.0 - table_edge), 0.3] {
        let corners =
            round.mesh.positions().iter().map(|unit| round.mesh.centre() + unit.as_dvec3() * round.mesh.radius());
        assert_eq!(corners.filter(|corner| (corner.x.hypot(corner.z) - radius).abs() < 1e-5).count(), 8, "{radius}");
    }
}

#[test]
fn stars_too_short_for_their_table_are_refused() {
    let cut = Cut { table: Some(80.0), star: Some(25.0), ..Cut::default() };
    assert!(CATALOGUE[0].design(&cut).unwrap_err().to_string().contains("raise --star"));
}

#[test]
fn the_platonic_solids_are_regular() {
    for (name, corners) in
        [("tetrahedron", 4), ("cube", 8), ("octahedron", 6), ("dodecahedron", 20), ("icosahedron", 12)]
    {
        let mesh = shape(name, &Cut::default()).mesh;
        assert_eq!(mesh.positions().len(), corners, "{name}");
        assert!(mesh.positions().iter().all(|corner| (corner.length() - 1.0).abs() < 1e-5), "{name}");
    }
}

#[test]
fn the_heart_has_a_cleft_and_its_centre_sees_every_facet() {
    let heart = shape("heart", &Cut::default());
    let top = |on_axis: bool| {
        let corners = heart.mesh.positions().iter().filter(|corner| !on_axis || corner.x.abs() < 1e-6);
        f64::from(corners.map(|corner| -corner.z).fold(0.0, f32::max)) * heart.mesh.radius()
    };
    assert!(top(false) - top(true) > 0.1 * heart.axes.width);
    assert!(heart.mesh.planes().iter().all(|plane| plane.w > 0.05));
    assert!(Design::of_mesh(&heart).unwrap_err().to_string().contains("not convex"));
}

#[test]
fn every_brilliant_in_diamond_leaks_under_a_fifth() {
    let names =
        ["round", "old-european", "princess", "oval", "pear", "marquise", "cushion", "radiant", "trillion", "heart"];
    for name in names {
        let shares = Shares::face_up(&renderer(), &shape(name, &Cut::default()).into(), 2.417).unwrap();
        assert!(shares.leakage < 20.0 && shares.direct > 25.0, "{name}: {shares:?}");
    }
}

#[test]
fn baked_and_sdf_agree_with_exact_on_every_cut_at_every_grade() {
    let (renderer, mut settings) = (renderer(), small(24));
    // Paths part for good at their first difference, so a few bounces show the most.
    settings.tracing.bounces = 3;
    for cut in &CATALOGUE {
        for &grade in <Grade as strum::VariantArray>::VARIANTS {
            let shape = shape(cut.name, &Cut { cut_grade: grade, symmetry: grade, ..Cut::default() });
            let stage = Stage::new(&renderer, Arc::new(Scene::of_stone(shape, GemMaterial::diamond()))).unwrap();
            let mut probe = Probe::new(&stage, &settings).unwrap();
            for (tracer, least) in [(Tracer::Baked, 97.0), (Tracer::Sdf, 85.0)] {
                let right = probe.pixels_right(tracer).unwrap();
                assert!(right > least, "{} at {grade}: {tracer} has {right:.1}% of pixels right", cut.name);
            }
        }
    }
}

#[test]
fn every_cut_reads_back_from_asc_as_the_same_stone() {
    let poor = Cut { cut_grade: Grade::Poor, symmetry: Grade::Poor, ..Cut::default() };
    for (built_in, cut) in CATALOGUE.iter().flat_map(|built_in| [(built_in, Cut::default()), (built_in, poor.clone())])
    {
        let design = BuiltIn::design(built_in, &cut).unwrap();
        let read = design::read(&asc::encoded(&design, 2.417).unwrap(), "asc").unwrap();
        let (want, got) = (design.half_spaces(), read.half_spaces());
        assert_eq!(
            (got.planes.len(), got.mirrored_in_x, read.ior),
            (want.planes.len(), want.mirrored_in_x, Some(2.417))
        );
        assert!(
            want.planes.iter().all(|want| got.planes.iter().any(|got| got.abs_diff_eq(*want, 1e-6))),
            "{}",
            design.name
        );
        let (want, got) = (design.shape().unwrap().mesh, read.shape().unwrap().mesh);
        assert_eq!(got.planes().len(), want.planes().len(), "{}", design.name);
        assert!(
            (got.volume() / want.volume() - 1.0).abs() < 1e-6
                && (got.centre() - want.centre()).abs_diff_eq(DVec3::ZERO, 1e-6)
        );
    }
}
