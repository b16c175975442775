//! Schedules a sweep's gates and stores, and allocates registers to their values.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::pipeline::Pipeline;
use super::ternary::{INPUT_TABLES, composed};
use crate::circuit::netlist::{Netlist, Operator};
use crate::circuit::sweep::pair::VectorPlace;

/// The place of a value while a sweep runs. Offsets in memory are counted in vectors.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Location {
    Register(usize),
    Cells(usize),
    Blocked(usize),
    Scratch(usize),
    Constant(usize),
}

pub(super) enum MachineStep {
    /// Copies the second location to the first. At least one of them is a register.
    Move(Location, Location),
    /// Applies an operator to some inputs, with the result in the numbered register. Only the last input may be in
    /// memory. For `Operator::Table`, the instruction overwrites its first input, which must already be in the result's
    /// register.
    Compute(Operator<VectorPlace>, usize, Vec<Location>),
}

/// A sweep's steps, with a location for every value, ready to be encoded.
pub(super) struct Allocation {
    /// The steps before the loop, and those of each iteration.
    pub(super) steps: [Vec<MachineStep>; 2],
    pub(super) constants: Vec<[u64; 8]>,
    pub(super) scratch_vectors: usize,
}

impl Allocation {
    pub(super) fn new(Pipeline { netlist, stores }: &Pipeline, registers: usize) -> Self {
        /// The fewest registers that are left for the gates. The others may hold values that are kept between
        /// iterations.
        const LEAST_FREE: usize = 12;
        let pinned = stores[0].len().min(registers - LEAST_FREE);
        let home = |nth: usize| match nth.checked_sub(pinned) {
            None => Location::Register(registers - 1 - nth),
            Some(vector) => Location::Scratch(vector),
        };
        let mut allocator = RegisterAllocator {
            netlist,
            kept: stores[0].iter().enumerate().map(|(nth, &(place, _))| (place, home(nth))).collect(),
            holders: vec![None; registers - pinned],
            homes: Vec::new(),
            uses: Vec::new(),
            steps: Vec::new(),
            constants: Vec::new(),
            free_scratch: Vec::new(),
            scratch_vectors: stores[0].len() - pinned,
        };
        let steps = stores.each_ref().map(|stores| allocator.run(&schedule(netlist, stores)));
        Self { steps, constants: allocator.constants, scratch_vectors: allocator.scratch_vectors }
    }
}

/// One step of a schedule. `(gate, None)` computes the gate, and `(gate, Some(place))` stores its value at that place.
type Scheduled = (usize, Option<VectorPlace>);

/// Puts gates and stores in order. A store comes as soon as its gate is known and the value that it overwrites has been
/// read for the last time.
fn schedule(netlist: &Netlist<VectorPlace>, stores: &[(VectorPlace, usize)]) -> Vec<Scheduled> {
    let order = netlist.needed_for(stores.iter().map(|&(_, gate)| gate));
    let (mut position, mut last_read) = (vec![0; netlist.len()], FxHashMap::default());
    let mut scheduled = Vec::new();
    for (at, &gate) in order.iter().enumerate().filter(|&(_, &gate)| !netlist.gate(gate).inputs().is_empty()) {
        position[gate] = at;
        scheduled.push((at, (gate, None)));
        for &input in netlist.gate(gate).inputs() {
            if let Operator::Input(place) = netlist.gate(input).operator {
                last_read.insert(place, at);
            }
        }
    }
    for &(place, gate) in stores {
        scheduled.push((position[gate].max(last_read.get(&place).copied().unwrap_or(0)), (gate, Some(place))));
    }
    scheduled.sort_by_key(|&(at, _)| at);
    scheduled.into_iter().map(|(_, step)| step).collect()
}

struct RegisterAllocator<'a> {
    netlist: &'a Netlist<VectorPlace>,
    /// The fixed location of each value that is kept between iterations.
    kept: FxHashMap<VectorPlace, Location>,
    /// For each register, the gate whose value it holds.
    holders: Vec<Option<usize>>,
    /// For each gate, where its value can be found when no register in `holders` has it: in memory, or in a register
    /// that is set aside for a value kept between iterations.
    homes: Vec<Option<Location>>,
    /// For each gate, the positions in the schedule at which it will still be read.
    uses: Vec<VecDeque<usize>>,
    steps: Vec<MachineStep>,
    constants: Vec<[u64; 8]>,
    free_scratch: Vec<usize>,
    scratch_vectors: usize,
}

