//! Makes Catagolue's soups. The SHA-256 of a seed gives 256 cells, to which a symmetry adds their reflections and
//! rotations.

use std::collections::BTreeSet;
use std::sync::Arc;

use percent_encoding::percent_decode_str;
use sha2::{Digest, Sha256};

use super::world_builder::{Anchor, ParsedCells, WorldBuilder};
use crate::cells::Symmetry;
use crate::cells::geometry::Point;
use crate::cells::symmetry::Group;
use crate::cells::tree::ScatterBuilder;
use crate::error::Result;

/// A Catagolue seed, with whichever other parts of the address `hashsoup/SYMMETRY/SEED/RULE` were given.
pub(super) struct SeedAddress {
    symmetry: Option<String>,
    seed: String,
    rule: Option<String>,
}

impl SeedAddress {
    /// Parses a seed or a soup's address. Catagolue accepts any text as a seed. But so that a mistyped name or path is
    /// not taken for a soup, the more of the address is left out, the more the seed must look like one that apgsearch
    /// makes.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let path = text.trim().split(['?', '#']).next()?.trim_end_matches('/');
        let parts: Vec<_> = path.split('/').map(|part| percent_decode_str(part).decode_utf8_lossy()).collect();
        let parts: Vec<&str> = parts.iter().map(AsRef::as_ref).collect();
        let is_symmetry = |name: &str| symmetry_named(name).is_ok();
        let (symmetry, seed, rule) = match parts[..] {
            [.., "hashsoup", symmetry, seed, rule] if !rule.contains('.') => (Some(symmetry), seed, Some(rule)),
            [.., "hashsoup", symmetry, seed] if !seed.contains('.') => (Some(symmetry), seed, None),
            [symmetry, seed, rule] if is_symmetry(symmetry) && is_numbered(seed) && !rule.contains('.') => {
                (Some(symmetry), seed, Some(rule))
            }
            [symmetry, seed] if is_symmetry(symmetry) && is_apgsearch_seed(seed) => (Some(symmetry), seed, None),
            [seed, rule] if is_apgsearch_seed(seed) && !rule.contains('.') => (None, seed, Some(rule)),
            [seed] if is_apgsearch_seed(seed) => (None, seed, None),
            _ => return None,
        };
        Some(Self { symmetry: symmetry.map(String::from), seed: seed.into(), rule: rule.map(String::from) })
    }

    /// Makes the soup, and gives its rule and title to the builder. `symmetry`, if given, replaces the one in the
    /// address.
    pub(super) fn read(&self, symmetry: Option<Symmetry>, builder: &mut WorldBuilder) -> Result<ParsedCells> {
        let symmetry = match (symmetry, &self.symmetry) {
            (None, Some(name)) => symmetry_named(name)?,
            (given, _) => given.unwrap_or_default(),
        };
        builder.set_rule(self.rule.as_deref().unwrap_or_default())?;
        builder.add_title(&format!("{symmetry} soup {}", self.seed))?;
        let is_transposed = self.seed.starts_with("l_");
        let full = soup(&[u8::MAX; 32], symmetry, is_transposed);
        let [left, top, right, bottom] = full
            .into_iter()
            .fold([0; 4], |[left, top, right, bottom], (x, y)| [x.min(left), y.min(top), x.max(right), y.max(bottom)]);
        let mut tree = ScatterBuilder::new(builder.budget);
        for (x, y) in soup(&Sha256::digest(&self.seed).into(), symmetry, is_transposed) {
            tree.add(x - left, y - top, 1)?;
        }
        let [width, height] = [right - left, bottom - top].map(|span| (span as u64 + 1) << symmetry.inflations);
        let cells = symmetry.inflated(Arc::new(tree.finish(&Point::default())?), builder.budget)?;
        Ok(ParsedCells::live(Arc::unwrap_or_clone(cells), Anchor::Size { width, height }))
    }
}

/// Parses the name of a symmetry. For searches run on a GPU, Catagolue writes `G` in place of `C` and `H` in place of
/// `D`, as in `G1`. The soups are the same, so those names are accepted too.
fn symmetry_named(name: &str) -> Result<Symmetry> {
    name.parse().or_else(|error| name.replacen('G', "C", 1).replacen('H', "D", 1).parse().map_err(|_| error))
}

/// Whether a seed ends in a digit. Every seed that is submitted to Catagolue ends in the number of its soup.
fn is_numbered(seed: &str) -> bool {
    seed.ends_with(|last: char| last.is_ascii_digit())
}

/// Whether a seed has the form that apgsearch generates: a letter, `_`, twelve letters or digits, and the number of the
/// soup.
fn is_apgsearch_seed(seed: &str) -> bool {
    let [b'a'..=b'z', b'_', rest @ ..] = seed.as_bytes() else { return false };
    rest.len() > 12 && rest.iter().all(u8::is_ascii_alphanumeric) && rest[12..].iter().all(u8::is_ascii_digit)
}

type SoupCell = (i64, i64);

/// Returns the cells of the soup for a seed's hash. `is_transposed` is set for seeds that start with `l_`. It matters
/// only under a half-turn symmetry, where it exchanges the x and the y of the centre of rotation.
fn soup(hash: &[u8; 32], symmetry: Symmetry, is_transposed: bool) -> BTreeSet<SoupCell> {
    let width = symmetry.shape.map_or(16, |shape| shape.width as usize);
    let bits = (0..256).filter(|bit| hash[bit / 8] << (bit % 8) & 0x80 != 0);
    let cells = bits.map(|bit| ((bit % width) as i64, (bit / width) as i64));
    // A mirror takes x to `across - x`, or y to `down - y`.
    let [mut across, mut down] = symmetry.parities.map(|parity| parity.map_or(0, |odd| i64::from(odd) - 1));
    if is_transposed && symmetry.group == Group::HalfTurn {
        (across, down) = (down, across);
    }
    let half_turn = |(x, y): SoupCell| (across - x, down - y);
    let quarter_turn = |(x, y): SoupCell| (y, down - x);
    let mirror = |(x, y): SoupCell| (x, down - y);
    let diagonal = |(x, y): SoupCell| (y, x);
    let mut soup: BTreeSet<_> = cells.collect();
    if symmetry.group == Group::TwoDiagonals {
        let lower: Vec<_> = soup.iter().copied().filter(|(x, y)| x <= y).map(quarter_turn).collect();
        soup = soup.into_iter().filter(|(x, y)| x >= y).chain(lower).collect();
    } else if matches!(symmetry.group, Group::Diagonal | Group::All) {
        soup.retain(|(x, y)| x >= y);
    }
    let maps: &[&dyn Fn(SoupCell) -> SoupCell] = match symmetry.group {
        Group::None => &[],
        Group::HalfTurn => &[&half_turn],
        Group::QuarterTurn => &[&quarter_turn, &half_turn],
        Group::Mirror => &[&mirror],
        Group::Diagonal => &[&diagonal],
        Group::TwoMirrors => &[&mirror, &half_turn],
        Group::TwoDiagonals => &[&diagonal, &half_turn],
        Group::All => &[&diagonal, &quarter_turn, &half_turn],
    };
    for map in maps {
        soup.extend(soup.clone().into_iter().map(map));
    }
    soup
}
