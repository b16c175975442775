//! Builds the tree of one bit plane from the numbered squares of a macrocell file.
//!
//! Most lines of a file are squares smaller than a leaf, and any later line may refer to any of them. Keeping all their
//! cells would take several times the memory of the tree. So once such a square has been used in a larger one, only its
//! position within that one is kept.

use crate::cells::tree::{BLANK_LEAF, LEAF_LEVEL, LEAF_SIDE, Quadtree, RootSquare, TreeBuilder};
use crate::error::Result;
use crate::memory::{Budget, Lease};

/// The rows of a square smaller than a leaf.
pub(super) type SmallSquare = [u16; LEAF_SIDE / 2];

/// Where to find the cells of the square that one line of the file defines. The meaning depends on the square's size:
///
/// - For a square of 32 by 32 cells or more, it is the square's `Id` in the tree.
/// - For a smaller square, it is 0 if the square is empty, and otherwise an index into `PlaneReader::unused`.
/// - Once a smaller square has been used as a quarter, it is [`INSIDE`] plus `line << 2 | quarter`, where `line` is the
///   number of the line that used it.
type LineEntry = u32;
/// The flag on a [`LineEntry`] whose square's cells must be looked up inside a larger square.
const INSIDE: u32 = 1 << 31;

pub(super) struct PlaneReader {
    /// The entry of each line, by its number. The list ends at the last square that has cells in this plane.
    entries: Vec<LineEntry>,
    /// The cells of the squares smaller than a leaf that no later line has used as a quarter yet. The first is the
    /// empty square.
    unused: Vec<SmallSquare>,
    /// The indices in `unused` that are free to be reused.
    free: Vec<u32>,
    tree: TreeBuilder,
    lease: Lease,
}

impl PlaneReader {
    pub(super) fn new(budget: Budget) -> Self {
        let (unused, tree) = (vec![SmallSquare::default()], TreeBuilder::new(budget));
        Self { entries: Vec::new(), unused, free: Vec::new(), tree, lease: budget.lease() }
    }

    pub(super) fn add_small(&mut self, number: u32, rows: SmallSquare) -> Result<()> {
        if rows == SmallSquare::default() {
            return Ok(());
        }
        let place = self.free.pop().unwrap_or_else(|| {
            self.unused.push(rows);
            self.unused.len() as u32 - 1
        });
        self.unused[place as usize] = rows;
        self.set(number, place)
    }

    /// Adds line `number`, a square of `level`, given the line numbers of its quarters.
    pub(super) fn add_node(&mut self, number: u32, level: u32, quarters: [u32; 4]) -> Result<()> {
        if self.entries.is_empty() {
            return Ok(());
        }
        let entries = quarters.map(|quarter| self.entry(quarter));
        if entries == [0; 4] {
            return Ok(());
        }
        if level > LEAF_LEVEL {
            let id = self.tree.node(bytemuck::cast(entries))?;
            return self.set(number, bytemuck::cast(id));
        }
        let (mut rows, half) = (BLANK_LEAF, 1 << (level - 1));
        for (at, quarter) in quarters.into_iter().enumerate() {
            self.copy_cells(quarter, level - 1, &mut rows[at / 2 * half..], at % 2 * half);
        }
        for (at, quarter) in quarters.into_iter().enumerate() {
            let entry = self.entry(quarter);
            if entry != 0 && entry & INSIDE == 0 && number < INSIDE >> 2 {
                self.free.push(entry);
                self.entries[quarter as usize] = INSIDE | number << 2 | at as u32;
            }
        }
        if level < LEAF_LEVEL {
            return self.add_small(number, std::array::from_fn(|y| rows[y] as u16));
        }
        let id = self.tree.leaf(&rows)?;
        self.set(number, bytemuck::cast(id))
    }

    /// Finishes the tree with the square of line `number` as its root, placed at the corner of `root_square`.
    pub(super) fn finish(mut self, number: u32, level: u32, root_square: RootSquare) -> Result<Quadtree> {
        let mut root = bytemuck::cast(self.entry(number));
        if level < LEAF_LEVEL {
            let mut rows = BLANK_LEAF;
            self.copy_cells(number, level, &mut rows, 0);
            root = self.tree.leaf(&rows)?;
        }
        Ok(self.tree.finish(root, root_square))
    }

    fn entry(&self, number: u32) -> LineEntry {
        self.entries.get(number as usize).copied().unwrap_or(0)
    }

    fn set(&mut self, number: u32, entry: LineEntry) -> Result<()> {
        let bytes =
            number as usize * size_of::<LineEntry>() + size_of_val(&self.unused[..]) + size_of_val(&self.free[..]);
        self.lease.grow_to(bytes as u64)?;
        self.entries.resize(number as usize, 0);
        self.entries.push(entry);
        Ok(())
    }

    /// ORs the cells of line `number`, a square of `level` that is smaller than a leaf, into `rows` from column `left`.
    fn copy_cells(&self, number: u32, level: u32, rows: &mut [u32], left: usize) {
        let (mut entry, mut outer_level, mut x, mut y) = (self.entry(number), level, 0, 0);
        if entry == 0 {
            return;
        }
        while outer_level < LEAF_LEVEL && entry & INSIDE != 0 {
            (x, y) = (x | (entry & 1) << outer_level, y | (entry as usize >> 1 & 1) << outer_level);
            (entry, outer_level) = (self.entry((entry & !INSIDE) >> 2), outer_level + 1);
        }
        let (side, rows) = (1 << level, rows.iter_mut().take(1 << level));
        let placed = |bits: u32| (bits >> x & ((1 << side) - 1)) << left;
        if outer_level == LEAF_LEVEL {
            rows.zip(&self.tree.stored_leaf(bytemuck::cast(entry))[y..]).for_each(|(row, &bits)| *row |= placed(bits));
        } else {
            rows.zip(&self.unused[entry as usize][y..]).for_each(|(row, &bits)| *row |= placed(bits.into()));
        }
    }
}
