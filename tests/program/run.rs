//! Tests of `run`, and of the flags that describe a world.

use std::fs;

use serde_json::json;
use tempfile::tempdir;

use super::{assert_fails, json, lifescope, succeed, text};

#[test]
fn the_json_of_a_run_has_the_promised_keys() {
    let folder = tempdir().unwrap();
    let mut report = json(folder.path(), "run glider -n 4 --engine hashlife");
    assert!(report["seconds"].take().as_f64().unwrap() >= 0.0);
    let bounds = json!({"x": "1", "y": "1", "width": "3", "height": "3"});
    let expected = json!({"engine": "hashlife", "rule": "B3/S23", "generation": "4", "population": "5", "obstacles": "0",
        "bounds": bounds, "seconds": null, "adapter": null, "cell_updates": null, "states": {"1": "5"}});
    assert_eq!(report, expected);
    assert_eq!(json(folder.path(), "run -i diehard -n 1e3")["bounds"], json!(null));
}

#[test]
fn the_json_counts_each_state() {
    let folder = tempdir().unwrap();
    let report = json(folder.path(), "run glider --rule LifeHistory -n 1");
    assert_eq!((&report["population"], &report["states"]), (&json!("5"), &json!({"1": "5", "2": "2"})));
}

#[test]
fn on_a_tube_the_grid_is_the_area_of_the_soup() {
    let saved = succeed(tempdir().unwrap().path(), "run --rule B3/S23:T0,3 --grid 5x9 --soup 1 -n 0 -o -").stdout;
    assert!(text(&saved).ends_with("rule = B3/S23:T0,3\n5o$5o$5o!\n"), "{}", text(&saved));
}

#[test]
fn a_symmetry_applies_to_a_soup_or_a_seed_and_to_nothing_else() {
    let folder = tempdir().unwrap();
    let rows = text(&succeed(folder.path(), "run --grid 9x6 --soup 0.5 --symmetry d2_+2 -n 0 --ascii").stdout);
    assert!(rows.contains('O') && rows.contains('.') && rows.lines().eq(rows.lines().rev()), "{rows}");
    let report = json(folder.path(), "run n_GcpqZ62YqD3310086454 --symmetry C2_4 --rule HighLife -n 0");
    assert_eq!((&report["population"], &report["rule"]), (&json!("276"), &json!("B36/S23")));
    assert_fails(&mut lifescope(folder.path(), "run glider -n 0 --symmetry C2_4"), 2, "--symmetry needs --soup");
    assert_fails(&mut lifescope(folder.path(), "run --grid 9x6 --soup 0.5 -n 0 --symmetry C3"), 2, "one of C1, C2_1");
}

#[test]
fn a_pattern_comes_from_standard_input_and_leaves_by_standard_output() {
    let folder = tempdir().unwrap();
    let mut command = assert_cmd::Command::from_std(lifescope(folder.path(), "run - -n 1 -o -"));
    command
        .write_stdin("OOO")
        .assert()
        .success()
        .stdout("#CXRLE Pos=1,-1 Gen=1\nx = 1, y = 3, rule = B3/S23\no$o$o!\n");
}

#[test]
fn ascii_shows_a_whole_grid_with_its_obstacles() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("walls.cells"), "O...O\n.....\n.....\n.....\n..O..\n").unwrap();
    let args = "run xp2_7 --grid 5x5 --edges bounded --obstacles walls.cells -n 1";
    assert_eq!(text(&succeed(folder.path(), &format!("{args} --ascii")).stdout), "#...#\n.....\n.OOO.\n.....\n..#..\n");
    assert!(text(&succeed(folder.path(), &format!("{args} --ascii=█_x")).stdout).starts_with("x___x\n_____\n_███_"));
}

#[test]
fn a_seed_gives_one_result_on_every_engine_and_through_a_file() {
    let folder = tempdir().unwrap();
    let world = "--grid 130x70 --edges bounded --soup 0.4 --obstacles 2% --seed 5 --rule HighLife";
    let expected = succeed(folder.path(), &format!("run {world} -n 50 --engine cpu --threads 1 -o -")).stdout;
    assert!(text(&expected).contains("rule = B36/S23Investigator:P130,70"));
    for (engine, file) in [("gpu", "half.rle.gz"), ("hashlife", "half.mc")] {
        succeed(folder.path(), &format!("run {world} -n 21 --engine {engine} -o {file}"));
        assert!(succeed(folder.path(), &format!("run {file} -n 29 -o -")).stdout == expected, "{engine}");
    }
}

