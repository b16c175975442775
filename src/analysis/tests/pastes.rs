//! Tests of the analysis of a world whose script has pastes to come.

use super::*;

fn scripted(script: &str) -> World {
    format::read(format!("x = 0, y = 0\n!\n[[ {script} ]]").as_bytes(), "test", &Default::default()).unwrap().world
}

#[test]
fn a_world_is_judged_after_its_last_paste() {
    let world = scripted("PASTE 2o$2o! PASTET EVERY 100 100 350 PASTEDELTA 10 0 PASTE 3o! 10 0");
    let cycle = world.identify().unwrap().cycle.unwrap();
    assert_eq!((cycle.kind, cycle.period, cycle.settles_after), (PatternKind::Oscillator, 2, 300));
    assert_eq!(world.object_census().unwrap().total(), 4);
    assert!(Analyser::default().max_generations(299).identify(&world).unwrap_err().to_string().contains("300"));
}

#[test]
fn endless_pastes_leave_only_the_objects_of_a_given_generation() {
    let world = scripted("PASTET EVERY 2 PASTEDELTA 10 0 PASTE 3o!");
    for error in [world.identify().unwrap_err(), world.object_census().unwrap_err()] {
        assert!(error.to_string().contains("never stops pasting"), "{error}");
    }
    for (generations, blinkers) in [(0u32, 1), (9, 5)] {
        let census = Analyser::default().census_after(generations).census(&world).unwrap();
        assert_eq!((census.total(), census.unresolved), (blinkers, 0));
    }
}
