//! Lines up a file's cells with the blocks of a Margolus rule, or with the triangles of a triangular rule.
//!
//! LifeViewer ignores the parity of an RLE file's position and generation. It takes the top-left cell of the pattern
//! for the corner of a block, or for a triangle that points down, and starts with the rule's even step. Files are read
//! here in the same way, and written so that this way of reading them is right.

use num_bigint::BigUint;

use crate::cells::geometry::{Parity, Point};
use crate::rule::Rule;
use crate::world::{Spec, Topology};

/// Where, when and under which rule a pattern starts.
pub(super) struct PatternStart {
    pub(super) corner: Point,
    pub(super) generation: BigUint,
    pub(super) spec: Spec,
}

impl PatternStart {
    /// Takes the start that a file states, and returns the nearest from which the cells run as they do in LifeViewer.
    /// The corner moves right or down by at most one cell.
    pub(super) fn aligned(mut self) -> Self {
        let Some(mut parity) = self.spec.aligned_parity(&self.generation) else { return self };
        // In an odd generation, blocks start at odd coordinates. Moving a pattern there would change its distance from
        // the edges, so on a grid it is the generation that gives way, unless the pattern is there already.
        if parity.x && self.corner.parity() != parity && self.spec.topology != Topology::Unbounded {
            (self.generation, parity) = (self.generation - 1u32, Parity::default());
        }
        if self.generation.bit(0) {
            self.spec.rule = self.spec.rule.with_steps_exchanged();
        }
        Self { corner: self.corner.plus(&Point::new(1, 1)).rounded_down_to(parity), ..self }
    }
}

/// What decides where LifeViewer puts the cells of an RLE file.
pub(super) struct ViewerPlacement {
    /// The position of the top-left cell, as the file gives it or as it is centred on the file's grid.
    pub(super) stated: Point,
    /// The width and height of the cells as they are written.
    pub(super) size: [u64; 2],
    pub(super) has_grid: bool,
}

impl ViewerPlacement {
    /// The cell from which the positions of a script's pastes count, if the file's top-left cell is put at `corner`.
    ///
    /// LifeViewer counts them from the corner that the cells would have if they were centred. On the plane the stated
    /// position counts from there too, but on a grid it counts from the middle. The cells, but not the pastes, are then
    /// moved right and down to even coordinates for triangles, or left and up to odd ones for blocks.
    pub(super) fn script_origin(self, corner: &Point, rule: Rule) -> Point {
        let half = Point::new(self.size[0] / 2, self.size[1] / 2);
        let mut in_viewer = if self.has_grid { self.stated } else { self.stated.minus(&half) };
        if rule.is_triangular() {
            in_viewer = in_viewer.plus(&Point::new(1, 1)).rounded_down_to(Parity::default());
        } else if rule.has_blocks() {
            in_viewer = in_viewer.rounded_down_to(Parity { x: true, y: true });
        }
        corner.minus(&in_viewer).minus(&half)
    }
}
