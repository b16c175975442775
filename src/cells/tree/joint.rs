//! Reads the trees of several planes as one tree, to count or convert states. Each cell then has a *code*, which is
//! made of one bit from each plane.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::HashTable;
use num_bigint::BigUint;
use rustc_hash::FxBuildHasher;

use super::builder::TreeBuilder;
use super::measure::BigCount;
use super::quadtree::Quadtree;
use super::shifted::{Quad, ShiftedTree};
use super::square::{BLANK_LEAF, Id, LEAF_LEVEL, LEAF_SIDE, Leaf, RootSquare, leaf_population};
use crate::error::Result;
use crate::memory::{Budget, Lease};

/// Groups the cells of a 32 by 32 square by their code, which is made of one bit from each plane. `leaves` has the
/// square's leaf in each plane. `found` is called once for each non-zero code that occurs, with a mask of its cells.
pub(crate) fn for_each_code(leaves: &[Leaf], found: &mut impl FnMut(u16, &Leaf)) {
    fn split(leaves: &[Leaf], cells: &Leaf, code: u16, found: &mut impl FnMut(u16, &Leaf)) {
        match leaves {
            _ if *cells == BLANK_LEAF => {}
            [] if code == 0 => {}
            [] => found(code, cells),
            [lower @ .., highest] => {
                split(lower, &std::array::from_fn(|y| cells[y] & !highest[y]), 2 * code, found);
                split(lower, &std::array::from_fn(|y| cells[y] & highest[y]), 2 * code + 1, found);
            }
        }
    }
    split(leaves, &[u32::MAX; LEAF_SIDE], 0, found);
}

struct JointSquare {
    level: u32,
    /// The indices of the quarters in [`JointTree::squares`]. They are all 0 for a leaf.
    quarters: [u32; 4],
}

/// The trees of several bit planes, read together as one tree. Each of its squares is a combination of the squares that
/// the planes have at one place, and each distinct combination is listed once.
pub(crate) struct JointTree<'a> {
    trees: Vec<ShiftedTree<'a>>,
    root_square: RootSquare,
    /// The distinct squares. The first is the empty one, each comes after its quarters, and the last is the root.
    squares: Vec<JointSquare>,
    /// The contents of the squares. For each entry of `squares` in order, it has one [`Quad`] for each plane, which
    /// identifies that plane's cells in the square.
    quads: Vec<Quad>,
    lease: Lease,
}

/// Working storage that is needed only while a [`JointTree`] is being built.
struct JointTraversal {
    /// A hash table for finding a square that has already been added. Each entry has the square's index and its hash,
    /// so that growing the table does not read the squares again.
    known: HashTable<(u32, u32)>,
    /// The contents of the squares that the recursion is adding, and of their quarters. Each square takes one [`Quad`]
    /// for each plane.
    stack: Vec<Quad>,
}

impl<'a> JointTree<'a> {
    pub(crate) fn new(trees: &'a [Arc<Quadtree>], budget: Budget) -> Result<Self> {
        let root_square = RootSquare::shared_by(trees.iter().map(|tree| &**tree))?;
        let trees: Vec<_> = trees.iter().map(|tree| ShiftedTree::new(tree, &root_square)).collect();
        let mut traversal =
            JointTraversal { known: HashTable::new(), stack: trees.iter().map(ShiftedTree::root).collect() };
        let (empty, quads) = (JointSquare { level: LEAF_LEVEL, quarters: [0; 4] }, vec![Quad::default(); trees.len()]);
        let mut joint = Self { trees, root_square, squares: vec![empty], quads, lease: budget.lease() };
        joint.add(0, joint.root_square.level, &mut traversal).map(|_| joint)
    }

