//! LifeViewer's themes, and the colours in which a theme draws the cells of a rule.

use crate::rule::{Rule, Suffix};

/// The colours of a theme, each as 0xRRGGBB. A pair is a *ramp*: the colour that a cell starts with, and the one that
/// it reaches with age.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct ScriptTheme {
    pub(crate) background: u32,
    pub(crate) alive: [u32; 2],
    /// The ramp of a cell that has died. The cell keeps the second colour for good.
    pub(crate) dead: [u32; 2],
    /// The colours of the first and the last dying state. The first may be [`BLENDED`].
    pub(crate) dying: [u32; 2],
    /// The colours of the ordinary and the major grid lines.
    pub(crate) lines: [u32; 2],
    /// The number of cells between major grid lines, or 0 if there are none.
    pub(crate) major_spacing: u32,
    /// The colours of states 1 to 15 of a partitioned rule.
    particles: [u32; 15],
}

/// Stands for a first dying state whose colour is one even step from that of a live cell toward that of the last.
pub(super) const BLENDED: u32 = u32::MAX;

/// The themes in the order of their numbers. Each has a name, the spacing of its major grid lines, and these colours:
/// the background, the ramps of live and of dead cells; for rules with dying states a live cell, the dying states and
/// the ramp of dead cells; and the two kinds of grid line.
#[rustfmt::skip]
const THEMES: [(&str, u32, [u32; 12]); 20] = [
    ("Mono", 10, [
        0x000000, 0xffffff, 0xffffff, 0x000000, 0x000000, 0xffffff, BLENDED, 0x404040, 0x000000, 0x000000,
        0x505050, 0x707070,
    ]),
    ("Blues", 10, [
        0x000000, 0x00ffff, 0xffffff, 0x0000ff, 0x00002f, 0x00ffff, BLENDED, 0x0000ff, 0x000080, 0x00002f,
        0x505050, 0x707070,
    ]),
    ("Fire", 10, [
        0x000000, 0xff9000, 0xffff00, 0xa00000, 0x200000, 0xff9000, BLENDED, 0xf00000, 0xa00000, 0x200000,
        0x505050, 0x707070,
    ]),
    ("Poison", 10, [
        0x000000, 0x00ffff, 0xffffff, 0x008000, 0x001800, 0x00ffff, BLENDED, 0x00c000, 0x008000, 0x001800,
        0x505050, 0x707070,
    ]),
    ("Yellow", 10, [
        0x002080, 0xffff00, 0xffffff, 0x800080, 0x002f00, 0xffff00, BLENDED, 0xc04040, 0x800080, 0x002f00,
        0x505050, 0x707070,
    ]),
    ("Gray", 10, [
        0x000000, 0xb0b0b0, 0xf0f0f0, 0x686868, 0x101010, 0xf0f0f0, BLENDED, 0xa0a0a0, 0x686868, 0x101010,
        0x505050, 0x707070,
    ]),
    ("Inverse", 10, [
        0xffffff, 0x000000, 0x000000, 0xffffff, 0xffffff, 0x000000, BLENDED, 0xc0c0c0, 0xffffff, 0xffffff,
        0xe5e5e5, 0xd1d1d1,
    ]),
    ("Day", 10, [
        0xffffff, 0x0000ff, 0x000000, 0x00ffff, 0xf0f0f0, 0x0000ff, BLENDED, 0x00ffff, 0x00c0c0, 0xf0f0f0,
        0xe5e5e5, 0xd1d1d1,
    ]),
    ("Occupied", 10, [
        0x000000, 0xf0f0f0, 0xf0f0f0, 0xf0f0f0, 0xf0f0f0, 0xf0f0f0, 0xf0f0f0, 0xf0f0f0, 0xf0f0f0, 0xf0f0f0,
        0x505050, 0x707070,
    ]),
    ("Red", 10, [
        0x000000, 0xf0f0f0, 0xf0f0f0, 0xa00000, 0xa00000, 0xffffff, 0xa0a0a0, 0xa0a0a0, 0xa00000, 0xa00000,
        0x505050, 0x707070,
    ]),
    ("LifeHistory", 10, [
        0x000000, 0x00f000, 0x10ff10, 0x0000a0, 0x000060, 0x10ff10, BLENDED, 0x0080a0, 0x0000a0, 0x000060,
        0x505050, 0x707070,
    ]),
    ("Generations", 10, [
        0x000000, 0xffff00, 0xffffff, 0xff0000, 0x400000, 0xffff00, BLENDED, 0xff0000, 0x800000, 0x400000,
        0x505050, 0x707070,
    ]),
    ("Golly", 10, [
        0x303030, 0xffffff, 0xffffff, 0x303030, 0x303030, 0xff0000, BLENDED, 0xffff00, 0x303030, 0x303030,
        0x505050, 0x707070,
    ]),
    ("MCell", 5, [
        0x000000, 0xffff00, 0xffff00, 0x000000, 0x000000, 0xffff00, BLENDED, 0x00ff00, 0x000000, 0x000000,
        0x400000, 0x630301,
    ]),
    ("Catagolue", 0, [
        0xc0ffee, 0x000000, 0x000000, 0xa0ddcc, 0xa0ddcc, 0x000000, 0x028102, 0x60c08b, 0xa0ddcc, 0xa0ddcc,
        0xa0ddcc, 0xa0ddcc,
    ]),
    ("Caterer", 0, [
        0x36393e, 0xffffff, 0xffffff, 0x36393e, 0x36393e, 0xffaa00, BLENDED, 0xff5500, 0x36393e, 0x36393e,
        0x000000, 0x000000,
    ]),
    ("Life32", 5, [
        0xffffff, 0x000080, 0x000080, 0xffffff, 0xffffff, 0x000080, BLENDED, 0x000040, 0xffffff, 0xffffff,
        0xc0c0c0, 0x808080,
    ]),
    ("Margolus", 2, [
        0x000000, 0xffff00, 0xffffff, 0x000080, 0x00002f, 0xffff00, BLENDED, 0x404080, 0x000080, 0x00002f,
        0x404080, 0x2020ff,
    ]),
    ("PCA", 10, [
        0x000000, 0xb0b0b0, 0xf0f0f0, 0x404040, 0x181818, 0xf0f0f0, BLENDED, 0xa0a0a0, 0x404040, 0x181818,
        0x505050, 0x707070,
    ]),
    ("Book", 0, [
        0xffffff, 0x000000, 0x000000, 0xc0dcff, 0xffdcc0, 0x000000, 0x303030, 0x808080, 0xc0dcff, 0xffdcc0,
        0xc0c0c0, 0xd1d1d1,
    ]),
];

