//! Chooses the kernel for an adapter by trying the candidates on the job itself.
//!
//! Every variant gives the same cells, so a trial is useful work and only compiling is lost. Trials start once a job
//! has run long enough for that not to matter, and the winner is remembered on disk.

use std::path::PathBuf;
use std::time::Duration;

use super::variant::{KernelSpec, KernelVariant};
use crate::gpu::Device;
use crate::platform::folders;

/// Stepping before each trial, which keeps the cost of compiling a small share of the job.
const TRIAL_INTERVAL: Duration = Duration::from_secs(1);
const TRIAL: Duration = Duration::from_millis(100);
/// Smaller grids are limited by the cost of a dispatch, and say nothing about the kernel.
const LEAST_CELLS: u64 = 1 << 24;

pub(super) struct Tuner {
    best: KernelVariant,
    /// Generations and time of the best variant, and of the one on trial.
    records: [(u64, Duration); 2],
    /// The last is tried next.
    candidates: Vec<KernelVariant>,
    /// The time that the best variant has run since the last trial.
    since_trial: Duration,
    is_warm: bool,
    cache: KernelCache,
}

impl Tuner {
    pub(super) fn new(device: &Device, spec: &KernelSpec, cells: u64, fixed: Option<KernelVariant>) -> Self {
        let cache = KernelCache::new(device, spec);
        let settled = fixed.or_else(|| cache.load());
        let default = KernelVariant::default_for(device);
        let best = settled.unwrap_or(KernelVariant { depth: default.depth.min(spec.useful_depth()), ..default });
        let is_worth_trying = |variant: &KernelVariant| {
            settled.is_none()
                && cells >= LEAST_CELLS
                && (2..=spec.useful_depth()).contains(&variant.depth)
                && *variant != best
        };
        let candidates = KernelVariant::all().filter(is_worth_trying).collect();
        Self { best, records: Default::default(), candidates, since_trial: Duration::ZERO, is_warm: false, cache }
    }

    /// The variant to run now.
    pub(super) fn current(&self) -> KernelVariant {
        self.candidates.last().copied().filter(|_| self.since_trial >= TRIAL_INTERVAL).unwrap_or(self.best)
    }

    /// Records the speed of a run of the current variant.
    pub(super) fn record(&mut self, generations: u32, time: Duration) {
        let is_trial = self.current() != self.best;
        // The first run of a variant includes compiling it.
        if self.candidates.is_empty() || !std::mem::replace(&mut self.is_warm, true) {
            return;
        }
        let record = &mut self.records[usize::from(is_trial)];
        *record = (record.0 + u64::from(generations), record.1 + time);
        if !is_trial {
            self.since_trial += time;
            self.is_warm = self.since_trial < TRIAL_INTERVAL;
        } else if record.1 >= TRIAL {
            self.end_trial();
        }
    }

    fn end_trial(&mut self) {
        let [best, tried] = self.records.map(|(generations, time)| generations as f64 / time.as_secs_f64());
        if let Some(candidate) = self.candidates.pop().filter(|_| tried > 1.03 * best) {
            self.best = candidate;
        }
        (self.records, self.since_trial) = (Default::default(), Duration::ZERO);
        if self.candidates.is_empty() {
            self.cache.store(self.best);
        }
    }
}

/// One small file for each adapter, driver and kind of world. It is only a cache, so a failure to use it is ignored.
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

    fn load(&self) -> Option<KernelVariant> {
        std::fs::read_to_string(self.0.as_ref()?).ok()?.trim().parse().ok()
    }

    /// Returns whether it could.
    pub(crate) fn store(&self, variant: KernelVariant) -> bool {
        let Some(path) = &self.0 else { return false };
        path.parent().is_some_and(|folder| std::fs::create_dir_all(folder).is_ok())
            && std::fs::write(path, format!("{variant}\n")).is_ok()
    }
}

#[test]
fn trials_wait_for_a_long_job_and_the_fastest_is_remembered() {
    let folder = tempfile::tempdir().unwrap();
    let [first, fastest, slowest] =
        ["binary-4", "ternary-6", "binary-2"].map(|name| name.parse::<KernelVariant>().unwrap());
    let cache = KernelCache(Some(folder.path().join("kernels").join("adapter")));
    let mut tuner = Tuner {
        best: first,
        records: Default::default(),
        candidates: vec![slowest, fastest],
        since_trial: Duration::ZERO,
        is_warm: false,
        cache,
    };
    let mut used = Vec::new();
    for _ in 0..400 {
        let variant = tuner.current();
        // Compiling makes the first run of each slow.
        tuner.record(10 * variant.depth, Duration::from_millis(if used.contains(&variant) { 10 } else { 900 }));
        used.push(variant);
    }
    assert!(used[..100].iter().all(|&variant| variant == first) && used.contains(&slowest));
    assert_eq!((tuner.current(), tuner.cache.load()), (fastest, Some(fastest)));
}
