//! The library on a GPU, held to known answers. With no adapter these tests fail.

/// Makes a test of each function for each way that a device draws. The software adapter would otherwise test only what
/// no GPU runs.
macro_rules! in_every_form {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            in_every_form!(@ $test: gpu GPU, gpu_without_wide_atomics GPU_WITHOUT_WIDE_ATOMICS, gpu_in_motion GPU_IN_MOTION,
                gpu_fragment GPU_FRAGMENT, software SOFTWARE, page PAGE);
        }
    )*};
    (@ $test:ident: $($name:ident $form:ident),*) => {$(
        #[test]
        fn $name() {
            $crate::fixtures::FORM.set($crate::fixtures::Form::$form);
            super::$test();
        }
    )*};
}

mod caching;
mod effects;
mod errors;
mod fixtures;
mod known_answers;
mod look;
mod materials;
mod measures;
mod milky;
mod motion;
mod own_pass;
mod parts;
mod paths;
mod pictures;
mod pieces;
mod reflections;
mod scenes;
mod surroundings;
mod tracers;
mod true_picture;

use gemcube::options::Tracer;

const TRACERS: [Tracer; 5] = [Tracer::Baked, Tracer::Distance, Tracer::Cheap, Tracer::Sdf, Tracer::Exact];
