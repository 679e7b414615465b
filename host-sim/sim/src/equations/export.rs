//! A file's plant and controller, ready for export.

use super::{prepare, survey};
use crate::{Error, Numeric, Settings};
use pendulo_compiler::internal::Part;
use pendulo_core::integrate::Method;
use pendulo_core::number::Fixed;
use pendulo_equations::{Instance, Recorded};

/// What the number type covers, with the bits of a run.
pub(crate) fn covered_part(settings: &Settings) -> Result<Part, Error> {
    let instance = settings.instance()?;
    let recorded = match settings.numeric() {
        Numeric::Fixed => survey::recorded(&instance.system, settings)?.0,
        _ => prepare::covered(&instance, settings, None)?
            .ok_or_else(|| prepare::stateless(settings))?,
    };
    match &instance.system.outputs {
        None => part(&recorded, &instance, Some(method(settings)?), settings),
        Some(outputs) if outputs.is_empty() => Err(Error::Input(
            "the controller has no output. Name one in [controller], as in outputs = [\"drive\"]"
                .into(),
        )),
        Some(_) => part(
            &recorded,
            &instance.with(&settings.assumed(), &[])?,
            None,
            settings,
        ),
    }
}

/// With the substeps of a run. In `fixed`, it takes each output on the controller's own scale.
pub(crate) fn controlled_plant(settings: &Settings) -> Result<Part, Error> {
    let (mut instance, method, mut survey) = (settings.instance()?, method(settings)?, None);
    if settings.numeric() == Numeric::Fixed {
        let controller = survey::recorded(&instance.system, settings)?.0;
        for (name, mut range) in controller.output_ranges {
            // The plant may divide by one that keeps away from zero. The margin is for its rounding.
            match instance.output_limits(name) {
                Some([low, _]) if low > 0.0 => range.low = 0.999 * low,
                Some([_, high]) if high < 0.0 => range.high = 0.999 * high,
                _ => {}
            }
            instance.ranges.insert(name, range);
        }
        survey = Some(survey::of_controlled_plant(&instance, settings)?);
    }
    let in_steps = |substeps: u32| {
        let recorded =
            instance.plant(settings.number("dt") / f64::from(substeps), survey.as_ref())?;
        let mut part = part(&recorded, &instance, Some(method), settings)?;
        part.method = Some((method, substeps));
        Ok(part)
    };
    let substeps = prepare::plant_step(settings)?.1;
    // `fixed` may need a shorter step than the run's `f64` does.
    let most_halvings = if settings.is_stated("substep") { 0 } else { 6 };
    in_steps(substeps).or_else(|refusal| {
        (1..=most_halvings)
            .find_map(|it| in_steps(substeps << it).ok())
            .ok_or(refusal)
    })
}

fn method(settings: &Settings) -> Result<Method, Error> {
    // Export refuses the adaptive method, whatever its tolerance.
    settings.method(|_| {
        pendulo_core::integrate::Adaptive::in_units::<f64>(1.0, pendulo_core::Units::SI)
    })
}

fn part(
    recorded: &Recorded,
    instance: &Instance,
    method: Option<Method>,
    settings: &Settings,
) -> Result<Part, Error> {
    let explain = &|refusal| settings.refusal(refusal, "");
    match settings.numeric() {
        Numeric::Fixed => recorded.part::<Fixed>(instance, method, explain),
        _ => recorded.part::<f32>(instance, method, explain),
    }
}
