//! Text is cut inside a band.

use super::{rings::*, solids::*};
use gemcube_model::{Scene, points::corners};
use glam::{DAffine3, DVec3};

fn engraved(metal: Vec<Solid>, line: &str) -> anyhow::Result<Scene> {
    subject([brilliant(3.0).at(0.0, 13.0, 0.0)], metal).scene(&recipe(line))
}

fn ink(scene: &Scene) -> Vec<DVec3> {
    scene.triangles_of(scene.props.iter().filter(|prop| scene.is_blackening(prop))).flatten().collect()
}

#[test]
fn letters_are_sunk_inside_the_band_and_leave_it_closed() {
    let whole = metal_mm3(&engraved(vec![shank(BORE)], "").unwrap());
    for line in ["engrave=Zoë&Лев♥∞2026", "engrave=Zoë&Léo❤\u{fe0f}∞ engrave-font=script"] {
        let scene = engraved(vec![shank(BORE)], line).unwrap();
        let is_inside = |point: &DVec3| {
            (BORE - 0.03..BORE).contains(&point.truncate().length()) && point.z.abs() < 1.0 && point.y < 0.0
        };
        assert!(ink(&scene).len() > 1000 && ink(&scene).iter().all(is_inside));
        assert!(
            (0.05..0.6).contains(&(whole - metal_mm3(&scene))) && open_mm(&scene) == 0.0,
            "{}",
            whole - metal_mm3(&scene)
        );
        assert!((bore_mm(&scene) - 2.0 * BORE).abs() < 0.02 && scene.notes.iter().all(|note| !note.contains("script")));
    }
}

#[test]
fn an_engraving_has_its_size_and_face_however_its_accents_are_typed() {
    let ink_of = |line: &str| engraved(vec![shank(BORE)], line).map(|scene| ink(&scene));
    for font in ["plain", "script"] {
        let [composed, decomposed, bare] =
            ["é", "e\u{301}", "e"].map(|text| ink_of(&format!("engrave={text} engrave-font={font}")).unwrap());
        assert!(composed == decomposed && composed != bare);
        let (low, high) = corners(ink_of(&format!("engrave=H engrave-size=1.2 engrave-font={font}")).unwrap());
        assert!((high.z - low.z - 1.25).abs() < 0.07, "{font}: {}", high.z - low.z);
    }
    let refusal = |line: &str| ink_of(line).unwrap_err().to_string();
    assert!(refusal("engrave=愛").contains('愛') && refusal("engrave=H engrave-size=3").contains("can be 1.8 mm"));
    let mixed = engraved(vec![shank(BORE)], "engrave=Лев engrave-font=script").unwrap();
    assert!(mixed.notes.iter().any(|note| note.contains("the script has no Лев")));
}

#[test]
fn an_engraving_keeps_clear_of_a_hallmark() {
    let hallmark = bead(12).moved(DAffine3::from_scale(DVec3::new(0.8, 0.15, 0.6))).at(0.0, -BORE, 0.0);
    let scene = engraved(vec![shank(BORE), hallmark], "engrave=Forever").unwrap();
    let (low, high) = corners(ink(&scene));
    assert!((low.x > 0.7 || high.x < -0.7) && low.x.abs().min(high.x.abs()) < 1.5, "{low} {high}");
}
