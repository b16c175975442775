//! The icons of a rule's states, at each size, and the four sets that a rule file can ask for by name.

/// The number of icons in each row of an [`IconSheet`]. With 256 states the sheet is square, and so fits in a texture.
pub(crate) const ICONS_ACROSS: usize = 16;
/// The sides in pixels at which a rule file can give its icons.
pub(super) const ICON_SIDES: [usize; 3] = [7, 15, 31];

/// Red, green, blue and opacity. The colour is already multiplied by the opacity.
pub(crate) type IconPixel = [u8; 4];

/// The icon of every state at one size, laid out in rows by the state's number. That of state 0 is clear.
pub(crate) struct IconSheet {
    pub(crate) side: usize,
    pub(crate) pixels: Vec<IconPixel>,
}

impl IconSheet {
    /// Makes a sheet from `icons`, each of which is its pixels in reading order. The first is for state 1. If there are
    /// too few, the last serves for the remaining states.
    pub(super) fn new(side: usize, states: usize, icons: &[&[IconPixel]]) -> Self {
        let mut sheet = Self { side, pixels: vec![[0; 4]; states.next_multiple_of(ICONS_ACROSS) * side * side] };
        for (state, icon) in (1..states).zip(icons.iter().chain(icons.last().into_iter().cycle())) {
            for (y, row) in icon.chunks(side).enumerate() {
                let start = sheet.index(state, 0, y);
                sheet.pixels[start..start + side].copy_from_slice(row);
            }
        }
        sheet
    }

    /// The width and the height of the whole sheet, in pixels.
    pub(crate) fn size(&self) -> [usize; 2] {
        [ICONS_ACROSS * self.side, self.pixels.len() / (ICONS_ACROSS * self.side)]
    }

    fn index(&self, state: usize, x: usize, y: usize) -> usize {
        (state / ICONS_ACROSS * self.side + y) * self.size()[0] + state % ICONS_ACROSS * self.side + x
    }

    pub(crate) fn pixel(&self, state: usize, x: usize, y: usize) -> IconPixel {
        self.pixels[self.index(state, x, y)]
    }

    /// The pixels of one state's icon, in reading order.
    pub(crate) fn icon(&self, state: usize) -> impl Iterator<Item = IconPixel> {
        (0..self.side * self.side).map(move |at| self.pixel(state, at % self.side, at / self.side))
    }

    fn shrunk(&self, side: usize, states: usize) -> Self {
        let old = |place: f32| (place * self.side as f32) as usize;
        let of_state = |state| sampled(side, |x, y| self.pixel(state, old(x), old(y)));
        let icons: Vec<_> = (1..states).map(of_state).collect();
        Self::new(side, states, &icons.iter().map(Vec::as_slice).collect::<Vec<_>>())
    }
}

/// Makes an icon by averaging `picture` over each pixel. Its arguments are a point's x and y, each from 0 to 1.
fn sampled(side: usize, picture: impl Fn(f32, f32) -> IconPixel) -> Vec<IconPixel> {
    const SAMPLES: usize = 5;
    let place = |pixel: usize, sample: usize| ((pixel * SAMPLES + sample) as f32 + 0.5) / (side * SAMPLES) as f32;
    let mean = |at: usize| {
        let mut sum = [0; 4];
        for nth in 0..SAMPLES * SAMPLES {
            let sample = picture(place(at % side, nth % SAMPLES), place(at / side, nth / SAMPLES));
            sum.iter_mut().zip(sample).for_each(|(sum, part)| *sum += usize::from(part));
        }
        sum.map(|part| (part / (SAMPLES * SAMPLES)) as u8)
    };
    (0..side * side).map(mean).collect()
}

/// A rule's icons.
pub(crate) struct IconSet {
    /// The sheets from the smallest to the largest. There is at least one.
    sheets: Vec<IconSheet>,
    /// Whether the icons are drawn in their states' colours. Only the opacity of their pixels then counts.
    pub(crate) is_tinted: bool,
}

