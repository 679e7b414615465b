//! An Arduino sketch: the user's own file, and the two headers that it includes.

use crate::component::Component;
use crate::field::{Field, Role};
use crate::kernels::with_prefix;
use crate::names::harmless;
use crate::{Export, c, helpers};
use pendulo_core::exported::mix_word;
use pendulo_message::Error;
use pendulo_message::text::brief;

const TIMER: &str = include_str!("../arduino/timer.h");
/// In s. `micros` wraps in 71 minutes, and counts in fours on an Uno.
const PERIODS: std::ops::RangeInclusive<f64> = 2e-5..=1000.0;
/// Starts the last line of the user's file.
const SEAL: &str = "// Export replaces this file only while it is as written: ";

/// The files of a sketch's folder.
pub struct Sketch {
    /// The `.ino` file, which takes the folder's name.
    pub main: String,
    /// The name and the text of each.
    pub headers: [(String, String); 2],
}

impl Sketch {
    /// Whether this is a `.ino` file that export wrote and nobody has changed.
    pub fn is_unedited(main: &[u8]) -> bool {
        let main = String::from_utf8_lossy(main);
        main.rsplit_once(SEAL)
            .is_some_and(|(text, _)| sealed(text) == main)
    }
}

fn sealed(text: &str) -> String {
    format!(
        "{text}{SEAL}{:08x}\n",
        text.bytes().map(u32::from).fold(0, mix_word)
    )
}

pub(crate) fn sketch(export: &Export) -> Result<Sketch, Error> {
    let (name, last) = (
        &export.name,
        &export.components[export.components.len() - 1..],
    );
    if !PERIODS.contains(&last[0].step) {
        let cause = format!(
            "a sketch's dt must be from 20 µs to 1,000 s, but is {} s",
            brief(last[0].step)
        );
        return Err(Error::Input(cause));
    }
    Ok(Sketch {
        main: sealed(&main(export, &last[0])),
        headers: [
            (format!("{name}.h"), c::header(export, last)),
            (format!("{name}_loop.h"), timer_and_log(export, &last[0])),
        ],
    })
}

/// `text` as a C string. Octal escapes keep any byte from ending it.
fn string(text: &str) -> String {
    let escaped = text.bytes().map(|byte| match byte {
        b'"' | b'\\' | b'?' | ..b' ' | 0x7f.. => format!("\\{byte:03o}"),
        _ => char::from(byte).into(),
    });
    format!("F(\"{}\")", String::from_iter(escaped))
}

/// A field of `owner` in SI units.
fn in_si(it: &Component, field: &Field, owner: &str, prefix: &str) -> String {
    let value = format!("{owner}.{} * {}", field.id, it.unit_macro(prefix, field));
    match it.extra(&format!("{}_turns", field.stem)) {
        Some(turns) => format!("{value} + {owner}.{turns} * TWO_PI"),
        None => value,
    }
}

fn is_clock(input: &Field) -> bool {
    input.port.name == "t" && input.port.count.is_some()
}

fn timer_and_log(export: &Export, it: &Component) -> String {
    let (name, upper, path) = (
        &export.name,
        export.name.to_uppercase(),
        it.path(&export.name),
    );
    let nanoseconds = (it.step * 1e9).round() as u64;
    let (mut undefined, mut titles, mut values, mut prints) = (
        String::new(),
        String::from("t (s)"),
        String::new(),
        String::new(),
    );
    for (index, field) in it.fields.iter().filter(|it| !is_clock(it)).enumerate() {
        if field
            .id
            .contains(|letter: char| letter.is_ascii_uppercase())
            && field.id != "F"
        {
            undefined += &format!("#undef {}\n", field.id);
        }
        titles += &match field.port.unit {
            "" => format!(",{}", field.port.name),
            unit => format!(",{} ({unit})", field.port.name),
        };
        values += &format!("        (float)({}),\n", in_si(it, field, "it", name));
        // Five digits of its range.
        let digits = field
            .ends()
            .map_or(6.0, |[low, high]| 4.0 - high.max(-low).log10().floor());
        prints += &format!(
            "    timer.write(',');\n    timer.print(row[{index}], {});\n",
            digits.clamp(0.0, 12.0)
        );
    }
    if !undefined.is_empty() {
        undefined = format!("// Arduino may have macros of these names.\n{undefined}\n");
    }
    let counts = ["saturations", "faults"]
        .into_iter()
        .flat_map(|word| Some((word, format!("it.{}", it.extra(word)?))));
    let counts = Vec::from_iter(counts.chain([("missed ticks", "timer.missed".into())]));
    let reports = counts.iter().enumerate().map(|(index, (label, count))| {
        format!("    {name}_print_count(timer, F(\"# {label}: \"), {count}, &shown[{index}]);\n")
    });
    format!(
        "// The loop's timer and its log. Written by pendulo, and replaced at each export.\n\n\
         #pragma once\n\n#include <Arduino.h>\n\n{undefined}#include \"{name}.h\"\n\n\
         // The period, in whole microseconds and the nanoseconds beyond those.\n\
         #define {upper}_PERIOD_US {}ul\n#define {upper}_PERIOD_NS {}\n\n{}\n\
         // Runs the ticks while it prints one of them as a row of CSV. The first call prints the titles.\n\
         static inline void {name}_run_and_log({name}_timer_t &timer, const {path}_t &it) {{\n    \
             static uint32_t shown[{}];\n    \
             if (timer.ticks == 0) timer.println({});\n    \
             const uint32_t seconds = timer.seconds, nanoseconds = timer.nanoseconds;\n    \
             timer.run();\n    \
             const float row[] = {{\n{values}    }};\n    \
             {name}_print_time(timer, seconds, nanoseconds);\n{prints}    timer.println();\n{}}}\n",
        nanoseconds / 1000,
        nanoseconds % 1000,
        with_prefix(TIMER, name),
        counts.len(),
        string(&titles),
        String::from_iter(reports),
    )
}

