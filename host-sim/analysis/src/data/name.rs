//! What a column's label says of it, in the languages that logs most often come in.

use super::measure::{Kind, Measure, Measured, symbol};

const TIME: &str = "t time times timestamp elapsed tempo tiempo temps zeit tijd tid czas čas aika \
                    zaman waktu время 时间 時間 시간";
const COUNTER: &str = "frame frames index idx sample samples n no nr i row step id unnamed";
const ANGLE: &str = "angle angles theta θ phi φ alpha α winkel angulo ángulo ângulo angolo hoek \
                     vinkel kąt угол 角度";
const POSITION: &str = "position pos displacement distance dist x y z posição posicao posición \
                        posicion posizione weg auslenkung abstand положение 位置";
const HEIGHT: &str = "height h y z altitude höhe hoehe altura hauteur altezza hoogte высота 高度";
/// What turns, so that its position is an angle.
const PIVOT: &str = "pivot joint hinge shaft encoder motor servo angular rotary";
/// What is worked out from a motion, or asked of it.
const DERIVED: &str = "velocity vel speed v acceleration accel acc omega ω rate energy force \
                       momentum target setpoint command error geschwindigkeit beschleunigung \
                       velocidad velocidade vitesse";
const SPEED: &str = "velocity vel speed omega ω w rate dot rpm rps dps tacho geschwindigkeit drehzahl \
                     winkelgeschwindigkeit velocidad velocidade vitesse";
const GYROSCOPE: &str =
    "gyro gyroscope gyroskop giroscopio gyr gx gy gz wx wy wz gyrox gyroy gyroz";
const ACCELEROMETER: &str = "acceleration accelerometer accel acc ac ax ay az accx accy accz \
                             beschleunigung aceleración aceleração accélération accelerazione";
/// The length of a vector.
const ABSOLUTE: &str = "absolute abs magnitude norm total betrag absoluta absolue assoluta";
/// What drives a motor, the surest first.
const DRIVE: [&str; 2] = [
    "pwm duty drive input u throttle",
    "voltage volts volt spannung voltaje tensão tension command cmd effort power",
];
/// What is asked of a controller, or is no motion.
const ASKED: &str = "target setpoint reference ref desired error current";

#[derive(Clone, Default)]
pub(super) struct Name {
    /// In lower case, without the unit.
    words: Vec<String>,
    pub(super) unit: Option<Measure>,
}

impl Name {
    pub(super) fn new(label: &str) -> Self {
        let (rest, mut unit) = split_unit(label);
        let mut name = Self {
            words: words(&rest),
            unit: None,
        };
        if unit.is_none() {
            unit = name.words.last().and_then(|last| symbol(last));
            // These are also the names of quantities, as in `Weg s`, `height h` and `x_min`.
            unit = unit.filter(
                |&unit| match (unit, name.words.last().map_or(0, String::len)) {
                    ("s", 1) | ("min", _) => name.has_time_word(),
                    ("m", 1) => name.words.len() > 1,
                    ("h", 1) | ("in", 2) => false,
                    _ => true,
                },
            );
            if unit.is_some() {
                name.words.pop();
                name.words.pop_if(|word| word == "in");
            }
        }
        name.unit = unit.map(Measure::named);
        name
    }

    fn has(&self, list: &str) -> bool {
        (self.words.iter()).any(|word| list.split(' ').any(|known| known == word))
    }

    fn is_only(&self, list: &str) -> bool {
        self.words.len() == 1 && self.has(list)
    }

    fn measures(&self, kind: Kind) -> bool {
        self.unit.as_ref().is_some_and(|unit| unit.kind == kind)
    }

    /// Whether `text` is this name, but for its case, its punctuation and its unit.
    pub(super) fn is(&self, text: &str) -> bool {
        !self.words.is_empty() && self.words == words(text)
    }

    pub(super) fn has_time_word(&self) -> bool {
        self.has(TIME)
    }

    pub(super) fn is_time(&self) -> bool {
        let is_other = self.measures(Kind::Length) || self.measures(Kind::Angle);
        self.measures(Kind::Time) || (self.has(TIME) && !is_other && !self.is_space())
    }

    pub(super) fn is_counter(&self) -> bool {
        self.has(COUNTER) && !self.is_time() && !self.is_space()
    }

