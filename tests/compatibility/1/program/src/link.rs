//! `pendulo-link`.

use crate::Defmt;
use heapless::Vec as HeaplessVec;
use pendulo_core::control::{Controller, Memory};
use pendulo_core::number::{Fixed, Number, Range};
use pendulo_link::{Actuator, Channel, Checkpoint, Command, Device, Drive, Encoding, Fault, Identity, Law, MOST_CHANGES, MOST_TEXT, MOST_VALUES, MOST_WORDS, Mode, Port, Raw, Refusal, Report, Request, Role, Sample, Server, Status, Stepped, VERSION, Values, WORDS_PER_WRITE, Welcome, Wire, digest};
use pendulo_link::frame::{Damaged, Decoder, Frame, LONGEST, LONGEST_MESSAGE, checksum, encode};
use serde::{Deserialize, Serialize};
use serde::de::DeserializeOwned;
use std::{error::Error as StdError, fmt::Debug, fmt::Display};

// pendulo_link
has!([] Actuator: Send, Sync, Clone, Copy, Debug, PartialEq, Serialize, DeserializeOwned);
fn actuator_servo(pulse_low: u16, pulse_high: u16, travel: f64) -> Actuator { Actuator::Servo { pulse_low, pulse_high, travel } }
fn actuator_bridge(full_duty: i32) -> Actuator { Actuator::Bridge { full_duty } }
has!(['a] Channel<'a>: Send, Sync, Clone, Copy, Debug, PartialEq, Serialize); has!(['de: 'a, 'a] Channel<'a>: Deserialize<'de>);
fn channel_fields<'a>(this: Channel<'a>) -> (&'a str, &'a str, Role, Encoding) { (this.name, this.unit, this.role, this.encoding) }
const fn channel_new<'a>(name: &'a str, unit: &'a str, role: Role, encoding: Encoding) -> Channel<'a> { Channel::<'a>::new(name, unit, role, encoding) }
has!([] Checkpoint: Send, Sync, Clone, Debug, PartialEq, Eq, Serialize, DeserializeOwned);
fn checkpoint_fields(this: Checkpoint) -> (u32, HeaplessVec<u64, 16>) { (this.tick, this.memory) }
const fn checkpoint_new(tick: u32, memory: HeaplessVec<u64, 16>) -> Checkpoint { Checkpoint::new(tick, memory) }
has!(['a] Command<'a>: Send, Sync, Clone, Copy, Debug, PartialEq, Serialize); has!(['de: 'a, 'a] Command<'a>: Deserialize<'de>);
fn command_stream<'a>(every: u32) -> Command<'a> { Command::Stream { every } }
fn command_target<'a>(value: i32) -> Command<'a> { Command::Target { value } }
fn command_retune<'a>(kind: &'a str, changes: &'a str) -> Command<'a> { Command::Retune { kind, changes } }
fn command_jog<'a>(a: Drive) -> Command<'a> { Command::Jog(a) }
fn command_variants<'a>() -> [Command<'a>; 3] { [Command::Release, Command::Clear, Command::Stop] }
has!([] dyn Device: Device);
fn device_identity<Me: ?Sized + Device>(this: &Me) -> Identity<'_> { <Me as Device>::identity(this) }
fn device_begin<Me: ?Sized + Device>(this: &mut Me, kind: &str, words: &[u64], actuator: Option<Actuator>) -> Result<(), Refusal> { <Me as Device>::begin(this, kind, words, actuator) }
fn device_step<Me: ?Sized + Device>(this: &mut Me, inputs: &[i32]) -> Result<Stepped, Refusal> { <Me as Device>::step(this, inputs) }
fn device_channels<Me: ?Sized + Device>(this: &Me) -> &[Channel<'_>] { <Me as Device>::channels(this) }
fn device_scenario<Me: ?Sized + Device>(this: &Me) -> &str { <Me as Device>::scenario(this) }
fn device_changes<Me: ?Sized + Device>(this: &Me) -> &str { <Me as Device>::changes(this) }
fn device_status<Me: ?Sized + Device>(this: &mut Me) -> Status { <Me as Device>::status(this) }
fn device_command<Me: ?Sized + Device>(this: &mut Me, command: Command<'_>, words: &[u64]) -> Result<u32, Refusal> { <Me as Device>::command(this, command, words) }
fn device_notice<Me: ?Sized + Device>(this: &mut Me) -> Option<Report<'_>> { <Me as Device>::notice(this) }
struct LeastDevice<const X: u8 = 0>; impl<const X: u8> Device for LeastDevice<X> {
    fn identity(&self) -> Identity<'_> { unimplemented!() }
    fn begin(&mut self, _: &str, _: &[u64], _: Option<Actuator>) -> Result<(), Refusal> { unimplemented!() }
    fn step(&mut self, _: &[i32]) -> Result<Stepped, Refusal> { unimplemented!() }
}
struct FullDevice<const X: u8 = 0>; impl<const X: u8> Device for FullDevice<X> {
    fn identity(&self) -> Identity<'_> { unimplemented!() }
    fn begin(&mut self, _: &str, _: &[u64], _: Option<Actuator>) -> Result<(), Refusal> { unimplemented!() }
    fn step(&mut self, _: &[i32]) -> Result<Stepped, Refusal> { unimplemented!() }
    fn channels(&self) -> &[Channel<'_>] { unimplemented!() }
    fn scenario(&self) -> &str { unimplemented!() }
    fn changes(&self) -> &str { unimplemented!() }
    fn status(&mut self) -> Status { unimplemented!() }
    fn command(&mut self, _: Command<'_>, _: &[u64]) -> Result<u32, Refusal> { unimplemented!() }
    fn notice(&mut self) -> Option<Report<'_>> { unimplemented!() }
}
fn call_digest<N: Number, const MEMORY: usize>(memory: &Memory<N, 1, MEMORY>) -> u32 { digest::<N, MEMORY>(memory) }
has!([] Drive: Send, Sync, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, DeserializeOwned);
fn drive_pulse(a: u16) -> Drive { Drive::Pulse(a) }
fn drive_duty(a: i32) -> Drive { Drive::Duty(a) }
fn drive_variants() -> [Drive; 1] { [Drive::Off] }
has!([] Encoding: Send, Sync, Clone, Copy, Debug, PartialEq, Serialize, DeserializeOwned);
fn encoding_fraction(a: f64) -> Encoding { Encoding::Fraction(a) }
fn encoding_variants() -> [Encoding; 3] { [Encoding::Angle, Encoding::Float, Encoding::Count] }
const fn encoding_of(range: Range) -> Encoding { Encoding::of(range) }
fn encoding_decode(this: Encoding, raw: i32) -> f64 { Encoding::decode(this, raw) }
fn encoding_encode(this: Encoding, value: f64) -> i32 { Encoding::encode(this, value) }
has!([] Fault: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq, Eq, Serialize, DeserializeOwned, Display, StdError);
fn fault_variants() -> [Fault; 14] { [Fault::NoMagnet, Fault::BusError, Fault::BusHang, Fault::OutOfRange, Fault::Jump, Fault::Travel, Fault::Overrun, Fault::LostHost, Fault::Panic, Fault::HardFault, Fault::Watchdog, Fault::Driver, Fault::BadScenario, Fault::Stalled] }
const fn fault_all() -> &'static [Fault] { Fault::ALL }
has!(['a] Identity<'a>: Send, Sync, Clone, Copy, Debug, PartialEq, Eq);
const fn identity_new<'a>(board: &'a str, firmware: &'a str) -> Identity<'a> { Identity::<'a>::new(board, firmware) }
const fn identity_with_scenario<'a>(this: Identity<'a>, name: &'a str, period_micros: u32) -> Identity<'a> { Identity::<'a>::with_scenario(this, name, period_micros) }
has!([C, N, const INPUTS: usize, const MEMORY: usize, const SLOTS: usize] Law<C, N, INPUTS, MEMORY, SLOTS>: Send, Sync, Clone, Debug where [C, N]);
fn law_new<C: Controller<INPUTS, 1, MEMORY, SLOTS> + Copy, N: Raw, const INPUTS: usize, const MEMORY: usize, const SLOTS: usize>(controller: C, words: &[u64]) -> Result<Law<C, N, INPUTS, MEMORY, SLOTS>, Refusal> { Law::<C, N, INPUTS, MEMORY, SLOTS>::new(controller, words) }
fn law_update<C: Controller<INPUTS, 1, MEMORY, SLOTS> + Copy, N: Raw, const INPUTS: usize, const MEMORY: usize, const SLOTS: usize>(this: &mut Law<C, N, INPUTS, MEMORY, SLOTS>, inputs: &[i32]) -> Result<i32, Refusal> { Law::<C, N, INPUTS, MEMORY, SLOTS>::update(this, inputs) }
fn law_step<C: Controller<INPUTS, 1, MEMORY, SLOTS> + Copy, N: Raw, const INPUTS: usize, const MEMORY: usize, const SLOTS: usize>(this: &mut Law<C, N, INPUTS, MEMORY, SLOTS>, inputs: &[i32]) -> Result<Stepped, Refusal> { Law::<C, N, INPUTS, MEMORY, SLOTS>::step(this, inputs) }
fn law_take_over<C: Controller<INPUTS, 1, MEMORY, SLOTS> + Copy, N: Raw, const INPUTS: usize, const MEMORY: usize, const SLOTS: usize>(this: &mut Law<C, N, INPUTS, MEMORY, SLOTS>, inputs: &[i32]) -> Result<i32, Refusal> { Law::<C, N, INPUTS, MEMORY, SLOTS>::take_over(this, inputs) }
const fn law_memory<C: Controller<INPUTS, 1, MEMORY, SLOTS> + Copy, N: Raw, const INPUTS: usize, const MEMORY: usize, const SLOTS: usize>(this: &Law<C, N, INPUTS, MEMORY, SLOTS>) -> &Memory<N, 1, MEMORY> { Law::<C, N, INPUTS, MEMORY, SLOTS>::memory(this) }
const fn law_memory_mut<C: Controller<INPUTS, 1, MEMORY, SLOTS> + Copy, N: Raw, const INPUTS: usize, const MEMORY: usize, const SLOTS: usize>(this: &mut Law<C, N, INPUTS, MEMORY, SLOTS>) -> &mut Memory<N, 1, MEMORY> { Law::<C, N, INPUTS, MEMORY, SLOTS>::memory_mut(this) }
has!([] Mode: Send, Sync, Defmt, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, DeserializeOwned, Display);
fn mode_variants() -> [Mode; 4] { [Mode::Stopped, Mode::Waiting, Mode::Running, Mode::Hosted] }
const _: usize = MOST_CHANGES;
const _: usize = MOST_TEXT;
const _: usize = MOST_VALUES;
const _: usize = MOST_WORDS;
has!([W] Port<W>: Send, Sync where [W]);
const fn port_new<W: Wire>(wire: W) -> Port<W> { Port::<W>::new(wire) }
has!([Me: Raw] Me: Number);
has!([] Fixed: Raw); has!([] f32: Raw);
fn raw_from_raw<Me: Raw>(raw: i32) -> Me { <Me as Raw>::from_raw(raw) }
fn raw_to_raw<Me: Raw>(this: Me) -> i32 { <Me as Raw>::to_raw(this) }
has!([] Refusal: Send, Sync, Defmt, Clone, Copy, Debug, PartialEq, Eq, Serialize, DeserializeOwned, Display, StdError);
fn refusal_faulted(a: Fault) -> Refusal { Refusal::Faulted(a) }
fn refusal_variants() -> [Refusal; 8] { [Refusal::Unsupported, Refusal::NoHello, Refusal::OutOfRange, Refusal::UnknownController, Refusal::BadWords, Refusal::NotBegun, Refusal::NoSuchPart, Refusal::SensorNotReady] }
has!(['a] Report<'a>: Send, Sync, Clone, Debug, PartialEq, Serialize); has!(['de: 'a, 'a] Report<'a>: Deserialize<'de>);
fn report_welcome<'a>(a: Welcome<'a>) -> Report<'a> { Report::Welcome(a) }
fn report_done<'a>(tick: u32) -> Report<'a> { Report::Done { tick } }
fn report_refused<'a>(a: Refusal) -> Report<'a> { Report::Refused(a) }
fn report_status<'a>(a: Status) -> Report<'a> { Report::Status(a) }
fn report_channel<'a>(a: Option<Channel<'a>>) -> Report<'a> { Report::Channel(a) }
fn report_text<'a>(a: &'a [u8]) -> Report<'a> { Report::Text(a) }
fn report_stepped<'a>(a: Stepped) -> Report<'a> { Report::Stepped(a) }
fn report_changed<'a>(a: Status) -> Report<'a> { Report::Changed(a) }
fn report_sample<'a>(a: Sample) -> Report<'a> { Report::Sample(a) }
fn report_checkpoint<'a>(a: Checkpoint) -> Report<'a> { Report::Checkpoint(a) }
fn report_log<'a>(a: &'a [u8]) -> Report<'a> { Report::Log(a) }
fn report_variants<'a>() -> [Report<'a>; 1] { [Report::Damaged] }
const fn report_is_notice<'x>(this: &Report<'x>) -> bool { Report::<'x>::is_notice(this) }
has!(['a] Request<'a>: Send, Sync, Clone, Debug, PartialEq, Serialize); has!(['de: 'a, 'a] Request<'a>: Deserialize<'de>);
fn request_hello<'a>(version: u32) -> Request<'a> { Request::Hello { version } }
fn request_channel<'a>(index: u32) -> Request<'a> { Request::Channel { index } }
fn request_scenario<'a>(offset: u32) -> Request<'a> { Request::Scenario { offset } }
fn request_changes<'a>(offset: u32) -> Request<'a> { Request::Changes { offset } }
fn request_write<'a>(offset: u32, words: HeaplessVec<u64, WORDS_PER_WRITE>) -> Request<'a> { Request::Write { offset, words } }
fn request_begin<'a>(kind: &'a str, actuator: Option<Actuator>) -> Request<'a> { Request::Begin { kind, actuator } }
fn request_step<'a>(inputs: Values) -> Request<'a> { Request::Step { inputs } }
fn request_command<'a>(a: Command<'a>) -> Request<'a> { Request::Command(a) }
fn request_variants<'a>() -> [Request<'a>; 1] { [Request::Status] }
has!([] Role: Send, Sync, Clone, Copy, Debug, PartialEq, Eq, Serialize, DeserializeOwned);
fn role_variants() -> [Role; 4] { [Role::Target, Role::Measured, Role::Output, Role::Extra] }
has!([] Sample: Send, Sync, Clone, Debug, PartialEq, Eq, Serialize, DeserializeOwned);
fn sample_fields(this: Sample) -> (u32, bool, Values) { (this.tick, this.follows, this.values) }
const fn sample_new(tick: u32, follows: bool, values: Values) -> Sample { Sample::new(tick, follows, values) }
has!([] Server: Send, Sync, Default);
const fn server_new() -> Server { Server::new() }
fn server_serve<W: Wire>(this: &mut Server, port: &mut Port<W>, device: &mut impl Device) -> bool { Server::serve::<W>(this, port, device) }
has!([] Status: Send, Sync, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, DeserializeOwned);
fn status_fields(this: Status) -> (Mode, Option<Fault>, u32, u32) { (this.mode, this.fault, this.late_ticks, this.saturations) }
const fn status_new(mode: Mode, fault: Option<Fault>) -> Status { Status::new(mode, fault) }
has!([] Stepped: Send, Sync, Clone, Debug, Default, PartialEq, Eq, Serialize, DeserializeOwned);
fn stepped_fields(this: Stepped) -> (Values, u32, u32, u32) { (this.outputs, this.saturations, this.faults, this.digest) }
const fn stepped_new(outputs: Values) -> Stepped { Stepped::new(outputs) }
fn values_alias(this: Values) -> HeaplessVec<i32, MOST_VALUES> { this }
const _: u32 = VERSION;
has!(['a] Welcome<'a>: Send, Sync, Clone, Copy, Debug, PartialEq, Eq, Serialize); has!(['de: 'a, 'a] Welcome<'a>: Deserialize<'de>);
fn welcome_fields<'a>(this: Welcome<'a>) -> (u32, &'a str, &'a str, &'a str, u32, u32) { (this.version, this.board, this.firmware, this.scenario, this.period_micros, this.bytes_per_second) }
const fn wire_bytes_per_second<Me: Wire>() -> u32 { <Me as Wire>::BYTES_PER_SECOND }
fn wire_read<Me: Wire>(this: &mut Me, bytes: &mut [u8]) -> usize { <Me as Wire>::read(this, bytes) }
fn wire_write<Me: Wire>(this: &mut Me, bytes: &[u8]) -> usize { <Me as Wire>::write(this, bytes) }
struct LeastWire<const X: u8 = 0>; impl<const X: u8> Wire for LeastWire<X> {
    const BYTES_PER_SECOND: u32 = 11_520;
    fn read(&mut self, _: &mut [u8]) -> usize { unimplemented!() }
    fn write(&mut self, _: &[u8]) -> usize { unimplemented!() }
}
const _: usize = WORDS_PER_WRITE;

// pendulo_link::frame
fn call_checksum(bytes: &[u8]) -> u32 { checksum(bytes) }
has!([] Damaged: Send, Sync, Clone, Copy, Debug, PartialEq, Eq, Display, StdError);
fn damaged_literal() -> Damaged { Damaged }
has!([] Decoder: Send, Sync, Clone, Debug, Default);
const fn decoder_new() -> Decoder { Decoder::new() }
fn decoder_push(this: &mut Decoder, byte: u8) -> Option<Result<Frame<'_>, Damaged>> { Decoder::push(this, byte) }
fn call_encode(number: u8, message: &impl Serialize) -> Option<HeaplessVec<u8, LONGEST>> { encode(number, message) }
has!(['a] Frame<'a>: Send, Sync, Clone, Copy, Debug, PartialEq, Eq);
fn frame_literal<'a>(number: u8, bytes: &'a [u8]) -> Frame<'a> { Frame { number, bytes } }
fn frame_message<'a, T: Deserialize<'a>>(this: &Frame<'a>) -> Option<T> { Frame::<'a>::message::<T>(this) }
const _: usize = LONGEST;
const _: usize = LONGEST_MESSAGE;
