//! Tests that a running world keeps to any speed, by a clock that the tests move.

use super::*;

/// Runs a world at `speed` for just under `seconds`, and returns the generations that were shown. Every wait lasts
/// until a multiple of `frame`, as it would if only a display's frames woke the document.
fn shown_at(speed: Speed, seconds: u64, frame: Duration, mut on_frame: impl FnMut(&mut Document)) -> Vec<u64> {
    let clock = Clock::manual();
    let setup = Setup { clock: clock.clone(), ..Setup::new(&EngineKind::Hashlife.into()) };
    let blinker = World::default().with_cells([(0, 0), (1, 0), (2, 0)]).unwrap();
    let (mut document, started, mut shown) = (Document::new(blinker, setup).unwrap(), clock.now(), Vec::new());
    [Command::SetSpeed(speed), Command::Run].into_iter().for_each(|command| document.send(command));
    let end = Duration::from_secs(seconds) - Duration::from_millis(1);
    loop {
        let next = document.poll(clock.now() + Duration::from_millis(30), &AtomicBool::new(false));
        shown.push(u64::try_from(&document.status().frame.generation).unwrap());
        if matches!(next, NextPoll::At(time) if time > clock.now()) {
            if clock.since(started) == end {
                shown.dedup();
                return shown;
            }
            clock.advance(frame.min(end - clock.since(started)));
            on_frame(&mut document);
        }
    }
}

#[test]
fn any_speed_is_exact_at_any_frame_rate() {
    for frames_a_second in [7, 30, 60, 144] {
        for (rate, expected) in [(0.5, 2), (10.0, 40), (45.0, 180), (100.0, 400), (1000.0, 4000)] {
            let shown = shown_at(Speed::new(rate), 4, Duration::from_secs(1) / frames_a_second, |_| {});
            assert_eq!(shown.last(), Some(&expected), "{rate} at {frames_a_second}");
        }
    }
}

#[test]
fn a_speed_in_steps_shows_only_their_multiples() {
    let shown = shown_at(Speed::in_steps(5.0, 7.0), 2, Duration::from_millis(16), |_| {});
    assert_eq!(shown, (0..=70).step_by(7).collect::<Vec<_>>());
    assert_eq!([(500.0, 3.0), (0.25, 1.0)].map(|(steps, step)| Speed::in_steps(steps, step).rate()), [1500.0, 0.25]);
}

#[test]
fn setting_the_speed_again_and_again_does_not_hurry_a_run() {
    let again = |document: &mut Document| {
        [Command::SetSpeed(Speed::new(3.0)), Command::Run].into_iter().for_each(|command| document.send(command))
    };
    assert_eq!(shown_at(Speed::new(3.0), 4, Duration::from_millis(16), again).last(), Some(&12));
}

#[test]
fn a_long_stall_is_not_made_up_for() {
    let shown = shown_at(Speed::new(20.0), 10, Duration::from_secs(10), |_| {});
    assert!((2..=8).contains(shown.last().unwrap()), "{shown:?}");
}

#[test]
fn faster_and_slower_go_to_the_next_speed_of_the_ladder() {
    let slowest = (0..20).fold(Speed::default(), |speed, _| speed.slower());
    let names = [0, 6, 7, 206].map(|steps| (0..steps).fold(slowest, |speed, _| speed.faster()).to_string());
    assert_eq!(names, ["1 a second", "60 a second", "2 a frame", "2^200 a frame"]);
    for (rate, around) in [(0.5, [0.5, 1.0]), (10.0, [8.0, 15.0]), (45.0, [30.0, 60.0]), (1000.0, [960.0, 1920.0])] {
        assert_eq!([Speed::new(rate).slower().rate(), Speed::new(rate).faster().rate()], around);
    }
    let fastest = Speed::new(f64::INFINITY);
    assert_eq!((fastest.faster(), fastest.big_step()), (fastest, BigUint::from(1u32) << 1024));
    assert_eq!((Speed::in_steps(1e300, 1e300), Speed::new(f64::NAN).rate()), (fastest, 0.001));
}

#[test]
fn a_speed_is_named_as_it_was_asked_for() {
    let speeds = [1.0 / 3.0, 10.0, 100.0, 2500.0, 2f64.powi(28)].map(Speed::new);
    let names = ["0.333 a second", "10 a second", "100 a second", "2,500 a second", "268 M a second"];
    assert_eq!(speeds.map(|speed| speed.to_string()), names);
    assert_eq!(Speed::in_steps(60.0, 3.0).to_string(), "3 a frame");
}
