//! What keys and buttons do.

use super::{
    app::{App, Show},
    prompt::{Prompt, Purpose},
};
use crate::settings::{MAX_BOUNCES, Mode, Tracer, View};
use strum::VariantArray;

/// The critical angles that the keys step through, below the physical one.
const CRITICAL_DEGREES: [f32; 7] = [3.0, 5.0, 7.0, 10.0, 14.0, 18.0, 22.0];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Keys,
    Panel,
    Tracer(i32),
    OtherTracer(i32),
    Bounces(i32),
    CriticalAngle(i32),
    /// Asked for again, it goes back to the picture.
    Show(Show),
    LightReturn,
    Ray,
    View(View),
    Reset,
    Spin,
    Ask(Purpose),
    Dismiss,
    Quit,
}

impl App {
    pub fn act(&mut self, action: Action, context: &egui::Context) {
        let (tracing, framing) = (&mut self.settings.tracing, &mut self.settings.camera);
        match action {
            Action::Keys => self.shows_keys ^= true,
            Action::Panel => self.panel.is_open ^= true,
            Action::Tracer(step) => tracing.tracer = next_tracer(tracing.tracer, step),
            Action::OtherTracer(step) => self.other = next_tracer(self.other, step),
            Action::Bounces(step) => tracing.bounces = tracing.bounces.saturating_add_signed(step).min(MAX_BOUNCES),
            Action::CriticalAngle(step) => tracing.critical_angle = next_angle(tracing.critical_angle, step),
            Action::Show(show) => self.show = if self.show == show { Show::Picture } else { show },
            Action::LightReturn if tracing.mode == Mode::LightReturn => tracing.mode = Mode::Beauty,
            Action::LightReturn => {
                (tracing.mode, self.show) = (Mode::LightReturn, Show::Picture);
                self.act(Action::View(View::Top), context);
            }
            Action::Ray => self.probe.toggle(),
            Action::View(view) => {
                framing.view = vec![view];
                self.act(Action::Reset, context);
            }
            Action::Reset => {
                framing.forget_place();
                self.orbit.spins = false;
            }
            Action::Spin => self.orbit.spins ^= true,
            Action::Ask(purpose) => self.prompt = Some(Prompt::new(purpose, &self.input, &self.settings)),
            Action::Dismiss if context.any_popup_open() => {}
            Action::Dismiss if self.shows_keys || self.message.is_some() => {
                (self.shows_keys, self.message) = (false, None)
            }
            Action::Dismiss => {
                self.selection.part = None;
                self.probe.forget();
            }
            Action::Quit => self.is_closing = true,
        }
        context.request_repaint();
    }
}

fn next_tracer(tracer: Tracer, step: i32) -> Tracer {
    Tracer::VARIANTS[(tracer as i32 + step).rem_euclid(Tracer::VARIANTS.len() as i32) as usize]
}

/// `None` is the physical angle, above all the others.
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