/// The colours of states 1 to 15 of a partitioned (PCA) rule, in each of the [`THEMES`].
#[rustfmt::skip]
const PARTICLE_COLOURS: [[u32; 15]; 20] = [
    [   0x404040, 0x404040, 0x808080, 0x404040, 0x808080, 0x808080, 0xc0c0c0, 0x404040,
        0x808080, 0x808080, 0xc0c0c0, 0x808080, 0xc0c0c0, 0xc0c0c0, 0xffffff],
    [   0x0080ff, 0x00ff80, 0x00c0c0, 0x8000ff, 0x0000ff, 0x6080c0, 0x80ffe0, 0xff0080,
        0x6060c0, 0x8080ff, 0x80e0ff, 0xc000c0, 0xff80e0, 0xe080e1, 0xe0e0ff],
    [   0x800000, 0x800030, 0xc00030, 0x803030, 0xc04000, 0xc03040, 0xe03040, 0x803000,
        0xc03000, 0xc00040, 0xe03040, 0xc04030, 0xe04030, 0xe04040, 0xffc000],
    [   0x0080ff, 0x00ff80, 0x00c0c0, 0x4000ff, 0x0000ff, 0x3080c0, 0x40ffe0, 0x008080,
        0x3080c0, 0x4080ff, 0x40e0ff, 0x0060c0, 0x4080e0, 0x3880ff, 0xe0ffe0],
    [   0x009600, 0x326400, 0x32c800, 0x960000, 0x4b1900, 0xc86400, 0xc8e100, 0x643200,
        0x64c800, 0x194b00, 0x96ff00, 0xc83200, 0xe1c800, 0xffe100, 0xffff00],
    [   0x808080, 0x808080, 0x909090, 0x808080, 0x909090, 0x909090, 0xa0a0a0, 0x808080,
        0x909090, 0x909090, 0xa0a0a0, 0x909090, 0xa0a0a0, 0xa0a0a0, 0xc0c0c0],
    [   0xc0c0c0, 0xc0c0c0, 0x808080, 0xc0c0c0, 0x808080, 0x808080, 0x404040, 0xc0c0c0,
        0x808080, 0x808080, 0x404040, 0x808080, 0x404040, 0x404040, 0x000000],
    [   0xc0e0ff, 0xc0ffe0, 0xc000c0, 0xe0c0ff, 0x8080ff, 0x6060c0, 0x008020, 0xffc0e0,
        0x6080c0, 0x0000ff, 0x002080, 0x00c0c0, 0x800020, 0x200080, 0x000020],
    [   0xf0f0f0, 0xf0f0f0, 0xf0f0f0, 0xf0f0f0, 0xf0f0f0, 0xf0f0f0, 0xf0f0f0, 0xf0f0f0,
        0xf0f0f0, 0xf0f0f0, 0xf0f0f0, 0xf0f0f0, 0xf0f0f0, 0xf0f0f0, 0xf0f0f0],
    [   0xffffff, 0xffffff, 0xffffff, 0xffffff, 0xffffff, 0xffffff, 0xffffff, 0xffffff,
        0xffffff, 0xffffff, 0xffffff, 0xffffff, 0xffffff, 0xffffff, 0xffffff],
    [   0xff0000, 0xc0c000, 0xe09000, 0x00c0c0, 0xc09090, 0x90c090, 0xffe0c0, 0x0000ff,
        0xc000c0, 0x9090c0, 0xffc0ff, 0x0090e0, 0x8060e0, 0x90c0e0, 0xe0e0e0],
    [   0xff8000, 0xe08040, 0xc0c000, 0xff1020, 0xff0000, 0xc08030, 0xffe040, 0x802040,
        0xc06030, 0xff8040, 0xffe040, 0xc01830, 0xe08080, 0xffda70, 0xffffe0],
    [   0x00ff7f, 0x7f00ff, 0x949494, 0x80ff09, 0xff0080, 0x0080ff, 0x019f00, 0x9f0001,
        0xfffe60, 0x00019f, 0x60fffe, 0xfe60ff, 0x7e7d15, 0x157e7d, 0x7d157e],
    [   0xffff00, 0xffdb00, 0xffb700, 0xff9300, 0xff6f00, 0xff4b00, 0xff2700, 0xff0000,
        0xf00000, 0xe10000, 0xd20000, 0xc30000, 0xb40000, 0xa50000, 0x960000],
    [   0x000000, 0x008000, 0x004000, 0xff0000, 0x800000, 0x804000, 0x552b00, 0x0000ff,
        0x000080, 0x004080, 0x002b55, 0x800080, 0x550055, 0x552b55, 0x402040],
    [   0x305d94, 0x3a4994, 0x9089bc, 0x4e4880, 0x8689da, 0x7c93e4, 0x8297f2, 0x4e5d76,
        0x726bda, 0x7289ee, 0x78abf2, 0x5489bc, 0x96abd4, 0x9697de, 0xbacdff],
    [   0xff8080, 0xc0c080, 0xe09060, 0x80c0c0, 0xc07070, 0x90c090, 0x806040, 0x8080ff,
        0xc060c0, 0x7070c0, 0x804080, 0x6090e0, 0x4020a0, 0x206080, 0x202020],
    [   0xff8000, 0xe08040, 0xc0c000, 0xff1020, 0xff0000, 0xc08030, 0xe0ff40, 0x802040,
        0xc06030, 0xff8040, 0xffe040, 0xc01830, 0xe08080, 0xff8070, 0xffffe0],
    [   0xff0000, 0x00ff00, 0x808000, 0x1010ff, 0x800080, 0x008080, 0x606060, 0xffff00,
        0xff8000, 0x80ff00, 0xaaaa00, 0x909090, 0xaa5555, 0x55802b, 0x808040],
    [   0xff8080, 0xc0c080, 0xe09060, 0x80c0c0, 0xc07070, 0x90c090, 0x806040, 0x8080ff,
        0xc060c0, 0x7070c0, 0x804080, 0x6090e0, 0x4020a0, 0x206080, 0x202020],
];

