//! How the survey's systems are written. The chip counts them, and the desktop records them.

use pendulo_core::control::Controller;
use pendulo_core::model::{Model, Ranges};
use pendulo_core::number::Range;

/// In s. With 300 steps, a model goes through a few swings.
pub const MODEL_STEP: f64 = 0.01;
/// In s.
pub const CONTROL_STEP: f64 = 0.001;

/// Takes each system in turn. `A`, `I`, `M` and `S` count its axes, inputs, cells and slots.
pub trait Visitor {
    /// It goes by RK4 alone unless `EVERY_METHOD`, since each method is more code to compile.
    fn model<const EVERY_METHOD: bool, const A: usize, const I: usize, const S: usize>(
        &mut self,
        name: &'static str,
        model: impl Model<A, I, S> + Copy,
        start: [f64; A],
        ranges: Ranges<A, I>,
    );

    fn controller<const I: usize, const O: usize, const M: usize, const S: usize>(
        &mut self,
        name: &'static str,
        controller: impl Controller<I, O, M, S> + Copy,
        input: Range,
    );
}

/// Each has its axes with their starts, its inputs and its slots. Positions are within ±4 unless it
/// says, velocities within ±12, and inputs within ±1.
macro_rules! models {
    ($visitor:ident, every_method: $every:literal; $($name:literal: [$($axis:ident $start:literal),*],
        $inputs:literal, $slots:literal, $(timed: $timed:literal,)? $(dry: $dry:expr,)?
        $(within: $within:expr,)? |$now:ident| $rates:expr;)*) => {$({
        use pendulo_core::model::{Axis, Model, Motion, Ranges};
        use pendulo_core::number::Range;
        use pendulo_core::signal::{Arithmetic, Sum};

        const AXES: usize = [$($start),*].len();
        #[derive(Clone, Copy)]
        struct System;

        impl Model<AXES, $inputs, $slots> for System {
            const AXES: [Axis; AXES] = [$(Axis::$axis),*];
            $(const TIMED: bool = $timed;)?
            $(fn dry_friction(&self) -> Option<[f64; AXES]> { Some($dry) })?

            #[inline]
            fn acceleration<A: Arithmetic>(&self, $now: &Motion<A, AXES, $inputs>) -> [Sum<A>; AXES] {
                $rates
            }
        }
        let within = [$($within,)? [Range::within(4.0); AXES]][0];
        let ranges = Ranges::new().with_position_ranges(within).with_velocity([12.0; AXES]);
        let ranges = ranges.with_input([1.0; $inputs]);
        $visitor.model::<$every, _, _, _>($name, System, [$($start),*], ranges);
    })*};
}

/// Each has its inputs, its cells and its slots, and one output within ±4. The inputs are within
/// ±1, and `x` is the first.
macro_rules! controllers {
    ($visitor:ident; $($name:literal: $inputs:literal, $cells:literal, $slots:literal,
        |$now:ident, $x:ident| $output:expr;)*) => {$({
        use pendulo_core::control::{Controller, Sample};
        use pendulo_core::signal::{Arithmetic, Sum};

        #[derive(Clone, Copy)]
        struct System;

        impl Controller<$inputs, 1, $cells, $slots> for System {
            fn limits(&self) -> [f64; 1] {
                [4.0]
            }

            #[inline]
            fn outputs<A: Arithmetic>(&self, $now: &mut Sample<A, $inputs, $cells>) -> [Sum<A>; 1] {
                let $x = $now.input(0);
                [$output.into()]
            }
        }
        $visitor.controller($name, System, pendulo_core::number::Range::within(1.0));
    })*};
}

/// An array of rates, written out as an equation file's are.
macro_rules! each {
    ($i:ident in $($index:literal)* => $rate:expr) => {
        [$({ let $i = $index; $rate }),*]
    };
}
pub(crate) use {controllers, each, models};
