//! The options that say what a built-in model's log holds.

use super::job::Subject;
use crate::data::{self, Series};
use pendulo_sim::Error;
use std::path::Path;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Measured {
    /// An angle, or any position of a motor
    #[value(alias = "position")]
    Angle,
    /// A gyroscope's reading, or a motor's speed
    #[value(alias = "speed")]
    Rate,
    /// That of an accelerometer on the bob, with or without gravity
    Acceleration,
    /// The two coordinates of a tracked bob
    Xy,
}

#[derive(clap::Args, Default, PartialEq)]
pub struct Signals {
    /// What a pendulum's or a motor's log holds, if its header does not say
    #[arg(long, value_name = "WHAT")]
    measured: Option<Measured>,
    /// The column of a motor's drive: its header's text, or a number from 1
    #[arg(long, value_name = "COL")]
    input: Option<String>,
    /// The drive that gives a motor its whole supply, as in 255, for --save
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    full_drive: Option<String>,
}

impl Signals {
    /// Reads the columns that `subject` is fitted to.
    pub fn read(
        &self,
        subject: Subject,
        path: &Path,
        options: &data::Options,
    ) -> Result<Series, Error> {
        data::read(path, options, subject.wanted())
    }
}
