//! Makes the reference trajectory, the prepared words of the `loop-fixed` case, and the programs.

use pendulo_compiler::Graph;
use pendulo_core::control::Controller;
use pendulo_core::model::{Model, Ranges};
use pendulo_core::number::{Fixed, Range};
use pendulo_sim::Settings;
use std::error::Error;
use std::path::PathBuf;

#[path = "src/problem.rs"]
#[allow(dead_code)] // The cases use the rest.
mod problem;
#[path = "src/recorded.rs"]
mod recorded;
#[cfg(feature = "survey")]
mod survey;
use problem::*;
use recorded::*;

/// The angle after each step, by RK4 at a twentieth of the step, with none of the core's code.
fn trajectory() -> Vec<f64> {
    const PARTS: usize = 20;
    let h = STEP / PARTS as f64;
    let rate = |[x, v]: [f64; 2]| [v, -STIFFNESS * x.sin() - DAMPING * v];
    let along = |y: [f64; 2], k: [f64; 2], h: f64| [y[0] + h * k[0], y[1] + h * k[1]];
    let mut y = [RELEASE, 0.0];
    let mut step = || {
        for _ in 0..PARTS {
            let k1 = rate(y);
            let k2 = rate(along(y, k1, h / 2.0));
            let k3 = rate(along(y, k2, h / 2.0));
            let k4 = rate(along(y, k3, h));
            y = along(
                y,
                [0, 1].map(|i| k1[i] + 2.0 * (k2[i] + k3[i]) + k4[i]),
                h / 6.0,
            );
        }
        y[0]
    };
    (0..CALLS).map(|_| step()).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    let angles = trajectory();
    // SciPy's DOP853 at a tolerance of 1e-13.
    for (step, angle) in [
        (1000, 0.160150033),
        (5000, 1.372356356),
        (10_000, -1.101742128),
    ] {
        assert!((angles[step - 1] - angle).abs() < 1e-9);
    }
    std::fs::write(out.join("trajectory.rs"), format!("{angles:?}"))?;

    let ranges = Ranges::new().with_velocity([TOP_SPEED]).with_input([LIMIT]);
    let pendulum = PENDULUM.with_torque().prepare::<Fixed>(STEP, ranges)?;
    let servo = PD.wrapping().prepare::<Fixed>(STEP, [Range::ANGLE; 2])?;
    let words: [Vec<u64>; 2] = [pendulum.words().collect(), servo.words().collect()];
    std::fs::write(
        out.join("words.rs"),
        format!("[&{:?}, &{:?}]", words[0], words[1]),
    )?;

    let mut programs = String::new();
    for graph in [
        Graph::of_model(&PENDULUM, STEP, pendulum_ranges()),
        Graph::of_model(&CART_POLE, STEP, cart_pole_ranges()),
        Graph::of_model(&Lorenz, STEP, lorenz_ranges()),
        Graph::of_controller(&PID, STEP, [Range::ANGLE; 2]),
    ] {
        programs += &format!("&{:?},", graph?.program::<Fixed>()?);
    }
    for text in [
        include_str!("text/pendulum.toml"),
        include_str!("text/cart-pole.toml"),
        include_str!("text/cart-pole-energies.toml"),
    ] {
        let settings = Settings::parse(text, "text", &[])?.with("numeric", "fixed")?;
        let program = settings.scenario().program.as_ref().ok_or("no program")?;
        programs += &format!("&{:?},", program(&settings)?);
    }
    std::fs::write(out.join("programs.rs"), format!("[{programs}]"))?;
    #[cfg(feature = "survey")]
    {
        let programs = (survey::graphs().concat().into_iter()).map(|(name, graph)| {
            format!("({name:?}, &{:?}),", graph.program::<Fixed>().expect(name))
        });
        let programs = String::from_iter(programs);
        std::fs::write(out.join("survey.rs"), format!("&[{programs}]"))?;
        println!("cargo::rustc-link-arg-examples=-Tlink.x");
    }
    println!("cargo::rerun-if-changed=src/problem.rs");
    println!("cargo::rerun-if-changed=src/recorded.rs");
    Ok(())
}
