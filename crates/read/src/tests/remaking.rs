//! A setting follows its new stone. `RINGS` may list more models to try, with `:` between them.

use super::{rings::*, solids::*};
use crate::Subject;
use gemcube_model::{Scene, cut::Proportions, points::covering, size, stone_optics};
use glam::DVec3;
use std::f64::consts::TAU;

/// What a setter's burr takes off without a thought, in millimetres.
const SLACK: f64 = 0.06;
/// The share of the surface that may face the wrong way: slivers, and caps that lie inside the metal.
const MAX_FOLDED: f64 = 2e-3;
const SECTORS: usize = 120;

/// How the metal holds the largest stone, in millimetres.
#[derive(Debug)]
struct Hold {
    prongs: usize,
    /// The widest gap between the girdle and a prong, or any part of a bezel.
    gap: f64,
    /// How deep any metal lies in the stone.
    depth: f64,
}

fn hold(scene: &Scene) -> Hold {
    let stone = &scene.stones[scene.largest_stone(|_| true).unwrap()];
    let (shape, unit_from_world) = (&scene.shapes[stone.shape], scene.world_from_unit(stone).inverse());
    let (radius_mm, up) = (mm(scene) * stone.scale() * shape.mesh.radius(), shape.axes.up);
    let levels = Proportions::of(shape).girdle_levels;
    let girdle = (levels.start.midpoint(levels.end) - shape.mesh.centre().dot(up)) / shape.mesh.radius();
    let (mut gaps, mut is_held, mut deepest) = ([f64::MAX; SECTORS], [false; SECTORS], 0f64);
    let triangles =
        scene.prop_triangles().map(|corners| corners.map(|corner| unit_from_world.transform_point3(corner)));
    let near = triangles.filter(|corners| corners.iter().any(|corner| corner.length() < 1.5));
    for point in near.flat_map(|corners| covering(corners, 0.1 / radius_mm).chain(corners)) {
        let inside =
            shape.mesh.planes().iter().map(|plane| f64::from(plane.w) - plane.truncate().as_dvec3().dot(point));
        let (depth, height) = (inside.fold(f64::MAX, f64::min) * radius_mm, (point.dot(up) - girdle) * radius_mm);
        let angle = point.dot(shape.axes.along).atan2(point.dot(shape.axes.along.cross(up)));
        let sector = ((angle / TAU + 0.5) * SECTORS as f64) as usize % SECTORS;
        deepest = deepest.max(depth);
        is_held[sector] |= (0.0..0.5).contains(&height) && depth > -0.3;
        gaps[sector] = if height.abs() < 0.6 { gaps[sector].min((-depth).max(0.0)) } else { gaps[sector] };
    }
    let Some(start) = is_held.iter().position(|is_held| !is_held) else {
        return Hold { prongs: 0, gap: gaps.into_iter().fold(0.0, f64::max), depth: deepest };
    };
    let held: Vec<usize> = (start..start + SECTORS).filter(|sector| is_held[sector % SECTORS]).collect();
    let prongs = || {
        held.chunk_by(|a, b| a + 1 == *b).map(|own| own.iter().map(|at| gaps[at % SECTORS]).fold(f64::MAX, f64::min))
    };
    Hold { prongs: prongs().count(), gap: prongs().fold(0.0, f64::max), depth: deepest }
}

fn centre_carats(scene: &Scene) -> f64 {
    let number = scene.largest_stone(|_| true).unwrap();
    let (stone, gem) = (&scene.stones[number], stone_optics(scene, &Default::default())[number].weighed_as);
    size::carats(scene.shapes[stone.shape].mesh.volume() * (stone.scale() * mm(scene)).powi(3), gem)
}

/// What is wrong with a ring's settings for four cuts, each at these multiples of its weight.
fn faults(name: &str, ring: &Subject, weights: &[f64]) -> Vec<String> {
    let before = ring.scene(&recipe("")).unwrap();
    let (held, carats, bore, was_open, was_folded) =
        (hold(&before), centre_carats(&before), bore_mm(&before), open_mm(&before), folded_share(&before));
    let mut faults = Vec::new();
    for (cut, weight) in
        ["round", "oval", "pear", "emerald"].into_iter().flat_map(|cut| weights.iter().map(move |own| (cut, own)))
    {
        let after =
            ring.scene(&recipe(&format!("part-cut=centre={cut} part-carat=centre={}", weight * carats))).unwrap();
        let (now, misfit, new_bore, folded) =
            (hold(&after), after.misfit.as_deref().unwrap_or_default(), bore_mm(&after), folded_share(&after));
        let checks = [
            (!misfit.contains("no longer fits"), misfit.into()),
            ((centre_carats(&after) / (weight * carats) - 1.0).abs() < 1e-6, "its weight".into()),
            (
                now.prongs == held.prongs && now.gap < held.gap + SLACK && now.depth < held.depth + SLACK,
                format!("{held:.3?} to {now:.3?}"),
            ),
            ((new_bore - bore).abs() < 0.03, format!("a bore of {new_bore}")),
            (open_mm(&after) <= 1.5 * was_open, "a solid has opened".into()),
            (folded < was_folded + MAX_FOLDED, format!("{folded} is folded")),
        ];
        println!(
            "{name} {cut} {weight}: {now:.3?}, bore {:+.3}, folded {folded:.5}, {} stones",
            new_bore - bore,
            after.stones.len()
        );
        faults.extend(
            checks.into_iter().filter(|check| !check.0).map(|check| format!("{name}, {cut} at {weight}: {}", check.1)),
        );
    }
    faults
}

