//! Routines to machine code, by way of Cranelift.
//!
//! A routine takes the cells, the context, its fuel, the depth of calls and its parameters. It gives the fuel that
//! is left, which is less than 0 if it quit, and its result.

use std::collections::HashMap;

use bivouac_engine::MAX_CALLS;
use bivouac_rules::program::Operand;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self, AbiParam, InstBuilder, JumpTableData, MemFlagsData, Signature, Value};
use cranelift_codegen::isa::{CallConv, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use cranelift_jit::JITModule;
use cranelift_module::{FuncId, Linkage, Module};

use super::{MAX_PASSED, ROOM};
use crate::optimise::column::Column;
use crate::optimise::graph::{Exit, Graph, Routine, RoutineId, Step, Work};

/// The most stack for one call, so that the deepest calls fit in a quarter of a thread's usual 2 MiB.
const MAX_FRAME_BYTES: u32 = (512 << 10) / MAX_CALLS as u32;

pub fn host() -> Option<OwnedTargetIsa> {
    let mut flags = settings::builder();
    let verify = if cfg!(debug_assertions) { "true" } else { "false" };
    for (name, value) in [("opt_level", "speed"), ("enable_verifier", verify), ("unwind_info", "false")] {
        flags.set(name, value).ok()?;
    }
    let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
    (isa.pointer_type() == I64).then_some(isa)
}

/// Gives the address of each entry's [door](super::Door).
pub fn all(graph: &Graph, module: &mut JITModule) -> Option<Vec<*const u8>> {
    let inner = |routine: &Routine| signature(CallConv::Tail, 4 + routine.parameters as usize, 2);
    let mut ids = HashMap::new();
    let reachable = graph.reachable();
    for id in &reachable {
        let routine = &graph.routines[*id];
        let steps = routine.blocks.iter().flat_map(|block| &block.steps);
        if steps.map(|step| step.inputs.len()).chain([routine.parameters as usize]).any(|count| count > MAX_PASSED) {
            return None;
        }
        let name = format!("{id}: {}", routine.name.escape_default());
        ids.insert(*id, module.declare_function(&name, Linkage::Local, &inner(routine)).ok()?);
    }
    let (mut context, mut scratch) = (module.make_context(), FunctionBuilderContext::new());
    let mut define = |module: &mut JITModule, id, signature, body: &dyn Fn(&mut Emitter)| {
        module.clear_context(&mut context);
        context.func.signature = signature;
        let mut emitter =
            Emitter::new(FunctionBuilder::new(&mut context.func, &mut scratch), module, &ids, &graph.columns);
        body(&mut emitter);
        emitter.builder.seal_all_blocks();
        emitter.builder.finalize(emitter.module.target_config());
        module.define_function(id, &mut context).ok()?;
        (context.compiled_code()?.buffer.frame_layout()?.frame_to_fp_offset <= MAX_FRAME_BYTES).then_some(())
    };
    for id in &reachable {
        let routine = &graph.routines[*id];
        define(module, ids[id], inner(routine), &|emitter| emitter.routine(routine))?;
    }
    let mut doors = Vec::new();
    for entry in 0..graph.entries {
        let outer = signature(module.isa().default_call_conv(), 3, 1);
        doors.push(module.declare_anonymous_function(&outer).ok()?);
        define(module, doors[entry], outer, &|emitter| emitter.door(entry, graph.routines[entry].parameters))?;
    }
    module.finalize_definitions().ok()?;
    Some(doors.into_iter().map(|door| module.get_finalized_function(door)).collect())
}

fn signature(call_conv: CallConv, takes: usize, gives: usize) -> Signature {
    Signature { params: vec![AbiParam::new(I64); takes], returns: vec![AbiParam::new(I64); gives], call_conv }
}

pub(super) struct Emitter<'e> {
    pub builder: FunctionBuilder<'e>,
    module: &'e mut JITModule,
    ids: &'e HashMap<RoutineId, FuncId>,
    parameters: Vec<Value>,
    cells: Value,
    context: Value,
    fuel: Variable,
    registers: Vec<Variable>,
    quit: ir::Block,
    columns: &'e [Column],
}

impl<'e> Emitter<'e> {
    fn new(
        mut builder: FunctionBuilder<'e>,
        module: &'e mut JITModule,
        ids: &'e HashMap<RoutineId, FuncId>,
        columns: &'e [Column],
    ) -> Self {
        let (first, quit, fuel) = (builder.create_block(), builder.create_block(), builder.declare_var(I64));
        builder.append_block_params_for_function_params(first);
        builder.switch_to_block(first);
        builder.seal_block(first);
        let parameters = builder.block_params(first).to_vec();
        builder.def_var(fuel, parameters[2]);
        let (cells, context) = (parameters[0], parameters[1]);
        Self { builder, module, ids, parameters, cells, context, fuel, registers: Vec::new(), quit, columns }
    }

