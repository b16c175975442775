//! The canonical name of a rule: the simplest notation that can express it.

use std::fmt;

use super::binary::{BinaryRule, Neighbours};
use super::binary_notation::{spell_map, spell_sides};
use super::family::{Family, Suffix};
use super::interned::Rule;

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelt(true))
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}

impl Rule {
    /// For files. Golly refuses hexagonal letters, so those become a MAP string.
    pub(crate) fn spelt_for_golly(&self) -> String {
        self.spelt(false)
    }

    fn spelt(&self, allows_hexagonal_letters: bool) -> String {
        // Counts alone are preferred to letters.
        let sides = |rule: &BinaryRule, choices: &[Neighbours]| {
            let counted = choices.iter().filter(|&&neighbours| rule.counts_of(neighbours).is_some());
            let lettered = choices.iter().filter(|&&choice| allows_hexagonal_letters || choice == Neighbours::MOORE);
            counted.chain(lettered).find_map(|&neighbours| Some((spell_sides(rule, neighbours)?, neighbours.suffix)))
        };
        let birth_survival = |([birth, survival], suffix): ([String; 2], &str)| format!("B{birth}/S{survival}{suffix}");
        match self.family() {
            Family::Binary(rule) => {
                let wolfram = || (0..=u8::MAX).step_by(2).find(|&number| BinaryRule::wolfram(number) == *rule);
                let named =
                    sides(rule, &Neighbours::ALL).map(birth_survival).or_else(|| Some(format!("W{}", wolfram()?)));
                named.unwrap_or_else(|| spell_map(rule, Neighbours::MOORE))
            }
            Family::Generations { base, states } => match sides(base, &Neighbours::ALL) {
                Some(([birth, survival], suffix)) => format!("{survival}/{birth}/{states}{suffix}"),
                None => format!("{}/{states}", spell_map(base, Neighbours::MOORE)),
            },
            Family::Extended { base, suffix: suffix @ (Suffix::History | Suffix::Super), .. }
                if *base == BinaryRule::default() =>
            {
                format!("Life{}", suffix.name())
            }
            Family::Extended { base, neighbours, suffix } => {
                sides(base, &[*neighbours]).map_or_else(|| spell_map(base, *neighbours), birth_survival) + suffix.name()
            }
            Family::Range(range) => range.to_string(),
            Family::Tree(rule) => rule.name.clone(),
        }
    }
}
