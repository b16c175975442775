//! Tests of the legend and the colours on the canvas, as they are drawn.

use egui_kittest::SnapshotOptions;
use tempfile::tempdir;

use super::drawn::Stage;
use super::driver::pattern;
use crate::app::actions::table::Action::*;
use crate::engine_kind::EngineKind;

/// Returns a picture of the canvas alone, so that it does not depend on the bars.
fn canvas_of(stage: &mut Stage) -> image::RgbImage {
    let (window, area) = (stage.picture(), stage.explorer.tabs.current().canvas.area);
    let [left, top, width, height] = [area.left(), area.top(), area.width(), area.height()].map(|points| points as u32);
    image::imageops::crop_imm(&window, left, top, width, height).to_image()
}

#[track_caller]
fn assert_canvas_looks_like(stage: &mut Stage, name: &str) {
    let options = SnapshotOptions::new().threshold(20.0).max_failed_pixels(100);
    egui_kittest::image_snapshot_options(&image::DynamicImage::from(canvas_of(stage)).into_rgba8(), name, &options);
}

#[test]
fn the_legend_names_the_colours_of_a_close_view_until_it_is_turned_off() {
    let folder = tempdir().unwrap();
    let mut stage = Stage::new(&folder, pattern("shooting-range"), EngineKind::Hashlife, [640.0, 560.0], 1.0);
    (1..=24u32).for_each(|generation| stage.go_to(generation));
    assert_canvas_looks_like(&mut stage, "legend-close");
    let words = ["Changing", "Settled", "Just died", "Wall"];
    assert!(words.iter().all(|word| stage.has_text(word)));
    stage.perform([Legend]);
    assert!(!words.iter().any(|word| stage.has_text(word)));
}

#[test]
fn the_legend_of_history_fits_a_phone_and_follows_the_choice_of_gollys_colours() {
    let folder = tempdir().unwrap();
    let mut stage = Stage::new(&folder, pattern("traced-shuttle"), EngineKind::Hashlife, [390.0, 844.0], 1.0);
    stage.go_to(40u32);
    stage.perform([NextPalette]);
    assert_canvas_looks_like(&mut stage, "legend-history-phone");
    let has_golly_red = |stage: &mut Stage| canvas_of(stage).pixels().any(|pixel| pixel.0 == [255, 0, 0]);
    assert!(!has_golly_red(&mut stage));
    stage.perform([GollyColours, NextPalette]);
    assert!(has_golly_red(&mut stage));
    assert_eq!(stage.explorer.environment.settings.palette, "ember");
}
