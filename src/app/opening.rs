//! Loads another world on another thread. The open one stays as it is until then, so that an error costs nothing.

use super::environment::Environment;
use super::job::Job;
use super::recovery::Recovery;
use super::source::WorldSource;
use super::workspace::Workspace;
use crate::document::PendingSnapshot;
use crate::engine::{Setup, plan};
use crate::error::{Error, ErrorKind};
use crate::format::Loaded;
use crate::platform::threads;

pub(super) struct OpenedWorld {
    workspace: Workspace,
    warnings: Vec<String>,
    source: WorldSource,
}

pub(super) enum OpenOutcome {
    Opened(Box<OpenedWorld>),
    /// It might fit if the open world gave up its spare memory.
    NoRoom(WorldSource, Error),
}

/// The work begins once `after` has arrived, if there is one.
pub(super) fn start(
    source: WorldSource,
    after: Option<PendingSnapshot>,
    environment: &Environment,
) -> Job<OpenOutcome> {
    let (setup, waker, rule_folders) =
        (environment.setup.clone(), environment.waker.clone(), environment.rule_folders.clone());
    Job::start(&environment.waker, move |control| {
        drop(after.map(PendingSnapshot::wait));
        let budget = setup.budget;
        let load = || {
            let Loaded { world, warnings } = source.read(&rule_folders, budget, control)?;
            let name = world.metadata().name.clone().unwrap_or_else(|| source.name());
            // The engine that was named on the command line goes on to every world that it can run.
            let engine = source.engine().unwrap_or(plan::chosen_or_auto(setup.engine, world.spec()));
            Ok::<_, Error>((Workspace::new(world, &name, Setup { engine, ..setup }, waker)?, warnings))
        };
        match load() {
            Ok((workspace, warnings)) => Ok(OpenOutcome::Opened(Box::new(OpenedWorld { workspace, warnings, source }))),
            Err(error) if error.kind() == ErrorKind::OutOfMemory && budget.available() < budget.limit() => {
                Ok(OpenOutcome::NoRoom(source, error))
            }
            Err(error) => Err(error),
        }
    })
}

impl OpenedWorld {
    /// Takes the place of the open world, whose unsaved edits are given up.
    pub(super) fn replace(self, current: &mut Workspace, environment: &mut Environment) {
        let Self { mut workspace, warnings, source } = self;
        workspace.editor.take_tool_of(&current.editor);
        workspace.start_showing(if let WorldSource::File(path) = &source { Some(path) } else { None }, environment);
        match source {
            WorldSource::File(path) => environment.settings.add_recent(&path),
            WorldSource::Recovered(directory) => {
                workspace.recovery = Recovery::from_directory(directory, &workspace.info);
                workspace.info.saved_edition = None;
            }
            WorldSource::BuiltIn(_) | WorldSource::Clipboard(_) | WorldSource::Made(..) => {}
        }
        environment.notices.clear();
        warnings.into_iter().for_each(|warning| environment.notices.warn(warning));
        let old = std::mem::replace(current, workspace);
        // Stopping a large engine and freeing its memory can take a while. Without a thread it is done here.
        let _ = threads::spawn("close", move || drop(old));
    }
}
