//! What kind a piece is, how it stands and how large it is, with no name to tell. All are modelled in millimetres, with
//! their tops toward +Y and their faces toward +Z.

use super::solids::*;
use super::writers::*;
use gemcube_model::{
    Pose, Scene,
    options::{Item, KnownSize, PieceKind, Recipe},
    size::{Basis, Bore, Scale},
};
use glam::{DAffine3, DQuat, DVec3, dvec3};
use proptest::prelude::*;
use serde_json::{Value, json};
use std::f64::consts::{PI, TAU};

/// A stone in a bezel.
fn set_stone(radius: f64) -> Solid {
    Solid::merged([gem().scaled(0.95), bezel()]).scaled(radius).toward(DVec3::Z)
}

fn shank(bore: f64, wire: f64) -> Solid {
    torus((bore + wire) / 2.0, wire).toward(DVec3::Z)
}

fn solitaire() -> Solid {
    Solid::merged([shank(17.0, 2.0), set_stone(3.0).moved(DAffine3::from_rotation_x(-PI / 2.0)).at(0.0, 12.5, 0.0)])
}

fn pendant() -> Solid {
    Solid::merged([set_stone(5.0), torus(2.0, 0.9).toward(DVec3::X).at(0.0, 7.6, -1.0)])
}

fn stud() -> Solid {
    Solid::merged([set_stone(2.5), rod(dvec3(0.0, 0.0, -2.2), dvec3(0.0, 0.0, -13.0), 0.8)])
}

/// Its larger stone is at the top.
fn drop_on_a_post() -> Solid {
    Solid::merged([
        stud(),
        rod(dvec3(0.0, -2.6, -1.0), dvec3(0.0, -22.0, -1.0), 1.0),
        set_stone(2.0).at(0.0, -24.0, 0.0),
    ])
}

fn drop_on_a_hook() -> Solid {
    let arc = (0..=8)
        .map(|step| PI * f64::from(step) / 8.0)
        .map(|angle| dvec3(0.0, 18.0 + 5.0 * angle.sin(), 5.0 * angle.cos() - 6.0));
    let path: Vec<DVec3> = [dvec3(0.0, 4.2, -1.0)].into_iter().chain(arc).chain([dvec3(0.0, 8.0, -12.0)]).collect();
    let wire = path.windows(2).zip(0..).map(|(ends, at)| rod(ends[0], ends[1], 0.8 + 0.01 * f64::from(at)));
    Solid::merged(wire.chain([set_stone(4.0)]))
}

fn chain(links: u32, width: f64, height: f64) -> Solid {
    let link = |number: u32| {
        let (sin, cos) = (TAU * f64::from(number) / f64::from(links)).sin_cos();
        let axis = if number.is_multiple_of(2) { DVec3::Z } else { dvec3(sin, cos, 0.0) };
        torus(2.6, 0.9).toward(axis).at(width / 2.0 * sin, height / 2.0 * cos, 0.0)
    };
    Solid::merged((0..links).map(link))
}

fn necklace() -> Solid {
    Solid::merged([chain(110, 110.0, 170.0), pendant().at(0.0, -93.0, 0.0)])
}

fn empty_setting() -> Solid {
    let prongs = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)]
        .map(|(x, y)| rod(dvec3(3.0 * x, 3.0 * y, -1.0), dvec3(3.0 * x, 3.0 * y, 4.0), 1.1));
    Solid::merged(prongs.into_iter().chain([shank(6.6, 1.2)]))
}

fn opened(solid: &Solid, recipe: &Recipe) -> Scene {
    scene_with("a.stl", binary_stl("", solid), recipe)
}

fn plain(solid: &Solid) -> Scene {
    opened(solid, &Recipe::default())
}

fn scale(scene: &Scene) -> Scale {
    Scale::of(scene, &Default::default())
}

