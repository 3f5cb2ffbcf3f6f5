//! The picture's part of the window: its mouse input, and what is drawn over the picture.

mod caption;
mod ray;
mod selection;
mod unfolded;

use crate::{
    choices::{Choices, Show},
    loader::{Changes, Prepared},
};
use anyhow::Result;
use caption::caption;
use egui::{Align2, Color32, PointerButton, Rect, Response, Sense, Stroke, Ui, emath::GuiRounding, vec2};
use gemcube_operations::{
    Camera, Renderer,
    live::{Blit, BlitDraw, Gesture, Layout, Orbit, Progress, Progressive, Spin},
    options::Size,
};
use glam::{DVec2, Vec2};
use ray::{Projection, RayUnderCursor};
use selection::Outline;
use unfolded::Unfolded;

const ZOOM_PER_POINT: f32 = 0.003;
/// The cap on one frame's time step, so that after a rest or a stall a motion goes on from where it was.
const LONGEST_STEP_SECONDS: f32 = 0.25;
const GRIP_POINTS: f32 = 9.0;
const CHEQUER_POINTS: f32 = 10.0;

pub struct Viewport {
    orbit: Orbit,
    progressive: Progressive,
    blit: Blit,
    outline: Outline,
    ray: RayUnderCursor,
    unfolded: Unfolded,
    /// Where the wipe stands, as a share of the width.
    wipe: f32,
    /// A click that is waiting for the part under it to be read back from the GPU.
    click: Option<egui::Pos2>,
    /// Whether a second finger has joined the first, whose lifting is then no click.
    has_pinched: bool,
}

impl Viewport {
    pub fn new(renderer: &Renderer, format: wgpu::TextureFormat) -> Self {
        let (orbit, outline, ray, unfolded) = Default::default();
        let (progressive, blit) = (Progressive::new(renderer), Blit::new(renderer, format));
        Self { orbit, progressive, blit, outline, ray, unfolded, wipe: 0.5, click: None, has_pinched: false }
    }

    /// Starts the picture again. Call this when there are new shots.
    pub fn restart(&mut self, changes: Changes) {
        if changes.input {
            self.orbit = Orbit::default();
        }
        if changes.scene {
            self.orbit.reframe();
            self.forget_ray();
        }
        self.progressive.restart();
    }

    pub fn forget_ray(&mut self) {
        self.ray = RayUnderCursor::default();
    }

    pub fn progress(&self) -> Option<Progress> {
        self.progressive.progress()
    }

