//! Springs between particles, cloth and viscoelastic elements, against closed forms.

use crate::forces::SI;
use crate::vectors::assert_close;
use pendulo_core::integrate::{FirstOrder, Rk4, Verlet};
use pendulo_core::number::Real;
use pendulo_core::particle::*;
use pendulo_core::{Dimension, Scaled, Units};

#[test]
fn a_spring_pulls_along_its_line_and_rings_as_the_closed_form_says() {
    let mut pair = Particles::<f64, 2, 4>::new(1e-3, SI).unwrap();
    pair.add(Particle::at([0.0; 2]).with_mass(f64::INFINITY))
        .unwrap();
    pair.add(Particle::at([5.0, 7.0]).with_mass(0.5)).unwrap();
    let mut springs = Springs::<f64, 1>::new(SI);
    springs.add(&pair, [0, 1], 5.0, 20.0, 0.4).unwrap();
    let (length, stretch) = (74f64.sqrt(), 74f64.sqrt() - 5.0);
    assert_close(
        [springs.stretches(&pair).sum(), springs.energy(&pair)],
        [stretch, 10.0 * stretch * stretch],
        1e-13,
    );
    (0..1000).for_each(|_| pair.step(Rk4, &(&springs, Gravity::down(0.0, SI).unwrap())));
    let ringing = 39.84f64.sqrt();
    let reach = 5.0 + stretch * (-0.4f64).exp() * (ringing.cos() + 0.4 / ringing * ringing.sin());
    assert_close(
        pair.get(1).unwrap().position,
        [5.0, 7.0].map(|x| x * reach / length),
        1e-9,
    );
    assert_eq!(pair.get(0).unwrap().position, [0.0; 2]);
}

/// A cloth that has hung for `steps`, and its most stretched spring's share of its rest length.
fn cloth_stretch<T: Real, const D: usize, const AXES: usize>(
    units: Units,
    step: f64,
    steps: u32,
) -> (f64, f64) {
    let (mut particles, mut springs) = (
        Particles::<T, D, AXES>::new(step, units).unwrap(),
        Springs::<T, 112>::new(units),
    );
    Cloth::new(8, 8, 0.05)
        .with_lean(0.5)
        .weave(&mut particles, &mut springs)
        .unwrap();
    assert_eq!((springs.len(), particles.len()), (112, 64));
    let forces = (
        Gravity::down(9.81, units).unwrap(),
        Drag::linear_to(2.0, 9.81, units).unwrap(),
        &springs,
    );
    (0..steps).for_each(|_| particles.step(Verlet, &forces));
    (
        springs.stretches(&particles).fold(0.0, f64::max) / 0.05,
        springs.longest_step(&particles),
    )
}

#[test]
fn a_cloth_hangs_with_each_top_spring_bearing_its_column() {
    let (statics, units) = (
        7.0 * 0.01 * 9.81 / 280.0 / 0.05,
        Units::fitting(0.8, 3.0, 100.0)
            .with_mass(0.01)
            .with_rate(170.0),
    );
    let (stretch, longest) = cloth_stretch::<Scaled, 2, 128>(units, 1.0 / 240.0, 2000);
    assert!(statics < 0.05 && longest >= 1.0 / 240.0);
    assert_close(
        [stretch, cloth_stretch::<f32, 3, 192>(SI, longest, 2000).0],
        [statics; 2],
        1e-5,
    );
    // The bound is for the worst lie of the springs, which here is √2 worse than the real one.
    assert!(cloth_stretch::<f64, 2, 128>(SI, 1.5 * longest, 100).0 > 1.0);
}

#[test]
fn each_viscoelastic_element_answers_a_steady_pull_as_the_closed_form_says() {
    let units = Units::fitting(1.0, 1.0, 20.0);
    let pulled = |element: Viscoelastic<Scaled>| {
        let speed = units.encode("", 0.5, Dimension::SPEED).unwrap();
        let rates = |_, [stretch, flow]: [Scaled; 2]| [speed, element.flow_rate(stretch, flow)];
        let pull = FirstOrder::new(units.from_si(0.01, Dimension::TIME), rates).unwrap();
        let mut state = pull.state([Scaled::from_f64(0.0); 2]);
        (0..100).for_each(|_| pull.step(Rk4, &mut state));
        let [stretch, flow] = pull.value(&state);
        units.decode(element.tension(stretch, speed, flow), Dimension::FORCE)
    };
    let elements = [
        Viscoelastic::maxwell(10.0, 4.0, units),
        Viscoelastic::kelvin_voigt(10.0, 4.0, units),
        Viscoelastic::standard_linear_solid(3.0, 10.0, 4.0, units),
    ];
    let arm = 2.0 * (1.0 - (-2.5f64).exp());
    assert_close(
        elements.map(|element| pulled(element.unwrap())),
        [arm, 7.0, 1.5 + arm],
        1e-5,
    );
}

#[test]
fn only_links_made_before_slackening_go_slack() {
    fn check<T: Real>(tolerance: f64) {
        // There is room for a particle more than there are.
        let mut trio = Particles::<T, 1, 4>::new(1e-3, SI).unwrap();
        for (place, mass) in [(0.0, f64::INFINITY), (0.5, 1.0), (-0.5, 1.0)] {
            trio.add(Particle::at([place]).with_mass(mass)).unwrap();
        }
        let mut links = Springs::<T, 2>::new(SI);
        links.add(&trio, [0, 1], 1.0, 4.0, 0.0).unwrap();
        links.slacken();
        links.add(&trio, [0, 2], 1.0, 4.0, 0.0).unwrap();
        assert_close([links.energy(&trio)], [0.5], tolerance);
        (0..1000).for_each(|_| trio.step(Rk4, &links));
        let places = [1, 2, 3].map(|index| trio.position(index).0[0].to_f64());
        assert_close(places, [0.5, 0.5 * 2f64.cos() - 1.0, 0.0], tolerance);
    }
    crate::for_numbers!(check: f64 => (1e-12), f32 => (1e-5), Scaled => (1e-5));
}

#[test]
fn overlapping_drags_each_stop_on_time() {
    let mut pair = Particles::<f64, 1, 2>::new(0.01, SI).unwrap();
    (0..2).for_each(|_| _ = pair.add(Particle::at([0.0])).unwrap());
    let gravity = Gravity::down(9.81, SI).unwrap();
    for round in [1.0, 2.0] {
        pair.drag(0, [round], 0.5).unwrap();
        pair.drag(1, [-round], 0.1).unwrap();
        (0..20).for_each(|_| pair.step(Verlet, &gravity));
        pair.pin(1).unwrap();
        (0..60).for_each(|_| pair.step(Verlet, &gravity));
        assert_close(
            [0, 1].map(|i| pair.position(i).0[0]),
            [round, -round],
            1e-12,
        );
    }
}

#[test]
fn a_spring_whose_length_or_tension_saturates_says_so() {
    for (reach, stiffness, saturates) in [(1.0, 50.0, false), (1.0, 70.0, true), (70.0, 0.1, true)]
    {
        let mut pair = Particles::<Scaled, 2, 4>::new(1e-3, SI).unwrap();
        for place in [-reach, reach] {
            pair.add(Particle::at([place, 0.0]).with_mass(8.0)).unwrap();
        }
        let mut spring = Springs::<Scaled, 1>::new(SI);
        spring.add(&pair, [0, 1], 0.0, stiffness, 0.0).unwrap();
        pair.step(Verlet, &spring);
        assert_eq!(pair.saturations() > 0, saturates);
    }
}
