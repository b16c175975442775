//! The patterns that are built into the program.

macro_rules! embedded {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../patterns/", $name, ".rle")))),*]
    };
}

/// Each name with its RLE.
pub(crate) const PATTERNS: &[(&str, &str)] =
    embedded!["acorn", "diehard", "glider", "gosper-glider-gun", "lightweight-spaceship", "r-pentomino"];

/// The RLE of a pattern, whatever the case and punctuation of its name.
pub(crate) fn find(name: &str) -> Option<&'static str> {
    let plain = |name: &str| name.replace([' ', '-', '_'], "").to_lowercase();
    PATTERNS.iter().find(|(known, _)| plain(known) == plain(name)).map(|&(_, text)| text)
}