    /// Draws the viewport, and returns its rectangle. The camera `holds_still` under a prompt, so that what is saved is
    /// what was seen.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        choices: &mut Choices,
        shown: Option<&Prepared>,
        holds_still: bool,
    ) -> Result<Rect> {
        let rect = ui.max_rect().round_to_pixels(ui.pixels_per_point());
        let pixels = (rect.size() * ui.pixels_per_point()).round();
        if pixels.min_elem() < 1.0 {
            return Ok(rect);
        }
        choices.settings.sampling.size = Size::new(pixels.x as u32, pixels.y as u32);
        let response = ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "The piece"));
        match shown {
            None => caption(ui.painter(), rect.center(), Align2::CENTER_CENTER, "Loading…"),
            Some(shown) if choices.show.is_bake() => self.unfolded.show(ui, &response, shown, choices.show),
            Some(shown) => self.picture(ui, &response, choices, shown, holds_still)?,
        }
        if ui.input(|input| !input.raw.hovered_files.is_empty()) {
            caption(
                ui.painter(),
                rect.center(),
                Align2::CENTER_CENTER,
                "Drop a model, an order, a price list or an environment",
            );
        }
        Ok(rect)
    }

    fn picture(
        &mut self,
        ui: &Ui,
        response: &Response,
        choices: &mut Choices,
        shown: &Prepared,
        holds_still: bool,
    ) -> Result<()> {
        let projection = Projection { camera: self.steer(response, choices, shown, holds_still), rect: response.rect };
        let is_elsewhere =
            holds_still || ui.ctx().text_edit_focused() || !(response.contains_pointer() || response.dragged());
        if is_elsewhere && ui.input(|input| !input.events.is_empty()) {
            self.progressive.give_way();
        }
        let is_moving = (choices.spins || self.orbit.is_moving()) && !holds_still;
        if self.progressive.draw(&shown.shots, &projection.camera, &choices.settings)? || is_moving {
            ui.ctx().request_repaint();
        }
        let (rect, painter) = (projection.rect, &ui.painter_at(projection.rect));
        let layout = match choices.show {
            Show::Wipe => Layout::Wipe(self.wipe),
            Show::Difference => Layout::Difference,
            _ => Layout::Single,
        };
        let scale = painter.pixels_per_point();
        if let Some(draw) = self.blit.prepare(&self.progressive, layout, rect.width() * scale, CHEQUER_POINTS * scale) {
            painter.add(egui_wgpu::Callback::new_paint_callback(rect, InEgui(draw)));
        }
        self.point(response, &projection, choices, shown)?;
        self.outline.paint(painter, rect, choices.part, &mut self.progressive, shown)?;
        if choices.shows_ray {
            self.ray.paint(painter, &projection, shown);
        } else {
            self.forget_ray();
        }

        let [first, second] = [shown.shots.tracer_label(), choices.other.label().to_string()];
        match choices.show {
            Show::Wipe => wipe(ui, rect, &mut self.wipe, [first, second]),
            Show::Difference => {
                let text = format!("{first} against {second}: black is alike, white is far apart");
                caption(painter, rect.center_top() + vec2(0.0, 10.0), Align2::CENTER_TOP, &text);
            }
            _ => {}
        }
        Ok(())
    }

    /// Moves the camera by the mouse and by any spin, and returns the camera to draw with.
    fn steer(&mut self, response: &Response, choices: &mut Choices, shown: &Prepared, holds_still: bool) -> Camera {
        let seconds = f64::from(response.ctx.input(|input| input.stable_dt).min(LONGEST_STEP_SECONDS));
        let (rect, has_moved) = (response.rect, response.ctx.input(|input| input.pointer.delta() != egui::Vec2::ZERO));
        let across =
            response.hover_pos().filter(|_| has_moved).map(|cursor| (cursor - rect.center()) / rect.size() * 2.0);
        let spin = choices.spins.then(|| Spin {
            seconds: if holds_still { 0.0 } else { seconds },
            is_held: response.dragged(),
            cursor: across.map(|across| DVec2::new(across.x.into(), across.y.into())),
        });
        self.orbit.step(&shown.shots, &mut choices.settings, (gesture(response), spin), seconds)
    }

    /// Selects the part that is clicked, or aims the ray.
    fn point(
        &mut self,
        response: &Response,
        projection: &Projection,
        choices: &mut Choices,
        shown: &Prepared,
    ) -> Result<()> {
        let follows_cursor =
            choices.shows_ray && !self.ray.is_pinned && self.progressive.is_resting() && !response.dragged();
        let cursor = response.hover_pos().or(response.interact_pointer_pos());
        let (is_pinching, is_new) =
            response.ctx.input(|input| (input.multi_touch().is_some(), input.pointer.any_pressed()));
        self.has_pinched = is_pinching || self.has_pinched && !is_new;
        self.click =
            cursor.filter(|_| response.clicked() && !self.has_pinched).or(self.click.filter(|_| !response.dragged()));
        let Some(cursor) = self.click.or(cursor.filter(|_| follows_cursor)) else { return Ok(()) };
        let Some(picking) = self.progressive.picking(&shown.shots)? else {
            response.ctx.request_repaint();
            return Ok(());
        };
        let place = (cursor - projection.rect.min) / projection.rect.size();
        let place = Vec2::new(place.x, place.y);
        let is_click = self.click.take().is_some();
        if choices.shows_ray {
            self.ray.aim(picking.stone_at(place), projection.ray(cursor), is_click);
        } else {
            choices.part = picking.part_at(place).filter(|_| !shown.shots.is_exhibit());
            response.ctx.request_repaint();
        }
        Ok(())
    }
}

struct InEgui(BlitDraw);

impl egui_wgpu::CallbackTrait for InEgui {
    fn paint(
        &self,
        _: egui::PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        _: &egui_wgpu::CallbackResources,
    ) {
        self.0.record(pass);
    }
}

fn gesture(response: &Response) -> Gesture {
    let (height, hovered) = (response.rect.height(), response.hovered());
    let in_heights = |points: egui::Vec2| DVec2::new(points.x.into(), points.y.into()) / f64::from(height);
    if let Some(pinch) = response.ctx.multi_touch().filter(|pinch| response.rect.contains(pinch.start_pos)) {
        return Gesture {
            pan: in_heights(pinch.translation_delta),
            zoom: pinch.zoom_delta.ln().into(),
            ..Default::default()
        };
    }
    let drag = in_heights(response.drag_delta());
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
