//! Each C kernel against the core's function of its name: on every pair of edge values, and then on random ones.

use crate::Folder;
use pendulo::export::all_kernels;
use pendulo_core::exported::{fixed, mix_word};
use std::array::from_fn;
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, LN_2, PI, TAU};
use xtask::c::Chip;

mod float {
    pub use pendulo_core::exported::float::*;

    /// The one difference, which the header states: the C gives up on an angle that has no fraction of a turn.
    pub fn tan(x: f32) -> f32 {
        match x.abs() < 421_657_440.0 {
            true => pendulo_core::exported::float::tan(x),
            false => f32::NAN,
        }
    }
}

const EDGES: usize = 64;
const PAIRS: u32 = (EDGES * EDGES) as u32;

/// What an argument can be. The first two take any bits once the edges are done.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Word,
    Real,
    Coefficient,
    Size,
    RealSize,
    Shift,
    Scale,
    Halves,
    Long,
    Count,
    Flag,
}
use Kind::*;

const KINDS: [Kind; 11] = [
    Word,
    Real,
    Coefficient,
    Size,
    RealSize,
    Shift,
    Scale,
    Halves,
    Long,
    Count,
    Flag,
];

impl Kind {
    fn edges(self) -> [u32; EDGES] {
        let sizes = [
            0,
            1 << 8,
            1 << 15,
            1 << 16,
            1 << 22,
            1 << 23,
            1 << 29,
            1 << 30,
            1 << 31,
            0x5555_5555,
            0x1234_8000,
        ];
        let word = |index: usize| {
            let size = i64::from(sizes[index / 6] as u32) + [0, 1, -1][index % 3];
            (if index % 6 < 3 { size } else { -size }) as i32
        };
        let reals = [
            0.0,
            1e-45,
            1e-38,
            1e-8,
            2.4e-4,
            0.255,
            LN_2 / 2.0,
            0.4375,
            0.5,
            0.55,
            FRAC_PI_4,
            1.0,
            1.04,
            1.1875,
            FRAC_PI_2,
            2.4375,
            PI.next_down(),
            PI,
            PI.next_up(),
            4.0,
            TAU,
            7.1,
            9.4,
            10.0,
            88.7,
            103.9,
            1e5,
            7e7,
            4e8,
            f32::MAX,
            f32::INFINITY,
            f32::NAN,
        ];
        from_fn(|index| match self {
            Word => word(index) as u32,
            Real => reals[index / 2].to_bits() | (index as u32) << 31,
            Coefficient => word(index).clamp(-(1 << 30), 1 << 30) as u32,
            Size => word(index).saturating_abs() as u32,
            RealSize => reals[index % 30].to_bits(),
            Shift => index as u32 % 32,
            Scale => index as u32 % 33,
            Halves => index as u32 % 3,
            Long => index as u32,
            Count => [0, 7, u32::MAX - 1, u32::MAX][index % 4],
            Flag => index as u32 % 2,
        })
    }

    /// As `pick` in the C.
    fn pick(self, edges: &[[u32; EDGES]], row: u32, place: u32) -> u32 {
        let random = mix_word(mix_word(row, place), 1);
        match (self, place) {
            (Word, _) if row >= PAIRS => (random as i32 >> (row & 24)) as u32,
            // Every other one is of an ordinary size.
            (Real, _) if row >= PAIRS && row & 1 == 1 => (random & 0x87ff_ffff) + 0x3b00_0000,
            (Real, _) if row >= PAIRS => random,
            (_, 0 | 1) if row < PAIRS => {
                edges[self as usize][(row >> (6 * place)) as usize % EDGES]
            }
            _ => edges[self as usize][random as usize % EDGES],
        }
    }

    fn c_type(self) -> &'static str {
        match self {
            Word | Coefficient | Size => "int32_t",
            Real | RealSize => "float",
            Shift | Scale | Halves | Flag => "uint8_t",
            Long => "uint64_t",
            Count => "uint32_t",
        }
    }
}

/// An argument or a result.
trait Bits {
    fn of(bits: u32) -> Self;
    fn bits(self) -> u32;
}

