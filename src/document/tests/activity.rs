//! Tests of a document's activity, and of its series of populations and active shares.

use super::*;
use crate::analysis::Series;
use crate::cells::Rect;
use crate::edit::Stroke;
use crate::format::library;
use crate::testing::available_engines;

fn run_until_settled(document: &mut Document) -> BigUint {
    (0..9).for_each(|_| document.send(Command::Faster));
    document.send(Command::StopWhenSettled(true));
    carry_out_fully(document, Command::Run);
    let Some(PlaybackEvent::Settled(generation)) = document.take_events().pop() else {
        panic!("it did not say why it stopped")
    };
    generation
}

#[test]
fn a_run_stops_by_itself_once_all_has_settled_even_with_a_long_period() {
    let pentadecathlon = (0..10).map(|x| (x, 0));
    let oscillator =
        World::new(Rule::default(), Topology::Torus(Grid::new(40, 30).unwrap())).with_cells(pentadecathlon).unwrap();
    for (world, is_dark) in [(soup(Topology::Bounded), true), (oscillator, false)] {
        for engine in available_engines(&world) {
            let mut document = start(&world, engine);
            // This waits for the first activity. A run does not wait for the kernel that finds active cells to be
            // compiled, and could settle before any had been found.
            carry_out_fully(&mut document, Command::Stop);
            assert!(!document.status().is_settled);
            let generation = run_until_settled(&mut document);
            let status = document.status();
            assert!(status.is_settled && !status.is_running && status.frame.generation == generation, "{engine}");
            assert_eq!(status.activity.unwrap().share == 0.0, is_dark, "{engine}");
            assert!(status.active_shares.points()[0][1] > 0.0);
            // A run that starts in a settled world is not stopped.
            document.send(Command::Run);
            (0..5).for_each(|_| drop(poll(&mut document)));
            assert!(document.status().is_running, "{engine}");
        }
    }
}

#[test]
fn activity_and_counts_catch_up_with_edits_made_while_running() {
    let world = soup(Topology::Torus);
    for engine in available_engines(&world) {
        let mut document = start(&world, engine);
        document.send(Command::Run);
        for (x, ink) in (0..12).zip([Ink::State(1), Ink::Obstacle, Ink::Blank].into_iter().cycle()) {
            let stroke = Stroke { from: Point::new(4 * x - 30, -20), to: Point::new(x, 19), size: 3 };
            document.send(Command::Edit(Edit::Paint(stroke, ink), None));
            (0..3).for_each(|_| drop(poll(&mut document)));
        }
        let edited = after(&mut document, Command::Stop);
        assert_eq!(document.status().frame.census, edited.census().unwrap(), "{engine}");
        carry_out_fully(
            &mut document,
            Command::Edit(Edit::Clear(Rect::new(Point::new(-30, -20), 60, 40).into()), None),
        );
        let status = document.status();
        assert!(status.is_settled && status.frame.census == Default::default(), "{engine}");
        carry_out_fully(&mut document, Command::Undo);
        assert!(!document.status().is_settled && document.take_events().is_empty(), "{engine}");
    }
}

#[test]
fn the_tour_visits_every_active_place_and_no_other() {
    let glider = |(left, top): (i64, i64)| [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| (left + x, top + y));
    let places = [(-900, -700), (800, -650), (20, 30), (-400, 900)];
    let cells = places.into_iter().flat_map(glider).chain([(500, 500), (501, 500), (502, 500)]);
    for topology in [Topology::Torus(Grid::new(2000, 2000).unwrap()), Topology::Unbounded] {
        let world = World::new(Rule::default(), topology).with_cells(cells.clone()).unwrap();
        for engine in available_engines(&world) {
            // This little memory makes a dense engine's summary coarse.
            let mut document =
                Document::new(world.clone(), Setup { budget: Budget::new(8 << 20), ..setup_of(engine) }).unwrap();
            carry_out_fully(&mut document, Command::Stop);
            let (activity, mut at) = (document.status().activity.unwrap(), Rect::new(Point::new(500, 500), 1, 1));
            let mut visited = std::collections::BTreeSet::new();
            for _ in places {
                at = activity.next_place(&at.widened(&48.into()), topology, Budget::default()).unwrap().unwrap();
                let is_near = |&(x, y): &(i64, i64)| at.widened(&8.into()).contains(&Rect::new(Point::new(x, y), 1, 1));
                visited.extend(places.into_iter().filter(is_near));
            }
            assert_eq!(visited, places.into(), "{engine}");
        }
    }
}

fn fill_in(document: &mut Document) -> std::sync::Arc<Series> {
    assert!(document.status().can_fill_in_series);
    while document.status().can_fill_in_series {
        carry_out_fully(document, Command::FillInSeries);
    }
    let status = document.status();
    assert_eq!((status.populations.runs().count(), status.active_shares.runs().count()), (1, 1));
    status.populations
}

fn go_to(document: &mut Document, generation: u128) {
    carry_out_fully(document, Command::Seek(SeekTarget::Generation(generation.into())));
}

#[test]
fn a_jump_leaves_a_gap_that_is_filled_with_the_real_curve() {
    let mut document = start(&library::find("r-pentomino").unwrap().world().unwrap(), EngineKind::Auto);
    go_to(&mut document, 0);
    go_to(&mut document, 1152);
    assert!(document.status().populations.runs().all(|run| run.len() == 1));
    let populations = fill_in(&mut document);
    let peak = populations.points().iter().max_by(|one, other| one[1].total_cmp(&other[1]));
    assert_eq!((populations.points().len(), peak), (1153, Some(&[821.0, 319.0])));
    go_to(&mut document, 1 << 70);
    assert!(fill_in(&mut document).points().iter().all(|&[generation, cells]| generation < 1103.0 || cells == 116.0));
}

#[test]
fn the_curve_follows_edits_on_every_engine() {
    let world = soup(Topology::Torus);
    for engine in available_engines(&world) {
        let mut document = start(&world, engine);
        go_to(&mut document, 0);
        go_to(&mut document, 20);
        carry_out_fully(&mut document, Command::Edit(Edit::Clear(Rect::try_new(-9, -9, 20, 20).unwrap().into()), None));
        let edited = read(&mut document, SnapshotScope::Whole);
        go_to(&mut document, 40);
        let cells = |at: u32| if at < 20 { stepped_by_cell(&world, at) } else { stepped_by_cell(&edited, at - 20) };
        let expected: Vec<_> = (0..=40).map(|at| [f64::from(at), cells(at).len() as f64]).collect();
        assert_eq!(fill_in(&mut document).points(), expected, "{engine}");
    }
}
