//! Checks a change of target or gains, before the board hears of it.

use super::command::Assignment;
use super::limits;
use crate::link::{Channel, Identity};
use pendulo_io::destination::replace;
use pendulo_link::{Encoding, MOST_CHANGES, Role};
use pendulo_message::text::{brief, quoted, significant};
use pendulo_sim::rig::Program;
use pendulo_sim::scenario::Entry;
use pendulo_sim::{Error, Key, Settings, Unit};
use std::f64::consts::PI;
use std::path::Path;

/// The gains that a board runs, as far as the desktop knows them.
pub(super) struct Tuning {
    /// The scenario in the image, or why gains cannot be changed.
    image: Result<Settings, Error>,
    /// How the gains differ from it: `key=value`, with spaces between.
    pub(super) changes: String,
    pub(super) target_channel: Option<Channel>,
    /// The last that a user set, in SI units.
    pub(super) target: Option<f64>,
}

/// A change that has been checked.
#[derive(Default)]
pub(super) struct Change {
    /// With the list of all that then differs from the image.
    pub(super) gains: Option<(Program, String)>,
    /// In SI units, for the wire, and as it was typed.
    pub(super) target: Option<(f64, i32, String)>,
}

impl Tuning {
    /// From what the board says of itself.
    pub(super) fn new(
        board: &Identity,
        channels: &[Channel],
        [scenario, changes]: [&str; 2],
        scenarios: &[Entry],
    ) -> Self {
        let image = match scenario {
            "" => Err(Error::Input("the board has no scenario file".into())),
            _ => Settings::parse(scenario, "the board's scenario", scenarios),
        };
        let image = image.and_then(|image| {
            let program = changed(&image, changes)?.law()?.program().clone();
            let period = (image.number("dt") * 1e6).round();
            let fits = channels.starts_with(&Channel::of(&program, image.numeric()))
                && period == f64::from(board.period_micros);
            let misfit = "the board's channels or period are not those of its scenario";
            fits.then_some(image).ok_or(Error::Input(misfit.into()))
        });
        Self {
            image: image.map_err(|error| error.at("its gains cannot be changed")),
            changes: changes.into(),
            target_channel: channels.iter().find(|it| it.role == Role::Target).cloned(),
            target: None,
        }
    }

    /// The scenario as the board now runs it.
    pub(super) fn settings(&self) -> Result<Settings, Error> {
        let mut settings = changed(&self.image.clone()?, &self.changes)?;
        if let Some(target) = self.target.filter(|_| settings.capabilities().target) {
            settings.set_number("target", target)?;
        }
        Ok(settings)
    }

    pub(super) fn save(&self, path: &Path) -> Result<(), Error> {
        replace(path, self.settings()?.to_toml_over(path)?)
    }

    /// Takes on the target that a sample has `shown`, if an earlier monitor set it. A board does not
    /// say who did, so it is a user's if the scenario has no such target.
    ///
    /// Returns false if that cannot be told: a board shows zero until it first runs.
    pub(super) fn notice_target(&mut self, shown: f64, has_run: bool) -> bool {
        let (Ok(image), Some(channel), None) = (&self.image, &self.target_channel, self.target)
        else {
            return true;
        };
        let is_shown =
            |target: &f64| channel.encoding.encode(*target) == channel.encoding.encode(shown);
        let events = image.events().iter().filter(|event| event.key == "target");
        let mut own = (image.target().into_iter()).chain(events.map(|event| event.value));
        if own.any(|target| is_shown(&target)) {
            return true;
        }
        if shown == 0.0 && !has_run {
            return false;
        }
        // The wire has rounded it, so take the shortest that could have been typed.
        let spellings = (1..=9).flat_map(|digits| {
            let degrees = significant(shown.to_degrees(), digits);
            [format!("{degrees}deg"), significant(shown, digits)]
        });
        let mut typed = spellings.filter_map(|text| image.unit("target").parse(&text).ok());
        self.target = typed.find(is_shown).or(Some(shown));
        true
    }

    /// The usual gains and any other changed keys, as they would be typed.
    pub(super) fn gains(&self) -> Result<String, Error> {
        let settings = self.settings()?;
        let usual = (settings.scenario().tuner).map_or(&[][..], |tuner| tuner.gains);
        let usual_ones = usual.iter().map(|key| {
            let value = settings.optional(key).map_or("none".into(), brief);
            format!("{key}={value}")
        });
        let others = self.changes.split_whitespace();
        let others = others.filter(|change| !usual.contains(&key_of(change)));
        let all: Vec<_> = usual_ones.chain(others.map(String::from)).collect();
        Ok(all.join(" "))
    }

