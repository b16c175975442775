//! Run-length encoding (RLE), with Golly's `#CXRLE` line and multi-state symbols.

mod body;
mod header;
mod read;
mod write;

pub(super) use self::body::{RleBody, is_spelt_as_cells};
pub(super) use self::header::{broken_into_lines, find_header, is_header};
pub(super) use self::read::read;
pub(super) use self::write::{script_origin, write, write_rectangle};
