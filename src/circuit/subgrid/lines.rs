//! Cuts a large neighbourhood into straight lines of equal weight.
//!
//! The sum along a line is the difference of two running sums in its direction, however long it is. A solid shape has
//! as many lines as rows. But its count differs from that of the cell above only by its upper and lower outlines, and
//! those of a square, a diamond or a hexagon are a few lines. So their cost does not grow with the range.

use crate::rule::RangeRule;

/// The steps of the running sums: right, down, and down each diagonal.
pub(super) const DIRECTIONS: [[i32; 2]; 4] = [[1, 0], [0, 1], [1, 1], [-1, 1]];

#[derive(Debug)]
pub(super) struct WeightedLine {
    /// Among the [`DIRECTIONS`].
    pub(super) direction: usize,
    /// The offsets of the cell before its first, and of its last.
    pub(super) ends: [[i32; 2]; 2],
    pub(super) weight: i32,
}

pub(super) struct LineSum {
    pub(super) lines: Vec<WeightedLine>,
    /// Whether the count of the cell above is to be added.
    pub(super) is_incremental: bool,
    /// What the cell itself has been given beyond its weight, so that it is no hole in the lines.
    pub(super) centre_excess: i32,
}

impl LineSum {
    pub(super) fn of(rule: &RangeRule, is_odd: bool) -> Self {
        let extent = rule.reach() as i32 + 1;
        let ways = [(0, false), (0, true), (1, false), (1, true)].map(|(centre_excess, is_incremental)| {
            let weight = |dx, dy| rule.weight(dx, dy, is_odd) + if [dx, dy] == [0, 0] { centre_excess } else { 0 };
            let lines = cut(extent, |dx, dy| weight(dx, dy) - if is_incremental { weight(dx, dy + 1) } else { 0 });
            Self { lines, is_incremental, centre_excess }
        });
        ways.into_iter().min_by_key(|way| way.lines.len()).expect("there are four")
    }
}

/// Takes the longest lines first, from weights that lie within `extent` of the centre.
fn cut(extent: i32, weight: impl Fn(i32, i32) -> i32) -> Vec<WeightedLine> {
    let side = 2 * extent + 3;
    let index = |[x, y]: [i32; 2]| ((y + extent + 1) * side + x + extent + 1) as usize;
    let (mut weights, mut cells, mut lines) = (vec![0; (side * side) as usize], Vec::new(), Vec::new());
    for cell in (-extent..=extent).flat_map(|y| (-extent..=extent).map(move |x| [x, y])) {
        weights[index(cell)] = weight(cell[0], cell[1]);
        cells.extend((weights[index(cell)] != 0).then_some(cell));
    }
    for shortest in (0..=side.ilog2()).rev().map(|exponent| 1 << exponent) {
        for (direction, [across, down]) in DIRECTIONS.into_iter().enumerate() {
            for &[x, y] in &cells {
                let (along, weight) = (|steps: i32| [x + steps * across, y + steps * down], weights[index([x, y])]);
                if weight == 0 || weights[index(along(-1))] == weight {
                    continue;
                }
                let length = (0..).take_while(|&steps| weights[index(along(steps))] == weight).count() as i32;
                if length >= shortest {
                    (0..length).for_each(|steps| weights[index(along(steps))] = 0);
                    lines.push(WeightedLine { direction, ends: [along(-1), along(length - 1)], weight });
                }
            }
        }
        cells.retain(|&cell| weights[index(cell)] != 0);
    }
    lines
}

#[test]
fn squares_diamonds_and_hexagons_take_as_few_lines_at_any_range() {
    for shape in ["M", "N", "H", "+", "X"] {
        let lines =
            |range: u32| match format!("R{range},C0,S2,B3,N{shape}").parse::<crate::rule::Rule>().unwrap().family() {
                crate::rule::Family::Range(rule) => LineSum::of(rule, false).lines.len(),
                _ => unreachable!(),
            };
        assert!([7, 30, 200].into_iter().all(|range| lines(range) <= 6), "{shape}");
    }
}
