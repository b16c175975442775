//! Writes a sweep's steps as x86-64 instructions.
//!
//! The constants come first, followed by a System V function of six arguments: the cells, the blocked cells, the number
//! of iterations, the scratch space, and the start and the stride of a column of memory that a wide strip prefetches.

use iced_x86::{Code, Encoder, IcedError, Instruction, MemoryOperand, Register};

use super::registers::{Allocation, Location, MachineStep};
use crate::circuit::netlist::Operator;
use crate::circuit::sweep::pair::{SweepShape, VectorPlace};
use crate::circuit::sweep::row_layout::RowLayout;

const CELLS: Register = Register::RDI;
const BLOCKED: Register = Register::RSI;
const ITERATIONS: Register = Register::RDX;
const SCRATCH: Register = Register::RCX;
const AHEAD: Register = Register::R8;
const AHEAD_STRIDE: Register = Register::R9;

pub(super) fn encode(allocation: &Allocation, shape: SweepShape) -> Result<Vec<u8>, IcedError> {
    let (constants, mut encoder): (&[u8], _) = (bytemuck::cast_slice(&allocation.constants), Encoder::new(64));
    encoder.set_buffer(constants.to_vec());
    let mut assembler = Assembler { encoder, length: constants.len() as u64, vector_bytes: 8 * shape.lanes };
    let [before, iteration] = &allocation.steps;
    before.iter().try_for_each(|step| assembler.step(step))?;
    let start = assembler.length;
    iteration.iter().try_for_each(|step| assembler.step(step))?;
    let pair_bytes = |vectors: usize| (2 * vectors * 8 * shape.lanes) as i32;
    assembler.add(Instruction::with2(Code::Add_rm64_imm32, CELLS, pair_bytes(shape.row_vectors()))?)?;
    if shape.is_masked {
        assembler.add(Instruction::with2(Code::Add_rm64_imm32, BLOCKED, pair_bytes(shape.layout.vectors()))?)?;
    }
    if shape.layout == RowLayout::WideStrip {
        let below = |rows: u32| MemoryOperand::with_base_index_scale(AHEAD, AHEAD_STRIDE, rows);
        assembler.add(Instruction::with1(Code::Prefetcht1_m8, MemoryOperand::with_base(AHEAD))?)?;
        assembler.add(Instruction::with1(Code::Prefetcht1_m8, below(1))?)?;
        assembler.add(Instruction::with2(Code::Lea_r64_m, AHEAD, below(2))?)?;
    }
    assembler.add(Instruction::with1(Code::Dec_rm64, ITERATIONS)?)?;
    assembler.add(Instruction::with_branch(Code::Jne_rel32_64, start)?)?;
    assembler.add(Instruction::with(Code::VEX_Vzeroupper))?;
    assembler.add(Instruction::with(Code::Retnq))?;
    Ok(assembler.encoder.take_buffer())
}

#[derive(Clone, Copy)]
enum Operand {
    Register(Register),
    Memory(MemoryOperand),
}

struct Assembler {
    encoder: Encoder,
    length: u64,
    vector_bytes: usize,
}

impl Assembler {
    fn add(&mut self, instruction: Instruction) -> Result<(), IcedError> {
        self.encoder.encode(&instruction, self.length).map(|bytes| self.length += bytes as u64)
    }

    fn is_avx2(&self) -> bool {
        self.vector_bytes == 32
    }

    /// Picks the AVX2 or the AVX-512 form of an instruction, according to the width of the vectors.
    fn either(&self, avx2: Code, avx512: Code) -> Code {
        if self.is_avx2() { avx2 } else { avx512 }
    }

    fn operand(&self, location: Location) -> Operand {
        let (base, bytes) = match location {
            Location::Register(number) => {
                return Operand::Register(if self.is_avx2() { Register::YMM0 } else { Register::ZMM0 } + number as u32);
            }
            Location::Cells(vector) => (CELLS, vector * self.vector_bytes),
            Location::Blocked(vector) => (BLOCKED, vector * self.vector_bytes),
            Location::Scratch(vector) => (SCRATCH, vector * self.vector_bytes),
            Location::Constant(nth) => (Register::RIP, nth * size_of::<[u64; 8]>()),
        };
        Operand::Memory(MemoryOperand::with_base_displ(base, bytes as i64))
    }

    fn register(&self, location: Location) -> Register {
        if let Operand::Register(register) = self.operand(location) { register } else { Register::None }
    }

