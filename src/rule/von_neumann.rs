//! Von Neumann's 29-state rule, and Nobili's and Hutton's extensions of it to 32 states.
//!
//! State 0 is empty, and 1 to 8 are the stages of a cell that is being built. States 9 to 24 are arrows (transmission
//! states), in four groups: ordinary, excited ordinary, special, and excited special. An excited arrow carries a
//! signal. Within each group the arrows point east, north, west and south. States 25 to 28 are junctions (confluent
//! states), and 29 to 31 are the crossings that the extensions add.

use rustc_hash::FxHashMap;

use super::decision_tree::{CompileMemory, DecisionTree, DecisionTreeBuilder, place};
use super::names::normalised;
use super::tree_rule::{StateDisplay, TreeRule};
use crate::memory::Budget;

#[derive(Clone, Copy, PartialEq, Eq)]
enum NeumannVariant {
    VonNeumann,
    Nobili,
    Hutton,
}

#[rustfmt::skip]
const COLOURS: [u32; 32] = [
    0x303030, 0xff0000, 0xff7d00, 0xff9619, 0xffaf32, 0xffc84b, 0xffe164, 0xfffa7d, 0xfbff00, 0x5959ff, 0x6a6aff,
    0x7a7aff, 0x8b8bff, 0x1bb01b, 0x24c824, 0x49ff49, 0x6aff6a, 0xeb2424, 0xff3838, 0xff4949, 0xff5959, 0xb938ff,
    0xbf49ff, 0xc559ff, 0xcb6aff, 0x00ff80, 0xff8040, 0xffff80, 0x21d7d7, 0x1bb0b0, 0x189c9c, 0x158989,
];

/// Builds JvN29, Nobili32 or Hutton32 from one of its names. Returns `None` for any other name.
pub(super) fn named(name: &str) -> Option<TreeRule> {
    let (variant, name, states) = match normalised(name).as_str() {
        "jvn29" => (NeumannVariant::VonNeumann, "JvN29", 29),
        "nobili32" | "jvn32" => (NeumannVariant::Nobili, "Nobili32", 32),
        "hutton32" | "modjvn32" => (NeumannVariant::Hutton, "Hutton32", 32),
        _ => return None,
    };
    let names = (0..states as u8).map(|state| (state, name_of(state).into())).collect();
    let display = StateDisplay {
        colours: COLOURS[..states].to_vec(),
        names,
        is_hexagonal: false,
        has_icons: false,
        icon_fault: None,
    };
    Some(TreeRule::new(name, tree_of(variant, states as u8)?, display, None))
}

fn name_of(state: u8) -> String {
    match (state, Arrow::of(state)) {
        (_, Some(Arrow { direction, is_special, is_excited })) => {
            let (kind, excited) =
                (if is_special { "special" } else { "ordinary" }, if is_excited { ", excited" } else { "" });
            format!("{kind} {}{excited}", ["east", "north", "west", "south"][usize::from(direction)])
        }
        (0, _) => "empty".into(),
        (1..=8, _) => format!("being built ({state})"),
        (25..=28, _) => ["junction", "junction, about to fire", "junction, firing", "junction, firing twice"]
            [usize::from(state - 25)]
        .into(),
        _ => ["crossing, across", "crossing, down", "crossing, both"][usize::from(state - 29)].into(),
    }
}

/// A transmission state, which passes a signal on in one direction.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Arrow {
    /// The way that the arrow points: 0 to 3 for east, north, west and south.
    direction: u8,
    is_special: bool,
    is_excited: bool,
}

impl Arrow {
    fn of(state: u8) -> Option<Self> {
        let index = state.checked_sub(9).filter(|&index| index < 16)?;
        Some(Self { direction: index % 4, is_excited: index & 4 != 0, is_special: index & 8 != 0 })
    }
}

/// Everything that a cell's next state can depend on in one neighbour. Most states look alike to a cell, which keeps
/// the tree quick to build.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct NeighbourView {
    /// The neighbour, if it is an arrow that points at the cell.
    inward: Option<Arrow>,
    /// Whether the neighbour is an arrow that points anywhere but at the cell.
    is_exit: bool,
    /// Whether the neighbour is a junction or a crossing that sends a signal toward the cell.
    fires: bool,
    /// The neighbour's state, if the cell is an arrow that points at the neighbour.
    in_front: Option<u8>,
}

