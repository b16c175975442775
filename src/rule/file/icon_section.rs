//! Reads an `@ICONS` section, which has the name of a set of shapes, or an XPM picture for each size of icon.
//!
//! A picture is a column of square icons, from state 1 down. Black is clear. If every colour is a grey, the greys are
//! opacities, and each icon takes the colour of its state.

use std::collections::HashMap;

use crate::error::quoted;
use crate::rule::icons::{ICON_SIDES, IconPixel, IconSet, IconShape, IconSheet};

#[derive(Default)]
pub(super) struct IconSection {
    pub(super) icons: Option<IconSet>,
    /// The first thing that was wrong with the section. Icons are only decoration, so a fault never stops the rule from
    /// loading, and the pictures that have none are still used.
    pub(super) fault: Option<String>,
}

struct XpmPicture {
    side: usize,
    /// The red, green and blue of each pixel, in reading order.
    colours: Vec<[u8; 3]>,
}

pub(super) fn read<'a>(lines: impl Iterator<Item = &'a str>, states: usize, is_hexagonal: bool) -> IconSection {
    let (mut lines, mut pictures, mut fault) = (lines.peekable(), Vec::<XpmPicture>::new(), None);
    while let Some(line) = lines.next() {
        let word = line.split_whitespace().next().unwrap_or_default();
        let outcome = match IconShape::named(word) {
            Some(IconShape::Triangles) if states != 4 => Err("triangles are only for a rule with 4 states".into()),
            Some(shape) => return IconSection { icons: shape.icons(states, is_hexagonal), fault },
            None if word == "XPM" => {
                let own = std::iter::from_fn(|| lines.next_if(|line| !line.starts_with(char::is_alphabetic)));
                // Of a picture's lines, only the quoted ones are data. The others are comments.
                read_picture(own.filter_map(|line| Some(line.strip_prefix('"')?.rsplit_once('"')?.0)), states)
            }
            None if word.starts_with(char::is_alphabetic) => {
                Err(format!("expected XPM, circles, diamonds, hexagons or triangles, but found {}", quoted(word)))
            }
            None => continue,
        };
        match outcome {
            Ok(picture) => {
                pictures.retain(|earlier| earlier.side != picture.side);
                pictures.push(picture);
            }
            Err(reason) => fault = fault.or(Some(reason)),
        }
    }
    IconSection { icons: icons_of(&pictures, states), fault }
}

fn icons_of(pictures: &[XpmPicture], states: usize) -> Option<IconSet> {
    let is_grey = |&[red, green, blue]: &[u8; 3]| red == green && green == blue;
    let is_tinted = pictures.iter().flat_map(|picture| &picture.colours).all(is_grey);
    let pixel = |&[red, green, blue]: &[u8; 3]| -> IconPixel {
        [red, green, blue, if is_tinted || [red, green, blue] == [0; 3] { red } else { 255 }]
    };
    let sheet = |XpmPicture { side, colours }: &XpmPicture| {
        let pixels: Vec<_> = colours.iter().map(pixel).collect();
        IconSheet::new(*side, states, &pixels.chunks(side * side).collect::<Vec<_>>())
    };
    IconSet::new(pictures.iter().map(sheet).collect(), states, is_tinted)
}

/// Reads the quoted strings of one picture: its header, its colours, and its rows. Icons beyond the last state are not
/// read, so the header cannot make the picture large.
fn read_picture<'a>(mut strings: impl Iterator<Item = &'a str>, states: usize) -> Result<XpmPicture, String> {
    let header = strings.next().unwrap_or_default();
    let numbers: Vec<usize> = header.split_whitespace().map_while(|word| word.parse().ok()).collect();
    let [side, height, colour_count, key_length @ 1..=2, ..] = numbers[..] else {
        return Err(format!("{} is not a width, a height, a count of colours and 1 or 2", quoted(header)));
    };
    if !ICON_SIDES.contains(&side) || height == 0 || height % side != 0 {
        return Err(format!("a picture of {side} by {height} is not a column of icons of 7, 15 or 31 pixels"));
    }
    let mut by_key = HashMap::new();
    for line in strings.by_ref().take(colour_count) {
        let entry = line.split_at_checked(key_length).and_then(|(key, rest)| Some((key.as_bytes(), colour_in(rest)?)));
        by_key.extend([entry.ok_or_else(|| format!("{} is not a colour such as \"A c #FF8000\"", quoted(line)))?]);
    }
    let mut colours = Vec::new();
    for row in 1..=height.min(side * (states - 1)) {
        let keys = strings.next().filter(|keys| keys.len() == side * key_length);
        let keys = keys.ok_or_else(|| format!("row {row} of the {side}-pixel icons is missing or the wrong length"))?;
        for key in keys.as_bytes().chunks(key_length) {
            let colour = by_key.get(key);
            colours.push(*colour.ok_or_else(|| format!("row {row} of the {side}-pixel icons has an unlisted colour"))?);
        }
    }
    Ok(XpmPicture { side, colours })
}

/// Reads the part of a colour's line after its key, such as `c #FF8000`. There may be 1 to 4 digits to a channel.
fn colour_in(text: &str) -> Option<[u8; 3]> {
    let value = text.split_whitespace().skip_while(|&word| word != "c").nth(1)?;
    if value.eq_ignore_ascii_case("none") {
        return Some([0; 3]);
    }
    let digits = value.strip_prefix('#').filter(|digits| matches!(digits.len(), 3 | 6 | 9 | 12))?;
    let (number, bits) = (u64::from_str_radix(digits, 16).ok()?, 4 * digits.len() / 3);
    let most = (1 << bits) - 1;
    Some([2, 1, 0].map(|nth| (((number >> (nth * bits) & most) * 255 + most / 2) / most) as u8))
}

