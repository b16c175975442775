//! The names that rules commonly go by.

/// Names as [`plain`] leaves them, and what they stand for.
type Names = &'static [(&'static [&'static str], &'static str)];

pub(super) const TWO_STATE: Names = &[
    (&["life", "conway", "conwayslife", "conwaylife", "gameoflife", "conwaysgameoflife"], "B3/S23"),
    (&["highlife"], "B36/S23"),
    (&["seeds"], "B2/S"),
    (&["daynight", "dayandnight"], "B3678/S34678"),
    (&["lifewithoutdeath", "lwod", "flakes", "inkspot"], "B3/S012345678"),
    (&["2x2"], "B36/S125"),
    (&["34life"], "B34/S34"),
    (&["amoeba"], "B357/S1358"),
    (&["anneal"], "B4678/S35678"),
    (&["antilife"], "B0123478/S01234678"),
    (&["assimilation"], "B345/S4567"),
    (&["bacteria"], "B34/S456"),
    (&["coagulations"], "B378/S235678"),
    (&["coral"], "B3/S45678"),
    (&["corrosionofconformity"], "B3/S124"),
    (&["diamoeba"], "B35678/S5678"),
    (&["dotlife"], "B3/S023"),
    (&["drighlife"], "B367/S23"),
    (&["drylife"], "B37/S23"),
    (&["eightlife"], "B3/S238"),
    (&["electrifiedmaze"], "B45/S12345"),
    (&["flock"], "B3/S12"),
    (&["fredkin"], "B1357/S02468"),
    (&["gems"], "B3457/S4568"),
    (&["geology"], "B3578/S24678"),
    (&["gnarl"], "B1/S1"),
    (&["groundedlife"], "B35/S23"),
    (&["holstein"], "B35678/S4678"),
    (&["honeylife"], "B38/S238"),
    (&["htrees"], "B1/S012345678"),
    (&["iceballs"], "B25678/S5678"),
    (&["inverselife"], "B0123478/S34678"),
    (&["ironlife"], "B36/S238"),
    (&["justfriends"], "B2-a/S12"),
    (&["leaplife"], "B2n3/S23-q"),
    (&["livefreeordie"], "B2/S0"),
    (&["longlife"], "B345/S5"),
    (&["lowdeath"], "B368/S238"),
    (&["lowlife"], "B3/S13"),
    (&["maze"], "B3/S12345"),
    (&["mazectric"], "B3/S1234"),
    (&["mazewithmice"], "B37/S12345"),
    (&["move", "morley"], "B368/S245"),
    (&["pedestrianlife"], "B38/S23"),
    (&["plowworld"], "B378/S012345678"),
    (&["pseudolife"], "B357/S238"),
    (&["replicator"], "B1357/S1357"),
    (&["salad"], "B2i34c/S2-i3"),
    (&["serviettes", "persianrug"], "B234/S"),
    (&["snowflakes"], "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e"),
    (&["snowlife"], "B3/S1237"),
    (&["stains"], "B3678/S235678"),
    (&["tlife"], "B3/S2-i34q"),
    (&["vote"], "B5678/S45678"),
    (&["walledcities"], "B45678/S2345"),
];

/// Generations and Larger than Life. Many are ordinary words, so a user's rule file of the same name goes first.
pub(super) const OTHERS: Names = &[
    (&["banners"], "2367/3457/5"),
    (&["belzhab"], "23/23/8"),
    (&["bloomerang"], "234/34678/24"),
    (&["bombers"], "345/24/25"),
    (&["brain6"], "6/246/3"),
    (&["briansbrain"], "/2/3"),
    (&["burst"], "0235678/3468/9"),
    (&["caterpillars"], "124567/378/4"),
    (&["cooties"], "23/2/8"),
    (&["ebbflow", "ebbandflow"], "012478/36/18"),
    (&["faders"], "2/2/25"),
    (&["fireworks"], "2/13/21"),
    (&["frogs"], "12/34/3"),
    (&["frozenspirals"], "356/23/6"),
    (&["lava"], "12345/45678/8"),
    (&["lines"], "012345/458/3"),
    (&["livingontheedge"], "345/3/6"),
    (&["meteorguns"], "01245678/3/8"),
    (&["nova"], "45678/2478/25"),
    (&["prairieonfire"], "345/34/6"),
    (&["rake"], "3467/2678/6"),
    (&["sedimental"], "45678/25678/4"),
    (&["snake"], "03467/25/6"),
    (&["spirals"], "2/234/5"),
    (&["starwars"], "345/2/4"),
    (&["sticks"], "3456/2/6"),
    (&["swirl"], "23/34/8"),
    (&["transers"], "345/26/5"),
    (&["wanderers"], "345/34678/5"),
    (&["worms"], "3467/25/6"),
    (&["xtasy"], "1456/2356/16"),
    (&["bugs", "bosco", "boscosrule"], "R5,C0,M1,S34..58,B34..45,NM"),
    (&["bugsmovie"], "R10,C0,M1,S123..212,B123..170,NM"),
    (&["globe"], "R8,C0,M0,S163..223,B74..252,NM"),
    (&["majority"], "R4,C0,M1,S41..81,B41..81,NM"),
    (&["majorly"], "R7,C0,M1,S113..225,B113..225,NM"),
    (&["modernart"], "R10,C255,M1,S2..3,B3..3,NM"),
    (&["waffle"], "R7,C0,M1,S100..200,B75..170,NM"),
];

/// Rule files. Their states are numbered as in Golly's of the same names.
pub(super) const FILES: Names = &[
    (&["wireworld"], include_str!("../../patterns/WireWorld.rule")),
    (&["langtonsant"], include_str!("../../patterns/Langtons-Ant.rule")),
];

pub(super) fn look_up(names: Names, name: &str) -> Option<&'static str> {
    let name = plain(name);
    names.iter().find(|(known, _)| known.contains(&name.as_str())).map(|(_, meaning)| *meaning)
}

/// In lower case, and without what only separates words. Other punctuation is part of a name, as in `Conway--`.
pub(super) fn plain(name: &str) -> String {
    let name = name.to_ascii_lowercase().replace([' ', '\'', '\u{2019}', '&'], "");
    if name.split(['-', '_']).any(str::is_empty) { name } else { name.replace(['-', '_'], "") }
}
