//! A folder for the web: the `<gem-viewer>` element with a page that shows it, and a module for three.js scenes.
//! All that can be precomputed is, so the scripts only draw.

mod builds;
mod choices;
mod code;
mod engraving;
mod layout;
mod light;
mod meshes;
mod offers;
mod pack;
mod poster;
mod prices;
mod selectors;
mod site;
mod stage;
mod swatches;

pub use gemcube_read::engraving::MAX_LETTERS;
pub use offers::Offer;

use crate::kit::{Kit, filled};
use anyhow::{Result, ensure};
use builds::Scenes;
use gemcube_core::internal::{SceneInternals, SubjectInternals};
use gemcube_core::{Renderer, Settings, Subject};
use gemcube_export::{models::gltf, reports::sheet::escaped};
use gemcube_measure::price::PriceList;
use gemcube_model::wording::setting;
use prices::Prices;
use serde_json::{Value, json};
use site::Site;
use stage::Stages;

/// The folder's format version. Raise it when a key or a uniform changes, and migrate older folders in `migrate.js`.
const VERSION: u32 = 3;
const MODEL: &str = "model.glb";
/// The download budget for the first live frame. An export over it gets a note.
const FIRST_FRAME_BYTES: usize = 2_000_000;
/// A gap in the price list gives a note for every build that it touches.
const MAX_PRICE_NOTES: usize = 8;

macro_rules! scripts {
    ($($name:literal),* $(,)?) => { [$((concat!($name, ".js"), include_str!(concat!("../../web/", $name, ".js")))),*] };
}
#[rustfmt::skip]
const PAGE_SCRIPTS: &[(&str, &str)] = &scripts![
    "camera", "cart", "engraving", "files", "film", "gem-viewer", "gestures", "gl", "gpu",
    "loader", "markup", "matrix", "migrate", "order", "overrides", "page", "passes", "path-tracer",
    "picks", "prices", "probes", "prop-tree", "render-loop", "resolution", "selectors", "spoken-name", "swatches",
    "tiles",
];
const THREE_SCRIPTS: &[(&str, &str)] = &scripts!["gemcube", "three-records", "three-webgl", "three-webgpu"];

/// A page's text and options, beyond the render settings.
#[derive(Clone, Debug, Default)]
pub struct Page {
    pub title: String,
    /// The picture's alternative text.
    pub alt: String,
    /// What an order's SKU starts with.
    pub sku: String,
    pub offers: Vec<Offer>,
    /// Whether a shopper can type a text, which shows inside the band.
    pub offers_engraving: bool,
    /// Whether the folder also holds the whole model as glTF, which anyone who sees the page could then download.
    pub with_model: bool,
}

/// The folder's files. It waits for the GPU without blocking, as a browser must.
pub async fn kit_async(
    renderer: &Renderer,
    subject: &Subject,
    settings: &Settings,
    page: &Page,
    progress: &mut dyn FnMut(f32),
) -> Result<Kit> {
    ensure!(
        !page.offers_engraving || settings.reading.engrave.is_none(),
        "a band that a shopper can letter must be blank: leave out {}",
        setting("engrave")
    );
    let list = settings.sale.prices.as_ref().map(|path| PriceList::read(path.as_ref())).transpose()?;
    let scene = Scenes::of(subject, settings)?.parted;
    let all_variants = |offer: &Offer| match offer.kind {
        "variant" => Offer { names: scene.variants().into(), ..offer.clone() },
        _ => offer.clone(),
    };
    let offers: Vec<Offer> = page.offers.iter().map(all_variants).collect();
    // A built-in cut's angles follow its gem, and so do its weight and its price.
    let is_built_in = matches!(subject.as_read(), gemcube_read::Subject::Cut(_) | gemcube_read::Subject::Ring(_));
    let of_variant = |name: &String| {
        let mut settings = settings.clone();
        settings.reading.variant = Some(name.clone());
        Ok(Scenes::of(subject, &settings)?.parted)
    };
    let offers_materials = offers.iter().any(|offer| ["gem", "metal", "finish"].contains(&offer.kind));
    let others = scene.variants().iter().filter(|_| offers_materials).map(of_variant).collect::<Result<Vec<_>>>()?;
    let others: Vec<_> = others.iter().map(|own| &**own.model()).collect();
    let (rows, notes) = swatches::rows((scene.model(), &others), settings, &offers, is_built_in && list.is_some())?;

    let (mut stages, mut prices) = (Stages::new(renderer, page)?, list.map(|list| Prices::new(list, &rows)));
    let variants = builds::add(&mut stages, prices.as_mut(), (subject, settings), (scene.variants(), &rows), |done| {
        progress(done / 2.0)
    })
    .await?;
    let mut site = stages.site;
    site.kit.notes.extend(notes);
    let prices = prices.map(|prices| prices.finish(page.offers_engraving)).transpose()?.map(|(bytes, notes)| {
        site.kit.notes.extend(notes.iter().take(MAX_PRICE_NOTES).cloned());
        site.add("prices.bin", bytes)
    });
    let letters = page.offers_engraving.then(|| engraving::letters(settings.reading.engrave_font)).transpose()?;
    let engraving = letters.map(|bytes| json!({ "letters": site.add("letters.bin", bytes), "maxLength": MAX_LETTERS }));

    let poster = poster::render(renderer, &scene, settings, |done| progress(0.5 + done / 2.0)).await?;
    let poster_address = site.add(poster.name, poster.bytes);
    let mut camera = stage::camera(&scene.camera(settings));
    camera["aspect"] = settings.sampling.size.aspect().into();
    let version = site.add_scripts(&[PAGE_SCRIPTS, THREE_SCRIPTS].concat());
    let first_frame = first_frame_bytes(&site, &variants[""]) + site.bytes_at(&poster_address);
    let description = json!({
        "version": VERSION, "title": page.title, "alt": page.alt, "sku": page.sku, "poster": poster_address,
        "surround": poster.surround, "bounds": variants[""]["bounds"], "camera": camera, "offers": rows, "stages": variants,
        "prices": prices, "engraving": engraving,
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
    // An earlier export's files hold designs and prices that are no longer on offer.
    kit.replaces_all = Some(|name| name.ends_with(".bin") || name.starts_with("texture") || name.starts_with("poster"));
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

fn first_frame_bytes(site: &Site, stage: &Value) -> usize {
    let lights = &stage["lights"];
    let own_light = &lights["stones"][usize::from(stage["isColoured"] == true)]["file"];
    let lists = [&stage["stage"], &stage["model"]].into_iter().filter_map(Value::as_array).flatten();
    let files = lists.chain([&stage["shaders"], own_light, &lights["metal"]["file"]]).filter_map(Value::as_str);
    let textures = site.kit.files.keys().map(String::as_str).filter(|name| name.starts_with("texture"));
    files.chain(textures).chain(PAGE_SCRIPTS.iter().map(|script| script.0)).map(|address| site.bytes_at(address)).sum()
}

#[test]
fn the_scripts_read_the_version_that_is_written() {
    assert!(include_str!("../../web/files.js").contains(&format!("[OLDEST_VERSION, VERSION] = [2, {VERSION}]")));
}
