//! Tests of ranges that are too long for the per-cell stepper, against sums along each row of the neighbourhood.

use super::*;

/// Returns the first and the last column of the row `dy` of a neighbourhood, whose shape is named as in a rule string.
fn row_of(shape: char, range: i64, dy: i64) -> [i64; 2] {
    match shape {
        'M' => [-range, range],
        'N' => [dy.abs() - range, range - dy.abs()],
        'H' => [(dy - range).max(-range), (dy + range).min(range)],
        _ => [-1, 1].map(|sign| sign * (range * range - dy * dy).isqrt()),
    }
}

/// Makes cells with solid, empty and speckled parts, so that neighbour counts are as far apart and as steep as they can
/// be.
fn patchwork(width: i64, height: i64) -> CellSet {
    let mut random = fastrand::Rng::with_seed(1);
    let cells = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    cells.filter(|&(x, y)| if 8 * y < height { random.bool() } else { 5 * x < 2 * width }).collect()
}

fn check_range(shape: char, range: i64, [width, height]: [i64; 2], wraps: bool) {
    /// Only one cell in this many is compared.
    const SPACING: usize = 37;
    let cells = patchwork(width, height);
    // `sums` holds, for each row, the number of live cells before each column from `-range` on.
    let mut sums = vec![vec![0]; height as usize];
    for (y, x) in (0..height).flat_map(|y| (-range..width + range).map(move |x| (y, x))) {
        let row = &mut sums[y as usize];
        let is_live = cells.contains(&(if wraps { x.rem_euclid(width) } else { x }, y));
        row.push(row[row.len() - 1] + i64::from(is_live));
    }
    let count = |(x, y): (i64, i64)| {
        let along = |dy: i64| {
            let row = sums.get(if wraps { (y + dy).rem_euclid(height) } else { y + dy } as usize)?;
            let [first, last] = row_of(shape, range, dy).map(|dx| (x + dx + range) as usize);
            Some(row[last + 1] - row[first])
        };
        (-range..=range).filter_map(along).sum::<i64>() - i64::from(cells.contains(&(x, y)))
    };
    let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).step_by(SPACING);
    let counts: Vec<_> = places.map(|place| (place, count(place))).collect();
    let mut sorted: Vec<_> = counts.iter().map(|&(_, count)| count).filter(|&count| count > 0).collect();
    sorted.sort_unstable();
    let [a, b, c, d] = [1, 3, 5, 7].map(|eighths| sorted[sorted.len() * eighths / 8]);
    let rule: Rule = format!("R{range},C2,S{b}-{d},B{a}-{c},N{shape}").parse().unwrap();
    let placed = |(x, y): (i64, i64)| (x - width / 2, y - height / 2);
    let world = World::new(rule, topology(grid(width as u64, height as u64), wraps));
    let world = world.with_cells(cells.iter().copied().map(placed)).unwrap();
    for setup in setups(EngineKind::Cpu) {
        let found = cells_after(&world, 1, &setup).live;
        for &(place, count) in &counts {
            let lives = if cells.contains(&place) { b..=d } else { a..=c }.contains(&count);
            assert_eq!(found.contains(&placed(place)), lives, "{rule} at {place:?} with {:?}", setup.simd);
        }
    }
}

#[test]
fn outlines_are_exact_where_counts_pass_16_bits() {
    check_range('M', 130, [700, 270], true);
    check_range('N', 200, [1010, 410], true);
    check_range('H', 160, [830, 330], false);
}

#[test]
fn the_longest_range_is_exact() {
    check_range('M', 500, [1003, 1000], true);
}

#[test]
fn a_large_disc_is_exact() {
    check_range('2', 150, [780, 310], true);
}

#[test]
fn outlines_are_exact_across_strips() {
    for (shape, wraps) in [('M', false), ('N', true), ('H', true)] {
        check_range(shape, 23, [2500, 90], wraps);
    }
}

#[test]
fn little_memory_for_many_threads_changes_no_cell() {
    let rule: Rule = "R120,C2,S12000-24000,B15000-19000,NC".parse().unwrap();
    for (topology, engine) in
        [(Topology::Torus(grid(700, 1500)), EngineKind::Cpu), (Topology::Unbounded, EngineKind::Tiles)]
    {
        let world = soup(rule, topology, grid(700, 1500), 0.0, 3);
        let tight = Setup { threads: std::num::NonZero::new(32), budget: Budget::new(4 << 20), ..setup(engine) };
        let expected = cells_after(&world, 1, &setup(engine));
        assert!(!expected.live.is_empty() && cells_after(&world, 1, &tight) == expected, "{engine}");
    }
}
