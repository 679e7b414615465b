//! The explicit methods. Each does a fixed amount of work, and cannot fail.

use super::system::{Drift, Point, Scheme, Shortcut, Substep, System, Travel};
use super::{Integrator, Status};
use crate::number::Number;

macro_rules! method {
    ($(#[$doc:meta])* $method:ident, $name:literal, order $order:literal,
        |$system:ident, $point:ident, $over:ident| $advance:block $($more:item)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct $method;

        impl Integrator for $method {
            type Outcome = ();

            fn name(self) -> &'static str {
                $name
            }

            fn order(self) -> u32 {
                $order
            }
        }

        impl Scheme for $method {
            #[inline(always)]
            fn advance<N: Number, const AXES: usize>(
                self,
                $system: &impl System<N, AXES>,
                $point: &mut Point<N, AXES>,
                $over: Substep,
            ) -> Status {
                $advance
                Status::Converged
            }

            $($more)*
        }
    };
}

method! {
    /// Explicit Euler: the rates at the start of the step serve for all of it.
    Euler, "euler", order 1, |system, point, over| {
        let mut acceleration = [N::ZERO; AXES];
        system.evaluate([&point.position, &point.velocity], over.start, &mut acceleration);
        system.commit(point, &acceleration, Drift::Before, over);
    }
}

method! {
    /// Semi-implicit Euler: the velocity changes first, and the position follows the new velocity.
    SemiImplicitEuler, "semi-implicit-euler", order 1, |system, point, over| {
        let mut acceleration = [N::ZERO; AXES];
        system.evaluate([&point.position, &point.velocity], over.start, &mut acceleration);
        system.commit(point, &acceleration, Drift::After, over);
    }
}

method! {
    /// The explicit midpoint method: an Euler half step finds the rates for the whole step.
    Midpoint, "midpoint", order 2, |system, point, over| {
        let (mut trial, half) = ([point.position, point.velocity], over.first_half());
        let mut first = [N::ZERO; AXES];
        system.evaluate([&point.position, &point.velocity], over.start, &mut first);
        probe(system, point, &mut trial, &first, half);
        let mut acceleration = [N::ZERO; AXES];
        system.evaluate([&trial[0], &trial[1]], half.end(), &mut acceleration);
        system.commit(point, &acceleration, Drift::At(&trial[1]), over);
    }
}

method! {
    /// Position Verlet: drift half a step, kick, and drift again.
    ///
    /// Friction is evaluated at a velocity predicted from the last kick. That keeps the method
    /// second order with damping, and with an input that changes at every step.
    Verlet, "verlet", order 2, |system, point, over| {
        let (mut middle, half) = ([N::ZERO; AXES], over.first_half());
        #[allow(clippy::needless_range_loop)] // One index serves four arrays.
        for i in 0..system.used().min(AXES) {
            let (x, v) = (N::unmarked(point.position[i]), N::unmarked(point.velocity[i]));
            middle[i] = N::counted(system.position_after(i, x, v, half), system.saturations());
            // The commit gives this its next value, so until then it can hold the prediction.
            point.half_kick[i] = N::counted(N::add_sums(v, N::unmarked(point.half_kick[i])), system.saturations());
        }
        let mut acceleration = [N::ZERO; AXES];
        system.evaluate([&middle, &point.half_kick], half.end(), &mut acceleration);
        // The two drifts in one, so that the position is rounded once.
        system.commit(point, &acceleration, Drift::Between, over);
    }

    #[inline(always)]
    fn shortcut(self) -> Option<Shortcut> {
        Some(Shortcut::Verlet)
    }
}

method! {
    /// The classical fourth-order Runge–Kutta method.
    Rk4, "rk4", order 4, |system, point, over| {
        let (mut trial, half) = ([point.position, point.velocity], over.first_half());
        let (mut a1, mut a2, mut a3, mut a4) = ([N::ZERO; AXES], [N::ZERO; AXES], [N::ZERO; AXES], [N::ZERO; AXES]);
        system.evaluate([&point.position, &point.velocity], over.start, &mut a1);
        probe(system, point, &mut trial, &a1, half);
        system.evaluate([&trial[0], &trial[1]], half.end(), &mut a2);
        probe(system, point, &mut trial, &a2, half);
        system.evaluate([&trial[0], &trial[1]], half.end(), &mut a3);
        probe(system, point, &mut trial, &a3, over);
        system.evaluate([&trial[0], &trial[1]], over.end(), &mut a4);
        let [velocity, acceleration] = &mut trial;
        for i in 0..system.used().min(AXES) {
            // (v1 + 2 v2 + 2 v3 + v4) / 6 = v1 + step × (a1 + a2 + a3) / 6, which cannot overflow.
            if system.travel(i) != Travel::Still {
                let lead = N::sixth_of_sum([a2[i], a3[i], a1[i]]);
                velocity[i] = system.velocity_after(i, point.velocity[i], lead, over);
            }
            acceleration[i] = N::sixth_of_sum([a2[i], a3[i], a1[i], a2[i], a3[i], a4[i]]);
        }
        system.commit(point, acceleration, Drift::At(velocity), over);
    }

    #[inline(always)]
    fn shortcut(self) -> Option<Shortcut> {
        Some(Shortcut::Rk4)
    }
}

/// Replaces the `trial` positions and velocities by those at the end of `over`, going from `from` at
/// the trial velocities and at `acceleration`.
#[inline(always)]
fn probe<N: Number, const AXES: usize>(
    system: &impl System<N, AXES>,
    from: &Point<N, AXES>,
    [position, velocity]: &mut [[N; AXES]; 2],
    acceleration: &[N; AXES],
    over: Substep,
) {
    for i in 0..system.used().min(AXES) {
        let (x, v) = (N::unmarked(from.position[i]), N::unmarked(from.velocity[i]));
        let moved = system.position_after(i, x, N::unmarked(velocity[i]), over);
        position[i] = N::counted(moved, system.saturations());
        let kicked = system.velocity_after(i, v, acceleration[i], over);
        velocity[i] = N::counted(kicked, system.saturations());
    }
}
