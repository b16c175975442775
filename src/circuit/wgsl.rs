//! Writes a rule's circuit as WGSL, by running the shared logic on symbols.

use std::cell::RefCell;

use super::choice::Circuit;
use super::life::Life;
use super::logic::{Bits, Logic, Row};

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

    fn function(&self, signature: &str, result: &str) -> String {
        let lets: String =
            self.0.borrow().iter().enumerate().map(|(index, line)| format!("    let v{index} = {line};\n")).collect();
        format!("fn {signature} {{\n{lets}    return {result};\n}}\n\n")
    }
}

impl<const TERNARY: bool> Wire<'_, TERNARY> {
    fn gate(self, operator: &str, other: Self) -> Self {
        self.body.wire(format!("{} {operator}{}", self.value, other.value))
    }

    fn not(self) -> Self {
        match self.value {
            Operand::Constant(ones) => self.constant(!ones),
            named => self.body.wire(format!("~{named}")),
        }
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

/// The declarations of `Row`, `summarise` and `next_pair`.
pub(crate) fn rule_source<const TERNARY: bool>(circuit: &Circuit) -> String {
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
) -> String {
    let [west, centre, east] = ["west", "centre", "east"].map(|name| for_row.wire(name.into()));
    let row = logic.row(west, centre, east);
    let fields = [row.west, row.centre, row.east, row.low, row.high].map(|wire| wire.value.to_string()).join(", ");
    let rows = ["above", "upper", "lower", "below"].map(|name| {
        let [west, centre, east, low, high] = FIELDS.map(|field| for_pair.wire(format!("{name}.{field}")));
        Row { west, centre, east, low, high }
    });
    let [upper, lower] = logic.next_pair(rows).map(|wire| wire.value);
    format!("struct Row {{ {}: u32 }}\n\n", FIELDS.join(": u32, "))
        + &for_row.function("summarise(west: u32, centre: u32, east: u32) -> Row", &format!("Row({fields})"))
        + &for_pair.function(
            "next_pair(above: Row, upper: Row, lower: Row, below: Row) -> vec2<u32>",
            &format!("vec2({upper}, {lower})"),
        )
}
