//! Tests of the census: which objects are counted, and which clusters are left unresolved.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use super::*;
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::engine::Options;
use crate::error::ErrorKind;
use crate::world::Soups;

type Turned = fn((i64, i64)) -> (i64, i64);
const QUARTER_TURN: Turned = |(x, y)| (-y, x);
/// The two-engine Cordership, found by Aidan F. Pierce in 2017.
const CORDERSHIP: &str = "19b2o$19b4o$19bob2o2$20bo$19b2o$19b3o$21bo$33b2o$33b2o7$36bo$35b2o$34bo3bo$35b2o2bo$40bo$37bobo$38bo$38bo$\
    38b2o$38b2o3$13bo10bo$12b5o5bob2o11bo$11bo10bo3bo9bo$12b2o8b3obo9b2o$13b2o9b2o12bo$2o13bo21b3o$2o35b3o7$8b2o$8b2o11b2o$\
    19b2o2bo$24bo3bo$18bo5bo3bo$19bo2b2o3bobo$20b3o5bo$28bo!";
const SIXTH_TURN: Turned = |(x, y)| (x - y, x);

pub(super) fn counts(census: &ObjectCensus) -> BTreeMap<&str, u64> {
    census.objects().map(|object| (&*object.apgcode, object.count)).collect()
}

fn listed(census: &ObjectCensus) -> String {
    census.objects().map(|object| format!("{} {}", object.count, object.title())).collect::<Vec<_>>().join(", ")
}

fn counted_now(world: &World) -> ObjectCensus {
    Analyser::default().census_after(0u32).census(world).unwrap()
}

/// Checks with the per-cell stepper that each object does what its apgcode says, and that far later the world still
/// consists of the same objects.
#[test]
fn objects_repeat_alone_and_add_up_to_the_world() {
    const SOUPS_OF_EACH_RULE: usize = 7;
    for rule in ["B3/S23", "B36/S23", "B3/S12", "B3/S2-i34q", "B2-a/S12", "B2/S34H", "B3678/S34678", "B2/S0V"] {
        let counted = (0..400).map(|seed| small_soup(rule, seed)).filter_map(|world| {
            let census = Analyser::default().max_generations(500).census(&world).unwrap();
            // Only the first 16 objects of a kind have places, and growth has no cells of its own.
            let is_placed =
                |object: &ObjectCount| object.apgcode.starts_with('x') && object.count == object.places.len() as u64;
            (census.unsettled == 0 && census.total() > 0 && census.objects().all(is_placed)).then_some((world, census))
        });
        let checked = counted.take(SOUPS_OF_EACH_RULE).map(|(world, census)| check_objects(&world, &census));
        assert_eq!(checked.count(), SOUPS_OF_EACH_RULE, "too few soups settle under {rule}");
    }
}

