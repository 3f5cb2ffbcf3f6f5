//! The files of a web export. Each is addressed with a checksum, so that no browser keeps a stale one.

use crate::kit::{Kit, checksum};
use std::collections::HashMap;

#[derive(Default)]
pub struct Site {
    pub kit: Kit,
    /// For each name that has been asked for, the checksum and the true name of each file.
    numbered: HashMap<&'static str, Vec<(u32, String)>>,
}

impl Site {
    /// Adds a file and returns its address. Equal contents under one name share a file, and others are numbered.
    pub fn add(&mut self, name: &'static str, bytes: Vec<u8>) -> String {
        let (files, known, version) = (&mut self.kit.files, self.numbered.entry(name).or_default(), checksum(&bytes));
        let same = known.iter().position(|(own, name)| *own == version && files[name] == bytes);
        let number = same.unwrap_or_else(|| {
            let name =
                if known.is_empty() { name.into() } else { name.replace('.', &format!("-{}.", known.len() + 1)) };
            files.insert(name.clone(), bytes);
            known.push((version, name));
            known.len() - 1
        });
        format!("{}?v={version:08x}", known[number].1)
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
