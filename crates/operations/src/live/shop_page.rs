//! The folder of a shop's page, as one zip.

use super::parts;
use crate::{Error, Page, Renderer, Scene, Settings, Subject};
use gemcube_core::internal::public;
use gemcube_export::archive;
use gemcube_model::{CENTRE, ErrorKind::BadValue};

/// It lies beside the folder, so that it is not uploaded.
const NOTES: &str = "notes.txt";
const GEMS: &str = "diamond,ruby,sapphire,emerald";
const METALS: &str = "yellow-gold,rose-gold,white-gold,platinum";

/// What a jeweller chooses for a page.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct ShopPage {
    /// The page's title. An empty one stands for the model's name.
    pub title: String,
    /// Whether a visitor may choose among the four precious gems for the centre stone, if there is one.
    pub offers_gems: bool,
    /// Whether a visitor may choose among the golds and platinum.
    pub offers_metals: bool,
    /// Whether a visitor may type a text for inside the band.
    pub offers_engraving: bool,
    /// Whether the page shows what each choice costs by the price list.
    pub shows_prices: bool,
}

impl ShopPage {
    /// Makes what [`crate::Export`] writes for the web, in a folder called `name`.
    pub(super) async fn zipped(
        &self,
        (renderer, subject, scene): (&Renderer, &Subject, &Scene),
        mut settings: Settings,
        name: &str,
        progress: &mut dyn FnMut(f32),
    ) -> Result<Vec<u8>, Error> {
        // The order on screen may be one customer's, and the page is for everyone.
        let prices = std::mem::take(&mut settings.sale).prices;
        (settings.sale.prices, settings.reading.engrave) = (prices.filter(|_| self.shows_prices), None);
        let offers_gems = self.offers_gems && !parts::matching(scene, CENTRE).is_empty();
        let page = Page {
            title: Some(self.title.trim().to_owned()).filter(|title| !title.is_empty()),
            offered_gems: Vec::from_iter(offers_gems.then(|| format!("{CENTRE}={GEMS}"))),
            offered_metals: Vec::from_iter(self.offers_metals.then(|| METALS.into())),
            offers_engraving: self.offers_engraving,
            ..Page::default()
        };
        let kit = gemcube_engines::web::kit_async(renderer, subject, &settings, &page.of_input(name), progress).await;
        let in_folder = |(file, bytes)| (format!("{name}/{file}"), bytes);
        public(BadValue, || {
            let kit = kit?;
            let notes = (!kit.notes.is_empty()).then(|| (NOTES.into(), kit.notes.join("\n").into_bytes()));
            archive::zipped(kit.files.into_iter().map(in_folder).chain(notes))
        })
    }
}

#[test]
fn a_page_has_nothing_of_the_order_on_screen_and_suits_a_piece_with_no_stone_or_no_metal() {
    let (renderer, page) =
        (Renderer::headless().unwrap(), ShopPage { offers_gems: true, offers_metals: true, ..ShopPage::default() });
    let zip = |input, choices: &[(&str, &str)]| {
        let quick = [("size", "16x16"), ("samples", "1"), ("surroundings", "none")];
        let with = |settings: Settings, (key, value): &(&str, &str)| settings.with(key, *value).unwrap();
        let (settings, subject) =
            (quick.iter().chain(choices).fold(Settings::default(), with), Subject::open(input).unwrap());
        let scene = subject.scene(&settings).unwrap();
        pollster::block_on(page.zipped((&renderer, &subject, &scene), settings, "ours", &mut |_| {})).unwrap()
    };
    let ring = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/data/pieces/casting.glb");
    let order = [("hide", CENTRE), ("engrave", "Ann"), ("customer", "Ann"), ("prices", "no such list.toml")];
    assert!(zip(ring, &order) == zip(ring, &order[..1]));
    assert!(zip("round", &[]).windows(15).any(|name| name == b"ours/index.html"));
}
