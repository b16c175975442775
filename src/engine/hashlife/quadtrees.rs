//! Copies squares between plain quadtrees, which have one tree for each plane, and Hashlife's store, whose leaves hold
//! every plane.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::store::Store;
use super::table::Full;
use crate::cells::Planes;
use crate::cells::tree::{BLANK_LEAF, Id, LEAF_LEVEL, Leaf, Quadtree, RootSquare, TreeBuilder};
use crate::error::Result;
use crate::memory::Budget;
use crate::platform::threads;
use crate::rule::{MOST_STATE_PLANES, StateCode};

/// A square of the store, and the square at the same position in each plane's quadtree.
type SquarePair<const PLANES: usize> = (Id, [Id; PLANES]);
/// A mask's tree, and one of its squares.
type MaskSquare<'a> = (&'a Quadtree, Id);

impl Store {
    /// Returns the square `id` with the cells of `trees` flipped, one tree for each plane. The trees' root square must
    /// cover the same area as `id`.
    pub(super) fn toggled(&mut self, id: Id, trees: &Planes<Arc<Quadtree>>) -> std::result::Result<Id, Full> {
        fn with_planes<const PLANES: usize>(
            store: &mut Store,
            id: Id,
            trees: &[&Quadtree],
        ) -> std::result::Result<Id, Full> {
            let roots = std::array::from_fn(|plane| trees.get(plane).map_or(Id::EMPTY, |tree| tree.root()));
            store.toggled_square::<PLANES>(trees, id, roots, trees[0].root_square().level, &mut FxHashMap::default())
        }
        let trees: Vec<&Quadtree> = trees.iter().map(|tree| &**tree).collect();
        match &trees[..self.format.planes()] {
            trees @ [_] => with_planes::<1>(self, id, trees),
            trees @ ([_, _] | [_, _, _]) => with_planes::<3>(self, id, trees),
            trees => with_planes::<{ MOST_STATE_PLANES + 1 }>(self, id, trees),
        }
    }

    fn toggled_square<const PLANES: usize>(
        &mut self,
        trees: &[&Quadtree],
        ours: Id,
        theirs: [Id; PLANES],
        level: u32,
        memo: &mut FxHashMap<SquarePair<PLANES>, Id>,
    ) -> std::result::Result<Id, Full> {
        if theirs == [Id::EMPTY; PLANES] {
            return Ok(ours);
        }
        if let Some(&known) = memo.get(&(ours, theirs)) {
            return Ok(known);
        }
        threads::give_way_now_and_then();
        let id = if level == LEAF_LEVEL {
            self.toggled_leaf(trees, ours, theirs)?
        } else {
            let mut quarters = self.squares().quarters(ours);
            for (at, quarter) in quarters.iter_mut().enumerate() {
                let part = |plane: usize| trees.get(plane).map_or(Id::EMPTY, |tree| tree.quarters(theirs[plane])[at]);
                *quarter = self.toggled_square(trees, *quarter, std::array::from_fn(part), level - 1, memo)?;
            }
            self.join(quarters)?
        };
        memo.insert((ours, theirs), id);
        Ok(id)
    }

    /// Flips cells in a square as large as a quadtree's leaf. It is not inlined, to keep the stack frames of the
    /// recursion small.
    #[inline(never)]
    fn toggled_leaf<const PLANES: usize>(
        &mut self,
        trees: &[&Quadtree],
        ours: Id,
        theirs: [Id; PLANES],
    ) -> std::result::Result<Id, Full> {
        let mut words = [[0u64; size_of::<Leaf>() / 8]; PLANES];
        let planes: &mut [Leaf] = bytemuck::cast_slice_mut(&mut words[..trees.len()]);
        for (plane, rows) in planes.iter_mut().enumerate() {
            *rows = self.plane_of(ours, plane);
            rows.iter_mut().zip(trees[plane].leaf(theirs[plane])).for_each(|(row, flips)| *row ^= flips);
        }
        if self.format.level < LEAF_LEVEL {
            self.square_of_planes(planes, [0, 0], LEAF_LEVEL)
        } else {
            self.leaves.intern(words[..trees.len()].as_flattened())
        }
    }

    /// Builds a square of `level` out of small leaves, from the part of `planes` whose top left corner is at `left`,
    /// `top`.
    fn square_of_planes(
        &mut self,
        planes: &[Leaf],
        [left, top]: [usize; 2],
        level: u32,
    ) -> std::result::Result<Id, Full> {
        let (side, states) = (1 << level, self.format.state_planes);
        if planes.iter().flat_map(|rows| &rows[top..top + side]).all(|row| row >> left << (32 - side) == 0) {
            return Ok(Id::EMPTY);
        }
        if level > self.format.level {
            let mut quarters = [Id::EMPTY; 4];
            for (at, quarter) in quarters.iter_mut().enumerate() {
                *quarter =
                    self.square_of_planes(planes, [left + at % 2 * side / 2, top + at / 2 * side / 2], level - 1)?;
            }
            return self.join(quarters);
        }
        let mut words = vec![0u64; self.leaves.items.key_words()];
        if !self.format.has_bytes() {
            let rows = planes.iter().flat_map(|rows| &rows[top..top + side]);
            for (bytes, row) in bytemuck::cast_slice_mut::<_, u8>(&mut words).chunks_mut(side / 8).zip(rows) {
                bytes.copy_from_slice(&(row >> left).to_le_bytes()[..side / 8]);
            }
            return self.leaves.intern(&words);
        }
        for (bytes, planes) in bytemuck::cast_slice_mut(&mut words).chunks_mut(side * side).zip(planes.chunks(states)) {
            for (at, byte) in bytes.iter_mut().enumerate() {
                let bit = |rows: &Leaf| (rows[top + at / side] >> (left + at % side) & 1) as u16;
                *byte = StateCode::Occupied.decode(planes.iter().rfold(0, |code, rows| 2 * code + bit(rows)));
            }
        }
        self.leaves.intern(&words)
    }