/// The number of the theme that a script gives by its number or its name.
pub(super) fn theme_number(word: &str) -> Option<usize> {
    let by_name = || THEMES.iter().position(|(name, ..)| name.eq_ignore_ascii_case(word));
    word.parse().ok().filter(|&number| number < THEMES.len()).or_else(by_name)
}

impl ScriptTheme {
    /// The theme with this number as it is for `rule`, or for `None` the theme that LifeViewer chooses for that rule.
    pub(super) fn numbered(number: Option<usize>, rule: Rule) -> Self {
        let usual = match rule.suffix() {
            Some(Suffix::History) => "LifeHistory",
            _ if rule.is_partitioned() => "PCA",
            _ if rule.states() > 2 => "Generations",
            _ if rule.has_blocks() => "Margolus",
            _ => "Blues",
        };
        let number = number.or(theme_number(usual)).unwrap_or(0);
        let ((_, major_spacing, colours), particles) = (THEMES[number], PARTICLE_COLOURS[number]);
        // Under a Margolus rule, the major lines mark the blocks.
        let major_spacing = if rule.has_blocks() { major_spacing.min(2) } else { major_spacing };
        let has_many_states = rule.has_dying_states() || rule.is_partitioned();
        let pair = |at: usize| [colours[at], colours[at + 1]];
        let (alive, dead) = if has_many_states { ([colours[5]; 2], pair(8)) } else { (pair(1), pair(3)) };
        Self { background: colours[0], alive, dead, dying: pair(6), lines: pair(10), major_spacing, particles }
    }

