//! The animation: sketches on a canvas of dots, and the way back from the mouse.

use pendulo_sim::simulation::{Place, Sketch};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Color;
use ratatui::symbols::Marker;
use ratatui::widgets::Widget;
use ratatui::widgets::canvas::{self, Circle, Context, Line, Points};
use std::collections::VecDeque;

/// Of the main run and of the overlay, as in the charts.
const COLOURS: [Color; 2] = [Color::Yellow, Color::Cyan];
/// A character has this many dots across and down. They are about as wide as they are tall.
const DOTS: [f64; 2] = [2.0, 4.0];
/// A point mass is drawn with this radius in dots, if there are few.
const BOB: f64 = 2.5;
const FEW_MASSES: usize = 3;
const TRAIL_POINTS: usize = 150;
const MARGIN: f64 = 0.06;

#[derive(Default)]
pub(super) struct Canvas {
    sketches: Vec<Sketch>,
    /// The lowest and highest that has been seen, on each axis. It only grows.
    seen: Option<[[f64; 2]; 2]>,
    /// Where the main run's last mass has been.
    trail: VecDeque<(f64, f64)>,
    /// Where it was last drawn.
    area: Rect,
}

impl Canvas {
    /// With `may_zoom`, the view widens to take in the main run.
    pub(super) fn show(&mut self, sketches: Vec<Sketch>, may_zoom: bool) {
        let main = &sketches[0];
        let masses = (main.masses.iter())
            .flat_map(|&([x, y], size)| [[x - size, y - size], [x + size, y + size]]);
        let lines = main.lines.iter().chain(&main.wires).chain(&main.scenery);
        let places = (lines.flatten())
            .chain(main.bodies.iter().chain(&main.fixtures).flatten())
            .chain(main.labels.iter().map(|(place, _)| place))
            .chain(&main.marks)
            .chain(&main.pivots)
            .chain(&main.covered)
            .copied()
            .chain(masses);
        // Far beyond this, the canvas's own arithmetic would overflow.
        for place in places.filter(|place| may_zoom && place.iter().all(|part| part.abs() < 1e150))
        {
            let seen = self.seen.get_or_insert(place.map(|part| [part; 2]));
            for ([low, high], part) in seen.iter_mut().zip(place) {
                (*low, *high) = (low.min(part), high.max(part));
            }
        }
        if main.masses.len() <= FEW_MASSES
            && let Some(&([x, y], _)) = main.masses.last()
            && self.trail.back() != Some(&(x, y))
        {
            self.trail.push_back((x, y));
            self.trail
                .drain(..self.trail.len().saturating_sub(TRAIL_POINTS));
        }
        self.sketches = sketches;
    }

    fn dots(&self) -> [f64; 2] {
        [
            f64::from(self.area.width) * DOTS[0],
            f64::from(self.area.height) * DOTS[1],
        ]
    }

    /// The size of a dot on each axis, in m.
    fn dot(&self) -> [f64; 2] {
        let (seen, dots) = (self.seen.unwrap_or_default(), self.dots());
        let mut sizes =
            [0, 1].map(|axis| (seen[axis][1] - seen[axis][0]) * (1.0 + 2.0 * MARGIN) / dots[axis]);
        if !self.sketches.first().is_some_and(|sketch| sketch.is_graph) {
            sizes = [sizes[0].max(sizes[1]); 2];
        }
        sizes.map(|size| if size.is_normal() { size } else { 1.0 })
    }

    fn bounds(&self) -> [[f64; 2]; 2] {
        let (seen, dots, dot) = (self.seen.unwrap_or_default(), self.dots(), self.dot());
        [0, 1].map(|axis| {
            [-0.5, 0.5]
                .map(|side| seen[axis][0].midpoint(seen[axis][1]) + side * dots[axis] * dot[axis])
        })
    }