    pub(super) fn check(&self, assignments: &[Assignment]) -> Result<Change, Error> {
        let target_name = self.target_channel.as_ref().map(|it| it.name.as_str());
        let (targets, gains): (Vec<_>, Vec<_>) = (assignments.iter())
            .partition(|(key, _)| key == "target" || Some(key.as_str()) == target_name);
        let mut change = Change::default();
        for (_, text) in targets {
            change.target = Some(self.check_target(text)?);
        }
        if !gains.is_empty() {
            change.gains = Some(self.check_gains(&gains)?);
        }
        Ok(change)
    }

    fn check_target(&self, text: &str) -> Result<(f64, i32, String), Error> {
        let none = || Error::Input("the board's controller has no target".into());
        let Channel { unit, encoding, .. } = self.target_channel.as_ref().ok_or_else(none)?;
        let units = [Unit::ANGLE, Unit::ANGULAR_SPEED, Unit::LENGTH, Unit::SPEED];
        let known = units.into_iter().find(|known| known.symbol() == unit);
        let digits = match known {
            Some(_) => text,
            None => text.strip_suffix(unit.as_str()).unwrap_or(text),
        };
        let value = Key::number("target", known.unwrap_or_default()).parse_number(digits)?;
        let limit = match *encoding {
            Encoding::Angle => PI,
            Encoding::Fraction(limit) => limit,
            Encoding::Float => f32::MAX.into(),
            _ => i32::MAX.into(),
        };
        if value.abs() > limit {
            let cause = match encoding {
                Encoding::Angle => "it must be within ±180deg, and a bare number is in rad".into(),
                _ => format!("it must be within ±{} {unit}", brief(limit)),
            };
            return Err(limits::out_of_reach(&quoted(text), cause.trim_end()));
        }
        if let Ok(image) = &self.image {
            limits::check_target(image, value)?;
        }
        Ok((value, encoding.encode(value), format!("target={text}")))
    }

    fn check_gains(&self, gains: &[&Assignment]) -> Result<(Program, String), Error> {
        let image = &self.image.clone()?;
        let program = |settings: &Settings| settings.law().map(|law| law.program().clone());
        let mut settings = changed(image, &self.changes)?;
        let channels = Channel::of(&program(&settings)?, image.numeric());
        let mut changes: Vec<_> = self.changes.split_whitespace().map(String::from).collect();
        for (key, text) in gains {
            let (before, mut alone) = (settings.clone(), image.clone());
            settings.set(key, text)?;
            alone.set(key, text)?;
            let is_built_in = settings.number("dt") != image.number("dt")
                || settings.numeric() != image.numeric()
                || !limits::has_same_parts(image, &settings)?;
            if is_built_in {
                return Err(needs_flashing(&format!("{key} is built into the image")));
            }
            let is_new = settings.to_toml() != before.to_toml();
            if is_new && program(&before).is_ok_and(|old| program(&settings) == Ok(old)) {
                return Err(Error::Input(format!(
                    "{key} has no effect on the controller"
                )));
            }
            changes.retain(|change| key_of(change) != key);
            changes.extend((alone.to_toml() != image.to_toml()).then(|| format!("{key}={text}")));
        }

        let (program, changes) = (program(&settings)?, changes.join(" "));
        let new_channels = Channel::of(&program, image.numeric());
        if let Some((moved, _)) = new_channels
            .iter()
            .zip(&channels)
            .find(|(new, old)| new != old)
        {
            let remedy = match settings.capabilities().torque_limit {
                true => ", which only a torque_limit that is reached holds fixed",
                false => "",
            };
            let name = &moved.name;
            return Err(needs_flashing(&format!(
                "that would change the range of {name}{remedy}"
            )));
        }
        if changes.len() > MOST_CHANGES {
            return Err(Error::Input(format!(
                "a board holds {MOST_CHANGES} bytes of changes, and these take {}. Use fewer digits, \
                 or flash the file from --save",
                changes.len()
            )));
        }
        Ok((program, changes))
    }
}

pub(super) fn needs_flashing(cause: &str) -> Error {
    Error::Input(format!("{cause}; change the scenario and flash it again"))
}

fn changed(image: &Settings, changes: &str) -> Result<Settings, Error> {
    let mut settings = image.clone();
    settings.set_changes(changes)?;
    Ok(settings)
}

fn key_of(change: &str) -> &str {
    change.split_once('=').map_or(change, |(key, _)| key)
}
