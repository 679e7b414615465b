//! Who has the outputs, and what they do in each tick.

mod remote;

use crate::config::{Drives, Input, Sensor, Setup, Wiring};
use crate::control::control_loop::ControlLoop;
use crate::control::output::Output;
use crate::control::plant::PlantState;
use crate::control::sensor::SensorState;
use crate::control::telemetry::{Row, Telemetry};
use crate::{Picture, TICK_MICROS, log};
use pendulo_link::{Drive, Fault, Mode, Status};

/// How many ticks an output that the desktop has set lasts without a word from it.
pub const HOST_TIMEOUT_TICKS: u16 = 100;

const TICKS_PER_STATUS: u16 = (1_000_000 / TICK_MICROS) as u16;

/// All that a tick decides. It touches no hardware, and gives the same bits on every processor.
///
/// A fault turns the outputs off in the tick that finds it, and stays until [`Self::clear`].
pub struct Supervisor {
    mode: Mode,
    /// While there is one, `drives` are off and the mode is stopped or hosted.
    fault: Option<Fault>,
    /// What is wrong with a sensor.
    doubt: Option<Fault>,
    drives: Drives,
    /// Ticks since the desktop last set `drives`.
    silence: u16,
    /// Whether the desktop is calibrating. The travel limits rest on the zero and the direction that
    /// it is finding, so they do not hold.
    is_jogged: bool,
    /// Whether the press that is being held is one that stopped the outputs.
    press_stopped_it: bool,
    period_ticks: u16,
    ticks_into_period: u16,
    /// Control periods since reset. This and `ticks` wrap, and only label what is sent.
    periods: u32,
    ticks: u32,
    ticks_since_status: u16,
    late_ticks: u32,
    output: Option<Output>,
    plant: PlantState,
    control_loop: ControlLoop,
    telemetry: Telemetry,
}

impl Supervisor {
    /// With no scenario, and its outputs off. It is large, so make it where it will stay.
    pub fn new() -> Self {
        Self {
            mode: Mode::Stopped,
            fault: Some(Fault::BadScenario),
            doubt: None,
            drives: Drives::OFF,
            silence: 0,
            is_jogged: false,
            press_stopped_it: false,
            period_ticks: 1,
            ticks_into_period: 0,
            periods: 0,
            ticks: 0,
            ticks_since_status: 0,
            late_ticks: 0,
            output: None,
            plant: PlantState::Missing,
            control_loop: ControlLoop::new(),
            telemetry: Telemetry::default(),
        }
    }

    /// Starts a scenario: a simulation at once, and a rig when its sensors read well.
    pub fn load(&mut self, setup: &Setup<'_>) -> Result<(), Fault> {
        let output = setup.actuator.map(|it| Output::new(it, false)).transpose();
        self.output = output.map_err(|_| Fault::BadScenario)?;
        self.control_loop.load(setup)?;
        self.period_ticks = setup.period_ticks;
        self.plant.load(setup.plant)?;
        self.clear();
        if setup.waits_for_button {
            self.stop();
        }
        Ok(())
    }

    /// Whether real parts are in its loop.
    #[inline]
    pub fn is_rig(&self) -> bool {
        match &self.plant {
            #[cfg(feature = "systems")]
            PlantState::System(system) => system.is_rig(),
            plant => matches!(plant, PlantState::Real(_)),
        }
    }

    /// The sensor that [`Self::tick`] will ask for, if any.
    pub fn sensor(&self) -> Option<Sensor> {
        let input = self.plant.sensors().first()?.input();
        let sensors = [Sensor::As5600, Sensor::Potentiometer, Sensor::Encoder];
        sensors.into_iter().find(|sensor| sensor.input() == input)
    }

    /// The parts that a board must set up for it.
    pub fn wiring(&self) -> Wiring {
        let mut wiring = Wiring::default();
        (self.plant.sensors().iter()).for_each(|sensor| wiring.add(sensor.input()));
        #[cfg(feature = "systems")]
        if let PlantState::System(system) = &self.plant {
            wiring.bridges = system.bridges();
        }
        wiring
    }

