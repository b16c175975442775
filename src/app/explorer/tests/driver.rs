//! The window's contents under egui_kittest, with the verbs that the tests need.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use egui::{Event, Key, Modifiers, OutputCommand};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use tempfile::TempDir;

use super::*;
use crate::app::explorer::Explorer;
use crate::app::startup::Startup;
use crate::engine::Setup;
use crate::format::library;
use crate::platform::folders::UserFolders;
use crate::testing::eventually;
use crate::world::World;

pub struct Window<'a> {
    pub harness: Harness<'a, Explorer>,
    folder: &'a TempDir,
    pub clipboard: Rc<RefCell<String>>,
}

pub fn folders(folder: &TempDir) -> UserFolders {
    let at = |name| folder.path().join(name);
    UserFolders { settings: at("settings.json"), recovery: at("recovery"), pictures: at("") }
}

impl Drop for Window<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let texts: Vec<_> =
                self.harness.query_all_by_role(egui::Role::Label).filter_map(|label| label.value()).collect();
            eprintln!("the window said {texts:?}");
        }
    }
}

impl<'a> Window<'a> {
    pub fn open(folder: &'a TempDir, pattern: &str) -> Self {
        Self::showing(
            folder,
            pattern,
            library::find(pattern).unwrap().world().unwrap(),
            Setup::new(&Default::default()),
        )
    }

    pub fn showing(folder: &'a TempDir, pattern: &str, world: World, setup: Setup) -> Self {
        let startup = Startup {
            world,
            title: pattern.into(),
            plays: false,
            file: None,
            rule_folders: Vec::new(),
            is_demonstration: false,
        };
        let mut explorer = Explorer::new(startup, setup, folders(folder), Arc::new(|| {})).unwrap();
        explorer.environment.settings.native_dialogs = false;
        let clipboard = Rc::<RefCell<String>>::default();
        let copied = clipboard.clone();
        let show = move |ui: &mut Ui, explorer: &mut Explorer| {
            explorer.show(ui);
            if let Some(OutputCommand::CopyText(text)) = ui.output(|output| output.commands.last().cloned()) {
                copied.replace(text);
            }
            explorer.pictures.frame = None;
        };
        let harness = Harness::builder()
            .with_size([1400.0, 800.0])
            .with_context_setup(theme::apply)
            .build_ui_state(show, explorer);
        Self { harness, folder, clipboard }
    }

    #[track_caller]
    pub fn until(&mut self, is_done: impl Fn(&Explorer) -> bool) {
        eventually(|| {
            self.harness.step();
            is_done(self.harness.state())
        });
        self.harness.run_steps(3);
    }

    #[track_caller]
    pub fn sees(&mut self, text: &str) {
        eventually(|| {
            self.harness.step();
            self.harness.query_all_by_label_contains(text).next().is_some()
        });
    }

    #[track_caller]
    pub fn is_titled(&mut self, start: &str) {
        self.until(|explorer| explorer.status().pending_edits == 0 && explorer.title().starts_with(start));
    }

    /// The last of that name, which is the one in front.
    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.sees(label);
        self.harness.run_steps(3);
        self.harness.get_all_by_label(label).last().unwrap().click();
        self.harness.run_steps(3);
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.harness.run_steps(5);
    }

    pub fn key(&mut self, key: Key) {
        self.press(Modifiers::NONE, key);
    }

    #[track_caller]
    pub fn fill_in(&mut self, label: &str, text: &str) {
        self.harness.run_steps(3);
        self.field(label).focus();
        self.harness.run_steps(3);
        self.press(Modifiers::COMMAND, Key::A);
        self.harness.event(Event::Text(text.into()));
        self.harness.run_steps(2);
    }

    #[track_caller]
    pub fn field<'b>(&'b self, label: &'b str) -> egui_kittest::Node<'b> {
        self.harness.get_by_role_and_label(egui::accesskit::Role::TextInput, label)
    }

    pub fn enter_path(&mut self, name: &str) {
        self.fill_in("Path", self.folder.path().join(name).to_str().unwrap());
        self.key(Key::Enter);
    }

    pub fn paste(&mut self, modifiers: Modifiers, key: Key, text: &str) {
        self.press(modifiers, key);
        self.harness.event(Event::Paste(text.into()));
    }

    /// A cell that is well clear of a fitted pattern.
    pub fn click_a_cell(&mut self) {
        let place = self.harness.state().workspace.canvas.area.center() + egui::vec2(250.0, 130.0);
        self.harness.hover_at(place);
        self.harness.drag_at(place);
        self.harness.drop_at(place);
        self.harness.run_steps(2);
    }

    #[track_caller]
    pub fn has_population(&mut self, cells: u32) {
        self.until(|explorer| explorer.status().frame.census.population == cells.into());
    }
}
