//! A simulation on a thread of its own, so that it never holds up the table.

use std::sync::{Arc, OnceLock};

use bivouac_campaign::{Error, Result};
use bivouac_lab::{Report, Watch};

pub type Work = Box<dyn FnOnce(&Watch) -> Result<Report> + Send>;

#[derive(Default)]
pub struct Simulation {
    pub watch: Watch,
    pub outcome: OnceLock<Result<Report>>,
}

impl Simulation {
    pub fn start(work: Work) -> Result<Arc<Self>> {
        let simulation = Arc::new(Self::default());
        let running = simulation.clone();
        let thread = std::thread::Builder::new().spawn(move || _ = running.outcome.set(work(&running.watch)));
        thread.map_err(|cause| Error::File(format!("cannot start the simulation ({cause}): try again")))?;
        Ok(simulation)
    }
}
