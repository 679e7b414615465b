//! Counts a step or an update of each exported case, in Rust and then in C, on the inputs that the
//! library's case has. The two must agree after every call, and the Rust must pass its self-test.

#![no_std]
#![no_main]

#[path = "../../bench/src/inputs.rs"]
mod inputs;
#[path = "../../bench/src/meter.rs"]
mod meter;
#[path = "../../bench/src/problem.rs"]
#[allow(dead_code)] // The library's cases use the rest.
mod problem;

use cortex_m_semihosting::{debug, hprintln};
use meter::{Meter, Tally};

const CALLS: usize = 2000;

/// The C struct. Its first words are the fields, in their order.
#[repr(C, align(8))]
struct Words([u32; 32]);

/// What a field holds.
trait Stored: Copy {
    fn from_si(value: f64, unit: f64) -> Self;
    fn bits(self) -> u32;
}

impl Stored for i32 {
    fn from_si(value: f64, unit: f64) -> Self {
        libm::round(value / unit) as Self
    }

    fn bits(self) -> u32 {
        self as u32
    }
}

impl Stored for f32 {
    fn from_si(value: f64, _: f64) -> Self {
        value as Self
    }

    fn bits(self) -> u32 {
        self.to_bits()
    }
}

use inputs::block;

fn servo(call: usize, index: usize) -> f64 {
    let (target, measured) = inputs::servo(call);
    [target, measured, target - measured][index]
}

/// As on the cart-pole of the hand-tuned peers.
fn force(call: usize, _: usize) -> f64 {
    2.0 * libm::cos(0.003 * call as f64)
}

/// One case's Rust, and the functions of its C.
struct Case<T> {
    name: &'static str,
    rust: T,
    step: fn(&mut T),
    first: unsafe extern "C" fn(*mut Words),
    next: unsafe extern "C" fn(*mut Words),
    /// Sets the inputs of both for one call.
    prepare: fn(&mut T, &mut Words, usize),
    agree: fn(&T, &Words) -> bool,
}

impl<T> Case<T> {
    fn measure(mut self, meter: &Meter) {
        let (mut words, mut tallies) = (Words([0; 32]), [Tally::default(), Tally::default()]);
        // SAFETY: here and below, the words are more than any case's struct.
        unsafe { (self.first)(&mut words) };
        for call in 0..CALLS {
            (self.prepare)(&mut self.rust, &mut words, call);
            tallies[0].add(meter.count(self.step, |step| step(&mut self.rust)).0, 0.0);
            tallies[1].add(
                meter.count(self.next, |next| unsafe { next(&mut words) }).0,
                0.0,
            );
            assert!((self.agree)(&self.rust, &words));
        }
        tallies.iter().for_each(|tally| tally.print(self.name));
    }
}

macro_rules! cases {
    ($($name:literal: $module:ident::$owner:ident::$verb:ident, $first:ident, $next:ident, $inputs:ident,
        [$(($field:ident, $unit:literal, $is_input:literal)),*];)*) => {
        $(mod $module {
            include!(concat!(env!("OUT_DIR"), "/", stringify!($module), ".rs"));
        })*

        unsafe extern "C" {$(
            fn $first(it: *mut Words);
            fn $next(it: *mut Words);
        )*}

        fn run(meter: &Meter) {$(
            assert_eq!($module::self_test(), 0);
            Case {
                name: $name,
                rust: $module::$owner::new(),
                step: |it| it.$verb(),
                first: $first,
                next: $next,
                prepare: |rust, words, call| {
                    let (mut words, mut indices) = (words.0.iter_mut(), 0..);
                    $(if let (Some(word), true) = (words.next(), $is_input) {
                        rust.$field = Stored::from_si($inputs(call, indices.next().unwrap()), $unit);
                        *word = rust.$field.bits();
                    })*
                },
                agree: |rust, words| words.0.starts_with(&[$(rust.$field.bits()),*]),
            }
            .measure(meter);
        )*}
    };
}
include!(concat!(env!("OUT_DIR"), "/cases.rs"));

#[cortex_m_rt::entry]
fn main() -> ! {
    run(&Meter::calibrated());
    loop {
        debug::exit(debug::EXIT_SUCCESS);
    }
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    hprintln!("{}", info);
    loop {
        debug::exit(debug::EXIT_FAILURE);
    }
}
