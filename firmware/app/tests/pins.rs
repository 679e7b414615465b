//! What the application does to mock parts. Register numbers are from the MAX7219 data sheet.

use embedded_hal_mock::eh1::digital::{self, State};
use embedded_hal_mock::eh1::{MockError, pwm, spi};
use pendulo_app::drivers::{Absent, Drivers, Matrix};
use pendulo_app::{Setup, Supervisor};
use pendulo_link::{Actuator, Fault};

/// Runs one tick for each expected reading of the button, and checks all that the parts were told.
///
/// The pendulum starts level and falls 0.25° in 21 ms, which a span of 100 µs does not resolve.
fn run(readings: &[digital::Transaction], words: &[[u8; 2]], duty: u16) -> Option<Fault> {
    let setup = [[0x0f, 0], [0x0b, 7], [0x09, 0]];
    let blank_rows = (1..=8).map(|row| [row, 0]);
    let wake = [[0x0c, 0], [0x0c, 1]];
    let words = (setup.into_iter().chain(blank_rows).chain(wake)).chain(words.iter().copied());
    let transfers = words.flat_map(|word| {
        [
            spi::Transaction::transaction_start(),
            spi::Transaction::write_vec(word.to_vec()),
            spi::Transaction::transaction_end(),
        ]
    });
    let mut duties = vec![pwm::Transaction::max_duty_cycle(40_000)];
    duties.resize(1 + readings.len(), pwm::Transaction::set_duty_cycle(duty));

    let mut servo = pwm::Mock::new(&duties);
    let mut matrix = spi::Mock::new(&transfers.collect::<Vec<_>>());
    let mut button = digital::Mock::new(readings);
    let mut led = digital::Mock::new(&vec![
        digital::Transaction::set(State::High);
        readings.len()
    ]);
    let (mut setup, mut supervisor) = (Setup::show(), Supervisor::new());
    setup.actuator = Some(Actuator::Servo {
        pulse_low: 1400,
        pulse_high: 1500,
        travel: std::f64::consts::PI,
    });
    supervisor.load(&setup).unwrap();
    let screen = Matrix::new(matrix.clone()).unwrap();
    let mut drivers = Drivers::new(servo.clone(), Absent, screen, led.clone(), [button.clone()]);
    readings
        .iter()
        .for_each(|_| drivers.tick(&mut supervisor, || unreachable!()));
    servo.done();
    matrix.done();
    button.done();
    led.done();
    supervisor.latched_fault()
}

#[test]
fn a_frame_is_eight_rows_and_the_setup_at_one_word_a_tick() {
    let level_arm = [0, 0, 0, 0, 0b0001_1110, 0, 0, 0];
    let mut words: Vec<_> = (1..).zip(level_arm).map(<[u8; 2]>::from).collect();
    words.extend([[0x0f, 0], [0x09, 0], [0x0b, 7], [0x0a, 3], [0x0c, 1]]);
    words.push([1, 0]); // The next frame begins on the 21st tick.
    let released = vec![digital::Transaction::get(State::High); 21];
    assert_eq!(run(&released, &words, 3000), None);
}

#[test]
fn a_button_that_cannot_be_read_stops_the_pulses() {
    let error = MockError::Io(std::io::ErrorKind::NotConnected);
    let broken = digital::Transaction::get(State::Low).with_error(error);
    assert_eq!(run(&[broken], &[[1, 0]], 0), Some(Fault::Driver));
}
