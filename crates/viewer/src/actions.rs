//! What keys and buttons do.

use crate::{
    choices::{Choices, Show},
    prompt::Purpose,
};
use gemcube_operations::options::{MAX_BOUNCES, Mode, Tracer, View};
use strum::VariantArray;

/// The critical angles that the keys step through, below the physical one.
const CRITICAL_DEGREES: [f32; 7] = [3.0, 5.0, 7.0, 10.0, 14.0, 18.0, 22.0];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Change(Change),
    Keys,
    Panel,
    Ask(Purpose),
    Undo,
    Redo,
    Dismiss,
    CancelSaving,
    ForgetPrices,
    Quit,
}

/// An action that needs only the user's choices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Tracer(i32),
    OtherTracer(i32),
    Bounces(i32),
    CriticalAngle(i32),
    /// Switches what is shown. Asking again for what is already shown goes back to the picture.
    Show(Show),
    LightReturn,
    Ray,
    View(View),
    Reset,
    Spin,
}

impl Change {
    /// Whether the change is to how light is traced, which the Design tab does not show.
    pub fn is_technical(self) -> bool {
        matches!(self, Self::Tracer(_) | Self::OtherTracer(_) | Self::Bounces(_) | Self::CriticalAngle(_))
    }

    pub fn apply(self, choices: &mut Choices) {
        let tracing = &mut choices.settings.tracing;
        match self {
            Self::Tracer(step) => tracing.tracer = next_tracer(tracing.tracer, step),
            Self::OtherTracer(step) => choices.other = next_tracer(choices.other, step),
            Self::Bounces(step) => tracing.bounces = tracing.bounces.saturating_add_signed(step).min(MAX_BOUNCES),
            Self::CriticalAngle(step) => tracing.critical_angle = next_angle(tracing.critical_angle, step),
            Self::Show(show) => choices.show = if choices.show == show { Show::Picture } else { show },
            Self::LightReturn if tracing.mode == Mode::LightReturn => tracing.mode = Mode::Beauty,
            Self::LightReturn => {
                (tracing.mode, choices.show) = (Mode::LightReturn, Show::Picture);
                choices.look_from(View::Top);
            }
            Self::Ray => choices.shows_ray ^= true,
            Self::View(view) => choices.look_from(view),
            Self::Reset => choices.reset_camera(),
            Self::Spin => choices.spins ^= true,
        }
    }
}

fn next_tracer(tracer: Tracer, step: i32) -> Tracer {
    Tracer::VARIANTS[(tracer as i32 + step).rem_euclid(Tracer::VARIANTS.len() as i32) as usize]
}

/// The next critical angle up or down. `None` is the physical angle, which counts as above all the others.
fn next_angle(angle: Option<f32>, step: i32) -> Option<f32> {
    let (now, mut stops) = (angle.unwrap_or(f32::INFINITY), CRITICAL_DEGREES.into_iter());
    if step > 0 { stops.find(|&stop| stop > now) } else { stops.rfind(|&stop| stop < now).or(angle) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_critical_angle_steps_down_from_the_physical_one_and_back() {
        assert_eq!(next_angle(None, -1), Some(22.0));
        assert_eq!(next_angle(Some(22.0), 1), None);
        assert_eq!([-1, 1].map(|step| next_angle(Some(8.5), step)), [Some(7.0), Some(10.0)]);
        assert_eq!((next_angle(Some(3.0), -1), next_angle(None, 1)), (Some(3.0), None));
    }
}
