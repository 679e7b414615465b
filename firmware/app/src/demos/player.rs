//! Prepares a show, steps it and draws it.

use super::balls::BallsDemo;
use super::cloth::ClothDemo;
use super::particles::ParticleDemo;
use super::viewport::Viewport;
use super::wave::WaveDemo;
use super::{Demo, DemoConfig};
use crate::Frame;
use crate::stack::apart;
use pendulo_core::number::{Fixed, Number};
use pendulo_core::{Dimension, Error, Scaled};

/// Only a [`Large`](super::Large) has one.
fn refuse_walker() -> Result<(), Error> {
    Error::check_positive("the room for a walker", 0.0)
}

/// What a board has room for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capacity {
    /// Along each side of its screen.
    pub dots: u8,
    /// In a box.
    pub balls: usize,
    /// In a cloth.
    pub particles: usize,
    /// On a string.
    pub points: usize,
}

/// For 5×5 dots and little RAM: 4 balls, a cloth of 8 particles or a string of 21 points.
pub type Small = Player<5, { 2 * 4 }, { 2 * 8 }, 10, 21>;

/// The shows of some board.
pub trait Play: Sized {
    /// What it has room for.
    const CAPACITY: Capacity;

    /// Starts a show in `place`, which is left empty if it is refused. It is too large to pass about.
    fn load(place: &mut Option<Self>, config: &DemoConfig<'_>) -> Result<(), Error>;

    /// Takes one step, after a kick if it `is_kicked` or has been still for too long.
    fn step(&mut self, is_kicked: bool);

    /// Whether it is over, and is to be loaded again.
    fn has_ended(&self) -> bool {
        false
    }

    /// The dots, at the top left of the frame.
    fn frame(&self) -> Frame;

    /// The angle for a servo to follow, if the setup has one.
    fn angle(&self) -> Fixed {
        Fixed::ZERO
    }

    /// How often a value has been held at the end of its range.
    fn saturations(&self) -> u32;
}

/// A show on `DOTS` × `DOTS` LEDs. There are two axes for each ball or particle.
pub struct Player<
    const DOTS: u8,
    const BALL_AXES: usize,
    const CLOTH_AXES: usize,
    const SPRINGS: usize,
    const POINTS: usize,
> {
    loaded: Loaded<BALL_AXES, CLOTH_AXES, SPRINGS, POINTS>,
    viewport: Viewport,
    kick: Scaled,
    still_speed: Scaled,
    patience: u16,
    still_steps: u16,
}

#[allow(clippy::large_enum_variant)] // There is no heap.
enum Loaded<
    const BALL_AXES: usize,
    const CLOTH_AXES: usize,
    const SPRINGS: usize,
    const POINTS: usize,
> {
    /// Only while it is being loaded.
    Empty,
    Balls(BallsDemo<BALL_AXES>),
    Cloth(ClothDemo<CLOTH_AXES, SPRINGS>),
    Wave(WaveDemo<POINTS>),
}

/// Calls the same method of whichever demo it is.
macro_rules! on_loaded {
    ($loaded:expr, $demo:ident => $call:expr) => {
        match $loaded {
            Loaded::Empty => Default::default(),
            Loaded::Balls($demo) => $call,
            Loaded::Cloth($demo) => $call,
            Loaded::Wave($demo) => $call,
        }
    };
}

impl<const BALL_AXES: usize, const CLOTH_AXES: usize, const SPRINGS: usize, const POINTS: usize>
    Loaded<BALL_AXES, CLOTH_AXES, SPRINGS, POINTS>
{
    /// In two stages, so that the stack never holds a copy of a demo beneath the calls that fill it.
    fn load(&mut self, DemoConfig { demo, step, .. }: &DemoConfig<'_>) -> Result<(), Error> {
        match demo {
            Demo::Balls(demo) => {
                apart(|| BallsDemo::empty(demo, *step).map(|empty| *self = Self::Balls(empty)))
            }
            Demo::Cloth(demo) => {
                apart(|| ClothDemo::empty(demo, *step).map(|empty| *self = Self::Cloth(empty)))
            }
            Demo::Wave(demo) => {
                apart(|| WaveDemo::flat(demo, *step).map(|flat| *self = Self::Wave(flat)))
            }
            Demo::Biped(_) => refuse_walker(),
        }?;
        match (self, demo) {
            (Self::Balls(balls), Demo::Balls(demo)) => balls.fill(demo),
            (Self::Cloth(cloth), Demo::Cloth(demo)) => cloth.fill(demo),
            (Self::Wave(wave), Demo::Wave(demo)) => wave.fill(demo),
            _ => Ok(()),
        }
    }
}

impl<
    const DOTS: u8,
    const BALL_AXES: usize,
    const CLOTH_AXES: usize,
    const SPRINGS: usize,
    const POINTS: usize,
> Play for Player<DOTS, BALL_AXES, CLOTH_AXES, SPRINGS, POINTS>
{
    const CAPACITY: Capacity = Capacity {
        dots: DOTS,
        balls: BALL_AXES / 2,
        particles: CLOTH_AXES / 2,
        points: POINTS,
    };

    fn load(place: &mut Option<Self>, config: &DemoConfig<'_>) -> Result<(), Error> {
        *place = None;
        apart(|| {
            let units = match &config.demo {
                Demo::Balls(demo) => demo.units(),
                Demo::Cloth(demo) => demo.units(),
                Demo::Wave(demo) => demo.units(),
                Demo::Biped(_) => return refuse_walker(),
            };
            let speed = |speed| units.encode("the speed of a kick", speed, Dimension::SPEED);
            *place = Some(Self {
                viewport: Viewport::new(config.window, DOTS, units)?,
                kick: speed(config.kick)?,
                still_speed: speed(config.kick / 8.0)?,
                patience: config.patience,
                still_steps: 0,
                loaded: Loaded::Empty,
            });
            Ok::<_, Error>(())
        })?;
        let loaded = (place.as_mut()).map_or(Ok(()), |player| player.loaded.load(config));
        loaded.inspect_err(|_| *place = None)
    }

    fn step(&mut self, is_kicked: bool) {
        if is_kicked || self.still_steps >= self.patience {
            on_loaded!(&mut self.loaded, demo => demo.kick(self.kick));
            self.still_steps = 0;
        }
        on_loaded!(&mut self.loaded, demo => demo.step());
        let is_still = on_loaded!(&self.loaded, demo => demo.is_still(self.still_speed));
        self.still_steps = if is_still { self.still_steps + 1 } else { 0 };
    }

    fn frame(&self) -> Frame {
        on_loaded!(&self.loaded, demo => demo.draw(&self.viewport))
    }

    fn saturations(&self) -> u32 {
        on_loaded!(&self.loaded, demo => demo.saturations())
    }
}
