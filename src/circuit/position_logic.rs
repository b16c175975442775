//! Logic for the rules under which a cell's neighbours depend on whether its x and y are odd: Margolus and triangular
//! rules.
//!
//! The parities are inputs of the logic like any other. A kernel nearly always knows them when it is compiled, and
//! passes constants. Where a word holds every fourth cell, as on a graphics card and in a wide strip, they are all
//! ones or all zeros, and the netlist then drops every gate that chooses between two cases.

use super::logic::Bits;
use crate::rule::{BlockTable, NeighbourCounts, TriangleNeighbours};

/// The position of the upper cell of a pair. Each field is set for the cells in which that coordinate is odd.
#[derive(Clone, Copy)]
pub(super) struct OddCoordinates<B> {
    pub(super) x: B,
    pub(super) y: B,
}

/// The logic of one step of a Margolus or triangular rule.
pub(super) enum PositionLogic {
    /// `is_odd` says whether the blocks start at odd coordinates.
    Blocks {
        table: BlockTable,
        is_odd: bool,
    },
    Triangles {
        neighbours: TriangleNeighbours,
        counts: NeighbourCounts,
    },
}

impl PositionLogic {
    /// The number of columns that the logic reads on each side of a cell.
    pub(super) fn reach(&self) -> usize {
        match self {
            Self::Blocks { .. } => 1,
            Self::Triangles { neighbours, .. } => neighbours.reach() as usize,
        }
    }

    /// Says whether each of two cells, one above the other, is live next. `live` gives the cells in one of the four
    /// rows that surround and include them, at an offset to the right.
    pub(super) fn next_pair<B: Bits>(&self, live: &dyn Fn(usize, isize) -> B, odd: OddCoordinates<B>) -> [B; 2] {
        [(1, odd.y), (2, odd.y.not())].map(|(row, y)| {
            let live = |down: isize, across| live(usize::wrapping_add_signed(row, down), across);
            match *self {
                Self::Blocks { table, is_odd } => {
                    let start = y.constant(is_odd);
                    next_in_block(table, live, odd.x.xor(start), y.xor(start))
                }
                Self::Triangles { neighbours, counts } => next_triangle(neighbours, counts, live, odd.x.xor(y)),
            }
        })
    }
}

/// Steps cells under a Margolus rule. `is_right` and `is_lower` say where each lies in its block.
fn next_in_block<B: Bits>(table: BlockTable, live: impl Fn(isize, isize) -> B, is_right: B, is_lower: B) -> B {
    let beside = |down: isize| is_right.select(live(down, -1), live(down, 1));
    // The inputs are named from the cell's own point of view. So if the rule is its own mirror image, the left and the
    // right cells have the same gates, and nothing has to choose between them.
    let block =
        [live(0, 0), beside(0), is_lower.select(live(-1, 0), live(1, 0)), is_lower.select(beside(-1), beside(1))];
    let [top_left, top_right, bottom_left, bottom_right] = [0, 1, 2, 3].map(|corner: usize| {
        let as_written = |seen: usize| (0..4).fold(0, |block, cell| block | (seen >> cell & 1) << (cell ^ corner));
        function_of(&block, |seen| Some(table[as_written(seen)] >> corner & 1 == 1))
    });
    is_lower.select(is_right.select(bottom_right, bottom_left), is_right.select(top_right, top_left))
}

