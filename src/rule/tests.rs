use super::table::{Neighbours, Rule};
use super::*;

fn name(text: &str) -> String {
    text.parse::<Rule>().unwrap().to_string()
}

#[test]
fn every_spelling_of_life_is_life() {
    for text in
        ["B3/S23", "b3s23", "S23/B3", "s23b3", "B3/23", "23/3", "B33/S32", "B3_S23", "b3 / s23", "Conway's Life"]
    {
        assert_eq!(text.parse::<Rule>().unwrap(), Rule::default(), "{text}");
    }
}

#[test]
fn names_are_canonical() {
    for (text, canonical) in [
        ("3/23", "B23/S3"),
        ("/2", "B2/S"),
        ("B3", "B3/S"),
        ("BS23", "B/S23"),
        ("Day & Night", "B3678/S34678"),
        ("b2a2c/s", "B2ac/S"),
        ("B3/S2aceKN34q", "B3/S2-i34q"),
        ("B2aceikn/S", "B2/S"),
        ("b13/s012v", "B13/S012V"),
        ("B2/S34H", "B2/S34H"),
        ("MAPARYXfhZofugWaH7oaIHogBZofuhogeiAaIHogIEWgAAWaH7oaIHogGiB6ICBFoAAaIHogIEWgACBFoAAFmgAAA==", "B36/S23"),
    ] {
        assert_eq!(name(text), canonical);
    }
}

#[test]
fn a_short_map_reads_only_its_neighbours() {
    // Live exactly where the highest of the five bits, north, is live.
    let rule: Rule = "MAPAAD//w".parse().unwrap();
    assert!((0..512).all(|cells| rule.lives(cells) == (cells & 0b010_000_000 != 0)));
    assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
}

#[test]
fn the_letters_of_each_count_cover_its_shapes() {
    let mut shapes = [0; 9];
    (0..512).for_each(|cells| shapes[Neighbours::MOORE.count(cells) as usize] |= hensel::shape_of(cells));
    assert_eq!(shapes.map(u32::count_ones), [1, 2, 6, 10, 13, 10, 6, 2, 1]);
    assert_eq!(shapes, std::array::from_fn(|count| hensel::all_shapes(count as u32)));
}

#[test]
fn refusals_name_their_cause() {
    for (text, cause) in [
        ("B03/S23", "B0"),
        ("B3/S239", "not 9"),
        ("B5/S2V", "at most 4"),
        ("B2z/S", "2z"),
        ("B2-/S", "leave out"),
        ("345/2/4", "Generations"),
        ("B2/S345/C4", "Generations"),
        ("g4b2s345", "Generations"),
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        ("W30", "one-dimensional"),
        ("WireWorld", "rule tables"),
        ("BriansBrain", "rule tables"),
        ("MAPAAAA", "base64"),
        ("B3/B3", "expected births"),
        ("23", "expected births"),
        ("", "expected births"),
    ] {
        let message = text.parse::<Rule>().unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}
