//! Machine code, and the one place where Rust calls it and is called by it.
//!
//! The code masks every address, so whatever the rules or the optimiser get wrong, it stays within the cells.

mod arithmetic;
mod emit;

use std::sync::Mutex;

use bivouac_dice::Generator;
use bivouac_engine::{FUEL, Keep, Machine, Roll, Stop};
use bivouac_rules::program::Op;
use cranelift_jit::JITModule;

use crate::optimise::column::Column;
use crate::optimise::graph::{Graph, Work};
use crate::{Entry, Plan};

/// The cells that machine code has for records: a power of two. A run that needs more is replayed.
const ROOM: usize = 1 << 20;
/// The most arguments of an entry, and operands of a chore.
const MAX_PASSED: usize = 64;

/// Takes the cells, the context and fuel, and gives the fuel that is left: less than 0 if it quit.
type Door = unsafe extern "C" fn(*mut i64, *mut Context, i64) -> i64;

pub struct Code {
    doors: Vec<(Door, usize)>,
    chores: Vec<Op>,
    /// Arrays that the code reads by their addresses.
    columns: Vec<Column>,
    /// How far past a record's address the code reads and writes.
    reach: usize,
    /// Owns the memory behind `doors`. It is touched only to free that.
    module: Mutex<Option<JITModule>>,
}

/// What a run works on.
#[repr(C)]
pub struct Context<'p, 'r> {
    /// Values on their way to or from machine code. A result comes first.
    passed: [i64; MAX_PASSED],
    pub dice: Generator,
    pub machine: Machine<'r>,
    /// Present if the cells were laid out for it, which they are until the machine runs by itself.
    code: Option<&'p Code>,
    stop: Option<Stop>,
}

impl Code {
    /// `None` if this platform or these rules are not for it.
    pub fn compile(plan: &Plan) -> Option<Self> {
        let isa = emit::host().filter(|_| plan.start.memory.cells.len() < ROOM / 2)?;
        let graph = crate::optimise::optimise(plan)?;
        let module =
            JITModule::new(cranelift_jit::JITBuilder::with_isa(isa, cranelift_module::default_libcall_names()));
        let (reach, module) = (reach(&graph), Mutex::new(Some(module)));
        let mut code = Self { doors: Vec::new(), chores: Vec::new(), columns: Vec::new(), reach, module };
        let addresses = emit::all(&graph, code.module.get_mut().ok()?.as_mut()?)?;
        for (address, entry) in addresses.into_iter().zip(&graph.routines) {
            // SAFETY: `emit::all` gives finished functions with this signature, in the platform's convention.
            code.doors.push((unsafe { std::mem::transmute::<*const u8, Door>(address) }, entry.parameters as usize));
        }
        (code.chores, code.columns) = (graph.chores, graph.columns);
        Some(code)
    }
}

fn reach(graph: &Graph) -> usize {
    let steps = graph.routines.iter().flat_map(|routine| &routine.blocks).flat_map(|block| &block.steps);
    let cells = steps.map(|step| if let Work::Load(cell) | Work::Store(cell) = step.work { cell } else { 0 });
    cells.max().unwrap_or(0) as usize + 1
}

impl Drop for Code {
    fn drop(&mut self) {
        if let Some(module) = self.module.get_mut().ok().and_then(Option::take) {
            // SAFETY: the doors go with `self`, and every context that could be running one borrows it.
            unsafe { module.free_memory() }
        }
    }
}

impl<'p, 'r> Context<'p, 'r> {
    pub fn new(start: &Machine<'r>, code: Option<&'p Code>) -> Self {
        let mut machine = start.clone();
        if let Some(code) = code {
            // The system hands out zeroed pages only as they are touched, so the room costs nothing until it is used.
            machine.memory.cells = vec![0; ROOM + code.reach];
            machine.memory.restore(&start.memory);
        }
        Self { passed: [0; MAX_PASSED], dice: Generator::new(0, 0), machine, code, stop: None }
    }

    /// `None` if the call met something that only the interpreter can tell of.
    #[inline]
    pub fn call(&mut self, entry: Entry, args: &[i64]) -> Option<Result<i64, Stop>> {
        let code = self.code.filter(|code| self.machine.memory.cells.capacity() == ROOM + code.reach)?;
        let (door, parameters) = code.doors[entry.0];
        for (place, passed) in self.passed[..parameters].iter_mut().enumerate() {
            *passed = args.get(place).copied().unwrap_or(0);
        }
        // SAFETY: the cells are still those that `new` zeroed, with room for any masked address and offset.
        // They stay in place during the call, since `chore` never lets them outgrow that room.
        let fuel = unsafe { door(self.machine.memory.cells.as_mut_ptr(), std::ptr::from_mut(self).cast(), FUEL) };
        if fuel >= 0 { Some(Ok(self.passed[0])) } else { self.stop.take().map(Err) }
    }
}

/// What the faces that count come to. The numbers are within a roll's limits.
#[inline]
pub fn natural(dice: &mut Generator, count: u32, sides: u32, keep: Keep) -> i64 {
    let roll = Roll { count, sides, keep, plus: 0, dc: None, real: false };
    if sides == 0 { 0 } else { roll.natural((0..count).map(|_| dice.face(sides))) }
}

extern "C" fn roll(context: &mut Context, count: i64, sides: i64, keep: i64) -> i64 {
    match count {
        1 => face(context, sides),
        _ => natural(&mut context.dice, count as u32, sides as u32, Keep::of_row(keep)),
    }
}

/// Most rolls are of one die.
extern "C" fn face(context: &mut Context, sides: i64) -> i64 {
    if sides == 0 { 0 } else { context.dice.face(sides as u32).into() }
}

/// Gives the fuel that it took, which is more than there is if the call is to end.
extern "C" fn chore(context: &mut Context, chore: usize, operands: usize) -> i64 {
    let (machine, Some(code)) = (&mut context.machine, context.code) else { return 2 * FUEL };
    let op = &code.chores[chore];
    if let Op::Append { layout, .. } = *op
        && machine.memory.cells.len() + machine.memory.program.layouts[layout as usize].size as usize > ROOM
    {
        return 2 * FUEL;
    }
    machine.frames.clear();
    machine.registers.clear();
    machine.registers.extend(&context.passed[..operands.max(1)]);
    let fuel = machine.perform(op).map_err(|stop| context.stop = Some(stop));
    context.passed[0] = machine.registers[0];
    fuel.unwrap_or(2 * FUEL)
}
