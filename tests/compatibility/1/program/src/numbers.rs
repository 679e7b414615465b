//! `pendulo-core`: its root, numbers, signals, integrators and solvers.

use crate::Defmt;
use fixed::{FixedI16, FixedI32};
use fixed::types::{I16F16, I1F31, I2F30, I8F24, I8F8};
use fixed::types::extra::{LeEqU16, LeEqU32, U31};
use pendulo_core::{Clock, Dimension, Error, Scaled, Units, Vector};
use pendulo_core::integrate::{Adaptive, Euler, FirstOrder, ImplicitEuler, Integrator, Method, Midpoint, Rk4, SecondOrder, SemiImplicitEuler, State, Status, Verlet};
use pendulo_core::number::{Fixed, Format, Layout, MicroF32, Number, Q, Q16_16, Q8_24, Q8_8, Range, Real};
use pendulo_core::signal::{Angle, Arithmetic, Signal, Sum};
use pendulo_core::solve::{Quadrature, Root, find_root, shoot};
use std::{any::Any, error::Error as StdError, fmt::Debug, fmt::Display, hash::Hash, ops::Add, ops::AddAssign, ops::Div, ops::Mul, ops::Neg, ops::Sub, ops::SubAssign};

// pendulo_core
has!([] Clock: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq, Eq);
const fn clock_new(period: u32, most_steps: u32, now: u32) -> Result<Clock, Error> { Clock::new(period, most_steps, now) }
fn clock_steps_due(this: &mut Clock, now: u32) -> u32 { Clock::steps_due(this, now) }
const fn clock_pending_ticks(this: &Clock, now: u32) -> u32 { Clock::pending_ticks(this, now) }
const fn clock_dropped_ticks(this: &Clock) -> u64 { Clock::dropped_ticks(this) }
has!([] Dimension: Send, Sync, Clone, Copy, Debug, PartialEq, Eq);
const fn dimension_number() -> Dimension { Dimension::NUMBER }
const fn dimension_length() -> Dimension { Dimension::LENGTH }
const fn dimension_mass() -> Dimension { Dimension::MASS }
const fn dimension_time() -> Dimension { Dimension::TIME }
const fn dimension_rate() -> Dimension { Dimension::RATE }
const fn dimension_speed() -> Dimension { Dimension::SPEED }
const fn dimension_acceleration() -> Dimension { Dimension::ACCELERATION }
const fn dimension_force() -> Dimension { Dimension::FORCE }
const fn dimension_torque() -> Dimension { Dimension::TORQUE }
const fn dimension_stiffness() -> Dimension { Dimension::STIFFNESS }
const fn dimension_damping() -> Dimension { Dimension::DAMPING }
const fn dimension_new(length: i8, mass: i8, time: i8) -> Dimension { Dimension::new(length, mass, time) }
has!([] Error: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq, Display, StdError);
fn error_parameter(this: Error) -> Option<(&'static str, f64, &'static str)> { match this { Error::Parameter { name, value, allowed, .. } => Some((name, value, allowed)), _ => None } }
fn error_too_large(this: Error) -> Option<(&'static str, f64, f64)> { match this { Error::TooLarge { name, value, largest, .. } => Some((name, value, largest)), _ => None } }
fn error_too_small(this: Error) -> Option<(&'static str, f64, f64)> { match this { Error::TooSmall { name, value, smallest, .. } => Some((name, value, smallest)), _ => None } }
fn error_missing_range(this: Error) -> Option<&'static str> { match this { Error::MissingRange { name, .. } => Some(name), _ => None } }
fn error_step_too_long(this: Error) -> Option<(f64, f64)> { match this { Error::StepTooLong { step, workable, .. } => Some((step, workable)), _ => None } }
fn error_slots_full(this: Error) -> Option<usize> { match this { Error::SlotsFull { capacity, .. } => Some(capacity), _ => None } }
fn error_full(this: Error) -> Option<(&'static str, usize)> { match this { Error::Full { name, capacity, .. } => Some((name, capacity)), _ => None } }
fn error_no_such(this: Error) -> Option<(&'static str, usize)> { match this { Error::NoSuch { name, index, .. } => Some((name, index)), _ => None } }
fn error_equation(this: Error) -> Option<&'static str> { match this { Error::Equation { cause, .. } => Some(cause), _ => None } }
fn error_impossible_inertia(this: Error) -> Option<[f64; 3]> { match this { Error::ImpossibleInertia { moments, .. } => Some(moments), _ => None } }
fn error_singular_inertia(this: Error) -> Option<[f64; 3]> { match this { Error::SingularInertia { moments, .. } => Some(moments), _ => None } }
fn error_not_bracketed(this: Error) -> Option<[f64; 2]> { match this { Error::NotBracketed { bracket, .. } => Some(bracket), _ => None } }
fn error_undefined(this: Error) -> Option<f64> { match this { Error::Undefined { at, .. } => Some(at), _ => None } }
fn error_out_of_reach(this: Error) -> Option<(f64, f64)> { match this { Error::OutOfReach { miss, angle, .. } => Some((miss, angle)), _ => None } }
fn error_variants() -> [Error; 2] { [Error::ForeignWords, Error::DamagedWords] }
const fn error_check_finite(name: &'static str, value: f64) -> Result<(), Error> { Error::check_finite(name, value) }
const fn error_check_positive(name: &'static str, value: f64) -> Result<(), Error> { Error::check_positive(name, value) }
const fn error_check_not_negative(name: &'static str, value: f64) -> Result<(), Error> { Error::check_not_negative(name, value) }
fn scaled_alias(this: Scaled) -> Q8_24 { this }
has!([] Units: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq, Eq);
const fn units_si() -> Units { Units::SI }
fn units_fitting(reach: f64, speed: f64, acceleration: f64) -> Units { Units::fitting(reach, speed, acceleration) }
fn units_with_mass(this: Units, lightest: f64) -> Units { Units::with_mass(this, lightest) }
fn units_with_rate(this: Units, rate: f64) -> Units { Units::with_rate(this, rate) }
fn units_from_si(this: Units, value: f64, dimension: Dimension) -> f64 { Units::from_si(this, value, dimension) }
fn units_to_si(this: Units, value: f64, dimension: Dimension) -> f64 { Units::to_si(this, value, dimension) }
fn units_encode<T: Real>(this: Units, name: &'static str, value: f64, dimension: Dimension) -> Result<T, Error> { Units::encode::<T>(this, name, value, dimension) }
fn units_coefficient<T: Real>(this: Units, name: &'static str, value: f64, dimension: Dimension) -> Result<T, Error> { Units::coefficient::<T>(this, name, value, dimension) }
fn units_encode_vector<T: Real, const D: usize>(this: Units, name: &'static str, components: [f64; D], dimension: Dimension) -> Result<Vector<T, D>, Error> { Units::encode_vector::<T, D>(this, name, components, dimension) }
fn units_decode<T: Real>(this: Units, number: T, dimension: Dimension) -> f64 { Units::decode::<T>(this, number, dimension) }
fn units_decode_vector<T: Real, const D: usize>(this: Units, vector: Vector<T, D>, dimension: Dimension) -> [f64; D] { Units::decode_vector::<T, D>(this, vector, dimension) }
has!([T, const D: usize] Vector<T, D>: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq where [T]); has!([T: Real, const D: usize] Vector<T, D>: Add<Output = Vector<T, D>>, Sub<Output = Vector<T, D>>, Mul<T, Output = Vector<T, D>>, Div<T, Output = Vector<T, D>>, Neg<Output = Vector<T, D>>, AddAssign, SubAssign);
fn vector_literal<T, const D: usize>(a: [T; D]) -> Vector<T, D> { Vector(a) }
const fn vector_zero<T: Real, const D: usize>() -> Vector<T, D> { Vector::<T, D>::ZERO }
fn vector_from_f64<T: Real, const D: usize>(components: [f64; D]) -> Vector<T, D> { Vector::<T, D>::from_f64(components) }
fn vector_to_f64<T: Real, const D: usize>(this: Vector<T, D>) -> [f64; D] { Vector::<T, D>::to_f64(this) }
fn vector_dot<T: Real, const D: usize>(this: Vector<T, D>, other: Vector<T, D>) -> T { Vector::<T, D>::dot(this, other) }
fn vector_polar<T: Real, const D: usize>(this: Vector<T, D>) -> (T, Vector<T, D>) { Vector::<T, D>::polar(this) }
fn vector_length<T: Real, const D: usize>(this: Vector<T, D>) -> T { Vector::<T, D>::length(this) }
fn vector_direction<T: Real, const D: usize>(this: Vector<T, D>) -> Vector<T, D> { Vector::<T, D>::direction(this) }
fn vector_component_along<T: Real, const D: usize>(this: Vector<T, D>, axis: Vector<T, D>) -> T { Vector::<T, D>::component_along(this, axis) }
fn vector_projected_on<T: Real, const D: usize>(this: Vector<T, D>, axis: Vector<T, D>) -> Vector<T, D> { Vector::<T, D>::projected_on(this, axis) }
fn vector_cross<T: Real>(this: Vector<T, 2>, other: Vector<T, 2>) -> T { Vector::<T, 2>::cross(this, other) }
fn vector_perpendicular<T: Real>(this: Vector<T, 2>) -> Vector<T, 2> { Vector::<T, 2>::perpendicular(this) }
fn vector_rotated<T: Real>(this: Vector<T, 2>, angle: T) -> Vector<T, 2> { Vector::<T, 2>::rotated(this, angle) }
fn vector_cross_2<T: Real>(this: Vector<T, 3>, other: Vector<T, 3>) -> Vector<T, 3> { Vector::<T, 3>::cross(this, other) }
fn vector_rotated_2<T: Real>(this: Vector<T, 3>, axis: Vector<T, 3>, angle: T) -> Vector<T, 3> { Vector::<T, 3>::rotated(this, axis, angle) }

// pendulo_core::integrate
has!([] Adaptive: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq, Integrator<Outcome = Status>);
fn adaptive_in_units<T: Real>(tolerance: f64, units: Units) -> Result<Adaptive, Error> { Adaptive::in_units::<T>(tolerance, units) }
const fn adaptive_with_most_substeps(this: Adaptive, substeps: u32) -> Adaptive { Adaptive::with_most_substeps(this, substeps) }
has!([] Euler: Send, Sync, Clone, Copy, Debug, Default, PartialEq, Eq, Integrator<Outcome = ()>);
fn euler_literal() -> Euler { Euler }
has!([T, F, const LEN: usize] FirstOrder<T, F, LEN>: Send, Sync, Clone, Copy where [T, F]);
fn first_order_new<T: Real, F: Fn(f64, [T; LEN]) -> [T; LEN], const LEN: usize>(step: f64, rate: F) -> Result<FirstOrder<T, F, LEN>, Error> { FirstOrder::<T, F, LEN>::new(step, rate) }
fn first_order_state<T: Real, F: Fn(f64, [T; LEN]) -> [T; LEN], const LEN: usize>(this: &FirstOrder<T, F, LEN>, value: [T; LEN]) -> State<T, LEN> { FirstOrder::<T, F, LEN>::state(this, value) }
fn first_order_value<T: Real, F: Fn(f64, [T; LEN]) -> [T; LEN], const LEN: usize>(this: &FirstOrder<T, F, LEN>, state: &State<T, LEN>) -> [T; LEN] { FirstOrder::<T, F, LEN>::value(this, state) }
fn first_order_step<T: Real, F: Fn(f64, [T; LEN]) -> [T; LEN], const LEN: usize, I: Integrator>(this: &FirstOrder<T, F, LEN>, method: I, state: &mut State<T, LEN>) -> I::Outcome { FirstOrder::<T, F, LEN>::step::<I>(this, method, state) }
fn first_order_adaptive<T: Real, F: Fn(f64, [T; LEN]) -> [T; LEN], const LEN: usize>(this: &FirstOrder<T, F, LEN>, tolerance: f64) -> Result<Adaptive, Error> { FirstOrder::<T, F, LEN>::adaptive(this, tolerance) }
has!([] ImplicitEuler: Send, Sync, Clone, Copy, Debug, Default, PartialEq, Eq, Integrator<Outcome = Status>);
fn implicit_euler_literal() -> ImplicitEuler { ImplicitEuler }
has!([Me: Integrator] Me: Copy); has!([Me: Integrator] Me::Outcome: From<Status>);
fn integrator_name<Me: Integrator>(this: Me) -> &'static str { <Me as Integrator>::name(this) }
fn integrator_order<Me: Integrator>(this: Me) -> u32 { <Me as Integrator>::order(this) }
has!([] Method: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq, Integrator<Outcome = Status>);
fn method_adaptive(a: Adaptive) -> Method { Method::Adaptive(a) }
fn method_variants() -> [Method; 6] { [Method::Euler, Method::SemiImplicitEuler, Method::Midpoint, Method::Verlet, Method::Rk4, Method::ImplicitEuler] }
const fn method_fixed_step() -> &'static [Method] { Method::FIXED_STEP }
has!([] Midpoint: Send, Sync, Clone, Copy, Debug, Default, PartialEq, Eq, Integrator<Outcome = ()>);
fn midpoint_literal() -> Midpoint { Midpoint }
has!([] Rk4: Send, Sync, Clone, Copy, Debug, Default, PartialEq, Eq, Integrator<Outcome = ()>);
fn rk4_literal() -> Rk4 { Rk4 }
has!([T, F, const AXES: usize] SecondOrder<T, F, AXES>: Send, Sync, Clone, Copy where [T, F]);
fn second_order_new<T: Real, F: Fn(f64, [T; AXES], [T; AXES]) -> [T; AXES], const AXES: usize>(step: f64, acceleration: F) -> Result<SecondOrder<T, F, AXES>, Error> { SecondOrder::<T, F, AXES>::new(step, acceleration) }
fn second_order_state<T: Real, F: Fn(f64, [T; AXES], [T; AXES]) -> [T; AXES], const AXES: usize>(this: &SecondOrder<T, F, AXES>, position: [T; AXES], velocity: [T; AXES]) -> State<T, AXES> { SecondOrder::<T, F, AXES>::state(this, position, velocity) }
fn second_order_step<T: Real, F: Fn(f64, [T; AXES], [T; AXES]) -> [T; AXES], const AXES: usize, I: Integrator>(this: &SecondOrder<T, F, AXES>, method: I, state: &mut State<T, AXES>) -> I::Outcome { SecondOrder::<T, F, AXES>::step::<I>(this, method, state) }
fn second_order_adaptive<T: Real, F: Fn(f64, [T; AXES], [T; AXES]) -> [T; AXES], const AXES: usize>(this: &SecondOrder<T, F, AXES>, tolerance: f64) -> Result<Adaptive, Error> { SecondOrder::<T, F, AXES>::adaptive(this, tolerance) }
has!([] SemiImplicitEuler: Send, Sync, Clone, Copy, Debug, Default, PartialEq, Eq, Integrator<Outcome = ()>);
fn semi_implicit_euler_literal() -> SemiImplicitEuler { SemiImplicitEuler }
has!([N, const AXES: usize] State<N, AXES>: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq where [N]); has!([N: Number, const AXES: usize] State<N, AXES>: Hash);
fn state_defaults<N>(this: State<N>) -> State<N, 1> { this }
const fn state_at_rest<N: Number, const AXES: usize>(position: [N; AXES]) -> State<N, AXES> { State::<N, AXES>::at_rest(position) }
const fn state_position<N: Number, const AXES: usize>(this: &State<N, AXES>) -> [N; AXES] { State::<N, AXES>::position(this) }
const fn state_turns<N: Number, const AXES: usize>(this: &State<N, AXES>) -> [i32; AXES] { State::<N, AXES>::turns(this) }
const fn state_velocity<N: Number, const AXES: usize>(this: &State<N, AXES>) -> [N; AXES] { State::<N, AXES>::velocity(this) }
const fn state_saturations<N: Number, const AXES: usize>(this: &State<N, AXES>) -> u32 { State::<N, AXES>::saturations(this) }
fn state_add_velocity<N: Number, const AXES: usize>(this: &mut State<N, AXES>, change: [N; AXES]) { State::<N, AXES>::add_velocity(this, change) }
has!([] Status: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq, Eq); has!([] (): From<Status>);
fn status_variants() -> [Status; 2] { [Status::Converged, Status::Unconverged] }
fn status_match(this: Status) { match this { Status::Converged | Status::Unconverged => {} } }
has!([] Verlet: Send, Sync, Clone, Copy, Debug, Default, PartialEq, Eq, Integrator<Outcome = ()>);
fn verlet_literal() -> Verlet { Verlet }

// pendulo_core::number
has!([] Fixed: Send, Sync, Defmt, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Number, Neg<Output = Fixed>, From<FixedI32<U31>>); has!([] I1F31: From<Fixed>);
const fn fixed_from_bits(bits: i32) -> Fixed { Fixed::from_bits(bits) }
const fn fixed_to_bits(this: Fixed) -> i32 { Fixed::to_bits(this) }
const fn fixed_from_fraction(fraction: f64) -> Fixed { Fixed::from_fraction(fraction) }
const fn fixed_from_radians(angle: f64) -> Fixed { Fixed::from_radians(angle) }
fn fixed_sin(this: Fixed) -> I2F30 { Fixed::sin(this) }
fn fixed_cos(this: Fixed) -> I2F30 { Fixed::cos(this) }
fn fixed_quick_sin(this: Fixed) -> I2F30 { Fixed::quick_sin(this) }
fn fixed_quick_cos(this: Fixed) -> I2F30 { Fixed::quick_cos(this) }
fn fixed_sqrt(this: Fixed) -> Fixed { Fixed::sqrt(this) }
fn fixed_atan2(this: Fixed, x: Fixed) -> Fixed { Fixed::atan2(this, x) }
has!([Me: Format] Me: Any);
has!([Frac: LeEqU16] FixedI16<Frac>: Format); has!([Frac: LeEqU32] FixedI32<Frac>: Format);
const fn format_layout<Me: Format>() -> Layout { <Me as Format>::LAYOUT }
fn format_layout_2<Me: Format>() -> Layout { <Me as Format>::layout() }
struct LeastFormat<const X: u8 = 0>; impl<const X: u8> Format for LeastFormat<X> {
    const LAYOUT: Layout = Layout::new(12, 12).unwrap();
}
struct FullFormat<const X: u8 = 0>; impl<const X: u8> Format for FullFormat<X> {
    const LAYOUT: Layout = Layout::new(12, 12).unwrap();
    fn layout() -> Layout { unimplemented!() }
}
has!([] Layout: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq, Eq);
const fn layout_new(integer_bits: u32, fraction_bits: u32) -> Option<Layout> { Layout::new(integer_bits, fraction_bits) }
const fn layout_integer_bits(this: Layout) -> u32 { Layout::integer_bits(this) }
const fn layout_fraction_bits(this: Layout) -> u32 { Layout::fraction_bits(this) }
has!([] MicroF32: Send, Sync, Defmt, Clone, Copy, Debug, Default, PartialEq, PartialOrd, Add<Output = MicroF32>, Sub<Output = MicroF32>, Mul<Output = MicroF32>, Div<Output = MicroF32>, Neg<Output = MicroF32>, Number, Real);
fn micro_f32_literal(a: f32) -> MicroF32 { MicroF32(a) }
has!([Me: Number] Me: Copy, Debug, PartialOrd);
has!([] f64: Number); has!([] f32: Number);
const fn number_zero<Me: Number>() -> Me { <Me as Number>::ZERO }
has!([F] Q<F>: Send, Sync, Clone, Copy, PartialEq, PartialOrd); has!([F: Format] Q<F>: Add<Output = Q<F>>, Sub<Output = Q<F>>, Mul<Output = Q<F>>, Div<Output = Q<F>>, Neg<Output = Q<F>>, Number, Real, Debug, Defmt); has!([Frac: LeEqU16] Q<FixedI16<Frac>>: From<FixedI16<Frac>>);
has!([Frac: LeEqU16] FixedI16<Frac>: From<Q<FixedI16<Frac>>>); has!([Frac: LeEqU32] Q<FixedI32<Frac>>: From<FixedI32<Frac>>); has!([Frac: LeEqU32] FixedI32<Frac>: From<Q<FixedI32<Frac>>>);
const fn q_is_saturated<F: Format>(this: Q<F>) -> bool { Q::<F>::is_saturated(this) }
fn q16_16_alias(this: Q16_16) -> Q<I16F16> { this }
fn q8_24_alias(this: Q8_24) -> Q<I8F24> { this }
fn q8_8_alias(this: Q8_8) -> Q<I8F8> { this }
has!([] Range: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq);
const fn range_angle() -> Range { Range::ANGLE }
const fn range_unbounded() -> Range { Range::UNBOUNDED }
const fn range_within(limit: f64) -> Range { Range::within(limit) }
const fn range_limit(this: Range) -> f64 { Range::limit(this) }
const fn range_wraps(this: Range) -> bool { Range::wraps(this) }
fn range_encode<N: Number>(this: Range, name: &'static str, value: f64) -> Result<N, Error> { Range::encode::<N>(this, name, value) }
fn range_encode_saturating<N: Number>(this: Range, value: f64) -> N { Range::encode_saturating::<N>(this, value) }
fn range_decode<N: Number>(this: Range, number: N) -> f64 { Range::decode::<N>(this, number) }
has!([Me: Real] Me: Number, Add<Output = Me>, Sub<Output = Me>, Mul<Output = Me>, Div<Output = Me>, Neg<Output = Me>);
has!([] f64: Real); has!([] f32: Real);
fn real_from_f64<Me: Real>(value: f64) -> Me { <Me as Real>::from_f64(value) }
fn real_to_f64<Me: Real>(this: Me) -> f64 { <Me as Real>::to_f64(this) }
fn real_abs<Me: Real>(this: Me) -> Me { <Me as Real>::abs(this) }
fn real_sin<Me: Real>(this: Me) -> Me { <Me as Real>::sin(this) }
fn real_cos<Me: Real>(this: Me) -> Me { <Me as Real>::cos(this) }
fn real_sqrt<Me: Real>(this: Me) -> Me { <Me as Real>::sqrt(this) }
fn real_atan2<Me: Real>(this: Me, x: Me) -> Me { <Me as Real>::atan2(this, x) }

// pendulo_core::signal
has!([A: Arithmetic] Angle<A>: Add<Output = Angle<A>>, Add<f64, Output = Angle<A>>, Sub<Output = Angle<A>>, Sub<f64, Output = Angle<A>>, Neg<Output = Angle<A>>, Clone, Copy); has!([A: Arithmetic] f64: Add<Angle<A>, Output = Angle<A>>, Sub<Angle<A>, Output = Angle<A>>);
fn angle_sin<A: Arithmetic>(this: Angle<A>) -> Signal<A> { Angle::<A>::sin(this) }
fn angle_cos<A: Arithmetic>(this: Angle<A>) -> Signal<A> { Angle::<A>::cos(this) }
fn angle_signal<A: Arithmetic>(this: Angle<A>) -> Signal<A> { Angle::<A>::signal(this) }
has!([Me: Arithmetic] Me: Copy);
has!([A: Arithmetic] Sum<A>: Add<Signal<A>, Output = Sum<A>>, Sub<Signal<A>, Output = Sum<A>>, Mul<Signal<A>, Output = Signal<A>>, Div<Signal<A>, Output = Signal<A>>, From<Signal<A>>);
has!([A: Arithmetic] Signal<A>: Add<Sum<A>, Output = Sum<A>>, Add<Output = Sum<A>>, Add<f64, Output = Sum<A>>, Sub<Sum<A>, Output = Sum<A>>, Sub<Output = Sum<A>>, Sub<f64, Output = Sum<A>>, Mul<Output = Signal<A>>, Mul<f64, Output = Signal<A>>, Mul<Sum<A>, Output = Signal<A>>, Div<Output = Signal<A>>, Div<f64, Output = Signal<A>>, Div<Sum<A>, Output = Signal<A>>, Neg<Output = Signal<A>>, Clone, Copy);
has!([A: Arithmetic] f64: Add<Signal<A>, Output = Sum<A>>, Sub<Signal<A>, Output = Sum<A>>, Mul<Signal<A>, Output = Signal<A>>, Div<Signal<A>, Output = Signal<A>>);
fn signal_abs<A: Arithmetic>(this: Signal<A>) -> Signal<A> { Signal::<A>::abs(this) }
fn signal_minus<A: Arithmetic>(this: Signal<A>, other: Signal<A>) -> Signal<A> { Signal::<A>::minus(this, other) }
fn signal_radians<A: Arithmetic>(this: Signal<A>) -> Angle<A> { Signal::<A>::radians(this) }
fn signal_clamp<A: Arithmetic>(this: Signal<A>, low: f64, high: f64) -> Signal<A> { Signal::<A>::clamp(this, low, high) }
fn signal_sqrt<A: Arithmetic>(this: Signal<A>) -> Signal<A> { Signal::<A>::sqrt(this) }
fn signal_atan2<A: Arithmetic>(this: Signal<A>, x: impl Into<Sum<A>>) -> Angle<A> { Signal::<A>::atan2(this, x) }
has!([A: Arithmetic] Sum<A>: Add<Output = Sum<A>>, Add<f64, Output = Sum<A>>, Sub<Output = Sum<A>>, Sub<f64, Output = Sum<A>>, Mul<Output = Signal<A>>, Mul<f64, Output = Sum<A>>, Div<Output = Signal<A>>, Div<f64, Output = Sum<A>>, Neg<Output = Sum<A>>);
has!([A: Arithmetic] f64: Add<Sum<A>, Output = Sum<A>>, Sub<Sum<A>, Output = Sum<A>>, Mul<Sum<A>, Output = Sum<A>>, Div<Sum<A>, Output = Signal<A>>);
fn sum_signal<A: Arithmetic>(this: Sum<A>) -> Signal<A> { Sum::<A>::signal(this) }
fn sum_radians<A: Arithmetic>(this: Sum<A>) -> Angle<A> { Sum::<A>::radians(this) }
fn sum_clamp<A: Arithmetic>(this: Sum<A>, low: f64, high: f64) -> Signal<A> { Sum::<A>::clamp(this, low, high) }
fn sum_is_positive<A: Arithmetic>(this: Sum<A>) -> Signal<A> { Sum::<A>::is_positive(this) }
fn sum_sqrt<A: Arithmetic>(this: Sum<A>) -> Signal<A> { Sum::<A>::sqrt(this) }
fn sum_atan2<A: Arithmetic>(this: Sum<A>, x: impl Into<Sum<A>>) -> Angle<A> { Sum::<A>::atan2(this, x) }

// pendulo_core::solve
fn call_find_root<T: Real>(function: impl FnMut(T) -> T, bracket: [T; 2], tolerance: T) -> Result<Root<T>, Error> { find_root::<T>(function, bracket, tolerance) }
has!([] Quadrature: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq, Eq);
fn quadrature_variants() -> [Quadrature; 3] { [Quadrature::Rectangle, Quadrature::Midpoint, Quadrature::Trapezoid] }
fn quadrature_of_function<T: Real>(this: Quadrature, function: impl FnMut(T) -> T, argument2: [f64; 2], strips: u32) -> Result<T, Error> { Quadrature::of_function::<T>(this, function, argument2, strips) }
fn quadrature_of_samples<T: Real>(this: Quadrature, samples: &[T], spacing: f64) -> Result<T, Error> { Quadrature::of_samples::<T>(this, samples, spacing) }
has!([T] Root<T>: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq where [T]);
fn root_fields<T>(this: Root<T>) -> (T, T) { (this.value, this.residual) }
fn call_shoot<T: Real>(equation: &SecondOrder<T, impl Fn(f64, [T; 1], [T; 1]) -> [T; 1], 1>, method: impl Integrator, steps: u32, positions: [T; 2], velocities: [T; 2], tolerance: T) -> Result<Root<T>, Error> { shoot::<T>(equation, method, steps, positions, velocities, tolerance) }
