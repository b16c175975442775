//! The full explorer in a web page, with the things that it has only in a browser: stored tabs, an address bar, and
//! files that the user picks, drops or pastes.

use std::path::PathBuf;
use std::time::Duration;

use egui::{Context, Ui};

use super::protocol::{FrameOutput, PageMessage, PickPurpose};
use super::rule_files;
use super::screen::ScreenContents;
use super::storage::TabStorage;
use crate::app::canvas::compositor::{Compositor, ShownHalves};
use crate::app::explorer::{Explorer, ExplorerParts};
use crate::app::files::file_info::ShortForm;
use crate::app::files::link::LinkRecipe;
use crate::app::files::soup_recipe::fresh_seed;
use crate::app::session::job::{Job, Waker};
use crate::app::session::startup::{Demonstration, Startup};
use crate::app::session::workspace::{TabId, Workspace};
use crate::engine::Setup;
use crate::error::Result;
use crate::platform::folders::UserFolders;
use crate::world::World;

/// The milliseconds between polls of a hidden page whose recovery copies are out of date.
const HIDDEN_POLL_INTERVAL: f64 = 1000.0;

/// Files that the user gave to the page together. The patterns wait until the rule files have been read, because they
/// may use those rules.
struct GivenFiles {
    /// The job that reads the rule files, and returns a notice or an error for each.
    reading_rules: Option<Job<Vec<Result<String>>>>,
    patterns: Vec<PathBuf>,
    purpose: PickPurpose,
}

pub(super) struct ExplorerPage {
    pub(super) explorer: Explorer,
    storage: TabStorage,
    given: Vec<GivenFiles>,
    /// The tab whose link the address bar shows, or `None` if the address is not one that this page wrote.
    addressed: Option<TabId>,
    /// Whether the page was loaded with a link that it refused. That stays in the address bar, where the user can mend
    /// it, for as long as the page is blank.
    has_refused_link: bool,
}

impl ExplorerPage {
    /// Starts the explorer on the demonstration, or on an empty world if a link or stored tabs are about to be opened.
    pub(super) fn open(
        address: String,
        fragment: &str,
        is_own_fragment: bool,
        setup: Setup,
        waker: Waker,
    ) -> Result<Self> {
        let mut storage = TabStorage::read();
        let repeats_tab = is_own_fragment && storage.has_current_tab();
        let follows_link = !fragment.is_empty() && !repeats_tab;
        let demonstration = (!follows_link && !storage.has_tabs()).then(|| Demonstration::new(&setup));
        let seed = fresh_seed();
        let (world, title) = match &demonstration {
            Some(demonstration) => (demonstration.world(seed)?, format!("Soup {seed}")),
            None => (World::default(), "Untitled".into()),
        };
        let link_recipe =
            demonstration.as_ref().map(|own| LinkRecipe::of_demonstration(own.grid.width, seed, world.clone()));
        let startup = Startup::of(world, title, demonstration.is_some());
        let mut explorer = Explorer::new(startup, setup, UserFolders::find(), waker)?;
        let has_refused_link = follows_link && !explorer.open_link(fragment);
        let ExplorerParts { tabs, files, environment } = explorer.parts();
        environment.address = Some(address);
        if let Some(absence) = &environment.setup.gpu.absence {
            let notice = format!("There is no gpu engine: {absence}. The others run as usual");
            environment.notices.tell_across_worlds(notice);
        }
        tabs.current_mut().link_recipe = link_recipe;
        let Workspace { id, info, .. } = tabs.current_mut();
        let short_form = demonstration.map(|own| ShortForm::Demonstration { seed, width: own.grid.width });
        info.short_form = short_form.map(|form| (form, info.metadata.clone()));
        storage.restore((!follows_link).then_some(*id), files, environment);
        Ok(Self { explorer, storage, given: Vec::new(), addressed: None, has_refused_link })
    }

    /// Opens the fragment that the user has put in the address bar. If it opens nothing, the address is changed back.
    pub(super) fn open_link(&mut self, fragment: &str) {
        self.addressed = None;
        if !fragment.is_empty() {
            self.explorer.open_link(fragment);
        }
    }

