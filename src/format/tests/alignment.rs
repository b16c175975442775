//! Tests of where files put the cells of Margolus and triangular rules, which depend on the parity of their position.

use super::*;

const RULES: [&str; 6] = [
    "M0,2,8,3,1,5,6,7,4,9,10,11,12,13,14,15",
    "M15,14,13,3,11,5,6,1,7,9,10,2,12,4,8,0",
    "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15|M0,2,8,3,1,5,6,7,4,9,10,11,12,13,14,15",
    "B345/S2345L",
    "B034/S23LO",
    "B23/S12LI|B2/S25LI",
];
const BODY: &str = "b2ob2o$3obo$ob4o$2obo$b3obo!";

fn outcome(world: &World) -> CellSet {
    at_origin(&contents(&world.advanced(50u32).unwrap()).live)
}

/// LifeViewer too runs a pattern in the same way whatever position and generation the file gives it.
#[test]
fn the_corner_of_an_rle_pattern_is_lined_up_whatever_its_position_and_generation() {
    for rule in RULES {
        let read = |first_line| load(format!("{first_line}\nx = 6, y = 5, rule = {rule}\n{BODY}")).unwrap().world;
        for first_line in ["#CXRLE Pos=-3,4", "#CXRLE Pos=2,7 Gen=3", "#CXRLE Pos=1,1 Gen=8", "#CXRLE Pos=1,1 Gen=1"] {
            assert_eq!(outcome(&read(first_line)), outcome(&read("")), "{rule} {first_line}");
        }
    }
}

#[test]
fn a_saved_world_reopens_with_the_same_parity() {
    for (rule, grid) in RULES.into_iter().flat_map(|rule| ["", ":T22,16", ":P21,19"].map(|grid| (rule, grid))) {
        let first = load(format!("x = 6, y = 5, rule = {rule}{grid}\n{BODY}")).unwrap().world;
        for world in [0u32, 1, 2, 7].map(|generations| first.advanced(generations).unwrap()) {
            for format in [Format::Rle, Format::Macrocell] {
                let reopened = load(written(&world, format).0).unwrap().world;
                assert_eq!((reopened.spec(), reopened.generation()), (world.spec(), world.generation()));
                assert_eq!(contents(&reopened), contents(&world), "{rule}{grid} as {format}");
            }
        }
    }
}

#[test]
fn a_pattern_that_fills_a_torus_or_a_tube_with_an_odd_corner_keeps_every_cell() {
    for rule in [RULES[0], RULES[3]] {
        let read = |grid| load(format!("x = 6, y = 6, rule = {rule}{grid}\n{}", BODY.replace('!', "$o4bo!"))).unwrap();
        let plane = contents(&read("").world).live;
        for (grid, wraps) in [(":T6,6", [true, true]), (":T0,6", [false, true]), (":T6,0", [true, false])] {
            let lined_up = |place: i64, wraps: bool| if wraps && place == 5 { -3 } else { place - 2 };
            let expected = plane.iter().map(|&(x, y)| (lined_up(x, wraps[0]), lined_up(y, wraps[1]))).collect();
            let Loaded { world, warnings } = read(grid);
            assert_eq!((contents(&world).live, warnings), (expected, vec![]), "{rule}{grid}");
        }
    }
}

#[test]
fn a_format_without_a_position_keeps_the_parity() {
    for rule in [RULES[0], RULES[3]] {
        let first = load(format!("x = 6, y = 5, rule = {rule}\n{BODY}")).unwrap().world;
        let options = ReadOptions { rule: Some(first.rule()), ..ReadOptions::default() };
        for world in (0..6u32).map(|generations| first.advanced(generations).unwrap()) {
            for format in [Format::Plaintext, Format::Vaca] {
                let reopened = read(&written(&world, format).0[..], "test", &options).unwrap().world;
                assert_eq!(outcome(&reopened), outcome(&world), "{rule} as {format}");
            }
        }
    }
}

#[test]
fn an_mcell_file_runs_as_the_same_pattern_in_rle() {
    let mcell = "#MCell 4.20\n#GAME Margolus\n#RULE MS,D15;14;13;3;11;5;6;1;7;9;10;2;12;4;8;0\n#L $..A$.A$.A$..A\n";
    let glider = library::find("critters-glider").unwrap().world().unwrap();
    let ship = |world: World| world.identify().unwrap().cycle.unwrap().to_string();
    assert_eq!(ship(load(mcell).unwrap().world), ship(glider));
}
