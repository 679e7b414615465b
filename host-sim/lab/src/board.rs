//! The plant on the virtual board's pins.

use crate::scene::scene;
use pendulo_device::virtual_rig::{Output, VirtualRig, Wiring, virtual_rig};
use pendulo_sim::{Error, Settings, Sketch};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Action {
    /// Takes what the pins did in the millisecond up to `now`, in ns, and gives the sensors' signals.
    Tick {
        outputs: Vec<Output>,
        now: u64,
    },
    /// Adds to the first velocity.
    Kick(f64),
    Draw,
}

pub(crate) struct Plant {
    bench: VirtualRig,
    wiring: Wiring,
}

impl Plant {
    /// `None` unless the scenario is a rig.
    pub(crate) fn new(settings: &Settings) -> Result<Option<Self>, Error> {
        let wiring = Wiring::default();
        Ok(virtual_rig(settings)?.map(|bench| Self { bench, wiring }))
    }

    pub(crate) fn describe(&self) -> Value {
        json!({ "waitsForButton": self.bench.waits_for_button() })
    }

    pub(crate) fn act(&mut self, action: Action) -> Result<Value, Error> {
        let bench = &mut *self.bench;
        Ok(match action {
            Action::Tick { outputs, now } => {
                // The first asks only for the signals at power-up.
                if now > 0 {
                    self.wiring.advance(bench, outputs.into_iter(), now)?;
                }
                json!(self.wiring.signals(bench))
            }
            Action::Kick(velocity) => json!(bench.kick(velocity)),
            Action::Draw => {
                let mut sketch = Sketch::default();
                bench.draw(&mut sketch);
                json!({ "scene": scene(&sketch) })
            }
        })
    }
}