fn turned(turn: [f64; 3]) -> DAffine3 {
    DAffine3::from_quat(DQuat::from_scaled_axis(turn.into()))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4, ..seeded() })]

    #[test]
    fn each_kind_is_told_stood_and_sized_however_it_lies(turn in prop::array::uniform3(-2.0..2.0), is_in_metres: bool) {
        use PieceKind::*;
        let sprued = Solid::merged([shank(17.0, 2.0), rod(dvec3(0.0, -14.0, 0.0), dvec3(0.0, 9.0, 0.0), 2.0)]);
        let pieces = [
            ("solitaire", solitaire(), Ring, true), ("thin band", shank(16.0, 0.7), Ring, false), ("sprued", sprued, Ring, false),
            ("bangle", shank(62.0, 5.0), Bracelet, false), ("links", chain(46, 60.0, 60.0), Bracelet, false),
            ("necklace", necklace(), Necklace, true), ("pendant", pendant(), Pendant, true), ("stud", stud(), Earrings, false),
            ("post", drop_on_a_post(), Earrings, true), ("hook", drop_on_a_hook(), Earrings, true),
            ("setting", empty_setting(), Other, false), ("loose", gem().scaled(3.0), Stone, false),
        ];
        let (turn, unit) = (turned(turn), if is_in_metres { 1e3 } else { 1.0 });
        for (name, solid, kind, has_a_top) in pieces {
            let scene = plain(&solid.moved(turn).scaled(1.0 / unit));
            prop_assert_eq!((scene.kind(), scene.pieces.len(), scale(&scene).mm_per_unit), (kind, 1, unit), "{}: {:?}", name, scene.pieces);
            let [_, up, front] = Pose::of(&scene).axes().map(|axis| turn.inverse().transform_vector3(axis));
            prop_assert!(!has_a_top || up.y > 0.97 && (kind == Ring || front.z > 0.97), "{name}: {up} {front}");
            if name == "sprued" {
                let bore = Bore::of(&scene, &Pose::of(&scene)).unwrap();
                prop_assert!(bore.has_sprue && (2.0 * bore.radius * unit - 17.0).abs() < 0.1, "{bore:?}");
            }
        }
    }

    #[test]
    fn a_watch_stands_with_its_crown_at_three_and_its_glass_is_no_stone(turn in prop::array::uniform3(-2.0..2.0)) {
        let disc = |top: f64| lathe(24, &[(0.0, top), (17.0, top), (17.0, top - 1.0), (0.0, top - 1.0)]).toward(DVec3::Z).moved(turned(turn));
        let case = lathe(24, &[(0.0, -5.0), (17.5, -5.0), (17.5, 2.0), (19.0, 2.0), (19.0, -6.0), (0.0, -6.0)]).toward(DVec3::Z);
        let metal = Solid::merged([case, rod(dvec3(18.5, 0.0, -2.0), dvec3(23.0, 0.0, -2.0), 5.0), cuboid(18.0, 200.0, 2.0).at(0.0, 0.0, -6.5)]);
        let watch = Gltf::of(&disc(2.0), clear()).part("", &disc(-2.0), Value::Null).part("", &metal.moved(turned(turn)), Value::Null).scene();
        let [_, up, front] = Pose::of(&watch).axes().map(|axis| turned(turn).inverse().transform_vector3(axis));
        prop_assert_eq!((watch.kind(), watch.stones.len(), watch.notes.len()), (PieceKind::Watch, 0, 0), "{:?}", watch.notes);
        prop_assert!(up.y > 0.97 && front.z > 0.97, "{up} {front}");
    }

    #[test]
    fn two_earrings_are_stood_side_by_side(turn in prop::array::uniform3(-2.0..2.0)) {
        let both = Solid::merged([drop_on_a_hook(), drop_on_a_hook().moved(turned(turn)).at(60.0, 10.0, 5.0)]);
        let gap = |scene: &Scene| {
            let [first, second] = [0, 1].map(|stone| scene.world_from_unit(&scene.stones[stone]).translation);
            DVec3::from(Pose::of(scene).axes().map(|axis| axis.dot(second - first))).abs()
        };
        for pair in [plain(&both), opened(&drop_on_a_hook().moved(turned(turn)), &Recipe { pair: Some(true), ..Recipe::default() })] {
            prop_assert_eq!((pair.kind(), pair.pieces.len()), (PieceKind::Earrings, 2));
            prop_assert!((10.0..18.0).contains(&gap(&pair).x) && gap(&pair).with_x(0.0).length() < 0.3, "{}", gap(&pair));
        }
        let left_alone = opened(&both, &Recipe { pair: Some(false), ..Recipe::default() });
        prop_assert!(gap(&left_alone).length() > 55.0);
    }
}

#[test]
fn rings_are_apart_unless_they_touch() {
    let count = |z: f64| plain(&Solid::merged([shank(17.5, 1.6).at(0.0, 0.0, z), solitaire()])).pieces.len();
    assert_eq!([count(1.5), count(4.0), count(30.0)], [1, 2, 2]);
    let tray = plain(&Solid::merged((0..8).map(|place| shank(17.0, 2.0).at(25.0 * f64::from(place), 0.0, 0.0))));
    assert_eq!((tray.pieces.len(), tray.kind()), (8, PieceKind::Ring));
    let stacked = plain(&Solid::merged([shank(17.0, 2.0), shank(18.0, 1.6).at(0.0, 0.0, 1.9)]));
    let bores = [0, 1]
        .map(|number| stacked.piece(number))
        .map(|own| (2.0 * Bore::of(&own, &Pose::of(&own)).unwrap().radius).round());
    assert_eq!(bores, [17.0, 18.0]);
}

