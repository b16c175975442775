//! Projections of a plane: the number of cells in each column and in each row. Moving the cells only moves these
//! counts, so they give a fingerprint that does not depend on position. They also pick out the few moves round a torus
//! that could take one phase onto another.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::analysis::objects::{Span, for_each_span};
use crate::cells::Plane;
use crate::cells::bits::members;
use crate::cells::geometry::Point;
use crate::error::Result;
use crate::memory::Budget;
use crate::world::World;

/// The limit on occupied groups of 64 lines along an axis, which keeps a projection to a few megabytes.
const MOST_GROUPS: usize = 1 << 13;
/// The most occupied leaves that are projected. A quadtree can repeat its leaves far more often than could be listed.
const MOST_LEAVES: f64 = (1 << 22) as f64;

/// How much a projection records about the cells in each column.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ColumnDetail {
    Count,
    /// Only whether the count is odd, which one XOR of a bitmap's words gives for 64 columns at once.
    Parity,
}

/// The position and cell count of each occupied column, or of each occupied row, in order of position.
#[derive(Hash)]
pub(super) struct Projection(Vec<(i64, u32)>);

impl Projection {
    /// Projects a plane onto the x axis and the y axis. Positions count from `origin`, which for a bitmap must be the
    /// corner of its grid. A projection that would be too large is `None`.
    pub(super) fn of(plane: &Plane, origin: &Point, detail: ColumnDetail, budget: Budget) -> Result<[Option<Self>; 2]> {
        let [mut columns, mut rows] = [LineCounts::default(), LineCounts::default()];
        if let Some(bitmap) = plane.as_bitmap() {
            let mut parities = vec![0; if detail == ColumnDetail::Parity { bitmap.stride() } else { 0 }];
            for y in 0..bitmap.grid().height as usize {
                let row = bitmap.row(y);
                if row.iter().fold(0, |any, word| any | word) == 0 {
                    continue;
                }
                rows.add(y as i64, row.iter().map(|word| word.count_ones()).sum());
                match detail {
                    ColumnDetail::Count => columns.add_row(row),
                    ColumnDetail::Parity => parities.iter_mut().zip(row).for_each(|(parity, word)| *parity ^= word),
                }
            }
            columns.add_row(&parities);
        } else {
            let tree = plane.to_tree(budget)?;
            if tree.occupied_leaves() > MOST_LEAVES {
                return Ok([None, None]);
            }
            for_each_span(&tree, origin, |Span { x, y, bits }| {
                let moved = u128::from(bits) << (x & 63);
                columns.add_word(x >> 6, moved as u64);
                columns.add_word((x >> 6) + 1, (moved >> 64) as u64);
                rows.add(y, bits.count_ones());
                Ok(())
            })?;
        }
        Ok([columns.finish(if detail == ColumnDetail::Parity { 1 } else { u32::MAX }), rows.finish(u32::MAX)])
    }

    /// Returns the longest run of empty lines between two occupied ones.
    pub(super) fn widest_gap(&self) -> u64 {
        self.0.windows(2).map(|pair| pair[1].0.abs_diff(pair[0].0) - 1).max().unwrap_or(0)
    }

    /// Returns a hash that stays the same when the lines move round a torus whose side has this length.
    pub(super) fn hash_round(&self, side: i64) -> u64 {
        let steps = self.steps(side);
        // Each hash is squared to mix it before it is summed. FxHash is nearly linear and the distances always add up
        // to `side`, so a plain sum would hardly depend on them.
        let hash = |pair| {
            let square = u128::from(FxBuildHasher.hash_one(pair)).pow(2);
            square as u64 ^ (square >> 64) as u64
        };
        steps.iter().zip(steps.iter().cycle().skip(1)).map(hash).fold(0, u64::wrapping_add)
    }

    /// Keeps only the `shifts` that take these lines onto `other`'s, round a torus whose side has this length.
    pub(super) fn keep_shifts_onto(&self, other: &Self, side: i64, shifts: &mut Vec<i64>) {
        let Some(&(first, _)) = self.0.first().filter(|_| self.0.len() == other.0.len()) else {
            return shifts.retain(|_| self.0.len() == other.0.len());
        };
        let (ours, theirs) = (self.steps(side), other.steps(side));
        shifts.retain(|shift| {
            let line = other.0.binary_search_by_key(&(first + shift).rem_euclid(side), |&(line, _)| line);
            line.is_ok_and(|at| ours.split_at(ours.len() - at) == (&theirs[at..], &theirs[..at]))
        });
    }

    /// Lists each occupied line's cell count with the distance to the next occupied line round the torus.
    fn steps(&self, side: i64) -> Vec<[u32; 2]> {
        let step =
            |(&(line, count), &(next, _)): (&(i64, u32), &(i64, u32))| [count, (next - line).rem_euclid(side) as u32];
        self.0.iter().zip(self.0.iter().cycle().skip(1)).map(step).collect()
    }
}

/// The cell counts of a projection that is being built, in groups of 64 lines.
#[derive(Default)]
struct LineCounts(FxHashMap<i64, [u32; 64]>);

impl LineCounts {
    /// Returns the counts of the 64 lines from `64 * group`, or `None` once there are too many groups.
    fn group(&mut self, group: i64) -> Option<&mut [u32; 64]> {
        (self.0.len() <= MOST_GROUPS).then(|| self.0.entry(group).or_insert([0; 64]))
    }

    fn add(&mut self, line: i64, count: u32) {
        if let Some(counts) = self.group(line >> 6) {
            counts[(line & 63) as usize] += count;
        }
    }

    /// Adds a cell to each line of a group whose bit is set.
    fn add_word(&mut self, group: i64, bits: u64) {
        if let Some(counts) = (bits != 0).then(|| self.group(group)).flatten() {
            members(bits).for_each(|bit| counts[bit] += 1);
        }
    }

    fn add_row(&mut self, row: &[u64]) {
        (0..).zip(row).for_each(|(group, &bits)| self.add_word(group, bits));
    }

    /// Builds the projection from the bits of each count that are in `mask`. Returns `None` if there are too many
    /// groups.
    fn finish(self, mask: u32) -> Option<Projection> {
        let mut groups: Vec<_> = self.0.iter().collect();
        groups.sort_unstable_by_key(|(group, _)| **group);
        let lines =
            groups.into_iter().flat_map(|(group, counts)| (64 * group..).zip(counts.iter().map(|count| count & mask)));
        (self.0.len() <= MOST_GROUPS).then(|| Projection(lines.filter(|&(_, count)| count > 0).collect()))
    }
}

/// Returns the longest run of empty columns or rows between the live cells of an infinite world, or `u64::MAX` if there
/// are too many lines to list.
pub(in crate::analysis) fn widest_gap(world: &World, budget: Budget) -> Result<u64> {
    let origin = world.cells().live.bounds(budget)?.map(|bounds| bounds.first()).unwrap_or_default();
    let projections = Projection::of(&world.cells().live, &origin, ColumnDetail::Count, budget)?;
    Ok(projections.iter().map(|lines| lines.as_ref().map_or(u64::MAX, Projection::widest_gap)).max().unwrap_or(0))
}