macro_rules! bits {
    ($($type:ty: |$bits:ident| $of:expr, |$value:ident| $back:expr;)*) => {$(
        impl Bits for $type {
            fn of($bits: u32) -> Self {
                $of
            }

            fn bits(self) -> u32 {
                let $value = self;
                $back
            }
        }
    )*};
}
bits! {
    i32: |bits| bits as i32, |value| value as u32;
    u32: |bits| bits, |value| value;
    u8: |bits| bits as u8, |value| value.into();
    u64: |bits| (0xe234_5678_9abc_def1 >> bits) - 1, |value| value as u32;
    f32: |bits| f32::from_bits(bits), |value| if value.is_nan() { u32::MAX } else { value.to_bits() };
    (): |_bits| (), |_value| 0;
}

/// A kernel's name, its arguments and whether it changes each, and the core's answer as a hash.
struct Kernel(
    &'static str,
    Vec<(Kind, bool)>,
    fn(&mut dyn Iterator<Item = u32>, u32) -> u32,
);

macro_rules! kernels {
    ($module:ident: $($name:ident($($argument:ident: $kind:ident $(= $changed:tt)?),*);)*) => {
        vec![$(Kernel(
            stringify!($name),
            vec![$(($kind, stringify!($($changed)?) == "mut")),*],
            |bits, hash| {
                $(let $($changed)? $argument = Bits::of(bits.next().unwrap());)*
                let hash = mix_word(hash, $module::$name($($(&$changed)? $argument),*).bits());
                $($(let hash = { stringify!($changed); mix_word(hash, Bits::bits($argument)) };)?)*
                hash
            },
        )),*]
    };
}

fn of_fixed() -> Vec<Kernel> {
    kernels! { fixed:
        add(a: Word, b: Word); sub(a: Word, b: Word); times(a: Word, b: Word); half(a: Word); sixth(a: Word);
        term(a: Word, b: Coefficient); odd_term(a: Word, b: Coefficient);
        product(a: Word, b: Word); odd_product(a: Word, b: Word);
        divide(a: Word, b: Word, c: Scale); quick_divide(a: Word, b: Word, c: Scale, d: Halves, e: Shift);
        shr(a: Word, b: Shift); odd_shr(a: Word, b: Shift);
        sin(a: Word); cos(a: Word); quick_sin(a: Word); quick_cos(a: Word); atan2(a: Word, b: Word);
        abs(a: Word); sqrt(a: Word); exp(a: Word, b: Word, c: Scale); ln(a: Word, b: Word, c: Shift);
        tanh(a: Word, b: Scale); tan(a: Word, b: Shift, c: Scale);
        clamp(a: Word, b: Word, c: Word); hold(a: Word, b: Word, c: Word, d: Count = mut);
        min(a: Word, b: Word); max(a: Word, b: Word); choose(a: Word, b: Word, c: Word);
        positive(a: Word, b: Word); sign(a: Word, b: Word);
        oscillation(a: Long, b: Long, c: Halves); elapsed(a: Long, b: Long, c: Halves, d: Count = mut);
        masked(a: Word, b: Word); start(a: Word, b: Word, c: Word); difference(a: Word, b: Word, c: Count = mut);
        limit(a: Word, b: Size, c: Word); keep(a: Word, b: Size, c: Word, d: Flag = mut);
        govern(a: Word, b: Word, c: Word, d: Word = mut, e: Word = mut, f: Size, g: Word, h: Shift, i: Size, j: Word, k: Word);
        accumulate(a: Word, b: Word, c: Word = mut, d: Shift, e: Count = mut);
        accumulate_angle(a: Word, b: Word, c: Word = mut, d: Shift);
        gain(a: Word, b: Size, c: Count = mut); probe(a: Word, b: Word, c: Shift); probe_position(a: Word, b: Word, c: Shift);
        rounded(a: Word, b: Shift); dithered(a: Word, b: Shift, c: Count); next_dither(a: Count, b: Shift);
        kick(a: Word, b: Word, c: Count = mut); drift(a: Word, b: Word, c: Count = mut); turn(a: Word, b: Word, c: Word = mut);
        mix(a: Count, b: Word); jitter(a: Word, b: Count);
    }
}