#[test]
fn a_necklaces_chain_runs_out_of_the_frame_unless_it_lies() {
    let scene = plain(&necklace());
    for (view, is_cut_off) in [("hero", true), ("front", true), ("lying", false)] {
        let mut framing = gemcube_model::options::Framing::default();
        framing.view = vec![Item::parse(view).unwrap()];
        let camera = gemcube_model::framed_camera(&scene, &framing, 1.0);
        let seen_height = 2.0 * camera.half_frame(1.0).y * camera.eye.distance(camera.target);
        assert_eq!(seen_height < 150.0, is_cut_off, "{view}: {seen_height}");
        assert!(scene.is_whole_in(&camera, &framing, 1.0));
    }
}

#[test]
fn a_known_size_or_a_kind_overrules_the_guess() {
    let odd = solitaire().scaled(0.3);
    assert_eq!(scale(&plain(&odd)).basis, Basis::AssumedBore);
    for known in ["bore=17mm", "centre=5.27mm", "length=23.93mm"] {
        let scale = scale(&opened(&odd, &Recipe { scale_to: KnownSize::parse(known).ok(), ..Recipe::default() }));
        assert!(scale.basis == Basis::Stated && (0.3 * scale.mm_per_unit - 1.0).abs() < 0.01, "{known}: {scale:?}");
    }
    let hoop = opened(&shank(20.0, 1.0), &Recipe { kind: Some(PieceKind::Earrings), ..Recipe::default() });
    assert!(hoop.kind() == PieceKind::Earrings && Pose::of(&hoop).hole.is_none());
    assert_eq!(scene("Hoop earring.stl", binary_stl("", &shank(30.0, 1.0))).kind(), PieceKind::Earrings);
}

#[test]
fn a_stated_unit_that_gives_no_jewel_is_doubted() {
    let stating = |solid: &Solid, unit_mm: f64| scale(&Scene { unit_mm: Some(unit_mm), ..plain(solid) });
    for (solid, stated) in [(solitaire(), 10.0), (solitaire(), 1e3), (gem().scaled(4.0), 10.0), (pendant(), 25.4)] {
        let scale = stating(&solid, stated);
        assert!(scale.mm_per_unit == 1.0 && scale.note().unwrap().contains("the file's own unit"), "{scale:?}");
    }
    assert_eq!(stating(&solitaire(), 1.0), Scale::stated(1.0));
    assert!(stating(&solitaire().scaled(7.0), 25.4).is_assumed());
}

#[test]
fn a_cuff_in_inches_is_no_ring_and_a_bracelet_is_measured_around() {
    let cuff = plain(&shank(52.0, 4.0).only(|middle| middle.y > -24.0).scaled(1.0 / 25.4));
    assert_eq!((cuff.kind(), scale(&cuff).mm_per_unit), (PieceKind::Bracelet, 25.4));
    assert!(Pose::of(&cuff).up.y > 0.97);
    let known = Recipe { scale_to: KnownSize::parse("length=188.5mm").ok(), ..Recipe::default() };
    assert!((scale(&opened(&chain(46, 60.0, 60.0), &known)).mm_per_unit - 1.0).abs() < 0.02);
}

#[test]
fn a_strand_of_nameless_pearls_hangs_from_its_clasp() {
    let place = |number: u32| DVec3::X.rotate_z(TAU * f64::from(number) / 56.0) * 65.0;
    let pearls = Solid::merged((1..56).map(place).map(|at| bead(16).scaled(3.5).at(at.x, at.y, 0.0)));
    let nacre = json!({"pbrMetallicRoughness": {"baseColorFactor": [0.95, 0.9, 0.85, 1], "metallicFactor": 0, "roughnessFactor": 0.25}});
    let strand =
        Gltf::of(&pearls, nacre).part("", &torus(2.6, 1.0).at(65.0, 0.0, 0.0), json!({"name": "Gold"})).scene();
    assert_eq!(
        (strand.kind(), strand.stones.len(), strand.stones[0].material.name()),
        (PieceKind::Necklace, 55, Some("pearl"))
    );
    assert!(Pose::of(&strand).up.x > 0.99 && strand.notes[0].contains("pearls"));
}

#[test]
fn cufflinks_show_their_onyx() {
    let mut gltf = Gltf::new();
    for x in [0.0, 30.0] {
        let metal = Solid::merged([bezel().scaled(7.0), rod(dvec3(0.0, -6.0, 0.0), dvec3(0.0, -24.0, 0.0), 2.0)]);
        gltf.part("", &metal.toward(DVec3::NEG_Z).at(x, 0.0, 0.0), json!({"name": "Silver"}));
        gltf.part("", &cabochon().scaled(6.9).toward(DVec3::NEG_Z).at(x, 0.0, 0.0), json!({"name": "Onyx"}));
    }
    let pair = scene("cufflinks.glb", gltf.glb());
    assert_eq!((pair.kind(), pair.pieces.len(), &pair.notes), (PieceKind::Other, 2, &vec![]));
    assert!(Pose::of(&pair).up.z < -0.99);
}
