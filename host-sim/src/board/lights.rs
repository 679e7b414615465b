//! Fits a scenario to a board's LEDs.

use crate::text::brief;
use crate::{Error, Run, Settings};
use pendulo_app::demos::{
    Demo, BallsConfig, Capacity, ClothConfig, Large, Play, Pull, DemoConfig, Small, WaveConfig, Window,
};
use pendulo_core::Units;
use pendulo_core::particle::{Particles, Springs};

/// In s: two steps to each frame of the matrix.
const LONGEST_DEFAULT_STEP: f64 = 0.01;
/// In s: how long a show may be still before it kicks itself.
const PATIENCE: f64 = 1.0;

/// A board's LEDs, and with them the room that it has for a show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Screen {
    /// The Pico's 8×8 matrix.
    Large,
    /// A micro:bit's 5×5.
    Small,
}

impl Screen {
    fn capacity(self) -> Capacity {
        match self {
            Self::Large => Large::CAPACITY,
            Self::Small => Small::CAPACITY,
        }
    }
}

/// Sets the keys that the user has left to the board, and returns the show. Any list that the show
/// needs is left in the bytes.
pub(super) type Fit =
    for<'a> fn(&mut Settings, Screen, &'a mut Vec<u8>) -> Result<DemoConfig<'a>, Error>;

/// Refuses what the board's own preparation would.
pub(super) fn rehearse(
    recipe: &DemoConfig<'_>,
    screen: Screen,
    settings: &Settings,
) -> Result<(), Error> {
    let loaded = match screen {
        Screen::Large => Large::load(&mut None, recipe),
        Screen::Small => Small::load(&mut None, recipe),
    };
    loaded.map_err(|refusal| settings.refusal(refusal, ""))
}

pub(super) fn balls<'a>(
    settings: &mut Settings,
    screen: Screen,
    _: &'a mut Vec<u8>,
) -> Result<DemoConfig<'a>, Error> {
    let Capacity { dots, balls, .. } = screen.capacity();
    // Any more are hard to follow on so few dots.
    settings.suggest("count", f64::from(dots - 2))?;
    settings.suggest("dt", LONGEST_DEFAULT_STEP)?;
    let number = |key| settings.number(key);
    let act = BallsConfig {
        count: count(settings, "count", balls)?,
        radius: number("radius"),
        size_ratio: number("size_ratio"),
        mass: number("mass"),
        size: [number("width"), number("height")],
        speed: number("speed"),
        gravity: number("gravity"),
        restitution: number("restitution"),
        friction: number("friction"),
        seed: number("seed") as u64,
    };
    let window = Window {
        corner: [0.0; 2],
        size: demo.size,
    };
    // Enough to rise by three quarters of the box, or with no gravity to cross it in a second.
    let kick = (1.5 * demo.gravity * demo.size[1]).sqrt().max(demo.size[1]);
    Ok(recipe(Demo::Balls(demo), window, kick, settings))
}

pub(super) fn cloth<'a>(
    settings: &mut Settings,
    screen: Screen,
    _: &'a mut Vec<u8>,
) -> Result<DemoConfig<'a>, Error> {
    let Capacity {
        dots, particles, ..
    } = screen.capacity();
    let beside = |other: u8| (particles / usize::from(other)) as f64;
    // It needs dark dots on either side to be seen to sway.
    let columns: f64 = if screen == Screen::Large { 3.0 } else { 1.0 };
    if settings.is_stated("rows") {
        let rows = count(settings, "rows", particles)?;
        settings.suggest("columns", columns.min(beside(rows)))?;
    }
    settings.suggest("columns", columns)?;
    let columns = count(settings, "columns", particles)?;
    settings.suggest("rows", f64::from(dots).min(beside(columns)))?;
    let rows = count(settings, "rows", particles)?;
    if usize::from(columns) * usize::from(rows) > particles {
        return Err(Error::Input(format!(
            "on this board columns × rows must be at most {particles}, but is {columns} × {rows}"
        )));
    }

    let number = |key| settings.number(key);
    let mut act = ClothConfig {
        columns,
        rows,
        pitch: number("pitch"),
        mass: number("mass"),
        stiffness: number("stiffness"),
        damping: number("damping"),
        angle: number("angle"),
        pull: None,
        gravity: number("gravity"),
        terminal_speed: number("terminal_speed"),
        wind: number("wind"),
    };
    suggest_stable_step(&demo, settings)?;
    let dt = settings.number("dt");
    demo.pull = settings.optional("pull").map(|distance| Pull {
        distance,
        steps: (1..=u16::MAX)
            .find(|&steps| f64::from(steps) * dt >= 1.0)
            .unwrap_or(u16::MAX),
    });

    let [width, length] = [columns, rows].map(|count| f64::from(count - 1) * demo.pitch);
    let sag = f64::from(rows).powi(2) / 2.0 * demo.mass * demo.gravity / demo.stiffness;
    // Room for a swing of 37°, which is a little more than a kick gives.
    let sway = 0.6 * length + demo.pitch / 2.0;
    let height = length + sag + demo.pitch;
    let window = Window {
        corner: [-sway, demo.pitch / 2.0 - height],
        size: [width + 2.0 * sway, height],
    };
    let kick = (0.7 * (demo.gravity * length).sqrt()).max(length);
    Ok(recipe(Demo::Cloth(demo), window, kick, settings))
}

