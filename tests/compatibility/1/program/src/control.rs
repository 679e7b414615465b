//! `pendulo-core`: models, controllers, actuators and sensors.

use crate::Defmt;
use pendulo_core::Error;
use pendulo_core::actuator::{DcMotor, HobbyServo, Motorised, PreparedHobbyServo, Pulses};
use pendulo_core::control::{Controller, Memory, Observer, Pid, PreparedController, Profile, Progress, Regulator, Sample, StateFeedback, SwingUp, Terms, Waypoint};
use pendulo_core::integrate::{Adaptive, Integrator, State};
use pendulo_core::model::{ArmPendulum, Axis, CartPole, Dry, Friction, Furuta, GRAVITY, Model, Motion, Pendulum, PreparedModel, Quadratic, Ranges, Spring, Viscous};
use pendulo_core::number::{Number, Range};
use pendulo_core::sensor::{PreparedSensor, Sensor, Unwrapper, Velocity};
use pendulo_core::signal::{Angle, Arithmetic, Signal, Sum};
use std::{fmt::Debug, hash::Hash};

// pendulo_core::actuator
has!([] DcMotor: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq);
const fn dc_motor_new(voltage: f64, stall_torque: f64, free_speed: f64) -> DcMotor { DcMotor::new(voltage, stall_torque, free_speed) }
const fn dc_motor_with_voltage_limit(this: DcMotor, limit: f64) -> DcMotor { DcMotor::with_voltage_limit(this, limit) }
const fn dc_motor_with_dry_friction(this: DcMotor, torque: f64) -> DcMotor { DcMotor::with_dry_friction(this, torque) }
const fn dc_motor_with_inertia(this: DcMotor, inertia: f64) -> DcMotor { DcMotor::with_inertia(this, inertia) }
const fn dc_motor_geared(this: DcMotor, ratio: f64) -> DcMotor { DcMotor::geared(this, ratio) }
const fn dc_motor_torque_per_volt(this: &DcMotor) -> f64 { DcMotor::torque_per_volt(this) }
const fn dc_motor_damping(this: &DcMotor) -> f64 { DcMotor::damping(this) }
fn dc_motor_torque<A: Arithmetic>(this: &DcMotor, volts: Signal<A>, speed: Signal<A>) -> Sum<A> { DcMotor::torque::<A>(this, volts, speed) }
fn dc_motor_check(this: &DcMotor) -> Result<(), Error> { DcMotor::check(this) }
const fn dc_motor_turning<F: Friction>(this: DcMotor, pendulum: Pendulum<F>) -> Motorised<F> { DcMotor::turning::<F>(this, pendulum) }
has!([] HobbyServo: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq);
const fn hobby_servo_frame() -> f64 { HobbyServo::FRAME }
const fn hobby_servo_sg90() -> HobbyServo { HobbyServo::SG90 }
const fn hobby_servo_mg996r() -> HobbyServo { HobbyServo::MG996R }
const fn hobby_servo_with_bandwidth(this: HobbyServo, bandwidth: f64) -> HobbyServo { HobbyServo::with_bandwidth(this, bandwidth) }
const fn hobby_servo_with_slew_limit(this: HobbyServo, slew_limit: f64) -> HobbyServo { HobbyServo::with_slew_limit(this, slew_limit) }
const fn hobby_servo_with_dead_band(this: HobbyServo, dead_band: f64) -> HobbyServo { HobbyServo::with_dead_band(this, dead_band) }
const fn hobby_servo_with_delay(this: HobbyServo, delay: f64) -> HobbyServo { HobbyServo::with_delay(this, delay) }
const fn hobby_servo_with_pulses(this: HobbyServo, pulses: Pulses) -> HobbyServo { HobbyServo::with_pulses(this, pulses) }
const fn hobby_servo_bandwidth(this: &HobbyServo) -> f64 { HobbyServo::bandwidth(this) }
const fn hobby_servo_slew_limit(this: &HobbyServo) -> f64 { HobbyServo::slew_limit(this) }
const fn hobby_servo_dead_band(this: &HobbyServo) -> f64 { HobbyServo::dead_band(this) }
const fn hobby_servo_delay(this: &HobbyServo) -> f64 { HobbyServo::delay(this) }
const fn hobby_servo_pulses(this: &HobbyServo) -> Pulses { HobbyServo::pulses(this) }
fn hobby_servo_prepare(this: HobbyServo, step: f64) -> Result<PreparedHobbyServo, Error> { HobbyServo::prepare(this, step) }
has!([F] Motorised<F>: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq where [F]); has!([F: Friction] Motorised<F>: Model<1, 1>);
fn motorised_defaults(this: Motorised) -> Motorised<()> { this }
const fn motorised_inertia<F: Friction>(this: &Motorised<F>) -> f64 { Motorised::<F>::inertia(this) }
has!([] PreparedHobbyServo: Send, Sync, Clone, Debug);
fn prepared_hobby_servo_step(this: &mut PreparedHobbyServo, width: u16) { PreparedHobbyServo::step(this, width) }
fn prepared_hobby_servo_position<N: Number>(this: &PreparedHobbyServo) -> N { PreparedHobbyServo::position::<N>(this) }
fn prepared_hobby_servo_velocity<N: Number>(this: &PreparedHobbyServo) -> N { PreparedHobbyServo::velocity::<N>(this) }
fn prepared_hobby_servo_acceleration<N: Number>(this: &PreparedHobbyServo) -> N { PreparedHobbyServo::acceleration::<N>(this) }
const fn prepared_hobby_servo_acceleration_range(this: &PreparedHobbyServo) -> Range { PreparedHobbyServo::acceleration_range(this) }
const fn prepared_hobby_servo_is_slewing(this: &PreparedHobbyServo) -> bool { PreparedHobbyServo::is_slewing(this) }
has!([] Pulses: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq, Eq);
const fn pulses_wide() -> Pulses { Pulses::WIDE }
const fn pulses_new(negative_end: u16, positive_end: u16, travel: f64) -> Result<Pulses, Error> { Pulses::new(negative_end, positive_end, travel) }
fn pulses_width<N: Number>(this: &Pulses, angle: N) -> u16 { Pulses::width::<N>(this, angle) }
fn pulses_angle<N: Number>(this: &Pulses, width: u16) -> N { Pulses::angle::<N>(this, width) }

