//! Random edits and journeys in time on every engine, against a model that keeps lists of cells.

use proptest::prelude::*;

use super::*;
use crate::engine::engines_for;
use crate::testing::{Cells, seeded};
use crate::world::Rect;
use crate::world::clip::Clip;
use crate::world::stroke::Stroke;
use crate::world::tree::Turn;

type Cell = (i64, i64);

#[derive(Debug, Clone)]
enum Deed {
    GoTo(u32),
    Toggle(Cell, Ink),
    /// A square brush of side 3.
    Dab(Cell, Ink),
    /// These work on a square of side 7 about the cell.
    Clear(Cell),
    Turn(Cell),
    PasteGlider(Cell),
    Undo,
    Redo,
}

const GLIDER: [Cell; 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

fn deed() -> impl Strategy<Value = Deed> {
    let (cell, ink) =
        (|| (-33..33i64, -23..23i64), || prop::sample::select(&[Ink::Live, Ink::Obstacle, Ink::Blank][..]));
    prop_oneof![
        3 => (0..20u32).prop_map(Deed::GoTo),
        1 => (cell(), ink()).prop_map(|(cell, ink)| Deed::Toggle(cell, ink)),
        2 => (cell(), ink()).prop_map(|(cell, ink)| Deed::Dab(cell, ink)),
        1 => cell().prop_map(Deed::Clear),
        1 => (-25..25i64, -15..15i64).prop_map(Deed::Turn),
        1 => cell().prop_map(Deed::PasteGlider),
        2 => Just(Deed::Undo),
        1 => Just(Deed::Redo),
    ]
}

fn square((x, y): Cell, reach: i64) -> impl Iterator<Item = Cell> {
    (-reach..=reach).flat_map(move |dx| (-reach..=reach).map(move |dy| (x + dx, y + dy)))
}

fn command(deed: &Deed) -> Command {
    let (point, area) = (|(x, y): Cell| Point::new(x, y), |(x, y): Cell| Rect::new(Point::new(x - 3, y - 3), 7, 7));
    let edit = match *deed {
        Deed::GoTo(generation) => return Command::Go(Target::Scrub(generation.into())),
        Deed::Undo => return Command::Undo,
        Deed::Redo => return Command::Redo,
        Deed::Toggle(cell, ink) => Edit::Toggle(point(cell), ink),
        Deed::Dab(cell, ink) => Edit::Paint(Stroke { from: point(cell), to: point(cell), size: 3 }, ink),
        Deed::Clear(cell) => Edit::Clear(area(cell)),
        Deed::Turn(cell) => Edit::Turn(area(cell), Turn::Clockwise),
        Deed::PasteGlider(cell) => {
            let trees = World::default().with_cells(GLIDER).unwrap().layers.to_trees(Budget::default()).unwrap();
            Edit::Paste(Clip::around(trees).unwrap().at(&point(cell)))
        }
    };
    Command::Edit(edit, None)
}

/// The cells at the start and after each edit.
type Run = Vec<(u32, [Cells; 2])>;

struct Model {
    topology: Topology,
    run: Run,
    now: u32,
    undone: Vec<(Run, u32)>,
    done: Vec<(Run, u32)>,
}

impl Model {
    fn cells(&self) -> [Cells; 2] {
        let (generation, [live, obstacles]) =
            self.run.iter().rfind(|(generation, _)| *generation <= self.now).unwrap().clone();
        let world = World::new(Rule::default(), self.topology)
            .with_cells(live)
            .unwrap()
            .with_obstacles(obstacles.clone())
            .unwrap();
        [stepped_by_cell(&world, self.now - generation), obstacles]
    }

    fn paint(&self, [live, obstacles]: &mut [Cells; 2], (x, y): Cell, ink: Ink) {
        let wrapped = ((x + 30).rem_euclid(60) - 30, (y + 20).rem_euclid(40) - 20);
        let cell = match self.topology {
            Topology::Unbounded => (x, y),
            Topology::Bounded(_) if wrapped != (x, y) => return,
            _ => wrapped,
        };
        match ink {
            Ink::Live if obstacles.contains(&cell) => false,
            Ink::Live => live.insert(cell),
            Ink::Obstacle => live.remove(&cell) | obstacles.insert(cell),
            Ink::Blank => live.remove(&cell) | obstacles.remove(&cell),
        };
    }

    fn follow(&mut self, deed: &Deed) {
        let before = self.cells();
        let mut cells = before.clone();
        match *deed {
            Deed::GoTo(generation) => return self.now = generation,
            Deed::Undo | Deed::Redo => {
                let (from, to) = if matches!(deed, Deed::Undo) {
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
            Deed::Toggle(cell, ink) => {
                self.paint(&mut cells, cell, ink);
                if cells == before {
                    self.paint(&mut cells, cell, Ink::Blank);
                    if ink == Ink::Live {
                        cells[1].clone_from(&before[1]);
                    }
                }
            }
            Deed::Dab(cell, ink) => square(cell, 1).for_each(|cell| self.paint(&mut cells, cell, ink)),
            Deed::Clear(cell) => square(cell, 3).for_each(|cell| self.paint(&mut cells, cell, Ink::Blank)),
            Deed::PasteGlider((x, y)) => {
                GLIDER.iter().for_each(|(dx, dy)| self.paint(&mut cells, (x + dx, y + dy), Ink::Live))
            }
            Deed::Turn((x, y)) => {
                square((x, y), 3).for_each(|cell| self.paint(&mut cells, cell, Ink::Blank));
                for (layer, old) in cells.iter_mut().zip(&before) {
                    layer.extend(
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
    fn edits_undoing_and_rewinding_are_exact_on_every_engine(deeds in prop::collection::vec(deed(), 30)) {
        for world in [soup(Topology::Torus), soup(Topology::Bounded), soup(|_| Topology::Unbounded)] {
            let engines = engines_for(world.topology).iter().filter(|&&engine| cfg!(feature = "gpu") || engine != EngineKind::Gpu);
            let playbacks: Vec<_> = engines.chain([&EngineKind::Auto]).map(|&engine| start(&world, engine)).collect();
            let mut model = Model { topology: world.topology, run: vec![(0, contents(&world))], now: 0, done: vec![], undone: vec![] };
            for (at, deed) in deeds.iter().enumerate() {
                model.follow(deed);
                let expected = model.cells();
                for playback in &playbacks {
                    playback.send(command(deed));
                    let (found, frame) = (settled(playback), playback.status().frame);
                    prop_assert!(contents(&found) == expected, "{} on {found:?} after {:?}", frame.engine, &deeds[..=at]);
                    let last_edited = playback.read(Part::AsLastEdited).wait().unwrap().world;
                    prop_assert!(contents(&last_edited) == *model.run[1..].last().map_or(&expected, |(_, cells)| cells));
                    prop_assert_eq!((&frame.generation, &frame.census), (&model.now.into(), &found.census().unwrap()));
                }
            }
        }
    }
}
