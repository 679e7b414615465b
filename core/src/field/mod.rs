//! Fields in one dimension: a profile that is carried along, and the wave equation.
//!
//! ```
//! use pendulo_core::field::{Ends, Grid, Wave};
//! use pendulo_core::integrate::Verlet;
//! use pendulo_core::{Scaled, Units};
//!
//! // Nine points, 0.25 m apart. At 2 m/s, a wave crosses one gap in each step.
//! let grid = Grid::new(9, 0.25, 0.125)?;
//! let units = Units::fitting(0.1, 0.0, 0.0);
//! let mut string = Wave::<Scaled, 9>::new(grid, 2.0, Ends::Fixed, units)?;
//! string.set_shape(|x| 0.1 * (1.0 - (x - 1.0).abs()))?;
//! for _ in 0..8 {
//!     string.step(Verlet);
//! }
//! // Half a period on, it is upside down.
//! assert!((string.height(4) + 0.1).abs() < 1e-6);
//! # Ok::<(), pendulo_core::Error>(())
//! ```

mod advection;
mod ends;
mod grid;
mod leapfrog;
mod wave;

pub use advection::{Advection, Scheme};
pub use ends::Ends;
pub use grid::Grid;
pub use wave::Wave;
