//! The `@TABLE` section: its settings, and the compiling of its transitions.

use super::compile::TableCompiler;
use super::table_symmetry::TableSymmetry;
use super::transitions::{for_each_transition, variable_bytes};
use crate::error::{Error, Result, quoted};
use crate::limits::{STATES, TABLE_TRANSITIONS};
use crate::rule::decision_tree::place::{CENTRE, E, N, NE, NW, S, SE, SW, W};
use crate::rule::decision_tree::{CompileMemory, DecisionTree};

/// The neighbourhoods of a table. Each has its name, its cells in the order in which a transition lists them, and the
/// symmetries that it allows besides `none` and `permute`.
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

/// Compiles the numbered lines of a `@TABLE` section. Returns the tree, and whether the neighbourhood is hexagonal.
pub(super) fn read<'a>(
    lines: impl Iterator<Item = (usize, &'a str)> + Clone,
    mut memory: CompileMemory,
) -> Result<(DecisionTree, bool)> {
    let lines = lines.map(|(number, line)| (number, line.split('#').next().unwrap_or(line).trim()));
    let (settings, lines) = (lines.clone(), lines.filter(|(_, line)| !line.is_empty() && !line.contains(':')));
    let setting = |key: &str| {
        let mut values =
            settings.clone().filter_map(|(_, line)| line.split_once(':')).filter(|(name, _)| name.trim() == key);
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
    let symmetry = TableSymmetry::new(symmetries, places.len() - 1);
    memory.add(variable_bytes(lines.clone(), states))?;
    // The transitions are counted first, which is far quicker than compiling them, so that a table that is too large is
    // refused at once.
    let mut transitions = 0;
    for_each_transition(lines.clone(), states, places.len(), |sets, _| {
        transitions += symmetry.count(sets);
        if transitions > TABLE_TRANSITIONS {
            return Err(Error::too_large(format!(
                "the table is too large: with its symmetries and bound variables it has over \
                 {TABLE_TRANSITIONS} transitions"
            )));
        }
        Ok(())
    })?;
    let mut compiler = TableCompiler::new(states, places, memory);
    for_each_transition(lines, states, places.len(), |sets, result| {
        symmetry.arrange(sets, |arranged| compiler.add(arranged, result))
    })?;
    Ok((compiler.finish()?, name == "hexagonal"))
}
