//! What the window asks before work is lost, and while an order waits for a file.

use crate::{
    document::name_of,
    loader::Save,
    notices::{WARNING, spoken},
    panel,
};
use egui::{Align2, Color32, Context, Id, Key, Modifiers, Rect, RichText, Ui, vec2};
use gemcube_operations::live::Waiting;
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq)]
pub enum Reply {
    /// Save the order, or find the missing file.
    Mend,
    /// Go on without the changes, the save or the file.
    GoOn,
    /// Stay as things are.
    Cancel,
}

/// Asks whether to save the changes before `what` is done.
pub fn about_changes(context: &Context, what: &str) -> Option<Reply> {
    let replies = [("Save…", Reply::Mend), ("Don't save", Reply::GoOn), ("Cancel", Reply::Cancel)];
    modal(context, &replies, |ui| {
        spoken(ui.heading("Save this order?"));
        ui.label(format!("Its changes will be lost if you {what} without saving."));
    })
}

/// Says that quitting waits for a save.
pub fn about_save(context: &Context, save: &Save) -> Option<Reply> {
    modal(context, &[("Keep working", Reply::Cancel), ("Cancel it and quit", Reply::GoOn)], |ui| {
        ui.heading("Quitting once this is saved");
        panel::progress_bar(ui, save, ui.available_width());
    })
}

/// Asks which of a folder's pieces to open. The answer is its number, or `None` to open nothing.
pub fn about_pieces(context: &Context, pieces: &[PathBuf]) -> Option<Option<usize>> {
    let mut chosen = None;
    let cancelled = modal(context, &[("Cancel", Reply::Cancel)], |ui| {
        spoken(ui.heading("Which piece?"));
        let list = egui::ScrollArea::vertical().max_height(0.6 * context.content_rect().height());
        list.show(ui, |ui| {
            for (number, path) in pieces.iter().enumerate() {
                let has_a_namesake = pieces.iter().any(|other| other != path && other.file_name() == path.file_name());
                let folder = path.parent().filter(|_| has_a_namesake).map(|folder| name_of(folder) + "/");
                let button = egui::Button::new(folder.unwrap_or_default() + &name_of(path)).truncate();
                if ui.add_sized([ui.available_width(), ui.spacing().interact_size.y], button).clicked() {
                    chosen = Some(number);
                }
            }
        });
    });
    (chosen.is_some() || cancelled.is_some()).then_some(chosen)
}

/// A question that takes all input. Enter gives the first reply, and Escape cancels.
fn modal(context: &Context, replies: &[(&str, Reply)], words: impl FnOnce(&mut Ui)) -> Option<Reply> {
    let modal = egui::Modal::new(Id::unique("question")).show(context, |ui| {
        ui.set_width(340f32.min(context.content_rect().width() - 40.0).max(120.0));
        words(ui);
        ui.add_space(6.0);
        buttons(ui, replies, true)
    });
    // The prompt that a reply opens must not take this Enter for its own.
    context.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
    if modal.should_close() { Some(Reply::Cancel) } else { modal.inner }
}

fn buttons(ui: &mut Ui, replies: &[(&str, Reply)], takes_focus: bool) -> Option<Reply> {
    let row = ui.horizontal_wrapped(|ui| {
        let clicked = |&(label, reply): &(&str, Reply)| {
            let button = ui.button(label);
            if takes_focus && ui.memory(|memory| memory.focused().is_none()) {
                button.request_focus();
            }
            button.clicked().then_some(reply)
        };
        replies.iter().map(clicked).fold(None, Option::or)
    });
    row.inner
}

/// Says which files an order is waiting for. The rest of the window goes on working meanwhile.
pub fn about_missing_files(context: &Context, picture: Rect, order: &Waiting) -> Option<Reply> {
    let missing = order.missing();
    let names = missing.iter().map(|path| name_of(path)).collect::<Vec<_>>().join(", ");
    let places = missing.iter().map(|path| format!("There is no {}", path.display())).collect::<Vec<_>>().join("\n");
    let them = if missing.len() > 1 { "them" } else { "it" };
    let (file, find) = (name_of(&order.file), ("Find…", Reply::Mend));
    let (text, replies) = if order.is_open {
        let text = format!("{file} is shown without {names}. Drop {them} here to see it as it was saved.");
        (text, vec![find, ("Do without", Reply::GoOn)])
    } else {
        let anyway = if order.lacks_its_model() { "Use the open piece instead" } else { "Open without" };
        let text = format!("{file} is waiting for {names}. Drop {them} here, and the order opens.");
        (text, vec![find, (anyway, Reply::GoOn), ("Cancel", Reply::Cancel)])
    };
    let area = egui::Area::new(Id::unique("waiting")).pivot(Align2::CENTER_TOP);
    let shown = area.fixed_pos(picture.center_top() + vec2(0.0, 8.0)).show(context, |ui| {
        ui.set_max_width((picture.width() - 32.0).clamp(40.0, 520.0));
        let banner = egui::Frame::new().fill(WARNING).corner_radius(4).inner_margin(8).show(ui, |ui| {
            spoken(ui.add(egui::Label::new(RichText::new(text).color(Color32::WHITE)).wrap())).on_hover_text(places);
            buttons(ui, &replies, false)
        });
        banner.inner
    });
    shown.inner
}
