//! The shape of a world.

use num_bigint::BigInt;
use num_integer::Integer;

use super::boundary::{Boundary, GluedGrid, Gluing};
use crate::cells::geometry::{Point, power_of_two};
use crate::cells::{Grid, Rect};
use crate::error::{Error, Result};
use crate::limits::TREE_LEVEL;

/// What lies beyond the edges of a world. It parses from what follows the colon in one of Golly's rule strings.
///
/// ```
/// let bottle: lifescope::Topology = "K40*,20".parse()?;
/// assert_eq!(bottle.to_string(), "40x20 Klein bottle");
/// assert_eq!("T0,30".parse::<lifescope::Topology>()?.grid(), None);
/// # Ok::<(), lifescope::Error>(())
/// ```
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
    /// The edges join in some other way.
    Glued(GluedGrid),
    /// Infinite along one axis, with the two edges joined.
    Tube(Breadth),
    /// Infinite along one axis, with dead cells beyond the two edges.
    Strip(Breadth),
}

/// The finite side of a tube or a strip. To get one, parse a [`Topology`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Breadth {
    /// 0 if the width is finite, and 1 if the height is.
    pub(crate) axis: usize,
    pub(crate) side: u32,
}

impl Topology {
    /// The size of a finite world. Tubes and strips have none, though they are not the plane.
    pub fn grid(self) -> Option<Grid> {
        match self {
            Self::Unbounded | Self::Tube(_) | Self::Strip(_) => None,
            Self::Torus(grid) | Self::Bounded(grid) | Self::Glued(GluedGrid { grid, .. }) => Some(grid),
        }
    }

    /// The width and the height, where they are finite.
    pub(crate) fn sides(self) -> [Option<u32>; 2] {
        match (self, self.grid()) {
            (Self::Tube(breadth) | Self::Strip(breadth), _) => {
                [0, 1].map(|axis| (axis == breadth.axis).then_some(breadth.side))
            }
            (_, grid) => [grid.map(|grid| grid.width), grid.map(|grid| grid.height)],
        }
    }

    /// The width and the height, where the world plainly repeats after them.
    pub(crate) fn periods(self) -> [Option<u32>; 2] {
        if matches!(self, Self::Torus(_) | Self::Tube(_)) { self.sides() } else { [None; 2] }
    }

    /// What a dense engine finds beyond the edges. It mends those of a glued grid afterwards.
    pub(crate) fn boundary(self) -> Boundary {
        if matches!(self, Self::Torus(_)) { Boundary::Periodic } else { Boundary::Dead }
    }

    /// The same area along each infinite axis, and the whole of the world along each finite one.
    pub(crate) fn spanned(self, area: Rect) -> Rect {
        let span = |area: Rect, (axis, side): (usize, Option<u32>)| match side {
            Some(side) => area.with_span(axis, -i64::from(side / 2), side),
            None => area,
        };
        self.sides().into_iter().enumerate().fold(area, span)
    }

    /// All the cells that exist, unless that is the plane. An infinite side is longer than any tree.
    pub(crate) fn extent(self) -> Option<Rect> {
        (self != Self::Unbounded)
            .then(|| self.spanned(Rect::new(Point::default(), 1, 1).widened(&power_of_two(TREE_LEVEL + 1))))
    }

    /// The cell of which this one is a copy on a torus or a tube; elsewhere the cell itself.
    pub(crate) fn original(self, cell: &Point) -> Point {
        let wrapped = |place: &BigInt, side: u32| (place + side / 2).mod_floor(&side.into()) - side / 2;
        let [x, y] = [0, 1].map(|axis| {
            self.periods()[axis].map_or_else(|| cell.along(axis).clone(), |side| wrapped(cell.along(axis), side))
        });
        Point { x, y }
    }

    /// The parts of an area that exist, each with the move that takes it onto the grid. On a torus or a tube, what
    /// goes round more than once is left out.
    pub(crate) fn parts_of(self, area: &Rect) -> Vec<(Rect, Point)> {
        let Some(extent) = self.extent() else { return vec![(area.clone(), Point::default())] };
        let (onto_grid, mut once, mut laps) =
            (self.original(&area.first()).minus(&area.first()), extent.clone(), [vec![0], vec![0]]);
        for (axis, period) in self.periods().into_iter().enumerate().filter_map(|(axis, period)| Some((axis, period?)))
        {
            once = once.with_span(axis, area.first().along(axis).clone(), period);
            laps[axis].push(period);
        }
        let copies = laps[1].iter().flat_map(|&y| laps[0].iter().map(move |&x| Point::new(x, y))).filter_map(|lap| {
            let offset = onto_grid.minus(&lap);
            let copy = extent.moved_by(&Point::default().minus(&offset));
            Some((area.intersection(&once)?.intersection(&copy)?, offset))
        });
        copies.collect()
    }

    /// On a torus or a tube, the copy of an area that is nearest to a cell.
    pub(crate) fn copy_nearest(self, area: &Rect, cell: &Point) -> Rect {
        area.centred_on(&cell.plus(&self.original(&area.middle().minus(cell))))
    }

    /// With its axes exchanged.
    pub(crate) fn transposed(self) -> Self {
        let grid = |Grid { width, height }| Grid { width: height, height: width };
        let breadth = |Breadth { axis, side }| Breadth { axis: 1 - axis, side };
        match self {
            Self::Unbounded => self,
            Self::Torus(own) => Self::Torus(grid(own)),
            Self::Bounded(own) => Self::Bounded(grid(own)),
            Self::Tube(own) => Self::Tube(breadth(own)),
            Self::Strip(own) => Self::Strip(breadth(own)),
            Self::Glued(own) => {
                let gluing = match own.gluing {
                    Gluing::ShiftedTorus { axis, shift } => Gluing::ShiftedTorus { axis: 1 - axis, shift },
                    Gluing::KleinBottle { axis, shift } => Gluing::KleinBottle { axis: 1 - axis, shift },
                    Gluing::CrossSurface | Gluing::Sphere => own.gluing,
                };
                Self::Glued(GluedGrid { grid: grid(own.grid), gluing })
            }
        }
    }

    /// Refuses a caller's area unless it [holds](Self::holds) it.
    pub(crate) fn require_held(self, area: &Rect) -> Result<()> {
        area.check()?;
        if self.holds(area) {
            return Ok(());
        }
        let span = |(name, side): (&str, Option<u32>)| {
            side.map(i64::from).map(|side| format!("{name} is from {} to {}", -(side / 2), (side - 1) / 2))
        };
        let spans: Vec<_> = ["x", "y"].into_iter().zip(self.sides()).filter_map(span).collect();
        Err(Error::invalid(format!("{} does not fit on the {self}, where {}", area.described(), spans.join(" and "))))
    }

    /// Whether all of an area exists, and no cell of it twice.
    pub(crate) fn holds(self, area: &Rect) -> bool {
        Rect::around(self.parts_of(area).into_iter().map(|(part, _)| Some(part))).as_ref() == Some(area)
    }
}
