//! The odds of any command, from a campaign as it stands.
//!
//! The engine is paused at each roll and given every total in turn. Equal worlds are merged, and a character whose
//! dice bear on nobody else is held apart from the others. Start at [`Forecast::of`].

mod board;
mod exact;
mod forecast;
mod glance;
mod liveness;
mod merge;
mod percent;
mod place;
mod reading;
mod sample;
mod spread;
mod walker;
mod world;

pub use forecast::{Effort, Forecast, MOST_TIMES, Times};
pub use glance::Open;
pub use percent::percent;
pub use spread::Spread;
