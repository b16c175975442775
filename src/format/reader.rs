//! The entry points for reading a pattern: unpack the bytes, detect the format, call its reader, and make the world.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::archive::Archive;
use super::bytes::{self, FileContent};
use super::detect::{self, Syntax};
use super::lines::Lines;
use super::read_options::{Loaded, ReadOptions};
use super::rule_search::read_rule_text;
use super::world_builder::{ParsedCells, WorldBuilder};
use super::{apgcode, database, life_1x, macrocell, mcell, picture, plaintext, rle, script, vaca};
use crate::error::{Error, Result, quoted};
use crate::memory::Budget;

/// Reads a pattern file. If the pattern needs a rule file, the pattern's own folder is searched first.
pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Loaded> {
    open_within(path.as_ref(), options, options.budget())
}

/// Like [`open`], with a budget in place of the options' limit.
pub(super) fn open_within(path: &Path, options: &ReadOptions, budget: Budget) -> Result<Loaded> {
    let name = path.display().to_string();
    let file = File::open(path).map_err(|error| Error::from(error).at(&name))?;
    read_within(file, &name, &options.beside(path), budget)
}

/// Reads a pattern in any format. Errors and warnings start with `name`.
pub fn read(input: impl Read, name: &str, options: &ReadOptions) -> Result<Loaded> {
    read_within(input, name, options, options.budget())
}

/// Like [`read`], with a budget in place of the options' limit.
pub(crate) fn read_within(input: impl Read, name: &str, options: &ReadOptions, budget: Budget) -> Result<Loaded> {
    read_with_rules(input, name, &[], options, budget)
}

/// A rule file that comes with a pattern, but is not inside the pattern's file.
pub(crate) struct AttachedRule<'a> {
    pub(crate) name: &'a str,
    pub(crate) bytes: &'a [u8],
}

/// Like [`read_within`], but looks for the pattern's rule in `rules` before anywhere else.
pub(crate) fn read_with_rules(
    input: impl Read,
    name: &str,
    rules: &[AttachedRule],
    options: &ReadOptions,
    budget: Budget,
) -> Result<Loaded> {
    let (at_file, mut builder) = (|error: Error| error.at(name), WorldBuilder::new(options, budget));
    for rule in rules {
        read_rule_text(rule.bytes).and_then(|text| builder.rules.attach(rule.name, text)).map_err(at_file)?;
    }
    let mut cells = match bytes::unwrap(Box::new(input)).map_err(at_file)? {
        FileContent::Zip(stream) => {
            let mut archive = Archive::open(stream, &mut builder).map_err(at_file)?;
            let name = format!("{name}: {}", quoted(&archive.name));
            read_cells(
                archive.pattern().and_then(bytes::unwrap).map_err(|error| error.at(&name))?,
                &name,
                &mut builder,
            )?
        }
        content => read_cells(content, name, &mut builder)?,
    };
    builder.recode_for_named_rule(&mut cells).map_err(at_file)?;
    builder.place_titles();
    script::follow_cell_commands(&mut cells, &mut builder).map_err(at_file)?;
    finish(builder, cells, name)
}

/// Makes the world from what was read, and starts each error and warning with `name`.
pub(super) fn finish(builder: WorldBuilder, cells: ParsedCells, name: &str) -> Result<Loaded> {
    let mut loaded = builder.finish(cells).map_err(|error| error.at(name))?;
    loaded.warnings.iter_mut().for_each(|warning| *warning = format!("{name}: {warning}"));
    Ok(loaded)
}

/// Detects the format of unpacked content and calls that format's reader. Errors start with `name` and any line number.
fn read_cells(content: FileContent, name: &str, builder: &mut WorldBuilder) -> Result<ParsedCells> {
    let at_file = |error: Error| error.at(name);
    let lines = &mut match content {
        FileContent::Png(stream) => return picture::read_png(stream, builder).map_err(at_file),
        FileContent::OtherPicture(stream, format) => {
            return picture::read_other(stream, format, builder).map_err(at_file);
        }
        FileContent::Zip(_) => {
            return Err(at_file(Error::unsupported("it is a zip archive inside another; unpack it first")));
        }
        FileContent::Text(stream) => Lines::new(stream),
    };
    let cells = match detect::detect(lines, builder).map_err(at_file)? {
        Syntax::Rle => rle::read(lines, builder),
        Syntax::Macrocell => macrocell::read(lines, builder),
        Syntax::Plaintext(style) => plaintext::read(lines, style, builder),
        Syntax::Mcell => mcell::read(lines, builder),
        Syntax::Life => life_1x::read(lines, builder),
        Syntax::Vaca => vaca::read(lines, builder),
        Syntax::Database => database::read(lines, builder),
        Syntax::Apgcode => apgcode::read(lines, builder),
    };
    let cells = cells.map_err(|error| error.at(format_args!("{name}:{}", lines.number())))?;
    lines.drain().map_err(at_file).map(|()| cells)
}
