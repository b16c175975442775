//! Rule strings in every spelling, and the names of the families that are not run.

use std::str::FromStr;

use base64::Engine as _;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::hensel::{self, Shapes};
use super::table::{CENTRE, Neighbours, Rule};
use crate::error::{Error, Result, quoted};

/// Names in lower case, without spaces or punctuation.
const NAMES: &[(&[&str], &str)] = &[
    (&["life", "conway", "conwayslife", "conwaylife", "gameoflife", "conwaysgameoflife"], "B3/S23"),
    (&["highlife"], "B36/S23"),
    (&["seeds"], "B2/S"),
    (&["daynight", "dayandnight"], "B3678/S34678"),
    (&["lifewithoutdeath", "lwod", "flakes", "inkspot"], "B3/S012345678"),
    (&["2x2"], "B36/S125"),
    (&["34life"], "B34/S34"),
    (&["amoeba"], "B357/S1358"),
    (&["anneal"], "B4678/S35678"),
    (&["assimilation"], "B345/S4567"),
    (&["coagulations"], "B378/S235678"),
    (&["coral"], "B3/S45678"),
    (&["diamoeba"], "B35678/S5678"),
    (&["dotlife"], "B3/S023"),
    (&["drylife"], "B37/S23"),
    (&["eightlife"], "B3/S238"),
    (&["flock"], "B3/S12"),
    (&["fredkin"], "B1357/S02468"),
    (&["gnarl"], "B1/S1"),
    (&["honeylife"], "B38/S238"),
    (&["livefreeordie"], "B2/S0"),
    (&["longlife"], "B345/S5"),
    (&["maze"], "B3/S12345"),
    (&["mazectric"], "B3/S1234"),
    (&["move", "morley"], "B368/S245"),
    (&["pedestrianlife"], "B38/S23"),
    (&["pseudolife"], "B357/S238"),
    (&["replicator"], "B1357/S1357"),
    (&["serviettes"], "B234/S"),
    (&["stains"], "B3678/S235678"),
    (&["tlife"], "B3/S2-i34q"),
    (&["walledcities"], "B45678/S2345"),
];

impl FromStr for Rule {
    type Err = Error;

    /// Reads B/S notation in any spelling, with Hensel letters or a V or H suffix, a MAP string or a common name.
    fn from_str(text: &str) -> Result<Self> {
        let rule = parse(&text.replace(char::is_whitespace, "")).and_then(|rule| match rule.lives(0) {
            true => Err(Error::unsupported("rules with B0, in which empty space comes alive, are not supported")),
            false => Ok(rule),
        });
        rule.map_err(|error| error.at(format_args!("rule {}", quoted(text))))
    }
}

fn parse(text: &str) -> Result<Rule> {
    if let Some((prefix, table)) = text.split_at_checked(3)
        && prefix.eq_ignore_ascii_case("map")
    {
        return parse_map(table);
    }
    let text = text.to_ascii_lowercase();
    let name = text.replace(['\'', '\u{2019}', '&', '-', '_'], "");
    if let Some((_, notation)) = NAMES.iter().find(|(names, _)| names.contains(&name.as_str())) {
        return parse(notation);
    }
    if let Some(family) = other_family(&text) {
        return Err(Error::unsupported(format!("{family} are not supported, only two-state rules such as B3/S23")));
    }
    parse_birth_survival(&text)
}

fn other_family(text: &str) -> Option<&'static str> {
    let numbered = |letter: char| text.strip_prefix(letter).is_some_and(|rest| rest.starts_with(char::is_numeric));
    let is_word = text.starts_with(char::is_alphabetic) && !text.contains('/') && !matches!(text, "b" | "s" | "bs");
    let is_notation =
        numbered('b') || numbered('s') || text.strip_prefix("bs").is_some_and(|s| s.starts_with(char::is_numeric));
    if (numbered('r') || text.starts_with(char::is_numeric)) && text.matches(',').count() > 1 {
        Some("Larger than Life rules")
    } else if text.matches('/').count() == 2 || numbered('g') {
        Some("Generations rules")
    } else if numbered('w') {
        Some("one-dimensional rules")
    } else if is_word && !is_notation {
        Some("no built-in rule has this name, and rule tables")
    } else {
        None
    }
}

