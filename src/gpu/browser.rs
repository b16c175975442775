//! WebGPU's compiling in the background, which wgpu does not offer. `web/src/worker/pipelines.ts` is the other half.

#![expect(deprecated, reason = "wasm-bindgen marks its support for suspending as experimental in this way")]

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../src/worker/pipelines.ts")]
extern "C" {
    #[wasm_bindgen(suspending, js_name = compileInBackground)]
    fn compile_in_background(device: &JsValue, code: &str) -> JsValue;
    #[wasm_bindgen(js_name = answerNextRequest)]
    fn answer_next_request(device: &JsValue, pipeline: JsValue);
}

/// Suspends this thread until a shader is compiled. The next compute pipeline that the device is asked for is then that
/// one, so it must be asked for before the thread waits again. An ordinary request would stall every later frame.
pub(super) fn compile_ahead(device: &wgpu::Device, source: &str) {
    if let Some(device) = device.as_webgpu() {
        answer_next_request(device, compile_in_background(device, source));
    }
}
