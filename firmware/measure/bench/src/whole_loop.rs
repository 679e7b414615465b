//! The PD servo and a Verlet step of the pendulum that it drives, prepared by the build script.
//!
//! This case is for its flash, which includes the coefficients. The error is the angle's, in rad,
//! against the same loop in `f64`. The second case checks their words, as firmware may at start-up.

use crate::case::case;
use crate::meter::{Meter, Tally};
use crate::problem::*;
use core::hint::black_box;
use pendulo_core::control::{Controller, Memory, Pid, PreparedController};
use pendulo_core::integrate::{State, Verlet};
use pendulo_core::model::{Model, Pendulum, PreparedModel, Ranges, Viscous};
use pendulo_core::number::{Fixed, Number, Range};

struct Rig<N>(
    PreparedModel<Pendulum<Viscous, 1>, N, 1, 1>,
    PreparedController<Pid<true>, N, 2, 1, 1>,
);

type Changing<N> = (State<N>, Memory<N, 1, 1>);

impl<N: Number> Rig<N> {
    #[inline(always)]
    fn tick(&self, (state, memory): &mut Changing<N>, target: N) {
        let torque = self.1.update(memory, [target, state.position()[0]]);
        self.0.step(Verlet, state, torque);
    }
}

const WORDS: [&[u64]; 2] = include!(concat!(env!("OUT_DIR"), "/words.rs"));

static RIG: Rig<Fixed> = match (
    PreparedModel::from_words(PENDULUM.with_torque(), WORDS[0]),
    PreparedController::from_words(PD.wrapping(), WORDS[1]),
) {
    (Ok(pendulum), Ok(servo)) => Rig(pendulum, servo),
    _ => panic!("the words do not suit the rig"),
};

fn measure(name: &str, tick: fn(&mut Changing<Fixed>, Fixed), meter: &Meter) {
    let exact = Rig::<f64>(
        PENDULUM.with_torque().prepare(STEP, Ranges::new()).unwrap(),
        PD.wrapping().prepare(STEP, [Range::ANGLE; 2]).unwrap(),
    );
    let mut expected = (State::at_rest([0.0]), Memory::new());
    let mut found = (State::at_rest([Fixed::ZERO]), Memory::new());
    let mut tally = Tally::default();
    for call in 0..CALLS {
        let target = libm::sin((call / 1000) as f64);
        exact.tick(&mut expected, target);
        let (count, ()) = meter.count(tick, |tick| tick(&mut found, Fixed::from_radians(target)));
        tally.add(
            count,
            RIG.0.position(&found.0)[0] - exact.0.position(&expected.0)[0],
        );
    }
    tally.print(name);
}

fn measure_check(name: &str, suits: fn(&[&[u64]; 2]) -> bool, meter: &Meter) {
    assert!(!suits(&[WORDS[1], WORDS[0]]));
    let (count, is_accepted) = meter.count(suits, |suits| suits(&WORDS));
    assert!(is_accepted);
    let mut tally = Tally::default();
    tally.add(count, 0.0);
    tally.print(name);
}

pub fn run(meter: &Meter) {
    case!(
        "words-check",
        fn(words: &[&[u64]; 2]) -> bool {
            let (pendulum, servo) = black_box(&const { (PENDULUM.with_torque(), PD.wrapping()) });
            pendulum.check_words(words[0]).is_ok() && servo.check_words(words[1]).is_ok()
        },
        measure_check,
        meter
    );
    case!(
        "loop-fixed",
        fn(changing: &mut Changing<Fixed>, target: Fixed) {
            black_box(&RIG).tick(changing, target);
        },
        measure,
        meter
    );
}
