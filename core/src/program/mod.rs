//! An equation as data, and the interpreter that runs it.
//!
//! The desktop records any [`Model`](crate::model::Model) or [`Controller`](crate::control::Controller)
//! as a flat program in words: see `pendulo::compiler`. A [`ModelProgram`] or a [`ControllerProgram`]
//! checks the words once, on loading. It then gives the bits of the equation that was recorded.
//!
//! A program's sizes are known only at run time. The const parameters are capacities: the first axes,
//! inputs, outputs and cells are used, and the rest are ignored or stay at zero. An operation takes 20
//! bytes. A register holds one number: there is one for each variable that there is room for, and for each
//! result. `REGISTERS` is a power of two, and 256 is the quickest. A refusal says what is needed.

pub(crate) mod code;
pub(crate) mod controller;
pub(crate) mod instruction;
pub(crate) mod machine;
pub(crate) mod model;

pub use controller::ControllerProgram;
pub use model::ModelProgram;
