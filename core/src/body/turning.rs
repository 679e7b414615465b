//! How a free body's spin and attitude change, in any number type, `Fixed` included.

use super::inertia::Inertia;
use crate::integrate::{Axes, Rk4, State, Timing};
use crate::number::engine::{Constant, Signals, Weights};
use crate::number::{Fixed, Number, Real};
use crate::{Vector, each};

/// −I⁻¹ (ω × I ω), multiplied out. No moment exceeds the sum of the others, so however thin the body is,
/// a weight is within ±1 about principal axes, and otherwise within ±2.
#[derive(Clone, Debug)]
pub(super) enum Gyroscopic {
    /// The weights of yz, zx and xy of the spin, which each change one axis.
    Principal([Constant; 3]),
    /// For each axis, half of the weights of x², y² and z², and of yz, zx and xy.
    Skewed([[[Constant; 3]; 2]; 3]),
}

impl Gyroscopic {
    /// `inverse` holds the rows of the inverse of `inertia`.
    pub(super) fn new<T: Real>(inertia: Inertia, inverse: [Vector<f64, 3>; 3]) -> Self {
        let axes = Inertia::diagonal([1.0; 3]).0.map(Vector);
        let term = |j: usize, k: usize| Vector(inertia.0[k]).cross(axes[j]);
        let pair = |j, k| term(j, k) + term(k, j);
        let squares = [term(0, 0), term(1, 1), term(2, 2)];
        let products = [pair(1, 2), pair(2, 0), pair(0, 1)];
        if squares == [Vector::ZERO; 3] {
            let weight = |i: usize| T::prepare_weight(inverse[i].dot(products[i]));
            return Self::Principal([weight(0), weight(1), weight(2)]);
        }
        Self::Skewed(inverse.map(|row| {
            [squares, products]
                .map(|terms| terms.map(|term| T::prepare_weight(0.5 * row.dot(term))))
        }))
    }

    /// The rates of the spin in the body's frame, and then of the attitude, with no torque.
    #[inline(always)]
    pub(super) fn rates<N: Number + Weights>(&self, [x, y, z, attitude @ ..]: [N; 7]) -> [N; 7] {
        let products = [N::product(y, z), N::product(z, x), N::product(x, y)];
        let change: [N; 3] = match self {
            Self::Principal(weights) => each(
                N::ZERO,
                #[inline(always)]
                |i| N::weigh([N::weight(weights[i])], [products[i]]),
            ),
            Self::Skewed(rows) => {
                let squares = [N::product(x, x), N::product(y, y), N::product(z, z)];
                each(N::ZERO, |i| {
                    let sum = |[a, b, c]: [Constant; 3], terms| {
                        N::weigh_as::<true, 3>([N::weight(a), N::weight(b), N::weight(c)], terms)
                    };
                    let half = N::add_sums(sum(rows[i][0], squares), sum(rows[i][1], products));
                    N::add_sums(half, half)
                })
            }
        };
        // Half of attitude × (0, spin).
        let ([w, i, j, k], spin, minus) = (halves(attitude), [x, y, z], N::negated);
        [
            change[0],
            change[1],
            change[2],
            N::weigh([minus(i), minus(j), minus(k)], spin),
            N::weigh([w, minus(k), j], spin),
            N::weigh([k, w, minus(i)], spin),
            N::weigh([minus(j), i, w], spin),
        ]
    }
}

#[inline(always)]
fn halves<N: Weights>([w, x, y, z]: [N; 4]) -> [N::Weight; 4] {
    [
        N::half_weight(w),
        N::half_weight(x),
        N::half_weight(y),
        N::half_weight(z),
    ]
}

/// An `attitude` at unit length again, by one of Newton's steps. That serves only if its square is within
/// `slight` of `one`.
#[inline(always)]
pub(super) fn restored<N: Number + Weights>(attitude: [N; 4], one: N, slight: N) -> Option<[N; 4]> {
    let ([w, x, y, z], [a, b, c, d]) = (halves(attitude), attitude);
    let half_square = N::add_sums(N::weigh([w, x], [a, b]), N::weigh([y, z], [c, d]));
    let miss = N::subtract_sums(N::subtract_sums(one, half_square), half_square);
    if N::exceeds(miss, slight) {
        core::hint::cold_path();
        return None;
    }
    let longer = |value, half| N::add_sums(value, N::weigh([half], [miss]));
    Some([longer(a, w), longer(b, x), longer(c, y), longer(d, z)])
}

/// A free step of RK4 for a Q format, taken in `Fixed`, where nothing is checked and the step is a shift.
///
/// The attitude has 2²⁹ for 1. The spin becomes the turn in a step, with 2^(29 + `guard`) for 1 rad.
#[derive(Clone, Copy, Debug)]
pub(super) struct Coasting {
    /// A stored spin is shifted left by this, and then multiplied by `mantissa`, which is over ½.
    gain: u32,
    mantissa: Constant,
    /// 1 / (2 × `mantissa`)
    inverse: Constant,
    guard: u32,
}

