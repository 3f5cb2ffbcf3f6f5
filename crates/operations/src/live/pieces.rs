//! Arranging pieces by pointing: adding, hiding, showing and moving them.

use super::parts;
use crate::{Scene, Settings, options::PartChoice};
use gemcube_core::internal::SceneInternals;
use gemcube_model::piece_number;
use glam::DVec3;

const FLOOR: &str = "floor";

/// A piece, the floor, or a part that has been hidden.
pub struct Item {
    /// What `hide` and `move-piece` call the item.
    pub selector: String,
    /// The item's name, for people.
    pub name: String,
    /// Whether the item is in the picture.
    pub is_shown: bool,
    /// Whether the item is a piece that is in the picture, and so can be moved.
    pub is_movable: bool,
}

/// What can be hidden or shown again, the pieces first. An item keeps its place when it is hidden. One piece alone is
/// not listed, since there is nothing to arrange.
pub fn items(scene: &Scene, Settings { reading, .. }: &Settings) -> Vec<Item> {
    let model = scene.model();
    let item = |selector: String, name: String, is_movable| Item { selector, name, is_shown: true, is_movable };
    let pieces =
        model.pieces.iter().map(|own| item(own.selector(), format!("{}: {}", piece_name(own.number), own.kind), true));
    let floor = model.props.iter().any(|prop| prop.is_backdrop).then(|| item(FLOOR.into(), FLOOR.into(), false));
    let is_hidden = |item: &Item| reading.hide.iter().any(|hidden| hidden.eq_ignore_ascii_case(&item.selector));
    let mut items: Vec<Item> = pieces.chain(floor).filter(|item| !is_hidden(item)).collect();
    for selector in &reading.hide {
        let part = selector.parse().ok().and_then(|number: usize| model.parts.get(number));
        let name = piece_number(selector).map(piece_name).or(part.map(|part| format!("{} ({selector})", part.name)));
        items.push(Item { is_shown: false, ..item(selector.clone(), name.unwrap_or_else(|| selector.clone()), false) });
    }
    items.sort_by_key(|item| (piece_number(&item.selector).unwrap_or(usize::MAX), item.selector != FLOOR));
    if items.iter().filter(|item| piece_number(&item.selector).is_some()).count() == 1 {
        items.retain(|item| !item.is_movable);
    }
    items
}

fn piece_name(number: usize) -> String {
    format!("piece {}", number + 1)
}

/// Hides what a selector names, or shows it again.
pub fn set_shown(Settings { reading, .. }: &mut Settings, selector: &str, is_shown: bool) {
    reading.hide.retain(|hidden| hidden != selector);
    reading.hide.extend((!is_shown).then(|| selector.into()));
}

/// Hides one part.
pub fn hide_part(settings: &mut Settings, scene: &Scene, part: usize) {
    set_shown(settings, &parts::selector(scene, Some(part)), false);
}

/// How far a piece has been moved, in millimetres to the right, up and to the front.
pub fn offset(Settings { reading, .. }: &Settings, selector: &str) -> DVec3 {
    let last = reading.move_piece.iter().rfind(|choice| choice.part.eq_ignore_ascii_case(selector));
    last.map_or(DVec3::ZERO, |choice| choice.value)
}

/// Moves a piece to this offset from its own place.
pub fn set_offset(Settings { reading, .. }: &mut Settings, selector: &str, offset: DVec3) {
    reading.move_piece.retain(|choice| !choice.part.eq_ignore_ascii_case(selector));
    reading.move_piece.extend((offset != DVec3::ZERO).then(|| PartChoice { part: selector.into(), value: offset }));
}

/// Takes out one of the added files. The pieces and parts after it would get other numbers, so the choices that name
/// one by its number go too.
pub fn remove_added(settings: &mut Settings, file: usize) {
    settings.reading.add.remove(file);
    settings.forget_numbered_choices();
}
