//! The open worlds: which are shown, and the link between the two halves of a split view.
//!
//! Of two linked worlds only the current one runs. The other is sent to each generation that it reaches, and holds it
//! back if it cannot keep up. A hidden world does not run, so that the time goes to those that are watched.

use num_bigint::BigUint;

use super::workspace::{TabId, Workspace};
use crate::document::{Command, SeekTarget};
use crate::platform::threads;

pub(crate) struct Tabs {
    /// There is always one.
    all: Vec<Workspace>,
    current: usize,
    /// The one that was current before.
    previous: Option<TabId>,
    /// From left to right. One of them is the current one.
    split: Option<[TabId; 2]>,
    pub(crate) is_linked: bool,
    /// The world that was last sent after the current one, and to where.
    sent: Option<(TabId, BigUint)>,
    /// The world that has been told to wait.
    held: Option<TabId>,
    /// Whether all of them are out of sight, as on a page that has been scrolled away.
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

    fn index_of(&self, id: TabId) -> Option<usize> {
        self.all.iter().position(|workspace| workspace.id == id)
    }

    /// From left to right.
    pub(crate) fn shown(&self) -> Vec<TabId> {
        self.split.map_or_else(|| vec![self.current().id], Vec::from)
    }

    pub(crate) fn is_shown(&self, id: TabId) -> bool {
        self.shown().contains(&id)
    }

    /// The half of a split view that is not the current one.
    pub(crate) fn other(&self) -> Option<&Workspace> {
        self.get(self.split?.into_iter().find(|&id| id != self.current().id)?)
    }

    /// The other half, while it is linked to the current one.
    pub(crate) fn follower(&self) -> Option<&Workspace> {
        self.other().filter(|_| self.is_linked)
    }

    /// In a split view, a hidden tab takes the current half. Returns whether there is such a tab.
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

    /// It goes last, and is not shown yet. If its name is taken, it gets a number.
    pub(crate) fn add(&mut self, mut workspace: Workspace) {
        let name = workspace.info.name().to_owned();
        let numbered =
            (1..=self.all.len() + 1).map(|nth| if nth == 1 { name.clone() } else { format!("{name} ({nth})") });
        let mut free = numbered.filter(|name| self.all.iter().all(|other| other.info.name() != name));
        workspace.info.rename(&free.next().unwrap_or_default());
        self.all.push(workspace);
    }

    /// The world that was in the current tab is given up, with any unsaved edits.
    pub(crate) fn replace_current(&mut self, mut workspace: Workspace) {
        let old = self.current_mut();
        (workspace.id, workspace.editor.toolset) = (old.id, old.editor.toolset);
        workspace.editor.choose_state(1);
        close(std::mem::replace(old, workspace));
        self.sent = None;
    }

    /// Its unsaved edits are given up. The last tab stays.
    pub(crate) fn close_current(&mut self) {
        let (at, neighbour) = (self.current, self.neighbour());
        if let Some(next) = self.other().map(|other| other.id).or(neighbour) {
            self.split = None;
            self.select(next);
            close(self.all.remove(at));
            self.current -= usize::from(self.current > at);
        }
    }

    /// The tab that was current before, or else one that is next to this.
    pub(crate) fn neighbour(&self) -> Option<TabId> {
        let previous = self.previous.and_then(|id| self.get(id)).filter(|own| own.id != self.current().id);
        previous
            .or(self.all.get(self.current + 1))
            .or(self.all.get(self.current.wrapping_sub(1)))
            .map(|workspace| workspace.id)
    }

    /// Shows another tab beside the current one, in the order of the tabs; or with none, ends the split.
    pub(crate) fn split_with(&mut self, other: Option<TabId>) {
        self.split = other.map(|other| [self.current().id, other]).map(|mut halves| {
            halves.sort_by_key(|&id| self.index_of(id));
            halves
        });
        self.is_linked = self.are_close_in_time();
    }

    /// Whether the other half could catch up with the current one without a long wait, as far as can be told.
    fn are_close_in_time(&self) -> bool {
        const MOST_NEW_GENERATIONS: u32 = 100_000;
        let generation = self.current().playback.status().frame.generation.clone();
        self.other().is_none_or(|other| generation <= other.playback.status().span.end + MOST_NEW_GENERATIONS)
    }

    /// Gives both halves the view of one of them, if they are linked.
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

    /// Tells each world to run, wait or catch up, as its place in the window now requires.
    pub(crate) fn keep_in_step(&mut self) {
        let shown = if self.is_hidden { Vec::new() } else { self.shown() };
        let follower = self.follower().map(|follower| follower.id);
        for workspace in &mut self.all {
            workspace.will_resume &= Some(workspace.id) != follower;
            if !shown.contains(&workspace.id) && workspace.playback.status().is_running {
                workspace.playback.send(Command::Stop);
                workspace.will_resume = true;
            } else if shown.contains(&workspace.id) && std::mem::take(&mut workspace.will_resume) {
                workspace.playback.send(Command::Run);
            }
        }
        self.sent.take_if(|_| follower.is_none());
        let held = follower.is_some_and(|follower| self.lead(follower)).then_some(self.current().id);
        if held != self.held {
            for (id, is_on) in [(self.held, false), (held, true)] {
                id.and_then(|id| self.get(id)).into_iter().for_each(|own| own.playback.send(Command::Hold(is_on)));
            }
            self.held = held;
        }
    }

    /// Returns whether the follower is still on its way.
    fn lead(&mut self, id: TabId) -> bool {
        let (leader, Some(follower)) = (&self.current().playback, self.get(id)) else { return false };
        let (ahead, behind) = (leader.status(), follower.playback.status());
        // A follower that runs was the current one until now, so the leader takes over its run.
        if behind.is_running {
            [Command::SetSpeed(behind.speed), Command::Run].into_iter().for_each(|command| leader.send(command));
        }
        let is_busy = behind.seek.is_some();
        let goal = Some((id, ahead.seek.map_or_else(|| ahead.frame.generation.clone(), |seek| seek.goal)));
        if (goal != self.sent && !(is_busy && ahead.is_running)) || behind.is_running {
            goal.iter().for_each(|(_, goal)| follower.playback.send(Command::Seek(SeekTarget::Scrub(goal.clone()))));
            self.sent = goal;
        }
        is_busy
    }
}

fn close(mut workspace: Workspace) {
    workspace.recovery.discard();
    // Stopping a large engine and freeing its memory can take a while. Without a thread it is done here.
    let _ = threads::spawn("close", move || drop(workspace));
}
