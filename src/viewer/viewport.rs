//! The picture's part of the window: the mouse on it, and what is drawn over it.

use super::{
    app::{App, Message, Show},
    orbit::Gesture,
    order::{as_drawn, with_live},
    ray::Lens,
};
use crate::settings::Size;
use anyhow::Result;
use egui::{Align2, Color32, PointerButton, Pos2, Rect, Response, Sense, Stroke, Ui, emath::GuiRounding, vec2};
use glam::{DVec2, UVec2, Vec2};

const ZOOM_PER_POINT: f32 = 0.003;
/// After a rest or a stall, a motion goes on from where it was.
const LONGEST_STEP_SECONDS: f32 = 0.25;
const GRIP_POINTS: f32 = 9.0;

impl App {
    pub fn viewport(&mut self, ui: &mut Ui) -> Result<()> {
        let rect = ui.max_rect().round_to_pixels(ui.pixels_per_point());
        let pixels = (rect.size() * ui.pixels_per_point()).round();
        if pixels.min_elem() < 1.0 {
            return Ok(());
        }
        self.settings.picture.size = Size(UVec2::new(pixels.x as u32, pixels.y as u32));
        let response = ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG);
        match (&self.shown, self.show) {
            (None, _) => caption(ui.painter(), rect.center(), Align2::CENTER_CENTER, "Loading…"),
            (Some(shown), Show::Normals | Show::Distances) => self.unfolded.show(ui, &response, shown, self.show),
            _ => self.picture(ui, &response)?,
        }
        if ui.input(|input| !input.raw.hovered_files.is_empty()) {
            caption(ui.painter(), rect.center(), Align2::CENTER_CENTER, "Drop a model, an environment or a preset");
        }
        self.show_message(ui, rect);
        Ok(())
    }

    fn picture(&mut self, ui: &mut Ui, response: &Response) -> Result<()> {
        let Some(shown) = &self.shown else { return Ok(()) };
        let (rect, aspect) = (response.rect, self.settings.picture.size.aspect());
        let seconds = f64::from(ui.input(|input| input.stable_dt).min(LONGEST_STEP_SECONDS));
        let mut gesture = gesture(response);
        // It holds still under a prompt, so that what is saved is what was seen.
        let spin_seconds = if self.prompt.is_some() { 0.0 } else { seconds };
        if self.orbit.spins && shown.order.settings.tracing.showpiece && self.settings.tracing.showpiece {
            let has_moved = ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO);
            let across =
                response.hover_pos().filter(|_| has_moved).map(|cursor| (cursor - rect.center()) / rect.size() * 2.0);
            let across = across.map(|across| DVec2::new(across.x.into(), across.y.into()));
            self.orbit.lead(&shown.scene, &mut self.settings.camera, aspect, across, gesture.zoom, spin_seconds);
        } else {
            gesture.turn += self.orbit.spin(if response.dragged() { 0.0 } else { spin_seconds });
            self.orbit.steer(&shown.scene, shown.up, &mut self.settings.camera, aspect, gesture);
        }
        let camera =
            as_drawn(self.orbit.advance(&shown.scene, &self.settings.camera, aspect, seconds), &shown.order.settings);
        let picture = with_live(&shown.order.settings, &self.settings).for_mode().picture;
        let is_elsewhere = self.prompt.is_some()
            || ui.ctx().text_edit_focused()
            || !(response.contains_pointer() || response.dragged());
        if is_elsewhere && ui.input(|input| !input.events.is_empty()) {
            self.canvas.give_way();
        }
        if self.canvas.draw(&shown.shots, &camera, &picture)? || (self.orbit.is_moving() && self.prompt.is_none()) {
            ui.ctx().request_repaint();
        }
        let painter = &ui.painter_at(rect);
        self.screen.paint(painter, rect, &self.canvas.plates, self.show, self.wipe);

        let lens = Lens { camera, rect };
        let follows_cursor = self.probe.follows_cursor() && self.canvas.is_resting() && !response.dragged();
        if let Some(cursor) =
            response.hover_pos().or(response.interact_pointer_pos()).filter(|_| response.clicked() || follows_cursor)
        {
            let place = (cursor - rect.min) / rect.size();
            let instance = self.canvas.instance_at(Vec2::new(place.x, place.y))?;
            let instance = instance.and_then(|instance| shown.instances.get(instance));
            if self.probe.is_on {
                self.probe.aim(instance.and_then(|instance| instance.1), lens.ray(cursor), response.clicked());
            } else {
                self.selection.part =
                    instance.map(|instance| instance.0).filter(|_| !shown.order.settings.tracing.showpiece);
                ui.ctx().request_repaint();
            }
        }
        self.selection.paint(painter, rect, &mut self.canvas, shown)?;
        self.probe.paint(painter, &lens, shown)?;

        let [first, second] = [self.settings.tracing.tracer, self.other];
        match self.show {
            Show::Wipe => wipe(ui, rect, &mut self.wipe, [first, second].map(|tracer| tracer.to_string())),
            Show::Difference => {
                let text = format!("{first} against {second}: black is alike, white is far apart");
                caption(painter, rect.center_top() + vec2(0.0, 10.0), Align2::CENTER_TOP, &text);
            }
            _ => {}
        }
        Ok(())
    }

    fn show_message(&mut self, ui: &Ui, rect: Rect) {
        let (text, fill) = match &self.message {
            Some(Message::Error(text)) => (text, Color32::from_rgb(140, 28, 36)),
            Some(Message::Done(text)) => (text, Color32::from_rgb(28, 88, 60)),
            None => return,
        };
        let area = egui::Area::new(egui::Id::unique("message")).pivot(Align2::LEFT_BOTTOM);
        let shown = area.fixed_pos(rect.left_bottom() + vec2(8.0, -8.0)).show(ui.ctx(), |ui| {
            ui.set_max_width((rect.width() - 32.0).clamp(40.0, 640.0));
            let label = egui::Label::new(egui::RichText::new(text).color(Color32::WHITE)).wrap().sense(Sense::CLICK);
            egui::Frame::new().fill(fill).corner_radius(4).inner_margin(8).show(ui, |ui| ui.add(label)).inner
        });
        if shown.inner.on_hover_text("Click or press Escape to dismiss").clicked() {
            self.message = None;
        }
    }
}

