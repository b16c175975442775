//! Quotes the commands that the explorer copies for the user to run.

/// Joins words into a line for a POSIX shell. Returns `None` if one has a control character, because a terminal acts on
/// those even within quotes.
pub(crate) fn shell_line<'a>(words: impl IntoIterator<Item = &'a str>) -> Option<String> {
    shlex::try_join(words).ok().filter(|line| !line.contains(char::is_control))
}
