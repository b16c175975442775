//! A paste that follows the pointer until it is placed.

use num_bigint::BigUint;

use super::stepped_clip::SteppedClip;
use crate::app::files::source::WorldSource;
use crate::app::session::environment::Environment;
use crate::app::session::job::Job;
use crate::app::session::notices::Notices;
use crate::cells::geometry::{Parity, Point};
use crate::cells::tree::Turn;
use crate::document::Frame;
use crate::edit::{Clip, snapped};
use crate::engine::plan;
use crate::error::Error;
use crate::format::Loaded;
use crate::rule::Rule;
use crate::world::Spec;

pub(crate) struct FloatingPaste {
    /// The paste's cells, in coordinates that put the pointer at (0, 0).
    pub(crate) cells: SteppedClip,
    /// The pattern's own rule, or `None` for a text or a picture, which suits any rule.
    pub(super) rule: Option<Rule>,
    /// The pattern's source, so that the user can open it as a world instead of pasting it.
    pub(crate) source: Option<WorldSource>,
}

/// A pattern that has been read in order to be pasted.
pub(super) struct LoadedPaste {
    clip: Clip,
    generation: BigUint,
    warnings: Vec<String>,
    source: WorldSource,
}

pub(super) enum PasteOutcome {
    Loaded(Box<LoadedPaste>),
    /// The pattern's rule has to be downloaded. The pattern is to be opened instead, which asks about that.
    NeedsRule(WorldSource),
}

impl LoadedPaste {
    pub(super) fn start(source: WorldSource, environment: &Environment) -> Job<PasteOutcome> {
        let (budget, rule_folders) = (environment.setup.budget, environment.rule_folders.clone());
        let fetcher = environment.fetcher.clone();
        Job::start(&environment.waker, move |control| {
            let Loaded { world, warnings } = match source.read(&rule_folders, &fetcher, budget, control) {
                Err(error) if fetcher.rule_wanted_by(&error).is_some() => return Ok(PasteOutcome::NeedsRule(source)),
                loaded => loaded?,
            };
            let clip = Clip::around(world.cells().to_trees(budget)?, world.rule());
            let clip = clip.ok_or_else(|| Error::invalid("the pattern has no cells to paste"))?;
            // A paste's triangles point as they would on the plane.
            let clip = clip.moved_by(&Point::new(u8::from(world.spec().origin_points_up()), 0));
            Ok(PasteOutcome::Loaded(Box::new(Self { clip, generation: world.generation().clone(), warnings, source })))
        })
    }

    /// Makes the floating paste for the world in `frame`, and tells the user if the two have different rules.
    pub(super) fn into_floating(self, frame: &Frame, notices: &mut Notices) -> FloatingPaste {
        self.warnings.into_iter().for_each(|warning| notices.warn(warning));
        let (rule, own_rule) = (self.clip.rule, frame.config.spec.rule);
        let mut floating =
            FloatingPaste { rule: Some(rule), source: Some(self.source), ..FloatingPaste::new(self.clip) };
        if rule.counts_in_twos() {
            floating.cells.generation = self.generation;
        }
        if floating.rule_for(frame) != own_rule {
            notices.tell(format_args!("The paste is for {rule}, which this empty world will take"));
        } else if rule != own_rule && rule != own_rule.without_suffix() {
            notices.tell(format_args!("The paste is for {rule}, but this world runs {own_rule}"));
        }
        floating
    }
}

impl FloatingPaste {
    /// A paste that the pointer holds by its middle.
    pub(super) fn new(clip: Clip) -> Self {
        let offset = snapped(&Point::default().minus(&clip.area.middle()), clip.rule);
        Self { cells: SteppedClip::new(clip.moved_by(&offset), Default::default()), rule: None, source: None }
    }

    /// The rule that the world in `frame` will have after this paste. An empty world switches to the paste's rule, if
    /// it is able to run that rule.
    pub(super) fn rule_for(&self, frame: &Frame) -> Rule {
        let spec = frame.config.spec;
        let is_taken = |&rule: &Rule| {
            frame.census.bounds.is_none()
                && rule != spec.rule.without_suffix()
                && plan::check(Spec { rule, ..spec }).is_ok()
        };
        self.rule.filter(is_taken).unwrap_or(spec.rule)
    }

    /// The generation in which the paste is to land, if that matters. It is the one in `frame`, or the next if the
    /// cells are in the wrong phase for a rule whose even and odd steps differ by more than a shift.
    pub(super) fn generation_for(&self, frame: &Frame) -> Option<BigUint> {
        let rule = self.rule.map(|_| self.rule_for(frame)).filter(Rule::counts_in_twos)?;
        let is_out_of_phase = frame.generation.bit(0) != self.cells.generation.bit(0);
        Some(&frame.generation + u8::from(is_out_of_phase && rule.with_steps_exchanged() != rule))
    }

    /// The offset by which the cells are placed when the pointer is at `cell`. It lines a pattern up with the blocks or
    /// triangles of the world in `frame`.
    pub(super) fn offset_for(&self, cell: &Point, frame: &Frame) -> Point {
        let spec = Spec { rule: self.rule_for(frame), ..frame.config.spec };
        let generations = self.generation_for(frame).unwrap_or_default() + &self.cells.generation;
        let parity = spec.aligned_parity(&generations).unwrap_or(Parity { x: spec.origin_points_up(), y: false });
        if self.rule.is_some() && spec.rule.moves_in_twos() { cell.rounded_down_to(parity) } else { cell.clone() }
    }

    /// Rotates or flips the paste about the pointer, or about its own middle if it must stay lined up.
    pub(super) fn turn(&mut self, turn: Turn) {
        match self.rule {
            Some(rule) if rule.moves_in_twos() => self.cells.transform(|clip| clip.turned(turn)),
            _ => self.cells.transform(|clip| clip.turned(turn).at(&turn.of(&clip.area).first())),
        }
    }
}
