//! The timings of several engines on the same work, formatted in one style for `bench` and for the Compare panel.

use crate::circuit::simd;
use crate::engine::Setup;
use crate::numbers::{grouped, rounded};
use crate::platform::system;

/// The quantity that a comparison shows. Each is derived from a rate in generations a second.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Measure {
    /// Generations a second.
    Generations,
    /// Cell updates a second, on a grid of this many cells, all of which are stepped.
    CellUpdates(u64),
    /// The seconds that this many generations take.
    Seconds(u64),
}

impl Measure {
    pub(crate) fn unit(self) -> &'static str {
        match self {
            Self::Generations => "generations/s",
            Self::CellUpdates(_) => "cell updates/s",
            Self::Seconds(_) => "seconds",
        }
    }

    /// Converts a rate in generations a second to this measure.
    pub(crate) fn of(self, rate: f64) -> f64 {
        match self {
            Self::Generations => rate,
            Self::CellUpdates(cells) => rate * cells as f64,
            Self::Seconds(generations) => generations as f64 / rate,
        }
    }
}

/// The measured speed of one engine.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Timing {
    /// The speed in generations a second.
    pub(crate) rate: f64,
    /// The fraction of the time for which the graphics device was busy, by its own timestamps. `None` if there are
    /// none.
    pub(crate) busy_share: Option<f64>,
}

/// A titled table of the engines' timings on one piece of work.
pub(crate) struct Comparison {
    pub(crate) title: String,
    pub(crate) measure: Measure,
    /// Each engine's name with its timing, or with the reason why it has none.
    pub(crate) rows: Vec<(String, Result<Timing, String>)>,
}

impl Comparison {
    /// Returns a timing's speed as a fraction of the fastest row's, from 0 to 1.
    pub(crate) fn share_of_fastest(&self, timing: &Timing) -> f64 {
        timing.rate
            / self.rows.iter().flat_map(|(_, timing)| timing).fold(timing.rate, |best, other| best.max(other.rate))
    }

    /// Describes a timing beside the others: "fastest", or for example "3× slower".
    pub(crate) fn verdict(&self, timing: &Timing) -> String {
        match self.share_of_fastest(timing) {
            1.0 => "fastest".into(),
            share => Self::slower_by(share.recip()),
        }
    }

    pub(crate) fn slower_by(ratio: f64) -> String {
        format!(
            "{}× slower",
            if (999.5..1e9).contains(&ratio) { grouped(ratio.round() as u64) } else { rounded(ratio) }
        )
    }

    /// Formats a timing in this comparison's measure, without the unit.
    pub(crate) fn figure(&self, timing: &Timing) -> String {
        match self.measure.of(timing.rate) {
            small @ ..0.1 => format!("{small:.4}"),
            figure => rounded(figure),
        }
    }

    /// Says how busy the graphics device was. The text is empty if that is not known.
    pub(crate) fn remark(timing: &Timing) -> String {
        timing.busy_share.map(|share| format!("device {:.0}% busy", 100.0 * share)).unwrap_or_default()
    }

    pub(crate) fn markdown(&self) -> String {
        let row = |(engine, timing): &(String, Result<Timing, String>)| match timing {
            Ok(timing) => format!(
                "| {engine} | {} | {} | {} |\n",
                self.figure(timing),
                self.verdict(timing),
                Self::remark(timing)
            ),
            Err(reason) => format!("| {engine} | | | {} |\n", as_markdown_text(reason)),
        };
        let rows: String = self.rows.iter().map(row).collect();
        format!(
            "**{}**\n\n| Engine | {} | Ratio | Note |\n|---|--:|---|---|\n{rows}",
            as_markdown_text(&self.title),
            self.measure.unit()
        )
    }
}

/// The processor and graphics adapter on which a comparison was measured.
pub(crate) struct Machine {
    /// The processor's name, with the instruction set and the number of threads in use.
    pub(crate) processor: String,
    /// The graphics adapter's name, and whether it is a software driver.
    pub(crate) adapter: Option<(String, bool)>,
}

impl Machine {
    pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

    pub(crate) fn of(setup: &Setup) -> Self {
        let threads = setup.threads.map_or_else(rayon::current_num_threads, Into::into);
        let plural = if threads == 1 { "" } else { "s" };
        let processor =
            format!("{}, {}, {threads} thread{plural}", system::processor_name(), simd::name_of(setup.simd));
        #[cfg(feature = "gpu")]
        let adapter = setup.gpu.device.as_ref().map(|device| (device.name().to_owned(), device.is_software()));
        #[cfg(not(feature = "gpu"))]
        let adapter = None;
        Self { processor, adapter }
    }

    pub(crate) fn lines(&self) -> Vec<String> {
        const SOFTWARE: &str =
            "This adapter is software: it runs on the processor, and its figures say nothing about a real GPU.";
        let mut lines = vec![format!("lifescope {}", Self::VERSION), format!("cpu: {}", self.processor)];
        if let Some((name, is_software)) = &self.adapter {
            lines.push(format!("gpu: {name}"));
            lines.extend(is_software.then(|| SOFTWARE.into()));
        }
        lines
    }

    pub(crate) fn markdown(&self) -> String {
        self.lines().iter().map(|line| format!("- {}\n", as_markdown_text(line))).collect()
    }
}

/// Escapes text for Markdown. Names and messages come from drivers and files, and must not be read as markup.
pub(crate) fn as_markdown_text(text: &str) -> String {
    let escaped =
        |c: char| "\\`*_[]<>|&".contains(c).then_some('\\').into_iter().chain([if c.is_control() { ' ' } else { c }]);
    text.chars().flat_map(escaped).collect()
}
