//! The blocks and functions: each one's number type, inputs, cells, slots and output. The tests of
//! `pendulo compare` record the same list.

/// SciPy's `butter(2, 20, fs=1000, output="sos")`.
pub const BUTTERWORTH: [f64; 6] = [
    0.003621681514928642,
    0.007243363029857284,
    0.003621681514928642,
    1.0,
    -1.8226949251963083,
    0.8371816512560227,
];

macro_rules! filters {
    ($cases:ident) => {
        $cases! {
            "block-none": Fixed, 1, 0, 16, |now, x| x;
            "block-low-pass": Fixed, 1, 2, 16, |now, x| now.low_pass(x, 50.0);
            "block-lead-lag": Fixed, 1, 2, 16, |now, x| now.lead_lag(x, 20.0, 60.0);
            "block-notch": Fixed, 1, 4, 16, |now, x| now.notch(x, 200.0, 2.0);
            "block-biquad": Fixed, 1, 4, 16, |now, x| now.biquad(x, BUTTERWORTH);
            "block-biquad-f32": f32, 1, 4, 16, |now, x| now.biquad(x, BUTTERWORTH);
        }
    };
}

macro_rules! others {
    ($cases:ident) => {
        $cases! {
            "block-complementary": Fixed, 2, 2, 16,
                |now, x| now.complementary(x.radians(), now.input(1), 0.5).signal();
            "block-integral": Fixed, 1, 2, 16, |now, x| now.integral(x, -0.05, 0.2);
            "block-slew": Fixed, 1, 2, 16, |now, x| now.slew(x, 10.0);
            "block-delay": Fixed, 1, 4, 16, |now, x| now.delay(x, 4);
            "block-profile": Fixed, 1, 4, 40, |now, x| now.profile(x, 2.0, 30.0)[0];
            "block-pid": Fixed, 2, 4, 16,
                |now, x| now.pid(&PD.with_integral(5.0).with_limits(0.0, 1.0), [x, now.input(1)]);
            "function-exp": Fixed, 1, 0, 16, |now, x| x.exp();
            "function-ln": Fixed, 1, 0, 16, |now, x| (x + 1.5).ln();
            "function-tanh": Fixed, 1, 0, 16, |now, x| x.tanh();
            "function-tan": Fixed, 1, 0, 16, |now, x| x.tan();
            "function-sign": Fixed, 1, 0, 16, |now, x| x.sign();
            "function-max": Fixed, 2, 0, 16, |now, x| x.max(now.input(1));
            "function-clamp-between": Fixed, 2, 0, 16, |now, x| x.clamp_between(-0.5, now.input(1));
            "function-if-positive": Fixed, 2, 0, 16, |now, x| x.if_positive(now.input(1), 0.5);
            "function-cube": Fixed, 1, 0, 16, |now, x| x.powi(3);
            "function-table-of-4": Fixed, 1, 0, 32,
                |now, x| x.table(&[-0.8, -0.1, 0.2, 0.9], &[-1.0, -0.5, 1.0, 0.7]);
        }
    };
}
pub(crate) use {filters, others};
