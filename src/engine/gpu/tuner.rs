//! Chooses the kernel for an adapter by trying the candidates on the job itself.
//!
//! Every variant gives the same cells, so a trial is useful work and only compiling is lost. Trials start once a job
//! has run long enough for that not to matter. The outcome of each is kept on disk, so that the next job carries on.

use std::path::PathBuf;
use std::time::Duration;

use super::kernel_spec::KernelSpec;
use super::variant::KernelVariant;
use crate::cells::Grid;
use crate::gpu::Device;
use crate::platform::folders;

/// Stepping before each trial, which keeps the cost of compiling a small share of the job.
const TRIAL_INTERVAL: Duration = Duration::from_secs(1);
const TRIAL: Duration = Duration::from_millis(100);
/// Smaller grids are limited by the cost of a dispatch, and say nothing about the kernel.
const LEAST_CELLS: u64 = 1 << 24;

pub(super) struct Tuner {
    best: KernelVariant,
    /// Generations and device time of the best variant since the last trial, and of the one on trial.
    records: [(f64, Duration); 2],
    /// The last is tried next.
    candidates: Vec<KernelVariant>,
    /// The last that was run.
    warm: Option<KernelVariant>,
    cache: KernelCache,
}

impl Tuner {
    pub(super) fn new(device: &Device, spec: &KernelSpec, grid: Grid, fixed: Option<KernelVariant>) -> Self {
        let cache = KernelCache::new(device, spec);
        let default = spec.fitted(KernelVariant::default_on(device, grid));
        let (best, mut candidates) = match fixed {
            Some(fixed) => (fixed, Vec::new()),
            None => cache.load().unwrap_or((default, KernelVariant::all().collect())),
        };
        let best = spec.nearest_allowed(best);
        candidates.retain(|&variant| {
            // Workgroup memory is many times slower in software.
            let is_plausible =
                (2..=spec.useful_depth()).contains(&variant.depth) && (variant.relays() == 1 || !device.is_software());
            grid.cells() >= LEAST_CELLS && is_plausible && spec.allows(variant) && variant != best
        });
        Self { best, records: Default::default(), candidates, warm: None, cache }
    }

    pub(super) fn best(&self) -> KernelVariant {
        self.best
    }

    /// The variant to run now.
    pub(super) fn current(&self) -> KernelVariant {
        self.candidates.last().copied().filter(|_| self.records[0].1 >= TRIAL_INTERVAL).unwrap_or(self.best)
    }

    /// Records the time that a variant took on the device.
    pub(super) fn record(&mut self, variant: KernelVariant, generations: f64, time: Duration) {
        // Some drivers finish compiling in the first run.
        if self.warm.replace(variant) != Some(variant) || self.candidates.is_empty() || variant != self.current() {
            return;
        }
        let record = &mut self.records[usize::from(variant != self.best)];
        *record = (record.0 + generations, record.1 + time);
        if self.records[1].1 >= TRIAL {
            let [best, tried] = self.records.map(|(generations, time)| generations / time.as_secs_f64());
            self.end_trial(tried > 1.03 * best);
        }
    }

    /// Gives up a variant that does not compile. Returns false if there is no other to fall back on.
    pub(super) fn reject(&mut self, variant: KernelVariant) -> bool {
        match variant.depth {
            _ if variant != self.best => self.end_trial(false),
            1 => return false,
            depth => self.best.depth = (depth / 2).next_power_of_two().min(4),
        }
        true
    }

    fn end_trial(&mut self, has_won: bool) {
        self.best = self.candidates.pop().filter(|_| has_won).unwrap_or(self.best);
        self.records = Default::default();
        self.cache.store(self.best, &self.candidates);
    }
}

/// One small file for each adapter, driver and kind of world: the best kernel so far, and then those still to be
/// tried. It is only a cache, so a failure to use it is ignored.
pub(crate) struct KernelCache(Option<PathBuf>);

impl KernelCache {
    pub(crate) fn new(device: &Device, spec: &KernelSpec) -> Self {
        let info = device.adapter.get_info();
        let key =
            format!("{} {} {} {}", env!("CARGO_PKG_VERSION"), device.name(), info.driver_info, spec.description());
        let words: Vec<&str> =
            key.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        Self(folders::cache().map(|cache| cache.join("kernels").join(words.join("-"))))
    }

    fn load(&self) -> Option<(KernelVariant, Vec<KernelVariant>)> {
        let text = std::fs::read_to_string(self.0.as_ref()?).ok()?;
        let mut variants = text.lines().map_while(|line| line.parse().ok());
        Some((variants.next()?, variants.collect()))
    }

    /// Returns whether it could.
    pub(crate) fn store(&self, best: KernelVariant, untried: &[KernelVariant]) -> bool {
        let Some(path) = &self.0 else { return false };
        let text: String = [best].iter().chain(untried).map(|variant| format!("{variant}\n")).collect();
        path.parent().is_some_and(|folder| std::fs::create_dir_all(folder).is_ok())
            && std::fs::write(path, text).is_ok()
    }
}

#[test]
fn trials_wait_for_a_long_job_and_each_outcome_is_remembered() {
    let folder = tempfile::tempdir().unwrap();
    let [first, fastest, broken, slowest] =
        ["binary-4", "ternary-6", "binary-16", "binary-2"].map(|name| name.parse::<KernelVariant>().unwrap());
    let cache = KernelCache(Some(folder.path().join("kernels").join("adapter")));
    let candidates = vec![slowest, broken, fastest];
    let mut tuner = Tuner { best: first, records: Default::default(), candidates, warm: None, cache };
    let mut used = Vec::new();
    for _ in 0..500 {
        let variant = tuner.current();
        if variant == broken {
            assert_eq!(tuner.cache.load(), Some((fastest, vec![slowest, broken])));
            assert!(tuner.reject(variant));
            continue;
        }
        // Compiling makes the first run of each slow.
        let time = Duration::from_millis(if used.contains(&variant) { 10 } else { 900 });
        tuner.record(variant, f64::from(10 * variant.depth), time);
        used.push(variant);
    }
    assert!(used[..100].iter().all(|&variant| variant == first) && used.contains(&slowest));
    assert_eq!((tuner.current(), tuner.cache.load()), (fastest, Some((fastest, Vec::new()))));
}
