use crate::{
    arguments::{help::Help, names::one_of, settings::Offer},
    batch::BatchArgs,
    terminal::say,
};
use anyhow::Result;
use gemcube_operations::{
    Baking, CubeLayout, NegatedAxis, Overrides, Session,
    bake::{DEFAULT_RESOLUTION, RESOLUTIONS},
    glam::DVec3,
    options::{Item, Stage},
};
use std::path::PathBuf;

pub const HELP: Help = Help {
    examples: &[
        "bake stone.obj -o stone.ktx2 --preview cube.png",
        "bake round --gem amethyst -o amethyst.dds --left-handed",
        "bake models -o bakes/{name}.ktx2 --skip-up-to-date",
    ],
    essentials: &["output", "resolution", "preview", "left-handed", "gem", "preset", "json"],
    settings: |setting| match setting.stage {
        Stage::Reading | Stage::Cut | Stage::Materials => {
            let mut baking = Baking::to("");
            baking.caustic = Some(PathBuf::new());
            Offer::listed_if(gemcube_operations::uses(&baking, setting))
        }
        _ => Offer::Absent,
    },
};

/// Write the cubemap (.ktx2, .dds, .exr or .png) of each distinct stone shape
///
/// Several shapes go to OUT.0.ktx2, OUT.1.ktx2 and so on. For anything but one plain stone in
/// KTX2, a manifest (OUT.json, or OUT.dds.json and so on) ties each stone to its bake. Only KTX2 holds the facets that `baked` walks.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    batch: BatchArgs,
    /// The width of a cubemap face, in texels
    #[arg(long, value_name = "N", default_value_t = DEFAULT_RESOLUTION,
        value_parser = clap::value_parser!(u32).range(i64::from(*RESOLUTIONS.start())..=i64::from(*RESOLUTIONS.end())))]
    resolution: u32,
    /// Compresses a .ktx2 with Zstandard
    #[arg(long)]
    compress: bool,
    /// Where the faces lie in an .exr or a .png [default: strip]
    #[arg(long, value_parser = one_of::<CubeLayout>())]
    layout: Option<CubeLayout>,
    /// Bakes the mirror image, for an engine that negates this axis of a mesh [default: x]
    #[arg(long, value_name = "AXIS", num_args = 0..=1, require_equals = true, default_missing_value = "x",
        value_parser = one_of::<NegatedAxis>())]
    left_handed: Option<NegatedAxis>,
    /// Also writes the unfolded cube: normals beside distances
    #[arg(long, value_name = "FILE.png")]
    preview: Option<PathBuf>,
    /// Also writes a .surroundings.bin: what each stone sees of the piece around it
    #[arg(long = "surroundings", conflicts_with = "left_handed")]
    with_surroundings: bool,
    /// Also writes the stone's tinted shadow and caustic, as a texture (.exr or .hdr) to project along the light
    #[arg(long, value_name = "FILE")]
    caustic: Option<PathBuf>,
    /// The direction toward that light, where +Y is up [default: 1,2,1]
    #[arg(long, value_name = "X,Y,Z", requires = "caustic", allow_hyphen_values = true, value_parser = DVec3::parse)]
    light: Option<DVec3>,
}

impl Args {
    pub fn run(self, session: &Session, chosen: &Overrides) -> Result<()> {
        let mut baking = Baking::to(&self.batch.output);
        (baking.resolution, baking.compresses, baking.layout) = (self.resolution, self.compress, self.layout);
        (baking.left_handed, baking.preview, baking.with_surroundings) =
            (self.left_handed, self.preview, self.with_surroundings);
        (baking.caustic, baking.toward_light) = (self.caustic, self.light.unwrap_or(baking.toward_light));
        self.batch.run(session, (&baking, self.batch.inputs(chosen)?, 1), |done| {
            if !self.batch.json {
                say::result(&done.report);
            }
        })
    }
}
