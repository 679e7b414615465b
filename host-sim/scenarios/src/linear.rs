//! Scenarios as equation files, which `pendulo bode` linearises. They leave out what has no slope at
//! rest: dry friction, dead bands, limits and a sensor's counts.

use pendulo_sim::pendulum::body;
use pendulo_sim::{Error, Settings, rig};

/// A start, which also gives the unit.
pub(super) const HANGING: &str = "angle = '0rad'";

/// The lines of the true pendulum under a `torque`, with a `rotor` of this inertia on its pivot.
pub(super) fn pendulum(settings: &Settings, torque: &str, rotor: f64) -> Result<String, Error> {
    let actual = rig::actual(settings)?;
    let body = body(&actual)?;
    Ok(format!(
        "{:?} * angle'' = {torque} - {:?} * sin(angle) - {:?} * angle'\nvelocity = angle'",
        body.inertia() + rotor,
        body.gravity_torque(),
        body.inertia() * actual.number("damping")
    ))
}

/// A file with these `lines` and this `start` of a plant, and an `input` that has no limit.
pub(super) fn plant([lines, start]: [&str; 2], input: &str) -> String {
    format!(
        "[plant]\nequations = \"\"\"{lines}\n\"\"\"\nstart = {{ {start} }}\n[ranges]\n{input} = 1e300\n"
    )
}

/// A file with a `plant`, its `start` and a `controller`, whose commands take a further `delay` in s. Each of the
/// `sensors` is a name, and what it measures.
pub(super) fn rig(
    settings: &Settings,
    [plant, start]: [&str; 2],
    sensors: &[(&str, &str)],
    controller: &str,
    delay: f64,
) -> Result<String, Error> {
    let (dt, late) = (
        settings.number("dt"),
        settings.find("sensor_delay").unwrap_or(0.0),
    );
    let mut text = format!(
        "dt = {dt:?}\nsubstep = {:?}\nextra_delay = {:?}\nduration = {:?}
        [parameters]\ntarget = {:?}
        [plant]\nequations = \"\"\"{plant}\n\"\"\"
        [controller]\nequations = \"\"\"{controller}\n\"\"\"
        [sensors]\n",
        settings.find("substep").unwrap_or(dt),
        settings.number("extra_delay") + delay,
        settings.number("duration"),
        settings.target().unwrap_or(0.0),
    );
    for (name, of) in sensors {
        text += &format!("{name} = {{ of = \"{of}\", delay = {late:?} }}\n");
    }
    Ok(text + &format!("[plant.start]\n{start}\n"))
}

/// A pendulum under `Pid`, whose `output` is a `weight` when level.
pub(super) fn held_at_target(
    settings: &Settings,
    plant: &str,
    output: &str,
    [ki, weight]: [f64; 2],
) -> Result<String, Error> {
    let [kp, kd, filter] = ["kp", "kd", "filter_time"].map(|key| settings.number(key));
    let law = format!(
        "{output} = pid(target, reading, {kp:?}, {ki:?}, 0, -1, 1) \
         - {kd:?} * rate(reading, {filter:?}) + {weight:?} * sin(reading)"
    );
    let plant = format!("{plant}\nerror = target - angle");
    rig(
        settings,
        [&plant, HANGING],
        &[("reading", "angle")],
        &law,
        0.0,
    )
}
