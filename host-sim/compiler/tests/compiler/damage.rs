//! Words that are not a program of the right kind are refused, and none can make the interpreter panic.

use crate::expression::Expression;
use fastrand::Rng;
use pendulo_compiler::Graph;
use pendulo_core::Error;
use pendulo_core::control::{Controller, Memory, Pid, Sample};
use pendulo_core::integrate::{Method, State};
use pendulo_core::internal::checksummed;
use pendulo_core::model::{CartPole, Model, Pendulum, Ranges};
use pendulo_core::number::{Fixed, Number, Q8_8, Q16_16, Range};
use pendulo_core::program::{ControllerProgram, ModelProgram};
use pendulo_core::signal::{Arithmetic, Sum};

type Plant<N> = ModelProgram<N, 2, 3, 250>;
type Law<N> = ControllerProgram<N, 3, 1, 8, 250>;

const CART: CartPole = CartPole::new(2.0, Pendulum::point_mass(0.5, 1.0));

fn ranges() -> Ranges<2, 1> {
    (Ranges::new()
        .with_position([4.0; 2])
        .with_velocity([6.0; 2]))
    .with_input([2.0])
}

fn cart<N: Number>() -> Vec<u64> {
    Graph::of_model(&CART, 0.002, ranges())
        .unwrap()
        .program::<N>()
        .unwrap()
}

struct Loop;

impl Controller<2, 1, 8, 40> for Loop {
    fn limits(&self) -> [f64; 1] {
        [2.0]
    }

    fn outputs<A: Arithmetic>(&self, now: &mut Sample<A, 2, 8>) -> [Sum<A>; 1] {
        let reading = now.notch(now.input(1), 100.0, 1.0).signal();
        let pid = Pid::new(1.0, 0.1).with_integral(2.0).with_limits(0.0, 1.0);
        [now.pid(&pid, [now.input(0), reading]).into()]
    }
}

fn law<N: Number>() -> Vec<u64> {
    Graph::of_controller(&Loop, 0.01, [Range::within(4.0); 2])
        .unwrap()
        .program::<N>()
        .unwrap()
}

/// With `change` made to all but the checksum, and a new checksum.
fn resealed(words: &[u64], change: impl FnOnce(&mut Vec<u64>)) -> Vec<u64> {
    let mut body = words[..words.len() - 1].to_vec();
    change(&mut body);
    checksummed(body.iter().copied()).collect()
}

#[test]
fn any_flipped_bit_or_lost_word_is_refused() {
    let refusal = |words: &[u64]| Plant::<Fixed>::from_words(words).unwrap_err();
    let words = cart::<Fixed>();
    for place in 0..words.len() {
        for bit in 0..64 {
            let mut damaged = words.clone();
            damaged[place] ^= 1 << bit;
            assert_eq!(refusal(&damaged), Error::DamagedWords);
        }
        assert_eq!(refusal(&words[..place]), Error::DamagedWords);
        if (3..words.len() - 1).contains(&place) {
            assert_eq!(
                refusal(&resealed(&words, |body| body.truncate(place))),
                Error::DamagedProgram
            );
        }
    }
}

#[test]
fn a_right_checksum_does_not_excuse_a_wrong_program() {
    let words = cart::<Fixed>();
    // After three words, eight for each axis, and two for the input.
    let (first, last) = (3 + 2 * 8 + 2, words.len() - 2);
    for (what, place, word) in [
        ("a step of zero", 2, 0),
        ("a step that is NaN", 2, f64::NAN.to_bits()),
        ("an unknown flag", 1, words[1] | 4 << 32),
        ("an unknown axis", 3, 3),
        ("an unknown opcode", first, 200),
        ("a stray bit", first, words[first] | 1 << 40),
        ("an operand that is its own result", first + 1, 5),
        ("a result that there is not", last, 999),
    ] {
        let wrong = resealed(&words, |body| body[place] = word);
        assert_eq!(
            Plant::<Fixed>::from_words(&wrong).unwrap_err(),
            Error::DamagedProgram,
            "{what}"
        );
    }
    let longer = resealed(&words, |body| body.push(0));
    assert_eq!(
        Plant::<Fixed>::from_words(&longer).unwrap_err(),
        Error::DamagedProgram
    );
}