impl RegisterAllocator<'_> {
    fn run(&mut self, scheduled: &[Scheduled]) -> Vec<MachineStep> {
        (self.homes, self.uses) = (vec![None; self.netlist.len()], vec![VecDeque::new(); self.netlist.len()]);
        for (at, &(gate, place)) in scheduled.iter().enumerate() {
            for input in if place.is_some() { vec![gate] } else { self.netlist.gate(gate).inputs().to_vec() } {
                self.uses[input].push_back(at);
                self.homes[input] = self.first_home(input);
            }
        }
        for &(gate, place) in scheduled {
            match place {
                Some(place) => {
                    let from = self.in_register(gate, &[gate]);
                    self.steps.push(MachineStep::Move(self.location_of(place), from));
                    self.release(&[gate]);
                }
                None => self.compute(gate),
            }
        }
        std::mem::take(&mut self.steps)
    }

    fn location_of(&self, place: VectorPlace) -> Location {
        match place {
            VectorPlace::Cells(vector) => Location::Cells(vector),
            VectorPlace::Blocked(vector) => Location::Blocked(vector),
            VectorPlace::Kept(_) => self.kept[&place],
        }
    }

    /// The location that an input or a constant has from the start. Returns `None` for a gate that must be computed.
    fn first_home(&mut self, gate: usize) -> Option<Location> {
        let lanes = match self.netlist.gate(gate).operator {
            Operator::Input(place) => return Some(self.location_of(place)),
            Operator::Constant(word) => [word; 8],
            Operator::Counts(counts) => counts.map(u64::from),
            _ => return None,
        };
        if !self.constants.contains(&lanes) {
            self.constants.push(lanes);
        }
        self.constants.iter().position(|known| *known == lanes).map(Location::Constant)
    }

    fn compute(&mut self, index: usize) {
        let gate = self.netlist.gate(index);
        let (mut operator, mut order) = (gate.operator, Vec::from_iter(0..gate.inputs().len()));
        if matches!(operator, Operator::And | Operator::Or | Operator::Xor | Operator::Table(_)) {
            // The inputs may come in any order. Put first one in a register that is not needed again, because the
            // instruction may overwrite it. Put last the one in memory with the fewest further uses, because the last
            // input can be read without loading it.
            order.sort_by_key(|&nth| match (self.find(gate.inputs()[nth]), self.uses[gate.inputs()[nth]].len()) {
                (Location::Register(register), uses) => usize::from(uses > 1 || register >= self.holders.len()),
                (_, uses) => usize::MAX - uses,
            });
        }
        if let Operator::Table(table) = &mut operator {
            let table_of = |nth| order.iter().position(|&moved| moved == nth).map_or(0, |at| INPUT_TABLES[at]);
            *table = composed(*table, [0, 1, 2].map(table_of));
        }
        let inputs: Vec<_> = order.iter().map(|&nth| gate.inputs()[nth]).collect();
        let mut from = Vec::new();
        for (nth, &input) in inputs.iter().enumerate() {
            let may_stay = match operator {
                Operator::Table(_) => nth != 1,
                Operator::Shift(_) | Operator::RotateLanes { .. } => false,
                _ => nth == 1,
            };
            from.push(if may_stay { self.find(input) } else { self.in_register(input, &inputs) });
        }
        let to = if let Operator::Table(_) = operator {
            let is_last_use = self.uses[inputs[0]].len() == 1;
            let to = match from[0] {
                Location::Register(register) if is_last_use && register < self.holders.len() => register,
                first => {
                    let to = self.free_register(&inputs);
                    self.steps.push(MachineStep::Move(Location::Register(to), first));
                    to
                }
            };
            self.release(&inputs);
            to
        } else {
            let frees_register = |&input: &usize| self.uses[input].len() == 1 && self.holders.contains(&Some(input));
            // If the result needs a register to be spilled, spill it before releasing the inputs. Otherwise the spill
            // could overwrite the scratch space of an input that this gate has yet to read.
            if !inputs.iter().any(frees_register) {
                self.free_register(&inputs);
            }
            self.release(&inputs);
            self.free_register(&inputs)
        };
        self.holders[to] = Some(index);
        self.steps.push(MachineStep::Compute(operator, to, from));
    }

    fn find(&self, gate: usize) -> Location {
        let register = self.holders.iter().position(|&holder| holder == Some(gate));
        register.map(Location::Register).or(self.homes[gate]).expect("a gate comes before those that read it")
    }

    /// Loads a gate's value into a register if it is in none, without evicting the gates `in_use`.
    fn in_register(&mut self, gate: usize, in_use: &[usize]) -> Location {
        let from = self.find(gate);
        if let Location::Register(_) = from {
            return from;
        }
        let register = self.free_register(in_use);
        self.holders[register] = Some(gate);
        self.steps.push(MachineStep::Move(Location::Register(register), from));
        Location::Register(register)
    }

    /// Returns a free register. If there is none, the value whose next use is furthest off is spilled.
    fn free_register(&mut self, in_use: &[usize]) -> usize {
        let next_use = |&register: &usize| match self.holders[register] {
            None => usize::MAX,
            Some(gate) if in_use.contains(&gate) => 0,
            Some(gate) => self.uses[gate][0],
        };
        let register = (0..self.holders.len()).rev().max_by_key(next_use).unwrap_or(0);
        if let Some(gate) = self.holders[register].take().filter(|&gate| self.homes[gate].is_none()) {
            let vector = self.free_scratch.pop().unwrap_or(self.scratch_vectors);
            self.scratch_vectors = self.scratch_vectors.max(vector + 1);
            self.homes[gate] = Some(Location::Scratch(vector));
            self.steps.push(MachineStep::Move(Location::Scratch(vector), Location::Register(register)));
        }
        register
    }

    /// Records that a step has read some gates, and frees the registers and scratch space of those that are not read
    /// again.
    fn release(&mut self, gates: &[usize]) {
        for &gate in gates {
            self.uses[gate].pop_front();
            if self.uses[gate].is_empty() {
                self.holders.iter_mut().for_each(|holder| _ = holder.take_if(|held| *held == gate));
                if let (Some(Location::Scratch(vector)), [_, ..]) = (self.homes[gate], self.netlist.gate(gate).inputs())
                {
                    self.free_scratch.push(vector);
                }
            }
        }
    }
}
