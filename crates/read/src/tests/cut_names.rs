//! What a stone from a mesh is called, and how it is measured.

use super::solids::*;
use super::writers::*;
use gemcube_model::cut::BuiltIn;
use glam::{DAffine3, DQuat, DVec2, DVec3, dvec2};
use proptest::prelude::*;
use serde_json::{Value, json};

/// A step cut on a convex outline.
fn stepped(outline: &[DVec2]) -> Solid {
    let tiers =
        [(0.0, 0.7), (0.6, 0.7), (0.85, 0.35), (1.0, 0.05), (1.0, -0.05), (0.7, -1.0), (0.35, -1.7), (0.0, -2.2)];
    let mut solid = lathe(outline.len() as u32, &tiers);
    for (point, number) in solid.positions.iter_mut().zip(0..) {
        let corner = outline[number % outline.len()] * tiers[number / outline.len()].0;
        *point = DVec3::new(corner.x, point.y, corner.y);
    }
    solid
}

/// An outline from its half at y ≥ 0, in order of falling x.
fn mirrored(half: &[[f64; 2]]) -> Vec<DVec2> {
    let back = half.iter().rev().filter(|corner| corner[1] > 0.0).map(|&[x, y]| dvec2(x, -y));
    half.iter().map(|&corner| corner.into()).chain(back).collect()
}

fn built_in(name: &str) -> Solid {
    let mesh = BuiltIn::named(name).unwrap().design(&Default::default()).unwrap().shape().unwrap().mesh;
    Solid {
        positions: mesh.positions().iter().map(|point| 3.0 * point.as_dvec3()).collect(),
        triangles: mesh.triangles().into(),
    }
}

fn named(name: &str, solid: &Solid) -> String {
    Gltf::new().part(name, solid, clear()).scene().shapes[0].trade_name().into()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4, ..seeded() })]

    #[test]
    fn a_fancy_outline_is_named_and_measured_along_its_own_axis(turn in prop::array::uniform3(-2.0..2.0)) {
        let half_moon: Vec<[f64; 2]> = (0..7).map(|step| f64::from(15 * step).to_radians()).map(|angle| [3.0 * angle.cos() - 1.3, 3.0 * angle.sin()]).collect();
        let outlines = [
            ("kite", mirrored(&[[2.6, 0.0], [0.0, 2.2], [-5.0, 0.0]]), [7.6, 4.4]),
            ("lozenge", mirrored(&[[4.0, 0.0], [0.0, 2.5], [-4.0, 0.0]]), [8.0, 5.0]),
            ("hexagon", mirrored(&[[4.0, 0.0], [2.2, 2.5], [-2.2, 2.5], [-4.0, 0.0]]), [8.0, 5.0]),
            ("tapered baguette", mirrored(&[[3.5, 2.0], [-3.5, 1.2]]), [7.0, 4.0]),
            ("trapezoid", mirrored(&[[2.0, 3.5], [-2.0, 2.2]]), [7.0, 4.0]),
            ("shield", mirrored(&[[4.0, 0.0], [0.0, 2.8], [-2.8, 2.2]]), [6.8, 5.6]),
            ("half moon", mirrored(&half_moon), [6.0, 3.0]),
            ("emerald", mirrored(&[[4.0, 1.9], [3.4, 2.5], [-3.4, 2.5], [-4.0, 1.9]]), [8.0, 5.0]),
            ("fancy", [[4.0, 0.5], [1.0, 2.5], [-3.0, 1.0], [-2.0, -2.5], [2.0, -1.5]].map(DVec2::from).into(), [0.0; 2]),
        ];
        for (name, outline, size) in outlines {
            let solid = stepped(&outline).moved(DAffine3::from_quat(DQuat::from_scaled_axis(turn.into())));
            let shape = &scene("a.stl", binary_stl("", &solid)).shapes[0];
            let measured = dvec2(shape.axes.length.max(shape.axes.width), shape.axes.length.min(shape.axes.width));
            prop_assert_eq!(shape.trade_name(), name, "{}", measured);
            prop_assert!(name == "fancy" || measured.abs_diff_eq(size.into(), 0.01), "{name}: {measured}");
            let narrow = shape.narrow_width().map(|width| (10.0 * width).round());
            prop_assert_eq!(narrow, [("tapered baguette", 24.0), ("trapezoid", 44.0)].iter().find(|own| own.0 == name).map(|own| own.1));
        }
    }

    #[test]
    fn a_built_in_cut_is_known_again_from_a_rounded_mesh(turn in prop::array::uniform3(-2.0..2.0)) {
        let cuts = ["round", "princess", "emerald", "asscher", "baguette", "oval", "pear", "marquise", "cushion", "radiant", "trillion", "rose", "heart"];
        for name in cuts {
            let mut solid = built_in(name).moved(DAffine3::from_quat(DQuat::from_scaled_axis(turn.into())));
            solid.positions.iter_mut().for_each(|point| *point = (*point * 1e3).round() / 1e3);
            prop_assert_eq!(named("", &solid), name);
        }
    }
}

#[test]
fn a_blocks_name_counts_only_where_the_shape_agrees() {
    let radiant = built_in("radiant");
    assert_eq!(
        ["Diamond_Emerald", "Emerald", "Diamond_Pear"].map(|name| named(name, &radiant)),
        ["emerald", "radiant", "radiant"]
    );
}

#[test]
fn wires_bars_and_bevelled_plates_are_no_stones_and_a_long_baguette_is() {
    let wire = lathe(
        12,
        &[(0.0, 2.8), (0.3, 2.7), (0.5, 2.5), (0.55, 2.2), (0.55, -2.2), (0.5, -2.5), (0.3, -2.7), (0.0, -2.8)],
    );
    let plate = lathe(8, &[(0.0, 0.5), (4.0, 0.5), (4.6, 0.35), (5.0, 0.0), (4.7, -0.3), (4.0, -0.5), (0.0, -0.5)]);
    let mut bar = stepped(&mirrored(&[[4.0, 1.2], [-4.0, 1.2]]));
    let baguette = bar.moved(DAffine3::from_scale(DVec3::new(1.0, 0.55, 1.0)));
    bar.positions.iter_mut().for_each(|point| *point = DVec3::new(4.0 * point.x.signum(), 0.55 * point.y, point.z));
    let count = |solid: &Solid| {
        scene("a.stl", binary_stl("", &Solid::merged([solid.clone(), band().at(0.0, -4.0, 0.0)]))).stones.len()
    };
    assert_eq!([&wire, &plate, &bar, &baguette].map(count), [0, 0, 0, 1]);
    assert!(scene("a.stl", binary_stl("", &plate)).stones.is_empty());
}

#[test]
fn a_marked_dome_with_no_back_is_a_stone_with_a_note() {
    let open = cabochon().only(|middle| middle.y > 1e-6);
    let ring = |material: Value| Gltf::of(&band(), json!({"name": "Gold"})).part("", &open, material).scene();
    let marked = ring(json!({"name": "Sapphire"}));
    assert!(marked.stones.len() == 1 && marked.notes[0].contains("no back") && ring(Value::Null).stones.is_empty());
    assert_eq!(marked.shapes[0].trade_name(), "cabochon");
}
