//! Keeps a simulation near the log, with the gains of an extended Kalman filter.
//!
//! A search holds the gains still while it changes the parameters. Each reading is then compared with a
//! prediction from those before it, which neither a poor guess nor an unstable plant can carry far off.

use super::model::Model;
use super::motion::{Motion, Plan, usual_gap};
use super::stepper::Stepper;
use nalgebra::{DMatrix, DVector};

pub(super) struct Gains {
    /// A column for each reading: how far each state moves, for a unit of its error.
    corrections: DMatrix<f64>,
    /// For each reading: the deviation of its noise, over that of its error.
    pub(super) weights: Vec<f64>,
    /// The most that a small error in the states would grow with no correction.
    pub(super) growth: f64,
    /// A row for each measured column: the RMS of its derivative by each state.
    slopes: DMatrix<f64>,
    /// The largest size of each state.
    peaks: Vec<f64>,
}

impl Plan<'_> {
    /// The model less the data, for each reading.
    pub(super) fn errors(&self, parameters: &[f64], gains: Option<&Gains>) -> Option<Vec<f64>> {
        let mut errors = vec![0.0; self.readings.len()];
        self.run(parameters, |motion, place| {
            let reading = &self.readings[place];
            let error = self.model.measured[reading.column]
                .difference(motion.predict(0, reading), reading.value);
            if let Some(gains) = gains {
                let moves = motion.paths[0]
                    .state
                    .iter_mut()
                    .zip(gains.corrections.column(place).data.into_slice());
                moves.for_each(|(value, gain)| *value -= gain * error);
            }
            errors[place] = error;
            (error.abs() < 1e100).then_some(())
        })?;
        Some(errors)
    }

    /// Those of a filter that forgets at about `rate` in 1/s, given the deviation of each column's noise.
    pub(super) fn gains(
        &self,
        parameters: &[f64],
        rate: f64,
        noises: &[f64],
        earlier: Option<&Gains>,
        steers_hidden: bool,
    ) -> Option<Gains> {
        let model = self.model;
        let mut sizes = match earlier {
            Some(earlier) => sizes(model, &earlier.slopes),
            None => sizes(model, &self.first_slopes(parameters)),
        };
        if let Some(earlier) = earlier.filter(|_| steers_hidden) {
            let hidden = sizes
                .iter_mut()
                .zip(&earlier.peaks)
                .filter(|it| *it.0 == 0.0);
            hidden.for_each(|(size, peak)| *size = peak / 2.0);
        }
        let (count, columns) = (sizes.len(), model.measured.len());
        let shares = noises
            .iter()
            .zip(&model.measured)
            .map(|(noise, it)| noise / it.spread);
        let doubts = (&sizes * shares.fold(f64::MAX, f64::min)).map(|size| size * size);
        let gap = usual_gap(&self.readings);
        let mut gains = Gains {
            corrections: DMatrix::zeros(count, self.readings.len()),
            weights: vec![0.0; self.readings.len()],
            growth: 1.0,
            peaks: Vec::new(),
            slopes: DMatrix::zeros(columns, count),
        };
        let (mut covariance, mut stray) = (DMatrix::from_diagonal(&doubts), sizes.clone());
        let (mut flow, mut moved) = (covariance.clone(), covariance.clone());
        let (mut nudges, mut then, mut counts) = (Vec::new(), 0.0, vec![0.0f64; columns]);
        self.run(parameters, |motion, place| {
            let (reading, passed) = (&self.readings[place], motion.now - then);
            if !nudges.is_empty() && passed > 0.0 {
                for (from, path) in motion.paths[1..].iter().enumerate() {
                    for (to, value) in path.state.iter().enumerate() {
                        flow[(to, from)] = (value - motion.paths[0].state[to]) / nudges[from];
                    }
                }
                flow.mul_to(&covariance, &mut moved);
                flow.mul_to(&moved.transpose(), &mut covariance);
                // Any asymmetry from rounding would grow as an unstable plant does.
                covariance.fill_upper_triangle_with_lower_triangle();
                for at in 0..count {
                    covariance[(at, at)] += doubts[at] * rate * rate * gap * passed;
                }
                if gains.growth < 1e12 {
                    stray = &flow * &stray + &sizes * (passed / model.span());
                    let shares = stray.iter().zip(&sizes).filter(|it| *it.1 > 0.0);
                    gains.growth =
                        shares.fold(gains.growth, |most, (it, size)| most.max(it.abs() / size));
                }
            }
            then = motion.now;
            let (error, slopes) = self.slopes(motion, place, &sizes);
            if !reading.is_glitch {
                let (noise, shared) = (noises[reading.column], &covariance * &slopes);
                let variance = slopes.dot(&shared).max(0.0) + noise * noise;
                covariance.ger(-1.0 / variance, &shared, &shared, 1.0);
                let gain = shared / variance;
                (motion.paths[0].state.iter_mut().zip(&gain))
                    .for_each(|(value, gain)| *value -= gain * error);
                gains.corrections.set_column(place, &gain);
                gains.weights[place] = noise / variance.sqrt();
            }
            counts[reading.column] += 1.0;
            (gains.slopes.row_mut(reading.column).iter_mut().zip(&slopes))
                .for_each(|(sum, it)| *sum += it * it);
            nudges = branch(motion, &sizes);
            gains.peaks.clone_from(&motion.paths[0].peaks);
            (error.is_finite() && covariance.sum().is_finite()).then_some(())
        })?;
        for (mut row, count) in gains.slopes.row_iter_mut().zip(counts) {
            row.apply(|sum| *sum = (*sum / count.max(1.0)).sqrt());
        }
        Some(gains)
    }

    /// A reading's error, and its derivative by each state.
    fn slopes(
        &self,
        motion: &mut Motion,
        place: usize,
        sizes: &DVector<f64>,
    ) -> (f64, DVector<f64>) {
        let reading = &self.readings[place];
        let (column, own) = (
            &self.model.measured[reading.column],
            motion.predict(0, reading),
        );
        let nudges = branch(motion, sizes).into_iter().zip(1..);
        let slopes = nudges
            .map(|(nudge, path)| column.difference(motion.predict(path, reading), own) / nudge);
        let slopes = DVector::from_vec(slopes.collect());
        (column.difference(own, reading.value), slopes)
    }

    /// As [`Gains::slopes`], but at the first reading of each column.
    fn first_slopes(&self, parameters: &[f64]) -> DMatrix<f64> {
        let (columns, count) = (self.model.measured.len(), self.model.states.len());
        let (mut all, mut is_seen) = (DMatrix::zeros(columns, count), vec![false; columns]);
        self.run(parameters, |motion, place| {
            let column = self.readings[place].column;
            if !std::mem::replace(&mut is_seen[column], true) {
                let slopes = self.slopes(motion, place, &DVector::zeros(count)).1;
                all.set_row(column, &slopes.abs().transpose());
            }
            is_seen.contains(&false).then_some(())
        });
        all
    }
}

