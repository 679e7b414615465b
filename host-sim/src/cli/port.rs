//! The option of every command that talks to a board.

use pendulo_device::link::Session;
use pendulo_sim::Error;

#[derive(clap::Args)]
pub(super) struct Port {
    /// A serial device or tcp://HOST:PORT [default: the one board that is plugged in]
    #[arg(long, env = "PENDULO_PORT")]
    port: Option<String>,
}

impl Port {
    pub(super) fn open(&self) -> Result<Session, Error> {
        Session::find(self.port.as_deref())
    }
}
