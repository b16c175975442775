//! The *rim* of a glued grid, which is the cells along its four edges, cut into sections that can be stepped
//! independently.
//!
//! A section has one segment of the top edge and one of the right edge, with the parts of the other edges that are
//! glued to them. Stepping a section needs a little more of the rim: whatever can affect it within the pass.

use std::ops::Range;

use super::area::GridArea;
use crate::world::{GluedGrid, Gluing};

/// The number of cells along the top or the right edge in one section.
const SEGMENT: i64 = 512;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Edge {
    Top,
    Bottom,
    Left,
    Right,
}

impl Edge {
    pub(super) const ALL: [Self; 4] = [Self::Top, Self::Bottom, Self::Left, Self::Right];

    /// Returns the axis along which the edge runs: 0 for the top and bottom, and 1 for the sides.
    pub(super) fn axis(self) -> usize {
        usize::from(matches!(self, Self::Left | Self::Right))
    }
}

/// A part of the rim, as ranges of cells along the edges. Ranges on the same edge never overlap or touch.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct RimPart(Vec<(Edge, Range<i64>)>);

impl RimPart {
    fn add(&mut self, edge: Edge, mut cells: Range<i64>) {
        if self.0.iter().any(|(own, held)| *own == edge && held.start <= cells.start && cells.end <= held.end) {
            return;
        }
        self.0.retain(|(own, held)| {
            let touches = *own == edge && held.start <= cells.end && cells.start <= held.end;
            if touches {
                cells = cells.start.min(held.start)..cells.end.max(held.end);
            }
            !touches
        });
        self.0.push((edge, cells));
    }

    /// Returns the index of the range on `edge` that contains `cell`, or `None` if no range does.
    pub(super) fn position(&self, edge: Edge, cell: [i64; 2]) -> Option<usize> {
        self.0.iter().position(|(own, cells)| *own == edge && cells.contains(&cell[edge.axis()]))
    }

