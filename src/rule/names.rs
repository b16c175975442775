//! The names of the best-known rules, which the Rules panel lists. `aliases.rs` has many more.

/// A list of rules, each as its names and then its notation or the text of its file. The first name is the one that is
/// shown. Names are compared in their [`normalised`] form.
type Names = &'static [(&'static [&'static str], &'static str)];

/// The named two-state rules of range 1.
pub(super) const TWO_STATE: Names = &[
    (&["Life", "Conway", "Conway's Life", "Conway Life", "Game of Life", "Conway's Game of Life"], "B3/S23"),
    (&["HighLife"], "B36/S23"),
    (&["Seeds"], "B2/S"),
    (&["Day & Night", "Day and Night"], "B3678/S34678"),
    (&["Life without death", "LwoD", "Flakes", "Inkspot"], "B3/S012345678"),
    (&["2x2"], "B36/S125"),
    (&["34 Life"], "B34/S34"),
    (&["Amoeba"], "B357/S1358"),
    (&["Anneal"], "B4678/S35678"),
    (&["AntiLife"], "B0123478/S01234678"),
    (&["Assimilation"], "B345/S4567"),
    (&["Bacteria"], "B34/S456"),
    (&["Coagulations"], "B378/S235678"),
    (&["Coral"], "B3/S45678"),
    (&["Corrosion of Conformity"], "B3/S124"),
    (&["Diamoeba"], "B35678/S5678"),
    (&["DotLife"], "B3/S023"),
    (&["DrighLife"], "B367/S23"),
    (&["DryLife"], "B37/S23"),
    (&["EightLife"], "B3/S238"),
    (&["Electrified Maze"], "B45/S12345"),
    (&["Flock"], "B3/S12"),
    (&["Fredkin"], "B1357/S02468"),
    (&["Gems"], "B3457/S4568"),
    (&["Geology"], "B3578/S24678"),
    (&["Gnarl"], "B1/S1"),
    (&["Grounded Life"], "B35/S23"),
    (&["Holstein"], "B35678/S4678"),
    (&["HoneyLife"], "B38/S238"),
    (&["H-trees"], "B1/S012345678"),
    (&["Iceballs"], "B25678/S5678"),
    (&["InverseLife"], "B0123478/S34678"),
    (&["IronLife"], "B36/S238"),
    (&["Just Friends"], "B2-a/S12"),
    (&["LeapLife"], "B2n3/S23-q"),
    (&["Live Free or Die"], "B2/S0"),
    (&["LongLife"], "B345/S5"),
    (&["LowDeath"], "B368/S238"),
    (&["LowLife"], "B3/S13"),
    (&["Maze"], "B3/S12345"),
    (&["Mazectric"], "B3/S1234"),
    (&["Maze with Mice"], "B37/S12345"),
    (&["Move", "Morley"], "B368/S245"),
    (&["Pedestrian Life"], "B38/S23"),
    (&["Plow World"], "B378/S012345678"),
    (&["Pseudo Life"], "B357/S238"),
    (&["Replicator"], "B1357/S1357"),
    (&["Salad"], "B2i34c/S2-i3"),
    (&["Serviettes", "Persian Rug"], "B234/S"),
    (&["Snowflakes"], "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e"),
    (&["SnowLife"], "B3/S1237"),
    (&["Stains"], "B3678/S235678"),
    (&["tlife"], "B3/S2-i34q"),
    (&["Vote"], "B5678/S45678"),
    (&["Walled Cities"], "B45678/S2345"),
];

/// The named Generations and Larger than Life rules. Many of the names are ordinary words, so a user's rule file of the
/// same name takes precedence.
pub(super) const OTHERS: Names = &[
    (&["Banners"], "2367/3457/5"),
    (&["BelZhab"], "23/23/8"),
    (&["Bloomerang"], "234/34678/24"),
    (&["Bombers"], "345/24/25"),
    (&["Brain 6"], "6/246/3"),
    (&["Brian's Brain"], "/2/3"),
    (&["Burst"], "0235678/3468/9"),
    (&["Caterpillars"], "124567/378/4"),
    (&["Cooties"], "23/2/8"),
    (&["Ebb & Flow", "Ebb and Flow"], "012478/36/18"),
    (&["Faders"], "2/2/25"),
    (&["Fireworks"], "2/13/21"),
    (&["Frogs"], "12/34/3"),
    (&["Frozen Spirals"], "356/23/6"),
    (&["Lava"], "12345/45678/8"),
    (&["Lines"], "012345/458/3"),
    (&["Living on the Edge"], "345/3/6"),
    (&["Meteor Guns"], "01245678/3/8"),
    (&["Nova"], "45678/2478/25"),
    (&["Prairie on Fire"], "345/34/6"),
    (&["Rake"], "3467/2678/6"),
    (&["SediMental"], "45678/25678/4"),
    (&["Snake"], "03467/25/6"),
    (&["Spirals"], "2/234/5"),
    (&["Star Wars"], "345/2/4"),
    (&["Sticks"], "3456/2/6"),
    (&["Swirl"], "23/34/8"),
    (&["Transers"], "345/26/5"),
    (&["Wanderers"], "345/34678/5"),
    (&["Worms"], "3467/25/6"),
    (&["Xtasy"], "1456/2356/16"),
    (&["Bugs", "Bosco", "Bosco's Rule"], "R5,C0,M1,S34..58,B34..45,NM"),
    (&["Bugsmovie"], "R10,C0,M1,S123..212,B123..170,NM"),
    (&["Globe"], "R8,C0,M0,S163..223,B74..252,NM"),
    (&["Majority"], "R4,C0,M1,S41..81,B41..81,NM"),
    (&["Majorly"], "R7,C0,M1,S113..225,B113..225,NM"),
    (&["ModernArt"], "R10,C255,M1,S2..3,B3..3,NM"),
    (&["Waffle"], "R7,C0,M1,S100..200,B75..170,NM"),
];

