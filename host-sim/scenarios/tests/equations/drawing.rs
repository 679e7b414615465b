//! Dragging a file's points, and the look of a copy of one that is built in.

use pendulo_scenarios::BUILT_IN;
use pendulo_sim::session::Session;
use pendulo_sim::{Run, Settings};

#[test]
fn a_dragged_point_comes_to_rest_at_the_hand() {
    let mut random = fastrand::Rng::with_seed(21);
    for _ in 0..40 {
        let mut settings = Settings::named("double-swing", BUILT_IN).unwrap();
        let [first, second] = ["l1", "l2"].map(|key| {
            let length = 0.5 + random.f64();
            settings.set_number(key, length).map(|()| length).unwrap()
        });
        // Within the ring that the two rods can reach.
        let inner = (first - second).abs();
        let reach = inner + (0.2 + 0.6 * random.f64()) * (first + second - inner);
        let (sin, cos) = (6.0 * random.f64()).sin_cos();
        let mut session = Session::new(settings, None).unwrap();
        (0..100).for_each(|_| session.step().unwrap());
        session.hold(1, [reach * sin, reach * cos]).unwrap();

        let now = session.runs[0].now();
        let [a, b] = ["a", "b"].map(|name| now.column(name));
        let x = first * a.sin() + second * b.sin();
        let y = -first * a.cos() - second * b.cos();
        let miss = (x - reach * sin).hypot(y - reach * cos);
        assert!(miss < 0.01, "{miss} m, with rods of {first} and {second} m");
        assert_eq!(["a_dot", "b_dot"].map(|name| now.column(name)), [0.0; 2]);
    }
}

#[test]
fn a_copy_keeps_its_look_until_a_name_changes() {
    let text = Settings::named("maglev", BUILT_IN).unwrap().to_toml();
    let has_magnet = |text: &str, file: &str| {
        let settings = Settings::parse(text, file, BUILT_IN).unwrap();
        !Run::start(&settings).unwrap().sketch().fixtures.is_empty()
    };
    assert!(has_magnet(&text.replace("20g", "22g"), "mine/maglev.toml"));
    assert!(!has_magnet(&text.replace("current", "amps"), "maglev.toml"));
    assert!(!has_magnet(&text, "other.toml"));
}
