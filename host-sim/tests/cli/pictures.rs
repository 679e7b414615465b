//! What plots show, measured in their SVG.

use crate::{assert_near, pendulo, pendulo_in};
use pendulo::scenario::{Column, Entry, Health, Key, Scenario, Simulation, Started, Unit};
use pendulo::{Run, Settings};
use pendulo_analysis::plot::portrait::{Pair, Portrait};
use pendulo_analysis::plot::{envelope::Envelope, history, picture::Picture};
use pendulo_core::number::Real;
use std::f64::consts::TAU;
use std::fs;

const CURVE: &str = "#0072B2";
const FIELD: &str = "#969696";

type Point = [f64; 2];

struct Svg(String);

impl Svg {
    fn of(line: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        pendulo_in(&folder, &format!("{line} --plot a.svg")).result();
        Self(fs::read_to_string(folder.path().join("a.svg")).unwrap())
    }

    fn each<T>(&self, tag: &str, read: impl Fn(roxmltree::Node<'_, '_>) -> Option<T>) -> Vec<T> {
        let svg = roxmltree::Document::parse(&self.0).unwrap();
        let nodes = svg.descendants().filter(|node| node.has_tag_name(tag));
        nodes.filter_map(read).collect()
    }

    /// In pixels, with y upwards.
    fn lines(&self, colour: &str) -> Vec<Vec<Point>> {
        let point = |pair: &str| {
            let (x, y) = pair.split_once(',').unwrap();
            [x.parse().unwrap(), -y.parse::<f64>().unwrap()]
        };
        self.each("polyline", |node| {
            let points = node.attribute("points")?.split_whitespace();
            (node.attribute("stroke")? == colour).then(|| points.map(point).collect())
        })
    }

    fn start(&self) -> Point {
        let number =
            |node: roxmltree::Node<'_, '_>, name| node.attribute(name)?.parse::<f64>().ok();
        self.each("circle", |it| Some([number(it, "cx")?, -number(it, "cy")?]))[0]
    }

    fn texts(&self) -> Vec<String> {
        self.each("text", |node| Some(node.text()?.trim().into()))
    }
}

/// The middle and the half-width of some lines, on each axis.
fn extent(lines: &[Vec<Point>]) -> [Point; 2] {
    let ends = [0, 1].map(|axis| {
        let values = lines.iter().flatten().map(|point| point[axis]);
        [f64::min, f64::max].map(|pick| values.clone().reduce(pick).unwrap())
    });
    [
        ends.map(|[a, b]| a.midpoint(b)),
        ends.map(|[a, b]| (b - a) / 2.0),
    ]
}

/// The middle of each stroke of the field, and the angle that it points in.
fn strokes(svg: &Svg) -> Vec<(Point, f64)> {
    let stroke = |line: Vec<Point>| {
        let ([x0, y0], [x1, y1]) = (line[0], line[1]);
        ([x0.midpoint(x1), y0.midpoint(y1)], (y1 - y0).atan2(x1 - x0))
    };
    svg.lines(FIELD).into_iter().map(stroke).collect()
}

/// To within what whole pixels allow.
#[track_caller]
fn assert_points(angle: f64, [across, up]: Point) {
    let gap = angle - up.atan2(across);
    assert!(gap.cos() > 0.07f64.cos(), "{angle} for {across}, {up}");
}

#[test]
fn a_circular_orbit_is_round_and_whole_however_long_it_runs() {
    // The long one goes round 1,000 times, so 1,000 evenly spaced points would all be in one place.
    for duration in ["2", "1985.78"] {
        let svg = Svg::of(&format!(
            "run orbit --method rk4 --dt 20ms --duration {duration} --x x --y y"
        ));
        let lines = svg.lines(CURVE);
        let [[x0, y0], [radius, _]] = extent(&lines);
        let mut turned = 0.0;
        for pair in lines.iter().flat_map(|line| line.windows(2)) {
            let ([xa, ya], [xb, yb]) = (pair[0], pair[1]);
            assert_near(
                (xa.midpoint(xb) - x0).hypot(ya.midpoint(yb) - y0),
                radius,
                2.5,
            );
            turned += (xb - xa).hypot(yb - ya) / radius;
        }
        assert!(radius > 400.0 && turned > 0.99 * TAU);
        assert_near(svg.start()[0], x0 + radius, 2.0);
        assert_near(svg.start()[1], y0, 2.0);
    }
}

#[test]
fn compare_draws_an_orbit_round_too() {
    let svg = Svg::of("compare orbit --duration 2 --numeric f64 --method rk4 --chart phase");
    let [_, [across, up]] = extent(&svg.lines(CURVE)[..1]);
    assert_near(across, up, 2.0);
}