/// Starts a path beside the first for each state, with that one nudged. Returns the nudges.
fn branch(motion: &mut Motion, sizes: &DVector<f64>) -> Vec<f64> {
    while motion.paths.len() <= sizes.len() {
        motion.paths.push(motion.paths[0].clone());
    }
    let (own, others) = motion.paths.split_at_mut(1);
    let nudge = |(at, path): (usize, &mut Stepper)| {
        // Large enough to step over the chatter of dry friction.
        let nudge = if sizes[at] > 0.0 {
            2e-3 * sizes[at]
        } else {
            1e-4 * own[0].peaks[at] + 1e-9
        };
        path.state.clone_from(&own[0].state);
        path.state[at] += nudge;
        nudge
    };
    others.iter_mut().enumerate().map(nudge).collect()
}

/// How far each state seems to move, from the column that shows it most plainly. It is zero for a hidden
/// one, which is then corrected only through the others.
fn sizes(model: &Model, slopes: &DMatrix<f64>) -> DVector<f64> {
    let reads = |name| {
        model
            .truth(name)
            .map_or(Vec::new(), |id| model.instance.reads(id))
    };
    let reads = Vec::from_iter(model.measured.iter().map(|it| reads(it.name)));
    let seen = |(at, state): (usize, &usize)| {
        let columns = (0..reads.len())
            .filter(|&it| reads[it].contains(state) && slopes[(it, at)].is_normal());
        let plainest = columns.min_by_key(|&it| {
            reads[it]
                .iter()
                .filter(|it| model.states.contains(it))
                .count()
        })?;
        let column = &model.measured[plainest];
        Some((column.spread / slopes[(plainest, at)], column.pace))
    };
    let seen = Vec::from_iter(model.states.iter().enumerate().map(seen));
    let of = |name: usize| seen[model.states.iter().position(|&it| it == name)?];
    let size = |&state: &usize| {
        let mut coordinates = model.instance.coordinates.iter();
        let position = coordinates
            .find(|it| it.velocity == Some(state))
            .and_then(|it| of(it.position));
        let speed = position
            .map(|(size, pace)| size / pace)
            .filter(|it| it.is_finite());
        of(state).map(|it| it.0).or(speed).unwrap_or(0.0)
    };
    DVector::from_vec(model.states.iter().map(size).collect())
}