    /// The place under a character, or the nearest one that is in view.
    pub(super) fn place(&self, Position { x, y }: Position) -> Place {
        let share = |at: u16, from: u16, size: u16| {
            ((f64::from(at) - f64::from(from) + 0.5) / f64::from(size.max(1))).clamp(0.0, 1.0)
        };
        let [[left, right], [bottom, top]] = self.bounds();
        [
            left + (right - left) * share(x, self.area.x, self.area.width),
            top - (top - bottom) * share(y, self.area.y, self.area.height),
        ]
    }

    /// The nearest to a character of the canvas. A moving mass is hard to hit, so any distance will do.
    pub(super) fn mass_near(&self, position: Position) -> Option<usize> {
        let ([x, y], [wide, tall]) = (self.place(position), self.dot());
        let distance = |place: Place| ((place[0] - x) / wide).hypot((place[1] - y) / tall);
        let main = (self.sketches.first()).filter(|_| self.area.contains(position))?;
        let distances = main.masses.iter().map(|&(place, _)| distance(place));
        let nearest = distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
        nearest.map(|(index, _)| index)
    }

    fn paint(&self, context: &mut Context<'_>) {
        let ([wide, tall], [xs, ys]) = (self.dot(), self.bounds());
        // Clipping a line from far outside would lose all its digits.
        let is_near = |&[x, y]: &Place| {
            (x - xs[0]).abs() < 100.0 * (xs[1] - xs[0])
                && (y - ys[0]).abs() < 100.0 * (ys[1] - ys[0])
        };
        let draw_lines = |context: &mut Context<'_>, lines: &[[Place; 2]], color| {
            for [from, to] in lines.iter().filter(|ends| ends.iter().all(is_near)) {
                context.draw(&Line::new(from[0], from[1], to[0], to[1], color));
            }
        };
        let trail = Vec::from_iter(self.trail.iter().copied());
        context.draw(&Points::new(&trail, Color::DarkGray));
        if let Some(main) = self.sketches.first() {
            draw_lines(context, &main.scenery, Color::Gray);
            draw_lines(context, &outlines(&main.fixtures), Color::Gray);
            for (place, text) in main.labels.iter().filter(|(place, _)| is_near(place)) {
                let half = text.chars().count() as f64 / 2.0 * DOTS[0] * wide;
                context.print((place[0] - half).max(xs[0]), place[1], text.clone());
            }
            for &[x, y] in main.marks.iter().chain(&main.pivots) {
                let across = [[x - 2.0 * wide, y], [x + 2.0 * wide, y]];
                let up = [[x, y - 2.0 * tall], [x, y + 2.0 * tall]];
                draw_lines(context, &[across, up], Color::Green);
            }
        }
        for (sketch, color) in self.sketches.iter().zip(COLOURS).rev() {
            for lines in [&sketch.lines, &sketch.wires, &outlines(&sketch.bodies)] {
                draw_lines(context, lines, color);
            }
            for &([x, y], radius) in &sketch.masses {
                if radius > BOB * wide || sketch.masses.len() > FEW_MASSES {
                    context.draw(&Circle::new(x, y, radius, color));
                } else {
                    let square =
                        (-2..=2).flat_map(|i| (-2..=2).map(move |j| (f64::from(i), f64::from(j))));
                    let disc = square.filter(|(i, j)| i.hypot(*j) <= BOB);
                    let coords: Vec<_> = disc.map(|(i, j)| (x + i * wide, y + j * tall)).collect();
                    context.draw(&Points::new(&coords, color));
                }
            }
        }
    }
}

fn outlines(polygons: &[Vec<Place>]) -> Vec<[Place; 2]> {
    let sides = (polygons.iter()).flat_map(|it| it.iter().zip(it.iter().cycle().skip(1)));
    sides.map(|(&from, &to)| [from, to]).collect()
}

impl Widget for &mut Canvas {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        self.area = area;
        let [xs, ys] = self.bounds();
        canvas::Canvas::default()
            .marker(Marker::Braille)
            .x_bounds(xs)
            .y_bounds(ys)
            .paint(|context| self.paint(context))
            .render(area, buffer);
    }
}
