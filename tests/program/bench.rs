//! Tests of `bench`.

use serde_json::json;
use tempfile::tempdir;

use super::{json, succeed, text};

#[test]
fn bench_compares_the_gpu_with_the_processor() {
    let folder = tempdir().unwrap();
    let args = "bench --only dense --sizes 200x50 --seconds 0.001 --rounds 1";
    let report = json(folder.path(), args);
    let engines = report["results"][0]["engines"].as_array().unwrap();
    assert_eq!(
        engines.iter().map(|row| row["engine"].as_str().unwrap()).collect::<Vec<_>>(),
        ["cpu", "gpu", "baseline"]
    );
    assert!(report["version"].is_string() && report["ash"] == json!([]));
    let tables = text(&succeed(folder.path(), "bench --only ash --sizes 200x50 --markdown").stdout);
    assert!(
        tables.contains("- lifescope ") && tables.contains("| Engine | seconds |") && tables.contains("| gpu | "),
        "{tables}"
    );
    assert!(engines.iter().all(|row| row["cell_updates_per_second"].as_f64().unwrap() > 0.0));
    assert_eq!(text(&succeed(folder.path(), args).stdout).contains("is software"), report["gpu"]["software"] == true);
    assert!(text(&succeed(folder.path(), "bench --print-kernel ternary-6").stdout).contains("const ROWS = 6;"));
}

#[test]
fn bench_has_each_family_on_the_gpu_beside_the_processor() {
    let report = json(tempdir().unwrap().path(), "bench --only families --sizes 40x20 --seconds 0.001 --rounds 1");
    let families = report["families"].as_array().unwrap();
    assert!(families.len() == 16 && report["results"] == json!([]));
    for family in families {
        assert_eq!((&family["engines"][0]["engine"], &family["engines"][1]["engine"]), (&json!("cpu"), &json!("gpu")));
    }
}

#[test]
fn the_report_has_every_section_and_goes_on_past_those_that_fail() {
    const TITLES: [&str; 6] =
        ["Hardware", "Cells and compile times", "Life with each kernel", "gpu beside cpu", "A frame", "Threads"];
    let sections = |args: &str| {
        let page = text(&succeed(tempdir().unwrap().path(), args).stdout);
        assert!(page.contains(&format!("\n    lifescope {args}\n")), "{page}");
        let sections: Vec<_> = page.split("\n## ").skip(1).map(String::from).collect();
        assert_eq!(sections.iter().map(|section| section.lines().next().unwrap()).collect::<Vec<_>>(), TITLES);
        sections
    };
    let whole = sections("bench --report --sizes 128");
    assert!(whole.iter().all(|section| !section.contains("**")), "{whole:?}");
    assert!(whole[0].contains("driver") && whole[1].contains("| exact |") && whole[1].contains("Klein bottle"));
    let without_gpu = sections("bench --report --sizes 128 --threads 2 --adapter abacus");
    assert!(without_gpu[1..5].iter().all(|section| section.contains("**Failed:** no graphics adapter is named")));
    assert!(without_gpu[5].contains("| 2 threads |") && without_gpu[5].matches('×').count() == 3, "{without_gpu:?}");
}

#[test]
fn the_fastest_kernel_and_compiled_pipelines_are_kept_for_later_runs() {
    let folder = tempdir().unwrap();
    let said = text(&succeed(folder.path(), "bench --tune --sizes 100x64 --seconds 0.001 --rounds 1").stderr);
    let kept = |topic: &str| {
        let files = std::fs::read_dir(folder.path().join("lifescope").join(topic)).unwrap();
        files.map(|file| std::fs::read(file.unwrap().path()).unwrap()).collect::<Vec<_>>()
    };
    assert!(said.contains(&format!("{} is the fastest", text(&kept("kernels")[0]).trim())), "{said}");
    // Only Vulkan has a cache of pipelines, and these tests use it on Linux.
    assert!(!cfg!(target_os = "linux") || kept("pipelines").len() == 1);
}

#[test]
fn compare_times_a_soup_a_file_or_standard_input_on_each_engine() {
    let folder = tempdir().unwrap();
    let args = "compare --rule B3/S23:T32,32 --soup 0.4 --obstacles 0.01 --seed 7 -n 3 --threads 1 --markdown";
    let tables = text(&succeed(folder.path(), args).stdout);
    for part in ["from generation 3\n", "**Every cell stepped**", "**To ash with skipping", "| cpu | ", "| hashlife | "]
    {
        assert!(tables.contains(part), "{tables}");
    }
    let file = folder.path().join("strip.rle");
    std::fs::write(&file, "#CXRLE Pos=0,0 Gen=5\nx = 3, y = 1, rule = B3/S23:P40,0\n3o!\n").unwrap();
    let piped = super::lifescope(folder.path(), "compare -").stdin(std::fs::File::open(file).unwrap()).output();
    for output in [piped.unwrap(), succeed(folder.path(), "compare strip.rle")] {
        let table = text(&output.stdout);
        assert!(table.contains("from generation 5\n") && table.contains("  hashlife "), "{table}");
    }
    super::assert_fails(&mut super::lifescope(folder.path(), "compare"), 2, "there is nothing to run");
}
