//! What the whole process takes, against the bound in docs/command-line.md.

use std::path::Path;

use tempfile::tempdir;

use super::{json, shell, text};

const FIXED_MIB: u64 = 64;

/// The most that was resident, in MiB.
fn peak(folder: &Path, args: &str) -> u64 {
    let output = shell(folder, &format!("exec time --format %M \"$0\" {args}")).output().unwrap();
    let said = text(&output.stderr);
    assert!(output.status.success(), "{args}: {said}");
    said.lines().last().unwrap().parse::<u64>().unwrap() / 1024
}

#[test]
fn a_grid_that_fills_the_limit_is_saved_and_opened_within_the_bound() {
    let (folder, limit) = (tempdir().unwrap(), 40);
    let soup = "--grid 12000x12000 --soup 0.5";
    let expected = json(folder.path(), &format!("run {soup} -n 1 --engine cpu"))["population"].clone();
    for args in
        [format!("run {soup} -n 1 -o a.mc"), "run a.mc -n 0 -o a.rle".into(), "run a.rle -n 0 --csv a.csv".into()]
    {
        let peak = peak(folder.path(), &format!("{args} --engine cpu --memory {limit}M"));
        assert!(peak <= limit * 3 / 2 + FIXED_MIB, "{args} took {peak} MiB");
    }
    let rows = std::fs::read_to_string(folder.path().join("a.csv")).unwrap();
    assert_eq!(rows, format!("generation,population\n1,{}\n", expected.as_str().unwrap()));
}
