//! Tests of getting the rule files that Golly comes with.

use std::sync::atomic::AtomicBool;

use tempfile::tempdir;

use super::{STAND_IN, online, serving_stand_in};
use crate::error::Result;
use crate::format::{self, ReadOptions, RuleSupplier};
use crate::gallery::{FetchControl, Fetcher};
use crate::memory::Budget;
use crate::rule::{GOLLYS_RULES, Rule};
use crate::testing::server::Server;

fn rule_of_pattern(fetcher: &Fetcher) -> Result<Rule> {
    let text = format!("x = 1, y = 1, rule = {STAND_IN}\nB!");
    Ok(format::read(text.as_bytes(), "sample", &fetcher.supplying(ReadOptions::default()))?.world.rule())
}

fn fetch(fetcher: &Fetcher) -> Result<Vec<String>> {
    let wanted = fetcher.rule_wanted_by(&rule_of_pattern(fetcher).unwrap_err()).unwrap();
    assert!(wanted.question().contains(") from 127.0.0.1"));
    wanted.fetch(fetcher, Budget::default(), FetchControl { cancel: &AtomicBool::new(false), report: &|_| {} })
}

#[test]
fn each_of_gollys_rules_has_a_file_and_no_built_in_meaning() {
    let fetcher = Fetcher::for_user().offline();
    for name in GOLLYS_RULES {
        assert!(fetcher.remote_rule(name).is_some() && name.parse::<Rule>().is_err(), "{name}");
    }
    assert_eq!(fetcher.names().len(), GOLLYS_RULES.len());
}

#[test]
fn reading_downloads_nothing_and_a_fetched_rule_has_its_shared_colours_and_is_cached() {
    let (folder, (server, fetcher)) = (tempdir().unwrap(), serving_stand_in());
    let fetcher = Fetcher { cache: Some(folder.path().into()), ..fetcher };
    assert!(rule_of_pattern(&fetcher).is_err() && server.requests().is_empty());
    assert!(fetch(&fetcher).unwrap().is_empty());
    assert_eq!(server.requests(), [format!("/{STAND_IN}.rule"), "/Stand-shared.rule".into()]);

    let later = Fetcher { fetched_rules: Default::default(), ..fetcher.clone() };
    let rule = rule_of_pattern(&later).unwrap();
    assert_eq!((rule, rule.states(), server.requests().len()), (rule_of_pattern(&fetcher).unwrap(), 3, 2));
    assert!(rule.source().unwrap().contains("2 1 2 3"));
}

#[test]
fn a_fetched_rule_lasts_without_a_cache_and_a_wrong_file_is_not_used() {
    let (_, fetcher) = serving_stand_in();
    fetch(&fetcher).unwrap();
    assert!(rule_of_pattern(&fetcher).is_ok());

    let server = Server::with_file("@RULE B\n");
    let rule_files = vec![super::file_at(server.address(&format!("/{STAND_IN}.rule")), b"@RULE A\n")].leak();
    let fetcher = Fetcher { rule_files, ..online() };
    assert!(fetch(&fetcher).unwrap_err().to_string().contains("not the file that the gallery lists"));
    assert!(rule_of_pattern(&fetcher).is_err());
}
