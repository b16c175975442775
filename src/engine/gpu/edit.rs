//! Reads and flips the cells that an edit touches, without waiting for the device.

use std::collections::HashMap;
use std::sync::Arc;

use super::population::FlipCount;
use super::sources::{CONTROL, EditParams, EngineShader, PARAMS, STAMPS, SleepControl};
use super::stamps::TileStamps;
use crate::cells::Planes;
use crate::cells::piece::{self, Piece};
use crate::cells::tree::Quadtree;
use crate::engine::wait::{Polled, ready};
use crate::error::Result;
use crate::gpu::bands::{LANES, LAYOUT, OWN_BUFFER};
use crate::gpu::{DevicePlane, PIECE_ALIGNMENT, Submission, Transfer, Workgroups};
use crate::memory::Budget;

/// The most pieces (the rectangles into which an edit is cut) in one submission. That many take about 16 MB of staging
/// memory, so a larger edit waits for the device between submissions.
const PIECES_AT_ONCE: usize = 64;
/// The most reads that [`PieceReads`] keeps, each with a staging buffer.
const MOST_KEPT_READS: usize = 8 * PIECES_AT_ONCE;

/// Reads of rectangles of cells that have been submitted to the device. They are kept so that a caller need not wait,
/// and can collect the results in a later call.
#[derive(Default)]
pub(super) struct PieceReads {
    /// The number of the last event (a pass or an edit) before the reads. Any later event makes them stale.
    event: u64,
    /// The submitted reads, keyed by the number of the plane and the rectangle.
    reads: HashMap<(usize, Transfer), Arc<Submission>>,
    /// Whether there have been too many reads to keep since `event`. Until the next event, each read then blocks. To
    /// start keeping them afresh would be wrong, because an edit that needs more than fit would be pending for ever.
    has_overflowed: bool,
}

impl PieceReads {
    /// Returns the cells of each plane that lie in `mask`, or `Pending` until they have all arrived from the device.
    /// `event` is the number of the latest pass or edit, and shows whether earlier reads are still valid. A mask that
    /// takes more than [`PIECES_AT_ONCE`] rectangles to cover is instead read one at a time, blocking on each.
    pub(super) fn intersection(
        &mut self,
        planes: Planes<Option<&DevicePlane>>,
        event: u64,
        mask: &Quadtree,
        budget: Budget,
    ) -> Result<Polled<Planes<Arc<Quadtree>>>> {
        if self.event != event {
            *self = Self { event, ..Self::default() };
        } else if self.reads.len() > MOST_KEPT_READS {
            *self = Self { event, reads: HashMap::new(), has_overflowed: true };
        }
        let mut arrival = Polled::Ready(());
        for (nth, plane) in planes.iter().enumerate().filter_map(|(nth, plane)| Some((nth, (*plane)?))) {
            let pieces = Piece::covering(mask, plane.layout.grid(), PIECE_ALIGNMENT);
            for piece in pieces.iter().filter(|_| pieces.len() <= PIECES_AT_ONCE && !self.has_overflowed) {
                let key = (nth, Transfer::of(piece));
                if !self.reads.contains_key(&key) {
                    self.reads.insert(key.clone(), Arc::new(key.1.start_reading(plane)?));
                }
                if let pending @ Polled::Pending(_) = Polled::after(&self.reads[&key])? {
                    arrival = pending;
                }
            }
        }
        ready!(arrival);
        let mut numbers = 0..;
        let cells = planes.try_map(|plane| {
            let (Some(nth), Some(plane)) = (numbers.next(), plane) else { return Ok(Arc::default()) };
            piece::gather(mask, plane.layout.grid(), PIECE_ALIGNMENT, budget, |piece| {
                let (transfer, mut words) = (Transfer::of(piece), vec![0; piece.rows.len() * piece.stride()]);
                match self.reads.get(&(nth, transfer.clone())) {
                    Some(reading) => transfer.finish_reading(reading, &mut words, piece.stride())?,
                    None => transfer.finish_reading(&transfer.start_reading(plane)?, &mut words, piece.stride())?,
                }
                Ok(words)
            })
        });
        cells.map(Polled::Ready)
    }
}

/// Flips every cell of `cells` in a plane. The cells must lie within the grid. `stamp`, the edit's event number, is
/// written to the tiles near them, so that the next pass does not skip those tiles.
///
/// Returns a count of the flips for each submission. `is_obstacles` says that `plane` holds the obstacles, and is only
/// passed on in those counts.
pub(super) fn toggle(
    plane: &DevicePlane,
    cells: &Quadtree,
    stamps: &TileStamps,
    stamp: u32,
    is_obstacles: bool,
) -> Result<Vec<FlipCount>> {
    const EDIT: u32 = 1;
    const REMOVED: u32 = 7;
    let (device, mut counts) = (&plane.device, Vec::<FlipCount>::new());
    for pieces in Piece::covering(cells, plane.layout.grid(), PIECE_ALIGNMENT).chunks(PIECES_AT_ONCE) {
        counts.last().map_or(Ok(()), |last| last.submission.wait())?;
        let (pipeline, layout) =
            (device.pipeline(EngineShader::Edit.source())?, device.uniform(&plane.layout.slabs()[0]));
        let control = device.storage(bytemuck::bytes_of(&SleepControl { stamp, ..SleepControl::default() }));
        let (removed, mut flipped) = (device.storage(&[0]), 0);
        let submission = device.submit(4, |recording| {
            for piece in pieces {
                let (transfer, words) = (Transfer::of(piece), piece.read(cells));
                flipped += words.iter().map(|word| u64::from(word.count_ones())).sum::<u64>();
                let flips = transfer.pack(&words, piece.stride());
                let texels = device.storage(&[vec![0; flips.len()], flips].concat());
                let (pitch, count) = (transfer.pitch() / 16, (transfer.bytes() / 16) as u32);
                let edit = device.uniform(&EditParams {
                    left: transfer.texels().start,
                    top: transfer.rows.start,
                    pitch,
                    count,
                });
                let buffers = [
                    (LAYOUT, &layout),
                    (EDIT, &edit),
                    (OWN_BUFFER, &texels),
                    (REMOVED, &removed),
                    (PARAMS, &stamps.params),
                    (STAMPS, &stamps.stamps),
                    (CONTROL, &control),
                ];
                let workgroups = Workgroups::Known([count.div_ceil(LANES), 1, 1]);
                let dispatch = device.bind_counted(&pipeline, workgroups, 0, &[], &buffers);
                transfer.copy_out(&mut recording.encoder, plane, &texels);
                let mut pass = recording.compute_pass();
                recording.dispatch(&mut pass, &dispatch);
                drop(pass);
                transfer.copy_in(&mut recording.encoder, &texels, plane);
            }
            plane.refresh_ghost_rows(&mut recording.encoder);
            recording.set_output(&removed, 4);
        })?;
        counts.push(FlipCount { submission, flipped, is_obstacles });
    }
    Ok(counts)
}
