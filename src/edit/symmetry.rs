//! Symmetric soups, by Catagolue's names. Part of a soup is kept, and mirrored or turned to fill the rest.

use std::sync::Arc;

use num_bigint::BigInt;

use super::clip::{Clip, moved};
use crate::cells::geometry::Point;
use crate::cells::tree::Turn::{self, Clockwise, LeftToRight, TopToBottom};
use crate::cells::tree::{Quadtree, RowBuilder};
use crate::cells::{Grid, Planes, Rect};
use crate::error::Result;
use crate::memory::Budget;
use crate::rule::Rule;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Group {
    None,
    HalfTurn,
    QuarterTurn,
    Mirror,
    Diagonal,
    TwoMirrors,
    TwoDiagonals,
    All,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct SoupSymmetry {
    pub(crate) name: &'static str,
    group: Group,
    /// Along each axis: 1 if the centre is in the middle of a cell, 0 if between two, and absent if either will do.
    parities: [Option<u32>; 2],
}

const fn symmetry(name: &'static str, group: Group, parities: [Option<u32>; 2]) -> SoupSymmetry {
    SoupSymmetry { name, group, parities }
}

const ON: Option<u32> = Some(1);
const BETWEEN: Option<u32> = Some(0);

impl SoupSymmetry {
    pub(crate) const NONE: Self = symmetry("C1", Group::None, [None; 2]);
    pub(crate) const ALL: [Self; 16] = [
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

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|symmetry| symmetry.name.eq_ignore_ascii_case(name))
    }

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

    /// A soup of the same density as `soup`, in the largest part of its `area` that can have this symmetry.
    pub(crate) fn imposed_on(self, soup: &Quadtree, area: Grid, budget: Budget) -> Result<Arc<Quadtree>> {
        let is_square = matches!(self.group, Group::QuarterTurn | Group::Diagonal | Group::TwoDiagonals | Group::All);
        let sides = if is_square { [area.width.min(area.height); 2] } else { [area.width, area.height] };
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
        let area = Rect::new(Point::default(), BigInt::from(width), height).centred_on(&Point::default());
        let mut cells = soup.intersection(&moved(Arc::new(kept.finish()?), &area.first()), budget)?;
        for turns in self.group.generators() {
            let clip =
                Clip { trees: Planes::new(cells.clone(), Arc::default()), area: area.clone(), rule: Rule::default() };
            cells = cells.union(&turns.iter().fold(clip, |clip, &turn| clip.turned(turn)).trees.live, budget)?;
        }
        Ok(cells)
    }
}

impl Group {
    /// Where the kept part of a row begins. Both count half cells from the centre. Of any cells that are images of each
    /// other, exactly one is kept.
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

    /// Each doubles the part that is filled.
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