fn gesture(response: &Response) -> Gesture {
    let (height, hovered) = (response.rect.height(), response.hovered());
    let drag = DVec2::new(response.drag_delta().x.into(), response.drag_delta().y.into()) / f64::from(height);
    let (shift, zoom) = response.ctx.input(|input| {
        (input.modifiers.shift, input.zoom_delta().ln() + input.smooth_scroll_delta().y * ZOOM_PER_POINT)
    });
    let zoom = if hovered { zoom.into() } else { 0.0 };
    if response.dragged_by(PointerButton::Primary) && !shift {
        Gesture { turn: drag, zoom, ..Default::default() }
    } else {
        Gesture { pan: drag, zoom, ..Default::default() }
    }
}

fn wipe(ui: &Ui, rect: Rect, share: &mut f32, [left, right]: [String; 2]) {
    let x = egui::lerp(rect.x_range(), *share);
    let line = Rect::from_x_y_ranges(x - GRIP_POINTS..=x + GRIP_POINTS, rect.y_range());
    let grip =
        ui.interact(line, egui::Id::unique("wipe"), Sense::DRAG).on_hover_cursor(egui::CursorIcon::ResizeHorizontal);
    if let Some(cursor) = grip.interact_pointer_pos().filter(|_| grip.drag_delta().x != 0.0) {
        *share = egui::remap_clamp(cursor.x, rect.x_range(), 0.01..=0.99);
        ui.ctx().request_repaint();
    }
    let painter = &ui.painter_at(rect);
    painter.vline(x, rect.y_range(), Stroke::new(3.0, Color32::from_black_alpha(120)));
    painter.vline(x, rect.y_range(), Stroke::new(1.0, Color32::WHITE));
    painter.circle(line.center(), GRIP_POINTS - 2.0, Color32::WHITE, Stroke::new(1.0, Color32::BLACK));
    caption(painter, line.left_top() + vec2(-4.0, 10.0), Align2::RIGHT_TOP, &left);
    caption(painter, line.right_top() + vec2(4.0, 10.0), Align2::LEFT_TOP, &right);
}

/// Text that reads over any picture.
pub fn caption(painter: &egui::Painter, place: Pos2, anchor: Align2, text: &str) {
    let galley = painter.layout_no_wrap(text.into(), egui::FontId::proportional(13.0), Color32::WHITE);
    let rect = anchor.anchor_size(place, galley.size());
    painter.rect_filled(rect.expand2(vec2(4.0, 2.0)), 3, Color32::from_black_alpha(170));
    painter.galley(rect.min, galley, Color32::WHITE);
}
