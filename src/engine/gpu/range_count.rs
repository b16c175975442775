//! The two dispatches that count neighbours before each step of a long-range rule. `shaders/range.wgsl` explains them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::general::cells_source;
use super::sources::{read_source, state_source};
use crate::circuit::wgsl::range_signals_body;
use crate::engine_kind::EngineKind;
use crate::error::{Error, Remedy, Result};
use crate::gpu::bands::{
    BAND_SOURCE, BandList, BandRange, BandShape, Bands, LANES, LAYOUT, OWN_BUFFER, PLANE_SOURCE, SOURCES, TALLY_SOURCE,
    for_each_plane,
};
use crate::gpu::{BoundDispatch, Device, DevicePlane, PlaneLayout, Workgroups};
use crate::rule::RangeRule;
use crate::uniform::uniform;
use crate::world::Spec;

/// The words of padding at the end of each row in the buffer of cells to be counted. Counting the neighbours of a row's
/// last texel reads past the row's end, into this padding.
const SPARE_WORDS: u32 = 8;
/// The number of invocations that share the counting of one texel.
pub(super) const QUARTERS: u32 = 4;

uniform! {
    /// One term of the sum that gives a cell's neighbour count: up to 32 cells of one row, which share a weight. They
    /// are read from a *signal*, a copy of the grid with one bit for each cell (see `shaders/range.wgsl`).
    struct RangeTerm {
        signal: u32,
        /// The offset of the term's first cell from the cell being counted, plus the margins so that it is not
        /// negative.
        row: u32,
        column: u32,
        mask: u32,
        /// The weight of each of the term's cells when the counted cell's coordinates have an even sum, and when they
        /// have an odd sum. The two differ only on a triangular grid.
        even_weight: i32,
        odd_weight: i32,
    }
}

/// Generates the shaders of a long-range rule.
pub(super) struct RangeSources {
    spec: Spec,
    rule: &'static RangeRule,
    terms: Vec<RangeTerm>,
}

impl RangeSources {
    pub(super) fn new(spec: Spec, rule: &'static RangeRule) -> Self {
        let (reach, mut sources) = (rule.reach() as i32, Self { spec, rule, terms: Vec::new() });
        let margin = 32 * sources.margin_words() as i32;
        let term = |signal: u32, [dx, dy]: [i32; 2], mask: u32, [even_weight, odd_weight]: [i32; 2]| RangeTerm {
            signal,
            row: (dy + reach) as u32,
            column: (dx + margin) as u32,
            mask,
            even_weight,
            odd_weight,
        };
        // The first term adds an offset to a live cell's count. That moves it past every count of a dead cell, so that
        // one test serves for both birth and survival.
        let mut terms = vec![term(0, [0, 0], 1, [sources.live_offset(); 2])];
        for (left, dy) in (-reach..=reach).flat_map(|dy| (-reach..=reach).step_by(32).map(move |left| (left, dy))) {
            let mut masks = BTreeMap::<[i32; 2], u32>::new();
            for bit in 0..32 {
                *masks.entry([false, true].map(|is_odd| rule.weight(left + bit, dy, is_odd))).or_default() |= 1 << bit;
            }
            for (weights, mask) in masks.into_iter().filter(|(weights, _)| *weights != [0; 2]) {
                match rule.state_weights {
                    None => terms.push(term(0, [left, dy], mask, weights)),
                    Some(_) => terms
                        .extend((0..4).map(|bit| term(1 + bit, [left, dy], mask, weights.map(|weight| weight << bit)))),
                }
            }
        }
        sources.terms = terms;
        sources
    }

    pub(super) fn term_count(&self) -> usize {
        self.terms.len()
    }

    fn live_offset(&self) -> i32 {
        self.rule.span().end() - self.rule.span().start() + 1
    }

    fn margin_words(&self) -> u32 {
        self.rule.reach().div_ceil(32)
    }

    fn signals(&self) -> u32 {
        if self.rule.state_weights.is_some() { 5 } else { 1 }
    }

    fn common(&self) -> String {
        format!(
            "const MARGIN_ROWS = {}u;\nconst MARGIN_WORDS = {}u;\nconst SPARE_WORDS = {SPARE_WORDS}u;\n{}",
            self.rule.reach(),
            self.margin_words(),
            include_str!("../../../shaders/range.wgsl")
        )
    }

    pub(super) fn rows(&self) -> String {
        let body = range_signals_body(self.spec.rule, self.rule.state_weights.as_deref());
        let signals =
            format!("const SIGNALS = {}u;\nfn signals_of(cells: Cells) -> Signals {{\n{body}}}", self.signals());
        let rows = for_each_plane(include_str!("../../../shaders/range_rows.wgsl"), self.spec.rule.planes());
        let state = state_source(self.spec.rule.planes()) + &read_source(self.spec.rule.planes());
        [PLANE_SOURCE.as_str(), &TALLY_SOURCE, &self.common(), &state, &cells_source(self.spec, true), &signals, &rows]
            .join("\n")
    }

