//! Converts egui's output to requests for the page.

use crate::controls::Controls;
use anyhow::Result;
use egui::{CursorIcon, ViewportCommand, ViewportId};
use gemcube_viewer::{App, Work};
use serde_json::json;

/// What the page was last told, and need not be told again.
#[derive(Default)]
pub struct Output {
    controls: Option<Controls>,
    work: Option<Work>,
}

/// Keeps a value, and returns it if it differs from the one kept before.
fn if_new<T: PartialEq>(last: &mut Option<T>, now: Option<T>) -> Option<&T> {
    let is_new = *last != now;
    *last = now;
    last.as_ref().filter(|_| is_new)
}

impl Output {
    pub fn for_page(&mut self, context: &egui::Context, output: &egui::FullOutput, app: &App) -> Result<String> {
        let (root, platform) = (&output.viewport_output[&ViewportId::ROOT], &output.platform_output);
        let title = root
            .commands
            .iter()
            .find_map(|wish| if let ViewportCommand::Title(title) = wish { Some(title) } else { None });
        let cursor = match platform.cursor_icon {
            CursorIcon::Text => "text",
            CursorIcon::PointingHand => "pointer",
            CursorIcon::ResizeHorizontal => "ew-resize",
            _ => "default",
        };
        let controls = platform.accesskit_update.as_ref().map(|tree| Controls::of(context, tree));
        let wishes = json!({
            "title": title,
            "cursor": cursor,
            "nextMs": u32::try_from(root.repaint_delay.as_millis()).ok(),
            "hasWorkToLose": app.has_work_to_lose(),
            "controls": if_new(&mut self.controls, controls),
            "work": if_new(&mut self.work, app.work()).map(serde_json::to_string).transpose()?,
        });
        Ok(wishes.to_string())
    }
}
