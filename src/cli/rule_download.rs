//! Downloads one of Golly's rule files: at once if `--rule` names it, and after a question if a pattern does.

use std::io::{self, IsTerminal};
use std::sync::{Arc, OnceLock};

use super::output;
use super::progress::Progress;
use crate::error::Result;
use crate::format::{ReadOptions, RuleSupplier};
use crate::gallery::{Fetcher, RemoteRule};
use crate::memory::Budget;
use crate::rule::Rule;

#[derive(Debug)]
pub(super) struct RuleDownloader {
    fetcher: Fetcher,
    /// Whether the user allows a download. If this is not yet known, they are asked.
    is_allowed: OnceLock<bool>,
}

impl RuleDownloader {
    /// Returns options that download a rule with no question, for a rule that the user has typed.
    pub(super) fn allowed(fetcher: &Fetcher, options: ReadOptions) -> ReadOptions {
        Self { fetcher: fetcher.clone(), is_allowed: true.into() }.serving(options)
    }

    /// Returns options that ask before they download a rule. If there is no terminal to ask on, they download nothing.
    /// They must not be used to read standard input, which the answer comes from.
    pub(super) fn asking(fetcher: &Fetcher, options: ReadOptions) -> ReadOptions {
        let can_ask = io::stdin().is_terminal() && io::stderr().is_terminal();
        let is_allowed = if can_ask { OnceLock::new() } else { false.into() };
        Self { fetcher: fetcher.clone(), is_allowed }.serving(options)
    }

    fn serving(self, options: ReadOptions) -> ReadOptions {
        ReadOptions { rule_supplier: Some(Arc::new(self)), ..options }
    }
}

impl RuleSupplier for RuleDownloader {
    fn names(&self) -> Vec<&'static str> {
        self.fetcher.names()
    }

    fn rule(&self, name: &'static str, budget: Budget) -> Result<Option<Rule>> {
        if self.fetcher.rule(name, budget)?.is_none()
            && let Some(remote) = self.fetcher.remote_rule(name)
            && *self.is_allowed.get_or_init(|| ask(&remote))
        {
            let warnings = Progress::during_downloads(name, |control| remote.fetch(&self.fetcher, budget, control))?;
            warnings.iter().for_each(output::warn);
        }
        self.fetcher.rule(name, budget)
    }
}

fn ask(rule: &RemoteRule) -> bool {
    output::tell(format_args!("{} [y/N]", rule.question()));
    let mut answer = String::new();
    io::stdin().read_line(&mut answer).is_ok() && ["y", "yes"].contains(&answer.trim().to_lowercase().as_str())
}
