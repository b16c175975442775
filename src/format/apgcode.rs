//! Reads Catagolue's apgcodes, such as `xq4_153`. A code lists strips five rows tall, with one character for each
//! column.

use super::lines::Lines;
use super::world_builder::{Anchor, ParsedCells, WorldBuilder};
use crate::cells::geometry::Point;
use crate::cells::tree::ScatterBuilder;
use crate::error::{Error, Result, quoted};

/// Whether a word has the form of an apgcode, including the kinds such as `yl144_…` that name a class and hold no
/// cells.
pub(super) fn looks_like(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let Some((prefix, _)) = word.split_once('_') else {
        return word == "pathological";
    };
    let kind = prefix.trim_end_matches(|c: char| c.is_ascii_digit());
    let numbered = ["xs", "xp", "xq", "yl"].contains(&kind) && kind != prefix;
    (numbered || ["ov", "zz", "methuselah", "messless", "megasized"].contains(&prefix))
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

pub(super) fn read(lines: &mut Lines, builder: &mut WorldBuilder) -> Result<ParsedCells> {
    let mut cells = None;
    while lines.advance()? {
        match lines.whole()? {
            "" => {}
            comment if comment.starts_with('#') => builder.add_hash_line(comment)?,
            code if cells.is_none() => {
                cells = Some(decode(&code.to_ascii_lowercase(), builder)?);
                builder.metadata.name.get_or_insert_with(|| code.to_owned());
            }
            _ => {
                builder.warn("only the first apgcode was read, not the lines after it".into());
                break;
            }
        }
    }
    cells.ok_or_else(|| Error::invalid("there is no apgcode"))
}

/// Decodes one apgcode, which must be in lower case.
fn decode(code: &str, builder: &mut WorldBuilder) -> Result<ParsedCells> {
    let fault = |why: &str| Error::invalid(format!("apgcode {}: {why}", quoted(code)));
    let (prefix, strips) = code
        .split_once('_')
        .filter(|_| code.starts_with('x'))
        .ok_or_else(|| fault("this kind names a class of objects and holds no cells; only xs, xp and xq codes do"))?;
    if strips.is_empty() {
        return Err(fault("it is cut off after the underscore"));
    }
    let mut tree = ScatterBuilder::new(builder.budget);
    let (mut x, mut y, mut width, mut height) = (0, 0, 0, 0);
    let mut digits =
        strips.chars().map(|symbol| symbol.to_digit(36).ok_or_else(|| fault("it has more than two states")));
    while let Some(digit) = digits.next().transpose()? {
        match digit {
            0..32 => {
                tree.add_rows(x, y, &[0, 1, 2, 3, 4].map(|row| u64::from(digit >> row & 1)))?;
                x += 1;
                if digit != 0 {
                    (width, height) = (width.max(x), height.max(y + i64::from(digit.ilog2()) + 1));
                }
            }
            32 => x += 2,
            33 => x += 3,
            34 => x += 4 + i64::from(digits.next().ok_or_else(|| fault("it is cut off after y"))??),
            _ => (x, y) = (0, y + 5),
        }
    }
    let tree = tree.finish(&Point::default())?;
    if let Some(stated) = prefix.strip_prefix("xs").filter(|&stated| stated != tree.population().to_string()) {
        builder.warn(format!("the apgcode states {stated} cells but holds {}", tree.population()));
    }
    Ok(ParsedCells::live(tree, Anchor::Size { width: width as u64, height: height as u64 }))
}
