use super::{
    choices::{Fire, Mode, ShadingPath, Surroundings, Tracer},
    field::options,
};

pub const MAX_BOUNCES: u32 = 64;
/// The `cheap` tracer's critical angle: it traps enough light to make any mesh sparkle, and lets some out for fire.
const CHEAP_CRITICAL_DEGREES: f32 = 7.0;

options! {
    /// How light is traced through a stone.
    pub struct Tracing {
        /// What the picture shows: the stone as it looks, or a map of its light
        mode: Mode = Mode::Beauty => Tracing;
        /// How a ray inside a stone finds the next facet
        tracer: Tracer = Tracer::Auto => Tracing;
        /// What light meets after it leaves a stone or the metal
        surroundings: Surroundings = Surroundings::Traced => Tracing;
        /// Whether the noise of `traced` surroundings is filtered. By default it is, but not in an .exr
        denoise: Option<bool> = None => Tracing;
        /// The inner facet hits that split light, up to 64
        bounces: u32 = 7 => Tracing.takes("N").within(0.0, MAX_BOUNCES.into()).whole_slider(0);
        /// Lowers the angle beyond which light stays inside: 3 to 10 gives a badly cut stone its
        /// sparkle back. Physical by default, and 7 for `cheap`
        critical_angle: Option<f32> = None => Tracing.takes("DEG").within(0.0, 90.0).slider(0.0, 45.0, 1);
        /// How dispersion is traced
        fire: Fire = Fire::Exit => Tracing;
        /// The kind of shader that draws a frame
        path: ShadingPath = ShadingPath::Auto => Tracing.label("Shader");
    }
}

impl Tracing {
    /// The lowered critical angle in degrees, or `None` if the physical angle applies.
    pub fn lowered_degrees(&self) -> Option<f32> {
        self.critical_angle.or((self.tracer == Tracer::Cheap).then_some(CHEAP_CRITICAL_DEGREES))
    }
}

impl Tracer {
    /// The tracer's caption in a comparison: `sdf` is "raymarched", and `exact` is "ray traced".
    pub fn label(self) -> String {
        match self {
            Self::Sdf => "raymarched".into(),
            Self::Exact => "ray traced".into(),
            _ => self.to_string(),
        }
    }
}