    /// The colour of each state from 0 on. A theme colours the states of a partitioned rule or one with dying states,
    /// and the first three of History. Any other state keeps the rule's own colour.
    pub(super) fn state_colours(&self, rule: Rule) -> Vec<u32> {
        let mut colours = rule.colours().map_or(vec![self.background, self.alive[0]], |own| own.to_vec());
        match rule.suffix() {
            Some(Suffix::History) => colours[..3].copy_from_slice(&[self.background, self.alive[0], self.dead[0]]),
            Some(_) => colours[0] = 0,
            None if rule.is_partitioned() => colours = [&[self.background][..], &self.particles].concat(),
            None if rule.has_dying_states() => {
                let ([first, last], count) = (self.dying, colours.len() as u32 - 2);
                let first = if first == BLENDED { stepped(self.alive[0], last, 1, count) } else { first };
                let dying = (0..count).rev().map(|from_last| stepped(last, first, from_last, (count - 1).max(1)));
                colours = [self.background, self.alive[0]].into_iter().chain(dying).collect();
            }
            None => {}
        }
        colours
    }
}

/// The colour that is `step` of `steps` even steps from one colour to another.
fn stepped(from: u32, to: u32, step: u32, steps: u32) -> u32 {
    let part = |shift: u32| ((from >> shift & 255) * (steps - step) + (to >> shift & 255) * step + steps / 2) / steps;
    part(16) << 16 | part(8) << 8 | part(0)
}
