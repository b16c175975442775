//! The palettes in which a world is drawn. Each colour is 0xRRGGBB.

use crate::rule::Rule;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Palette {
    pub(crate) name: &'static str,
    pub(crate) background: u32,
    /// The colour of the thinnest scattering of live cells. Denser blocks go through `middle` to `full`, which is
    /// solid.
    pub(crate) sparse: u32,
    pub(crate) middle: u32,
    pub(crate) full: u32,
    /// The colour of the faintest activity. Stronger activity goes through `flame` to `spark`.
    pub(crate) ember: u32,
    pub(crate) flame: u32,
    pub(crate) spark: u32,
    pub(crate) obstacle: u32,
    /// The colour of solid runs of obstacles in a picture of activity or age, where the `obstacle` colour would be
    /// mistaken for activity.
    pub(crate) far_wall: u32,
    pub(crate) trail: u32,
    /// The colour of the grid lines between cells. Every tenth has `tenth_line`.
    pub(crate) line: u32,
    pub(crate) tenth_line: u32,
    /// The colour of a grid's edges or a torus's seams.
    pub(crate) edge: u32,
    /// The colour of the area beyond a bounded grid.
    pub(crate) outside: u32,
}

impl Palette {
    pub(crate) const DARK: Self = Self {
        name: "dark",
        background: 0x0b1018,
        sparse: 0x27458a,
        middle: 0x2fb6cf,
        full: 0xdcfff0,
        ember: 0xa3263a,
        flame: 0xff9a2e,
        spark: 0xfff6d0,
        obstacle: 0xe8873a,
        far_wall: 0x4ff0b0,
        trail: 0x4a2f8f,
        line: 0x1a2230,
        tenth_line: 0x2a3548,
        edge: 0x8d9bb5,
        outside: 0x1b1e25,
    };

    const LIGHT: Self = Self {
        name: "light",
        background: 0xfbfaf6,
        sparse: 0x9db9e0,
        middle: 0x3572b8,
        full: 0x101c33,
        ember: 0xf6b26b,
        flame: 0xe0392b,
        spark: 0x6e0b33,
        obstacle: 0xd9642b,
        far_wall: 0x00795c,
        trail: 0xa9dcc3,
        line: 0xe6e4dc,
        tenth_line: 0xc9c7bd,
        edge: 0x5b6473,
        outside: 0xdedcd4,
    };

    const EMBER: Self = Self {
        name: "ember",
        background: 0x120b0d,
        sparse: 0x7d1f3c,
        middle: 0xf0702a,
        full: 0xfff1b8,
        ember: 0xc2331f,
        flame: 0xffa52e,
        spark: 0xfffbe0,
        obstacle: 0x3fa7c4,
        far_wall: 0x4fd2f5,
        trail: 0x6b1630,
        line: 0x241719,
        tenth_line: 0x3a2629,
        edge: 0xb59a8d,
        outside: 0x221d1e,
    };

    /// A palette of yellow against blue, which people with red-green colour blindness can tell apart. The two differ in
    /// lightness too.
    const COLOUR_BLIND: Self = Self {
        name: "colour-blind",
        background: 0x000000,
        sparse: 0x6b6410,
        middle: 0xcfc324,
        full: 0xfffbc2,
        ember: 0xa39a1c,
        flame: 0xf5e83a,
        spark: 0xffffff,
        obstacle: 0x1878e0,
        far_wall: 0x3d9bff,
        trail: 0x484848,
        line: 0x1c1c1c,
        tenth_line: 0x363636,
        edge: 0xb4b4b4,
        outside: 0x202020,
    };

    pub(crate) const ALL: [&Self; 4] = [&Self::DARK, &Self::LIGHT, &Self::EMBER, &Self::COLOUR_BLIND];

    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.into_iter().find(|palette| palette.name.eq_ignore_ascii_case(name))
    }

    /// Returns the colour of each state, or `None` if the rule has no colours of its own. A colour that would be lost
    /// against this background is moved toward that of a live cell.
    pub(crate) fn state_colours(&self, rule: Rule) -> Option<Vec<u32>> {
        const LEAST_CONTRAST: f32 = 0.22;
        // On a dark background one bright channel is enough to be seen, but on a light one the luminance counts.
        let strength = |[red, green, blue]: [f32; 3]| {
            if self.is_light() { 1.0 - 0.3 * red - 0.59 * green - 0.11 * blue } else { red.max(green).max(blue) }
        };
        let least = strength(channels(self.background)) + LEAST_CONTRAST * if self.is_light() { 1.5 } else { 1.0 };
        let visible = |colour: u32| {
            let (own, full) = (channels(colour), channels(self.full));
            let share = ((least - strength(own)) / (strength(full) - strength(own)).max(0.01)).clamp(0.0, 1.0);
            (0..3).fold(0, |packed, at| packed << 8 | ((own[at] + (full[at] - own[at]) * share) * 255.0).round() as u32)
        };
        let mut colours: Vec<u32> = rule.colours()?.into_iter().map(visible).collect();
        colours[0] = self.background;
        Some(colours)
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
        [self.far_wall, self.edge].into_iter().fold(self.obstacle, clearer)
    }

    pub(crate) fn is_light(&self) -> bool {
        self.background > self.full
    }
}

/// Splits a packed colour into red, green and blue, each from 0 to 1.
fn channels(colour: u32) -> [f32; 3] {
    [16, 8, 0].map(|shift| f32::from((colour >> shift) as u8) / 255.0)
}

#[test]
fn obstacles_keep_their_colour_unless_a_state_looks_like_it() {
    let colour = |rule: &str| Palette::DARK.obstacle_under(rule.parse().unwrap());
    assert_eq!(["Life", "LifeHistory"].map(colour), [Palette::DARK.obstacle; 2]);
    assert_eq!(["WireWorld", "Star Wars"].map(colour), [Palette::DARK.far_wall; 2]);
}
