//! The console that Windows makes for a program that is started by a double-click.

use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};

/// Closes the console unless a shell shares it.
#[expect(unsafe_code, reason = "Windows has no other way, and no safe library offers this")]
pub(crate) fn close_if_unshared() {
    let mut processes = [0; 2];
    // SAFETY: the list has room for as many as the call is told, and neither call has any other requirement.
    unsafe {
        if GetConsoleProcessList(processes.as_mut_ptr(), processes.len() as u32) == 1 {
            FreeConsole();
        }
    }
}
