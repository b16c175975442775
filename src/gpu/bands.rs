//! Runs a shader over a plane, in parts short enough that the window keeps drawing and the driver's watchdog does not
//! end them. `shaders/band.wgsl` is the other half.

use std::sync::{Arc, LazyLock};

use wgpu::BindingResource;

use super::device::Device;
use super::layout::{PlaneLayout, SlabLayout};
use super::plane::DevicePlane;
use super::submission::{BoundDispatch, Submission, Workgroups};
use super::texel::TEXEL_CELLS;
use crate::error::Result;
use crate::uniform::uniform;

uniform! {
    struct Dispatch {
        /// The bands of the slab that this dispatch covers.
        first: u32,
        count: u32,
        band_rows: u32,
        band_columns: u32,
        bands_across: u32,
        /// The second side of the dispatch, for a shader that may have more workgroups than one side allows.
        layers: u32,
        /// Whether it covers only those of them that are in the list.
        is_listed: u32,
    }
}

/// What any shader that reads a plane starts with.
pub(crate) static PLANE_SOURCE: LazyLock<String> = LazyLock::new(|| {
    let constants = format!("const TEXEL_CELLS = {TEXEL_CELLS}u;");
    [SlabLayout::WGSL, &constants, include_str!("../../shaders/plane.wgsl")].join("\n")
});

/// What any shader whose workgroups are counted starts with.
pub(crate) static TALLY_SOURCE: LazyLock<String> =
    LazyLock::new(|| format!("const LANES = {LANES}u;\n{}", include_str!("../../shaders/tally.wgsl")));

/// What any shader that [`Bands`] runs starts with.
pub(crate) static BAND_SOURCE: LazyLock<String> = LazyLock::new(|| {
    [PLANE_SOURCE.as_str(), &TALLY_SOURCE, Dispatch::WGSL, include_str!("../../shaders/band.wgsl")].join("\n")
});

/// Repeats each line of a shader that has `sign` so many times, with a number from 0 in the sign's place.
pub(crate) fn unrolled(source: &str, sign: char, count: usize) -> String {
    let copies = |line: &str| if line.contains(sign) { count } else { 1 };
    source
        .lines()
        .flat_map(|line| (0..copies(line)).map(move |nth| line.replace(sign, &nth.to_string()) + "\n"))
        .collect()
}

/// Repeats each line of a shader that has a hash sign for each plane of a state.
pub(crate) fn for_each_plane(source: &str, planes: usize) -> String {
    unrolled(source, '#', planes)
}

/// The bindings that the shaders have in common.
pub(crate) const LAYOUT: u32 = 0;
const DISPATCH: u32 = 1;
pub(crate) const SOURCE: u32 = 2;
pub(crate) const OBSTACLES: u32 = 3;
pub(crate) const RESULT: u32 = 4;
pub(crate) const OWN_BUFFER: u32 = 5;
const TALLY: u32 = 6;
const LIST: u32 = 7;
/// The first of the bindings of a state that is read, and of a second one.
pub(crate) const SOURCES: u32 = 16;
pub(crate) const RESULTS: u32 = 32;

/// The invocations of a workgroup, in a shader that gives each one band.
pub(crate) const LANES: u32 = 64;
/// In one dispatch.
pub(crate) const MOST_BANDS: u64 = LANES as u64 * u16::MAX as u64;

/// The size of a shader's bands, and how many a workgroup takes.
#[derive(Debug, Clone, Copy)]
pub(crate) struct BandShape {
    pub(crate) rows: u32,
    pub(crate) columns: u32,
    pub(crate) in_workgroup: u32,
}

impl BandShape {
    /// One column for each invocation.
    pub(crate) const fn columns_of(rows: u32) -> Self {
        Self { rows, columns: 1, in_workgroup: LANES }
    }

    /// Columns that are as tall as still gives the largest device enough invocations, and at least `least_rows`.
    pub(crate) fn filling(layout: &PlaneLayout, least_rows: u32) -> Self {
        const INVOCATIONS: u64 = 1 << 16;
        const MOST_ROWS: u64 = 512;
        let rows = layout.texels().div_ceil(INVOCATIONS).min(MOST_ROWS).min(layout.grid().height());
        Self::columns_of((rows as u32).max(least_rows))
    }

    /// The second side of a dispatch that covers a range.
    pub(crate) fn layers(self, range: BandRange) -> u32 {
        range.count.div_ceil(self.in_workgroup).div_ceil(u16::MAX.into())
    }
}

/// A place in a pass: a slab, and a band of that.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct BandCursor {
    slab: usize,
    band: u32,
}

/// Consecutive bands of one slab.
#[derive(Debug, Clone, Copy)]
pub(crate) struct BandRange {
    pub(crate) slab: usize,
    first: u32,
    pub(crate) count: u32,
}

/// Bands that the device has listed, and the size of a dispatch over them.
pub(crate) struct BandList<'a> {
    pub(crate) bands: &'a wgpu::Buffer,
    pub(crate) workgroups: Workgroups,
}

/// A shader, and the bands into which it cuts a plane.
#[derive(Clone)]
pub(crate) struct Bands {
    device: Arc<Device>,
    layout: PlaneLayout,
    pipeline: wgpu::ComputePipeline,
    pub(crate) shape: BandShape,
}