    /// Returns one plane of a 32 by 32 square of the store, as a quadtree's leaf.
    pub(super) fn plane_of(&self, id: Id, plane: usize) -> Leaf {
        if self.format.level == LEAF_LEVEL {
            return bytemuck::cast(self.leaf_part(id, plane));
        }
        let mut rows = BLANK_LEAF;
        self.add_plane(id, plane, [0, 0], LEAF_LEVEL, &mut rows);
        rows
    }

    /// Returns the words of the `nth` plane of a 32 by 32 leaf. For a smaller leaf `nth` must be 0, and the result
    /// holds all of its planes.
    #[inline]
    fn leaf_part(&self, id: Id, nth: usize) -> [u64; size_of::<Leaf>() / 8] {
        let mut part = [0; _];
        let words = self.squares().leaf_words(id).skip(nth * part.len());
        part.iter_mut().zip(words).for_each(|(word, held)| *word = held);
        part
    }

    /// Draws one plane of a square of small leaves into `rows`, with its top left corner at `left`, `top`.
    fn add_plane(&self, id: Id, plane: usize, [left, top]: [usize; 2], level: u32, rows: &mut Leaf) {
        let (side, states) = (1 << level, self.format.state_planes);
        if id.is_leaf() && !self.format.has_bytes() {
            let words = self.leaf_part(id, 0);
            let bytes = &bytemuck::bytes_of(&words)[plane * side * side / 8..];
            for (row, bytes) in rows[top..top + side].iter_mut().zip(bytes.chunks(side / 8)) {
                *row |= bytes.iter().rfold(0, |bits, &byte| bits << 8 | u32::from(byte)) << left;
            }
        } else if id.is_leaf() {
            let words = self.leaf_part(id, 0);
            let bytes = &bytemuck::bytes_of(&words)[plane / states * side * side..][..side * side];
            for (row, bytes) in rows[top..].iter_mut().zip(bytes.chunks(side)) {
                let bit = |&state: &u8| u32::from(StateCode::Occupied.encode(state)) >> (plane % states) & 1;
                *row |= bytes.iter().rfold(0, |bits, state| 2 * bits + bit(state)) << left;
            }
        } else if !id.is_empty() {
            for (at, quarter) in self.squares().quarters(id).into_iter().enumerate() {
                self.add_plane(quarter, plane, [left + at % 2 * side / 2, top + at / 2 * side / 2], level - 1, rows);
            }
        }
    }

    /// Builds a plain quadtree from `N` squares of the store that cover the same area. `leaf_of` makes each leaf from
    /// their 32 by 32 parts. The tree is empty wherever the first square is, and in each leaf where a `mask` is.
    pub(super) fn export<const N: usize>(
        &self,
        ids: [Id; N],
        root_square: &RootSquare,
        mask: Option<&Arc<Quadtree>>,
        leaf_of: impl Fn([Id; N]) -> Leaf,
        budget: Budget,
    ) -> Result<Arc<Quadtree>> {
        let mask = mask.map(|mask| mask.aligned_to(root_square, budget)).transpose()?;
        let (mask, mut builder) = (mask.as_deref().map(|mask| (mask, mask.root())), TreeBuilder::new(budget));
        let root =
            self.export_square(ids, root_square.level, mask, &leaf_of, &mut builder, &mut FxHashMap::default())?;
        Ok(Arc::new(builder.finish(root, root_square.clone())))
    }

    fn export_square<const N: usize>(
        &self,
        ids: [Id; N],
        level: u32,
        mask: Option<MaskSquare>,
        leaf_of: &impl Fn([Id; N]) -> Leaf,
        builder: &mut TreeBuilder,
        memo: &mut FxHashMap<([Id; N], Id), Id>,
    ) -> Result<Id> {
        if ids[0].is_empty() || mask.is_some_and(|(_, id)| id.is_empty()) {
            return Ok(Id::EMPTY);
        }
        let key = (ids, mask.map_or(Id::EMPTY, |(_, id)| id));
        if let Some(&known) = memo.get(&key) {
            return Ok(known);
        }
        let copy = if level == LEAF_LEVEL {
            builder.leaf(&leaf_of(ids))?
        } else {
            let (theirs, mut quarters) = (ids.map(|id| self.squares().quarters(id)), [Id::EMPTY; 4]);
            for (at, quarter) in quarters.iter_mut().enumerate() {
                let mask = mask.map(|(tree, id)| (tree, tree.quarters(id)[at]));
                *quarter = self.export_square(theirs.map(|all| all[at]), level - 1, mask, leaf_of, builder, memo)?;
            }
            builder.node(quarters)?
        };
        memo.insert(key, copy);
        Ok(copy)
    }
}
