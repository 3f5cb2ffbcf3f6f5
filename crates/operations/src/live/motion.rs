//! Chooses between path traced and real-time frames for a camera in motion, from how long each takes.

use super::resolution::FRAME_SECONDS;
use std::time::Duration;

/// Until it has been timed, a traced frame is taken to cost this many real-time ones.
const USUAL_COST: f32 = 3.0;
/// Tracing starts only with time to spare, or the two kinds of frame would alternate.
const HEADROOM: f32 = 0.8;
/// Tracing stops once its frames have run this much over their time in all, so one hitch does not stop it.
const MAX_OVERRUN_SECONDS: f32 = 0.06;

pub struct Motion {
    /// Whether frames in motion are path traced.
    pub is_traced: bool,
    /// A traced frame's time over a real-time one's.
    cost: f32,
    real_time_seconds: f32,
    overrun_seconds: f32,
}

impl Default for Motion {
    fn default() -> Self {
        Self { is_traced: false, cost: USUAL_COST, real_time_seconds: f32::INFINITY, overrun_seconds: 0.0 }
    }
}

impl Motion {
    /// Takes the time of one real-time sample at full resolution.
    pub fn drew_real_time(&mut self, time: Duration) {
        (self.real_time_seconds, self.overrun_seconds) = (time.as_secs_f32(), 0.0);
        self.is_traced = self.cost * self.real_time_seconds < HEADROOM * FRAME_SECONDS;
    }

    /// Takes the time of one traced sample at full resolution.
    pub fn drew_traced(&mut self, time: Duration) {
        self.overrun_seconds = (self.overrun_seconds + time.as_secs_f32() - FRAME_SECONDS).max(0.0);
        // Frames that were chosen before tracing stopped may still come.
        if self.is_traced && self.overrun_seconds > MAX_OVERRUN_SECONDS {
            // The view may have changed since the real-time frame, so the ratio is doubted beyond a point.
            let cost = (time.as_secs_f32() / self.real_time_seconds).min(4.0 * self.cost);
            *self = Self { cost, ..Self::default() };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether each of 100 frames is traced, given the milliseconds of both kinds at each frame.
    fn frames(times: impl Fn(u32) -> (f32, f32)) -> Vec<bool> {
        let mut motion = Motion::default();
        let frame = |frame| {
            let (is_traced, (real_time, traced)) = (motion.is_traced, times(frame));
            let [real_time, traced] = [real_time, traced].map(|ms| Duration::from_secs_f32(ms / 1e3));
            if is_traced {
                motion.drew_traced(traced)
            } else {
                motion.drew_real_time(real_time)
            }
            is_traced
        };
        (0..100).map(frame).collect()
    }

    #[test]
    fn frames_are_traced_where_that_is_in_time_and_the_choice_settles() {
        for (times, is_traced) in [((1.0, 4.0), true), ((6.0, 25.0), true), ((6.0, 31.0), false), ((2.0, 90.0), false)]
        {
            assert_eq!(frames(|_| times)[50..], [is_traced; 50], "{times:?}");
        }
        assert!(!frames(|_| (20.0, 1000.0)).contains(&true));
    }

    #[test]
    fn slow_frames_that_come_after_tracing_has_stopped_do_not_start_it_again() {
        let mut motion = Motion::default();
        motion.drew_real_time(Duration::from_millis(5));
        (0..4).for_each(|_| motion.drew_traced(Duration::from_millis(100)));
        motion.drew_real_time(Duration::from_millis(5));
        assert!(!motion.is_traced);
    }

    #[test]
    fn one_hitch_changes_nothing_and_a_cheaper_view_is_traced_again() {
        assert!(frames(|frame| (2.0, if frame == 9 { 70.0 } else { 8.0 }))[1..].iter().all(|&is_traced| is_traced));
        let zoomed_out = frames(|frame| if frame < 50 { (7.0, 45.0) } else { (2.0, 12.0) });
        assert!(!zoomed_out[40] && zoomed_out[60]);
    }
}
