//! The connection to the desktop, and what to tell a user who has none.

use anyhow::{Result, anyhow};
use winit::{error::EventLoopError, event_loop::EventLoop};

const ADVICE: &str = "Run it on a desktop (DISPLAY or WAYLAND_DISPLAY must name one), \
    or write a picture with no window: gemcube render round -o round.png";
const LIBRARIES: &str = "(Debian and Ubuntu: apt install libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1)";

pub fn connect() -> Result<EventLoop<()>> {
    #[cfg(all(unix, not(target_vendor = "apple")))]
    require_keyboard_libraries()?;
    EventLoop::new().map_err(|error| match cause(&error) {
        cause if cause.contains("librar") => anyhow!("a window needs a library: {cause} {LIBRARIES}"),
        cause => anyhow!("there is no display to open a window on: {cause}. {ADVICE}"),
    })
}

pub fn explain_loss(outcome: Result<(), EventLoopError>) -> Result<()> {
    outcome.map_err(|error| anyhow!("the display went away: {}", cause(&error)))
}

/// A winit error's text, without the source location that it starts with.
pub fn cause(error: &impl std::fmt::Display) -> String {
    let text = error.to_string();
    let located = text.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
    located.map_or(text.as_str(), |(_, cause)| cause).trim_end_matches('.').into()
}

/// Checks for the xkbcommon libraries. winit reports other missing X libraries, but panics over these.
#[cfg(all(unix, not(target_vendor = "apple")))]
fn require_keyboard_libraries() -> Result<()> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let on_wayland = is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET");
    let on_x11 = is_set("DISPLAY") && !on_wayland;
    let missing = if (on_x11 || on_wayland) && xkbcommon_dl::xkbcommon_option().is_none() {
        "libxkbcommon"
    } else if on_x11 && xkbcommon_dl::x11::xkbcommon_x11_option().is_none() {
        "libxkbcommon-x11"
    } else {
        return Ok(());
    };
    anyhow::bail!("a window needs {missing}, which cannot be loaded {LIBRARIES}")
}