/// A component of the spin must be under 2 to this power, when shifted. With a `guard` of 1 or more, that
/// is a turn of ¼ rad, so the trial spins stay under 1.3 times it, and six rates fit a word.
const SPIN_BITS: u32 = 28;

impl Coasting {
    /// For a `step` in stored units. `None` unless `T` is a Q format of 32 bits with 16 to 28 after the point.
    pub(super) fn new<T: Real>(step: f64) -> Option<Self> {
        let bits = T::word_format().filter(|bits| (16..29).contains(bits))? as i32;
        let exponent = libm::ilogb(step.next_down()).clamp(-99, 99) + 1;
        let (mantissa, gain) = (libm::scalbn(step, -exponent), (30 + exponent - bits).max(2));
        let guard = gain + bits - 29 - exponent;
        (gain < 28 && gain + guard < 32).then(|| Self {
            gain: gain as u32,
            mantissa: Fixed::prepare_weight(mantissa),
            inverse: Fixed::prepare_weight(0.5 / mantissa),
            guard: guard as u32,
        })
    }

    /// The next spin and attitude, or `None` if the body turns too fast for this.
    #[inline(always)]
    pub(super) fn step<T: Real>(&self, gyroscopic: &Gyroscopic, from: &[T; 7]) -> Option<[T; 7]> {
        let bits = |value: T| T::to_constant(value).0 as i32;
        let spare = 29u32.wrapping_sub(T::word_format()?);
        let mut start = [Fixed::ZERO; 7];
        for i in 0..3 {
            if bits(from[i])
                .unsigned_abs()
                .wrapping_shr(SPIN_BITS.wrapping_sub(self.gain))
                != 0
            {
                return None;
            }
            let spin = Fixed::from_bits(bits(from[i]).wrapping_shl(self.gain));
            start[i] = Fixed::weigh([Fixed::weight(self.mantissa)], [spin]);
        }
        for i in 3..7 {
            start[i] = Fixed::from_bits(bits(from[i]).wrapping_shl(spare));
        }
        // The state is the change so far, which can keep all but one of the guard bits.
        let (mut change, finer) = (
            State::at_rest([Fixed::ZERO; 7]),
            self.guard.wrapping_sub(1) % 32,
        );
        let changed = |change: &[Fixed; 7]| {
            each::<_, 7>(
                Fixed::ZERO,
                #[inline(always)]
                |i| {
                    Fixed::from_bits(
                        start[i]
                            .to_bits()
                            .wrapping_add(change[i].to_bits() >> finer),
                    )
                },
            )
        };
        let _ = Timing::HALF.step(
            Rk4,
            &mut change,
            Axes::FirstOrder { after: 0 },
            #[inline(always)]
            |_, [_, change], rates| *rates = gyroscopic.rates(changed(change)),
        );

        // Rounding down would turn the attitude a little at every step, always the same way.
        let ([x, y, z, ..], half) = (change.velocity(), Fixed::from_bits(1 << finer >> 1));
        let [_, _, _, attitude @ ..] = changed(&each(
            Fixed::ZERO,
            #[inline(always)]
            |i| Fixed::add_sums(change.velocity()[i], half),
        ));
        let [one, slight] = [1 << 29, 1 << 14].map(Fixed::from_bits);
        let [w, i, j, k] = restored(attitude, one, slight)?;
        let number = |bits: i32| T::from_constant(Constant(bits as u32, 0));
        // RK4's rounding adds a twelfth of a last place on average, which would act as a steady torque.
        // The attitude's low bits pick the twelfth of the steps that take one off.
        let excess = Fixed::from_bits(((bits(from[3]) as u8) < 21).into());
        let spin = |from: T, change: Fixed| {
            let change = Fixed::subtract_sums(change, excess);
            let change = Fixed::weigh_as::<true, 1>([Fixed::weight(self.inverse)], [change]);
            let dropped = self.gain.wrapping_add(self.guard).wrapping_sub(2);
            number(bits(from).wrapping_add(rounded(change, dropped)))
        };
        let part = |value| number(rounded(value, spare));
        Some([
            spin(from[0], x),
            spin(from[1], y),
            spin(from[2], z),
            part(w),
            part(i),
            part(j),
            part(k),
        ])
    }
}

/// Drops 1 to 31 `bits`. With so few, many values are ties, and only sending them to even has no bias.
#[inline(always)]
fn rounded(value: Fixed, bits: u32) -> i32 {
    let under_half = (i32::MAX >> 1).wrapping_shr(31u32.wrapping_sub(bits));
    let is_odd = value.to_bits().wrapping_shr(bits) & 1;
    (value
        .to_bits()
        .wrapping_add(under_half)
        .wrapping_add(is_odd))
    .wrapping_shr(bits)
}
