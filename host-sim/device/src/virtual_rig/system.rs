//! An equation file's plant, with the parts of its `[board]`.

use super::bench::{Bench, HAND_SPEED, TICK};
use pendulo_app::config::{BridgeInputs, Drives, Input};
use pendulo_sim::board::{pulses_of, sign};
use pendulo_sim::rig::wrapped;
use pendulo_sim::{Error, Part, Scale, Settings, Sketch, Tie};

pub(super) struct SystemRig {
    settings: Settings,
    plant: pendulo_sim::Bench,
    /// Each with its name, and its value with any whole turns that an encoder has counted.
    sensors: Vec<(usize, Scale, f64)>,
    /// The name of each column.
    columns: Vec<usize>,
    row: Vec<f64>,
    /// The state that the hand is moving, and where to.
    hand: Option<(usize, f64)>,
}

impl SystemRig {
    pub(super) fn new(settings: &Settings) -> Result<Self, Error> {
        let (mut settings, mut sensors) = (settings.clone(), Vec::new());
        settings.set_number("dt", TICK)?;
        if settings
            .find("substep")
            .is_some_and(|substep| substep > TICK)
        {
            settings.set("substep", "none")?;
        }
        for tie in settings.ties() {
            sensors.extend(Scale::of(tie, &settings)?.map(|scale| (tie.name, scale, 0.0)));
        }
        let columns = (settings.scenario().columns)(&settings);
        let columns = columns
            .iter()
            .flat_map(|it| settings.system()?.find(it.name()));
        let mut rig = Self {
            columns: columns.collect(),
            plant: pendulo_sim::Bench::new(settings.clone())?,
            row: Vec::new(),
            hand: None,
            sensors,
            settings,
        };
        rig.advance(Drives::OFF);
        Ok(rig)
    }

    /// The value that a part has been given, if it has. A motor that is off has zero.
    fn output(&self, tie: &Tie, drives: Drives) -> Option<f64> {
        let number = |setting| self.settings.find(tie.key(setting));
        match tie.part? {
            Part::Bridge { is_second } => {
                let duty = f64::from(drives.duties[usize::from(is_second)].unwrap_or(0));
                let full = number("full")? * sign(tie.key("reversed"), &self.settings);
                Some(full * duty / f64::from(i32::MAX))
            }
            Part::Servo { is_second } => {
                let width = Some(drives.pulses[usize::from(is_second)]).filter(|&it| it > 0)?;
                let keys = ["pulse_low", "pulse_high"].map(|setting| tie.key(setting));
                let [low, high] = pulses_of(keys, &self.settings).ok()?.map(f64::from);
                let share = (f64::from(width) - low.midpoint(high)) / (high - low);
                Some(number("middle").unwrap_or(0.0) + share * tie.travel(&self.settings).ok()?)
            }
            Part::Sensor(_) => None,
        }
    }
}

impl Bench for SystemRig {
    fn counts(&mut self) -> Vec<(Input, i32)> {
        let count = |&(_, scale, value): &(usize, Scale, f64)| (scale.input, scale.count(value));
        self.sensors.iter().map(count).collect()
    }

    fn bridges(&self) -> [BridgeInputs; 2] {
        pendulo_sim::bridge_inputs(&self.settings)
    }

    fn waits_for_button(&self) -> bool {
        self.settings.switch("wait_for_button")
    }

    fn advance(&mut self, drives: Drives) {
        for tie in self.settings.ties() {
            if let Some(value) = self.output(tie, drives) {
                self.plant.values[tie.name] = value;
            }
        }
        if let Some((state, goal)) = self.hand {
            let speed = ((goal - self.plant.values[state]) / TICK).clamp(-HAND_SPEED, HAND_SPEED);
            self.plant.move_by_hand(state, speed);
        }
        // A sensor that has no value keeps its last.
        let _ = self.plant.advance();
        for (name, scale, value) in &mut self.sensors {
            let is_wrapped = (self.settings.system()).is_some_and(|it| it.measured_by(*name).1);
            *value = match scale.input {
                Input::Encoder(_) if is_wrapped => {
                    *value + wrapped(self.plant.values[*name] - *value)
                }
                _ => self.plant.values[*name],
            };
        }
        self.row = self
            .columns
            .iter()
            .map(|&name| self.plant.values[name])
            .collect();
    }

    fn row(&self) -> &[f64] {
        &self.row
    }

    fn draw(&self, sketch: &mut Sketch) {
        self.plant.draw(sketch);
    }

    fn is_held(&self) -> bool {
        self.plant.is_held()
    }

    fn hold_column(&mut self, column: usize, value: f64) {
        self.plant.hold();
        self.hand = self.columns.get(column).map(|&state| (state, value));
    }

    fn release(&mut self) -> Result<(), Error> {
        self.hand = None;
        self.plant.release()
    }

    fn kick(&mut self, velocity: f64) {
        self.plant.kick(velocity);
    }
}