    pub(super) fn is_frame(&self) -> bool {
        self.is_counter() && self.has("frame frames")
    }

    pub(super) fn is_derived(&self) -> bool {
        let is_rate = (self.unit.as_ref())
            .is_some_and(|unit| unit.kind == Kind::Other && unit.symbol.contains("/s"));
        // Tracker's `a_{x}` and `p_{x}`.
        let is_component = matches!(&self.words[..], [first, axis] if "ap".contains(first) && "xyz".contains(axis));
        is_rate || is_component || self.has(DERIVED)
    }

    pub(super) fn is_angle(&self) -> bool {
        self.measures(Kind::Angle) || (self.has(ANGLE) && !self.measures(Kind::Length))
    }

    pub(super) fn is_plain_angle(&self) -> bool {
        self.is_only(ANGLE)
    }

    pub(super) fn is_position(&self) -> bool {
        !self.is_angle() && (self.measures(Kind::Length) || self.has(POSITION) || self.is_height())
    }

    /// Such as ROS's `/pivot/position`, with no unit.
    pub(super) fn is_pivot_position(&self) -> bool {
        self.has("position pos") && self.has(PIVOT) && self.unit.is_none()
    }

    pub(super) fn is_height(&self) -> bool {
        self.has(HEIGHT)
    }

    pub(super) fn is_space(&self) -> bool {
        self.is_angle() || self.is_position()
    }

    /// Physics Toolbox's `gFx`, `gFy`, `gFz` and `TgF`, which are in g.
    fn is_g_force(&self) -> bool {
        let known = ["g fx", "g fy", "g fz", "tg f"];
        known.contains(&self.words.join(" ").as_str())
    }

    /// Its unit, if that is a rate's or an acceleration's. Words may spell it, as in `gyro_deg_s`.
    pub(super) fn sensor_unit(&self) -> Option<Measure> {
        match (&self.unit, &self.words[..]) {
            (Some(unit), _) => Measure::of_sensor(&unit.symbol),
            _ if self.is_g_force() => Measure::of_sensor("g"),
            (_, [.., above, below]) if below == "s" => Measure::of_sensor(&format!("{above}/s")),
            _ => (self
                .words
                .iter()
                .filter_map(|word| Measure::of_sensor(word)))
            .find(|unit| unit.kind == Kind::Rate || self.has(ACCELEROMETER)),
        }
    }

    /// What it says that a pendulum's sensor reads.
    pub(super) fn of_swing(&self) -> Option<Measured> {
        let has_no_other_unit = self.unit.as_ref().is_none_or(|it| it.symbol == "counts");
        let is_turning = has_no_other_unit || self.measures(Kind::Angle);
        match self.sensor_unit().map(|unit| unit.kind) {
            Some(Kind::Rate) => Some(Measured::Rate),
            Some(_) => Some(Measured::Acceleration),
            None if self.has(SPEED) && self.is_derived() && is_turning => Some(Measured::Rate),
            None if self.is_angle() || self.is_pivot_position() => {
                (!self.is_derived()).then_some(Measured::Angle)
            }
            None if !has_no_other_unit => None,
            None if self.has(ACCELEROMETER) => {
                (!self.has("angular")).then_some(Measured::Acceleration)
            }
            None => self.has(GYROSCOPE).then_some(Measured::Rate),
        }
    }

    /// Whether it says that a motor's response is a speed or a position. A bare `y` may be either.
    pub(super) fn of_motor(&self) -> Option<Measured> {
        let is_per_second = (self.unit.as_ref()).is_some_and(|it| it.symbol.ends_with("/s"));
        let is_place = self.is_space() && !(self.is_only("x y z") && self.unit.is_none());
        let is_count = self.has("count encoder enc") || self.unit == Some(Measure::named("counts"));
        match self.sensor_unit() {
            _ if self.has(ASKED) || self.has(ACCELEROMETER) => None,
            Some(unit) => (unit.kind == Kind::Rate).then_some(Measured::Rate),
            None if is_per_second || self.has(SPEED) => Some(Measured::Rate),
            None => (is_place || is_count).then_some(Measured::Angle),
        }
    }

    pub(super) fn is_asked(&self) -> bool {
        self.has(ASKED)
    }

