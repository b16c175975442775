//! The figures of one piece of work, as a table with a bar chart or as JSON.

use serde_json::{Value, json};

use crate::cells::Layer;
use crate::error::{Error, ErrorKind, Result};
use crate::memory::Budget;
use crate::numbers::rounded;

pub(super) struct BenchResult {
    pub(super) work: &'static str,
    pub(super) title: String,
    /// Of a finite grid, for which cell updates can be counted.
    pub(super) cells: Option<u64>,
    /// Each engine's timings, in generations a second. Ratios are to the first engine.
    pub(super) rates: Vec<(String, Vec<f64>)>,
}

pub(super) fn median(samples: &[f64]) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
}

impl BenchResult {
    fn medians(&self) -> impl Iterator<Item = (&str, f64)> {
        self.rates.iter().map(|(name, samples)| (name.as_str(), median(samples)))
    }

    pub(super) fn json(&self) -> Value {
        let first = median(&self.rates[0].1);
        let engines = self.medians().map(|(name, rate)| {
            json!({
                "engine": name,
                "generations_per_second": rate,
                "cell_updates_per_second": self.cells.map(|cells| rate * cells as f64),
                "ratio": rate / first,
            })
        });
        json!({ "work": self.work, "title": self.title, "identical": true, "engines": Vec::from_iter(engines) })
    }

    pub(super) fn table(&self) -> String {
        const BAR: f64 = 40.0;
        let (first, first_rate) = (&self.rates[0].0, median(&self.rates[0].1));
        let fastest = self.medians().map(|(_, rate)| rate).fold(0.0, f64::max);
        let unit = if self.cells.is_some() { "cell updates/s" } else { "generations/s" };
        let mut lines = vec![format!("{}: {}; results identical", self.work, self.title)];
        lines.push(format!("  {:<10} {unit:>14} {:>12}", "", format!("x {first}")));
        for (name, rate) in self.medians() {
            let ratio = rate / first_rate;
            let ratio = if ratio < 0.1 { format!("1/{:.0}", ratio.recip()) } else { rounded(ratio) };
            let bar = "█".repeat((BAR * rate / fastest).round() as usize);
            let figure = rounded(rate * self.cells.unwrap_or(1) as f64);
            lines.push(format!("  {name:<10} {figure:>14} {ratio:>12}  {}", if bar.is_empty() { "▏" } else { &bar }));
        }
        let rate_of = |wanted: &str| self.medians().find(|&(name, _)| name == wanted).map(|(_, rate)| rate);
        if let (Some(gpu), Some(baseline)) = (rate_of("gpu"), rate_of("baseline")) {
            lines.push(format!("  gpu is {:.0} x the baseline, a shader with one cell a texel", gpu / baseline));
        }
        lines.join("\n")
    }
}

/// Fails if an engine gave the wrong cells, so that its speed is never reported.
pub(super) fn require_identical(name: &str, cells: &Layer, expected: &Layer) -> Result<()> {
    if cells.is_same(expected, Budget::default())? {
        Ok(())
    } else {
        Err(Error::new(
            ErrorKind::Device,
            format!("{name} gave different cells from the first engine, so the benchmark is void"),
        ))
    }
}
