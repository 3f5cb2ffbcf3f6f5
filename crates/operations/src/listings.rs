//! Lists of what is built in: gems and metals, rooms and cuts.

use gemcube_model::{METALS, SPECIES, cut::CATALOGUE, environment::ROOMS};
use serde_json::{Value, json};

/// A list of built-in things, both as JSON and as text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Listing {
    /// The list as JSON, for programs.
    pub json: Value,
    /// The list as lines of text, for people.
    pub lines: Vec<String>,
    /// A remark to print under the lines.
    pub footnote: Option<String>,
}

/// Lists each gem with its optics, and names the metals.
pub fn gems() -> Listing {
    let line = |gem: &gemcube_model::Species| {
        let remarks = [
            (gem.pleochroism.is_some(), "  pleochroic"),
            (gem.birefringence != 0.0, "  doubling"),
            (!gem.bands.is_empty(), "  spectral"),
            (gem.opaque.is_some(), if gem.scattering > 0.0 { "  milky" } else { "  opaque" }),
        ];
        let remark: String = remarks.iter().filter(|remark| remark.0).map(|remark| remark.1).collect();
        format!("{:<18} {:<6} {:<11.3} {:.2}{remark}", gem.name, gem.ior, gem.dispersion, gem.specific_gravity)
    };
    let heading = "gem                index  dispersion  specific gravity".to_string();
    Listing {
        json: json!({ "gems": SPECIES.as_slice(), "metals": METALS.map(|metal| metal.name()) }),
        lines: [heading].into_iter().chain(SPECIES.iter().map(line)).collect(),
        footnote: Some(format!("The metals are {}", METALS.map(|metal| metal.name()).join(", "))),
    }
}

/// Lists each room with its colour temperature.
pub fn rooms() -> Listing {
    let rooms = ROOMS.iter().map(|room| json!({ "name": room.name, "about": room.about, "kelvin": room.kelvin }));
    Listing {
        json: json!({ "rooms": rooms.collect::<Vec<_>>() }),
        lines: ROOMS.iter().map(|room| format!("{:<12} {} K  {}", room.name, room.kelvin, room.about)).collect(),
        footnote: None,
    }
}

/// Lists each cut with its numbers of facets.
pub fn cuts() -> Listing {
    let cuts = CATALOGUE.iter().map(
        |cut| json!({ "name": cut.name, "about": cut.about, "facets": cut.facets, "girdle_facets": cut.girdle_facets }),
    );
    let lines = CATALOGUE
        .iter()
        .map(|cut| format!("{:<13} {:>6}  {:>6}  {}", cut.name, cut.facets, cut.girdle_facets, cut.about));
    Listing {
        json: json!({ "cuts": cuts.collect::<Vec<_>>() }),
        lines: ["cut           facets  girdle".to_string()].into_iter().chain(lines).collect(),
        footnote: None,
    }
}

/// Lists each cut's name and description.
pub fn cut_names() -> impl Iterator<Item = (&'static str, &'static str)> {
    CATALOGUE.iter().map(|cut| (cut.name, cut.about))
}