#[cfg(test)]
mod tests {
    use crate::memory::Budget;
    use crate::rule::Rule;
    use crate::testing::icons::{rule_with_icons, xpm};
    use crate::world::World;

    const GREYS: &[&str] = &[". c #000000", "a c #FFF", "b c #808080808080"];
    const COLOURS: &[&str] = &[".. c None", "aa c #FF0000", "bb c #0000FF"];

    fn rule(states: usize, icons: &str) -> Rule {
        Rule::from_file(&rule_with_icons(states, "Moore", icons), None, Budget::default()).unwrap()
    }

    #[test]
    fn greys_are_opacities_and_the_last_icon_serves_the_remaining_states() {
        let rule = rule(20, &xpm(15, GREYS, &["a", "b"]));
        let icons = rule.icons().unwrap();
        assert!(icons.is_tinted && rule.icon_warning().is_none());
        // The size of 7 is made from that of 15, and the size of 15 stands in for that of 31.
        assert_eq!([6.0, 14.0, 40.0].map(|pixels| icons.sheet_for(pixels).side), [7, 15, 15]);
        for sheet in [icons.sheet_for(7.0), icons.sheet_for(15.0)] {
            assert_eq!([0, 1, 2, 19].map(|state| sheet.pixel(state, 1, 1)[3]), [0, 255, 128, 128]);
            assert_eq!(sheet.pixel(1, sheet.side - 1, 1)[3], 0);
        }
    }

    #[test]
    fn icons_in_colour_are_opaque_and_colour_the_states_of_a_rule_without_colours() {
        let section = xpm(7, COLOURS, &["aa", "bb"]);
        let (own, coloured) = (rule(3, &section), rule(3, &format!("{section}@COLORS\n1 0 255 0\n")));
        let icons = own.icons().unwrap();
        assert!(!icons.is_tinted);
        assert_eq!([0, 6].map(|x| icons.sheet_for(7.0).pixel(2, x, 0)), [[0, 0, 255, 255], [0; 4]]);
        assert_eq!(own.colours().unwrap()[1..], [0xff0000, 0x0000ff]);
        assert_eq!(coloured.colours().unwrap()[1], 0x00ff00);
    }

    #[test]
    fn each_named_set_has_its_shape() {
        let corners = |name, state| {
            let icons = rule(4, name).icons().unwrap();
            [(3, 7), (26, 4), (4, 26), (15, 12)].map(|(x, y)| icons.sheet_for(31.0).pixel(state, x, y)[3] / 255)
        };
        assert_eq!(corners("diamonds", 3), [0, 0, 0, 1]);
        assert_eq!(corners("hexagons", 2), [1, 0, 0, 1]);
        assert_eq!([1, 2, 3].map(|state| corners("triangles", state)), [[1, 0, 1, 0], [0, 1, 0, 1], [1; 4]]);
        let area = |name| rule(4, name).icons().unwrap().sheet_for(31.0).icon(1).filter(|own| own[3] > 127).count();
        assert!((590..630).contains(&area("circles")) && (450..510).contains(&area("diamonds")));
    }

    #[test]
    fn bad_icons_give_a_warning_and_leave_the_rule_and_the_good_icons() {
        let good = xpm(7, GREYS, &["a"]);
        let faults = [
            ("squares\n".to_owned(), "found \"squares\""),
            ("triangles\n".into(), "4 states"),
            ("XPM\n".into(), "is not a width"),
            (good.replace("7 7 3 1", "7 7 3 0"), "is not a width"),
            (good.replace("7 7 3 1", "8 8 3 1"), "8 by 8"),
            (good.replace("7 7 3 1", "7 7000000000000000000 3 1"), "row 8"),
            (good.replace("7 7 3 1", "7 7 99999999999 1"), "is not a colour"),
            (good.replace("#FFF", "#FFG"), "is not a colour"),
            (good.replace("a c", "é c"), "is not a colour"),
            (good.replace("a c", "z c"), "unlisted colour"),
            (good.replace("aaa.", "aa."), "row 1"),
        ];
        for (bad, expected) in faults {
            let (alone, beside) = (rule(3, &bad), rule(3, &format!("{bad}{}", xpm(15, GREYS, &["b"]))));
            assert!(alone.icon_warning().unwrap().contains(expected), "{:?}", alone.icon_warning());
            assert!(alone.icons().is_none() && beside.icon_warning().is_some());
            assert_eq!(beside.icons().unwrap().sheet_for(15.0).pixel(1, 0, 0)[3], 128);
        }
    }

    #[test]
    fn shared_icons_are_saved_with_a_pattern_and_read_back() {
        let own = rule_with_icons(3, "Moore", "").replace("@ICONS", "");
        let shared = format!("@RULE Pictured-shared\n@ICONS\n{}", xpm(31, COLOURS, &["aa", "bb"]));
        let rule = Rule::from_file(&own, Some(&shared), Budget::default()).unwrap();
        assert_eq!(rule.icons().unwrap().sheet_for(31.0).pixel(2, 0, 0), [0, 0, 255, 255]);
        let world = World::new(rule, Default::default()).with_cells([(0, 0)]).unwrap();
        let folder = tempfile::tempdir().unwrap();
        for name in ["saved.rle", "saved.mc"] {
            let path = folder.path().join(name);
            crate::format::save(&world, &path).unwrap();
            assert_eq!(crate::format::open(&path, &Default::default()).unwrap().world.rule(), rule);
        }
    }
}
