//! The shaders of a web export. The page runs our own passes, and three.js calls our shading from its own.

use crate::shaders::{Language, Layouts, Library, RECORD_ROW, webgl_stage};
use anyhow::Result;
use gemcube_model::options::{Fire, Look};
use gemcube_shaders::{Switch, Variant, sources};
use serde_json::{Map, Value, json};

/// The features that a variant supports, by the names that `overrides.js` uses to pick a shader.
fn abilities(variant: Variant, look: &Look) -> Value {
    let fire = if look.tracing.fire == Fire::Exit { Switch::ExitFire } else { Switch::ChannelPaths };
    let switches = [
        ("fire", fire),
        ("bands", Switch::Bands),
        ("pleochroism", Switch::Pleochroism),
        ("doubling", Switch::Birefringence),
        ("emission", Switch::Fluorescence),
    ];
    let own = switches.into_iter().filter(|&(_, switch)| variant.has(switch)).map(|(name, _)| name);
    own.chain((!variant.has(Switch::Colourless)).then_some("colour")).collect()
}

/// Fastest first: the look's own variant, one for most gems, and one that adds birefringence.
fn variants(own: Variant, look: &Look, emits: bool) -> Vec<Variant> {
    let fire = look.tracing.fire;
    let most = (own.with(Switch::Colourless, false).with(Switch::Pleochroism, true).with(Switch::Fluorescence, emits))
        .with(Switch::Bands, true)
        .with(Switch::ExitFire, fire == Fire::Exit)
        .with(Switch::ChannelPaths, fire != Fire::Exit)
        .with(Switch::Spectral, fire == Fire::Spectral);
    let mut all = vec![own, most, most.with(Switch::Birefringence, true)];
    all.dedup();
    all
}

pub fn for_page(layouts: &Layouts, variant: Variant, look: &Look, emits: bool) -> Result<Value> {
    let post = sources::web_post_pass();
    let fullscreen = webgl_stage(&post, "fullscreen")?;
    let mut programs = Map::new();
    for name in ["highlights", "blur", "picture"] {
        programs.insert(name.into(), json!([fullscreen, webgl_stage(&post, name)?]));
    }
    let glints = [webgl_stage(&post, "glint_corner")?, webgl_stage(&post, "glint")?];
    programs.insert("glints".into(), json!(glints));
    let kinds = [
        ("stone", "stone", "stone"),
        ("plain", "prop", "prop"),
        ("varied", "prop", "varied"),
        ("detailed", "prop", "varied"),
    ];
    for in_ground in [false, true].into_iter().filter(|&in_ground| !in_ground || variant.has(Switch::Mirror)) {
        for (name, vertex, fragment) in kinds {
            let source = sources::raster_pass(in_ground, name == "detailed");
            let stages = [
                webgl_stage(&source, &format!("{vertex}_vertex"))?,
                webgl_stage(&source, &format!("{fragment}_fragment"))?,
            ];
            programs.insert(format!("{name}{}", if in_ground { "InGround" } else { "" }), json!(stages));
        }
    }
    let shading = |variant| {
        let fragment =
            webgl_stage(&(sources::web_shade_pass(variant) + &layouts.unpacker("Stone")?), "accumulate_blended")?;
        Ok(json!({ "can": abilities(variant, look), "program": [fullscreen, fragment] }))
    };
    Ok(
        json!({ "programs": programs, "shadings": variants(variant, look, emits).into_iter().map(shading).collect::<Result<Vec<_>>>()? }),
    )
}

pub fn for_three(layouts: &Layouts, variant: Variant, look: &Look, emits: bool) -> Result<Value> {
    // In three.js there are no surroundings, and any stone may be given a colour.
    let unused = [Switch::Probes, Switch::Occlusion, Switch::Colourless];
    let own = unused.into_iter().fold(variant, |variant, switch| variant.with(switch, false));
    let unpackers = layouts.unpacker("Stone")? + &layouts.unpacker("View")?;
    // three.js names the sampler after the texture that it declares it with.
    let libraries = |variant, function: &str, sampler: &str| -> Result<Value> {
        let library = || Library::new(&(sources::engine_shading(variant) + &unpackers), &[function], &[RECORD_ROW]);
        let for_webgpu = library()?.with_global_renamed("linear_sampler", sampler);
        Ok(json!({
            "can": abilities(variant, look),
            "glsl": library()?.without_structs()?.write(Language::Glsl)?,
            "wgsl": for_webgpu.write(Language::Wgsl)?,
            "textures": for_webgpu.textures(),
        }))
    };
    let stone = |variant| libraries(variant, "stone_light", "environment_texels_sampler");
    Ok(json!({
        "stones": variants(own, look, emits).into_iter().map(stone).collect::<Result<Vec<_>>>()?,
        "prop": libraries(own, "prop_light_of", "metal_environment_texels_sampler")?,
    }))
}
