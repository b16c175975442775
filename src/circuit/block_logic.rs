//! Generates the WGSL functions that `shaders/block.wgsl` calls to step a block of rows by one generation.

use super::logic::Bits;
use super::netlist::{Operator, Wire};
use super::position_logic::OddCoordinates;
use super::rule_logic::{Circuit, RuleLogic};
use super::wgsl::FunctionBody;
use crate::cells::geometry::Parity;
use crate::rule::Rule;

/// The number of 32-bit words in a texel. The cells are interleaved: cell `n` of a texel is bit `n / 4` of word `n %
/// 4`.
const WORDS: usize = 4;
/// The most values that a step can hold at once within 128 GPU registers, allowing for those that the rest of the
/// shader needs.
const FEW_VALUES: usize = 120;
/// The most values that a step can hold at once within 256 GPU registers, which is the most that any card has.
const MOST_VALUES: usize = 224;

/// The size of the block of cells that one shader invocation holds.
#[derive(Clone, Copy)]
pub(crate) struct BlockSize {
    /// The number of rows, which is even because circuits step two rows at once.
    pub(crate) rows: usize,
    pub(crate) texels: usize,
}

/// The netlist's wires for one row of cells. Each word has a wire for each bit plane of the state, or else for each
/// *signal*, which is a fact about a cell that its neighbours need.
type RowWires<'a, const TERNARY: bool> = Vec<Vec<Wire<'a, String, TERNARY>>>;

/// A rule's logic, prepared for the GPU's block kernel.
pub(crate) struct BlockLogic {
    even: RuleLogic,
    /// The logic for steps from odd generations, if the rule alternates.
    odd: Option<RuleLogic>,
    planes: usize,
    /// The parity of the grid's top-left cell, if the rule reads a cell's position.
    corner: Option<Parity>,
    /// The number of gates that step one word, as a measure of the rule's cost and of the length of its code.
    pub(crate) gates: usize,
    /// Whether stepping even the smallest block at once would need more values than fit in registers. The block is then
    /// one texel wide, and is stepped in a loop, one word at a time. That saves registers, but repeats the work that
    /// neighbouring words would otherwise share.
    pub(crate) is_wordwise: bool,
}

impl BlockLogic {
    /// Prepares a rule's logic, for a grid whose top-left cell has the parity `corner`. Returns `None` for a long range
    /// or a large table, which have no logic.
    pub(crate) fn of(rule: Rule, corner: Parity) -> Option<Self> {
        let logic = |is_odd| RuleLogic::new(rule, is_odd, Circuit::for_shader);
        let (even, planes) = (Self::exists_for(rule).then(|| logic(false))?, rule.planes());
        let (odd, corner) = (rule.alternates().then(|| logic(true)), rule.reads_position().then_some(corner));
        let block = Self { even, odd, planes, corner, gates: 0, is_wordwise: false };
        let (smallest, mut gates, mut is_wordwise) = (BlockSize { rows: 2, texels: 1 }, 0, false);
        // One shader holds both halves of a pair, so the larger half decides its shape.
        for logic in [&block.even].into_iter().chain(&block.odd) {
            let body = FunctionBody::new(false);
            let (order, held) = schedule(&body, &block.next_rows::<false>(&body, logic, smallest, Parity::default()));
            gates = gates.max(order.len() / (smallest.rows * WORDS));
            // The loop over words has one body for all of them, so it cannot tell odd columns from even ones.
            is_wordwise |= held > MOST_VALUES && corner.is_none();
        }
        Some(Self { gates, is_wordwise, ..block })
    }

    pub(crate) fn exists_for(rule: Rule) -> bool {
        RuleLogic::exists_for(rule)
    }

    /// Whether the rule has a separate circuit made of three-input gates. Only Life does; drivers fold any other
    /// circuit into such gates by themselves.
    pub(crate) fn has_ternary_circuit(&self) -> bool {
        matches!(self.even, RuleLogic::Sliced { circuit: Circuit::Life, .. })
    }

    /// The number of bits for each cell of its top or bottom row that a block passes to the block above or below. It
    /// passes either the cell's state or its signals (the facts about it that its neighbours need), whichever has fewer
    /// bits.
    pub(crate) fn edge_bits(&self) -> usize {
        self.even.signal_count(self.planes).min(self.planes)
    }

    fn passes_signals(&self) -> bool {
        self.edge_bits() == self.even.signal_count(self.planes)
    }

