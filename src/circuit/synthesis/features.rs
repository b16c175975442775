//! The signals in which rules are commonly stated, such as neighbour counts. A first circuit is built from them.

use super::network::{Literal, Network};

/// Adds gates that count the live cells among `places`, a mask of the 3 by 3 neighbourhood. Returns the count's binary
/// digits, lowest first. If two carries go into the fours digit, their OR, which says that the count is at least 4, is
/// among the results too. The cells of each row are added first, so that kernels can share the row's sum.
pub(super) fn counts(network: &mut Network, places: u16) -> Vec<Literal> {
    let mut digits: [Vec<Literal>; 5] = Default::default();
    for row in [0, 2, 1] {
        let cells = [0, 2, 1].map(|column| 3 * row + column).into_iter().filter(|place| places >> (8 - place) & 1 == 1);
        let (low, high) = add(network, &cells.map(Literal::cell).collect::<Vec<_>>());
        digits[0].push(low);
        digits[1].push(high);
    }
    let mut signals = Vec::new();
    for digit in 0..4 {
        digits[digit].retain(|&bit| bit != Literal::FALSE);
        while digits[digit].len() > 1 {
            let taken: Vec<_> = digits[digit].drain(..digits[digit].len().min(3)).collect();
            let (low, high) = add(network, &taken);
            digits[digit].push(low);
            digits[digit + 1].push(high);
        }
        signals.extend(&digits[digit]);
        if digit == 1
            && let [first, second] = digits[2][..]
        {
            signals.push(network.or(first, second));
        }
    }
    signals
}

/// Adds up to three bits, and returns the low and the high digit of the sum.
fn add(network: &mut Network, bits: &[Literal]) -> (Literal, Literal) {
    bits.iter().fold((Literal::FALSE, Literal::FALSE), |(low, high), &bit| {
        let carry = network.and(low, bit);
        (network.xor(low, bit), network.xor(high, carry))
    })
}

/// Adds signals that no rotation or reflection changes. Together with the centre, they tell all of Hensel's letters
/// apart.
pub(super) fn invariants(network: &mut Network) -> Vec<Literal> {
    let [nw, n, ne, w, _, e, sw, s, se] = std::array::from_fn(Literal::cell);
    let mut signals = ring(network, [[n, s], [w, e]]);
    signals.extend(ring(network, [[nw, se], [ne, sw]]));
    signals.extend(contacts(network, [[n, nw, ne], [s, sw, se], [w, nw, sw], [e, ne, se]]));
    signals.extend(contacts(network, [[nw, n, w], [ne, n, e], [sw, s, w], [se, s, e]]));
    signals
}

/// Adds signals about the four edge cells or the four corners, which are given as opposite pairs. The signals tell how
/// many are live, and whether two live ones are opposite.
fn ring(network: &mut Network, pairs: [[Literal; 2]; 2]) -> Vec<Literal> {
    let one = pairs.map(|[first, second]| network.xor(first, second));
    let both = pairs.map(|[first, second]| network.and(first, second));
    let either = pairs.map(|[first, second]| network.or(first, second));
    let mut signals = Vec::new();
    for [first, second] in [one, both, either] {
        signals.extend([network.xor(first, second), network.and(first, second), network.or(first, second)]);
    }
    signals
}

/// Adds signals that describe how four of the neighbours touch the others. Each entry of `cells` is a neighbour, and
/// the two next to it on the ring of eight. The signals tell whether any live one of the four has no, one or two live
/// cells next to it, whether an odd number have one, and whether any dead one lies between two live cells.
fn contacts(network: &mut Network, cells: [[Literal; 3]; 4]) -> Vec<Literal> {
    let mut signals = [Literal::FALSE; 5];
    for [cell, first, second] in cells {
        let beside = [network.xor(first, second), network.and(first, second), network.or(first, second)];
        let [one, both] = [0, 1].map(|kind| network.and(cell, beside[kind]));
        let (gap, alone) = (network.and(!cell, beside[1]), network.and(cell, !beside[2]));
        signals[0] = network.xor(signals[0], one);
        for (signal, part) in signals[1..].iter_mut().zip([one, both, gap, alone]) {
            *signal = network.or(*signal, part);
        }
    }
    signals.into()
}
