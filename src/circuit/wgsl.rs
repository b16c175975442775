//! Writes a rule's circuit as WGSL, by running the shared logic on symbols.

use std::cell::RefCell;

use super::choice::Circuit;
use super::life::Life;
use super::logic::{Bits, Logic, Row};
use super::states::{StateLogic, equals};
use crate::rule::{Family, Neighbours, Rule, StateCode};

const FIELDS: [&str; 5] = ["west", "centre", "east", "low", "high"];

/// The expressions of a function, each named `v` and its index.
#[derive(Default)]
struct FunctionBody(RefCell<Vec<String>>);

#[derive(Clone, Copy, PartialEq)]
enum Operand {
    Constant(bool),
    Named(usize),
}

impl std::fmt::Display for Operand {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Constant(ones) => f.write_str(if *ones { "0xffffffffu" } else { "0u" }),
            Self::Named(index) => write!(f, "v{index}"),
        }
    }
}

#[derive(Clone, Copy)]
struct Wire<'a, const TERNARY: bool> {
    body: &'a FunctionBody,
    value: Operand,
}

impl FunctionBody {
    fn wire<const TERNARY: bool>(&self, expression: String) -> Wire<'_, TERNARY> {
        let mut lines = self.0.borrow_mut();
        let index = lines.iter().position(|line| *line == expression).unwrap_or(lines.len());
        if index == lines.len() {
            lines.push(expression);
        }
        Wire { body: self, value: Operand::Named(index) }
    }

    /// Its statements, up to the return of `result`.
    fn returning(&self, result: &str) -> String {
        let lets: String =
            self.0.borrow().iter().enumerate().map(|(index, line)| format!("    let v{index} = {line};\n")).collect();
        format!("{lets}    return {result};\n")
    }

    /// The planes of some WGSL `Cells`.
    fn cells(&self, name: &str, planes: usize) -> Vec<Wire<'_, false>> {
        (0..planes).map(|plane| self.wire(format!("{name}[{plane}]"))).collect()
    }
}

fn listed<const TERNARY: bool>(wires: &[Wire<TERNARY>]) -> String {
    wires.iter().map(|wire| wire.value.to_string()).collect::<Vec<_>>().join(", ")
}

impl<const TERNARY: bool> Wire<'_, TERNARY> {
    fn gate(self, operator: &str, other: Self) -> Self {
        self.body.wire(format!("{} {operator}{}", self.value, other.value))
    }

    /// A function of the inputs, given by the low bits of `table`, split on each input in turn.
    fn expand(self, table: u32, inputs: &[Self]) -> Self {
        let [first, rest @ ..] = inputs else {
            return self.constant(table & 1 == 1);
        };
        let all = (1 << (1 << rest.len())) - 1;
        let (zeros, ones) = (table & all, table >> (1 << rest.len()) & all);
        match zeros ^ ones {
            0 => self.expand(zeros, rest),
            differences if differences == all => first.xor(self.expand(zeros, rest)),
            _ => first.select(self.expand(ones, rest), self.expand(zeros, rest)),
        }
    }
}

impl<const TERNARY: bool> Bits for Wire<'_, TERNARY> {
    const TERNARY: bool = TERNARY;

    fn constant(self, ones: bool) -> Self {
        Self { value: Operand::Constant(ones), ..self }
    }

    fn and(self, other: Self) -> Self {
        match (self.value, other.value) {
            (Operand::Constant(false), _) | (_, Operand::Constant(true)) => self,
            (Operand::Constant(true), _) | (_, Operand::Constant(false)) => other,
            _ => self.gate("& ", other),
        }
    }

    fn or(self, other: Self) -> Self {
        match (self.value, other.value) {
            (Operand::Constant(true), _) | (_, Operand::Constant(false)) => self,
            (Operand::Constant(false), _) | (_, Operand::Constant(true)) => other,
            _ => self.gate("| ", other),
        }
    }

    fn xor(self, other: Self) -> Self {
        match (self.value, other.value) {
            (_, Operand::Constant(ones)) => {
                if ones {
                    self.not()
                } else {
                    self
                }
            }
            (Operand::Constant(_), _) => other.xor(self),
            _ => self.gate("^ ", other),
        }
    }

    fn not(self) -> Self {
        match self.value {
            Operand::Constant(ones) => self.constant(!ones),
            named => self.body.wire(format!("~{named}")),
        }
    }

    fn and_not(self, other: Self) -> Self {
        self.and(other.not())
    }

    /// WGSL has no such operator, but a driver whose hardware has one folds any expression of three inputs into it.
    fn table<const TABLE: i32>(self, second: Self, third: Self) -> Self {
        self.expand(TABLE as u32, &[self, second, third])
    }

    fn select(self, ones: Self, zeros: Self) -> Self {
        match (ones.value, zeros.value) {
            (first, second) if first == second => ones,
            (Operand::Constant(true), _) => self.or(zeros),
            (_, Operand::Constant(true)) => self.not().or(ones),
            _ => self.and(ones).or(zeros.and_not(self)),
        }
    }
}

