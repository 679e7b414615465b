//! Fits a few rows that are surely free motion, and then takes in all the rows that follow the model.

use super::glitches::{FAR, glitches, spikes};
use super::model::{Model, Samples, State, rewind};
use super::solve::Problem;
use crate::statistics::{root_mean_square, scattered};
use std::ops::Range;

/// While the rows are being chosen, about this many of them are fitted.
const SEARCH_ROWS: usize = 2000;
/// Of the motion's range. Exact data would otherwise make glitches of rounding errors.
const LEAST_NOISE: f64 = 2e-4;

/// Where a search begins.
#[derive(Clone)]
pub(super) struct Seed {
    /// With the state at the first of `rows`.
    pub(super) parameters: Vec<f64>,
    pub(super) free: Vec<usize>,
    /// Rows that are surely free motion.
    pub(super) rows: Range<usize>,
    /// How many s of them the parameters are good for.
    pub(super) reach: f64,
}

/// Which rows beyond the seed's are fitted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rows {
    /// Those that follow the model, but for glitches.
    Following,
    /// Every one.
    All,
}

#[derive(Clone)]
pub(super) struct Fit<'a> {
    pub(super) model: &'a dyn Model,
    pub(super) samples: &'a Samples,
    /// With the state at the first row of `window`.
    pub(super) parameters: Vec<f64>,
    pub(super) free: Vec<usize>,
    pub(super) window: Range<usize>,
    /// For every row.
    pub(super) is_glitch: Vec<bool>,
    choice: Rows,
    range: f64,
}

/// Widens one end of the window, given the noise. Returns whether it took all that it tried.
type Extend<'a> = fn(&mut Fit<'a>, f64) -> Option<bool>;

impl<'a> Fit<'a> {
    /// The seed as it is, on its own rows but for their spikes.
    pub(super) fn new(
        model: &'a dyn Model,
        samples: &'a Samples,
        seed: Seed,
        choice: Rows,
    ) -> Self {
        let (range, is_glitch) = spikes(samples);
        Self {
            model,
            samples,
            parameters: seed.parameters,
            free: seed.free,
            window: seed.rows,
            is_glitch,
            choice,
            range,
        }
    }

    pub(super) fn find(
        model: &'a dyn Model,
        samples: &'a Samples,
        seed: Seed,
        choice: Rows,
    ) -> Option<Self> {
        if seed.rows.len() < 2 {
            return None;
        }
        let mut fit = Self::new(model, samples, seed.clone(), choice);
        fit.window.end = fit.window.start;
        // A longer fit from a rough start would lose count of the swings.
        let mut reach = seed.reach;
        while fit.window.end < seed.rows.end.min(fit.last_allowed()) {
            let end = samples
                .row_after(fit.start() + reach)
                .max(fit.window.end + fit.free.len() + 3);
            fit.window.end = end.min(seed.rows.end).min(fit.last_allowed());
            fit.refit(SEARCH_ROWS)?;
            fit.check_hope()?;
            reach = 2.5 * reach.max(fit.span());
        }
        fit.try_rivals()?;
        fit.spread()?;
        if fit.try_rivals()? {
            fit.spread()?;
        }
        fit.refit(usize::MAX)?;
        Some(fit)
    }

    /// In s.
    pub(super) fn start(&self) -> f64 {
        self.samples.times[self.window.start]
    }

    pub(super) fn span(&self) -> f64 {
        self.samples.times[self.window.end - 1] - self.start()
    }

    fn last_allowed(&self) -> usize {
        self.samples
            .row_after(self.start() + self.model.longest_span())
    }

    pub(super) fn used_rows(&self) -> Vec<usize> {
        let rows = self.window.clone();
        rows.filter(|&row| !self.is_glitch[row]).collect()
    }

    /// Given the file's line for every row.
    pub(super) fn glitch_lines(&self, lines: &[u32]) -> Vec<u32> {
        let glitches = self.window.clone().filter(|&row| self.is_glitch[row]);
        glitches.map(|row| lines[row]).collect()
    }

    pub(super) fn used(&self) -> Samples {
        self.samples.pick(&self.used_rows(), self.start())
    }

    pub(super) fn states(&self, rows: Range<usize>) -> Option<Vec<State>> {
        self.model.trace(&self.parameters, &self.elapsed(rows))
    }

    /// The states of the window's rows, where a sensor reads something else of them.
    pub(super) fn motion(&self) -> Option<Vec<State>> {
        self.model
            .motion(&self.parameters, &self.elapsed(self.window.clone()))
    }

    fn elapsed(&self, rows: Range<usize>) -> Vec<f64> {
        let times = self.samples.times[rows].iter();
        times.map(|time| time - self.start()).collect()
    }

