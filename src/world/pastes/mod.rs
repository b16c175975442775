//! [`PasteSchedule`], the pastes that a LifeViewer script makes at later generations.
//!
//! A world carries its schedule as it carries its rule, so the world's future depends on nothing else. The cells of a
//! generation always include the pastes of that generation. A simulation stops its engine wherever a paste is due and
//! applies a patch, and so checkpoints, undo and a change of engine need know nothing of pastes.

mod logic;
mod piece;
mod times;

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

pub(crate) use self::logic::PasteLogic;
pub(crate) use self::piece::PastePiece;
pub(crate) use self::times::{PasteTimes, RepeatedTimes};
use super::spec::Spec;
use crate::cells::Planes;
use crate::cells::geometry::Point;
use crate::cells::patch::{CellReader, Patch};
use crate::cells::tree::{Quadtree, Turn};
use crate::error::Result;
use crate::memory::Budget;

/// A piece, with where, how and when it is pasted.
#[derive(Clone)]
pub(crate) struct TimedPaste {
    pub(crate) piece: Arc<PastePiece>,
    /// The cell of the world on which the piece's top-left cell lands the first time.
    pub(crate) corner: Point,
    pub(crate) logic: PasteLogic,
    pub(crate) times: PasteTimes,
}

/// The pastes of a run, past and to come. Cloning is cheap.
#[derive(Clone, Default)]
pub(crate) struct PasteSchedule {
    /// The pastes, or `None` if there are none, as in nearly every world.
    index: Option<Arc<PasteIndex>>,
    /// The generation from which the pastes' times count. It is negative if the counter has been set back past it.
    start: BigInt,
}

struct PasteIndex {
    /// The pastes in the script's order, which is the order in which those of one generation are made.
    pastes: Vec<TimedPaste>,
    /// Each listed time with the index of its paste, in rising order.
    listed: Vec<(i128, usize)>,
    /// The times of each paste that repeats, with its index.
    repeated: Vec<(RepeatedTimes, usize)>,
}

