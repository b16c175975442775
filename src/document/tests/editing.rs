//! Tests of random edits and moves in time on every engine, against a model that keeps lists of cells.

use proptest::prelude::*;

use super::*;
use crate::cells::geometry::Point;
use crate::cells::tree::Turn;
use crate::cells::{Planes, Rect};
use crate::document::command::{Command, SeekTarget};
use crate::document::snapshot::SnapshotScope;
use crate::edit::{Clip, Edit, Ink, Stroke};
use crate::engine_kind::EngineKind;
use crate::memory::Budget;
use crate::rule::Rule;
use crate::testing::available_engines;
use crate::testing::{CellSet, seeded};
use crate::world::{Topology, World};

type Cell = (i64, i64);

#[derive(Debug, Clone)]
enum UserStep {
    GoTo(u32),
    Toggle(Cell, Ink),
    /// Paints with a square brush of side 3.
    Dab(Cell, Ink),
    /// Clears the square of side 7 about the cell.
    Clear(Cell),
    /// Turns the square of side 7 about the cell clockwise.
    Turn(Cell),
    PasteGlider(Cell),
    Undo,
    Redo,
}

const GLIDER: [Cell; 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

fn step() -> impl Strategy<Value = UserStep> {
    let (cell, ink) =
        (|| (-33..33i64, -23..23i64), || prop::sample::select(&[Ink::State(1), Ink::Obstacle, Ink::Blank][..]));
    prop_oneof![
        3 => (0..20u32).prop_map(UserStep::GoTo),
        1 => (cell(), ink()).prop_map(|(cell, ink)| UserStep::Toggle(cell, ink)),
        2 => (cell(), ink()).prop_map(|(cell, ink)| UserStep::Dab(cell, ink)),
        1 => cell().prop_map(UserStep::Clear),
        1 => (-25..25i64, -15..15i64).prop_map(UserStep::Turn),
        1 => cell().prop_map(UserStep::PasteGlider),
        2 => Just(UserStep::Undo),
        1 => Just(UserStep::Redo),
    ]
}

fn square((x, y): Cell, reach: i64) -> impl Iterator<Item = Cell> {
    (-reach..=reach).flat_map(move |dx| (-reach..=reach).map(move |dy| (x + dx, y + dy)))
}

fn command(step: &UserStep) -> Command {
    let (point, area) = (|(x, y): Cell| Point::new(x, y), |(x, y): Cell| Rect::new(Point::new(x - 3, y - 3), 7, 7));
    let edit = match *step {
        UserStep::GoTo(generation) => return Command::Seek(SeekTarget::Scrub(generation.into())),
        UserStep::Undo => return Command::Undo,
        UserStep::Redo => return Command::Redo,
        UserStep::Toggle(cell, ink) => Edit::Toggle(point(cell), ink),
        UserStep::Dab(cell, ink) => Edit::Paint(Stroke { from: point(cell), to: point(cell), size: 3 }, ink),
        UserStep::Clear(cell) => Edit::Clear(area(cell).into()),
        UserStep::Turn(cell) => Edit::Turn(area(cell).into(), Turn::Clockwise),
        UserStep::PasteGlider(cell) => {
            let trees = World::default().with_cells(GLIDER).unwrap().cells().to_trees(Budget::default()).unwrap();
            Edit::Paste(Clip::around(trees, Default::default()).unwrap().at(&point(cell)), Default::default())
        }
    };
    Command::Edit(edit, None)
}

/// The generation and the cells at the start of a run, and after each of its edits.
type EditedStates = Vec<(u32, Planes<CellSet>)>;

struct Model {
    topology: Topology,
    run: EditedStates,
    now: u32,
    undone: Vec<(EditedStates, u32)>,
    done: Vec<(EditedStates, u32)>,
}

impl Model {
    fn cells(&self) -> Planes<CellSet> {
        let (generation, Planes { live, obstacles, .. }) =
            self.run.iter().rfind(|(generation, _)| *generation <= self.now).unwrap().clone();
        let world = World::new(Rule::default(), self.topology)
            .with_cells(live)
            .unwrap()
            .with_obstacles(obstacles.clone())
            .unwrap();
        Planes::new(stepped_by_cell(&world, self.now - generation), obstacles)
    }

    fn paint(&self, Planes { live, obstacles, .. }: &mut Planes<CellSet>, (x, y): Cell, ink: Ink) {
        let wrapped = ((x + 30).rem_euclid(60) - 30, (y + 20).rem_euclid(40) - 20);
        let cell = match self.topology {
            Topology::Unbounded => (x, y),
            Topology::Bounded(_) if wrapped != (x, y) => return,
            _ => wrapped,
        };
        match ink {
            Ink::State(_) if obstacles.contains(&cell) => false,
            Ink::State(_) => live.insert(cell),
            Ink::Obstacle => live.remove(&cell) | obstacles.insert(cell),
            Ink::Blank => live.remove(&cell) | obstacles.remove(&cell),
        };
    }

    fn follow(&mut self, step: &UserStep) {
        let before = self.cells();
        let mut cells = before.clone();
        match *step {
            UserStep::GoTo(generation) => return self.now = generation,
            UserStep::Undo | UserStep::Redo => {
                let (from, to) = if matches!(step, UserStep::Undo) {
                    (&mut self.done, &mut self.undone)
                } else {
                    (&mut self.undone, &mut self.done)
                };
                if let Some((run, generation)) = from.pop() {
                    to.push((std::mem::replace(&mut self.run, run), generation));
                    self.now = generation;
                }
                return;
            }
            UserStep::Toggle(cell, ink) => {
                self.paint(&mut cells, cell, ink);
                if cells == before {
                    self.paint(&mut cells, cell, Ink::Blank);
                    if ink == Ink::State(1) {
                        cells.obstacles.clone_from(&before.obstacles);
                    }
                }
            }
            UserStep::Dab(cell, ink) => square(cell, 1).for_each(|cell| self.paint(&mut cells, cell, ink)),
            UserStep::Clear(cell) => square(cell, 3).for_each(|cell| self.paint(&mut cells, cell, Ink::Blank)),
            UserStep::PasteGlider((x, y)) => {
                GLIDER.iter().for_each(|(dx, dy)| self.paint(&mut cells, (x + dx, y + dy), Ink::State(1)))
            }
            UserStep::Turn((x, y)) => {
                square((x, y), 3).for_each(|cell| self.paint(&mut cells, cell, Ink::Blank));
                for (plane, old) in cells.iter_mut().zip(before.iter()) {
                    plane.extend(
                        square((x, y), 3)
                            .filter(|cell| old.contains(cell))
                            .map(|(px, py)| (x - (py - y), y + (px - x))),
                    );
                }
            }
        }
        if cells != before {
            self.done.push((self.run.clone(), self.now));
            self.undone.clear();
            self.run.retain(|(generation, _)| *generation <= self.now);
            self.run.push((self.now, cells));
        }
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn edits_undoing_and_rewinding_are_exact_on_every_engine(steps in prop::collection::vec(step(), 30)) {
        for world in [soup(Topology::Torus), soup(Topology::Bounded), soup(|_| Topology::Unbounded)] {
            let engines = available_engines(&world);
            let mut documents: Vec<_> = engines.chain([EngineKind::Auto]).map(|engine| start(&world, engine)).collect();
            let run = vec![(0, contents(&world))];
            let mut model = Model { topology: world.topology(), run, now: 0, done: vec![], undone: vec![] };
            for (at, step) in steps.iter().enumerate() {
                model.follow(step);
                let expected = model.cells();
                for document in &mut documents {
                    let (found, frame) = (after(document, command(step)), document.status().frame);
                    let done = &steps[..=at];
                    prop_assert!(contents(&found) == expected, "{} on {found:?} after {done:?}", frame.engine);
                    let last_edited = read(document, SnapshotScope::AsLastEdited);
                    let after_last_edit = model.run[1..].last().map_or(&expected, |(_, cells)| cells);
                    prop_assert!(contents(&last_edited) == *after_last_edit);
                    prop_assert_eq!((&frame.generation, &frame.census), (&model.now.into(), &found.census().unwrap()));
                }
            }
        }
    }
}

#[test]
fn states_come_back_with_undo_and_along_the_timeline() {
    for (rule, topology, engine) in [
        ("345/2/4", "K60*,40", EngineKind::Cpu),
        ("LifeSuper", "T60,0", EngineKind::Auto),
        ("B013/S2", "T60,40", EngineKind::Hashlife),
        ("Bugs", "T60,40", EngineKind::Cpu),
    ] {
        let world =
            World::new(rule.parse().unwrap(), topology.parse().unwrap()).with_soup(Grid::new(60, 40).unwrap(), 0.4, 2);
        let mut document = start(&world.unwrap(), engine);
        let [early, late] =
            [7u32, 40].map(|generation| contents(&seek(&mut document, SeekTarget::Generation(generation.into()))));
        let state = (read(&mut document, SnapshotScope::Whole).rule().states() - 1) as u8;
        let stroke = crate::edit::Stroke { from: Point::new(-20, 0), to: Point::new(20, 0), size: 3 };
        let drawn = after(&mut document, Command::Edit(Edit::Paint(stroke, Ink::State(state)), None));
        assert!((-20..=20).all(|x| crate::testing::states_of(&drawn).get(&(x, 0)) == Some(&state)), "{rule}");
        assert!(contents(&after(&mut document, Command::Undo)) == late, "{rule}");
        assert!(contents(&seek(&mut document, SeekTarget::Scrub(7u32.into()))) == early, "{rule}");
    }
}

#[test]
fn a_move_that_is_amended_leaves_what_it_passed_over_and_is_undone_as_one() {
    for engine in [EngineKind::Hashlife, EngineKind::Cpu] {
        let world = soup(Topology::Torus);
        let (mut document, area) = (start(&world, engine), crate::Rect::new(Point::new(-5, -5), 8, 8));
        let moved_by = |x: i32| Edit::Move { selection: area.clone().into(), offset: Point::new(x, 1), instead: None };
        let direct = contents(&after(&mut start(&world, engine), Command::Edit(moved_by(33), None)));
        (0..33).for_each(|x| document.send(Command::Amend(moved_by(x), 1)));
        assert_eq!(contents(&after(&mut document, Command::Amend(moved_by(33), 1))), direct);
        assert_eq!(contents(&after(&mut document, Command::Undo)), contents(&world));
        assert!(!document.status().can_undo);
    }
}

#[test]
fn a_reset_keeps_the_rule_and_runs_the_same_cells_under_it() {
    let (world, rule) = (soup(Topology::Torus), "HighLife".parse().unwrap());
    let mut document = start(&world, EngineKind::Cpu);
    seek(&mut document, SeekTarget::Ahead(9u32.into()));
    carry_out(
        &mut document,
        Command::Reconfigure(WorldConfig { spec: Spec { rule, ..world.spec() }, engine: EngineKind::Cpu }),
    );
    seek(&mut document, SeekTarget::Reset);
    assert_eq!(
        contents(&seek(&mut document, SeekTarget::Ahead(20u32.into()))).live,
        stepped_by_cell(&world.with_rule(rule), 20)
    );
    assert!(!document.status().has_edited_cells);
    assert_eq!(after(&mut document, Command::Undo).rule(), Rule::default());
}

#[test]
fn a_run_that_is_held_waits_and_goes_on() {
    let mut document = start(&soup(Topology::Torus), EngineKind::Cpu);
    document.send(Command::Hold(true));
    carry_out_fully(&mut document, Command::Run);
    assert!(document.status().is_running && document.status().frame.generation.bits() == 0);
    carry_out(&mut document, Command::Hold(false));
    poll(&mut document);
    assert!(document.status().frame.generation.bits() > 0);
}
