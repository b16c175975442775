//! Searches for a short circuit for any two-state rule.
//!
//! A draft is built from signals that rules are stated in: the digits of the neighbour count and, for an isotropic
//! rule, features that tell Hensel's letters apart. Annealing then removes gates. Several drafts compete, and the
//! worse half is dropped after each round. The search is seeded, so a rule always gets the same circuit.
//!
//! A B/S rule comes to about 20 gates, an isotropic one to between 20 and 80, and a random table to 200. A decision
//! diagram of the nine cells takes up to 400.

mod anneal;
mod features;
mod greedy;
mod network;
mod truth;

use fastrand::Rng;
use fearless_simd::{Level, dispatch};

use self::anneal::Annealer;
use self::greedy::Decomposition;
use self::network::Literal;
pub(crate) use self::network::Network;
use self::truth::TruthTable;
use crate::rule::BinaryRule;

/// The index of the centre among the nine cells, in reading order.
const CENTRE: usize = 4;

/// How long to search for a circuit. The three efforts take about 1, 10 and 100 milliseconds, and each saves a tenth to
/// a fifth of the gates of the one before.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum SearchEffort {
    Draft,
    Brief,
    Thorough,
}

/// Makes several drafts, anneals them in rounds, and returns the shortest circuit.
pub(crate) fn search(rule: &BinaryRule, effort: SearchEffort) -> Network {
    let (drafts, moves_in_round) = match effort {
        SearchEffort::Draft => (1, 40),
        SearchEffort::Brief => (2, 1000),
        SearchEffort::Thorough => (8, 7000),
    };
    let (function, mut random) = (TruthTable::from_fn(|cells| rule.lives(cells)), Rng::with_seed(1));
    let mut annealers: Vec<_> =
        (0..drafts).map(|nth| Annealer::new(&draft(function, nth % 2 == 0, &mut random))).collect();
    loop {
        let moves = moves_in_round / annealers.len() as u32;
        for annealer in &mut annealers {
            dispatch!(Level::new(), _simd => annealer.run(moves, &mut random));
        }
        annealers.sort_by_key(|annealer| annealer.best.1);
        if annealers.len() == 1 {
            let network = annealers.remove(0).best.0;
            assert!(network.table(network.output) == function, "the search changed the rule");
            return network;
        }
        annealers.truncate(annealers.len() / 2);
    }
}

/// Builds a first circuit for `function`. It uses only the centre and the neighbour count if they decide the function,
/// adds the features of isotropic rules if not, and as a last resort uses single cells. `counts_centre` says whether
/// the count includes the centre, which varies the drafts.
fn draft(function: TruthTable, counts_centre: bool, random: &mut Rng) -> Network {
    let matters = |bit: u16| (0..512).any(|cells| function.contains(cells) != function.contains(cells ^ bit));
    let read: Vec<usize> = (0..9).filter(|place| matters(256 >> place)).collect();
    let counted = read.iter().filter(|&&place| counts_centre || place != CENTRE);
    let (mut network, all) = (Network::new(), !TruthTable::default());
    let mut signals = vec![Literal::cell(CENTRE)];
    signals.extend(features::counts(&mut network, counted.fold(0, |places, place| places | 256 >> place)));
    let mut output = Decomposition::run(&mut network, random, &signals, function, all);
    if output.is_none() && read.len() >= 8 {
        let signals = [&signals[..], &features::invariants(&mut network)].concat();
        output = Decomposition::run(&mut network, random, &signals, function, all);
    }
    signals.extend(read.into_iter().map(Literal::cell));
    network.output = output.unwrap_or_else(|| by_cases(&mut network, random, &signals, function, all));
    network
}

/// Builds `function` for the neighbourhoods in `care`, when it may be too complex for [`Decomposition`] to take at
/// once. It splits them into two cases by the value of one signal after another, until each case is simple enough.
fn by_cases(
    network: &mut Network,
    random: &mut Rng,
    signals: &[Literal],
    function: TruthTable,
    care: TruthTable,
) -> Literal {
    Decomposition::run(network, random, signals, function, care).unwrap_or_else(|| {
        let (signal, ones) = (signals[0], network.table(signals[0]));
        let outside = by_cases(network, random, &signals[1..], function, care & !ones);
        let wrong = function ^ network.table(outside);
        let difference = by_cases(network, random, &signals[1..], wrong, care & ones);
        let mend = network.and(signal, difference);
        network.xor(outside, mend)
    })
}