// pendulo_core::control
has!([Me: ?Sized + Controller<INPUTS, OUTPUTS, MEMORY, SLOTS>, const INPUTS: usize, const OUTPUTS: usize, const MEMORY: usize, const SLOTS: usize] Me: Sized); has!([const INPUTS: usize, Me: Controller<INPUTS>] Me: Controller<INPUTS, 1, 0, 16>);
fn controller_limits<Me: Controller<INPUTS, OUTPUTS, MEMORY, SLOTS>, const INPUTS: usize, const OUTPUTS: usize, const MEMORY: usize, const SLOTS: usize>(this: &Me) -> [f64; OUTPUTS] { <Me as Controller<INPUTS, OUTPUTS, MEMORY, SLOTS>>::limits(this) }
fn controller_outputs<Me: Controller<INPUTS, OUTPUTS, MEMORY, SLOTS>, const INPUTS: usize, const OUTPUTS: usize, const MEMORY: usize, const SLOTS: usize, A: Arithmetic>(this: &Me, now: &mut Sample<A, INPUTS, MEMORY>) -> [Sum<A>; OUTPUTS] { <Me as Controller<INPUTS, OUTPUTS, MEMORY, SLOTS>>::outputs::<A>(this, now) }
fn controller_check<Me: Controller<INPUTS, OUTPUTS, MEMORY, SLOTS>, const INPUTS: usize, const OUTPUTS: usize, const MEMORY: usize, const SLOTS: usize>(this: &Me) -> Result<(), Error> { <Me as Controller<INPUTS, OUTPUTS, MEMORY, SLOTS>>::check(this) }
fn controller_prepare<Me: Controller<INPUTS, OUTPUTS, MEMORY, SLOTS>, const INPUTS: usize, const OUTPUTS: usize, const MEMORY: usize, const SLOTS: usize, N: Number>(this: Me, step: f64, inputs: [Range; INPUTS]) -> Result<PreparedController<Me, N, INPUTS, OUTPUTS, MEMORY, SLOTS>, Error> { <Me as Controller<INPUTS, OUTPUTS, MEMORY, SLOTS>>::prepare::<N>(this, step, inputs) }
struct LeastController; impl<const INPUTS: usize, const OUTPUTS: usize, const MEMORY: usize, const SLOTS: usize> Controller<INPUTS, OUTPUTS, MEMORY, SLOTS> for LeastController {
    fn limits(&self) -> [f64; OUTPUTS] { unimplemented!() }
    fn outputs<A: Arithmetic>(&self, _: &mut Sample<A, INPUTS, MEMORY>) -> [Sum<A>; OUTPUTS] { unimplemented!() }
}
struct FullController; impl<const INPUTS: usize, const OUTPUTS: usize, const MEMORY: usize, const SLOTS: usize> Controller<INPUTS, OUTPUTS, MEMORY, SLOTS> for FullController {
    fn limits(&self) -> [f64; OUTPUTS] { unimplemented!() }
    fn outputs<A: Arithmetic>(&self, _: &mut Sample<A, INPUTS, MEMORY>) -> [Sum<A>; OUTPUTS] { unimplemented!() }
    fn check(&self) -> Result<(), Error> { unimplemented!() }
    fn prepare<N: Number>(self, _: f64, _: [Range; INPUTS]) -> Result<PreparedController<Self, N, INPUTS, OUTPUTS, MEMORY, SLOTS>, Error> { unimplemented!() }
}
has!([N, const OUTPUTS: usize, const MEMORY: usize] Memory<N, OUTPUTS, MEMORY>: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq where [N]); has!([N: Number, const OUTPUTS: usize, const MEMORY: usize] Memory<N, OUTPUTS, MEMORY>: Default, Hash);
fn memory_defaults<N>(this: Memory<N>) -> Memory<N, 1, 0> { this }
const fn memory_new<N: Number, const OUTPUTS: usize, const MEMORY: usize>() -> Memory<N, OUTPUTS, MEMORY> { Memory::<N, OUTPUTS, MEMORY>::new() }
const fn memory_outputs<N: Number, const OUTPUTS: usize, const MEMORY: usize>(this: &Memory<N, OUTPUTS, MEMORY>) -> [N; OUTPUTS] { Memory::<N, OUTPUTS, MEMORY>::outputs(this) }
const fn memory_saturations<N: Number, const OUTPUTS: usize, const MEMORY: usize>(this: &Memory<N, OUTPUTS, MEMORY>) -> u32 { Memory::<N, OUTPUTS, MEMORY>::saturations(this) }
const fn memory_faults<N: Number, const OUTPUTS: usize, const MEMORY: usize>(this: &Memory<N, OUTPUTS, MEMORY>) -> u32 { Memory::<N, OUTPUTS, MEMORY>::faults(this) }
fn memory_words<N: Number, const OUTPUTS: usize, const MEMORY: usize>(this: &Memory<N, OUTPUTS, MEMORY>) -> impl Iterator<Item = u64> { Memory::<N, OUTPUTS, MEMORY>::words(this) }
fn memory_from_words<N: Number, const OUTPUTS: usize, const MEMORY: usize>(words: &[u64]) -> Result<Memory<N, OUTPUTS, MEMORY>, Error> { Memory::<N, OUTPUTS, MEMORY>::from_words(words) }
has!([const STATES: usize, const SENSORS: usize] Observer<STATES, SENSORS>: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq);
fn observer_fields<const STATES: usize, const SENSORS: usize>(this: Observer<STATES, SENSORS>) -> ([[f64; STATES]; STATES], [f64; STATES], [[f64; SENSORS]; STATES], [f64; STATES]) { (this.transition, this.drive, this.gain, this.limits) }
const fn observer_new<const STATES: usize, const SENSORS: usize>(transition: [[f64; STATES]; STATES], drive: [f64; STATES], gain: [[f64; SENSORS]; STATES], limits: [f64; STATES]) -> Observer<STATES, SENSORS> { Observer::<STATES, SENSORS>::new(transition, drive, gain, limits) }
fn observer_update<const STATES: usize, const SENSORS: usize, A: Arithmetic, const INPUTS: usize, const MEMORY: usize>(this: &Observer<STATES, SENSORS>, now: &mut Sample<A, INPUTS, MEMORY>, readings: [Signal<A>; SENSORS], law: impl FnOnce([Signal<A>; STATES]) -> Signal<A>) -> Signal<A> { Observer::<STATES, SENSORS>::update::<A, INPUTS, MEMORY>(this, now, readings, law) }
fn observer_check<const STATES: usize, const SENSORS: usize>(this: &Observer<STATES, SENSORS>) -> Result<(), Error> { Observer::<STATES, SENSORS>::check(this) }
has!([const WRAPS: bool, const GRAVITY: bool, const FULL: bool, const INPUTS: usize] Pid<WRAPS, GRAVITY, FULL, INPUTS>: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq, Controller<INPUTS, 1, 1>);
fn pid_defaults(this: Pid) -> Pid<false, false, false, 2> { this }
const fn pid_new(kp: f64, kd: f64) -> Pid { Pid::new(kp, kd) }
const fn pid_with_filter<const WRAPS: bool, const GRAVITY: bool, const FULL: bool, const INPUTS: usize>(this: Pid<WRAPS, GRAVITY, FULL, INPUTS>, filter_time: f64) -> Pid<WRAPS, GRAVITY, FULL, INPUTS> { Pid::<WRAPS, GRAVITY, FULL, INPUTS>::with_filter(this, filter_time) }
const fn pid_with_limit<const WRAPS: bool, const GRAVITY: bool, const FULL: bool, const INPUTS: usize>(this: Pid<WRAPS, GRAVITY, FULL, INPUTS>, limit: f64) -> Pid<WRAPS, GRAVITY, FULL, INPUTS> { Pid::<WRAPS, GRAVITY, FULL, INPUTS>::with_limit(this, limit) }
const fn pid_wrapping<const WRAPS: bool, const GRAVITY: bool, const FULL: bool, const INPUTS: usize>(this: Pid<WRAPS, GRAVITY, FULL, INPUTS>) -> Pid<true, GRAVITY, FULL, INPUTS> { Pid::<WRAPS, GRAVITY, FULL, INPUTS>::wrapping(this) }
const fn pid_with_gravity_torque<const WRAPS: bool, const GRAVITY: bool, const FULL: bool, const INPUTS: usize>(this: Pid<WRAPS, GRAVITY, FULL, INPUTS>, torque: f64) -> Pid<WRAPS, true, FULL, INPUTS> { Pid::<WRAPS, GRAVITY, FULL, INPUTS>::with_gravity_torque(this, torque) }
const fn pid_with_integral<const WRAPS: bool, const GRAVITY: bool, const FULL: bool, const INPUTS: usize>(this: Pid<WRAPS, GRAVITY, FULL, INPUTS>, ki: f64) -> Pid<WRAPS, GRAVITY, true, INPUTS> { Pid::<WRAPS, GRAVITY, FULL, INPUTS>::with_integral(this, ki) }
const fn pid_with_target_weight<const WRAPS: bool, const GRAVITY: bool, const FULL: bool, const INPUTS: usize>(this: Pid<WRAPS, GRAVITY, FULL, INPUTS>, weight: f64) -> Pid<WRAPS, GRAVITY, true, INPUTS> { Pid::<WRAPS, GRAVITY, FULL, INPUTS>::with_target_weight(this, weight) }
const fn pid_with_slew_limit<const WRAPS: bool, const GRAVITY: bool, const FULL: bool, const INPUTS: usize>(this: Pid<WRAPS, GRAVITY, FULL, INPUTS>, limit: f64) -> Pid<WRAPS, GRAVITY, true, INPUTS> { Pid::<WRAPS, GRAVITY, FULL, INPUTS>::with_slew_limit(this, limit) }
const fn pid_with_feed_forward<const WRAPS: bool, const GRAVITY: bool, const FULL: bool, const INPUTS: usize>(this: Pid<WRAPS, GRAVITY, FULL, INPUTS>, gain: f64) -> Pid<WRAPS, GRAVITY, FULL, 3> { Pid::<WRAPS, GRAVITY, FULL, INPUTS>::with_feed_forward(this, gain) }
has!([C, N, const INPUTS: usize, const OUTPUTS: usize, const MEMORY: usize, const SLOTS: usize] PreparedController<C, N, INPUTS, OUTPUTS, MEMORY, SLOTS>: Send, Sync, Clone, Copy, Debug, PartialEq where [C, N]);
fn prepared_controller_defaults<C, N, const INPUTS: usize>(this: PreparedController<C, N, INPUTS>) -> PreparedController<C, N, INPUTS, 1, 0, 16> { this }
fn prepared_controller_update_with_terms<N: Number, const WRAPS: bool, const GRAVITY: bool, const FULL: bool, const INPUTS: usize>(this: &PreparedController<Pid<WRAPS, GRAVITY, FULL, INPUTS>, N, INPUTS, 1, 1>, memory: &mut Memory<N, 1, 1>, inputs: [N; INPUTS]) -> (N, Terms<N>) { PreparedController::<Pid<WRAPS, GRAVITY, FULL, INPUTS>, N, INPUTS, 1, 1>::update_with_terms(this, memory, inputs) }
fn prepared_controller_update<C: Controller<INPUTS, OUTPUTS, MEMORY, SLOTS>, N: Number, const INPUTS: usize, const OUTPUTS: usize, const MEMORY: usize, const SLOTS: usize>(this: &PreparedController<C, N, INPUTS, OUTPUTS, MEMORY, SLOTS>, memory: &mut Memory<N, OUTPUTS, MEMORY>, inputs: [N; INPUTS]) -> [N; OUTPUTS] { PreparedController::<C, N, INPUTS, OUTPUTS, MEMORY, SLOTS>::update(this, memory, inputs) }
fn prepared_controller_take_over<C: Controller<INPUTS, OUTPUTS, MEMORY, SLOTS>, N: Number, const INPUTS: usize, const OUTPUTS: usize, const MEMORY: usize, const SLOTS: usize>(this: &PreparedController<C, N, INPUTS, OUTPUTS, MEMORY, SLOTS>, memory: &mut Memory<N, OUTPUTS, MEMORY>, inputs: [N; INPUTS], output: N) -> [N; OUTPUTS] { PreparedController::<C, N, INPUTS, OUTPUTS, MEMORY, SLOTS>::take_over(this, memory, inputs, output) }
const fn prepared_controller_input_ranges<C: Controller<INPUTS, OUTPUTS, MEMORY, SLOTS>, N: Number, const INPUTS: usize, const OUTPUTS: usize, const MEMORY: usize, const SLOTS: usize>(this: &PreparedController<C, N, INPUTS, OUTPUTS, MEMORY, SLOTS>) -> [Range; INPUTS] { PreparedController::<C, N, INPUTS, OUTPUTS, MEMORY, SLOTS>::input_ranges(this) }
fn prepared_controller_output_ranges<C: Controller<INPUTS, OUTPUTS, MEMORY, SLOTS>, N: Number, const INPUTS: usize, const OUTPUTS: usize, const MEMORY: usize, const SLOTS: usize>(this: &PreparedController<C, N, INPUTS, OUTPUTS, MEMORY, SLOTS>) -> [Range; OUTPUTS] { PreparedController::<C, N, INPUTS, OUTPUTS, MEMORY, SLOTS>::output_ranges(this) }
const fn prepared_controller_controller<C: Controller<INPUTS, OUTPUTS, MEMORY, SLOTS>, N: Number, const INPUTS: usize, const OUTPUTS: usize, const MEMORY: usize, const SLOTS: usize>(this: &PreparedController<C, N, INPUTS, OUTPUTS, MEMORY, SLOTS>) -> &C { PreparedController::<C, N, INPUTS, OUTPUTS, MEMORY, SLOTS>::controller(this) }
fn prepared_controller_words<C: Controller<INPUTS, OUTPUTS, MEMORY, SLOTS>, N: Number, const INPUTS: usize, const OUTPUTS: usize, const MEMORY: usize, const SLOTS: usize>(this: &PreparedController<C, N, INPUTS, OUTPUTS, MEMORY, SLOTS>) -> impl Iterator<Item = u64> { PreparedController::<C, N, INPUTS, OUTPUTS, MEMORY, SLOTS>::words(this) }
const fn prepared_controller_from_words<C: Controller<INPUTS, OUTPUTS, MEMORY, SLOTS> + Copy, N: Number, const INPUTS: usize, const OUTPUTS: usize, const MEMORY: usize, const SLOTS: usize>(controller: C, words: &[u64]) -> Result<PreparedController<C, N, INPUTS, OUTPUTS, MEMORY, SLOTS>, Error> { PreparedController::<C, N, INPUTS, OUTPUTS, MEMORY, SLOTS>::from_words(controller, words) }
has!([N] Profile<N>: Send, Sync, Clone, Copy, Debug, PartialEq where [N]);
const fn profile_new<N: Number>(top_speed: f64, acceleration: f64, step: f64, range: Range) -> Result<Profile<N>, Error> { Profile::<N>::new(top_speed, acceleration, step, range) }
fn profile_start<N: Number>(this: &Profile<N>, position: N) -> Progress { Profile::<N>::start(this, position) }
fn profile_update<N: Number>(this: &Profile<N>, progress: &mut Progress, target: N) -> Waypoint<N> { Profile::<N>::update(this, progress, target) }
has!([] Progress: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq, Eq);
has!([const STATES: usize, const SENSORS: usize, const SLOTS: usize] Regulator<STATES, SENSORS, SLOTS>: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq); has!([const STATES: usize, const SLOTS: usize] Regulator<STATES, 1, SLOTS>: Controller<2, 1, STATES, SLOTS>);
has!([const STATES: usize, const SLOTS: usize] Regulator<STATES, 2, SLOTS>: Controller<3, 1, STATES, SLOTS>); has!([const STATES: usize, const SLOTS: usize] Regulator<STATES, 3, SLOTS>: Controller<4, 1, STATES, SLOTS>);
has!([const STATES: usize, const SLOTS: usize] Regulator<STATES, 4, SLOTS>: Controller<5, 1, STATES, SLOTS>);
fn regulator_defaults<const STATES: usize, const SENSORS: usize>(this: Regulator<STATES, SENSORS>) -> Regulator<STATES, SENSORS, 86> { this }
const fn regulator_new<const STATES: usize, const SENSORS: usize>(observer: Observer<STATES, SENSORS>, feedback: StateFeedback<STATES>, target_gain: f64) -> Regulator<STATES, SENSORS> { Regulator::<STATES, SENSORS>::new(observer, feedback, target_gain) }
const fn regulator_with_lead_limit<const STATES: usize, const SENSORS: usize>(this: Regulator<STATES, SENSORS>, state: usize, lead: f64) -> Regulator<STATES, SENSORS> { Regulator::<STATES, SENSORS>::with_lead_limit(this, state, lead) }
const fn regulator_with_output_range<const STATES: usize, const SENSORS: usize>(this: Regulator<STATES, SENSORS>, range: f64) -> Regulator<STATES, SENSORS> { Regulator::<STATES, SENSORS>::with_output_range(this, range) }
const fn regulator_with_slots<const STATES: usize, const SENSORS: usize, const SLOTS: usize>(this: Regulator<STATES, SENSORS>) -> Regulator<STATES, SENSORS, SLOTS> { Regulator::<STATES, SENSORS>::with_slots::<SLOTS>(this) }
const fn regulator_observer<const STATES: usize, const SENSORS: usize, const SLOTS: usize>(this: &Regulator<STATES, SENSORS, SLOTS>) -> Observer<STATES, SENSORS> { Regulator::<STATES, SENSORS, SLOTS>::observer(this) }
const fn regulator_feedback<const STATES: usize, const SENSORS: usize, const SLOTS: usize>(this: &Regulator<STATES, SENSORS, SLOTS>) -> StateFeedback<STATES> { Regulator::<STATES, SENSORS, SLOTS>::feedback(this) }
const fn regulator_target_gain<const STATES: usize, const SENSORS: usize, const SLOTS: usize>(this: &Regulator<STATES, SENSORS, SLOTS>) -> f64 { Regulator::<STATES, SENSORS, SLOTS>::target_gain(this) }
has!([A: Arithmetic, const INPUTS: usize, const MEMORY: usize] Sample<A, INPUTS, MEMORY>: Sized);
fn sample_defaults<A: Arithmetic, const INPUTS: usize>(this: Sample<A, INPUTS>) -> Sample<A, INPUTS, 0> { this }
fn sample_step_length<A: Arithmetic, const INPUTS: usize, const MEMORY: usize>(this: &Sample<A, INPUTS, MEMORY>) -> f64 { Sample::<A, INPUTS, MEMORY>::step_length(this) }
fn sample_input<A: Arithmetic, const INPUTS: usize, const MEMORY: usize>(this: &Sample<A, INPUTS, MEMORY>, index: usize) -> Signal<A> { Sample::<A, INPUTS, MEMORY>::input(this, index) }
fn sample_angle<A: Arithmetic, const INPUTS: usize, const MEMORY: usize>(this: &Sample<A, INPUTS, MEMORY>, index: usize) -> Angle<A> { Sample::<A, INPUTS, MEMORY>::angle(this, index) }
fn sample_remember<A: Arithmetic, const INPUTS: usize, const MEMORY: usize>(this: &mut Sample<A, INPUTS, MEMORY>, limit: f64, next: impl FnOnce(Signal<A>) -> Sum<A>) -> Signal<A> { Sample::<A, INPUTS, MEMORY>::remember(this, limit, next) }
fn sample_remember_all<A: Arithmetic, const INPUTS: usize, const MEMORY: usize, const LEN: usize>(this: &mut Sample<A, INPUTS, MEMORY>, limits: [f64; LEN], next: impl FnOnce([Signal<A>; LEN]) -> [Sum<A>; LEN]) -> [Signal<A>; LEN] { Sample::<A, INPUTS, MEMORY>::remember_all::<LEN>(this, limits, next) }
fn sample_integrate<A: Arithmetic, const INPUTS: usize, const MEMORY: usize>(this: &mut Sample<A, INPUTS, MEMORY>, rate: impl Into<Sum<A>>) { Sample::<A, INPUTS, MEMORY>::integrate(this, rate) }
fn sample_limit_slew<A: Arithmetic, const INPUTS: usize, const MEMORY: usize>(this: &mut Sample<A, INPUTS, MEMORY>, limit: f64) { Sample::<A, INPUTS, MEMORY>::limit_slew(this, limit) }
fn sample_rate<A: Arithmetic, const INPUTS: usize, const MEMORY: usize>(this: &mut Sample<A, INPUTS, MEMORY>, signal: Signal<A>, time_constant: f64) -> Signal<A> { Sample::<A, INPUTS, MEMORY>::rate(this, signal, time_constant) }
fn sample_angle_rate<A: Arithmetic, const INPUTS: usize, const MEMORY: usize>(this: &mut Sample<A, INPUTS, MEMORY>, angle: Angle<A>, time_constant: f64) -> Signal<A> { Sample::<A, INPUTS, MEMORY>::angle_rate(this, angle, time_constant) }
has!([const STATES: usize] StateFeedback<STATES>: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq, Controller<STATES>);
const fn state_feedback_new<const STATES: usize>(gains: [f64; STATES], limit: f64) -> StateFeedback<STATES> { StateFeedback::<STATES>::new(gains, limit) }
const fn state_feedback_gains<const STATES: usize>(this: &StateFeedback<STATES>) -> [f64; STATES] { StateFeedback::<STATES>::gains(this) }
const fn state_feedback_limit<const STATES: usize>(this: &StateFeedback<STATES>) -> f64 { StateFeedback::<STATES>::limit(this) }
fn state_feedback_command<const STATES: usize, A: Arithmetic>(this: &StateFeedback<STATES>, state: [Signal<A>; STATES]) -> Sum<A> { StateFeedback::<STATES>::command::<A>(this, state) }
has!([const INPUTS: usize] SwingUp<INPUTS>: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq, Controller<INPUTS, 1, 2, 32>);
fn swing_up_defaults(this: SwingUp) -> SwingUp<2> { this }
const fn swing_up_new(inertia: f64, gravity_torque: f64, limit: f64) -> SwingUp { SwingUp::new(inertia, gravity_torque, limit) }
fn swing_up_is_balancing<N: Number>(memory: &Memory<N, 1, 2>) -> bool { SwingUp::is_balancing::<N>(memory) }
const fn swing_up_estimating_velocity(this: SwingUp, filter_time: f64) -> SwingUp<1> { SwingUp::estimating_velocity(this, filter_time) }
const fn swing_up_with_energy_gain<const INPUTS: usize>(this: SwingUp<INPUTS>, gain: f64) -> SwingUp<INPUTS> { SwingUp::<INPUTS>::with_energy_gain(this, gain) }
const fn swing_up_with_balance<const INPUTS: usize>(this: SwingUp<INPUTS>, kp: f64, kd: f64) -> SwingUp<INPUTS> { SwingUp::<INPUTS>::with_balance(this, kp, kd) }
const fn swing_up_with_catch_angle<const INPUTS: usize>(this: SwingUp<INPUTS>, angle: f64) -> SwingUp<INPUTS> { SwingUp::<INPUTS>::with_catch_angle(this, angle) }
const fn swing_up_balance<const INPUTS: usize>(this: &SwingUp<INPUTS>) -> (f64, f64) { SwingUp::<INPUTS>::balance(this) }
has!([N] Terms<N>: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq where [N]);
fn terms_fields<N>(this: Terms<N>) -> (N, N, N, N, Range) { (this.proportional, this.integral, this.derivative, this.feed_forward, this.range) }
has!([N] Waypoint<N>: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq where [N]);
fn waypoint_fields<N>(this: Waypoint<N>) -> (N, N) { (this.position, this.velocity) }