impl Bands {
    pub(crate) fn new(device: &Arc<Device>, layout: &PlaneLayout, source: String, shape: BandShape) -> Result<Self> {
        Ok(Self::of(device, layout, device.pipeline(source)?, shape))
    }

    pub(crate) fn of(
        device: &Arc<Device>,
        layout: &PlaneLayout,
        pipeline: wgpu::ComputePipeline,
        shape: BandShape,
    ) -> Self {
        Self { device: device.clone(), layout: layout.clone(), pipeline, shape }
    }

    fn across(&self) -> u32 {
        self.layout.columns().div_ceil(self.shape.columns)
    }

    fn count_in(&self, slab: usize) -> u32 {
        self.across() * self.layout.slabs()[slab].own_rows().div_ceil(self.shape.rows)
    }

    pub(crate) fn count(&self) -> u64 {
        (0..self.layout.slabs().len()).map(|slab| u64::from(self.count_in(slab))).sum()
    }

    /// Takes up to `most` bands, in even shares of what is left of the slab. Returns whether they are the last.
    pub(crate) fn take(&self, cursor: &mut BandCursor, most: u64) -> (BandRange, bool) {
        let left = self.count_in(cursor.slab) - cursor.band;
        let count = left.div_ceil(left.div_ceil(most.clamp(1, MOST_BANDS) as u32));
        let range = BandRange { slab: cursor.slab, first: cursor.band, count };
        *cursor = if count == left {
            BandCursor { slab: cursor.slab + 1, band: 0 }
        } else {
            BandCursor { band: cursor.band + count, ..*cursor }
        };
        (range, cursor.slab == self.layout.slabs().len())
    }

    /// All of a pass that costs little for each texel, in ranges of a submission each.
    fn ranges(&self) -> Vec<BandRange> {
        let texels = if self.device.is_software() { 1 << 20 } else { 1 << 24 };
        let (mut cursor, mut ranges) = (BandCursor::default(), Vec::new());
        while cursor.slab < self.layout.slabs().len() {
            ranges.push(self.take(&mut cursor, texels / u64::from(self.shape.rows)).0);
        }
        ranges
    }

    /// `planes` and `buffers` go with their bindings. With a `list`, only the bands in that are covered.
    pub(crate) fn bind(
        &self,
        range: BandRange,
        list: Option<BandList>,
        planes: &[(u32, &DevicePlane)],
        buffers: &[(u32, &wgpu::Buffer)],
    ) -> BoundDispatch {
        let (BandRange { slab, first, count }, layers) = (range, self.shape.layers(range));
        let dispatch = self.device.uniform(&Dispatch {
            first,
            count,
            band_rows: self.shape.rows,
            band_columns: self.shape.columns,
            bands_across: self.across(),
            layers,
            is_listed: list.is_some().into(),
        });
        let (bands, workgroups) = match list {
            Some(list) => (list.bands, list.workgroups),
            None => {
                (&self.device.no_list, Workgroups::Known([count.div_ceil(self.shape.in_workgroup * layers), layers, 1]))
            }
        };
        let layout = self.device.uniform(&self.layout.slabs()[slab]);
        let buffers = [&[(LAYOUT, &layout), (DISPATCH, &dispatch), (LIST, bands)], buffers].concat();
        self.device.bind_counted(&self.pipeline, workgroups, slab, planes, &buffers)
    }

    /// Submits a whole pass that costs little for each texel. The last submission, which is returned, gives the
    /// first `output_bytes` of the first buffer.
    pub(crate) fn submit_all(
        &self,
        planes: &[(u32, &DevicePlane)],
        buffers: &[(u32, &wgpu::Buffer)],
        output_bytes: u64,
    ) -> Result<Submission> {
        let submit = |range: BandRange, output_bytes: u64| {
            self.device.submit(output_bytes, |recording| {
                let mut pass = recording.compute_pass();
                recording.dispatch(&mut pass, &self.bind(range, None, planes, buffers));
                drop(pass);
                buffers
                    .iter()
                    .take(usize::from(output_bytes > 0))
                    .for_each(|(_, buffer)| recording.set_output(buffer, output_bytes));
            })
        };
        let ranges = self.ranges();
        ranges[..ranges.len() - 1].iter().try_for_each(|&range| submit(range, 0).map(drop))?;
        submit(ranges[ranges.len() - 1], output_bytes)
    }
}

impl Device {
    /// For a shader that starts with [`TALLY_SOURCE`]. It is given one slab of each plane.
    pub(crate) fn bind_counted(
        &self,
        pipeline: &wgpu::ComputePipeline,
        workgroups: Workgroups,
        slab: usize,
        planes: &[(u32, &DevicePlane)],
        buffers: &[(u32, &wgpu::Buffer)],
    ) -> BoundDispatch {
        let views = planes.iter().map(|(at, plane)| (*at, BindingResource::TextureView(&plane.slabs[slab].view)));
        let buffers = buffers.iter().copied().chain([(TALLY, &self.tally)]);
        let resources = buffers.map(|(at, buffer)| (at, buffer.as_entire_binding())).chain(views);
        let bindings = self.bind(&pipeline.get_bind_group_layout(0), resources);
        BoundDispatch { pipeline: pipeline.clone(), bindings, workgroups }
    }
}
