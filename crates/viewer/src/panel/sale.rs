//! The sale: the customer and the price list, and the running total at the foot of the Design tab.

use super::row::{CONTROL_WIDTH, entry, labelled, reset_button, steady};
use crate::{actions::Action, choices::Choices, document::name_of, loader::Loader, notices::spoken, prompt::Purpose};
use egui::{Button, Color32, FontId, Label, Response, RichText, Sides, Ui};
use gemcube_operations::{Scene, options::Sale};

const PRICE_POINTS: f32 = 20.0;
/// More caveats than this would leave a small screen no room for the choices. The rest are in a tooltip.
const MAX_CAVEATS: usize = 2;
const FOR_THE_SHOP: [(&str, Purpose); 3] =
    [("Film…", Purpose::Film), ("Listing pictures…", Purpose::Listing), ("Web page…", Purpose::Page)];

pub fn rows(ui: &mut Ui, Sale { customer, prices, .. }: &mut Sale) -> Option<Action> {
    let now = customer.clone().unwrap_or_default();
    if let Some(name) =
        labelled(ui, "Customer", "For the quote\n--customer", |ui| entry(ui, &now, "name", CONTROL_WIDTH))
    {
        *customer = Some(name).filter(|name| !name.is_empty());
    }
    labelled(ui, "Price list", "The shop's own, which is used from now on\n--prices", |ui| {
        let name = prices.as_ref().map_or("Choose…".into(), |list| name_of(list.as_ref()));
        let size = [CONTROL_WIDTH, ui.spacing().interact_size.y];
        let chooses =
            ui.add_sized(size, Button::new(name).truncate()).clicked().then_some(Action::Ask(Purpose::Prices));
        chooses.or((prices.is_some() && reset_button(ui, "Show no price")).then_some(Action::ForgetPrices))
    })
}

/// The weights, the price and what is unsure in them, which stay in view while the choices scroll.
pub fn total(ui: &mut Ui, scene: &Scene, choices: &Choices, loader: &Loader) -> Option<Action> {
    let frame = egui::Frame::new().inner_margin(egui::Margin { top: 6, ..egui::Margin::ZERO });
    let foot = egui::Panel::bottom("total").resizable(false).frame(frame).show(ui, |ui| {
        // Figures that are out of date are never shown, since a customer would read them as the new choice's. Their
        // caveats stay meanwhile, so that the rows above do not jump.
        let last = loader.estimate(choices).map(|(estimate, _)| estimate);
        let estimate = loader.estimate(choices).and_then(|(estimate, holds)| holds.then_some(estimate));
        let caveats = scene.misfit().into_iter().chain(last.iter().flat_map(|own| &own.caveats).map(String::as_str));
        // With no figure to doubt, a caveat only says why there is none.
        let is_warning = scene.misfit().is_some() || last.is_some_and(|own| !own.weights.is_empty());
        let ink = if is_warning { ui.visuals().warn_fg_color } else { ui.visuals().weak_text_color() };
        show_caveats(ui, &caveats.collect::<Vec<_>>(), ink);
        let weights = estimate.map_or("Weighing…".into(), |estimate| estimate.weights.join(" · "));
        ui.add(Label::new(weights).wrap());

        let price = |ui: &mut Ui| match (&choices.settings.sale.prices, estimate.and_then(|own| own.price.as_deref())) {
            (_, Some(price)) => spoken(whole_price(ui, price)),
            (Some(_), None) if estimate.is_none() => ui.label(RichText::new("…").size(PRICE_POINTS)),
            (Some(_), None) => ui.weak("No price"),
            (None, None) => ui.weak("No price list"),
        };
        let buttons = |ui: &mut Ui| {
            let clicked = |ui: &mut Ui, (label, purpose)| ui.button(label).clicked().then_some(Action::Ask(purpose));
            let quote = clicked(ui, ("Quote…", Purpose::Quote));
            let for_shop = ui.menu_button("For the shop", |ui| FOR_THE_SHOP.map(|item| clicked(ui, item)));
            for_shop.inner.into_iter().flatten().flatten().next().or(quote)
        };
        let sides = Sides::new().shrink_left().height(ui.spacing().interact_size.y.max(PRICE_POINTS + 6.0));
        steady(ui, "price", |ui| sides.show(ui, price, buttons).1)
    });
    // The foot is placed by its height in the frame before.
    let (id, height) = (egui::Id::unique("total's height"), foot.response.rect.height());
    if ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, height), height)) != height {
        ui.ctx().request_repaint();
    }
    foot.inner
}

/// Shows a price as large as it can be without being cut off.
fn whole_price(ui: &mut Ui, price: &str) -> Response {
    let width = ui.painter().layout_no_wrap(price.into(), FontId::proportional(PRICE_POINTS), Color32::WHITE).size().x;
    let points = (PRICE_POINTS * ui.available_width() / width).floor().clamp(8.0, PRICE_POINTS);
    ui.add(Label::new(RichText::new(price).size(points).color(Color32::WHITE)).extend())
}

fn show_caveats(ui: &mut Ui, caveats: &[&str], ink: Color32) {
    let (shown, more) = caveats.split_at(caveats.len().min(MAX_CAVEATS));
    let ending = if more.is_empty() { String::new() } else { format!(" ({} more…)", more.len()) };
    if !shown.is_empty() {
        let text = RichText::new(shown.join(" ") + &ending).size(11.5).color(ink);
        ui.add(Label::new(text).wrap()).on_hover_text(caveats.join("\n"));
    }
}
