//! `pendulo`.

use pendulo::{Error, Run, Settings, main};
use pendulo::design::{Continuous, Cost, Discrete, Noise};
use pendulo::rig::{ANGLE_EVENTS, Body, KEYS, Law, Rig, SUBSTEP, start, substep};
use pendulo::scenario::{BUILT_IN, Column, Control, Controlled, Entry, Event, Figure, Hand, Health, Key, Look, Now, Place, Pose, Scenario, Simulation, Sketch, Started, Unit};
use pendulo_core::{Error as CoreError, Units};
use pendulo_core::control::{Controller, PreparedController, Regulator};
use pendulo_core::integrate::{Adaptive, Method, Status as CoreStatus};
use pendulo_core::model::Model;
use pendulo_core::number::{Number, Real};
use std::{error::Error as StdError, fmt::Debug, fmt::Display, hash::Hasher, path::Path, process::ExitCode};

// pendulo
has!([] Error: Send, Sync, Clone, Debug, PartialEq, Eq, Display, StdError);
fn error_input(a: String) -> Error { Error::Input(a) }
fn error_failed(a: String) -> Error { Error::Failed(a) }
fn error_exit_status(this: &Error) -> u8 { Error::exit_status(this) }
fn call_main(scenarios: &[Entry]) -> ExitCode { main(scenarios) }
has!([] Run: Sized);
fn run_start(settings: &Settings) -> Result<Run, Error> { Run::start(settings) }
fn run_step(this: &mut Run) -> Result<bool, Error> { Run::step(this) }
fn run_columns(this: &Run) -> &[Column] { Run::columns(this) }
fn run_row(this: &Run) -> &[f64] { Run::row(this) }
fn run_time(this: &Run) -> f64 { Run::time(this) }
fn run_steps(this: &Run) -> u64 { Run::steps(this) }
fn run_total_steps(this: &Run) -> u64 { Run::total_steps(this) }
fn run_saturations(this: &Run) -> u64 { Run::saturations(this) }
fn run_hash(this: &Run) -> u64 { Run::hash(this) }
fn run_figures(this: &Run) -> Vec<Figure> { Run::figures(this) }
fn run_profile(this: &Run) -> Vec<(f64, f64)> { Run::profile(this) }
fn run_warnings(this: &Run) -> Vec<String> { Run::warnings(this) }
has!([] Settings: Send, Sync, Clone, Debug);
fn settings_units(this: &Settings, fitted: Units) -> Units { Settings::units(this, fitted) }
fn settings_events(this: &Settings) -> &[Event] { Settings::events(this) }
fn settings_schedule(this: &mut Settings, time: &str, key: &str, text: &str) -> Result<(), Error> { Settings::schedule(this, time, key, text) }
fn settings_to_toml(this: &Settings) -> String { Settings::to_toml(this) }
fn settings_refusal(this: &Settings, refusal: CoreError, coefficients: &str) -> Error { Settings::refusal(this, refusal, coefficients) }
fn settings_load(name_or_path: impl AsRef<Path>, scenarios: &[Entry]) -> Result<Settings, Error> { Settings::load(name_or_path, scenarios) }
fn settings_set(this: &mut Settings, key: &str, text: &str) -> Result<(), Error> { Settings::set(this, key, text) }
fn settings_set_number(this: &mut Settings, key: &str, value: f64) -> Result<(), Error> { Settings::set_number(this, key, value) }
fn settings_number(this: &Settings, key: &str) -> f64 { Settings::number(this, key) }
fn settings_optional(this: &Settings, key: &str) -> Option<f64> { Settings::optional(this, key) }
fn settings_switch(this: &Settings, key: &str) -> bool { Settings::switch(this, key) }
fn settings_choice(this: &Settings, key: &str) -> &'static str { Settings::choice(this, key) }
fn settings_method(this: &Settings, adaptive: impl Fn(f64) -> Result<Adaptive, CoreError>) -> Result<Method, Error> { Settings::method(this, adaptive) }

