//! Tests of a run's loop, stop, pauses and changes of speed, against a manual clock.

use super::*;
use crate::document::{RunCue, RunSchedule};

struct TimedRun {
    clock: Clock,
    document: Document,
}

impl TimedRun {
    fn of(commands: impl IntoIterator<Item = Command>) -> Self {
        let clock = Clock::manual();
        let setup = Setup { clock: clock.clone(), ..Setup::new(&EngineKind::Cpu.into()) };
        let mut document = Document::new(soup(Topology::Torus), setup).unwrap();
        commands.into_iter().for_each(|command| document.send(command));
        Self { clock, document }
    }

    /// Lets `millis` pass. Returns each generation that was shown, with the time at which it first was.
    fn watch(&mut self, millis: u64) -> Vec<(u32, u64)> {
        let (started, mut shown) = (self.clock.now(), Vec::<(u32, u64)>::new());
        let end = started + Duration::from_millis(millis);
        while self.clock.now() < end {
            let next = self.document.poll(self.clock.now() + Duration::from_millis(30), &AtomicBool::new(false));
            let generation = u32::try_from(&self.document.status().frame.generation).unwrap();
            if shown.last().is_none_or(|last| last.0 != generation) {
                shown.push((generation, (self.clock.since(started).as_secs_f64() * 1000.0).round() as u64));
            }
            match next {
                NextPoll::At(time) => self.clock.advance(time.min(end).saturating_duration_since(self.clock.now())),
                NextPoll::Never => self.clock.advance(end - self.clock.now()),
                _ => {}
            }
        }
        shown
    }

    fn generations(&mut self, millis: u64) -> Vec<u32> {
        self.watch(millis).into_iter().map(|(generation, _)| generation).collect()
    }
}

fn cue(generation: u32, pause: u64, speed: Speed) -> RunCue {
    RunCue { generation: generation.into(), pause: Duration::from_millis(pause), speed: Some(speed) }
}

#[test]
fn a_loop_goes_to_the_start_in_place_of_its_generation_and_keeps_the_beat() {
    let speed = Command::SetSpeed(Speed::in_steps(10.0, 7.0));
    let mut run = TimedRun::of([speed, Command::LoopAt(Some(20u32.into())), Command::Run]);
    assert_eq!(run.watch(550), [(0, 0), (7, 0), (14, 100), (0, 200), (7, 300), (14, 400), (0, 500)]);
    assert_eq!((run.document.status().laps, run.document.status().is_running), (2, true));
    assert_eq!(contents(&after(&mut run.document, Command::Stop)), contents(&soup(Topology::Torus)));

    // A run that the user has taken past the loop is left alone.
    run.document.send(Command::Seek(SeekTarget::Scrub(21u32.into())));
    run.document.send(Command::Run);
    assert!(run.generations(150).ends_with(&[21, 28, 35]));
}

#[test]
fn a_run_stops_exactly_and_can_go_on() {
    let schedule = Command::Schedule(RunSchedule { stop: Some(100u32.into()), cues: Vec::new() });
    let mut run = TimedRun::of([Command::SetSpeed(Speed::in_steps(10.0, 64.0)), schedule, Command::Run]);
    assert_eq!(run.generations(1000), [0, 64, 100]);
    assert!(matches!(run.document.take_events()[..], [PlaybackEvent::ReachedStop(_)]));
    let stopped = read(&mut run.document, SnapshotScope::Whole);
    assert_eq!(contents(&stopped).live, stepped_by_cell(&soup(Topology::Torus), 100));
    run.document.send(Command::Run);
    assert_eq!(run.generations(50), [100, 164]);
}

#[test]
fn cues_pause_a_run_and_change_its_speed_until_the_user_chooses_one() {
    let cues = vec![cue(0, 1000, Speed::in_steps(10.0, 2.0)), cue(3, 500, Speed::new(5.0))];
    let mut run = TimedRun::of([Command::Schedule(RunSchedule { stop: None, cues }), Command::Run]);
    assert_eq!(run.watch(400), [(0, 0)]);
    // Stopping in the middle of a pause keeps the rest of it for later.
    run.document.send(Command::Stop);
    run.watch(5000);
    assert_eq!(run.document.status().dwell.at(run.clock.now()), Duration::from_millis(400));
    run.document.send(Command::Run);
    assert_eq!(run.watch(1750), [(0, 0), (2, 700), (3, 800), (4, 1500), (5, 1700)]);

    run.document.send(Command::Seek(SeekTarget::Scrub(1u32.into())));
    run.watch(10);
    assert_eq!(run.document.status().speed.rate(), 20.0);
    [Command::SetSpeed(Speed::new(50.0)), Command::Run].into_iter().for_each(|command| run.document.send(command));
    assert_eq!(run.watch(570), [(1, 0), (2, 20), (3, 40), (4, 560)]);
}
