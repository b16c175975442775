//! Tests of inverting, and of clearing the outside or the envelope, against a model that keeps each cell's state.

use std::collections::BTreeMap;

use super::*;
use crate::cells::Rect;
use crate::cells::tree::Turn;
use crate::edit::Selection;
use crate::testing::{CellSet, available_engines, states_of};

type Cell = (i64, i64);

/// The states other than 0, and the obstacles.
type Cells = (BTreeMap<Cell, u8>, CellSet);

/// A square of 12 by 12 random states, about the origin, with some obstacles.
fn random_world(rule: &str, topology: &str) -> World {
    let (rule, mut rng) = (rule.parse::<Rule>().unwrap(), fastrand::Rng::with_seed(1));
    let mut state = || if rng.u8(..3) == 0 { 0 } else { rng.u32(..rule.states()) as u8 };
    let states: Vec<_> = (0..144).map(|_| state()).collect();
    let world = World::new(rule, if topology.is_empty() { Topology::Unbounded } else { topology.parse().unwrap() });
    let world = world.with_obstacles([(-5, -5), (3, 2), (4, 0), (5, 5)]).unwrap();
    world.with_states(&Rect::try_new(-6, -6, 12, 12).unwrap(), &states).unwrap().with_generation(1u32.into())
}

fn cells(world: &World) -> Cells {
    (states_of(world), contents(world).obstacles)
}

/// The cells of the world that a rectangle of 6 by 4 at (3, 0) covers. It crosses the right edge of a grid.
fn covered(topology: Topology) -> CellSet {
    let place = |x: i64| match topology {
        _ if x < 6 || topology == Topology::Unbounded => Some(x),
        Topology::Torus(_) | Topology::Tube(_) => Some(x - 12),
        _ => None,
    };
    (3..9).filter_map(place).flat_map(|x| (0..4).map(move |y| (x, y))).collect()
}

fn clear_outside(kept: Selection) -> Command {
    Command::EditWhole(Box::new(move |area| Edit::ClearOutside(area, kept.clone())))
}

#[test]
fn inverting_and_clearing_are_exact_and_can_be_undone_on_every_engine() {
    const SUPER: &[u8] = &[1, 0, 1, 4, 3, 4, 6, 8, 7, 10, 9, 12, 11, 0, 14, 0, 16, 0, 18, 0, 20, 0, 22, 0, 24, 0];
    const INVESTIGATOR: &[u8] = &[1, 0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20];
    for (rule, topology, inverted, envelope) in [
        ("Life", "", &[1, 0][..], &[][..]),
        ("B013/S2", "T12,12", &[1, 0], &[]),
        ("LifeHistory", "", &SUPER[..7], &[2]),
        ("LifeHistory", "P12,12", &SUPER[..7], &[2]),
        ("LifeSuper", "T12,0", SUPER, &[2, 10, 12]),
        ("LifeInvestigator", "P12,0", INVESTIGATOR, &[]),
        ("345/2/4", "K12*,12", &[3, 2, 1, 0], &[]),
    ] {
        let (world, area) = (random_world(rule, topology), Rect::try_new(3, 0, 6, 4).unwrap());
        let (before, inside) = (cells(&world), covered(world.topology()));
        let [mut flipped, mut cropped, mut cleaned] = [0; 3].map(|_| before.clone());
        for &cell in inside.difference(&before.1) {
            flipped.0.insert(cell, inverted[usize::from(before.0.get(&cell).copied().unwrap_or(0))]);
        }
        flipped.0.retain(|_, state| *state > 0);
        cropped.0.retain(|cell, _| inside.contains(cell));
        cropped.1.retain(|cell| inside.contains(cell));
        cleaned.0.retain(|_, state| !envelope.contains(state));
        for engine in available_engines(&world) {
            let mut document = start(&world, engine);
            let mut commands = vec![
                (Command::Edit(Edit::Invert(area.clone()), None), &flipped),
                (clear_outside(area.clone().into()), &cropped),
            ];
            commands.extend((cleaned != before).then(|| (Command::EditWhole(Box::new(Edit::ClearEnvelope)), &cleaned)));
            assert_eq!(commands.len() == 3, !envelope.is_empty());
            for (command, expected) in commands {
                let edited = after(&mut document, command);
                assert_eq!(&cells(&edited), expected, "{world:?} on {engine}");
                assert_eq!(document.status().frame.census, edited.census().unwrap());
                assert_eq!(cells(&seek(&mut document, SeekTarget::Step)), cells(&edited.advanced(1u32).unwrap()));
                for (command, expected) in
                    [(Command::Undo, &before), (Command::Redo, expected), (Command::Undo, &before)]
                {
                    assert_eq!(&cells(&after(&mut document, command)), expected, "{world:?} on {engine}");
                }
            }
        }
    }
}

