//! What stands for `log` in the browser lab. It has no ELF file, and the decoder is a third of its crates.

use pendulo_message::Error;

pub enum Log {}

impl Log {
    pub fn new(_: &[u8]) -> Result<Self, Error> {
        Err(Error::Input("the lab cannot show a board's log".into()))
    }

    pub fn skip_line(&mut self) {}

    pub fn decode(&mut self, _: &[u8]) -> Vec<Option<String>> {
        match *self {}
    }
}
