//! The key bindings, and the help window that lists them.

use crate::{
    actions::{Action, Change},
    choices::Show,
    prompt::Purpose,
};
use egui::{Key, Modifiers};
use gemcube_operations::options::View;

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const COMMAND: Modifiers = Modifiers::COMMAND;

type Binding = (Modifiers, Key, Action);

/// Each line of the help window, with the bindings that the line describes.
#[rustfmt::skip]
const KEYS: &[(&str, &[Binding])] = &[
    ("This list", &[(PLAIN, Key::H, Action::Keys), (PLAIN, Key::F1, Action::Keys)]),
    ("Hide or show the panel", &[(PLAIN, Key::P, Action::Panel)]),
    ("Next, previous tracer", &[
        (PLAIN, Key::T, Action::Change(Change::Tracer(1))),
        (SHIFT, Key::T, Action::Change(Change::Tracer(-1))),
    ]),
    ("More, fewer bounces", &[
        (PLAIN, Key::B, Action::Change(Change::Bounces(1))),
        (SHIFT, Key::B, Action::Change(Change::Bounces(-1))),
    ]),
    ("Lower, raise the critical angle", &[
        (PLAIN, Key::C, Action::Change(Change::CriticalAngle(-1))),
        (SHIFT, Key::C, Action::Change(Change::CriticalAngle(1))),
    ]),
    ("Light Return", &[
        (PLAIN, Key::L, Action::Change(Change::LightReturn))]),
    ("Wipe between two tracers", &[(PLAIN, Key::W, Action::Change(Change::Show(Show::Wipe))),
    ]),
    ("Their difference", &[(PLAIN, Key::D, Action::Change(Change::Show(Show::Difference)))]),
    ("Next, previous second tracer", &[
        (PLAIN, Key::Y, Action::Change(Change::OtherTracer(1))),
        (SHIFT, Key::Y, Action::Change(Change::OtherTracer(-1))),
    ]),
    ("Baked normals, distances", &[
        (PLAIN, Key::N, Action::Change(Change::Show(Show::Normals))),
        (SHIFT, Key::N, Action::Change(Change::Show(Show::Distances))),
    ]),
    ("The ray under the cursor", &[(PLAIN, Key::X, Action::Change(Change::Ray))]),
    ("Hero, top, front, side", &[
        (PLAIN, Key::Num1, Action::Change(Change::View(View::Hero))),
        (PLAIN, Key::Num2, Action::Change(Change::View(View::Top))),
        (PLAIN, Key::Num3, Action::Change(Change::View(View::Front))),
        (PLAIN, Key::Num4, Action::Change(Change::View(View::Side))),
    ]),
    ("Reset the camera", &[
        (PLAIN, Key::R, Action::Change(Change::Reset))]),
    ("Auto-rotate", &[(PLAIN, Key::A, Action::Change(Change::Spin)),
    ]),
    ("Undo, redo", &[
        (COMMAND, Key::Z, Action::Undo),
        (COMMAND.plus(SHIFT), Key::Z, Action::Redo),
        (COMMAND, Key::Y, Action::Redo),
    ]),
    ("Open", &[
        (COMMAND, Key::O, Action::Ask(Purpose::Open))]),
    ("Save the order", &[(COMMAND, Key::S, Action::Ask(Purpose::Order))]),
    ("Save the quote", &[(COMMAND, Key::P, Action::Ask(Purpose::Quote))]),
    ("Save a picture", &[(COMMAND, Key::E, Action::Ask(Purpose::Picture))]),
    ("Save the selected or the largest stone's bake", &[(COMMAND, Key::B, Action::Ask(Purpose::Bake))]),
    ("Dismiss, deselect", &[(PLAIN, Key::Escape, Action::Dismiss)]),
    ("Quit", &[(COMMAND, Key::Q, Action::Quit)]),
];

const MOUSE: [(&str, &str); 4] = [
    ("Orbit", "Drag"),
    ("Pan", "Right-drag, Shift+drag"),
    ("Zoom", "Wheel, pinch"),
    ("Select a part, pin the ray", "Click"),
];

/// What this frame's keys ask for. Letters that are being typed into a field ask for nothing.
pub fn pressed(context: &egui::Context) -> Vec<Action> {
    let is_typing = context.text_edit_focused();
    let action = |event: &egui::Event| {
        let egui::Event::Key { key, pressed: true, modifiers, .. } = event else { return None };
        let mut bindings = KEYS.iter().flat_map(|line| line.1);
        let binding = bindings.find(|binding| binding.1 == *key && modifiers.matches_exact(binding.0))?;
        // A text field has an undo of its own.
        (!is_typing || modifiers.command && !matches!(binding.2, Action::Undo | Action::Redo)).then_some(binding.2)
    };
    context.input(|input| input.events.iter().filter_map(action).collect())
}

pub fn help(context: &egui::Context, is_open: &mut bool) {
    let name = |&(modifiers, key, _): &Binding| context.format_shortcut(&egui::KeyboardShortcut::new(modifiers, key));
    let window = egui::Window::new("Keys").open(is_open).collapsible(false).resizable(false).vscroll(true);
    window.default_pos([12.0, 12.0]).default_size([350.0, 600.0]).show(context, |ui| {
        let keys = KEYS.iter().map(|(about, keys)| (*about, keys.iter().map(name).collect::<Vec<_>>().join(", ")));
        egui::Grid::new("keys").striped(true).show(ui, |ui| {
            for (about, keys) in MOUSE.map(|(about, how)| (about, how.into())).into_iter().chain(keys) {
                ui.strong(keys);
                ui.label(about);
                ui.end_row();
            }
        });
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_has_two_jobs_and_the_manual_tells_of_each() {
        let bindings: Vec<_> = KEYS.iter().flat_map(|line| line.1).map(|binding| (binding.0, binding.1)).collect();
        for &(modifiers, key) in &bindings {
            assert_eq!(bindings.iter().filter(|other| **other == (modifiers, key)).count(), 1, "{key:?}");
            let name = egui::KeyboardShortcut::new(modifiers, key).format(&egui::ModifierNames::NAMES, false);
            assert!(include_str!("../../../docs/viewer.md").contains(&format!("`{name}`")), "{name}");
        }
    }
}