    /// Writes the WGSL declarations of `Edge`, `edge_of`, `step_even` and `step_odd`.
    pub(crate) fn source<const TERNARY: bool>(&self, size: BlockSize) -> String {
        let step = |logic| match self.corner {
            // A block may start in any row. The blocks of a stack all have the same parity, so a branch costs less than
            // gates that would choose between the two cases.
            Some(corner) => {
                let [even, odd] = [0, 1].map(|top| self.step_body::<TERNARY>(logic, size, corner.moved_by(0, top)));
                format!("    if has_odd_top {{\n{odd}    }} else {{\n{even}    }}\n")
            }
            None if self.is_wordwise => self.wordwise_body::<TERNARY>(logic, size.rows),
            None => self.step_body::<TERNARY>(logic, size, Parity::default()),
        };
        format!(
            "alias Edge = array<Window, {}>;\n\n\
             fn edge_of(row: Row) -> Edge {{\n    var edge: Edge;\n{}    return edge;\n}}\n\n\
             fn step_even(edges: array<Edge, 2>) {{\n{}}}\n\nfn step_odd(edges: array<Edge, 2>) {{\n{}}}\n",
            self.edge_bits(),
            self.edge_body(size),
            step(&self.even),
            self.odd.as_ref().map(step).unwrap_or_default()
        )
    }

    fn edge_body(&self, size: BlockSize) -> String {
        let body = FunctionBody::new(false);
        let mut row = inputs::<false>(&body, "row", self.planes, size);
        if self.passes_signals() {
            row = row.iter().map(|planes| self.even.signals(planes)).collect();
        }
        body.declarations(body.needed_for(row.iter().flatten().map(|wire| wire.gate))) + &assignments("edge", &row)
    }

    fn step_body<const TERNARY: bool>(&self, logic: &RuleLogic, size: BlockSize, corner: Parity) -> String {
        let body = FunctionBody::new(false);
        let next = self.next_rows::<TERNARY>(&body, logic, size, corner);
        let stores = (0..).zip(&next).map(|(nth, row): (u32, _)| assignments(&format!("block[{nth}]"), row));
        body.declarations(schedule(&body, &next).0) + &stores.collect::<String>()
    }

    /// Writes the body of a step that loops over a texel's words, for a rule that [`Self::is_wordwise`].
    ///
    /// Each plane of each row rotates through a ring of six words, whose first three are the current word and its
    /// neighbours. Results enter at the other end of the ring, so they need no further registers.
    fn wordwise_body<const TERNARY: bool>(&self, logic: &RuleLogic, rows: usize) -> String {
        let (body, is_edge) = (FunctionBody::new(false), |row: usize| row == 0 || row > rows);
        let width = |row| if is_edge(row) { self.edge_bits() } else { self.planes };
        let cell = |row: usize, column: usize| -> Vec<Wire<String, TERNARY>> {
            let [name, word] = [["west", ""], ["ring", ".x"], ["ring", ".y"]][column];
            (0..width(row)).map(|plane| body.input(format!("{name}{row}_{plane}{word}"))).collect()
        };
        // Record the inputs in the order in which the logic combines them: row by row, and west, east, centre.
        // `by_last_input` orders the gates to match, so the values worked out from one cell can be dropped before the
        // next cell's are made.
        (0..rows + 2).for_each(|row| drop([0, 2, 1].map(|column| cell(row, column))));
        let signals = |row, column| match is_edge(row) && self.passes_signals() {
            true => cell(row, column),
            false => logic.signals(&cell(row, column)),
        };
        let mut next = Vec::new();
        for top in (0..rows).step_by(2) {
            let mut cells = [1, 2].map(|down| cell(top + down, 1));
            let around = [0, 1, 2, 3].map(|down| (0..3).map(|column| signals(top + down, column)).collect());
            logic.step_pair(&around, odd_coordinates(cells[0][0], Parity::default()), &mut cells);
            next.extend(cells);
        }
        let gates = body.declarations(body.by_last_input(next.iter().flatten().map(|wire| wire.gate)));
        let (mut before, mut turn, mut after) = (String::new(), String::new(), String::new());
        for (row, plane) in (0..rows + 2).flat_map(|row| (0..width(row)).map(move |plane| (row, plane))) {
            let [west, ring, east] = ["west", "ring", "east"].map(|name| format!("{name}{row}_{plane}"));
            let held = if is_edge(row) { format!("edges[{}]", row.min(1)) } else { format!("block[{}]", row - 1) };
            before += &format!(
                "    var {ring} = {held}[{plane}][0]; var {west} = {ring}.w << 1u; var {east} = {ring}.x >> 1u;\n"
            );
            turn += &format!("    {west} = {ring}.x; {ring} = vec4({ring}.yzw, {east});\n");
            if !is_edge(row) {
                turn += &format!("    {east} = v{};\n", next[row - 1][plane].gate);
                after += &format!("    {held}[{plane}][0] = vec4({ring}.yzw, {east});\n");
            }
        }
        format!("{before}    for (var word = 0u; word < {WORDS}u; word++) {{\n{gates}{turn}    }}\n{after}")
    }

