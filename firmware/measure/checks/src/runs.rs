//! Runs one case with every integrator, and digests every state on the way.

use core::fmt;
use core::hash::{Hash, Hasher};
use core::hint::black_box;
use fnv::FnvHasher;
use pendulo_core::Error;
use pendulo_core::control::{Controller, Memory, Profile};
use pendulo_core::integrate::{
    Adaptive, Euler, FirstOrder, ImplicitEuler, Method, Midpoint, Rk4, SemiImplicitEuler, State,
    Status, Verlet,
};
use pendulo_core::model::{Model, PreparedModel};
use pendulo_core::number::{Number, Range, Real};

pub const STEPS: u32 = 150;

pub type Report<'a> = &'a mut dyn FnMut(&'static str, Method, Digest);

/// Positions and velocities, in SI units.
pub struct Start<const AXES: usize>(pub [f64; AXES], pub [f64; AXES]);

/// A hash of a run, and whether the run reached the corners that its case is for.
#[derive(Default)]
pub struct Digest {
    hasher: FnvHasher,
    saturated: bool,
    subnormal: bool,
}

impl Digest {
    pub fn add<N: Number, const AXES: usize>(&mut self, state: &State<N, AXES>, status: Status) {
        state.hash(&mut self.hasher);
        self.hasher.write_u8((status == Status::Converged).into());
        self.saturated = state.saturations() > 0;
        for number in state.position().into_iter().chain(state.velocity()) {
            // Subnormal as an `f64`, or as an `f32` if that holds it exactly.
            let value = Range::within(1.0).decode(number);
            self.subnormal |= value.is_subnormal()
                || ((value as f32).is_subnormal() && f64::from(value as f32) == value);
        }
    }

    /// For a part that has no `State`.
    pub fn add_number<N: Number>(&mut self, number: N) {
        self.add(&State::at_rest([number]), Status::Converged);
    }

    /// Preparing must give the same bits everywhere too.
    pub fn of_words(words: impl Iterator<Item = u64>) -> Self {
        let mut digest = Self::default();
        for word in words {
            digest.hasher.write(&word.to_le_bytes());
        }
        digest
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.hasher.finish())?;
        f.write_str(if self.saturated { " saturated" } else { "" })?;
        f.write_str(if self.subnormal { " subnormal" } else { "" })
    }
}

/// All seven. `adaptive` makes the last, with the finest tolerance that the number type takes.
pub fn methods(
    adaptive: impl Fn(f64) -> Result<Adaptive, Error>,
) -> Result<impl Iterator<Item = Method>, Error> {
    let adaptive = (adaptive(1e-10).or_else(|_| adaptive(1e-6)))
        .or_else(|_| adaptive(1e-4))
        .or_else(|_| adaptive(0.02))?;
    let adaptive = Method::Adaptive(adaptive.with_most_substeps(4));
    Ok((Method::FIXED_STEP.iter().copied().chain([adaptive])).map(black_box))
}

/// Runs cases, and reports each. With `STATIC` it names each integrator as a type, as firmware does,
/// so that the equation is inlined in it. Without, it goes through [`Method`], which has one copy
/// of them for all models, and is far quicker to compile.
pub struct Runs<'a, const STATIC: bool> {
    /// In s.
    pub step: f64,
    pub report: Report<'a>,
}

fn step_by<const STATIC: bool, M, N, const AXES: usize, const INPUTS: usize, const SLOTS: usize>(
    model: &PreparedModel<M, N, AXES, INPUTS, SLOTS>,
    method: Method,
    state: &mut State<N, AXES>,
    inputs: [N; INPUTS],
) -> Status
where
    M: Model<AXES, INPUTS, SLOTS>,
    N: Number,
{
    if !STATIC {
        return model.step(method, state, inputs);
    }
    match method {
        Method::Euler => model.step(Euler, state, inputs),
        Method::SemiImplicitEuler => model.step(SemiImplicitEuler, state, inputs),
        Method::Midpoint => model.step(Midpoint, state, inputs),
        Method::Verlet => model.step(Verlet, state, inputs),
        Method::Rk4 => model.step(Rk4, state, inputs),
        Method::Adaptive(adaptive) => return model.step(adaptive, state, inputs),
        _ => return model.step(ImplicitEuler, state, inputs),
    }
    Status::Converged
}

