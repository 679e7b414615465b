//! The shows of a board that has room for the walker. A type of its own keeps that out of the others.

use super::biped::BipedDemo;
use super::{Capacity, Demo, DemoConfig, Play, Player};
use crate::Frame;
use crate::stack::apart;
use pendulo_core::Error;
use pendulo_core::number::{Fixed, Number};

type Dots = Player<8, { 2 * 16 }, { 2 * 40 }, 67, 65>;

/// For 8×8 dots: 16 balls, a cloth of 40 particles, a string of 65 points or the walker.
pub struct Large(Show);

#[allow(clippy::large_enum_variant)] // There is no heap.
enum Show {
    /// It is `None` only while it is being loaded.
    Dots(Option<Dots>),
    Biped(BipedDemo),
}

impl Play for Large {
    const CAPACITY: Capacity = Dots::CAPACITY;

    fn load(place: &mut Option<Self>, config: &DemoConfig<'_>) -> Result<(), Error> {
        let Self(show) = place.insert(Self(Show::Dots(None)));
        let loaded = match (show, &config.demo) {
            (show, Demo::Biped(walk)) => apart(|| {
                let screen = (config.window, Self::CAPACITY.dots);
                BipedDemo::new(walk, config.step, screen, config.kick, config.patience)
                    .map(|it| *show = Show::Biped(it))
            }),
            (Show::Dots(dots), _) => Dots::load(dots, config),
            (Show::Biped(_), _) => Ok(()),
        };
        loaded.inspect_err(|_| *place = None)
    }

    fn step(&mut self, is_kicked: bool) {
        match &mut self.0 {
            Show::Dots(Some(dots)) => dots.step(is_kicked),
            Show::Dots(None) => {}
            Show::Biped(biped) => biped.step(is_kicked),
        }
    }

    fn has_ended(&self) -> bool {
        matches!(&self.0, Show::Biped(biped) if biped.has_ended())
    }

    fn frame(&self) -> Frame {
        match &self.0 {
            Show::Dots(dots) => dots.as_ref().map_or(Frame::default(), Dots::frame),
            Show::Biped(biped) => biped.draw(),
        }
    }

    fn angle(&self) -> Fixed {
        match &self.0 {
            Show::Dots(_) => Fixed::ZERO,
            Show::Biped(biped) => biped.knee(),
        }
    }

    fn saturations(&self) -> u32 {
        match &self.0 {
            Show::Dots(dots) => dots.as_ref().map_or(0, Dots::saturations),
            Show::Biped(biped) => biped.saturations(),
        }
    }
}
