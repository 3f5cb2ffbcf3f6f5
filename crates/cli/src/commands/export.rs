use crate::{
    arguments::{help::Help, settings::Offer},
    batch::BatchArgs,
    terminal::say,
};
use anyhow::Result;
use clap::error::ErrorKind;
use gemcube_operations::{Engine, Export, Overrides, Page, Preset, SaveOrder, Session};

pub const HELP: Help = Help {
    examples: &[
        "export oval --gem ruby -o oval.glb",
        "export round --gem emerald -o gem.hlsl",
        "export ring.3dm --ring-size US7 --part-gem centre=sapphire -o order.gemcube",
        "export ring.3dm --engine web --offer-metal yellow-gold,platinum -o page",
    ],
    essentials: &["output", "engine", "preset", "gem", "metal", "offer-gem", "offer-metal", "json"],
    settings: |_| Offer::Listed,
};

/// Write a model, a faceting design, an order, a shader, or a kit for an engine
///
/// The output is glTF (.glb), STL, GemCad (.asc) or Gem Cut Studio (.gcs); an order (.gemcube or .json);
/// the subject's shader (.wgsl, .glsl or .hlsl); or, with --engine, a folder.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    batch: BatchArgs,
    /// Writes a kit for `web`, `unity` or `generic`, with OUT as its folder
    #[arg(long, ignore_case = true)]
    engine: Option<EngineName>,
    #[command(flatten)]
    page: PageArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum EngineName {
    /// The <gem-viewer> element with a page for any static host, and an ES module for three.js scenes
    Web,
    /// The mesh, the bakes, a shader, materials and import settings
    Unity,
    /// For any other: the mesh, plain textures, and the shader in four languages. Babylon.js loads it as it is
    Generic,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Web page")]
struct PageArgs {
    /// The page's title, in which {name} stands for the input's name [default: {name}]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// What the picture shows, for those who cannot see it [default: the title]
    #[arg(long, value_name = "TEXT")]
    alt: Option<String>,
    /// What an order's SKU starts with, before the shopper's choices [default: {name}]
    #[arg(long, value_name = "TEXT")]
    sku: Option<String>,
    /// Offers these gems as swatches, for every stone or for a part: centre=diamond,ruby. It may be repeated
    #[arg(long, value_name = "[PART=]GEMS")]
    offer_gem: Vec<String>,
    /// Likewise for metals
    #[arg(long, value_name = "[PART=]METALS")]
    offer_metal: Vec<String>,
    /// Likewise for finishes
    #[arg(long, value_name = "[PART=]FINISHES")]
    offer_finish: Vec<String>,
    /// Offers these cuts for the centre stone or for a part, with the setting remade for each: round,oval,pear
    #[arg(long, value_name = "[PART=]CUTS")]
    offer_cut: Vec<String>,
    /// Likewise for weights in carats: 0.75,1,1.5
    #[arg(long, value_name = "[PART=]CARATS")]
    offer_carat: Vec<String>,
    /// Offers these ring sizes: US6,US6.5,US7
    #[arg(long, value_name = "SIZES")]
    offer_size: Option<String>,
    /// Offers a field whose text shows inside the band
    #[arg(long)]
    offer_engraving: bool,
    /// Offers each of a glTF's sets of materials
    #[arg(long)]
    offer_variants: bool,
    /// Also writes model.glb: the whole model, which anyone who sees the page could then download
    #[arg(long)]
    with_model: bool,
}

impl From<PageArgs> for Page {
    fn from(flags: PageArgs) -> Self {
        let mut page = Self::default();
        (page.title, page.alt, page.with_model) = (flags.title, flags.alt, flags.with_model);
        (page.offered_gems, page.offered_metals) = (flags.offer_gem, flags.offer_metal);
        (page.offered_finishes, page.offers_variants) = (flags.offer_finish, flags.offer_variants);
        (page.offered_cuts, page.offered_carats) = (flags.offer_cut, flags.offer_carat);
        (page.offered_sizes, page.offers_engraving, page.sku) = (flags.offer_size, flags.offer_engraving, flags.sku);
        page
    }
}

impl Args {
    pub fn run(self, session: &Session, chosen: &Overrides) -> Result<()> {
        let (mut export, page) = (Export::to(&self.batch.output), Page::from(self.page));
        if self.engine != Some(EngineName::Web) && page != Page::default() {
            let cause = "--title, --alt, --sku, --with-model and the --offer flags are for --engine web\n";
            return Err(clap::Error::raw(ErrorKind::ArgumentConflict, cause).into());
        }
        if self.engine.is_none() && Preset::is_order(&self.batch.output) {
            let work = (&SaveOrder::to(&self.batch.output), self.batch.inputs(chosen)?, 1);
            return self.batch.run(session, work, |done| say::wrote(&done.written));
        }
        export.engine = self.engine.map(|name| match name {
            EngineName::Web => Engine::Web(page),
            EngineName::Unity => Engine::Unity,
            EngineName::Generic => Engine::Generic,
        });
        self.batch.run(session, (&export, self.batch.inputs(chosen)?, 1), |done| match &done.report.folder {
            Some(folder) => {
                let (files, megabytes) = (done.report.files.len(), done.report.bytes as f64 / 1e6);
                say::status(format!("wrote {files} files, {megabytes:.2} MB, in {folder}"));
            }
            None => say::wrote(&done.written),
        })
    }
}
