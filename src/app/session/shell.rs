//! Quotes the commands that the explorer copies for the user to run.

/// Joins words into a line for the system's shell. Returns `None` if one has a character that quotes do not make safe,
/// such as a control character, on which a terminal acts wherever it is.
pub(crate) fn shell_line<'a>(words: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let line = if cfg!(windows) { windows_line(words) } else { shlex::try_join(words).ok() };
    line.filter(|line| !line.contains(char::is_control))
}

/// Joins words into a line that means the same in PowerShell and in the Command Prompt, which share only double quotes.
fn windows_line<'a>(words: impl IntoIterator<Item = &'a str>) -> Option<String> {
    /// The characters that end double quotes, or are expanded within them, in one shell or the other.
    const UNQUOTABLE: [char; 7] = ['"', '“', '”', '„', '$', '`', '%'];
    let quoted = |word: &str| {
        let is_plain = !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || r"-_./:\".contains(c));
        // Backslashes at the end are doubled, or the program would take the closing quote for part of the word.
        let backslashes = &word[word.trim_end_matches('\\').len()..];
        (!word.contains(UNQUOTABLE)).then(|| if is_plain { word.into() } else { format!("\"{word}{backslashes}\"") })
    };
    Some(words.into_iter().map(quoted).collect::<Option<Vec<_>>>()?.join(" "))
}

#[test]
fn a_line_for_windows_has_double_quotes_and_nothing_that_they_would_expand() {
    let words = ["lifescope", r"C:\a.rle", r"C:\Mes modèles\a&b.rle", r"C:\my rules\", "-5,3,9x9"];
    let line = r#"lifescope C:\a.rle "C:\Mes modèles\a&b.rle" "C:\my rules\\" "-5,3,9x9""#;
    assert_eq!(windows_line(words).unwrap(), line);
    for name in ["%PATH%.rle", "$(exit).rle", "a”; exit.rle"] {
        assert_eq!(windows_line(["lifescope", name]), None);
    }
}
