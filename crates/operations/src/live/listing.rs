//! The set of pictures for a shop's listing, as one zip.

use crate::{
    Error, Inspect, Render, Renderer, Settings, Subject,
    jobs::usual_views,
    options::{Framing, PieceKind, View},
};
use gemcube_core::internal::{SceneInternals, public};
use gemcube_export::archive;
use gemcube_model::ErrorKind::BadValue;
use std::path::Path;

/// Draws the piece of the `own` settings on white, at their size, in each view that a buyer asks for.
pub async fn zipped(
    (renderer, subject, own): (&Renderer, &Subject, &Settings),
    name: &str,
    progress: impl Fn(f32),
) -> Result<Vec<u8>, Error> {
    let mut settings = Inspect::catalogue_look(own);
    (settings.sampling.size, settings.framing) = (own.sampling.size, Framing::default());
    let scene = subject.scene(&settings)?;
    let of_ring: &[View] = if scene.model().kind() == PieceKind::Ring { &[View::Side, View::Head] } else { &[] };
    let (views, mut files) = ([&usual_views(&scene), of_ring, &[View::Dimensions]].concat(), Vec::new());
    for (number, &view) in views.iter().enumerate() {
        settings.framing.view = vec![view];
        // The number keeps the hero first where a shop sorts its uploads by name.
        let file = format!("{name}-{}-{view}.jpg", number + 1);
        let mut share = |done| progress((number as f32 + done) / views.len() as f32);
        let picture = Render::encoded_still(Path::new(&file), (renderer, &scene, &settings), &mut share).await?;
        files.push((file, picture));
    }
    public(BadValue, || archive::zipped(files))
}