/// Steps triangles, by counting each one together with its neighbours. `points_up` says which have their base below.
fn next_triangle<B: Bits>(
    neighbours: TriangleNeighbours,
    counts: NeighbourCounts,
    live: impl Fn(isize, isize) -> B,
    points_up: B,
) -> B {
    /// The middle three columns and the outer two are summed apart, so that the cells above and below share the sums.
    const GROUPS: [u8; 2] = [0b01110, 0b10001];
    const CENTRE: u8 = 0b00100;
    let TriangleNeighbours { base, own, apex, .. } = neighbours;
    let sum = |down: isize, columns: u8| {
        let cells = (-2..=2).filter(|across| columns >> (across + 2) & 1 == 1).map(|across| live(down, across));
        total(vec![cells.collect()])
    };
    let mut digits = vec![Vec::new(); 2];
    let mut add = |sum: Vec<B>| digits.iter_mut().zip(sum).for_each(|(digit, bit)| digit.push(bit));
    for group in GROUPS {
        for (down, columns) in [(-1, base & apex), (0, own | CENTRE), (1, base & apex)] {
            add(sum(down, columns & group));
        }
        for (is_below, columns) in [(points_up, base & !apex), (points_up.not(), apex & !base)] {
            let pairs = sum(1, columns & group).into_iter().zip(sum(-1, columns & group));
            add(pairs.map(|(below, above)| is_below.select(below, above)).collect());
        }
    }
    let most = neighbours.count() as usize;
    let mut inputs = total(digits);
    inputs.truncate((most + 1).ilog2() as usize + 1);
    inputs.insert(0, live(0, 0));
    function_of(&inputs, |case| {
        let count = (case >> 1).checked_sub(case & 1).filter(|&count| count <= most)?;
        Some([counts.birth, counts.survival][case & 1] >> count & 1 == 1)
    })
}

/// Adds bits up, and returns the binary digits of the sum from the lowest. Each bit of `digits[n]` is worth 2^n.
fn total<B: Bits>(mut digits: Vec<Vec<B>>) -> Vec<B> {
    let (mut sum, mut carries) = (Vec::new(), Vec::new());
    digits.reverse();
    loop {
        let mut bits = digits.pop().unwrap_or_default();
        bits.append(&mut carries);
        let Some((&(mut low), rest)) = bits.split_first() else { return sum };
        for others in rest.chunks(2) {
            let carry;
            (low, carry) = match *others {
                [second, third] => low.add(second, third),
                _ => (low.xor(others[0]), low.and(others[0])),
            };
            carries.push(carry);
        }
        sum.push(low);
    }
}

/// Builds a function of up to five inputs. `value` is given a number with a bit for each input, from the lowest, and
/// returns `None` if that case cannot occur.
fn function_of<B: Bits>(inputs: &[B], value: impl Fn(usize) -> Option<bool>) -> B {
    let cases_of = |wanted| (0..1 << inputs.len()).fold(0, |set, case| set | u32::from(value(case) == wanted) << case);
    decomposed(inputs, cases_of(Some(true)), cases_of(Some(false)), inputs[0].constant(false)).0
}

/// Builds a function that holds in the cases `ones` and not in the cases `zeros`, which have a bit for each case.
/// Returns it with all the cases in which it holds.
///
/// This is Davio's expansion by the last input: the function for when that is clear, XOR the change when it is set.
fn decomposed<B: Bits>(inputs: &[B], ones: u32, zeros: u32, nothing: B) -> (B, u32) {
    let all = u32::MAX >> (32 - (1 << inputs.len()));
    let (Some((&last, rest)), 1.., 1..) = (inputs.split_last(), ones, zeros) else {
        return if ones == 0 { (nothing, 0) } else { (nothing.not(), all) };
    };
    let half = 1 << rest.len();
    let [[clear_ones, set_ones], [clear_zeros, set_zeros]] = [ones, zeros].map(|set| [set & all >> half, set >> half]);
    let build = |ones: u32, zeros: u32| decomposed(rest, ones, zeros, nothing);
    if (clear_ones | set_ones) & (clear_zeros | set_zeros) == 0 {
        let (either, cases) = build(clear_ones | set_ones, clear_zeros | set_zeros);
        return (either, cases | cases << half);
    }
    if (clear_ones | set_zeros) & (clear_zeros | set_ones) == 0 {
        let (clear, cases) = build(clear_ones | set_zeros, clear_zeros | set_ones);
        return (clear.xor(last), cases | !cases << half & all);
    }
    let (clear, cases) = build(clear_ones, clear_zeros);
    match (set_ones, set_zeros) {
        (0, _) => (clear.and_not(last), cases),
        (_, 0) => (clear.or(last), cases | all << half & all),
        _ => {
            let (change, changed) = build(set_ones & !cases | set_zeros & cases, set_ones & cases | set_zeros & !cases);
            (clear.xor(last.and(change)), cases | (cases ^ changed) << half)
        }
    }
}
