//! The canonical name of a rule: the simplest notation that can express its table.

use std::fmt;

use base64::Engine as _;

use super::hensel;
use super::table::{CENTRE, Neighbours, Rule};

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for neighbours in Neighbours::ALL {
            if let Some(counts) = self.counts_of(neighbours) {
                return write!(f, "B{}/S{}{}", digits(counts.birth), digits(counts.survival), neighbours.suffix);
            }
        }
        if let (Some(birth), Some(survival)) = (self.isotropic_side(0), self.isotropic_side(CENTRE)) {
            return write!(f, "B{birth}/S{survival}");
        }
        let bytes: Vec<u8> = self.table.iter().flat_map(|word| word.reverse_bits().to_be_bytes()).collect();
        write!(f, "MAP{}", base64::engine::general_purpose::STANDARD_NO_PAD.encode(bytes))
    }
}

fn digits(counts: u16) -> String {
    (0..9).filter(|count| counts >> count & 1 == 1).map(|count| char::from(b'0' + count)).collect()
}

impl Rule {
    /// Births or survivals in Hensel's notation, unless some shape's orientation matters.
    fn isotropic_side(&self, centre: u16) -> Option<String> {
        let (mut living, mut dying) = ([0; 9], [0; 9]);
        for cells in (0..512).filter(|cells| cells & CENTRE == centre) {
            let side = if self.lives(cells) { &mut living } else { &mut dying };
            side[Neighbours::MOORE.count(cells) as usize] |= hensel::shape_of(cells);
        }
        let terms = living.into_iter().zip(dying).enumerate().map(|(count, shapes)| match shapes {
            (living, dying) if living & dying != 0 => None,
            (0, _) => Some(String::new()),
            (_, 0) => Some(count.to_string()),
            (living, dying) if dying.count_ones() < living.count_ones() => {
                Some(format!("{count}-{}", hensel::letters(dying)))
            }
            (living, _) => Some(format!("{count}{}", hensel::letters(living))),
        });
        terms.collect()
    }
}