    /// As [`Self::tick_parts`], for a board with one sensor, one servo and one motor.
    pub fn tick(&mut self, read_sensor: impl FnOnce() -> Result<i32, Fault>) -> Drive {
        let mut read = Some(read_sensor);
        let drives = self.tick_parts(|_| read.take().map_or(Err(Fault::BadScenario), |it| it()));
        drives.first()
    }

    /// Moves on by one tick, and says what the outputs are to do. `read` is asked once for each input in use.
    pub fn tick_parts(&mut self, mut read: impl FnMut(Input) -> Result<i32, Fault>) -> Drives {
        self.doubt = None;
        for index in 0..self.plant.sensors().len() {
            let (strains, is_waiting) = (self.strains(index), self.mode == Mode::Waiting);
            if let Some(sensor) = self.plant.sensors_mut().get_mut(index) {
                let read = sensor.update(read(sensor.input()), is_waiting, !self.is_jogged);
                self.doubt = self.doubt.or(read.and(sensor.watch_motor(strains)).err());
            }
        }
        if self.mode == Mode::Waiting && self.are_sensors_ready() {
            self.enter(Mode::Running);
        }
        if self.mode == Mode::Hosted && self.drives != Drives::OFF {
            self.silence += 1;
            if self.silence > HOST_TIMEOUT_TICKS {
                self.trip(Fault::LostHost);
            }
        }
        if let Some(fault) = self.doubt.filter(|_| self.is_live()) {
            self.trip(fault);
        }

        // Counted from reset, so that a period of 20 ticks ends just before the servo's next pulse.
        self.ticks_into_period += 1;
        if self.ticks_into_period >= self.period_ticks {
            self.ticks_into_period = 0;
            self.control();
        }

        self.ticks = self.ticks.wrapping_add(1);
        self.ticks_since_status += 1;
        if self.ticks_since_status == TICKS_PER_STATUS {
            self.ticks_since_status = 0;
            log::status(self.ticks, self.plant.angle(), &self.status());
        }
        self.drives
    }

    /// Whether a motor that must move this sensor is pushing its hardest.
    #[cfg_attr(not(feature = "systems"), allow(unused_variables))]
    fn strains(&self, sensor: usize) -> bool {
        match &self.plant {
            #[cfg(feature = "systems")]
            PlantState::System(system) => system.strains(sensor, &self.drives),
            _ => self.output.is_some_and(|it| it.strains(&self.drives)),
        }
    }

    fn are_sensors_ready(&self) -> bool {
        self.plant.sensors().iter().all(SensorState::is_ready)
    }

    fn control(&mut self) {
        #[cfg(feature = "systems")]
        if let PlantState::System(system) = &mut self.plant {
            let is_running = self.mode == Mode::Running;
            let update = system.sample(is_running);
            (self.telemetry).record(self.periods, update, || system.values(), || system.memory());
            self.periods = self.periods.wrapping_add(1);
            match is_running.then(|| system.advance()) {
                Some(Ok(drives)) => self.drives = drives,
                Some(Err(fault)) => self.trip(fault),
                None => {}
            }
            return;
        }
        let angle = self.plant.angle().to_bits();
        let update = match self.mode {
            Mode::Running => {
                if let Some(scene) = self.control_loop.cue() {
                    log::scene(self.ticks, scene);
                }
                self.control_loop.update(angle)
            }
            _ => Ok(self.control_loop.rest()),
        };
        let update = update.unwrap_or_else(|fault| {
            self.trip(fault);
            self.control_loop.rest()
        });
        let values = || match &self.plant {
            PlantState::Demo(demo) => Row::from_array(demo.values()),
            plant => self.control_loop.values(angle, plant.count()),
        };
        (self.telemetry).record(self.periods, update, values, || self.control_loop.memory());
        self.periods = self.periods.wrapping_add(1);

        if self.mode == Mode::Running {
            let mut command = self.control_loop.output();
            match &mut self.plant {
                PlantState::Simulated(swing) => {
                    swing.step(command);
                    command = self.plant.angle();
                }
                PlantState::Demo(demo) => {
                    demo.ask_for_step();
                    command = demo.angle();
                }
                _ => {}
            }
            if let Some(output) = &self.output {
                output.drive(command, &mut self.drives);
            }
        }
    }

