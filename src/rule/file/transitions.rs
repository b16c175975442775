//! The lines of a table: variables, and the transitions that use them.

use std::collections::HashMap;

use super::compile::StateSet;
use crate::error::{Error, Result, quoted};

/// Reads a table's lines and calls `visit` for each transition, with the states that each cell may have and the result.
/// A variable that occurs more than once in a line is *bound*: it has the same value throughout the line. Such a line
/// gives one transition for each combination of its bound variables' values.
pub(super) fn for_each_transition<'a>(
    mut lines: impl Iterator<Item = (usize, &'a str)>,
    states: usize,
    inputs: usize,
    mut visit: impl FnMut(&[StateSet], u8) -> Result<()>,
) -> Result<()> {
    let constants =
        (0..=u8::MAX).take(states).map(|state| StateList { list: vec![state], set: StateSet::of(&[state]) }).collect();
    let mut reader = TransitionReader { inputs, constants, variables: HashMap::new() };
    lines.try_for_each(|(number, line)| {
        let outcome = match definition_in(line) {
            Some(definition) => reader.define(definition),
            None => reader.expand(line, &mut visit),
        };
        outcome.map_err(|error| error.at(format_args!("line {number}")))
    })
}

/// An upper bound on the bytes that [`for_each_transition`] holds for the variables of these lines.
pub(super) fn variable_bytes<'a>(lines: impl Iterator<Item = (usize, &'a str)>, states: usize) -> usize {
    // Each variable has a slot in a map, which is counted four times to allow for spare slots and for the map doubling
    // in size. It also has a list of states, whose capacity may be up to twice the number of states.
    lines.filter_map(|(_, line)| definition_in(line)).count() * (4 * size_of::<(&str, StateList)>() + 2 * states)
}

/// The text after `var`, if the line defines a variable.
fn definition_in(line: &str) -> Option<&str> {
    line.strip_prefix("var").filter(|rest| rest.starts_with(char::is_whitespace))
}

/// The states that a variable or a number in a transition stands for.
struct StateList {
    /// The states, in the order in which they were written.
    list: Vec<u8>,
    set: StateSet,
}

struct TransitionReader<'a> {
    inputs: usize,
    /// For each state, the list that holds only that state.
    constants: Vec<StateList>,
    variables: HashMap<&'a str, StateList>,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', ' ', '\t']).filter(|word| !word.is_empty())
}

impl<'a> TransitionReader<'a> {
    fn values(&self, word: &str) -> Result<&StateList> {
        self.variables.get(word).or_else(|| self.constants.get(word.parse::<usize>().ok()?)).ok_or_else(|| {
            Error::invalid(format!("{} is neither a variable nor a state below {}", quoted(word), self.constants.len()))
        })
    }

    fn define(&mut self, definition: &'a str) -> Result<()> {
        let malformed = || Error::invalid("expected var name={0,1,2}");
        let (name, members) = definition.split_once('=').ok_or_else(malformed)?;
        let (mut list, mut set) = (Vec::new(), StateSet::default());
        for word in members.split(['{', '}']).flat_map(words) {
            let member = self.values(word)?;
            if set.union(member.set) != set {
                list.extend(member.list.iter().filter(|&&state| !set.contains(state.into())));
                set = set.union(member.set);
            }
        }
        if list.is_empty() {
            return Err(malformed());
        }
        self.variables.insert(name.trim(), StateList { list, set });
        Ok(())
    }

    /// Splits a transition into its entries. Commas may be left out if there are at most ten states and no variables.
    fn entries<'l>(&self, line: &'l str) -> Result<Vec<&'l str>> {
        let is_packed = !line.contains(',') && self.constants.len() <= 10 && self.variables.is_empty();
        let count = self.inputs + 1;
        let entries: Vec<&str> = match is_packed {
            true => line.split_inclusive(|_| true).filter(|digit| !digit.trim().is_empty()).take(count).collect(),
            false => words(line).take(count).collect(),
        };
        if entries.len() < count {
            return Err(Error::invalid(format!("a transition has {count} entries, and {} has fewer", quoted(line))));
        }
        Ok(entries)
    }

    /// Calls `visit` for each transition that one line stands for.
    fn expand(&self, line: &str, visit: &mut impl FnMut(&[StateSet], u8) -> Result<()>) -> Result<()> {
        let entries = self.entries(line)?;
        let values = entries.iter().map(|word| self.values(word)).collect::<Result<Vec<_>>>()?;
        let mut bound: Vec<BoundVariable> = Vec::new();
        for (at, word) in entries.iter().enumerate().filter(|(at, _)| values[*at].list.len() > 1) {
            let places: Vec<usize> = (0..entries.len()).filter(|&other| entries[other] == *word).collect();
            if places.len() > 1 && places[0] == at {
                bound.push(BoundVariable { list: &values[at].list, places, chosen: 0 });
            } else if places == [self.inputs] {
                return Err(Error::invalid("the result is a variable that does not occur before it"));
            }
        }
        // The first transition that matches wins, so the order in which the combinations of values are tried matters.
        // It is fixed by sorting the variables by name.
        bound.sort_by_key(|variable| entries[variable.places[0]]);
        let mut sets: Vec<StateSet> = values[..self.inputs].iter().map(|values| values.set).collect();
        let mut result = values[self.inputs].list[0];
        loop {
            for variable in &bound {
                let state = variable.list[variable.chosen];
                for &place in &variable.places {
                    match sets.get_mut(place) {
                        Some(set) => *set = self.constants[usize::from(state)].set,
                        None => result = state,
                    }
                }
            }
            visit(&sets, result)?;
            // The variables advance like an odometer, in which the alphabetically first one turns fastest.
            let has_next = bound.iter_mut().any(|variable| {
                variable.chosen = (variable.chosen + 1) % variable.list.len();
                variable.chosen > 0
            });
            if !has_next {
                return Ok(());
            }
        }
    }
}

/// A variable that occurs more than once in a line, and so has the same value throughout the line.
struct BoundVariable<'a> {
    list: &'a [u8],
    /// The positions at which the variable occurs among the line's entries.
    places: Vec<usize>,
    /// The index in `list` of the present value.
    chosen: usize,
}
