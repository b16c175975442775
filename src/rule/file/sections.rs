//! Cuts a rule file into its sections, and reads those that only say how states look.

use super::{table, tree};
use crate::error::{Error, Result, quoted};
use crate::rule::family::{Family, TreeRule};
use crate::rule::interned::Rule;
use crate::rule::states::{RED, YELLOW, gradient};

/// The name on a line `@RULE Name`.
pub(crate) fn name_of_rule_file(line: &str) -> Option<&str> {
    let mut words = line.split_whitespace();
    words.next().filter(|word| *word == "@RULE").and(words.next())
}

/// The lines after the first of `titles` to occur, up to the next section, with their numbers. Also that title.
fn section<'a>(text: &'a str, titles: &[&str]) -> Option<(&'a str, Vec<(usize, &'a str)>)> {
    let mut lines = (1..).zip(text.lines().map(str::trim));
    let title =
        lines.by_ref().filter_map(|(_, line)| line.split_whitespace().next()).find(|word| titles.contains(word))?;
    Some((title, lines.take_while(|(_, line)| !line.starts_with('@')).collect()))
}

impl Rule {
    /// Reads a rule file whose lines end in LF. The sections of `shared` stand in for colours and names that it lacks.
    pub(crate) fn from_file(text: &str, shared: Option<&str>) -> Result<Self> {
        let name =
            text.lines().find_map(name_of_rule_file).ok_or_else(|| Error::invalid("there is no line @RULE Name"))?;
        if name.contains(|c: char| c == ':' || c.is_control()) {
            return Err(Error::invalid(format!("{} cannot be a rule's name", quoted(name))));
        }
        let mut source = text[text.find("@RULE").unwrap_or(0)..].trim_end().to_owned() + "\n";
        for title in ["@COLORS", "@NAMES"].into_iter().filter(|title| section(text, &[title]).is_none()) {
            if let Some((_, lines)) = shared.and_then(|shared| section(shared, &[title])) {
                source.extend(
                    [title].into_iter().chain(lines.iter().map(|(_, line)| *line)).flat_map(|line| ["\n", line]),
                );
                source = source.trim_end().to_owned() + "\n";
            }
        }
        let (tree, is_hexagonal) = match section(text, &["@TABLE", "@TREE"]) {
            Some(("@TABLE", lines)) => table::read(&lines)?,
            Some((_, lines)) => (tree::read(&lines)?, false),
            None => return Err(Error::invalid("there is no @TABLE or @TREE")),
        };
        let lines =
            |title: &str| section(&source, &[title]).into_iter().flat_map(|(_, lines)| lines).map(|(_, line)| line);
        let (colours, names) = (colours(lines("@COLORS"), tree.states), names(lines("@NAMES"), tree.states));
        Ok(Self::new(Family::Tree(TreeRule {
            name: name.into(),
            tree,
            colours,
            names,
            is_hexagonal,
            source: Some(source),
        })))
    }
}

fn colours<'a>(lines: impl Iterator<Item = &'a str>, states: usize) -> Vec<u32> {
    let mut colours = gradient(RED, YELLOW, states);
    let packed = |parts: &[u8]| parts.iter().fold(0, |colour, &part| colour << 8 | u32::from(part));
    for line in lines {
        let numbers: Vec<_> = line.split_whitespace().map_while(|word| word.parse::<u8>().ok()).collect();
        match numbers.len() {
            6.. => colours[1..].copy_from_slice(&gradient(packed(&numbers[..3]), packed(&numbers[3..6]), states)[1..]),
            4.. if usize::from(numbers[0]) < states => colours[usize::from(numbers[0])] = packed(&numbers[1..4]),
            _ => {}
        }
    }
    colours
}

fn names<'a>(lines: impl Iterator<Item = &'a str>, states: usize) -> Vec<Option<String>> {
    let mut names = vec![None; states];
    for (state, name) in lines.filter_map(|line| line.split_once(char::is_whitespace)) {
        if let Some(known) = state.parse().ok().and_then(|state: usize| names.get_mut(state)) {
            *known = Some(name.trim().to_owned());
        }
    }
    names
}
