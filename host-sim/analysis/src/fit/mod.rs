//! Fits the core's models to measured data.
//!
//! Each model's file finds starting values in a stretch of free motion. [`follow`] widens that to
//! all the rows that agree, with [`solve`], and [`uncertainty`] says how far to trust the result.

mod assessed;
mod bounce;
mod estimate;
mod fall;
mod flight;
mod follow;
mod glitches;
mod job;
mod legs;
mod model;
mod oscillation;
mod pendulum;
mod physics;
mod plot;
mod projectile;
mod report;
mod review;
mod save;
mod solve;
mod spring;
mod uncertainty;

pub use job::{Job, Subject};
pub(crate) use report::Report;
pub use save::Target;

use pendulo_sim::Error;

impl Job {
    pub fn fit(mut self) -> Result<Report, Error> {
        match self.subject {
            Subject::Pendulum => pendulum::fit(&mut self),
            Subject::Spring => spring::fit(&mut self),
            Subject::Fall => fall::fit(&mut self),
            Subject::Bounce => bounce::fit(&mut self),
            Subject::Projectile => projectile::fit(&mut self),
        }
    }
}
