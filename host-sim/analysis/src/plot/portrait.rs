//! One column of a run against another.

use super::field::{Quantity, flow};
use super::track::Track;
use super::{Axis, Figure, Ink, Panel, Point, Series};
use crate::titles::title;
use pendulo_message::text::{quoted, suggestion};
use pendulo_sim::{Column, Error, Run, Settings, Unit};

/// Columns with no unit may measure unlike things, and do if one spans this many times the other.
const SLIVER: f64 = 20.0;

/// Whether a unit should be as long on one axis as on the other.
fn share_a_scale(columns: [&Column; 2], bounds: [(f64, f64); 2]) -> bool {
    let [unit, other] = columns.map(Column::unit);
    let [across, up] = bounds.map(|(low, high)| high - low);
    unit == other && (unit != Unit::NONE || across.max(up) <= SLIVER * across.min(up))
}

/// A `panel` of two `columns`, in true shape if they are alike.
pub(crate) fn shaped(panel: Panel, columns: [&Column; 2]) -> Panel {
    match share_a_scale(columns, panel.bounds) {
        true => panel.true_to_scale(),
        false => panel,
    }
}

/// What goes across, and up.
#[derive(Clone, Copy)]
pub struct Pair([Quantity; 2]);

impl Pair {
    pub fn named(names: [&str; 2], settings: &Settings) -> Result<Self, Error> {
        let columns = (settings.scenario().columns)(settings);
        let known = Vec::from_iter(["t"].into_iter().chain(columns.iter().map(Column::name)));
        let hint = |name: &str| match name.chars().count() {
            // Any one letter is near every other.
            1 => format!("choose from {}", known.join(", ")),
            _ => suggestion(name, &known),
        };
        let find = |option, name| match known.iter().position(|known| *known == name) {
            Some(0) => Ok(Quantity::Time),
            Some(index) => Ok(Quantity::Column(index - 1)),
            None => Err(Error::Input(format!(
                "there is no column {} for {option}; {}",
                quoted(name),
                hint(name)
            ))),
        };
        Ok(Self([find("--x", names[0])?, find("--y", names[1])?]))
    }

    /// The states, if there are just two.
    pub fn of_states(settings: &Settings) -> Option<Self> {
        let field = settings.scenario().field.as_ref()?(settings)?;
        (field.states == 2).then_some(Self([0, 1].map(Quantity::Column)))
    }

    fn point(self, run: &Run) -> Point {
        let value = |quantity| match quantity {
            Quantity::Time => run.time(),
            Quantity::Column(index) => run.row()[index],
        };
        self.0.map(value).into()
    }
}

pub struct Portrait {
    pair: Pair,
    pub columns: [Column; 2],
    pub track: Track,
}

impl Portrait {
    pub fn new(pair: Pair, run: &Run) -> Self {
        let columns = pair.0.map(|quantity| match quantity {
            Quantity::Time => Column::new("t", Unit::TIME),
            Quantity::Column(index) => run.columns()[index].clone(),
        });
        Self {
            pair,
            columns,
            track: Track::new(pair.point(run)),
        }
    }

    pub fn record(&mut self, run: &Run) {
        self.track.add(self.pair.point(run));
    }

    pub fn is_to_scale(&self) -> bool {
        share_a_scale(self.columns.each_ref(), self.track.bounds)
    }

    pub(super) fn panel(&self, run: &Run) -> Panel {
        let axes = (self.columns.each_ref()).map(|it| Axis::linear(it.name(), it.unit().symbol()));
        let lines = (self.track.lines()).map(|line| Series::new("", Ink::Line(0), line));
        let start = Series::new("start", Ink::Spot, [self.track.start]);
        let mut panel = Panel::new(axes, lines.chain([start]).collect(), 1100);
        panel.flow = flow(run.settings(), self.pair.0);
        shaped(panel, self.columns.each_ref())
    }

    pub fn figure(&self, run: &Run) -> Figure {
        Figure::new(&title(run), vec![self.panel(run)])
    }
}