impl NeighbourView {
    /// Describes a neighbour in `state` that lies in `direction` from a cell in state `cell`.
    fn of(cell: u8, direction: u8, state: u8) -> Self {
        let inward = Arrow::of(state).filter(|arrow| arrow.direction == (direction + 2) % 4);
        Self {
            inward,
            is_exit: inward.is_none() && Arrow::of(state).is_some(),
            fires: matches!((state, direction % 2), (27 | 28 | 31, _) | (29, 0) | (30, 1)),
            in_front: Arrow::of(cell).filter(|arrow| arrow.direction == direction).map(|_| state),
        }
    }
}

fn tree_of(variant: NeumannVariant, states: u8) -> Option<DecisionTree> {
    fn node(
        builder: &mut DecisionTreeBuilder,
        variant: NeumannVariant,
        states: u8,
        cell: u8,
        sides: &mut Vec<NeighbourView>,
    ) -> Option<u32> {
        if let Ok(sides) = sides[..].try_into() {
            return Some(CellInputs { cell, sides }.next(variant).into());
        }
        let (mut known, mut entries) = (FxHashMap::default(), Vec::new());
        for state in 0..states {
            let side = NeighbourView::of(cell, sides.len() as u8, state);
            if let std::collections::hash_map::Entry::Vacant(unknown) = known.entry(side) {
                sides.push(side);
                unknown.insert(node(builder, variant, states, cell, sides)?);
                sides.pop();
            }
            entries.push(known[&side]);
        }
        builder.node(1 + sides.len(), entries).ok()
    }
    let places = [place::CENTRE, place::E, place::N, place::W, place::S];
    let mut builder = DecisionTreeBuilder::new(states.into(), &places, CompileMemory::new(Budget::UNLIMITED));
    let entries =
        (0..states).map(|cell| node(&mut builder, variant, states, cell, &mut Vec::new())).collect::<Option<_>>()?;
    let root = builder.node(0, entries).ok()?;
    Some(builder.finish(root))
}

/// A cell's own state, and what it sees of its four neighbours.
struct CellInputs {
    cell: u8,
    /// The neighbours to the east, north, west and south.
    sides: [NeighbourView; 4],
}

impl CellInputs {
    fn next(&self, variant: NeumannVariant) -> u8 {
        let extension = match variant {
            NeumannVariant::VonNeumann => None,
            NeumannVariant::Nobili => self.nobili(),
            NeumannVariant::Hutton => self.hutton(),
        };
        extension.unwrap_or_else(|| self.original())
    }

    fn inward(&self) -> impl Iterator<Item = Arrow> {
        self.sides.into_iter().filter_map(|side| side.inward)
    }

    /// Returns three flags, which say whether the cell has these arrows pointing at it: an excited ordinary one, an
    /// ordinary one that is not excited, and an excited special one.
    fn signals(&self) -> (bool, bool, bool) {
        let has = |is_special, is_excited| {
            self.inward().any(|arrow| (arrow.is_special, arrow.is_excited) == (is_special, is_excited))
        };
        (has(false, true), has(false, false), has(true, true))
    }

    /// Whether the cell, which is the arrow `own`, gets a signal from any side but its front.
    fn is_fed(&self, own: Arrow) -> bool {
        let feeds = |arrow: Arrow| arrow.is_excited && arrow.is_special == own.is_special;
        self.sides.iter().any(|side| side.in_front.is_none() && (side.fires || side.inward.is_some_and(feeds)))
    }

    /// The cell's next state under von Neumann's own rule.
    fn original(&self) -> u8 {
        /// The next state of each state from 0 to 8, without a signal and with one.
        const BUILDING: [[u8; 2]; 9] = [[0, 1], [2, 3], [4, 5], [6, 7], [8, 11], [12, 17], [18, 19], [20, 25], [9, 10]];
        let (ordinary, idle, special) = self.signals();
        match (self.cell, Arrow::of(self.cell)) {
            (cell @ 0..=8, _) => BUILDING[usize::from(cell)][usize::from(ordinary || special)],
            (_, Some(own)) if if own.is_special { ordinary } else { special } => 0,
            (cell, Some(own)) => cell - 4 * u8::from(own.is_excited) + 4 * u8::from(self.is_fed(own)),
            _ if special => 0,
            (cell, _) => 25 + u8::from(ordinary && !idle) + 2 * u8::from(cell == 26 || cell == 28),
        }
    }

