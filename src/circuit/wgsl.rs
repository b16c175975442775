//! Writes a rule's logic as WGSL.

use std::sync::Arc;

use super::netlist::{Netlist, Operator, Wire};
use super::position_logic::OddCoordinates;
use super::rule_logic::{Circuit, RuleLogic};
use super::state_logic::{StateLogic, equals, weight_bits};
use crate::cells::geometry::Parity;
use crate::rule::{DecisionTree, KernelKind, Rule};

/// The body of a WGSL function, as a netlist whose inputs are WGSL expressions.
pub(super) type FunctionBody = Netlist<String>;

impl FunctionBody {
    /// Writes the statements that compute `wires`, in the order in which they were recorded, and that return them as a
    /// value of the WGSL type `kind`.
    fn returning<const TERNARY: bool>(&self, kind: &str, wires: &[Wire<String, TERNARY>]) -> String {
        let mut needed = self.needed_for(wires.iter().map(|wire| wire.gate));
        needed.sort_unstable();
        self.statements(needed, kind, wires)
    }

    fn statements<const TERNARY: bool>(
        &self,
        needed: Vec<usize>,
        kind: &str,
        wires: &[Wire<String, TERNARY>],
    ) -> String {
        let names: Vec<_> = wires.iter().map(|wire| format!("v{}", wire.gate)).collect();
        format!("{}    return {kind}({});\n", self.declarations(needed), names.join(", "))
    }

    /// Writes a `let` statement for each of `gates`. Gate 7 is named `v7`.
    pub(super) fn declarations(&self, gates: Vec<usize>) -> String {
        gates.into_iter().map(|index| format!("    let v{index} = {};\n", self.expression(index))).collect()
    }

    fn expression(&self, index: usize) -> String {
        let gate = self.gate(index);
        match (&gate.operator, gate.inputs()) {
            (Operator::Input(expression), _) => expression.clone(),
            (&Operator::Constant(word), _) => format!("{:#x}u", word as u32),
            (Operator::And, [first, second]) => format!("v{first} & v{second}"),
            (Operator::Or, [first, second]) => format!("v{first} | v{second}"),
            (Operator::Xor, &[first, second]) if self.gate(first).operator == Operator::Constant(u64::MAX) => {
                format!("~v{second}")
            }
            (Operator::Xor, [first, second]) => format!("v{first} ^ v{second}"),
            (&Operator::Table(table), &[a, b, c]) => formula(table, [a, b, c].map(|gate| format!("v{gate}"))),
            (&Operator::Shift(bits @ 0..), [word]) => format!("v{word} << {bits}u"),
            (&Operator::Shift(bits), [word]) => format!("v{word} >> {}u", -bits),
            (operator, _) => unreachable!("a rule's logic has no {operator:?}"),
        }
    }

    /// Makes an input wire for each plane of the WGSL value `name`, whose type is `Cells`.
    fn cells(&self, name: &str, planes: usize) -> Vec<Wire<'_, String, false>> {
        (0..planes).map(|plane| self.input(format!("{name}[{plane}]"))).collect()
    }
}

/// Writes a three-input gate of Life's circuit, which is the only one that has such gates in a shader.
///
/// WGSL has no three-input operator, so a driver must fold each formula back into one instruction. Its optimiser first
/// shares and regroups terms between neighbouring gates, which with most ways of writing them leaves up to twice as
/// many instructions. These formulas were found by a random search that counted NVIDIA's `LOP3` instructions. Both
/// the Vulkan driver 580 and CUDA 13 make exactly one of each, so count again after any change to them.
fn formula(table: u8, [a, b, c]: [String; 3]) -> String {
    match table {
        0x16 => format!("{a} ^ (({a} & {b}) | ({b} ^ {c}))"),
        0x18 => format!("({a} ^ {b}) & ({c} ^ ~{b})"),
        0x86 => format!("{b} ^ ({c} ^ ({a} & ({b} | {c})))"),
        0x96 => format!("{a} ^ ({b} ^ {c})"),
        0xc8 => format!("{b} & ({a} | {c})"),
        0xca => format!("{c} ^ ({a} & ({b} ^ {c}))"),
        0xd4 => format!("{b} ^ (({a} ^ {b}) & ({b} ^ ~{c}))"),
        0xe8 => format!("{a} ^ (({a} ^ {b}) & ({a} ^ {c}))"),
        _ => unreachable!("Life's circuit has no gate with the table {table:#x}"),
    }
}

/// Returns the decision tree in which a shader must look each cell up, if the rule is a table that is too large to be
/// bit-sliced logic. Returns `None` for any other rule.
pub(crate) fn walked_tree(rule: Rule) -> Option<Arc<DecisionTree>> {
    match rule.capabilities().kernel {
        KernelKind::Tree(definition) => Some(definition.tree()),
        KernelKind::Logic | KernelKind::Range(_) => None,
    }
}

/// Writes the body of `next_cells` in `shaders/states.wgsl`, for a rule with no [`walked_tree`]. Under a long range, an
/// earlier pass has counted the neighbours. `corner` is the parity of the grid's top-left cell.
pub(crate) fn next_cells_body(rule: Rule, is_odd: bool, corner: Parity) -> String {
    let body = FunctionBody::new(false);
    let planes_at = |place: usize| body.cells(&format!("around[{place}]"), rule.planes());
    let mut cells = [planes_at(4), planes_at(7)];
    match rule.capabilities().kernel {
        KernelKind::Range(_) => StateLogic::of(rule).update(&mut cells[0], &[body.input("answer_at(place)".into())]),
        KernelKind::Logic | KernelKind::Tree(_) => {
            let logic = RuleLogic::new(rule, is_odd, Circuit::for_shader);
            // Only the upper cell of the pair is wanted, so the fourth row does not matter, and repeats the third.
            let around = [0, 3, 6, 6].map(|west| (west..west + 3).map(|at| logic.signals(&planes_at(at))).collect());
            // A texel starts in an even column of the grid, so a word's number has the parity of its cells' columns.
            let [x, y] = [("place.z", corner.x), ("place.y", corner.y)]
                .map(|(place, is_odd)| body.input(format!("0u - (({place} + {}u) & 1u)", u8::from(is_odd))));
            logic.step_pair(&around, OddCoordinates { x, y }, &mut cells);
        }
    }
    // The order in which the gates were recorded usually needs fewest registers. But a Super rule needs 18 values from
    // each neighbour, which fit in registers only if each is worked out just before it is used.
    if StateLogic::of(rule) == StateLogic::Super {
        return body.statements(body.needed_for(cells[0].iter().map(|wire| wire.gate)), "Cells", &cells[0]);
    }
    body.returning("Cells", &cells[0])
}

/// Writes the body of `signals_of` in `shaders/range_rows.wgsl`. Its signals are whether a cell is in state 1, and then
/// each bit of the state's weight if the rule has state weights.
pub(crate) fn range_signals_body(rule: Rule, state_weights: Option<&[u8]>) -> String {
    let body = FunctionBody::new(false);
    let cells = body.cells("cells", rule.planes());
    let mut signals = vec![equals(&cells, 1, cells[0])];
    signals.extend(state_weights.into_iter().flat_map(|weights| weight_bits(&cells, weights)));
    body.returning("Signals", &signals)
}
