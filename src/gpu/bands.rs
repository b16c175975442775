//! Runs a compute shader over a plane, in parts short enough that the window keeps drawing and the driver's watchdog
//! does not end them. The plane is cut into rectangles called *bands*, and each dispatch covers a range of them.
//! `shaders/band.wgsl` is the shader's half.

use std::sync::{Arc, LazyLock};

use wgpu::BindingResource;

use super::device::Device;
use super::device_plane::DevicePlane;
use super::plane_layout::{PlaneLayout, SlabLayout};
use super::submission::{BoundDispatch, Submission, Workgroups};
use super::texel::TEXEL_CELLS;
use crate::error::Result;
use crate::uniform::uniform;

uniform! {
    struct Dispatch {
        /// The number of the first band that this dispatch covers, counted within one slab (one texture of the plane).
        /// The dispatch covers `count` consecutive bands.
        first: u32,
        count: u32,
        band_rows: u32,
        band_columns: u32,
        bands_across: u32,
        /// The dispatch's size in its y dimension, which is over 1 only if it has more workgroups than x allows.
        layers: u32,
        /// 1 if the dispatch covers only the bands in the bound list, and 0 if it covers its whole range.
        is_listed: u32,
    }
}

/// The WGSL that every shader which reads a plane starts with.
pub(crate) static PLANE_SOURCE: LazyLock<String> = LazyLock::new(|| {
    let constants = format!("const TEXEL_CELLS = {TEXEL_CELLS}u;");
    [SlabLayout::WGSL, &constants, include_str!("../../shaders/plane.wgsl")].join("\n")
});

/// The WGSL with which each workgroup adds itself to the device's *tally* when it finishes. The host checks that count
/// to detect lost work.
pub(crate) static TALLY_SOURCE: LazyLock<String> =
    LazyLock::new(|| format!("const LANES = {LANES}u;\n{}", include_str!("../../shaders/tally.wgsl")));

/// The WGSL that every shader run by [`Bands`] starts with. It includes [`PLANE_SOURCE`] and [`TALLY_SOURCE`].
pub(crate) static BAND_SOURCE: LazyLock<String> = LazyLock::new(|| {
    [PLANE_SOURCE.as_str(), &TALLY_SOURCE, Dispatch::WGSL, include_str!("../../shaders/band.wgsl")].join("\n")
});

/// Unrolls a shader as text. Each line that contains `sign` is repeated `count` times, with the numbers from 0 in the
/// sign's place.
pub(crate) fn unrolled(source: &str, sign: char, count: usize) -> String {
    let copies = |line: &str| if line.contains(sign) { count } else { 1 };
    source
        .lines()
        .flat_map(|line| (0..copies(line)).map(move |nth| line.replace(sign, &nth.to_string()) + "\n"))
        .collect()
}

/// Repeats each line of a shader that contains a hash sign once for each plane, with the plane's number in its place.
pub(crate) fn for_each_plane(source: &str, planes: usize) -> String {
    unrolled(source, '#', planes)
}

/// The binding numbers that the shaders have in common.
pub(crate) const LAYOUT: u32 = 0;
const DISPATCH: u32 = 1;
pub(crate) const SOURCE: u32 = 2;
pub(crate) const OBSTACLES: u32 = 3;
pub(crate) const RESULT: u32 = 4;
pub(crate) const OWN_BUFFER: u32 = 5;
const TALLY: u32 = 6;
const LIST: u32 = 7;
/// The binding number of the first plane of the state that a shader reads. Further planes take the numbers that follow.
/// `RESULTS` is the same for a second state, which the shader writes or compares with the first.
pub(crate) const SOURCES: u32 = 16;
pub(crate) const RESULTS: u32 = 32;

/// The number of invocations in a workgroup, in a shader that gives each invocation one band.
pub(crate) const LANES: u32 = 64;
/// The most bands that one dispatch can cover.
pub(crate) const MOST_BANDS: u64 = LANES as u64 * u16::MAX as u64;

/// The size of a shader's bands, in rows and in columns of texels, and the number of bands that one workgroup takes.
#[derive(Debug, Clone, Copy)]
pub(crate) struct BandShape {
    pub(crate) rows: u32,
    pub(crate) columns: u32,
    pub(crate) in_workgroup: u32,
}

impl BandShape {
    /// Returns the shape in which each invocation takes one column of texels, `rows` tall.
    pub(crate) const fn columns_of(rows: u32) -> Self {
        Self { rows, columns: 1, in_workgroup: LANES }
    }

    /// Returns a shape of bands one texel wide that suits this plane. The bands are as tall as they can be while a
    /// large device still gets enough invocations to stay busy, but at least `least_rows`.
    pub(crate) fn filling(layout: &PlaneLayout, least_rows: u32) -> Self {
        const INVOCATIONS: u64 = 1 << 16;
        const MOST_ROWS: u64 = 512;
        let rows = layout.texels().div_ceil(INVOCATIONS).min(MOST_ROWS).min(layout.grid().height());
        Self::columns_of((rows as u32).max(least_rows))
    }

    /// Returns the size in the y dimension of a dispatch that covers `range`.
    pub(crate) fn layers(self, range: BandRange) -> u32 {
        range.count.div_ceil(self.in_workgroup).div_ceil(u16::MAX.into())
    }
}

/// How far a pass over a plane has got: the slab (one of the plane's textures), and the next band within it.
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

/// A list of bands that a shader has made on the device, and the size of the dispatch that covers them.
pub(crate) struct BandList<'a> {
    pub(crate) bands: &'a wgpu::Buffer,
    pub(crate) workgroups: Workgroups,
}

/// A compiled shader, and the bands into which it cuts a plane.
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

    /// Returns the next range of up to `most` bands, and whether it is the plane's last, and moves `cursor` past it. A
    /// range stays within one slab. The bands left in the slab are split evenly, so that its last range is not tiny.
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

    /// Cuts a whole pass into ranges of one submission each. The sizes suit a shader that does little work for each
    /// texel.
    fn ranges(&self) -> Vec<BandRange> {
        let texels = if self.device.is_software() { 1 << 20 } else { 1 << 24 };
        let (mut cursor, mut ranges) = (BandCursor::default(), Vec::new());
        while cursor.slab < self.layout.slabs().len() {
            ranges.push(self.take(&mut cursor, texels / u64::from(self.shape.rows)).0);
        }
        ranges
    }

    /// Prepares a dispatch over a range of bands. Each of `planes` and `buffers` comes with its binding number. With a
    /// `list`, only the bands in that list are covered.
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

    /// Submits a whole pass of a shader that does little work for each texel. Returns the last submission, whose output
    /// is the first `output_bytes` of the first buffer.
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
    /// Prepares a dispatch of a shader that counts its finished workgroups with [`TALLY_SOURCE`]. It binds that
    /// counter, `buffers`, and texture number `slab` of each of `planes`. Each buffer and plane comes with its binding
    /// number.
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
