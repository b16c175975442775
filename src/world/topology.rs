//! The shape of a world, and its spelling as a suffix of the rule.

use std::fmt;

use num_bigint::BigInt;
use num_integer::Integer;

use super::boundary::Boundary;
use crate::cells::geometry::Point;
use crate::cells::{Grid, Rect};
use crate::error::{Error, Result, quoted};

/// What lies beyond the edges of a world.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Topology {
    /// The infinite plane.
    #[default]
    Unbounded,
    /// Each edge joins the opposite one.
    Torus(Grid),
    /// Cells beyond the edges are dead.
    Bounded(Grid),
}

impl Topology {
    /// The size of a finite world.
    pub fn grid(self) -> Option<Grid> {
        match self {
            Self::Unbounded => None,
            Self::Torus(grid) | Self::Bounded(grid) => Some(grid),
        }
    }

    /// On the plane, this is what lies beyond the cells that are stored.
    pub(crate) fn boundary(self) -> Boundary {
        match self {
            Self::Unbounded | Self::Bounded(_) => Boundary::Dead,
            Self::Torus(_) => Boundary::Periodic,
        }
    }

    /// The cell of which this one is a copy on a torus; elsewhere the cell itself.
    pub(crate) fn original(self, cell: &Point) -> Point {
        let wrapped = |place: &BigInt, side: u32| (place + side / 2).mod_floor(&side.into()) - side / 2;
        match self {
            Self::Torus(grid) => Point::new(wrapped(&cell.x, grid.width), wrapped(&cell.y, grid.height)),
            _ => cell.clone(),
        }
    }

    /// The parts of an area that exist, each with the move that takes it onto the grid. On a torus, what goes
    /// round more than once is left out.
    pub(crate) fn parts_of(self, area: &Rect) -> Vec<(Rect, Point)> {
        let Some(grid) = self.grid() else { return vec![(area.clone(), Point::default())] };
        let onto_grid = self.original(&area.first()).minus(&area.first());
        let once = match self.boundary() {
            Boundary::Periodic => Rect::new(area.first(), grid.width, grid.height),
            Boundary::Dead => grid.rect(),
        };
        let copies = [(0, 0), (grid.width, 0), (0, grid.height), (grid.width, grid.height)].map(|(x, y)| {
            let offset = onto_grid.minus(&Point::new(x, y));
            let copy = grid.rect().moved_by(&Point::default().minus(&offset));
            Some((area.intersection(&once)?.intersection(&copy)?, offset))
        });
        copies.into_iter().flatten().collect()
    }

    /// Whether all of an area exists, and no cell of it twice.
    pub(crate) fn holds(self, area: &Rect) -> bool {
        Rect::around(self.parts_of(area).into_iter().map(|(part, _)| Some(part))).as_ref() == Some(area)
    }

    /// What follows the rule in a file, colon included.
    pub(crate) fn suffix(self) -> String {
        match self {
            Self::Unbounded => String::new(),
            Self::Torus(grid) => format!(":T{},{}", grid.width, grid.height),
            Self::Bounded(grid) => format!(":P{},{}", grid.width, grid.height),
        }
    }

    /// Reads what follows the colon in a rule string.
    pub(crate) fn from_suffix(suffix: &str) -> Result<Self> {
        Self::parse(&suffix.replace(char::is_whitespace, "").to_ascii_uppercase())
            .map_err(|error| error.at(format_args!("grid {}", quoted(suffix))))
    }

    fn parse(suffix: &str) -> Result<Self> {
        let malformed = || Error::invalid("expected :Twidth,height for a torus or :Pwidth,height for a bounded plane");
        let refuse = |name: &str| Err(Error::unsupported(format!("{name} is not supported, only :T and :P grids")));
        let (letter, size) = suffix.split_at_checked(1).ok_or_else(malformed)?;
        let shape = match letter {
            "T" if size.contains(['+', '-']) && !size.starts_with('-') => return refuse("a shifted torus"),
            "T" => Self::Torus,
            "P" => Self::Bounded,
            "K" => return refuse("a Klein bottle"),
            "C" => return refuse("a cross-surface"),
            "S" => return refuse("a sphere"),
            _ => return Err(malformed()),
        };
        let side = |digits: &str| match digits.parse::<u64>() {
            Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => Ok(u64::MAX),
            other => other.map_err(|_| malformed()),
        };
        let (width, height) = size.split_once(',').unwrap_or((size, size));
        match (side(width)?, side(height)?) {
            (0, 0) => Ok(Self::Unbounded),
            (0, _) | (_, 0) => refuse("a half-infinite grid (one side is 0)"),
            (width, height) => Grid::new(width, height).map(shape),
        }
    }
}

impl fmt::Display for Topology {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unbounded => write!(f, "unbounded plane"),
            Self::Torus(grid) => write!(f, "{grid} torus"),
            Self::Bounded(grid) => write!(f, "{grid} bounded grid"),
        }
    }
}
