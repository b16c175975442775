//! Works out which blocks of a plane of cells a view needs, and how the view's pixels map onto them.

use std::ops::Range;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::camera::{Camera, FRACTION_BITS, Pixels, in_units};
use crate::cells::Rect;
use crate::world::{Boundary, Topology};

/// The rectangle in which a plane's cells are stored, and whether it repeats beyond its edges.
#[derive(Clone, PartialEq)]
pub(crate) struct Extent {
    pub(crate) area: Rect,
    /// The kind of edge along x and along y.
    pub(crate) boundaries: [Boundary; 2],
    /// The smallest blocks that can be drawn are 2^`finest_level` cells wide. It is above 0 for cells that are stored
    /// at low resolution.
    pub(crate) finest_level: u32,
}

impl Extent {
    /// Makes the extent of cells that are stored for `area`. On a torus or a tube it is exactly one period along each
    /// axis that wraps, although a tree's root square may reach further.
    pub(crate) fn new(area: Rect, topology: Topology) -> Self {
        let boundaries =
            topology.periods().map(|period| if period.is_some() { Boundary::Periodic } else { Boundary::Dead });
        let area = if boundaries.contains(&Boundary::Periodic) { topology.spanned(area) } else { area };
        Self { area, boundaries, finest_level: 0 }
    }

    /// The number of blocks, each 2^`level` cells wide, that cover the extent along x and along y.
    pub(super) fn blocks(&self, level: u32) -> [BigInt; 2] {
        [&self.area.width, &self.area.height].map(|cells| ((cells - 1) >> level) + 1)
    }
}

/// A rectangle of blocks 2^`level` cells wide, counted from the corner of an [`Extent`]. On a torus it wraps from the
/// last block, which may be narrower than the rest, to block 0.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Region {
    pub(crate) level: u32,
    pub(crate) first: [BigInt; 2],
    pub(crate) size: [u32; 2],
}

impl Region {
    /// Returns the part of the region that has the given rows, counted from its first row.
    pub(crate) fn rows(&self, rows: Range<usize>, extent: &Extent) -> Self {
        let top = &self.first[1] + rows.start;
        let top = match extent.boundaries[1] {
            Boundary::Periodic => top.mod_floor(&extent.blocks(self.level)[1]),
            Boundary::Dead => top,
        };
        Self { level: self.level, first: [self.first[0].clone(), top], size: [self.size[0], rows.len() as u32] }
    }
}

/// How positions in a view map onto a [`Region`] along one axis. All the values are measured in blocks, and positions
/// count from the region's first block.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Mapping {
    /// The position of the view's left or top edge.
    pub(crate) start: f64,
    /// The position at which a torus ends. A position `p` beyond it maps to `restart + (p - seam) % period`.
    pub(crate) seam: f64,
    pub(crate) period: f64,
    pub(crate) restart: f64,
}

/// The position of a view over one plane of cells, and the size of the blocks in which to draw it.
pub(crate) struct Framing {
    level: u32,
    pub(crate) blocks_per_pixel: f64,
    axes: [Axis; 2],
}

/// The part of a [`Framing`] that concerns one axis.
struct Axis {
    boundary: Boundary,
    /// The distance in cells, as a fixed-point number, from the left or top edge of the stored cells to that of the
    /// view.
    start: BigInt,
    cells: BigInt,
    blocks: BigInt,
    /// The most blocks that the view can touch along this axis.
    visible: u32,
}

impl Framing {
    pub(crate) fn new(camera: &Camera, view: Pixels, extent: &Extent) -> Self {
        let (view, camera) = (camera.tiling.square_view(view), camera.among_squares());
        let level = (camera.scale().ceil() as u32).max(extent.finest_level);
        let blocks_per_pixel = (camera.scale() - f64::from(level)).exp2();
        let (corner, area) = (camera.position(view.map(|side| -side / 2.0)), &extent.area);
        let axes = [(0, &area.x, &area.width), (1, &area.y, &area.height)].map(|(axis, origin, cells)| {
            let start = &corner[axis] - (origin << FRACTION_BITS);
            Axis {
                boundary: extent.boundaries[axis],
                start: if extent.boundaries[axis] == Boundary::Periodic {
                    start.mod_floor(&(cells << FRACTION_BITS))
                } else {
                    start
                },
                cells: cells.clone(),
                blocks: extent.blocks(level)[axis].clone(),
                // The three extra blocks are a partial one at each end of the view, and a narrow one at a torus's seam.
                visible: (view[axis] * blocks_per_pixel).ceil() as u32 + 3,
            }
        });
        Self { level, blocks_per_pixel, axes }
    }

