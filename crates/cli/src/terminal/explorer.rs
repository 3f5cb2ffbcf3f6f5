//! Handles a start from Windows' Explorer, by a double click or a dropped file. The console that Windows then opens
//! would close before anyone could read it, so the console is freed and errors get a message box.

use std::io::IsTerminal;
use windows_sys::Win32::{
    System::Console::{FreeConsole, GetConsoleProcessList},
    UI::WindowsAndMessaging::{MB_ICONERROR, MessageBoxW},
};

/// Frees the console if it was made for this process alone, and returns whether it was.
pub fn leave_own_console() -> bool {
    let mut processes = [0; 2];
    // SAFETY: the list has the length that is stated.
    let is_alone = std::io::stderr().is_terminal() && unsafe { GetConsoleProcessList(processes.as_mut_ptr(), 2) } == 1;
    if is_alone {
        // SAFETY: the call takes no arguments, and writes to the closed handles are ignored.
        unsafe { FreeConsole() };
        let usual_hook = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if gemcube_operations::is_caught(panic) { usual_hook(panic) } else { show_error(panic) }
        }));
    }
    is_alone
}

pub fn show_error(text: impl std::fmt::Display) {
    let [text, title] =
        [super::say::printable(text), "gemcube".into()].map(|text| Vec::from_iter(text.encode_utf16().chain([0])));
    // SAFETY: both strings end in a zero, and outlive the call.
    unsafe { MessageBoxW(std::ptr::null_mut(), text.as_ptr(), title.as_ptr(), MB_ICONERROR) };
}
