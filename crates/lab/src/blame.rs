//! Has compiled rules keep note of which rule is under way whenever harm may come of it.

use bivouac_rules::program::{FunctionId, Op, Operand, Program, Target};

/// Before each call that can lead to `charge`, stores in a party's cell the rule that makes the call, from 1. Where no
/// rule is cited, that is the caller's, and not whichever an earlier call left there.
pub fn trace(program: &mut Program, charge: FunctionId, cell: u32) {
    let (harmful, record) = (leading_to(program, charge), Operand::Constant(program.anchors.party));
    for (function, _) in program.functions.iter_mut().zip(&harmful).filter(|(_, harmful)| **harmful) {
        let (mut old, callers) = (std::mem::take(&mut function.ops), function.registers);
        function.registers += 1;
        function.ops.push(Op::Load { to: callers, record, cell });
        let (mut moved, mut jumps) = (Vec::with_capacity(old.len() + 1), Vec::new());
        // The rules that have been cited, innermost last, each with the end of the hook that it heads.
        let mut cited: Vec<(u32, Target)> = Vec::new();
        let mut after_citing = false;
        for (at, mut op) in (0..).zip(old.drain(..)) {
            moved.push(function.ops.len() as Target);
            jumps.retain(|to| *to > at);
            cited.retain(|(_, end)| *end > at);
            match (&op, cited.last()) {
                (Op::Reach(rule), _) if !after_citing => {
                    cited.push((*rule, jumps.iter().copied().min().unwrap_or(Target::MAX)));
                }
                (Op::Call { function: called, .. }, cited) if harmful[*called as usize] => {
                    let own = cited.map(|(rule, _)| Operand::Constant(i64::from(*rule) + 1));
                    function.ops.push(Op::Store { record, cell, from: own.unwrap_or(Operand::Register(callers)) });
                }
                _ => {}
            }
            after_citing = matches!(op, Op::Reach(_));
            jumps.extend_from_slice(op.targets_mut());
            function.ops.push(op);
        }
        moved.push(function.ops.len() as Target);
        function.ops.iter_mut().flat_map(Op::targets_mut).for_each(|to| *to = moved[*to as usize]);
    }
}

fn leading_to(program: &Program, goal: FunctionId) -> Vec<bool> {
    let mut callers = vec![Vec::new(); program.functions.len()];
    for (caller, function) in program.functions.iter().enumerate() {
        for op in &function.ops {
            if let Op::Call { function, .. } = op {
                callers[*function as usize].push(caller);
            }
        }
    }
    let (mut leads, mut waiting) = (vec![false; callers.len()], callers[goal as usize].clone());
    while let Some(function) = waiting.pop() {
        if !std::mem::replace(&mut leads[function], true) {
            waiting.extend(&callers[function]);
        }
    }
    leads
}
