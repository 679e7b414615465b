//! The direction field under a system of one or two states.

use super::scale::{Point, Scale};
use pendulo_sim::Settings;
use std::ops::Range;

/// In pixels.
const SPACING: f64 = 52.0;
const HALF_LENGTH: f64 = 16.0;
const BARB: f64 = 10.0;

/// What an axis shows.
#[derive(Clone, Copy)]
pub(crate) enum Quantity {
    Time,
    Column(usize),
}

pub(crate) struct Flow {
    /// Across and up, at a place.
    rates: Box<dyn Fn(Point) -> [f64; 2]>,
    /// Against time, there is only one way to go.
    has_heads: bool,
}

/// The scenario's field, if these axes hold its whole state.
pub(crate) fn flow(settings: &Settings, axes: [Quantity; 2]) -> Option<Flow> {
    use Quantity::{Column, Time};
    let field = settings.scenario().field.as_ref()?(settings)?;
    let rates = field.rates;
    Some(Flow {
        has_heads: field.states == 2,
        rates: match (field.states, axes) {
            (1, [Time, Column(0)]) => Box::new(move |(t, y)| [1.0, rates(t, [y, 0.0])[0]]),
            (1, [Column(0), Time]) => Box::new(move |(y, t)| [rates(t, [y, 0.0])[0], 1.0]),
            (2, [Column(0), Column(1)]) => Box::new(move |(x, y)| rates(0.0, [x, y])),
            (2, [Column(1), Column(0)]) => Box::new(move |(y, x)| {
                let [first, second] = rates(0.0, [x, y]);
                [second, first]
            }),
            _ => return None,
        },
    })
}

impl Flow {
    /// Lines of one length that fill the `pixels` between the axes, across and down.
    pub(super) fn strokes(
        &self,
        [xs, ys]: &[Scale; 2],
        pixels: [Range<i32>; 2],
    ) -> Vec<Vec<(i32, i32)>> {
        let [width, height] = pixels.each_ref().map(|it| f64::from(it.end - it.start));
        let shares = |size: f64| {
            let count = (size / SPACING).round();
            (0..count as u32).map(move |index| (f64::from(index) + 0.5) / count)
        };
        let stroke = |(across, up): Point| {
            let [run, rise] = (self.rates)((xs.at(across), ys.at(up)));
            let run = xs.of(run) / (xs.high - xs.low) * width;
            let rise = ys.of(rise) / (ys.high - ys.low) * height;
            let speed = libm::hypot(run, rise);
            let (cosine, sine) = (run / speed, rise / speed);
            let pixel = |&(ahead, aside): &Point| {
                let x = across * width + ahead * cosine - aside * sine;
                let y = up * height + ahead * sine + aside * cosine;
                (
                    pixels[0].start + x.round() as i32,
                    pixels[1].end - y.round() as i32,
                )
            };
            let tip = (HALF_LENGTH, 0.0);
            let barb = |side: f64| (HALF_LENGTH - BARB, side * BARB / 2.0);
            let arrow = [(-HALF_LENGTH, 0.0), tip, barb(1.0), tip, barb(-1.0)];
            let shape = if self.has_heads { &arrow } else { &arrow[..2] };
            (speed.is_finite() && speed > 0.0).then(|| shape.iter().map(pixel).collect())
        };
        let places = shares(width).flat_map(|across| shares(height).map(move |up| (across, up)));
        places.filter_map(stroke).collect()
    }
}
