//! What is built in: gems and metals, rooms and cuts.

use gemcube_model::{METALS, SPECIES, cut::CATALOGUE, environment::ROOMS};
use serde_json::{Value, json};

/// One list, in two forms.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Listing {
    /// For programs.
    pub json: Value,
    /// For people, line by line.
    pub lines: Vec<String>,
    /// What is said under it.
    pub footnote: Option<String>,
}

/// Each gem with its optics. It names the metals too.
pub fn gems() -> Listing {
    let line = |gem: &gemcube_model::Species| {
        let remarks = [
            (gem.pleochroism.is_some(), "  pleochroic"),
            (gem.birefringence != 0.0, "  doubling"),
            (!gem.bands.is_empty(), "  shifts with the lamp"),
            (gem.opaque.is_some(), "  opaque"),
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

/// Each room with its colour temperature.
pub fn rooms() -> Listing {
    let rooms = ROOMS.iter().map(|room| json!({ "name": room.name, "about": room.about, "kelvin": room.kelvin }));
    Listing {
        json: json!({ "rooms": rooms.collect::<Vec<_>>() }),
        lines: ROOMS.iter().map(|room| format!("{:<12} {} K  {}", room.name, room.kelvin, room.about)).collect(),
        footnote: None,
    }
}

/// Each cut with its facets.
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

/// Each cut's name, and what to say of it.
pub fn cut_names() -> impl Iterator<Item = (&'static str, &'static str)> {
    CATALOGUE.iter().map(|cut| (cut.name, cut.about))
}
