//! Animated GIF. One table of colours, made from the palette, serves every frame, so that nothing flickers.

use std::io::Write;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::{Error, ErrorKind, Result};
use crate::render::image::PixelBands;
use crate::render::palette::ThemeColours;
use crate::render::{Palette, ViewMode};
use crate::rule::Rule;

/// The shortest delay between frames, in hundredths of a second. Browsers play a shorter delay as a long one.
const SHORTEST_DELAY: u64 = 2;
pub(crate) const MOST_FPS: u32 = 100 / SHORTEST_DELAY as u32;

/// Returns the most memory that [`write`] takes: one frame as colour indices, and its compressed form, which may be
/// larger.
pub(crate) fn bytes_for([width, height]: [u32; 2]) -> u64 {
    3 * u64::from(width) * u64::from(height)
}

/// Writes a looping GIF whose colours come from `table`. Each picture comes with the number of frames that it lasts.
pub(crate) fn write(
    frames: impl Iterator<Item = Result<(impl PixelBands, u32)>>,
    size: [u32; 2],
    fps: u32,
    table: &[[u8; 3]],
    out: impl Write,
) -> Result<()> {
    /// The most colours whose nearest entry in the table is cached. The cache needs a limit because the states of a
    /// rule can blend into millions of colours.
    const MOST_REMEMBERED: usize = 1 << 18;
    let failed = |error| match error {
        gif::EncodingError::Io(error) => error.into(),
        other => Error::new(ErrorKind::Io, other.to_string()),
    };
    let [width, height] = size.map(|side| side as u16);
    let mut encoder = gif::Encoder::new(out, width, height, table.as_flattened()).map_err(failed)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
    let (mut indices, mut shown) = (FxHashMap::default(), 0);
    let time_of = |frames: u64| frames * 100 / u64::from(fps);
    for frame in frames {
        let ((picture, lasts), mut buffer) = (frame?, Vec::with_capacity(usize::from(width) * usize::from(height)));
        picture.for_each_band(|pixels| {
            for row in pixels.chunks(width.into()) {
                if indices.len() > MOST_REMEMBERED {
                    indices.clear();
                }
                buffer.extend(row.iter().map(|pixel| *indices.entry(*pixel).or_insert_with(|| nearest(table, pixel))));
            }
            Ok(())
        })?;
        let delay = (time_of(shown + u64::from(lasts)) - time_of(shown)).clamp(SHORTEST_DELAY, u16::MAX.into()) as u16;
        shown += u64::from(lasts);
        let frame = gif::Frame { width, height, delay, buffer: buffer.into(), ..Default::default() };
        encoder.write_frame(&frame).map_err(failed)?;
    }
    encoder.into_inner().map(drop).map_err(failed)
}

/// Builds a GIF's colour table. It has evenly spaced steps along each blend of two colours that is common in a picture
/// of this rule and view mode, in any of the `palettes`. The `inks` of any texts and lines are blended in too.
pub(crate) fn colour_table(
    palettes: impl Iterator<Item = Palette>,
    inks: &[u32],
    rule: Rule,
    view_mode: ViewMode,
) -> Vec<[u8; 3]> {
    const MOST_COLOURS: u32 = 256;
    const MOST_PALETTES: usize = 8;
    let mut palettes: Vec<_> = palettes.take(4 * MOST_PALETTES).collect();
    palettes.dedup();
    palettes.truncate(MOST_PALETTES);
    let mut blends: Vec<_> = palettes.iter().flat_map(|palette| blends_of(palette, rule, view_mode)).collect();
    let background = palettes.first().map_or(0, |palette| palette.background);
    blends.splice(..0, inks.iter().map(|&ink| (background, ink, 10)));
    blends.retain(|&(from, to, _)| from != to);
    // If there is not room for all the steps, each blend keeps its two ends and its share of the rest.
    let (all, ends) = (blends.iter().map(|&(.., steps)| steps).sum::<u32>(), 2 * blends.len() as u32);
    let blend = |(from, to, steps): (u32, u32, u32)| {
        let steps = steps.min(2 + (steps - 2) * MOST_COLOURS.saturating_sub(ends) / (all - ends).max(1));
        let part = move |shift: u32, step: u32| {
            ((from >> shift & 255) * (steps - 1 - step) + (to >> shift & 255) * step) / (steps - 1)
        };
        (0..steps).map(move |step| [16, 8, 0].map(|shift| part(shift, step) as u8))
    };
    let mut seen = FxHashSet::default();
    blends.into_iter().flat_map(blend).filter(|&colour| seen.insert(colour)).take(MOST_COLOURS as usize).collect()
}

/// The common blends in one palette, each as its two colours and its number of steps, which is at least 2.
fn blends_of(palette: &Palette, rule: Rule, view_mode: ViewMode) -> Vec<(u32, u32, u32)> {
    let &Palette {
        background,
        sparse,
        middle,
        full,
        settled,
        faint,
        vivid,
        fading,
        line,
        tenth_line,
        edge,
        outside,
        ..
    } = palette;
    let obstacle = palette.obstacle_under(rule);
    let mut blends = vec![
        (background, sparse, 16),
        (sparse, middle, 24),
        (middle, full, 24),
        (background, middle, 16),
        (background, full, 16),
        (background, settled, 12),
        (background, fading, 12),
        (background, faint, 12),
        (settled, full, 8),
        (faint, vivid, 24),
        (vivid, full, 12),
        (faint, full, 10),
        (background, palette.trail, 6),
        (background, obstacle, 14),
        (obstacle, sparse, 8),
        (obstacle, middle, 8),
        (obstacle, full, 6),
        (background, line, 4),
        (line, tenth_line, 4),
        (background, edge, 12),
        (outside, edge, 8),
    ];
    let theme = palette.theme.as_ref().filter(|_| view_mode == ViewMode::Blended);
    if let Some(&ThemeColours { alive, dead, .. }) = theme {
        blends = vec![(alive[0], alive[1], 32), (background, obstacle, 8), (background, edge, 8), (outside, edge, 4)];
        blends.extend([background, dead[0], dead[1]].into_iter().flat_map(|under| alive.map(|ink| (under, ink, 14))));
    }
    if let Some(mut inks) =
        palette.state_colours(rule).filter(|_| matches!(view_mode, ViewMode::Blended | ViewMode::Density))
    {
        const MOST_INKS: usize = 48;
        blends = vec![(background, obstacle, 8), (background, tenth_line, 4), (outside, edge, 8)];
        // The colours of a rule with many states form a gradient, so a sample of them is enough.
        inks = inks[1..].iter().copied().step_by(inks.len().div_ceil(MOST_INKS)).collect();
        let steps = 236 / inks.len() as u32 / 2;
        // From afar, states are mixed with each other as well as with the background.
        blends.extend(
            inks.iter()
                .zip(inks.iter().cycle().skip(1))
                .flat_map(|(&ink, &next)| [(background, ink, steps), (ink, next, steps)]),
        );
    }
    if let Some(&ThemeColours { dead, .. }) = theme {
        blends.extend([(dead[0], dead[1], 32), (background, dead[0], 8), (background, dead[1], 8)]);
        blends.extend([(background, line, 4), (line, tenth_line, 2)]);
    }
    blends
}

fn nearest(table: &[[u8; 3]], colour: &[u8; 3]) -> u8 {
    let distance =
        |other: &[u8; 3]| other.iter().zip(colour).map(|(a, b)| u32::from(a.abs_diff(*b)).pow(2)).sum::<u32>();
    (0..=u8::MAX).zip(table).min_by_key(|(_, other)| distance(other)).map_or(0, |(index, _)| index)
}
