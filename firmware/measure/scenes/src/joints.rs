//! The scenarios of jointed bodies, and the muscles. Each advances by one step of 1 ms.

use crate::scene::Visitor;
use core::f64::consts::FRAC_PI_2;
use core::hint::black_box;
use pendulo_core::integrate::{Rk4, Verlet};
use pendulo_core::linkage::{Body, Ground, Linkage, Servo};
use pendulo_core::model::{DoublePendulum, Model, Pendulum, Ranges};
use pendulo_core::muscle::{Hinge, Limb, Muscle};
use pendulo_core::number::{Number, Real};
use pendulo_core::{Dimension, Error, Units};

const STEP: f64 = 0.001;

/// Two bodies, each with a limit and a contact point.
type Pair<T> = Linkage<T, 6, 4>;

pub(crate) fn show<T: Real>(visitor: &mut Visitor<'_>) -> Result<(), Error> {
    double_pendulum::<T>(visitor)?;
    chain::<T>(visitor)?;
    arm::<T>(visitor)?;
    leg::<T>(visitor)?;
    muscle::<T>(visitor)
}

/// The scenarios `double-pendulum` and `arm` as the desktop runs them: in joint coordinates, by their
/// own methods. The scenes with their names are the same bodies in a [`Linkage`].
#[inline(never)]
pub(crate) fn show_models<N: Number>(visitor: &mut Visitor<'_>) -> Result<(), Error> {
    let bob = Pendulum::point_mass(1.0, 1.0);
    let ranges = Ranges::new().with_velocity([8.9, 12.5]);
    let links = black_box(DoublePendulum::new(bob, 1.0, bob)).prepare::<N>(STEP, ranges)?;
    let start = links.state([2.0, 1.0], [0.0; 2])?;
    let links = black_box(&links);
    visitor.show("two-links", 200, start, |state| links.step(Rk4, state, []));

    let rods = DoublePendulum::new(Pendulum::rod(1.0, 0.3), 0.3, Pendulum::rod(0.8, 0.25));
    let ranges = Ranges::new().with_velocity([41.0, 100.0]);
    let arm = black_box(rods.with_servos(servos())).prepare::<N>(STEP, ranges)?;
    let start = arm.state([0.0; 2], [0.0; 2])?;
    let arm = black_box(&arm);
    visitor.show("two-link-arm", 200, start, |state| {
        arm.step(Verlet, state, [])
    });
    Ok(())
}

/// Those of an arm's shoulder and elbow.
fn servos() -> [Servo; 2] {
    black_box([(1.17, 4.0), (1.45, 0.49)]).map(|(target, torque)| {
        Servo::new(target, 20.0, 2.5)
            .with_torque(torque)
            .with_limit(12.0)
    })
}

fn swing<T: Real, const AXES: usize, const STOPS: usize>(
    name: &'static str,
    times: u32,
    linkage: Linkage<T, AXES, STOPS>,
    visitor: &mut Visitor<'_>,
) {
    visitor.show(name, times, linkage, |linkage| {
        let _ = linkage.step(Verlet);
    });
}

/// Rods end to end from a pin at the origin, each a mass, a length and an angle. It returns the tip.
fn hang<T: Real, const AXES: usize, const STOPS: usize>(
    linkage: &mut Linkage<T, AXES, STOPS>,
    rods: &[[f64; 3]],
) -> Result<[f64; 2], Error> {
    let (mut last, mut from) = (None, [0.0; 2]);
    for &[mass, length, angle] in black_box(rods) {
        let rod = Body::rod(mass, length, from, angle);
        let index = linkage.add(rod)?;
        linkage.add_pin(last, index, from)?;
        (last, from) = (Some(index), rod.locate([0.0, -length / 2.0]));
    }
    Ok(from)
}

#[inline(never)]
fn double_pendulum<T: Real>(visitor: &mut Visitor<'_>) -> Result<(), Error> {
    let units = visitor.units(Units::fitting(2.0, 11.0, 480.0));
    let mut pendulum = Pair::<T>::new(9.81, black_box(STEP), units)?;
    let (mut last, mut from) = (None, [0.0; 2]);
    for to in black_box([[0.909, 0.416], [1.751, -0.124]]) {
        let index = pendulum.add(Body::point(1.0, to))?;
        pendulum.add_link(last, index, [from, to])?;
        (last, from) = (Some(index), to);
    }
    swing("double-pendulum", 200, pendulum, visitor);
    Ok(())
}

#[inline(never)]
fn chain<T: Real>(visitor: &mut Visitor<'_>) -> Result<(), Error> {
    let units = visitor.units(Units::fitting(1.0, 14.0, 23_500.0).with_mass(0.1));
    let mut chain = Linkage::<T, { 3 * 10 }>::new(9.81, black_box(STEP), units)?;
    hang(&mut chain, &[[0.1, 0.1, FRAC_PI_2]; 10])?;
    chain.cap_energy();
    swing("chain", 100, chain, visitor);
    Ok(())
}

/// An arm or a leg of 0.3 m and 0.25 m, straight at `angle`, and its tip.
fn limb<T: Real>(angle: f64, visitor: &Visitor<'_>) -> Result<(Pair<T>, [f64; 2]), Error> {
    let units = visitor.units(Units::fitting(0.55, 0.0, 50_000.0).with_mass(0.8));
    let mut limb = Pair::new(9.81, black_box(STEP), units)?;
    let tip = hang(&mut limb, &[[1.0, 0.3, angle], [0.8, 0.25, angle]])?;
    Ok((limb, tip))
}

#[inline(never)]
fn arm<T: Real>(visitor: &mut Visitor<'_>) -> Result<(), Error> {
    let (mut arm, _) = limb::<T>(0.0, visitor)?;
    for (joint, servo) in servos().into_iter().enumerate() {
        arm.set_servo(joint, servo)?;
    }
    swing("arm", 200, arm, visitor);
    Ok(())
}

/// It falls on its foot, which bounces and slides until the knee meets its limit.
#[inline(never)]
fn leg<T: Real>(visitor: &mut Visitor<'_>) -> Result<(), Error> {
    let (mut leg, foot) = limb::<T>(FRAC_PI_2, visitor)?;
    leg.add_limit(1, black_box([-0.3, 0.3]))?;
    let ground = Ground::at(-0.02).with_friction(0.5).with_restitution(0.3);
    leg.add_contact(1, foot, black_box(ground))?;
    swing("linkage-contact", 300, leg, visitor);
    Ok(())
}

#[inline(never)]
fn muscle<T: Real>(visitor: &mut Visitor<'_>) -> Result<(), Error> {
    let fitted = Units::fitting(0.12, 1.2, 0.0).with_rate(100.0);
    let units = visitor.units(fitted.with_mass(500.0 / fitted.to_si(1.0, Dimension::ACCELERATION)));
    let hinge = Hinge::new(0.18, 0.04, FRAC_PI_2, 0.102).with_load(5.886);
    let muscle = Muscle::new(1000.0, 0.12);
    let limb = Limb::<T>::new(black_box(hinge), black_box(muscle), black_box(STEP), units)?;
    let excitations = black_box([0.38, 0.2].map(T::from_f64));
    visitor.show("muscle", 200, limb, |limb| limb.step(Verlet, excitations));
    Ok(())
}