#[test]
fn flags_override_the_file() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("k.rle"), "x = 3, y = 3, rule = B03/S23:K8*,8\nbo$2bo$3o!").unwrap();
    assert_eq!(json(folder.path(), "run k.rle -n 400 --rule life --edges unbounded")["bounds"]["x"], "100");
    fs::write(folder.path().join("t.rle"), "x = 3, y = 3, rule = B3/S23:T8,8\nbo$2bo$3o!").unwrap();
    assert_eq!(json(folder.path(), "run t.rle -n 400")["population"], "5");
    assert_eq!(json(folder.path(), "run t.rle -n 400 --edges bounded")["population"], "4");
}

#[test]
fn a_converted_pattern_is_still_centred_and_a_vast_grid_converts() {
    let folder = tempdir().unwrap();
    succeed(folder.path(), "run gosper-glider-gun -n 0 -o gun.rle");
    assert_eq!(json(folder.path(), "run gun.rle --rule LifeHistory:T40,10 -n 0")["population"], "36");
    assert!(
        text(&succeed(folder.path(), "run gun.rle --grid 1e9 -n 0 -o -").stdout).contains(":T1000000000,1000000000")
    );
}

#[test]
fn a_mask_lines_up_with_the_soup_on_the_plane() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("mask.cells"), "O..\n..O\n").unwrap();
    let output =
        succeed(folder.path(), "run --grid 3x2 --edges unbounded --soup 1 --obstacles mask.cells -n 0 --ascii");
    assert_eq!(text(&output.stdout), "#OO\nOO#\n");
}

#[test]
fn a_lossy_format_says_what_it_drops() {
    let folder = tempdir().unwrap();
    let said =
        text(&succeed(folder.path(), "run --grid 9x9 --soup 0.5 --obstacles 0.3 --rule seeds -n 0 -o a.cells").stderr);
    assert!(["obstacles", "B2/S", "9x9 torus"].iter().all(|lost| said.contains(lost)), "{said}");
}

#[test]
fn the_csv_has_the_start_every_kth_generation_and_the_end() {
    let folder = tempdir().unwrap();
    succeed(folder.path(), "run gosper-glider-gun -n 61 --csv gun.csv --every 30");
    assert_eq!(
        fs::read_to_string(folder.path().join("gun.csv")).unwrap(),
        "generation,population\n0,36\n30,41\n60,46\n61,49\n"
    );
    assert_fails(&mut lifescope(folder.path(), "run glider -n 1e30 --csv nowhere/a.csv"), 1, "cannot write");
    assert_fails(&mut lifescope(folder.path(), "run glider -n 1 --csv - --json"), 2, "takes standard output");
}

#[test]
fn rows_that_are_counted_as_it_goes_are_those_of_single_steps() {
    let folder = tempdir().unwrap();
    for flags in ["-n 2500", "-n 1001 --every 4", "-n 5 --every 6"] {
        let rows = |engine: &str| {
            succeed(folder.path(), &format!("run --grid 24x20 --soup 0.4 --csv - --engine {engine} {flags}")).stdout
        };
        assert_eq!(text(&rows("auto")), text(&rows("hashlife")), "{flags}");
    }
}

#[test]
fn a_settled_grid_answers_any_count_and_reports_only_the_cells_that_it_stepped() {
    let folder = tempdir().unwrap();
    let run = |flags: &str| json(folder.path(), &format!("run --grid 200x150 --soup 0.4 --edges bounded {flags}"));
    let (far, near) = (run("-n 1e12"), run("-n 10000 --no-skip"));
    assert_eq!((&far["population"], &far["bounds"]), (&near["population"], &near["bounds"]));
    assert_eq!(near["cell_updates"], "300000000");
    assert!(far["cell_updates"].as_str().unwrap().parse::<u64>().unwrap() < 300_000_000);
}
