//! The benchmark's rows that are one model or one controller, recorded.

#[path = "../../../../../../firmware/measure/bench/src/block_list.rs"]
mod block_list;
#[path = "../../../../../../firmware/measure/checks/src/mimo_regulator.rs"]
mod mimo_regulator;
#[path = "../../../../../../firmware/measure/peers/src/work.rs"]
#[allow(dead_code)] // The peers use the rest.
mod peers;
#[path = "../../../../../../firmware/measure/bench/src/recorded.rs"]
mod recorded;

use super::Case;
use super::problem::{self, *};
use super::survey::system::{Visitor, controllers, models};
use block_list::{BUTTERWORTH, filters, others};
use pendulo_compiler::Graph;
use pendulo_core::control::{Observer, Regulator, StateFeedback};
use pendulo_core::model::{CartPole, Pendulum};
use pendulo_core::number::{Fixed, Range};
use recorded::*;
use std::collections::BTreeMap;

const BASELINE: &str = include_str!("../../../../../../firmware/measure/baseline.json");

/// Each of these runs in `fixed` on the M0, and in `f32` on the M4F.
fn beside_peers() -> Vec<(&'static str, Graph)> {
    let mut graphs = Vec::new();
    models! { graphs, every_method: false;
        "double-pendulum-core": [Rotary 2.0, Rotary 1.0], 0, 16, |now| {
            let (a, b, u, v) = (now.angle(0), now.angle(1), now.velocity(0), now.velocity(1));
            let (sin, cos) = ((a - b).sin(), (a - b).cos());
            let lower = (sin * u * u - peers::GRAVITY * b.sin()).signal();
            let upper = -3.0 * peers::GRAVITY * a.sin() - sin * v * v - cos * lower;
            let first = upper / (3.0 - cos * cos);
            [first.into(), lower - cos * first]
        };
    }
    use peers::{cart_pole::*, regulator::*};
    let cart = CartPole::new(CART_MASS, Pendulum::rod(ROD_MASS, ROD_LENGTH));
    let cart = cart.with_damping(CART_DAMPING, ROD_DAMPING);
    graphs.model::<false, _, _, _>("cart-pole-core", cart, [0.0; 2], cart_pole_ranges());
    let observer = Observer::new(TRANSITION, DRIVE, CORRECTION, STATE_LIMITS);
    let feedback = StateFeedback::new(GAINS, FORCE_LIMIT);
    graphs.controller(
        "regulator-core",
        Regulator::new(observer, feedback, TARGET_GAIN),
        Range::within(1.0),
    );
    graphs
}

/// Each row's name, its graph, its number type and its method.
fn rows() -> Vec<(String, Graph, &'static str, &'static str)> {
    let mut rows = Vec::new();
    let mut add = |name: &str, graph: &Graph, numeric, method| {
        rows.push((name.into(), graph.clone(), numeric, method));
    };
    let pendulum = Graph::of_model(&PENDULUM, STEP, pendulum_ranges()).unwrap();
    for line in include_str!("../../costs.txt").lines() {
        let [numeric, method, ..] = Vec::from_iter(line.split(' '))[..] else {
            panic!("{line}");
        };
        let name = format!("{}-{numeric}", method.trim_start_matches("semi-implicit-"));
        add(&name, &pendulum, numeric, method);
    }
    let cart_pole = Graph::of_model(&CART_POLE, STEP, cart_pole_ranges()).unwrap();
    let lorenz = Graph::of_model(&Lorenz, STEP, lorenz_ranges()).unwrap();
    add("verlet-fixed-own", &pendulum, "fixed", "verlet");
    add("rk4-fixed-own", &pendulum, "fixed", "rk4");
    add("rk4-f32-own", &pendulum, "f32", "rk4");
    add("program-pendulum-verlet", &pendulum, "program", "verlet");
    add("program-pendulum-rk4", &pendulum, "program", "rk4");
    add("program-cart-pole-rk4", &cart_pole, "program", "rk4");
    add("program-lorenz-rk4", &lorenz, "program", "rk4");
    add("program-lorenz-rk4-compiled", &lorenz, "fixed", "rk4");

    macro_rules! pids {
        ($($pid:expr => $($name:literal $numeric:literal),*;)*) => {$(
            let graph = Graph::of_controller(&$pid, STEP, std::array::from_fn(|_| Range::ANGLE));
            $(add($name, graph.as_ref().unwrap(), $numeric, "update");)*
        )*};
    }
    pids! {
        PD => "pd-fixed" "fixed", "pd-f32" "f32";
        PD.wrapping() => "pd-fixed-wrapping" "fixed", "pd-f32-wrapping" "f32";
        PID => "pid-fixed" "fixed", "program-pid" "program";
        PID.wrapping() => "pid-fixed-wrapping" "fixed";
        PID.with_target_weight(0.7).with_slew_limit(50.0).with_feed_forward(0.05)
            => "pid-fixed-all" "fixed", "pid-f32-all" "f32";
    }

    let mimo = Graph::of_controller(
        &mimo_regulator::regulator::<Fixed>(STEP),
        STEP,
        [Range::within(1.0); 3],
    );
    add("block-mimo-regulator", &mimo.unwrap(), "fixed", "update");
    let mut blocks = Vec::new();
    macro_rules! record {
        ($($name:literal: $_:ty, $inputs:literal, $cells:literal, $slots:literal,
            |$now:ident, $x:ident| $output:expr;)*) => {
            controllers! { blocks; $($name: $inputs, $cells, $slots, |$now, $x| $output;)* }
        };
    }
    filters!(record);
    others!(record);
    for (name, graph) in blocks {
        let numeric = if name.ends_with("f32") {
            "f32"
        } else {
            "fixed"
        };
        add(name, &graph, numeric, "update");
    }
    rows
}

/// With the saved counts at `opt-level = 3`.
pub(super) fn cases() -> Vec<Case> {
    let baseline: BTreeMap<String, f64> = serde_json::from_str(BASELINE).unwrap();
    let count = |name: &str, core| Some(baseline[&format!("{name} {core} opt-level=3")]);
    let mut cases = Vec::new();
    for (name, graph, numeric, method) in rows() {
        let counts = [count(&name, "m0"), count(&name, "m4f")];
        // An interpreter's count is of one plan's program, but compiled code is alike on all.
        let graph = if numeric == "program" {
            graph
        } else {
            graph.rescaled()
        };
        cases.push(Case::new(&name, &graph, numeric, method, counts));
    }
    for (name, graph) in beside_peers() {
        cases.push(Case::new(
            name,
            &graph,
            "fixed",
            "rk4",
            [count(name, "m0"), None],
        ));
        cases.push(Case::new(
            name,
            &graph,
            "f32",
            "rk4",
            [None, count(name, "m4f")],
        ));
    }
    cases
}
