//! Chooses the block kernel's variant for an adapter by trying the candidates on the job itself.
//!
//! Every variant gives the same cells, so a trial is useful work. Trials start once a job has run for a while, and each
//! candidate is compiled in the background while the best so far steps on. The outcome of each is kept, so that the
//! next job carries on from there.

use std::time::Duration;

use super::kernel_spec::KernelSpec;
use super::variant::KernelVariant;
use crate::engine::job_class::job_class;
use crate::gpu::{Device, TrialOutcomes};

/// How long the best variant steps before each trial, which keeps slow candidates a small share of the job.
const TRIAL_INTERVAL: Duration = Duration::from_secs(1);
const TRIAL: Duration = Duration::from_millis(100);
const TOPIC: &str = "kernels";

/// A number of generations, and the device's time for them.
#[derive(Default)]
struct TimedGenerations {
    generations: f64,
    time: Duration,
}

pub(super) struct Tuner {
    best: KernelVariant,
    /// The timings of the best variant since the last trial, and of the variant on trial.
    speeds: [TimedGenerations; 2],
    /// The variants that are still to be tried, in order.
    candidates: Vec<KernelVariant>,
    /// The variant that ran last. A variant is timed only from its second run in a row.
    warm: Option<KernelVariant>,
    /// The key under which the outcomes of trials are remembered for worlds like this one.
    case: String,
}

impl Tuner {
    pub(super) fn new(device: &Device, spec: &KernelSpec, fixed: Option<KernelVariant>) -> Self {
        let case = case_of(spec);
        let mut variants = match fixed {
            Some(fixed) => vec![fixed],
            None => recall(&device.outcomes, &case).unwrap_or_else(|| spec.candidates(spec.default_on(device))),
        };
        if !device.compiles_unnoticed() {
            variants.truncate(1);
        }
        let best = spec.fitted(variants.remove(0));
        variants.retain(|&variant| variant != best && variant == spec.fitted(variant));
        Self { best, speeds: Default::default(), candidates: variants, warm: None, case }
    }

    pub(super) fn best(&self) -> KernelVariant {
        self.best
    }

    /// Returns the candidate whose trial is due, if there is one.
    pub(super) fn on_trial(&self) -> Option<KernelVariant> {
        self.candidates.first().copied().filter(|_| self.speeds[0].time >= TRIAL_INTERVAL)
    }

    /// Records that a variant took `time` on the device to make `generations`. Only passes of the most generations that
    /// the variant can make should be recorded, so that timings are comparable.
    pub(super) fn record(
        &mut self,
        variant: KernelVariant,
        generations: f64,
        time: Duration,
        outcomes: &TrialOutcomes,
    ) {
        // Ignore a variant's first run, during which some drivers finish compiling it.
        let is_warm = self.warm.replace(variant) == Some(variant);
        if !is_warm || self.candidates.is_empty() || (variant != self.best && Some(variant) != self.on_trial()) {
            return;
        }
        let speed = &mut self.speeds[usize::from(variant != self.best)];
        *speed = TimedGenerations { generations: speed.generations + generations, time: speed.time + time };
        if self.speeds[1].time >= TRIAL {
            let [best, tried] = self.speeds.each_ref().map(|speed| speed.generations / speed.time.as_secs_f64());
            self.end_trial(tried > 1.03 * best, outcomes);
        }
    }

    /// Gives up a variant that does not compile. Returns false if there is no other to fall back on.
    pub(super) fn reject(&mut self, variant: KernelVariant, outcomes: &TrialOutcomes) -> bool {
        let has_other = !self.candidates.is_empty();
        if has_other {
            self.end_trial(variant == self.best, outcomes);
        }
        has_other
    }

    fn end_trial(&mut self, has_won: bool, outcomes: &TrialOutcomes) {
        let tried = self.candidates.remove(0);
        (self.best, self.speeds) = (if has_won { tried } else { self.best }, Default::default());
        remember(outcomes, &self.case, &[&[self.best], &self.candidates[..]].concat());
    }
}

impl KernelSpec {
    /// Records `variant` as the fastest for worlds like this one, so that they make no further trials. Returns whether
    /// that was saved for later processes.
    pub(crate) fn remember_fastest(&self, device: &Device, variant: KernelVariant) -> bool {
        remember(&device.outcomes, &case_of(self), &[variant])
    }
}

fn case_of(spec: &KernelSpec) -> String {
    format!("{} {}", job_class(spec.world, spec.grid), if spec.obstacles { "obstacles" } else { "clear" })
}

/// Returns the variants that earlier trials left on record under the key `case`: the best so far, and then those still
/// to be tried.
fn recall(outcomes: &TrialOutcomes, case: &str) -> Option<Vec<KernelVariant>> {
    let variants: Vec<_> = outcomes.recall(TOPIC, case)?.lines().map_while(|line| line.parse().ok()).collect();
    (!variants.is_empty()).then_some(variants)
}

fn remember(outcomes: &TrialOutcomes, case: &str, variants: &[KernelVariant]) -> bool {
    outcomes.remember(TOPIC, case, variants.iter().map(|variant| format!("{variant}\n")).collect())
}

#[test]
fn trials_wait_for_a_long_job_and_each_outcome_is_remembered() {
    let [first, fastest, broken, slowest] =
        ["binary-4", "ternary-6", "binary-16", "binary-2"].map(|name| name.parse::<KernelVariant>().unwrap());
    let (outcomes, candidates) = (TrialOutcomes::new(None, "adapter".into()), vec![fastest, broken, slowest]);
    let mut tuner = Tuner { best: first, speeds: Default::default(), candidates, warm: None, case: "life".into() };
    let mut used = Vec::new();
    for _ in 0..500 {
        let variant = tuner.on_trial().unwrap_or(tuner.best());
        if variant == broken {
            assert_eq!(recall(&outcomes, "life"), Some(vec![fastest, broken, slowest]));
            assert!(tuner.reject(variant, &outcomes));
            continue;
        }
        // The first run of each variant is slow, as it is with a driver that finishes compiling then.
        let time = Duration::from_millis(if used.contains(&variant) { 10 } else { 900 });
        tuner.record(variant, f64::from(10 * variant.rows), time, &outcomes);
        used.push(variant);
    }
    assert!(used[..100].iter().all(|&variant| variant == first) && used.contains(&slowest));
    assert_eq!((tuner.best(), recall(&outcomes, "life")), (fastest, Some(vec![fastest])));
    assert!(!tuner.reject(fastest, &outcomes));
}
