//! The text that `run` prints about its result.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::analysis::Report;
use crate::numbers::{distance, grouped, rounded};
use crate::world::Census;

impl Report {
    /// Formats the report as labelled lines. `start` is the generation at which the run began.
    pub(super) fn text(&self, start: &BigUint) -> String {
        let Census { population, obstacles, .. } = self.census.clone();
        let engine = self.engine;
        let lines = [
            (
                "engine",
                Some(
                    self.adapter
                        .as_ref()
                        .map_or_else(|| engine.to_string(), |adapter| format!("{engine} on {adapter}")),
                ),
            ),
            ("world", Some(format!("{}, {}", self.spec.rule, self.spec.topology))),
            ("generation", Some(grouped(self.generation.clone()))),
            ("population", Some(grouped(population))),
            ("states", (self.spec.rule.states() > 2 && !self.states.is_empty()).then(|| self.state_list())),
            ("obstacles", (obstacles != BigUint::ZERO).then(|| grouped(obstacles))),
            ("bounds", self.bounds()),
            ("stepping", self.speed(start)),
        ];
        let lines: Vec<String> =
            lines.into_iter().filter_map(|(label, value)| Some(format!("{label:<11} {}", value?))).collect();
        lines.join("\n")
    }

    /// Formats one line for `--seeds`, with only the population and bounds, which differ from one soup to another.
    pub(super) fn line(&self) -> String {
        let bounds = self.bounds().map(|bounds| format!(", bounds {bounds}")).unwrap_or_default();
        format!("population {}{bounds}", grouped(self.census.population.clone()))
    }

    fn bounds(&self) -> Option<String> {
        let area = self.census.bounds.clone()?;
        Some(format!("{} x {} from ({}, {})", grouped(area.width), grouped(area.height), area.x, area.y))
    }

    fn state_list(&self) -> String {
        const MOST: usize = 8;
        let listed = self.states.iter().take(MOST).map(|(state, count)| format!("{state}: {}", grouped(count.clone())));
        let more = (self.states.len() > MOST).then(|| format!("and {} more", self.states.len() - MOST));
        listed.chain(more).collect::<Vec<_>>().join("; ")
    }

    fn speed(&self, start: &BigUint) -> Option<String> {
        let generations = distance(&self.generation, start).to_f64().filter(|&made| made > 0.0)?;
        let seconds = self.time.as_secs_f64();
        let rate = generations / seconds;
        let updates = self.cell_updates().zip(self.spec.topology.grid()).map(|(updates, grid)| {
            let skipped = (100.0 * (1.0 - updates / generations / grid.cells() as f64)).min(99.9);
            let skipped = if skipped >= 0.05 { format!(", {skipped:.1}% skipped") } else { String::new() };
            format!(", {} cell updates/s{skipped}", rounded(updates / seconds))
        });
        Some(format!("{seconds:.3} s: {} generations/s{}", rounded(rate), updates.unwrap_or_default()))
    }
}
