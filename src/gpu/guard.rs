//! Calls that panic when a device is lost.
//!
//! wgpu treats a loss that it meets while polling as fatal, and egui's renderer a staging buffer that is refused. Neither
//! offers a result in its place, so the panic is caught and becomes the device's failure.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::device::Device;
use crate::error::{Error, Result};

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

impl Device {
    /// Nothing of the device is used after its failure, so it does not matter what state a panic leaves it in.
    pub(crate) fn guarded<T>(&self, call: impl FnOnce() -> T) -> Result<T> {
        let was_guarded = IS_GUARDED.replace(true);
        let outcome = catch_unwind(AssertUnwindSafe(call));
        IS_GUARDED.set(was_guarded);
        outcome.map_err(|panic| {
            let message = panic.downcast_ref::<String>().map_or("", String::as_str);
            let words: Vec<_> = message.split_whitespace().collect();
            self.fail(Error::device(format!("the graphics device failed: {}", words.join(" "))))
        })
    }
}

/// Keeps the panics that are caught here from being printed. The hook belongs to the whole process, so this is for a
/// program's start.
pub(crate) fn hide_guarded_panics() {
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !IS_GUARDED.get() {
            print(panic);
        }
    }));
}
