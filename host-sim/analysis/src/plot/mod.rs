//! Plots, as SVG or PNG. A [`Figure`] holds [`Panel`]s, and each of those holds [`Series`].

mod axis;
pub mod envelope;
pub(crate) mod field;
mod figure;
pub mod history;
mod legend;
mod lettering;
mod panel;
pub mod picture;
pub mod portrait;
pub mod profiles;
mod render;
pub mod scale;
mod series;
mod track;

pub use axis::Axis;
pub use figure::Figure;
pub use panel::Panel;
pub use scale::Point;
pub(crate) use series::MOST_DOTS;
pub use series::{Ink, Series, thinned};