/// The declarations of `Row`, `summarise` and `next_pair`. Their first parameter chooses the second of two circuits.
pub(crate) fn rule_source<const TERNARY: bool>(first: &Circuit, second: Option<&Circuit>) -> String {
    let ([row, pair], second) = (bodies_of::<TERNARY>(first), second.map(bodies_of::<TERNARY>));
    let [other_row, other_pair] =
        second.map(|bodies| bodies.map(|body| format!("    if is_second {{\n{body}    }}\n"))).unwrap_or_default();
    format!(
        "struct Row {{ {}: u32 }}\n\n\
         fn summarise(is_second: bool, west: u32, centre: u32, east: u32) -> Row {{\n{other_row}{row}}}\n\n\
         fn next_pair(is_second: bool, above: Row, upper: Row, lower: Row, below: Row) -> vec2<u32> {{\n{other_pair}{pair}}}\n\n",
        FIELDS.join(": u32, ")
    )
}

fn bodies_of<const TERNARY: bool>(circuit: &Circuit) -> [String; 2] {
    let bodies = [FunctionBody::default(), FunctionBody::default()];
    let any = Wire::<TERNARY> { body: &bodies[1], value: Operand::Constant(false) };
    match circuit {
        Circuit::Life => write::<TERNARY>(&bodies, Life),
        Circuit::Totalistic(totalistic) => write(&bodies, totalistic.evaluator(any)),
        Circuit::General(diagram) => write(&bodies, diagram.evaluator(any)),
    }
}

fn write<'a, const TERNARY: bool>(
    [for_row, for_pair]: &'a [FunctionBody; 2],
    mut logic: impl Logic<Wire<'a, TERNARY>>,
) -> [String; 2] {
    let [west, centre, east] = ["west", "centre", "east"].map(|name| for_row.wire(name.into()));
    let row = logic.row(west, centre, east);
    let rows = ["above", "upper", "lower", "below"].map(|name| {
        let [west, centre, east, low, high] = FIELDS.map(|field| for_pair.wire(format!("{name}.{field}")));
        Row { west, centre, east, low, high }
    });
    let pair = logic.next_pair(rows);
    [
        for_row.returning(&format!("Row({})", listed(&[row.west, row.centre, row.east, row.low, row.high]))),
        for_pair.returning(&format!("vec2({})", listed(&pair))),
    ]
}

/// The body of `next_cells` in `shaders/states.wgsl`, for any rule but a tree. A long range has its answer made for it.
pub(crate) fn next_cells_body(rule: Rule, is_odd: bool) -> String {
    let (body, logic) = (FunctionBody::default(), StateLogic::of(rule));
    let around: [_; 9] = std::array::from_fn(|place| body.cells(&format!("around[{place}]"), rule.planes()));
    let answers = match *rule.family() {
        Family::Binary(base) | Family::Generations { base, .. } => {
            answers(logic, &Circuit::new(&base.stored()[usize::from(is_odd)]), Neighbours::MOORE, &around)
        }
        Family::Extended { base, neighbours, .. } => {
            answers(logic, &Circuit::new(&base.stored()[0]), neighbours, &around)
        }
        Family::Range(_) | Family::Tree(_) => vec![body.wire("answer_at(place)".into())],
    };
    let mut cells = around[4].clone();
    logic.update(&mut cells, &answers);
    body.returning(&format!("Cells({})", listed(&cells)))
}

fn answers<B: Bits>(logic: StateLogic, circuit: &Circuit, neighbours: Neighbours, around: &[Vec<B>; 9]) -> Vec<B> {
    fn next<B: Bits>(mut logic: impl Logic<B>, cells: [B; 9]) -> B {
        let [above, middle, below] = [0, 3, 6].map(|west| logic.row(cells[west], cells[west + 1], cells[west + 2]));
        logic.next_pair([above, middle, below, below])[0]
    }
    let ((count, counted), nothing) = (logic.signal_counts(), around[0][0].constant(false));
    let signals = around.each_ref().map(|planes| {
        let mut signals = vec![nothing; count];
        logic.signals(planes, &mut signals);
        signals
    });
    let answer = |nth: usize| match (signals.each_ref().map(|signals| signals[nth]), circuit) {
        (cells, _) if nth >= counted => (0..9)
            .filter(|place| neighbours.mask >> (8 - place) & 1 == 1)
            .fold(nothing, |any, place| any.or(cells[place])),
        (cells, Circuit::Life) => next(Life, cells),
        (cells, Circuit::Totalistic(totalistic)) => next(totalistic.evaluator(nothing), cells),
        (cells, Circuit::General(diagram)) => next(diagram.evaluator(nothing), cells),
    };
    (0..count).map(answer).collect()
}

/// The body of `signals_of` in `shaders/range_rows.wgsl`: state 1, and then each bit of any state weights.
pub(crate) fn range_signals_body(rule: Rule, state_weights: Option<&[u8]>) -> String {
    let body = FunctionBody::default();
    let cells = body.cells("cells", rule.planes());
    let has_state = |state: u8| equals(&cells, StateCode::Occupied.encode(state).into(), cells[0]);
    let weight_bit = |weights: &[u8], bit: u32| {
        let states = (0..=u8::MAX).zip(weights).filter(|(_, weight)| *weight >> bit & 1 == 1);
        states.fold(cells[0].constant(false), |any, (state, _)| any.or(has_state(state)))
    };
    let bits = state_weights.into_iter().flat_map(|weights| (0..4).map(move |bit| (weights, bit)));
    let signals: Vec<_> =
        [has_state(1)].into_iter().chain(bits.map(|(weights, bit)| weight_bit(weights, bit))).collect();
    body.returning(&format!("Signals({})", listed(&signals)))
}
