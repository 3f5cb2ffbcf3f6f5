//! The live viewer.
//!
//! The window edits one `Settings`, and the camera is a part of it, so a saved preset is exactly what
//! was on screen. A `workshop` thread turns settings into shots, so that reading, baking and compiling
//! never hold up the window. The `canvas` adds samples until the picture is whole, and then nothing runs.

mod actions;
mod app;
mod canvas;
mod display;
mod facts;
mod files;
mod keys;
mod orbit;
mod order;
mod pace;
mod panel;
mod prompt;
mod ray;
mod screen;
mod selection;
mod staged;
mod unfolded;
mod viewport;
mod watch;
mod window;
mod workshop;

use crate::{render::ShapeBake, scene::Scene, settings::Settings, subject::Subject};
use anyhow::Result;
use app::App;
use std::{path::PathBuf, sync::Arc, time::Instant};
use window::Window;
use winit::{
    application::ApplicationHandler,
    event::{StartCause, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy},
    window::WindowId,
};

/// The window refines a resting picture to this many samples at most.
pub const MOST_SAMPLES: u32 = 64;

/// Gives a scene's bakes, one for each shape.
pub type Baking = Arc<dyn Fn(&Scene) -> Vec<Option<ShapeBake>> + Send + Sync>;

/// What the window opens on.
pub struct Launch {
    pub input: PathBuf,
    pub subject: Subject,
    pub settings: Settings,
    /// Whether the user chose the picture's size. If not, the window takes one that suits the screen.
    pub is_sized: bool,
    pub baking: Baking,
    /// Hears each error that the window shows and survives.
    pub log: fn(&anyhow::Error),
}

/// Runs until the window is closed.
pub fn run(launch: Launch) -> Result<()> {
    let events = display::connect()?;
    let mut shell =
        Shell { launch: Some(launch), proxy: events.create_proxy(), open: None, next_frame: None, outcome: Ok(()) };
    display::explain_loss(events.run_app(&mut shell))?;
    shell.outcome
}

struct Shell {
    launch: Option<Launch>,
    proxy: EventLoopProxy<()>,
    open: Option<(App, Window)>,
    /// When the interface wants to be drawn again with no input, as for a tooltip.
    next_frame: Option<Instant>,
    outcome: Result<()>,
}

impl Shell {
    fn fail(&mut self, events: &ActiveEventLoop, fault: anyhow::Error) {
        self.outcome = Err(fault);
        events.exit();
    }

    fn redraw(&self) {
        self.open.iter().for_each(|(_, window)| window.request_redraw());
    }
}

impl ApplicationHandler for Shell {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let Some(launch) = self.launch.take() else { return };
        match Window::open(events, launch.is_sized.then_some(launch.settings.picture.size.0)) {
            Ok(window) => {
                let proxy = self.proxy.clone();
                self.open = Some((App::new(launch, &window, move || _ = proxy.send_event(())), window));
            }
            Err(fault) => self.fail(events, fault),
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some((app, window)) = self.open.as_mut().filter(|_| !events.exiting()) else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::RedrawRequested => match window.draw(|ui| app.frame(ui)) {
                Ok(_) if app.is_closing => events.exit(),
                Ok(next_frame) => self.next_frame = next_frame,
                Err(fault) => self.fail(events, fault),
            },
            event => window.hear(&event),
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        self.redraw();
    }

    fn new_events(&mut self, _: &ActiveEventLoop, _: StartCause) {
        if self.next_frame.take_if(|time| *time <= Instant::now()).is_some() {
            self.redraw();
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        events.set_control_flow(self.next_frame.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    /// A surface must go before the connection to its display does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some((app, window)) = self.open.take() {
            drop(window);
            let finished = app.finish();
            self.outcome = std::mem::replace(&mut self.outcome, Ok(())).and(finished);
        }
    }
}
