//! Tests of parsing links and reading their worlds.

use std::sync::atomic::AtomicBool;

use super::Link;
use super::check::checked_fragment;
use super::fields::LinkFields;
use super::write::data_field;
use crate::error::{ErrorKind, Result};
use crate::format::{Loaded, ReadOptions};
use crate::gallery::{FetchControl, Fetcher};
use crate::limits::LINK_CHARACTERS;
use crate::memory::Budget;
use crate::world::World;

fn loaded_from(fragment: &str) -> Result<Loaded> {
    let control = FetchControl { cancel: &AtomicBool::new(false), report: &|_| {} };
    Link::parse(fragment)?.read(&Fetcher::default(), &ReadOptions::default(), Budget::default(), control)
}

fn world_of(fragment: &str) -> Result<World> {
    Ok(loaded_from(fragment)?.world)
}

/// Everything that a link opens, as text that can be compared.
fn meaning(fragment: &str) -> Result<String> {
    let (link, Loaded { world, warnings }) = (Link::parse(fragment)?, loaded_from(fragment)?);
    let (cells, shown) = (crate::testing::contents(&world), link.presentation.fields());
    Ok(format!(
        "{world:?} {:?} {:?} {} {:?} {shown} {warnings:?}",
        cells.live,
        world.metadata(),
        link.name(),
        link.generation
    ))
}

fn meaning_of_text(text: &str) -> String {
    let fragment = Link::fragment_of(text).unwrap_or_else(|| panic!("no link was found in {text}"));
    meaning(&fragment).unwrap_or_else(|error| panic!("{text}: {error}"))
}

/// Links with a checksum, one for each way to give cells.
fn checked_samples() -> [String; 3] {
    let rest = LinkFields::decode("generation=120&region=-20,-10,81x45&speed=30&autoplay=1");
    let data = data_field(&world_of("soup=0.4&rule=B3/S23:K14*,12").unwrap(), 2000, Budget::default()).unwrap();
    [
        data.with("name", "My_best (50% & more)!").with("rule", "B3/S23:K14*,12"),
        LinkFields::decode("soup=0.35&seed=71&rule=B36/S23:T20,10"),
        LinkFields::decode("pattern=xq4_153&then=B3/S23:T20%2B3,10&place=Label at 1,2 scale 8: a *glider*"),
    ]
    .map(|cells| checked_fragment(&cells.followed_by(rest.clone())))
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
        ("soup=1&patch=3x2&rule=B3/S23:T5,4", 6),
        ("soup=1&grid=3x2&rule=B3/S23:T5,4", 20),
        ("soup=1&grid=9x9&then=B3/S23:P2,2", 4),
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
        ("data=H4s*I", "damaged"),
        ("data=H4sIAAAA", "cut off"),
        ("soup=NaN&grid=9", "not a density"),
        ("soup=0.5", "needs a grid"),
        ("demo=99999", "a width from 256 to 16384"),
        ("pattern=glider&region=1,2", "region: expected"),
        ("pattern=glider&speed=0", "speed: "),
        ("pattern=glider&autoplay=yes", "expected 0 or 1"),
        ("pattern=glider&place=[[ AUTOSTART ]]&x=0&scale=1", "a bookmark or a label"),
        ("pattern=glider&then=Life&then=Life&then=Life&then=Life&then=Life", "at most 4 times"),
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
    assert_eq!(Link::fragment_of(" https://example.org/life/#x=1&pattern=acorn\n"), Some("x=1&pattern=acorn".into()));
    for text in ["https://example.org/#top", "#C pattern=acorn", "https://example.org/#pattern=acorn\n3o!"] {
        assert_eq!(Link::fragment_of(text), None, "{text}");
    }
}

#[test]
fn a_cut_link_is_refused_as_cut_wherever_it_ends() {
    for link in checked_samples() {
        for (length, junk) in (1..link.len()).flat_map(|length| [(length, ""), (length.max(7), ").")]) {
            let message = meaning(&format!("{}{junk}", &link[..length])).unwrap_err().to_string();
            assert!(message.contains("cut off"), "{}: {message}", &link[..length]);
        }
    }
}

#[test]
fn a_changed_character_is_refused_or_changes_nothing() {
    let mut random = fastrand::Rng::with_seed(28);
    for link in checked_samples() {
        let whole = meaning(&link).unwrap();
        for at in 0..link.len() {
            let others = [random.u8(b' '..=b'~'), random.alphanumeric() as u8, b'&', b'%', b'='];
            for other in others.map(|byte| char::from(byte).to_string()).into_iter().chain([String::new()]) {
                let changed = format!("{}{other}{}", &link[..at], &link[at + 1..]);
                match meaning(&changed).map_err(|error| error.to_string()) {
                    Ok(found) => assert_eq!(found, whole, "{changed}"),
                    Err(message) => {
                        assert!(message.contains("damaged") || message.contains("cut off"), "{changed}: {message}")
                    }
                }
            }
        }
    }
}

