//! Installs the rule files that the user gives to a page. Each is compiled at once, so that a bad file is refused and
//! cannot hide a good one of the same name.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::format;
use crate::memory::Budget;
use crate::platform::files::{self, NewFile};
use crate::platform::folders::GIVEN;
use crate::rule::{Rule, name_of_rule_file};

pub(super) fn is_rule_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rule"))
}

/// The paths of the rule files that have been accepted.
pub(super) fn given() -> Vec<PathBuf> {
    let paths = files::names_in(Path::new(GIVEN)).map(|name| Path::new(GIVEN).join(name));
    paths.filter(|path| is_rule_file(path)).collect()
}

/// Checks a rule file and moves it to the folder where rules are looked up. Returns a notice for the user. Compiling
/// the rule may take seconds.
pub(super) fn accept(path: &Path, budget: Budget) -> Result<String> {
    let text = format::read_rule_file(path);
    files::remove(path);
    let [file_name, stem] = [path.file_name(), path.file_stem()].map(|part| part.unwrap_or_default().to_string_lossy());
    text.and_then(|text| install(&text, &stem, budget)).map_err(|error| error.at(file_name))
}

fn install(text: &str, stem: &str, budget: Budget) -> Result<String> {
    let name = text.lines().find_map(name_of_rule_file);
    let name = name.ok_or_else(|| Error::invalid("this is not a rule file, because it has no line @RULE Name"))?;
    // Golly keeps the colours of `Foo-x` and `Foo-y` in `Foo-shared.rule`, which has no table.
    let family = name.strip_suffix("-shared");
    if family.is_none() {
        Rule::from_file(text, None, budget)?;
    }
    // A browser renames a second download to `Foo (1).rule`, so the rule is stored under the name in its `@RULE` line
    // as well as under the file's name.
    let is_free = |name: &&str| !name.contains(['/', '\\', ':']) && Rule::from_notation(name).is_err();
    let names: Vec<_> = [name, stem].into_iter().filter(is_free).collect();
    for name in &names {
        let file = NewFile::start();
        (&file).write_all(text.as_bytes())?;
        file.finish(&Path::new(GIVEN).join(format!("{name}.rule")));
    }
    Ok(match (names.first(), family) {
        (None, _) => format!("{name} is the name of a built-in rule, so that file is not used"),
        (Some(_), Some(family)) => format!("Rules whose names start with {family}- take their colours from {name} now"),
        (Some(name), None) => format!("The rule {name} can be used now"),
    })
}
