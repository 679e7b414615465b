//! Starts a system in the number type that its settings name.

use super::running::Running;
use super::{prepare, survey};
use crate::scenario::any_q::{self, AnyQ};
use crate::{Error, Numeric, Settings, Started};
use pendulo_core::number::{Fixed, MicroF32, Number};
use pendulo_equations::System;
use std::sync::Arc;

pub(super) fn start(system: &Arc<System>, settings: &Settings) -> Started {
    if prepare::columns(system, settings).is_empty() {
        let cause = "nothing here changes in time. Give a derivative, as in x' = -x";
        return Err(Error::Input(cause.into()));
    }
    match settings.numeric() {
        Numeric::F64 => unscaled::<f64>(system, settings),
        Numeric::F32 => unscaled::<f32>(system, settings),
        Numeric::MicroF32 => unscaled::<MicroF32>(system, settings),
        Numeric::Fixed => survey::start(system, settings),
        Numeric::Q(format) => any_q::start(format, &|it| unscaled::<AnyQ>(system, it), settings),
    }
}

fn unscaled<N: Number + 'static>(system: &Arc<System>, settings: &Settings) -> Started {
    let instance = prepare::instance(system, settings)?;
    let covered = match prepare::covered(&instance, settings, None)? {
        None if settings.numeric() != Numeric::F64 => return Err(prepare::stateless(settings)),
        covered => covered,
    };
    let running = Running::new::<N>(instance, covered.as_ref(), false, settings)?;
    Ok(Box::new(running))
}

/// The program that the number type covers, as a chip would have it.
pub(super) fn words(system: &Arc<System>, settings: &Settings) -> Result<Vec<u64>, Error> {
    let explain = &|refusal| settings.refusal(refusal, "");
    let unscaled = || {
        prepare::covered(&prepare::instance(system, settings)?, settings, None)?
            .ok_or_else(|| prepare::stateless(settings))
    };
    match settings.numeric() {
        Numeric::F64 => unscaled()?.program::<f64>(explain),
        Numeric::F32 => unscaled()?.program::<f32>(explain),
        Numeric::MicroF32 => unscaled()?.program::<MicroF32>(explain),
        Numeric::Fixed => survey::recorded(system, settings)?
            .0
            .program::<Fixed>(explain),
        Numeric::Q(format) => any_q::under(format, || unscaled()?.program::<AnyQ>(explain)),
    }
}