impl PasteSchedule {
    /// Makes a schedule in which time 0 is the generation `start`.
    pub(crate) fn new(pastes: Vec<TimedPaste>, start: impl Into<BigInt>) -> Self {
        let (mut listed, mut repeated) = (Vec::new(), Vec::new());
        for (index, paste) in pastes.iter().enumerate() {
            match &paste.times {
                PasteTimes::Listed(times) => listed.extend(times.iter().map(|&time| (time.into(), index))),
                PasteTimes::Repeated(times) => repeated.push((*times, index)),
            }
        }
        listed.sort_unstable();
        let index = (!pastes.is_empty()).then(|| Arc::new(PasteIndex { pastes, listed, repeated }));
        Self { index, start: start.into() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.index.is_none()
    }

    /// The first generation after `generation` in which there is a paste.
    pub(crate) fn next_after(&self, generation: &BigUint) -> Option<BigUint> {
        let (PasteIndex { listed, repeated, .. }, now) = (&**self.index.as_ref()?, self.time_of(generation));
        let next_listed = listed.get(listed.partition_point(|&(time, _)| time <= now)).map(|&(time, _)| time);
        let next = repeated.iter().filter_map(|(times, _)| times.next_after(now)).chain(next_listed).min()?;
        (&self.start + next).to_biguint()
    }

    /// The generation of the last paste. Returns `None` if there are no pastes, or if they never end.
    pub(crate) fn last(&self) -> Option<BigUint> {
        let PasteIndex { listed, repeated, .. } = &**self.index.as_ref()?;
        let last_listed = listed.last().map_or(0, |&(time, _)| time);
        let last = repeated.iter().try_fold(last_listed, |last, (times, _)| Some(last.max(times.last()?)))?;
        (&self.start + last).to_biguint()
    }

    /// Works out which cells the pastes of `generation` flip. `read` returns the world's cells that lie within a mask.
    pub(crate) fn patch(&self, generation: &BigUint, spec: Spec, budget: Budget, read: CellReader) -> Result<Patch> {
        let mut all = Patch { flips: Planes::default().resized(spec.rule.planes()) };
        for (paste, corner) in self.due_at(generation) {
            // The world is not edited until the end, so each paste is shown the cells as the earlier ones left them.
            let mut read_pasted = |mask: &Arc<Quadtree>| {
                let planes = read(mask)?.zip(all.flips.as_ref());
                planes.try_map(|(cells, flips)| cells.xor(&flips.intersection(mask, budget)?, budget))
            };
            paste.piece.patch(&corner, paste.logic, spec, budget, &mut read_pasted)?.apply_to(&mut all.flips)?;
        }
        Ok(all)
    }

    /// Returns the pastes that come after `generation`, with their times counted from it.
    pub(crate) fn after(&self, generation: &BigUint) -> Vec<TimedPaste> {
        let rest = |paste: &TimedPaste| {
            let (times, drift) = paste.times.after(self.time_of(generation))?;
            Some(TimedPaste { times, corner: paste.corner.plus(&drift), ..paste.clone() })
        };
        self.pastes().iter().filter_map(rest).collect()
    }

    /// Returns the schedule for a world whose generation counter is changed from `old` to `new`. Each paste stays as
    /// far ahead as it was.
    pub(super) fn renumbered(self, old: &BigUint, new: &BigUint) -> Self {
        match self.index {
            Some(_) => Self { start: self.start + BigInt::from(new.clone()) - BigInt::from(old.clone()), ..self },
            None => self,
        }
    }

    pub(crate) fn moved_by(&self, offset: &Point) -> Self {
        let moved = |paste: &TimedPaste| TimedPaste { corner: paste.corner.plus(offset), ..paste.clone() };
        Self::new(self.pastes().iter().map(moved).collect(), self.start.clone())
    }

    /// Returns the schedule rotated or reflected about the cell (0, 0).
    pub(crate) fn turned(&self, turn: Turn, budget: Budget) -> Result<Self> {
        let turned = |TimedPaste { piece, corner, logic, times }: &TimedPaste| {
            let corner = turn.of(&piece.area().moved_by(corner)).first();
            let piece = Arc::new(piece.turned(turn, budget)?);
            Ok(TimedPaste { piece, corner, logic: *logic, times: times.turned(turn) })
        };
        Ok(Self::new(self.pastes().iter().map(turned).collect::<Result<_>>()?, self.start.clone()))
    }

    fn pastes(&self) -> &[TimedPaste] {
        self.index.as_ref().map_or(&[], |index| &index.pastes)
    }

    /// Returns the pastes of `generation` in order, each with the corner that it has drifted to.
    fn due_at(&self, generation: &BigUint) -> Vec<(&TimedPaste, Point)> {
        let Some(PasteIndex { pastes, listed, repeated }) = self.index.as_deref() else { return Vec::new() };
        let now = self.time_of(generation);
        let listed = listed[listed.partition_point(|&(time, _)| time < now)..].iter();
        let mut due: Vec<_> = listed.take_while(|&&(time, _)| time == now).map(|&(_, index)| index).collect();
        due.extend(repeated.iter().filter(|(times, _)| times.next_after(now - 1) == Some(now)).map(|(_, index)| index));
        due.sort_unstable();
        let placed = |paste: &TimedPaste| paste.corner.plus(&paste.times.drift_at(now));
        due.into_iter().map(|index| (&pastes[index], placed(&pastes[index]))).collect()
    }

    /// The number of generations from the start to `generation`, held within a range in which sums cannot overflow. A
    /// run would have to make 2^56 pastes to meet one beyond that range.
    fn time_of(&self, generation: &BigUint) -> i128 {
        const FURTHEST: i128 = 1 << 120;
        let time = (BigInt::from(generation.clone()) - &self.start).clamp((-FURTHEST).into(), FURTHEST.into());
        time.to_i128().unwrap_or(FURTHEST)
    }
}
