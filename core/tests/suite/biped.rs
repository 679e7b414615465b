//! The walker. Its joints' gaps are measured here, from its links' ends.

use crate::assert_near;
use pendulo_core::integrate::Status;
use pendulo_core::linkage::Biped;
use pendulo_core::number::Real;
use pendulo_core::{Dimension, Scaled, Units, Vector};

const STEP: f64 = 0.004;

#[derive(Clone)]
struct Walk<T> {
    biped: Biped<T>,
    units: Units,
    /// The widest so far, in m.
    gap: f64,
}

impl<T: Real> Walk<T> {
    fn new(degrees: f64, units: Units) -> Self {
        let biped = Biped::new(degrees.to_radians(), STEP, units).unwrap();
        Self {
            biped,
            units,
            gap: 0.0,
        }
    }

    /// It tells whether it is still on its feet.
    fn on(&mut self, time: f64) -> bool {
        for _ in 0..(time / STEP).round() as usize {
            assert_eq!(self.biped.step(), Status::Converged);
            if self.biped.has_fallen() {
                return false;
            }
            let links = (self.biped.links()).map(|ends| {
                ends.map(|end| Vector(self.units.decode_vector(end, Dimension::LENGTH)))
            });
            for [thigh, shank, [heel, toe]] in
                [1, 4].map(|i| [links[i], links[i + 1], links[i + 2]])
            {
                // The ankle is a quarter of the sole's length along it, and as far above.
                let quarter = (toe - heel) * 0.25;
                let ankle = heel + quarter + quarter.perpendicular();
                for gap in [
                    thigh[0] - links[0][0],
                    shank[0] - thigh[1],
                    ankle - shank[1],
                ] {
                    self.gap = self.gap.max(gap.length());
                }
            }
        }
        assert_eq!(self.biped.saturations(), 0);
        true
    }

    /// Itself at ten moments of one stride, which is two footsteps.
    fn moments(mut self) -> Vec<Self> {
        assert!(self.on(5.0));
        let (mut ahead, first) = (self.clone(), self.biped.footsteps());
        let steps = (0..)
            .take_while(|_| ahead.on(STEP) && ahead.biped.footsteps() < first + 20)
            .count();
        let tenth = steps as f64 / 10.0 / 10.0 * STEP;
        Vec::from_iter((0..10).map(|_| {
            assert!(self.on(tenth));
            self.clone()
        }))
    }

    /// The widest gap, if it walks on from a push of `force` N.
    fn survives(&self, force: f64) -> Option<f64> {
        let mut walk = self.clone();
        walk.biped
            .push(self.units.encode("force", force, Dimension::FORCE).unwrap());
        walk.on(4.0);
        let from = walk.biped.hip()[0];
        (walk.on(2.0) && walk.biped.hip()[0] > from + 1.0).then_some(walk.gap)
    }
}

macro_rules! in_both {
    ($test:ident($($argument:expr),*)) => {
        crate::for_numbers!($test:
            f32 => (Units::SI $(, $argument)*),
            Scaled => (Biped::<Scaled>::fitting_units() $(, $argument)*),
        );
    };
}

fn walks<T: Real>(units: Units, slopes: &[f64], time: f64) {
    for &degrees in slopes {
        let mut walk = Walk::<T>::new(degrees, units);
        assert!(walk.on(time));
        let [x, y] = walk.biped.hip();
        println!(
            "{degrees}°: {:.3} m/s, gaps of {:.1} mm",
            x / time,
            walk.gap * 1e3
        );
        assert!(x / time >= 0.7 && walk.gap < 0.01);
        assert_near(y - x * degrees.to_radians().tan(), 0.9, 0.1);
    }
}

#[test]
fn it_walks_up_and_down_hill() {
    in_both!(walks(&[-8.0, -3.3, 0.0, 1.7, 3.0], 20.0));
}

#[test]
#[ignore = "takes a minute"]
fn long_sweep_of_ten_minute_walks_and_the_largest_pushes() {
    in_both!(walks(&Vec::from_iter((-8..=3).map(f64::from)), 600.0));
    fn largest<T: Real>(units: Units) {
        for degrees in [-8.0, 0.0, 3.0] {
            let moments = Walk::<T>::new(degrees, units).moments();
            let [forwards, backwards] = [25.0, -25.0].map(|more| {
                let forces = (16..).map(|count| more * f64::from(count));
                forces
                    .take_while(|&force| moments.iter().all(|walk| walk.survives(force).is_some()))
                    .last()
            });
            println!("{degrees}°: {forwards:?} and {backwards:?} N");
            assert!(forwards.is_some() && backwards.is_some());
        }
    }
    in_both!(largest());
}

fn pushes<T: Real>(units: Units) {
    for walk in Walk::<T>::new(0.0, units).moments() {
        for force in [400.0, -400.0] {
            assert!(walk.survives(force).is_some_and(|gap| gap < 0.01));
        }
    }
}

#[test]
fn it_survives_pushes_at_ten_moments_of_its_stride() {
    in_both!(pushes());
}

#[test]
fn a_hard_push_fells_it_for_good() {
    let mut walk = Walk::<f32>::new(0.0, Units::SI);
    assert!(walk.on(2.0));
    walk.biped.push(-3000.0);
    assert!(!walk.on(3.0));
    let footsteps = walk.biped.footsteps();
    (0..2000).for_each(|_| assert_eq!(walk.biped.step(), Status::Converged));
    let height = walk.biped.hip()[1];
    assert!(walk.biped.has_fallen() && walk.biped.footsteps() == footsteps && height > 0.0);
}

#[test]
fn nothing_but_the_ground_and_a_push_changes_its_momentum() {
    let mut biped = Biped::<f64>::new(0.0, STEP, Units::SI).unwrap();
    let totals = |biped: &Biped<f64>| {
        let bodies = Vec::from_iter(biped.linkage().iter());
        let mass: f64 = bodies.iter().map(|body| body.mass).sum();
        let mean = |of: fn(&_) -> [f64; 2]| {
            (bodies.iter()).fold(Vector::ZERO, |sum, body| {
                sum + Vector(of(body)) * (body.mass / mass)
            })
        };
        let (centre, velocity) = (mean(|body| body.position), mean(|body| body.velocity));
        let turning = bodies.iter().map(|body| {
            body.inertia * body.spin
                + body.mass * (Vector(body.position) - centre).cross(Vector(body.velocity))
        });
        assert_eq!(mass, 90.0);
        (velocity * mass, turning.sum::<f64>())
    };
    // High in the air, with its controller working.
    let position = &mut pendulo_core::internal::Stored::numbers_mut(&mut biped)[0];
    position
        .iter_mut()
        .skip(1)
        .step_by(3)
        .for_each(|y| *y += 10.0);
    (0..100).for_each(|_| _ = biped.step());
    let (momentum, turning) = totals(&biped);
    assert!(biped.knee() < -0.01 && biped.footsteps() == 0);
    assert_near(momentum.0[0], 0.0, 1e-9);
    assert_near(momentum.0[1], -90.0 * 9.81 * 0.4, 1e-9);
    // One hip's torque alone would give it 10 N·m·s in a tenth of a second.
    assert_near(turning, 0.0, 0.1);
    biped.push(400.0);
    (0..50).for_each(|_| _ = biped.step());
    assert_near(totals(&biped).0.0[0], 400.0 * 0.1, 1e-9);
}