impl IconSet {
    /// Returns `None` if there are no `sheets`. Any of [`ICON_SIDES`] that is missing is shrunk from the largest.
    pub(super) fn new(mut sheets: Vec<IconSheet>, states: usize, is_tinted: bool) -> Option<Self> {
        let largest = sheets.iter().max_by_key(|sheet| sheet.side)?;
        let is_missing = |&side: &usize| side < largest.side && sheets.iter().all(|sheet| sheet.side != side);
        let made: Vec<_> = ICON_SIDES.into_iter().filter(is_missing).map(|side| largest.shrunk(side, states)).collect();
        sheets.extend(made);
        sheets.sort_by_key(|sheet| sheet.side);
        Some(Self { sheets, is_tinted })
    }

    /// The sheet that best suits a cell of this many pixels. An icon is shrunk only a little, or it would shimmer.
    pub(crate) fn sheet_for(&self, cell_pixels: f32) -> &IconSheet {
        self.sheets.iter().rfind(|sheet| sheet.side as f32 <= 1.3 * cell_pixels).unwrap_or(&self.sheets[0])
    }

    /// The mean colour of the pixels of a state's icon that are not clear, as 0xRRGGBB, or `None` if all are.
    pub(super) fn mean_colour(&self, state: usize) -> Option<u32> {
        let sum = |part: usize| self.sheets[0].icon(state).map(|pixel| u32::from(pixel[part])).sum::<u32>();
        (0..3).try_fold(0, |colour, part| Some(colour << 8 | (255 * sum(part)).checked_div(sum(3))?))
    }
}

/// One of the sets of icons that a rule file can ask for by name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum IconShape {
    Circles,
    Diamonds,
    /// A square with two corners cut off, which touches the six neighbours that a hexagonal rule counts.
    Hexagons,
    /// Half of a square for state 1, the other half for state 2, and both for state 3.
    Triangles,
}

impl IconShape {
    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "circles" => Self::Circles,
            "diamonds" => Self::Diamonds,
            "hexagons" => Self::Hexagons,
            "triangles" => Self::Triangles,
            _ => return None,
        })
    }

    /// Whether the icon of `state` covers a point, which is measured in cells from the middle of its cell.
    fn covers(self, state: usize, x: f32, y: f32) -> bool {
        match self {
            Self::Circles => x.hypot(y) < 0.45,
            Self::Diamonds => x.abs() + y.abs() < 0.5,
            Self::Hexagons => (x - y).abs() < 0.5,
            Self::Triangles => (y - x).abs() > 0.04 && state & if y > x { 1 } else { 2 } != 0,
        }
    }

    /// Draws the set. The icons of a hexagonal rule are sheared with its grid, so its circles and diamonds are drawn
    /// here with the opposite shear. Its cells are hexagons already, so that set gives `None`.
    pub(super) fn icons(self, states: usize, is_hexagonal: bool) -> Option<IconSet> {
        if is_hexagonal && self == Self::Hexagons {
            return None;
        }
        let is_covered = |state, x: f32, y: f32| match is_hexagonal && self != Self::Triangles {
            true => self.covers(state, 1.1 * (x - y / 2.0), 1.1 * y * 0.75f32.sqrt()),
            false => self.covers(state, x, y),
        };
        let sheet = |side| {
            let icon = |state| sampled(side, |x, y| [255 * u8::from(is_covered(state, x - 0.5, y - 0.5)); 4]);
            let icons: Vec<_> = (1..=if self == Self::Triangles { 3 } else { 1 }).map(icon).collect();
            IconSheet::new(side, states, &icons.iter().map(Vec::as_slice).collect::<Vec<_>>())
        };
        // A shape can be drawn at any size, so it also gets one that stays smooth on a large cell.
        IconSet::new(ICON_SIDES.into_iter().chain([63]).map(sheet).collect(), states, true)
    }
}
