//! The commands that say when a script's pastes are made: `PASTET`, `RECIPE` and `PASTEDELTA`.

use std::collections::HashMap;
use std::sync::Arc;

use super::commands::ScriptCommand;
use super::paste_operands::whole_number;
use super::skipped::SkipReason;
use crate::limits::PASTE_TIMES;
use crate::world::{PasteTimes, RepeatedTimes};

/// The furthest that `PASTEDELTA` may move a paste along either axis, as in LifeViewer.
const LONGEST_DRIFT: i64 = 4096;

/// The times that are in force for the next `PASTE`.
#[derive(Default)]
pub(super) struct PasteClock {
    /// The time of the first paste. `XT` and `YT` move it on, and can move it back to before the start.
    first: i64,
    /// The time of each further paste of a list, counted from `first`.
    further: Vec<i64>,
    /// The period and the end that `PASTET EVERY` gave.
    every: Option<(u64, Option<u64>)>,
    drift: [i64; 2],
    /// The delays of each recipe.
    recipes: HashMap<String, Vec<i64>>,
    /// The number of delays in all the lists so far. A recipe can be used many times, so its text does not bound them.
    delays: u64,
    /// The number of delays that have been given to pastes so far.
    used_delays: u64,
}

impl PasteClock {
    pub(super) fn follow(&mut self, command: &ScriptCommand) -> Result<(), SkipReason> {
        let (words, number) = (command.arguments(), |at| whole_number(command.arguments(), at));
        let at_least =
            |at, least: i64| Some(number(at)?).filter(|&number| number >= least).ok_or(SkipReason::OutOfRange);
        match command.keyword {
            "RECIPE" if self.recipes.contains_key(command.word(0)) => {
                return Err(SkipReason::Because("the name is already taken"));
            }
            "RECIPE" => {
                let delays = (1..words.len()).map(|at| at_least(at, 1)).collect::<Result<_, _>>()?;
                self.recipes.insert(command.word(0).into(), delays);
            }
            "PASTEDELTA" => {
                let drift =
                    Some([number(0)?, number(1)?]).filter(|drift| drift.iter().all(|own| own.abs() <= LONGEST_DRIFT));
                self.drift = drift.ok_or(SkipReason::OutOfRange)?;
            }
            _ if command.word(0) == "EVERY" => {
                // As in LifeViewer, each number holds even if a later one is wrong, and an earlier list stays in force.
                let period = at_least(1, 1)?;
                (self.every, self.first) = (Some((period.unsigned_abs(), None)), 0);
                if words.len() > 2 {
                    self.first = at_least(2, 0)?;
                }
                if words.len() > 3 {
                    self.every = Some((period.unsigned_abs(), Some(at_least(3, self.first + period)?.unsigned_abs())));
                }
            }
            _ => (self.first, self.further, self.every) = (at_least(0, 0)?, self.summed_delays(command)?, None),
        }
        Ok(())
    }

    /// The times of the next paste. There are two sets if `PASTET EVERY` has come after a list.
    pub(super) fn times(&mut self) -> Result<Vec<PasteTimes>, SkipReason> {
        self.used_delays += self.further.len() as u64;
        if self.used_delays > PASTE_TIMES {
            return Err(SkipReason::PastLimit);
        }
        let all = [0].iter().chain(&self.further).filter_map(|delay| self.first.checked_add(*delay));
        let mut listed: Vec<u64> = all.filter_map(|time| time.try_into().ok()).collect();
        let repeated = self.every.zip(self.first.try_into().ok()).and_then(|((period, end), first): (_, u64)| {
            listed.retain(|&time| time < first || (time - first) % period != 0);
            let times = RepeatedTimes { first, period, end, drift: self.drift };
            end.is_none_or(|end| first <= end).then_some(PasteTimes::Repeated(times))
        });
        listed.sort_unstable();
        listed.dedup();
        Ok(repeated.into_iter().chain((!listed.is_empty()).then(|| PasteTimes::Listed(listed.into()))).collect())
    }

    /// Moves the time on, for the next paste of an `XT` or a `YT` and for all later ones. Returns that one time, or
    /// `None` if it is before the start.
    pub(super) fn delayed_by(&mut self, delay: i64) -> Result<Option<PasteTimes>, SkipReason> {
        self.first = self.first.checked_add(delay).ok_or(SkipReason::PastLimit)?;
        Ok(self.first.try_into().ok().map(|time| PasteTimes::Listed(Arc::new([time]))))
    }

    /// Reads the delays and recipes after the first number of a `PASTET`, and returns their running totals.
    fn summed_delays(&mut self, command: &ScriptCommand) -> Result<Vec<i64>, SkipReason> {
        let (mut totals, mut total) = (Vec::new(), 0i64);
        for at in 1..command.arguments().len() {
            let delays = match self.recipes.get(command.word(at)) {
                Some(delays) => &delays[..],
                None => &[whole_number(command.arguments(), at)?],
            };
            self.delays += delays.len() as u64;
            if self.delays > PASTE_TIMES {
                return Err(SkipReason::PastLimit);
            }
            for delay in delays {
                total = total.checked_add(*delay).ok_or(SkipReason::OutOfRange)?;
                totals.push(total);
            }
        }
        Ok(totals)
    }
}
