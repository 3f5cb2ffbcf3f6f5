//! Where added pieces go: a ring of the first one's size stacks against it, and anything else stands beside the rest.

use super::hidden::named_piece;
use crate::changes::Finger;
use anyhow::Result;
use gemcube_model::{
    Pose, Scene, error,
    options::{PartChoice, PieceKind},
    points::{corners, covering},
    wording::setting,
};
use glam::{DAffine3, DMat3, DVec3, IVec2};
use rustc_hash::FxHashMap;
use std::f64::consts::PI;

/// Rings whose bores differ by more than half a US size are not for one finger.
const SAME_FINGER_MM: f64 = 0.45;
/// The width of the columns along the finger in which two rings are kept apart, and the play between them.
const COLUMN_MM: f64 = 0.15;
const PLAY_MM: f64 = 0.05;
/// The gap between pieces that stand side by side, as a share of the smaller one's size.
const GAP: f64 = 0.25;

/// Places the pieces whose numbers are `first` or more.
pub(crate) fn place_added(scene: &mut Scene, first: usize) {
    let start = scene.pieces.iter().position(|piece| piece.number >= first);
    let Some(start) = start.filter(|_| scene.pieces.len() > 1) else { return };
    let (mm, pose) = (scene.keep_scale().mm_per_unit, Pose::of(scene));
    let finger_of = |piece: &Scene| Finger::of(piece, mm).filter(|_| piece.kind() == PieceKind::Ring);
    let finger = finger_of(&scene.piece(0));
    let (mut placed, mut beside): (Vec<usize>, _) = ((0..start.max(1)).collect(), Vec::new());
    for number in placed.len()..scene.pieces.len() {
        match finger.zip(finger_of(&scene.piece(number))) {
            Some((finger, own)) if 2.0 * (finger.radius - own.radius).abs() < SAME_FINGER_MM => {
                scene.move_piece(number, stacked(scene, (&placed, finger), (number, own)));
                placed.push(number);
            }
            Some(both) => {
                let ([first, own], key) = ([both.0, both.1].map(|ring| 2.0 * ring.radius), setting("ring-size"));
                scene.notes.push(format!(
                    "the rings are {first:.1} and {own:.1} mm across, so they stand side by side. {key} stacks them on one finger"
                ));
                beside.push(number);
            }
            None => beside.push(number),
        }
    }
    for number in beside {
        scene.move_piece(number, stood_beside(scene, (&placed, &pose), number));
        placed.push(number);
    }
}

/// The move that slides a ring up to those on the finger. It takes the side, and the way round, that let it come nearest.
fn stacked(scene: &Scene, (placed, finger): (&[usize], Finger), (number, own): (usize, Finger)) -> DAffine3 {
    let worn = columns(scene, placed, finger.from_world);
    let mut nearest = (f64::MAX, DAffine3::IDENTITY);
    for turned in [0.0, PI].map(|angle| DAffine3::from_rotation_y(angle) * own.from_world) {
        let added = columns(scene, &[number], turned);
        let around = |at: IVec2| (0..9).map(move |step| at + IVec2::new(step % 3, step / 3) - 1);
        let meeting = || {
            added.iter().flat_map(|(&at, own)| around(at).filter_map(|at| worn.get(&at)).map(move |other| (own, other)))
        };
        let behind = meeting().map(|(own, other)| other[0] - own[1] - PLAY_MM).fold(0.0, f64::min);
        let in_front = meeting().map(|(own, other)| other[1] - own[0] + PLAY_MM).fold(0.0, f64::max);
        for slide in [behind, in_front] {
            if slide.abs() < nearest.0 - COLUMN_MM {
                nearest = (slide.abs(), DAffine3::from_translation(DVec3::Z * slide) * turned);
            }
        }
    }
    finger.from_world.inverse() * nearest.1
}

/// How far back and forward some pieces reach, in each column along the finger.
fn columns(scene: &Scene, pieces: &[usize], finger_from_world: DAffine3) -> FxHashMap<IVec2, [f64; 2]> {
    let mut columns = FxHashMap::default();
    for piece in pieces.iter().map(|&number| scene.piece(number)) {
        for corners in piece.prop_triangles().chain(piece.stone_triangles()) {
            let corners = corners.map(|corner| finger_from_world.transform_point3(corner));
            for point in covering(corners, COLUMN_MM).chain(corners) {
                let [back, front] =
                    columns.entry((point.truncate() / COLUMN_MM).floor().as_ivec2()).or_insert([point.z; 2]);
                (*back, *front) = (point.z.min(*back), point.z.max(*front));
            }
        }
    }
    columns
}

/// The move that stands a piece to the right of the others, on the same ground and facing the same way.
fn stood_beside(scene: &Scene, (placed, pose): (&[usize], &Pose), number: usize) -> DAffine3 {
    let turn = |pose: &Pose| DAffine3::from_mat3(DMat3::from_cols_array_2d(&pose.axes().map(Into::into)));
    let (low, high) = corners(placed.iter().flat_map(|&own| <[DVec3; 2]>::from(pose.bounds(&scene.piece(own)))));
    let piece = scene.piece(number);
    let own_pose = Pose::of(&piece);
    let (own_low, own_high) = own_pose.bounds(&piece);
    let gap = GAP * (high - low).max_element().min((own_high - own_low).max_element());
    let by = DVec3::new(high.x + gap - own_low.x, low.y - own_low.y, (low + high - own_low - own_high).z / 2.0);
    turn(pose) * DAffine3::from_translation(by) * turn(&own_pose).inverse()
}

/// Moves pieces by millimetres along the first one's right, up and front. `count` pieces were found or added.
pub(crate) fn move_pieces(scene: &mut Scene, moves: &[PartChoice<DVec3>], count: usize) -> Result<()> {
    if moves.is_empty() {
        return Ok(());
    }
    let (mm, [right, up, front]) = (scene.keep_scale().mm_per_unit, Pose::of(scene).axes());
    for PartChoice { part, value } in moves {
        let refusal = || error!(BadValue, "{} takes a piece such as piece2, and not {part:?}", setting("move-piece"));
        named_piece(part, count)?.ok_or_else(refusal)?;
        // A hidden piece keeps its move, for when it is shown again.
        if let Some(number) = scene.piece_matching(part) {
            scene.move_piece(number, DAffine3::from_translation(DMat3::from_cols(right, up, front) * *value / mm));
        }
    }
    Ok(())
}