    /// The next state of a crossing, which depends on the axes along which an excited ordinary arrow points at it.
    fn crossing(&self) -> u8 {
        let is_on =
            |axis: u8| self.inward().any(|arrow| arrow.direction % 2 == axis && arrow.is_excited && !arrow.is_special);
        [25, 29, 30, 31][usize::from(is_on(0)) + 2 * usize::from(is_on(1))]
    }

    /// The cell's next state under Nobili's extension, or `None` where the original rule applies.
    fn nobili(&self) -> Option<u8> {
        let (ordinary, idle, special) = self.signals();
        if self.cell < 25 || special {
            return None;
        }
        let passes = |axis: usize| {
            let sides = [self.sides[axis], self.sides[axis + 2]];
            sides.iter().any(|side| side.is_exit)
                && sides.iter().any(|side| side.inward.is_some_and(|arrow| !arrow.is_special))
        };
        if passes(0) && passes(1) {
            return Some(self.crossing());
        }
        let holds = !self.sides.iter().any(|side| side.is_exit) && (!ordinary || idle);
        holds.then_some(if self.cell > 28 { 25 } else { self.cell })
    }

    /// The cell's next state under Hutton's extension, or `None` where the original rule applies.
    fn hutton(&self) -> Option<u8> {
        let (cell, (ordinary, idle, special)) = (self.cell, self.signals());
        if cell <= 8 {
            return Some(self.hutton_building());
        }
        let (Some(own), Some(front)) = (Arrow::of(cell), self.sides.iter().find_map(|side| side.in_front)) else {
            let is_crossed = self.inward().count() == 2 && self.sides.iter().filter(|side| side.is_exit).count() == 2;
            return (!special && (cell > 28 || (cell == 25 && is_crossed))).then(|| self.crossing());
        };
        let is_fed = self.is_fed(own);
        match (own.is_special, own.is_excited, front) {
            (false, ..) if special => None,
            (false, _, 8 | 17..=20) | (false, true, 4) | (false, false, 5) if is_fed => Some(0),
            (false, true, 7) => Some(is_fed.into()),
            (false, true, 0..=3) if !is_fed => Some(cell + 8),
            (true, true, 1..=4) if ordinary || idle => Some(if ordinary { cell - 8 } else { cell }),
            (true, true, 5..=8) if ordinary || idle => Some(if ordinary { 0 } else { cell - 12 }),
            (true, true, 0) => Some(if special { cell } else { cell - 4 }),
            _ => None,
        }
    }

    /// The next state of an empty or partly built cell under Hutton's extension.
    fn hutton_building(&self) -> u8 {
        let (ordinary, _, special) = self.signals();
        let first = self.inward().filter(|arrow| arrow.is_excited).min_by_key(|arrow| arrow.direction);
        let turned = |group: u8, turns: u8| group + (first.map_or(0, |arrow| arrow.direction) + turns) % 4;
        match (self.cell, first, ordinary) {
            (0, _, true) => 1,
            (0, ..) => {
                if special {
                    turned(9, 0)
                } else {
                    0
                }
            }
            (cell @ 1..=3, ..) => 2 * cell + u8::from(ordinary),
            (cell, None, _) => [8, 7, 17, 15, 8][usize::from(cell - 4)],
            (4, _, false) => 8,
            (4, _, true) => turned(9, 2),
            (5, _, false) => turned(9, 3),
            (5, Some(arrow), true) => turned(if arrow.is_special { 25 } else { 17 }, 0),
            (6, ..) => turned(17, 1 + u8::from(ordinary)),
            (7, _, false) => turned(17, 3),
            (7, _, true) => 25,
            _ => turned(9, ordinary.into()),
        }
    }
}
