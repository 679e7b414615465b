// servo in fixed, tuned to settle in 0.5 s with a damping ratio of 1.
// Written by pendulo 0.1.0. To change a gain, tune again: only WORDS take effect.

use pendulo_core::control;
use pendulo_core::number;

/// Update it every 0.001 s.
///
/// From the target and the angle to the torque.
///
/// Each is a fraction of its range, in SI units. Inputs: 4.26719746681003, 4.26719746681003. Output: 34.3002001446178.
pub const CONTROLLER: control::PreparedController<control::Pid<false, true, false>, number::Fixed, 2, 1, 1> =
    match control::PreparedController::from_words(
        control::Pid::new(4.08192, 0.669234)
            .with_filter(0.005)
            .with_limit(34.3002001446178)
            .with_gravity_torque(1.22625),
        WORDS,
    ) {
        Ok(controller) => controller,
        Err(_) => panic!("WORDS are damaged or for another controller: tune again"),
    };

const WORDS: &[u64] = &[
    0xb6ff24de674bc8c6,
    0x0000555500003555,
    0x0000023400000208,
    0x00004db000003781,
    0x00001efb00002b77,
    0x0000000000000003,
    0x0000379200000049,
    0x0000004001ffffff,
    0x0000000000000000,
    0x0000000000000000,
    0x0000000000000000,
    0x0000000000000000,
    0x0000000000000000,
    0x0000000000000000,
    0x0000000000000000,
    0x0000000000000000,
    0x0000000000000000,
    0x4011119c367617ae,
    0x4011119c367617ae,
    0x3f50624dd2f1a9fc,
    0x0000051485cbbb7d,
    0x99966dda346489b1,
];
