//! An interrupted run removes its temporary files.

use gemcube_operations::files::abandon_and_exit;

/// The shells' status for Ctrl-C.
const INTERRUPTED: i32 = 130;

/// Installs the signal handlers. A signal that the caller ignores, as `nohup` does SIGHUP, stays ignored, and the
/// others are still handled.
#[cfg(unix)]
pub fn clean_up_when_interrupted() {
    let is_heeded = |&signal: &libc::c_int| {
        // SAFETY: zeros are a valid `sigaction`, and with no new action the call only reads the present one.
        unsafe {
            let mut present: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &raw mut present) == 0 && present.sa_sigaction != libc::SIG_IGN
        }
    };
    let heeded = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT].into_iter().filter(is_heeded);
    if let Ok(mut signals) = signal_hook::iterator::Signals::new(heeded) {
        std::thread::spawn(move || {
            if signals.forever().next().is_some() {
                abandon_and_exit(INTERRUPTED);
            }
        });
    }
}

#[cfg(windows)]
pub fn clean_up_when_interrupted() {
    _ = ctrlc::set_handler(|| abandon_and_exit(INTERRUPTED));
}
