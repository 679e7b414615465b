//! Exports the benchmark's equations as Rust and as C, and compiles the C for a Cortex-M0.

#[path = "../bench/src/block_list.rs"]
mod block_list;
#[path = "../link.rs"]
mod link;
#[path = "../checks/src/mimo_regulator.rs"]
mod mimo_regulator;
#[path = "../bench/src/problem.rs"]
#[allow(dead_code)] // The library's cases use the rest.
mod problem;
#[path = "../bench/src/recorded.rs"]
mod recorded;

use block_list::{BUTTERWORTH, filters, others};
use pendulo_compiler::{Error, Graph};
use pendulo_core::control::{Controller, Sample};
use pendulo_core::integrate::Method;
use pendulo_core::number::{Fixed, Range};
use pendulo_core::signal::{Arithmetic, Sum};
use pendulo_export::{Export, Exportable, prefix_for};
use pendulo_sim::Settings;
use problem::*;
use recorded::*;
use std::path::PathBuf;
use std::process::Command;

/// Each one's name in the benchmark, the function in `main.rs` that gives its inputs, and its export.
#[derive(Default)]
struct Cases(Vec<(&'static str, &'static str, Export)>);

fn ports(count: usize) -> Vec<String> {
    (0..count).map(|index| format!("i{index}")).collect()
}

impl Cases {
    fn model<N: Exportable>(
        &mut self,
        name: &'static str,
        graph: &Graph,
        method: Method,
        start: &[f64],
    ) -> Result<(), Error> {
        let names = ports(start.len());
        let ports = Vec::from_iter(names.iter().map(String::as_str).zip(start.iter().copied()));
        self.0.push((
            name,
            "force",
            Export::of_model::<N>(&prefix_for(name), graph, method, &ports)?,
        ));
        Ok(())
    }

    fn controller<N: Exportable, const I: usize, const O: usize, const M: usize, const S: usize>(
        &mut self,
        name: &'static str,
        controller: impl Controller<I, O, M, S>,
    ) -> Result<(), Error> {
        let (inputs, range) = match name.starts_with('p') {
            true => ("servo", Range::ANGLE),
            false => ("block", Range::within(1.0)),
        };
        let (graph, names) = (
            Graph::of_controller(&controller, STEP, [range; I])?,
            ports(I + O),
        );
        let ports = Vec::from_iter(names.iter().map(String::as_str));
        self.0.push((
            name,
            inputs,
            Export::of_controller::<N>(&prefix_for(name), &graph, &ports)?,
        ));
        Ok(())
    }

    fn text(&mut self, name: &'static str, text: &str, method: &str) -> Result<(), Error> {
        let settings = Settings::parse(text, "text", &[])?.with("numeric", "fixed")?;
        let mut export = Export::new(&prefix_for(name), "")?;
        export.add::<Fixed>(settings.with("method", method)?.part()?)?;
        self.0.push((name, "servo", export));
        Ok(())
    }
}

