//! Dynamic resolution: how far a moving picture is scaled down, from how long its samples take.

use std::time::Duration;

/// The longest that a frame in motion should take.
pub const FRAME_SECONDS: f32 = 0.028;
const MAX_DOWNSCALE: u32 = 8;

pub struct DynamicResolution {
    /// In motion, one pixel stands for this many in each direction.
    pub downscale: u32,
    /// The part of a sample's time that a lower resolution does not save: mostly vertex work.
    fixed_seconds: f32,
    /// The downscale and time of the last frame at rest, until a motion has been timed against it.
    still: Option<(f32, f32)>,
}

impl DynamicResolution {
    pub fn starting_at(downscale: u32) -> Self {
        Self { downscale, fixed_seconds: 0.0, still: None }
    }

    /// Chooses the downscale from the time of a frame in motion. The resolution goes up only with time to spare, or it
    /// would flicker.
    pub fn moved(&mut self, downscale: u32, time: Duration) {
        let (step, seconds) = (downscale as f32, time.as_secs_f32());
        self.still.take().into_iter().for_each(|still| self.compare((step, seconds), still));
        let fixed = self.fixed_seconds.min(0.95 * seconds);
        // Where vertex work alone is too slow, a still lower resolution would save next to no time.
        let for_pixels = (FRAME_SECONDS - fixed).max(fixed / 2.0);
        let needed = step * ((seconds - fixed) / for_pixels).sqrt();
        let next = if needed > step { needed.ceil() } else { (needed * 1.15).ceil().min(step) };
        self.downscale = (next as u32).clamp(1, MAX_DOWNSCALE);
    }

    /// Records the time of a frame at rest.
    pub fn rested(&mut self, downscale: u32, time: Duration) {
        self.still = Some((downscale as f32, time.as_secs_f32()));
    }

    /// Solves for the fixed time, from two frames of nearly the same view at two resolutions.
    fn compare(&mut self, (coarse, quick): (f32, f32), (fine, slow): (f32, f32)) {
        let pixel_ratio = (coarse / fine).powi(2);
        if pixel_ratio > 1.0 {
            self.fixed_seconds = ((quick * pixel_ratio - slow) / (pixel_ratio - 1.0)).clamp(0.0, quick);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_downscale_settles_on_a_step_that_is_fluid_and_no_coarser_than_is_any_use() {
        for (fixed_ms, pixels_ms, steps) in
            [(0, 2, 1..=1), (0, 60, 2..=2), (0, 600, 5..=6), (0, 90_000, 8..=8), (200, 250, 2..=2)]
        {
            for start in 2..=MAX_DOWNSCALE {
                let time =
                    |step: u32| Duration::from_millis(fixed_ms) + Duration::from_millis(pixels_ms) / (step * step);
                let mut resolution = DynamicResolution::starting_at(start);
                resolution.rested(1, time(1));
                let chosen = [(); 4].map(|()| {
                    resolution.moved(resolution.downscale, time(resolution.downscale));
                    resolution.downscale
                });
                assert!(steps.contains(&chosen[1]) && chosen[1..] == [chosen[1]; 3], "{pixels_ms} ms: {chosen:?}");
            }
        }
    }
}
