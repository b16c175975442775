//! The `@TABLE` section: transitions with variables and symmetries.

use std::collections::{BTreeMap, HashMap};

use super::compile::{StateSet, TableCompiler};
use crate::error::{Error, Result, quoted};
use crate::limits::STATES;
use crate::rule::decision_tree::DecisionTree;
use crate::rule::decision_tree::place::{CENTRE, E, N, NE, NW, S, SE, SW, W};

/// Each with its cells in the order of a transition, and its symmetries besides `none` and `permute`.
const NEIGHBOURHOODS: [(&str, &[usize], &[&str]); 4] = [
    ("vonNeumann", &[CENTRE, N, E, S, W], &["rotate4", "rotate4reflect", "reflect_horizontal"]),
    (
        "Moore",
        &[CENTRE, N, NE, E, SE, S, SW, W, NW],
        &["rotate4", "rotate4reflect", "reflect_horizontal", "rotate8", "rotate8reflect"],
    ),
    ("hexagonal", &[CENTRE, N, E, SE, S, W, NW], &["rotate2", "rotate3", "rotate6", "rotate6reflect"]),
    ("oneDimensional", &[CENTRE, W, E], &["reflect"]),
];

/// The tree, and whether the neighbourhood is hexagonal.
pub(super) fn read(lines: &[(usize, &str)]) -> Result<(DecisionTree, bool)> {
    let lines = lines.iter().map(|&(number, line)| (number, line.split('#').next().unwrap_or(line).trim()));
    let (settings, lines): (Vec<_>, Vec<_>) =
        lines.filter(|(_, line)| !line.is_empty()).partition(|(_, line)| line.contains(':'));
    let setting = |key: &str| {
        let mut values =
            settings.iter().filter_map(|(_, line)| line.split_once(':')).filter(|(name, _)| name.trim() == key);
        match (values.next(), values.next()) {
            (Some((_, value)), None) => Ok(value.trim()),
            _ => Err(Error::invalid(format!("@TABLE needs one line that starts with {key}:"))),
        }
    };
    let states = setting("n_states")?.parse().ok().filter(|states| (2..=STATES.into()).contains(states));
    let states = states.ok_or_else(|| Error::invalid(format!("n_states is from 2 to {STATES}")))?;
    let (neighbourhood, symmetries) = (setting("neighborhood")?, setting("symmetries")?);
    let (name, places, allowed) =
        NEIGHBOURHOODS.into_iter().find(|(name, ..)| name.eq_ignore_ascii_case(neighbourhood)).ok_or_else(|| {
            let found = quoted(neighbourhood);
            Error::unsupported(format!(
                "the neighborhood {found} is not supported, only vonNeumann, Moore, hexagonal and oneDimensional"
            ))
        })?;
    if !["none", "permute"].iter().chain(allowed).any(|known| *known == symmetries) {
        let (found, allowed) = (quoted(symmetries), allowed.join(", "));
        return Err(Error::invalid(format!("the symmetries of {name} are none, permute, {allowed}; not {found}")));
    }
    let mut reader = TableReader {
        states,
        inputs: places.len(),
        orders: orders(symmetries, places.len() - 1),
        variables: HashMap::new(),
        compiler: TableCompiler::new(states, places),
    };
    for (number, line) in lines {
        let outcome = match line.strip_prefix("var").filter(|rest| rest.starts_with(char::is_whitespace)) {
            Some(definition) => reader.define(definition),
            None => reader.add_line(line),
        };
        outcome.map_err(|error| error.at(format_args!("line {number}")))?;
    }
    Ok((reader.compiler.finish()?, name == "hexagonal"))
}

/// The orders in which a ring of neighbours may be read. Absent if it is any.
fn orders(symmetries: &str, ring: usize) -> Option<Vec<Vec<usize>>> {
    let turns = match symmetries {
        "permute" => return None,
        "reflect" => return Some(vec![vec![0, 1], vec![1, 0]]),
        other => other.chars().find_map(|digit| digit.to_digit(10)).unwrap_or(1) as usize,
    };
    let steps = [1, ring - 1].into_iter().take(1 + usize::from(symmetries.contains("reflect")));
    let order = |step: usize, start: usize| (0..ring).map(|at| (start + step * at) % ring).collect();
    Some(steps.flat_map(|step| (0..ring).step_by(ring / turns).map(move |start| order(step, start))).collect())
}

