//! The two classic tests of a viscoelastic element, with no mass on it.

use pendulo_sim::simulation::Slots;
use crate::stored::{Kind, slots, words_of};
use crate::mechanics::{Built, explained, stiffness_warning};
use pendulo_core::integrate::{Adaptive, FirstOrder, Method, State};
use pendulo_core::number::Real;
use pendulo_core::particle::Viscoelastic;
use pendulo_core::{Dimension, Units};
use pendulo_sim::{Column, Health, Key, Scenario, Settings, Simulation, Started, Unit};
use std::hash::{Hash, Hasher};

const KEYS: &[Key] = &[
    Key::choice(
        "element",
        &["standard-linear-solid", "maxwell", "kelvin-voigt"],
    ),
    Key::choice("test", &["creep", "relaxation"]).about("holds the load, or the stretch"),
    Key::number("load", Unit::FORCE)
        .default("1")
        .about("for creep"),
    Key::number("stretch", Unit::LENGTH)
        .default("0.1")
        .about("for relaxation, made at once"),
    Key::positive("release_time", Unit::TIME)
        .default("5")
        .about("from then on, what was held is zero"),
    Key::positive("stiffness", Unit::STIFFNESS).default("10"),
    Key::positive("arm_stiffness", Unit::STIFFNESS)
        .default("20")
        .about("of the standard solid's spring that is in line with its dashpot"),
    Key::positive("damping", Unit::DAMPING).default("10"),
];

pub(crate) struct ViscoelasticScenario;

impl Scenario for ViscoelasticScenario {
    const NAME: &str = "viscoelastic";
    const ABOUT: &str =
        "Creep or relaxation of a Maxwell, Kelvin–Voigt or standard-linear-solid element";
    const KEYS: &[&[Key]] = &[KEYS];

    fn columns(_: &Settings) -> Vec<Column> {
        vec![
            Column::new("stretch", Unit::LENGTH),
            Column::new("force", Unit::FORCE),
        ]
    }

    fn start<N: Real + 'static>(settings: &Settings) -> Started {
        explained(settings, build::<N>)
    }
}

fn build<N: Real + 'static>(settings: &Settings) -> Built {
    let number = |key| settings.number(key);
    let (stiffness, damping) = (number("stiffness"), number("damping"));
    let creeps = settings.choice("test") == "creep";
    let arm_stiffness = if settings.choice("element") == "standard-linear-solid" {
        number("arm_stiffness")
    } else {
        stiffness
    };
    let (rate, load) = (stiffness.max(arm_stiffness) / damping, number("load").abs());
    let reach = match (creeps, settings.choice("element")) {
        (true, "maxwell") => {
            load * (1.0 / stiffness + number("release_time").min(number("duration")) / damping)
        }
        (true, _) => load / stiffness,
        (false, _) => number("stretch").abs(),
    };
    // With no mass to fit, the unit of mass is free to bring the stiffnesses to about 1.
    let fitted = Units::fitting(reach, reach * rate, 0.0).with_rate(rate);
    let time = fitted.to_si(1.0, Dimension::TIME);
    let units = settings.units(fitted.with_mass((stiffness + arm_stiffness) * time * time));

    let element = match settings.choice("element") {
        "maxwell" => Viscoelastic::<N>::maxwell(stiffness, damping, units),
        "kelvin-voigt" => Viscoelastic::kelvin_voigt(stiffness, damping, units),
        _ => Viscoelastic::standard_linear_solid(stiffness, arm_stiffness, damping, units),
    }?;
    let held = match creeps {
        true => units.coefficient("load", number("load"), Dimension::FORCE),
        false => units.coefficient("stretch", number("stretch"), Dimension::LENGTH),
    }?;
    let test = Test {
 slots: slots(1, &[("flow", Kind(Slots::VELOCITY, Unit::LENGTH, Dimension::LENGTH))], units),
        element,
        creeps,
        held,
        steps_left: (number("release_time") / number("dt")).round() as u64,
        step: units.from_si(number("dt"), Dimension::TIME),
        method: settings.method(|tolerance| Adaptive::in_units::<N>(tolerance, units))?,
        state: State::at_rest([N::ZERO]),
        units,
        warning: stiffness_warning(1.0 / rate, settings),
    };
    test.equation()?;
    Ok(Box::new(test))
}

struct Test<N> {
    slots: Slots,
    element: Viscoelastic<N>,
    creeps: bool,
    /// The load or the stretch, until it is released.
    held: N,
    steps_left: u64,
    /// In the units.
    step: f64,
    method: Method,
    /// The element's flow.
    state: State<N>,
    units: Units,
    warning: Option<String>,
}

impl<N: Real> Test<N> {
    /// From the flow, to the stretch, the force and the rate of the flow.
    fn response(&self) -> impl Fn(N) -> [N; 3] + use<N> {
        let (element, creeps) = (self.element, self.creeps);
        let held = if self.steps_left > 0 {
            self.held
        } else {
            N::ZERO
        };
        move |flow| match creeps {
            true => {
                let (stretch, rate) = element.creep(held, flow);
                [stretch, held, rate]
            }
            false => [
                held,
                element.tension(held, N::ZERO, flow),
                element.flow_rate(held, flow),
            ],
        }
    }

    #[allow(clippy::type_complexity)] // A closure's type has no name to give an alias.
    fn equation(
        &self,
    ) -> Result<FirstOrder<N, impl Fn(f64, [N; 1]) -> [N; 1] + use<N>, 1>, pendulo_core::Error>
    {
        let response = self.response();
        FirstOrder::new(self.step, move |_, [flow]| [response(flow)[2]])
    }
}

impl<N: Real> Simulation for Test<N> {
    fn step(&mut self) -> Health {
        let before = self.state.saturations();
        let status = self
            .equation()
            .expect("it was checked at the start")
            .step(self.method, &mut self.state);
        self.steps_left = self.steps_left.saturating_sub(1);
        Health::new(status, self.state.saturations() - before, 0.0).naming(|| "the dashpot's flow")
    }

    fn read(&self, row: &mut [f64]) {
        let [stretch, force, _] = self.response()(self.state.velocity()[0]);
        row.copy_from_slice(&[
            self.units.decode(stretch, Dimension::LENGTH),
            self.units.decode(force, Dimension::FORCE),
        ]);
    }

    words_of!(state);

    fn hash(&self, mut hasher: &mut dyn Hasher) {
        self.state.hash(&mut hasher);
    }

    fn warnings(&self) -> Vec<String> {
        self.warning.iter().cloned().collect()
    }
}
