//! [`Topology`], the shape of a world, and how positions and areas wrap round it.

use num_bigint::BigInt;
use num_integer::Integer;

use super::boundary::{Boundary, GluedGrid, Gluing};
use crate::cells::geometry::{Point, power_of_two};
use crate::cells::{Grid, Rect};
use crate::error::{Error, Result};
use crate::limits::TREE_LEVEL;

/// The shape of a world: its size, and what lies beyond its edges. It is parsed from the text after the colon in one of
/// Golly's rule strings.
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
    /// A finite grid in which each edge joins the opposite one.
    Torus(Grid),
    /// A finite grid beyond whose edges all cells are dead.
    Bounded(Grid),
    /// A finite grid whose edges join with a shift or a twist, or to an adjacent edge.
    Glued(GluedGrid),
    /// A world that is infinite along one axis, with its two edges joined.
    Tube(Breadth),
    /// A world that is infinite along one axis, with dead cells beyond its two edges.
    Strip(Breadth),
}

/// The finite side of a tube or a strip. To get one, parse a [`Topology`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Breadth {
    /// The axis that is finite: 0 for the width, or 1 for the height.
    pub(crate) axis: usize,
    pub(crate) side: u32,
}

impl Topology {
    /// The size of a finite world. Returns `None` for the unbounded plane, and also for tubes and strips.
    pub fn grid(self) -> Option<Grid> {
        match self {
            Self::Unbounded | Self::Tube(_) | Self::Strip(_) => None,
            Self::Torus(grid) | Self::Bounded(grid) | Self::Glued(GluedGrid { grid, .. }) => Some(grid),
        }
    }

    /// The width and the height of the world. An infinite side is `None`.
    pub(crate) fn sides(self) -> [Option<u32>; 2] {
        match (self, self.grid()) {
            (Self::Tube(breadth) | Self::Strip(breadth), _) => {
                [0, 1].map(|axis| (axis == breadth.axis).then_some(breadth.side))
            }
            (_, grid) => [grid.map(|grid| grid.width), grid.map(|grid| grid.height)],
        }
    }

    /// The distances along x and y after which a plain torus or a tube repeats. An axis is `None` if the world does not
    /// repeat along it, or does so only with a shift or a twist.
    pub(crate) fn periods(self) -> [Option<u32>; 2] {
        if matches!(self, Self::Torus(_) | Self::Tube(_)) { self.sides() } else { [None; 2] }
    }

    /// The kind of edge with which the `cpu` engine steps this grid. A grid whose edges join with a shift or a twist,
    /// or to an adjacent edge, is stepped with dead edges, and the cells along them are corrected afterwards.
    pub(crate) fn boundary(self) -> Boundary {
        if matches!(self, Self::Torus(_)) { Boundary::Periodic } else { Boundary::Dead }
    }

    /// Stretches or shrinks `area` to cover the whole world along each finite axis. Infinite axes are left alone.
    pub(crate) fn spanned(self, area: Rect) -> Rect {
        let span = |area: Rect, (axis, side): (usize, Option<u32>)| match side {
            Some(side) => area.with_span(axis, -i64::from(side / 2), side),
            None => area,
        };
        self.sides().into_iter().enumerate().fold(area, span)
    }

    /// The rectangle of all the cells in the world, or `None` for the unbounded plane. The infinite side of a tube or a
    /// strip is given a length that no tree can reach.
    pub(crate) fn extent(self) -> Option<Rect> {
        (self != Self::Unbounded)
            .then(|| self.spanned(Rect::new(Point::default(), 1, 1).widened(&power_of_two(TREE_LEVEL + 1))))
    }

    /// Wraps a position onto the grid of a plain torus or a tube. Under any other topology the position is unchanged.
    pub(crate) fn original(self, cell: &Point) -> Point {
        let wrapped = |place: &BigInt, side: u32| (place + side / 2).mod_floor(&side.into()) - side / 2;
        let [x, y] = [0, 1].map(|axis| {
            self.periods()[axis].map_or_else(|| cell.along(axis).clone(), |side| wrapped(cell.along(axis), side))
        });
        Point { x, y }
    }

    /// Splits `area` into the parts that lie in the world, each with the offset that moves it onto the grid. On a torus
    /// or a tube an area is split at the seams, and anything beyond one full lap is left out.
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

    /// Moves `area` by whole laps of a torus or a tube to where it is nearest to `cell`. Under any other topology the
    /// area is unchanged.
    pub(crate) fn copy_nearest(self, area: &Rect, cell: &Point) -> Rect {
        area.centred_on(&cell.plus(&self.original(&area.middle().minus(cell))))
    }

    /// Returns the topology with x and y exchanged.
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

    /// Returns an error if a caller's `area` is not a valid rectangle, or if the world cannot [hold](Self::holds) it.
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

    /// Whether every cell of `area` lies in the world, without the area wrapping round onto itself.
    pub(crate) fn holds(self, area: &Rect) -> bool {
        Rect::around(self.parts_of(area).into_iter().map(|(part, _)| Some(part))).as_ref() == Some(area)
    }
}
