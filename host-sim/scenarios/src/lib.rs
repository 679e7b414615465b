//! The scenarios that come with Pendulo. They touch no file, thread, clock, port or terminal.
//!
//! Use them through the `pendulo` crate.

#![deny(clippy::print_stdout, clippy::print_stderr)]

mod anti_sway;
mod balance;
mod bodies;
mod cart_pole;
mod contacts;
mod demos;
mod direction;
mod fields;
mod furuta;
mod gallery;
mod growth;
mod joints;
mod linear;
mod log;
mod looks;
mod lqr;
mod mechanics;
mod motor_servo;
mod muscle;
mod particles;
mod pendulum;
mod pid_tuning;
mod plant;
mod running;
mod servo;
mod shapes;
mod spring;
mod stored;
mod swing_up;

use pendulo_sim::scenario::Entry;

// For the test that starts them in a Q format of its own.
#[doc(hidden)]
pub use {pendulum::PendulumScenario, servo::Servo, spring::SpringScenario};

macro_rules! gallery {
    ($name:literal, $look:expr) => {
        Entry::equations(
            $name,
            include_str!(concat!("../gallery/", $name, ".toml")),
            &$look,
        )
    };
}

/// The scenarios that come with Pendulo. The last few are equation files.
// As a constant, it would have them all compiled again in each crate that names it.
pub static BUILT_IN: &[Entry] = &[
    Entry::of::<pendulum::PendulumScenario>(),
    Entry::of::<spring::SpringScenario>(),
    Entry::of::<servo::Servo>(),
    Entry::of::<anti_sway::AntiSway>(),
    Entry::of::<motor_servo::MotorServo>(),
    Entry::of::<swing_up::SwingUpScenario>(),
    Entry::of::<log::Log>(),
    Entry::of::<cart_pole::CartPoleScenario>(),
    Entry::of::<furuta::FurutaScenario>(),
    Entry::of::<growth::Growth>(),
    Entry::of::<particles::free_fall::FreeFall>(),
    Entry::of::<particles::projectile::Projectile>(),
    Entry::of::<particles::magnus::MagnusScenario>(),
    Entry::of::<particles::orbit::Orbit>(),
    Entry::of::<particles::lagrange::Lagrange>(),
    Entry::of::<particles::bounce::Bounce>(),
    Entry::of::<particles::collision::Collision>(),
    Entry::of::<particles::balls::BallsScenario>(),
    Entry::of::<particles::elastic_band::ElasticBand>(),
    Entry::of::<particles::viscoelastic::ViscoelasticScenario>(),
    Entry::of::<particles::cloth::ClothScenario>(),
    Entry::of::<particles::aim::AimScenario>(),
    Entry::of::<bodies::flywheel::FlywheelScenario>(),
    Entry::of::<bodies::tumble::Tumble>(),
    Entry::of::<fields::advection::AdvectionScenario>(),
    Entry::of::<fields::wave::WaveScenario>(),
    Entry::of::<joints::double_pendulum::DoublePendulum>(),
    Entry::of::<joints::chain::Chain>(),
    Entry::of::<joints::arm::Arm>(),
    Entry::of::<muscle::MuscleScenario>(),
    Entry::of::<contacts::stack::Stack>(),
    Entry::of::<contacts::biped::BipedScenario>(),
    gallery!("first-order", gallery::FIRST_ORDER),
    gallery!("van-der-pol", gallery::VAN_DER_POL),
    gallery!("lorenz", gallery::LORENZ),
    gallery!("driven-pendulum", gallery::DRIVEN_PENDULUM),
    gallery!("double-swing", gallery::DOUBLE_SWING),
    gallery!("ball-flight", gallery::BALL_FLIGHT),
    gallery!("dc-motor", gallery::DC_MOTOR),
    gallery!("heater", gallery::HEATER),
    gallery!("ball-and-beam", gallery::BALL_AND_BEAM),
    gallery!("maglev", gallery::MAGLEV),
    gallery!("balancer", gallery::BALANCER),
    gallery!("gym-pendulum", gallery::GYM_PENDULUM),
];
