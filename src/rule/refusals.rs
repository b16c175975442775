//! Recognises the rule families of CAViewer and Catagolue that are not run here, so that an error can name them.

use crate::error::Error;

/// The letters that end the rule string of an isotropic rule of longer range, each with the name of its family.
/// CAViewer may write `/N` before them, and Catagolue writes only the first three, with nothing before them.
const NEIGHBOURHOODS: [(&str, &str); 7] = [
    ("v2", "range-2 isotropic (von Neumann)"),
    ("fc", "range-2 isotropic (far corners)"),
    ("fe", "range-3 isotropic (far edges)"),
    ("c2", "range-2 isotropic (cross)"),
    ("c3", "range-3 isotropic (cross)"),
    ("k", "range-2 isotropic (knight)"),
    ("b", "range-2 isotropic (checkerboard)"),
];

/// The error for a rule string that did not parse, if it belongs to a known family. The text must have no spaces.
pub(super) fn refusal_of(text: &str) -> Option<Error> {
    let text = text.to_ascii_lowercase();
    let has_ending = |ending: &str| text.ends_with(ending);
    let family = match text.as_bytes() {
        _ if has_ending("symbiosis") => "Symbiosis",
        _ if has_ending("deadlyenemies") => "Deadly Enemies",
        _ if has_ending("energetic") || has_ending("exnergetic") => "Energetic",
        [b'{', b'{', ..] => "turmite",
        [b'r', b'0'..=b'9', ..] => family_of_fields(&text)?,
        [b'0'..=b'9' | b'/', ..] | [b'b' | b's' | b'g', b'0'..=b'9' | b'/' | b's' | b'l', ..] => {
            family_of_counts(&text)?
        }
        _ => return None,
    };
    Some(Error::unsupported(format!("{family} rules are not supported")))
}

/// Takes a rule string that was read as an isotropic rule of range 1, and names the family that CAViewer reads it as.
/// Only a capital ending sets that apart, as in `B3/S23K` and `B2a/S2C3`. Capitals elsewhere show that the case means
/// nothing.
pub(crate) fn family_in_caviewer(text: &str) -> Option<&'static str> {
    let (counts, ending, family) = NEIGHBOURHOODS.into_iter().find_map(|(ending, family)| {
        let counts = text.strip_suffix(&ending.to_ascii_uppercase())?;
        Some((counts.strip_suffix('N').unwrap_or(counts), ending, family))
    })?;
    let is_plain = |letter: char| !letter.is_ascii_uppercase() || "BS".contains(letter);
    let is_ambiguous = ["k", "c2", "c3"].contains(&ending)
        && counts.starts_with(|first: char| first.is_ascii_digit() || "BS/".contains(first))
        && counts.contains(['/', 'S'])
        && counts.chars().all(is_plain)
        && !counts.ends_with(['/', '_']);
    is_ambiguous.then_some(family)
}

/// Names the family of a string such as `r1,i8,s2-3,b3,nm` by the letters that start its fields.
fn family_of_fields(text: &str) -> Option<&'static str> {
    let keys = text.split(',').filter_map(|field| field.chars().next()).take_while(|&key| key != 'n');
    let keys: String = keys.filter(char::is_ascii_alphabetic).collect();
    Some(match keys.as_str() {
        _ if keys.contains('i') => "Integer",
        _ if keys.contains('d') => "Deficient",
        _ if keys.contains('f') && keys.contains('k') => "BSFKL",
        _ if keys.starts_with("rgl") => "Regenerating Generations",
        "rbsg" | "rsbg" => "Extended Generations",
        _ if keys.starts_with("rcbm") => "multi-state cyclic",
        "rcw" => "multi-state or long-range Wolfram",
        _ => return None,
    })
}

