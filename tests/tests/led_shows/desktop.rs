//! What a show should look like, from the core's own types and the scenario that the image holds.

use pendulo::scenario::BUILT_IN;
use pendulo::{Error, Run, Settings};
use pendulo_app::config::Plant;
use pendulo_app::demos::Window;
use pendulo_app::{Frame, Setup};
use pendulo_core::integrate::Verlet;
use pendulo_core::linkage::Biped;
use pendulo_core::particle::{Cloth, Drag, Gravity, Particles, Room, Springs, Totals};
use pendulo_core::{Dimension, Scaled};
use pendulo_device::image::ImageConfig;
use pendulo_sim::board::Screen;
use std::collections::BTreeSet;

type Places = Vec<[f64; 2]>;

/// From a scenario's name and then any `key=value`, with spaces between.
pub fn slot(line: &str, screen: Screen) -> Result<ImageConfig, Error> {
    let mut words = line.split(' ');
    let mut settings = Settings::load(words.next().unwrap(), BUILT_IN)?;
    for (key, value) in words.map(|word| word.split_once('=').unwrap()) {
        settings.set(key, value)?;
    }
    ImageConfig::new(&settings, screen, BUILT_IN)
}

/// A show's frame after each step, with no kicks.
pub struct Film {
    frames: Vec<Frame>,
    step_millis: usize,
    dots: usize,
}

impl Film {
    /// Each step is checked against `pendulo run` on the way.
    pub fn of(slot: &ImageConfig, dots: usize, millis: usize) -> Self {
        let setup = Setup::read(&slot.bytes).unwrap();
        let Plant::Demo(recipe) = setup.plant else {
            panic!("{} is not a show", setup.name);
        };
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, setup.text).unwrap();
        let settings = Settings::load(file.path(), BUILT_IN).unwrap();
        let step_millis = usize::from(setup.period_ticks);
        let steps = millis / step_millis + 1;
        let moments = match setup.name {
            "balls" => balls(&settings, steps),
            "biped" => biped(&settings, steps),
            "wave" => return Self::of_wave(settings, recipe.window, dots, step_millis, steps),
            _ => cloth(&settings, steps),
        };
        let mut run = Run::start(&settings).unwrap();
        let frames = moments.unwrap().into_iter().map(|(first_column, places)| {
            assert_eq!(run.row()[0], first_column, "at {} s", run.time());
            run.step().unwrap();
            draw(&places, recipe.window, dots)
        });
        Self {
            frames: frames.collect(),
            step_millis,
            dots,
        }
    }

    /// Straight from `pendulo run`, which can give every height.
    fn of_wave(
        mut settings: Settings,
        window: Window,
        dots: usize,
        step_millis: usize,
        steps: usize,
    ) -> Self {
        settings.set("profile", "true").unwrap();
        // A board goes on past the scenario's end.
        let duration = format!("{}ms", steps * step_millis);
        settings.set("duration", &duration).unwrap();
        let points = settings.number("points") as usize;
        let size = [points as f64, window.size[1]];
        let mut run = Run::start(&settings).unwrap();
        let frame = |_| {
            let heights = &run.row()[run.row().len() - points..];
            let middles = (0..dots).map(|column| (column as f64 + 0.5) * size[0] / dots as f64);
            let places = middles.map(|x| [x, heights[x as usize]]).collect();
            assert!(run.step().unwrap());
            draw(&places, Window { size, ..window }, dots)
        };
        Self {
            frames: (0..steps).map(frame).collect(),
            step_millis,
            dots,
        }
    }

    /// Whether the frames `seen` at these ms are the film's, at its own speed, from some start within
    /// the first 300 ms. Each may be a step behind, since a step takes time.
    pub fn matches(&self, seen: &[(usize, Frame)]) -> bool {
        let seen = &seen[seen
            .iter()
            .take_while(|(_, frame)| *frame == [0; 8])
            .count()..];
        let fits = |start: usize, &(millis, frame): &(usize, Frame)| {
            let step = millis.saturating_sub(start) / self.step_millis;
            self.frames[step.saturating_sub(1)..=step].contains(&frame)
        };
        !seen.is_empty() && (0..300).any(|start| seen.iter().all(|shown| fits(start, shown)))
    }

    /// Prints a dozen frames side by side, and fails unless at least `pictures` of all differ.
    pub fn assert_moves(&self, seen: &[(usize, Frame)], pictures: usize) {
        for row in 0..self.dots {
            let dots = |(_, frame): &(_, Frame)| format!("{:08b}", frame[row])[..self.dots].into();
            let chosen = seen.iter().step_by(seen.len().div_ceil(12));
            let line = chosen.map(dots).collect::<Vec<String>>().join("  ");
            println!("{}", line.replace('0', ".").replace('1', "#"));
        }
        let different: BTreeSet<_> = seen.iter().map(|(_, frame)| frame).collect();
        assert!(different.len() >= pictures, "{} pictures", different.len());
    }
}