#[test]
fn a_legend_lies_clear_of_every_pair_of_axes() {
    for (line, names) in [
        ("run magnus", &["left", "distance", "height"][..]),
        ("run pendulum", &["start"]),
        ("compare spring --method rk4", &["f64", "f32", "q16.16"]),
    ] {
        let svg = Svg::of(&format!("{line} --duration 1"));
        let heights = svg.each("text", |node| {
            let height = -node.attribute("y")?.parse::<f64>().ok()?;
            names.contains(&node.text()?.trim()).then_some(height)
        });
        let axes = svg.lines("#000000");
        assert!(heights.len() == names.len() && !axes.is_empty(), "{line}");
        for [[_, middle], [_, half]] in axes.chunks(1).map(extent) {
            // A letter is 26 pixels high.
            let is_clear = |height: &f64| (height - middle).abs() > half + 26.0;
            assert!(heights.iter().all(is_clear), "{line}");
        }
    }
}

#[test]
fn a_fall_and_a_flywheel_run_along_their_fields() {
    for line in [
        "run free-fall --set drag=quadratic --set altitude=9000 --x height --y velocity",
        "run flywheel --set friction=0.1 --x t --y omega",
    ] {
        let svg = Svg::of(line);
        let (path, mut checked) = (svg.lines(CURVE).concat(), 0);
        for ([x, y], angle) in strokes(&svg) {
            let is_near = |at: &&Point| (at[0] - x).hypot(at[1] - y) < 30.0;
            let near = Vec::from_iter(path.iter().filter(is_near));
            let Some((from, to)) = near.first().zip(near.last()) else {
                continue;
            };
            let chord = [to[0] - from[0], to[1] - from[1]];
            // So long a chord goes straight through the stroke.
            if chord[0].hypot(chord[1]) > 54.0 {
                assert_points(angle, chord);
                checked += 1;
            }
        }
        assert!(checked > 5, "{line}");
    }
}

#[test]
fn unlike_units_each_fill_their_own_axis() {
    // The speed is 6.3 times the stretch.
    let svg = Svg::of("run spring --set damping=0 --x position --y velocity");
    let [_, [across, up]] = extent(&svg.lines(CURVE));
    assert!(across > 700.0 && up > 400.0);
}

#[test]
fn the_terminal_draws_an_orbit_round_too() {
    let text = pendulo("run orbit --x x --y y").result();
    let (_, chart) = text.split_once("y (m) against x (m), from •").unwrap();
    let is_ink = |letter: &char| ('⠁'..='⣿').contains(letter) || *letter == '•';
    let inked = chart.lines().enumerate().flat_map(|(row, line)| {
        let letters = line.chars().enumerate().filter(|(_, it)| is_ink(it));
        letters.map(move |(column, _)| [column as f64, row as f64])
    });
    let [_, [across, down]] = extent(&[inked.collect()]);
    // A letter is twice as high as wide.
    assert_near(across + 0.5, 2.0 * (down + 0.5), 0.6);
    assert!(chart.contains('•'));
}

#[test]
fn slope_strokes_follow_the_equation_and_fill_the_axes() {
    let growth = "growth --set rate=-1 --set inflow=2 --set y=0 --duration 3";
    for line in [
        format!("run {growth}"),
        format!("run {growth} --x t --y y"),
        format!("compare {growth} --numeric f64 --method rk4 --chart trajectory"),
    ] {
        let svg = Svg::of(&line);
        // y = 2 (1 − exp(−t)) sets the scales, and y' = 2 − y.
        let [[_, middle], [across, up]] = extent(&svg.lines(CURVE)[..1]);
        let (per_second, per_unit) = (2.0 * across / 3.0, up / (1.0 - (-3f64).exp()));
        for ([_, height], angle) in strokes(&svg) {
            let y = (height - middle + up) / per_unit;
            assert_points(angle, [per_second, per_unit * (2.0 - y)]);
        }
        let [_, [wide, high]] = extent(&svg.lines(FIELD));
        assert!(wide > across - 20.0 && high > up, "{line}");
    }
}

#[test]
fn a_pendulums_arrows_follow_its_equation_either_way_round() {
    // Let go from 2 rad, it reaches √(2 g (1 − cos 2) / l).
    let (pull, run) = (
        9.81 / 0.5,
        "run pendulum --set angle=2 --set length=0.5 --set damping=0",
    );
    let reach = [2.0, (2.0 * pull * (1.0 - 2f64.cos())).sqrt()];
    for (axes, order) in [
        ("--x angle --y velocity", [0, 1]),
        ("--x velocity --y angle", [1, 0]),
    ] {
        let svg = Svg::of(&format!("{run} {axes}"));
        let [middle, half] = extent(&svg.lines(CURVE));
        let scale = [0, 1].map(|axis| half[axis] / reach[order[axis]]);
        let mut checked = 0;
        for (place, direction) in strokes(&svg) {
            let [angle, velocity] = order.map(|axis| (place[axis] - middle[axis]) / scale[axis]);
            let rates = [velocity, -pull * angle.sin()];
            // At rest, a pixel's error is any direction.
            if angle.hypot(velocity) > 0.4 {
                assert_points(
                    direction,
                    [0, 1].map(|axis| scale[axis] * rates[order[axis]]),
                );
                checked += 1;
            }
        }
        assert!(checked > 400);
    }
}

