//! A paste that follows the pointer until it is placed.

use super::stepped_clip::SteppedClip;
use crate::app::files::source::WorldSource;
use crate::app::session::environment::Environment;
use crate::app::session::job::Job;
use crate::app::session::notices::Notices;
use crate::cells::geometry::Point;
use crate::cells::tree::Turn;
use crate::document::Frame;
use crate::edit::Clip;
use crate::engine::plan;
use crate::error::Error;
use crate::format::Loaded;
use crate::rule::Rule;
use crate::world::Spec;

pub(crate) struct FloatingPaste {
    /// The paste's cells, in coordinates that put the pointer at (0, 0).
    pub(crate) cells: SteppedClip,
    /// The pattern's own rule, or `None` for a text or a picture, which suits any rule.
    rule: Option<Rule>,
    /// The pattern's source, so that the user can open it as a world instead of pasting it.
    pub(crate) source: Option<WorldSource>,
}

/// A pattern that has been read in order to be pasted.
pub(super) struct LoadedPaste {
    clip: Clip,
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
            Ok(PasteOutcome::Loaded(Box::new(Self { clip, warnings, source })))
        })
    }

    /// Makes the floating paste for the world in `frame`, and tells the user if the two have different rules.
    pub(super) fn into_floating(self, frame: &Frame, notices: &mut Notices) -> FloatingPaste {
        self.warnings.into_iter().for_each(|warning| notices.warn(warning));
        let (rule, own_rule) = (self.clip.rule, frame.config.spec.rule);
        let floating = FloatingPaste { rule: Some(rule), source: Some(self.source), ..FloatingPaste::new(self.clip) };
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
        let offset = Point::default().minus(&clip.area.middle());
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

    /// Rotates or flips the paste about the pointer.
    pub(super) fn turn(&mut self, turn: Turn) {
        self.cells.transform(|clip| clip.turned(turn).at(&turn.of(&clip.area).first()));
    }
}
