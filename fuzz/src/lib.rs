//! The check that the fuzz targets share: read some bytes as a pattern, then save it and read it again.

use lifescope::format::{self, Format, ReadOptions};

/// Reads `bytes` after a fixed `start` that selects a parser. Any world that is accepted must survive being saved and
/// read again.
pub fn read(start: &[u8], bytes: &[u8]) {
    let mut options = ReadOptions::default();
    options.memory = Some(64 << 20);
    let Ok(loaded) = format::read([start, bytes].concat().as_slice(), "input", &options) else { return };
    let census = loaded.world.census().expect("a world that was read can be counted");
    // RLE lists every run, so it is tried only on worlds with few cells.
    let is_small = census.population + census.obstacles < 2000u32.into();
    for format in [Format::Macrocell, Format::Rle].into_iter().take(1 + usize::from(is_small)) {
        let mut saved = Vec::new();
        if format::write(&loaded.world, format, &mut saved).is_ok() {
            let again = format::read(saved.as_slice(), "saved", &ReadOptions::default()).expect("our own file is read").world;
            assert_eq!(again.census().ok(), loaded.world.census().ok());
            assert_eq!((again.rule(), again.topology()), (loaded.world.rule(), loaded.world.topology()));
        }
    }
}
