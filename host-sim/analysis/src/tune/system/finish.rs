//! Runs the search that was asked for, and finds out what its result survives.

use super::judge::{Judge, Score, THIN};
use super::options::Options;
use super::{free, lqr};
use crate::data::Remarks;
use crate::titles::listed;
use crate::tune::margins::{self, SLACK};
use crate::tune::trial::{self, Trial};
use crate::tune::{Origin, Tuned};
use pendulo_equations::Role;
use pendulo_message::text::brief;
use pendulo_sim::scenario::Goal;
use pendulo_sim::{Error, Settings};

/// In control periods.
const DELAYS: [f64; 16] = [
    0.25, 0.5, 1.0, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0, 16.0, 25.0, 40.0, 60.0, 100.0, 200.0, 400.0,
];

impl Tuned {
    /// For an equation file. If nothing holds the plant, that is an [`Error::Failed`].
    pub fn system(before: &Settings, options: &Options) -> Result<Self, Error> {
        trial::duration(before, 0.0)?;
        let judge = Judge::new(before, options.starts(before)?);
        if options.lqr {
            let found = lqr::design(before, options, judge)?;
            let mut tuned = finish(
                before,
                found.settings,
                &found.judge,
                Origin::Lqr,
                found.remarks,
            )?;
            (tuned.gains, tuned.derived) = (found.gains, found.weights);
            return Ok(tuned);
        }
        let judge = for_free(before, options, judge)?;
        let (keys, score) = (
            free::keys(before, &options.free)?,
            judge.score(before, f64::INFINITY),
        );
        let (settings, origin) = match free::search(before, &keys, &judge, &score) {
            Some(better) => (better, Origin::Free),
            None => (before.clone(), Origin::FreeKept),
        };
        let tuned = finish(before, settings, &judge, origin, Remarks::default())?;
        Ok(Self {
            gains: keys,
            ..tuned
        })
    }
}

/// Refuses a file that `--free` cannot tune, and says where the margins count.
fn for_free(settings: &Settings, options: &Options, mut judge: Judge) -> Result<Judge, Error> {
    let (system, refuse) = (&*settings.instance()?.system, |cause: &str| {
        Err(Error::Input(cause.into()))
    });
    if system.outputs.is_none() {
        return refuse("there is no [controller] to tune. Try --lqr, which writes one");
    }
    if options.free.is_empty() {
        let mut own = system
            .read_by_controller()
            .into_iter()
            .map(|it| system.names[it].text.clone());
        let own = Vec::from_iter(
            own.by_ref()
                .filter(|it| free::keys(settings, std::slice::from_ref(it)).is_ok()),
        );
        let example = if own.is_empty() {
            "A,B".into()
        } else {
            own.join(",")
        };
        return refuse(&format!(
            "give --free {example} to search for the controller's parameters, or --lqr to design a new controller"
        ));
    }
    if system
        .find("error")
        .is_none_or(|it| !matches!(system.names[it].role, Role::Definition | Role::Control))
    {
        return refuse(
            "--free makes `error` small, but nothing defines that. Add a line such as `error = target - x` to [plant]",
        );
    }
    // A nonlinear plant has other margins once its events have moved it.
    if !system.is_linear() && !settings.events().is_empty() {
        judge.points.push(
            settings
                .events()
                .iter()
                .map(|it| format!("{}={:?}", it.key, it.value))
                .collect(),
        );
    }
    match judge.run(settings, &judge.starts[0]) {
        Err((_, error @ Error::Input(_))) => return Err(error),
        Ok(outcome) if outcome.error == 0.0 => {
            return refuse(
                "`error` is zero throughout, so there is nothing to make smaller. Try another start, or an event",
            );
        }
        // It is meant to oscillate, and so to be unstable at rest.
        Ok(outcome)
            if outcome.trial.settling_time().is_finite()
                && outcome.is_held
                && !judge.is_stable(settings)
                && rests_elsewhere(settings) =>
        {
            judge.points.clear()
        }
        _ => {}
    }
    Ok(judge)
}

/// Whether `error` is far from zero at the loop's point of rest, so that the loop is meant to keep moving.
fn rests_elsewhere(settings: &Settings) -> bool {
    crate::linear::Point::find(settings, &[], &[], true)
        .is_ok_and(|point| point.error_value().is_some_and(|it| it.abs() > 1e-6))
}

