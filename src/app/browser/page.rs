//! The whole explorer as a screen.

use egui::{Context, Ui};

use super::protocol::FrameOutput;
use super::screen::ScreenContents;
use crate::app::compositor::{Compositor, ShownHalves};
use crate::app::demonstration::Demonstration;
use crate::app::explorer::Explorer;
use crate::app::job::Waker;
use crate::app::recovery_dir::RecoveryDir;
use crate::app::soup_recipe::fresh_seed;
use crate::app::startup::Startup;
use crate::engine::Setup;
use crate::error::Result;
use crate::platform::folders::UserFolders;
use crate::world::World;

/// Milliseconds between the looks at a hidden page whose recovery copies are behind.
const TEND_INTERVAL: f64 = 1000.0;

/// It starts on the demonstration, unless a link or a recovery copy is about to be opened.
pub(super) fn open_explorer(has_link: bool, setup: Setup, waker: Waker) -> Result<Explorer> {
    let folders = UserFolders::find();
    let device =
        setup.gpu.device.as_ref().filter(|_| !has_link && RecoveryDir::abandoned(&folders.recovery).is_empty());
    let (seed, is_demonstration) = (fresh_seed(), device.is_some());
    let (world, title) = match device {
        Some(device) => (Demonstration::new(device, &setup).world(seed)?, format!("Soup {seed}")),
        None => (World::default(), "Untitled".into()),
    };
    Explorer::new(Startup::of(world, title, is_demonstration), setup, folders, waker)
}

impl ScreenContents for Explorer {
    fn tend(&mut self, is_hidden: bool) {
        self.set_hidden(is_hidden);
        if is_hidden {
            Explorer::tend(self);
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        Explorer::show(self, ui);
    }

    fn prepare(&mut self, context: &Context, compositor: &mut Compositor) -> Result<ShownHalves> {
        Explorer::prepare(self, context, compositor)
    }

    fn follow_new_device(&mut self) {
        Explorer::follow_new_device(self);
    }

    fn release_cells(&mut self) {
        Explorer::release_cells(self);
    }

    fn describe(&self, output: &mut FrameOutput) {
        (output.title, output.has_edits_at_risk) = (self.title(), self.has_edits_at_risk());
        output.has_unsaved_edits = self.has_unsaved_edits();
        if output.has_edits_at_risk && !output.is_in_sight {
            output.delay = Some(TEND_INTERVAL);
        }
    }

    fn is_moving_focus(&self) -> bool {
        Explorer::is_moving_focus(self)
    }

    fn expect_text(&mut self, is_for_field: bool) {
        Explorer::expect_text(self, is_for_field);
    }
}
