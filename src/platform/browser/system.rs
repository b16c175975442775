//! The machine, as far as a page is told of it.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../src/worker/machine.ts")]
extern "C" {
    #[wasm_bindgen(js_name = deviceMemory)]
    fn device_memory() -> f64;
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = Math)]
    fn random() -> f64;
}

/// The bytes that a page can count on: half of the device's, and half of what 32-bit addresses reach. The rest of the
/// addresses are for the gaps between large allocations, which a module's memory never gives back.
pub(crate) fn total_memory() -> u64 {
    (device_memory() as u64 / 2).min(2 << 30)
}

pub(crate) fn processor_name() -> String {
    "WebAssembly".into()
}

pub(crate) fn random_number() -> u64 {
    (random() * 2f64.powi(53)) as u64
}
