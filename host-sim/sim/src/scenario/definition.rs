//! All that is known of a scenario, as a value.

use super::{Control, Equations, Field, Look, Now, Scenario, Tuner, any_q};
use crate::Error;
use crate::board::{Hardware, OnBoard};
use crate::rig::Law;
use crate::settings::{Capabilities, Key, Numeric, Schema, Settings};
use crate::simulation::{Column, Sketch, Started};
use pendulo_core::number::MicroF32;
use pendulo_link::Actuator;
use std::any::Any;
use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

/// A function of the settings, which may hold data such as a parsed equation.
pub type Function<T> = Box<dyn Fn(&Settings) -> T + Send + Sync + RefUnwindSafe>;

/// An equation file.
pub trait Text: Any + Send + Sync + RefUnwindSafe {
    /// As it was written, but with these settings.
    fn to_toml(&self, settings: &Settings) -> String;

    /// Comments that give its derived equations, and its signals in `fixed`.
    fn derivation(&self, settings: &Settings) -> String;

    /// `None` unless it has a controller.
    fn control(&self) -> Option<Control>;
}

/// Each field with no comment is the item of [`Scenario`] that has its name.
#[allow(missing_docs)]
#[non_exhaustive]
pub struct Definition {
    pub name: &'static str,
    pub about: &'static str,
    pub keys: Vec<Key>,
    pub defaults: &'static [(&'static str, &'static str)],
    pub if_unstable: &'static str,
    pub events: Vec<Key>,
    pub capabilities: Capabilities,
    pub tuner: Option<Tuner>,
    pub equations: Option<Equations>,
    pub control: Option<Control>,
    pub look: Look,
    pub scheme: Option<&'static str>,
    pub method: Option<&'static str>,
    pub on_board: Option<OnBoard>,
    /// For the direction field of a plot.
    pub field: Option<Function<Option<Field>>>,
    /// The words of the program that the number type covers: the controller's, or else the plant's.
    pub program: Option<Function<Result<Vec<u64>, Error>>>,
    /// What it was read from.
    pub text: Option<Arc<dyn Text>>,
    pub columns: Function<Vec<Column>>,
    /// In the number type that the settings name.
    pub start: Function<Started>,
}

impl Definition {
    /// One with no keys, which can only be run. For a name that is made at run time, see
    /// [`intern`](crate::settings::intern).
    pub fn new(
        name: &'static str,
        columns: Function<Vec<Column>>,
        start: Function<Started>,
    ) -> Self {
        Self {
            name,
            about: "",
            keys: Vec::new(),
            defaults: &[],
            if_unstable: "",
            events: Vec::new(),
            capabilities: Capabilities::NONE,
            tuner: None,
            equations: None,
            control: None,
            look: Look::PLAIN,
            scheme: None,
            method: None,
            on_board: None,
            field: None,
            program: None,
            text: None,
            columns,
            start,
        }
    }

    pub(super) fn of<S: Scenario>() -> Self {
        let keys = S::KEYS.concat();
        Self {
            name: S::NAME,
            about: S::ABOUT,
            defaults: S::DEFAULTS,
            if_unstable: S::IF_UNSTABLE,
            events: S::EVENTS.into(),
            capabilities: S::CAPABILITIES.unwrap_or(Capabilities::implied_by(&keys)),
            keys,
            tuner: S::TUNER,
            equations: S::EQUATIONS,
            control: S::CONTROL,
            look: S::LOOK,
            scheme: S::SCHEME,
            method: S::METHOD,
            on_board: S::ON_BOARD,
            field: Some(Box::new(S::field as fn(&Settings) -> _)),
            program: None,
            text: None,
            // As pointers, since `S` need not be `'static`.
            columns: Box::new(S::columns as fn(&Settings) -> _),
            start: Box::new(start::<S> as fn(&Settings) -> _),
        }
    }

    /// Whether the key `method` changes how it steps.
    pub fn takes_method(&self) -> bool {
        self.scheme.is_none() && self.method.is_none()
    }

    /// Its parts, if a board runs it on a real pendulum.
    pub fn hardware(&self) -> Option<Hardware> {
        match self.on_board? {
            OnBoard::Rig(hardware) => Some(hardware),
            _ => None,
        }
    }
}

/// The one place where a number type's name becomes a type. Each scenario is compiled five times.
fn start<S: Scenario>(settings: &Settings) -> Started {
    match settings.numeric() {
        Numeric::F64 => S::start::<f64>(settings),
        Numeric::F32 => S::start::<f32>(settings),
        Numeric::MicroF32 => S::start::<MicroF32>(settings),
        Numeric::Fixed => S::start_fixed(settings),
        Numeric::Q(format) => any_q::start(format, &S::start::<any_q::AnyQ>, settings),
    }
}

impl fmt::Debug for Definition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl Schema for Definition {
    fn name(&self) -> &'static str {
        self.name
    }

    fn keys(&self) -> &[Key] {
        &self.keys
    }

    fn defaults(&self) -> &[(&str, &str)] {
        self.defaults
    }

    fn events(&self) -> &[Key] {
        &self.events
    }

    fn capabilities(&self) -> Capabilities {
        self.capabilities
    }
}

#[doc(hidden)]
impl Settings {
    pub fn scenario(&self) -> &Definition {
        let schema: &dyn Any = self.schema();
        schema.downcast_ref().expect("there is no other schema")
    }

    pub(super) fn definition(&self) -> Arc<Definition> {
        let schema: Arc<dyn Any + Send + Sync> = self.shared_schema();
        schema.downcast().expect("there is no other schema")
    }

    /// The name of the method that it really steps by, or of the scheme that takes its place.
    pub fn stepped_by(&self) -> &'static str {
        let scenario = self.scenario();
        (scenario.method).unwrap_or_else(|| self.choice(scenario.scheme.unwrap_or("method")))
    }

    /// Draws a `row` of the scenario's columns, as far as its look tells.
    pub fn draw(&self, row: &[f64], sketch: &mut Sketch) {
        let (settings, columns) = (self, &(self.scenario().columns)(self));
        (self.scenario().look.draw)(
            Now {
                settings,
                columns,
                row,
            },
            sketch,
        );
    }

    /// The real actuator, if there is one.
    pub fn actuator(&self) -> Result<Option<Actuator>, Error> {
        (self.scenario().hardware()).map_or(Ok(None), |hardware| (hardware.actuator)(self))
    }

    pub fn control(&self) -> Result<Control, Error> {
        let scenario = self.scenario();
        let cause = || format!("{} has no controller for a board to run", scenario.name);
        (scenario
            .control
            .or_else(|| scenario.text.as_ref()?.control()))
        .ok_or_else(|| Error::Input(cause()))
    }

    /// The scenario's controller, as a board would run it.
    pub fn law(&self) -> Result<Law, Error> {
        self.control()?.for_board(self)
    }
}
