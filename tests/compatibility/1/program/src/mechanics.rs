//! `pendulo-core`: particles, bodies, fields, linkages and muscles.

use crate::Defmt;
use heapless::Vec as HeaplessVec;
use pendulo_core::{Error, Units, Vector};
use pendulo_core::body::{Flywheel, Inertia, MassProperties, Quaternion, RigidBody};
use pendulo_core::field::{Advection, Ends, Grid, Scheme, Wave};
use pendulo_core::integrate::{Adaptive, Integrator, Status};
use pendulo_core::linkage::{Body, Ground, Linkage, Servo};
use pendulo_core::muscle::{Hinge, Limb, Muscle, PreparedMuscle};
use pendulo_core::number::Real;
use pendulo_core::particle::{Aim, Balls, Buoyancy, Cloth, Drag, Field, Force, GRAVITATIONAL_CONSTANT, Gravitation, Gravity, Impact, Magnus, Only, Particle, Particles, Planet, Room, SoftWall, Springs, Swarm, Totals, Trajectory, Viscoelastic, Wall, air_density, lagrange_points};
use std::{fmt::Debug, hash::Hash, ops::Mul, ops::Range as StdRange};

// pendulo_core::body
has!([T] Flywheel<T>: Send, Sync, Clone, Debug where [T]); has!([T: Real] Flywheel<T>: Hash);
fn flywheel_new<T: Real>(moment: f64, friction: f64, step: f64, units: Units) -> Result<Flywheel<T>, Error> { Flywheel::<T>::new(moment, friction, step, units) }
fn flywheel_set_spin<T: Real>(this: &mut Flywheel<T>, spin: f64) -> Result<(), Error> { Flywheel::<T>::set_spin(this, spin) }
fn flywheel_set_torque<T: Real>(this: &mut Flywheel<T>, torque: f64) -> Result<(), Error> { Flywheel::<T>::set_torque(this, torque) }
fn flywheel_step<T: Real, I: Integrator>(this: &mut Flywheel<T>, method: I) -> I::Outcome { Flywheel::<T>::step::<I>(this, method) }
fn flywheel_adaptive<T: Real>(this: &Flywheel<T>, tolerance: f64) -> Result<Adaptive, Error> { Flywheel::<T>::adaptive(this, tolerance) }
fn flywheel_spin<T: Real>(this: &Flywheel<T>) -> f64 { Flywheel::<T>::spin(this) }
fn flywheel_energy<T: Real>(this: &Flywheel<T>) -> f64 { Flywheel::<T>::energy(this) }
const fn flywheel_saturations<T: Real>(this: &Flywheel<T>) -> u32 { Flywheel::<T>::saturations(this) }
has!([] Inertia: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq);
fn inertia_new(tensor: [[f64; 3]; 3]) -> Result<Inertia, Error> { Inertia::new(tensor) }
fn inertia_principal(moments: [f64; 3]) -> Result<Inertia, Error> { Inertia::principal(moments) }
const fn inertia_tensor(this: &Inertia) -> [[f64; 3]; 3] { Inertia::tensor(this) }
fn inertia_about_axis(this: &Inertia, axis: [f64; 3]) -> f64 { Inertia::about_axis(this, axis) }
fn inertia_angular_momentum(this: &Inertia, spin: [f64; 3]) -> [f64; 3] { Inertia::angular_momentum(this, spin) }
fn inertia_energy(this: &Inertia, spin: [f64; 3]) -> f64 { Inertia::energy(this, spin) }
fn inertia_principal_moments(this: &Inertia) -> [f64; 3] { Inertia::principal_moments(this) }
fn inertia_fitting_units(this: &Inertia, spin: f64, torque: f64) -> Units { Inertia::fitting_units(this, spin, torque) }
has!([] MassProperties: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq);
fn mass_properties_cuboid(mass: f64, argument1: [f64; 3]) -> Result<MassProperties, Error> { MassProperties::cuboid(mass, argument1) }
fn mass_properties_sphere(mass: f64, radius: f64) -> Result<MassProperties, Error> { MassProperties::sphere(mass, radius) }
fn mass_properties_shell(mass: f64, radius: f64) -> Result<MassProperties, Error> { MassProperties::shell(mass, radius) }
fn mass_properties_cylinder(mass: f64, radius: f64, length: f64) -> Result<MassProperties, Error> { MassProperties::cylinder(mass, radius, length) }
fn mass_properties_tube(mass: f64, inner_radius: f64, radius: f64, length: f64) -> Result<MassProperties, Error> { MassProperties::tube(mass, inner_radius, radius, length) }
fn mass_properties_points(points: impl IntoIterator<Item = (f64, [f64; 3])>) -> Result<MassProperties, Error> { MassProperties::points(points) }
fn mass_properties_bitmap(argument0: [usize; 2], pixel: f64, mass_at: impl Fn(usize, usize) -> f64) -> Result<MassProperties, Error> { MassProperties::bitmap(argument0, pixel, mass_at) }
fn mass_properties_moved_by(this: MassProperties, offset: [f64; 3]) -> Result<MassProperties, Error> { MassProperties::moved_by(this, offset) }
fn mass_properties_turned_by(this: MassProperties, turn: Quaternion<f64>) -> MassProperties { MassProperties::turned_by(this, turn) }
fn mass_properties_joined(this: MassProperties, other: MassProperties) -> Result<MassProperties, Error> { MassProperties::joined(this, other) }
const fn mass_properties_mass(this: &MassProperties) -> f64 { MassProperties::mass(this) }
const fn mass_properties_centre(this: &MassProperties) -> [f64; 3] { MassProperties::centre(this) }
const fn mass_properties_inertia(this: &MassProperties) -> Inertia { MassProperties::inertia(this) }
fn mass_properties_inertia_about(this: &MassProperties, point: [f64; 3]) -> Result<Inertia, Error> { MassProperties::inertia_about(this, point) }
has!([T] Quaternion<T>: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq where [T]); has!([T: Real] Quaternion<T>: Mul<Output = Quaternion<T>>);
fn quaternion_identity<T: Real>() -> Quaternion<T> { Quaternion::<T>::identity() }
fn quaternion_new<T: Real>(components: [T; 4]) -> Quaternion<T> { Quaternion::<T>::new(components) }
fn quaternion_about<T: Real>(axis: Vector<T, 3>, angle: T) -> Quaternion<T> { Quaternion::<T>::about(axis, angle) }
const fn quaternion_components<T: Real>(this: Quaternion<T>) -> [T; 4] { Quaternion::<T>::components(this) }
fn quaternion_inverse<T: Real>(this: Quaternion<T>) -> Quaternion<T> { Quaternion::<T>::inverse(this) }
fn quaternion_to_world<T: Real>(this: Quaternion<T>, vector: Vector<T, 3>) -> Vector<T, 3> { Quaternion::<T>::to_world(this, vector) }
fn quaternion_to_body<T: Real>(this: Quaternion<T>, vector: Vector<T, 3>) -> Vector<T, 3> { Quaternion::<T>::to_body(this, vector) }
has!([T] RigidBody<T>: Send, Sync, Clone, Debug where [T]); has!([T: Real] RigidBody<T>: Hash);
fn rigid_body_new<T: Real>(inertia: Inertia, step: f64, units: Units) -> Result<RigidBody<T>, Error> { RigidBody::<T>::new(inertia, step, units) }
fn rigid_body_set_spin<T: Real>(this: &mut RigidBody<T>, spin: [f64; 3]) -> Result<(), Error> { RigidBody::<T>::set_spin(this, spin) }
fn rigid_body_set_attitude<T: Real>(this: &mut RigidBody<T>, attitude: Quaternion<T>) { RigidBody::<T>::set_attitude(this, attitude) }
fn rigid_body_step<T: Real, I: Integrator>(this: &mut RigidBody<T>, method: I, torque: impl Fn(Quaternion<T>, Vector<T, 3>) -> Vector<T, 3>) -> I::Outcome { RigidBody::<T>::step::<I>(this, method, torque) }
fn rigid_body_coast<T: Real, I: Integrator>(this: &mut RigidBody<T>, method: I) -> I::Outcome { RigidBody::<T>::coast::<I>(this, method) }
fn rigid_body_adaptive<T: Real>(this: &RigidBody<T>, tolerance: f64) -> Result<Adaptive, Error> { RigidBody::<T>::adaptive(this, tolerance) }
fn rigid_body_attitude<T: Real>(this: &RigidBody<T>) -> Quaternion<T> { RigidBody::<T>::attitude(this) }
fn rigid_body_stored_spin<T: Real>(this: &RigidBody<T>) -> Vector<T, 3> { RigidBody::<T>::stored_spin(this) }
fn rigid_body_spin<T: Real>(this: &RigidBody<T>) -> [f64; 3] { RigidBody::<T>::spin(this) }
fn rigid_body_angular_momentum<T: Real>(this: &RigidBody<T>) -> [f64; 3] { RigidBody::<T>::angular_momentum(this) }
fn rigid_body_energy<T: Real>(this: &RigidBody<T>) -> f64 { RigidBody::<T>::energy(this) }
const fn rigid_body_saturations<T: Real>(this: &RigidBody<T>) -> u32 { RigidBody::<T>::saturations(this) }