    /// Adds a square and, recursively, its quarters, unless an equal square is already listed. Returns its index. The
    /// square is given as one [`Quad`] for each plane, on the traversal's stack from position `start`.
    fn add(&mut self, start: usize, level: u32, traversal: &mut JointTraversal) -> Result<u32> {
        let (planes, top) = (self.trees.len(), traversal.stack.len());
        let quads = &traversal.stack[start..start + planes];
        if quads.iter().all(|quad| quad.is_blank()) {
            return Ok(0);
        }
        let (hash, spread) =
            (FxBuildHasher.hash_one((quads, level)) as u32, |hash: u32| u64::from(hash) << 32 | u64::from(hash));
        let is_same = |&(index, known): &(u32, u32)| {
            known == hash && self.quads_of(index as usize) == quads && self.squares[index as usize].level == level
        };
        if let Some(&(index, _)) = traversal.known.find(spread(hash), is_same) {
            return Ok(index);
        }
        let mut quarters = [0; 4];
        if level > LEAF_LEVEL {
            traversal.stack.resize(top + 4 * planes, Quad::default());
            for (plane, tree) in self.trees.iter().enumerate() {
                for (at, quad) in tree.quarters(traversal.stack[start + plane], level).into_iter().enumerate() {
                    traversal.stack[top + at * planes + plane] = quad;
                }
            }
            for (at, quarter) in quarters.iter_mut().enumerate() {
                *quarter = self.add(top + at * planes, level - 1, traversal)?;
            }
            traversal.stack.truncate(top);
        }
        let index = u32::try_from(self.squares.len()).map_err(|_| self.lease.budget().exhausted())?;
        self.squares.push(JointSquare { level, quarters });
        self.quads.extend_from_slice(&traversal.stack[start..start + planes]);
        traversal.known.insert_unique(spread(hash), (index, hash), |&(_, hash)| spread(hash));
        self.lease.grow_to(2 * (size_of_val(&self.squares[..]) + size_of_val(&self.quads[..])) as u64)?;
        Ok(index)
    }

    fn quads_of(&self, index: usize) -> &[Quad] {
        &self.quads[index * self.trees.len()..][..self.trees.len()]
    }

    fn leaves(&self, index: usize) -> Vec<Leaf> {
        self.trees.iter().zip(self.quads_of(index)).map(|(tree, &quad)| tree.leaf(quad)).collect()
    }

    /// Counts the cells that have each code other than 0.
    pub(crate) fn counts(&self) -> BTreeMap<u16, BigUint> {
        let (mut counts, mut occurrences) =
            (BTreeMap::<u16, BigUint>::new(), vec![BigCount::default(); self.squares.len() - 1]);
        occurrences.push(BigCount::Small(1));
        for (index, square) in self.squares.iter().enumerate().skip(1).rev() {
            let times = occurrences.pop().unwrap_or_default();
            if square.level > LEAF_LEVEL {
                for &quarter in square.quarters.iter().filter(|&&quarter| quarter != 0) {
                    occurrences[quarter as usize] = std::mem::take(&mut occurrences[quarter as usize]).plus(&times);
                }
            } else {
                let times = times.into_big();
                for_each_code(&self.leaves(index), &mut |code, cells| {
                    *counts.entry(code).or_default() += &times * leaf_population(cells);
                });
            }
        }
        counts
    }

    /// Builds one new tree for each of `planes` planes, with each cell's code mapped by `recode`. Code 0 stays 0.
    pub(crate) fn recoded(&self, planes: usize, mut recode: impl FnMut(u16) -> u16) -> Result<Vec<Quadtree>> {
        let mut builders: Vec<_> =
            (0..planes).map(|_| (TreeBuilder::new(self.lease.budget()), Vec::<Id>::new())).collect();
        for (index, square) in self.squares.iter().enumerate() {
            let mut leaves = vec![BLANK_LEAF; planes];
            if square.level == LEAF_LEVEL {
                for_each_code(&self.leaves(index), &mut |code, cells| {
                    let code = recode(code);
                    for (_, leaf) in leaves.iter_mut().enumerate().filter(|(plane, _)| code >> plane & 1 == 1) {
                        leaf.iter_mut().zip(cells).for_each(|(row, cells)| *row |= cells);
                    }
                });
            }
            for ((builder, ids), leaf) in builders.iter_mut().zip(&leaves) {
                ids.push(match square.level {
                    LEAF_LEVEL => builder.leaf(leaf)?,
                    _ => builder.node(square.quarters.map(|quarter| ids[quarter as usize]))?,
                });
            }
        }
        Ok(builders
            .into_iter()
            .map(|(builder, ids)| builder.finish(ids[ids.len() - 1], self.root_square.clone()))
            .collect())
    }
}
