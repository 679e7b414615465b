//! The names of a panel's series, in a band of their own, where they cover no data.

use super::lettering::{TEXT_SIZE, fitted, width_of};
use super::picture::{Drawn, FONT};
use super::series::{Ink, Series};
use plotters::coord::Shift;
use plotters::prelude::*;

const LINE: i32 = 40;
const SWATCH: i32 = 40;

/// Each series that has a name, that name as it fits, and its place from the top left.
pub(super) struct Legend<'a>(Vec<(&'a Series, String, (i32, i32))>);

impl<'a> Legend<'a> {
    pub(super) fn new(series: &'a [Series], page_width: u32) -> Self {
        let mut next = (SWATCH, LINE / 2);
        let named = series.iter().filter(|series| !series.name.is_empty());
        let entries = named.map(|series| {
            let name = fitted(&series.name, TEXT_SIZE, page_width - 5 * SWATCH as u32 / 2);
            let width = 2 * SWATCH + width_of(&name, TEXT_SIZE) as i32;
            if next.0 > SWATCH && next.0 + width > page_width as i32 + SWATCH / 2 {
                next = (SWATCH, next.1 + LINE);
            }
            let place = next;
            next.0 += width;
            (series, name, place)
        });
        Self(entries.collect())
    }

    pub(super) fn height(&self) -> u32 {
        self.0.last().map_or(0, |(.., (_, y))| (y + LINE) as u32)
    }

    pub(super) fn draw<B: DrawingBackend<ErrorType: 'static>>(
        &self,
        band: &DrawingArea<B, Shift>,
    ) -> Drawn {
        for &(series, ref name, (x, y)) in &self.0 {
            if !matches!(series.ink, Ink::Dots | Ink::Faint | Ink::Spot) {
                band.draw(&PathElement::new([(x, y), (x + SWATCH, y)], series.style()))?;
            }
            band.draw_text(name, &(FONT, TEXT_SIZE).into(), (x + SWATCH + 10, y - 12))?;
            if let Some((radius, mark)) = series.mark() {
                band.draw(&Circle::new((x + SWATCH / 2, y), radius.max(8), mark))?;
            }
        }
        Ok(())
    }
}
