//! Gets the rule files that Golly comes with, for users who have no Golly.
//!
//! Reading a pattern never starts a download. It takes such a rule only from this machine, through
//! [`Fetcher::supplying`], and otherwise fails with [`Remedy::GetRuleFile`]. A front end turns that error into a
//! [`RemoteRule`], asks the user unless they chose the rule themselves, fetches it, and reads the pattern again.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, MutexGuard, PoisonError};

use super::address::WebAddress;
use super::download::FetchControl;
use super::entry::GalleryFile;
use super::fetcher::Fetcher;
use crate::error::{Error, Remedy, Result, quoted};
use crate::format::{self, ReadOptions, RuleSupplier};
use crate::memory::{Budget, ByteSize};
use crate::rule::Rule;

/// A rule whose file may have to be downloaded.
#[derive(Clone, Copy)]
pub(crate) struct RemoteRule {
    pub(crate) name: &'static str,
    file: &'static GalleryFile,
    /// The file that has the colours and icons of the rule's whole family, if there is one.
    shared: Option<&'static GalleryFile>,
}

impl RemoteRule {
    fn files(&self) -> impl Iterator<Item = &'static GalleryFile> {
        std::iter::once(self.file).chain(self.shared)
    }

    /// The size of the download and its server, as in "(7 KiB) from HOST".
    pub(crate) fn size_and_server(&self) -> String {
        let host = WebAddress::parse(self.file.address).map(|address| address.host().to_owned()).unwrap_or_default();
        format!("({}) from {host}", ByteSize(self.files().map(|file| file.bytes).sum()))
    }

    /// The question to put to a user who has not chosen this rule.
    pub(crate) fn question(&self) -> String {
        format!("Download the rule {} {}?", self.name, self.size_and_server())
    }

    /// Gets the rule's files, downloading any that `fetcher` cannot find, and compiles them. The fetcher supplies the
    /// rule from then on. Returns any warnings.
    pub(crate) fn fetch(&self, fetcher: &Fetcher, budget: Budget, control: FetchControl) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        let mut text = |file| format::read_rule_text(&fetcher.file(file, budget, control, &mut warnings)?.bytes[..]);
        let rule = text(self.file).and_then(|own| {
            let shared = self.shared.map(text).transpose()?;
            Rule::from_file(&own, shared.as_deref(), budget)
        });
        let rule = rule.map_err(|error| error.at(format_args!("rule {}", quoted(self.name))))?;
        fetcher.rules().push((self.name, rule));
        Ok(warnings)
    }
}

impl Fetcher {
    /// Finds the files of the rule with exactly this name.
    pub(crate) fn remote_rule(&self, name: &'static str) -> Option<RemoteRule> {
        let file = |name: &str| self.rule_files.iter().find(|file| file.name().strip_suffix(".rule") == Some(name));
        Some(RemoteRule {
            name,
            file: file(name)?,
            shared: format::shared_rule_name(name).and_then(|name| file(&name)),
        })
    }

    /// The rule for lack of which `error` arose, if this fetcher can get it.
    pub(crate) fn rule_wanted_by(&self, error: &Error) -> Option<RemoteRule> {
        error.remedies().iter().find_map(|remedy| match remedy {
            Remedy::GetRuleFile(name) => self.remote_rule(name),
            _ => None,
        })
    }

    /// Returns the options with this fetcher as their source of Golly's rule files. Reading with them downloads
    /// nothing, but may wait for the cache, so it belongs in a job.
    pub(crate) fn supplying(&self, options: ReadOptions) -> ReadOptions {
        ReadOptions { rule_supplier: Some(Arc::new(self.offline())), ..options }
    }

    /// Whether `rule` is one of Golly's as this fetcher has supplied it, so that anyone can get it by its name.
    #[cfg(feature = "window")]
    pub(crate) fn has_supplied(&self, rule: Rule) -> bool {
        self.rules().iter().any(|&(_, supplied)| supplied == rule)
    }

    fn rules(&self) -> MutexGuard<'_, Vec<(&'static str, Rule)>> {
        self.fetched_rules.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl RuleSupplier for Fetcher {
    fn names(&self) -> Vec<&'static str> {
        let names = self.rule_files.iter().filter_map(|file| file.name().strip_suffix(".rule"));
        names.filter(|name| !name.ends_with("-shared")).collect()
    }

    fn rule(&self, name: &'static str, budget: Budget) -> Result<Option<Rule>> {
        let fetched = || self.rules().iter().find(|(known, _)| *known == name).map(|&(_, rule)| rule);
        let is_here = |remote: &RemoteRule| remote.files().all(|file| self.has(file));
        if let Some(remote) = self.remote_rule(name).filter(|remote| fetched().is_none() && is_here(remote)) {
            remote.fetch(&self.offline(), budget, FetchControl { cancel: &AtomicBool::new(false), report: &|_| {} })?;
        }
        Ok(fetched())
    }
}
