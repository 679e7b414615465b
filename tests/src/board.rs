//! Firmware that is `pendulo-link` alone, served from a thread.

use pendulo_link::{Device, Port, Server, Wire};
use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::thread;

struct Serial(TcpStream);

impl Wire for Serial {
    const BYTES_PER_SECOND: u32 = 11_520;

    fn read(&mut self, bytes: &mut [u8]) -> usize {
        self.0.read(bytes).unwrap_or(0)
    }

    fn write(&mut self, bytes: &[u8]) -> usize {
        self.0.write(bytes).unwrap_or(0)
    }
}

/// A `tcp://` port on which `server` serves one connection. `firmware` is given that cable.
pub fn served<D: Device, const WORDS: usize>(
    mut server: Server<WORDS>,
    firmware: impl FnOnce(TcpStream) -> D + Send + 'static,
) -> String {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).expect("a free port");
    let port = format!("tcp://{}", listener.local_addr().expect("its address"));
    thread::spawn(move || -> std::io::Result<()> {
        let cable = listener.accept()?.0;
        cable.set_nodelay(true)?;
        let (mut port, mut firmware) = (Port::new(Serial(cable.try_clone()?)), firmware(cable));
        while server.serve(&mut port, &mut firmware) {}
        Ok(())
    });
    port
}
