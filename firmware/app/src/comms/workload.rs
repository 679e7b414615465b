//! The one large thing that the link's side holds at a time.

use crate::Supervisor;
use crate::control::laws::AnyLaw;
#[cfg(feature = "systems")]
use crate::control::system::{ProgramLaw, System};
use crate::demos::{DemoConfig, DemoState, Play};
use pendulo_core::number::Fixed;
use pendulo_link::{Fault, Refusal, Stepped};
use rtic_core::Mutex;

/// A controller that the desktop steps, or the board's LED show. Each is loaded where it will stay.
#[allow(clippy::large_enum_variant)] // There is no heap.
pub(crate) enum Workload<P> {
    Idle,
    Fixed(Option<AnyLaw<Fixed>>),
    Float(Option<AnyLaw<f32>>),
    Demo(Option<P>),
    #[cfg(feature = "systems")]
    FixedProgram(Option<ProgramLaw<Fixed>>),
    #[cfg(feature = "systems")]
    FloatProgram(Option<ProgramLaw<f32>>),
    /// The board's own, with other parameters.
    #[cfg(feature = "systems")]
    System(System),
}

#[cfg(feature = "systems")]
impl<P> Workload<P> {
    /// In `Fixed`, or else in `f32` if it `may_float`.
    pub(crate) fn load_program(&mut self, words: &[u64], may_float: bool) -> Result<(), Refusal> {
        *self = Self::FixedProgram(None);
        if let Self::FixedProgram(place) = self
            && ProgramLaw::load(place, words).is_ok()
        {
            return Ok(());
        }
        *self = Self::FloatProgram(None);
        match self {
            Self::FloatProgram(place) if may_float => ProgramLaw::load(place, words).ok(),
            _ => None,
        }
        .ok_or(Refusal::BadWords)
    }

    pub(crate) fn load_system(&mut self, config: &[u8]) -> Result<&mut System, Refusal> {
        crate::stack::apart(|| *self = Self::System(System::default()));
        let Self::System(system) = self else {
            return Err(Refusal::BadWords);
        };
        system.load(config).ok_or(Refusal::BadWords)?;
        Ok(system)
    }
}

impl<P: Play> Workload<P> {
    pub(crate) fn load_fixed(
        &mut self,
        kind: &str,
        words: &[u64],
    ) -> Result<&AnyLaw<Fixed>, Refusal> {
        *self = Self::Fixed(None);
        let Self::Fixed(place) = self else {
            return Err(Refusal::BadWords);
        };
        AnyLaw::load(place, kind, words)?;
        place.as_ref().ok_or(Refusal::BadWords)
    }

    pub(crate) fn load_float(&mut self, kind: &str, words: &[u64]) -> Result<(), Refusal> {
        *self = Self::Float(None);
        let Self::Float(place) = self else {
            return Err(Refusal::BadWords);
        };
        AnyLaw::load(place, kind, words)
    }

    pub(crate) fn step_law(&mut self, inputs: &[i32]) -> Result<Stepped, Refusal> {
        match self {
            Self::Fixed(Some(law)) => law.step(inputs),
            Self::Float(Some(law)) => law.step(inputs),
            #[cfg(feature = "systems")]
            Self::FixedProgram(Some(law)) => law.step(inputs),
            #[cfg(feature = "systems")]
            Self::FloatProgram(Some(law)) => law.step(inputs),
            _ => Err(Refusal::NotBegun),
        }
    }

    /// Starts the show if it is not here or has ended, or takes a step if one is due. It says whether it
    /// did either.
    pub(crate) fn play(
        &mut self,
        config: &DemoConfig<'_>,
        supervisor: &mut impl Mutex<T = Supervisor>,
    ) -> bool {
        if let Self::Demo(Some(player)) = self
            && !player.has_ended()
        {
            let Some(is_kicked) = with_demo(supervisor, DemoState::take_step).flatten() else {
                return false;
            };
            player.step(is_kicked);
        } else if with_demo(supervisor, |_| ()).is_none() {
            return false;
        } else {
            *self = Self::Demo(None);
            if let Self::Demo(place) = self
                && P::load(place, config).is_err()
            {
                supervisor.lock(|supervisor| supervisor.trip(Fault::BadScenario));
            }
            with_demo(supervisor, DemoState::open);
        }
        if let Self::Demo(Some(player)) = self {
            let (frame, angle, saturations) =
                (player.frame(), player.angle(), player.saturations());
            with_demo(supervisor, |demo| demo.present(frame, angle, saturations));
        }
        true
    }
}

/// `None` unless a show is running.
fn with_demo<R>(
    supervisor: &mut impl Mutex<T = Supervisor>,
    work: impl FnOnce(&mut DemoState) -> R,
) -> Option<R> {
    supervisor.lock(|supervisor| supervisor.running_demo().map(work))
}
