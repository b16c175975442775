//! The palette in which a LifeViewer script asks for its world to be drawn.

use num_bigint::BigUint;

use super::palette::{Palette, ThemeColours, blend};
use crate::format::{ScriptColours, ScriptLook, ScriptSection};
use crate::rule::Rule;

impl Palette {
    /// Returns this palette with the theme, the colours and the grid lines that a script has in force in `section`.
    pub(crate) fn scripted(&self, look: &ScriptLook, section: ScriptSection, rule: Rule) -> Self {
        let mut palette = look.colours(rule, section).map_or(*self, |colours| Self::of_theme(&colours));
        palette.has_grid = look.has_grid(section).or(palette.has_grid);
        palette.major_spacing = look.major_spacing.unwrap_or(palette.major_spacing);
        palette.line = look.line_colours[0].unwrap_or(palette.line);
        palette.tenth_line = look.line_colours[1].unwrap_or(palette.tenth_line);
        palette.edge = look.edge_colour.unwrap_or(palette.edge);
        // Hexagons and triangles have no major lines, and all their outlines are drawn in the colour of those.
        if (rule.is_hexagonal() || rule.is_triangular()) && (palette.theme.is_some() || look.line_colours[0].is_some())
        {
            palette.tenth_line = palette.line;
        }
        palette
    }

    /// Returns this palette as it is in one generation. Major lines around Margolus blocks move with those blocks.
    pub(crate) fn in_generation(self, generation: &BigUint, rule: Rule) -> Self {
        Self { major_offset: (rule.has_blocks() && self.major_spacing == 2 && generation.bit(0)).into(), ..self }
    }

    /// Makes the palette of a theme. The colours for density and activity are blends of its background and live cells.
    fn of_theme(colours: &ScriptColours) -> Self {
        const EDGE: u32 = 0x808080;
        let ScriptColours { theme, ref states, ramp_lengths } = *colours;
        let (background, full) = (theme.background, theme.alive[0]);
        let toward_live = |share: f32| blend(background, full, share);
        let states = std::array::from_fn(|state| states.get(state).copied().unwrap_or(full));
        Self {
            background,
            sparse: toward_live(0.35),
            middle: toward_live(0.7),
            full,
            settled: toward_live(0.6),
            faint: toward_live(0.45),
            vivid: toward_live(0.8),
            fading: toward_live(0.25),
            trail: if theme.dead[0] == background { toward_live(0.25) } else { theme.dead[0] },
            line: theme.lines[0],
            tenth_line: theme.lines[1],
            major_spacing: theme.major_spacing,
            has_grid: Some(false),
            edge: EDGE,
            outside: blend(background, EDGE, 0.2),
            theme: Some(ThemeColours { alive: theme.alive, dead: theme.dead, ramp_lengths, states }),
            ..Self::DARK
        }
    }
}