/// The figures from all the starts, as their means.
fn summed_up(mut score: Score) -> Option<Trial> {
    let means = Vec::from_iter(
        (0..score.outcomes.first()?.trial.figures.len())
            .map(|place| score.mean(|it| it.trial.figures[place].value)),
    );
    let mut trial = score.outcomes.swap_remove(0).trial;
    (trial.figures.iter_mut().zip(means)).for_each(|(figure, mean)| figure.value = mean);
    Some(trial)
}

fn finish(
    before: &Settings,
    settings: Settings,
    judge: &Judge,
    origin: Origin,
    mut remarks: Remarks,
) -> Result<Tuned, Error> {
    let score = judge.score(&settings, 0.0);
    let (error, time, of_loop) = (score.error(), score.settling_time(), score.margins);
    let slowest = score
        .outcomes
        .iter()
        .map(|it| it.settling_time)
        .fold(0.0, f64::max);
    // Noise that is near the band crosses it by chance, which is no failure.
    let floor = margins::WORSE
        * score
            .outcomes
            .iter()
            .map(|it| it.steady)
            .fold(0.0, f64::max);
    let Some(mut trial) = summed_up(score) else {
        let cause = match judge.run(&settings, &judge.starts[0]) {
            Err((_, error)) if judge.is_stable(&settings) => error.to_string(),
            _ => "the loop is unstable with all that were tried. Try other first values, more of them in --free, or --lqr".into(),
        };
        return Err(Error::Failed(format!(
            "no values were found that hold the plant: {cause}"
        )));
    };

    let duration = settings.number("duration");
    let deadline = (SLACK * slowest).max((duration - settings.last_event()) / 2.0);
    let survives = |stressed: &Settings| {
        let needed = settings.last_event() + 1.5 * deadline;
        let lasting = [(
            "duration",
            if needed.is_finite() {
                needed.max(duration)
            } else {
                duration
            },
        )];
        let outcomes = judge
            .starts
            .iter()
            .map(|start| judge.run(stressed, &[start, &lasting[..]].concat()).ok());
        judge.is_stable(stressed)
            && match deadline.is_finite() {
                true => outcomes.into_iter().all(|it| {
                    it.is_some_and(|it| it.trial.settles_in(deadline) || it.steady <= floor)
                }),
                false => {
                    outcomes
                        .map(|it| it.map_or(f64::INFINITY, |it| it.error))
                        .sum::<f64>()
                        <= margins::WORSE * error * judge.starts.len() as f64
                }
            }
    };
    let mut keys = judge.uncertain.clone();
    keys.retain(|key| {
        judge.starts[0]
            .iter()
            .all(|it| it.0 != key.strip_prefix("plant_").unwrap_or(key))
    });
    let delays = DELAYS.map(|periods| periods * settings.number("dt"));
    let margins = margins::sweep(&settings, &keys, &delays, &survives);

    if time.is_infinite() {
        remarks.warn("the error does not stay within settling_band. Try a wider band, a longer --duration or another controller");
    }
    let thin = margins
        .iter()
        .filter(|it| it.is_under(0.1, settings.number("dt") / 2.0))
        .map(|it| it.key.to_string());
    let thin = listed(
        thin.chain(
            of_loop
                .filter(|it| it.disk < THIN)
                .map(|_| "the loop's gain and phase".into()),
        ),
    );
    if !thin.is_empty() {
        remarks.warn(format!(
            "the margin is thin for {thin}, so the real system must be close to its model"
        ));
    }
    if judge.starts.len() > 1 {
        remarks.note(format!(
            "each figure is the mean of {} starts",
            brief(judge.starts.len() as f64)
        ));
    }
    trial.warnings.splice(0..0, remarks.warnings.drain(..));
    let plain = Judge {
        points: Vec::new(),

        ..judge.clone()
    };
    let has_controller = before.system().is_some_and(|it| it.outputs.is_some());
    Ok(Tuned {
        before: (
            before.clone(),
            has_controller
                .then(|| summed_up(plain.score(before, 0.0)))
                .flatten(),
        ),
        goal: Goal {
            settling_time: time,
            damping_ratio: f64::NAN,
        },
        gains: Vec::new(),
        derived: Vec::new(),
        settings,
        origin,
        deadline,
        trial,
        margins,
        of_loop,
        remarks,
    })
}
