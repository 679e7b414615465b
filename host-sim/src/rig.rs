//! Rigs: a controller in the chosen number type, and the world that it acts on in `f64`.
//!
//! A rig's scenario implements [`Rig`] for its plant, sensors and actuator, prepares a [`Law`], and
//! gives both to [`start`]. As a [`Controlled`](crate::scenario::Controlled) scenario, it can then
//! have a board run its controller. `examples/oven` in the repository is a whole one. With
//! several actuators, those three are [`MimoRig`], [`Law::mimo`] and [`start_mimo`].
//!
//! A plant that is a core model needs only a [`Body`], which takes its method and step from the keys:
//!
//! ```
//! use pendulo::{Settings, rig::Body, scenario::BUILT_IN};
//! use pendulo_core::model::Pendulum;
//!
//! let settings = Settings::load("swing-up", BUILT_IN)?;
//! let pendulum = Pendulum::point_mass(1.0, 1.0).with_torque();
//! let mut body: Body<_> = Body::new(pendulum, [0.0], [0.0], &settings)?;
//! let _ = body.step([2.0]); // 2 N·m on 1 kg·m²
//! assert!((body.velocity()[0] - 2.0 * pendulo::rig::substep(&settings)?).abs() < 1e-9);
//! # Ok::<(), pendulo::Error>(())
//! ```

pub use pendulo_sim::rig::{
    ANGLE_EVENTS, Body, KEYS, Law, MimoRig, Rig, SUBSTEP, start, start_mimo, substep,
};
