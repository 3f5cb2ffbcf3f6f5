//! Blender's own files. Only Blender can apply their modifiers, so it is asked for the meshes, by `blend.py`.

use super::{meshes::Meshes, source::Source};
use crate::{file, folder::Folder};
use anyhow::{Context, Result, bail};
use gemcube_model::{error, require};
use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Duration,
};
use wait_timeout::ChildExt;

const VARIABLE: &str = "GEMCUBE_BLENDER";
const PATIENCE: Duration = Duration::from_secs(300);

pub(super) fn read(bytes: &[u8], folder: &Folder) -> Result<Source> {
    // A folder of its own, since Python imports from its script's folder.
    let work = tempfile::tempdir().context("cannot make a temporary folder")?;
    let [script, copy, answer] = ["gemcube_blend.py", "model.blend", "meshes.json"].map(|name| work.path().join(name));
    std::fs::write(&script, include_str!("blend.py"))?;
    // Linked libraries lie beside the file itself.
    let model = folder.on_disk().map_or_else(|| std::fs::write(&copy, bytes).map(|()| copy), std::path::absolute)?;
    for program in programs() {
        let mut command = Command::new(&program);
        if !program.file_name().is_some_and(|name| name.to_string_lossy().starts_with("python")) {
            command.args(["--background", "--factory-startup", "--disable-autoexec", "--python"]);
        }
        command.arg(&script).arg("--").args([&model, &answer]);
        let started = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let Ok(mut child) = started else { continue };
        let has_ended = child.wait_timeout(PATIENCE)?.is_some();
        _ = child.kill().and_then(|()| child.wait());
        require!(has_ended, TooLarge, "Blender has not opened it in {} seconds", PATIENCE.as_secs());
        match file::read(&answer) {
            Ok(json) if json.starts_with(b"{") => return serde_json::from_slice::<Meshes>(&json)?.source(),
            Ok(cause) => bail!("Blender could not read it: {}", file::printable(&file::text(&cause))),
            // This Python has no `bpy`.
            Err(_) => {}
        }
    }
    Err(error!(
        NotFound,
        "a .blend needs Blender, and none was found: set {VARIABLE} to its program, or choose File > Export > glTF 2.0 \
         in Blender, with Apply Modifiers ticked, and open that"
    ))
}

/// Blender or a Python that has `bpy`, in the order to try them.
fn programs() -> Vec<PathBuf> {
    if let Some(chosen) = std::env::var_os(VARIABLE) {
        return vec![chosen.into()];
    }
    let on_windows = Path::new(r"C:\Program Files\Blender Foundation").read_dir().into_iter().flatten().flatten();
    let newest = on_windows.map(|folder| folder.path().join("blender.exe")).max();
    let usual = ["blender", "/Applications/Blender.app/Contents/MacOS/Blender"].map(PathBuf::from);
    usual.into_iter().chain(newest).chain(["python3", "python"].map(PathBuf::from)).collect()
}
