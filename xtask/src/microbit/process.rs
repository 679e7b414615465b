//! QEMU itself, and the three sockets to it.

use crate::setup;
use anyhow::{Context, Result, bail};
use socket2::SockRef;
use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::mem::MaybeUninit;
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{Child, Command};
use std::time::Duration;

/// QEMU has no option to end with its parent. This shell ends it when the far end of the trace closes,
/// which happens however this process dies.
const KEEPER: &str = r#"
    trap '' HUP INT TERM
    exec 3<&0 4<&1 </dev/null >&2
    qemu-system-arm "$@" &
    exec 3<&- 4<&-
    read -r _ <&2
    kill -KILL $!
    wait
"#;

/// An instruction takes 64 ns, about a cycle at 16 MHz, and sleep takes no real time. So the board's
/// time does not depend on how busy this computer is.
const OPTIONS: &str = "-machine microbit -accel tcg -icount shift=6,sleep=off -display none \
    -monitor none -chardev socket,id=qtest,fd=3 -qtest chardev:qtest -qtest-log none \
    -chardev socket,id=uart,fd=4 -serial chardev:uart \
    -d unimp,trace:nrf51_gpio_update_output_irq,trace:nrf51_timer_set_count";

/// A few lines. QEMU waits while its trace is unread, which keeps it within a tick or two of us.
const TRACE_BUFFER_BYTES: usize = 256;
const POLL: Duration = Duration::from_millis(100);
/// A running image leaves a trace in every millisecond.
const MOST_SILENT_POLLS: u32 = 300;

pub(super) struct Process {
    keeper: Child,
    /// For QEMU's qtest protocol, which reaches pins and memory.
    control: UnixStream,
    uart: UnixStream,
    /// Only to see whether QEMU has taken its input.
    their_uart: UnixStream,
    trace: BufReader<UnixStream>,
    /// What QEMU last wrote, which says why if it ends.
    last_line: String,
    answer: Vec<u8>,
}

impl Process {
    pub(super) fn start(hex: &Path) -> Result<Self> {
        setup::programs(&[setup::QEMU])?;
        let (control, their_control) = UnixStream::pair()?;
        let (uart, their_uart) = UnixStream::pair()?;
        let (trace, their_trace) = UnixStream::pair()?;
        SockRef::from(&their_trace).set_send_buffer_size(TRACE_BUFFER_BYTES)?;
        SockRef::from(&trace).set_recv_buffer_size(TRACE_BUFFER_BYTES)?;
        trace.set_read_timeout(Some(POLL))?;
        control.set_nonblocking(true)?;
        uart.set_nonblocking(true)?;
        their_uart.set_nonblocking(true)?;

        let file = hex.to_string_lossy().replace(',', ",,");
        let keeper = Command::new("sh")
            .args(["-c", KEEPER, "sh"])
            .args(OPTIONS.split_whitespace())
            .args(["-device", &format!("loader,file={file}")])
            .stdin(OwnedFd::from(their_control))
            .stdout(OwnedFd::from(their_uart.try_clone()?))
            .stderr(OwnedFd::from(their_trace))
            .spawn();
        Ok(Self {
            keeper: keeper.context("cannot start QEMU")?,
            control,
            uart,
            their_uart,
            trace: BufReader::new(trace),
            last_line: String::new(),
            answer: Vec::new(),
        })
    }

    /// The next line of the trace.
    pub(super) fn trace(&mut self) -> Result<&str> {
        let mut line = Vec::new();
        for _ in 0..MOST_SILENT_POLLS {
            match self.trace.read_until(b'\n', &mut line) {
                Ok(1..) => {
                    self.last_line = String::from_utf8_lossy(&line).trim().into();
                    return Ok(&self.last_line);
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => self.listen()?,
                _ => break,
            }
        }
        bail!("QEMU has fallen silent, after `{}`", self.last_line)
    }

    /// QEMU takes input on a thread that can lag. A backlog would then come as no wire could bring it.
    pub(super) fn is_uart_behind(&self) -> bool {
        let unread = SockRef::from(&self.their_uart).peek(&mut [MaybeUninit::uninit()]);
        unread.is_ok()
    }

    pub(super) fn give_uart(&mut self, bytes: &[u8]) {
        // As on a wire, what is not taken is lost.
        let _ = self.uart.write_all(bytes);
    }

    /// What the UART has sent since the last call.
    pub(super) fn take_uart(&mut self) -> Vec<u8> {
        let mut sent = Vec::new();
        // It always ends in an error, since it does not wait.
        let _ = self.uart.read_to_end(&mut sent);
        sent
    }

    pub(super) fn ask(&mut self, command: &str) -> Result<()> {
        Ok(self.control.write_all(format!("{command}\n").as_bytes())?)
    }

    /// The answer, once all of it has come. The trace must be read meanwhile.
    pub(super) fn answer(&mut self) -> Result<Option<String>> {
        self.listen()?;
        let is_whole = self.answer.ends_with(b"\n");
        let answer = is_whole.then(|| String::from_utf8(std::mem::take(&mut self.answer)));
        Ok(answer.transpose()?)
    }

    /// QEMU alone has the far end of this socket, so this also finds out if it has ended.
    fn listen(&mut self) -> Result<()> {
        match self.control.read_to_end(&mut self.answer) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(()),
            _ => bail!("QEMU has ended, after `{}`", self.last_line),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.trace.get_ref().shutdown(Shutdown::Both);
        let _ = self.keeper.wait();
    }
}
