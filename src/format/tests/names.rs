//! Tests of opening a pattern by a name that is not a file's: Catagolue's seeds and addresses, and apgcodes.

use sha2::{Digest, Sha256};

use super::at_origin;
use crate::cells::Symmetry;
use crate::engine::{Options, Simulation};
use crate::format::{ReadOptions, open_named};
use crate::testing::states_of;
use crate::testing::{CellSet, contents};
use crate::world::World;

const SEED: &str = "n_GcpqZ62YqD3310086454";

fn named(name: &str) -> World {
    open_named(name, &ReadOptions::default()).unwrap().world
}

#[test]
fn a_seed_makes_the_object_that_catagolue_lists_for_it() {
    let soup = named(SEED);
    assert_eq!(soup.census().unwrap().population, 138u32.into());
    let object = at_origin(&contents(&named("xp46_033y133zzzckgsxsgkczydciczy4ccy0222")).live);
    let turned = |way: u8| {
        let turn = |&(x, y): &(i64, i64)| {
            let (x, y) = if way & 4 == 0 { (x, y) } else { (y, x) };
            (if way & 1 == 0 { x } else { -x }, if way & 2 == 0 { y } else { -y })
        };
        at_origin(&object.iter().map(turn).collect::<CellSet>())
    };
    let mut simulation = Simulation::new(&soup, &Options::default()).unwrap();
    simulation.advance(1000u32).unwrap();
    let mut phases = (0..46).map(|_| {
        simulation.advance(1u32).unwrap();
        at_origin(&contents(&simulation.world().unwrap()).live)
    });
    assert!(phases.any(|phase| (0..8).any(|way| turned(way) == phase)));
}

/// Makes a Catagolue soup straight from its definition: the cells of the seed's hash, closed under the symmetry's maps.
fn defined(symmetry: &str, seed: &str) -> CellSet {
    let hash = Sha256::digest(seed);
    let width = symmetry.split_once('x').and_then(|(_, width)| width.parse().ok()).filter(|&width| width > 4);
    let width = width.unwrap_or(16);
    let bits = (0..256i64).filter(|bit| hash[*bit as usize / 8] >> (7 - bit % 8) & 1 == 1);
    let all: CellSet = bits.map(|bit| (bit % width, bit / width)).collect();
    let e = i64::from(symmetry.ends_with('4'));
    let upper = all.iter().copied().filter(|(x, y)| x >= y);
    let mut cells = match symmetry {
        "D2_x" | "D8_1" | "D8_4" => upper.collect(),
        "D4_x1" | "D4_x4" => upper.chain(all.iter().filter(|(x, y)| x <= y).map(|&(x, y)| (y, -e - x))).collect(),
        _ => all,
    };
    let images = |&(x, y): &(i64, i64)| match symmetry {
        "C2_1" | "C2_4" => vec![(-e - x, -e - y)],
        "C2_2" if seed.starts_with("l_") => vec![(-1 - x, -y)],
        "C2_2" => vec![(-x, -1 - y)],
        "C4_1" | "C4_4" => vec![(y, -e - x)],
        "D2_+1" => vec![(x, -y)],
        "D2_+2" => vec![(x, -1 - y)],
        "D4_+1" | "D4_+4" => vec![(x, -e - y), (-e - x, y)],
        "D4_+2" => vec![(x, -y), (-1 - x, y)],
        "D2_x" => vec![(y, x)],
        "D8_1" | "D8_4" => vec![(y, x), (y, -e - x)],
        "D4_x1" | "D4_x4" => vec![(y, x), (-e - y, -e - x)],
        _ => vec![],
    };
    for _ in 0..8 {
        cells.extend(cells.clone().iter().flat_map(images));
    }
    at_origin(&cells)
}

#[test]
fn each_symmetry_gives_the_soup_of_its_definition() {
    for symmetry in Symmetry::ALL
        .map(|symmetry| symmetry.to_string())
        .into_iter()
        .chain(["8x32", "4x64", "2x128", "1x256"].map(String::from))
    {
        for seed in [SEED, "l_GcpqZ62YqD337"] {
            let cells = contents(&named(&format!("hashsoup/{symmetry}/{seed}/b3s23"))).live;
            assert_eq!(at_origin(&cells), defined(&symmetry, seed), "{symmetry} {seed}");
            let options = ReadOptions { symmetry: Some(symmetry.parse().unwrap()), ..ReadOptions::default() };
            assert_eq!(contents(&open_named(seed, &options).unwrap().world).live, cells);
        }
    }
}

