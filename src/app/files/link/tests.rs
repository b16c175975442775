//! Tests of parsing links and reading their worlds.

use std::sync::atomic::AtomicBool;

use super::Link;
use crate::error::{ErrorKind, Result};
use crate::format::ReadOptions;
use crate::gallery::{FetchControl, Fetcher};
use crate::limits::LINK_CHARACTERS;
use crate::memory::Budget;
use crate::world::World;

fn world_of(fragment: &str) -> Result<World> {
    let control = FetchControl { cancel: &AtomicBool::new(false), report: &|_| {} };
    Ok(Link::parse(fragment)?.read(&Fetcher::default(), &ReadOptions::default(), Budget::default(), control)?.world)
}

#[test]
fn each_way_to_give_cells_opens() {
    for (fragment, population) in [
        ("pattern=acorn", 7u32),
        ("pattern=xq4_153&later=field&", 5),
        ("pattern=bo$2bo$3o!", 5),
        ("pattern=.OO%0AOO.%0A.O.", 5),
        ("data=eCA9IDMsIHkgPSAxCjNvIQ==", 3),
        ("soup=1&grid=4x3", 12),
        ("soup=1&rule=B3/S23:T5,4", 20),
    ] {
        assert_eq!(world_of(fragment).unwrap().census().unwrap().population, population.into(), "{fragment}");
    }
}

#[test]
fn a_plus_sign_stays_in_a_rule() {
    assert_eq!(world_of("pattern=glider&rule=B3/S23:T40+3,30").unwrap().topology().suffix(), ":T40+3,30");
}

#[test]
fn a_bad_link_is_refused_with_its_cause() {
    for (fragment, cause) in [
        ("rule=B3/S23", "it has no pattern"),
        ("pattern=glider&soup=0.5", "more than one"),
        ("pattern=glider&rule=Life&rule=Seeds", "rule: it is given twice"),
        ("pattern=glider&x=4", "need a scale"),
        ("pattern=glider&scale=big", "scale: expected"),
        ("pattern=glider&generation=-1", "generation: "),
        ("data=H4sI*", "damaged"),
        ("data=H4sIAAAA", "cut off"),
        ("soup=NaN&grid=9", "not a density"),
        ("soup=0.5", "needs a grid"),
        ("soup=0.5&grid=9&seed=2^64", "at most 2^64 - 1"),
    ] {
        let message = world_of(fragment).unwrap_err().to_string();
        assert!(message.contains(cause), "{fragment}: {message}");
    }
    assert_eq!(world_of(&"o".repeat(LINK_CHARACTERS + 1)).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn a_link_never_opens_a_file() {
    assert!(world_of(concat!("pattern=", env!("CARGO_MANIFEST_DIR"), "/patterns/acorn.rle")).is_err());
    assert!(world_of(concat!("pattern=glider&rule=", env!("CARGO_MANIFEST_DIR"), "/patterns/WireWorld.rule")).is_err());
}

#[test]
fn only_an_address_with_cells_is_taken_for_a_link() {
    assert_eq!(Link::fragment_of(" https://example.org/life/#x=1&pattern=acorn\n"), Some("x=1&pattern=acorn"));
    for text in ["https://example.org/#top", "#C pattern=acorn", "https://example.org/#pattern=acorn\n3o!"] {
        assert_eq!(Link::fragment_of(text), None, "{text}");
    }
}
