//! Any rule at all, as a binary decision diagram over the nine cells: one selection for each of its nodes.

use rustc_hash::FxHashMap;

use super::logic::{Bits, Logic, Row};
use crate::rule::BinaryRule;

/// The two constants, and the most nodes that nine inputs can need: 1 + 2 + 4 + 8 + 16 + 32 + 64 + 12 + 2.
const MOST_VALUES: usize = 2 + 141;

/// Selects between two earlier values by the cell at a bit of the neighbourhood.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct DiagramNode {
    cell: u8,
    dead: u8,
    live: u8,
}

pub(crate) struct Diagram {
    /// The nth gives value n + 2, after false and true.
    nodes: Vec<DiagramNode>,
    result: u8,
}

impl Diagram {
    pub(super) fn new(rule: &BinaryRule) -> Self {
        let mut nodes = Vec::new();
        let mut values: Vec<u8> = (0..512).map(|cells| u8::from(rule.lives(cells))).collect();
        for cell in 0..9 {
            let mut known = FxHashMap::default();
            let mut value_of = |node: DiagramNode| {
                *known.entry(node).or_insert_with(|| {
                    nodes.push(node);
                    nodes.len() as u8 + 1
                })
            };
            let merged =
                |&[dead, live]: &[u8; 2]| if dead == live { dead } else { value_of(DiagramNode { cell, dead, live }) };
            values = values.as_chunks().0.iter().map(merged).collect();
        }
        Self { nodes, result: values[0] }
    }

    /// Logic with room for its intermediate values, which are of the kind of `any`.
    #[inline(always)]
    pub(crate) fn evaluator<B: Bits>(&self, any: B) -> impl Logic<B> {
        let mut values = [[any.constant(false); 2]; MOST_VALUES];
        values[1] = [any.constant(true); 2];
        DiagramEvaluator { diagram: self, values }
    }
}

struct DiagramEvaluator<'a, B> {
    diagram: &'a Diagram,
    values: [[B; 2]; MOST_VALUES],
}

impl<B: Bits> Logic<B> for DiagramEvaluator<'_, B> {
    #[inline(always)]
    fn next_pair(&mut self, [a, b, c, d]: [Row<B>; 4]) -> [B; 2] {
        // From the lowest bit of a neighbourhood up; the upper row's neighbourhood starts three later.
        let cells =
            [d.east, d.centre, d.west, c.east, c.centre, c.west, b.east, b.centre, b.west, a.east, a.centre, a.west];
        for (at, node) in self.diagram.nodes.iter().enumerate() {
            let (dead, live) = (self.values[usize::from(node.dead)], self.values[usize::from(node.live)]);
            let cell = usize::from(node.cell);
            self.values[at + 2] = [cells[cell + 3].select(live[0], dead[0]), cells[cell].select(live[1], dead[1])];
        }
        self.values[usize::from(self.diagram.result)]
    }
}