// pendulo_core::field
has!([T, const POINTS: usize] Advection<T, POINTS>: Send, Sync, Clone, Debug where [T]); has!([T: Real, const POINTS: usize] Advection<T, POINTS>: Hash);
fn advection_new<T: Real, const POINTS: usize>(grid: Grid, speed: f64, scheme: Scheme, units: Units) -> Result<Advection<T, POINTS>, Error> { Advection::<T, POINTS>::new(grid, speed, scheme, units) }
fn advection_set_shape<T: Real, const POINTS: usize>(this: &mut Advection<T, POINTS>, shape: impl Fn(f64) -> f64) -> Result<(), Error> { Advection::<T, POINTS>::set_shape(this, shape) }
fn advection_step<T: Real, const POINTS: usize>(this: &mut Advection<T, POINTS>) { Advection::<T, POINTS>::step(this) }
fn advection_stored_heights<T: Real, const POINTS: usize>(this: &Advection<T, POINTS>) -> &[T] { Advection::<T, POINTS>::stored_heights(this) }
fn advection_height<T: Real, const POINTS: usize>(this: &Advection<T, POINTS>, index: usize) -> f64 { Advection::<T, POINTS>::height(this, index) }
const fn advection_saturations<T: Real, const POINTS: usize>(this: &Advection<T, POINTS>) -> u32 { Advection::<T, POINTS>::saturations(this) }
has!([] Ends: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq, Eq);
fn ends_variants() -> [Ends; 3] { [Ends::Fixed, Ends::Free, Ends::Joined] }
has!([] Grid: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq);
fn grid_new(points: usize, spacing: f64, step: f64) -> Result<Grid, Error> { Grid::new(points, spacing, step) }
const fn grid_points(this: &Grid) -> usize { Grid::points(this) }
const fn grid_spacing(this: &Grid) -> f64 { Grid::spacing(this) }
fn grid_courant_number(this: &Grid, speed: f64) -> f64 { Grid::courant_number(this, speed) }
has!([] Scheme: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq, Eq);
fn scheme_variants() -> [Scheme; 3] { [Scheme::Centred, Scheme::Lax, Scheme::Upwind] }
fn scheme_amplification(this: Scheme, courant_number: f64, phase: f64) -> f64 { Scheme::amplification(this, courant_number, phase) }
has!([T, const POINTS: usize] Wave<T, POINTS>: Send, Sync, Clone, Debug where [T]); has!([T: Real, const POINTS: usize] Wave<T, POINTS>: Hash);
fn wave_new<T: Real, const POINTS: usize>(grid: Grid, speed: f64, ends: Ends, units: Units) -> Result<Wave<T, POINTS>, Error> { Wave::<T, POINTS>::new(grid, speed, ends, units) }
fn wave_with_damping<T: Real, const POINTS: usize>(this: Wave<T, POINTS>, damping: f64) -> Result<Wave<T, POINTS>, Error> { Wave::<T, POINTS>::with_damping(this, damping) }
fn wave_set_shape<T: Real, const POINTS: usize>(this: &mut Wave<T, POINTS>, shape: impl Fn(f64) -> f64) -> Result<(), Error> { Wave::<T, POINTS>::set_shape(this, shape) }
fn wave_pluck<T: Real, const POINTS: usize>(this: &mut Wave<T, POINTS>, index: usize, by: T) { Wave::<T, POINTS>::pluck(this, index, by) }
fn wave_step<T: Real, const POINTS: usize, I: Integrator>(this: &mut Wave<T, POINTS>, method: I) -> I::Outcome { Wave::<T, POINTS>::step::<I>(this, method) }
fn wave_adaptive<T: Real, const POINTS: usize>(this: &Wave<T, POINTS>, tolerance: f64) -> Result<Adaptive, Error> { Wave::<T, POINTS>::adaptive(this, tolerance) }
fn wave_stored_heights<T: Real, const POINTS: usize>(this: &Wave<T, POINTS>) -> &[T] { Wave::<T, POINTS>::stored_heights(this) }
fn wave_height<T: Real, const POINTS: usize>(this: &Wave<T, POINTS>, index: usize) -> f64 { Wave::<T, POINTS>::height(this, index) }
fn wave_energy<T: Real, const POINTS: usize>(this: &Wave<T, POINTS>, tension: f64) -> f64 { Wave::<T, POINTS>::energy(this, tension) }
const fn wave_saturations<T: Real, const POINTS: usize>(this: &Wave<T, POINTS>) -> u32 { Wave::<T, POINTS>::saturations(this) }

