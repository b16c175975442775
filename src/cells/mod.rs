//! The data structures that store sets of cells: bitmaps, quadtrees, random soups, and patches (the cells that an edit
//! flips). Nothing here steps cells or knows about topologies.

pub(crate) mod bitmap;
pub(crate) mod bits;
mod coarse;
pub(crate) mod geometry;
mod grid;
pub(crate) mod patch;
pub(crate) mod piece;
mod plane;
mod planes;
pub(crate) mod soup;
pub(crate) mod symmetry;
pub(crate) mod tree;

pub(crate) use self::coarse::CoarsePlane;
pub use self::geometry::Rect;
pub use self::grid::Grid;
pub(crate) use self::plane::Plane;
pub(crate) use self::planes::Planes;
pub use self::symmetry::Symmetry;
pub use self::tree::Turn;
