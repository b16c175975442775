//! The palettes in which a world is drawn. Each colour is 0xRRGGBB.
//!
//! A palette has one hue for live cells and an opposite hue for obstacles, which hold at every zoom and in every view
//! mode. Density, activity and age change only how light and how vivid the hue of life is. In every palette one of the
//! two hues is blue and the other is orange or yellow, which people with colour blindness can tell apart.

use super::blending::{colour, luminance, mix};
use crate::rule::{Rule, Suffix};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Palette {
    pub(crate) name: &'static str,
    pub(crate) background: u32,
    /// The colour of the thinnest scattering of live cells. Denser blocks go through `middle` to `full`, which is
    /// solid.
    pub(crate) sparse: u32,
    pub(crate) middle: u32,
    /// The colour of a live cell close up, unless the cell is shown as `settled`.
    pub(crate) full: u32,
    /// The colour, close up in the blended view, of a live cell that has no activity around it.
    pub(crate) settled: u32,
    /// The colour of the faintest activity. Stronger activity goes through `vivid` to `full`.
    pub(crate) faint: u32,
    pub(crate) vivid: u32,
    /// The colour of a cell that has just died, which then fades into the background.
    pub(crate) fading: u32,
    pub(crate) trail: u32,
    pub(crate) obstacle: u32,
    /// The colour of obstacles under a rule that has a state of about the `obstacle` colour.
    pub(super) spare_obstacle: u32,
    /// The colours of History's states 1 to 6: live, once live, marked and live, marked and dead, start, and boundary.
    pub(super) history: [u32; 6],
    /// Whether History and the rules with dying states are drawn in Golly's colours instead of the palette's.
    pub(crate) has_golly_colours: bool,
    /// The colour of the grid lines between cells. The *major* lines, usually every tenth, have `tenth_line`.
    pub(crate) line: u32,
    pub(crate) tenth_line: u32,
    /// The number of cells between major lines, or 0 if there are none.
    pub(crate) major_spacing: u32,
    /// The number of cells to the right of the origin and below it at which two major lines cross.
    pub(super) major_offset: u32,
    /// Whether a script has turned the grid lines on or off. If it has not, they fade in as the view comes close.
    pub(crate) has_grid: Option<bool>,
    /// The colour of a grid's edges or a torus's seams.
    pub(crate) edge: u32,
    /// The colour of the area beyond a grid.
    pub(crate) outside: u32,
    /// The colours of the cells, if a script has chosen them.
    pub(crate) theme: Option<ThemeColours>,
}

/// The colours of a script's theme, in which the blended view draws each cell by its state and its age.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct ThemeColours {
    /// The colours of a cell that has just been born, and of one that has long been alive.
    pub(crate) alive: [u32; 2],
    /// The colours of a cell that has just died, and of one that died long ago.
    pub(crate) dead: [u32; 2],
    /// The generations that a live and a dead cell take to go from their first colour to their second.
    pub(super) ramp_lengths: [u32; 2],
    pub(super) states: [u32; 256],
}

impl Palette {
    pub(crate) const DARK: Self = Self {
        name: "dark",
        background: 0x0b1018,
        sparse: 0x2b4c80,
        middle: 0x2fa8dc,
        full: 0xc4f3ff,
        settled: 0x4a8ad8,
        faint: 0x1458b8,
        vivid: 0x22bdf2,
        fading: 0x123a72,
        trail: 0x4a2f8f,
        obstacle: 0xe8873a,
        spare_obstacle: 0x5fd08a,
        history: [0x55d2ff, 0x142c55, 0xffe6fa, 0xb03458, 0xf4f07c, 0x7c8696],
        has_golly_colours: false,
        line: 0x1a2230,
        tenth_line: 0x2a3548,
        edge: 0x8d9bb5,
        outside: 0x1b1e25,
        major_spacing: 10,
        major_offset: 0,
        has_grid: None,
        theme: None,
    };

