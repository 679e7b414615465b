//! RK4 on substeps that are halved until they meet a tolerance.

use super::system::{Point, Scales, Scheme, Substep, System, Travel};
use super::{Integrator, Rk4, Status};
use crate::number::{Number, Range, Real};
use crate::{Dimension, Error, Units};
use core::f64::consts::TAU;

/// Splits each step into as many RK4 substeps as a tolerance needs.
///
/// Each substep is taken whole and in two halves, and the difference estimates its error. Substeps
/// are the step over a power of two, so they end exactly on the step and need no new coefficients.
/// The error is judged in `f64`. Get one from the `adaptive` method of a prepared model or equation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Adaptive {
    tolerance: f64,
    most_halvings: u32,
}

/// A tolerance must span this many of the number type's spacings, or rounding would decide it.
const SPACINGS: f64 = 4.0;

impl Adaptive {
    pub(crate) fn new<N: Number>(tolerance: f64, scales: &[Scales]) -> Result<Self, Error> {
        Error::check_positive("tolerance", tolerance)?;
        let units = scales
            .iter()
            .flat_map(|axis| [axis.position, axis.velocity]);
        let smallest = SPACINGS * N::spacing(1.0) * units.map(Range::unit::<N>).fold(0.0, f64::max);
        if tolerance < smallest {
            return Err(Error::TooSmall {
                name: "tolerance",
                value: tolerance,
                smallest,
            });
        }
        Ok(Self {
            tolerance,
            most_halvings: 10,
        })
    }

    /// For an equation in ordinary arithmetic whose numbers are in `units`. It allows each substep an
    /// error of `tolerance` in m and in m/s.
    pub fn in_units<T: Real>(tolerance: f64, units: Units) -> Result<Self, Error> {
        Error::check_positive("tolerance", tolerance)?;
        let unit = units
            .to_si(1.0, Dimension::LENGTH)
            .max(units.to_si(1.0, Dimension::SPEED));
        Self::new::<T>(tolerance / unit, &[Scales::UNBOUNDED]).map_err(|_| Error::TooSmall {
            name: "tolerance",
            value: tolerance,
            smallest: SPACINGS * T::spacing(1.0) * unit,
        })
    }

    /// Bounds the work: a step is split into at most `substeps` parts, rounded down to a power of
    /// two from 1 to 2²⁰, and takes at most 24 evaluations for each. The default is 1,024.
    #[must_use]
    pub const fn with_most_substeps(self, substeps: u32) -> Self {
        let halvings = (substeps | 1).ilog2();
        Self {
            most_halvings: if halvings < 20 { halvings } else { 20 },
            ..self
        }
    }

    /// The estimated error of `fine`, as a share of what is allowed. It is NaN if the state is.
    fn error_share<N: Number, const AXES: usize>(
        self,
        system: &impl System<N, AXES>,
        coarse: &Point<N, AXES>,
        fine: &Point<N, AXES>,
    ) -> f64 {
        let mut worst = 0.0;
        let mut judge = |range: Range, coarse: N, fine: N, turns: i32| {
            let gap = range.decode(fine) - range.decode(coarse) + f64::from(turns) * TAU;
            let rounding = SPACINGS * N::spacing(N::widen(fine)) * range.unit::<N>();
            // Halving leaves a sixteenth of the error, so the gap is fifteen times what remains.
            let share = gap.abs() / 15.0 / self.tolerance.max(rounding);
            if share > worst || share.is_nan() {
                worst = share;
            }
        };
        for i in 0..system.used().min(AXES) {
            let scales = &system.scales()[i];
            judge(scales.velocity, coarse.velocity[i], fine.velocity[i], 0);
            if system.travel(i) != Travel::Still {
                let turns = fine.turns[i].wrapping_sub(coarse.turns[i]);
                judge(scales.position, coarse.position[i], fine.position[i], turns);
            }
        }
        worst
    }
}

impl Integrator for Adaptive {
    type Outcome = Status;

    fn name(self) -> &'static str {
        "adaptive"
    }

    fn order(self) -> u32 {
        4
    }
}

#[inline(never)] // One copy serves all three calls.
fn substep<N: Number, const AXES: usize>(
    system: &impl System<N, AXES>,
    mut point: Point<N, AXES>,
    over: Substep,
) -> Point<N, AXES> {
    let _ = Rk4.advance(system, &mut point, over);
    point
}

impl Scheme for Adaptive {
    fn advance<N: Number, const AXES: usize>(
        self,
        system: &impl System<N, AXES>,
        point: &mut Point<N, AXES>,
        whole: Substep,
    ) -> Status {
        let mut status = Status::Converged;
        let mut over = whole;
        while over.start < whole.end() {
            // Only the substeps that are kept may count saturations.
            let saturations = system.saturations().get();
            let coarse = substep(system, *point, over);
            system.saturations().set(saturations);
            let half = over.first_half();
            let fine = substep(system, substep(system, *point, half), half.next());

            let error = self.error_share(system, &coarse, &fine);
            if error > 1.0 || error.is_nan() {
                if over.halvings < self.most_halvings {
                    system.saturations().set(saturations);
                    over = half;
                    continue;
                }
                status = Status::Unconverged;
            }
            *point = fine;
            over = over.next();
            // Twice the length gives 32 times the error.
            if error < 1.0 / 48.0 {
                over = over.doubled().unwrap_or(over);
            }
        }
        status
    }
}
