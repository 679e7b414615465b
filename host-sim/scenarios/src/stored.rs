//! Which stored numbers a scenario shows as its words.

use pendulo_core::{Dimension, Units};
use pendulo_sim::Unit;
use pendulo_sim::simulation::Slots;

/// How a number is stored: in which part of the state, and in which units.
#[derive(Clone, Copy)]
pub(super) struct Kind(pub(super) usize, pub(super) Unit, pub(super) Dimension);

pub(super) const PLACE: Kind = Kind(Slots::POSITION, Unit::LENGTH, Dimension::LENGTH);
pub(super) const ANGLE: Kind = Kind(Slots::POSITION, Unit::ANGLE, Dimension::NUMBER);
pub(super) const SPEED: Kind = Kind(Slots::VELOCITY, Unit::SPEED, Dimension::SPEED);
pub(super) const SPIN: Kind = Kind(Slots::VELOCITY, Unit::ANGULAR_SPEED, Dimension::RATE);
/// A first-order value with no unit.
pub(super) const SHARE: Kind = Kind(Slots::VELOCITY, Unit::NONE, Dimension::NUMBER);

/// Of the centre of a body in a plane.
pub(super) const PLANAR_BODY: [(&str, Kind); 6] = [
    ("x", PLACE),
    ("y", PLACE),
    ("angle", ANGLE),
    ("velocity_x", SPEED),
    ("velocity_y", SPEED),
    ("spin", SPIN),
];

/// For `count` things that each have these `numbers`. Each part of the state has them in this order.
pub(super) fn slots(count: usize, numbers: &[(&str, Kind)], units: Units) -> Slots {
    let (mut slots, mut used) = (Slots::default(), [0; 2]);
    for thing in 0..count {
        for &(name, Kind(part, unit, dimension)) in numbers {
            let name = numbered(name, thing, count);
            slots = slots.with([part, used[part]], &name, unit, units.to_si(1.0, dimension));
            used[part] += 1;
        }
    }
    slots
}

/// They count from 1. A name that ends in `_` counts from 0, as the columns of a profile do.
pub(super) fn numbered(name: &str, index: usize, count: usize) -> String {
    match count {
        1 => name.into(),
        _ => format!("{name}{}", index + usize::from(!name.ends_with('_'))),
    }
}

/// Gives a simulation `words` and `flip`, from its `slots` and the field that has its state.
macro_rules! words_of {
    ($state:ident) => {
        fn words(&self) -> Vec<pendulo_sim::simulation::Word> {
            let numbers = pendulo_core::internal::Stored::numbers(&self.$state);
            self.slots.words(numbers)
        }

        fn flip(&mut self, word: usize, bit: u32) -> bool {
            let numbers = pendulo_core::internal::Stored::numbers_mut(&mut self.$state);
            self.slots.flip(numbers, word, bit)
        }
    };
}
pub(super) use words_of;