/// Names the family of a string that starts with births and survivals, by what follows them.
fn family_of_counts(text: &str) -> Option<&'static str> {
    let has_field = |key: char| text.split(['/', '_']).skip(1).any(|field| field.starts_with(key));
    let is_digit = |c: char| c.is_ascii_digit();
    // Extended Generations lists how long each phase lasts, as in `0-1-1`. Catagolue puts that straight after a `d`.
    let (before, last) = text.rsplit_once(['/', '_', 'd', 'g']).unwrap_or((text, ""));
    let is_list = last.starts_with(is_digit) && last.split('-').all(|part| part.parse::<u32>().is_ok());
    let follows_bare_d = text[before.len()..].starts_with('d') && !before.ends_with(['/', '_']);
    let is_third = before.contains('/') || !text[before.len()..].starts_with(['/', '_']);
    let neighbourhood = NEIGHBOURHOODS.into_iter().find(|(ending, _)| {
        // Without the `N`, a `k` or a `c` may well be a letter of an isotropic rule that has some other fault.
        let is_own_field = |counts: &str| counts.ends_with('/') && counts.matches('/').count() > 1;
        let marked = |counts: &str| counts.ends_with("/n") || counts.ends_with("_n") || is_own_field(counts);
        text.strip_suffix(ending).is_some_and(|counts| marked(counts) || !ending.starts_with(['k', 'c', 'b']))
    });
    Some(match () {
        () if has_field('m') && has_field('c') => "multi-state cyclic",
        () if has_field('e') && text.contains('-') && text.starts_with('b') && !text.contains("/s/") => "Euclidean",
        () if text.split_once('f').is_some_and(|(_, rest)| rest.contains('k') && rest.contains('l')) => "BSFKL",
        () if is_list && (follows_bare_d || (is_third && last.contains('-'))) => "Extended Generations",
        () if has_field('d') || text.ends_with("dp") || (text.ends_with('d') && neighbourhood.is_none()) => "Deficient",
        () if text.matches('/').count() == 2 && has_field('i') => "Integer",
        () => neighbourhood?.1,
    })
}

#[cfg(test)]
mod tests {
    use crate::error::ErrorKind;
    use crate::rule::Rule;

    #[test]
    fn each_family_that_is_not_run_is_refused_by_name() {
        for (family, texts) in [
            ("range-2 isotropic (von Neumann)", "B2ec3aa4x/S2x3x/NV2 b2ecs2xv2 B2ec_S2x_NV2 1ca2x/2aa/3/V2 g3b2xs2xv2"),
            ("range-2 isotropic (far corners)", "b3s23fc B3/S23/NFC B3/S23FC 23/3/3/NFC g3b2s23fc"),
            ("range-3 isotropic (far edges)", "b3s23fe B2a/S23/NFE"),
            ("range-2 isotropic (cross)", "B2-ahi8/S14/NC2 b3/s23/nc2"),
            ("range-3 isotropic (cross)", "B3/S23/NC3"),
            ("range-2 isotropic (knight)", "B3/S23/NK B3/S23/G3/NK 23/3/3/K"),
            ("range-2 isotropic (checkerboard)", "B2/S3/NB"),
            ("Integer", "R1,I8,S2-3,B3,NM R2,I5,S2-3,B3,N+ B3/S23/I8"),
            ("Deficient", "R1,D0,S2-3,B1,4,NN B2n3/S23-q/D B2/S/D2a B2/S/D2 b2s23d b2sdp"),
            ("Extended Generations", "R2,B3,S2,3,8,G0-1-1,NB b2s23d1-2 b2s23d3 B2/S23/D0-1-1 B2/S/G1-2 23/3/0-1-1"),
            ("Regenerating Generations", "R1,G3,L1,B3,S2-3,B6,S5,8,NM"),
            ("BSFKL", "R1,B1,S2,F3,K4,L5,NM b3s23f4k5l6 b3s23fkl B3/S23/F4/K5/L6"),
            ("multi-state cyclic", "B30/M/S2030ll-0/C3 R2,C3,B0,3,M,S2,0,NM"),
            ("multi-state or long-range Wolfram", "R1,C3,W1234"),
            ("Symbiosis", "B3/S23Symbiosis R2,C2,S6-9,B7-8,NMSymbiosis"),
            ("Deadly Enemies", "B36/S23DeadlyEnemies"),
            ("Energetic", "B3/S23Energetic"),
            ("Euclidean", "B2.5-3.5/S1.5-3.5/E1/d"),
            ("turmite", "{{{1,2,0},{0,8,0}}}"),
        ] {
            for text in texts.split(' ') {
                let error = text.parse::<Rule>().unwrap_err();
                assert!(error.to_string().contains(&format!(": {family} rules are not supported")), "{text}: {error}");
                assert_eq!(error.kind(), ErrorKind::Unsupported);
            }
        }
    }

    #[test]
    fn rules_that_only_resemble_those_families_are_read_or_have_their_own_fault() {
        for (text, rule) in [
            ("B3/S23k", "B3/S23k"),
            ("B2CE3/S23K", "B2ce3/S23k"),
            ("B3/S23/C2", "B3/S23"),
            ("B2/S/C3", "/2/3"),
            ("B2n3/S23-q/NM", "B2n3/S23-q"),
            ("B2o/S2m34/NH", "B2o/S2m34H"),
            ("b2/s34/nh", "B2/S34H"),
        ] {
            assert_eq!(text.parse::<Rule>().unwrap().to_string(), rule);
        }
        for (text, cause) in [("B9/S23k", "not 9"), ("B2z/S2c3", "2z"), ("B3/S2-3", "leave out"), ("B3/B", "expected")]
        {
            let error = text.parse::<Rule>().unwrap_err().to_string();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}
