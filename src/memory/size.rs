//! Amounts of memory: as text, and of a hash table.

use std::fmt;

/// Bytes, shown in binary units.
pub(crate) struct ByteSize(pub(crate) u64);

impl fmt::Display for ByteSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const UNITS: [&str; 7] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
        let power = self.0.max(1).ilog2() / 10;
        let value = format!("{:.1}", self.0 as f64 / (1u64 << (10 * power)) as f64);
        write!(f, "{} {}", value.trim_end_matches(".0"), UNITS[power as usize])
    }
}

/// The most that a hash table of this capacity takes: an entry and a control byte for each slot, an eighth of the
/// slots free, and the table of half the size from which it grew, which is held until the entries have moved.
pub(crate) fn table_bytes<Entry>(capacity: usize) -> usize {
    usize::try_from(capacity as u64 * (size_of::<Entry>() as u64 + 1) * 12 / 7).unwrap_or(usize::MAX)
}
