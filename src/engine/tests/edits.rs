//! Tests of the public ways to read and change cells, against maps of cells that are changed one at a time.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use proptest::prelude::*;

use crate::engine::Simulation;
use crate::format::open_named;
use crate::testing::{
    CellSet, Sample, Shape, any_glued_shape, any_model, any_short_model, any_tube_shape, available_engines, contents,
    seeded, setup_of, states_of,
};
use crate::{EngineKind, ErrorKind, Grid, PasteMode, Rect, RenderOptions, Run, Topology, Turn, World};

type Cell = (i64, i64);
/// A rectangle of cells, as its left, top, width and height.
type Area = (i64, i64, i64, i64);

#[derive(Debug, Clone, PartialEq)]
struct CellMaps {
    states: BTreeMap<Cell, u8>,
    obstacles: CellSet,
    topology: Topology,
    has_obstacle_state: bool,
}

impl CellMaps {
    fn of(world: &World) -> Self {
        let (topology, has_obstacle_state) = (world.topology(), world.rule().to_string().ends_with("Investigator"));
        Self { states: states_of(world), obstacles: contents(world).obstacles, topology, has_obstacle_state }
    }

    /// Returns where a cell falls after wrapping, or `None` if it is beyond an edge.
    fn place(&self, (x, y): Cell) -> Option<Cell> {
        let wraps = matches!(self.topology, Topology::Torus(_) | Topology::Tube(_));
        let along = |place: i64, side: Option<u32>| match side.map(i64::from) {
            Some(side) => Some((place + side / 2).rem_euclid(side) - side / 2).filter(|&own| wraps || own == place),
            None => Some(place),
        };
        along(x, self.topology.sides()[0]).zip(along(y, self.topology.sides()[1]))
    }

    /// Lists the cells of an area row by row. Returns `None` if one is beyond an edge, or if wrapping makes two the
    /// same.
    fn cells_in(&self, (left, top, width, height): Area) -> Option<Vec<Cell>> {
        let cells = (top..top + height).flat_map(|y| (left..left + width).map(move |x| (x, y)));
        let cells: Vec<_> = cells.map(|cell| self.place(cell)).collect::<Option<_>>()?;
        (cells.iter().copied().collect::<CellSet>().len() == cells.len()).then_some(cells)
    }

    fn get(&self, cell: &Cell) -> u8 {
        if self.has_obstacle_state && self.obstacles.contains(cell) { 5 } else { *self.states.get(cell).unwrap_or(&0) }
    }

    fn set(&mut self, cell: Cell, state: u8) {
        self.states.remove(&cell);
        if self.has_obstacle_state && state == 5 {
            self.obstacles.insert(cell);
        } else if self.has_obstacle_state {
            self.obstacles.remove(&cell);
        }
        if state != 0 && !self.obstacles.contains(&cell) {
            self.states.insert(cell, state);
        }
    }

    fn mapped(&self, map: impl Fn(Cell) -> Option<Cell>) -> Self {
        let states = self.states.iter().filter_map(|(&cell, &state)| Some((map(cell)?, state))).collect();
        Self { states, obstacles: self.obstacles.iter().filter_map(|&cell| map(cell)).collect(), ..*self }
    }

    fn combined(&self, other: &Self, keeps: fn(bool, bool) -> bool) -> Self {
        let obstacles = self.obstacles.union(&other.obstacles).copied();
        let obstacles: CellSet =
            obstacles.filter(|cell| keeps(self.obstacles.contains(cell), other.obstacles.contains(cell))).collect();
        let mut states = other.states.clone();
        states.extend(&self.states);
        states.retain(|cell, _| {
            keeps(self.states.contains_key(cell), other.states.contains_key(cell)) && !obstacles.contains(cell)
        });
        Self { states, obstacles, ..*self }
    }
}

fn rect((x, y, width, height): Area) -> Rect {
    Rect::try_new(x, y, width, height).unwrap()
}

