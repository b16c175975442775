//! Tests of the Help menu and the About dialog.

use tempfile::tempdir;

use super::drawn::Stage;
use super::driver::{Window, folders, pattern};
use crate::app::actions::table::Action;
use crate::engine_kind::EngineKind;
use crate::testing::{setup_of, shared_device};

#[test]
fn about_shows_the_details_for_a_bug_report_and_copies_them() {
    let (folder, mut setup) = (tempdir().unwrap(), setup_of(EngineKind::Hashlife));
    setup.gpu.device = Some(shared_device());
    let simd = crate::circuit::simd::name_of(setup.simd);
    let mut window = Window::showing(&folder, "glider", pattern("glider"), setup);
    window.click("Help");
    window.click("About lifescope");
    window.sees("Conway's Game of Life");
    window.click("Copy the details");
    let (report, path) = (window.clipboard.take(), folders(&folder).settings);
    for detail in [env!("CARGO_PKG_VERSION"), shared_device().name(), simd, path.to_str().unwrap()] {
        window.sees(detail);
        assert!(report.contains(detail), "{report}");
    }
    window.click("Close");
    assert!(!window.harness.state().has_dialog());
}

#[test]
fn the_help_menu_and_the_help_fit_a_phone() {
    let folder = tempdir().unwrap();
    let mut stage = Stage::new(&folder, pattern("glider"), EngineKind::Hashlife, [390.0, 844.0], 1.0);
    stage.click("Help");
    stage.click(Action::Help.title());
    stage.looks_like("help-phone");
}