fn of_float() -> Vec<Kernel> {
    kernels! { float:
        from_bits(a: Count); sin(a: Real); cos(a: Real); quick_sin(a: Real); quick_cos(a: Real); atan2(a: Real, b: Real);
        wrap(a: Real); abs(a: Real); sqrt(a: Real); exp(a: Real); ln(a: Real); tanh(a: Real); tan(a: Real);
        clamp(a: Real, b: Real, c: Real); min(a: Real, b: Real); max(a: Real, b: Real); choose(a: Real, b: Real, c: Real);
        positive(a: Real, b: Real); sign(a: Real, b: Real);
        oscillation(a: Long, b: Long, c: Halves); elapsed(a: RealSize, b: Long, c: Halves);
        spoiled_by(a: Real, b: Real); masked(a: Real, b: Word); start(a: Real, b: Real, c: Word);
        limit(a: Real, b: RealSize, c: Flag = mut); keep(a: Real, b: RealSize, c: Flag = mut, d: Flag = mut);
        govern(a: Real, b: Real, c: Real, d: Real = mut, e: RealSize, f: RealSize, g: Real, h: Real, i: Flag = mut);
        accumulate(a: Real, b: Real, c: Real = mut); sixth(a: Real); turn(a: Real, b: Real, c: Word = mut);
        mix(a: Count, b: Real); jitter(a: Real, b: Count);
    }
}

const PICK: &str = "
static __attribute__((noinline)) uint32_t pick(uint8_t kind, uint32_t row, uint8_t place) {
    const uint32_t random = pendulo_mix_word(pendulo_mix_word(row, place), 1);
    if (kind == 0 && row >= 4096) return (uint32_t)((int32_t)random >> (row & 24));
    if (kind == 1 && row >= 4096) return row & 1 ? (random & 0x87ffffff) + 0x3b000000 : random;
    return READ(edges[kind][(row < 4096 && place < 2 ? row >> 6 * place : random) & 63]);
}
typedef union { uint32_t bits; float real; } both;
static inline float real(uint32_t bits) { both it; it.bits = bits; return it.real; }
static inline uint32_t of_real(float x) { both it; it.real = x; return (it.bits & 0x7fffffff) > 0x7f800000 ? 0xffffffff : it.bits; }
";

/// The function that prints a kernel's hash. Its name is `check_` and the kernel's.
fn c_check(Kernel(name, arguments, _): &Kernel, is_float: bool, rows: u32) -> String {
    let hashed = |value: &str, is_real| {
        format!(
            "hash = pendulo_mix_word(hash, {}({value}));\n",
            if is_real { "of_real" } else { "(uint32_t)" }
        )
    };
    let (mut body, mut passed, mut after) = (String::new(), Vec::new(), String::new());
    for (place, &(kind, is_changed)) in arguments.iter().enumerate() {
        let (picked, c_type) = (format!("pick({}, row, {place})", kind as u8), kind.c_type());
        body += &match kind {
            Real | RealSize => format!("float a{place} = real({picked});\n"),
            Long => format!("uint64_t a{place} = (0xe23456789abcdef1ull >> {picked}) - 1;\n"),
            _ => format!("{c_type} a{place} = ({c_type}){picked};\n"),
        };
        passed.push(format!("{}a{place}", if is_changed { "&" } else { "" }));
        after.extend(is_changed.then(|| hashed(&format!("a{place}"), kind == Real)));
    }
    let result = hashed(
        &format!("pendulo_{name}({})", passed.join(", ")),
        is_float && *name != "mix",
    );
    format!(
        "static __attribute__((noinline)) void check_{name}(void) {{\nuint32_t hash = 0;\n\
         for (uint32_t row = {}; row < {rows}; ++row) {{\n{body}{result}{after}}}\nprint(hash);\n}}\n",
        first_row(arguments)
    )
}

/// With one argument, the last rows of the pairs have every edge.
fn first_row(arguments: &[(Kind, bool)]) -> u32 {
    if arguments.len() == 1 {
        PAIRS - EDGES as u32
    } else {
        0
    }
}

fn check(chip: Chip, kernels: &[Kernel], is_float: bool, random_rows: u32) {
    let (edges, rows) = (KINDS.map(Kind::edges), PAIRS + random_rows);
    let tables = format!("{edges:?}").replace('[', "{").replace(']', "}");
    let mut program = format!(
        "{}\nstatic const uint32_t edges[][64] FLASH = {tables};\n{PICK}",
        all_kernels(is_float)
    );
    program.extend(kernels.iter().map(|it| c_check(it, is_float, rows)));
    let calls = String::from_iter(kernels.iter().map(|it| format!("check_{}();\n", it.0)));
    if !kernels.iter().any(|it| is_float && it.0 == "tan") {
        // An AVR refuses to compile it.
        program = program.replace("sizeof(double) == 8", "1");
    }
    let printed = Folder::with("").c(
        chip,
        &format!("{program}static void run(void) {{\n{calls}}}\n"),
    );
    assert_eq!(printed.len(), kernels.len());
    let differs = |&(Kernel(_, arguments, answer), &found): &(&Kernel, &u32)| {
        found
            != (first_row(arguments)..rows).fold(0, |hash, row| {
                answer(
                    &mut arguments
                        .iter()
                        .zip(0..)
                        .map(|(it, place)| it.0.pick(&edges, row, place)),
                    hash,
                )
            })
    };
    let wrong = Vec::from_iter(
        kernels
            .iter()
            .zip(&printed)
            .filter(differs)
            .map(|it| it.0.0),
    );
    assert_eq!(wrong, [""; 0], "on {chip:?}");
}