fn any_shape() -> impl Strategy<Value = Shape> {
    let sides = || [1..140i64, 1..80i64];
    prop_oneof![
        Just(Shape::PLANE),
        sides().prop_map(|sides| Shape::Torus(sides, [0; 2])),
        sides().prop_map(Shape::Walled),
        any_tube_shape(),
        any_glued_shape(),
    ]
}

fn any_area() -> impl Strategy<Value = Area> {
    prop_oneof![(-9..3i64, -9..3i64, 1..9i64, 1..9i64), (-70..20i64, -40..20i64, 1..140i64, 1..75i64)]
}

/// Generates two worlds of one rule and topology. The first is a tree, a bitmap if it has a grid, or a soup that is not
/// made yet.
fn any_pair() -> impl Strategy<Value = (World, World)> {
    let rules = prop_oneof![
        4 => any_short_model().prop_map(|rule| (rule, true)),
        1 => any_model().prop_map(|rule| (rule, false)),
    ];
    (rules, any_shape(), 0..3, any::<u64>()).prop_map(|((rule, is_short), shape, form, seed)| {
        let shape = if is_short { shape } else { Shape::PLANE };
        let [first, second] =
            [0, 1].map(|nth| Sample::soup(rule.clone(), shape, 70 - 30 * nth, seed ^ nth as u64).world());
        let area = first.topology().grid().unwrap_or(Grid::new(131, 40).unwrap());
        let first = match form {
            1 if first.topology().grid().is_some() => {
                Simulation::new(&first, &EngineKind::Cpu.into()).unwrap().world().unwrap()
            }
            2 => first.with_soup(area, 0.4, seed).unwrap().with_random_obstacles(area, 0.1, seed).unwrap(),
            _ => first,
        };
        // An Investigator sample with no higher state is read as a two-state world.
        let second = second.with_rule(first.rule());
        (first, second)
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn states_are_read_and_written_cell_for_cell((world, _) in any_pair(), area in any_area(), whole: bool, seed: u64) {
        let mut maps = CellMaps::of(&world);
        let area = match world.topology().grid().map(|grid| (grid.width() as i64, grid.height() as i64)) {
            Some((width, height)) if whole => (-(width / 2), -(height / 2), width, height),
            _ => area,
        };
        let Some(cells) = maps.cells_in(area) else {
            let states = vec![0; (area.2 * area.3) as usize];
            assert!(world.states(&rect(area)).is_err() && world.filled(&rect(area), 1).is_err());
            assert!(world.with_states(&rect(area), &states).unwrap_err().to_string().contains("does not fit"));
            return Ok(());
        };
        assert_eq!(world.states(&rect(area)).unwrap(), cells.iter().map(|cell| maps.get(cell)).collect::<Vec<_>>());
        assert_eq!(world.state(area.0, area.1).unwrap(), maps.get(&cells[0]));
        assert_eq!(contents(&world.obstacles().unwrap()).live, maps.obstacles);

        let mut random = fastrand::Rng::with_seed(seed);
        let highest = if random.bool() { 1 } else { (world.rule().states() - 1) as u8 };
        let states: Vec<u8> = cells.iter().map(|_| random.u8(..=highest)).collect();
        cells.iter().zip(&states).for_each(|(&cell, &state)| maps.set(cell, state));
        let written = world.clone().with_states(&rect(area), &states).unwrap();
        assert_eq!(CellMaps::of(&written), maps);
        cells.iter().for_each(|&cell| maps.set(cell, states[0]));
        let filled = world.filled(&rect(area), states[0]).unwrap();
        assert_eq!(CellMaps::of(&filled), maps);
        assert!(written.filled(&rect(area), states[0]).unwrap().is_same_pattern(&filled).unwrap());
        assert_eq!(written.is_same_pattern(&filled).unwrap(), CellMaps::of(&written) == maps);
    }

    #[test]
    fn runs_are_the_cells_in_reading_order((world, _) in any_pair()) {
        let maps = CellMaps::of(&world);
        let cells: CellSet = maps.states.keys().chain(&maps.obstacles).map(|&(x, y)| (y, x)).collect();
        let mut runs = Vec::<Run>::new();
        for (y, x, state) in cells.into_iter().map(|(y, x)| (y, x, maps.get(&(x, y)))).filter(|cell| cell.2 != 0) {
            match runs.last_mut() {
                Some(run) if (&run.x + &run.length, &run.y, run.state) == (x.into(), &y.into(), state) => {
                    run.length += 1
                }
                _ => runs.push(Run { x: x.into(), y: y.into(), length: 1.into(), state }),
            }
        }
        assert_eq!(world.runs().unwrap().collect::<Vec<_>>(), runs);
    }

    #[test]
    fn worlds_are_cut_moved_and_turned_cell_for_cell((world, _) in any_pair(), area in any_area()) {
        let (maps, (left, top, width, height)) = (CellMaps::of(&world), area);
        let cells = (top..top + height).flat_map(|y| (left..left + width).map(move |x| (x, y)));
        let inside: CellSet = cells.filter_map(|cell| maps.place(cell)).collect();
        let part = |is_inside| maps.mapped(|cell| (inside.contains(&cell) == is_inside).then_some(cell));
        assert_eq!(CellMaps::of(&world.cropped(&rect(area)).unwrap()), part(true));
        assert_eq!(CellMaps::of(&world.cleared(&rect(area)).unwrap()), part(false));
        let moved = maps.mapped(|(x, y)| maps.place((x + left, y + top)));
        assert_eq!(CellMaps::of(&world.moved(left, top).unwrap()), moved);

        let [across, down] = maps.topology.sides().map(|side| side.map_or(0, |side| i64::from(side % 2) - 1));
        for turn in [Turn::Clockwise, Turn::Anticlockwise, Turn::LeftToRight, Turn::TopToBottom] {
            let expected = maps.mapped(|(x, y)| Some(match turn {
                Turn::Clockwise => (down - y, x),
                Turn::Anticlockwise => (y, across - x),
                Turn::LeftToRight => (across - x, y),
                Turn::TopToBottom => (x, down - y),
            }));
            let turned = world.turned(turn).unwrap();
            assert_eq!(CellMaps { topology: maps.topology, ..CellMaps::of(&turned) }, expected, "{turn:?}");
            assert_eq!(turned.turned(turn).unwrap().topology(), maps.topology);
        }
    }

    #[test]
    fn worlds_are_combined_and_pasted_cell_for_cell((first, second) in any_pair(), (x, y, ..) in any_area()) {
        let (ours, theirs) = (CellMaps::of(&first), CellMaps::of(&second));
        assert_eq!(CellMaps::of(&first.union(&second).unwrap()), ours.combined(&theirs, |a, b| a || b));
        assert_eq!(CellMaps::of(&first.intersection(&second).unwrap()), ours.combined(&theirs, |a, b| a && b));
        assert_eq!(CellMaps::of(&first.difference(&second).unwrap()), ours.combined(&theirs, |a, b| a && !b));
        assert_eq!(CellMaps::of(&first.xor(&second).unwrap()), ours.combined(&theirs, |a, b| a != b));

        let pasted = |mode| CellMaps::of(&first.pasted(&second, x, y, mode).unwrap());
        let moved = theirs.mapped(|cell| ours.place((cell.0 + x, cell.1 + y)));
        assert_eq!(pasted(PasteMode::Or), moved.combined(&ours, |a, b| a || b));
        assert_eq!(pasted(PasteMode::Xor), moved.combined(&ours, |a, b| a != b));
        let cleared = second.area().unwrap().map_or(first.clone(), |area| {
            first.cleared(&Rect::try_new(area.x + x, area.y + y, area.width, area.height).unwrap()).unwrap()
        });
        assert_eq!(pasted(PasteMode::Copy), moved.combined(&CellMaps::of(&cleared), |a, b| a || b));

        let mut walled = CellMaps { obstacles: theirs.states.keys().copied().collect(), ..ours };
        walled.states.retain(|cell, _| !theirs.states.contains_key(cell));
        assert_eq!(CellMaps::of(&first.with_obstacles_from(&second).unwrap()), walled);
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn an_edited_simulation_goes_on_as_the_edited_world_does((world, pattern) in any_pair(), area in any_area()) {
        let engines: Vec<_> = available_engines(&world).collect();
        prop_assume!(!engines.is_empty());
        let (cell, state) = (rect((0, 0, 1, 1)), (world.rule().states() - 1) as u8);
        let edited = world.advanced(3u32).unwrap().pasted(&pattern, area.0, 1, PasteMode::Xor).unwrap();
        let edited = edited.cleared(&rect(area)).unwrap().filled(&cell, state).unwrap();
        let later = CellMaps::of(&edited.advanced(5u32).unwrap());
        for engine in engines {
            let mut simulation = Simulation::with_setup(&world, &setup_of(engine)).unwrap();
            simulation.advance(3u32).unwrap();
            simulation.paste(&pattern, area.0, 1, PasteMode::Xor).unwrap();
            simulation.clear(&rect(area)).unwrap();
            simulation.fill(&cell, state).unwrap();
            let part = rect((-5, -7, 40, 11));
            let cropped = simulation.cropped(&part).unwrap();
            assert_eq!(CellMaps::of(&cropped), CellMaps::of(&edited.cropped(&part).unwrap()));
            assert_eq!(simulation.census().unwrap(), edited.census().unwrap(), "{engine}");
            simulation.advance(5u32).unwrap();
            assert_eq!((simulation.engine(), &CellMaps::of(&simulation.world().unwrap())), (engine, &later));
        }
    }
}

#[test]
fn a_huge_world_is_read_edited_and_drawn_without_listing_its_cells() {
    let far = BigInt::from(1) << 1000u32;
    let slab = World::default().filled(&Rect::try_new(-&far, 3, 2 * &far, far.clone()).unwrap(), 1).unwrap();
    let holed = slab.clone().with_state(&far / 3, 3, 0).unwrap();
    let lengths: Vec<_> = holed.runs().unwrap().take(3).map(|run| run.length).collect();
    assert_eq!(lengths, [&far + &far / 3, &far - &far / 3 - 1, 2 * &far]);
    assert_eq!(holed.states(&Rect::try_new(&far / 3, 2, 2, 2).unwrap()).unwrap(), [0, 0, 0, 1]);
    let hole = slab.xor(&holed).unwrap().turned(Turn::Clockwise).unwrap();
    assert_eq!(hole.area().unwrap(), Rect::try_new(-3, &far / 3, 1, 1).ok());
    let image = holed.render(&RenderOptions::default()).unwrap();
    assert_ne!(image.pixels()[0], image.pixels()[240 * 640 + 320]);
    assert_eq!(slab.states(&slab.area().unwrap().unwrap()).unwrap_err().kind(), ErrorKind::OutOfMemory);
    assert_eq!(slab.moved(far << 100u32, 0).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn bad_arguments_are_refused_with_their_cause() {
    let glider = open_named("glider", &Default::default()).unwrap().world;
    let (area, torus) = (rect((4, 7, 2, 2)), World::default().with_topology("T2,9".parse().unwrap()).unwrap());
    let backward = Rect { width: (-1).into(), ..area.clone() };
    let drawn = |options| glider.render(&options).unwrap_err();
    for (error, cause) in [
        (glider.clone().with_states(&area, &[0; 3]).unwrap_err(), "3 states were given for the 2x2 area at x = 4"),
        (glider.clone().with_states(&area, &[0, 0, 2, 0]).unwrap_err(), "x = 4, y = 8: B3/S23 has no state 2"),
        (glider.cropped(&backward).unwrap_err(), "at least 1 cell wide"),
        (glider.states(&backward).unwrap_err(), "at least 1 cell wide"),
        (torus.pasted(&glider, 0, 0, PasteMode::Or).unwrap_err(), "x is from -1 to 0 and y is from -4 to 4"),
        (drawn(RenderOptions { size: [0, 9], ..Default::default() }), "from 1 to 16000 pixels"),
        (drawn(RenderOptions { palette: Some("red".into()), ..Default::default() }), "one of dark, light"),
    ] {
        assert!(error.to_string().contains(cause), "{error}");
    }
}
