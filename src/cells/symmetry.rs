//! Symmetries of soups, under Catagolue's names. Part of a random soup is kept, and is reflected or rotated to fill the
//! rest.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use num_traits::ToPrimitive;

use super::bits::members;
use super::geometry::{Point, Rect};
use super::grid::Grid;
use super::tree::Turn::{self, Clockwise, LeftToRight, TopToBottom};
use super::tree::{Quadtree, RowBuilder};
use crate::error::{Error, Result, quoted};
use crate::memory::Budget;

/// The rotations and reflections that leave a symmetric soup unchanged, wherever its centre lies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Group {
    None,
    HalfTurn,
    QuarterTurn,
    Mirror,
    Diagonal,
    TwoMirrors,
    TwoDiagonals,
    All,
}

/// The symmetry of a soup. It is parsed from Catagolue's name for it, in upper or lower case. The default is `C1`,
/// which means no symmetry.
///
/// `C2` is a half turn and `C4` a quarter turn. `D2` is one mirror, `D4` two and `D8` four: `+` if they are upright,
/// and `x` if diagonal. The last digit is the number of cells at the centre, or of rows along a single mirror.
/// Catagolue also counts `8x32`, `4x64`, `2x128` and `1x256` as symmetries, which are soups of that height and width.
/// Each `i` before a name, as in `iC1`, *inflates* the soup: every cell becomes a block of 2 by 2.
///
/// ```
/// use lifescope::Symmetry;
///
/// let symmetry: Symmetry = "d4_+1".parse()?;
/// assert_eq!(symmetry.to_string(), "D4_+1");
/// assert!(Symmetry::ALL.contains(&symmetry));
/// # Ok::<(), lifescope::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Symmetry {
    /// The name without the prefix for inflation.
    name: &'static str,
    pub(crate) group: Group,
    /// For each axis, where the centre lies: 1 for the middle of a cell, 0 for between two cells, and `None` for
    /// either.
    pub(crate) parities: [Option<u32>; 2],
    /// The size of the soup, for the names that fix one, such as `8x32`.
    pub(crate) shape: Option<Grid>,
    /// The number of times that the soup is inflated.
    pub(crate) inflations: u8,
}

const fn symmetry(name: &'static str, group: Group, parities: [Option<u32>; 2]) -> Symmetry {
    Symmetry { name, group, parities, shape: None, inflations: 0 }
}

/// The most times that a soup is inflated, which makes one of Catagolue's up to 32,768 cells wide.
const MOST_INFLATIONS: usize = 7;
/// The soup sizes that Catagolue lists among its symmetries.
const SHAPES: [Symmetry; 4] = [
    Symmetry { name: "8x32", shape: Some(Grid { width: 32, height: 8 }), ..Symmetry::NONE },
    Symmetry { name: "4x64", shape: Some(Grid { width: 64, height: 4 }), ..Symmetry::NONE },
    Symmetry { name: "2x128", shape: Some(Grid { width: 128, height: 2 }), ..Symmetry::NONE },
    Symmetry { name: "1x256", shape: Some(Grid { width: 256, height: 1 }), ..Symmetry::NONE },
];
/// The parity of a centre that lies in the middle of a cell.
const ON: Option<u32> = Some(1);
/// The parity of a centre that lies between two cells.
const BETWEEN: Option<u32> = Some(0);

impl Symmetry {
    pub(crate) const NONE: Self = symmetry("C1", Group::None, [None; 2]);
    /// The sixteen symmetries of the square grid, from `C1` to `D8_4`.
    pub const ALL: [Self; 16] = [
        Self::NONE,
        symmetry("C2_1", Group::HalfTurn, [ON; 2]),
        symmetry("C2_2", Group::HalfTurn, [ON, BETWEEN]),
        symmetry("C2_4", Group::HalfTurn, [BETWEEN; 2]),
        symmetry("C4_1", Group::QuarterTurn, [ON; 2]),
        symmetry("C4_4", Group::QuarterTurn, [BETWEEN; 2]),
        symmetry("D2_+1", Group::Mirror, [None, ON]),
        symmetry("D2_+2", Group::Mirror, [None, BETWEEN]),
        symmetry("D2_x", Group::Diagonal, [None; 2]),
        symmetry("D4_+1", Group::TwoMirrors, [ON; 2]),
        symmetry("D4_+2", Group::TwoMirrors, [BETWEEN, ON]),
        symmetry("D4_+4", Group::TwoMirrors, [BETWEEN; 2]),
        symmetry("D4_x1", Group::TwoDiagonals, [ON; 2]),
        symmetry("D4_x4", Group::TwoDiagonals, [BETWEEN; 2]),
        symmetry("D8_1", Group::All, [ON; 2]),
        symmetry("D8_4", Group::All, [BETWEEN; 2]),
    ];