// pendulo_core::model
has!([F] ArmPendulum<F>: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq where [F]); has!([F: Friction] ArmPendulum<F>: Model<1, 2>);
fn arm_pendulum_defaults(this: ArmPendulum) -> ArmPendulum<()> { this }
const fn arm_pendulum_new<F: Friction>(arm_length: f64, pendulum: Pendulum<F>) -> ArmPendulum<F> { ArmPendulum::<F>::new(arm_length, pendulum) }
fn arm_pendulum_energy<F: Friction>(this: &ArmPendulum<F>, angle: f64, velocity: f64, arm_velocity: f64) -> f64 { ArmPendulum::<F>::energy(this, angle, velocity, arm_velocity) }
const fn arm_pendulum_swing_ratio<F: Friction>(this: &ArmPendulum<F>) -> f64 { ArmPendulum::<F>::swing_ratio(this) }
has!([] Axis: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq, Eq);
fn axis_variants() -> [Axis; 2] { [Axis::Linear, Axis::Rotary] }
has!([] CartPole: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq, Model<2, 1>);
const fn cart_pole_new(cart_mass: f64, pole: Pendulum) -> CartPole { CartPole::new(cart_mass, pole) }
const fn cart_pole_with_damping(this: CartPole, cart: f64, pole: f64) -> CartPole { CartPole::with_damping(this, cart, pole) }
fn cart_pole_energy(this: &CartPole, argument1: [f64; 2], argument2: [f64; 2]) -> f64 { CartPole::energy(this, argument1, argument2) }
has!([] Dry: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq);
fn dry_literal(a: f64) -> Dry { Dry(a) }
has!([Me: Friction] Me: Copy);
has!([] (): Friction); has!([] Viscous: Friction); has!([] Quadratic: Friction); has!([] Dry: Friction); has!([F: Friction] Option<F>: Friction); has!([F: Friction, G: Friction] (F, G): Friction); has!([F: Friction, G: Friction, H: Friction] (F, G, H): Friction);
has!([] Furuta: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq, Model<2, 1>);
const fn furuta_new(arm_length: f64, arm_inertia: f64, pendulum: Pendulum) -> Furuta { Furuta::new(arm_length, arm_inertia, pendulum) }
const fn furuta_with_damping(this: Furuta, arm: f64, pendulum: f64) -> Furuta { Furuta::with_damping(this, arm, pendulum) }
fn furuta_energy(this: &Furuta, argument1: [f64; 2], argument2: [f64; 2]) -> f64 { Furuta::energy(this, argument1, argument2) }
const _: f64 = GRAVITY;
has!([Me: ?Sized + Model<AXES, INPUTS, SLOTS>, const AXES: usize, const INPUTS: usize, const SLOTS: usize] Me: Sized); has!([Me: Model] Me: Model<1, 0, 16>);
const fn model_axes<Me: Model<AXES, INPUTS, SLOTS>, const AXES: usize, const INPUTS: usize, const SLOTS: usize>() -> [Axis; AXES] { <Me as Model<AXES, INPUTS, SLOTS>>::AXES }
const fn model_timed<Me: Model<AXES, INPUTS, SLOTS>, const AXES: usize, const INPUTS: usize, const SLOTS: usize>() -> bool { <Me as Model<AXES, INPUTS, SLOTS>>::TIMED }
fn model_acceleration<Me: Model<AXES, INPUTS, SLOTS>, const AXES: usize, const INPUTS: usize, const SLOTS: usize, A: Arithmetic>(this: &Me, now: &Motion<A, AXES, INPUTS>) -> [Sum<A>; AXES] { <Me as Model<AXES, INPUTS, SLOTS>>::acceleration::<A>(this, now) }
fn model_dry_friction<Me: Model<AXES, INPUTS, SLOTS>, const AXES: usize, const INPUTS: usize, const SLOTS: usize>(this: &Me) -> Option<[f64; AXES]> { <Me as Model<AXES, INPUTS, SLOTS>>::dry_friction(this) }
fn model_check<Me: Model<AXES, INPUTS, SLOTS>, const AXES: usize, const INPUTS: usize, const SLOTS: usize>(this: &Me) -> Result<(), Error> { <Me as Model<AXES, INPUTS, SLOTS>>::check(this) }
fn model_prepare<Me: Model<AXES, INPUTS, SLOTS>, const AXES: usize, const INPUTS: usize, const SLOTS: usize, N: Number>(this: Me, step: f64, ranges: Ranges<AXES, INPUTS>) -> Result<PreparedModel<Me, N, AXES, INPUTS, SLOTS>, Error> { <Me as Model<AXES, INPUTS, SLOTS>>::prepare::<N>(this, step, ranges) }
struct LeastModel; impl<const AXES: usize, const INPUTS: usize, const SLOTS: usize> Model<AXES, INPUTS, SLOTS> for LeastModel {
    const AXES: [Axis; AXES] = [Axis::Linear; AXES];
    fn acceleration<A: Arithmetic>(&self, _: &Motion<A, AXES, INPUTS>) -> [Sum<A>; AXES] { unimplemented!() }
}
struct FullModel; impl<const AXES: usize, const INPUTS: usize, const SLOTS: usize> Model<AXES, INPUTS, SLOTS> for FullModel {
    const AXES: [Axis; AXES] = [Axis::Linear; AXES];
    const TIMED: bool = true;
    fn acceleration<A: Arithmetic>(&self, _: &Motion<A, AXES, INPUTS>) -> [Sum<A>; AXES] { unimplemented!() }
    fn dry_friction(&self) -> Option<[f64; AXES]> { unimplemented!() }
    fn check(&self) -> Result<(), Error> { unimplemented!() }
    fn prepare<N: Number>(self, _: f64, _: Ranges<AXES, INPUTS>) -> Result<PreparedModel<Self, N, AXES, INPUTS, SLOTS>, Error> { unimplemented!() }
}
has!([A: Arithmetic, const AXES: usize, const INPUTS: usize] Motion<A, AXES, INPUTS>: Sized);
fn motion_defaults<A: Arithmetic>(this: Motion<A>) -> Motion<A, 1, 0> { this }
fn motion_angle<A: Arithmetic, const AXES: usize, const INPUTS: usize>(this: &Motion<A, AXES, INPUTS>, axis: usize) -> Angle<A> { Motion::<A, AXES, INPUTS>::angle(this, axis) }
fn motion_position<A: Arithmetic, const AXES: usize, const INPUTS: usize>(this: &Motion<A, AXES, INPUTS>, axis: usize) -> Signal<A> { Motion::<A, AXES, INPUTS>::position(this, axis) }
fn motion_velocity<A: Arithmetic, const AXES: usize, const INPUTS: usize>(this: &Motion<A, AXES, INPUTS>, axis: usize) -> Signal<A> { Motion::<A, AXES, INPUTS>::velocity(this, axis) }
fn motion_input<A: Arithmetic, const AXES: usize, const INPUTS: usize>(this: &Motion<A, AXES, INPUTS>, index: usize) -> Signal<A> { Motion::<A, AXES, INPUTS>::input(this, index) }
fn motion_constant<A: Arithmetic, const AXES: usize, const INPUTS: usize>(this: &Motion<A, AXES, INPUTS>, value: f64) -> Sum<A> { Motion::<A, AXES, INPUTS>::constant(this, value) }
fn motion_oscillation<A: Arithmetic, const AXES: usize, const INPUTS: usize>(this: &Motion<A, AXES, INPUTS>, frequency: f64) -> Angle<A> { Motion::<A, AXES, INPUTS>::oscillation(this, frequency) }
has!([F, const INPUTS: usize] Pendulum<F, INPUTS>: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq where [F]); has!([F: Friction, const INPUTS: usize] Pendulum<F, INPUTS>: Model<1, INPUTS>);
fn pendulum_defaults(this: Pendulum) -> Pendulum<(), 0> { this }
const fn pendulum_point_mass(mass: f64, length: f64) -> Pendulum { Pendulum::point_mass(mass, length) }
const fn pendulum_rod(mass: f64, length: f64) -> Pendulum { Pendulum::rod(mass, length) }
const fn pendulum_rigid(mass: f64, length: f64, inertia: f64) -> Pendulum { Pendulum::rigid(mass, length, inertia) }
const fn pendulum_with_torque<F: Friction>(this: Pendulum<F>) -> Pendulum<F, 1> { Pendulum::<F>::with_torque(this) }
const fn pendulum_with_gravity<F: Friction, const INPUTS: usize>(this: Pendulum<F, INPUTS>, gravity: f64) -> Pendulum<F, INPUTS> { Pendulum::<F, INPUTS>::with_gravity(this, gravity) }
const fn pendulum_with_friction<F: Friction, const INPUTS: usize, G: Friction>(this: Pendulum<F, INPUTS>, friction: G) -> Pendulum<G, INPUTS> { Pendulum::<F, INPUTS>::with_friction::<G>(this, friction) }
const fn pendulum_inertia<F: Friction, const INPUTS: usize>(this: &Pendulum<F, INPUTS>) -> f64 { Pendulum::<F, INPUTS>::inertia(this) }
const fn pendulum_gravity_torque<F: Friction, const INPUTS: usize>(this: &Pendulum<F, INPUTS>) -> f64 { Pendulum::<F, INPUTS>::gravity_torque(this) }
fn pendulum_energy<F: Friction, const INPUTS: usize>(this: &Pendulum<F, INPUTS>, angle: f64, velocity: f64) -> f64 { Pendulum::<F, INPUTS>::energy(this, angle, velocity) }
fn pendulum_period<F: Friction, const INPUTS: usize>(this: &Pendulum<F, INPUTS>, amplitude: f64) -> f64 { Pendulum::<F, INPUTS>::period(this, amplitude) }
has!([M, N, const AXES: usize, const INPUTS: usize, const SLOTS: usize] PreparedModel<M, N, AXES, INPUTS, SLOTS>: Send, Sync, Clone, Copy, Debug, PartialEq where [M, N]);
fn prepared_model_defaults<M, N>(this: PreparedModel<M, N>) -> PreparedModel<M, N, 1, 0, 16> { this }
fn prepared_model_step<M: Model<AXES, INPUTS, SLOTS>, N: Number, const AXES: usize, const INPUTS: usize, const SLOTS: usize, I: Integrator>(this: &PreparedModel<M, N, AXES, INPUTS, SLOTS>, method: I, state: &mut State<N, AXES>, inputs: [N; INPUTS]) -> I::Outcome { PreparedModel::<M, N, AXES, INPUTS, SLOTS>::step::<I>(this, method, state, inputs) }
fn prepared_model_state<M: Model<AXES, INPUTS, SLOTS>, N: Number, const AXES: usize, const INPUTS: usize, const SLOTS: usize>(this: &PreparedModel<M, N, AXES, INPUTS, SLOTS>, position: [f64; AXES], velocity: [f64; AXES]) -> Result<State<N, AXES>, Error> { PreparedModel::<M, N, AXES, INPUTS, SLOTS>::state(this, position, velocity) }
fn prepared_model_position<M: Model<AXES, INPUTS, SLOTS>, N: Number, const AXES: usize, const INPUTS: usize, const SLOTS: usize>(this: &PreparedModel<M, N, AXES, INPUTS, SLOTS>, state: &State<N, AXES>) -> [f64; AXES] { PreparedModel::<M, N, AXES, INPUTS, SLOTS>::position(this, state) }
fn prepared_model_velocity<M: Model<AXES, INPUTS, SLOTS>, N: Number, const AXES: usize, const INPUTS: usize, const SLOTS: usize>(this: &PreparedModel<M, N, AXES, INPUTS, SLOTS>, state: &State<N, AXES>) -> [f64; AXES] { PreparedModel::<M, N, AXES, INPUTS, SLOTS>::velocity(this, state) }
fn prepared_model_position_ranges<M: Model<AXES, INPUTS, SLOTS>, N: Number, const AXES: usize, const INPUTS: usize, const SLOTS: usize>(this: &PreparedModel<M, N, AXES, INPUTS, SLOTS>) -> [Range; AXES] { PreparedModel::<M, N, AXES, INPUTS, SLOTS>::position_ranges(this) }
fn prepared_model_velocity_ranges<M: Model<AXES, INPUTS, SLOTS>, N: Number, const AXES: usize, const INPUTS: usize, const SLOTS: usize>(this: &PreparedModel<M, N, AXES, INPUTS, SLOTS>) -> [Range; AXES] { PreparedModel::<M, N, AXES, INPUTS, SLOTS>::velocity_ranges(this) }
const fn prepared_model_input_ranges<M: Model<AXES, INPUTS, SLOTS>, N: Number, const AXES: usize, const INPUTS: usize, const SLOTS: usize>(this: &PreparedModel<M, N, AXES, INPUTS, SLOTS>) -> [Range; INPUTS] { PreparedModel::<M, N, AXES, INPUTS, SLOTS>::input_ranges(this) }
const fn prepared_model_model<M: Model<AXES, INPUTS, SLOTS>, N: Number, const AXES: usize, const INPUTS: usize, const SLOTS: usize>(this: &PreparedModel<M, N, AXES, INPUTS, SLOTS>) -> &M { PreparedModel::<M, N, AXES, INPUTS, SLOTS>::model(this) }
fn prepared_model_adaptive<M: Model<AXES, INPUTS, SLOTS>, N: Number, const AXES: usize, const INPUTS: usize, const SLOTS: usize>(this: &PreparedModel<M, N, AXES, INPUTS, SLOTS>, tolerance: f64) -> Result<Adaptive, Error> { PreparedModel::<M, N, AXES, INPUTS, SLOTS>::adaptive(this, tolerance) }
fn prepared_model_words<M: Model<AXES, INPUTS, SLOTS>, N: Number, const AXES: usize, const INPUTS: usize, const SLOTS: usize>(this: &PreparedModel<M, N, AXES, INPUTS, SLOTS>) -> impl Iterator<Item = u64> { PreparedModel::<M, N, AXES, INPUTS, SLOTS>::words(this) }
const fn prepared_model_from_words<M: Model<AXES, INPUTS, SLOTS> + Copy, N: Number, const AXES: usize, const INPUTS: usize, const SLOTS: usize>(model: M, words: &[u64]) -> Result<PreparedModel<M, N, AXES, INPUTS, SLOTS>, Error> { PreparedModel::<M, N, AXES, INPUTS, SLOTS>::from_words(model, words) }
has!([] Quadratic: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq);
fn quadratic_literal(a: f64) -> Quadratic { Quadratic(a) }
has!([const AXES: usize, const INPUTS: usize] Ranges<AXES, INPUTS>: Send, Sync, Clone, Copy, Debug, PartialEq, Default);
fn ranges_defaults(this: Ranges) -> Ranges<1, 0> { this }
const fn ranges_new<const AXES: usize, const INPUTS: usize>() -> Ranges<AXES, INPUTS> { Ranges::<AXES, INPUTS>::new() }
fn ranges_with_position<const AXES: usize, const INPUTS: usize>(this: Ranges<AXES, INPUTS>, largest: [f64; AXES]) -> Ranges<AXES, INPUTS> { Ranges::<AXES, INPUTS>::with_position(this, largest) }
fn ranges_with_velocity<const AXES: usize, const INPUTS: usize>(this: Ranges<AXES, INPUTS>, largest: [f64; AXES]) -> Ranges<AXES, INPUTS> { Ranges::<AXES, INPUTS>::with_velocity(this, largest) }
fn ranges_with_input<const AXES: usize, const INPUTS: usize>(this: Ranges<AXES, INPUTS>, largest: [f64; INPUTS]) -> Ranges<AXES, INPUTS> { Ranges::<AXES, INPUTS>::with_input(this, largest) }
has!([const DRIVEN: bool, const INPUTS: usize] Spring<DRIVEN, INPUTS>: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq, Model<1, INPUTS>);
fn spring_defaults(this: Spring) -> Spring<false, 0> { this }
const fn spring_new(mass: f64, stiffness: f64, damping: f64) -> Spring { Spring::new(mass, stiffness, damping) }
const fn spring_with_force<const DRIVEN: bool>(this: Spring<DRIVEN>) -> Spring<DRIVEN, 1> { Spring::<DRIVEN>::with_force(this) }
const fn spring_with_drive<const DRIVEN: bool, const INPUTS: usize>(this: Spring<DRIVEN, INPUTS>, force: f64, frequency: f64) -> Spring<true, INPUTS> { Spring::<DRIVEN, INPUTS>::with_drive(this, force, frequency) }
fn spring_energy<const DRIVEN: bool, const INPUTS: usize>(this: &Spring<DRIVEN, INPUTS>, position: f64, velocity: f64) -> f64 { Spring::<DRIVEN, INPUTS>::energy(this, position, velocity) }
fn spring_exact<const DRIVEN: bool, const INPUTS: usize>(this: &Spring<DRIVEN, INPUTS>, position: f64, velocity: f64, time: f64) -> (f64, f64) { Spring::<DRIVEN, INPUTS>::exact(this, position, velocity, time) }
has!([] Viscous: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq);
fn viscous_literal(a: f64) -> Viscous { Viscous(a) }

