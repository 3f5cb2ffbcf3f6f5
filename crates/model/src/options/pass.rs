//! What a retoucher can have beside a picture.

use crate::names;
use std::str::FromStr;

/// A mask or a map that lines up with a picture, pixel for pixel.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pass {
    /// A mask of the metal.
    Metal,
    /// A mask of every gem.
    Stones,
    /// A mask of the parts that a selector means.
    Part(String),
    /// The opacity of the shadow on the ground, also where the subject hides it.
    Shadow,
    /// The distance along the line of sight, in the file's units. It is 0 where nothing is hit.
    Depth,
    /// The shading normal in the camera's space: +X right, +Y up and +Z toward the eye.
    Normals,
}

const PLAIN: [Pass; 5] = [Pass::Metal, Pass::Stones, Pass::Shadow, Pass::Depth, Pass::Normals];

impl Pass {
    /// The name of the pass's file or layer. It holds only letters, digits and hyphens.
    pub fn name(&self) -> String {
        match self {
            Self::Metal => "metal".into(),
            Self::Stones => "stones".into(),
            Self::Part(selector) => {
                names::canonical(&format!("part {}", selector.replace(|letter: char| !letter.is_alphanumeric(), " ")))
            }
            Self::Shadow => "shadow".into(),
            Self::Depth => "depth".into(),
            Self::Normals => "normals".into(),
        }
    }
}

impl FromStr for Pass {
    type Err = String;

    /// Parses a pass's name, or `part=PART`.
    fn from_str(text: &str) -> Result<Self, String> {
        if let Some((_, selector)) = text.split_once('=').filter(|(key, _)| names::is_same("part", key)) {
            return Ok(Self::Part(selector.trim().into()));
        }
        let unknown = || format!("`{text}` is not one of {}, or part=PART", PLAIN.map(|pass| pass.name()).join(", "));
        PLAIN.into_iter().find(|pass| names::is_same(&pass.name(), text)).ok_or_else(unknown)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parts_name_stays_text_in_a_files_name() {
        let name = |text: &str| text.parse::<Pass>().map(|pass| pass.name());
        assert_eq!(name(" Normals"), Ok("normals".into()));
        assert_eq!(name("part=../{name} Gem.01*"), Ok("part-name-gem-01".into()));
        assert!(name("stone").unwrap_err().contains("stones"));
    }
}
