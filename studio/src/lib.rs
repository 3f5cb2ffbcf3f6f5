//! The viewer in a web worker, on a canvas that the page has handed over, so that no long job holds up the page.
#![cfg(target_arch = "wasm32")]

mod input;

use anyhow::Result;
use gemcube_operations::{Settings, Subject, files};
use gemcube_viewer::{App, Launch, Painter, Start};
use input::Frame;
use std::{path::PathBuf, sync::Arc};
use wasm_bindgen::prelude::*;

const FIRST_SUBJECT: &str = "ring";

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    fn wake();
    fn log(error: &str);
    fn crash(cause: &str);
}

#[wasm_bindgen]
pub struct Studio {
    app: App,
    painter: Painter,
    context: egui::Context,
}

#[wasm_bindgen]
impl Studio {
    pub async fn open(canvas: web_sys::OffscreenCanvas) -> Result<Studio, String> {
        std::panic::set_hook(Box::new(|panic| crash(&panic.to_string())));
        Self::on(canvas).await.map_err(|error| format!("{error:#}"))
    }

    async fn on(canvas: web_sys::OffscreenCanvas) -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let painter =
            Painter::open(instance, move || wgpu::SurfaceTarget::OffscreenCanvas(canvas.clone()), None).await?;
        let launch = Launch {
            subject: Subject::open(FIRST_SUBJECT)?,
            settings: Settings::default(),
            start: Start::Opened { order: None, warnings: Vec::new() },
            is_sized: false,
            adapter: None,
            bakes: Arc::new(|renderer, scene| renderer.bake(scene)),
            log: |error| log(&format!("{error:#}")),
        };
        let context = egui::Context::default();
        gemcube_viewer::set_style(&context);
        Ok(Self { app: App::new(launch, &painter, wake), painter, context })
    }

    pub fn give(name: &str, bytes: Vec<u8>) {
        files::give(name.as_ref(), bytes);
    }

    /// Opens files that were given together: dropped, or picked for what the viewer has asked.
    pub fn take(&mut self, names: Vec<String>, were_picked: bool) {
        let paths = Vec::from_iter(names.into_iter().map(PathBuf::from));
        if were_picked { self.app.take_picked(&paths) } else { self.app.take(&paths) }
    }

    /// Draws one frame. Takes the page's input and returns the requests for the page, both as the JSON of `page.js`.
    pub fn draw(&mut self, frame: &str) -> Result<String, String> {
        self.draw_frame(frame).map_err(|error| format!("{error:#}"))
    }

    fn draw_frame(&mut self, frame: &str) -> Result<String> {
        let frame: Frame = serde_json::from_str(frame)?;
        let Some(target) = self.painter.next_frame(frame.pixels)? else { anyhow::bail!("the canvas gives no frame") };
        let mut outcome = Ok(());
        let mut output = self.context.run_ui(frame.into_input(self.painter.widest_texture()), |ui| {
            if outcome.is_ok() {
                outcome = self.app.frame(ui);
            }
        });
        self.painter.paint(&self.context, &mut output, &target.texture);
        self.painter.renderer.queue().present(target);
        outcome.map(|()| input::for_page(&output, self.app.has_work_to_lose()).to_string())
    }

    /// Resolves when the GPU has caught up.
    pub fn settled(&self) -> web_sys::js_sys::Promise {
        let renderer = self.painter.renderer.clone();
        wasm_bindgen_futures::future_to_promise(async move {
            renderer.finished().await.map(|()| JsValue::NULL).map_err(|error| format!("{error:#}").into())
        })
    }
}
