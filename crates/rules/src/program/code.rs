//! Functions, and the operations that they are made of.

use serde::{Deserialize, Serialize};

use super::{LayoutId, Type};

pub type Register = u32;
/// An index into a function's `ops`.
pub type Target = u32;
pub type FunctionId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operand {
    Register(Register),
    Constant(i64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Math {
    Add,
    Subtract,
    Multiply,
    Floor,
    Ceil,
    Trunc,
    /// What `Floor` leaves over.
    Mod,
    Min,
    Max,
    Equal,
    Unequal,
    Less,
    AtMost,
}

impl Math {
    /// `None` on an overflow or a division by zero.
    #[inline]
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        let inexact = || a % b != 0;
        let negative = (a < 0) != (b < 0);
        Some(match self {
            Self::Add => a.checked_add(b)?,
            Self::Subtract => a.checked_sub(b)?,
            Self::Multiply => a.checked_mul(b)?,
            Self::Floor => a.checked_div(b)? - i64::from(negative && inexact()),
            Self::Ceil => a.checked_div(b)? + i64::from(!negative && inexact()),
            Self::Trunc => a.checked_div(b)?,
            Self::Mod => a.checked_rem(b)? + if negative && inexact() { b } else { 0 },
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Equal => i64::from(a == b),
            Self::Unequal => i64::from(a != b),
            Self::Less => i64::from(a < b),
            Self::AtMost => i64::from(a <= b),
        })
    }
}

/// Which faces of a roll count. In the order of the rows of the table `keep`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Keep {
    Sum,
    Highest,
    Lowest,
}

impl Keep {
    pub fn of_row(row: i64) -> Self {
        match row {
            2 => Self::Highest,
            3 => Self::Lowest,
            _ => Self::Sum,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Op {
    Move {
        to: Register,
        from: Operand,
    },
    Math {
        to: Register,
        math: Math,
        a: Operand,
        b: Operand,
    },
    Load {
        to: Register,
        record: Operand,
        cell: u32,
    },
    /// A fault if the record is `none`.
    Store {
        record: Operand,
        cell: u32,
        from: Operand,
    },
    Jump(Target),
    /// Jumps if `test` is not 0 and `when` is true, or if it is 0 and `when` is false.
    Branch {
        test: Operand,
        when: bool,
        to: Target,
    },
    /// Jumps to `targets[on - 1]`, and goes on if there is none.
    Switch {
        on: Operand,
        targets: Vec<Target>,
    },
    Call {
        to: Register,
        function: FunctionId,
        args: Vec<Operand>,
    },
    Return(Operand),
    /// Puts a new record of zeros at the end of the owner's list of that layout.
    Append {
        to: Register,
        owner: Operand,
        layout: LayoutId,
    },
    /// Unlinks a record. Its `NEXT` stays, so a loop over the list can go on.
    Remove {
        item: Operand,
        layout: LayoutId,
    },
    Roll(Box<RollOp>),
    /// Adds a choice to the next `Ask`. Reached only when someone listens.
    Offer {
        value: Operand,
        name: Operand,
        label: Operand,
        about: Operand,
    },
    /// Gives `default` when nobody listens.
    Ask(Box<AskOp>),
    /// Jumps if nobody listens: what it skips only explains.
    IfQuiet(Target),
    /// Jumps unless `why` is asking this very call.
    IfUnasked(Target),
    /// The next call gives its reasons.
    AskWhy,
    Reason(Operand),
    TakeReasons {
        to: Register,
    },
    Format {
        to: Register,
        pieces: Vec<Piece>,
    },
    /// Two texts with a comma between, or the one that is not empty.
    Join {
        to: Register,
        a: Operand,
        b: Operand,
    },
    Note {
        voice: Voice,
        who: Operand,
        text: Operand,
        because: Vec<Operand>,
        rule: Option<u32>,
    },
    Halt {
        halt: Halt,
        text: Operand,
        rule: Option<u32>,
    },
    /// A rule came into play.
    Reach(u32),
    Due {
        who: Operand,
        at: Operand,
        text: Operand,
        secret: bool,
    },
    Show(Box<ShowOp>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RollOp {
    pub total: Register,
    /// The faces that count, before `plus`; 0 if the table gave only a total or a verdict.
    pub natural: Register,
    pub who: Operand,
    /// A row of the table `roll`.
    pub name: Operand,
    pub count: Operand,
    pub sides: Operand,
    pub keep: Operand,
    pub plus: Operand,
    pub dc: Option<Operand>,
    /// These are set only when someone listens.
    pub real: Operand,
    pub about: Operand,
    pub stake: Operand,
    pub because: Vec<Operand>,
    pub rule: Option<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AskOp {
    pub to: Register,
    pub who: Operand,
    pub name: String,
    pub prompt: Operand,
    pub default: Operand,
    pub for_gm: bool,
    pub secret: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ShowOp {
    pub who: Operand,
    pub name: String,
    pub label: String,
    pub text: Operand,
    pub details: Vec<Operand>,
    pub meter: Option<(Operand, Operand)>,
    /// A row of the table `tone`.
    pub tone: Operand,
    pub buttons: Vec<(String, Vec<Operand>)>,
    pub column: bool,
    pub chart: bool,
    pub secret: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Piece {
    Words(String),
    Value(Operand, Type),
    Signed(Operand),
    /// A text in lower case, with hyphens for spaces.
    Name(Operand),
    /// A number with the word for one, or for any other amount.
    Counted(Operand, String, String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Voice {
    Say,
    Warn,
    Assume,
    Whisper,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Halt {
    Refuse,
    /// A refusal that `--force` passes.
    Forbid,
    Reject,
    Fault,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    /// The first registers are the subject and then the parameters.
    pub parameters: u32,
    pub registers: u32,
    pub ops: Vec<Op>,
}

impl Op {
    /// Every place that it may jump to.
    pub fn targets_mut(&mut self) -> &mut [Target] {
        match self {
            Self::Jump(to) | Self::Branch { to, .. } | Self::IfQuiet(to) | Self::IfUnasked(to) => {
                std::slice::from_mut(to)
            }
            Self::Switch { targets, .. } => targets,
            _ => &mut [],
        }
    }
}
