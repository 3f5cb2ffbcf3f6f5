mod effects;
mod known_answers;
mod pictures;
mod scenes;
mod shaders;
mod tracers;

use crate::settings::Tracer;

const TRACERS: [Tracer; 5] = [Tracer::Baked, Tracer::Distance, Tracer::Cheap, Tracer::Sdf, Tracer::Exact];
