//! What a page needs to letter the inside of a band as a shopper types. `engraving.js` reads it.

use super::{meshes, pack::Bundle};
use anyhow::{Context, Result};
use gemcube_core::Settings;
use gemcube_model::{Scene, options::EngravingFont, size::Scale, wording::setting};
use gemcube_read::engraving::{Alphabet, Blank, blackening};
use gemcube_render::page::{PropRecord, matrix_rows};
use glam::DAffine3;
use serde_json::{Map, Value, json};

/// In heights of a capital.
const LINE_UNIT: f32 = 1.0 / 256.0;

/// The strip that takes the letters, as one more prop.
pub fn blank(bundle: &mut Bundle, scene: &Scene, settings: &Settings, centred_from_world: DAffine3) -> Result<Value> {
    let mm_per_unit = Scale::of(scene, &settings.materials).mm_per_unit;
    let Blank { strip, sizing } =
        Blank::of(scene, mm_per_unit, settings.reading.engrave_size).with_context(|| setting("offer-engraving"))?;
    Ok(json!({
        "mesh": meshes::of_prop(bundle, &strip),
        "placement": bundle.floats(&[matrix_rows(centred_from_world)]),
        "surface": bundle.floats(&[PropRecord::cut_out(&blackening())]),
        "sizing": sizing,
    }))
}

/// Each letter's advance, and its range of lines.
pub fn letters(font: EngravingFont) -> Result<Vec<u8>> {
    let (Alphabet { glyphs, margins }, mut lines) = (Alphabet::of(font), Vec::new());
    let described = glyphs.into_iter().map(|(letter, glyph)| {
        let first = lines.len();
        lines.extend(glyph.lines);
        (letter.into(), json!({ "advance": glyph.advance, "isFilled": glyph.is_filled, "lines": [first, lines.len()] }))
    });
    let (glyphs, mut bundle): (Map<String, Value>, _) = (described.collect(), Bundle::default());
    let contents = json!({ "glyphs": glyphs, "margins": margins, "lines": bundle.delta_floats(&lines, LINE_UNIT) });
    bundle.finish(&contents)
}
