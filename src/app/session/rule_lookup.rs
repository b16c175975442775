//! Looks up a rule that the user has typed or clicked, whose file may be in the cache or may have to be downloaded.

use std::path::PathBuf;

use super::environment::Environment;
use super::job::Job;
use crate::error::Result;
use crate::format::{self, ChosenRule, ReadOptions};
use crate::gallery::{FetchControl, Fetcher, RemoteRule};

pub(crate) struct RuleLookup {
    text: String,
    options: ReadOptions,
}

impl RuleLookup {
    /// Prepares to look up a rule string, with `folders` as the first places for rule files.
    pub(crate) fn new(text: &str, folders: &[PathBuf]) -> Self {
        Self { text: text.into(), options: ReadOptions { rule_folders: folders.to_vec(), ..ReadOptions::default() } }
    }

    /// Looks everywhere but in the cache, which a browser cannot read without waiting.
    pub(crate) fn now(&self, environment: &Environment) -> Result<ChosenRule> {
        let fetcher = Fetcher { cache: None, ..environment.fetcher.clone() };
        format::choose_rule(&self.text, &fetcher.supplying(self.options.clone()), environment.setup.budget)
    }

    /// Starts to look in the cache too. The files of `download` are fetched first, if it is given.
    pub(crate) fn start(self, download: Option<RemoteRule>, environment: &Environment) -> Job<ChosenRule> {
        let (fetcher, budget) = (environment.fetcher.clone(), environment.setup.budget);
        Job::start(&environment.waker, move |control| {
            let fetching = FetchControl { cancel: &control.cancel, report: &|progress| control.set_download(progress) };
            let warnings = download.map(|rule| rule.fetch(&fetcher, budget, fetching)).transpose()?;
            let chosen = format::choose_rule(&self.text, &fetcher.supplying(self.options), budget)?;
            Ok(ChosenRule { warning: chosen.warning.or(warnings.into_iter().flatten().next()), ..chosen })
        })
    }
}
