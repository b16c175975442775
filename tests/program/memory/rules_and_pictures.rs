//! Tests that rule files and `render` stay within the bound on memory, or are refused within it.

use std::fs;

use tempfile::tempdir;

use super::fits;
use crate::succeed;

/// Writes a rule table in which each transition stands for thousands of arrangements of its neighbours.
fn permuted_table(transitions: usize) -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let mut transition = || Vec::from_iter((0..10).map(|_| random.u8(1..9).to_string())).join(",") + "\n";
    let header = "@RULE Big\n@TABLE\nn_states:9\nneighborhood:Moore\nsymmetries:permute\n";
    header.to_owned() + &String::from_iter((0..transitions).map(|_| transition()))
}

/// Writes a rule tree with this many nodes of 256 entries, which all differ.
fn wide_tree(nodes: usize) -> String {
    let mut tree = format!("@RULE Big\n@TREE\nnum_states=256\nnum_neighbors=4\nnum_nodes={}\n", nodes + 4);
    tree.extend((0..nodes).map(|node| format!("1 0 {} {}{}\n", node % 256, node / 256, " 7".repeat(253))));
    tree.extend((2..=5).map(|level| format!("{level}{}\n", format!(" {}", nodes + level - 3).repeat(256))));
    tree
}

#[test]
fn a_rule_file_that_does_not_fit_is_refused_within_the_bound() {
    let folder = tempdir().unwrap();
    let variables = String::from_iter((0..800_000).map(|nth| format!("var v{nth}={{0,1}}\n")));
    for rule in [permuted_table(300), wide_tree(30_000), permuted_table(0) + &variables] {
        fs::write(folder.path().join("Big.rule"), &rule).unwrap();
        fs::write(folder.path().join("inside.rle"), format!("x = 1, y = 1, rule = Big\nA!\n{rule}")).unwrap();
        for args in ["run glider --rule Big -n 1", "run inside.rle -n 1", "render inside.rle -o a.png"] {
            assert!(!fits(folder.path(), args, 16), "{args}");
        }
    }
}

#[test]
fn a_large_rule_file_that_fits_is_run_and_saved_within_the_bound() {
    let folder = tempdir().unwrap();
    for (rule, limit) in [(permuted_table(20), 48), (wide_tree(15_000), 48)] {
        fs::write(folder.path().join("Big.rule"), rule).unwrap();
        for args in ["run glider --rule Big -n 2 -o a.mc", "run a.mc -n 2 --grid 64 --engine cpu -o a.rle"] {
            assert!(fits(folder.path(), args, limit), "{args}");
        }
    }
}

#[test]
fn a_picture_of_any_size_is_made_within_the_bound() {
    let folder = tempdir().unwrap();
    for args in [
        "glider --size 16000x2000",
        "--grid 3000 --soup 0.3 --rule /2/3 --obstacles 0.01 --engine cpu -n 8 --view age --scale 1 --size 3000x3000",
        "--grid 1500 --edges unbounded --soup 0.3 --rule B2/S34H --view activity --scale 1 --size 1500x6000",
    ] {
        assert!(fits(folder.path(), &format!("render {args} -o a.png"), 16), "{args}");
    }
}

#[test]
fn a_picture_too_large_for_the_graphics_device_is_painted_by_the_processor() {
    let folder = tempdir().unwrap();
    let pictures = ["cpu", "gpu"].map(|engine| {
        let world = format!("--grid 300 --soup 0.3 -n 9 --engine {engine} --memory 16M");
        succeed(folder.path(), &format!("render {world} --view activity --size 1500x1000 -o a.png"));
        fs::read(folder.path().join("a.png")).unwrap()
    });
    assert!(pictures[0] == pictures[1]);
}

#[test]
fn a_movie_is_made_within_the_bound_or_refused_before_any_step() {
    let folder = tempdir().unwrap();
    let soup = "--grid 1280x720 --soup 0.4 --engine cpu --frames 4";
    for (name, limit) in [("a.gif", 2), ("a.mp4", 80), ("a.webm", 170)] {
        assert!(fits(folder.path(), &format!("render {soup} -o {name}"), limit), "{name}");
        let endless = format!("render {soup} --rule B34/S34 -n 2^90 --size 16000x16000 -o {name}");
        assert!(!fits(folder.path(), &endless, limit), "{name}");
    }
}

#[test]
fn looking_ahead_for_the_region_takes_no_second_limit() {
    let folder = tempdir().unwrap();
    // The grid's two planes fill the limit, and a glider is so small in it that the picture follows the glider.
    let world = "glider --grid 40000 --engine cpu --no-skip -n 2";
    assert!(fits(folder.path(), &format!("render {world} --frames 2 --every 3 --size 64x64 -o a.gif"), 390));
}
