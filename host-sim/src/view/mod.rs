//! A scenario animated in the terminal, beside live charts.

mod app;
mod canvas;
mod controls;

use app::App;
use pendulo_io::signals::Interrupt;
use pendulo_io::terminal::{Screen, has_screen};
use pendulo_sim::session::Session;
use pendulo_sim::{Error, Numeric, Settings};
use std::time::{Duration, Instant};

const FRAME: Duration = Duration::from_millis(33);

/// Runs until the user quits. `speed` is in simulated seconds for each real one.
pub(crate) fn show(
    settings: Settings,
    overlay: Option<Numeric>,
    speed: Option<f64>,
    is_paused: bool,
) -> Result<(), Error> {
    let mut app = App::new(Session::new(settings, overlay)?, speed);
    app.is_paused = is_paused;
    if !has_screen() {
        return Err(Error::Input(
            "view needs a terminal, and there is none. Try `pendulo run`, which prints a chart"
                .into(),
        ));
    }
    let interrupt = Interrupt::catch();
    let mut screen = Screen::take()?.with_mouse()?;
    let mut last = Instant::now();
    while !interrupt.is_raised() {
        screen.draw(|frame| app.draw(frame))?;
        std::thread::sleep(FRAME.saturating_sub(last.elapsed()));
        let elapsed = std::mem::replace(&mut last, Instant::now()).elapsed();
        while let Some(event) = screen.event()? {
            if app.obey(&event).is_break() {
                return Ok(());
            }
        }
        app.advance(elapsed);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use pendulo_scenarios::BUILT_IN;
    use ratatui::Terminal;
    use ratatui::backend::TestBackend;
    use ratatui::crossterm::event::{
        Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
    };

    fn app(scenario: &str) -> App {
        let settings = Settings::load(scenario, BUILT_IN).unwrap();
        App::new(Session::new(settings, None).unwrap(), None)
    }

    fn draw(app: &mut App, width: u16, height: u16) {
        app.advance(Duration::ZERO);
        let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
        terminal.draw(|frame| app.draw(frame)).unwrap();
    }

    fn mouse(kind: MouseEventKind) -> Event {
        let modifiers = KeyModifiers::NONE;
        Event::Mouse(MouseEvent {
            kind,
            column: 24,
            row: 14,
            modifiers,
        })
    }

    #[test]
    fn every_scenario_is_drawn_at_any_size_and_survives_every_control() {
        use KeyCode::{Char, Down, Right, Tab};
        for entry in BUILT_IN {
            let mut app = app(entry.name());
            let sketch = &app.session.sketches()[0];
            let masses = sketch.masses.iter().map(|(place, _)| place);
            let lines = sketch.lines.iter().chain(&sketch.wires);
            let places: Vec<_> = lines.flatten().chain(masses).collect();
            assert!(
                !places.is_empty() && places.iter().copied().flatten().all(|x| x.is_finite()),
                "{}",
                entry.name()
            );
            let keys = [
                Char('.'),
                Right,
                Down,
                Char('o'),
                Char(']'),
                Tab,
                Char('['),
                Char('r'),
            ];
            let drag = [
                MouseEventKind::Down,
                MouseEventKind::Drag,
                MouseEventKind::Up,
            ];
            let events = keys.map(|key| Event::Key(key.into())).into_iter();
            let sizes = [(0, 0), (1, 1), (3, 9), (61, 6), (200, 60)]
                .into_iter()
                .cycle();
            for (event, (width, height)) in events
                .chain(drag.map(|kind| mouse(kind(MouseButton::Left))))
                .zip(sizes)
            {
                draw(&mut app, width, height);
                draw(&mut app, 80, 24);
                assert!(app.obey(&event).is_continue());
                app.step();
            }
            assert_eq!(app.session.runs[0].divergence(), None, "{}", entry.name());
        }
    }

    #[test]
    fn a_held_particle_comes_to_the_mouse_and_falls_when_it_is_let_go() {
        let mut app = app("elastic-band");
        draw(&mut app, 80, 24);
        let _ = app.obey(&mouse(MouseEventKind::Down(MouseButton::Left)));
        (0..200).for_each(|_| app.step());
        let place = app.canvas.place((24, 14).into());
        let gap = |app: &App| {
            let row = app.session.runs[0].row();
            (row[0] - place[0]).hypot(row[1] - place[1])
        };
        assert!(gap(&app) < 1e-9, "{}", gap(&app));
        let _ = app.obey(&mouse(MouseEventKind::Up(MouseButton::Left)));
        (0..200).for_each(|_| app.step());
        assert!(gap(&app) > 0.01);
    }

    #[test]
    fn whatever_can_be_dragged_can_be_dragged_in_a_pause() {
        let mut carried = 0;
        for entry in BUILT_IN {
            let (mut app, name) = (app(entry.name()), entry.name());
            app.is_paused = true;
            draw(&mut app, 80, 24);
            let before = app.session.sketches()[0].masses.clone();
            let _ = app.obey(&mouse(MouseEventKind::Down(MouseButton::Left)));
            let (Some(mass), None) = (app.held, &app.message) else {
                continue;
            };
            let is_carried = app.session.is_carrying;
            let _ = app.obey(&mouse(MouseEventKind::Up(MouseButton::Left)));
            let (place, _) = app.session.sketches()[0].masses[mass];
            assert!(app.is_paused && place != before[mass].0, "{name}");
            if is_carried {
                let (goal, from) = (app.canvas.place((24, 14).into()), before[mass].0);
                let gap = |[x, y]: [f64; 2]| (x - goal[0]).hypot(y - goal[1]);
                assert!(gap(place) < 1e-3 * gap(from), "{name}: {place:?} {goal:?}");
                carried += 1;
            }
        }
        assert!(carried >= 10, "{carried}");
    }

    #[test]
    fn a_change_carries_on_from_the_present_state_and_a_refused_one_changes_nothing() {
        let mut app = app("pendulum");
        (0..1000).for_each(|_| app.step());
        let session = &mut app.session;
        let motion = |session: &Session| (session.time(), session.runs[0].row()[..2].to_vec());
        let before = motion(session);
        assert!(session.change("length", "-1").is_err());
        session.change("length", "1").unwrap();
        assert_eq!(
            (motion(session), session.settings.number("length")),
            (before, 1.0)
        );
    }
}