    /// Returns the region of the blocks in view, and of up to `margin` more on each side.
    pub(crate) fn region(&self, margin: u32) -> Region {
        let spans = self.axes.each_ref().map(|axis| {
            let first = (&axis.start >> (self.level + FRACTION_BITS)) - margin;
            let count = axis.visible + 2 * margin;
            match axis.boundary {
                Boundary::Periodic if axis.blocks > count.into() => (first.mod_floor(&axis.blocks), count),
                Boundary::Periodic => (BigInt::ZERO, axis.blocks.to_u32().unwrap_or(0)),
                Boundary::Dead => {
                    let [first, end] =
                        [first.clone(), first + count].map(|block| block.clamp(BigInt::ZERO, axis.blocks.clone()));
                    (first.clone(), (end - first).to_u32().unwrap_or(0))
                }
            }
        });
        Region { level: self.level, size: [spans[0].1, spans[1].1], first: spans.map(|(first, _)| first) }
    }

    /// Whether the region `made`, which was drawn for an earlier view of the same cells, covers all of this view at the
    /// same level.
    #[cfg(any(feature = "gpu", test))]
    pub(crate) fn is_within(&self, made: &Region) -> bool {
        let needed = self.region(0);
        made.level == self.level
            && (0..2).all(|at| {
                let (blocks, inset) = (&self.axes[at].blocks, &needed.first[at] - &made.first[at]);
                let inset = if self.axes[at].boundary == Boundary::Periodic { inset.mod_floor(blocks) } else { inset };
                *blocks == made.size[at].into()
                    || (inset >= BigInt::ZERO && inset + needed.size[at] <= made.size[at].into())
            })
    }

    /// Returns the parts of `region` that show the rectangle `cells`, which counts from the corner of the extent. Each
    /// part comes with its column and row within the region.
    #[cfg(feature = "gpu")]
    pub(crate) fn parts_showing(&self, region: &Region, cells: &Rect) -> Vec<(Region, [u32; 2])> {
        let (first, last) = (cells.first(), cells.last());
        let [across, down] = [(0, first.x, last.x), (1, first.y, last.y)].map(|(at, first, last)| {
            let (first, end) = (first >> self.level, (last >> self.level) + 1);
            let starts = [
                Some(region.first[at].clone()),
                (self.axes[at].boundary == Boundary::Periodic).then(|| &region.first[at] - &self.axes[at].blocks),
            ];
            let overlap = |start: BigInt| {
                let (first, end) = ((&first).max(&start), (&start + region.size[at]).min(BigInt::clone(&end)));
                Some((first.clone(), (end - first).to_u32().filter(|&count| count > 0)?, (first - &start).to_u32()?))
            };
            starts.into_iter().flatten().filter_map(overlap).collect::<Vec<_>>()
        });
        let pairs = across.iter().flat_map(|x| down.iter().map(move |y| (x, y)));
        pairs
            .map(|(x, y)| {
                (Region { level: self.level, first: [x.0.clone(), y.0.clone()], size: [x.1, y.1] }, [x.2, y.2])
            })
            .collect()
    }

    /// Returns how the view maps onto `region` along x and along y. The region must cover the view.
    pub(crate) fn mapping(&self, region: &Region) -> [Mapping; 2] {
        const FAR: f64 = 1e7;
        [0, 1].map(|at| {
            let (axis, first) = (&self.axes[at], &region.first[at]);
            let from_first = |place: &BigInt| {
                in_units(&(place - (first << (self.level + FRACTION_BITS))), self.level).clamp(-FAR, FAR)
            };
            let start = from_first(&axis.start);
            if axis.boundary == Boundary::Dead {
                return Mapping { start, seam: 2.0 * FAR, period: FAR, restart: 0.0 };
            }
            let length = &axis.cells << FRACTION_BITS;
            let is_whole = axis.blocks == region.size[at].into();
            let restart = if is_whole { 0.0 } else { (&axis.blocks - first).to_f64().unwrap_or(FAR) };
            // A region with a margin can begin just before a seam that the view has already crossed, so the view's
            // start is moved on by one period.
            let start = if start < 0.0 { from_first(&(&axis.start + &length)) } else { start };
            Mapping { start, seam: from_first(&length), period: in_units(&length, self.level), restart }
        })
    }
}
