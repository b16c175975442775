//! The base case of Hashlife's recursion: a *quad* of four leaves is stepped directly as one block, and its central
//! leaf is kept.

use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};

use super::items::ItemKind;
use super::leaf::{BYTE_LEVEL, LeafFormat};
use super::store::LeafQuads;
use crate::cells::tree::{BLANK_LEAF, LEAF_LEVEL, LEAF_SIDE, Leaf};
use crate::circuit::sweep::{Block, BlockStep, Blocks, Prefetch, RowLayout, Sweeper};
use crate::rule::{DecisionTree, Family, Rule, TreeLevel};

/// The side of a leaf that has a byte for each cell. A side of 8 makes Golly's machines under rule tables take at least
/// a third longer.
const BYTE_SIDE: usize = 1 << BYTE_LEVEL;

/// The level of the 8 by 8 leaves for rules whose logic is many times as long as Life's. A row of such a leaf is one
/// byte, and a plane is one word.
const SMALL_LEVEL: u32 = 3;
const SMALL_SIDE: usize = 1 << SMALL_LEVEL;

/// One plane of a leaf of bytes, which holds either its cells' states or its obstacles.
type BytePlane = [[u8; BYTE_SIDE]; BYTE_SIDE];
type ByteBlock = [[u8; 2 * BYTE_SIDE]; 2 * BYTE_SIDE];

/// Quads (squares of 2 by 2 leaves) that are all to be stepped by the same number of generations.
#[derive(Clone, Copy)]
pub(super) struct QuadBatch<'a> {
    pub(super) format: LeafFormat,
    pub(super) quads: LeafQuads<'a>,
    pub(super) generations: usize,
    /// Whether an alternating rule starts with its odd step.
    pub(super) is_odd: bool,
}

pub(super) enum BaseCase {
    /// Runs the rule's logic on bit planes, with SIMD.
    Sweeps(Arc<Sweeper>),
    /// Looks each cell up in a rule table's decision tree. This is used even for a table that is small enough to be
    /// bit-sliced logic, because the patterns built under rule tables repeat so much that small leaves are quicker.
    Lookups(Arc<DecisionTree>),
}

impl BaseCase {
    pub(super) fn new(rule: Rule, level: Level) -> Self {
        match rule.family() {
            Family::Tree(definition) => Self::Lookups(definition.tree()),
            Family::Binary(_)
            | Family::Generations { .. }
            | Family::Extended { .. }
            | Family::Alternating(_)
            | Family::Margolus(_)
            | Family::Triangular(_) => Self::Sweeps(Sweeper::of(rule, level).expect("these families are logic")),
            Family::Range(_) => unreachable!("a long range is never planned for hashlife"),
        }
    }

    pub(super) fn leaf_format(&self, rule: Rule, has_obstacles: bool) -> LeafFormat {
        let level = match self {
            Self::Lookups(_) => BYTE_LEVEL,
            Self::Sweeps(_) if rule.capabilities().has_small_hashlife_leaves => SMALL_LEVEL,
            Self::Sweeps(_) => LEAF_LEVEL,
        };
        LeafFormat::new(level, rule.planes(), rule.reach(), has_obstacles)
    }

    /// Steps each quad (square of 2 by 2 leaves) of a batch, and writes its central leaf to `centres`. If
    /// `format.has_changes` is set and any generations are made, each centre is followed by a leaf of the cells that
    /// changed on the way.
    pub(super) fn solve(&self, batch: QuadBatch, centres: &mut [u64]) {
        let QuadBatch { format, quads, generations, .. } = batch;
        match self {
            Self::Sweeps(sweeper) if format.level == SMALL_LEVEL => {
                Blocks::with(|blocks| sweep_small(sweeper, blocks, batch, centres))
            }
            Self::Sweeps(sweeper) => {
                Blocks::with(|blocks| dispatch!(sweeper.level(), simd => sweep(simd, sweeper, blocks, batch, centres)))
            }
            Self::Lookups(tree) => {
                for (quad, centre) in centres.chunks_exact_mut(format.key_words()).enumerate() {
                    let leaves = [0, 1, 2, 3].map(|quarter| bytemuck::cast_slice(quads.leaf(quad, quarter)));
                    look_up(tree, leaves, generations, bytemuck::cast_slice_mut(centre));
                }
            }
        }
    }
}

/// Solves quads of 32 by 32 leaves, as many at once as a vector has lanes.
#[inline(always)]
fn sweep<S: Simd>(simd: S, sweeper: &Sweeper, blocks: &mut Blocks, batch: QuadBatch, centres: &mut [u64]) {
    let QuadBatch { format, quads, generations, is_odd } = batch;
    let (planes, centres): (_, &mut [Leaf]) = (format.planes(), bytemuck::cast_slice_mut(centres));
    let results = format.results(generations);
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
        if generations > 0 {
            let step = BlockStep::of_centres(quads.len(), format.has_obstacles, generations, is_odd);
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

/// Solves quads of 8 by 8 leaves. A quad is 16 cells wide, so four of them share each 64-bit lane.
fn sweep_small(sweeper: &Sweeper, blocks: &mut Blocks, batch: QuadBatch, centres: &mut [u64]) {
    let QuadBatch { format, quads, generations, is_odd } = batch;
    const MARGIN: usize = SMALL_SIDE / 2;
    let LeafFormat { state_planes, has_obstacles, .. } = format;
    let (words, across, top) = (format.key_words(), 4 * sweeper.lanes(), MARGIN - generations);
    let (sweeps, rows) =
        (sweeper.sweeps(RowLayout::Blocks, has_obstacles, is_odd, Default::default()), SMALL_SIDE + 2 * generations);
    let (cells, blocked) = blocks.rows(sweeper, 2 * SMALL_SIDE);
    for (quads, centres) in quads.chunks(across).zip(centres.chunks_mut(across * words)) {
        for plane in 0..format.planes() {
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
        for plane in 0..format.planes() {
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

/// Solves one quad of leaves of bytes, for at most two generations.
#[inline(always)]
fn look_up(tree: &DecisionTree, leaves: [&[BytePlane]; 4], generations: usize, centre: &mut [BytePlane]) {
    let mut planes = [ByteBlock::default(); 2];
    for (plane, rows) in planes.iter_mut().enumerate().take(centre.len()) {
        for (y, row) in rows.iter_mut().enumerate() {
            *row = bytemuck::cast([0, 1].map(|east| leaves[y / BYTE_SIDE * 2 + east][plane][y % BYTE_SIDE]));
        }
    }
    let [cells, blocked] = &mut planes;
    if generations > 1 {
        step_middle::<{ BYTE_SIDE + 2 }>(tree, cells, blocked);
    }
    if generations > 0 {
        step_middle::<BYTE_SIDE>(tree, cells, blocked);
    }
    for (own, rows) in centre.iter_mut().zip(&planes) {
        for (part, row) in own.iter_mut().zip(&rows[BYTE_SIDE / 2..]) {
            part.copy_from_slice(&row[BYTE_SIDE / 2..][..BYTE_SIDE]);
        }
    }
}

/// Steps the central `SIDE` by `SIDE` cells of a block of bytes by one generation. All of those cells go down each
/// level of the decision tree together, so that their loads overlap.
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
