//! Points and rectangles with coordinates of any size. x grows to the right and y grows downward.
//!
//! Every interface gives positions as big integers, so that they are exact however far a pattern has travelled. Machine
//! words are used only inside an area that is known to be bounded.

use std::fmt;

use num_bigint::BigInt;
use num_traits::Signed;

use crate::error::{Error, Result};
use crate::limits::NUMBER_BITS;
use crate::numbers::abridged;

/// The position of a cell, or an offset between two cells.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Point {
    pub(crate) x: BigInt,
    pub(crate) y: BigInt,
}

/// Whether the x and the y of a position are odd.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Parity {
    pub(crate) x: bool,
    pub(crate) y: bool,
}

impl Parity {
    /// The parity of the position that is `x` to the right and `y` down.
    #[inline(always)]
    pub(crate) fn moved_by(self, x: i64, y: i64) -> Self {
        Self { x: self.x != (x % 2 != 0), y: self.y != (y % 2 != 0) }
    }

    pub(crate) fn has_odd_sum(self) -> bool {
        self.x != self.y
    }
}

impl Point {
    pub(crate) fn parity(&self) -> Parity {
        Parity { x: self.x.bit(0), y: self.y.bit(0) }
    }

    /// The nearest position with this parity that is neither to the right of this one nor below it.
    pub(crate) fn rounded_down_to(&self, parity: Parity) -> Self {
        let own = self.parity();
        self.minus(&Self::new(u8::from(own.x != parity.x), u8::from(own.y != parity.y)))
    }

    pub(crate) fn new(x: impl Into<BigInt>, y: impl Into<BigInt>) -> Self {
        Self { x: x.into(), y: y.into() }
    }

    pub(crate) fn plus(&self, other: &Point) -> Self {
        Self::new(&self.x + &other.x, &self.y + &other.y)
    }

    pub(crate) fn minus(&self, other: &Point) -> Self {
        Self::new(&self.x - &other.x, &self.y - &other.y)
    }

    /// The coordinate along an axis: x for axis 0, and y for axis 1.
    pub(crate) fn along(&self, axis: usize) -> &BigInt {
        [&self.x, &self.y][axis]
    }

    /// Returns the point moved by the same distance along both axes.
    pub(crate) fn diagonal(&self, distance: &BigInt) -> Self {
        Self::new(&self.x + distance, &self.y + distance)
    }
}

/// A rectangle of at least one cell.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rect {
    /// The leftmost column.
    pub x: BigInt,
    /// The top row; y grows downward.
    pub y: BigInt,
    /// The number of columns.
    pub width: BigInt,
    /// The number of rows.
    pub height: BigInt,
}

impl Rect {
    /// Makes a rectangle from its top-left cell and its size. Returns an error unless each side is at least 1 and each
    /// number is below 2^1096 in magnitude.
    ///
    /// ```
    /// use lifescope::Rect;
    ///
    /// assert_eq!(Rect::try_new(-2, 0, 4, 1u128 << 100)?.x, (-2).into());
    /// assert!(Rect::try_new(0, 0, 4, 0).is_err());
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn try_new(
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        width: impl Into<BigInt>,
        height: impl Into<BigInt>,
    ) -> Result<Self> {
        let area = Self::new(Point::new(x, y), width, height);
        area.check().map(|()| area)
    }

    /// Makes the same checks as [`Self::try_new`]. The fields are public, so a caller's rectangle may hold anything.
    pub(crate) fn check(&self) -> Result<()> {
        if !self.width.is_positive() || !self.height.is_positive() {
            return Err(Error::invalid("a rectangle is at least 1 cell wide and high"));
        }
        if [&self.x, &self.y, &self.width, &self.height].iter().any(|number| number.bits() > NUMBER_BITS) {
            return Err(Error::too_large(format!("a position or a size is too large: the limit is 2^{NUMBER_BITS}")));
        }
        Ok(())
    }

