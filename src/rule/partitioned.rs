//! Partitioned cellular automata (PCA), such as `2PCA4,0,4,8,3,...`, as decision trees.
//!
//! A cell holds up to four particles, and its state has a bit for each: 1 for one that is about to move south, 2 for
//! west, 4 for north and 8 for east. In a step, the particles that arrive at a cell are given the bit of the side that
//! they came from, and the rule's table turns that number into the cell's new state.

use super::decision_tree::{CompileMemory, DecisionTree, DecisionTreeBuilder, place};
use super::margolus::{parse_table, spell_table};
use super::tree_rule::{StateDisplay, TreeRule};
use crate::error::{Error, Result};
use crate::memory::Budget;

const PREFIX: &str = "2PCA4,";
const STATES: u8 = 16;

/// For each bit of a state from the lowest: the neighbour from which such a particle arrives, and its direction.
const PARTICLES: [(usize, &str); 4] =
    [(place::N, "south"), (place::E, "west"), (place::S, "north"), (place::W, "east")];

/// Reads a PCA rule. Returns `None` if the text, which must be in lower case, is in another notation.
pub(super) fn parse(text: &str) -> Option<Result<TreeRule>> {
    text.strip_prefix(&PREFIX.to_ascii_lowercase()).map(|numbers| parse_table(numbers, "PCA").and_then(rule_of))
}

/// Whether a decision tree was made from a PCA rule. Any such tree is small enough to be stepped as logic.
pub(super) fn defines(rule: &TreeRule) -> bool {
    !rule.has_file() && rule.name.starts_with(PREFIX)
}

fn rule_of(table: [u8; 16]) -> Result<TreeRule> {
    if table[0] != 0 {
        return Err(Error::unsupported("a PCA rule must start with 0"));
    }
    let display = StateDisplay {
        colours: (0..STATES).map(colour_of).collect(),
        names: (0..STATES).map(|state| (state, name_of(state).into())).collect(),
        is_hexagonal: false,
        has_icons: false,
        icon_fault: None,
    };
    Ok(TreeRule::new(&format!("{PREFIX}{}", spell_table(table)), tree_of(table)?, display, None))
}

fn tree_of(table: [u8; 16]) -> Result<DecisionTree> {
    fn node(builder: &mut DecisionTreeBuilder, table: [u8; 16], level: usize, arrived: usize) -> Result<u32> {
        if level == PARTICLES.len() {
            return Ok(table[arrived].into());
        }
        let without = node(builder, table, level + 1, arrived)?;
        let with = node(builder, table, level + 1, arrived | 1 << (level ^ 2))?;
        builder.node(level, (0..STATES).map(|state| if state >> level & 1 == 1 { with } else { without }).collect())
    }
    let places = PARTICLES.map(|(place, _)| place);
    let mut builder = DecisionTreeBuilder::new(STATES.into(), &places, CompileMemory::new(Budget::UNLIMITED));
    let root = node(&mut builder, table, 0, 0)?;
    Ok(builder.finish(root))
}

fn particles_of(state: u8) -> impl Iterator<Item = usize> {
    (0..PARTICLES.len()).filter(move |bit| state >> bit & 1 == 1)
}

fn name_of(state: u8) -> String {
    let directions: Vec<_> = particles_of(state).map(|bit| PARTICLES[bit].1).collect();
    if state == 0 { "empty".into() } else { directions.join(", ") }
}

/// A lone particle is red, green, blue or yellow. A cell with several has the mean of their colours.
fn colour_of(state: u8) -> u32 {
    const COLOURS: [[u32; 3]; 4] = [[255, 64, 64], [64, 255, 64], [80, 112, 255], [255, 255, 64]];
    let mean = |channel: usize| {
        particles_of(state).map(|bit| COLOURS[bit][channel]).sum::<u32>().checked_div(state.count_ones()).unwrap_or(48)
    };
    mean(0) << 16 | mean(1) << 8 | mean(2)
}
