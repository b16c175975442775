//! Writes the module's JavaScript glue, and the fonts that the page cuts down. As a member of the workspace it has the
//! versions that the module was built with.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use lucide_icons::Icon;
use walkdir::WalkDir;
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [module, source, folder] = &arguments[..] else { bail!("usage: lifescope-generate MODULE.wasm SOURCE FOLDER") };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).web(true)?.typescript(true).omit_default_module_path(true);
    // The functions' names would be a tenth of the download. Set KEEP_NAMES to keep them for a profiler.
    bindgen.remove_name_section(std::env::var_os("KEEP_NAMES").is_none()).remove_producers_section(true);
    bindgen.generate(folder)?;
    fs::write(folder.join("text.ttf"), epaint_default_fonts::UBUNTU_LIGHT)?;
    fs::write(folder.join("icons.ttf"), lucide_icons::LUCIDE_FONT_BYTES)?;
    Ok(fs::write(folder.join("icons.txt"), icons_named_in(source)?)?)
}

/// The characters of all the icons whose names are words of the source.
fn icons_named_in(source: &Path) -> Result<String> {
    let mut words = BTreeSet::new();
    for entry in WalkDir::new(source) {
        let entry = entry?;
        if entry.path().extension().is_some_and(|ending| ending == "rs") {
            words.extend(fs::read_to_string(entry.path())?.split(|c: char| !c.is_alphanumeric()).map(String::from));
        }
    }
    Ok(words.iter().filter_map(|word| Icon::try_from(&*hyphenated(word)).ok()).map(Icon::unicode).collect())
}

/// `FlipVertical2` is `flip-vertical-2`. A word in lower case stays no icon's name.
fn hyphenated(word: &str) -> String {
    let parted = |c: char| (!c.is_lowercase()).then_some('-').into_iter().chain(c.to_lowercase());
    word.chars().flat_map(parted).collect::<String>().strip_prefix('-').unwrap_or_default().into()
}