fn cases() -> Result<Cases, Error> {
    let mut cases = Cases::default();
    let pendulum = Graph::of_model(&PENDULUM, STEP, pendulum_ranges())?;
    for (method, in_fixed, in_f32) in [
        (Method::SemiImplicitEuler, "euler-fixed", "euler-f32"),
        (Method::Verlet, "verlet-fixed", "verlet-f32"),
        (Method::Rk4, "rk4-fixed", "rk4-f32"),
    ] {
        cases.model::<Fixed>(in_fixed, &pendulum, method, &[RELEASE, 0.0])?;
        cases.model::<f32>(in_f32, &pendulum, method, &[RELEASE, 0.0])?;
    }
    let text = include_str!("../bench/text/pendulum.toml");
    cases.text("text-verlet", text, "verlet")?;
    cases.text("text-rk4", text, "rk4")?;
    let cart_pole = Graph::of_model(&CART_POLE, STEP, cart_pole_ranges())?;
    cases.model::<Fixed>(
        "cart-pole-core",
        &cart_pole,
        Method::Rk4,
        &[0.0, 0.0, 1.0, 0.0, 0.0],
    )?;
    let lorenz = Graph::of_model(&Lorenz, STEP, lorenz_ranges())?;
    cases.model::<Fixed>(
        "program-lorenz-rk4-compiled",
        &lorenz,
        Method::Rk4,
        &[1.0; 3],
    )?;

    let all = (PID.with_target_weight(0.7).with_slew_limit(50.0)).with_feed_forward(0.05);
    macro_rules! controllers {
        ($($name:literal: $number:ty, $controller:expr;)*) => {$(
            cases.controller::<$number, _, _, _, _>($name, $controller)?;
        )*};
    }
    controllers! {
        "pd-fixed": Fixed, PD;
        "pd-fixed-wrapping": Fixed, PD.wrapping();
        "pd-f32": f32, PD;
        "pd-f32-wrapping": f32, PD.wrapping();
        "pid-fixed": Fixed, PID;
        "pid-fixed-wrapping": Fixed, PID.wrapping();
        "pid-fixed-all": Fixed, all;
        "pid-f32-all": f32, all;
    }
    cases.text("text-pid", include_str!("pid.toml"), "rk4")?;
    macro_rules! blocks {
        ($($name:literal: $number:ty, $inputs:literal, $cells:literal, $slots:literal,
            |$now:ident, $x:ident| $output:expr;)*) => {$({
            struct Block;

            impl Controller<$inputs, 1, $cells, $slots> for Block {
                fn limits(&self) -> [f64; 1] {
                    [BLOCK_LIMIT]
                }

                fn outputs<A: Arithmetic>(&self, $now: &mut Sample<A, $inputs, $cells>) -> [Sum<A>; 1] {
                    let $x = $now.input(0);
                    [$output.into()]
                }
            }
            controllers!($name: $number, Block;);
        })*};
    }
    filters!(blocks);
    others!(blocks);
    let regulator = mimo_regulator::regulator::<Fixed>(STEP);
    cases.controller::<Fixed, 3, _, _, _>("block-mimo-regulator", regulator)?;
    Ok(cases)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    link::main();
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    let (mut list, mut calls) = (String::new(), String::new());
    for (name, inputs, export) in cases()?.0 {
        let (module, it) = (prefix_for(name), &export.components()[0]);
        std::fs::write(out.join(format!("{module}.h")), export.c())?;
        std::fs::write(out.join(format!("{module}.rs")), export.rust())?;
        let (path, (owner, verb)) = (
            format!("{module}_{}", it.noun),
            match it.noun {
                "plant" => ("Plant", "step"),
                _ => ("Controller", "update"),
            },
        );
        calls += &format!(
            "#include \"{module}.h\"\nvoid {module}_first({path}_t *it) {{ {path}_init(it); }}\n\
             void {module}_next({path}_t *it) {{ {path}_{verb}(it); }}\n"
        );
        let fields = it
            .fields
            .iter()
            .map(|field| format!("({}, {:?}, {})", field.id, field.unit(), field.is_input()));
        let fields = Vec::from_iter(fields).join(", ");
        list += &format!(
            "{name:?}: {module}::{owner}::{verb}, {module}_first, {module}_next, {inputs}, [{fields}];\n"
        );
    }
    std::fs::write(out.join("cases.rs"), format!("cases! {{\n{list}}}\n"))?;
    std::fs::write(out.join("calls.c"), calls)?;
    let mut gcc = Command::new("arm-none-eabi-gcc");
    let options = "-O2 -mcpu=cortex-m0 -mthumb -ffreestanding -ffp-contract=off -c calls.c";
    let status = gcc.args(options.split(' ')).current_dir(&out).status();
    assert!(status.expect("arm-none-eabi-gcc is installed").success());
    println!(
        "cargo::rustc-link-arg-bins={}",
        out.join("calls.o").display()
    );
    Ok(())
}