    /// Whether a bad reading or a late tick could do harm. A simulation only falls behind.
    fn is_live(&self) -> bool {
        match self.mode {
            Mode::Running => self.is_rig(),
            _ => self.drives != Drives::OFF,
        }
    }

    fn enter(&mut self, mode: Mode) {
        (self.mode, self.drives, self.is_jogged) = (mode, Drives::OFF, false);
        if mode == Mode::Running {
            self.control_loop.restart();
            #[cfg(feature = "systems")]
            if let Some(system) = self.plant.system() {
                system.restart();
            }
        }
        log::mode(self.ticks, mode);
    }

    /// Turns the outputs off until [`Self::clear`]. The first cause is the one that is kept.
    pub fn trip(&mut self, fault: Fault) {
        if self.fault.is_none() {
            self.fault = Some(fault);
            log::fault(self.ticks, fault);
        }
        self.drives = Drives::OFF;
        if self.mode != Mode::Hosted {
            self.mode = Mode::Stopped;
        }
    }

    /// Counts a tick that was still running when the next was due.
    pub fn count_late_tick(&mut self) {
        self.late_ticks = self.late_ticks.saturating_add(1);
        if self.is_live() {
            self.trip(Fault::Overrun);
        }
    }

    /// Forgets any fault, and starts the scenario again.
    pub fn clear(&mut self) {
        match &mut self.plant {
            PlantState::Missing => return,
            // Its controller starts afresh, and so from wherever its wheels are.
            #[cfg(feature = "systems")]
            PlantState::System(system) => {
                system.sensors.iter_mut().for_each(SensorState::forget_zero)
            }
            _ => {}
        }
        self.fault = None;
        self.enter(if self.is_rig() {
            Mode::Waiting
        } else {
            Mode::Running
        });
        self.hold_off();
    }

    /// A press kicks a running simulation, and stops anything else.
    pub fn press(&mut self) {
        self.press_stopped_it = false;
        match self.mode {
            Mode::Running if !self.is_rig() => {
                self.plant.kick();
                log::kick(self.ticks);
            }
            Mode::Stopped => {}
            _ => {
                self.press_stopped_it = self.fault.is_none();
                self.stop();
            }
        }
    }

    /// Keeps a rig from starting while its button is down.
    #[inline]
    pub fn hold_off(&mut self) {
        if self.mode == Mode::Waiting {
            (self.plant.sensors_mut().iter_mut()).for_each(SensorState::distrust);
        }
    }

    /// The end of a long press clears. Someone who has hit the button to stop a rig may well hold it
    /// down, so that press does not.
    pub fn long_press(&mut self) {
        if self.mode == Mode::Stopped && !self.press_stopped_it {
            self.clear();
        }
    }

    /// How it is.
    pub fn status(&self) -> Status {
        let mut status = Status::new(self.mode, self.shown_fault());
        status.late_ticks = self.late_ticks;
        status.saturations =
            (self.control_loop.saturations()).saturating_add(self.plant.saturations());
        let bad_samples = self.plant.sensors().iter().map(SensorState::bad_samples);
        status.bad_samples = bad_samples.fold(0, u32::saturating_add);
        status
    }

    /// The fault that is waiting to be cleared, if any.
    #[inline]
    pub fn latched_fault(&self) -> Option<Fault> {
        self.fault
    }

    fn shown_fault(&self) -> Option<Fault> {
        self.fault.or(self
            .doubt
            .filter(|_| self.mode == Mode::Waiting || self.is_jogged))
    }

    /// What the LEDs are to show.
    #[inline]
    pub fn picture(&self) -> Picture {
        match (self.shown_fault(), self.mode) {
            (Some(fault), _) => Picture::Fault(fault),
            (None, Mode::Running) => match &self.plant {
                PlantState::Demo(demo) => Picture::Dots(demo.frame()),
                #[cfg(feature = "systems")]
                PlantState::System(system) => system.picture(),
                plant => Picture::Arm {
                    angle: plant.angle(),
                    effort: self.control_loop.output(),
                },
            },
            (None, mode) => Picture::Idle(mode),
        }
    }
}

impl Default for Supervisor {
    fn default() -> Self {
        Self::new()
    }
}
