//! The limits on input. `docs/formats.md` and `docs/rules.md` state them for users.

/// Bytes of a pattern file after unpacking, read or written.
pub(crate) const FILE_BYTES: u64 = 8 << 30;
/// Bytes of names and comments in one file.
pub(crate) const COMMENT_BYTES: usize = 16 << 20;
/// The depth of a quadtree, which bounds every recursion.
pub(crate) const TREE_LEVEL: u32 = 1100;
/// Binary digits of a position or a generation in a file.
pub(crate) const NUMBER_BITS: u64 = TREE_LEVEL as u64 - 4;
/// One advance is at most 2 to this power.
pub(crate) const STEP_EXPONENT: u32 = 1024;
/// Coordinates within the body of a flat file are below this in magnitude.
pub(crate) const FLAT_COORDINATE: i64 = 1 << 60;
/// Cells along one side of a finite grid, as in Golly.
pub(crate) const GRID_SIDE: u32 = 2_000_000_000;
/// Pixels of a picture.
pub(crate) const PICTURE_PIXELS: u64 = 1 << 32;
/// States of a rule, as in Golly.
pub(crate) const STATES: u16 = 256;
/// Characters of a rule string, as in Golly.
pub(crate) const RULE_CHARACTERS: usize = 2000;
/// Bytes of a rule file.
pub(crate) const RULE_FILE_BYTES: usize = 16 << 20;
/// Transitions of a rule table, once its symmetries and bound variables are spelt out.
pub(crate) const TABLE_TRANSITIONS: usize = 1 << 22;
/// Steps of compiling a table, which bounds the time to a few seconds.
pub(crate) const TABLE_STEPS: usize = 1 << 30;
/// Entries of a rule's decision tree: its nodes times its states.
pub(crate) const TREE_ENTRIES: usize = 1 << 24;
/// Characters of a link's fragment. Browsers refuse addresses that are much longer.
pub(crate) const LINK_CHARACTERS: usize = 1_000_000;
/// Pixels along one side of a picture that is rendered.
pub(crate) const RENDERED_SIDE: u32 = 16_000;