    /// This fit as the start of another search.
    pub(super) fn seed(&self) -> Seed {
        Seed {
            parameters: self.parameters.clone(),
            free: self.free.clone(),
            rows: self.window.clone(),
            reach: self.span(),
        }
    }

    /// Leaves out all but about `most` of the rows in use.
    pub(super) fn thin(&mut self, most: usize) {
        let rows = self.used_rows();
        self.is_glitch.fill(true);
        for place in scattered(rows.len(), (rows.len() / most).max(1)) {
            self.is_glitch[rows[place]] = false;
        }
    }

    /// The same rows, fitted with one more parameter.
    pub(super) fn freeing(&self, at: usize) -> Option<Self> {
        let mut freed = self.clone();
        freed.free.push(at);
        freed.polish().map(|()| freed)
    }

    fn distances(&self, rows: Range<usize>) -> Option<Vec<f64>> {
        let states = self.states(rows.clone())?;
        let distance = |(row, state)| self.samples.distance(row, state);
        Some(rows.zip(&states).map(distance).collect())
    }

    /// Fits the rows as they are now chosen.
    pub(super) fn polish(&mut self) -> Option<()> {
        self.solve(self.used())
    }

    fn solve(&mut self, data: Samples) -> Option<()> {
        self.parameters = Problem::new(self.model, data).solve(&self.parameters, &self.free)?;
        Some(())
    }

    /// About `most` of the rows in use.
    fn some_rows(&self, most: usize) -> Samples {
        let mut rows = self.used_rows();
        if rows.len() < self.free.len() + 2 {
            rows = self.window.clone().collect();
        }
        let places = scattered(rows.len(), (rows.len() / most).max(1));
        let rows: Vec<_> = places.map(|place| rows[place]).collect();
        self.samples.pick(&rows, self.start())
    }

