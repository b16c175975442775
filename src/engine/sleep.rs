//! Decides which blocks of a dense grid may *sleep*, that is, be left out of a pass. A pass steps the grid by one or
//! more generations, and its length is their number. `cpu` and `gpu` both use this module.
//!
//! Passes and edits are *events*, and are numbered. Each block has a *stamp*: the number of the last event that changed
//! a cell near enough to affect it. A block may sleep through a pass if its stamp is older than both of these:
//!
//! - An earlier pass of the same length, or of a length that divides it. That pass changed nothing in or around the
//!   block, so this one will not either.
//! - The contents of the plane that is to be written. That plane then holds the block's cells already.
//!
//! Under an alternating rule a pass of odd length changes what the next one does, so it counts as changing every cell.
//!
//! To write stamps, a pass must compare the new cells with the old, which is wasted while most blocks are awake. Passes
//! then write none, except for an occasional *probe* that finds out whether the grid has calmed down.
//!
//! The test holds for a pass of any length and for any spare plane. So lending a plane to the window, or changing the
//! speed, needs no case of its own. The stamps also say which parts of the plane of active cells are out of date.

use crate::cells::Plane;
use crate::world::World;

/// The most generations in any pass.
const LONGEST_PASS: usize = 16;
/// While most blocks are awake, the engine stops tracking which ones change, and only checks again after a rest. The
/// rests start at this many generations, and double up to [`LONGEST_REST`], or more if checks are slow.
const SHORTEST_REST: u32 = 24;
const LONGEST_REST: u32 = 720;

/// The set of blocks that must be stepped: those that were disturbed by one of the last `events` passes or edits, of
/// which the latest has the number `newest`. The numbers wrap round, which at worst wakes a block needlessly.
#[derive(Debug, Clone, Copy)]
pub(super) struct Awake {
    pub(super) newest: u32,
    pub(super) events: u32,
}

impl Awake {
    #[inline(always)]
    pub(super) fn includes(self, stamp: u32) -> bool {
        self.newest.wrapping_sub(stamp) < self.events
    }

    /// Widens the set to include the blocks that the pass or edit in progress has disturbed.
    #[inline(always)]
    pub(super) fn with_next_event(self) -> Self {
        Self { newest: self.newest.wrapping_add(1), events: self.events.saturating_add(1) }
    }
}

/// The record of a dense engine's *events* (its passes and edits), which decides the blocks that a pass must step.
pub(super) struct SleepSchedule {
    is_enabled: bool,
    alternates: bool,
    /// With more than this share of the blocks awake, it is quicker to step them all.
    most_awake: f64,
    longest_rest: u32,
    /// The number of events so far.
    events: u64,
    /// The number of the last pass or edit that did not record which blocks it changed, and so may have changed any.
    unstamped: u64,
    /// The event number of the last pass of each length, indexed by its generations.
    last_pass: [u64; LONGEST_PASS + 1],
    /// The generations until passes go back to recording which blocks they change.
    rest: u32,
    /// The value that `rest` will take if the next check also finds too many blocks awake.
    next_rest: u32,
}

impl SleepSchedule {
    pub(super) fn new(is_enabled: bool, most_awake: f64, world: &World) -> Self {
        // A soup changes everywhere at first, so the first check for settled blocks is put off.
        let rest = if matches!(world.cells().live, Plane::Soup(_)) { LONGEST_REST } else { 0 };
        Self {
            is_enabled,
            alternates: world.rule().alternates(),
            most_awake,
            longest_rest: LONGEST_REST,
            events: 0,
            unstamped: 0,
            last_pass: Default::default(),
            rest,
            next_rest: rest,
        }
    }

    /// Adopts limits that follow from an engine's timings: the largest share of awake blocks at which skipping pays,
    /// and the generations that should lie between probes while it does not.
    #[cfg(feature = "gpu")]
    pub(super) fn set_limits(&mut self, most_awake: f64, probe_spacing: u32) {
        (self.most_awake, self.longest_rest) = (most_awake, probe_spacing.max(LONGEST_REST));
    }

    /// The number of the last pass or edit, which identifies the present contents of the grid.
    pub(super) fn now(&self) -> u64 {
        self.events
    }

    /// The number of the next pass or edit, which it writes as the stamp of each block that it disturbs.
    pub(super) fn next_stamp(&self) -> u32 {
        (self.events + 1) as u32
    }

    /// Whether the next pass is to record which blocks it disturbs, by writing their stamps.
    pub(super) fn is_stamping(&self) -> bool {
        self.is_enabled && self.rest == 0
    }

    /// Returns the blocks that have been disturbed since `event`, or `None` if that may be all of them.
    pub(super) fn disturbed_since(&self, event: Option<u64>) -> Option<Awake> {
        let event = event.filter(|&event| self.is_enabled && event >= self.unstamped)?;
        Some(Awake { newest: self.events as u32, events: u32::try_from(self.events - event).ok()? })
    }

    /// Returns the blocks that a pass of `generations` must step, or `None` if it must step them all. The plane that it
    /// writes holds the grid as it was after the event `target`.
    pub(super) fn awake(&self, generations: u32, target: Option<u64>) -> Option<Awake> {
        let divisors = (1..=generations).filter(|&length| generations.is_multiple_of(length));
        let before_proof = divisors.map(|length| self.last_pass[length as usize]).max()?.checked_sub(1)?;
        self.disturbed_since(target.map(|target| target.min(before_proof)))
    }

    pub(super) fn record_pass(&mut self, generations: u32, is_stamped: bool) {
        self.record_event(is_stamped && (!self.alternates || generations.is_multiple_of(2)));
        self.last_pass[generations as usize] = self.events;
        self.rest = self.rest.saturating_sub(generations);
    }

    /// Counts a change to the cells: an edit, a pass, or a cancelled pass that may already have written stamps.
    ///
    /// `is_stamped` says whether every block that changed was stamped. If not, the stamps cannot show which blocks are
    /// unchanged, so none may sleep until stamped passes have caught up.
    pub(super) fn record_event(&mut self, is_stamped: bool) {
        self.events += 1;
        if !is_stamped {
            self.unstamped = self.events;
        }
    }

    /// Records the fraction of the blocks that a pass disturbed. If that is too large for skipping to pay, passes stop
    /// recording which blocks they disturb for a while.
    pub(super) fn record_share(&mut self, share: f64) {
        (self.rest, self.next_rest) = if share > self.most_awake {
            (self.next_rest, (2 * self.next_rest).clamp(SHORTEST_REST, self.longest_rest))
        } else {
            (0, 0)
        };
    }
}
