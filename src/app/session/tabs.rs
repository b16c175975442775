//! The open worlds: which of them are shown, and the link between the two halves of a split view.
//!
//! Of two linked worlds only the current one, the leader, runs. The other, the follower, is sent to each generation
//! that the leader reaches, and the leader waits if the follower cannot keep up. A hidden world does not run, so that
//! processor time goes to the worlds that are being watched.

use num_bigint::BigUint;

use super::workspace::{TabId, Workspace, WorldId};
use crate::document::{Command, SeekTarget};
use crate::platform::threads;

pub(crate) struct Tabs {
    /// The open worlds, in the order of their tabs. The list is never empty.
    all: Vec<Workspace>,
    /// The index of the tab that keys and actions apply to.
    current: usize,
    /// The tab that was current before the present one.
    previous: Option<TabId>,
    /// The left and right tabs of a split view. One of them is the current tab.
    split: Option<[TabId; 2]>,
    /// Whether the two halves of a split view share their camera and generation.
    pub(crate) is_linked: bool,
    /// The half of a linked split view that is not current, and the generation that it was last told to go to.
    sent: Option<(TabId, BigUint)>,
    /// The world and the run that the follower was last sent after, as in `Frame::run`.
    leading_run: Option<(WorldId, u64)>,
    /// Whether setting the generation has unlinked the halves, and the user has yet to be told.
    pub(crate) was_unlinked: bool,
    /// The tab that has been told to wait while the other half of its linked split view catches up, if there is one.
    held: Option<TabId>,
    /// Whether all the worlds are out of sight, as on a page that has been scrolled away.
    pub(crate) is_hidden: bool,
}

impl Tabs {
    pub(crate) fn new(first: Workspace) -> Self {
        Self {
            all: vec![first],
            current: 0,
            previous: None,
            split: None,
            is_linked: true,
            sent: None,
            leading_run: None,
            was_unlinked: false,
            held: None,
            is_hidden: false,
        }
    }

    pub(crate) fn all(&self) -> &[Workspace] {
        &self.all
    }

    pub(crate) fn all_mut(&mut self) -> &mut [Workspace] {
        &mut self.all
    }

    pub(crate) fn current(&self) -> &Workspace {
        &self.all[self.current]
    }

    pub(crate) fn current_mut(&mut self) -> &mut Workspace {
        &mut self.all[self.current]
    }

    pub(crate) fn get(&self, id: TabId) -> Option<&Workspace> {
        self.index_of(id).map(|at| &self.all[at])
    }

    pub(crate) fn get_mut(&mut self, id: TabId) -> Option<&mut Workspace> {
        self.index_of(id).map(|at| &mut self.all[at])
    }

    /// The tab that holds a scratch world, such as the tour's. There is at most one.
    pub(crate) fn scratch(&self) -> Option<&Workspace> {
        self.all.iter().find(|workspace| workspace.info.is_scratch)
    }

    fn index_of(&self, id: TabId) -> Option<usize> {
        self.all.iter().position(|workspace| workspace.id == id)
    }

    /// The one or two tabs that are on screen, from left to right.
    pub(crate) fn shown(&self) -> Vec<TabId> {
        self.split.map_or_else(|| vec![self.current().id], Vec::from)
    }

    pub(crate) fn is_shown(&self, id: TabId) -> bool {
        self.shown().contains(&id)
    }

    /// The half of a split view that is not current, or `None` if the view is not split.
    pub(crate) fn other(&self) -> Option<&Workspace> {
        self.get(self.split?.into_iter().find(|&id| id != self.current().id)?)
    }

    /// The other half of a split view, if it is linked to the current half.
    pub(crate) fn follower(&self) -> Option<&Workspace> {
        self.other().filter(|_| self.is_linked)
    }

    /// Makes a tab current, and returns whether the tab exists. In a split view, a hidden tab replaces the current
    /// half.
    pub(crate) fn select(&mut self, id: TabId) -> bool {
        let Some(at) = self.index_of(id) else { return false };
        let is_new_half = !self.is_shown(id);
        if let Ok([old, new]) = self.all.get_disjoint_mut([self.current, at]) {
            new.editor.take_over_from(&mut old.editor);
            (old.pointer, self.previous) = (Default::default(), Some(old.id));
            if let Some(halves) = self.split.as_mut().filter(|halves| !halves.contains(&id)) {
                *halves = halves.map(|half| if half == old.id { id } else { half });
            }
        }
        self.current = at;
        if is_new_half {
            self.is_linked &= self.are_close_in_time();
        }
        true
    }

    pub(crate) fn select_next(&mut self, is_forward: bool) {
        let count = self.all.len();
        self.select(self.all[(self.current + if is_forward { 1 } else { count - 1 }) % count].id);
    }

    /// Adds a world as the last tab, without showing it. If another tab has the same name, a number is added to the
    /// name.
    pub(crate) fn add(&mut self, mut workspace: Workspace) {
        let name = workspace.info.name().to_owned();
        let numbered =
            (1..=self.all.len() + 1).map(|nth| if nth == 1 { name.clone() } else { format!("{name} ({nth})") });
        let mut free = numbered.filter(|name| self.all.iter().all(|other| other.info.name() != name));
        workspace.info.rename(&free.next().unwrap_or_default());
        self.all.push(workspace);
    }

    /// Replaces the world in the current tab, discarding any unsaved edits. The tab keeps its id and its tool.
    pub(crate) fn replace_current(&mut self, mut workspace: Workspace) {
        let old = self.current_mut();
        (workspace.id, workspace.editor.toolset) = (old.id, old.editor.toolset);
        workspace.editor.choose_state(1);
        close(std::mem::replace(old, workspace));
        self.sent = None;
    }

