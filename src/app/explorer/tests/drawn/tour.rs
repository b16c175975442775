//! Pictures of the welcome and of each step of the tour, on a desktop and on a phone held either way.

use tempfile::tempdir;

use super::Stage;
use crate::app::canvas::Tracking;
use crate::app::explorer::tests::driver::pattern;
use crate::app::explorer::tests::tour::{DESKTOP, SIDEWAYS, UPRIGHT, on_demonstration, small_machine};
use crate::document::{Command, SeekTarget};
use crate::testing::eventually;

impl Stage {
    /// Clicks a text once it has appeared, and waits for the world that the click opens.
    fn open_with(&mut self, text: &str) {
        eventually(|| {
            self.frame();
            self.texts.iter().any(|drawn| drawn.text == text)
        });
        let old = self.explorer.tabs.current().world_id;
        self.click(text);
        self.until(|explorer| explorer.tabs.current().world_id != old && explorer.status().activity.is_some());
    }
}

fn the_way_in_is_drawn(name: &str, size: [f32; 2], palette: &str) {
    let folder = tempdir().unwrap();
    let mut stage = Stage::on(&folder, pattern("glider"), small_machine(), size, 1.0);
    if size != DESKTOP {
        stage.context.set_os(egui::os::OperatingSystem::Android);
    }
    stage.explorer = on_demonstration(&folder, small_machine());
    stage.explorer.environment.settings.palette = palette.into();
    // Worlds that count as hidden do not run, so each picture is of a known generation.
    stage.explorer.tabs.is_hidden = true;
    stage.explorer.tabs.current().playback.send(Command::Stop);
    stage.go_to(200u32);
    stage.looks_like(&format!("welcome-{name}"));
    let steps = [("rules", 0u32), ("glider", 8), ("gun", 90), ("walls", 60), ("soup", 40), ("offer", 0)];
    for (step, generation) in steps {
        stage.open_with(if step == "rules" { "Take the tour" } else { "Next" });
        stage.explorer.tabs.current().playback.send(Command::Seek(SeekTarget::Scrub(generation.into())));
        stage.until(|explorer| explorer.status().activity.is_some_and(|known| known.generation == generation.into()));
        stage.looks_like(&format!("tour-{name}-{step}"));
    }
    stage.open_with("Download it (34.2 KiB) and fly");
    if let Tracking::Flight { path, flown } = &mut stage.explorer.tabs.current_mut().canvas.tracking {
        *flown = path.seconds();
    }
    stage.until(|explorer| !explorer.tabs.current().canvas.is_flying());
    stage.looks_like(&format!("tour-{name}-offline"));
}

#[test]
fn the_way_in_is_drawn_on_a_desktop() {
    the_way_in_is_drawn("desktop", DESKTOP, "dark");
}

#[test]
fn the_way_in_is_drawn_on_an_upright_phone() {
    the_way_in_is_drawn("upright", UPRIGHT, "dark");
}

#[test]
fn the_way_in_is_drawn_on_a_sideways_phone_in_the_light_palette() {
    the_way_in_is_drawn("sideways", SIDEWAYS, "light");
}