fn parse_map(table: &str) -> Result<Rule> {
    let config = GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let malformed = || Error::invalid("MAP is followed by 86, 22 or 6 base64 characters");
    let bits = GeneralPurpose::new(&base64::alphabet::STANDARD, config).decode(table).map_err(|_| malformed())?;
    let fits = |neighbours: &Neighbours| bits.len() * 8 == 2 << neighbours.mask.count_ones();
    let used = Neighbours::ALL.into_iter().find(fits).ok_or_else(malformed)?.mask | CENTRE;
    Ok(Rule::from_fn(|cells| {
        let places = (0..9).rev().filter(|place| used >> place & 1 == 1);
        let index = places.fold(0, |index, place| index << 1 | usize::from(cells >> place & 1));
        bits[index / 8] << (index % 8) & 0x80 != 0
    }))
}

fn parse_birth_survival(text: &str) -> Result<Rule> {
    let (text, neighbours) = match (text.strip_suffix('v'), text.strip_suffix('h')) {
        (Some(rest), _) => (rest, Neighbours::VON_NEUMANN),
        (_, Some(rest)) => (rest, Neighbours::HEXAGONAL),
        _ => (text, Neighbours::MOORE),
    };
    let (birth, survival) = split_sides(text)
        .ok_or_else(|| Error::invalid("expected births and survivals, as in B3/S23, a MAP string or a name"))?;
    let (birth, survival) = (parse_side(birth, neighbours)?, parse_side(survival, neighbours)?);
    Ok(Rule::from_fn(|cells| {
        let shapes = if cells & CENTRE == 0 { birth } else { survival }[neighbours.count(cells) as usize];
        if neighbours == Neighbours::MOORE { shapes & hensel::shape_of(cells) != 0 } else { shapes != 0 }
    }))
}

/// The birth and survival conditions. Without letters, survival comes first.
fn split_sides(text: &str) -> Option<(&str, &str)> {
    let (first, second) = match text.split_once(['/', '_']) {
        Some(sides) => sides,
        None if text.starts_with('b') => text.split_at(text.find('s').unwrap_or(text.len())),
        None if text.starts_with('s') => text.split_at(text.find('b').unwrap_or(text.len())),
        None => return None,
    };
    let (birth, survival) =
        if first.starts_with('b') || second.starts_with('s') { (first, second) } else { (second, first) };
    let sides = (birth.strip_prefix('b').unwrap_or(birth), survival.strip_prefix('s').unwrap_or(survival));
    [sides.0, sides.1].iter().all(|side| side.chars().next().is_none_or(|c| c.is_ascii_digit())).then_some(sides)
}

/// For each neighbour count, the shapes that one side of the rule accepts.
fn parse_side(side: &str, neighbours: Neighbours) -> Result<[Shapes; 9]> {
    let most = neighbours.mask.count_ones();
    let mut accepted = [0; 9];
    let mut chars = side.chars().peekable();
    while let Some(count) = chars.next().and_then(|digit| digit.to_digit(10)) {
        if count > most {
            return Err(Error::invalid(format!("a cell has at most {most} neighbours, not {count}")));
        }
        let excluding = chars.next_if_eq(&'-').is_some();
        let all = hensel::all_shapes(count);
        let mut named = 0;
        while let Some(letter) = chars.next_if(|c| !c.is_ascii_digit()) {
            if !letter.is_ascii_alphabetic() {
                return Err(Error::invalid(format!(
                    "unexpected {letter:?}; expected births and survivals, as in B3/S23"
                )));
            }
            if neighbours != Neighbours::MOORE {
                return Err(Error::unsupported("letters are supported only with all eight neighbours"));
            }
            if hensel::shape_named(letter) & all == 0 {
                let known = hensel::letters(all);
                let known = if known.is_empty() { "none" } else { &known };
                return Err(Error::invalid(format!(
                    "{count}{letter} is not a shape; the letters for {count} are: {known}"
                )));
            }
            named |= hensel::shape_named(letter);
        }
        if excluding && named == 0 {
            return Err(Error::invalid(format!("{count}- must be followed by the letters to leave out")));
        }
        accepted[count as usize] |= if excluding || named == 0 { all & !named } else { named };
    }
    Ok(accepted)
}
