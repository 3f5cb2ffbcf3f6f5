//! The kit's shader and tone map, in each language, under a header that says how to host them.

use crate::{
    kit::{Kit, filled},
    shaders::{Language, Layouts, Library, RECORD_ROW, host},
};
use anyhow::{Context, Result};
use gemcube_model::options::Developing;
use gemcube_shaders::{Switch, Variant, sources};

/// As `OPTICS_ROW` in `kit.wgsl`, in floats.
const FIRST_OF_OPTICS: u32 = 12;

/// The fields of the optics that a host may set. The others follow from the shape and the export's flags.
const MEANINGS: [(&str, u32, &str); 8] = [
    ("ior", 3, "The refractive indices for red, green and blue"),
    ("cos_lowered", 1, "The cosine of a lowered critical angle, which keeps more light in. 0 is physical"),
    ("absorption", 3, "Beer-Lambert coefficients, per radius. Set band_spread to 0 with it"),
    ("bounces", 1, "The most hits inside the stone"),
    ("band_spread", 3, "How much more slowly each channel fades as a path grows"),
    ("emission", 3, "Fluorescence, per half width of path, if the export has any"),
    ("haze", 1, "How poor the polish is, from 0 to 1, if the export has any"),
    ("birefringence", 1, "The extraordinary index less the ordinary one, if the export has any"),
];

pub struct Field {
    pub name: &'static str,
    /// Where it starts in a record, in floats.
    pub first: u32,
    pub count: u32,
    meaning: &'static str,
}

pub fn fields(layouts: &Layouts) -> Result<Vec<Field>> {
    let places = layouts.places("Optics")?;
    let field = |(name, count, meaning)| {
        let first = FIRST_OF_OPTICS + places.get(name).with_context(|| format!("the optics have no {name}"))?;
        Ok(Field { name, first, count, meaning })
    };
    MEANINGS.into_iter().map(field).collect()
}

pub fn add(kit: &mut Kit, layouts: &Layouts, variant: Variant, developing: &Developing) -> Result<()> {
    let line = |Field { name, first, count, meaning }| {
        let numbers = if count == 1 { first.to_string() } else { format!("{first}-{}", first + count - 1) };
        format!("//   {numbers:<6} {name:<14} {meaning}")
    };
    let listed = fields(layouts)?.into_iter().map(line).collect::<Vec<_>>().join("\n");
    let optics = layouts.packed("Optics", bytemuck::bytes_of(&gemcube_shaders::layout::Optics::default()))?;
    let rows = ((FIRST_OF_OPTICS as usize + optics.len()) / 4).to_string();
    let version = env!("CARGO_PKG_VERSION");
    let header =
        filled(include_str!("../../generic/header.txt"), &[("version", version), ("fields", &listed), ("rows", &rows)]);

    // A host may give any material a colour or fire.
    let has_fire = variant.has(Switch::ExitFire) || !variant.has(Switch::ChannelPaths);
    let source = sources::kit_shading(variant.with(Switch::ExitFire, has_fire)) + &layouts.unpacker("Optics")?;
    let hooks = [
        RECORD_ROW,
        host("table_texel", "x: i32, y: i32", "vec4f"),
        host("light_at", "position: vec3f, direction: vec3f, spread: f32", "vec3f"),
    ];
    let shader = || Library::new(&source, &["shade", "behind", "cube_level"], &hooks);
    let tone = sources::kit_tone(developing.exposure.exp2(), developing.tone_map);
    let about_tone = format!(
        "// gem_display(radiance) gives sRGB, by gemcube's `{}` curve and the export's exposure.\n\n",
        developing.tone_map
    );
    for (extension, language) in [("wgsl", Language::Wgsl), ("glsl", Language::Glsl), ("hlsl", Language::Hlsl)] {
        let shader = if language == Language::Glsl { shader()?.without_structs()? } else { shader()? };
        kit.add(format!("stone.{extension}"), header.clone() + &shader.write(language)?);
        kit.add(
            format!("tone.{extension}"),
            about_tone.clone() + &Library::new(&tone, &["display"], &[])?.write(language)?,
        );
    }
    let library = shader()?.without_structs()?.write(Language::Godot)?;
    kit.add(
        "stone.gdshader",
        filled(include_str!("../../generic/stone.gdshader"), &[("rows", &rows), ("library", &library)]),
    );
    Ok(())
}
