//! Tells the macOS linker that the interpreter supplies Python's symbols. maturin does that by itself, but
//! `scripts/test-python` builds with cargo.

fn main() {
    pyo3_build_config::add_extension_module_link_args();
}
