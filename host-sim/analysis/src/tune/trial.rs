//! One run of a scenario, reduced to its figures.

use pendulo_message::text::brief;
use pendulo_sim::{Error, Figure, Run, Settings};

/// A trial goes on for this many settling times after the last event, to show that it stays settled.
const SETTLING_TIMES: f64 = 5.0;
/// Gains must hold the band for this long after the last event, in s. Rounding in a sensor keeps a
/// balanced rig wandering, and its widest excursions are rare.
const ENDURANCE: f64 = 60.0;
/// Tuning takes hundreds of trials.
const MOST_STEPS: f64 = 1e6;
/// How often a trial asks whether it can stop, in s.
const CHECK_PERIOD: f64 = 0.05;

pub(super) struct Trial {
    pub(super) figures: Vec<Figure>,
    pub(super) warnings: Vec<String>,
    /// In s.
    pub(super) duration: f64,
    /// How long the actuator was at its limit once it had settled, in s.
    pub(super) chatter: f64,
    pub(super) saturated: bool,
}

/// How long a trial lasts, in s: the scenario's duration, or longer if the settling time needs it.
pub(super) fn duration(settings: &Settings, settling_time: f64) -> Result<f64, Error> {
    let needed = settings.last_event() + SETTLING_TIMES * settling_time;
    let (duration, dt) = (
        needed.max(settings.number("duration")),
        settings.number("dt"),
    );
    let steps = (duration / dt).round();
    if steps > MOST_STEPS {
        return Err(Error::Input(format!(
            "each trial would last {} s, which is over the limit of 10^6 steps for tuning. Try a \
             shorter --duration or --settling-time, or a longer --dt",
            brief(duration)
        )));
    }
    Ok(steps.max(1.0) * dt)
}

/// How long a rig is watched after its last event to see that it stays settled, in s.
pub(super) fn endurance(settings: &Settings) -> f64 {
    let (last_event, dt) = (settings.last_event(), settings.number("dt"));
    let wanted = ENDURANCE.max(settings.number("duration") - last_event);
    wanted.min(MOST_STEPS * dt - last_event)
}

impl Trial {
    pub(super) fn run(settings: &Settings, duration: f64) -> Result<Self, Error> {
        Self::run_until(settings, duration, |_| (), |_, _| false)
    }

    /// Ends as soon as it has missed the `deadline`, or has stayed settled for twice as long as it
    /// took, and at least a second.
    pub(super) fn short(settings: &Settings, deadline: f64) -> Result<Self, Error> {
        Self::observed(settings, deadline, |_| ())
    }

    /// A [short](Self::short) trial that is shown to `observe` after each step.
    pub(super) fn observed(
        settings: &Settings,
        deadline: f64,
        observe: impl FnMut(&Run),
    ) -> Result<Self, Error> {
        let enough = |settling: f64| settling + (2.0 * settling).max(1.0);
        Self::watch(settings, deadline, observe, enough)
    }

    /// Ends as soon as it has missed the `deadline`, or else after the [`endurance`].
    pub(super) fn long(settings: &Settings, deadline: f64) -> Result<Self, Error> {
        Self::watch(settings, deadline, |_| (), |_| f64::INFINITY)
    }

    /// `enough` says how long to go on after the last event, from the settling time so far.
    fn watch(
        settings: &Settings,
        deadline: f64,
        observe: impl FnMut(&Run),
        enough: fn(f64) -> f64,
    ) -> Result<Self, Error> {
        let (last_event, dt) = (settings.last_event(), settings.number("dt"));
        let steps = ((last_event + endurance(settings)) / dt).round().max(1.0);
        Self::run_until(settings, steps * dt, observe, |time, settling| {
            match settling <= deadline && settling.is_finite() {
                true => time >= last_event + enough(settling),
                false => time > last_event + deadline,
            }
        })
    }

    /// `is_over` takes the time, and the settling time so far.
    fn run_until(
        settings: &Settings,
        duration: f64,
        mut observe: impl FnMut(&Run),
        is_over: impl Fn(f64, f64) -> bool,
    ) -> Result<Self, Error> {
        let mut settings = settings.clone();
        settings.set_number("duration", duration)?;
        let period = (CHECK_PERIOD / settings.number("dt")).ceil() as u64;
        let mut run = Run::start(&settings)?;
        let mut on_the_way = 0.0;
        while run.step()? {
            observe(&run);
            if run.steps() % period == 0 {
                let figures = run.figures();
                let settling = figure(&figures, "settling_time");
                if settling.is_infinite() {
                    on_the_way = figure(&figures, "time_at_limit");
                }
                if is_over(run.time(), settling) {
                    break;
                }
            }
        }
        let figures = run.figures();
        Ok(Self {
            chatter: (figure(&figures, "time_at_limit") - on_the_way - CHECK_PERIOD).max(0.0),
            duration: run.time(),
            saturated: run.saturations() > 0,
            warnings: run.warnings(),
            figures,
        })
    }

    /// NaN if the scenario does not give it.
    pub(super) fn figure(&self, name: &str) -> f64 {
        figure(&self.figures, name)
    }

    pub(super) fn settling_time(&self) -> f64 {
        self.figure("settling_time")
    }

    pub(super) fn settles_in(&self, time: f64) -> bool {
        self.settling_time() <= time.min(f64::MAX)
    }
}

pub(super) fn figure(figures: &[Figure], name: &str) -> f64 {
    let figure = figures.iter().find(|figure| figure.name == name);
    figure.map_or(f64::NAN, |figure| figure.value)
}

/// The settling time, if the rig settles by the `deadline` and stays for the [`endurance`].
pub(super) fn lasting(settings: &Settings, deadline: f64) -> Option<f64> {
    let trial = Trial::long(settings, deadline).ok()?;
    trial.settles_in(deadline).then(|| trial.settling_time())
}

/// The longest settling time that leaves as long again to see that it lasts, in s.
pub(super) fn patience(settings: &Settings) -> f64 {
    endurance(settings) / 2.0
}