#[test]
fn words_of_another_kind_or_size_are_refused_by_name() {
    let prepared = Vec::from_iter(CART.prepare::<Fixed>(0.002, ranges()).unwrap().words());
    for foreign in [cart::<f32>(), law::<Fixed>(), prepared] {
        assert_eq!(
            Plant::<Fixed>::from_words(&foreign).unwrap_err(),
            Error::ForeignWords
        );
    }
    assert_eq!(
        Law::<Fixed>::from_words(&cart::<Fixed>()).unwrap_err(),
        Error::ForeignWords
    );

    let (cart, law) = (cart::<Fixed>(), law::<Fixed>());
    for (refusal, message) in [
        (
            ModelProgram::<Fixed, 1, 1, 20>::from_words(&cart).err(),
            "2 axes, but there is room for 1",
        ),
        (
            ModelProgram::<Fixed, 2, 0, 20>::from_words(&cart).err(),
            "1 inputs, but there is room for 0",
        ),
        (
            ModelProgram::<Fixed, 2, 1, 14>::from_words(&cart).err(),
            "15 operations, but there is room for 14",
        ),
        (
            ModelProgram::<Fixed, 2, 1, 15, 16>::from_words(&cart).err(),
            "21 registers, but there is room for 16",
        ),
        (
            ControllerProgram::<Fixed, 2, 1, 7, 99>::from_words(&law).err(),
            "8 cells, but there is room for 7",
        ),
    ] {
        assert_eq!(
            refusal.unwrap().to_string(),
            format!("the program needs {message}")
        );
    }
    assert!(ModelProgram::<Fixed, 2, 1, 15, 32>::from_words(&cart).is_ok());
}

/// Runs what loads of many altered programs, and gives how many that was. Overflow checks are on.
fn altered<N: Number>(cases: u64) -> u64 {
    let (mut loaded, known) = (0, [cart::<N>(), law::<N>()]);
    for seed in 0..cases {
        let random = &mut Rng::with_seed(seed);
        let own = Graph::of_controller(
            &Expression::random(random),
            0.01,
            [Range::between(0.5, 1.0); 3],
        );
        let own = own.and_then(|graph| graph.program::<N>());
        let words = own
            .as_ref()
            .ok()
            .filter(|_| seed % 3 == 2)
            .unwrap_or(&known[seed as usize % 2]);
        let words = resealed(words, |body| {
            for _ in 0..random.usize(1..6) {
                let word = random.usize(2..body.len());
                body[word] = match random.u8(..5) {
                    0 => body[word] ^ 1 << random.u32(..64),
                    1 => body[word] & !0xffff | random.u64(..42) | random.u64(..16) << 8,
                    2 => [0, u64::MAX, 1 << 63 | 1 << 31][random.usize(..3)],
                    _ => random.u64(..),
                };
            }
        });
        let mut number = || {
            Range::within(100.0)
                .encode_saturating::<N>([-200.0, -1.0, 0.0, 0.3, 200.0][random.usize(..5)])
        };
        if let Ok(mut plant) = Plant::<N>::from_words(&words) {
            let _ = (plant.state([1.0; 2], [1.0; 2]), plant.adaptive(1e-3));
            let mut state = State::at_rest([number(), number()]);
            for &method in Method::FIXED_STEP.iter().cycle().take(12) {
                let _ = plant.step(method, &mut state, [number(); 3]);
            }
            let _ = (
                plant.position(&state),
                plant.position_ranges().map(Range::ends),
            );
            loaded += 1;
        }
        if let Ok(mut law) = Law::<N>::from_words(&words) {
            let mut memory = Memory::new();
            for _ in 0..6 {
                law.update(&mut memory, [number(), number(), number()]);
                law.take_over(&mut memory, [number(); 3], number());
            }
            loaded += 1;
        }
    }
    loaded
}

#[test]
fn no_program_that_loads_can_panic() {
    const CASES: u64 = 6000;
    for loaded in [
        altered::<Fixed>(CASES),
        altered::<f32>(CASES),
        altered::<Q16_16>(CASES),
        altered::<Q8_8>(CASES),
    ] {
        assert!(loaded > CASES / 10, "{loaded}");
    }
}
