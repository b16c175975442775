//! Runs the patterns in `tests/conformance/` on every engine, and compares the results with its `expected.tsv`. The
//! README in that folder describes the columns.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use sha2::{Digest, Sha256};
use tempfile::tempdir;

use super::{assert_fails, lifescope, text};

const SET: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/conformance");

/// One row of `expected.tsv`, from each column's name to its field. Empty fields are left out.
type Row = BTreeMap<&'static str, &'static str>;

fn rows() -> Vec<Row> {
    let mut lines = include_str!("../conformance/expected.tsv").lines().map(|line| line.split('\t'));
    let columns = lines.next().unwrap();
    lines.map(|fields| columns.clone().zip(fields).filter(|(_, field)| !field.is_empty()).collect()).collect()
}

/// Checks that `engine` gives the expected result for each row that lists it, and refuses every other row.
fn check_engine(engine: &str) {
    let (folder, mut compared) = (tempdir().unwrap(), 0);
    for row in rows() {
        let (file, message) = (row["file"], row.get("message").copied().unwrap_or_default());
        let args = format!("run -n {} --engine {engine} --json -o result.rle", row["generations"]);
        let mut command = lifescope(folder.path(), &args);
        command.arg(Path::new(SET).join(file));
        if row["outcome"] == "refuse" {
            let output = command.output().unwrap();
            // A file's name often holds its fault, so the cause is looked for in the rest of the message.
            let said = text(&output.stderr).replace(file, "");
            assert!(output.status.code() == Some(1) && said.contains(message), "{file} on {engine}: {said}");
        } else if engine == "auto" || row["engines"].split(' ').any(|listed| listed == engine) {
            let output = command.output().unwrap();
            let said = text(&output.stderr);
            assert!(output.status.success() && said.contains(message), "{file} on {engine}: {said}");
            let saved = text(&fs::read(folder.path().join("result.rle")).unwrap());
            check_result(&row, &serde_json::from_slice(&output.stdout).unwrap(), &saved, engine);
            compared += 1;
        } else {
            assert_fails(&mut command, 1, "use --engine");
        }
    }
    assert!(compared > 0, "no row lists {engine}");
}

/// Compares a run's JSON report, and the RLE that it saved, with each value that a row gives.
fn check_result(row: &Row, report: &Value, rle: &str, engine: &str) {
    for (&column, &expected) in row {
        let found = match column {
            "population" => report[column].as_str().map(String::from),
            "x" | "y" | "width" | "height" => report["bounds"][column].as_str().map(String::from),
            "cells" | "states" => Some(fingerprint(rle, column == "states")),
            "file" | "engines" | "generations" | "outcome" | "message" => continue,
            _ => panic!("expected.tsv has an unknown column, {column}"),
        };
        assert_eq!(found.as_deref(), Some(expected), "{column} of {} on {engine}", row["file"]);
    }
}

/// Expands RLE, as the program writes it, into rows of states. It shares no code with the library's reader.
fn decode(rle: &str) -> Vec<Vec<u8>> {
    let body = rle.lines().skip_while(|line| !line.starts_with("x = ")).skip(1).flat_map(str::bytes);
    let (mut rows, mut count, mut base) = (vec![Vec::new()], 0, 0);
    for byte in body.take_while(|&byte| byte != b'!') {
        match byte {
            b'0'..=b'9' => count = 10 * count + usize::from(byte - b'0'),
            b'p'..=b'y' => base = 24 * (byte - b'o'),
            b'$' => rows.resize(rows.len() + std::mem::take(&mut count).max(1), Vec::new()),
            _ => {
                let state = match byte {
                    b'b' | b'.' => 0,
                    b'o' => 1,
                    _ => std::mem::take(&mut base) + (byte - b'A') + 1,
                };
                rows.last_mut().unwrap().extend(vec![state; std::mem::take(&mut count).max(1)]);
            }
        }
    }
    rows
}

/// Computes the fingerprint that the README defines: for the column `states` if `has_states`, or else for `cells`.
fn fingerprint(rle: &str, has_states: bool) -> String {
    let (mut runs, mut states) = (Vec::new(), Vec::new());
    for (y, row) in decode(rle).iter().enumerate() {
        let mut x = 0;
        for run in row.chunk_by(u8::eq) {
            if run[0] == 1 || (has_states && run[0] > 1) {
                runs.push([y, x, run.len()]);
                states.extend(has_states.then(|| run[0].to_string()));
            }
            x += run.len();
        }
    }
    let [top, left] = [0, 1].map(|at| runs.iter().map(|run| run[at]).min().unwrap_or(0));
    let lines = String::from_iter(runs.iter().map(|[y, x, length]| format!("{} {} {length}\n", y - top, x - left)));
    Sha256::digest(lines + &states.join(" "))[..6].iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn auto_conforms() {
    check_engine("auto");
}

#[test]
fn cpu_conforms() {
    check_engine("cpu");
}

#[test]
fn gpu_conforms() {
    check_engine("gpu");
}

#[test]
fn tiles_conforms() {
    check_engine("tiles");
}

#[test]
fn hashlife_conforms() {
    check_engine("hashlife");
}

#[test]
fn every_file_of_the_set_has_a_row() {
    let files = walkdir::WalkDir::new(SET).min_depth(2).into_iter().map(|entry| entry.unwrap().into_path());
    let listed: BTreeSet<PathBuf> = rows().iter().map(|row| Path::new(SET).join(row["file"])).collect();
    assert_eq!(BTreeSet::from_iter(files), listed);
}
