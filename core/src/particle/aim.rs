//! The angle at which a throw hits a target.

use super::{Force, Particles};
use crate::integrate::{Integrator, Status};
use crate::number::Real;
use crate::solve::{Root, find_root};
use crate::{Dimension, Error, Vector};
use core::f64::consts::{FRAC_PI_2, PI};

/// How many equal parts the angles from straight down to straight up are first split into.
const SECTORS: u32 = 12;
/// Each halves the span around the nearest miss, which is then within 3e-4 rad of its best angle.
const REFINEMENTS: u32 = 10;

/// Which throw to take, where two hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Trajectory {
    /// The flatter and quicker one.
    Low,
    /// The lob.
    High,
}

/// A target in an upright plane, for a throw towards positive x at a given speed.
///
/// ```
/// use pendulo_core::Units;
/// use pendulo_core::integrate::Verlet;
/// use pendulo_core::particle::{Aim, Gravity, Particle, Particles, Trajectory};
///
/// let mut ball = Particles::<f64, 2, 2>::new(0.01, Units::SI)?;
/// ball.add(Particle::at([0.0, 0.0]))?;
/// let aim = Aim::new([20.0, 0.0], 0.01, 20.0, 10.0)?;
/// let angle = aim.angle(Trajectory::Low, &ball, Verlet, &Gravity::down(10.0, Units::SI)?)?;
/// // sin 2θ = g × range / speed² = ½
/// assert!((angle.to_degrees() - 15.0).abs() < 0.01);
/// # Ok::<(), pendulo_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Aim {
    target: [f64; 2],
    radius: f64,
    speed: f64,
    longest_flight: f64,
}

impl Aim {
    /// A `target` and its `radius` in m, a `speed` in m/s, and the `longest_flight` to consider in s.
    pub fn new(
        target: [f64; 2],
        radius: f64,
        speed: f64,
        longest_flight: f64,
    ) -> Result<Self, Error> {
        Error::check_finite("the distance of the target", Vector(target).length())?;
        Error::check_positive("radius", radius)?;
        Error::check_positive("speed", speed)?;
        Error::check_positive("longest_flight", longest_flight)?;
        Ok(Self {
            target,
            radius,
            speed,
            longest_flight,
        })
    }

    /// The angle above level in rad, within ±π/2, that throws the first of `particles` at the target.
    /// The throw adds to its velocity. If none hits, the error is [`Error::OutOfReach`].
    ///
    /// It tries copies of `particles`: a few dozen flights, and never over 2,600. A flight ends once it is
    /// falling away below the target, so `forces` must not lift it again after that. A flight that
    /// overflows, or has a step that does not converge, gives [`Error::Equation`]. Short of that, it is up
    /// to you to give a step at which `method` is stable.
    pub fn angle<T: Real, const AXES: usize>(
        &self,
        trajectory: Trajectory,
        particles: &Particles<T, 2, AXES>,
        method: impl Integrator,
        forces: &(impl Force<T, 2> + ?Sized),
    ) -> Result<f64, Error> {
        let _thrown = particles.get(0)?;
        Error::check_fits("a quarter turn", FRAC_PI_2, T::largest())?;
        let units = particles.units();
        let target = units.encode_vector("the target", self.target, Dimension::LENGTH)?;
        let speed = units.coefficient("speed", self.speed, Dimension::SPEED)?;
        let steps = libm::ceil(self.longest_flight / particles.step_length()) as u32;
        let mut is_sound = true;
        let mut shortfall = |angle: T| {
            let mut flight = particles.clone();
            flight.add_velocity(0, Vector([speed, T::ZERO]).rotated(angle));
            nearest_pass(particles.position(0), target, steps, || {
                // After one bad step nothing more is flown, since such steps are also the slowest.
                is_sound = is_sound
                    && flight.advance(method, forces) == Status::Converged
                    && flight.position(0).0.into_iter().all(T::finite);
                is_sound.then(|| flight.position(0))
            })
        };
        let radius = T::narrow(units.from_si(self.radius, Dimension::LENGTH));
        let nearest = search(&mut shortfall, trajectory, radius)?;
        if !is_sound {
            let cause = "a trial flight could not be followed; its step is too long for the forces";
            return Err(Error::Equation { cause });
        }
        let angle = nearest.value.to_f64();
        match units.decode(nearest.residual.abs(), Dimension::LENGTH) {
            miss if miss <= self.radius => Ok(angle),
            miss => Err(Error::OutOfReach { miss, angle }),
        }
    }
}

