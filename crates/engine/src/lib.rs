//! State, a command and answers to changes and explanations, a question, or a refusal.
//!
//! [`run`] plays one command. Those who play thousands, or try every answer, drive a [`Machine`] themselves.

mod binding;
mod camp;
mod circumstances;
mod keys;
mod machine;
mod memory;
mod narration;
mod outcome;
mod play;
mod question;
mod reading;
mod state;
mod status;
mod storage;

pub use camp::{Usual, stored as usual_camp, usual};
pub use keys::{SET, get, why};
pub use machine::{FUEL, Frame, MAX_CALLS, MAX_PLUS, Machine, Pause};
pub use memory::Memory;
pub use narration::moment;
pub use outcome::*;
pub use play::{adopt, run};
pub use question::*;
pub use state::*;
pub use status::*;
