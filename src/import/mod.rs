//! Opens model files, and finds the stones in them.
//!
//! A format's reader gives a `Source`. Its triangles are split and joined into solids, each solid is
//! judged to be a stone or not, and stones of one shape come to share it.

mod assemble;
mod body;
mod congruence;
pub(crate) mod file;
mod flatten;
mod form;
mod gltf;
mod hints;
mod limits;
mod material;
mod mtl;
mod names;
mod normals;
mod obj;
mod parts;
mod patch;
mod prop;
mod seams;
mod sets;
mod share;
mod solid;
mod source;
mod stl;
#[cfg(test)]
mod tests;
mod texture;
mod touching;
mod verdict;
mod words;

use anyhow::{Context, Result, bail, ensure};
use hints::Hints;
use parts::Parts;
use source::Source;
use std::path::Path;

/// The file extensions that [`Model::open`] reads, in lower case.
pub const EXTENSIONS: &[&str] = &["glb", "gltf", "obj", "stl"];

/// A model file, read and sorted into stones and props.
pub struct Model {
    source: Source,
    parts: Parts,
}

impl Model {
    /// Reads a file and finds its stones. Errors name the file, and their chain gives the cause.
    pub fn open(path: &Path) -> Result<Self> {
        let open = || Self::new(read(path)?);
        open().with_context(|| format!("cannot open {}", path.display()))
    }

    fn new(mut source: Source) -> Result<Self> {
        source.check_size()?;
        let solids = solid::find(&mut source)?;
        let notes: String = source.notes.iter().map(|note| format!("; {note}")).collect();
        ensure!(!solids.is_empty(), "it has no triangles, so there is nothing to draw{notes}");
        let hints = Hints::new(&source);
        let findings = verdict::judge(&source, &solids, &hints)?;
        if findings.judged.iter().any(|one| one.verdict == verdict::Verdict::Debris) {
            source.note("stray triangles in a stone's mesh are skipped");
        }
        let verdicts = || findings.judged.iter().map(|one| one.verdict);
        if !verdicts().any(verdict::Verdict::is_stone)
            && verdicts().any(|verdict| verdict == verdict::Verdict::Unmarked)
        {
            source.note("no part looks like a stone: `gemcube inspect` says why, and --stone PART makes a part one");
        }
        let parts = Parts::new(&source, solids, &hints, findings)?;
        Ok(Self { source, parts })
    }
}

fn read(path: &Path) -> Result<Source> {
    let bytes = file::read(path)?;
    let reader = match path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase().as_str() {
        "glb" | "gltf" => gltf::read,
        "obj" => obj::read,
        "stl" => stl::read,
        _ => bail!("its extension is not one of .{}", EXTENSIONS.join(", .")),
    };
    let folder = file::Folder::of(path);
    let source = reader(&bytes, &folder)?;
    Ok(Source { side_files: folder.into_named(), ..source })
}