impl<const STATIC: bool> Runs<'_, STATIC> {
    /// The model with each input held at 0.5.
    pub fn free<M, N, const AXES: usize, const INPUTS: usize, const SLOTS: usize>(
        &mut self,
        case: &'static str,
        model: &PreparedModel<M, N, AXES, INPUTS, SLOTS>,
        start: Start<AXES>,
    ) -> Result<(), Error>
    where
        M: Model<AXES, INPUTS, SLOTS>,
        N: Number,
    {
        let (model, Start(position, velocity)) = black_box((model, start));
        let inputs = model
            .input_ranges()
            .map(|range| range.encode_saturating(0.5));
        for method in methods(|tolerance| model.adaptive(tolerance))? {
            let mut state = black_box(model.state(position, velocity)?);
            let mut digest = Digest::of_words(model.words());
            for _ in 0..STEPS {
                let status = step_by::<STATIC, _, _, _, _, _>(model, method, &mut state, inputs);
                digest.add(&state, status);
            }
            (self.report)(case, method, digest);
        }
        Ok(())
    }

    /// The plant under `controller`, with a change of target and a blow on the way.
    ///
    /// The target comes through a profile. It is the first input of a controller that has several, and
    /// every other input is the position.
    pub fn controlled<N: Number, const INPUTS: usize, const MEMORY: usize, const SLOTS: usize>(
        &mut self,
        case: &'static str,
        plant: &PreparedModel<impl Model<1, 1>, N, 1, 1>,
        controller: impl Controller<INPUTS, 1, MEMORY, SLOTS>,
        range: Range,
    ) -> Result<(), Error> {
        let controller = controller.prepare::<N>(self.step, [range; INPUTS])?;
        let profile = Profile::<N>::new(black_box(8.0), 40.0, self.step, range)?;
        let (plant, controller) = black_box((plant, &controller));
        let targets: [N; 2] = [range.encode("target", 2.9)?, range.encode("target", -2.9)?];
        let blow = plant.velocity_ranges()[0].encode("blow", 3.0)?;
        for method in methods(|tolerance| plant.adaptive(tolerance))? {
            let (mut state, mut memory) = black_box((State::at_rest([N::ZERO]), Memory::new()));
            let mut progress = profile.start(N::ZERO);
            let mut digest = Digest::of_words(plant.words().chain(controller.words()));
            for tick in 0..STEPS {
                let target = profile.update(&mut progress, targets[usize::from(tick > STEPS / 2)]);
                let mut inputs = [state.position()[0]; INPUTS];
                if let [first, _, ..] = &mut inputs[..] {
                    *first = target.position;
                }
                let outputs = if tick == STEPS / 3 {
                    state.add_velocity([blow]);
                    controller.take_over(&mut memory, inputs, N::ZERO)
                } else {
                    controller.update(&mut memory, inputs)
                };
                let status = step_by::<STATIC, _, _, _, _, _>(plant, method, &mut state, outputs);
                memory.hash(&mut digest.hasher);
                digest.add(&state, status);
            }
            (self.report)(case, method, digest);
        }
        Ok(())
    }

    /// A first-order equation that uses every operation of a `Real`.
    pub fn ordinary<T: Real>(
        &mut self,
        case: &'static str,
        growth: f64,
        start: f64,
    ) -> Result<(), Error> {
        let [growth, start, two] = black_box([growth, start, 2.0]).map(T::from_f64);
        let equation = FirstOrder::new(self.step, |time, [y, z]: [T; 2]| {
            let wobble = (T::from_f64(time) + y).sin().atan2(two + z.cos());
            [
                growth * y * (two + y.abs()),
                wobble / (two + z * z).sqrt() - z,
            ]
        })?;
        for method in methods(|tolerance| equation.adaptive(tolerance))? {
            let mut state = black_box(equation.state([start, -two]));
            let mut digest = Digest::default();
            for _ in 0..STEPS {
                let status = black_box(&equation).step(method, &mut state);
                digest.add(&state, status);
            }
            (self.report)(case, method, digest);
        }
        Ok(())
    }
}
