//! Makes the files that the viewer asks for.

use crate::video;
use anyhow::{Context, Result};
use gemcube_operations::{Renderer, Session, Subject, files, live::Saving};
use js_sys::Uint8Array;
use std::path::PathBuf;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    pub fn crash(cause: &str);
    fn progress(done: f32);
    fn download(name: &str, bytes: &[u8]);
}

/// Takes files as the viewer has, and in the same turn, so that both know them by the same paths.
#[wasm_bindgen]
pub fn give(names: Vec<String>, contents: Vec<Uint8Array>) {
    files::give(names.into_iter().zip(contents.iter().map(Uint8Array::to_vec)).collect());
}

#[wasm_bindgen]
pub struct Saver {
    session: Session,
    /// The model of the last file, which the next is likely to be of too.
    subject: Option<Subject>,
}

#[wasm_bindgen]
impl Saver {
    pub async fn open() -> Result<Saver, String> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let (renderer, _) = Renderer::for_surface(&instance, None, None).await.map_err(|error| error.to_string())?;
        let session = Session::of(renderer.compiling_on_demand()).with_progress(|_, done| progress(done));
        Ok(Self { session, subject: None })
    }

    /// Makes one file and has it downloaded. `job` is the JSON of a model's path and a [`Saving`].
    pub async fn save(&mut self, job: String) -> Result<(), String> {
        self.make(&job).await.map_err(|error| format!("{error:#}"))
    }

    async fn make(&mut self, job: &str) -> Result<()> {
        let (model, saving): (PathBuf, Saving) = serde_json::from_str(job)?;
        let kept = self.subject.take().filter(|subject| subject.input() == model);
        let subject = self.subject.insert(kept.map_or_else(|| Subject::open(&model), Ok)?);
        let scene = subject.scene(&saving.settings)?;
        let bytes = match files::extension(&saving.path).as_str() {
            "mp4" => video::mp4(&saving, &self.session, &scene).await?,
            _ => saving.make(&self.session, subject, &scene).await?.context("nothing was made")?,
        };
        download(&saving.path.file_name().unwrap_or_default().to_string_lossy(), &bytes);
        Ok(())
    }
}