#[test]
fn every_function_that_exported_rust_can_call_is_listed() {
    for (source, kernels) in [
        (
            include_str!("../../../core/src/exported/fixed.rs"),
            of_fixed(),
        ),
        (
            include_str!("../../../core/src/exported/float.rs"),
            of_float(),
        ),
    ] {
        let names = source
            .lines()
            .flat_map(|line| line.strip_prefix("    fn ")?.split('(').next());
        let (mut names, mut listed) = (
            Vec::from_iter(names),
            Vec::from_iter(kernels.iter().map(|it| it.0)),
        );
        names.sort();
        listed.sort();
        assert_eq!(names, listed);
    }
}

#[test]
#[ignore = "needs C compilers and emulators: run `cargo xtask test`"]
fn each_kernel_has_the_core_s_bits_on_32_and_64_bits() {
    for (chip, random_rows) in [
        (Chip::Desktop, 30_000),
        (Chip::CortexM0, 2000),
        (Chip::RiscV, 2000),
    ] {
        check(chip, &of_fixed(), false, random_rows);
        check(chip, &of_float(), true, random_rows);
    }
}

#[test]
#[ignore = "needs a C compiler and an emulator: run `cargo xtask test`"]
fn each_kernel_has_the_core_s_bits_on_an_avr() {
    let mut floats = of_float();
    floats.retain(|it| it.0 != "tan");
    for (kernels, is_float) in [(of_fixed(), false), (floats, true)] {
        // So many fit its flash.
        kernels
            .chunks(18)
            .for_each(|some| check(Chip::Avr, some, is_float, 200));
    }
}

#[test]
#[ignore = "needs a C compiler and an emulator: run `cargo xtask test`"]
fn an_avr_may_leave_out_any_zero_bytes_of_a_constant() {
    let masks = (0..16).map(|it| i32::from_le_bytes(from_fn(|byte| 255 * (it >> byte & 1))));
    // The kernel's halves are signed, so a negative lower one borrows from the upper.
    let coefficients = Vec::from_iter(masks.flat_map(|mask| {
        [0x25f3_7bc9, 0xd96e_e481_u32 as i32].map(|bytes| {
            let halves = bytes & mask;
            (halves & !0xffff) + i32::from(halves as i16)
        })
    }));
    let checks = coefficients.iter().map(|it| {
        format!(
            "hash = 0;\nfor (uint8_t row = 0; row < {EDGES}; ++row) {{\n\
             const int32_t x = (int32_t)READ(edges[row]);\n\
             hash = pendulo_mix(pendulo_mix(hash, pendulo_term(x, {it})), pendulo_odd_term(x, {it}));\n\
             }}\nprint(hash);\n"
        )
    });
    let (edges, checks) = (Word.edges(), String::from_iter(checks));
    let table = edges.map(|it| it.to_string()).join(", ");
    let program = format!(
        "{}\nstatic const uint32_t edges[] FLASH = {{{table}}};\n\
         static void run(void) {{\nuint32_t hash;\n{checks}}}\n",
        all_kernels(false)
    );
    let expected = coefficients.iter().map(|&it| {
        edges.iter().fold(0, |hash, &x| {
            let hash = fixed::mix(hash, fixed::term(x as i32, it));
            fixed::mix(hash, fixed::odd_term(x as i32, it))
        })
    });
    let printed = Folder::with("").c(Chip::Avr, &program);
    assert_eq!(printed, Vec::from_iter(expected));
}

#[test]
#[ignore = "takes a few minutes"]
fn long_sweep_of_the_kernels() {
    check(Chip::DesktopCpp, &of_fixed(), false, 5_000_000);
    check(Chip::DesktopCpp, &of_float(), true, 5_000_000);
}
