//! OBJ's material libraries. If a library is missing, materials keep only their names. A bad line is
//! skipped, and the rest are read.

use super::mapping::{Mapping, Wrap};
use super::material::Material;
use super::source::Source;
use super::texture::TextureBudget;
use super::words::{first_word, lines, number};
use crate::file::{self, printable};
use crate::folder::Folder;
use anyhow::{Context, Result, ensure};
use glam::{Affine2, Vec2, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

/// The names that exporters write for no material.
const NO_MATERIAL: [&str; 4] = ["", "none", "(null)", "default"];

/// One `newmtl` and its lines.
#[derive(Default)]
struct MtlMaterial {
    name: String,
    /// The numbers of each keyword, which is in lower case. A single number is repeated three times.
    values: FxHashMap<String, Vec3>,
    texture: Option<String>,
    mapping: Mapping,
}

/// Completes the materials of `source`, which so far have only names.
pub(super) fn fill_in(source: &mut Source, libraries: &[String], folder: &Folder) {
    let (mut entries, mut seen) = (Vec::new(), FxHashSet::default());
    for library in libraries.iter().filter(|&library| seen.insert(library)) {
        match find(folder, library) {
            Ok(files) => files.iter().for_each(|bytes| entries.extend(parse(&file::text(bytes), library, source))),
            Err(error) => source.note(format!("materials `{}` are skipped: {error:#}", printable(library))),
        }
    }
    let by_name = |key: fn(&str) -> String| entries.iter().map(|entry| (key(&entry.name), entry)).collect();
    let [exact, loose]: [FxHashMap<String, &MtlMaterial>; 2] = [str::to_owned, loosely].map(by_name);
    let (mut budget, is_alone) = (TextureBudget::default(), source.materials.len() == 1 && entries.len() == 1);
    for index in 0..source.materials.len() {
        let name = source.materials[index].name.clone();
        let matching = exact.get(&name).or_else(|| loose.get(&loosely(&name))).copied();
        let Some(entry) = matching.or(entries.first().filter(|_| is_alone)) else {
            if !entries.is_empty() && !NO_MATERIAL.contains(&name.to_lowercase().as_str()) {
                source.note(format!("material `{name}` is in no library, so only its name counts"));
            }
            continue;
        };
        if entry.name != name {
            source.note(format!("material `{name}` is in no library, so `{}` is taken for it", entry.name));
        }
        let mut material = entry.material();
        if let Some(name) = &entry.texture {
            match folder.read(name).and_then(|bytes| budget.decode(&bytes)) {
                Ok(texture) => material.surface.texture = Some(texture),
                Err(error) => source.note(format!("texture `{}` is skipped: {error:#}", printable(name))),
            }
        }
        if entry.values.contains_key("map_d") && material.surface.texture.is_some() {
            material.surface.opacity.get_or_insert(gemcube_model::Opacity { factor: 1.0, cutoff: None });
        }
        source.materials[index] = material;
    }
}

/// A name for loose matching: exporters put `_` for a space in one file and not in the other.
fn loosely(name: &str) -> String {
    name.trim_matches('"').to_lowercase().replace(' ', "_")
}

/// Reads the libraries of an `mtllib` line, which names one library with spaces in its name, or several. Failing that,
/// it tries the model's own name, since a renamed model often has a renamed library.
fn find(folder: &Folder, line: &str) -> Result<Vec<Vec<u8>>> {
    folder.read(line).map(|bytes| vec![bytes]).or_else(|error| {
        let several = line.split_whitespace().map(|name| folder.read(name).ok()).collect::<Option<Vec<_>>>();
        several.or_else(|| Some(vec![folder.read_namesake("mtl", line)?])).ok_or(error)
    })
}

fn parse(text: &str, library: &str, source: &mut Source) -> Vec<MtlMaterial> {
    let mut entries: Vec<MtlMaterial> = Vec::new();
    for (line, number) in lines(text) {
        let (keyword, rest) = first_word(line);
        let keyword = keyword.to_ascii_lowercase();
        if keyword == "newmtl" {
            entries.push(MtlMaterial { name: printable(rest), ..MtlMaterial::default() });
        } else if let Some(Err(error)) = entries.last_mut().map(|entry| entry.read(keyword, rest)) {
            source.note(format!("line {number} of `{}` is skipped: {error}", printable(library)));
        }
    }
    entries
}

impl MtlMaterial {
    fn read(&mut self, keyword: String, rest: &str) -> Result<()> {
        match keyword.as_str() {
            "map_kd" => {
                let (name, mapping) = texture(rest).context("it names no texture")?;
                (self.texture, self.mapping) = (Some(name.into()), mapping);
            }
            "map_d" => _ = self.values.insert(keyword, Vec3::ONE),
            "kd" | "ks" | "tf" | "kt" | "ns" | "ni" | "d" | "tr" | "pm" | "pr" | "illum" => {
                let words = rest.split('#').next().unwrap_or_default().split_whitespace();
                let numbers = words.filter(|word| *word != "-halo").map(|word| Ok(number(word)? as f32));
                let value = match numbers.collect::<Result<Vec<f32>>>()?[..] {
                    [one] => Vec3::splat(one),
                    [red, green, blue, ..] => Vec3::new(red, green, blue),
                    _ => Vec3::NAN,
                };
                ensure!(value.is_finite(), "it needs one finite number, or three");
                self.values.insert(keyword, value);
            }
            _ => {}
        }
        Ok(())
    }

    fn material(&self) -> Material {
        let colour = |keyword: &str| self.values.get(keyword).copied();
        let value = |keyword: &str| colour(keyword).map(|value| value.x);
        let share = |keyword: &str| value(keyword).map(|value| value.clamp(0.0, 1.0));
        let mut material = Material::coloured(&self.name, colour("kd").unwrap_or(Vec3::ONE));
        // Blender's mapping of the Phong exponent.
        let from_exponent = value("ns").map(|exponent| 1.0 - (exponent / 1e3).clamp(0.0, 1.0).sqrt());
        material.surface.roughness = share("pr").or(from_exponent).unwrap_or(1.0);
        material.surface.metallic = share("pm").unwrap_or(0.0);
        material.finish_stated = share("pm").is_some();
        material.ior = value("ni");
        // Some exporters write `Tr 1` for opaque.
        material.set_opacity(
            share("d").or(share("tr").filter(|&clear| clear < 1.0).map(|clear| 1.0 - clear)).unwrap_or(1.0),
        );
        // Illumination models 6 and 7 refract.
        material.see_through |= matches!(value("illum"), Some(6.0 | 7.0));
        colour("tf").or(colour("kt")).into_iter().for_each(|filter| material.set_filter(filter));
        colour("ks").into_iter().for_each(|highlight| material.set_highlight(highlight));
        Material { mapping: self.mapping, ..material }
    }
}

/// The file name in a texture line, and the mapping from the options before it, such as `-s 2 2 1` or `-clamp on`.
fn texture(mut text: &str) -> Option<(&str, Mapping)> {
    let (mut option, mut place, mut scale, mut offset, mut wrap) = ("", 0, Vec2::ONE, Vec2::ZERO, Wrap::Repeat);
    loop {
        let (word, rest) = first_word(text);
        match (option, number(word)) {
            _ if rest.is_empty() => break,
            ("-s", Ok(value)) if place < 2 => scale[place] = value as f32,
            ("-o", Ok(value)) if place < 2 => offset[place] = value as f32,
            ("-clamp", _) if word == "on" => wrap = Wrap::Clamp,
            (_, Err(_)) if word.starts_with('-') => (option, place) = (word, usize::MAX),
            (_, value) if option.is_empty() || value.is_err() && !matches!(word, "on" | "off") => break,
            _ => {}
        }
        (text, place) = (rest, place.wrapping_add(1));
    }
    let mapping = Mapping::with_v_up(Affine2::from_scale_angle_translation(scale, 0.0, offset), [wrap; 2]);
    Some((text.trim(), mapping)).filter(|found| !found.0.is_empty())
}