// pendulo_core::sensor
has!([const DELAY: usize] PreparedSensor<DELAY>: Send, Sync, Clone, Debug);
fn prepared_sensor_defaults(this: PreparedSensor) -> PreparedSensor<1> { this }
fn prepared_sensor_read<const DELAY: usize, N: Number>(this: &mut PreparedSensor<DELAY>, truth: N) -> N { PreparedSensor::<DELAY>::read::<N>(this, truth) }
has!([] Sensor: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq);
const fn sensor_new(range: Range) -> Sensor { Sensor::new(range) }
const fn sensor_with_counts(this: Sensor, counts: u32) -> Sensor { Sensor::with_counts(this, counts) }
const fn sensor_with_offset(this: Sensor, offset: f64) -> Sensor { Sensor::with_offset(this, offset) }
const fn sensor_with_noise(this: Sensor, noise: f64, seed: u64) -> Sensor { Sensor::with_noise(this, noise, seed) }
const fn sensor_with_delay(this: Sensor, delay: usize) -> Sensor { Sensor::with_delay(this, delay) }
fn sensor_prepare<const DELAY: usize>(this: Sensor) -> Result<PreparedSensor<DELAY>, Error> { Sensor::prepare::<DELAY>(this) }
has!([] Unwrapper: Send, Sync, Defmt, Clone, Copy, Debug, Default, PartialEq, Eq);
const fn unwrapper_new() -> Unwrapper { Unwrapper::new() }
fn unwrapper_update<N: Number>(this: &mut Unwrapper, angle: N) -> N { Unwrapper::update::<N>(this, angle) }
fn unwrapper_turns(this: &Unwrapper) -> i32 { Unwrapper::turns(this) }
fn unwrapper_radians(this: &Unwrapper) -> f64 { Unwrapper::radians(this) }
has!([const WRAPS: bool] Velocity<WRAPS>: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq, Controller<1, 1, 1>);
fn velocity_defaults(this: Velocity) -> Velocity<false> { this }
const fn velocity_new(limit: f64) -> Velocity { Velocity::new(limit) }
const fn velocity_with_filter<const WRAPS: bool>(this: Velocity<WRAPS>, filter_time: f64) -> Velocity<WRAPS> { Velocity::<WRAPS>::with_filter(this, filter_time) }
const fn velocity_wrapping<const WRAPS: bool>(this: Velocity<WRAPS>) -> Velocity<true> { Velocity::<WRAPS>::wrapping(this) }