// pendulo_core::linkage
has!([] Body: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq);
fn body_fields(this: Body) -> (f64, f64, [f64; 2], f64, [f64; 2], f64) { (this.mass, this.inertia, this.position, this.angle, this.velocity, this.spin) }
const fn body_new(mass: f64, inertia: f64, position: [f64; 2]) -> Body { Body::new(mass, inertia, position) }
const fn body_point(mass: f64, position: [f64; 2]) -> Body { Body::point(mass, position) }
fn body_rod(mass: f64, length: f64, from: [f64; 2], angle: f64) -> Body { Body::rod(mass, length, from, angle) }
const fn body_with_angle(this: Body, angle: f64) -> Body { Body::with_angle(this, angle) }
const fn body_with_velocity(this: Body, velocity: [f64; 2]) -> Body { Body::with_velocity(this, velocity) }
const fn body_with_spin(this: Body, spin: f64) -> Body { Body::with_spin(this, spin) }
fn body_locate(this: &Body, offset: [f64; 2]) -> [f64; 2] { Body::locate(this, offset) }
fn body_energy(this: &Body, gravity: f64) -> f64 { Body::energy(this, gravity) }
has!([] Ground: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq);
const fn ground_at(height: f64) -> Ground { Ground::at(height) }
const fn ground_with_friction(this: Ground, friction: f64) -> Ground { Ground::with_friction(this, friction) }
const fn ground_with_restitution(this: Ground, restitution: f64) -> Ground { Ground::with_restitution(this, restitution) }
has!([T, const AXES: usize, const STOPS: usize] Linkage<T, AXES, STOPS>: Send, Sync, Clone, Debug where [T]); has!([T: Real, const AXES: usize, const STOPS: usize] Linkage<T, AXES, STOPS>: Hash);
fn linkage_defaults<T, const AXES: usize>(this: Linkage<T, AXES>) -> Linkage<T, AXES, 0> { this }
fn linkage_new<T: Real, const AXES: usize, const STOPS: usize>(gravity: f64, step: f64, units: Units) -> Result<Linkage<T, AXES, STOPS>, Error> { Linkage::<T, AXES, STOPS>::new(gravity, step, units) }
fn linkage_add<T: Real, const AXES: usize, const STOPS: usize>(this: &mut Linkage<T, AXES, STOPS>, body: Body) -> Result<usize, Error> { Linkage::<T, AXES, STOPS>::add(this, body) }
fn linkage_add_pin<T: Real, const AXES: usize, const STOPS: usize>(this: &mut Linkage<T, AXES, STOPS>, first: Option<usize>, second: usize, point: [f64; 2]) -> Result<usize, Error> { Linkage::<T, AXES, STOPS>::add_pin(this, first, second, point) }
fn linkage_add_link<T: Real, const AXES: usize, const STOPS: usize>(this: &mut Linkage<T, AXES, STOPS>, first: Option<usize>, second: usize, points: [[f64; 2]; 2]) -> Result<usize, Error> { Linkage::<T, AXES, STOPS>::add_link(this, first, second, points) }
fn linkage_set_servo<T: Real, const AXES: usize, const STOPS: usize>(this: &mut Linkage<T, AXES, STOPS>, joint: usize, servo: Servo) -> Result<(), Error> { Linkage::<T, AXES, STOPS>::set_servo(this, joint, servo) }
fn linkage_add_limit<T: Real, const AXES: usize, const STOPS: usize>(this: &mut Linkage<T, AXES, STOPS>, joint: usize, range: [f64; 2]) -> Result<(), Error> { Linkage::<T, AXES, STOPS>::add_limit(this, joint, range) }
fn linkage_add_contact<T: Real, const AXES: usize, const STOPS: usize>(this: &mut Linkage<T, AXES, STOPS>, body: usize, point: [f64; 2], ground: Ground) -> Result<(), Error> { Linkage::<T, AXES, STOPS>::add_contact(this, body, point, ground) }
fn linkage_adaptive<T: Real, const AXES: usize, const STOPS: usize>(this: &Linkage<T, AXES, STOPS>, tolerance: f64) -> Result<Adaptive, Error> { Linkage::<T, AXES, STOPS>::adaptive(this, tolerance) }
fn linkage_get<T: Real, const AXES: usize, const STOPS: usize>(this: &Linkage<T, AXES, STOPS>, index: usize) -> Result<Body, Error> { Linkage::<T, AXES, STOPS>::get(this, index) }
fn linkage_iter<T: Real, const AXES: usize, const STOPS: usize>(this: &Linkage<T, AXES, STOPS>) -> impl Iterator<Item = Body> + Clone { Linkage::<T, AXES, STOPS>::iter(this) }
fn linkage_pose<T: Real, const AXES: usize, const STOPS: usize>(this: &Linkage<T, AXES, STOPS>, index: usize) -> [T; 3] { Linkage::<T, AXES, STOPS>::pose(this, index) }
fn linkage_torque<T: Real, const AXES: usize, const STOPS: usize>(this: &Linkage<T, AXES, STOPS>, joint: usize) -> Result<f64, Error> { Linkage::<T, AXES, STOPS>::torque(this, joint) }
fn linkage_energy<T: Real, const AXES: usize, const STOPS: usize>(this: &Linkage<T, AXES, STOPS>) -> f64 { Linkage::<T, AXES, STOPS>::energy(this) }
fn linkage_joint_error<T: Real, const AXES: usize, const STOPS: usize>(this: &Linkage<T, AXES, STOPS>) -> f64 { Linkage::<T, AXES, STOPS>::joint_error(this) }
const fn linkage_iterations<T: Real, const AXES: usize, const STOPS: usize>(this: &Linkage<T, AXES, STOPS>) -> u32 { Linkage::<T, AXES, STOPS>::iterations(this) }
const fn linkage_saturations<T: Real, const AXES: usize, const STOPS: usize>(this: &Linkage<T, AXES, STOPS>) -> u32 { Linkage::<T, AXES, STOPS>::saturations(this) }
fn linkage_step<T: Real, const AXES: usize, const STOPS: usize>(this: &mut Linkage<T, AXES, STOPS>, method: impl Integrator) -> Status { Linkage::<T, AXES, STOPS>::step(this, method) }
fn linkage_cap_energy<T: Real, const AXES: usize, const STOPS: usize>(this: &mut Linkage<T, AXES, STOPS>) { Linkage::<T, AXES, STOPS>::cap_energy(this) }
fn linkage_add_velocity<T: Real, const AXES: usize, const STOPS: usize>(this: &mut Linkage<T, AXES, STOPS>, index: usize, argument2: Vector<T, 2>) { Linkage::<T, AXES, STOPS>::add_velocity(this, index, argument2) }
has!([] Servo: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq);
const fn servo_new(target: f64, kp: f64, kd: f64) -> Servo { Servo::new(target, kp, kd) }
const fn servo_with_torque(this: Servo, torque: f64) -> Servo { Servo::with_torque(this, torque) }
const fn servo_with_limit(this: Servo, limit: f64) -> Servo { Servo::with_limit(this, limit) }