    pub(crate) fn description(self) -> &'static str {
        match self.group {
            Group::None => "none",
            Group::HalfTurn => "half turn",
            Group::QuarterTurn => "quarter turn",
            Group::Mirror => "mirror",
            Group::Diagonal => "diagonal mirror",
            Group::TwoMirrors => "two mirrors",
            Group::TwoDiagonals => "two diagonals",
            Group::All => "four mirrors",
        }
    }

    /// Makes a symmetric soup from part of `soup`, at the same density. It fills the largest part of `area` that can
    /// have this symmetry.
    pub(crate) fn imposed_on(self, soup: &Quadtree, area: Grid, budget: Budget) -> Result<Arc<Quadtree>> {
        let is_square = matches!(self.group, Group::QuarterTurn | Group::Diagonal | Group::TwoDiagonals | Group::All);
        let most = self.shape.unwrap_or(area);
        let sides =
            [(area.width >> self.inflations).min(most.width), (area.height >> self.inflations).min(most.height)];
        let sides = if is_square { [sides[0].min(sides[1]); 2] } else { sides };
        let [width, height] =
            [0, 1].map(|axis| i64::from(sides[axis] - self.parities[axis].map_or(0, |odd| (sides[axis] ^ odd) & 1)));
        if width == 0 || height == 0 {
            return Ok(Arc::default());
        }
        budget.require((width * height / 8) as u64, format_args!("a symmetric {area} soup"))?;
        let mut kept = RowBuilder::new(budget);
        for y in 0..height {
            let first = self.group.first_kept(2 * y + 1 - height).map_or(width, |first| (first + width).max(0) / 2);
            if first < width {
                kept.add(first, y, width - first)?;
            }
        }
        let area = Rect::new(Point::default(), width, height).centred_on(&Point::default());
        let mut cells = soup.intersection(&Arc::new(kept.finish()?.moved_by(&area.first())), budget)?;
        let turned = |cells: Arc<Quadtree>, &turn: &Turn| {
            Arc::new(cells.turned(turn).moved_by(&area.first().minus(&turn.of(&area).first())))
        };
        for turns in self.group.generators() {
            cells = cells.union(&turns.iter().fold(cells.clone(), turned), budget)?;
        }
        self.inflated(cells, budget)
    }

    /// Inflates a soup as often as the symmetry says, about the point (0, 0).
    pub(crate) fn inflated(self, soup: Arc<Quadtree>, budget: Budget) -> Result<Arc<Quadtree>> {
        let Some(bounds) = soup.bounds().filter(|_| self.inflations > 0) else { return Ok(soup) };
        // A soup is no larger than a grid, so its sides fit in a word.
        let [width, height] = [&bounds.width, &bounds.height].map(|side| side.to_usize().unwrap_or(0));
        let (side, corner, words) = (1i64 << self.inflations, bounds.first(), width.div_ceil(64));
        budget.require((width as u64 * height as u64 / 8) << (2 * self.inflations), "an inflated soup")?;
        let mut cells = RowBuilder::new(budget);
        for y in 0..height as i64 {
            let mut row = vec![0; words];
            soup.read_rows(&corner.plus(&Point::new(0, y)), &mut row, words);
            for copy in side * y..side * (y + 1) {
                for (left, &word) in (0..).step_by(64).zip(&row) {
                    members(word).try_for_each(|bit| cells.add(side * (left + bit as i64), copy, side))?;
                }
            }
        }
        Ok(Arc::new(cells.finish()?.moved_by(&Point::new(corner.x * side, corner.y * side))))
    }
}

impl Default for Symmetry {
    fn default() -> Self {
        Self::NONE
    }
}

impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let known = || Self::ALL.into_iter().chain(SHAPES);
        let name = text.trim_start_matches(['i', 'I']);
        let inflations = text.len() - name.len();
        let plain = known().find(|symmetry| symmetry.name.eq_ignore_ascii_case(name) && inflations <= MOST_INFLATIONS);
        plain.map(|plain| Self { inflations: inflations as u8, ..plain }).ok_or_else(|| {
            let (text, names) = (quoted(text), known().map(|symmetry| symmetry.name).collect::<Vec<_>>().join(", "));
            Error::invalid(format!("symmetry {text}: expected one of {names}, after at most {MOST_INFLATIONS} of i"))
        })
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&("i".repeat(self.inflations.into()) + self.name))
    }
}

impl fmt::Debug for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Symmetry({self})")
    }
}

impl Group {
    /// A symmetric soup is made by keeping part of a random soup and copying it to the rest. This returns the column at
    /// which the kept part of `row` starts, or `None` if none of the row is kept. Rows and columns are measured in half
    /// cells from the centre. Of each set of cells that the symmetry maps onto each other, exactly one is kept.
    fn first_kept(self, row: i64) -> Option<i64> {
        const WHOLE_ROW: i64 = i32::MIN as i64;
        match self {
            Self::None => Some(WHOLE_ROW),
            Self::Diagonal => Some(row),
            Self::TwoDiagonals => Some(row.abs()),
            _ if row < 0 => None,
            Self::HalfTurn if row == 0 => Some(0),
            Self::HalfTurn | Self::Mirror => Some(WHOLE_ROW),
            Self::QuarterTurn => Some(row.min(1)),
            Self::TwoMirrors => Some(0),
            Self::All => Some(row),
        }
    }

    /// The transformations that build a whole symmetric soup from the part that [`Self::first_kept`] selects. Each is a
    /// sequence of [`Turn`]s. They are used in order, and each adds a transformed copy of all the cells so far.
    fn generators(self) -> &'static [&'static [Turn]] {
        const HALF_TURN: &[Turn] = &[LeftToRight, TopToBottom];
        const DIAGONAL: &[Turn] = &[Clockwise, LeftToRight];
        match self {
            Self::None => &[],
            Self::HalfTurn => &[HALF_TURN],
            Self::QuarterTurn => &[&[Clockwise], HALF_TURN],
            Self::Mirror => &[&[TopToBottom]],
            Self::Diagonal => &[DIAGONAL],
            Self::TwoMirrors => &[&[TopToBottom], &[LeftToRight]],
            Self::TwoDiagonals => &[DIAGONAL, HALF_TURN],
            Self::All => &[DIAGONAL, &[TopToBottom], &[LeftToRight]],
        }
    }
}
