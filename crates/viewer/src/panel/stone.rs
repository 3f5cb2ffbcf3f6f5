//! The rows for the cut and the size of the selected stone or the centre, and for the grades.

use super::row::{CONTROL_WIDTH, choose, labelled, named, pick, reset_button};
use crate::choices::Choices;
use egui::{DragValue, Ui};
use gemcube_operations::{
    Scene, Settings, files, listings,
    live::{
        Facts,
        parts::{self, CENTRE, SIDES, StoneSize},
        shown_carats,
    },
    options::Materials,
};
use strum::VariantArray;

const OWN_CUT: &str = "as designed";

/// A row's label, which says that the row is for the centre where there are other stones too.
fn label(what: &str, scene: &Scene, selected: Option<usize>) -> String {
    let is_among_others = selected.is_none() && !parts::matching(scene, SIDES).is_empty();
    if is_among_others { format!("Centre's {}", what.to_lowercase()) } else { what.into() }
}

/// The row that changes the cut of the selected stone, or of the centre. If the input is a lone built-in cut, the new
/// cut replaces the input itself.
pub fn cut_row(ui: &mut Ui, choices: &mut Choices, scene: &Scene) {
    let is_built_in = !files::is_file(&choices.input) && parts::count(scene) == 1;
    let stone = choices.part.filter(|&part| parts::stones(scene).any(|stone| stone == part));
    let part = stone.or_else(|| parts::matching(scene, CENTRE).first().copied());
    let cuts = &mut choices.settings.reading.part_cut;
    let own = is_built_in.then(|| choices.input.display().to_string());
    let now = part.and_then(|part| parts::chosen(cuts, scene, part).cloned()).or(own).unwrap_or(OWN_CUT.into());
    let names = listings::cut_names().map(|(name, about)| (name.into(), about.into()));
    let offered = (!is_built_in).then(|| (OWN_CUT.into(), "As the file has it".into())).into_iter().chain(names);
    let help = "Another cut for the selected stone, or for the centre, at the same weight\n--part-cut";
    match labelled(ui, &label("Cut", scene, stone), help, |ui| choose(ui, &now, CONTROL_WIDTH, offered)) {
        None => {}
        Some(cut) if is_built_in => {
            cuts.clear();
            (choices.input, choices.settings.cut) = (cut.into(), choices.settings.cut.grades_alone());
        }
        Some(cut) => parts::replace(cuts, scene, stone, (cut != OWN_CUT).then_some(cut)),
    }
}

/// The row that orders a stone by its weight or by its length, and the line that gives its measurements.
pub fn size_row(ui: &mut Ui, settings: &mut Settings, scene: &Scene, (stone, facts): (Option<usize>, Option<&Facts>)) {
    let ordered = StoneSize::of(scene, settings, stone);
    let [mut carats, mut length] = facts.map_or([1.0, 6.5], |facts| [facts.carats, facts.size_mm[0]]);
    match ordered {
        StoneSize::Own => {}
        StoneSize::Carats(own) => carats = own,
        StoneSize::LengthMm(own) => length = own,
    }
    let help = "Its weight or its length. Drag either, or click and type\n--part-carat, --part-size";
    let chosen = labelled(ui, &label("Size", scene, stone), help, |ui| {
        let weight = number(&mut carats, 0.001..=10_000.0).custom_formatter(|carats, _| shown_carats(carats));
        let by_weight = named(ui.add(weight.suffix(" ct")), "Carats").changed().then_some(StoneSize::Carats(carats));
        let by_length = number(&mut length, 0.3..=100.0).fixed_decimals(2).suffix(" mm");
        let by_length = named(ui.add(by_length), "Length in millimetres").changed();
        let resets = ordered != StoneSize::Own && reset_button(ui, "Back to its own");
        by_weight.or(by_length.then_some(StoneSize::LengthMm(length))).or(resets.then_some(StoneSize::Own))
    });
    chosen.into_iter().for_each(|size| size.set(scene, settings, stone));

    // The line stays while there are no facts, so that the rows below stay under the cursor.
    let size = facts.map(|Facts { size_mm: [length, width, depth], is_size_assumed, .. }| {
        format!("{length:.2} × {width:.2} × {depth:.2} mm{}", if *is_size_assumed { ", assumed" } else { "" })
    });
    let note = facts.and_then(|facts| facts.size_note.as_deref()).unwrap_or("Length, width and depth");
    labelled(ui, "", "", |ui| ui.add(egui::Label::new(size.unwrap_or_default()).truncate()).on_hover_text(note));
}

/// The colour and the clarity, on which a diamond's price depends.
pub fn grades_row(ui: &mut Ui, Materials { colour_grade, clarity, .. }: &mut Materials) {
    fn grade<T: Copy + ToString + VariantArray>(ui: &mut Ui, id: &str, grade: &mut T) {
        let (width, name) =
            ((CONTROL_WIDTH - ui.spacing().item_spacing.x) / 2.0, |own: T| own.to_string().to_uppercase());
        *grade = ui.push_id(id, |ui| pick(ui, Some(*grade), width, T::VARIANTS, name)).inner.unwrap_or(*grade);
    }
    labelled(ui, "Colour, clarity", "Of all the stones\n--colour-grade, --clarity", |ui| {
        grade(ui, "colour", colour_grade);
        grade(ui, "clarity", clarity);
    });
}

fn number(value: &mut f64, range: std::ops::RangeInclusive<f64>) -> DragValue<'_> {
    let speed = 0.004 * *value;
    DragValue::new(value).range(range).clamp_existing_to_range(false).speed(speed).update_while_editing(false)
}