/// The named rules that every rule file of the same name overrides, as it does the names in `aliases.txt`. A new name
/// belongs here or there, so that it hides nobody's file.
pub(super) const AFTER_FILES: Names = &[
    (&["2x2 2"], "B3678/S1258"),
    (&["DryLife without Death"], "B37/S012345678"),
    (&["Gems Minor"], "B34578/S456"),
    (&["HighLife without Death"], "B36/S012345678"),
    (&["LowDeath without Death"], "B368/S012345678"),
    (&["Mazectric with Mice"], "B37/S1234"),
    (&["Pedestrian Life without Death"], "B38/S012345678"),
    (&["BBM", "billiardballmachine"], "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15"),
    (&["Critters"], "M15,14,13,3,11,5,6,1,7,9,10,2,12,4,8,0"),
    (&["HPP Gas"], "M0,8,4,12,2,10,9,14,1,6,5,13,3,11,7,15"),
    (&["Sand"], "M0,4,8,12,4,12,12,13,8,12,12,14,12,13,14,15"),
    (&["Single Rotation", "margsingrot"], "M0,2,8,3,1,5,6,7,4,9,10,11,12,13,14,15"),
    (&["Tron"], "M15,1,2,3,4,5,6,7,8,9,10,11,12,13,14,0"),
    (&["Life 4644"], "B4/S456L"),
];

/// The built-in names that mean a different rule in LifeViewer, each with the rule that it means there.
const OTHERWISE_IN_LIFEVIEWER: Names =
    &[(&["Bugs"], "B3567/S15678"), (&["InverseLife"], "B012345678/S34678"), (&["Majority"], "B45678/S5678")];

/// The rule files that are built into the program. Their states are numbered as in Golly's files of the same names.
pub(super) const FILES: Names = &[
    (&["WireWorld"], include_str!("../../patterns/WireWorld.rule")),
    (&["Langton's Ant"], include_str!("../../patterns/Langtons-Ant.rule")),
];

/// Lists the rules that are named in this file or need no notation. Each item is the name, the notation (empty if
/// there is none), and the rule's other names.
pub(crate) fn named_rules() -> impl Iterator<Item = (&'static str, &'static str, &'static [&'static str])> {
    const FAMILIES: [&str; 6] = ["LifeHistory", "LifeSuper", "LifeInvestigator", "JvN29", "Nobili32", "Hutton32"];
    let spelled =
        TWO_STATE.iter().chain(AFTER_FILES).chain(OTHERS).map(|(names, notation)| (names[0], *notation, &names[1..]));
    spelled.chain(FILES.iter().map(|(names, _)| names[0]).chain(FAMILIES).map(|name| (name, "", &[][..])))
}

/// If a built-in name means a different rule in LifeViewer, returns the notation of that rule.
pub(super) fn lifeviewers_meaning(name: &str) -> Option<&'static str> {
    look_up(OTHERWISE_IN_LIFEVIEWER, name)
}

pub(super) fn look_up(names: Names, name: &str) -> Option<&'static str> {
    let name = normalised(name);
    names.iter().find(|(known, _)| known.iter().any(|known| normalised(known) == name)).map(|(_, meaning)| *meaning)
}

/// Puts a name in lower case and removes the characters that only separate words. Other punctuation is part of the
/// name, as in `Conway--`.
pub(crate) fn normalised(name: &str) -> String {
    let name = name.to_ascii_lowercase().replace([' ', '\'', '\u{2019}', '&'], "");
    if name.split(['-', '_']).any(str::is_empty) { name } else { name.replace(['-', '_'], "") }
}

#[test]
fn every_listed_name_finds_its_rule() {
    for (name, notation, _) in named_rules() {
        let rule = name.parse::<super::Rule>().unwrap();
        assert!(notation.is_empty() || rule == notation.parse().unwrap(), "{name}");
    }
}
