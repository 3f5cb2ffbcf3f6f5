//! A folder of files for another engine. An export overwrites only unmodified files from an earlier export.

use anyhow::{Context, Result, ensure};
use gemcube_export::output;
use gemcube_read::file;
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

/// The list of the files that exports wrote in a folder.
pub const RECEIPT: &str = "gemcube-files.json";
const VERSION: u32 = 1;

#[derive(Default)]
pub struct Kit {
    pub files: BTreeMap<String, Vec<u8>>,
    /// Files that an earlier export may have written, and that this export must remove.
    pub withdrawn: Vec<&'static str>,
    /// Tells, by their names, other files of an earlier export that this one leaves with no use.
    pub replaces_all: Option<fn(&str) -> bool>,
    /// Notes for the user about the export.
    pub notes: Vec<String>,
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Receipt {
    version: u32,
    /// Each file's CRC-32.
    files: BTreeMap<String, u32>,
}

impl Kit {
    pub fn add(&mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.files.insert(name.into(), bytes.into());
    }

    pub fn bytes(&self) -> usize {
        self.files.values().map(Vec::len).sum()
    }

    /// Adds the kit's files and its receipt to `together`, to be written as a group. Returns the withdrawn and unused files
    /// that are unmodified since their export, for the caller to remove afterwards.
    pub fn stage(&self, folder: &Path, together: &mut output::Together) -> Result<Vec<PathBuf>> {
        let receipt_path = folder.join(RECEIPT);
        let mut receipt =
            Receipt::read(&receipt_path).with_context(|| format!("cannot use {}", receipt_path.display()))?;
        for (name, bytes) in &self.files {
            let path = folder.join(name);
            let earlier = receipt.files.insert(name.clone(), checksum(bytes));
            if path.is_file() {
                let there = std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
                ensure!(
                    there == *bytes || earlier == Some(checksum(&there)),
                    "{} is your own, or was changed after the last export: move it away, or choose another folder",
                    path.display()
                );
            }
            together.add(&path, bytes)?;
        }
        let is_unused = |name: &&String| {
            let is_in_folder = Path::new(name).file_name() == Some(name.as_ref());
            is_in_folder && !self.files.contains_key(*name) && self.replaces_all.is_some_and(|is_meant| is_meant(name))
        };
        let unused: Vec<String> = receipt.files.keys().filter(is_unused).cloned().collect();
        let is_ours = |name: &&str| {
            let (written, there) = (receipt.files.remove(*name), file::read(&folder.join(name)));
            there.is_ok_and(|bytes| written == Some(checksum(&bytes)))
        };
        let stale = self.withdrawn.iter().copied().chain(unused.iter().map(String::as_str));
        let stale = stale.filter(is_ours).map(|name| folder.join(name)).collect();
        together.add(&receipt_path, &serde_json::to_vec_pretty(&receipt)?)?;
        Ok(stale)
    }
}

impl Receipt {
    fn read(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Self { version: VERSION, ..Self::default() });
        }
        let receipt: Self = serde_json::from_str(&file::text(&file::read(path)?))?;
        ensure!(receipt.version <= VERSION, "a newer gemcube wrote it: update gemcube");
        Ok(receipt)
    }
}

pub(crate) fn checksum(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum()
}

/// Fills each `{{field}}` in one pass, so that braces in a value stay text.
pub fn filled(template: &str, fields: &[(&str, &str)]) -> String {
    let mut pieces = template.split("{{");
    let start = pieces.next().unwrap_or_default().to_string();
    pieces.fold(start, |text, piece| {
        let (name, rest) = piece.split_once("}}").expect("our templates close each field");
        let (_, value) = fields.iter().find(|field| field.0 == name).expect("our templates name known fields");
        text + value + rest
    })
}