/// One at which the springs are sure to be stable.
fn suggest_stable_step(demo: &ClothConfig, settings: &mut Settings) -> Result<(), Error> {
    const MOST: usize = 2 * Large::CAPACITY.particles;
    let weave = || {
        let mut particles = Particles::<f64, 2, MOST>::new(LONGEST_DEFAULT_STEP, Units::SI)?;
        let mut springs = Springs::<f64, MOST>::new(Units::SI);
        demo.cloth().weave(&mut particles, &mut springs)?;
        Ok(springs.longest_step(&particles))
    };
    let longest: f64 = weave().map_err(|refusal| settings.refusal(refusal, ""))?;
    suggest_step(longest, "less stiffness or damping, or more mass", settings)
}

pub(super) fn wave<'a>(
    settings: &mut Settings,
    screen: Screen,
    heights: &'a mut Vec<u8>,
) -> Result<DemoConfig<'a>, Error> {
    let Capacity { dots, points, .. } = screen.capacity();
    settings.suggest("points", settings.number("points").min(points as f64))?;
    let points = count(settings, "points", points)?;
    let [amplitude, speed] = ["amplitude", "speed"].map(|key| settings.number(key));
    if amplitude == 0.0 {
        return Err(Error::Input(
            "amplitude must not be 0 on a board, whose screen is scaled to it".into(),
        ));
    }
    let ends = settings.choice("ends");
    let spacing = settings.number("length") / f64::from(points - u8::from(ends != "joined"));
    // Nearer to a Courant number of 1, a kink gives velocities that saturate.
    suggest_step(
        0.9 * spacing / speed,
        "a lower speed, or fewer points",
        settings,
    )?;

    let mut profiled = settings.clone();
    profiled.set("profile", "true")?;
    let run = Run::start(&profiled)?;
    let profile = &run.row()[run.row().len() - usize::from(points)..];
    heights.extend(profile.iter().flat_map(|height| height.to_le_bytes()));
    let act = WaveConfig {
        heights,
        spacing,
        amplitude,
        speed,
        damping: settings.number("damping"),
        is_ring: ends == "joined",
        is_free: ends == "free",
    };
    // Zero is in the middle of a dot, so that a flat string does not flicker.
    let below = f64::from((dots - 1) / 2);
    let dot = amplitude.abs() / (below + 0.4);
    let window = Window {
        corner: [0.0, -(below + 0.5) * dot],
        size: [0.0, f64::from(dots) * dot],
    };
    Ok(recipe(Demo::Wave(demo), window, 0.0, settings))
}

/// A whole number of ms, within the `longest` step in s that is safe.
fn suggest_step(longest: f64, remedy: &str, settings: &mut Settings) -> Result<(), Error> {
    if longest < 0.001 {
        return Err(Error::Input(format!(
            "this needs a dt under {} s, but a board's shortest is 1 ms. Try {remedy}",
            brief(longest)
        )));
    }
    let millis = (longest.min(LONGEST_DEFAULT_STEP) * 1000.0).floor();
    settings.suggest("dt", millis / 1000.0)
}

fn recipe<'a>(demo: Demo<'a>, window: Window, kick: f64, settings: &Settings) -> DemoConfig<'a> {
    let step = settings.number("dt");
    DemoConfig {
        demo,
        step,
        window,
        kick,
        patience: (PATIENCE / step).round() as u16,
    }
}

fn count(settings: &Settings, key: &str, most: usize) -> Result<u8, Error> {
    match settings.number(key) {
        count if count.fract() == 0.0 && (1.0..=most as f64).contains(&count) => Ok(count as u8),
        count => Err(Error::Input(format!(
            "on this board {key} must be a whole number from 1 to {most}, but is {}",
            brief(count)
        ))),
    }
}
