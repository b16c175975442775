//! Where the recursion ends: four leaves, stepped as one block.

use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};

use super::leaf::{BYTE_LEVEL, LeafFormat};
use super::store::{LeafQuads, Store};
use crate::cells::tree::{BLANK_LEAF, LEAF_LEVEL, LEAF_SIDE, Leaf};
use crate::circuit::sweep::{Block, BlockStep, Blocks, Prefetch, RowLayout, Sweeper};
use crate::rule::{DecisionTree, Family, Rule, TreeLevel};

/// The side of a leaf of bytes. With 8, Golly's machines under rule tables took a third to twice as long again.
const BYTE_SIDE: usize = 1 << BYTE_LEVEL;

/// For rules whose logic is many times as long as Life's. A row of a leaf is then a byte, and a plane is a word.
const SMALL_LEVEL: u32 = 3;
const SMALL_SIDE: usize = 1 << SMALL_LEVEL;

/// The states of a leaf, or its obstacles.
type ByteLayer = [[u8; BYTE_SIDE]; BYTE_SIDE];
type ByteBlock = [[u8; 2 * BYTE_SIDE]; 2 * BYTE_SIDE];

pub(super) enum BaseCase {
    Sweeps(Arc<Sweeper>),
    /// Machines under rule tables repeat so much that small leaves pay, even where the table has sweeps.
    Lookups(Arc<DecisionTree>),
}

impl BaseCase {
    pub(super) fn new(rule: Rule, level: Level) -> Self {
        match rule.family() {
            Family::Tree(definition) => Self::Lookups(definition.tree()),
            Family::Binary(_) | Family::Generations { .. } | Family::Extended { .. } => {
                Self::Sweeps(Sweeper::of(rule, level).expect("these families are logic"))
            }
            Family::Range(_) => unreachable!("a long range is never planned for hashlife"),
        }
    }

    pub(super) fn leaf_format(&self, rule: Rule, has_obstacles: bool) -> LeafFormat {
        let level = match self {
            Self::Lookups(_) => BYTE_LEVEL,
            Self::Sweeps(_) if rule.capabilities().has_small_hashlife_leaves => SMALL_LEVEL,
            Self::Sweeps(_) => LEAF_LEVEL,
        };
        LeafFormat::new(level, rule.planes(), has_obstacles)
    }

    /// Writes the central leaf of each quad after `generations`: their number, and whether an alternating rule starts
    /// with its odd step. If the format has changes, a leaf of those follows each.
    pub(super) fn solve(&self, store: &Store, quads: LeafQuads, generations: (usize, bool), centres: &mut [u64]) {
        match self {
            Self::Sweeps(sweeper) if store.format.level == SMALL_LEVEL => {
                Blocks::with(|blocks| sweep_small(sweeper, blocks, (store, quads), generations, centres))
            }
            Self::Sweeps(sweeper) => Blocks::with(
                |blocks| dispatch!(sweeper.level(), simd => sweep((simd, sweeper), blocks, (store, quads), generations, centres)),
            ),
            Self::Lookups(tree) => {
                for (quad, centre) in centres.chunks_exact_mut(store.leaves.items.key_words()).enumerate() {
                    let leaves = [0, 1, 2, 3].map(|quarter| bytemuck::cast_slice(quads.leaf(quad, quarter)));
                    look_up(tree, leaves, generations.0, bytemuck::cast_slice_mut(centre));
                }
            }
        }
    }
}

#[inline(always)]
fn sweep<S: Simd>(
    (simd, sweeper): (S, &Sweeper),
    blocks: &mut Blocks,
    (store, quads): (&Store, LeafQuads),
    generations: (usize, bool),
    centres: &mut [u64],
) {
    let (planes, centres): (_, &mut [Leaf]) = (store.format.planes(), bytemuck::cast_slice_mut(centres));
    let results = store.format.results(generations.0);
    let (stride, finds_changes) = (results * planes, results > 1);
    for (quads, centres) in quads.chunks(sweeper.lanes()).zip(centres.chunks_mut(sweeper.lanes() * stride)) {
        for plane in 0..planes {
            for (block, quad) in blocks.plane(sweeper, plane).iter_mut().zip(0..quads.len()) {
                for (rows, first) in block.as_chunks_mut().0.iter_mut().zip([0, 2]) {
                    let (west, east) = (
                        bytemuck::cast_slice(quads.leaf(quad, first)),
                        bytemuck::cast_slice(quads.leaf(quad, first + 1)),
                    );
                    join(&west[plane], &east[plane], rows);
                }
            }
        }
        if generations.0 > 0 {
            let step = BlockStep::of_centres(quads.len(), store.format.has_obstacles, generations.0, generations.1);
            blocks.step(simd, sweeper, &BlockStep { finds_changes, ..step });
        }
        for plane in 0..planes {
            for (lane, block) in blocks.plane(sweeper, plane)[..quads.len()].iter().enumerate() {
                keep_middle(block, &mut centres[lane * stride + plane]);
            }
        }
        if finds_changes {
            for (block, leaves) in blocks.plane(sweeper, sweeper.planes() + 1).iter().zip(centres.chunks_mut(stride)) {
                keep_middle(block, &mut leaves[planes]);
                leaves[planes + 1..].fill(BLANK_LEAF);
            }
        }
    }
}

