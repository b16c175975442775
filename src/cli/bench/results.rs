//! The timings of one piece of benchmark work, and their output as a table with a bar chart or as JSON.

use serde_json::{Value, json};

use crate::analysis::{Comparison, Measure, Timing};
use crate::cells::{Plane, Planes};
use crate::error::{Error, ErrorKind, Result};
use crate::memory::Budget;

pub(super) struct BenchResult {
    pub(super) work: &'static str,
    pub(super) title: String,
    pub(super) measure: Measure,
    pub(super) timings: EngineTimings,
}

/// Each engine's name, with its timing in each round. In JSON, ratios are to the first engine.
pub(super) type EngineTimings = Vec<(String, Vec<Timing>)>;

pub(super) fn median(samples: &[f64]) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
}

pub(super) fn median_rate(samples: &[Timing]) -> f64 {
    median(&samples.iter().map(|timing| timing.rate).collect::<Vec<_>>())
}

impl BenchResult {
    pub(super) fn medians(&self) -> impl Iterator<Item = (&str, Timing)> {
        self.timings.iter().map(|(name, samples)| {
            let busy_shares: Option<Vec<f64>> = samples.iter().map(|timing| timing.busy_share).collect();
            (
                name.as_str(),
                Timing { rate: median_rate(samples), busy_share: busy_shares.map(|shares| median(&shares)) },
            )
        })
    }

    pub(super) fn comparison(&self) -> Comparison {
        let rows = self.medians().map(|(name, timing)| (name.to_owned(), Ok(timing))).collect();
        Comparison { title: format!("{}: {}; results identical", self.work, self.title), measure: self.measure, rows }
    }

    pub(super) fn json(&self) -> Value {
        let first = self.medians().next().map_or(1.0, |(_, timing)| timing.rate);
        let engines = self.medians().map(|(name, Timing { rate, busy_share })| {
            json!({
                "engine": name,
                "generations_per_second": rate,
                "cell_updates_per_second": matches!(self.measure, Measure::CellUpdates(_)).then(|| self.measure.of(rate)),
                "ratio": rate / first,
                "seconds": matches!(self.measure, Measure::Seconds(_)).then(|| self.measure.of(rate)),
                "busy_share": busy_share,
            })
        });
        json!({ "work": self.work, "title": self.title, "identical": true, "engines": Vec::from_iter(engines) })
    }

    pub(super) fn table(&self) -> String {
        const BAR: f64 = 30.0;
        let comparison = self.comparison();
        let width = self.timings.iter().map(|(name, _)| name.len()).fold(10, usize::max);
        let mut lines = vec![comparison.title.clone(), format!("  {:<width$} {:>14}", "", self.measure.unit())];
        for (name, timing) in self.medians() {
            let bar = "█".repeat((BAR * comparison.share_of_fastest(&timing)).round() as usize);
            let (figure, verdict, bar) =
                (comparison.figure(&timing), comparison.verdict(&timing), if bar.is_empty() { "▏" } else { &bar });
            lines.push(
                format!("  {name:<width$} {figure:>14} {verdict:>15}  {bar} {}", Comparison::remark(&timing))
                    .trim_end()
                    .into(),
            );
        }
        let rate_of = |wanted: &str| self.medians().find(|&(name, _)| name == wanted).map(|(_, timing)| timing.rate);
        if let (Some(gpu), Some(baseline)) = (rate_of("gpu"), rate_of("baseline")) {
            lines.push(format!(
                "  The baseline, a shader with one cell a texel, is {} than gpu.",
                Comparison::slower_by(gpu / baseline)
            ));
        }
        lines.join("\n")
    }
}

/// Fails if an engine gave the wrong cells, so that its speed is never reported.
pub(super) fn require_identical(name: &str, cells: &Planes<Plane>, expected: &Planes<Plane>) -> Result<()> {
    let planes = cells.states().zip(expected.states()).map(|(ours, theirs)| ours.is_same(theirs, Budget::default()));
    if planes.collect::<Result<Vec<_>>>()?.into_iter().all(|is_same| is_same) {
        Ok(())
    } else {
        Err(Error::new(
            ErrorKind::Device,
            format!("{name} gave different cells from the first engine, so the benchmark is void"),
        ))
    }
}
