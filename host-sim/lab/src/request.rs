//! What the page may ask. `page/engine/protocol.ts` has the other side.

use crate::board::Plant;
use crate::file::{self, File};
use crate::play::{self, Play};
use crate::precision::{self, Precision, Variant};
use pendulo_core::body::MassProperties;
use pendulo_sim::Error;
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Named {
        name: String,
        set: Vec<(String, String)>,
    },
    /// A scenario's line of description and a picture, for the gallery.
    Preview(String),
    Describe(File),
    Open(File),
    Change {
        key: String,
        text: String,
    },
    Play(play::Action),
    Compare {
        file: File,
        variants: Vec<Variant>,
        column: Option<String>,
    },
    Precision(precision::Action),
    /// Wires a file's plant to the virtual board.
    Wire(File),
    Board(crate::board::Action),
    /// A thin plate, with the weight of each pixel from its bottom row up. The rest is in SI units.
    Plate {
        columns: usize,
        weights: Vec<f64>,
        width: f64,
        mass: f64,
        pivot: [f64; 2],
    },
}

/// What is running.
#[derive(Default)]
pub(crate) struct Lab {
    play: Option<Play>,
    precision: Option<Precision>,
    plant: Option<Plant>,
}

impl Lab {
    pub(crate) fn answer(&mut self, request: &str) -> Value {
        let request =
            serde_json::from_str(request).map_err(|cause| Error::Input(cause.to_string()));
        match request.and_then(|request| self.obey(request)) {
            Ok(value) => json!({ "value": value }),
            Err(error) => json!({ "error": error.to_string(), "place": file::place(&error) }),
        }
    }

    fn obey(&mut self, request: Request) -> Result<Value, Error> {
        let idle = || Error::Failed("nothing is running".into());
        match request {
            Request::Named { name, set } => Ok(json!(File::named(&name, &set)?)),
            Request::Preview(name) => play::preview(&name),
            Request::Describe(file) => Ok(file.describe(&file.settings()?)),
            Request::Open(file) => Ok(self.play.insert(Play::new(file)?).describe()),
            Request::Change { key, text } => {
                self.play.as_mut().ok_or_else(idle)?.change(&key, &text)
            }
            Request::Play(action) => self.play.as_mut().ok_or_else(idle)?.act(action),
            Request::Compare {
                file,
                variants,
                column,
            } => {
                let precision = Precision::new(&file.settings()?, &variants, column.as_deref())?;
                Ok(self.precision.insert(precision).describe())
            }
            Request::Precision(action) => self.precision.as_mut().ok_or_else(idle)?.act(action),
            Request::Wire(file) => {
                self.plant = Plant::new(&file.settings()?)?;
                Ok(json!(self.plant.as_ref().map(Plant::describe)))
            }
            Request::Board(action) => self.plant.as_mut().ok_or_else(idle)?.act(action),
            Request::Plate {
                columns,
                weights,
                width,
                mass,
                pivot,
            } => plate(columns, &weights, width, mass, pivot)
                .map_err(|it| Error::Input(it.to_string())),
        }
    }
}

fn plate(
    columns: usize,
    weights: &[f64],
    width: f64,
    mass: f64,
    [x, y]: [f64; 2],
) -> Result<Value, pendulo_core::Error> {
    pendulo_core::Error::check_positive("the width", width)?;
    pendulo_core::Error::check_positive("the mass", mass)?;
    let total: f64 = weights.iter().sum();
    let share = if total > 0.0 { mass / total } else { 0.0 };
    let size = [columns, weights.len().checked_div(columns).unwrap_or(0)];
    let body = MassProperties::bitmap(size, width / columns as f64, |column, row| {
        share * weights[row * columns + column]
    })?;
    let ([across, up, _], axis) = (body.centre(), [0.0, 0.0, 1.0]);
    Ok(json!({
        "centre": [across, up],
        "inertia": body.inertia().about_axis(axis),
        "pivotInertia": body.inertia_about([x, y, 0.0])?.about_axis(axis),
        "arm": (across - x).hypot(up - y),
    }))
}