fn check_objects(world: &World, census: &ObjectCensus) {
    let generation = u32::try_from(census.generation.as_ref().unwrap()).unwrap();
    let (ash, mut covered) = (stepped_by_cell(world, generation), CellSet::new());
    for object in census.objects() {
        let alone = read(&object.apgcode).with_rule(world.rule());
        let period: u32 = object.apgcode[2..].split('_').next().unwrap().parse().unwrap();
        let (first, again) =
            (contents(&alone).live, stepped_by_cell(&alone, if object.apgcode.starts_with("xs") { 1 } else { period }));
        assert_eq!(cropped(&first), cropped(&again));
        assert_eq!(first != again, object.apgcode.starts_with("xq"));
        for place in &object.places {
            covered.extend(ash.iter().filter(|&&(x, y)| place.contains(&Rect::new(Point::new(x, y), 1, 1))));
        }
    }
    assert_eq!(covered, ash);
    let far = counted_now(&world.clone().with_cells(stepped_by_cell(world, generation + 300)).unwrap());
    assert_eq!((counts(&far), far.unresolved), (counts(census), 0));
    let turn = if world.rule().is_hexagonal() { SIXTH_TURN } else { QUARTER_TURN };
    for image in [mapped(world, turn), mapped(world, |(x, y)| (y + 1000, x - 77))] {
        assert_eq!(counts(&Analyser::default().max_generations(500).census(&image).unwrap()), counts(census));
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_seams_of_a_torus_make_no_difference(width in 20..140i64, height in 20..80i64, seed: u64) {
        let grid = Grid::new(width as u64, height as u64).unwrap();
        let world = World::new(Rule::default(), Topology::Torus(grid)).with_soup(grid, 0.4, seed).unwrap();
        let ash = after(&world, 1500);
        let rolled = |place: i64, side: i64| (place + side / 2 + side / 3).rem_euclid(side) - side / 2;
        let moved = mapped(&ash, |(x, y)| (rolled(x, width), rolled(y, height)));
        let [census, moved] = [ash, moved].map(|world| counted_now(&world));
        prop_assert_eq!((counts(&census), census.unresolved), (counts(&moved), moved.unresolved));
    }
}

#[test]
fn the_r_pentomino_leaves_its_known_ash() {
    for rule in ["B3/S23", "LifeHistory"] {
        let census = pattern("r-pentomino").with_rule(rule.parse().unwrap()).object_census().unwrap();
        assert_eq!(listed(&census), "8 block, 6 glider, 4 blinker, 4 beehive, 1 boat, 1 ship, 1 loaf");
    }
}

#[test]
fn a_catagolue_seed_has_its_known_code() {
    let soup = format::open_named("n_GcpqZ62YqD3310086454", &Default::default()).unwrap().world;
    assert_eq!(listed(&soup.object_census().unwrap()), "1 blinker, 1 beehive, 1 twin bees shuttle");
    let apgcode = soup.identify().unwrap().apgcode;
    assert_eq!(apgcode.as_deref(), Some("xp46_033y133zzzckgsxsgkczydciczy4ccy0222"));
}

#[test]
fn objects_that_touch_are_apart_unless_they_need_each_other() {
    let cases = [
        ("2ob2o$2ob2o!", "2 block"),
        ("2ob2o$2ob2o2$2ob2o$2ob2o!", "4 block"),
        ("2b3o2$o5bo$o5bo$o5bo2$2b3o!", "4 blinker"),
        ("xs10_32qr", "1 block on table"),
        ("xs12_g8o653z11", "1 ship-tie"),
        ("xs12_raar", "1 table on table"),
        ("xs14_g88m952z121", "1 half-bakery"),
        ("xs12_6960696", "2 beehive"),
    ];
    for (cells, expected) in cases {
        assert_eq!(listed(&counted_now(&read(cells))), expected, "{cells}");
    }
}

#[test]
fn an_object_is_whole_in_every_phase() {
    for name in [
        "pentadecathlon",
        "queen-bee-shuttle",
        "pulsar",
        "koks-galaxy",
        "heavyweight-spaceship",
        "copperhead",
        "strobe-ship",
        "chevron",
        "snowflake",
        "bug",
    ] {
        let (world, identity) = (pattern(name), pattern(name).identify().unwrap());
        for generation in 0..identity.cycle.unwrap().period {
            let census = counted_now(&after(&world, generation));
            let expected = [(identity.apgcode.as_deref().unwrap(), 1)].into();
            assert_eq!((counts(&census), census.unresolved), (expected, 0), "{name} in generation {generation}");
        }
    }
}

#[test]
fn loose_sparks_and_a_shuttled_glider_belong_to_their_objects() {
    let (coe_ship, relay) = ("xq16_gcbgzvgg826frc", "xp300_vtvz757zac4zzzzzzzzzyuvtvzyu757");
    for (apgcode, generations) in [(coe_ship, (0..16).step_by(1)), (relay, (0..300).step_by(70))] {
        for generation in generations {
            let world = arranged(&[(&after(&read(apgcode), generation), (0, 0)), (&pattern("block"), (-70, 70))]);
            let expected = BTreeMap::from([(apgcode, 1), ("xs4_33", 1)]);
            for census in [counted_now(&world), world.object_census().unwrap()] {
                assert_eq!((counts(&census), census.unresolved), (expected.clone(), 0), "generation {generation}");
            }
            assert!(world.identify().unwrap().fate.is_some_and(|fate| fate.is_proved && fate.settles_after == 0));
        }
    }
    let torus = on(&after(&read(relay), 40), "T200,200".parse().unwrap());
    assert_eq!(counts(&torus.object_census().unwrap()), [(relay, 1)].into());
}

#[test]
fn a_ship_with_loose_parts_is_one_object_beside_chaos_and_on_a_large_grid() {
    let (ship, chaos) = (read(CORDERSHIP), after(&pattern("r-pentomino"), 10));
    let apgcode = ship.identify().unwrap().apgcode.unwrap();
    assert!(apgcode.starts_with("xq96_"));
    for phase in (0..96).step_by(19).map(|generation| after(&ship, generation)) {
        let (beside_chaos, on_a_grid) =
            (arranged(&[(&phase, (0, 0)), (&chaos, (2000, -2000))]), on(&phase, "T2048,2048".parse().unwrap()));
        for (world, unresolved) in [(beside_chaos, true), (on_a_grid, false)] {
            let census = counted_now(&world);
            assert_eq!((counts(&census), census.unresolved > 0), ([(&*apgcode, 1)].into(), unresolved), "{world:?}");
        }
    }
}

#[test]
fn the_parts_of_a_doomed_ship_or_of_a_gun_are_not_objects() {
    for phase in (0..96).step_by(19).map(|generation| after(&read(CORDERSHIP), generation)) {
        let census = counted_now(&on(&phase.moved(-40, -40).unwrap(), "P200,200".parse().unwrap()));
        assert!(census.objects().all(|object| object.apgcode.starts_with("xq96_")), "{}", listed(&census));
    }
    let gun = counted_now(&pattern("gosper-glider-gun"));
    assert_eq!((gun.total(), gun.unresolved > 0), (0, true));
    assert_eq!(
        listed(&counted_now(&arranged(&[(&pattern("glider"), (0, 0)), (&pattern("block"), (20, 20))]))),
        "1 block, 1 glider"
    );
}

#[test]
fn the_parts_of_an_object_too_large_to_follow_are_not_counted() {
    let (pole, block) = (barberpole(4200), pattern("block"));
    assert_eq!(counts(&counted_now(&pole)), [("ov_p2", 1)].into());
    let census = counted_now(&arranged(&[(&pole, (0, 0)), (&block, (-500, 0))]));
    assert_eq!((&*listed(&census), census.unresolved), ("1 block", 1));
}

/// Builds an oscillator of period 2 that lies along a diagonal and is about `length` cells long.
fn barberpole(length: i64) -> World {
    let pole = (0..length).step_by(2).flat_map(|at| [(at + 2, at + 3), (at + 4, at + 3)]);
    let ends = [(0, 0), (1, 0), (0, 1), (2, 1), (length + 1, length + 2), (length + 2, length + 2)];
    World::default().with_cells(pole.chain(ends)).unwrap()
}

#[test]
fn a_long_period_is_counted_alone_and_in_company() {
    let bar = |length: i64| (0..2 * length).map(|nth| (nth / 2, nth % 2));
    let bar = World::new("B36/S125".parse().unwrap(), Topology::Unbounded).with_cells(bar(68)).unwrap();
    let apgcode = bar.identify().unwrap().apgcode.unwrap();
    assert!(apgcode.starts_with("xp8190_"));
    let pair = arranged(&[(&bar, (0, 0)), (&after(&bar, 1000), (-120, -80))]);
    for (world, count) in [(bar.clone(), 1), (on(&pair, "T401,300".parse().unwrap()), 2), (pair, 2)] {
        let census = world.object_census().unwrap();
        assert_eq!((counts(&census), census.unresolved), ([(&*apgcode, count)].into(), 0), "{world:?}");
    }
}

#[test]
fn objects_that_crowd_a_torus_are_not_counted_as_one() {
    let census = read("x = 9, y = 5, rule = B3/S23:T9,7\n2o6bo3$2b2o$2b2o!").object_census().unwrap();
    assert_eq!((census.total(), census.unresolved), (0, 1));
}

#[test]
fn a_world_with_walls_has_a_census() {
    for rule in ["LifeHistory", "LifeSuper", "LifeHistory:T64,64", "LifeHistory:K64*,64"] {
        let world = read(&format!("x=0,y=0,rule={rule}\n.A$2.A12.2C$3A12.2A9$9.3F8.3A!"));
        let census = world.object_census().unwrap();
        assert_eq!((&*listed(&census), census.unresolved), ("1 blinker, 1 block", 0), "{rule}");
    }
    let doomed = counted_now(&read("x=0,y=0,rule=LifeHistory\n2A$2A$2.F!"));
    assert_eq!((doomed.total(), doomed.unresolved), (0, 1));
}

#[test]
fn what_has_settled_by_the_limit_is_counted() {
    let grid = Grid::new(20, 20).unwrap();
    let period_14 = World::new("B2-a/S12".parse().unwrap(), Topology::Torus(grid)).with_soup(grid, 0.4, 3).unwrap();
    for (world, most, objects) in [(pattern("block"), 0, 1), (pattern("r-pentomino"), 1103, 25), (period_14, 100, 2)] {
        assert_eq!(Analyser::default().max_generations(most).census(&world).unwrap().total(), objects);
    }
}

#[test]
fn what_leans_on_a_wall_is_not_counted() {
    let cornered = read("x = 9, y = 9, rule = B3/S23:P9,9\n2o$2o6$b2obo$bob2o!");
    let walled = World::default().with_cells([(0, 0), (1, 0), (2, 0)]).unwrap().with_obstacles([(1, 1)]).unwrap();
    assert_eq!(listed(&cornered.object_census().unwrap()), "1 block, 1 snake");
    assert_eq!((counted_now(&walled).total(), counted_now(&walled).unresolved), (0, 1));
    let clock = pattern("wall-clock").object_census().unwrap();
    assert_eq!((clock.unsettled, clock.total(), clock.unresolved), (0, 0, 1));
}

#[test]
fn growth_has_catagolues_code_and_an_explosion_is_given_up() {
    let engine = pattern("ten-cell-growth").object_census().unwrap();
    assert!(listed(&engine).contains("1 block-laying switch engine"), "{}", listed(&engine));
    assert!(
        pattern("gosper-glider-gun")
            .object_census()
            .unwrap()
            .objects()
            .any(|object| object.apgcode.starts_with("yl30_1_5_"))
    );
    let soups = Soups::new(World::new("B2/S".parse().unwrap(), Topology::Unbounded), Grid::new(9, 9).unwrap(), 0.4);
    let explosions = Analyser::default().census_of_soups(&soups.unwrap(), 7..9).unwrap();
    assert_eq!((explosions.unsettled, explosions.total(), explosions.unsettled_seeds), (2, 0, vec![7, 8]));
    let stream = Analyser::default().census_after(3000u32).census(&pattern("gosper-glider-gun")).unwrap();
    assert!(stream.get("xq4_153").unwrap().count == 100 && stream.unresolved > 0);
}

#[test]
fn the_ash_among_much_chaos_is_counted() {
    let soup = World::default().with_soup(Grid::new(2000, 2000).unwrap(), 0.4, 1).unwrap();
    let chaos = contents(&after(&soup, 200)).live;
    let far = contents(&pattern("pulsar"))
        .live
        .into_iter()
        .chain(contents(&pattern("copperhead")).live.into_iter().map(|(x, y)| (x + 50, y)));
    let census = counted_now(&soup.with_cells(chaos.into_iter().chain(far.map(|(x, y)| (x + 5000, y)))).unwrap());
    assert!(census.unresolved > 5000 && census.get("xs4_33").unwrap().count > 500);
    assert!(census.objects().any(|object| object.apgcode.starts_with("xq10_")) && listed(&census).contains("pulsar"));
}

#[test]
fn a_glider_on_a_torus_or_a_tube_is_counted() {
    for topology in ["T100,37", "T0,30"] {
        let world = on(&pattern("glider"), topology.parse().unwrap());
        assert_eq!(listed(&world.object_census().unwrap()), "1 glider", "{topology}");
    }
}

#[test]
fn soups_sum_to_the_same_on_any_threads_and_each_seed_makes_its_object() {
    let soups = Soups::new(World::default(), Grid::new(12, 12).unwrap(), 0.5).unwrap();
    let with = |threads| Analyser::new(&Options { threads: NonZeroUsize::new(threads), ..Options::default() });
    let whole = with(3).census_of_soups(&soups, 5..45).unwrap();
    let mut parts = with(1).census_of_soups(&soups, 20..45).unwrap();
    parts.merge(with(2).census_of_soups(&soups, 5..20).unwrap());
    assert_eq!((whole.soups, &whole), (40, &parts));
    let singles: Vec<_> = (5..45).map(|seed| soups.world(seed).unwrap().object_census().unwrap()).collect();
    for object in whole.objects() {
        let count = |census: &ObjectCensus| census.get(&object.apgcode).map_or(0, |own| own.count);
        assert_eq!(singles.iter().map(count).sum::<u64>(), object.count);
        assert_eq!(singles.iter().position(|census| count(census) > 0).map(|nth| 5 + nth as u64), object.seed);
    }
}

#[test]
fn what_cannot_be_counted_is_refused_with_the_reason() {
    let refusal =
        |world: &World, generations: u128| Analyser::default().census_after(generations).census(world).unwrap_err();
    let wires = pattern("glider").with_rule("WireWorld".parse().unwrap());
    assert!(refusal(&wires, 1 << 100).to_string().contains("two states"));
    assert_eq!(refusal(&pattern("gosper-glider-gun"), 1 << 50).kind(), ErrorKind::OutOfMemory);
    assert_eq!(refusal(&pattern("r-pentomino"), 1 << 100).kind(), ErrorKind::TooLarge);
}
