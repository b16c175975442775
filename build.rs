//! Sets `cfg(browser)` when the library is built for `wasm32-unknown-unknown` with the `window` feature. That build is
//! the explorer as a web page, and has its own threads, files and event loop.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(browser)");
    let is_wasm = env::var("TARGET").is_ok_and(|target| target == "wasm32-unknown-unknown");
    if is_wasm && env::var_os("CARGO_FEATURE_WINDOW").is_some() {
        println!("cargo::rustc-cfg=browser");
    }
}