// pendulo_core::muscle
has!([] Hinge: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq);
const fn hinge_new(inertia: f64, moment_arm: f64, angle: f64, muscle_length: f64) -> Hinge { Hinge::new(inertia, moment_arm, angle, muscle_length) }
const fn hinge_with_load(this: Hinge, load: f64) -> Hinge { Hinge::with_load(this, load) }
has!([T] Limb<T>: Send, Sync, Clone, Copy, Debug where [T]); has!([T: Real] Limb<T>: Hash);
fn limb_new<T: Real>(hinge: Hinge, muscle: Muscle, step: f64, units: Units) -> Result<Limb<T>, Error> { Limb::<T>::new(hinge, muscle, step, units) }
fn limb_step<T: Real, I: Integrator>(this: &mut Limb<T>, method: I, excitations: [T; 2]) -> I::Outcome { Limb::<T>::step::<I>(this, method, excitations) }
fn limb_adaptive<T: Real>(this: &Limb<T>, tolerance: f64) -> Result<Adaptive, Error> { Limb::<T>::adaptive(this, tolerance) }
fn limb_angle<T: Real>(this: &Limb<T>) -> f64 { Limb::<T>::angle(this) }
fn limb_spin<T: Real>(this: &Limb<T>) -> f64 { Limb::<T>::spin(this) }
fn limb_activations<T: Real>(this: &Limb<T>) -> [f64; 2] { Limb::<T>::activations(this) }
fn limb_tensions<T: Real>(this: &Limb<T>) -> [f64; 2] { Limb::<T>::tensions(this) }
const fn limb_saturations<T: Real>(this: &Limb<T>) -> u32 { Limb::<T>::saturations(this) }
has!([] Muscle: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq);
const fn muscle_new(max_force: f64, optimal_length: f64) -> Muscle { Muscle::new(max_force, optimal_length) }
const fn muscle_with_max_speed(this: Muscle, max_speed: f64) -> Muscle { Muscle::with_max_speed(this, max_speed) }
const fn muscle_with_lag(this: Muscle, rise_time: f64, fall_time: f64) -> Muscle { Muscle::with_lag(this, rise_time, fall_time) }
fn muscle_prepare<T: Real>(this: Muscle, units: Units) -> Result<PreparedMuscle<T>, Error> { Muscle::prepare::<T>(this, units) }
has!([T] PreparedMuscle<T>: Send, Sync, Clone, Copy, Debug where [T]);
fn prepared_muscle_tension<T: Real>(this: &PreparedMuscle<T>, activation: T, length: T, speed: T) -> T { PreparedMuscle::<T>::tension(this, activation, length, speed) }
fn prepared_muscle_activation_rate<T: Real>(this: &PreparedMuscle<T>, excitation: T, activation: T) -> T { PreparedMuscle::<T>::activation_rate(this, excitation, activation) }

