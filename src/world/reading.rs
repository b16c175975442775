//! Reads a world's cells: one, a rectangle of them as bytes, or all of them against another world's.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::spec::Spec;
use super::state::World;
use crate::cells::geometry::Point;
use crate::cells::{Plane, Planes, Rect, cell_bytes};
use crate::error::Result;
use crate::memory::{self, Budget};
use crate::platform::parallel::*;
use crate::rule::Rule;

impl World {
    /// The state of one cell. An obstacle reads as 0, but under an Investigator rule it is state 5.
    ///
    /// The coordinates wrap round a plain torus or a tube. Beyond any other edge they are an error.
    ///
    /// ```
    /// let torus = lifescope::World::default().with_cells([(1, 2)])?.with_topology("T8,8".parse()?)?;
    /// assert_eq!([torus.state(1, 2)?, torus.state(2, 1)?, torus.state(9, -6)?], [1, 0, 1]);
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn state(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> Result<u8> {
        let (cell, mut state) = (Rect::new(Point::new(x, y), 1, 1), [0]);
        self.topology().require_held(&cell)?;
        self.read_band(&self.topology().original(&cell.first()), &mut state, 0..1, 1);
        Ok(state[0])
    }

    /// The [states](Self::state) of an area, row by row from the top. It is refused before it is allocated if it
    /// would take over half of the machine's memory.
    ///
    /// The area must fit on the world. It may lie across the seam of a plain torus or a tube.
    ///
    /// ```
    /// let world = lifescope::World::default().with_cells([(1, 0), (2, 1)])?;
    /// assert_eq!(world.states(&lifescope::Rect::try_new(0, 0, 3, 2)?)?, [0, 1, 0, 0, 0, 1]);
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn states(&self, area: &Rect) -> Result<Vec<u8>> {
        /// Enough cells for a task to be worth handing out, and enough rows to use the whole of each leaf.
        const BAND_CELLS: usize = 1 << 18;
        const LEAST_BAND_ROWS: usize = 64;
        self.topology().require_held(area)?;
        let count = |number: &BigInt| number.to_usize().unwrap_or(usize::MAX);
        let (width, cells) = (count(&area.width), count(&(&area.width * &area.height)));
        Budget::default().require(cells as u64, format_args!("a byte for each cell of {}", area.described()))?;
        let (mut states, band_rows) = (memory::zeroed(cells)?, (BAND_CELLS / width).max(LEAST_BAND_ROWS));
        for (part, offset) in self.topology().parts_of(area) {
            let (inset, corner) = (part.first().minus(&area.first()), part.first().plus(&offset));
            let columns = count(&inset.x)..count(&inset.x) + count(&part.width);
            let rows = &mut states[count(&inset.y) * width..][..count(&part.height) * width];
            rows.par_chunks_mut(band_rows.saturating_mul(width)).enumerate().for_each(|(band, rows)| {
                self.read_band(&corner.plus(&Point::new(0, band * band_rows)), rows, columns.clone(), width);
            });
        }
        Ok(states)
    }

    /// Writes the states from `corner` on into some `columns` of zeroed rows that are `width` bytes apart.
    fn read_band(&self, corner: &Point, states: &mut [u8], columns: std::ops::Range<usize>, width: usize) {
        let (rule, stride) = (self.rule(), columns.len().div_ceil(64));
        let length = stride * (states.len() / width);
        let read = |layer: &Plane| {
            let mut words = vec![0; if layer.is_blank() { 0 } else { length }];
            if !words.is_empty() {
                layer.read_rows(corner, &mut words, stride);
            }
            words
        };
        let mut add = |words: &[u64], weight: u8| {
            for (row, words) in states.chunks_mut(width).zip(words.chunks(stride)) {
                cell_bytes::add_weights(&mut row[columns.clone()], words, weight);
            }
        };
        let obstacles = read(&self.cells().obstacles);
        add(&obstacles, rule.obstacle_state());
        // Under every code, a state is the sum of what each of its bits would mean alone.
        for (bit, plane) in self.cells().states().enumerate() {
            let mut words = read(plane);
            words.iter_mut().zip(&obstacles).for_each(|(word, obstacles)| *word &= !obstacles);
            add(&words, rule.state_code().decode(1 << bit));
        }
    }

    /// The obstacles, as the live cells of a Life world with the same topology, to be read or edited like any other.
    ///
    /// ```
    /// let world = lifescope::World::default().with_obstacles([(4, 4)])?;
    /// assert_eq!([world.state(4, 4)?, world.obstacles()?.state(4, 4)?], [0, 1]);
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn obstacles(&self) -> Result<World> {
        let cells = Planes::new(self.cells().obstacles.clone(), Plane::default());
        World::from_cells(Spec { rule: Rule::default(), topology: self.topology() }, &cells, Budget::default())
    }

    /// Whether the two have the same rule, topology, states and obstacles, in the same places. The generation counts
    /// only under a B0 rule whose background flashes, and there only its parity.
    ///
    /// ```
    /// let blinker = lifescope::World::default().with_cells([(0, 0), (1, 0), (2, 0)])?;
    /// assert!(blinker.advanced(2u32)?.is_same_pattern(&blinker)?);
    /// assert!(!blinker.moved(1, 0)?.is_same_pattern(&blinker)?);
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn is_same_pattern(&self, other: &World) -> Result<bool> {
        let is_in_phase = !self.rule().alternates() || self.generation().bit(0) == other.generation().bit(0);
        if self.spec() != other.spec() || !is_in_phase {
            return Ok(false);
        }
        let budget = Budget::default();
        let pairs = self.cells().to_disjoint(budget)?.zip(other.cells().to_disjoint(budget)?);
        Ok(pairs.try_map(|(ours, theirs)| ours.is_same(&theirs, budget))?.iter().all(|&is_same| is_same))
    }
}