#[test]
fn a_link_that_was_edited_by_hand_says_how_to_open_it() {
    let [_, link, _] = checked_samples();
    let edited = link.replace("B36/S23", "B38/S23");
    assert!(world_of(&edited).unwrap_err().to_string().contains("delete \"checked&\""));
    assert_eq!(world_of(&edited.replace("checked&", "")).unwrap().rule().to_string(), "B38/S23");
    assert!(Link::parse(&format!("{link}&engine=cpu")).unwrap().engine.is_some());
}

#[test]
fn a_written_link_has_nothing_that_a_chat_would_take_for_markup() {
    for link in checked_samples() {
        assert!(link.chars().all(|c| c.is_ascii_alphanumeric() || "%&=-./:,".contains(c)), "{link}");
        assert!(link.ends_with(|c: char| c.is_ascii_alphanumeric()) && !link.contains("--"), "{link}");
    }
}

#[test]
fn a_link_survives_chats_forums_and_mail() {
    let typed = [
        "pattern=acorn",
        "pattern=bo$2bo$3o!",
        "pattern=xq4_153&generation=8",
        "pattern=glider&rule=B3/S23:K40,30*",
        "soup=0.5&grid=9&name=Soup%20(small)",
        "data=eCA9IDMsIHkgPSAxCjNvIQ&rule=B36/S23&x=1&y=2&scale=0.5",
    ];
    let encoded =
        |text: &str| percent_encoding::utf8_percent_encode(text, percent_encoding::NON_ALPHANUMERIC).to_string();
    for fragment in checked_samples().into_iter().chain(typed.map(String::from)) {
        let (link, whole) = (format!("https://example.org/life/#{fragment}"), meaning(&fragment).unwrap());
        let texts = [
            format!("(see {link})."),
            format!("<{link}>"),
            format!("[this one]({link})"),
            format!("[{link}]({link})"),
            format!("[url={link}]this one[/url]"),
            format!("[url]{link}[/url]"),
            format!("{link}?utm_source=chat&utm_medium=share"),
            format!("{link}&fbclid=AbC"),
            link.replace("/#", "/?fbclid=AbC#"),
            link.replace('&', "&amp;"),
            link.replace("&reg", "®"),
            link.replace('#', "%23"),
            link.replace('%', "%25"),
            link.replace(&fragment, &encoded(&fragment)),
        ];
        texts.iter().for_each(|text| assert_eq!(meaning_of_text(text), whole, "{text}"));
        assert_eq!(meaning(&format!("{fragment}).")).unwrap(), whole);
    }
    for (ending, fragment) in
        [".", ",", "!", "?", "**", "\""].into_iter().flat_map(|own| [(own, typed[0]), (own, typed[2])])
    {
        assert_eq!(meaning(&format!("{fragment}{ending}")).unwrap(), meaning(fragment).unwrap());
    }
}

#[test]
fn a_link_that_is_broken_over_lines_is_joined() {
    for fragment in checked_samples().into_iter().chain([RELEASED[1].into()]) {
        let link = format!("https://example.org/#{fragment}");
        let lines: Vec<_> = link.as_bytes().chunks(40).map(String::from_utf8_lossy).collect();
        for joint in ["\n", "\r\n", "\n> "] {
            assert_eq!(meaning_of_text(&lines.join(joint)), meaning(&fragment).unwrap());
        }
    }
    let [_, link, _] = checked_samples();
    for at in 8..link.len() {
        assert_eq!(meaning(&format!("{}%20{}", &link[..at], &link[at..])).unwrap(), meaning(&link).unwrap());
    }
}

/// Links in the form that Copy link gave them before they had checksums. The second is a glider on a torus.
const RELEASED: [&str; 2] = [
    "soup=0.35&grid=20x10&seed=71&name=Soup%2071&rule=B3/S23:T20,10&generation=120&x=7&y=-9&scale=4",
    "data=H4sIAAAAAAACA1N2jgjycVUIyC-21TXU0TXkqlCwVTDWUaiEUEWlOalAlpOxfrCRsVWIkYGOoQFXUr6KERAb5ytyAQAJ_AXxPwAAAA\
     &name=Pattern&rule=B3/S23:T20,10&generation=120&x=7&y=-9&scale=4",
];

#[test]
fn a_released_link_opens_and_never_under_a_cut_rule() {
    for link in RELEASED {
        let whole = loaded_from(link).unwrap();
        assert!(whole.warnings.is_empty() && whole.world.spec().to_string() == "B3/S23:T20,10");
        for length in link.find("&name=").unwrap() + "&name=Soup".len()..=link.find("scale=").unwrap() + "scale=".len()
        {
            let cut = &link[..length];
            match loaded_from(cut) {
                Ok(Loaded { world, warnings }) => {
                    assert!(world.is_same_pattern(&whole.world).unwrap(), "{cut}");
                    assert!(!cut.contains("&ge") || warnings[0].contains("cut off"), "{cut}");
                }
                Err(error) => assert!(error.to_string().contains("cut off"), "{cut}: {error}"),
            }
        }
    }
}

#[test]
fn the_demonstration_has_the_same_cells_on_every_machine() {
    // `web/tests/links.test.js` finds the same figures in a browser.
    let census = world_of("demo=1024&seed=3").unwrap().census().unwrap();
    assert_eq!([census.population, census.obstacles], [61_739u32.into(), 3570u32.into()]);
}