    fn door(&mut self, entry: RoutineId, parameters: u32) {
        let depth = self.number(0);
        let args: Vec<_> = (0..parameters as usize).map(|place| self.passed(place)).collect();
        let (fuel, result) = self.call(entry, depth, &args);
        self.pass(0, result);
        self.builder.ins().return_(&[fuel]);
    }

    fn routine(&mut self, routine: &Routine) {
        self.registers = (0..routine.registers).map(|_| self.builder.declare_var(I64)).collect();
        for (register, value) in self.registers.iter().zip(&self.parameters[4..]) {
            self.builder.def_var(*register, *value);
        }
        let too_deep = self.test(IntCC::SignedGreaterThan, self.parameters[3], MAX_CALLS as i64 - routine.depth as i64);
        self.quit_if(too_deep);
        // Fuel is taken where a routine or a loop begins, for all the steps that it could take.
        let mut loop_ends = routine.loop_ends();
        loop_ends[0] = Some(routine.blocks.len() - 1);
        let blocks: Vec<_> = routine.blocks.iter().map(|_| self.builder.create_block()).collect();
        self.builder.ins().jump(blocks[0], &[]);
        for (at, block) in routine.blocks.iter().enumerate() {
            self.builder.switch_to_block(blocks[at]);
            if matches!(block.exit, Exit::Quit) {
                self.builder.set_cold_block(blocks[at]);
            }
            if let Some(end) = loop_ends[at] {
                let steps =
                    self.number(routine.blocks[at..=end].iter().map(|block| block.steps.len() as i64 + 1).sum());
                self.burn(steps);
            } else {
                self.builder.ensure_inserted_block();
            }
            for step in &block.steps {
                if let Some((result, to)) = self.step(step).zip(step.to) {
                    self.builder.def_var(self.registers[to as usize], result);
                }
            }
            self.exit(&block.exit, &blocks);
        }
        self.builder.switch_to_block(self.quit);
        self.builder.set_cold_block(self.quit);
        let none_left = self.number(-1);
        self.builder.ins().return_(&[none_left, none_left]);
    }

    fn step(&mut self, step: &Step) -> Option<Value> {
        if let Work::Math(math) = step.work {
            return Some(self.math(math, &step.inputs, step.plain));
        }
        let inputs: Vec<_> = step.inputs.iter().map(|input| self.read(*input)).collect();
        Some(match step.work {
            Work::Move | Work::Math(_) => inputs[0],
            Work::Select => self.builder.ins().select(inputs[0], inputs[1], inputs[2]),
            Work::LookUp(column) => self.look_up(inputs[0], &self.columns[column].values),
            Work::Load(cell) => {
                let record = self.address(inputs[0]);
                self.builder.ins().load(I64, MemFlagsData::trusted(), record, cell as i32 * 8)
            }
            Work::Store(cell) => {
                if !step.plain {
                    let none = self.test(IntCC::Equal, inputs[0], 0);
                    self.quit_if(none);
                }
                let record = self.address(inputs[0]);
                self.builder.ins().store(MemFlagsData::trusted(), inputs[1], record, cell as i32 * 8);
                return None;
            }
            Work::Call { routine, depth } => {
                let deeper = self.number(depth as i64);
                let depth = self.builder.ins().iadd(self.parameters[3], deeper);
                let (fuel, result) = self.call(routine, depth, &inputs);
                self.go_on_with(fuel);
                result
            }
            Work::Roll if step.inputs[0] == Operand::Constant(1) => {
                self.call_rust(super::face as *const (), &inputs[1..2])
            }
            Work::Roll => {
                self.burn(inputs[0]);
                self.call_rust(super::roll as *const (), &inputs)
            }
            Work::Chore { chore, .. } => {
                inputs.iter().enumerate().for_each(|(place, input)| self.pass(place, *input));
                let args = [chore, inputs.len()].map(|number| self.number(number as i64));
                let fuel = self.call_rust(super::chore as *const (), &args);
                self.burn(fuel);
                self.passed(0)
            }
        })
    }

