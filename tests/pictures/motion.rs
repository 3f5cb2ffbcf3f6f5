//! Frames of one sample, as a camera in motion gets them.

use crate::{fixtures::*, pieces::*};
use gemcube::options::{Size, Surroundings};
use gemcube_core::internal::{RendererInternals, ShotInternals};
use gemcube_measure::surroundings;

#[test]
fn a_traced_frame_on_a_turning_camera_is_nearly_true_and_truer_than_a_baked_one() {
    let (collar, mut settings) = collar();
    (settings.sampling.size, settings.tracing.bounces) = (Size::new(128, 96), 7);
    let lit = surroundings::compare(&soft_room(), &public(&collar), &settings, 64).unwrap();
    let [traced, baked] = [0, 1].map(|mode| lit[mode].moving_error.unwrap());
    assert!(traced < 5.0 && traced < baked, "{traced} {baked}");
}

#[test]
fn history_lowers_the_error_and_the_fade_to_rest_keeps_the_brightness() {
    let (renderer, (collar, mut settings)) = (soft_room(), collar());
    settings.sampling.size = Size::new(64, 48);
    let truth = draw(&renderer, &collar, &with(Surroundings::Traced, 128, &settings));
    let (shot, camera) = (renderer.prepare(&public(&collar), &settings).unwrap(), public(&collar).camera(&settings));
    let (shot, [mut moving, mut resting]) =
        (shot.drawing(), [(); 2].map(|()| renderer.context().film(settings.sampling.size.0)));
    let frames = [(); 8].map(|()| {
        shot.draw_frame(&camera, &mut moving, 1);
        moving.read().unwrap()
    });
    let [first, last] = [&frames[0], &frames[7]].map(|frame| error(frame, &truth));
    assert!(last < 0.7 * first, "{first} to {last}");
    assert_near(mean(&frames[7]), mean(&truth), 0.02 * mean(&truth).max_element());

    shot.accumulate(&camera, &mut resting, 3, &mut drop).unwrap();
    let own = resting.read().unwrap();
    shot.fade_from(&mut resting, &moving, 0.25);
    let mixed: Vec<_> = frames[7].iter().zip(&own).map(|(moving, own)| moving.lerp(*own, 0.25)).collect();
    assert!(error(&resting.read().unwrap(), &mixed) < 1e-5);
}
