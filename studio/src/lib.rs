//! The viewer in a web worker, on a canvas that the page has handed over, so that no long job holds up the page.
//! Pictures, films, quotes and pages are made by a second program, `bin/saver`, which keeps this one small.
#![cfg(target_arch = "wasm32")]

mod controls;
mod input;
mod output;

use anyhow::{Result, anyhow};
use gemcube_operations::{Settings, Subject, files};
use gemcube_viewer::{App, Launch, Painter, Start, Work};
use input::Frame;
use js_sys::Uint8Array;
use output::Output;
use std::sync::Arc;
use wasm_bindgen::prelude::*;

const FIRST_SUBJECT: &str = "ring";

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    fn wake();
    fn log(error: &str);
    fn crash(cause: &str);
}

/// Files that came together, and that the viewer can now read.
#[wasm_bindgen]
pub struct Given(files::Given);

#[wasm_bindgen]
pub fn give(names: Vec<String>, contents: Vec<Uint8Array>) -> Given {
    Given(files::give(names.into_iter().zip(contents.iter().map(Uint8Array::to_vec)).collect()))
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| crash(panic.payload_as_str().unwrap_or_default())));
}

#[wasm_bindgen]
pub struct Studio {
    app: App,
    painter: Painter,
    context: egui::Context,
    output: Output,
}

#[wasm_bindgen]
impl Studio {
    /// Opens on the sample ring, or on `work` as an earlier studio gave it to the page.
    pub async fn open(
        canvas: web_sys::OffscreenCanvas,
        work: Option<String>,
        warnings: Vec<String>,
        is_for_fingers: bool,
    ) -> Result<Studio, String> {
        let studio = Self::on(canvas, work, warnings).await.map_err(|error| format!("{error:#}"))?;
        if is_for_fingers {
            gemcube_viewer::suit_fingers(&studio.context);
        }
        Ok(studio)
    }

    async fn on(canvas: web_sys::OffscreenCanvas, work: Option<String>, warnings: Vec<String>) -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let painter =
            Painter::open(instance, move || wgpu::SurfaceTarget::OffscreenCanvas(canvas.clone()), None).await?;
        let (model, settings, start) = match work.as_deref().map(serde_json::from_str).transpose()? {
            Some(Work { now, kept }) => (now.model, now.settings, Start::Resumed { kept: kept.into(), warnings }),
            None => (FIRST_SUBJECT.into(), Settings::default(), Start::Opened { order: None, warnings }),
        };
        let launch = Launch {
            subject: Subject::open(model)?,
            settings,
            start,
            is_sized: false,
            adapter: None,
            bakes: Arc::new(|renderer, scene| renderer.bake(scene)),
            log: |error| log(&format!("{error:#}")),
        };
        let context = egui::Context::default();
        context.enable_accesskit();
        gemcube_viewer::set_style(&context);
        Ok(Self { app: App::new(launch, &painter, wake), painter, context, output: Output::default() })
    }

    /// Opens files that were dropped, or picked for what the viewer has asked. `name` is the first file's or folder's.
    pub fn take(&mut self, Given(given): Given, name: &str, were_picked: bool) {
        match (given.packed.is_empty(), were_picked) {
            (false, _) => self.app.take_folder(name, [given.packed, given.loose].concat()),
            (true, true) => self.app.take_picked(&given.loose),
            (true, false) => self.app.take(&given.loose),
        }
        given.refusals.iter().for_each(|error| self.app.refuse(error));
    }

    /// Tells of files that the page itself could not take.
    pub fn refuse(&mut self, cause: String) {
        self.app.refuse(&anyhow!(cause));
    }

    /// Draws one frame. Takes the page's input and returns the requests for the page, both as JSON.
    pub fn draw(&mut self, frame: &str) -> Result<String, String> {
        self.draw_frame(frame).map_err(|error| format!("{error:#}"))
    }

    fn draw_frame(&mut self, frame: &str) -> Result<String> {
        let frame: Frame = serde_json::from_str(frame)?;
        let Some(target) = self.painter.next_frame(frame.pixels)? else { anyhow::bail!("the canvas gives no frame") };
        let (mut outcome, drops_focus) = (Ok(()), frame.drops_focus());
        let mut output = self.context.run_ui(frame.into_input(self.painter.widest_texture()), |ui| {
            if drops_focus {
                ui.memory_mut(egui::Memory::stop_text_input);
            }
            if outcome.is_ok() {
                outcome = self.app.frame(ui);
            }
        });
        self.painter.paint(&self.context, &mut output, &target.texture);
        self.painter.renderer.queue().present(target);
        outcome?;
        self.output.for_page(&self.context, &output, &self.app)
    }

    /// Resolves when the GPU has caught up.
    pub fn settled(&self) -> js_sys::Promise {
        let renderer = self.painter.renderer.clone();
        wasm_bindgen_futures::future_to_promise(async move {
            renderer.finished().await.map(|()| JsValue::NULL).map_err(|error| format!("{error:#}").into())
        })
    }
}
