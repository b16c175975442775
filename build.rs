//! Sets `cfg(browser)` where the window is a page in a browser.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(browser)");
    let is_for_the_web = env::var("TARGET").is_ok_and(|target| target == "wasm32-unknown-unknown");
    if is_for_the_web && env::var_os("CARGO_FEATURE_WINDOW").is_some() {
        println!("cargo::rustc-cfg=browser");
    }
}
