//! Reads a pattern in any format.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::builder::WorldBuilder;
use super::bytes::{self, Content};
use super::detect::{self, Syntax};
use super::lines::Lines;
use super::options::{Loaded, ReadOptions};
use super::{apgcode, life, macrocell, picture, plaintext, rle, vaca};
use crate::error::{Error, Result};
use crate::memory::Budget;

/// Reads a pattern file.
pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Loaded> {
    open_within(path.as_ref(), options, options.budget())
}

/// Like [`open`], with a budget in place of the options' limit.
pub(crate) fn open_within(path: &Path, options: &ReadOptions, budget: Budget) -> Result<Loaded> {
    let name = path.display().to_string();
    let file = File::open(path).map_err(|error| Error::from(error).at(&name))?;
    read_within(file, &name, options, budget)
}

/// Reads a pattern in any format. Errors and warnings start with `name`.
pub fn read(input: impl Read, name: &str, options: &ReadOptions) -> Result<Loaded> {
    read_within(input, name, options, options.budget())
}

/// Like [`read`], with a budget in place of the options' limit.
pub(crate) fn read_within(input: impl Read, name: &str, options: &ReadOptions, budget: Budget) -> Result<Loaded> {
    let at_file = |error: Error| error.at(name);
    let mut builder = WorldBuilder::new(options, budget);
    let cells = match bytes::unwrap(Box::new(input)).map_err(at_file)? {
        Content::Picture(stream) => picture::read(stream, &mut builder).map_err(at_file)?,
        Content::Text(stream) => {
            let mut lines = Lines::new(stream);
            let reader = match detect::detect(&mut lines, &mut builder).map_err(at_file)? {
                Syntax::Rle => rle::read,
                Syntax::Macrocell => macrocell::read,
                Syntax::Plaintext => plaintext::read,
                Syntax::Life => life::read,
                Syntax::Vaca => vaca::read,
                Syntax::Apgcode => apgcode::read,
            };
            let cells = reader(&mut lines, &mut builder)
                .map_err(|error| error.at(format_args!("{name}:{}", lines.number())))?;
            lines.drain().map_err(at_file)?;
            cells
        }
    };
    let mut loaded = builder.finish(cells).map_err(at_file)?;
    loaded.warnings.iter_mut().for_each(|warning| *warning = format!("{name}: {warning}"));
    Ok(loaded)
}