#[test]
fn an_inflated_soup_has_a_block_for_each_cell() {
    for (prefix, side) in [("i", 2), ("iii", 8)] {
        for symmetry in ["C1", "D4_+1", "1x256"] {
            let block =
                |(x, y): (i64, i64)| (0..side * side).map(move |at| (side * x + at % side, side * y + at / side));
            let expected: CellSet = defined(symmetry, SEED).into_iter().flat_map(block).collect();
            let soup = named(&format!("hashsoup/{prefix}{symmetry}/{SEED}/b3s23"));
            assert_eq!(at_origin(&contents(&soup).live), expected, "{prefix}{symmetry}");
        }
    }
    assert_eq!("iid8_1".parse::<Symmetry>().unwrap().to_string(), "iiD8_1");
    assert!("iiiiiiiiC1".parse::<Symmetry>().is_err());
}

#[test]
fn an_apgcode_with_layers_opens_under_its_rule() {
    let ship = |states: &[u8]| (0..).zip(states).flat_map(|(x, &state)| [((x, 0), state), ((x, 1), state)]).collect();
    for (name, states) in [
        ("xq1_03_3/g3b2s", &[2, 1][..]),
        ("xq1_03_3//2/3", &[2, 1]),
        ("https://catagolue.example/object/xq1_w3_33_03/g4b2s345?from=census", &[3, 2, 1]),
        ("xq1_x3_333_03_w3/B2/S/5", &[4, 3, 2, 1]),
        ("xp1_303_033/WireWorld", &[1, 2, 3]),
    ] {
        assert_eq!(states_of(&named(name)), ship(states), "{name}");
    }
    let options = ReadOptions { rule: "/2/3".parse().ok(), ..ReadOptions::default() };
    assert_eq!(states_of(&open_named("xq1_03_3", &options).unwrap().world), ship(&[2, 1]));
    assert_eq!(named("catagolue.example/object/xq4_153/b36s23").rule().to_string(), "B36/S23");
    for (name, cause) in [
        ("xq1_03_3", "add its Generations rule"),
        ("xq1_03_3/LifeHistory", "add its Generations rule"),
        ("xq1_w3_33_03/g3b2s", "a state that /2/3 lacks"),
        ("xq1_03_/g3b2s", "cut off"),
        ("xq1_1_1_1_1_1_1_1_1_1_1_1/g3b2s", "more than 10 layers"),
    ] {
        let error = open_named(name, &ReadOptions::default()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn an_address_opens_however_it_is_pasted() {
    let expected = contents(&named(&format!("D2_+1/{SEED}")));
    for address in [
        format!("https://catagolue.example/hashsoup/D2_+1/{SEED}/b36s23"),
        format!("catagolue.example/hashsoup/D2_%2B1/{SEED}/b36s23/?from=census"),
        format!("/hashsoup/H2_+1/{SEED}/b36s23"),
        format!("D2_+1/{SEED}/b36s23\n"),
    ] {
        let world = named(&address);
        assert_eq!((contents(&world), world.rule().to_string()), (expected.clone(), "B36/S23".into()), "{address}");
    }
    assert_eq!(named(&format!("hashsoup/C1/{SEED}/g4b2s345")).rule().states(), 4);
    let error = open_named(format!("hashsoup/D12_1/{SEED}/b3s23"), &ReadOptions::default()).unwrap_err();
    assert!(error.to_string().contains("symmetry \"D12_1\": expected one of C1, "), "{error}");
}

#[test]
fn a_mistyped_name_or_path_is_no_seed() {
    for name in ["r_pentomin", "b_heptomino2", "C1/soup1.rle", "C1/runs/life", "hashsoup/C1/1.rle", "n_GcpqZ62YqD33"] {
        let error = open_named(name, &ReadOptions::default()).unwrap_err();
        assert_eq!(error.io_kind(), Some(std::io::ErrorKind::NotFound), "{name}: {error}");
    }
}

#[test]
fn an_apgcode_as_a_name_has_the_length_limit_of_a_line() {
    let code = |columns: usize| format!("xp2_{}", "7".repeat(columns));
    assert_eq!(named(&code(100_000)).census().unwrap().population, 300_000u32.into());
    let error = open_named(code(2 << 20), &ReadOptions::default()).unwrap_err();
    assert!(error.to_string().starts_with("the line is too long"), "{error}");
}
