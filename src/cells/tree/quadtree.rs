//! The [`Quadtree`] type and its accessors. The other files in this folder add its operations.

use std::sync::OnceLock;

use super::square::{BLANK_LEAF, Id, LEAF_LEVEL, Leaf, RootSquare};
use crate::cells::geometry::Point;
use crate::error::Result;
use crate::memory::{Budget, Lease};

/// A value for every square of a tree.
#[derive(Clone)]
pub(crate) struct PerSquare<T> {
    leaves: Vec<T>,
    nodes: Vec<T>,
}

impl<T> std::ops::Index<Id> for PerSquare<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: Id) -> &T {
        &(if id.is_leaf() { &self.leaves } else { &self.nodes })[id.index()]
    }
}

/// A set of cells of any size, as a quadtree in which equal squares are shared.
#[derive(Clone)]
pub(crate) struct Quadtree {
    /// The cells of each leaf. The first is the empty leaf.
    pub(super) leaves: Vec<Leaf>,
    /// The quarters of each node. The first is the empty node, and every node comes after its quarters.
    pub(super) nodes: Vec<[Id; 4]>,
    pub(super) root: Id,
    pub(super) root_square: RootSquare,
    pub(super) densities: OnceLock<PerSquare<f32>>,
    /// The tree's size in bytes when it was built. Edits in place append squares, and the growth from this size decides
    /// when the tree is rebuilt.
    pub(super) compact_bytes: u64,
    pub(super) lease: Lease,
}

impl Default for Quadtree {
    fn default() -> Self {
        Self::empty(RootSquare { origin: Point::default(), level: LEAF_LEVEL })
    }
}

impl Quadtree {
    pub(super) fn new(
        mut leaves: Vec<Leaf>,
        mut nodes: Vec<[Id; 4]>,
        root: Id,
        root_square: RootSquare,
        lease: Lease,
    ) -> Self {
        leaves.shrink_to_fit();
        nodes.shrink_to_fit();
        let mut tree = Self { leaves, nodes, root, root_square, densities: OnceLock::new(), compact_bytes: 0, lease };
        tree.compact_bytes = tree.bytes();
        tree.lease.set(tree.compact_bytes);
        tree
    }

    pub(crate) fn empty(root_square: RootSquare) -> Self {
        Self::new(vec![BLANK_LEAF], vec![[Id::EMPTY; 4]], Id::EMPTY, root_square, Budget::UNLIMITED.lease())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.root.is_empty()
    }

    pub(crate) fn root(&self) -> Id {
        self.root
    }

    pub(crate) fn root_square(&self) -> &RootSquare {
        &self.root_square
    }

    #[inline(always)]
    pub(crate) fn leaf(&self, id: Id) -> &Leaf {
        &self.leaves[id.index()]
    }

    #[inline(always)]
    pub(crate) fn quarters(&self, id: Id) -> [Id; 4] {
        self.nodes[id.index()]
    }

    /// The number of leaves that are stored, not counting the empty one.
    pub(crate) fn stored_leaves(&self) -> usize {
        self.leaves.len() - 1
    }

    pub(crate) fn bytes(&self) -> u64 {
        (size_of::<Self>() + size_of_val(self.leaves.as_slice()) + size_of_val(self.nodes.as_slice())) as u64
    }

    pub(crate) fn moved_by(mut self, offset: &Point) -> Self {
        self.root_square.origin = self.root_square.origin.plus(offset);
        self
    }

    /// Computes a value for every stored square: a leaf's from its cells, and a node's from the values of its quarters.
    pub(crate) fn fold<T: Default>(
        &self,
        of_leaf: impl Fn(&Leaf) -> T,
        of_node: impl Fn([&T; 4]) -> T,
    ) -> PerSquare<T> {
        let mut values = PerSquare { leaves: Vec::new(), nodes: vec![T::default()] };
        self.fold_new(&mut values, of_leaf, of_node);
        values
    }

    /// Extends the result of a [`Self::fold`] to the squares that have been appended since it was computed.
    pub(super) fn fold_new<T>(
        &self,
        values: &mut PerSquare<T>,
        of_leaf: impl Fn(&Leaf) -> T,
        of_node: impl Fn([&T; 4]) -> T,
    ) {
        values.leaves.extend(self.leaves[values.leaves.len()..].iter().map(of_leaf));
        values.nodes.reserve(self.nodes.len() - values.nodes.len());
        for quarters in &self.nodes[values.nodes.len()..] {
            let value = of_node(quarters.map(|id| &values[id]));
            values.nodes.push(value);
        }
    }
}

impl RootSquare {
    /// Returns a root square that holds the cells of all the trees. It is made by doubling the root square of the first
    /// tree that has cells, so that this tree's own squares can be reused without shifting them.
    pub(crate) fn shared_by<'a>(trees: impl IntoIterator<Item = &'a Quadtree>) -> Result<RootSquare> {
        let trees: Vec<_> = trees.into_iter().collect();
        let first = trees.iter().position(|tree| !tree.is_empty()).unwrap_or(0);
        let others = trees[first + 1..].iter().filter(|tree| tree.root_square != trees[first].root_square);
        others
            .filter_map(|tree| tree.bounds())
            .try_fold(trees[first].root_square.clone(), |all, cells| all.grown_over(&cells))
    }
}
