//! The shaders of a web export. The page runs our own passes, and three.js calls our shading from its own.

use crate::shaders::{Language, Layouts, Library, MEMBER_SEPARATOR, PREFIX, RECORD_ROW, SCENE_AT, webgl_stage};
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
        ("pattern", Switch::Patterns),
    ];
    let own = switches.into_iter().filter(|&(_, switch)| variant.has(switch)).map(|(name, _)| name);
    own.chain((!variant.has(Switch::Colourless)).then_some("colour")).collect()
}

/// Fastest first: the look's own variant, one for most gems, and one that adds birefringence.
fn variants(own: Variant, look: &Look, emits: bool) -> Vec<Variant> {
    let fire = look.tracing.fire;
    let most = (own.with(Switch::Colourless, false).with(Switch::Pleochroism, true).with(Switch::Fluorescence, emits))
        .with(Switch::Bands, true)
        .with(Switch::Patterns, own.has(Switch::Branches) && own.has(Switch::Props))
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
    let naming = json!({ "prefix": PREFIX, "separator": MEMBER_SEPARATOR });
    let shadings =
        shadings(layouts, variants(variant, look, emits), look, (sources::web_shade_pass, "accumulate_blended"))?;
    Ok(json!({ "naming": naming, "programs": programs, "shadings": shadings }))
}

/// The program of a pass over the whole film that reads the stones' records.
fn over_film(layouts: &Layouts, source: &str, entry_point: &str) -> Result<Value> {
    let fragment = webgl_stage(&(layouts.unpacker("Stone")? + source), entry_point)?;
    Ok(json!([webgl_stage(&sources::web_post_pass(), "fullscreen")?, fragment]))
}

fn shadings(
    layouts: &Layouts,
    variants: Vec<Variant>,
    look: &Look,
    (source, entry_point): (fn(Variant) -> String, &str),
) -> Result<Value> {
    let program = |variant| over_film(layouts, &source(variant), entry_point);
    variants
        .into_iter()
        .map(|variant| Ok(json!({ "can": abilities(variant, look), "program": program(variant)? })))
        .collect()
}

/// The shaders that a page needs only after its first frame: the probes' baker, and the path tracer with its denoiser.
pub fn for_surroundings(
    layouts: &Layouts,
    (moving, traced): (Variant, Option<Variant>),
    look: &Look,
    emits: bool,
) -> Result<Value> {
    let mut code = json!({});
    if moving.has(Switch::Probes) {
        code["bakeProbes"] = over_film(layouts, &sources::web_probes_pass(moving), "bake_probes")?;
    }
    if let Some(traced) = traced {
        code["tracers"] = shadings(layouts, variants(traced, look, emits), look, (sources::web_trace_pass, "trace"))?;
        let names: &[&str] = if traced.has(Switch::Aovs) { &["start_denoising", "denoise_step"] } else { &["raw"] };
        for name in names {
            let fullscreen = webgl_stage(&sources::web_post_pass(), "fullscreen")?;
            code["resolvers"][name] = json!([fullscreen, webgl_stage(&sources::web_denoise_pass(), name)?]);
        }
    }
    Ok(code)
}

pub fn for_three(layouts: &Layouts, variant: Variant, look: &Look, emits: bool) -> Result<Value> {
    // In three.js there are no surroundings, and any stone may be given a colour.
    let unused = [Switch::Probes, Switch::Occlusion, Switch::Colourless];
    let own = unused.into_iter().fold(variant, |variant, switch| variant.with(switch, false));
    let unpackers = layouts.unpacker("Stone")? + &layouts.unpacker("View")?;
    // three.js names the sampler after the texture that it declares it with.
    let libraries = |variant, function: &str, sampler: &str| -> Result<Value> {
        let library =
            || Library::new(&(sources::engine_shading(variant) + &unpackers), &[function], &[RECORD_ROW, SCENE_AT]);
        let for_webgpu = library()?.with_global_renamed("linear_sampler", sampler);
        Ok(json!({
            "can": abilities(variant, look),
            "glsl": library()?.without_structs()?.write(Language::Glsl)?,
            "wgsl": for_webgpu.write(Language::Wgsl)?,
            "textures": for_webgpu.textures(),
        }))
    };
    let stone = |variant| libraries(variant, "shaded_stone", "environment_texels_sampler");
    Ok(json!({
        "stones": variants(own, look, emits).into_iter().map(stone).collect::<Result<Vec<_>>>()?,
        "prop": libraries(own, "prop_light_of", "metal_environment_texels_sampler")?,
    }))
}
