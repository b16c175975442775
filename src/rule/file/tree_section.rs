//! Reads the `@TREE` section of a rule file, which has one node on each line, with children before their parents.

use crate::error::{Error, Result, quoted};
use crate::limits::STATES;
use crate::rule::decision_tree::place::{CENTRE, E, N, NE, NW, S, SE, SW, W};
use crate::rule::decision_tree::{CompileMemory, DecisionTree, DecisionTreeBuilder};

pub(super) fn read<'a>(
    lines: impl Iterator<Item = (usize, &'a str)> + Clone,
    memory: CompileMemory,
) -> Result<DecisionTree> {
    let lines = || lines.clone().filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    let setting = |key: &str| {
        let value = lines().filter_map(|(_, line)| line.split_once('=')).find(|(name, _)| name.trim() == key);
        let value = value.and_then(|(_, value)| value.trim().parse::<usize>().ok());
        value.ok_or_else(|| Error::invalid(format!("@TREE lacks a line {key}=number")))
    };
    let (states, count) = (setting("num_states")?, setting("num_nodes")?);
    let places: &[usize] = match setting("num_neighbors")? {
        _ if !(2..=STATES.into()).contains(&states) => {
            return Err(Error::invalid(format!("num_states is from 2 to {STATES}")));
        }
        4 => &[N, W, E, S, CENTRE],
        8 => &[NW, NE, SW, SE, N, W, E, S, CENTRE],
        _ => return Err(Error::invalid("num_neighbors is 4 or 8")),
    };
    let mut builder = DecisionTreeBuilder::new(states, places, memory);
    // For each node that has been read: its height, which is 1 if its children are states, and the value by which a
    // parent refers to it in the tree that is being built.
    let mut nodes: Vec<(usize, u32)> = Vec::new();
    for (number, line) in lines().filter(|(_, line)| !line.contains('=')) {
        let node = || {
            // A valid line has a height and one child for each state. At most one word more is read, which is enough to
            // refuse a longer line without storing all of it.
            let words = line.split_whitespace().take(states + 2);
            let numbers: Vec<usize> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
            let (&height, children) = numbers.split_first()?;
            let entry = |&child: &usize| match height {
                1 => (child < states).then_some(child as u32),
                _ => nodes.get(child).filter(|(below, _)| below + 1 == height).map(|&(_, entry)| entry),
            };
            let entries: Vec<u32> = children.iter().map(entry).collect::<Option<_>>()?;
            (entries.len() == states && height <= places.len()).then_some((height, entries))
        };
        let (height, entries) = node().ok_or_else(|| {
            let found = quoted(line);
            Error::invalid(format!(
                "line {number}: expected a level and {states} states or earlier nodes, found {found}"
            ))
        })?;
        builder.memory.add(size_of::<(usize, u32)>())?;
        nodes.push((height, builder.node(places.len() - height, entries)?));
    }
    match nodes.last() {
        Some(&(height, root)) if height == places.len() && nodes.len() == count => Ok(builder.finish(root)),
        _ => Err(Error::invalid(format!(
            "@TREE has {} of its {count} nodes, or does not end with the root",
            nodes.len()
        ))),
    }
}