    /// Opens patterns or a picture that the user has given. A rule file is installed instead, so that its rule can be
    /// used by name.
    pub(super) fn take_files(&mut self, paths: Vec<PathBuf>, purpose: PickPurpose) {
        let (rules, patterns): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| rule_files::is_rule_file(path));
        let environment = self.explorer.parts().environment;
        let (waker, budget) = (&environment.waker, environment.setup.budget);
        let reading_rules = (!rules.is_empty()).then(|| {
            Job::start(waker, move |_| Ok(rules.iter().map(|path| rule_files::accept(path, budget)).collect()))
        });
        self.given.push(GivenFiles { reading_rules, patterns, purpose });
        self.open_given_files();
    }

    fn open_given_files(&mut self) {
        while let Some(first) = self.given.first_mut() {
            if let Some(outcome) = Job::finished(&mut first.reading_rules) {
                self.explorer.announce_rules(outcome.unwrap_or_else(|error| vec![Err(error)]));
            }
            if first.reading_rules.is_some() {
                return;
            }
            let GivenFiles { patterns, purpose, .. } = self.given.remove(0);
            self.explorer.open_given(patterns, purpose);
        }
    }

    /// Brings the stored tabs and the address bar up to date. Returns how soon to call this again even if nothing
    /// happens.
    fn follow_tabs(&mut self) -> Option<Duration> {
        let (has_dialog, ExplorerParts { tabs, files, environment }) =
            (self.explorer.has_dialog(), self.explorer.parts());
        let was_restoring = self.storage.is_restoring();
        if !has_dialog {
            self.storage.finish_restoring(files, tabs);
        }
        self.has_refused_link &= tabs.current().is_blank();
        // A link that is still being opened or asked about stays in the address bar.
        if self.storage.is_restoring()
            || self.has_refused_link
            || (self.addressed.is_none() && (!files.opener.is_idle() || files.has_dialog()))
        {
            return self.storage.keep(tabs);
        }
        // A scratch world has no address, or a reload would bring it back as a world of the user's own.
        let is_blank = tabs.current().is_blank() || tabs.current().info.is_scratch;
        let presentation = tabs.current().presentation();
        let Workspace { id, address, playback, info, .. } = tabs.current_mut();
        address.follow(playback, info, environment.setup.budget, &environment.waker);
        let status = playback.status();
        let fragment = address.fragment(info, &status, &presentation).filter(|_| !is_blank).unwrap_or_default();
        // The Copy link action may have put its own, longer link in the address bar, which any change to the cells
        // makes out of date. So after such a change the address is sent again, even if `fragment` is the same.
        let shown = Some((fragment.clone(), playback.changes_sent()));
        if self.addressed.replace(*id) != Some(*id) || address.shown != shown {
            address.shown = shown;
            PageMessage::Address { fragment }.post();
        }
        // If restoring has just ended, another frame is needed at once to draw the restored tabs.
        self.storage.keep(tabs).or(was_restoring.then_some(Duration::ZERO))
    }
}

impl ScreenContents for ExplorerPage {
    fn poll(&mut self, is_hidden: bool) {
        self.explorer.parts().tabs.is_hidden = is_hidden;
        self.open_given_files();
        if is_hidden {
            self.explorer.hurry_recovery_copies();
            self.explorer.poll_while_hidden();
            self.follow_tabs();
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        self.explorer.show(ui);
        self.follow_tabs().into_iter().for_each(|wait| ui.request_repaint_after(wait));
    }

    fn prepare(&mut self, context: &Context, compositor: &mut Compositor) -> Result<ShownHalves> {
        self.explorer.prepare(context, compositor)
    }

    fn follow_new_device(&mut self) {
        self.explorer.follow_new_device();
    }

    fn release_cells(&mut self) {
        self.explorer.release_cells();
    }

    fn describe(&self, output: &mut FrameOutput) {
        output.title = self.explorer.title();
        output.has_edits_at_risk = self.explorer.has_work_at_risk(self.storage.is_restoring());
        output.has_unsaved_edits = self.explorer.has_unsaved_edits();
        if output.has_edits_at_risk && !output.is_in_sight {
            output.delay = Some(HIDDEN_POLL_INTERVAL);
        }
    }

    fn is_moving_focus(&self) -> bool {
        self.explorer.is_moving_focus()
    }

    fn expect_text(&mut self, is_for_field: bool) {
        self.explorer.expect_text(is_for_field);
    }
}
