//! The header that keeps a sketch's time, and prints its log.

use super::template::{filled, in_si};
use crate::component::Component;
use crate::field::Role;
use crate::kernels::with_prefix;

const NO_FUSING: &str = "// A fused multiply-add would change the bits, and Arduino takes no compiler flags.\n\
    #if defined(__FP_FAST_FMAF) && !defined(__clang__)\n#pragma GCC optimize(\"fp-contract=off\")\n#endif\n\n";

pub(super) fn header(it: &Component, name: &str) -> String {
    let fields = Vec::from_iter(it.fields.iter().filter(|it| !it.port.is_time));
    let [mut sums, mut means, mut samples, mut prints, mut counts] = [const { String::new() }; 5];
    let mut titles = String::from("t (s)");
    for (index, field) in fields.iter().enumerate() {
        titles += &match field.port.unit {
            "" => format!(",{}", field.port.name),
            unit => format!(",{} ({unit})", field.port.name),
        };
        let value = in_si(it, field, "it", name);
        if field.role == Role::Output {
            sums += &format!("        next[{index}] += {value};\n");
            means += &format!("    row[{index}] /= samples, next[{index}] = 0;\n");
        } else {
            samples += &format!("    next[{index}] = {value};\n");
        }
        // Five digits of its range.
        let digits = field
            .limit()
            .map_or(6.0, |it| (4.0 - it.log10().floor()).clamp(0.0, 12.0));
        prints += &format!("    timer.write(',');\n    timer.print(row[{index}], {digits});\n");
    }
    for (word, place) in ["saturations", "faults"].into_iter().zip(1..) {
        let print = |id| {
            format!("    {name}_print_count(timer, F(\"# {word}: \"), it.{id}, &shown[{place}]);\n")
        };
        counts.extend(it.extra(word).map(print));
    }

    // `F` is a macro only before a bracket, and we use it.
    let capitals = fields
        .iter()
        .filter(|it| it.id != it.id.to_lowercase() && it.id != "F");
    let mut preamble = String::from_iter(capitals.map(|it| format!("#undef {}\n", it.id)));
    if !preamble.is_empty() {
        preamble = format!("// Arduino may have macros of these names.\n{preamble}\n");
    }
    preamble.extend(it.is_float.then_some(NO_FUSING));
    let period = (it.step * 1e9).round() as u64;
    filled(
        include_str!("../../arduino/loop.h.in"),
        it,
        name,
        &[
            ("preamble", &preamble),
            ("microseconds", &(period / 1000).to_string()),
            ("nanoseconds", &(period % 1000).to_string()),
            (
                "timer",
                &with_prefix(include_str!("../../arduino/timer.h"), name),
            ),
            ("columns", &fields.len().to_string()),
            ("titles", &in_flash(&titles)),
            ("sums", &sums),
            ("means", &means),
            ("samples", &samples),
            ("prints", &prints),
            ("counts", &counts),
        ],
    )
}

/// `text` as a C string. Octal escapes keep any byte from ending it.
fn in_flash(text: &str) -> String {
    let escaped = text.bytes().map(|byte| match byte {
        b'"' | b'\\' | b'?' | ..b' ' | 0x7f.. => format!("\\{byte:03o}"),
        _ => char::from(byte).into(),
    });
    format!("F(\"{}\")", String::from_iter(escaped))
}
