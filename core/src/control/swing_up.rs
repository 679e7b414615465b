//! Swings a pendulum up with a weak motor, and balances it.

use super::{Controller, Memory, Sample};
use crate::Error;
use crate::number::Number;
use crate::signal::{Arithmetic, Sum};
use crate::words::form;
use core::f64::consts::{PI, SQRT_2};

/// Pumps a pendulum's energy up to that of standing still on top, and then balances it with a PD.
///
/// Its inputs are the angle, which is zero hanging, and the velocity, unless it
/// [estimates](Self::estimating_velocity) that. Its output is the torque. It starts to balance within
/// the catch angle of the top, and gives up only well outside that, so noise cannot make it chatter.
///
/// ```
/// use pendulo_core::control::{Controller, Memory, SwingUp};
/// use pendulo_core::model::Pendulum;
/// use pendulo_core::number::Range;
///
/// let rod = Pendulum::rod(1.0, 1.0);
/// let swing_up = SwingUp::new(rod.inertia(), rod.gravity_torque(), 2.0);
/// let swing_up = swing_up.prepare::<f32>(0.01, [Range::ANGLE, Range::within(10.0)])?;
/// // Low down and slow, it pushes the way that the pendulum is going.
/// assert_eq!(swing_up.update(&mut Memory::new(), [0.3, 1.0]), [2.0]);
/// # Ok::<(), pendulo_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct SwingUp<const INPUTS: usize = 2>(Settings);

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
struct Settings {
    inertia: f64,
    gravity_torque: f64,
    limit: f64,
    energy_gain: f64,
    kp: f64,
    kd: f64,
    /// Where an estimated velocity is cut off, in rad/s.
    top_speed: f64,
    catch_angle: f64,
    filter_time: f64,
}

/// How far beyond the catch angle it must fall before balancing ends, in rad.
const HYSTERESIS: f64 = 0.2;

/// By Newton's method from half the exponent. `libm`'s is not `const`.
const fn square_root(value: f64) -> f64 {
    let mut root = f64::from_bits((value.to_bits() >> 1) + (1f64.to_bits() >> 1));
    let mut refinements = 0;
    while refinements < 5 {
        root = (root + value / root) / 2.0;
        refinements += 1;
    }
    root
}

impl SwingUp {
    /// For a pendulum with this `inertia` (kg·m²) and `gravity_torque` (N·m), on a motor that gives
    /// up to `limit` N·m. The gains start at values that suit those.
    pub const fn new(inertia: f64, gravity_torque: f64, limit: f64) -> Self {
        let frequency = square_root(gravity_torque / inertia);
        Self(Settings {
            inertia,
            gravity_torque,
            limit,
            // Full torque until what is missing is under 2 % of the energy on top, and under half of
            // what the motor can make up while it balances.
            energy_gain: (limit / (0.04 * gravity_torque)).max(4.0 * gravity_torque / limit),
            // Critically damped, at √2 times the frequency of a small swing.
            kp: 3.0 * gravity_torque,
            kd: 2.0 * SQRT_2 * frequency * inertia,
            // Twice that of a fall from the top.
            top_speed: 4.0 * frequency,
            catch_angle: 0.4,
            filter_time: 0.0,
        })
    }

    /// Whether the last update was balancing, and not pumping.
    #[inline]
    pub fn is_balancing<N: Number>(memory: &Memory<N, 1, 2>) -> bool {
        memory.registers.cells[0] > N::ZERO
    }

    /// Drops the second input, and takes the velocity from the angle, through a filter with this
    /// time constant in s.
    pub const fn estimating_velocity(mut self, filter_time: f64) -> SwingUp<1> {
        self.0.filter_time = filter_time;
        SwingUp(self.0)
    }
}

impl<const INPUTS: usize> SwingUp<INPUTS> {
    /// The pumping torque for each joule that is missing, in N·m/J.
    pub const fn with_energy_gain(mut self, gain: f64) -> Self {
        self.0.energy_gain = gain;
        self
    }

    /// The gains that balance it, in N·m/rad and N·m·s/rad. `kp` must exceed the gravity torque.
    pub const fn with_balance(mut self, kp: f64, kd: f64) -> Self {
        (self.0.kp, self.0.kd) = (kp, kd);
        self
    }

    /// How near the top balancing begins, in rad.
    pub const fn with_catch_angle(mut self, angle: f64) -> Self {
        self.0.catch_angle = angle;
        self
    }

    /// The balancing gains in force: kp in N·m/rad and kd in N·m·s/rad.
    pub const fn balance(&self) -> (f64, f64) {
        (self.0.kp, self.0.kd)
    }
}

impl<const INPUTS: usize> Controller<INPUTS, 1, 2, 32> for SwingUp<INPUTS> {
    const FORM: u16 = form("SwingUp", &[]);

    #[inline(always)]
    fn limits(&self) -> [f64; 1] {
        [self.0.limit]
    }

    #[inline(always)]
    fn outputs<A: Arithmetic>(&self, now: &mut Sample<A, INPUTS, 2>) -> [Sum<A>; 1] {
        let Settings {
            inertia,
            gravity_torque,
            limit,
            ..
        } = self.0;
        let angle = now.angle(0);
        let lean = (angle - PI).signal();
        // In the first cell, where `is_balancing` looks.
        let balancing = now.remember(
            1.0,
            #[inline(always)]
            |was| {
                (self.0.catch_angle + HYSTERESIS * was - lean.abs())
                    .is_positive()
                    .into()
            },
        );
        let velocity = match INPUTS {
            // The rate's own range allows for half a turn in a step, and its square would be vast.
            1 => now
                .angle_rate(angle, self.0.filter_time)
                .clamp(-self.0.top_speed, self.0.top_speed),
            _ => now.input(1),
        };

        // An estimated velocity is late. Without the angle of that same moment, the energy would
        // seem too high on every rise, and a very weak motor would never reach the top.
        let then = match INPUTS {
            1 => angle - ((self.0.filter_time + now.step_length() / 2.0) * velocity).radians(),
            _ => angle,
        };
        let missing = gravity_torque * (1.0 + then.cos()) - 0.5 * inertia * velocity * velocity;
        // At rest this is −1, which sets it going.
        let direction = 2.0 * Sum::from(velocity).is_positive() - 1.0;
        let pump = (self.0.energy_gain * missing).clamp(-limit, limit) * direction;

        let balance = (-self.0.kp * lean - self.0.kd * velocity).clamp(-limit, limit);

        [balancing * balance + (1.0 - balancing) * pump]
    }

    fn check(&self) -> Result<(), Error> {
        let (settings, (kp, kd)) = (&self.0, self.balance());
        Error::check_positive("inertia", settings.inertia)?;
        Error::check_positive("gravity_torque", settings.gravity_torque)?;
        Error::check_positive("torque_limit", settings.limit)?;
        Error::check_positive("energy_gain", settings.energy_gain)?;
        Error::check_not_negative("filter_time", settings.filter_time)?;
        let allowed = "above the gravity torque, or it cannot balance";
        Error::check(kp > settings.gravity_torque, "kp", kp, allowed)?;
        Error::check_not_negative("kd", kd)?;
        let angle = settings.catch_angle;
        Error::check(
            angle > 0.0 && angle <= 1.5,
            "catch_angle",
            angle,
            "above 0 and at most 1.5 rad",
        )
    }
}
