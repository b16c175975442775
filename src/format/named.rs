//! Finds the pattern that a name stands for: a file, a built-in pattern, an apgcode, a line of a database or a
//! Catagolue seed.

use std::io;
use std::path::Path;

use super::catagolue::SeedAddress;
use super::lines::Lines;
use super::read_options::{Loaded, ReadOptions};
use super::reader::{finish, open_within, read_within};
use super::world_builder::WorldBuilder;
use super::{apgcode, database, library};
use crate::error::{Error, Result, quoted};
use crate::memory::Budget;

pub(crate) const NO_SUCH_PATTERN: &str = "no such file, and it is not an apgcode or a built-in pattern";

/// Reads the file of this name. If there is none, it reads the name as a built-in pattern, an apgcode, a line of the
/// 5S or gliders.db database, or a Catagolue seed.
///
/// An apgcode or a seed may be given alone or within its address. Nothing is fetched from the network.
///
/// ```
/// use lifescope::format::{ReadOptions, open_named};
///
/// for (name, cells) in [("acorn", 7u32), ("xs4_33", 4), ("hashsoup/C1/n_GcpqZ62YqD3310086454/b3s23", 138)] {
///     assert_eq!(open_named(name, &ReadOptions::default())?.world.census()?.population, cells.into());
/// }
/// let error = open_named("acron", &ReadOptions::default()).unwrap_err();
/// assert!(error.to_string().ends_with("did you mean acorn?"));
/// # Ok::<(), lifescope::Error>(())
/// ```
pub fn open_named(name: impl AsRef<Path>, options: &ReadOptions) -> Result<Loaded> {
    open_named_within(name.as_ref(), options, options.budget())?.ok_or_else(|| {
        let name = name.as_ref().to_string_lossy();
        let hint = library::closest(&name, &[]).map(|meant| format!("; did you mean {meant}?")).unwrap_or_default();
        Error::from(io::Error::new(io::ErrorKind::NotFound, format!("{name}: {NO_SUCH_PATTERN}{hint}")))
    })
}

/// Like [`open_named`], with a budget in place of the options' memory limit. Returns `None` if nothing has that name.
pub(crate) fn open_named_within(path: &Path, options: &ReadOptions, budget: Budget) -> Result<Option<Loaded>> {
    let name = path.to_string_lossy();
    // Checking for the file fails if the name is not a valid path, as with a long apgcode or, on Windows, an address.
    let holds_cells = || apgcode::looks_like(&name) || database::is_entry(&name) || SeedAddress::parse(&name).is_some();
    match path.try_exists().unwrap_or_else(|_| !holds_cells()) {
        true => open_within(path, options, budget).map(Some),
        false => read_named(&name, options, budget),
    }
}

/// Like [`open_named_within`], but never looks for a file.
pub(crate) fn read_named(name: &str, options: &ReadOptions, budget: Budget) -> Result<Option<Loaded>> {
    let loaded = if let Some(built_in) = library::find(name) {
        read_within(built_in.rle.as_bytes(), name, options, budget)
    } else if apgcode::looks_like(name) {
        let mut builder = WorldBuilder::new(options, budget);
        let cells = apgcode::read(&mut Lines::new(Box::new(name.as_bytes())), &mut builder)?;
        finish(builder, cells, &quoted(name))
    } else if database::is_entry(name) {
        read_within(name.as_bytes(), &quoted(name), options, budget)
    } else if let Some(address) = SeedAddress::parse(name) {
        let mut builder = WorldBuilder::new(options, budget);
        let cells = address.read(options.symmetry, &mut builder).map_err(|error| error.at(name))?;
        finish(builder, cells, name)
    } else {
        return Ok(None);
    };
    loaded.map(Some)
}

/// Whether a text is the name of a built-in pattern, an apgcode or a Catagolue seed. The last two may be written as web
/// addresses.
pub(crate) fn is_name_or_code(text: &str) -> bool {
    library::find(text).is_some() || apgcode::looks_like(text) || SeedAddress::parse(text).is_some()
}

/// Whether [`open_named`] would take this path for a Catagolue seed.
pub(crate) fn is_seed(path: &Path) -> bool {
    !path.exists() && SeedAddress::parse(&path.to_string_lossy()).is_some()
}