    const LIGHT: Self = Self {
        name: "light",
        background: 0xfbfaf6,
        sparse: 0xa3bbdc,
        middle: 0x3572b8,
        full: 0x0a1c3a,
        settled: 0x5588cc,
        faint: 0x7db8f5,
        vivid: 0x1565d8,
        fading: 0xc6e0fa,
        trail: 0xa9dcc3,
        obstacle: 0xe0702a,
        spare_obstacle: 0x00795c,
        history: [0x123f8c, 0xc4daf4, 0x700838, 0xe888b8, 0xb8c400, 0x686c74],
        has_golly_colours: false,
        line: 0xe6e4dc,
        tenth_line: 0xc9c7bd,
        edge: 0x5b6473,
        outside: 0xdedcd4,
        ..Self::DARK
    };

    const EMBER: Self = Self {
        name: "ember",
        background: 0x120b0d,
        sparse: 0x74341f,
        middle: 0xf0702a,
        full: 0xffe9b0,
        settled: 0xd66a34,
        faint: 0xa82c10,
        vivid: 0xff9426,
        fading: 0x5c1c10,
        trail: 0x5e1a48,
        obstacle: 0x3fa7d4,
        spare_obstacle: 0x5fd08a,
        history: [0xffb347, 0x582012, 0xfff4f4, 0x802f88, 0xb6f0b0, 0x8d8280],
        has_golly_colours: false,
        line: 0x241719,
        tenth_line: 0x3a2629,
        edge: 0xb59a8d,
        outside: 0x221d1e,
        ..Self::DARK
    };

    /// A palette of yellow against blue on black, which has the most contrast. Its marks and trails differ in
    /// lightness, so that nothing depends on telling red from green.
    const COLOUR_BLIND: Self = Self {
        name: "colour-blind",
        background: 0x000000,
        sparse: 0x5c5620,
        middle: 0xcfc324,
        full: 0xfffbb0,
        settled: 0xa89a28,
        faint: 0x857400,
        vivid: 0xf0dc1e,
        fading: 0x453d08,
        trail: 0x484848,
        obstacle: 0x2a84f0,
        spare_obstacle: 0xb4b4b4,
        history: [0xf0dc1e, 0x332e08, 0xffffff, 0xa8480c, 0x9fe0ff, 0x787878],
        has_golly_colours: false,
        line: 0x1c1c1c,
        tenth_line: 0x363636,
        edge: 0xb4b4b4,
        outside: 0x202020,
        ..Self::DARK
    };

