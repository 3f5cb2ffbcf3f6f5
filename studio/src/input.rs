//! Converts the page's events to egui's input, and egui's output to requests for the page.

use egui::{CursorIcon, Key, Modifiers, PointerButton, Pos2, Rect, ViewportCommand, ViewportId, vec2};
use serde::Deserialize;
use serde_json::{Value, json};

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
    Move { at: [f32; 2] },
    Button { at: [f32; 2], button: usize, down: bool },
    Leave,
    Wheel { by: [f32; 2] },
    Key { key: String, down: bool },
    Paste { text: String },
    Copy,
    Cut,
}

impl Frame {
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

impl Event {
    fn into_egui(self) -> Vec<egui::Event> {
        use egui::Event as To;
        let [alt, command, shift] = self.held;
        let modifiers = Modifiers { alt, ctrl: command, shift, mac_cmd: false, command };
        let mut events = vec![To::ModifiersChanged(modifiers)];
        match self.kind {
            Kind::Move { at } => events.push(To::PointerMoved(at.into())),
            Kind::Button { at, button, down } => {
                let button =
                    [PointerButton::Primary, PointerButton::Middle, PointerButton::Secondary].get(button).copied();
                events.extend(button.map(|button| To::PointerButton {
                    pos: at.into(),
                    button,
                    pressed: down,
                    modifiers,
                }));
            }
            Kind::Leave => events.push(To::PointerGone),
            Kind::Wheel { by } => {
                let (unit, phase) = (egui::MouseWheelUnit::Point, egui::TouchPhase::Move);
                events.push(To::MouseWheel {
                    unit,
                    delta: -egui::Vec2::from(by),
                    phase,
                    source: egui::MouseWheelSource::Unknown,
                    modifiers,
                });
            }
            Kind::Key { key, down } => {
                let pressed = |key| To::Key { key, physical_key: None, pressed: down, repeat: false, modifiers };
                events.extend(Key::from_name(&key).map(pressed));
                // Ctrl with Alt is AltGr, which types a character.
                let is_letter = down && key.chars().count() == 1 && (!command || alt);
                events.extend(is_letter.then_some(To::Text(key)));
            }
            Kind::Paste { text } => events.push(To::Paste(text)),
            Kind::Copy => events.push(To::Copy),
            Kind::Cut => events.push(To::Cut),
        }
        events
    }
}

pub fn for_page(output: &egui::FullOutput, has_work_to_lose: bool) -> Value {
    let root = &output.viewport_output[&ViewportId::ROOT];
    let title =
        root.commands.iter().find_map(|wish| if let ViewportCommand::Title(title) = wish { Some(title) } else { None });
    let mut wishes = output.platform_output.commands.iter();
    let copied = wishes.find_map(|wish| if let egui::OutputCommand::CopyText(text) = wish { Some(text) } else { None });
    let cursor = match output.platform_output.cursor_icon {
        CursorIcon::Text => "text",
        CursorIcon::PointingHand => "pointer",
        CursorIcon::ResizeHorizontal => "ew-resize",
        _ => "default",
    };
    let next_ms = u32::try_from(root.repaint_delay.as_millis()).ok();
    json!({ "title": title, "copied": copied, "cursor": cursor, "nextMs": next_ms, "hasWorkToLose": has_work_to_lose })
}
