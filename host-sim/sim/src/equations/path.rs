//! Holds a controller in `fixed` to the run in `f64` that gave its ranges.
//!
//! A loop that grows gets ranges so wide that its start is lost in rounding, and nothing else would tell.

use pendulo_equations::{Role, System};
use pendulo_message::text::significant;

const MOST_ROWS: u64 = 500;
/// The mean gap, as a share of the mean distance from the start.
const NOTICEABLE: f64 = 0.03;
/// A value that hardly moves is judged by this share of its size.
const LEAST_MOTION: f64 = 1e-3;

#[derive(Default)]
pub(super) struct Path {
    /// In steps.
    stride: u64,
    tracks: Vec<Track>,
}

#[derive(Default)]
struct Track {
    name: usize,
    /// At each stride.
    exact: Vec<f64>,
    /// The sum so far of its distances from those.
    apart: f64,
}

impl Path {
    /// It follows a loop's states, or a lone controller's definitions. Every run checks a plant alone.
    pub(super) fn new(system: &System, steps: u64) -> Self {
        let roles: &[Role] = match (&system.outputs, system.with_role(&[Role::State]).next()) {
            (None, _) => &[],
            (_, None) => &[Role::Control],
            _ => &[Role::State],
        };
        let track = |name| Track {
            name,
            ..Track::default()
        };
        Self {
            stride: steps.div_ceil(MOST_ROWS),
            tracks: system.with_role(roles).map(track).collect(),
        }
    }

    /// Takes in the `values` in `f64` after so many `steps`.
    pub(super) fn record(&mut self, steps: u64, values: &[f64]) {
        for track in self
            .tracks
            .iter_mut()
            .filter(|_| steps.is_multiple_of(self.stride))
        {
            track.exact.push(values[track.name]);
        }
    }

    /// Takes in those in `fixed`.
    #[inline]
    pub(super) fn compare(&mut self, steps: u64, values: &[f64]) {
        for track in self
            .tracks
            .iter_mut()
            .filter(|_| steps.is_multiple_of(self.stride))
        {
            let exact = track.exact.get((steps / self.stride) as usize);
            track.apart += exact.map_or(0.0, |exact| (values[track.name] - exact).abs());
        }
    }

    pub(super) fn warning(&self, system: &System) -> Option<String> {
        self.tracks.iter().find_map(|Track { name, exact, apart }| {
            let distance = |it: &f64| (it - exact[0]).abs().max(LEAST_MOTION * it.abs());
            let moved: f64 = exact.iter().map(distance).sum();
            (moved > 0.0 && *apart > NOTICEABLE * moved).then(|| {
                format!(
                    "{} differs from the run in f64 by {} % of its motion, so rounding matters here. Try narrower [ranges], or --numeric f64",
                    system.names[*name].text,
                    significant(100.0 * apart / moved, 2)
                )
            })
        })
    }
}
