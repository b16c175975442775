//! Compiles a shader in the background with WebGPU's asynchronous call, which wgpu does not offer.
//! `web/src/worker/pipelines.ts` is the JavaScript half.

#![expect(deprecated, reason = "wasm-bindgen marks its support for suspending as experimental in this way")]

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../src/worker/pipelines.ts")]
extern "C" {
    #[wasm_bindgen(suspending, js_name = compileInBackground)]
    fn compile_in_background(device: &JsValue, code: &str) -> JsValue;
    #[wasm_bindgen(js_name = answerNextRequest)]
    fn answer_next_request(device: &JsValue, pipeline: JsValue);
}

/// Suspends this thread until a shader is compiled, because an ordinary compile would stall every later frame. The
/// device answers its next request for a compute pipeline with the result, so the caller must make that request before
/// this thread waits again.
pub(super) fn compile_ahead(device: &wgpu::Device, source: &str) {
    if let Some(device) = device.as_webgpu() {
        answer_next_request(device, compile_in_background(device, source));
    }
}
