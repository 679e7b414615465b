//! Implicit Euler, by Newton's method.

use super::system::{Drift, Point, Scheme, Substep, System};
use super::{Integrator, Status};
use crate::each;
use crate::number::engine::Stride;
use crate::number::{FULL, LARGEST_ACCELERATION, Number, Range};

/// Implicit Euler: the rates at the end of the step serve for all of it.
///
/// It is stable on a spring of any stiffness, and loses energy on every spring. (`Fixed` refuses a
/// step that is long beside the spring's period, whatever the method.) A step takes at most 12 Newton
/// iterations, each of 1 + 2 × `AXES` evaluations. The evaluations are in the number type, and the
/// iteration is steered in `f64`. Over a long enough step, a nonlinear equation has several
/// solutions, and this may find any of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ImplicitEuler;

const MOST_ITERATIONS: u32 = 12;

impl Integrator for ImplicitEuler {
    type Outcome = Status;

    fn name(self) -> &'static str {
        "implicit-euler"
    }

    fn order(self) -> u32 {
        1
    }
}

impl Scheme for ImplicitEuler {
    fn advance<N: Number, const AXES: usize>(
        self,
        system: &impl System<N, AXES>,
        point: &mut Point<N, AXES>,
        over: Substep,
    ) -> Status {
        let (acceleration, status) = search(system, point, over);
        let velocity = velocities_after(system, point, &acceleration, over);
        system.commit(point, &acceleration, Drift::At(&velocity), over);
        status
    }
}

fn velocities_after<N: Number, const AXES: usize>(
    system: &impl System<N, AXES>,
    from: &Point<N, AXES>,
    acceleration: &[N; AXES],
    over: Substep,
) -> [N; AXES] {
    each(N::ZERO, |i| {
        system.velocity_after(i, from.velocity[i], acceleration[i], over)
    })
}

/// Newton's method, falling back halfway towards the best guess whenever it does worse than that.
#[inline(never)] // Its matrix must not be on the stack of every other method.
fn search<N: Number, const AXES: usize>(
    system: &impl System<N, AXES>,
    from: &Point<N, AXES>,
    over: Substep,
) -> ([N; AXES], Status) {
    let (mut guess, mut best, mut least_miss) = ([N::ZERO; AXES], None, f64::INFINITY);
    for _ in 0..MOST_ITERATIONS {
        let (improved, miss, status) = improve(system, from, guess, over);
        if status == Status::Converged {
            return (improved, status);
        }
        guess = match best {
            Some(best) if miss >= least_miss || miss.is_nan() => halfway(best, guess),
            _ => {
                (best, least_miss) = (Some(guess), miss);
                improved
            }
        };
    }
    // A residual that is not finite must show in the state.
    let best = best.filter(|_| least_miss.is_finite());
    (best.unwrap_or(guess), Status::Unconverged)
}

fn halfway<N: Number, const AXES: usize>(a: [N; AXES], b: [N; AXES]) -> [N; AXES] {
    each(N::ZERO, |i| {
        N::narrow(N::widen(a[i]).midpoint(N::widen(b[i])))
    })
}