// pendulo::design
has!([] Continuous: Send, Sync, Clone, Debug, PartialEq);
fn continuous_of<const AXES: usize, const INPUTS: usize, const SLOTS: usize>(model: impl Model<AXES, INPUTS, SLOTS>, position: [f64; AXES]) -> Result<Continuous, Error> { Continuous::of::<AXES, INPUTS, SLOTS>(model, position) }
fn continuous_behind_servo(this: &Continuous, bandwidth: f64) -> Result<Continuous, Error> { Continuous::behind_servo(this, bandwidth) }
fn continuous_sampled(this: &Continuous, period: f64) -> Result<Discrete, Error> { Continuous::sampled(this, period) }
fn continuous_delayed(this: &Continuous, period: f64, delay: f64) -> Result<Discrete, Error> { Continuous::delayed(this, period, delay) }
has!([] Cost: Send, Sync, Clone, Debug, PartialEq);
fn cost_new(states: &[f64], command: f64) -> Cost { Cost::new(states, command) }
fn cost_relative_to(this: Cost, state: usize) -> Cost { Cost::relative_to(this, state) }
fn cost_with_decay_rate(this: Cost, rate: f64) -> Cost { Cost::with_decay_rate(this, rate) }
has!([] Discrete: Send, Sync, Clone, Debug, PartialEq);
fn discrete_lqr<const STATES: usize>(this: &Discrete, cost: &Cost) -> Result<[f64; STATES], Error> { Discrete::lqr::<STATES>(this, cost) }
fn discrete_regulator<const STATES: usize, const SENSORS: usize>(this: &Discrete, cost: &Cost, noise: &Noise<SENSORS>, tracked: usize, limit: f64, limits: [f64; STATES]) -> Result<Regulator<STATES, SENSORS>, Error> { Discrete::regulator::<STATES, SENSORS>(this, cost, noise, tracked, limit, limits) }
has!([const SENSORS: usize] Noise<SENSORS>: Send, Sync, Clone, Debug, PartialEq);
fn noise_new<const SENSORS: usize>(states: &[f64], sensors: [f64; SENSORS]) -> Noise<SENSORS> { Noise::<SENSORS>::new(states, sensors) }
fn noise_with_offset<const SENSORS: usize>(this: Noise<SENSORS>, variance: f64) -> Noise<SENSORS> { Noise::<SENSORS>::with_offset(this, variance) }

