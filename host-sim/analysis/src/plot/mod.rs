//! Plots, as SVG or PNG. A [`Figure`] holds [`Panel`]s, and each of those holds [`Series`].

mod axis;
pub mod envelope;
mod figure;
pub mod history;
mod panel;
pub mod picture;
pub mod profiles;
mod render;
pub mod scale;
mod series;

pub use axis::Axis;
pub use figure::Figure;
pub use panel::Panel;
pub use scale::Point;
pub(crate) use series::MOST_DOTS;
pub use series::{Ink, Series, thinned};
