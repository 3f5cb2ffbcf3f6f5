//! A folder for the web: the `<gem-viewer>` element with a page that shows it, and a module for three.js scenes.
//! All that can be precomputed is, so the scripts only draw.

mod choices;
mod code;
mod light;
mod meshes;
mod pack;
mod poster;
mod site;
mod stage;
mod swatches;

pub use choices::Offer;

use crate::kit::{Kit, filled};
use anyhow::Result;
use gemcube_core::internal::{SceneInternals, SettingsInternals, SubjectInternals};
use gemcube_core::{Renderer, Scene, Settings, Subject};
use gemcube_export::{models::gltf, reports::sheet::escaped};
use gemcube_model::options::Surroundings;
use serde_json::{Map, Value, json};
use site::Site;

/// The folder's format version. Raise it when a key or a uniform changes, and migrate older folders in `migrate.js`.
const VERSION: u32 = 3;
const MODEL: &str = "model.glb";
/// The download budget for the first live frame. An export over it gets a note.
const FIRST_FRAME_BYTES: usize = 2_000_000;

macro_rules! scripts {
    ($($name:literal),*) => { [$((concat!($name, ".js"), include_str!(concat!("../../web/", $name, ".js")))),*] };
}
const PAGE_SCRIPTS: [(&str, &str); 15] = scripts![
    "page",
    "gem-viewer",
    "camera",
    "film",
    "files",
    "gestures",
    "gl",
    "gpu",
    "markup",
    "matrix",
    "migrate",
    "overrides",
    "passes",
    "render-loop",
    "swatches"
];
const THREE_SCRIPTS: [(&str, &str); 4] = scripts!["gemcube", "three-records", "three-webgl", "three-webgpu"];

/// A page's text and options, beyond the render settings.
#[derive(Clone, Debug, Default)]
pub struct Page {
    pub title: String,
    /// The picture's alternative text.
    pub alt: String,
    pub offers: Vec<Offer>,
    /// Whether the folder also holds the whole model as glTF, which anyone who sees the page could then download.
    pub with_model: bool,
}

pub fn kit(renderer: &Renderer, subject: &Subject, settings: &Settings, page: &Page) -> Result<Kit> {
    let (mut site, mut settings) = (Site::default(), settings.clone());
    if settings.tracing.surroundings == Surroundings::Traced {
        settings.tracing.surroundings = Surroundings::Baked;
        site.kit.notes.push("a page cannot trace paths, so its surroundings are `baked`".into());
    }
    let scene = parted(subject, &settings)?;
    let mut stages = Map::from_iter([(String::new(), stage::add(&mut site, renderer, (&scene, &settings), page)?)]);
    for variant in scene.variants() {
        let mut settings = settings.clone();
        settings.reading.variant = Some(variant.clone());
        stages
            .insert(variant.clone(), stage::add(&mut site, renderer, (&parted(subject, &settings)?, &settings), page)?);
    }
    let all_variants = |offer: &Offer| match offer.kind {
        "variant" => Offer { names: scene.variants().into(), ..offer.clone() },
        _ => offer.clone(),
    };
    let offers: Vec<Offer> = page.offers.iter().map(all_variants).collect();
    let swatches = swatches::rows(scene.model(), &settings, &offers)?;
    for (offer, _) in offers.iter().zip(&swatches).filter(|(_, row)| row.is_none()) {
        let part = offer.part.as_ref().map_or(String::new(), |part| format!(" for {part:?}"));
        site.kit.notes.push(format!("the offer of a {}{part} is left out, since it would change nothing", offer.kind));
    }
    let swatches: Vec<Value> = swatches.into_iter().flatten().collect();

    let poster = poster::render(renderer, &scene, &settings)?;
    let poster_address = site.add(poster.name, poster.bytes);
    let mut camera = stage::camera(&scene.camera(&settings));
    camera["aspect"] = settings.sampling.size.aspect().into();
    let version = site.add_scripts(&[&PAGE_SCRIPTS[..], &THREE_SCRIPTS].concat());
    let first_frame = first_frame_bytes(&site, &stages[""]) + site.bytes_at(&poster_address);
    let description = json!({
        "version": VERSION, "title": page.title, "alt": page.alt, "poster": poster_address, "surround": poster.surround,
        "bounds": stages[""]["bounds"], "camera": camera, "offers": swatches, "stages": stages,
    });
    let (title, alt) = (escaped(&page.title), escaped(&page.alt));
    let style = filled(include_str!("../../web/page.css"), &[("surround", &poster.surround), ("ink", poster.ink)]);
    let style = site.add("page.css", style.into_bytes());
    let fields =
        [("title", &title[..]), ("alt", &alt), ("poster", &poster_address), ("style", &style), ("version", &version)];

    let mut kit = site.kit;
    kit.add("index.html", filled(include_str!("../../web/index.html"), &fields));
    kit.add("scene.json", description.to_string());
    if page.with_model {
        kit.add(MODEL, gltf::glb(scene.model(), &settings.materials)?);
    } else {
        kit.withdrawn.push(MODEL);
    }
    kit.notes.sort();
    kit.notes.dedup();
    if first_frame > FIRST_FRAME_BYTES {
        kit.notes.push(format!(
            "the first live frame needs {:.1} MB. A coarser model would load sooner",
            first_frame as f64 / 1e6
        ));
    }
    Ok(kit)
}

/// The scene with a ring's head and band as separate parts, since a page may select either.
fn parted(subject: &Subject, settings: &Settings) -> Result<Scene> {
    let (whole, mut recipe) = (subject.scene(settings)?, settings.recipe());
    if recipe.parts_head_from_band || gemcube_model::Pose::of(whole.model()).hole.is_none() {
        return Ok(whole);
    }
    recipe.parts_head_from_band = true;
    Ok(subject.scene_of(recipe)?)
}

fn first_frame_bytes(site: &Site, stage: &Value) -> usize {
    let lights = &stage["lights"];
    let own_light = &lights["stones"][usize::from(stage["isColoured"] == true)]["file"];
    let files = [&stage["stage"], &stage["model"], &stage["shaders"], own_light, &lights["metal"]["file"]];
    let textures = site.kit.files.keys().map(String::as_str).filter(|name| name.starts_with("texture"));
    let addresses =
        files.into_iter().filter_map(Value::as_str).chain(textures).chain(PAGE_SCRIPTS.map(|script| script.0));
    addresses.map(|address| site.bytes_at(address)).sum()
}
