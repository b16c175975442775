//! Models of random Margolus, triangular and partitioned rules, each with an independent definition of one cell's step.

use proptest::prelude::*;

use super::rule_models::{RuleModel, Surroundings, aged, alternating, model};

fn numbers(table: &[u8]) -> String {
    table.iter().map(u8::to_string).collect::<Vec<_>>().join(",")
}

/// Models the Margolus rule with this table. If the background flashes, cells are stored as their difference from it.
fn margolus_model(table: Vec<u8>) -> RuleModel {
    model(format!("M{}", numbers(&table)), 2, move |seen| {
        let background = |is_odd: bool| u8::from(table[0] == 15 && is_odd);
        let (x, y) = seen.position;
        let [column, row] = [x, y].map(|place| (place + i64::from(seen.is_odd_generation)).rem_euclid(2));
        let cell = |nth: i64| (seen.at)((nth % 2 - column, nth / 2 - row)) ^ background(seen.is_odd_generation);
        let block: u8 = (0..4).map(|nth| cell(nth) << nth).sum();
        (table[usize::from(block)] >> (2 * row + column) & 1) ^ background(!seen.is_odd_generation)
    })
}

/// Generates Margolus rules in which no two blocks have the same successor. Half of them have a flashing background.
pub(crate) fn any_reversible_model() -> impl Strategy<Value = RuleModel> {
    (Just(Vec::from_iter(1..15u8)).prop_shuffle(), any::<bool>()).prop_map(|(middle, flashes)| {
        let first = 15 * u8::from(flashes);
        margolus_model([vec![first], middle, vec![15 - first]].concat())
    })
}

fn any_margolus_model() -> impl Strategy<Value = RuleModel> {
    let irreversible = (prop::collection::vec(0..16u8, 16), any::<bool>()).prop_map(|(mut table, flashes)| {
        (table[0], table[15]) = if flashes { (15, 0) } else { (0, table[15]) };
        margolus_model(table)
    });
    prop_oneof![any_reversible_model(), irreversible]
}

/// The neighbourhoods of a triangle that points down, as three rows of five cells.
const TRIANGLES: [(&str, &str); 7] = [
    ("L", "xxxxx xx.xx .xxx."),
    ("LE", "..x.. .x.x. ....."),
    ("LV", "xx.xx x...x .xxx."),
    ("LI", "x.x.x .x.x. ..x.."),
    ("LO", ".x.x. x...x .x.x."),
    ("LB", ".xxx. xx.xx .x.x."),
    ("LR", "x...x ..... ..x.."),
];

fn any_triangular_model() -> impl Strategy<Value = RuleModel> {
    let neighbourhood = prop_oneof![Just(TRIANGLES[0]), prop::sample::select(&TRIANGLES[..])];
    let states = prop::sample::select(&[2u16, 2, 2, 3, 10, 200][..]);
    (neighbourhood, any::<[u16; 2]>(), states)
        .prop_map(|(triangles, counts, states)| triangular_model(triangles, counts, states))
}

fn triangular_model(triangles: (&str, &str), [birth, survival]: [u16; 2], states: u16) -> RuleModel {
    let (suffix, picture) = triangles;
    let places = picture.match_indices('x').map(|(at, _)| (at as i64 % 6 - 2, at as i64 / 6 - 1));
    let (places, birth): (Vec<_>, _) = (places.collect(), if states > 2 { birth & !1 } else { birth });
    let spell = |counts: u16| -> String {
        let symbols = "0123456789XYZ".chars().take(places.len() + 1).enumerate();
        symbols.filter(|(count, _)| counts >> count & 1 == 1).map(|(_, symbol)| symbol).collect()
    };
    let text = format!("B{}/S{}/{states}{suffix}", spell(birth), spell(survival));
    let next = move |seen: &Surroundings| {
        let background = |is_odd: bool| birth & 1 == 1 && (survival >> places.len() & 1 == 1 || is_odd);
        let down = if (seen.position.0 + seen.position.1) % 2 == 0 { 1 } else { -1 };
        let is_live = |(dx, dy)| ((seen.at)((dx, dy * down)) == 1) ^ background(seen.is_odd_generation);
        let count = places.iter().filter(|&&place| is_live(place)).count();
        let lives = if is_live((0, 0)) { survival } else { birth } >> count & 1 == 1;
        aged((seen.at)((0, 0)), lives ^ background(!seen.is_odd_generation), states)
    };
    RuleModel { reach: 2, ..model(text, states, next) }
}

/// Generates the rules that depend on a cell's position, and so need even sides where a grid wraps.
pub(crate) fn any_position_model() -> impl Strategy<Value = RuleModel> {
    prop_oneof![3 => any_margolus_model(), 3 => any_triangular_model(), 1 => any_position_pair()]
}

/// Generates alternating pairs of Margolus rules, and of triangular ones.
fn any_position_pair() -> impl Strategy<Value = RuleModel> {
    let margolus = || prop::collection::vec(0..16u8, 15).prop_map(|rest| margolus_model([vec![0], rest].concat()));
    let triangular = (prop::sample::select(&TRIANGLES[..]), any::<[[u16; 2]; 2]>(), 2..5u16).prop_map(
        |(triangles, counts, states)| {
            counts.map(|[birth, survival]| triangular_model(triangles, [birth & !1, survival], states))
        },
    );
    prop_oneof![[margolus(), margolus()], triangular].prop_map(alternating)
}

pub(crate) fn any_partitioned_model() -> impl Strategy<Value = RuleModel> {
    prop::collection::vec(0..16u8, 15).prop_map(|rest| {
        let table = [vec![0], rest].concat();
        model(format!("2PCA4,{}", numbers(&table)), 16, move |Surroundings { at, .. }| {
            let arrived =
                (at((0, -1)) & 1) << 2 | (at((1, 0)) & 2) << 2 | (at((0, 1)) & 4) >> 2 | (at((-1, 0)) & 8) >> 2;
            table[usize::from(arrived)]
        })
    })
}
