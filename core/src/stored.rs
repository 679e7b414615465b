//! The stored numbers of a state, for the desktop to show and to flip. A chip never needs this.

use crate::body::{Flywheel, RigidBody};
use crate::field::{Advection, Wave};
use crate::integrate::State;
use crate::linkage::{Biped, Linkage};
use crate::muscle::Limb;
use crate::number::Number;
use crate::number::engine::Constant;
use crate::particle::Particles;

/// Something that has a state.
pub trait Stored<N> {
    /// Its positions and its velocities, with any spare room.
    fn numbers(&self) -> [&[N]; 2];
    /// The same. Nothing holds a changed one to its range.
    fn numbers_mut(&mut self) -> [&mut [N]; 2];
}

macro_rules! stored {
    ($($name:ident<$($size:ident),*> => $($field:ident).+;)*) => {$(
        impl<N, $(const $size: usize),*> Stored<N> for $name<N, $($size),*> {
            fn numbers(&self) -> [&[N]; 2] {
                [&self.$($field).+.position, &self.$($field).+.velocity]
            }

            fn numbers_mut(&mut self) -> [&mut [N]; 2] {
                [&mut self.$($field).+.position, &mut self.$($field).+.velocity]
            }
        }
    )*};
}

stored! {
    State<AXES> => point;
    Particles<D, AXES> => state.point;
    Linkage<AXES, STOPS, SHAPES, ROWS> => state.point;
    Biped<> => linkage.state.point;
    Wave<POINTS> => state.point;
    Flywheel<> => state.point;
    RigidBody<> => state.point;
    Limb<> => state.point;
}

impl<N, const POINTS: usize> Stored<N> for Advection<N, POINTS> {
    fn numbers(&self) -> [&[N]; 2] {
        [&self.heights, &[]]
    }

    fn numbers_mut(&mut self) -> [&mut [N]; 2] {
        [&mut self.heights, &mut []]
    }
}

/// The bits of a number. Those of an integer fill the low 32.
pub fn to_word<N: Number>(number: N) -> u64 {
    N::to_constant(number).word()
}

/// The inverse of [`to_word`].
pub fn from_word<N: Number>(word: u64) -> N {
    N::from_constant(Constant::from_word(word))
}

/// The least and the largest positive number. For `Fixed`, they are fractions of its range.
pub fn extremes<N: Number>() -> [f64; 2] {
    [N::widen(from_word(1)), N::largest()]
}
