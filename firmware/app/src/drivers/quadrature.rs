//! Counts the edges of a quadrature encoder.

use pendulo_link::Fault;

/// Four counts to a cycle, upwards when A leads B.
#[derive(Clone, Copy, Debug)]
pub struct Quadrature {
    /// The place in the cycle, from 0 to 3.
    phase: u8,
    count: i32,
    skipped: bool,
}

const fn phase(a: bool, b: bool) -> u8 {
    (b as u8) << 1 | (a ^ b) as u8
}

impl Quadrature {
    /// At zero, with the lines at these levels.
    pub const fn new(a: bool, b: bool) -> Self {
        Self {
            phase: phase(a, b),
            count: 0,
            skipped: false,
        }
    }

    /// Takes the levels after an edge on either line.
    #[inline]
    pub fn update(&mut self, a: bool, b: bool) {
        let last = core::mem::replace(&mut self.phase, phase(a, b));
        match self.phase.wrapping_sub(last) & 3 {
            1 => self.count = self.count.wrapping_add(1),
            3 => self.count = self.count.wrapping_sub(1),
            // Both changed, so the direction is lost.
            2 => self.skipped = true,
            _ => {}
        }
    }

    /// The count, unless an edge has been missed since the last call.
    #[inline]
    pub fn read(&mut self) -> Result<i32, Fault> {
        match core::mem::take(&mut self.skipped) {
            true => Err(Fault::Jump),
            false => Ok(self.count),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_counts_both_ways_and_reports_a_missed_edge_once() {
        let mut encoder = Quadrature::new(false, false);
        let steps = [
            ((1, 0), Ok(1)),
            ((1, 1), Ok(2)),
            ((1, 1), Ok(2)),
            ((0, 1), Ok(3)),
            ((0, 0), Ok(4)),
            ((0, 1), Ok(3)),
            ((1, 0), Err(Fault::Jump)),
            ((0, 0), Ok(2)),
        ];
        for ((a, b), expected) in steps {
            encoder.update(a == 1, b == 1);
            assert_eq!(encoder.read(), expected);
        }
    }
}