    /// Closes the current tab, discarding any unsaved edits. Does nothing if it is the only tab.
    pub(crate) fn close_current(&mut self) {
        let (at, neighbour) = (self.current, self.neighbour());
        if let Some(next) = self.other().map(|other| other.id).or(neighbour) {
            self.split = None;
            self.select(next);
            close(self.all.remove(at));
            self.current -= usize::from(self.current > at);
        }
    }

    /// The tab that was current before, or else a tab next to the current one. Returns `None` if there is only one tab.
    pub(crate) fn neighbour(&self) -> Option<TabId> {
        let previous = self.previous.and_then(|id| self.get(id)).filter(|own| own.id != self.current().id);
        previous
            .or(self.all.get(self.current + 1))
            .or(self.all.get(self.current.wrapping_sub(1)))
            .map(|workspace| workspace.id)
    }

    /// Shows `other` beside the current tab, in the order of the tabs. `None` ends the split view.
    pub(crate) fn split_with(&mut self, other: Option<TabId>) {
        self.split = other.map(|other| [self.current().id, other]).map(|mut halves| {
            halves.sort_by_key(|&id| self.index_of(id));
            halves
        });
        self.is_linked = self.are_close_in_time();
    }

    /// Estimates whether the other half could catch up with the current half's generation without a long wait.
    fn are_close_in_time(&self) -> bool {
        const MOST_NEW_GENERATIONS: u32 = 100_000;
        let generation = self.current().playback.status().frame.generation.clone();
        self.other().is_none_or(|other| generation <= other.playback.status().span.end + MOST_NEW_GENERATIONS)
    }

    /// If the halves of a split view are linked, copies the camera of the half `id` to the other half.
    pub(crate) fn share_view_of(&mut self, id: TabId) {
        let other =
            self.split.filter(|_| self.is_linked).and_then(|halves| halves.into_iter().find(|&half| half != id));
        let places = self.index_of(id).zip(other.and_then(|other| self.index_of(other)));
        let leads = id == self.current().id;
        match places.map(|places| self.all.get_disjoint_mut(<[usize; 2]>::from(places))) {
            Some(Ok([from, to])) if leads && from.canvas.has_camera() => to.canvas.start_from(&from.canvas.camera),
            Some(Ok([from, to])) if !leads && to.canvas.has_camera() => to.canvas.move_by_hand_to(&from.canvas.camera),
            _ => {}
        }
    }

    /// Stops the worlds that are out of sight, and resumes those that have come back into view. In a linked split view,
    /// it also sends the other half to the current tab's generation, and makes the current tab wait for it.
    pub(crate) fn keep_in_step(&mut self) {
        let shown = if self.is_hidden { Vec::new() } else { self.shown() };
        let follower = self.follower().map(|follower| follower.id);
        for workspace in &mut self.all {
            workspace.will_resume &= Some(workspace.id) != follower;
            if !shown.contains(&workspace.id) && workspace.playback.status().is_running {
                workspace.playback.send(Command::Stop);
                workspace.will_resume = true;
            } else if shown.contains(&workspace.id) && std::mem::take(&mut workspace.will_resume) {
                workspace.playback.send(Command::resume(&workspace.playback.status()));
            }
        }
        if follower.is_none() {
            (self.sent, self.leading_run) = (None, None);
        }
        let held = follower.is_some_and(|follower| self.lead(follower)).then_some(self.current().id);
        if held != self.held {
            for (id, is_on) in [(self.held, false), (held, true)] {
                id.and_then(|id| self.get(id)).into_iter().for_each(|own| own.playback.send(Command::Hold(is_on)));
            }
            self.held = held;
        }
    }

    /// Sends the tab `id`, the other half of a linked split view, to the current tab's generation. Returns whether it
    /// is still on its way to a generation that it was sent to earlier, so that the current tab should wait.
    fn lead(&mut self, id: TabId) -> bool {
        let (leader, Some(follower)) = (&self.current().playback, self.get(id)) else { return false };
        let (ahead, behind) = (leader.status(), follower.playback.status());
        // Setting the generation, or undoing or redoing that, takes no time, so the follower must not step to it.
        let world = self.current().world_id;
        if self.leading_run.is_some_and(|(last_world, last_run)| last_world == world && last_run != ahead.frame.run) {
            (self.is_linked, self.was_unlinked) = (false, true);
            return false;
        }
        // Of two linked views, only the current tab runs, and the other follows its generation. If the follower is
        // running, the user has just switched away from it, so the current tab takes over the run.
        if behind.is_running {
            [Command::SetSpeed(behind.speed), Command::Run].into_iter().for_each(|command| leader.send(command));
        }
        let is_busy = behind.seek.is_some();
        let goal = Some((id, ahead.seek.map_or_else(|| ahead.frame.generation.clone(), |seek| seek.goal)));
        if (goal != self.sent && !(is_busy && ahead.is_running)) || behind.is_running {
            goal.iter().for_each(|(_, goal)| follower.playback.send(Command::Seek(SeekTarget::Scrub(goal.clone()))));
            self.sent = goal;
        }
        self.leading_run = Some((world, ahead.frame.run));
        is_busy
    }
}

fn close(mut workspace: Workspace) {
    workspace.recovery.discard();
    // Stopping a large engine and freeing its memory can take a while, so another thread does it. If no thread can be
    // started, the workspace is dropped here.
    let _ = threads::spawn("close", move || drop(workspace));
}
