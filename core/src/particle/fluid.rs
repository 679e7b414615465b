//! What air or water does to a body: drag, lift and buoyancy.

use super::air::Thinning;
use super::force::{Force, Swarm, height, upwards};
use crate::number::Real;
use crate::{Dimension, Error, Units, Vector};

/// How the fluid moves, and how it thins.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Medium<T, const D: usize> {
    wind: Vector<T, D>,
    thinning: Option<Thinning<T>>,
    units: Units,
}

impl<T: Real, const D: usize> Medium<T, D> {
    const fn still(units: Units) -> Self {
        Self {
            wind: Vector::ZERO,
            thinning: None,
            units,
        }
    }

    /// A coefficient that holds at sea level, where a particle is.
    #[inline(always)]
    fn thinned(&self, coefficient: T, position: Vector<T, D>) -> T {
        self.thinning
            .as_ref()
            .map_or(coefficient, |air| coefficient * air.at(height(position)))
    }
}

macro_rules! in_air {
    ($($force:ident)*) => {$(
        impl<T: Real, const D: usize> $force<T, D> {
            /// In a wind of this velocity, in m/s.
            pub fn with_wind(mut self, wind: [f64; D]) -> Result<Self, Error> {
                self.medium.wind = self.medium.units.encode_vector("wind", wind, Dimension::SPEED)?;
                Ok(self)
            }

            /// Takes the coefficient as that at sea level, and scales it by the
            /// [density of the air](super::air_density). The origin is at `altitude` m.
            pub fn with_thinning(mut self, altitude: f64) -> Result<Self, Error> {
                self.medium.thinning = Some(Thinning::new(altitude, self.medium.units)?);
                Ok(self)
            }
        }
    )*};
}
in_air!(Drag Magnus);

/// A force against the velocity through the fluid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drag<T, const D: usize> {
    coefficient: T,
    is_quadratic: bool,
    /// Whether the coefficient gives an acceleration, and not a force.
    is_per_mass: bool,
    medium: Medium<T, D>,
}

impl<T: Real, const D: usize> Drag<T, D> {
    /// −`coefficient` × v, in N·s/m.
    pub fn linear(coefficient: f64, units: Units) -> Result<Self, Error> {
        Self::new(coefficient, false, false, units)
    }

    /// −`coefficient` × |v| v, in kg/m. That is ½ × density × drag coefficient × area.
    pub fn quadratic(coefficient: f64, units: Units) -> Result<Self, Error> {
        Self::new(coefficient, true, false, units)
    }

    /// Linear drag under which any mass falls at `terminal_speed` m/s in `gravity` m/s².
    pub fn linear_to(terminal_speed: f64, gravity: f64, units: Units) -> Result<Self, Error> {
        Error::check_positive("terminal_speed", terminal_speed)?;
        Self::new(gravity / terminal_speed, false, true, units)
    }

    /// Quadratic drag under which any mass falls at `terminal_speed` m/s in `gravity` m/s².
    pub fn quadratic_to(terminal_speed: f64, gravity: f64, units: Units) -> Result<Self, Error> {
        Error::check_positive("terminal_speed", terminal_speed)?;
        Self::new(gravity / terminal_speed / terminal_speed, true, true, units)
    }

    fn new(
        coefficient: f64,
        is_quadratic: bool,
        is_per_mass: bool,
        units: Units,
    ) -> Result<Self, Error> {
        const NAME: &str = "the coefficient of drag";
        Error::check_not_negative(NAME, coefficient)?;
        let of_force = if is_quadratic {
            Dimension::new(-1, 1, 0)
        } else {
            Dimension::DAMPING
        };
        let dimension = if is_per_mass {
            of_force.per_mass()
        } else {
            of_force
        };
        Ok(Self {
            coefficient: units.coefficient(NAME, coefficient, dimension)?,
            is_quadratic,
            is_per_mass,
            medium: Medium::still(units),
        })
    }
}

impl<T: Real, const D: usize> Force<T, D> for Drag<T, D> {
    fn apply(&self, swarm: &mut Swarm<'_, T, D>) {
        for i in swarm.indices() {
            let flow = self.medium.wind - swarm.velocity(i);
            let mut size = self.medium.thinned(self.coefficient, swarm.position(i));
            if self.is_quadratic {
                size = size * T::quick_polar(flow.0).0;
            }
            match self.is_per_mass {
                true => swarm.accelerate(i, flow * size),
                false => swarm.push(i, flow * size),
            }
        }
    }
}