    /// For each range of `inner`, yields the index of the range in `self` that contains it. All of `inner` must lie
    /// within `self`.
    pub(super) fn holders_of(&self, inner: &Self) -> impl Iterator<Item = usize> {
        inner.0.iter().flat_map(|(edge, cells)| self.position(*edge, [cells.start; 2]))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Rim {
    pub(super) glued: GluedGrid,
    /// The number of columns that the rule reads on each side of a cell. It reads one row above and one below.
    pub(super) reach: i64,
}

impl Rim {
    fn sides(self) -> [i64; 2] {
        [self.glued.grid.width, self.glued.grid.height].map(i64::from)
    }

    pub(super) fn sections(self) -> usize {
        self.glued.grid.width.max(self.glued.grid.height).div_ceil(SEGMENT as u32) as usize
    }

    pub(super) fn section(self, nth: usize) -> RimPart {
        let (mut section, start) = (RimPart::default(), nth as i64 * SEGMENT);
        for edge in [Edge::Top, Edge::Right] {
            let cells = start..self.sides()[edge.axis()].min(start + SEGMENT);
            if !cells.is_empty() {
                section.add(edge, cells.clone());
                self.add_glued(&mut section, edge, cells);
            }
        }
        section
    }

    /// Extends a part of the rim with all of the rim that can affect it from `distance` cells away.
    pub(super) fn with_surroundings(self, mut part: RimPart, distance: i64) -> RimPart {
        for _ in 0..distance {
            let before = part.clone();
            for (edge, cells) in &before.0 {
                let cells = (cells.start - 1).max(0)..self.sides()[edge.axis()].min(cells.end + 1);
                part.add(*edge, cells.clone());
                let band = self.band(*edge, cells, 2 * distance);
                for touched in self.edges_touched_by(&band) {
                    self.add_glued(&mut part, touched, band.along(touched.axis()));
                }
                for corner in self.corners_beside(&band) {
                    let (holder, cell) = self.corner_source(corner);
                    part.add(holder, cell[holder.axis()]..cell[holder.axis()] + 1);
                }
            }
            if part == before {
                break;
            }
        }
        part
    }

    /// Returns a *band* for each range of `part`: the rectangle that reaches `thickness` cells in from the edge.
    pub(super) fn bands(self, part: &RimPart, thickness: i64) -> Vec<GridArea> {
        part.0.iter().map(|(edge, cells)| self.band(*edge, cells.clone(), thickness)).collect()
    }

    /// Calls `visit` for each *ghost* cell of a band, which is a position within its reach but beyond the grid. The
    /// arguments are the ghost's position, then the edge and the position of the real cell that the ghost copies.
    pub(super) fn for_each_ghost(self, band: &GridArea, mut visit: impl FnMut([i64; 2], Edge, [i64; 2])) {
        for edge in self.edges_touched_by(band) {
            for depth in 1..=[1, self.reach][edge.axis()] {
                for ghost in band.along(edge.axis()).map(|place| self.beyond(edge, place, depth)) {
                    visit(ghost, self.partner(edge), self.glued.source(ghost));
                }
            }
        }
        for corner in self.corners_beside(band) {
            let (edge, cell) = self.corner_source(corner);
            visit(corner, edge, cell);
        }
    }

    fn band(self, edge: Edge, cells: Range<i64>, thickness: i64) -> GridArea {
        let [width, height] = self.sides();
        let (columns, rows) = match edge {
            Edge::Top => (cells, 0..thickness.min(height)),
            Edge::Bottom => (cells, (height - thickness).max(0)..height),
            Edge::Left => (0..thickness.min(width), cells),
            Edge::Right => ((width - thickness).max(0)..width, cells),
        };
        GridArea { columns, rows }
    }

    fn edges_touched_by(self, band: &GridArea) -> impl Iterator<Item = Edge> + use<> {
        let [width, height] = self.sides();
        let touches =
            [band.rows.start == 0, band.rows.end == height, band.columns.start == 0, band.columns.end == width];
        Edge::ALL.into_iter().filter(move |&edge| touches[edge as usize])
    }

    /// For each corner of the grid that `band` includes, yields the positions within reach that lie diagonally beyond
    /// that corner.
    fn corners_beside(self, band: &GridArea) -> impl Iterator<Item = [i64; 2]> + use<> {
        let ([width, height], around) = (self.sides(), band.widened(self.reach));
        let columns = (-self.reach..0).chain(width..width + self.reach);
        let corners = columns.flat_map(move |x| [[x, -1], [x, height]]);
        corners.filter(move |[x, y]| around.columns.contains(x) && around.rows.contains(y))
    }

    /// Returns the real cell that a position diagonally beyond a corner copies, and an edge on which that cell lies.
    fn corner_source(self, corner: [i64; 2]) -> (Edge, [i64; 2]) {
        let cell @ [x, y] = self.glued.source(corner);
        let holder = [y == 0, y == self.sides()[1] - 1, x < self.reach].iter().position(|&holds| holds);
        (holder.map_or(Edge::Right, |nth| Edge::ALL[nth]), cell)
    }

    /// Returns the position `depth` cells outside the grid, at `place` along an edge.
    fn beyond(self, edge: Edge, place: i64, depth: i64) -> [i64; 2] {
        let [width, height] = self.sides();
        [[place, -depth], [place, height - 1 + depth], [-depth, place], [width - 1 + depth, place]][edge as usize]
    }

    /// Returns the edge that `edge` is glued to: an adjacent one on a sphere, and otherwise the opposite one.
    fn partner(self, edge: Edge) -> Edge {
        Edge::ALL[edge as usize ^ if self.glued.gluing == Gluing::Sphere { 2 } else { 1 }]
    }

    /// Adds to `part` the cells that are glued to a range along `edge`. A shifted gluing may wrap them round the end of
    /// the other edge, so the range is halved until each half maps to consecutive cells.
    fn add_glued(self, part: &mut RimPart, edge: Edge, cells: Range<i64>) {
        let partner = self.partner(edge);
        let glued = |place: i64| self.glued.source(self.beyond(edge, place, 1))[partner.axis()];
        let (first, last, steps) = (glued(cells.start), glued(cells.end - 1), cells.end - 1 - cells.start);
        let direction = if steps == 0 { 1 } else { glued(cells.start + 1) - first };
        if direction.abs() == 1 && last - first == direction * steps {
            return part.add(partner, first.min(last)..first.max(last) + 1);
        }
        let middle = cells.start.midpoint(cells.end);
        self.add_glued(part, edge, cells.start..middle);
        self.add_glued(part, edge, middle..cells.end);
    }
}
