//! The event loop.

use crate::{
    app::{App, Launch},
    panel,
    window::{Window, display},
};
use anyhow::Result;
use std::time::Instant;
use winit::{
    application::ApplicationHandler,
    event::{StartCause, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy},
    window::WindowId,
};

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
    fn fail(&mut self, events: &ActiveEventLoop, error: anyhow::Error) {
        self.outcome = Err(error);
        events.exit();
    }

    fn redraw(&self) {
        self.open.iter().for_each(|(_, window)| window.request_redraw());
    }
}

impl ApplicationHandler for Shell {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let Some(launch) = self.launch.take() else { return };
        match Window::open(
            events,
            launch.is_sized.then_some(launch.settings.sampling.size.0),
            panel::AROUND_PICTURE,
            launch.adapter.as_deref(),
        ) {
            Ok(window) => {
                let proxy = self.proxy.clone();
                self.open = Some((App::new(launch, &window.painter, move || _ = proxy.send_event(())), window));
            }
            Err(error) => self.fail(events, error),
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some((app, window)) = self.open.as_mut().filter(|_| !events.exiting()) else { return };
        match event {
            WindowEvent::CloseRequested if app.has_work_to_lose() => {
                app.wants_to_quit = true;
                window.come_forward();
            }
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::RedrawRequested => match window.draw(|ui| app.frame(ui)) {
                Ok(_) if app.is_closing => events.exit(),
                Ok(next_frame) => self.next_frame = next_frame,
                Err(error) => self.fail(events, error),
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

    /// Drops the window here, since a surface must go before the connection to its display does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some((app, window)) = self.open.take() {
            drop(window);
            app.finish();
        }
    }
}