/// Lines to put in the marked places: for the pins, the inputs and the outputs.
fn examples(it: &Component, prefix: &str) -> [String; 3] {
    let (noun, path, mut lines) = (it.noun, it.path(prefix), [const { String::new() }; 3]);
    for (index, input) in it
        .with_role(Role::Input)
        .filter(|it| !is_clock(it))
        .enumerate()
    {
        let (setter, size) = helpers::setter(it, input, prefix);
        lines[1] += &format!("    // {}: {}\n", input.id, harmless(&input.about()));
        lines[1] += &match (it.part.method, input.port.count) {
            (Some(_), _) => format!(
                "    // {noun}.{} = {} / {};\n",
                input.id,
                brief(input.port.value),
                it.unit_macro(prefix, input)
            ),
            (_, Some(_)) => format!(
                "    // {setter}(&{noun}, analogRead(A{}) - 512);\n",
                index % 6
            ),
            _ => format!(
                "    // {setter}(&{noun}, {});\n",
                (input.port.value / size).round() as i32
            ),
        };
    }
    for (index, output) in it
        .fields
        .iter()
        .filter(|it| it.role != Role::Input)
        .enumerate()
    {
        let (stem, (speed, direction)) =
            (&output.stem, [(9, 8), (10, 7), (5, 4), (6, 2)][index % 4]);
        lines[2] += &format!("    // {}: {}\n", output.id, harmless(&output.about()));
        if output.role != Role::Output || helpers::limits(output).is_none() {
            lines[2] += &format!(
                "    // In SI units it is {}.\n",
                in_si(it, output, noun, prefix)
            );
            continue;
        }
        lines[0] += &format!("    // pinMode({direction}, OUTPUT);\n");
        lines[2] += &format!(
            "    // const int32_t {stem}_duty = {path}_{stem}_duty(&{noun}, 255);\n    \
             // digitalWrite({direction}, {stem}_duty < 0);\n    // analogWrite({speed}, labs({stem}_duty));\n    \
             // For a hobby servo, the microseconds are {path}_{stem}_pulse_width(&{noun}, 1000, 2000).\n"
        );
    }
    lines
}

fn main(export: &Export, it: &Component) -> String {
    let (name, noun, verb, path) = (&export.name, it.noun, it.verb(), it.path(&export.name));
    let [pins, sensors, actuators] = examples(it, name);
    let clock = it.with_role(Role::Input).find(|it| is_clock(it));
    let clock = clock.map_or(String::new(), |input| {
        format!(
            "    {}(&{noun}, timer.ticks);\n",
            helpers::setter(it, input, name).0
        )
    });
    format!(
        "\
// Runs the {noun} of {name}.h every {} s, and prints its values as CSV, which `pendulo fit` reads.
// This file is yours. Until you fill in the three marked places, it reads no pin and drives none.

#include \"{name}_loop.h\"

const uint32_t BAUD = 115200;

{path}_t {noun};

void set_up_pins() {{
    // ======== YOUR PINS GO HERE ========
{pins}}}

void read_sensors() {{
    // ======== YOUR SENSOR GOES HERE ========
{sensors}}}

void drive_actuators() {{
    // ======== YOUR ACTUATOR GOES HERE ========
{actuators}}}

void tick();
{name}_timer_t timer(tick);

// All of this must fit in one period.
void tick() {{
{clock}    read_sensors();
    {path}_{verb}(&{noun});
    drive_actuators();
}}

void setup() {{
    set_up_pins();
    Serial.begin(BAUD);
    while ({name}_self_test() != 0) {{
        Serial.println(F(\"# The self-test failed: this build does not give the desktop's bits.\"));
        delay(1000);
    }}
    {path}_init(&{noun});
    timer.start(BAUD);
}}

// Anything slow here would delay a tick.
void loop() {{
    {name}_run_and_log(timer, {noun});
}}

",
        brief(it.step)
    )
}
