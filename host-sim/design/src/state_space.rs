//! The matrices A, B, C and D, and the checks on their shapes.

use crate::matrix::{Matrix, identity};
use crate::refusal::{refused, require};
use pendulo_core::Error as Refusal;
use pendulo_message::Error;
use pendulo_message::text::counted;

/// A linear plant, continuous or sampled.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StateSpace {
    pub(crate) a: Matrix,
    pub(crate) b: Matrix,
    /// C and D. With none, sensor `i` reads state `i`, for as many sensors as are asked for.
    pub(crate) sensors: Option<[Matrix; 2]>,
}

impl StateSpace {
    pub(crate) fn from_rows(
        a: &[impl AsRef<[f64]>],
        b: &[impl AsRef<[f64]>],
    ) -> Result<Self, Error> {
        require(!a.is_empty(), "A must have at least one row")?;
        let inputs = b.first().map_or(0, |row| row.as_ref().len());
        require(inputs > 0, "B must have at least one column")?;
        Ok(Self {
            a: from_rows("A", a, a.len(), a.len())?,
            b: from_rows("B", b, a.len(), inputs)?,
            sensors: None,
        })
    }

    /// From A, with B on its right.
    pub(crate) fn joined(both: &Matrix) -> Self {
        let (states, variables) = both.shape();
        Self {
            a: both.columns(0, states).into_owned(),
            b: both.columns(states, variables - states).into_owned(),
            sensors: None,
        }
    }

    /// As [`Self::joined`], with these sensors. They read nothing of any further states.
    pub(crate) fn with_same_sensors(&self, both: &Matrix) -> Self {
        let widened = |[c, d]: [Matrix; 2]| [c.resize_horizontally(both.nrows(), 0.0), d];
        Self {
            sensors: self.sensors.clone().map(widened),
            ..Self::joined(both)
        }
    }

    pub(crate) fn with_sensors(
        self,
        c: &[impl AsRef<[f64]>],
        d: &[impl AsRef<[f64]>],
    ) -> Result<Self, Error> {
        require(!c.is_empty(), "C must have at least one row")?;
        let (states, inputs) = self.b.shape();
        let sensors = Some([
            from_rows("C", c, c.len(), states)?,
            from_rows("D", d, c.len(), inputs)?,
        ]);
        Ok(Self { sensors, ..self })
    }

    pub(crate) fn rows(&self) -> [Vec<Vec<f64>>; 4] {
        let [c, d] = (self.sensors.clone()).unwrap_or_else(|| self.first_states(self.states()));
        [&self.a, &self.b, &c, &d].map(to_rows)
    }

    pub(crate) fn states(&self) -> usize {
        self.a.nrows()
    }

    /// Whether D is other than zero.
    pub(crate) fn feeds_through(&self) -> bool {
        (self.sensors.as_ref()).is_some_and(|[_, d]| d.amax() > 0.0)
    }

    /// C and D, which must be those of `count` sensors.
    pub(crate) fn sensing(&self, count: usize) -> Result<[Matrix; 2], Error> {
        let Some([c, d]) = self.sensors.clone() else {
            let fits = (1..=self.states()).contains(&count);
            require(fits, "there must be a sensor, and a state for each")?;
            return Ok(self.first_states(count));
        };
        require_count("sensor", c.nrows(), count)?;
        Ok([c, d])
    }

    /// The C and D of sensors on the first `count` states.
    pub(crate) fn first_states(&self, count: usize) -> [Matrix; 2] {
        let c = Matrix::identity(count, self.states());
        [c, Matrix::zeros(count, self.b.ncols())]
    }

    pub(crate) fn require_states(&self, asked: usize) -> Result<(), Error> {
        require_count("state", self.states(), asked)
    }

    pub(crate) fn require_actuators(&self, asked: usize) -> Result<(), Error> {
        require_count("actuator", self.b.ncols(), asked)
    }

    /// A square matrix with `entries` for the first states, then zeros, on its diagonal.
    pub(crate) fn diagonal(&self, name: &'static str, entries: &[f64]) -> Result<Matrix, Error> {
        let states = self.states();
        self.require_states(entries.len().max(states))?;
        for &entry in entries {
            Refusal::check_not_negative(name, entry).map_err(refused)?;
        }
        Ok(Matrix::from_partial_diagonal(states, states, entries))
    }

    /// A row that picks out `state`.
    pub(crate) fn pick(&self, state: usize) -> Result<Matrix, Error> {
        require(state < self.states(), &format!("there is no state {state}"))?;
        Ok(identity(self.states()).rows(state, 1).into_owned())
    }
}

fn require_count(noun: &str, has: usize, asked: usize) -> Result<(), Error> {
    let cause = format!("the plant has {}, not {asked}", counted(has as u64, noun));
    require(asked == has, &cause)
}

pub(crate) fn positive_diagonal(name: &'static str, entries: &[f64]) -> Result<Matrix, Error> {
    for &entry in entries {
        Refusal::check_positive(name, entry).map_err(refused)?;
    }
    let size = entries.len();
    Ok(Matrix::from_partial_diagonal(size, size, entries))
}

/// Refuses, by `name`, `rows` that are not finite or not `height` by `width`.
pub(crate) fn from_rows(
    name: &str,
    rows: &[impl AsRef<[f64]>],
    height: usize,
    width: usize,
) -> Result<Matrix, Error> {
    let count = |what: &str, noun, found: usize, wanted: usize| {
        let must = counted(wanted as u64, noun);
        let cause = format!("{what} must have {must}, but has {found}");
        require(found == wanted, &cause)
    };
    count(name, "row", rows.len(), height)?;
    for (i, row) in rows.iter().map(AsRef::as_ref).enumerate() {
        count(&format!("{name}[{i}]"), "column", row.len(), width)?;
        if let Some(j) = row.iter().position(|entry| !entry.is_finite()) {
            let cause = format!("{name}[{i}][{j}] must be finite, but is {}", row[j]);
            return Err(Error::Input(cause));
        }
    }
    Ok(Matrix::from_fn(height, width, |i, j| rows[i].as_ref()[j]))
}

pub(crate) fn to_rows(matrix: &Matrix) -> Vec<Vec<f64>> {
    let rows = matrix.row_iter();
    rows.map(|row| row.iter().copied().collect()).collect()
}
