//! Rule files with icons, for tests.

/// The text of a rule under which nothing changes, with `icons` as its last section.
pub(crate) fn rule_with_icons(states: usize, neighbourhood: &str, icons: &str) -> String {
    format!("@RULE Pictured\n@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:none\n@ICONS\n{icons}")
}

/// An XPM picture with an icon for each of `keys`. An icon's top left quarter has the colour of its key, and the rest
/// has the first of the `colours`.
pub(crate) fn xpm(side: usize, colours: &[&str], keys: &[&str]) -> String {
    let (length, half) = (keys[0].len(), side / 2);
    let mut lines = vec![format!("{side} {} {} {length}", side * keys.len(), colours.len())];
    lines.extend(colours.iter().map(|&colour| colour.to_owned()));
    for key in keys {
        let row = |y| (0..side).map(|x| if x < half && y < half { *key } else { &colours[0][..length] }).collect();
        lines.extend((0..side).map(row));
    }
    lines.iter().fold("XPM\n/* a comment */\n".into(), |text, line| format!("{text}\"{line}\",\n"))
}