fn bezel_ring() -> Subject {
    let cup = [
        (3.2, 14.6),
        (3.8, 14.6),
        (3.8, 13.0),
        (1.2, 9.7),
        (0.0, 9.7),
        (0.0, 10.4),
        (0.9, 10.4),
        (3.2, 13.2),
        (3.2, 14.6),
    ];
    subject([brilliant(3.25).at(0.0, 14.2, 0.0)], [shank(BORE), lathe(64, &cup)])
}

#[test]
fn prongs_bezels_and_halos_hold_every_cut_from_half_to_twice_the_weight() {
    let own = [("prongs", built_in()), ("bezel", bezel_ring()), ("halo", halo(20)), ("cluster", halo(8))];
    let mut found: Vec<String> = own.iter().flat_map(|(name, ring)| faults(name, ring, &[0.5, 2.0])).collect();
    for path in std::env::var_os("RINGS").iter().flat_map(std::env::split_paths) {
        found.extend(faults(
            &path.file_name().unwrap().to_string_lossy(),
            &Subject::open(&path).unwrap(),
            &[0.5, 1.0, 2.0],
        ));
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

/// The distance from each small stone to the nearest other.
fn spacings(scene: &Scene) -> Vec<f64> {
    let mut middles = middles_mm(scene);
    middles.remove(scene.largest_stone(|_| true).unwrap());
    let nearest =
        |own: &DVec3| middles.iter().map(|other| other.distance(*own)).filter(|&mm| mm > 0.0).fold(f64::MAX, f64::min);
    middles.iter().map(nearest).collect()
}

#[test]
fn a_halo_gains_and_loses_stones_with_their_beads_and_keeps_its_spacing() {
    let ring = halo(20);
    let before = ring.scene(&recipe("")).unwrap();
    let (pitch, size) = (spacings(&before)[0], before.stones[0].scale());
    for (change, count) in
        [("part-size=centre=8.3", 24), ("part-size=centre=4.8", 16), ("part-cut=centre=oval part-size=centre=10.3", 26)]
    {
        let after = ring.scene(&recipe(change)).unwrap();
        assert!(
            after.notes.iter().any(|note| note.contains(&format!("{count} stones in place of 20"))),
            "{:?}",
            after.notes
        );
        assert!(after.stones.len() == count + 1 && (after.stones[0].scale() / size - 1.0).abs() < 1e-6);
        assert!(spacings(&after).iter().all(|own| (0.94..1.1).contains(&(own / pitch))), "{:?}", spacings(&after));
        // A bead's top stands beside each stone.
        let tops: Vec<DVec3> = after.prop_triangles().flatten().map(|point| point * mm(&after)).collect();
        let has_a_bead =
            |stone: &DVec3| tops.iter().any(|top| top.y > stone.y + 0.2 && top.distance(*stone) < 0.75 * pitch);
        assert!(middles_mm(&after)[..count].iter().all(has_a_bead), "{change}");
    }
}

#[test]
fn a_cluster_keeps_its_stones_and_they_grow_with_it() {
    let ring = halo(8);
    let [before, after] = ["", "part-size=centre=7.8"].map(|line| ring.scene(&recipe(line)).unwrap());
    assert!(after.stones.len() == 9 && (after.stones[0].scale() / before.stones[0].scale() - 1.2).abs() < 0.03);
    assert!((after.centre_stone_length().unwrap() * mm(&after) - 7.8).abs() < 1e-6);
    assert!(after.notes.iter().any(|note| note.contains("take another size")), "{:?}", after.notes);
}

#[test]
fn what_a_setting_cannot_do_is_said_and_its_metal_stays() {
    let ring = built_in();
    let [before, pave, pointed] =
        ["", "part-size=sides=3", "part-cut=centre=trillion"].map(|line| ring.scene(&recipe(line)).unwrap());
    assert!(
        pave.misfit.as_ref().is_some_and(|words| words.contains("no longer fits") && words.contains("laid out anew"))
    );
    assert_eq!(metal_mm3(&pave), metal_mm3(&before));
    assert!(pointed.misfit.as_ref().is_none_or(|words| !words.contains("no longer fits")));
    let bare = halo(20).scene(&recipe("part-cut=centre=pear")).unwrap();
    assert!(bare.misfit.as_ref().is_some_and(|words| words.contains("no prong covers")), "{:?}", bare.notes);
}

#[test]
fn each_of_two_studs_is_remade_and_its_post_stays_as_thick() {
    let post = lathe(16, &[(0.0, -3.3), (0.4, -3.3), (0.4, -13.0), (0.0, -13.0)]);
    let cup = lathe(
        64,
        &[
            (3.2, 0.4),
            (3.8, 0.4),
            (3.8, -1.2),
            (1.2, -3.9),
            (0.0, -3.9),
            (0.0, -3.2),
            (0.9, -3.2),
            (3.2, -1.0),
            (3.2, 0.4),
        ],
    );
    let both = |one: Solid| [one.clone(), one.at(20.0, 0.0, 0.0)];
    let studs = subject(both(brilliant(3.25)), both(Solid::merged([post, cup])));
    let [before, after] = ["", "part-size=centre=8"]
        .map(|line| studs.scene(&recipe(&format!("units=mm kind=earrings pair=false {line}"))).unwrap());
    assert!(after.misfit.is_none() && after.pieces.len() == 2);
    for piece in [0, 1].map(|number| after.piece(number)) {
        let (now, ends) = (hold(&piece), piece.prop_triangles().flatten().filter(|point| point.y < -12.0));
        assert!(now.prongs == 0 && now.gap < SLACK && now.depth < hold(&before.piece(0)).depth + SLACK, "{now:?}");
        assert!((gemcube_model::points::extent(ends) - 0.8).abs() < 0.08);
    }
}
