//! Stands two earrings side by side, and makes a pair of one.

use gemcube_model::{Piece, Pose, Scene, options::PieceKind, wording::setting};
use glam::{DAffine3, DMat3, DVec3};

/// The gap between two earrings, as a share of one's width, and at least as a share of its length.
const GAP: [f64; 2] = [0.35, 0.2];
/// Earrings that face and hang within 8° of each other are in line.
const IN_LINE: f64 = 0.99;

/// `wanted` is the `pair` setting.
pub(crate) fn arrange(scene: &mut Scene, wanted: Option<bool>) {
    let are_earrings = scene.pieces.iter().all(|piece| piece.kind == PieceKind::Earrings);
    match (wanted, scene.pieces.len()) {
        (Some(false), _) => {}
        (Some(true), 1) if scene.subject_props().next().is_some() => {
            scene.pieces[0].kind = PieceKind::Earrings;
            add_mirror_image(scene);
        }
        (_, 2) if are_earrings => line_up(scene),
        (Some(true), _) => scene.notes.push(format!("{} is for one earring; it has no effect here", setting("pair"))),
        (None, _) => {}
    }
}

/// From a space in which the piece stands at the origin, with the middle of its top front edge there, to the world. Also
/// its size.
fn frame(piece: &Scene) -> (DAffine3, DVec3) {
    let pose = Pose::of(piece);
    let ([right, up, front], (low, high)) = (pose.axes(), pose.bounds(piece));
    let turn = DAffine3::from_mat3(DMat3::from_cols(right, up, front));
    (turn * DAffine3::from_translation(high.with_x(low.x.midpoint(high.x))), high - low)
}

fn beside(size: DVec3) -> DAffine3 {
    DAffine3::from_translation(DVec3::X * (size.x + (GAP[0] * size.x).max(GAP[1] * size.y)))
}

fn add_mirror_image(scene: &mut Scene) {
    let (own, size) = frame(scene);
    let mut other =
        Scene { props: scene.subject_props().cloned().collect(), stones: scene.stones.clone(), ..Scene::default() };
    other.stones.iter_mut().for_each(|stone| stone.piece = 1);
    other.props.iter_mut().for_each(|prop| prop.piece = 1);
    other.move_piece(1, own * beside(size) * DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0)) * own.inverse());
    scene.stones.extend(other.stones);
    scene.props.extend(other.props);
    scene.pieces.push(Piece { number: 1, ..scene.pieces[0].clone() });
}

fn line_up(scene: &mut Scene) {
    let [(first, size), (second, _)] = [0, 1].map(|number| frame(&scene.piece(number)));
    let seen = first.inverse() * second;
    let is_level = seen.translation.with_x(0.0).length() < 0.1 * size.max_element();
    if seen.y_axis.y > IN_LINE
        && seen.z_axis.z > IN_LINE
        && is_level
        && seen.translation.x.abs() < 3.0 * size.max_element()
    {
        return;
    }
    scene.move_piece(1, first * beside(size) * second.inverse());
    scene.notes.push(format!("the earrings are stood side by side. {}=false leaves them as they lie", setting("pair")));
}
