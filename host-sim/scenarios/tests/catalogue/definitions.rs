//! What scenarios declare, and one that is made at run time.

use pendulo_scenarios::BUILT_IN;
use pendulo_sim::scenario::{Definition, Entry};
use pendulo_sim::settings::{Capabilities, Key, Unit, intern};
use pendulo_sim::simulation::{Column, Health, Simulation};
use pendulo_sim::{Run, Settings};
use std::hash::Hasher;
use std::sync::Arc;

#[test]
fn each_scenario_has_the_keys_that_its_capabilities_name() {
    // In an equation file, a key's name is the user's own.
    let all = BUILT_IN.iter().map(Entry::definition);
    for scenario in all.filter(|it| it.text.is_none()) {
        let (mut declared, implied) = (
            scenario.capabilities,
            Capabilities::implied_by(&scenario.keys),
        );
        // No key tells these three.
        declared.chaotic = false;
        if let Some(pendulum) = &mut declared.pendulum {
            (pendulum.is_driven, pendulum.servo_arm) = (true, false);
        }
        assert_eq!(declared, implied, "{}", scenario.name);
    }
}

/// Its value, and what a step adds.
struct Ramp(f64, f64);

impl Simulation for Ramp {
    fn step(&mut self) -> Health {
        self.0 += self.1;
        Health::default()
    }

    fn read(&self, row: &mut [f64]) {
        row[0] = self.0;
    }

    fn hash(&self, _: &mut dyn Hasher) {}
}

/// A ramp at the speed that `key` gives.
fn ramp(key: String) -> Definition {
    let (name, keys) = (
        intern(&format!("ramp-{key}")),
        vec![Key::number(intern(&key), Unit::SPEED).default("1")],
    );
    let mut definition = Definition::new(
        name,
        Box::new(|_| vec![Column::new("x", Unit::LENGTH)]),
        Box::new(move |it| Ok(Box::new(Ramp(0.0, it.number(&key) * it.number("dt"))))),
    );
    definition.keys = keys;
    definition
}

#[test]
fn an_entry_that_is_made_at_run_time_is_read_run_and_written() {
    let scenarios = [Entry::new(ramp("target".into()))];
    let text = "scenario = 'ramp-target'\ntarget = '36km/h'\nduration = 2";
    let settings = Settings::parse(text, "a file", &scenarios).unwrap();
    let mut run = Run::start(&settings).unwrap();
    while run.step().unwrap() {}
    assert!((run.row()[0] - 20.0).abs() < 1e-9);
    assert!(settings.to_toml().contains("\ntarget = 10.0 "));
    // A key's name gives it no meaning.
    assert_eq!(settings.target(), None);
}

#[test]
fn making_a_definition_again_keeps_no_more_memory() {
    let [first, second] = [(); 2].map(|()| Arc::new(ramp("θ".into())));
    assert!(std::ptr::eq(first.name, second.name));
    let watched = Arc::downgrade(&first);
    drop(Settings::new(first).unwrap());
    assert!(watched.upgrade().is_none());
}