// pendulo_core::particle
has!([] Aim: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq);
fn aim_new(target: [f64; 2], radius: f64, speed: f64, longest_flight: f64) -> Result<Aim, Error> { Aim::new(target, radius, speed, longest_flight) }
fn aim_angle<T: Real, const AXES: usize>(this: &Aim, trajectory: Trajectory, particles: &Particles<T, 2, AXES>, method: impl Integrator, forces: &(impl Force<T, 2> + ?Sized)) -> Result<f64, Error> { Aim::angle::<T, AXES>(this, trajectory, particles, method, forces) }
fn call_air_density(altitude: f64) -> f64 { air_density(altitude) }
has!([T, const D: usize, const AXES: usize, const WALLS: usize] Balls<T, D, AXES, WALLS>: Send, Sync, Clone, Debug where [T]);
fn balls_defaults<T, const D: usize, const AXES: usize>(this: Balls<T, D, AXES>) -> Balls<T, D, AXES, 6> { this }
fn balls_new<T: Real, const D: usize, const AXES: usize, const WALLS: usize>(step: f64, units: Units) -> Result<Balls<T, D, AXES, WALLS>, Error> { Balls::<T, D, AXES, WALLS>::new(step, units) }
fn balls_set_restitution<T: Real, const D: usize, const AXES: usize, const WALLS: usize>(this: &mut Balls<T, D, AXES, WALLS>, share: f64) -> Result<(), Error> { Balls::<T, D, AXES, WALLS>::set_restitution(this, share) }
fn balls_add_wall<T: Real, const D: usize, const AXES: usize, const WALLS: usize>(this: &mut Balls<T, D, AXES, WALLS>, wall: Wall<D>) -> Result<(), Error> { Balls::<T, D, AXES, WALLS>::add_wall(this, wall) }
fn balls_add<T: Real, const D: usize, const AXES: usize, const WALLS: usize>(this: &mut Balls<T, D, AXES, WALLS>, particle: Particle<D>, radius: f64) -> Result<usize, Error> { Balls::<T, D, AXES, WALLS>::add(this, particle, radius) }
fn balls_scatter<T: Real, const D: usize, const AXES: usize, const WALLS: usize>(this: &mut Balls<T, D, AXES, WALLS>, particle: Particle<D>, radius: f64, size: [f64; D], speed: f64, seed: u64) -> Result<usize, Error> { Balls::<T, D, AXES, WALLS>::scatter(this, particle, radius, size, speed, seed) }
fn balls_step<T: Real, const D: usize, const AXES: usize, const WALLS: usize, I: Integrator>(this: &mut Balls<T, D, AXES, WALLS>, method: I, forces: &(impl Force<T, D> + ?Sized)) -> Status { Balls::<T, D, AXES, WALLS>::step::<I>(this, method, forces) }
const fn balls_particles<T: Real, const D: usize, const AXES: usize, const WALLS: usize>(this: &Balls<T, D, AXES, WALLS>) -> &Particles<T, D, AXES> { Balls::<T, D, AXES, WALLS>::particles(this) }
const fn balls_particles_mut<T: Real, const D: usize, const AXES: usize, const WALLS: usize>(this: &mut Balls<T, D, AXES, WALLS>) -> &mut Particles<T, D, AXES> { Balls::<T, D, AXES, WALLS>::particles_mut(this) }
fn balls_radius<T: Real, const D: usize, const AXES: usize, const WALLS: usize>(this: &Balls<T, D, AXES, WALLS>, index: usize) -> T { Balls::<T, D, AXES, WALLS>::radius(this, index) }
const fn balls_collisions<T: Real, const D: usize, const AXES: usize, const WALLS: usize>(this: &Balls<T, D, AXES, WALLS>) -> u32 { Balls::<T, D, AXES, WALLS>::collisions(this) }
fn balls_last_impact<T: Real, const D: usize, const AXES: usize, const WALLS: usize>(this: &Balls<T, D, AXES, WALLS>) -> Option<Impact<D>> { Balls::<T, D, AXES, WALLS>::last_impact(this) }
has!([T, const D: usize] Buoyancy<T, D>: Send, Sync, Clone, Copy, Debug, PartialEq where [T]); has!([T: Real, const D: usize] Buoyancy<T, D>: Force<T, D>);
fn buoyancy_new<T: Real, const D: usize>(density: f64, volume: f64, gravity: f64, units: Units) -> Result<Buoyancy<T, D>, Error> { Buoyancy::<T, D>::new(density, volume, gravity, units) }
fn buoyancy_with_surface<T: Real, const D: usize>(this: Buoyancy<T, D>, level: f64, height: f64) -> Result<Buoyancy<T, D>, Error> { Buoyancy::<T, D>::with_surface(this, level, height) }
fn buoyancy_with_thinning<T: Real, const D: usize>(this: Buoyancy<T, D>, altitude: f64) -> Result<Buoyancy<T, D>, Error> { Buoyancy::<T, D>::with_thinning(this, altitude) }
has!([] Cloth: Send, Sync, Clone, Copy, Debug, PartialEq);
const fn cloth_new(columns: usize, rows: usize, pitch: f64) -> Cloth { Cloth::new(columns, rows, pitch) }
const fn cloth_with_mass(this: Cloth, mass: f64) -> Cloth { Cloth::with_mass(this, mass) }
const fn cloth_with_springs(this: Cloth, stiffness: f64, damping: f64) -> Cloth { Cloth::with_springs(this, stiffness, damping) }
const fn cloth_with_lean(this: Cloth, lean: f64) -> Cloth { Cloth::with_lean(this, lean) }
fn cloth_top_speed(this: &Cloth, gravity: f64, wind: f64) -> f64 { Cloth::top_speed(this, gravity, wind) }
fn cloth_fitting_units(this: &Cloth, gravity: f64, speed: f64) -> Units { Cloth::fitting_units(this, gravity, speed) }
fn cloth_weave<T: Real, const D: usize, const AXES: usize, const SPRINGS: usize>(this: Cloth, particles: &mut Particles<T, D, AXES>, springs: &mut Springs<T, SPRINGS>) -> Result<(), Error> { Cloth::weave::<T, D, AXES, SPRINGS>(this, particles, springs) }
has!([T, const D: usize] Drag<T, D>: Send, Sync, Clone, Copy, Debug, PartialEq where [T]); has!([T: Real, const D: usize] Drag<T, D>: Force<T, D>);
fn drag_with_wind<T: Real, const D: usize>(this: Drag<T, D>, wind: [f64; D]) -> Result<Drag<T, D>, Error> { Drag::<T, D>::with_wind(this, wind) }
fn drag_with_thinning<T: Real, const D: usize>(this: Drag<T, D>, altitude: f64) -> Result<Drag<T, D>, Error> { Drag::<T, D>::with_thinning(this, altitude) }
fn drag_linear<T: Real, const D: usize>(coefficient: f64, units: Units) -> Result<Drag<T, D>, Error> { Drag::<T, D>::linear(coefficient, units) }
fn drag_quadratic<T: Real, const D: usize>(coefficient: f64, units: Units) -> Result<Drag<T, D>, Error> { Drag::<T, D>::quadratic(coefficient, units) }
fn drag_linear_to<T: Real, const D: usize>(terminal_speed: f64, gravity: f64, units: Units) -> Result<Drag<T, D>, Error> { Drag::<T, D>::linear_to(terminal_speed, gravity, units) }
fn drag_quadratic_to<T: Real, const D: usize>(terminal_speed: f64, gravity: f64, units: Units) -> Result<Drag<T, D>, Error> { Drag::<T, D>::quadratic_to(terminal_speed, gravity, units) }
has!([F] Field<F>: Send, Sync, Clone, Copy, Debug where [F]); has!([T: Real, const D: usize, F: Fn(f64, Vector<T, D>) -> Vector<T, D>] Field<F>: Force<T, D>);
fn field_literal<F>(a: F) -> Field<F> { Field(a) }
has!([T: Real, const D: usize] dyn Force<T, D>: Force<T, D>);
has!([T: Real, const D: usize, F: Force<T, D> + ?Sized] &F: Force<T, D>); has!([T: Real, const D: usize, F: Force<T, D>] [F]: Force<T, D>); has!([T: Real, const D: usize, F: Force<T, D>] Option<F>: Force<T, D>); has!([T: Real, const D: usize, F: Force<T, D>, const LEN: usize] [F; LEN]: Force<T, D>);
has!([T: Real, const D: usize, F: Force<T, D>, const LEN: usize] HeaplessVec<F, LEN>: Force<T, D>); has!([T: Real, const D: usize] (): Force<T, D>); has!([T: Real, const D: usize, A: Force<T, D>, B: Force<T, D>] (A, B): Force<T, D>);
has!([T: Real, const D: usize, A: Force<T, D>, B: Force<T, D>, C: Force<T, D>] (A, B, C): Force<T, D>); has!([T: Real, const D: usize, A: Force<T, D>, B: Force<T, D>, C: Force<T, D>, E: Force<T, D>] (A, B, C, E): Force<T, D>);
has!([T: Real, const D: usize, A: Force<T, D>, B: Force<T, D>, C: Force<T, D>, E: Force<T, D>, F: Force<T, D>] (A, B, C, E, F): Force<T, D>); has!([T: Real, const D: usize, A: Force<T, D>, B: Force<T, D>, C: Force<T, D>, E: Force<T, D>, F: Force<T, D>, G: Force<T, D>] (A, B, C, E, F, G): Force<T, D>);
fn force_apply<Me: ?Sized + Force<T, D>, T: Real, const D: usize>(this: &Me, swarm: &mut Swarm<'_, T, D>) { <Me as Force<T, D>>::apply(this, swarm) }
struct LeastForce; impl<T: Real, const D: usize> Force<T, D> for LeastForce {
    fn apply(&self, _: &mut Swarm<'_, T, D>) { unimplemented!() }
}
has!([T, const BODIES: usize] Gravitation<T, BODIES>: Send, Sync, Clone, Debug, PartialEq where [T]); has!([T: Real, const D: usize, const BODIES: usize] Gravitation<T, BODIES>: Force<T, D>);
fn gravitation_between<T: Real, const BODIES: usize, const D: usize, const AXES: usize>(particles: &Particles<T, D, AXES>, softening: f64) -> Result<Gravitation<T, BODIES>, Error> { Gravitation::<T, BODIES>::between::<D, AXES>(particles, softening) }
fn gravitation_energy<T: Real, const BODIES: usize, const D: usize, const AXES: usize>(this: &Gravitation<T, BODIES>, particles: &Particles<T, D, AXES>) -> f64 { Gravitation::<T, BODIES>::energy::<D, AXES>(this, particles) }
const _: f64 = GRAVITATIONAL_CONSTANT;
has!([T, const D: usize] Gravity<T, D>: Send, Sync, Clone, Copy, Debug, PartialEq where [T]); has!([T: Real, const D: usize] Gravity<T, D>: Force<T, D>);
fn gravity_new<T: Real, const D: usize>(acceleration: [f64; D], units: Units) -> Result<Gravity<T, D>, Error> { Gravity::<T, D>::new(acceleration, units) }
fn gravity_down<T: Real, const D: usize>(gravity: f64, units: Units) -> Result<Gravity<T, D>, Error> { Gravity::<T, D>::down(gravity, units) }
has!([const D: usize] Impact<D>: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq);
fn impact_fields<const D: usize>(this: Impact<D>) -> ([usize; 2], f64, [f64; D], [f64; D], f64) { (this.balls, this.time, this.point, this.normal, this.impulse) }
fn call_lagrange_points(first_mass: f64, second_mass: f64, separation: f64) -> Result<[[f64; 2]; 5], Error> { lagrange_points(first_mass, second_mass, separation) }
has!([T, const D: usize] Magnus<T, D>: Send, Sync, Clone, Copy, Debug, PartialEq where [T]); has!([T: Real, const D: usize] Magnus<T, D>: Force<T, D>);
fn magnus_with_wind<T: Real, const D: usize>(this: Magnus<T, D>, wind: [f64; D]) -> Result<Magnus<T, D>, Error> { Magnus::<T, D>::with_wind(this, wind) }
fn magnus_with_thinning<T: Real, const D: usize>(this: Magnus<T, D>, altitude: f64) -> Result<Magnus<T, D>, Error> { Magnus::<T, D>::with_thinning(this, altitude) }
fn magnus_new<T: Real, const D: usize>(coefficient: f64, spin: [f64; 3], units: Units) -> Result<Magnus<T, D>, Error> { Magnus::<T, D>::new(coefficient, spin, units) }
has!([F] Only<F>: Send, Sync, Clone, Debug where [F]); has!([T: Real, const D: usize, F: Force<T, D>] Only<F>: Force<T, D>);
fn only_literal<F>(a: StdRange<usize>, b: F) -> Only<F> { Only(a, b) }
has!([const D: usize] Particle<D>: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq);
fn particle_fields<const D: usize>(this: Particle<D>) -> (f64, [f64; D], [f64; D]) { (this.mass, this.position, this.velocity) }
const fn particle_at<const D: usize>(position: [f64; D]) -> Particle<D> { Particle::<D>::at(position) }
const fn particle_with_velocity<const D: usize>(this: Particle<D>, velocity: [f64; D]) -> Particle<D> { Particle::<D>::with_velocity(this, velocity) }
const fn particle_with_mass<const D: usize>(this: Particle<D>, mass: f64) -> Particle<D> { Particle::<D>::with_mass(this, mass) }
has!([T, const D: usize, const AXES: usize] Particles<T, D, AXES>: Send, Sync, Clone, Debug where [T]); has!([T: Real, const D: usize, const AXES: usize] Particles<T, D, AXES>: Hash);
const fn particles_capacity<T: Real, const D: usize, const AXES: usize>() -> usize { Particles::<T, D, AXES>::CAPACITY }
fn particles_new<T: Real, const D: usize, const AXES: usize>(step: f64, units: Units) -> Result<Particles<T, D, AXES>, Error> { Particles::<T, D, AXES>::new(step, units) }
fn particles_add<T: Real, const D: usize, const AXES: usize>(this: &mut Particles<T, D, AXES>, particle: Particle<D>) -> Result<usize, Error> { Particles::<T, D, AXES>::add(this, particle) }
fn particles_step<T: Real, const D: usize, const AXES: usize, I: Integrator>(this: &mut Particles<T, D, AXES>, method: I, forces: &(impl Force<T, D> + ?Sized)) -> I::Outcome { Particles::<T, D, AXES>::step::<I>(this, method, forces) }
fn particles_adaptive<T: Real, const D: usize, const AXES: usize>(this: &Particles<T, D, AXES>, tolerance: f64) -> Result<Adaptive, Error> { Particles::<T, D, AXES>::adaptive(this, tolerance) }
fn particles_pin<T: Real, const D: usize, const AXES: usize>(this: &mut Particles<T, D, AXES>, index: usize) -> Result<(), Error> { Particles::<T, D, AXES>::pin(this, index) }
fn particles_drag<T: Real, const D: usize, const AXES: usize>(this: &mut Particles<T, D, AXES>, index: usize, position: [f64; D], duration: f64) -> Result<(), Error> { Particles::<T, D, AXES>::drag(this, index, position, duration) }
fn particles_release<T: Real, const D: usize, const AXES: usize>(this: &mut Particles<T, D, AXES>, index: usize) -> Result<(), Error> { Particles::<T, D, AXES>::release(this, index) }
fn particles_add_velocity<T: Real, const D: usize, const AXES: usize>(this: &mut Particles<T, D, AXES>, index: usize, change: Vector<T, D>) { Particles::<T, D, AXES>::add_velocity(this, index, change) }
fn particles_place<T: Real, const D: usize, const AXES: usize>(this: &mut Particles<T, D, AXES>, index: usize, position: Vector<T, D>, velocity: Vector<T, D>) { Particles::<T, D, AXES>::place(this, index, position, velocity) }
fn particles_len<T: Real, const D: usize, const AXES: usize>(this: &Particles<T, D, AXES>) -> usize { Particles::<T, D, AXES>::len(this) }
fn particles_is_empty<T: Real, const D: usize, const AXES: usize>(this: &Particles<T, D, AXES>) -> bool { Particles::<T, D, AXES>::is_empty(this) }
fn particles_get<T: Real, const D: usize, const AXES: usize>(this: &Particles<T, D, AXES>, index: usize) -> Result<Particle<D>, Error> { Particles::<T, D, AXES>::get(this, index) }
fn particles_iter<T: Real, const D: usize, const AXES: usize>(this: &Particles<T, D, AXES>) -> impl Iterator<Item = Particle<D>> + Clone { Particles::<T, D, AXES>::iter(this) }
fn particles_position<T: Real, const D: usize, const AXES: usize>(this: &Particles<T, D, AXES>, index: usize) -> Vector<T, D> { Particles::<T, D, AXES>::position(this, index) }
fn particles_velocity<T: Real, const D: usize, const AXES: usize>(this: &Particles<T, D, AXES>, index: usize) -> Vector<T, D> { Particles::<T, D, AXES>::velocity(this, index) }
const fn particles_units<T: Real, const D: usize, const AXES: usize>(this: &Particles<T, D, AXES>) -> Units { Particles::<T, D, AXES>::units(this) }
fn particles_step_length<T: Real, const D: usize, const AXES: usize>(this: &Particles<T, D, AXES>) -> f64 { Particles::<T, D, AXES>::step_length(this) }
const fn particles_saturations<T: Real, const D: usize, const AXES: usize>(this: &Particles<T, D, AXES>) -> u32 { Particles::<T, D, AXES>::saturations(this) }
has!([T, const D: usize] Planet<T, D>: Send, Sync, Clone, Copy, Debug, PartialEq where [T]); has!([T: Real, const D: usize] Planet<T, D>: Force<T, D>);
fn planet_new<T: Real, const D: usize>(mass: f64, radius: f64, centre: [f64; D], units: Units) -> Result<Planet<T, D>, Error> { Planet::<T, D>::new(mass, radius, centre, units) }
fn planet_gravity_at<T: Real, const D: usize>(this: &Planet<T, D>, altitude: f64) -> f64 { Planet::<T, D>::gravity_at(this, altitude) }
has!([const D: usize] Room<D>: Send, Sync, Clone, Copy, Debug, PartialEq);
const fn room_new<const D: usize>(size: [f64; D], count: usize, radius: f64) -> Room<D> { Room::<D>::new(size, count, radius) }
const fn room_with_sizes<const D: usize>(this: Room<D>, mass: f64, ratio: f64) -> Room<D> { Room::<D>::with_sizes(this, mass, ratio) }
const fn room_with_start<const D: usize>(this: Room<D>, speed: f64, seed: u64) -> Room<D> { Room::<D>::with_start(this, speed, seed) }
const fn room_with_contact<const D: usize>(this: Room<D>, restitution: f64, friction: f64) -> Room<D> { Room::<D>::with_contact(this, restitution, friction) }
fn room_fitting_units<const D: usize>(this: &Room<D>, gravity: f64) -> Units { Room::<D>::fitting_units(this, gravity) }
fn room_fill<const D: usize, T: Real, const AXES: usize, const WALLS: usize>(this: &Room<D>, step: f64, units: Units) -> Result<Balls<T, D, AXES, WALLS>, Error> { Room::<D>::fill::<T, AXES, WALLS>(this, step, units) }
fn room_fill_in_place<const D: usize, T: Real, const AXES: usize, const WALLS: usize>(this: &Room<D>, balls: &mut Balls<T, D, AXES, WALLS>) -> Result<(), Error> { Room::<D>::fill_in_place::<T, AXES, WALLS>(this, balls) }
has!([T, const D: usize] SoftWall<T, D>: Send, Sync, Clone, Copy, Debug, PartialEq where [T]); has!([T: Real, const D: usize] SoftWall<T, D>: Force<T, D>);
fn soft_wall_new<T: Real, const D: usize>(wall: Wall<D>, stiffness: f64, damping: f64, units: Units) -> Result<SoftWall<T, D>, Error> { SoftWall::<T, D>::new(wall, stiffness, damping, units) }
fn soft_wall_longest_step<T: Real, const D: usize, const AXES: usize>(this: &SoftWall<T, D>, particles: &Particles<T, D, AXES>) -> f64 { SoftWall::<T, D>::longest_step::<AXES>(this, particles) }
has!([T, const CAPACITY: usize] Springs<T, CAPACITY>: Send, Sync, Clone, Debug, PartialEq where [T]); has!([T: Real, const D: usize, const CAPACITY: usize] Springs<T, CAPACITY>: Force<T, D>);
const fn springs_new<T: Real, const CAPACITY: usize>(units: Units) -> Springs<T, CAPACITY> { Springs::<T, CAPACITY>::new(units) }
fn springs_add<T: Real, const CAPACITY: usize, const D: usize, const AXES: usize>(this: &mut Springs<T, CAPACITY>, particles: &Particles<T, D, AXES>, ends: [usize; 2], rest_length: f64, stiffness: f64, damping: f64) -> Result<(), Error> { Springs::<T, CAPACITY>::add::<D, AXES>(this, particles, ends, rest_length, stiffness, damping) }
fn springs_slacken<T: Real, const CAPACITY: usize>(this: &mut Springs<T, CAPACITY>) { Springs::<T, CAPACITY>::slacken(this) }
fn springs_len<T: Real, const CAPACITY: usize>(this: &Springs<T, CAPACITY>) -> usize { Springs::<T, CAPACITY>::len(this) }
fn springs_is_empty<T: Real, const CAPACITY: usize>(this: &Springs<T, CAPACITY>) -> bool { Springs::<T, CAPACITY>::is_empty(this) }
fn springs_ends<T: Real, const CAPACITY: usize>(this: &Springs<T, CAPACITY>) -> impl Iterator<Item = [usize; 2]> { Springs::<T, CAPACITY>::ends(this) }
fn springs_stretches<T: Real, const CAPACITY: usize, const D: usize, const AXES: usize>(this: &Springs<T, CAPACITY>, particles: &Particles<T, D, AXES>) -> impl Iterator<Item = f64> { Springs::<T, CAPACITY>::stretches::<D, AXES>(this, particles) }
fn springs_energy<T: Real, const CAPACITY: usize, const D: usize, const AXES: usize>(this: &Springs<T, CAPACITY>, particles: &Particles<T, D, AXES>) -> f64 { Springs::<T, CAPACITY>::energy::<D, AXES>(this, particles) }
fn springs_longest_step<T: Real, const CAPACITY: usize, const D: usize, const AXES: usize>(this: &Springs<T, CAPACITY>, particles: &Particles<T, D, AXES>) -> f64 { Springs::<T, CAPACITY>::longest_step::<D, AXES>(this, particles) }
has!(['a, T: Sync, const D: usize] Swarm<'a, T, D>: Send where [T]); has!(['a, T, const D: usize] Swarm<'a, T, D>: Sync where [T]);
fn swarm_indices<'x, T: Real, const D: usize>(this: &Swarm<'x, T, D>) -> StdRange<usize> { Swarm::<'x, T, D>::indices(this) }
fn swarm_time<'x, T: Real, const D: usize>(this: &Swarm<'x, T, D>) -> f64 { Swarm::<'x, T, D>::time(this) }
fn swarm_position<'x, T: Real, const D: usize>(this: &Swarm<'x, T, D>, index: usize) -> Vector<T, D> { Swarm::<'x, T, D>::position(this, index) }
fn swarm_velocity<'x, T: Real, const D: usize>(this: &Swarm<'x, T, D>, index: usize) -> Vector<T, D> { Swarm::<'x, T, D>::velocity(this, index) }
fn swarm_is_held<'x, T: Real, const D: usize>(this: &Swarm<'x, T, D>, index: usize) -> bool { Swarm::<'x, T, D>::is_held(this, index) }
fn swarm_push<'x, T: Real, const D: usize>(this: &mut Swarm<'x, T, D>, index: usize, force: Vector<T, D>) { Swarm::<'x, T, D>::push(this, index, force) }
fn swarm_push_pair<'x, T: Real, const D: usize>(this: &mut Swarm<'x, T, D>, first: usize, second: usize, force: Vector<T, D>) { Swarm::<'x, T, D>::push_pair(this, first, second, force) }
fn swarm_accelerate<'x, T: Real, const D: usize>(this: &mut Swarm<'x, T, D>, index: usize, acceleration: Vector<T, D>) { Swarm::<'x, T, D>::accelerate(this, index, acceleration) }
has!([const D: usize] Totals<D>: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq);
fn totals_fields<const D: usize>(this: Totals<D>) -> (f64, [f64; D], [f64; D], [f64; 3], f64) { (this.mass, this.centre_of_mass, this.momentum, this.angular_momentum, this.kinetic_energy) }
fn totals_of<const D: usize>(particles: impl IntoIterator<Item = Particle<D>>) -> Totals<D> { Totals::<D>::of(particles) }
fn totals_height_energy<const D: usize>(this: &Totals<D>, gravity: f64) -> f64 { Totals::<D>::height_energy(this, gravity) }
has!([] Trajectory: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq, Eq);
fn trajectory_variants() -> [Trajectory; 2] { [Trajectory::Low, Trajectory::High] }
has!([T] Viscoelastic<T>: Send, Sync, Clone, Copy, Debug, PartialEq where [T]);
fn viscoelastic_maxwell<T: Real>(stiffness: f64, damping: f64, units: Units) -> Result<Viscoelastic<T>, Error> { Viscoelastic::<T>::maxwell(stiffness, damping, units) }
fn viscoelastic_kelvin_voigt<T: Real>(stiffness: f64, damping: f64, units: Units) -> Result<Viscoelastic<T>, Error> { Viscoelastic::<T>::kelvin_voigt(stiffness, damping, units) }
fn viscoelastic_standard_linear_solid<T: Real>(stiffness: f64, arm_stiffness: f64, damping: f64, units: Units) -> Result<Viscoelastic<T>, Error> { Viscoelastic::<T>::standard_linear_solid(stiffness, arm_stiffness, damping, units) }
fn viscoelastic_tension<T: Real>(this: &Viscoelastic<T>, stretch: T, speed: T, flow: T) -> T { Viscoelastic::<T>::tension(this, stretch, speed, flow) }
fn viscoelastic_flow_rate<T: Real>(this: &Viscoelastic<T>, stretch: T, flow: T) -> T { Viscoelastic::<T>::flow_rate(this, stretch, flow) }
fn viscoelastic_creep<T: Real>(this: &Viscoelastic<T>, load: T, flow: T) -> (T, T) { Viscoelastic::<T>::creep(this, load, flow) }
has!([const D: usize] Wall<D>: Send, Sync, Clone, Copy, Debug, PartialEq);
const fn wall_new<const D: usize>(point: [f64; D], normal: [f64; D]) -> Wall<D> { Wall::<D>::new(point, normal) }
fn wall_floor<const D: usize>(height: f64) -> Wall<D> { Wall::<D>::floor(height) }
fn wall_around<const D: usize>(size: [f64; D]) -> impl Iterator<Item = Wall<D>> { Wall::<D>::around(size) }
const fn wall_with_restitution<const D: usize>(this: Wall<D>, restitution: f64) -> Wall<D> { Wall::<D>::with_restitution(this, restitution) }
const fn wall_with_friction<const D: usize>(this: Wall<D>, friction: f64) -> Wall<D> { Wall::<D>::with_friction(this, friction) }
const fn wall_with_thickness<const D: usize>(this: Wall<D>, thickness: f64) -> Wall<D> { Wall::<D>::with_thickness(this, thickness) }
