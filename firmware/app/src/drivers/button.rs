//! Turns a bouncing contact into presses.

/// How many ticks in a row must agree before the button counts as pressed, or as released.
pub const DEBOUNCE_TICKS: u8 = 10;

/// How many ticks a press must last to be a long one.
pub const LONG_PRESS_TICKS: u16 = 2000;

/// What a button has just done. A long press begins as a press, and counts when it ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gesture {
    Press,
    LongPress,
}

#[derive(Clone, Copy)]
pub(crate) struct Debouncer {
    down: bool,
    ticks_disagreeing: u8,
    /// `None` unless a press has been reported.
    ticks_down: Option<u16>,
}

impl Debouncer {
    /// A button that is down at reset does nothing until it is let go, so a stuck one clears no fault.
    pub(crate) const AT_RESET: Self = Self {
        down: true,
        ticks_disagreeing: 0,
        ticks_down: None,
    };

    /// Takes one tick's reading.
    #[inline]
    pub(crate) fn update(&mut self, closed: bool) -> Option<Gesture> {
        self.ticks_disagreeing = match closed == self.down {
            true => 0,
            false => self.ticks_disagreeing + 1,
        };
        self.ticks_down = self.ticks_down.map(|ticks| ticks.saturating_add(1));
        if self.ticks_disagreeing < DEBOUNCE_TICKS {
            return None;
        }
        let was_long = self.ticks_down >= Some(LONG_PRESS_TICKS);
        (self.down, self.ticks_disagreeing, self.ticks_down) = (closed, 0, closed.then_some(0));
        match closed {
            true => Some(Gesture::Press),
            false => was_long.then_some(Gesture::LongPress),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ticks on which a gesture is reported. `#` is a closed contact.
    fn find(gesture: Gesture, mut button: Debouncer, contact: &str) -> Vec<usize> {
        let seen = |(tick, level)| (button.update(level == '#') == Some(gesture)).then_some(tick);
        contact.char_indices().filter_map(seen).collect()
    }

    fn released() -> Debouncer {
        let mut button = Debouncer::AT_RESET;
        (0..DEBOUNCE_TICKS).for_each(|_| assert_eq!(button.update(false), None));
        button
    }

    fn presses(contact: &str) -> Vec<usize> {
        find(Gesture::Press, released(), contact)
    }

    #[test]
    fn a_long_press_counts_as_it_ends_unless_it_began_before_reset() {
        let held = "#".repeat(70_000) + &".".repeat(20);
        assert_eq!(
            find(Gesture::LongPress, released(), &held[68_001..]),
            [0usize; 0]
        );
        assert_eq!(find(Gesture::LongPress, released(), &held), [70_009]);
        for gesture in [Gesture::Press, Gesture::LongPress] {
            assert_eq!(find(gesture, Debouncer::AT_RESET, &held), [0usize; 0]);
        }
    }

    #[test]
    fn glitches_are_not_presses() {
        assert_eq!(presses("#.#########.#########."), [0usize; 0]);
    }

    #[test]
    fn a_bouncing_press_and_release_count_once() {
        assert_eq!(presses("#.#.##############.#..###########.........."), [13]);
    }

    #[test]
    fn a_second_press_counts_after_a_release() {
        assert_eq!(presses("##########..........##########"), [9, 29]);
    }
}
