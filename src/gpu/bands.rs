//! Runs a shader over a plane, in parts short enough that the window keeps drawing and the driver's watchdog does not
//! end them. `shaders/band.wgsl` is the other half.

use std::sync::{Arc, LazyLock};

use wgpu::BindingResource;

use super::device::Device;
use super::layout::{PlaneLayout, SlabLayout};
use super::plane::DevicePlane;
use super::submission::{Recording, Submission};
use super::texel::TEXEL_CELLS;
use crate::error::Result;
use crate::uniform::uniform;

uniform! {
    struct Dispatch {
        /// The bands of the slab that this dispatch covers.
        first: u32,
        count: u32,
        band_rows: u32,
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

/// Repeats each line of a shader that has a hash sign for each plane of a state, with the plane's number in its place.
pub(crate) fn for_each_plane(source: &str, planes: usize) -> String {
    let copies = |line: &str| if line.contains('#') { planes } else { 1 };
    source
        .lines()
        .flat_map(|line| (0..copies(line)).map(move |plane| line.replace('#', &plane.to_string()) + "\n"))
        .collect()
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

/// The bands of a workgroup.
pub(crate) const LANES: u32 = 64;
pub(crate) const MOST_BANDS: u64 = (LANES as u64 - 2) * u16::MAX as u64;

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

/// A shader, and the bands into which it cuts a plane.
#[derive(Clone)]
pub(crate) struct Bands {
    device: Arc<Device>,
    layout: PlaneLayout,
    pipeline: wgpu::ComputePipeline,
    pub(crate) band_rows: u32,
    /// The bands that are only halo, at each end of a row and of a workgroup.
    overlap: u32,
}

impl Bands {
    pub(crate) fn new(device: &Arc<Device>, layout: &PlaneLayout, source: String, band_rows: u32) -> Result<Self> {
        Ok(Self {
            device: device.clone(),
            layout: layout.clone(),
            pipeline: device.pipeline(source)?,
            band_rows,
            overlap: 0,
        })
    }

    /// For a shader whose neighbouring lanes exchange cells.
    pub(crate) fn overlapping(self) -> Self {
        Self { overlap: 1, ..self }
    }

    /// The same shader on other bands.
    pub(crate) fn with_rows(&self, band_rows: u32) -> Self {
        Self { band_rows, ..self.clone() }
    }

    /// The tallest bands that still fill the device, with so many invocations to each. Tall ones repeat less work at
    /// their ends.
    pub(crate) fn filling_rows(device: &Device, layout: &PlaneLayout, invocations: u32) -> u32 {
        let rows = (layout.texels() * u64::from(invocations)).div_ceil(device.capacity());
        (rows.min(512 * u64::from(invocations.min(2))).min(layout.grid().height()) as u32).next_multiple_of(4)
    }

    fn count_in(&self, slab: usize) -> u32 {
        (self.layout.columns() + 2 * self.overlap) * self.layout.slabs()[slab].own_rows().div_ceil(self.band_rows)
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
            ranges.push(self.take(&mut cursor, texels / u64::from(self.band_rows)).0);
        }
        ranges
    }

    /// `planes` and `buffers` go with their bindings. With a `list`, only the bands in that are covered.
    pub(crate) fn bind(
        &self,
        range: BandRange,
        list: Option<&wgpu::Buffer>,
        planes: &[(u32, &DevicePlane)],
        buffers: &[(u32, &wgpu::Buffer)],
    ) -> wgpu::BindGroup {
        let BandRange { slab, first, count } = range;
        let dispatch = Dispatch { first, count, band_rows: self.band_rows, is_listed: list.is_some().into() };
        let (dispatch, layout) = (self.device.uniform(&dispatch), self.device.uniform(&self.layout.slabs()[slab]));
        let common = [(LAYOUT, &layout), (DISPATCH, &dispatch), (LIST, list.unwrap_or(&self.device.no_list))];
        let views = planes.iter().map(|(at, plane)| (*at, BindingResource::TextureView(&plane.slabs[slab].view)));
        let buffers = common.iter().chain(buffers).map(|(at, buffer)| (*at, buffer.as_entire_binding()));
        self.device.bind_counted(&self.pipeline, buffers.chain(views))
    }

    pub(crate) fn dispatch(
        &self,
        recording: &mut Recording,
        pass: &mut wgpu::ComputePass,
        range: BandRange,
        bindings: &wgpu::BindGroup,
    ) {
        recording.dispatch(pass, &self.pipeline, bindings, range.count.div_ceil(LANES - 2 * self.overlap));
    }

    /// For a shader that has `layers` of invocations for each row of each band.
    pub(crate) fn dispatch_rows(
        &self,
        recording: &mut Recording,
        pass: &mut wgpu::ComputePass,
        range: BandRange,
        bindings: &wgpu::BindGroup,
        layers: u32,
    ) {
        recording.dispatch_box(pass, &self.pipeline, bindings, [range.count.div_ceil(LANES), self.band_rows, layers]);
    }

    /// Whoever wrote `workgroups` has allowed for them in the tally.
    pub(crate) fn dispatch_listed(
        &self,
        pass: &mut wgpu::ComputePass,
        (workgroups, offset): (&wgpu::Buffer, u64),
        bindings: &wgpu::BindGroup,
    ) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, bindings, &[]);
        pass.dispatch_workgroups_indirect(workgroups, offset);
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
                self.dispatch(recording, &mut pass, range, &self.bind(range, None, planes, buffers));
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
    /// For a shader that starts with [`TALLY_SOURCE`].
    pub(crate) fn bind_counted<'a>(
        &'a self,
        pipeline: &wgpu::ComputePipeline,
        resources: impl IntoIterator<Item = (u32, BindingResource<'a>)>,
    ) -> wgpu::BindGroup {
        self.bind(
            &pipeline.get_bind_group_layout(0),
            resources.into_iter().chain([(TALLY, self.tally.as_entire_binding())]),
        )
    }
}
