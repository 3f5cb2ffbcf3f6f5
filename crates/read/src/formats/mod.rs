//! Turns a model file's bytes into raw meshes. A new format is a file here and a row of [`READERS`].

#[cfg(not(target_arch = "wasm32"))]
mod blend;
#[cfg(any(feature = "browser-fbx", not(target_arch = "wasm32")))]
mod fbx;
mod gltf;
mod grid;
mod mapping;
pub mod material;
pub mod meshes;
mod mtl;
mod obj;
mod ply;
mod polygon;
#[cfg(feature = "rhino")]
mod rhino;
pub mod source;
mod stl;
pub mod texture;
mod threemf;
mod words;

use crate::folder::Folder;
use anyhow::{Result, bail};
use rayon::prelude::*;
use source::Source;

type Reader = fn(&[u8], &Folder) -> Result<Source>;

/// Each file extension, in lower case, and its reader.
const READERS: &[(&str, Reader)] = &[
    ("glb", gltf::read),
    ("gltf", gltf::read),
    ("obj", obj::read),
    ("stl", stl::read),
    #[cfg(feature = "rhino")]
    ("3dm", rhino::read),
    #[cfg(not(feature = "rhino"))]
    ("3dm", |_, _| bail!("this build of gemcube has no reader of Rhino files: build it with the feature `rhino`")),
    #[cfg(any(feature = "browser-fbx", not(target_arch = "wasm32")))]
    ("fbx", fbx::read),
    ("ply", ply::read),
    ("3mf", threemf::read),
    #[cfg(not(target_arch = "wasm32"))]
    ("blend", blend::read),
];

/// The extensions of model files, in lower case.
pub(crate) fn extensions() -> Vec<&'static str> {
    READERS.iter().map(|&(extension, _)| extension).collect()
}

/// Reads a model in the format of `extension`, which is in lower case.
pub(crate) fn read(bytes: &[u8], extension: &str, folder: Folder) -> Result<Source> {
    let Some((_, reader)) = READERS.iter().find(|&&(own, _)| own == extension) else {
        bail!("its extension is not one of .{}", extensions().join(", ."));
    };
    let mut source = Source { name: folder.model_name(), ..reader(bytes, &folder)? };
    let asked = folder.into_asked();
    asked.notes.into_iter().for_each(|note| source.note(note));
    Ok(settled(Source { side_files: asked.paths, ..source }))
}

/// What every source needs once it is read.
pub(crate) fn settled(mut source: Source) -> Source {
    source.primitives.retain(|primitive| !source.meshes[primitive.mesh].placements.is_empty());
    mapping::apply(&mut source);
    let unrounded = source.primitives.par_iter_mut().filter(|primitive| primitive.grid_step == 0.0);
    unrounded.for_each(|primitive| primitive.grid_step = grid::hidden_step(&primitive.positions));
    source
}