    fn step(&mut self, step: &MachineStep) -> Result<(), IcedError> {
        let load = self.either(Code::VEX_Vmovups_ymm_ymmm256, Code::EVEX_Vmovups_zmm_k1z_zmmm512);
        let store = self.either(Code::VEX_Vmovups_ymmm256_ymm, Code::EVEX_Vmovups_zmmm512_k1z_zmm);
        let instruction = match *step {
            MachineStep::Move(to, from) => match (self.operand(to), self.operand(from)) {
                (Operand::Register(to), Operand::Register(from)) => Instruction::with2(load, to, from),
                (Operand::Register(to), Operand::Memory(from)) => Instruction::with2(load, to, from),
                (Operand::Memory(to), _) => Instruction::with2(store, to, self.register(from)),
            },
            MachineStep::Compute(operator, to, ref from) => {
                self.compute(operator, self.register(Location::Register(to)), from)
            }
        };
        self.add(instruction?)
    }

    fn compute(
        &self,
        operator: Operator<VectorPlace>,
        to: Register,
        from: &[Location],
    ) -> Result<Instruction, IcedError> {
        let (first, last) = (self.register(from[0]), self.operand(from[from.len() - 1]));
        let plain = |avx2: Code, avx512: Code| match last {
            Operand::Register(last) => Instruction::with3(self.either(avx2, avx512), to, first, last),
            Operand::Memory(last) => Instruction::with3(self.either(avx2, avx512), to, first, last),
        };
        let with_byte = |code: Code, first: Register, byte: u8| match last {
            Operand::Register(last) => Instruction::with4(code, to, first, last, u32::from(byte)),
            Operand::Memory(last) => Instruction::with4(code, to, first, last, u32::from(byte)),
        };
        let of_one = |code: Code, byte: u8| Instruction::with3(code, to, first, u32::from(byte));
        match operator {
            Operator::And => plain(Code::VEX_Vpand_ymm_ymm_ymmm256, Code::EVEX_Vpandq_zmm_k1z_zmm_zmmm512b64),
            Operator::Or => plain(Code::VEX_Vpor_ymm_ymm_ymmm256, Code::EVEX_Vporq_zmm_k1z_zmm_zmmm512b64),
            Operator::Xor => plain(Code::VEX_Vpxor_ymm_ymm_ymmm256, Code::EVEX_Vpxorq_zmm_k1z_zmm_zmmm512b64),
            Operator::NotAnd => plain(Code::VEX_Vpandn_ymm_ymm_ymmm256, Code::EVEX_Vpandnq_zmm_k1z_zmm_zmmm512b64),
            Operator::Table(table) => {
                with_byte(Code::EVEX_Vpternlogq_zmm_k1z_zmm_zmmm512b64_imm8, self.register(from[1]), table)
            }
            // A shift by one is written as an addition, because more of the processor's units can add than can shift.
            Operator::Shift(1) => plain(Code::VEX_Vpaddq_ymm_ymm_ymmm256, Code::EVEX_Vpaddq_zmm_k1z_zmm_zmmm512b64),
            Operator::Shift(bits @ 0..) => of_one(
                self.either(Code::VEX_Vpsllq_ymm_ymm_imm8, Code::EVEX_Vpsllq_zmm_k1z_zmmm512b64_imm8),
                bits as u8,
            ),
            Operator::Shift(bits) => of_one(
                self.either(Code::VEX_Vpsrlq_ymm_ymm_imm8, Code::EVEX_Vpsrlq_zmm_k1z_zmmm512b64_imm8),
                bits.unsigned_abs(),
            ),
            Operator::Funnel(bits @ 0..) => {
                with_byte(Code::EVEX_Vpshldq_zmm_k1z_zmm_zmmm512b64_imm8, first, bits as u8)
            }
            Operator::Funnel(bits) => {
                with_byte(Code::EVEX_Vpshrdq_zmm_k1z_zmm_zmmm512b64_imm8, first, bits.unsigned_abs())
            }
            Operator::ShiftEach { is_up: true } => {
                plain(Code::VEX_Vpsllvq_ymm_ymm_ymmm256, Code::EVEX_Vpsllvq_zmm_k1z_zmm_zmmm512b64)
            }
            Operator::ShiftEach { is_up: false } => {
                plain(Code::VEX_Vpsrlvq_ymm_ymm_ymmm256, Code::EVEX_Vpsrlvq_zmm_k1z_zmm_zmmm512b64)
            }
            Operator::RotateLanes { is_up } if self.is_avx2() => {
                of_one(Code::VEX_Vpermq_ymm_ymmm256_imm8, if is_up { 0b10_01_00_11 } else { 0b00_11_10_01 })
            }
            Operator::RotateLanes { is_up } => {
                with_byte(Code::EVEX_Valignq_zmm_k1z_zmm_zmmm512b64_imm8, first, if is_up { 7 } else { 1 })
            }
            Operator::Input(_) | Operator::Constant(_) | Operator::Counts(_) => unreachable!("these are in memory"),
        }
    }
}