struct TableReader<'a> {
    states: usize,
    inputs: usize,
    orders: Option<Vec<Vec<usize>>>,
    /// Their states in the order in which they were written.
    variables: HashMap<&'a str, Vec<u8>>,
    compiler: TableCompiler,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', ' ', '\t']).filter(|word| !word.is_empty())
}

impl<'a> TableReader<'a> {
    fn values(&self, word: &str) -> Result<Vec<u8>> {
        match (self.variables.get(word), word.parse::<usize>()) {
            (Some(values), _) => Ok(values.clone()),
            (_, Ok(state)) if state < self.states => Ok(vec![state as u8]),
            _ => {
                Err(Error::invalid(format!("{} is neither a variable nor a state below {}", quoted(word), self.states)))
            }
        }
    }

    fn define(&mut self, definition: &'a str) -> Result<()> {
        let malformed = || Error::invalid("expected var name={0,1,2}");
        let (name, list) = definition.split_once('=').ok_or_else(malformed)?;
        let mut values = indexmap::IndexSet::<u8>::new();
        for word in list.split(['{', '}']).flat_map(words) {
            values.extend(self.compiler.spend(self.states).and_then(|()| self.values(word))?);
        }
        if values.is_empty() {
            return Err(malformed());
        }
        self.variables.insert(name.trim(), values.into_iter().collect());
        Ok(())
    }

    fn add_line(&mut self, line: &str) -> Result<()> {
        let is_packed = !line.contains(',') && self.states <= 10 && self.variables.is_empty();
        let entries: Vec<&str> = match is_packed {
            true => {
                line.split_inclusive(|_| true).filter(|digit| !digit.trim().is_empty()).take(self.inputs + 1).collect()
            }
            false => words(line).take(self.inputs + 1).collect(),
        };
        if entries.len() <= self.inputs {
            return Err(Error::invalid(format!(
                "a transition has {} entries, and {} has fewer",
                self.inputs + 1,
                quoted(line)
            )));
        }
        let values = entries.iter().map(|word| self.values(word)).collect::<Result<Vec<_>>>()?;
        // A variable that occurs twice has one value throughout. These are the places of the present ones in their lists.
        let is_bound = |word: &&str| entries.iter().filter(|other| *other == word).count() > 1;
        let mut bound: BTreeMap<&str, [usize; 2]> = entries
            .iter()
            .zip(&values)
            .filter(|(word, _)| is_bound(word))
            .map(|(word, values)| (*word, [0, values.len()]))
            .collect();
        if values[self.inputs].len() > 1 && !is_bound(&entries[self.inputs]) {
            return Err(Error::invalid("the result is a variable that does not occur before it"));
        }
        let free: Vec<StateSet> = values.iter().map(|values| StateSet::of(values)).collect();
        loop {
            let value = |at: usize| bound.get(entries[at]).map(|&[place, _]| values[at][place]);
            let sets: Vec<_> =
                (0..self.inputs).map(|at| value(at).map_or(free[at], |state| StateSet::of(&[state]))).collect();
            self.add_symmetric(sets, value(self.inputs).unwrap_or(values[self.inputs][0]))?;
            // Like an odometer, on which the first name turns fastest.
            let has_next = bound.values_mut().any(|[place, count]| {
                *place = (*place + 1) % *count;
                *place > 0
            });
            if !has_next {
                return Ok(());
            }
        }
    }

    fn add_symmetric(&mut self, mut sets: Vec<StateSet>, result: u8) -> Result<()> {
        if let Some(orders) = &self.orders {
            let arranged = |order: &Vec<usize>| -> Vec<_> {
                [sets[0]].into_iter().chain(order.iter().map(|at| sets[1 + at])).collect()
            };
            return orders.iter().try_for_each(|order| self.compiler.add(&arranged(order), result));
        }
        sets[1..].sort_unstable();
        loop {
            self.compiler.add(&sets, result)?;
            if !next_permutation(&mut sets[1..]) {
                return Ok(());
            }
        }
    }
}

/// Goes to the next distinct order. Returns false after the last.
fn next_permutation(items: &mut [StateSet]) -> bool {
    let Some(pivot) = items.windows(2).rposition(|pair| pair[0] < pair[1]) else { return false };
    let larger = items.iter().rposition(|item| *item > items[pivot]).unwrap_or(pivot);
    items.swap(pivot, larger);
    items[pivot + 1..].reverse();
    true
}
