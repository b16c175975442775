//! macOS has to be told that the interpreter supplies Python's symbols. maturin does that, but `scripts/test-python`
//! uses cargo.

fn main() {
    pyo3_build_config::add_extension_module_link_args();
}