    fn exit(&mut self, exit: &Exit, blocks: &[ir::Block]) {
        match *exit {
            Exit::Jump(target) => self.builder.ins().jump(blocks[target], &[]),
            Exit::Branch(test, [yes, no]) => {
                let test = self.read(test);
                self.builder.ins().brif(test, blocks[yes], &[], blocks[no], &[])
            }
            // A few tests are quicker than a jump through a table.
            Exit::Switch(on, ref targets) if targets.iter().filter(|target| **target != targets[0]).count() <= 3 => {
                let on = self.read(on);
                for (way, target) in (0..).zip(targets).filter(|(_, target)| **target != targets[0]) {
                    let chosen = self.test(IntCC::Equal, on, way);
                    self.jump_if(chosen, blocks[*target]);
                }
                self.builder.ins().jump(blocks[targets[0]], &[])
            }
            Exit::Switch(on, ref targets) => {
                let (on, past) = (self.read(on), self.number(targets.len() as i64));
                let held = self.builder.ins().umin(on, past);
                let index = self.builder.ins().ireduce(I32, held);
                let ways: Vec<_> =
                    targets.iter().map(|to| self.builder.func.dfg.block_call(blocks[*to], &[])).collect();
                let otherwise = self.builder.func.dfg.block_call(blocks[targets[0]], &[]);
                let table = self.builder.create_jump_table(JumpTableData::new(otherwise, &ways));
                self.builder.ins().br_table(index, table)
            }
            Exit::Return(result) => {
                let results = [self.builder.use_var(self.fuel), self.read(result)];
                self.builder.ins().return_(&results)
            }
            Exit::Quit => self.builder.ins().jump(self.quit, &[]),
        };
    }

    fn look_up(&mut self, row: Value, values: &[i64]) -> Value {
        let (zero, three) = (self.number(0), self.number(3));
        let within = self.test(IntCC::UnsignedLessThan, row, values.len() as i64);
        let index = self.builder.ins().select(within, row, zero);
        let (first, offset) = (self.number(values.as_ptr() as i64), self.builder.ins().ishl(index, three));
        let address = self.builder.ins().iadd(first, offset);
        self.builder.ins().load(I64, MemFlagsData::trusted(), address, 0)
    }

    fn address(&mut self, record: Value) -> Value {
        let (mask, three) = (self.number(ROOM as i64 - 1), self.number(3));
        let record = self.builder.ins().band(record, mask);
        let offset = self.builder.ins().ishl(record, three);
        self.builder.ins().iadd(self.cells, offset)
    }

    fn passed(&mut self, place: usize) -> Value {
        self.builder.ins().load(I64, MemFlagsData::trusted(), self.context, place as i32 * 8)
    }

    fn pass(&mut self, place: usize, value: Value) {
        self.builder.ins().store(MemFlagsData::trusted(), value, self.context, place as i32 * 8);
    }

    fn call(&mut self, routine: RoutineId, depth: Value, args: &[Value]) -> (Value, Value) {
        let callee = self.module.declare_func_in_func(self.ids[&routine], self.builder.func);
        let fuel = self.builder.use_var(self.fuel);
        let call = self.builder.ins().call(callee, &[&[self.cells, self.context, fuel, depth], args].concat());
        let results = self.builder.inst_results(call);
        (results[0], results[1])
    }

    /// `function` takes the context and then `args`.
    fn call_rust(&mut self, function: *const (), args: &[Value]) -> Value {
        let signature = signature(self.module.isa().default_call_conv(), 1 + args.len(), 1);
        let (signature, address) = (self.builder.import_signature(signature), self.number(function as i64));
        let call = self.builder.ins().call_indirect(signature, address, &[&[self.context], args].concat());
        self.builder.inst_results(call)[0]
    }

    fn burn(&mut self, amount: Value) {
        let fuel = self.builder.use_var(self.fuel);
        let left = self.builder.ins().isub(fuel, amount);
        self.go_on_with(left);
    }

    fn go_on_with(&mut self, fuel: Value) {
        self.builder.def_var(self.fuel, fuel);
        let spent = self.test(IntCC::SignedLessThan, fuel, 0);
        self.quit_if(spent);
    }

    pub fn quit_if(&mut self, test: Value) {
        self.jump_if(test, self.quit);
    }

    fn jump_if(&mut self, test: Value, target: ir::Block) {
        let otherwise = self.builder.create_block();
        self.builder.ins().brif(test, target, &[], otherwise, &[]);
        self.builder.seal_block(otherwise);
        self.builder.switch_to_block(otherwise);
    }

    pub fn test(&mut self, how: IntCC, value: Value, against: i64) -> Value {
        let against = self.number(against);
        self.builder.ins().icmp(how, value, against)
    }

    pub fn number(&mut self, value: i64) -> Value {
        self.builder.ins().iconst(I64, value)
    }

    pub fn read(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Register(register) => self.builder.use_var(self.registers[register as usize]),
            Operand::Constant(value) => self.number(value),
        }
    }
}
