//! The list of a script's commands that were not followed, as it is shown to the user.

use super::words::ScriptWord;
use crate::format::comments::is_control;

/// Why a command was not followed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum SkipReason {
    Unknown,
    Unsupported,
    /// The command lays out a block on a web page. Nearly every post has one, so it is listed but never announced.
    Layout,
    /// The command would change cells. Reading the file has already warned of it, so it is not announced again.
    ChangesCells,
    BadArguments,
    OutOfRange,
    /// Following the command would pass one of the limits that keep a script from taking too much time or memory.
    PastLimit,
    /// Another reason, as a phrase that can follow the command and a colon, such as `no piece has this name`.
    Because(&'static str),
}

impl SkipReason {
    fn text(self) -> &'static str {
        match self {
            Self::Unknown => "not a LifeViewer command",
            Self::Unsupported => "not supported",
            Self::Layout => "only for a LifeViewer block on a web page",
            Self::ChangesCells => "it would change cells, and was not followed when the pattern was opened",
            Self::BadArguments => "an argument is missing or wrong",
            Self::OutOfRange => "a number is out of range",
            Self::PastLimit => "past a limit",
            Self::Because(reason) => reason,
        }
    }
}

/// The commands with one keyword that were not followed for one reason.
#[derive(Debug, Clone, PartialEq)]
struct SkippedCommand {
    keyword: String,
    /// The first such command with its arguments, cut short if it is long.
    example: String,
    reason: SkipReason,
    count: usize,
}

/// The commands of a script that were not followed, in the order in which they first appear.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct SkippedCommands {
    listed: Vec<SkippedCommand>,
    /// The number of commands for which the list had no room.
    unlisted: usize,
}

impl SkippedCommands {
    const MOST_LISTED: usize = 100;
    /// The most keywords that the summary names.
    const MOST_NAMED: usize = 8;

    /// Adds the command that is made of `words`.
    pub(super) fn add(&mut self, words: &[ScriptWord], reason: SkipReason) {
        let keyword = excerpt(&words[..1], 20);
        let has_room = self.listed.len() < Self::MOST_LISTED;
        match self.listed.iter_mut().find(|own| own.reason == reason && own.keyword == keyword) {
            Some(known) => known.count += 1,
            None if has_room => {
                self.listed.push(SkippedCommand { keyword, example: excerpt(words, 40), reason, count: 1 });
            }
            None => self.unlisted += 1,
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.listed.is_empty()
    }

    /// The list without the commands that lay out a block on a web page.
    pub(crate) fn without_layout(&self) -> Self {
        Self { listed: self.listed.iter().filter(|own| own.reason != SkipReason::Layout).cloned().collect(), ..*self }
    }

    /// The keywords on one line, each once, such as `ANGLE, STARS`. Returns `None` if none is worth announcing.
    pub(crate) fn summary(&self) -> Option<String> {
        let mut keywords = Vec::new();
        for own in self.without_layout().listed {
            if own.reason != SkipReason::ChangesCells && !keywords.contains(&own.keyword) {
                keywords.push(own.keyword);
            }
        }
        let named = keywords[..keywords.len().min(Self::MOST_NAMED)].join(", ");
        let more = if keywords.len() > Self::MOST_NAMED { " and others" } else { "" };
        (!keywords.is_empty()).then(|| named + more)
    }

    /// A line for each keyword and reason, such as `ANGLE 30 (and 2 more): not supported`.
    pub(crate) fn lines(&self) -> Vec<String> {
        let line = |own: &SkippedCommand| match own.count {
            1 => format!("{}: {}", own.example, own.reason.text()),
            count => format!("{} (and {} more): {}", own.example, count - 1, own.reason.text()),
        };
        let rest = (self.unlisted > 0).then(|| format!("and {} more", self.unlisted));
        self.listed.iter().map(line).chain(rest).collect()
    }
}

/// Joins words, up to `most` characters. Control characters are replaced, since the text may go to a terminal.
fn excerpt(words: &[ScriptWord], most: usize) -> String {
    let mut characters = words.iter().flat_map(|word| [' '].into_iter().chain(word.text.chars())).skip(1);
    let mut text: String = characters.by_ref().take(most).map(|own| if is_control(own) { '?' } else { own }).collect();
    text.extend(characters.next().map(|_| '…'));
    text
}
