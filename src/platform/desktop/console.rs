//! Closes the console window that Windows opens for a program that is started by a double-click.

use std::sync::atomic::{AtomicBool, Ordering};

use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};

static IS_CLOSED: AtomicBool = AtomicBool::new(false);

/// Closes the console if this is the only process attached to it, which means that no shell started the program.
#[expect(unsafe_code, reason = "Windows has no other way, and no safe library offers this")]
pub(crate) fn close_if_unshared() {
    let mut processes = [0; 2];
    // SAFETY: the length passed is that of `processes`, and neither function has any other requirement.
    unsafe {
        if GetConsoleProcessList(processes.as_mut_ptr(), processes.len() as u32) == 1 {
            FreeConsole();
            IS_CLOSED.store(true, Ordering::Relaxed);
        }
    }
}

/// Shows an error in a message box if the console that it would be printed to has been closed.
pub(crate) fn tell_if_closed(error: &str) {
    if IS_CLOSED.load(Ordering::Relaxed) {
        let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error);
        dialog.set_title("lifescope has to close").set_description(error).show();
    }
}
