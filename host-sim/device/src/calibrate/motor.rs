//! Which way a motor turns, from a nudge.

use super::dialogue::Dialogue;
use super::findings::Findings;
use super::sensor::Scale;
use pendulo_core::number::Fixed;
use pendulo_link::Drive;
use pendulo_sim::Error;

/// The duty cycle rises to this at most, over this many s.
const MOST_DUTY: f64 = 0.5;
const RISE_TIME: f64 = 2.0;
/// The nudge ends once the pendulum has turned this far, in degrees, and by two counts.
const ENOUGH: f64 = 3.0;

/// `full_duty` is the duty cycle at the controller's limit, which the nudge never passes.
pub(super) fn find_direction(
    dialogue: &mut Dialogue,
    scale: Scale,
    full_duty: i32,
    found: &mut Findings,
) -> Result<(), Error> {
    let most = (f64::from(full_duty).abs() / f64::from(i32::MAX)).min(MOST_DUTY);
    let turned = dialogue.attempt(|dialogue| {
        dialogue.confirm(
            "THE MOTOR WILL MOVE: it nudges the pendulum by a few degrees.\n\
             Switch its supply on, let the pendulum hang still, stand clear, and press Enter.",
        )?;
        let (rest, _) = scale.hanging(dialogue)?;
        let probe = &mut dialogue.probe;
        probe.start(Drive::Duty(0))?;
        let turned = loop {
            let readings = probe.round()?;
            let mut moves = readings.iter().map(|reading| reading.count - rest);
            let is_enough =
                |counts: &f64| scale.angle(*counts).to_degrees().abs() >= ENOUGH && counts.abs() >= 2.0;
            match (moves.find(is_enough), readings.last()) {
                (Some(counts), _) => break Some(scale.angle(counts)),
                (_, Some(last)) if last.time > RISE_TIME => break None,
                (_, Some(last)) => {
                    let duty = Fixed::from_fraction(most * last.time / RISE_TIME);
                    probe.steer(Drive::Duty(duty.to_bits()));
                }
                _ => {}
            }
        };
        probe.start(Drive::Off)?;
        turned.ok_or(Error::Input(format!(
            "the motor did not turn the pendulum by {ENOUGH}° at {:.0} % duty. Check its supply and wires",
            most * 100.0
        )))
    })?;
    // In every model, a positive output is a torque towards positive angles.
    found.set("motor_reversed", turned < 0.0)
}