#[test]
fn a_mask_limits_a_selection_to_its_cells_even_across_a_seam() {
    let (own, neighbour) = ([(4, 0), (5, 0), (-6, 0), (4, 1)], (-6, 1));
    let torus = World::new(Rule::default(), "T12,12".parse().unwrap());
    let world = torus.with_cells(own.into_iter().chain([neighbour])).unwrap();
    let mask = World::default().with_cells([(0, 0), (1, 0), (2, 0), (0, 1)]).unwrap();
    let mask = mask.cells().live.to_tree(Budget::default()).ok();
    let selection = Selection { area: Rect::try_new(4, 0, 3, 2).unwrap(), mask };
    let mut document = start(&world, EngineKind::Cpu);
    let copied = read(&mut document, SnapshotScope::Selected(selection.clone()));
    assert_eq!(contents(&copied).live, [(0, 0), (1, 0), (2, 0), (0, 1)].into());
    let lowered = Edit::Move { selection: selection.clone(), offset: Point::new(0, 3), instead: None };
    for (command, expected) in [
        (Command::Edit(Edit::Clear(selection.clone()), None), vec![neighbour]),
        (clear_outside(selection.clone()), own.into()),
        (Command::Edit(lowered, None), vec![(4, 3), (5, 3), (-6, 3), (4, 4), neighbour]),
    ] {
        assert_eq!(contents(&after(&mut document, command)).live, expected.into_iter().collect());
        carry_out(&mut document, Command::Undo);
    }
    // A turned selection must be of just the turned cells, so clearing it leaves nothing.
    for turn in [Turn::Clockwise, Turn::Anticlockwise, Turn::LeftToRight, Turn::TopToBottom] {
        let mut document = start(&world.clone().with_cells(own).unwrap(), EngineKind::Cpu);
        carry_out(&mut document, Command::Edit(Edit::Turn(selection.clone(), turn), None));
        let turned = selection.turned(turn, Rule::default());
        assert_eq!(turned.mask.as_ref().unwrap().population(), 4u32.into());
        assert!(contents(&after(&mut document, Command::Edit(Edit::Clear(turned), None))).live.is_empty());
    }
}

#[test]
fn a_universe_too_large_to_list_is_inverted_and_cleared() {
    let (side, far) = (1u128 << 100, 1u128 << 110);
    let square = Rect::try_new(-3, 5, side, side).unwrap();
    let world = World::new("LifeHistory".parse().unwrap(), Topology::Unbounded).filled(&square, 2).unwrap();
    let world = world.with_state(7, 7, 4).unwrap().with_state(far, far, 1).unwrap();
    let area = BigUint::from(side) * side;
    for engine in [EngineKind::Hashlife, EngineKind::Auto] {
        let mut document = start(&world, engine);
        let mut counts = |command| after(&mut document, command).count_states().unwrap();
        let one = || BigUint::from(1u32);
        assert_eq!(counts(Command::EditWhole(Box::new(Edit::ClearEnvelope))), [(1, one()), (4, one())].into());
        assert_eq!(counts(Command::Edit(Edit::Invert(square.clone()), None)), [(1, area.clone()), (3, one())].into());
        assert_eq!(counts(clear_outside(square.clone().into())), [(1, &area - 1u32), (3, one())].into());
    }
}
