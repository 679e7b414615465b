//! A controller's conversions in C: from a sensor's counts, and to duty cycles and pulse widths.

use crate::code::{Body, Style, call};
use crate::component::Component;
use crate::field::{FULL, Field, Role};
use pendulo_message::text::brief;

/// The function that sets an input from a whole number, and the SI value of 1 in that number.
pub(crate) fn setter(it: &Component, input: &Field, prefix: &str) -> (String, f64) {
    // The scale is in the name, so a caller stops compiling if another export changes it.
    let (word, size) = match (
        input.port.count,
        input.ends().map_or(1.0, |[low, high]| high.max(-low)),
    ) {
        (Some(count), _) => ("counts", count),
        (_, ..0.01) => ("nano", 1e-9),
        (_, ..2e3) => ("micro", 1e-6),
        (_, ..2e6) => ("milli", 1e-3),
        _ => ("units", 1.0),
    };
    (
        format!("{}_set_{}_{word}", it.path(prefix), input.stem),
        size,
    )
}

/// An output's limits, unless they are only what a simulated run suggested.
pub(crate) fn limits(output: &Field) -> Option<[f64; 2]> {
    output.ends().filter(|_| !output.port.is_derived)
}

pub(crate) fn functions(it: &Component, style: &Style) -> String {
    let setters = it.with_role(Role::Input).map(|input| set(it, input, style));
    let outputs = it
        .with_role(Role::Output)
        .flat_map(|output| Some(drive(it, output, limits(output)?, style)));
    setters.chain(outputs).collect()
}

/// The whole part and the fraction, in 2⁻³², of a `factor`. The whole part wraps, as an angle does.
fn split(factor: f64, style: &Style) -> String {
    let parts = (factor % (2.0 * FULL) * 2.0 * FULL).round() as u64;
    format!("{}u, {}", parts >> 32, style.word(parts as u32))
}

fn with_unit(value: f64, field: &Field) -> String {
    format!("{} {}", brief(value), field.port.unit)
        .trim_end()
        .into()
}

fn set(it: &Component, input: &Field, style: &Style) -> String {
    let (mut body, (name, size)) = (Body::new(style, it.noun), setter(it, input, &style.prefix));
    let (factor, count) = (
        size / input.unit(),
        body.field(it.extra("saturations").unwrap_or_default()),
    );
    let value = if style.is_float {
        format!("(float)counts * {}", style.number((size as f32).to_bits()))
    } else if input.wraps() {
        call!(style, "angle_from_counts", "counts", split(factor, style))
    } else {
        // The margin is for a count that is at the very end of the range.
        let most = (FULL / factor * (1.0 + 1e-12)) as u32;
        call!(
            style,
            "from_counts",
            "counts",
            split(factor, style),
            format!("{most}u"),
            style.address(&count)
        )
    };
    body.set(&body.field(&input.id), &value);
    let mut about = format!(
        "Sets {} from counts of {}.",
        input.id,
        with_unit(size, input)
    );
    if input.port.unit == "rad" && !input.wraps() {
        about += " This angle does not wrap, so count its whole turns too.";
    }
    body.finish(
        &about,
        &format!(
            "static inline void {name}({}, int32_t counts)",
            it.pointer(&style.prefix)
        ),
    )
}

fn drive(it: &Component, output: &Field, [low, high]: [f64; 2], style: &Style) -> String {
    let (mut duty, mut pulse) = (Body::new(style, it.noun), Body::new(style, it.noun));
    let (value, limit) = (duty.field(&output.id), high.max(-low));
    let (share, width) = if style.is_float {
        let [low, high, limit] = [low, high, limit].map(|it| style.number((it as f32).to_bits()));
        (
            call!(style, "share", value, limit, "top"),
            call!(style, "between", value, low, high, "shortest", "longest"),
        )
    } else {
        let [low, high] =
            [low, high].map(|it| (it / output.unit()).round().clamp(1.0 - FULL, FULL - 1.0));
        let [first, last] = [low, high].map(|it| style.number(it as i32 as u32));
        let factor = split(FULL / 2.0 / (high - low).max(1.0), style);
        (
            call!(style, "share", value, "top"),
            call!(
                style, "between", value, first, last, factor, "shortest", "longest"
            ),
        )
    };
    duty.line(&format!("return {share};"));
    pulse.line(&format!("return {width};"));
    let head = |word, parameters| {
        let (path, pointer) = (it.path(&style.prefix), it.pointer(&style.prefix));
        format!(
            "static inline int32_t {path}_{}_{word}(const {pointer}, {parameters})",
            output.stem
        )
    };
    let [low, high, limit] = [low, high, limit].map(|it| with_unit(it, output));
    let id = &output.id;
    duty.finish(
        &format!("A duty cycle with the sign of {id}, which is top at {limit}."),
        &head("duty", "int32_t top"),
    ) + &pulse.finish(
        &format!("A pulse width, from shortest when {id} is {low} to longest at {high}."),
        &head("pulse_width", "int32_t shortest, int32_t longest"),
    )
}
