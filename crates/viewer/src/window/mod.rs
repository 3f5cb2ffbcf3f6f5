//! The window, with egui's input.

pub mod display;
mod letters;
pub mod shell;

use crate::{
    choices::{MAX_SHARE_OF_SCREEN, within_screen},
    painter::Painter,
};
use anyhow::{Result, anyhow};
use egui::{ViewportId, ViewportInfo};
use glam::UVec2;
use std::{
    sync::Arc,
    time::{Duration, Instant},
};
use winit::{dpi::PhysicalSize, event::WindowEvent, event_loop::ActiveEventLoop};

/// The picture's size in points, where the screen has room for it.
const USUAL_PICTURE: egui::Vec2 = egui::vec2(900.0, 760.0);
/// How long to leave a surface that gave no frame before asking again.
const RETRY: Duration = Duration::from_millis(100);

pub struct Window {
    pub painter: Painter,
    is_occluded: bool,
    letters: letters::Letters,
    input: egui_winit::State,
    window: Arc<winit::window::Window>,
}

impl Window {
    /// Opens a window with room for a `picture` of this many pixels, plus the points `around` the picture.
    pub fn open(
        events: &ActiveEventLoop,
        picture: Option<UVec2>,
        around: egui::Vec2,
        adapter: Option<&str>,
    ) -> Result<Self> {
        let (screen, scale) = screen_and_scale(events);
        let attributes = winit::window::Window::default_attributes().with_title("gemcube").with_inner_size(first_size(
            (screen, scale),
            picture,
            around,
        ));
        let window = events.create_window(attributes);
        let window = Arc::new(window.map_err(|error| anyhow!("cannot open a window: {}", display::cause(&error)))?);
        let display = Box::new(events.owned_display_handle());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        let target = window.clone();
        let painter = pollster::block_on(Painter::open(instance, move || target.clone().into(), adapter))?;
        let context = egui::Context::default();
        crate::set_style(&context);
        let (scale, widest) = (window.scale_factor() as f32, painter.widest_texture());
        let mut input = egui_winit::State::new(context, ViewportId::ROOT, &window, Some(scale), None, Some(widest));
        input.egui_input_mut().viewports.entry(ViewportId::ROOT).or_default().monitor_size = Some(screen / scale);
        Ok(Self { painter, is_occluded: false, letters: Default::default(), input, window })
    }

    pub fn request_redraw(&self) {
        self.window.request_redraw();
    }

    /// Shows a window that may be minimised or covered, so that a question in it is seen.
    pub fn come_forward(&self) {
        self.window.set_minimized(false);
        self.window.focus_window();
        self.request_redraw();
    }

    pub fn hear(&mut self, event: &WindowEvent) {
        if let WindowEvent::Occluded(is_occluded) = *event {
            self.is_occluded = is_occluded;
        }
        if self.input.on_window_event(&self.window, event).repaint {
            self.request_redraw();
        }
    }

    /// Draws one frame if the window can be seen, and says when the next is due.
    pub fn draw(&mut self, mut build: impl FnMut(&mut egui::Ui) -> Result<()>) -> Result<Option<Instant>> {
        let size = self.window.inner_size();
        if size.width == 0 || size.height == 0 || self.is_occluded {
            return Ok(None);
        }
        let Some(frame) = self.painter.next_frame(size.into())? else { return Ok(Some(Instant::now() + RETRY)) };
        let (context, mut outcome) = (self.input.egui_ctx().clone(), Ok(()));
        let mut output = context.run_ui(self.input.take_egui_input(&self.window), |ui| {
            if outcome.is_ok() {
                outcome = build(ui);
            }
        });
        if self.letters.cover(&context, &output.shapes) {
            self.request_redraw();
        }
        self.painter.paint(&context, &mut output, &frame.texture);
        self.window.pre_present_notify();
        self.painter.renderer.queue().present(frame);
        outcome?;

        self.input.handle_platform_output(&self.window, output.platform_output);
        let Some(root) = output.viewport_output.remove(&ViewportId::ROOT) else { return Ok(None) };
        let (mut info, mut requests) = (ViewportInfo::default(), Default::default());
        egui_winit::process_viewport_commands(&context, &mut info, root.commands, &self.window, &mut requests);
        Ok(Instant::now().checked_add(root.repaint_delay))
    }
}

/// The main screen's size in pixels, and its pixels to a point.
fn screen_and_scale(events: &ActiveEventLoop) -> (egui::Vec2, f32) {
    let monitor = events.primary_monitor().or_else(|| events.available_monitors().next());
    let scale = monitor.as_ref().map_or(1.0, |monitor| monitor.scale_factor() as f32);
    let screen = monitor.map(|monitor| monitor.size()).filter(|size| size.width > 1 && size.height > 1);
    let screen = screen.map_or(egui::Vec2::splat(4096.0), |size| egui::vec2(size.width as f32, size.height as f32));
    (screen, scale)
}

fn first_size((screen, scale): (egui::Vec2, f32), picture: Option<UVec2>, around: egui::Vec2) -> PhysicalSize<u32> {
    let around = (around * scale).round();
    let size = match picture {
        Some(picture) => within_screen(egui::vec2(picture.x as f32, picture.y as f32) + around, screen),
        None => (USUAL_PICTURE * scale + around).min(screen * MAX_SHARE_OF_SCREEN),
    };
    PhysicalSize::new(size.x as u32, size.y as u32)
}
