//! Tests of changing the keys, and of the places that show the keys in force.

use std::fs;

use egui::{Event, Key, Modifiers};
use egui_kittest::kittest::Queryable;
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use super::drawn::{SMALL, Stage};
use super::driver::{Window, folders, pattern};
use crate::app::actions::table::Action;
use crate::engine_kind::EngineKind;

fn stored(folder: &TempDir) -> Value {
    serde_json::from_slice(&fs::read(folders(folder).settings).unwrap()).unwrap()
}

fn with_settings(settings: Value) -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folders(&folder).settings, settings.to_string()).unwrap();
    folder
}

impl Window<'_> {
    /// Opens the editor of keys from the Help menu, and searches it.
    fn edit_keys(&mut self, search: &str) {
        self.click("Help");
        self.click("Change keys…");
        self.fill_in("Search the keys", search);
    }
}

#[test]
fn a_new_key_works_at_once_and_after_a_restart_and_the_old_one_does_not() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(&folder, "glider");
    window.edit_keys("step one generation");
    window.click("Change Space of Step");
    window.key(Key::ShiftLeft);
    window.press(Modifiers::SHIFT, Key::B);
    window.click("Add a key to Step");
    window.key(Key::F20);
    window.click("Close");
    assert_eq!(stored(&folder)["keys"], json!({"step": ["Shift+B", "F20"]}));
    for mut window in [window, Window::open(&folder, "glider")] {
        window.key(Key::Space);
        window.press(Modifiers::SHIFT, Key::B);
        window.key(Key::F20);
        window.is_titled("glider - generation 2");
        window.key(Key::B);
        window.is_titled("glider - generation 1");
    }
}

#[test]
fn a_key_that_is_in_use_is_moved_only_if_the_user_agrees() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(&folder, "glider");
    window.edit_keys("F");
    window.click("Change F of Fit");
    window.key(Key::Enter);
    window.sees("Enter is the only key of “Run”. Move it to “Fit”?");
    window.key(Key::Escape);
    assert_eq!(window.harness.state().environment.settings.keys, json!({}));
    window.click("Change F of Fit");
    window.key(Key::Tab);
    window.click("Move");
    assert_eq!(stored(&folder)["keys"], json!({"fit": ["Tab"], "big_step": []}));

    window.fill_in("Search the keys", "big step");
    window.click("Restore the keys of Big step");
    window.sees("Tab is the only key of “Fit”");
    window.key(Key::Enter);
    assert_eq!(stored(&folder)["keys"], json!({"fit": []}));
    window.click("Change Tab of Big step");
    window.click("Remove Tab");
    assert_eq!(stored(&folder)["keys"], json!({"fit": [], "big_step": []}));
    window.click("Restore all…");
    window.click("Restore");
    assert_eq!(stored(&folder)["keys"], json!({}));
}

#[test]
fn a_key_can_be_added_without_a_mouse() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(&folder, "glider");
    window.command("change keys");
    window.harness.event(Event::Text("step one generation".into()));
    [Key::Tab, Key::Enter, Key::F20, Key::Escape].into_iter().for_each(|key| window.key(key));
    assert_eq!(stored(&folder)["keys"], json!({"step": ["Space", "F20"]}));
    assert!(!window.harness.state().has_dialog());
}

#[test]
fn the_user_cannot_be_locked_out() {
    let folder = with_settings(json!({"keys": {"cancel": [], "hide_interface": [], "commands": [], "help": []}}));
    let mut window = Window::open(&folder, "glider");
    window.click("View");
    window.click("Hide the interface");
    window.sees("Escape brings the interface back");
    window.key(Key::Escape);
    window.edit_keys("F");
    window.click("Change F of Fit");
    window.press(Modifiers::COMMAND, Key::Minus);
    window.sees("Ctrl+− cannot be used");
    window.key(Key::Escape);
    window.sees("Change F of Fit");
    assert_eq!(window.harness.ctx.zoom_factor(), 1.0);
    window.key(Key::Escape);
    assert!(!window.harness.state().has_dialog());
}