/// One Newton iteration towards a = f(x + step × (v + step × a), v + step × a), in stored units.
///
/// It gives the new guess, and the size of the old one's residual.
fn improve<N: Number, const AXES: usize>(
    system: &impl System<N, AXES>,
    from: &Point<N, AXES>,
    guess: [N; AXES],
    over: Substep,
) -> ([N; AXES], f64, Status) {
    // How many spacings of its arguments an evaluation can err by. The quick sine ignores 8 bits.
    let grain = if N::SCALED { 512.0 } else { 4.0 };
    let share = f64::from(over.length()) / f64::from(Substep::WHOLE_STEP.length());
    let gain = |stride: &Stride| match N::SCALED {
        true => share / f64::from(1u32 << stride.shift as u32),
        false => share * system.step(),
    };

    let guess = guess.map(N::unmarked);
    let velocity = velocities_after(system, from, &guess, over);
    let position = each(N::ZERO, |i| {
        system.position_after(i, from.position[i], velocity[i], over)
    });
    let found = system.acceleration(&position, &velocity, over.end());
    let residual: [f64; AXES] = each(0.0, |i| N::widen(found[i]) - N::widen(guess[i]));

    let mut jacobian = [[0.0; AXES]; AXES];
    let mut noise: [f64; AXES] = each(0.0, |i| N::spacing(N::widen(found[i])));
    #[allow(clippy::needless_range_loop)] // One index serves five arrays.
    for j in 0..system.used().min(AXES) {
        let (strides, scales) = (system.strides(j), &system.scales()[j]);
        let by_position = slopes(position, j, scales.position, found, |x| {
            system.acceleration(&x, &velocity, over.end())
        });
        let by_velocity = slopes(velocity, j, scales.velocity, found, |v| {
            system.acceleration(&position, &v, over.end())
        });
        let coarser = |a: N, b: N| N::spacing(N::widen(a).abs().max(N::widen(b).abs()));
        for i in 0..AXES {
            let feedback =
                gain(&strides.kick) * (by_velocity[i] + gain(&strides.drift) * by_position[i]);
            jacobian[i][j] = f64::from(i == j) - feedback;
            noise[i] += by_position[i].abs() * coarser(position[j], from.position[j])
                + by_velocity[i].abs() * coarser(velocity[j], from.velocity[j])
                + feedback.abs() * N::spacing(N::widen(guess[j]));
        }
    }

    let correction = solve(jacobian, residual);
    let largest = match N::SCALED {
        true => LARGEST_ACCELERATION / FULL,
        false => f64::INFINITY,
    };
    let mut status = Status::Converged;
    let improved = each(N::ZERO, |i| {
        let velocity_change = correction[i].abs() * gain(&system.strides(i).kick);
        let settled = residual[i].abs() <= grain * noise[i]
            || velocity_change <= N::spacing(N::widen(velocity[i]));
        if !settled {
            status = Status::Unconverged;
        }
        let improved = N::widen(guess[i]) + correction[i];
        let improved = if improved.abs() > largest {
            largest.copysign(improved)
        } else {
            improved
        };
        N::marked_as(N::narrow(improved), found[i])
    });
    (
        improved,
        residual.iter().map(|miss| miss.abs()).sum(),
        status,
    )
}

/// The slope of each result of `function` along one argument, by a finite difference.
fn slopes<N: Number, const AXES: usize>(
    arguments: [N; AXES],
    along: usize,
    range: Range,
    results: [N; AXES],
    function: impl FnOnce([N; AXES]) -> [N; AXES],
) -> [f64; AXES] {
    let mut nudged = arguments;
    let Some(argument) = nudged.get_mut(along) else {
        return [0.0; AXES];
    };
    let value = N::widen(*argument);
    let size = value.abs().max(1.0);
    let middle = match range.stored_ends() {
        Some([low, high]) if N::SCALED => f64::from(low.midpoint(high)) / FULL,
        _ => 0.0,
    };
    // Inwards, so that it neither saturates nor wraps. The root balances rounding and curvature.
    let nudge = libm::sqrt(N::spacing(size)) * libm::sqrt(size);
    *argument = N::narrow(value - nudge.copysign(value - middle));
    let run = N::widen(*argument) - value;
    let moved = function(nudged);
    each(0.0, |i| (N::widen(moved[i]) - N::widen(results[i])) / run)
}

/// Gauss–Jordan elimination with row pivoting. An unknown with no pivot is left as it is.
#[allow(clippy::needless_range_loop)] // Rows and columns share their indices.
fn solve<const SIZE: usize>(
    mut matrix: [[f64; SIZE]; SIZE],
    mut right: [f64; SIZE],
) -> [f64; SIZE] {
    for column in 0..SIZE {
        for row in column..SIZE {
            if matrix[row][column].abs() > matrix[column][column].abs() {
                matrix.swap(row, column);
                right.swap(row, column);
            }
        }
        if matrix[column][column] == 0.0 {
            matrix[column][column] = 1.0;
        }
        let (pivot, pivot_right) = (matrix[column], right[column]);
        for row in 0..SIZE {
            // Most entries are zero when there are many particles.
            if row != column && matrix[row][column] != 0.0 {
                let share = matrix[row][column] / pivot[column];
                matrix[row] = each(0.0, |i| matrix[row][i] - share * pivot[i]);
                right[row] -= share * pivot_right;
            }
        }
    }
    each(0.0, |i| right[i] / matrix[i][i])
}