    pub(super) fn count(&self, is_odd: bool) -> String {
        let mut tests = String::new();
        for (counts, offset) in self.rule.live_counts(is_odd).into_iter().zip([0, self.live_offset()]) {
            for (start, length) in counts.iter().map(|part| (part.start() + offset, part.end() - part.start())) {
                tests += &format!("    lives |= vec4<u32>(counts - ({start})) <= vec4({length}u);\n");
            }
        }
        let generated = format!(
            "const TERMS = {}u;\nfn is_live(counts: vec4<i32>) -> vec4<bool> {{\n    var lives = vec4(false);\n{tests}    return lives;\n}}",
            self.terms.len()
        );
        [&BAND_SOURCE, RangeTerm::WGSL, &self.common(), &generated, include_str!("../../../shaders/range_count.wgsl")]
            .join("\n")
    }

    /// Returns the WGSL with which the stepping shader reads each cell's *answer*, which is whether its neighbour count
    /// gives a live cell.
    pub(super) fn answers(&self) -> String {
        self.common() + include_str!("../../../shaders/range_answer.wgsl")
    }
}

/// The buffers in which the neighbours of a long-range rule are counted.
pub(super) struct RangeCounter {
    device: Arc<Device>,
    layout: PlaneLayout,
    rows_source: String,
    /// The source of the counting shader for even generations, and for odd ones.
    count_sources: [String; 2],
    /// The number of words in one signal (a copy of the grid with one bit for each cell), including its margins.
    words: u32,
    signals: wgpu::Buffer,
    terms: wgpu::Buffer,
    pub(super) answers: wgpu::Buffer,
}

impl RangeCounter {
    pub(super) fn new(device: &Arc<Device>, layout: &PlaneLayout, sources: &RangeSources) -> Result<Self> {
        let grid = layout.grid();
        let row_words = u64::from(grid.width / 32 + 2 * sources.margin_words() + SPARE_WORDS);
        let words = row_words * (grid.height() + 2 * u64::from(sources.rule.reach()));
        let sizes = [4 * words * u64::from(sources.signals()), 16 * layout.texels()];
        let most = device.most_storage_bytes().min(u32::MAX.into());
        if sizes.iter().any(|&size| size > most) {
            let error = Error::too_large(format!(
                "a {grid} grid under a long-range rule needs a larger buffer than the adapter has"
            ));
            return Err(error.with_remedy(Remedy::UseEngine(&[EngineKind::Cpu])));
        }
        let [signals, answers] =
            sizes.map(|size| device.allocate(|_| device.buffer(size, wgpu::BufferUsages::STORAGE)));
        Ok(Self {
            device: device.clone(),
            layout: layout.clone(),
            rows_source: sources.rows(),
            count_sources: [false, true].map(|is_odd| sources.count(is_odd)),
            words: words as u32,
            signals: signals?,
            terms: device.storage(bytemuck::cast_slice(&sources.terms)),
            answers: answers?,
        })
    }

    /// Prepares the first dispatch of each generation, which copies the grid into the plain rows of bits from which
    /// neighbours are counted.
    pub(super) fn bind_rows(&self, sources: &[&DevicePlane]) -> Result<BoundDispatch> {
        let (pipeline, layout) =
            (self.device.pipeline(self.rows_source.clone())?, self.device.uniform(&self.layout.slabs()[0]));
        let (workgroups, layers) = (self.words.div_ceil(LANES), self.words.div_ceil(LANES * u32::from(u16::MAX)));
        let workgroups = Workgroups::Known([workgroups.div_ceil(layers), layers, 1]);
        let planes: Vec<_> = (SOURCES..).zip(sources.iter().copied()).collect();
        Ok(self.device.bind_counted(
            &pipeline,
            workgroups,
            0,
            &planes,
            &[(LAYOUT, &layout), (OWN_BUFFER, &self.signals)],
        ))
    }

    /// Prepares the dispatch that counts the neighbours in a range of bands, with [`QUARTERS`] invocations for each row
    /// of each band.
    pub(super) fn bind_count(
        &self,
        shape: BandShape,
        range: BandRange,
        list: Option<BandList>,
        is_odd: bool,
    ) -> Result<BoundDispatch> {
        const TERMS: u32 = 8;
        const ANSWERS: u32 = 9;
        let bands = Bands::new(&self.device, &self.layout, self.count_sources[usize::from(is_odd)].clone(), shape)?;
        let buffers = [(OWN_BUFFER, &self.signals), (TERMS, &self.terms), (ANSWERS, &self.answers)];
        let mut dispatch = bands.bind(range, list, &[], &buffers);
        if let Workgroups::Known([_, rows, quarters]) = &mut dispatch.workgroups {
            (*rows, *quarters) = (shape.rows, QUARTERS);
        }
        Ok(dispatch)
    }
}