    pub(crate) const ALL: [&Self; 4] = [&Self::DARK, &Self::LIGHT, &Self::EMBER, &Self::COLOUR_BLIND];

    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.into_iter().find(|palette| palette.name.eq_ignore_ascii_case(name))
    }

    /// Returns this palette with or without Golly's colours for History and for rules with dying states.
    pub(crate) fn with_golly_colours(&self, is_wanted: bool) -> &'static Self {
        const GOLLYS: [&Palette; 4] = [
            &Palette { has_golly_colours: true, ..Palette::DARK },
            &Palette { has_golly_colours: true, ..Palette::LIGHT },
            &Palette { has_golly_colours: true, ..Palette::EMBER },
            &Palette { has_golly_colours: true, ..Palette::COLOUR_BLIND },
        ];
        let palettes = if is_wanted { GOLLYS } else { Self::ALL };
        palettes.into_iter().find(|palette| palette.name == self.name).unwrap_or(palettes[0])
    }

    /// Returns the colour of each state, or `None` if the rule has only two.
    pub(crate) fn state_colours(&self, rule: Rule) -> Option<Vec<u32>> {
        let own = rule.colours()?;
        if let Some(theme) = &self.theme {
            return Some(theme.states[..own.len()].into());
        }
        let states = match rule.suffix() {
            _ if self.has_golly_colours => own[1..].iter().map(|&colour| self.visible(colour)).collect(),
            Some(Suffix::History) => self.history.to_vec(),
            _ if rule.has_dying_states() => self.live_and_dying(own.len() - 2),
            _ => own[1..].iter().map(|&colour| self.visible(colour)).collect(),
        };
        Some([vec![self.background], states].concat())
    }

    /// Returns the colour of a live cell, followed by those of this many `dying` states, which fade as they age.
    fn live_and_dying(&self, dying: usize) -> Vec<u32> {
        let of_age = |age: usize| match 2.0 * (age as f32 + 0.5) / dying as f32 {
            place @ ..1.0 => blend(self.vivid, self.faint, place),
            place => blend(self.faint, self.fading, place - 1.0),
        };
        [self.full].into_iter().chain((0..dying).map(of_age)).collect()
    }

    /// Moves a rule's own colour toward that of a live cell, as far as is needed to see it against the background.
    fn visible(&self, colour: u32) -> u32 {
        const LEAST_CONTRAST: f32 = 0.22;
        // On a dark background one bright channel is enough to be seen, but on a light one the luminance counts.
        let strength = |[red, green, blue]: [f32; 3]| {
            if self.is_light() { 1.0 - 0.3 * red - 0.59 * green - 0.11 * blue } else { red.max(green).max(blue) }
        };
        let least = strength(channels(self.background)) + LEAST_CONTRAST * if self.is_light() { 1.5 } else { 1.0 };
        let (own, full) = (strength(channels(colour)), strength(channels(self.full)));
        blend(colour, self.full, ((least - own) / (full - own).max(0.01)).clamp(0.0, 1.0))
    }

    /// Returns the colour for obstacles under a rule. That is `obstacle`, unless one of the rule's states looks like it
    /// and another colour of the palette is more distinct.
    pub(crate) fn obstacle_under(&self, rule: Rule) -> u32 {
        const DISTINCT: f32 = 0.35;
        let states = self.state_colours(rule).unwrap_or_default();
        let distance =
            |a: u32, b: u32| channels(a).into_iter().zip(channels(b)).fold(0f32, |sum, (a, b)| sum.hypot(a - b));
        let clearance = |colour| states.iter().map(|&state| distance(colour, state)).fold(DISTINCT, f32::min);
        let clearer = |best, other| if clearance(other) > clearance(best) { other } else { best };
        [self.spare_obstacle, self.edge].into_iter().fold(self.obstacle, clearer)
    }

    pub(crate) fn is_light(&self) -> bool {
        luminance(self.background) > 0.5
    }

    /// Whether the blended view colours cells by the generations since they were born or died.
    pub(crate) fn shows_cell_ages(&self) -> bool {
        self.theme.as_ref().is_some_and(|theme| theme.alive[0] != theme.alive[1] || theme.dead != [self.background; 2])
    }
}

/// Splits a packed colour into red, green and blue, each from 0 to 1.
fn channels(packed: u32) -> [f32; 3] {
    colour(packed).map(|channel| channel / 255.0)
}

/// Returns the colour that is the fraction `share` of the way from one colour to another.
pub(super) fn blend(from: u32, to: u32, share: f32) -> u32 {
    mix(colour(from), colour(to), share).into_iter().fold(0, |packed, channel| packed << 8 | channel.round() as u32)
}

#[test]
fn obstacles_keep_their_colour_unless_a_state_looks_like_it() {
    let colour = |palette: &Palette, rule: &str| palette.obstacle_under(rule.parse().unwrap());
    for palette in Palette::ALL {
        let colours = ["Life", "LifeHistory", "Star Wars"].map(|rule| colour(palette, rule));
        assert_eq!(colours, [palette.obstacle; 3], "{}", palette.name);
    }
    let gollys = Palette::DARK.with_golly_colours(true);
    assert_eq!([colour(&Palette::DARK, "WireWorld"), colour(gollys, "Star Wars")], [Palette::DARK.spare_obstacle; 2]);
}
