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
mod motor;
mod oscillation;
mod pendulum;
mod physics;
mod plot;
mod projectile;
mod rate;
mod report;
mod review;
mod rig_keys;
mod save;
mod signals;
mod solve;
mod spring;
mod system;
mod thinning;
mod uncertainty;

pub use job::{Job, Subject};
pub use report::Report;
pub use save::Target;
pub use signals::Signals;
pub use system::Unknowns;

use pendulo_sim::Error;

impl Job {
    pub fn fit(self) -> Result<Report, Error> {
        thinning::fit(self, |job| match job.subject {
            Subject::Pendulum => rate::checked(job, pendulum::fit),
            Subject::Spring => rate::checked(job, spring::fit),
            Subject::Fall => fall::fit(job),
            Subject::Bounce => bounce::fit(job),
            Subject::Projectile => projectile::fit(job),
            Subject::Motor => motor::fit(job),
        })
    }
}