fn draw(places: &Places, Window { corner, size }: Window, dots: usize) -> Frame {
    let mut frame = Frame::default();
    for place in places {
        let [x, y] = [0, 1].map(|axis| (place[axis] - corner[axis]) / size[axis] * dots as f64);
        if [x, y].iter().all(|at| (0.0..dots as f64).contains(at)) {
            frame[dots - 1 - y as usize] |= 0x80 >> x as usize;
        }
    }
    frame
}

/// The scenario's first column and the places, before each step.
type Moments = Result<Vec<(f64, Places)>, pendulo_core::Error>;

fn places(particles: &Particles<Scaled, 2, 128>) -> Places {
    particles.iter().map(|particle| particle.position).collect()
}

fn balls(settings: &Settings, steps: usize) -> Moments {
    let key = |name| settings.number(name);
    let size = [key("width"), key("height")];
    let room = Room::new(size, key("count") as usize, key("radius"))
        .with_sizes(key("mass"), key("size_ratio"))
        .with_start(key("speed"), key("seed") as u64)
        .with_contact(key("restitution"), key("friction"));
    let units = room.fitting_units(key("gravity"));
    let mut balls = room.fill::<Scaled, 128, 4>(key("dt"), units)?;
    let gravity = Gravity::down(key("gravity"), units)?;
    let moment = |_| {
        let centre = Totals::of(balls.particles().iter()).centre_of_mass;
        let before = (centre[1], places(balls.particles()));
        let _ = balls.step(Verlet, &gravity);
        before
    };
    Ok((0..steps).map(moment).collect())
}

/// Each link is drawn at five places.
fn biped(settings: &Settings, steps: usize) -> Moments {
    let (key, units) = (
        |name| settings.number(name),
        Biped::<Scaled>::fitting_units(),
    );
    let mut biped = Biped::<Scaled>::new(key("slope"), key("dt"), units)?;
    let moment = |step| {
        let places = biped.links().into_iter().flat_map(|ends| {
            let [from, to] = ends.map(|end| units.decode_vector(end, Dimension::LENGTH));
            let at = |share: f64| [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]));
            [0.0, 0.25, 0.5, 0.75, 1.0].map(at)
        });
        let before = (biped.hip()[0], places.collect());
        if step == (key("push_time") / key("dt")).round() as usize {
            biped.push(units.encode("push", key("push"), Dimension::FORCE)?);
        }
        let _ = biped.step();
        Ok(before)
    };
    (0..steps).map(moment).collect()
}

fn cloth(settings: &Settings, steps: usize) -> Moments {
    let key = |name| settings.number(name);
    let cloth = Cloth::new(key("columns") as usize, key("rows") as usize, key("pitch"))
        .with_mass(key("mass"))
        .with_springs(key("stiffness"), key("damping"))
        .with_lean(key("angle"));
    let (pull, wind) = (settings.optional("pull"), key("wind"));
    let units = cloth.fitting_units(key("gravity"), wind.abs() + pull.unwrap_or(0.0).abs());
    let mut particles = Particles::<Scaled, 2, 128>::new(key("dt"), units)?;
    let mut springs = Springs::<Scaled, 112>::new(units);
    cloth.weave(&mut particles, &mut springs)?;
    let corner = particles.len() - 1;
    if let Some(pull) = pull {
        let [x, y] = places(&particles)[corner];
        particles.drag(corner, [x + pull, y], 1.0)?;
    }
    let air = Drag::linear_to(key("terminal_speed"), key("gravity"), units)?;
    let gravity = Gravity::down(key("gravity"), units)?;
    let forces = (gravity, air.with_wind([wind, 0.0])?, springs);
    let moment = |step| {
        if step as f64 * key("dt") >= 1.0 {
            particles.release(corner)?;
        }
        let before = places(&particles);
        particles.step(Verlet, &forces);
        Ok((before[corner][0], before))
    };
    (0..steps).map(moment).collect()
}