    /// Describes the rectangle for a message, such as "the 3x2 area at x = 0, y = 5".
    pub(crate) fn described(&self) -> impl fmt::Display {
        let [x, y, width, height] =
            [&self.x, &self.y, &self.width, &self.height].map(|number| abridged(number.clone()));
        if self.first() == self.last() {
            format!("the cell at x = {x}, y = {y}")
        } else {
            format!("the {width}x{height} area at x = {x}, y = {y}")
        }
    }

    pub(crate) fn new(corner: Point, width: impl Into<BigInt>, height: impl Into<BigInt>) -> Self {
        Self { x: corner.x, y: corner.y, width: width.into(), height: height.into() }
    }

    /// Makes the rectangle from the top-left cell `first` to the bottom-right cell `last`, both included.
    pub(crate) fn spanning(first: Point, last: &Point) -> Self {
        let extent = last.minus(&first);
        Self::new(first, extent.x + 1, extent.y + 1)
    }

    /// Returns the rectangle with another start and length along one axis: x for axis 0, or y for axis 1.
    pub(crate) fn with_span(self, axis: usize, start: impl Into<BigInt>, length: impl Into<BigInt>) -> Self {
        match axis {
            0 => Self { x: start.into(), width: length.into(), ..self },
            _ => Self { y: start.into(), height: length.into(), ..self },
        }
    }

    /// The top-left cell.
    pub(crate) fn first(&self) -> Point {
        Point::new(self.x.clone(), self.y.clone())
    }

    /// The bottom-right cell.
    pub(crate) fn last(&self) -> Point {
        Point::new(&self.x + &self.width - 1, &self.y + &self.height - 1)
    }

    /// Makes the rectangle that has two cells as opposite corners, in any order. Both are included.
    pub(crate) fn between(one: &Point, other: &Point) -> Self {
        Self::new(one.clone(), 1, 1).union(&Self::new(other.clone(), 1, 1))
    }

    pub(crate) fn moved_by(&self, offset: &Point) -> Self {
        Self::new(self.first().plus(offset), self.width.clone(), self.height.clone())
    }

    /// Returns the rectangle grown by `border` cells on every side. A negative border shrinks it.
    pub(crate) fn widened(&self, border: &BigInt) -> Self {
        Self::spanning(self.first().diagonal(&-border), &self.last().diagonal(border))
    }

    /// Returns a rectangle of the same size whose middle is at `cell`.
    pub(crate) fn centred_on(&self, cell: &Point) -> Self {
        let corner = cell.minus(&Point::new(&self.width / 2, &self.height / 2));
        Self::new(corner, self.width.clone(), self.height.clone())
    }

    pub(crate) fn middle(&self) -> Point {
        self.first().plus(&Point::new(&self.width / 2, &self.height / 2))
    }

    /// The smallest rectangle around both.
    pub(crate) fn union(&self, other: &Rect) -> Rect {
        let (a, b, c, d) = (self.first(), other.first(), self.last(), other.last());
        Self::spanning(Point::new(a.x.min(b.x), a.y.min(b.y)), &Point::new(c.x.max(d.x), c.y.max(d.y)))
    }

    pub(crate) fn intersection(&self, other: &Rect) -> Option<Rect> {
        let (a, b, c, d) = (self.first(), other.first(), self.last(), other.last());
        let (first, last) = (Point::new(a.x.max(b.x), a.y.max(b.y)), Point::new(c.x.min(d.x), c.y.min(d.y)));
        (first.x <= last.x && first.y <= last.y).then(|| Self::spanning(first, &last))
    }

    pub(crate) fn contains(&self, other: &Rect) -> bool {
        self.union(other) == *self
    }

    /// The smallest rectangle around all the given ones, ignoring any `None`. Returns `None` if none is left.
    pub(crate) fn around(parts: impl IntoIterator<Item = Option<Rect>>) -> Option<Rect> {
        parts.into_iter().flatten().reduce(|all, part| all.union(&part))
    }
}

pub(crate) fn power_of_two(exponent: u32) -> BigInt {
    BigInt::from(1) << exponent
}
