//! The explicit methods. Each does a fixed amount of work, and cannot fail.

use super::system::{Means, Point, Scheme, Substep, System};
use super::{Integrator, Status};
use crate::each;
use crate::number::Number;

macro_rules! method {
    ($(#[$doc:meta])* $method:ident, $name:literal, order $order:literal, $means:ident) => {
        method! {
            $(#[$doc])*
            $method, $name, order $order, |system, point, over| {
                let means = $means(system, point, over);
                system.commit(point, means, over);
            }
        }
    };
    ($(#[$doc:meta])* $method:ident, $name:literal, order $order:literal,
        |$system:ident, $point:ident, $over:ident| $advance:block) => {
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
        }
    };
}

method! {
    /// Explicit Euler: the rates at the start of the step serve for all of it.
    Euler, "euler", order 1, euler
}

method! {
    /// Semi-implicit Euler: the velocity changes first, and the position follows the new velocity.
    SemiImplicitEuler, "semi-implicit-euler", order 1, |system, point, over| {
        let acceleration = system.acceleration(point.position, point.velocity, over.start);
        system.commit_with(point, &acceleration, over, #[inline(always)] |_, kicked| kicked);
    }
}

method! {
    /// The explicit midpoint method: an Euler half step finds the rates for the whole step.
    Midpoint, "midpoint", order 2, midpoint
}

method! {
    /// Position Verlet: drift half a step, kick, and drift again.
    ///
    /// Friction is evaluated at a velocity predicted from the last kick. That keeps the method
    /// second order with damping, and with an input that changes at every step.
    Verlet, "verlet", order 2, verlet
}

method! {
    /// The classical fourth-order Runge–Kutta method.
    Rk4, "rk4", order 4, rk4
}

#[inline(always)]
fn euler<N: Number, const AXES: usize>(
    system: &impl System<N, AXES>,
    from: &Point<N, AXES>,
    over: Substep,
) -> Means<N, AXES> {
    Means {
        velocity: from.velocity,
        acceleration: system.acceleration(from.position, from.velocity, over.start),
    }
}

#[inline(always)]
fn midpoint<N: Number, const AXES: usize>(
    system: &impl System<N, AXES>,
    from: &Point<N, AXES>,
    over: Substep,
) -> Means<N, AXES> {
    let (x, v, half) = (from.position, from.velocity, over.first_half());
    let velocity = system.velocity_after(v, system.acceleration(x, v, over.start), half);
    Means {
        velocity,
        acceleration: system.acceleration(system.position_after(x, v, half), velocity, half.end()),
    }
}

#[inline(always)]
fn verlet<N: Number, const AXES: usize>(
    system: &impl System<N, AXES>,
    from: &mut Point<N, AXES>,
    over: Substep,
) -> Means<N, AXES> {
    let (x, v, half) = (from.position, from.velocity, over.first_half());
    let middle = system.position_after(x, v, half);
    let acceleration = system.acceleration(middle, sums(v, from.half_kick), half.end());
    from.half_kick = each(
        N::ZERO,
        #[inline(always)]
        |i| N::half_kick(acceleration[i], &system.strides(i).kick, over.halvings),
    );
    Means {
        // The two drifts in one, so that the position is rounded once.
        velocity: sums(v, from.half_kick),
        acceleration,
    }
}

#[inline(always)]
fn sums<N: Number, const AXES: usize>(a: [N; AXES], b: [N; AXES]) -> [N; AXES] {
    each(
        N::ZERO,
        #[inline(always)]
        |i| N::add_sums(a[i], b[i]),
    )
}

#[inline(always)]
pub(super) fn rk4<N: Number, const AXES: usize>(
    system: &impl System<N, AXES>,
    from: &Point<N, AXES>,
    over: Substep,
) -> Means<N, AXES> {
    let (x, v1, half) = (from.position, from.velocity, over.first_half());
    let a1 = system.acceleration(x, v1, over.start);
    let v2 = system.velocity_after(v1, a1, half);
    let a2 = system.acceleration(system.position_after(x, v1, half), v2, half.end());
    let v3 = system.velocity_after(v1, a2, half);
    let a3 = system.acceleration(system.position_after(x, v2, half), v3, half.end());
    let v4 = system.velocity_after(v1, a3, over);
    let a4 = system.acceleration(system.position_after(x, v3, over), v4, over.end());
    // (v1 + 2 v2 + 2 v3 + v4) / 6 = v1 + step × (a1 + a2 + a3) / 6, which cannot overflow.
    let lead = each(
        N::ZERO,
        #[inline(always)]
        |i| N::sixth_of_sum([a2[i], a3[i], a1[i]]),
    );
    Means {
        velocity: system.velocity_after(v1, lead, over),
        acceleration: each(
            N::ZERO,
            #[inline(always)]
            |i| N::sixth_of_sum([a2[i], a3[i], a1[i], a2[i], a3[i], a4[i]]),
        ),
    }
}
