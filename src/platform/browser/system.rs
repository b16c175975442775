//! The size of memory, the processor's name and random numbers, as far as a browser reveals them to a page.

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

/// Returns the bytes of memory that a page can count on: half of the device's memory, but at most 2 GiB.
///
/// That cap is half of what 32-bit addresses reach. A WebAssembly module never gives memory back, so the other half is
/// left for the gaps between large allocations.
pub(crate) fn total_memory() -> u64 {
    (device_memory() as u64 / 2).min(2 << 30)
}

pub(crate) fn processor_name() -> String {
    "WebAssembly".into()
}

pub(crate) fn random_number() -> u64 {
    (random() * 2f64.powi(53)) as u64
}
