//! Checks that each built-in pattern does what its description says.

use super::*;

fn population(world: &World, generation: u64) -> i64 {
    after(world, generation).census().unwrap().population.try_into().unwrap()
}

/// A statement in the description of a built-in pattern, in a form that can be checked.
enum Claim {
    /// The pattern's cycle prints as this sentence, leaving out the displacement.
    Is(&'static str),
    /// The population gains this much in every period of this length.
    Gains(i64, u64),
    /// The population repeats with period 2 from this generation on, and no sooner, and then has this many cells.
    Settles(u64, i64),
    /// Ten times the generations give at least this many times the cells.
    Grows(i64),
    /// The population is this many times the first at this generation.
    Copies(i64, u64),
}

const CLAIMS: &[(&str, Claim)] = &[
    ("gosper-glider-gun", Claim::Gains(5, 30)),
    ("simkin-glider-gun", Claim::Gains(5, 120)),
    ("glider", Claim::Is("Spaceship of period 4, c/4 diagonal")),
    ("lightweight-spaceship", Claim::Is("Spaceship of period 4, c/2 orthogonal")),
    ("middleweight-spaceship", Claim::Is("Spaceship of period 4, c/2 orthogonal")),
    ("heavyweight-spaceship", Claim::Is("Spaceship of period 4, c/2 orthogonal")),
    ("loafer", Claim::Is("Spaceship of period 7, c/7 orthogonal")),
    ("copperhead", Claim::Is("Spaceship of period 10, c/10 orthogonal")),
    ("weekender", Claim::Is("Spaceship of period 7, 2c/7 orthogonal")),
    ("blinker", Claim::Is("Oscillator of period 2")),
    ("toad", Claim::Is("Oscillator of period 2")),
    ("beacon", Claim::Is("Oscillator of period 2")),
    ("pulsar", Claim::Is("Oscillator of period 3")),
    ("figure-eight", Claim::Is("Oscillator of period 8")),
    ("koks-galaxy", Claim::Is("Oscillator of period 8")),
    ("pentadecathlon", Claim::Is("Oscillator of period 15")),
    ("queen-bee-shuttle", Claim::Is("Oscillator of period 30")),
    ("block", Claim::Is("Still life")),
    ("beehive", Claim::Is("Still life")),
    ("loaf", Claim::Is("Still life")),
    ("eater", Claim::Is("Still life")),
    ("r-pentomino", Claim::Settles(1103, 116)),
    ("acorn", Claim::Settles(5206, 633)),
    ("diehard", Claim::Is("Dies after 130 generations")),
    ("pi-heptomino", Claim::Is("Oscillator of period 2 after 173 generations")),
    ("rabbits", Claim::Settles(17_331, 1744)),
    ("puffer-train", Claim::Grows(8)),
    ("blinker-puffer", Claim::Gains(3, 8)),
    ("max", Claim::Grows(90)),
    ("noahs-ark", Claim::Grows(6)),
    ("ten-cell-growth", Claim::Grows(6)),
    ("one-line-growth", Claim::Grows(6)),
    ("sierpinski", Claim::Grows(10)),
    ("highlife-replicator", Claim::Copies(2, 12)),
    ("highlife-bomber", Claim::Is("Spaceship of period 48, c/6 diagonal after 12 generations")),
    ("seeds-moon", Claim::Is("Spaceship of period 1, c orthogonal")),
    ("fredkin-ring", Claim::Copies(8, 8)),
    ("maze", Claim::Grows(50)),
    ("shooting-range", Claim::Is("Oscillator of period 30")),
    ("wall-clock", Claim::Is("Oscillator of period 10")),
    ("four-rooms", Claim::Is("Oscillator of period 2 after 374 generations")),
    ("traced-shuttle", Claim::Is("Oscillator of period 30")),
    ("duel", Claim::Is("Oscillator of period 30")),
    ("four-sparklers", Claim::Is("Oscillator of period 130")),
    ("brians-brain-butterfly", Claim::Is("Spaceship of period 4, c/4 diagonal")),
    ("star-wars-gun", Claim::Gains(48, 8)),
    ("wireworld-diodes", Claim::Is("Oscillator of period 12")),
    ("langtons-ant", Claim::Gains(120, 1040)),
    ("growing-wire", Claim::Gains(1, 6)),
    ("strobe-ship", Claim::Is("Spaceship of period 8, c/2 orthogonal")),
    ("rule-30", Claim::Grows(90)),
    ("rule-73", Claim::Grows(80)),
    ("chevron", Claim::Is("Spaceship of period 6, c/2 orthogonal")),
    ("snowflake", Claim::Is("Oscillator of period 6")),
    ("bug", Claim::Is("Spaceship of period 5, 4c/5 orthogonal")),
    ("critters-glider", Claim::Is("Spaceship of period 4, c/2 orthogonal")),
    ("triangle-ship", Claim::Is("Spaceship of period 3, 2c/3 orthogonal")),
    ("klein-glider", Claim::Is("Oscillator of period 192")),
    ("tube-ring", Claim::Copies(2, 16)),
];

#[test]
fn every_built_in_pattern_does_what_its_description_says() {
    assert!(library::PATTERNS.iter().map(|pattern| pattern.name).eq(CLAIMS.iter().map(|(name, _)| *name)));
    for (name, claim) in CLAIMS {
        let world = pattern(name);
        let at = |generation| population(&world, generation);
        assert!(world.metadata().name.is_some() && !world.metadata().comments.is_empty(), "{name}");
        match *claim {
            Claim::Is(text) => {
                let found = identified(&world, 5000).cycle.unwrap();
                let displacement = format!(", moving by ({}, {})", found.dx, found.dy);
                assert_eq!(found.to_string().replace(&displacement, ""), text, "{name}");
            }
            Claim::Gains(cells, period) => {
                assert_eq!([11, 50].map(|nth| at(nth * period) - at(10 * period)), [cells, 40 * cells], "{name}")
            }
            Claim::Settles(generation, cells) => {
                assert_eq!([0, 2, 4000].map(|later| at(generation + later)), [cells; 3], "{name}");
                assert_ne!(at(generation - 1), at(generation + 1), "{name}");
            }
            Claim::Grows(factor) => {
                let early = if world.rule() == Rule::default() { 20_000 } else { 100 };
                assert!(at(10 * early) >= factor * at(early), "{name}");
            }
            Claim::Copies(copies, generation) => assert_eq!(at(generation), copies * at(0), "{name}"),
        }
    }
}
