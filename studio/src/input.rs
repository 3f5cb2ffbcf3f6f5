//! Converts the page's events to egui's input.

use egui::{
    Event as To, Key, Modifiers, PointerButton, Pos2, Rect, TouchPhase, ViewportId,
    accesskit::{Action, ActionRequest, NodeId, TreeId},
    vec2,
};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Frame {
    pub pixels: [u32; 2],
    scale: f32,
    seconds: f64,
    events: Vec<Event>,
}

#[derive(Deserialize)]
struct Event {
    #[serde(flatten)]
    kind: Kind,
    /// Which modifier keys are held: Alt, Ctrl or Command, and Shift.
    held: [bool; 3],
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Kind {
    Move {
        at: [f32; 2],
    },
    Button {
        at: [f32; 2],
        button: usize,
        down: bool,
    },
    /// A finger has landed or lifted or, with no `down`, moved. The first finger is also the pointer.
    Touch {
        at: [f32; 2],
        finger: u32,
        down: Option<bool>,
    },
    Leave,
    Wheel {
        by: [f32; 2],
    },
    Key {
        key: String,
        down: bool,
    },
    /// The page's element for a control has been reached by a key or a screen reader.
    Focus {
        id: String,
    },
    /// The page's focus has left the controls.
    Blur,
    /// A screen reader has pressed a control.
    Press {
        id: String,
    },
    /// The whole text of a field, which the page edits.
    Text {
        id: String,
        text: String,
    },
}

impl Frame {
    pub fn drops_focus(&self) -> bool {
        self.events.iter().any(|event| matches!(event.kind, Kind::Blur))
    }

    pub fn into_input(self, widest_texture: usize) -> egui::RawInput {
        let size = vec2(self.pixels[0] as f32, self.pixels[1] as f32) / self.scale;
        let mut input = egui::RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, size)),
            max_texture_side: Some(widest_texture),
            time: Some(self.seconds),
            events: self.events.into_iter().flat_map(Event::into_egui).collect(),
            ..Default::default()
        };
        input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point = Some(self.scale);
        input
    }
}

fn key(key: Key, pressed: bool, modifiers: Modifiers) -> To {
    To::Key { key, physical_key: None, pressed, repeat: false, modifiers }
}

fn request(action: Action, id: &str) -> To {
    let target_node = NodeId(id.parse().unwrap_or_default());
    To::AccessKitActionRequest(ActionRequest { action, target_node, target_tree: TreeId::ROOT, data: None })
}

impl Event {
    fn into_egui(self) -> Vec<To> {
        let [alt, command, shift] = self.held;
        let modifiers = Modifiers { alt, ctrl: command, shift, mac_cmd: false, command };
        let mut events = vec![To::ModifiersChanged(modifiers)];
        match self.kind {
            Kind::Move { at } => events.push(To::PointerMoved(at.into())),
            Kind::Button { at, button, down } => {
                let buttons = [PointerButton::Primary, PointerButton::Middle, PointerButton::Secondary];
                let pressed = |&button| To::PointerButton { pos: at.into(), button, pressed: down, modifiers };
                events.extend(buttons.get(button).map(pressed));
            }
            Kind::Touch { at, finger, down } => {
                let phase =
                    down.map_or(TouchPhase::Move, |down| if down { TouchPhase::Start } else { TouchPhase::End });
                let (device_id, id) = (egui::TouchDeviceId(0), finger.into());
                events.push(To::Touch { device_id, id, phase, pos: at.into(), force: None });
            }
            Kind::Leave => events.push(To::PointerGone),
            Kind::Wheel { by } => events.push(To::MouseWheel {
                unit: egui::MouseWheelUnit::Point,
                delta: -egui::Vec2::from(by),
                phase: TouchPhase::Move,
                source: egui::MouseWheelSource::Unknown,
                modifiers,
            }),
            Kind::Key { key: name, down } => {
                events.extend(Key::from_name(&name).map(|own| key(own, down, modifiers)));
                // Letters can come before the page's own field has taken over. Ctrl with Alt is AltGr, which types one.
                let is_letter = down && name.chars().count() == 1 && (!command || alt);
                events.extend(is_letter.then_some(To::Text(name)));
            }
            Kind::Focus { id } => {
                events.extend([Action::Focus, Action::ScrollIntoView].map(|action| request(action, &id)))
            }
            Kind::Blur => {}
            Kind::Press { id } => events.push(request(Action::Click, &id)),
            Kind::Text { id, text } => {
                events.push(request(Action::Focus, &id));
                for (own, modifiers) in [(Key::A, Modifiers::COMMAND), (Key::Backspace, Modifiers::NONE)] {
                    events.extend([true, false].map(|pressed| key(own, pressed, modifiers)));
                }
                events.push(To::Text(text));
            }
        }
        events
    }
}
