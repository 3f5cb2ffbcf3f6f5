//! The library on a GPU, held to known answers. With no adapter these tests fail.

/// Makes four tests of each function: with either form of table, through either path. The software adapter
/// would otherwise test only what no GPU runs.
macro_rules! in_every_form {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            in_every_form!(@ $test: buffers_compute Buffers Compute, buffers_fragment Buffers Fragment,
                textures_compute Textures Compute, textures_fragment Textures Fragment);
        }
    )*};
    (@ $test:ident: $($name:ident $tables:ident $path:ident),*) => {$(
        #[test]
        fn $name() {
            $crate::fixtures::FORM.set((gemcube_render::TableForm::$tables, gemcube::options::ShadingPath::$path));
            super::$test();
        }
    )*};
}

mod caching;
mod effects;
mod errors;
mod fixtures;
mod known_answers;
mod materials;
mod measures;
mod own_pass;
mod parts;
mod paths;
mod pictures;
mod scenes;
mod surroundings;
mod tracers;

use gemcube::options::Tracer;

const TRACERS: [Tracer; 5] = [Tracer::Baked, Tracer::Distance, Tracer::Cheap, Tracer::Sdf, Tracer::Exact];