    /// The lower, the surer it is to be a motor's drive.
    pub(super) fn drive_rank(&self) -> Option<usize> {
        let is_volts = (self.unit.as_ref()).is_some_and(|unit| unit.symbol == "V");
        let rank = DRIVE.iter().position(|list| self.has(list));
        (rank.or(is_volts.then_some(1))).filter(|_| self.of_motor().is_none())
    }

    /// A drive's unit, which its name may imply.
    pub(super) fn drive_unit(&self) -> Option<Measure> {
        let is_volts = self.has("voltage volts volt v spannung voltaje tensão tension");
        (self.unit.clone()).or_else(|| is_volts.then(|| Measure::named("V")))
    }

    pub(super) fn is_absolute(&self) -> bool {
        self.has(ABSOLUTE) || (self.is_g_force() && self.has("tg"))
    }

    /// As [`Self::axis`], but `gz` and `accx` count too.
    pub(super) fn sensor_axis(&self) -> Option<usize> {
        let last = self.words.last().filter(|word| word.len() < 6);
        let joined = || {
            ['x', 'y', 'z']
                .iter()
                .position(|&it| last.is_some_and(|word| word.ends_with(it)))
        };
        self.axis().or_else(joined)
    }

    /// 0, 1 or 2, for x, y or z.
    pub(super) fn axis(&self) -> Option<usize> {
        ["x", "y", "z"].iter().position(|axis| self.has(axis))
    }
}

/// The label without any unit in brackets or after a slash, and that unit.
fn split_unit(label: &str) -> (String, Option<&str>) {
    const MOST_BRACKETS: usize = 4;
    let bracketed = label
        .match_indices(['(', '['])
        .take(MOST_BRACKETS)
        .filter_map(|(open, _)| {
            let (inside, after) = label[open + 1..].split_once([')', ']'])?;
            let inside = inside.trim().trim_start_matches("in ");
            // `x(t)` is a function and `(run 2)` a remark, but `(0.1 mm)` is a unit, and is not mm.
            let is_unit = match inside.rsplit_once(' ') {
                Some((_, last)) => symbol(last).is_some(),
                // In `position[0]` it is an index.
                None if label[open..].starts_with('[') && inside.parse::<u32>().is_ok() => false,
                None => !matches!(inside, "" | "t") && inside.len() <= 12,
            };
            is_unit.then(|| (format!("{} {after}", &label[..open]), inside))
        });
    let slashed = label.split_once('/').filter(|_| !is_path(label));
    let slashed = slashed.and_then(|(name, unit)| {
        let is_spaced = name.ends_with(' ');
        // In `speed m/s` and `deg/s`, the slash is within the unit.
        let is_within = words(name)
            .last()
            .is_some_and(|last| last != "s" && last != "h" && symbol(last).is_some());
        match is_within && !is_spaced {
            true => Some((name.to_owned(), label.rsplit([' ', '_']).next()?)),
            false => (is_spaced || symbol(unit.trim()).is_some() || unit.contains('/'))
                .then(|| (name.to_owned(), unit.trim())),
        }
    });
    let found: Vec<_> = bracketed.chain(slashed).collect();
    let known = found.iter().find(|(_, unit)| symbol(unit).is_some());
    match known.or(found.first()) {
        Some((rest, unit)) => (rest.clone(), Some(unit)),
        None => (label.into(), None),
    }
}

/// Whether its slashes part names, as in `/rig/pivot/angle` and `rig/pivot/angle`, and not units.
fn is_path(label: &str) -> bool {
    let is_name = |part: &str| {
        let letters = part
            .trim()
            .split(|letter: char| !letter.is_alphabetic())
            .next();
        letters.is_some_and(|word| word.chars().count() > 3 && symbol(word).is_none())
    };
    label.starts_with('/') || (!label.contains(" /") && label.split('/').skip(1).any(is_name))
}

/// Splits `timeMs`, `time_ms` and `angle2` alike.
fn words(text: &str) -> Vec<String> {
    let (mut spaced, mut last) = (String::new(), ' ');
    for letter in text.chars().take(200) {
        let is_new = (last.is_lowercase() && letter.is_uppercase())
            || last.is_ascii_digit() != letter.is_ascii_digit()
            || letter == '°';
        if is_new {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() || letter == '°' {
            letter
        } else {
            ' '
        });
        last = letter;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}
