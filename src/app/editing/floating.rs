//! A paste that follows the pointer until it is placed.

use super::phased::Phased;
use crate::app::environment::Environment;
use crate::app::job::Job;
use crate::app::notices::Notices;
use crate::app::source::WorldSource;
use crate::cells::geometry::Point;
use crate::cells::tree::Turn;
use crate::document::Frame;
use crate::edit::Clip;
use crate::engine::plan;
use crate::error::Error;
use crate::format::Loaded;
use crate::rule::Rule;
use crate::world::Spec;

pub(in crate::app) struct Floating {
    /// The pointer is on its cell (0, 0).
    pub(in crate::app) phased: Phased,
    /// The rule that the world is to take when it is placed.
    pub(super) rule: Option<Rule>,
    /// For opening it as a world instead.
    pub(in crate::app) source: Option<WorldSource>,
}

/// A pattern that has been read in order to be pasted.
pub(super) struct ReadPaste {
    clip: Clip,
    warnings: Vec<String>,
    source: WorldSource,
}

impl ReadPaste {
    pub(super) fn start(source: WorldSource, environment: &Environment) -> Job<Self> {
        let (budget, rule_folders) = (environment.setup.budget, environment.rule_folders.clone());
        Job::start(&environment.waker, move |control| {
            let Loaded { world, warnings } = source.read(&rule_folders, budget, control)?;
            let clip = Clip::around(world.cells().to_trees(budget)?, world.rule());
            Ok(Self {
                clip: clip.ok_or_else(|| Error::invalid("the pattern has no cells to paste"))?,
                warnings,
                source,
            })
        })
    }

    /// For the world of a frame. It says so if their rules differ.
    pub(super) fn into_floating(self, frame: &Frame, notices: &mut Notices) -> Floating {
        self.warnings.into_iter().for_each(|warning| notices.warn(warning));
        let (rule, own_rule) = (self.clip.rule, frame.config.spec.rule);
        let differs = rule != own_rule && rule != own_rule.without_suffix();
        let is_taken =
            differs && frame.census.bounds.is_none() && plan::check(Spec { rule, ..frame.config.spec }).is_ok();
        if is_taken {
            notices.tell(format_args!("The paste is for {rule}, which this empty world will take"));
        } else if differs {
            notices.tell(format_args!("The paste is for {rule}, but this world runs {own_rule}"));
        }
        Floating { rule: is_taken.then_some(rule), source: Some(self.source), ..Floating::new(self.clip) }
    }
}

impl Floating {
    /// Held by its middle.
    pub(super) fn new(clip: Clip) -> Self {
        let offset = Point::default().minus(&clip.area.middle());
        Self { phased: Phased::new(clip.moved_by(&offset), Default::default()), rule: None, source: None }
    }

    /// About the pointer.
    pub(super) fn turn(&mut self, turn: Turn) {
        self.phased.transform(|clip| clip.turned(turn).at(&turn.of(&clip.area).first()));
    }
}