#[test]
fn only_a_whole_state_that_ignores_the_time_has_arrows() {
    for (line, has_field, has_portrait) in [
        ("run spring", true, true),
        ("run spring --set drive_force=1", false, true),
        ("run spring --x position --y energy", false, true),
        ("run spring --x t --y position", false, true),
        ("run servo", false, false),
        (
            "compare spring --chart phase --column velocity",
            true,
            false,
        ),
        ("compare spring --chart phase --vary mass=1,2", false, false),
        ("compare spring --chart trajectory", false, false),
    ] {
        let svg = Svg::of(&format!("{line} --duration 0.2"));
        assert_eq!(!svg.lines(FIELD).is_empty(), has_field, "{line}");
        assert_eq!(
            svg.texts().contains(&"start".into()),
            has_portrait,
            "{line}"
        );
    }
}

#[test]
fn a_wrong_column_is_named_before_anything_runs() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old.svg"), "old").unwrap();
    for (line, words) in [
        (
            "run pendulum --duration 1e7 --x t --y angel",
            "did you mean `angle`",
        ),
        (
            "run projectile --x x --y height",
            "choose from t, height, distance",
        ),
        ("run pendulum --x angle", "--y"),
        ("run pendulum --y angle", "--x"),
        (
            "hil servo --port absent --x angel --y t",
            "did you mean `angle`",
        ),
    ] {
        let outcome = pendulo_in(&folder, &format!("{line} --plot old.svg"));
        assert!(
            outcome.status == Some(2) && outcome.stderr.contains(words),
            "{line}"
        );
        assert_eq!(fs::read(folder.path().join("old.svg")).unwrap(), b"old");
    }
}

/// Waves with no unit: two of size 1, one of 1,000, one with a long name, and 2,000 more of size 1.
struct Crowd(f64);

impl Scenario for Crowd {
    const NAME: &str = "crowd";
    const ABOUT: &str = "";
    const KEYS: &[&[Key]] = &[];
    const DEFAULTS: &[(&str, &str)] = &[("duration", "0.1")];

    fn columns(_: &Settings) -> Vec<Column> {
        let first = ["θ", "<ω>", "large", &"W".repeat(300)].map(String::from);
        let names = first
            .into_iter()
            .chain((0..2000).map(|it| format!("c{it}")));
        names.map(|name| Column::new(name, Unit::NONE)).collect()
    }

    fn start<N: Real + 'static>(_: &Settings) -> Started {
        Ok(Box::new(Self(0.0)))
    }
}

impl Simulation for Crowd {
    fn step(&mut self) -> Health {
        self.0 += 0.1;
        Health::default()
    }

    fn read(&self, row: &mut [f64]) {
        for (index, value) in row.iter_mut().enumerate() {
            *value = (self.0 + index as f64).sin() * if index == 2 { 1000.0 } else { 1.0 };
        }
    }

    fn hash(&self, _: &mut dyn std::hash::Hasher) {}
}

#[test]
fn columns_with_no_unit_share_a_panel_or_a_scale_only_if_they_are_of_a_size() {
    let settings = Settings::load("crowd", &[Entry::of::<Crowd>()]).unwrap();
    let mut run = Run::start(&settings).unwrap();
    let mut envelope = Envelope::new(&run);
    let mut portraits =
        ["<ω>", "large"].map(|up| Portrait::new(Pair::named(["θ", up], &settings).unwrap(), &run));
    envelope.record(&run);
    while run.step().unwrap() {
        envelope.record(&run);
        portraits.iter_mut().for_each(|it| it.record(&run));
    }
    assert_eq!(portraits.map(|it| it.is_to_scale()), [true, false]);

    let file = Picture::Svg.render(&history::figure(&run, &envelope, None));
    let texts = Svg(String::from_utf8(file.unwrap()).unwrap()).texts();
    let count = |wanted: &str| texts.iter().filter(|text| *text == wanted).count();
    assert_eq!([count("t (s)"), count("θ, …"), count("<ω>")], [12, 1, 1]);
    // One panel holds the large one and 11 hold 7 each, so 78 of 2,004 are drawn.
    let footnote = texts.last().unwrap();
    assert!(
        footnote.contains("c74, c75, c76 and 1923 more"),
        "{footnote}"
    );
    // A W is an em wide, which is 26 of the page's 1,800 pixels.
    assert!(
        texts
            .iter()
            .all(|text| text.matches('W').count() < 1700 / 26)
    );
}