/// How near a path comes to `target`: negative if it passes over, and positive if it falls short.
///
/// Unlike the height at the target's distance, this has a value for a throw that never gets there. The
/// sign is from the whole path, since a lob's nearest point may be on its way up or on its way down.
fn nearest_pass<T: Real>(
    mut from: Vector<T, 2>,
    target: Vector<T, 2>,
    steps: u32,
    mut next_position: impl FnMut() -> Option<Vector<T, 2>>,
) -> T {
    let (mut nearest, mut is_over) = ((target - from).length(), false);
    for _ in 0..steps {
        let Some(to) = next_position() else { break };
        let ((length, heading), offset) = ((to - from).polar(), target - from);
        let along = match offset.dot(heading) {
            along if along < T::ZERO => T::ZERO,
            along if along > length => length,
            along => along,
        };
        let gap = (offset - heading * along).length();
        if gap < nearest {
            nearest = gap;
        }
        // A headwind can bring it back over the target, and then it falls short after all.
        let [was_beyond, is_beyond] = [from, to].map(|place| place.0[0] > target.0[0]);
        let is_on_right = heading.cross(offset) < T::ZERO;
        is_over ^= was_beyond != is_beyond && is_on_right == is_beyond;
        // False for NaN, so that a flight that has diverged ends too.
        let may_come_nearer = to.0[1] >= from.0[1] || target.0[1] - to.0[1] <= nearest;
        if !may_come_nearer {
            break;
        }
        from = to;
    }
    if is_over { -nearest } else { nearest }
}

/// The first angle whose `shortfall` is zero, or else the one that comes nearest.
fn search<T: Real>(
    shortfall: &mut dyn FnMut(T) -> T,
    trajectory: Trajectory,
    radius: T,
) -> Result<Root<T>, Error> {
    let sign = match trajectory {
        Trajectory::Low => 1.0,
        Trajectory::High => -1.0,
    };
    let sector = sign * PI / f64::from(SECTORS);
    // Finer than this, 1e-9 rad, no throw can be made.
    let tolerance = T::narrow(1e-9);
    let mut throw = |angle: f64| {
        let value = T::narrow(angle.clamp(-FRAC_PI_2, FRAC_PI_2));
        let residual = shortfall(value);
        Root { value, residual }
    };
    let between = |a: Root<T>, b: Root<T>, throw: &mut dyn FnMut(f64) -> Root<T>| {
        let differ = (a.residual < T::ZERO) != (b.residual < T::ZERO);
        let function = |angle: T| throw(angle.to_f64()).residual;
        differ
            .then(|| find_root(function, [a.value, b.value], tolerance))
            .transpose()
            // A change of sign can be a jump, where the longest flight ends above the target.
            .map(|root| root.filter(|root| root.residual.abs() <= radius))
    };
    let nearer = |a: Root<T>, b: Root<T>| match b.residual.abs() < a.residual.abs() {
        true => b,
        false => a,
    };

    let mut last = throw(-sign * FRAC_PI_2);
    let mut nearest = last;
    for index in 1..=SECTORS {
        let next = throw(f64::from(index) * sector - sign * FRAC_PI_2);
        if let Some(hit) = between(last, next, &mut throw)? {
            return Ok(hit);
        }
        (last, nearest) = (next, nearer(nearest, next));
    }

    // Near the edge of reach, both hits lie within one sector. Close in on the nearest miss, until a
    // throw passes on the other side.
    let (centre, mut span) = (nearest.value.to_f64(), sector);
    for _ in 0..REFINEMENTS {
        span /= 2.0;
        let around = nearest.value.to_f64();
        for probe in [throw(around - span), throw(around + span)] {
            if (probe.residual < T::ZERO) != (nearest.residual < T::ZERO) {
                let hit = between(throw(centre - sector), probe, &mut throw)?;
                return Ok(hit.unwrap_or(nearer(nearest, probe)));
            }
            nearest = nearer(nearest, probe);
        }
    }
    Ok(nearest)
}
