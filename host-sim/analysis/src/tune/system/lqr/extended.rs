//! The sampled model that the observer runs: the plant, its delays, and steady disturbances.

use super::problem::Problem;
use crate::linear::{Matrix, Plant, rank};
use pendulo_equations::Instance;
use pendulo_sim::{Error, Settings, rig};

/// A longer delay is stood in for by this many equal lags.
const MOST_LAGS: usize = 4;

/// What a state of the model is. Each has a place among the problem's states, inputs or readings.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    State(usize),
    /// An earlier command, and its age.
    Command(usize, usize),
    /// What a sensor is yet to report, and its age.
    Reading(usize, usize),
    /// Something steady that is added to an input, to a state's rate of change or to a reading.
    Load(usize),
    Push(usize),
    Offset(usize),
}

impl Kind {
    pub(super) fn is_disturbance(self) -> bool {
        matches!(self, Self::Load(_) | Self::Push(_) | Self::Offset(_))
    }
}

/// next x = A x + B u, and y = C x.
pub(super) struct Extended {
    pub(super) kinds: Vec<Kind>,
    pub(super) a: Matrix,
    pub(super) b: Matrix,
    pub(super) c: Matrix,
    /// In s.
    pub(super) period: f64,
    /// That of each reading's noise and rounding.
    pub(super) variances: Vec<f64>,
}

impl Extended {
    pub(super) fn new(problem: &Problem, settings: &Settings) -> Result<Self, Error> {
        let (Plant { a, b, c, d, .. }, period) = (&problem.plant, settings.number("dt"));
        let (states, inputs, readings) = (a.nrows(), b.ncols(), problem.readings.len());
        let instance = &problem.point.instance;
        let faults = problem.readings.iter().map(|name| {
            let sensor = instance.system.sensors.iter().find(|it| it.0 == *name);
            sensor.map_or(Ok([0.0; 5]), |it| instance.faults(&it.1))
        });
        let faults = faults.collect::<Result<Vec<_>, _>>()?;
        let periods = |delay: f64| rig::steps_of_delay("delay", delay, period, settings);
        let late = periods(settings.find("extra_delay").unwrap_or(0.0))?;
        let is_felt = d.rows(0, readings).amax() > 0.0;

        // What each disturbance adds to the rates and to the readings. One is kept if the sensors can
        // tell it from the others, and from a plant that rests elsewhere.
        let unit = |row: usize| Matrix::from_fn(states + readings, 1, |i, _| f64::from(i == row));
        let stacked = |top: &Matrix, bottom: &Matrix| {
            Matrix::from_fn(states + readings, top.ncols(), |i, j| {
                if i < states {
                    top[(i, j)]
                } else {
                    bottom[(i - states, j)]
                }
            })
        };
        let loads = (0..inputs).map(|i| (Kind::Load(i), stacked(b, d).columns(i, 1).into_owned()));
        let offsets = (0..readings)
            .filter(|&i| faults[i][3] != 0.0)
            .map(|i| (Kind::Offset(i), unit(states + i)));
        let is_position = |name: usize| {
            instance
                .coordinates
                .iter()
                .any(|it| it.position == name && it.velocity.is_some())
        };
        let pushes = (0..states)
            .filter(|&i| !is_position(problem.states[i]))
            .map(|i| (Kind::Push(i), unit(i)));
        let (mut kinds, mut steady) = (Vec::from_iter((0..states).map(Kind::State)), stacked(a, c));
        for (kind, column) in loads.chain(offsets).chain(pushes) {
            let mut wider = steady.clone().insert_column(steady.ncols(), 0.0);
            wider.columns_mut(steady.ncols(), 1).copy_from(&column);
            if rank(wider.clone()) > rank(steady.clone()) {
                steady = wider;
                kinds.push(kind);
            }
        }
        let (own, mut drive) = (kinds.len(), b.clone().resize_vertically(kinds.len(), 0.0));
        let [moved, driven] = Plant::of(
            steady
                .rows(0, states)
                .into_owned()
                .resize_vertically(own, 0.0),
            drive,
        )
        .held_for(period)?;

        let lags = |count: usize| 1..=count.min(MOST_LAGS);
        kinds.extend((0..inputs).flat_map(|i| {
            lags(late)
                .chain(is_felt.then_some(MOST_LAGS + 1))
                .map(move |age| Kind::Command(i, age))
        }));
        let delays = faults
            .iter()
            .map(|it| periods(it[4]))
            .collect::<Result<Vec<_>, _>>()?;
        kinds.extend(
            (0..readings).flat_map(|i| lags(delays[i]).map(move |age| Kind::Reading(i, age))),
        );

        // Each signal is a row, over the states and then the commands.
        let size = kinds.len();
        let pick = |place: usize| Matrix::from_fn(1, size + inputs, |_, j| f64::from(j == place));
        let place = |kind: Kind| kinds.iter().position(|&it| it == kind).unwrap_or(0);
        let mut next = moved.resize(size, size + inputs, 0.0);
        let delayed =
            |next: &mut Matrix, mut signal: Matrix, count: usize, kind: &dyn Fn(usize) -> Kind| {
                let share = count.min(MOST_LAGS) as f64 / count as f64;
                for place in lags(count).map(|age| place(kind(age))) {
                    next.rows_mut(place, 1)
                        .copy_from(&(signal * share + pick(place) * (1.0 - share)));
                    signal = pick(place);
                }
                signal
            };
        let mut seen = steady
            .rows(states, readings)
            .into_owned()
            .resize_horizontally(size + inputs, 0.0);
        drive = driven.resize_vertically(size, 0.0);
        for i in 0..inputs {
            let acting = delayed(&mut next, pick(size + i), late, &|age| {
                Kind::Command(i, age)
            });
            next += drive.columns(i, 1) * &acting;
            if is_felt {
                let felt = place(Kind::Command(i, MOST_LAGS + 1));
                next.rows_mut(felt, 1).copy_from(&acting);
                seen += d.view((0, i), (readings, 1)) * pick(felt);
            }
        }
        for (i, &delay) in delays.iter().enumerate() {
            let reported = delayed(&mut next, seen.rows(i, 1).into_owned(), delay, &|age| {
                Kind::Reading(i, age)
            });
            seen.rows_mut(i, 1).copy_from(&reported);
        }
        let variance = |&[counts, step, noise, ..]: &[f64; 5]| {
            let step = Instance::sensor_step(counts, step);
            noise * noise + step * step / 12.0
        };
        Ok(Self {
            a: next.columns(0, size).into_owned(),
            b: next.columns(size, inputs).into_owned(),
            c: seen.columns(0, size).into_owned(),
            variances: faults.iter().map(variance).collect(),
            kinds,
            period,
        })
    }
}
