//! Tells a Linux desktop about the viewer and about orders, by freedesktop.org's desktop entry and MIME type.

use crate::terminal::say;
use anyhow::{Context, Result};
use gemcube_operations::files;
use std::{
    path::PathBuf,
    process::{Command, Stdio},
};

const MIME_TYPE: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-gemcube-order">
    <comment>gemcube order</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.gemcube"/>
  </mime-type>
</mime-info>
"#;

/// Have a double click open an order (.gemcube), and put the viewer in the menu
#[derive(clap::Args)]
#[command(after_help = "It writes two small files in ~/.local/share. Run it again if you move the program.")]
pub struct Args {}

impl Args {
    pub fn run(self) -> Result<()> {
        let (data, program) = (dirs::data_dir().context("there is no home folder")?, program()?);
        let program = program.to_str().filter(|name| !name.contains(char::is_control));
        let entry = desktop_entry(program.context("the program's path is not plain text: move it")?);
        for (folder, name, text, indexer) in [
            ("mime", "packages/gemcube.xml", MIME_TYPE, "update-mime-database"),
            ("applications", "gemcube.desktop", &entry, "update-desktop-database"),
        ] {
            let (folder, path) = (data.join(folder), data.join(folder).join(name));
            files::write(&path, text.as_bytes())?;
            say::wrote(&[path]);
            if !Command::new(indexer).arg(&folder).stderr(Stdio::null()).status().is_ok_and(|status| status.success()) {
                say::notes([format!("the desktop may not notice this until you run: {indexer} {}", folder.display())]);
            }
        }
        Ok(())
    }
}

/// This program's file. From the wheel the process is Python, so the command is then looked for on the PATH.
fn program() -> Result<PathBuf> {
    let is_ours = |path: &PathBuf| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"gemcube"));
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let on_path = std::env::split_paths(&folders).map(|folder| folder.join("gemcube"));
    let found = std::env::current_exe().into_iter().filter(is_ours).chain(on_path).find(|path| path.is_file());
    Ok(std::path::absolute(found.context("`gemcube` is not on the PATH")?)?)
}

fn desktop_entry(program: &str) -> String {
    // The specification escapes an argument twice: once within its quotes, and once as a key's value.
    let quoted =
        ["\\", "\"", "`", "$"].iter().fold(program.to_owned(), |text, sign| text.replace(sign, &format!("\\{sign}")));
    let program = quoted.replace('\\', "\\\\").replace('%', "%%");
    format!(
        "[Desktop Entry]\nType=Application\nName=gemcube\nComment=Show, change and quote jewellery\n\
         Exec=\"{program}\" view --from-desktop %f\nTerminal=false\nCategories=Graphics;3DGraphics;\n\
         MimeType=application/x-gemcube-order;\n"
    )
}

#[test]
fn a_path_with_a_shells_signs_stays_one_argument() {
    let entry = desktop_entry(r#"/my "50%" $hop\gemcube"#);
    assert!(entry.contains(r#"Exec="/my \\"50%%\\" \\$hop\\\\gemcube" view"#), "{entry}");
}
