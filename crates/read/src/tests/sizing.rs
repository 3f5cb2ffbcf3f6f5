//! A ring takes another finger size.

use super::rings::*;
use gemcube_model::{Scene, points::corners};
use glam::DAffine3;
use std::f64::consts::PI;

#[test]
fn a_band_takes_any_size_and_keeps_its_section_however_it_lies() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..5 {
        let turn = DAffine3::from_rotation_x(6.0 * random.f64()) * DAffine3::from_rotation_y(6.0 * random.f64());
        let (band, diameter) = (subject([], [shank(BORE).moved(turn).at(40.0, -7.0, 3.0)]), 12.5 + 12.0 * random.f64());
        let sized = band.scene(&recipe(&format!("ring-size={diameter}mm"))).unwrap();
        assert!((bore_mm(&sized) - diameter).abs() < 0.02 && open_mm(&sized) == 0.0, "{diameter}: {}", bore_mm(&sized));
        assert!((metal_mm3(&sized) / (3.0 * PI * (diameter + 1.5)) - 1.0).abs() < 0.005);
    }
}

#[test]
fn the_head_keeps_its_shape_and_pave_its_spacing() {
    let ring = built_in();
    let before = ring.scene(&recipe("")).unwrap();
    let gaps = |scene: &Scene| {
        let middles = middles_mm(scene);
        (1..middles.len() - 2).map(|at| middles[at].distance(middles[at + 2])).collect::<Vec<_>>()
    };
    // The prongs above the gallery, from the centre stone.
    let tips = |scene: &Scene| {
        let (centre, mm) = (middles_mm(scene)[0], mm(scene));
        corners(scene.prop_triangles().flatten().map(|point| point * mm - centre).filter(|point| point.y > 0.5))
    };
    for (size, diameter) in [("US3", 14.07), ("UKZ", 21.88)] {
        let after = ring.scene(&recipe(&format!("ring-size={size}"))).unwrap();
        assert!(
            (bore_mm(&after) - diameter).abs() < 0.02
                && open_mm(&after) <= 1.01 * open_mm(&before)
                && folded_share(&after) < 1e-4
        );
        assert!(
            gaps(&before).iter().zip(gaps(&after)).all(|(old, new)| (new - old).abs() < 0.03),
            "{:?}",
            gaps(&after)
        );
        assert!(tips(&before).1.abs_diff_eq(tips(&after).1, 1e-3));
        assert!(
            before.stones.iter().zip(&after.stones).all(|(old, new)| (new.scale() / old.scale() - 1.0).abs() < 1e-9)
        );
    }
}

#[test]
fn an_eternity_band_says_what_it_cannot_do() {
    let refusal = |share: f64, size: &str| {
        set_band(share).scene(&recipe(&format!("ring-size={size}"))).err().map(|error| error.to_string())
    };
    let words = refusal(1.0, "US9").unwrap();
    assert!(words.contains("all the way round") && words.contains("US 9") && words.contains("more stones"), "{words}");
    assert!(
        refusal(0.85, "US2").is_some_and(|words| words.contains("too little plain band") && words.contains("fewer"))
    );
    assert_eq!([refusal(1.0, "17.1mm"), refusal(0.85, "US9"), refusal(0.5, "US2")], [None, None, None]);
    let loose = crate::Subject::open("round".as_ref()).unwrap().scene(&recipe("ring-size=US7")).unwrap();
    assert!(loose.notes.iter().any(|note| note.contains("is for a ring")));
}
