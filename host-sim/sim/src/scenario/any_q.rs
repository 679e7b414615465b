//! Every Q format from one compiled type, whose layout and mistakes are chosen at run time.

use crate::settings::QFormat;
use crate::simulation::{Figure, Hand, Health, Simulation, Sketch, Started, Supply, Word};
use crate::{Error, Settings};
use pendulo_compiler::internal::Part;
use pendulo_core::number::{Format, Layout, Q};
use pendulo_message::text::brief;
use std::cell::Cell;
use std::hash::Hasher;

thread_local! {
    static FORMAT: Cell<QFormat> = const { Cell::new(QFormat::new(Chosen::LAYOUT)) };
}

pub(crate) type AnyQ = Q<Chosen>;

pub(crate) struct Chosen;

impl Format for Chosen {
    const LAYOUT: Layout = Layout::new(16, 16).expect("32 bits");

    #[inline]
    fn layout() -> Layout {
        FORMAT.get().layout
    }

    #[inline]
    fn shifted(product: i64, shift: u32) -> Option<i64> {
        FORMAT.get().truncates.then_some(product >> shift.min(63))
    }

    #[inline(never)]
    fn overflowed(bits: i64) -> Option<i32> {
        let format = FORMAT.get();
        let unused = 32 - format.bits();
        format.wraps.then_some((bits as i32) << unused >> unused)
    }

    fn stored_step(step: f64) -> f64 {
        let format = FORMAT.get();
        let one = (1u64 << format.layout.fraction_bits()) as f64;
        if format.rounds_step {
            (step * one).round() / one
        } else {
            step
        }
    }
}

pub(crate) fn start(
    format: QFormat,
    start: &dyn Fn(&Settings) -> Started,
    settings: &Settings,
) -> Started {
    let dt = settings.number("dt");
    if under(format, || Chosen::stored_step(dt)) == 0.0 {
        return Err(Error::Input(format!(
            "dt is {} s, which {format} rounds to zero. Try a longer --dt, or more fraction bits",
            brief(dt)
        )));
    }
    let simulation = under(format, || start(settings))?;
    Ok(Box::new(InFormat { format, simulation }))
}

pub(crate) fn under<T>(format: QFormat, work: impl FnOnce() -> T) -> T {
    let outer = FORMAT.replace(format);
    let result = work();
    FORMAT.set(outer);
    result
}

/// Puts its format in force for each call, so that runs in different formats can share a thread.
struct InFormat {
    format: QFormat,
    simulation: Box<dyn Simulation>,
}

// A method left to its default would never reach the simulation.
#[deny(clippy::missing_trait_methods)]
impl Simulation for InFormat {
    fn step(&mut self) -> Health {
        under(self.format, || self.simulation.step())
    }

    fn read(&self, row: &mut [f64]) {
        under(self.format, || self.simulation.read(row));
    }

    fn hash(&self, hasher: &mut dyn Hasher) {
        under(self.format, || self.simulation.hash(hasher));
    }

    fn figures(&self, time: f64) -> Vec<Figure> {
        under(self.format, || self.simulation.figures(time))
    }

    fn profile(&self) -> Vec<(f64, f64)> {
        under(self.format, || self.simulation.profile())
    }

    fn warnings(&self) -> Vec<String> {
        self.simulation.warnings()
    }

    fn failure(&self) -> Option<Error> {
        self.simulation.failure()
    }

    fn draw(&self, sketch: &mut Sketch) {
        under(self.format, || self.simulation.draw(sketch));
    }

    fn handle(&mut self, hand: Hand) -> bool {
        under(self.format, || self.simulation.handle(hand))
    }

    fn supply(&self) -> Option<Supply> {
        under(self.format, || self.simulation.supply())
    }

    fn safe_step(&self) -> f64 {
        under(self.format, || self.simulation.safe_step())
    }

    fn doubts(&self) -> Vec<String> {
        self.simulation.doubts()
    }

    fn derived_ranges(&self) -> Vec<(String, [f64; 2])> {
        self.simulation.derived_ranges()
    }

    fn states(&self) -> Option<usize> {
        self.simulation.states()
    }

    fn part(&self, settings: &Settings) -> Option<Result<Part, Error>> {
        under(self.format, || self.simulation.part(settings))
    }

    fn is_gait(&self) -> bool {
        self.simulation.is_gait()
    }

    fn is_exact(&self) -> bool {
        under(self.format, || self.simulation.is_exact())
    }

    fn words(&self) -> Vec<Word> {
        under(self.format, || self.simulation.words())
    }

    fn flip(&mut self, word: usize, bit: u32) -> bool {
        under(self.format, || self.simulation.flip(word, bit))
    }

    fn energies(&self) -> Option<[f64; 2]> {
        under(self.format, || self.simulation.energies())
    }
}
