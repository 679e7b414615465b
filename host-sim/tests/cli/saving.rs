//! What `--save` makes of a user's own scenario file.

use pendulo::Settings;
use pendulo::scenario::BUILT_IN;
use std::fs;
use std::path::Path;

const MINE: &str = r#"# My rig
scenario = 'Anti-Sway'

length   = "300 mm"     # to the middle of the bob
mass = 2e-2 # weighed
target = "30deg"        # for the arm
servo = "sg90"
# The end of the keys

# A shove
[[event]]
time = "1500ms"  # once it is still
target = "10deg"

[[event]]
time = 3
target = 0
# The end
"#;

/// The text that is saved over `text`, which must read back as the changed settings.
#[track_caller]
fn saved(text: impl AsRef<[u8]>, change: impl FnOnce(&mut Settings)) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rig.toml");
    fs::write(&path, text).unwrap();
    let mut settings = Settings::load(&path, BUILT_IN).unwrap();
    change(&mut settings);
    let text = settings.to_toml_over(&path).unwrap();
    fs::write(&path, &text).unwrap();
    let read = Settings::load(&path, BUILT_IN).expect(&text);
    assert_eq!(read.to_toml(), settings.to_toml(), "{text}");
    text
}

fn setting(changes: &str) -> impl FnOnce(&mut Settings) {
    |settings| settings.set_changes(changes).unwrap()
}

#[test]
fn only_the_changed_keys_change_whatever_the_line_ends() {
    let changes = "length=0.8 mass=0.025 target=30° highest_angle=12.3deg";
    let expected = (MINE.replace("300 mm", "800 mm").replace("2e-2", "0.025"))
        .replace("\"sg90\"", "\"sg90\"\nhighest_angle = \"12.3deg\"");
    let styles: [fn(&str) -> String; 5] = [
        |text| text.into(),
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| format!("\u{feff}{}", text.replace(" mm", "\u{a0}mm")),
        |text| text.trim_end().into(),
    ];
    for style in styles {
        assert_eq!(saved(style(MINE), |_| {}), style(MINE));
        assert_eq!(saved(style(MINE), setting(changes)), style(&expected));
    }
    let marked = format!("\u{feff}{MINE}");
    let utf_16 = Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes));
    let text = saved(utf_16, setting(changes));
    assert_eq!(text, format!("\u{feff}{expected}"));
}

#[test]
fn a_changed_value_keeps_its_comment_and_its_unit_where_that_is_exact() {
    for (change, line) in [
        ("target=-5deg", "target = \"-5deg\"        # for the arm"),
        ("target=5deg", "target = \"5deg\"         # for the arm"),
        ("target=0.5", "target = 0.5            # for the arm"),
    ] {
        let expected = MINE.replace("target = \"30deg\"        # for the arm", line);
        assert_eq!(saved(MINE, setting(change)), expected);
    }
    let text = saved("scenario='spring'\ntolerance=1", setting("tolerance=none"));
    assert_eq!(text, "scenario='spring'\ntolerance=\"none\"");
}

#[test]
fn events_are_kept_added_and_taken_out() {
    let (keys, _) = MINE.split_once("\n[[event]]").unwrap();
    let none = |settings: &mut Settings| *settings = settings.without_events();
    assert_eq!(saved(MINE, none), format!("{keys}\n# The end\n"));
    let add = |time| move |it: &mut Settings| it.schedule(time, "target", "0.25").unwrap();
    let table = "\n[[event]]\ntime = 4.0\ntarget = 0.25\n";
    assert_eq!(saved(MINE, add("4")), format!("{MINE}{table}"));
    assert!(saved(MINE, add("2")).contains("\"1500ms\"  # once it is still"));
    for text in [
        "scenario = 'anti-sway'",
        "scenario = 'anti-sway'\n[[event]]\ntime = 3\ntarget = 0 # last",
        "scenario = 'anti-sway'\nevent = [\n{ time = 3, target = 0 },\n]\nmass = 0.03",
        "scenario = 'anti-sway'\nevent = [{ time = 3, target = 0 }]",
    ] {
        for (time, end) in [("1", "\n"), ("3", "\r\n"), ("4", "\n")] {
            saved(text.replace('\n', end), |settings| {
                add(time)(settings);
                setting("length=0.5")(settings);
            });
        }
    }
}

#[test]
fn the_text_is_the_destinations_or_else_the_sources() {
    let folder = tempfile::tempdir().unwrap();
    let [source, other] = ["source.toml", "other.toml"].map(|name| folder.path().join(name));
    fs::write(&source, "scenario = 'spring' # source\n").unwrap();
    let settings = Settings::load(&source, BUILT_IN).unwrap();
    let over = |path: &Path| settings.to_toml_over(path).unwrap();
    for path in [&other, Path::new("-"), folder.path()] {
        assert_eq!(over(path), "scenario = 'spring' # source\n");
    }
    for text in ["scenario = 'pendulum'", "t,x\n0,1", ""] {
        fs::write(&other, text).unwrap();
        assert_eq!(over(&other), "scenario = 'spring' # source\n");
    }
    fs::write(&other, "scenario = 'spring' # other\ndt = '7ms'").unwrap();
    assert_eq!(over(&other), "scenario = 'spring' # other\ndt = \"1ms\"");
    let named = Settings::load("pendulum", BUILT_IN).unwrap();
    assert_eq!(named.to_toml_over(&other).unwrap(), named.to_toml());
}

#[test]
fn any_change_to_any_scenario_reads_back() {
    let mut random = fastrand::Rng::with_seed(1);
    for name in super::scenario_names() {
        let defaults = Settings::load(name, BUILT_IN).unwrap();
        let mut texts = [defaults.to_toml(), format!("scenario = '{name}'")];
        for text in (0..4).flat_map(|_| [0, 1]) {
            texts[text] = saved(&texts[text], |settings| {
                for key in defaults.parameters() {
                    let value = (0.1 + random.f64()).to_string();
                    let value = [&value[..], &value[..4], "none"][random.usize(..3)];
                    // Only an optional key may be unset.
                    let _ = settings.set(key, value);
                }
                let read = Settings::parse(&settings.to_toml(), name, BUILT_IN).unwrap();
                for key in defaults.parameters() {
                    assert_eq!(read.find(key), settings.find(key), "{name} {key}");
                }
            });
        }
    }
}