/// The lift on a spinning ball: coefficient × spin × its velocity through the air, as a cross product.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Magnus<T, const D: usize> {
    /// Times the coefficient.
    spin: Vector<T, 3>,
    medium: Medium<T, D>,
}

impl<T: Real, const D: usize> Magnus<T, D> {
    /// From a `coefficient` in kg, and a steady `spin` in rad/s. In two dimensions only the spin's last
    /// component counts, and is anticlockwise.
    pub fn new(coefficient: f64, spin: [f64; 3], units: Units) -> Result<Self, Error> {
        Error::check_not_negative("the coefficient of lift", coefficient)?;
        let spin = crate::each(0.0, |i| coefficient * spin[i]);
        Ok(Self {
            spin: units.encode_vector(
                "the coefficient of lift × spin",
                spin,
                Dimension::DAMPING,
            )?,
            medium: Medium::still(units),
        })
    }
}

impl<T: Real, const D: usize> Force<T, D> for Magnus<T, D> {
    fn apply(&self, swarm: &mut Swarm<'_, T, D>) {
        for i in swarm.indices() {
            let lift = self
                .spin
                .cross(resized(swarm.velocity(i) - self.medium.wind));
            let position = swarm.position(i);
            swarm.push(
                i,
                resized(Vector::<T, 3>::each(|axis| {
                    self.medium.thinned(lift.0[axis], position)
                })),
            );
        }
    }
}

#[inline(always)]
pub(super) fn resized<T: Real, const FROM: usize, const TO: usize>(
    vector: Vector<T, FROM>,
) -> Vector<T, TO> {
    Vector::each(|axis| vector.0.get(axis).copied().unwrap_or(T::ZERO))
}

/// An upward force of the weight of the fluid that a body displaces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Buoyancy<T, const D: usize> {
    /// When it is wholly under.
    lift: T,
    /// Where its centre is when it first touches a surface, and how tall it is.
    surface: Option<(T, T)>,
    medium: Medium<T, D>,
}

impl<T: Real, const D: usize> Buoyancy<T, D> {
    /// From the fluid's `density` in kg/m³, the body's `volume` in m³, and `gravity` in m/s².
    pub fn new(density: f64, volume: f64, gravity: f64, units: Units) -> Result<Self, Error> {
        Error::check_not_negative("density", density)?;
        Error::check_not_negative("volume", volume)?;
        Ok(Self {
            lift: units.coefficient("buoyancy", density * volume * gravity, Dimension::FORCE)?,
            surface: None,
            medium: Medium::still(units),
        })
    }

    /// The fluid ends at `level` m. The body is an upright cylinder of this `height` in m.
    pub fn with_surface(mut self, level: f64, height: f64) -> Result<Self, Error> {
        Error::check_positive("height", height)?;
        let length = |name, value| self.medium.units.encode(name, value, Dimension::LENGTH);
        let touching = length("level", level + height / 2.0)?;
        self.surface = Some((
            touching,
            self.medium
                .units
                .coefficient("height", height, Dimension::LENGTH)?,
        ));
        Ok(self)
    }

    /// As [`Drag::with_thinning`], for a balloon.
    pub fn with_thinning(mut self, altitude: f64) -> Result<Self, Error> {
        self.medium.thinning = Some(Thinning::new(altitude, self.medium.units)?);
        Ok(self)
    }
}

impl<T: Real, const D: usize> Force<T, D> for Buoyancy<T, D> {
    fn apply(&self, swarm: &mut Swarm<'_, T, D>) {
        for i in swarm.indices() {
            let position = swarm.position(i);
            let lift = match self
                .surface
                .map(|(touching, tall)| (touching - height(position), tall))
            {
                Some((depth, _)) if depth <= T::ZERO => continue,
                Some((depth, tall)) if depth < tall => self.lift * (depth / tall),
                _ => self.lift,
            };
            swarm.push(i, upwards(self.medium.thinned(lift, position)));
        }
    }
}