#[test]
fn tooltips_notices_and_the_help_name_the_keys_in_force() {
    let folder = with_settings(json!({"keys": {"run_or_stop": ["Alt+R", "F20"], "add_bookmark": []}}));
    let mut window = Window::open(&folder, "glider");
    window.key(Key::F3);
    window.sees("Go > Add bookmark adds one");
    window.harness.get_by_label("Run").hover();
    window.sees("Alt+R");
    window.key(Key::F1);
    window.sees("Alt+R, F20: Run or stop");
    window.click("Change keys…");
    window.sees("Search the keys");
}

#[test]
fn a_pan_key_can_be_given_away_and_another_can_pan() {
    let folder = with_settings(json!({"keys": {"select_all": ["A"], "pan_right": ["F20"]}}));
    let mut window = Window::open(&folder, "glider");
    let before = window.middle_of((0, 0));
    window.key(Key::A);
    window.key(Key::D);
    assert!(window.workspace().editor.selection.is_some() && window.middle_of((0, 0)) == before);
    window.key(Key::F20);
    let tapped = before.x - window.middle_of((0, 0)).x;
    assert!(tapped > 40.0);
    window.harness.key_down(Key::F20);
    window.harness.run_steps(10);
    assert!(before.x - window.middle_of((0, 0)).x > 3.0 * tapped);
}

#[test]
fn a_text_field_keeps_the_keys_that_edit_text() {
    let folder = with_settings(json!({"keys": {"new": ["N", "Ctrl+A", "F20"]}, "panel": "rules"}));
    let mut window = Window::open(&folder, "glider");
    window.fill_in("Search the rules", "life");
    window.key(Key::N);
    assert!(!window.harness.state().has_dialog());
    window.key(Key::F20);
    assert!(window.harness.state().has_dialog());
}

#[test]
fn bad_keys_in_the_settings_give_a_notice_and_lose_nothing() {
    for keys in [json!({"teleport": ["F21"], "fit": ["Hyper+F"], "step": ["F20"]}), json!("none")] {
        let folder = with_settings(json!({"keys": keys, "brush": 7}));
        let mut window = Window::open(&folder, "glider");
        window.sees("Some keys in the settings are ignored");
        window.key(if keys.is_object() { Key::F20 } else { Key::Space });
        window.is_titled("glider - generation 1");
        window.key(Key::V);
        let saved = stored(&folder);
        assert_eq!([&saved["keys"], &saved["brush"], &saved["trails"]], [&keys, &json!(7), &json!(true)]);
    }
}

#[test]
fn two_windows_each_save_only_the_keys_that_they_changed() {
    let folder = with_settings(json!({"keys": {"trails": []}}));
    let [mut first, mut second] = [(); 2].map(|()| Window::open(&folder, "glider"));
    first.edit_keys("trails");
    first.click("Restore the keys of Trails");
    second.edit_keys("F");
    second.click("Change F of Fit");
    second.key(Key::F20);
    assert_eq!(stored(&folder)["keys"], json!({"fit": ["F20"]}));
}

#[test]
fn the_editor_of_keys_looks_as_it_should() {
    let press = |key| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::NONE };
    let folder = with_settings(json!({"keys": {"open_in_tab": ["Alt+O"], "new_tab": []}}));
    let mut stage = Stage::new(&folder, pattern("glider"), EngineKind::Hashlife, SMALL, 1.0);
    stage.click("File");
    stage.looks_like("keys-in-menu");
    stage.click("File");
    stage.perform([Action::EditKeys]);
    stage.click("Ctrl+O");
    stage.looks_like("keys-listening");

    let folder = with_settings(json!({"palette": "light"}));
    let mut stage = Stage::new(&folder, pattern("glider"), EngineKind::Hashlife, [390.0, 844.0], 1.0);
    stage.perform([Action::EditKeys]);
    stage.click("Ctrl+O");
    stage.events.push(press(Key::Space));
    stage.looks_like("keys-conflict-phone-light");
}
