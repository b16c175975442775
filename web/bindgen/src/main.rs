//! Runs wasm-bindgen. As a member of the workspace it always has the version that the module was built with.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else { bail!("usage: lifescope-bindgen MODULE.wasm FOLDER") };
    // A profiler needs the names of the functions, which are a fifth of the download.
    let keeps_names = std::env::var_os("KEEP_NAMES").is_some();
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).web(true)?.typescript(true).omit_default_module_path(true);
    bindgen.remove_name_section(!keeps_names).remove_producers_section(true).generate(folder)
}
