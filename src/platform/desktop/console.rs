//! Closes the console window that Windows opens for a program that is started by a double-click, and shows the errors
//! that nobody could read there.

use std::sync::atomic::{AtomicBool, Ordering};

use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};

static IS_CLOSED: AtomicBool = AtomicBool::new(false);

/// Whether this is the only process attached to the console, which means that no shell started the program.
#[expect(unsafe_code, reason = "Windows has no other way, and no safe library offers this")]
fn is_unshared() -> bool {
    let mut processes = [0; 2];
    // SAFETY: the length passed is that of `processes`, and the function has no other requirement.
    unsafe { GetConsoleProcessList(processes.as_mut_ptr(), processes.len() as u32) == 1 }
}

/// Closes the console if no shell shares it.
#[expect(unsafe_code, reason = "Windows has no other way, and no safe library offers this")]
pub(crate) fn close_if_unshared() {
    if is_unshared() {
        // SAFETY: the function has no requirement.
        unsafe { FreeConsole() };
        IS_CLOSED.store(true, Ordering::Relaxed);
    }
}

/// Shows an error in a message box if the console that it would be printed to has been closed.
pub(crate) fn tell_if_closed(error: &str) {
    if IS_CLOSED.load(Ordering::Relaxed) {
        show_error("lifescope has to close", error);
    }
}

/// Shows an error in a message box if no shell shares the console, which then vanishes with the program.
#[cfg(feature = "cli")]
pub(crate) fn tell_if_unshared(error: &str) {
    if is_unshared() {
        show_error("lifescope cannot start", error);
    }
}

fn show_error(title: &str, error: &str) {
    rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title(title).set_description(error).show();
}