    /// Records one generation of a block in `body`, and returns the wires of each row's new planes. `corner` is the
    /// parity of the block's top-left cell.
    fn next_rows<'a, const TERNARY: bool>(
        &self,
        body: &'a FunctionBody,
        logic: &RuleLogic,
        size: BlockSize,
        corner: Parity,
    ) -> Vec<RowWires<'a, TERNARY>> {
        let signals_of = |row: &RowWires<'a, TERNARY>| row.iter().map(|planes| logic.signals(planes)).collect();
        let edge = |nth: usize| {
            let edge = inputs(body, &format!("edges[{nth}]"), self.edge_bits(), size);
            if self.passes_signals() { edge } else { signals_of(&edge) }
        };
        let mut rows: Vec<_> =
            (0..size.rows).map(|row| inputs(body, &format!("block[{row}]"), self.planes, size)).collect();
        let signals: Vec<RowWires<TERNARY>> =
            [edge(0)].into_iter().chain(rows.iter().map(signals_of)).chain([edge(1)]).collect();
        for (top, word) in
            (0..size.rows).step_by(2).flat_map(|top| (0..size.texels * WORDS).map(move |word| (top, word)))
        {
            let row = |down: usize| logic.columns().map(|across| beside(&signals[top + down], word, across)).collect();
            let around = std::array::from_fn(row);
            let mut cells = [0, 1].map(|down| rows[top + down][word].clone());
            logic.step_pair(&around, odd_coordinates(cells[0][0], corner.moved_by(word as i64, 0)), &mut cells);
            [rows[top][word], rows[top + 1][word]] = cells;
        }
        rows
    }
}

/// Chooses an order for a block's gates, and returns it with the most values that it holds at once. The order matters
/// because drivers mostly keep it. Finishing one pair of rows before the next needs the fewest copies between
/// registers. But if that holds too many values, and going down each column of words holds fewer, the latter is chosen.
fn schedule<const TERNARY: bool>(body: &FunctionBody, next: &[RowWires<TERNARY>]) -> (Vec<usize>, usize) {
    let order_by = |key: fn(usize, usize) -> (usize, usize)| {
        let mut places: Vec<_> =
            (0..next.len()).flat_map(|row| (0..next[0].len()).map(move |word| (row, word))).collect();
        places.sort_by_key(|&(row, word)| key(row / 2, word));
        let outputs: Vec<_> =
            places.into_iter().flat_map(|(row, word)| &next[row][word]).map(|wire| wire.gate).collect();
        let order = body.needed_for(outputs.iter().copied());
        let held = body.peak_live_values(&order, &outputs);
        (order, held)
    };
    let (along, down) = (order_by(|pair, word| (pair, word)), order_by(|pair, word| (word, pair)));
    if along.1 <= down.1.max(FEW_VALUES) { along } else { down }
}

/// Makes input wires for the WGSL array `name`, which has `count` elements of the shader's type `Window`.
fn inputs<'a, const TERNARY: bool>(
    body: &'a FunctionBody,
    name: &str,
    count: usize,
    size: BlockSize,
) -> RowWires<'a, TERNARY> {
    let input = |nth: usize, word: usize| body.input(format!("{name}[{nth}][{}][{}]", word / WORDS, word % WORDS));
    (0..size.texels * WORDS).map(|word| (0..count).map(|nth| input(nth, word)).collect()).collect()
}

/// Writes the statements that store a row's wires in the WGSL array `name`, laid out as [`inputs`] reads it.
fn assignments<const TERNARY: bool>(name: &str, row: &RowWires<TERNARY>) -> String {
    let mut statements = String::new();
    for (texel, words) in row.chunks(WORDS).enumerate() {
        for nth in 0..words[0].len() {
            let names: Vec<_> = words.iter().map(|wires| format!("v{}", wires[nth].gate)).collect();
            statements += &format!("    {name}[{nth}][{texel}] = vec4({});\n", names.join(", "));
        }
    }
    statements
}

/// Returns constants for a word all of whose cells have this parity. `any` only supplies the netlist.
fn odd_coordinates<B: Bits>(any: B, parity: Parity) -> OddCoordinates<B> {
    OddCoordinates { x: any.constant(parity.x), y: any.constant(parity.y) }
}

/// Returns the signals (the facts about a cell that its neighbours need) of the cells that lie `across` columns to the
/// right of a word's cells. Cells are interleaved over a texel's words, so those are usually just another word's.
/// Beyond either end of a texel they are the words at its other end, shifted by one bit, with the missing bit taken
/// from the adjacent texel.
fn beside<'a, const TERNARY: bool>(
    row: &RowWires<'a, TERNARY>,
    word: usize,
    across: isize,
) -> Vec<Wire<'a, String, TERNARY>> {
    let shifted = |wire: Wire<'a, String, TERNARY>, bits: i8| wire.apply(Operator::Shift(bits), &[wire]);
    let nth = (word % WORDS) as isize + across;
    let (own, sign) =
        (word - word % WORDS + nth.rem_euclid(WORDS as isize) as usize, -nth.div_euclid(WORDS as isize) as i8);
    if sign == 0 {
        return row[own].clone();
    }
    let carries = word.checked_add_signed(across).and_then(|adjacent| row.get(adjacent));
    let join = |(nth, &wire)| {
        let carry = carries.map(|carries: &Vec<_>| shifted(carries[nth], -31 * sign));
        carry.into_iter().fold(shifted(wire, sign), Bits::or)
    };
    row[own].iter().enumerate().map(join).collect()
}
