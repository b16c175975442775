//! `bench`.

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
    assert!(text(&succeed(folder.path(), "bench --print-kernel ternary-6").stdout).starts_with("const DEPTH = 6u;"));
}

#[test]
fn bench_has_each_family_on_the_gpu_beside_the_processor() {
    let report = json(tempdir().unwrap().path(), "bench --only families --sizes 40x20 --seconds 0.001 --rounds 1");
    let families = report["families"].as_array().unwrap();
    assert!(families.len() == 12 && report["results"] == json!([]));
    for family in families {
        assert_eq!((&family["engines"][0]["engine"], &family["engines"][1]["engine"]), (&json!("cpu"), &json!("gpu")));
    }
}