// pendulo::rig
const _: &[Key] = ANGLE_EVENTS;
has!([M, const AXES: usize, const INPUTS: usize, const SLOTS: usize] Body<M, AXES, INPUTS, SLOTS>: Send, Sync where [M]);
fn body_defaults<M>(this: Body<M>) -> Body<M, 1, 1, 16> { this }
fn body_new<M: Model<AXES, INPUTS, SLOTS>, const AXES: usize, const INPUTS: usize, const SLOTS: usize>(model: M, position: [f64; AXES], velocity: [f64; AXES], settings: &Settings) -> Result<Body<M, AXES, INPUTS, SLOTS>, Error> { Body::<M, AXES, INPUTS, SLOTS>::new(model, position, velocity, settings) }
fn body_step<M: Model<AXES, INPUTS, SLOTS>, const AXES: usize, const INPUTS: usize, const SLOTS: usize>(this: &mut Body<M, AXES, INPUTS, SLOTS>, inputs: [f64; INPUTS]) -> CoreStatus { Body::<M, AXES, INPUTS, SLOTS>::step(this, inputs) }
fn body_add_velocity<M: Model<AXES, INPUTS, SLOTS>, const AXES: usize, const INPUTS: usize, const SLOTS: usize>(this: &mut Body<M, AXES, INPUTS, SLOTS>, change: [f64; AXES]) { Body::<M, AXES, INPUTS, SLOTS>::add_velocity(this, change) }
fn body_position<M: Model<AXES, INPUTS, SLOTS>, const AXES: usize, const INPUTS: usize, const SLOTS: usize>(this: &Body<M, AXES, INPUTS, SLOTS>) -> [f64; AXES] { Body::<M, AXES, INPUTS, SLOTS>::position(this) }
fn body_velocity<M: Model<AXES, INPUTS, SLOTS>, const AXES: usize, const INPUTS: usize, const SLOTS: usize>(this: &Body<M, AXES, INPUTS, SLOTS>) -> [f64; AXES] { Body::<M, AXES, INPUTS, SLOTS>::velocity(this) }
fn body_hash_state<M: Model<AXES, INPUTS, SLOTS>, const AXES: usize, const INPUTS: usize, const SLOTS: usize>(this: &Body<M, AXES, INPUTS, SLOTS>, hasher: &mut dyn Hasher) { Body::<M, AXES, INPUTS, SLOTS>::hash_state(this, hasher) }
const _: &[Key] = KEYS;
has!([] Law: Sized);
fn law_new<C: Controller<INPUTS, 1, MEMORY, SLOTS> + 'static, N: Number + 'static, const INPUTS: usize, const MEMORY: usize, const SLOTS: usize>(prepared: PreparedController<C, N, INPUTS, 1, MEMORY, SLOTS>, kind: &'static str, inputs: [(&'static str, Unit); INPUTS], output: (&'static str, Unit)) -> Law { Law::new::<C, N, INPUTS, MEMORY, SLOTS>(prepared, kind, inputs, output) }
has!([] dyn Rig: Rig);
fn rig_sense<Me: ?Sized + Rig>(this: &mut Me, target: f64, inputs: &mut Vec<f64>) { <Me as Rig>::sense(this, target, inputs) }
fn rig_advance<Me: ?Sized + Rig>(this: &mut Me, command: f64) -> CoreStatus { <Me as Rig>::advance(this, command) }
fn rig_kick<Me: ?Sized + Rig>(this: &mut Me, velocity: f64) { <Me as Rig>::kick(this, velocity) }
fn rig_error<Me: ?Sized + Rig>(this: &Me, target: f64) -> f64 { <Me as Rig>::error(this, target) }
fn rig_is_in_place<Me: ?Sized + Rig>(this: &Me, target: f64, band: f64) -> bool { <Me as Rig>::is_in_place(this, target, band) }
fn rig_has_fallen<Me: ?Sized + Rig>(this: &Me) -> bool { <Me as Rig>::has_fallen(this) }
fn rig_at_limit<Me: ?Sized + Rig>(this: &Me, command: f64) -> bool { <Me as Rig>::at_limit(this, command) }
fn rig_read<Me: ?Sized + Rig>(this: &Me, target: f64, command: f64, row: &mut [f64]) { <Me as Rig>::read(this, target, command, row) }
fn rig_hash<Me: ?Sized + Rig>(this: &Me, hasher: &mut dyn Hasher) { <Me as Rig>::hash(this, hasher) }
fn rig_figures<Me: ?Sized + Rig>(this: &Me, target: f64) -> Vec<Figure> { <Me as Rig>::figures(this, target) }
struct LeastRig<const X: u8 = 0>; impl<const X: u8> Rig for LeastRig<X> {
    fn sense(&mut self, _: f64, _: &mut Vec<f64>) { unimplemented!() }
    fn advance(&mut self, _: f64) -> CoreStatus { unimplemented!() }
    fn kick(&mut self, _: f64) { unimplemented!() }
    fn error(&self, _: f64) -> f64 { unimplemented!() }
    fn at_limit(&self, _: f64) -> bool { unimplemented!() }
    fn read(&self, _: f64, _: f64, _: &mut [f64]) { unimplemented!() }
    fn hash(&self, _: &mut dyn Hasher) { unimplemented!() }
}
struct FullRig<const X: u8 = 0>; impl<const X: u8> Rig for FullRig<X> {
    fn sense(&mut self, _: f64, _: &mut Vec<f64>) { unimplemented!() }
    fn advance(&mut self, _: f64) -> CoreStatus { unimplemented!() }
    fn kick(&mut self, _: f64) { unimplemented!() }
    fn error(&self, _: f64) -> f64 { unimplemented!() }
    fn is_in_place(&self, _: f64, _: f64) -> bool { unimplemented!() }
    fn has_fallen(&self) -> bool { unimplemented!() }
    fn at_limit(&self, _: f64) -> bool { unimplemented!() }
    fn read(&self, _: f64, _: f64, _: &mut [f64]) { unimplemented!() }
    fn hash(&self, _: &mut dyn Hasher) { unimplemented!() }
    fn figures(&self, _: f64) -> Vec<Figure> { unimplemented!() }
}
fn call_start(rig: Box<dyn Rig>, law: Law, settings: &Settings) -> Started { start(rig, law, settings) }
const _: Key = SUBSTEP;
fn call_substep(settings: &Settings) -> Result<f64, Error> { substep(settings) }

// pendulo::scenario
fn built_in() -> &'static &'static [Entry] { &BUILT_IN }
has!([] Column: Send, Sync, Clone, Debug, PartialEq);
fn column_new(name: impl Into<String>, unit: Unit) -> Column { Column::new(name, unit) }
fn column_name(this: &Column) -> &str { Column::name(this) }
fn column_unit(this: &Column) -> Unit { Column::unit(this) }
has!([] Control: Send, Sync, Clone, Copy, Debug);
const fn control_of<S: Controlled>() -> Control { Control::of::<S>() }
fn controlled_law<Me: Controlled, N: Number + 'static>(settings: &Settings) -> Result<Law, Error> { <Me as Controlled>::law::<N>(settings) }
fn controlled_close_loop<Me: Controlled, N: Number + 'static>(settings: &Settings, law: Law) -> Started { <Me as Controlled>::close_loop::<N>(settings, law) }
fn controlled_simulate<Me: Controlled, N: Number + 'static>(settings: &Settings) -> Started { <Me as Controlled>::simulate::<N>(settings) }
struct LeastControlled<const X: u8 = 0>; impl<const X: u8> Controlled for LeastControlled<X> {
    fn law<N: Number + 'static>(_: &Settings) -> Result<Law, Error> { unimplemented!() }
    fn close_loop<N: Number + 'static>(_: &Settings, _: Law) -> Started { unimplemented!() }
}
struct FullControlled<const X: u8 = 0>; impl<const X: u8> Controlled for FullControlled<X> {
    fn law<N: Number + 'static>(_: &Settings) -> Result<Law, Error> { unimplemented!() }
    fn close_loop<N: Number + 'static>(_: &Settings, _: Law) -> Started { unimplemented!() }
    fn simulate<N: Number + 'static>(_: &Settings) -> Started { unimplemented!() }
}
has!([] Entry: Send, Sync, Clone, Copy, Debug);
const fn entry_of<S: Scenario>() -> Entry { Entry::of::<S>() }
const fn entry_name(this: &Entry) -> &'static str { Entry::name(this) }
has!([] Event: Send, Sync, Clone, Copy, Debug, PartialEq);
fn event_fields(this: Event) -> (f64, &'static str, f64) { (this.time, this.key, this.value) }
has!([] Figure: Send, Sync, Clone, Copy, Debug, PartialEq);
fn figure_fields(this: Figure) -> (&'static str, f64, Unit) { (this.name, this.value, this.unit) }
const fn figure_new(name: &'static str, value: f64, unit: Unit) -> Figure { Figure::new(name, value, unit) }
has!([] Hand: Send, Sync, Clone, Copy, Debug, PartialEq);
fn hand_hold(a: usize, b: Place) -> Hand { Hand::Hold(a, b) }
fn hand_release(a: usize) -> Hand { Hand::Release(a) }
fn hand_kick(a: Place) -> Hand { Hand::Kick(a) }
has!([] Health: Send, Sync, Clone, Copy, Debug, Default, PartialEq);
fn health_fields(this: Health) -> (u32, bool, u32, bool, f64) { (this.saturations, this.unconverged, this.frozen_steps, this.fallen, this.excess) }
has!([] Key: Send, Sync, Clone, Copy, Debug);
const fn key_number(name: &'static str, unit: Unit) -> Key { Key::number(name, unit) }
const fn key_positive(name: &'static str, unit: Unit) -> Key { Key::positive(name, unit) }
const fn key_not_negative(name: &'static str, unit: Unit) -> Key { Key::not_negative(name, unit) }
const fn key_switch(name: &'static str) -> Key { Key::switch(name) }
const fn key_choice(name: &'static str, choices: &'static [&'static str]) -> Key { Key::choice(name, choices) }
const fn key_default(this: Key, default: &'static str) -> Key { Key::default(this, default) }
const fn key_about(this: Key, about: &'static str) -> Key { Key::about(this, about) }
has!([] Look: Send, Sync, Clone, Copy, Debug);
const fn look_plain() -> Look { Look::PLAIN }
const fn look_new(draw: fn(Now<'_>, &mut Sketch)) -> Look { Look::new(draw) }
const fn look_posed(this: Look, pose: fn(Now<'_>, usize, Place) -> Pose) -> Look { Look::posed(this, pose) }
const fn look_carrying(this: Look, state: &'static [&'static str]) -> Look { Look::carrying(this, state) }
has!(['a] Now<'a>: Send, Sync, Clone, Copy);
fn now_key<'x>(this: &Now<'x>, name: &str) -> f64 { Now::<'x>::key(this, name) }
fn now_find<'x>(this: &Now<'x>, name: &str) -> Option<f64> { Now::<'x>::find(this, name) }
fn now_column<'x>(this: &Now<'x>, name: &str) -> f64 { Now::<'x>::column(this, name) }
fn place_alias(this: Place) -> [f64; 2] { this }
fn pose_alias(this: Pose) -> Vec<(&'static str, f64)> { this }
const fn scenario_name<Me: Scenario>() -> &'static str { <Me as Scenario>::NAME }
const fn scenario_about<Me: Scenario>() -> &'static str { <Me as Scenario>::ABOUT }
const fn scenario_keys<Me: Scenario>() -> &'static [&'static [Key]] { <Me as Scenario>::KEYS }
const fn scenario_defaults<Me: Scenario>() -> &'static [(&'static str, &'static str)] { <Me as Scenario>::DEFAULTS }
const fn scenario_if_unstable<Me: Scenario>() -> &'static str { <Me as Scenario>::IF_UNSTABLE }
const fn scenario_events<Me: Scenario>() -> &'static [Key] { <Me as Scenario>::EVENTS }
const fn scenario_control<Me: Scenario>() -> Option<Control> { <Me as Scenario>::CONTROL }
const fn scenario_look<Me: Scenario>() -> Look { <Me as Scenario>::LOOK }
fn scenario_columns<Me: Scenario>(settings: &Settings) -> Vec<Column> { <Me as Scenario>::columns(settings) }
fn scenario_start<Me: Scenario, N: Real + 'static>(settings: &Settings) -> Started { <Me as Scenario>::start::<N>(settings) }
fn scenario_start_fixed<Me: Scenario>(settings: &Settings) -> Started { <Me as Scenario>::start_fixed(settings) }
struct LeastScenario<const X: u8 = 0>; impl<const X: u8> Scenario for LeastScenario<X> {
    const NAME: &'static str = "mine";
    const ABOUT: &'static str = "A scenario of my own";
    const KEYS: &'static [&'static [Key]] = &[MY_KEYS, KEYS];
    fn columns(_: &Settings) -> Vec<Column> { unimplemented!() }
    fn start<N: Real + 'static>(_: &Settings) -> Started { unimplemented!() }
}
struct FullScenario<const X: u8 = 0>; impl<const X: u8> Scenario for FullScenario<X> {
    const NAME: &'static str = "mine";
    const ABOUT: &'static str = "A scenario of my own";
    const KEYS: &'static [&'static [Key]] = &[MY_KEYS, KEYS];
    const DEFAULTS: &'static [(&'static str, &'static str)] = &[("numeric", "fixed")];
    const IF_UNSTABLE: &'static str = "Lower the gain";
    const EVENTS: &'static [Key] = ANGLE_EVENTS;
    const CONTROL: Option<Control> = Some(Control::of::<FullControlled>());
    const LOOK: Look = Look::new(|_, _| {});
    fn columns(_: &Settings) -> Vec<Column> { unimplemented!() }
    fn start<N: Real + 'static>(_: &Settings) -> Started { unimplemented!() }
    fn start_fixed(_: &Settings) -> Started { unimplemented!() }
}
has!([] dyn Simulation: Simulation);
fn simulation_step<Me: ?Sized + Simulation>(this: &mut Me) -> Health { <Me as Simulation>::step(this) }
fn simulation_read<Me: ?Sized + Simulation>(this: &Me, row: &mut [f64]) { <Me as Simulation>::read(this, row) }
fn simulation_hash<Me: ?Sized + Simulation>(this: &Me, hasher: &mut dyn Hasher) { <Me as Simulation>::hash(this, hasher) }
fn simulation_figures<Me: ?Sized + Simulation>(this: &Me, time: f64) -> Vec<Figure> { <Me as Simulation>::figures(this, time) }
fn simulation_profile<Me: ?Sized + Simulation>(this: &Me) -> Vec<(f64, f64)> { <Me as Simulation>::profile(this) }
fn simulation_warnings<Me: ?Sized + Simulation>(this: &Me) -> Vec<String> { <Me as Simulation>::warnings(this) }
fn simulation_failure<Me: ?Sized + Simulation>(this: &Me) -> Option<Error> { <Me as Simulation>::failure(this) }
fn simulation_draw<Me: ?Sized + Simulation>(this: &Me, sketch: &mut Sketch) { <Me as Simulation>::draw(this, sketch) }
fn simulation_handle<Me: ?Sized + Simulation>(this: &mut Me, hand: Hand) -> bool { <Me as Simulation>::handle(this, hand) }
struct LeastSimulation<const X: u8 = 0>; impl<const X: u8> Simulation for LeastSimulation<X> {
    fn step(&mut self) -> Health { unimplemented!() }
    fn read(&self, _: &mut [f64]) { unimplemented!() }
    fn hash(&self, _: &mut dyn Hasher) { unimplemented!() }
}
struct FullSimulation<const X: u8 = 0>; impl<const X: u8> Simulation for FullSimulation<X> {
    fn step(&mut self) -> Health { unimplemented!() }
    fn read(&self, _: &mut [f64]) { unimplemented!() }
    fn hash(&self, _: &mut dyn Hasher) { unimplemented!() }
    fn figures(&self, _: f64) -> Vec<Figure> { unimplemented!() }
    fn profile(&self) -> Vec<(f64, f64)> { unimplemented!() }
    fn warnings(&self) -> Vec<String> { unimplemented!() }
    fn failure(&self) -> Option<Error> { unimplemented!() }
    fn draw(&self, _: &mut Sketch) { unimplemented!() }
    fn handle(&mut self, _: Hand) -> bool { unimplemented!() }
}
has!([] Sketch: Send, Sync, Clone, Debug, Default);
fn sketch_line(this: &mut Sketch, places: &[Place]) { Sketch::line(this, places) }
fn sketch_scenery(this: &mut Sketch, places: &[Place]) { Sketch::scenery(this, places) }
fn sketch_mass(this: &mut Sketch, place: Place, radius: f64) { Sketch::mass(this, place, radius) }
fn sketch_mark(this: &mut Sketch, place: Place) { Sketch::mark(this, place) }
fn sketch_cover(this: &mut Sketch, argument1: Place, reach: f64) { Sketch::cover(this, argument1, reach) }
fn sketch_scale_axes_apart(this: &mut Sketch) { Sketch::scale_axes_apart(this) }
fn started_alias(this: Started) -> Result<Box<dyn Simulation>, Error> { this }
has!([] Unit: Send, Sync, Clone, Copy, Debug, Default, PartialEq);
const fn unit_time() -> Unit { Unit::TIME }
const fn unit_length() -> Unit { Unit::LENGTH }
const fn unit_mass() -> Unit { Unit::MASS }
const fn unit_angle() -> Unit { Unit::ANGLE }
const fn unit_speed() -> Unit { Unit::SPEED }
const fn unit_angular_speed() -> Unit { Unit::ANGULAR_SPEED }
const fn unit_torque() -> Unit { Unit::TORQUE }
const fn unit_acceleration() -> Unit { Unit::ACCELERATION }
const fn unit_force() -> Unit { Unit::FORCE }
const fn unit_stiffness() -> Unit { Unit::STIFFNESS }
const fn unit_damping() -> Unit { Unit::DAMPING }
const fn unit_none() -> Unit { Unit::NONE }
const fn unit_energy() -> Unit { Unit::ENERGY }
const fn unit_new(symbol: &'static str) -> Unit { Unit::new(symbol) }
const fn unit_symbol(this: Unit) -> &'static str { Unit::symbol(this) }

// The command line, with scenarios of one's own.
const KELVIN: Unit = Unit::new("K");
const MY_KEYS: &[Key] = &[
    Key::number("warmth", KELVIN).default("70").about("above the room, at the start"),
    Key::positive("time_constant", Unit::TIME).default("5min"),
    Key::not_negative("draught", Unit::new("W/K")).default("0"),
    Key::switch("lid"),
    Key::choice("drink", &["tea", "coffee"]).default("tea"),
];
const MINE: &[Entry] = &[Entry::of::<LeastScenario>(), Entry::of::<FullScenario>()];
fn program() -> ExitCode { pendulo::main(&[BUILT_IN, MINE].concat()) }
