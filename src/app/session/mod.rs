//! The state of one run of the explorer: its open worlds, settings, notices and background jobs.

pub(crate) mod environment;
pub(crate) mod job;
pub(crate) mod notices;
pub(crate) mod rule_lookup;
pub(crate) mod settings;
pub(crate) mod shell;
pub(crate) mod startup;
pub(crate) mod tabs;
pub(crate) mod wording;
pub(crate) mod workspace;
