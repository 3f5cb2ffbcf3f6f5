//! From what a user has chosen to one operation's settings.

use crate::{
    Error, Noted, Operation, Overrides, Settings,
    options::{Setting, Stage},
};
use gemcube_model::wording::setting;
use std::path::Path;

/// The settings that the command gives an operation: a preset's, then the operation's own defaults, then the other choices.
pub fn settings_for(operation: &impl Operation, chosen: &Overrides, input: &Path) -> Result<Noted<Settings>, Error> {
    let Noted { value: settings, notes } =
        chosen.settings(Some(input), |settings| operation.defaults(chosen, settings))?;
    let notes = [notes, idle_notes(operation, chosen, &settings)].concat();
    Ok(Noted::new(settings, notes))
}

/// Whether a setting can change anything that an operation makes.
pub fn uses(operation: &impl Operation, setting: &Setting) -> bool {
    if setting.stage == Stage::Sale { operation.uses_of_sale(&setting.key) } else { operation.uses(setting) }
}

/// A note for each choice that has no effect on an operation with these settings.
pub fn idle_notes(operation: &impl Operation, chosen: &Overrides, settings: &Settings) -> Vec<String> {
    let is_used = |key: &str| Setting::named(key).is_some_and(|own| uses(operation, own));
    let quality = (chosen.has("quality") && !is_used("samples") && !is_used("bounces")).then_some("quality");
    let unused = chosen.chosen().map(|own| own.key.as_str()).filter(|key| !is_used(key)).chain(quality);
    let hidden =
        chosen.idle(settings).into_iter().filter(|(key, _)| is_used(key) && !operation.draws_other_pictures_with(key));
    unused
        .map(|key| format!("{} has no effect on what is made here", setting(key)))
        .chain(hidden.map(|(_, note)| note))
        .collect()
}