/// Four blocks share each lane.
fn sweep_small(
    sweeper: &Sweeper,
    blocks: &mut Blocks,
    (store, quads): (&Store, LeafQuads),
    (generations, is_odd): (usize, bool),
    centres: &mut [u64],
) {
    const MARGIN: usize = SMALL_SIDE / 2;
    let LeafFormat { state_planes, has_obstacles, .. } = store.format;
    let (words, across, top) = (store.leaves.items.key_words(), 4 * sweeper.lanes(), MARGIN - generations);
    let (sweeps, rows) = (sweeper.sweeps(RowLayout::Blocks, has_obstacles, is_odd), SMALL_SIDE + 2 * generations);
    let (cells, blocked) = blocks.rows(sweeper, 2 * SMALL_SIDE);
    for (quads, centres) in quads.chunks(across).zip(centres.chunks_mut(across * words)) {
        for plane in 0..store.format.planes() {
            let (target, stride): (&mut [u16], _) = match plane < state_planes {
                true => (&mut bytemuck::cast_slice_mut(cells)[plane * across..], state_planes * across),
                false => (bytemuck::cast_slice_mut(blocked), across),
            };
            for nth in 0..quads.len() {
                let [nw, ne, sw, se] = [0, 1, 2, 3].map(|quarter| quads.leaf(nth, quarter)[plane].to_le_bytes());
                for y in 0..SMALL_SIDE {
                    target[y * stride + nth] = u16::from_le_bytes([nw[y], ne[y]]);
                    target[(SMALL_SIDE + y) * stride + nth] = u16::from_le_bytes([sw[y], se[y]]);
                }
            }
        }
        let cells = &mut cells[top * state_planes * sweeper.lanes()..];
        for done in 0..generations {
            sweeps.step(cells, rows, &blocked[top * sweeper.lanes()..], done, Prefetch::default());
        }
        sweeper.record_work(generations * rows);
        for plane in 0..store.format.planes() {
            let (source, stride): (&[u16], _) = match plane < state_planes {
                true => (&bytemuck::cast_slice(cells)[plane * across..], state_planes * across),
                false => (&bytemuck::cast_slice(blocked)[MARGIN * across..], across),
            };
            for (nth, centre) in centres.chunks_mut(words).enumerate() {
                centre[plane] = u64::from_le_bytes(std::array::from_fn(|y| (source[y * stride + nth] >> MARGIN) as u8));
            }
        }
    }
}

#[inline(always)]
fn join(west: &Leaf, east: &Leaf, rows: &mut [u64; LEAF_SIDE]) {
    let (west, east) = (*west, *east);
    for y in 0..LEAF_SIDE {
        rows[y] = u64::from(west[y]) | u64::from(east[y]) << LEAF_SIDE;
    }
}

#[inline(always)]
fn keep_middle(block: &Block, leaf: &mut Leaf) {
    let mut rows = [0; LEAF_SIDE];
    for y in 0..LEAF_SIDE {
        rows[y] = (block[LEAF_SIDE / 2 + y] >> (LEAF_SIDE / 2)) as u32;
    }
    *leaf = rows;
}

#[inline(always)]
fn look_up(tree: &DecisionTree, leaves: [&[ByteLayer]; 4], generations: usize, centre: &mut [ByteLayer]) {
    let mut layers = [ByteBlock::default(); 2];
    for (layer, rows) in layers.iter_mut().enumerate().take(centre.len()) {
        for (y, row) in rows.iter_mut().enumerate() {
            *row = bytemuck::cast([0, 1].map(|east| leaves[y / BYTE_SIDE * 2 + east][layer][y % BYTE_SIDE]));
        }
    }
    let [cells, blocked] = &mut layers;
    if generations > 1 {
        step_middle::<{ BYTE_SIDE + 2 }>(tree, cells, blocked);
    }
    if generations > 0 {
        step_middle::<BYTE_SIDE>(tree, cells, blocked);
    }
    for (own, rows) in centre.iter_mut().zip(&layers) {
        for (part, row) in own.iter_mut().zip(&rows[BYTE_SIDE / 2..]) {
            part.copy_from_slice(&row[BYTE_SIDE / 2..][..BYTE_SIDE]);
        }
    }
}

/// All the cells of a square go down each level of the tree together, so that their loads overlap.
#[inline(always)]
fn step_middle<const SIDE: usize>(tree: &DecisionTree, cells: &mut ByteBlock, blocked: &ByteBlock) {
    const STRIDE: usize = 2 * BYTE_SIDE;
    let (first, mut nodes) = (BYTE_SIDE - SIDE / 2, [[0u32; SIDE]; SIDE]);
    for TreeLevel { place, entries } in &tree.levels {
        let corner = (first - 1 + place / 3) * STRIDE + first - 1 + place % 3;
        let seen = &cells.as_flattened()[corner..][..(SIDE - 1) * STRIDE + SIDE];
        for y in 0..SIDE {
            for x in 0..SIDE {
                nodes[y][x] = entries[nodes[y][x] as usize + usize::from(seen[y * STRIDE + x])];
            }
        }
    }
    for y in 0..SIDE {
        for x in 0..SIDE {
            cells[first + y][first + x] = nodes[y][x] as u8 & blocked[first + y][first + x].wrapping_sub(1);
        }
    }
}