    /// Searches from each of the model's other starts. Returns whether one led to a closer fit.
    fn try_rivals(&mut self) -> Option<bool> {
        let states = self.motion()?;
        let mut rivals = self.model.rivals(&self.parameters, &states, self.span());
        if rivals.is_empty() {
            return Some(false);
        }
        let data = self.some_rows(SEARCH_ROWS);
        // It is the end of a motion that holds a search back, so a fit without that is a start too.
        let early = data.pick(&Vec::from_iter(0..data.len().div_ceil(2)), 0.0);
        rivals.extend(Problem::new(self.model, early).solve(&self.parameters, &self.free));
        // Less than one row's share is the same minimum again.
        let clear = 1.0 - 1.0 / data.len() as f64;
        let problem = Problem::new(self.model, data);
        let misfit = |parameters: &[f64]| Some(problem.residuals(parameters)?.norm_squared());
        let own = misfit(&self.parameters)?;
        let found = rivals.iter().filter_map(|start| {
            let parameters = problem.solve(start, &self.free)?;
            Some((misfit(&parameters)?, parameters))
        });
        match found.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((least, parameters)) if least < clear * own => {
                self.parameters = parameters;
                self.refit(SEARCH_ROWS).map(|()| true)
            }
            _ => Some(false),
        }
    }

    /// Fits about `most` of the window's rows, and again if that changes which are glitches.
    fn refit(&mut self, most: usize) -> Option<()> {
        const MOST_ROUNDS: usize = 4;
        if self.choice == Rows::All && most == usize::MAX {
            self.is_glitch.fill(false);
            return self.polish();
        }
        for round in 1..=MOST_ROUNDS {
            self.solve(self.some_rows(most))?;
            let distances = self.distances(self.window.clone())?;
            let found = glitches(&distances, LEAST_NOISE * self.range);
            if round == MOST_ROUNDS || found == self.is_glitch[self.window.clone()] {
                break;
            }
            self.is_glitch[self.window.clone()].copy_from_slice(&found);
        }
        Some(())
    }

    /// The residuals' standard deviation, in the whole window or in its first part if that is more.
    pub(super) fn noise(&self) -> Option<f64> {
        let all = self.distances(self.window.clone())?;
        let distance = |row: usize| all[row - self.window.start];
        let distances: Vec<f64> = self.used_rows().into_iter().map(distance).collect();
        let (count, early) = (distances.len(), distances.len() / 8);
        let spare = count.saturating_sub(self.free.len()).max(1);
        let whole = root_mean_square(&distances) * (count as f64 / spare as f64).sqrt();
        let early = if early < 20 {
            0.0
        } else {
            root_mean_square(&distances[..early])
        };
        Some(whole.max(early).max(LEAST_NOISE * self.range))
    }

    /// `None` once many rows are no nearer to the model than to a level line, since a long search
    /// with no minimum to find is slow.
    fn check_hope(&self) -> Option<()> {
        (self.window.len() < 100 || self.noise()? < 0.22 * self.range).then_some(())
    }

    /// Widens the window, by at most its own length at a time, until both of its ends are stopped.
    fn spread(&mut self) -> Option<()> {
        const MOST_ROUNDS: usize = 30;
        // An end may be stopped only because the fit was short, so it gets another try. More tries
        // would let the model bend, a little at a time, to rows that are not its own.
        let mut ends: [(Extend, u32); 2] = [(Self::extend_on, 2), (Self::extend_back, 2)];
        for _ in 0..MOST_ROUNDS {
            self.check_hope()?;
            let first = self.window.clone();
            for (extend, tries) in ends.iter_mut().filter(|(_, tries)| *tries > 0) {
                let (before, noise) = (self.clone(), self.noise()?);
                if !extend(self, noise)? {
                    match before.bolder(*extend, noise, self.window.len()) {
                        Some(bolder) => *self = bolder,
                        None => *tries -= 1,
                    }
                }
                if self.window != before.window {
                    self.refit(SEARCH_ROWS)?;
                }
            }
            if self.window == first {
                break;
            }
        }
        Some(())
    }

    /// A fit to more than `rows` rows, if it is about as close. Then it was the extrapolation that
    /// strayed, and not the data.
    fn bolder(&self, extend: Extend<'a>, noise: f64, rows: usize) -> Option<Self> {
        let mut bolder = self.clone();
        let took_all = extend(&mut bolder, 20.0 * noise)?;
        (took_all && bolder.window.len() > rows).then(|| bolder.refit(SEARCH_ROWS))??;
        let glitches = |fit: &Self| fit.window.len() - fit.used_rows().len();
        (bolder.noise()? < 1.7 * noise && glitches(&bolder) <= glitches(self) + 1).then_some(bolder)
    }

    /// Leaves out the rows before this one, and fits again.
    pub(super) fn start_at(&mut self, row: usize) -> Option<()> {
        let state = *self.states(row..row + 1)?.first()?;
        let length = 2 * self.samples.values.len();
        self.parameters[..length].copy_from_slice(&state[..length]);
        self.window.start = row;
        self.polish()
    }

    /// How many of the rows at these distances, outwards from the window, may join it.
    fn following(&self, distances: &[f64], noise: f64) -> usize {
        /// A departure is this many far rows among as many again. Fewer are glitches.
        const FAR_ROWS: usize = 5;
        let is_departure = |&at: &usize| {
            let next = &distances[at..distances.len().min(at + 2 * FAR_ROWS)];
            let far = next.iter().filter(|&&gap| gap > FAR * noise).count();
            next[0] > FAR * noise && (far >= FAR_ROWS || (far == next.len() && far > 1))
        };
        match (0..distances.len()).find(is_departure) {
            Some(at) if self.choice == Rows::Following => {
                // It began where the rows were last close.
                let last_close = distances[..at].iter().rposition(|&gap| gap < noise);
                last_close.unwrap_or(0)
            }
            _ => distances.len(),
        }
    }

    fn extend_on(&mut self, noise: f64) -> Option<bool> {
        let Range { start, end } = self.window;
        let mut far_end = (end + self.window.len()).min(self.last_allowed()).max(end);
        if self.choice == Rows::Following {
            // Rows at rest tell of where it stuck, and not of how it moved.
            let states = self.states(start..far_end)?;
            let (last, least_motion) = (*states.last()?, self.noise()? / 2.0);
            let is_moving =
                |state: &State| (state[0] - last[0]).hypot(state[2] - last[2]) > least_motion;
            let moving = states.iter().rposition(is_moving).unwrap_or(states.len());
            if states.len() - moving > 10 + moving / 5 {
                far_end = (start + moving + moving / 20).max(end);
            }
        }
        self.window.end += self.following(&self.distances(end..far_end)?, noise);
        Some(self.window.end == far_end)
    }

    fn extend_back(&mut self, noise: f64) -> Option<bool> {
        let start = self.window.start;
        let length = self.model.state_length(self.samples.values.len());
        let times = &self.samples.times;
        let earliest = times[self.window.end - 1] - self.model.longest_span();
        let tried = (start.saturating_sub(self.window.len())..start).rev();
        let (mut parameters, mut states, mut distances) =
            (self.parameters.clone(), Vec::new(), Vec::new());
        for row in tried.clone().take_while(|&row| times[row] >= earliest) {
            let time = times[row + 1] - times[row];
            if rewind(self.model, &mut parameters, length, time).is_none() {
                break;
            }
            let mut state = State::default();
            state[..length].copy_from_slice(&parameters[..length]);
            let reading = self.model.reading(&parameters, state);
            distances.push(self.samples.distance(row, &reading));
            states.push(state);
        }
        let count = self.following(&distances, noise);
        if let Some(state) = states[..count].last() {
            self.parameters[..length].copy_from_slice(&state[..length]);
            self.window.start -= count;
        }
        Some(count == tried.len())
    }
}
