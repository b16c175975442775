//! The trees of several planes seen as one, in which each cell has a *code*: a bit from each plane.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::builder::TreeBuilder;
use super::quadtree::Quadtree;
use super::root_square::RootSquare;
use super::shifted::{Quad, ShiftedTree};
use super::square::{BLANK_LEAF, Id, LEAF_LEVEL, LEAF_SIDE, Leaf, leaf_population};
use crate::error::Result;
use crate::memory::{Budget, Lease};

/// Calls `found` with each code but 0 that occurs in some leaves, one from each plane, and the cells that have it.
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

enum JointSquare {
    /// One from each plane.
    Leaves(Vec<Quad>),
    /// By index.
    Quarters([usize; 4]),
}

pub(crate) struct JointTree<'a> {
    trees: Vec<ShiftedTree<'a>>,
    root_square: RootSquare,
    /// The first is empty, a square comes after its quarters, and the last is the root.
    squares: Vec<JointSquare>,
    lease: Lease,
}

impl<'a> JointTree<'a> {
    pub(crate) fn new(trees: &'a [Arc<Quadtree>], budget: Budget) -> Result<Self> {
        let root_square = RootSquare::shared_by(trees.iter().map(|tree| &**tree))?;
        let trees: Vec<_> = trees.iter().map(|tree| ShiftedTree::new(tree, &root_square)).collect();
        let (root, level) = (trees.iter().map(ShiftedTree::root).collect(), root_square.level);
        let mut joint =
            Self { trees, root_square, squares: vec![JointSquare::Leaves(Vec::new())], lease: budget.lease() };
        joint.add(root, level, &mut FxHashMap::default()).map(|_| joint)
    }

    fn add(&mut self, quads: Vec<Quad>, level: u32, known: &mut FxHashMap<(Vec<Quad>, u32), usize>) -> Result<usize> {
        if quads.iter().all(|quad| quad.is_blank()) {
            return Ok(0);
        }
        let key = (quads, level);
        if let Some(&index) = known.get(&key) {
            return Ok(index);
        }
        let square = if level == LEAF_LEVEL {
            JointSquare::Leaves(key.0.clone())
        } else {
            let split: Vec<_> = self.trees.iter().zip(&key.0).map(|(tree, &quad)| tree.quarters(quad, level)).collect();
            let mut quarters = [0; 4];
            for (at, quarter) in quarters.iter_mut().enumerate() {
                *quarter = self.add(split.iter().map(|all| all[at]).collect(), level - 1, known)?;
            }
            JointSquare::Quarters(quarters)
        };
        self.squares.push(square);
        self.lease.grow_to((self.squares.len() * 2 * (size_of::<JointSquare>() + size_of_val(&key.0[..]))) as u64)?;
        known.insert(key, self.squares.len() - 1);
        Ok(self.squares.len() - 1)
    }

    fn leaves(&self, quads: &[Quad]) -> Vec<Leaf> {
        self.trees.iter().zip(quads).map(|(tree, &quad)| tree.leaf(quad)).collect()
    }

    /// How many cells have each code but 0.
    pub(crate) fn counts(&self) -> BTreeMap<u16, BigUint> {
        let (mut counts, mut occurrences) =
            (BTreeMap::<u16, BigUint>::new(), vec![BigUint::ZERO; self.squares.len() - 1]);
        occurrences.push(1u32.into());
        for square in self.squares[1..].iter().rev() {
            let times = occurrences.pop().unwrap_or_default();
            match square {
                JointSquare::Quarters(quarters) => quarters.iter().for_each(|&quarter| occurrences[quarter] += &times),
                JointSquare::Leaves(quads) => for_each_code(&self.leaves(quads), &mut |code, cells| {
                    *counts.entry(code).or_default() += &times * leaf_population(cells);
                }),
            }
        }
        counts
    }

    /// So many planes, in which each cell has the code that `recode` gives for its present one. 0 stays 0.
    pub(crate) fn recoded(&self, planes: usize, mut recode: impl FnMut(u16) -> u16) -> Result<Vec<Quadtree>> {
        let mut builders: Vec<_> =
            (0..planes).map(|_| (TreeBuilder::new(self.lease.budget()), Vec::<Id>::new())).collect();
        for square in &self.squares {
            let mut leaves = vec![BLANK_LEAF; planes];
            if let JointSquare::Leaves(quads) = square {
                for_each_code(&self.leaves(quads), &mut |code, cells| {
                    let code = recode(code);
                    for (_, leaf) in leaves.iter_mut().enumerate().filter(|(plane, _)| code >> plane & 1 == 1) {
                        leaf.iter_mut().zip(cells).for_each(|(row, cells)| *row |= cells);
                    }
                });
            }
            for ((builder, ids), leaf) in builders.iter_mut().zip(&leaves) {
                ids.push(match square {
                    JointSquare::Leaves(_) => builder.leaf(leaf)?,
                    JointSquare::Quarters(quarters) => builder.node(quarters.map(|quarter| ids[quarter]))?,
                });
            }
        }
        Ok(builders
            .into_iter()
            .map(|(builder, ids)| builder.finish(ids[ids.len() - 1], self.root_square.clone()))
            .collect())
    }
}
