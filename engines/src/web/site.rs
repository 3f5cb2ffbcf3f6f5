//! The files of a web export. Each is addressed with a checksum, so that no browser keeps a stale one.

use crate::kit::{Kit, checksum};
use std::path::Path;

#[derive(Default)]
pub struct Site {
    pub kit: Kit,
}

impl Site {
    /// Adds a file and returns its address. Equal contents under one name share a file, and others are numbered.
    pub fn add(&mut self, name: &str, bytes: Vec<u8>) -> String {
        let (files, version) = (&mut self.kit.files, checksum(&bytes));
        let numbered = |number: u32| match (number, Path::new(name).extension().and_then(|own| own.to_str())) {
            (2.., Some(extension)) => name.replace(&format!(".{extension}"), &format!("-{number}.{extension}")),
            _ => name.into(),
        };
        let name =
            (1..).map(numbered).find(|name| files.get(name).is_none_or(|there| *there == bytes)).unwrap_or_default();
        let address = format!("{name}?v={version:08x}");
        files.insert(name, bytes);
        address
    }

    /// The size of the file at an address.
    pub fn bytes_at(&self, address: &str) -> usize {
        self.kit.files.get(address.split('?').next().unwrap_or_default()).map_or(0, Vec::len)
    }

    /// Adds the scripts, with one checksum of them all on every import. Returns that query string.
    pub fn add_scripts(&mut self, scripts: &[(&str, &str)]) -> String {
        let version =
            format!("?v={:08x}", checksum(scripts.iter().map(|script| script.1).collect::<String>().as_bytes()));
        let versioned = |line: &str| {
            let is_ours = line.starts_with("import ") && line.contains(" './");
            format!("{}\n", if is_ours { line.replace(".js';", &format!(".js{version}';")) } else { line.into() })
        };
        scripts.iter().for_each(|(name, code)| self.kit.add(*name, code.lines().map(versioned).collect::<String>()));
        version
    }
}
