//! The same five rows, as different programs save them.

use crate::motion::table;
use crate::{assert_near, logs, pendulo};

/// In s and m.
const ROWS: [(f64, f64); 5] = [
    (0.0, 1.5),
    (0.25, -0.125),
    (0.5, 2.75),
    (0.75, 0.5),
    (1.0, 12.25),
];

/// `head`, and `form` for each row with these filled in: `T` and `X` in s and m, `M` and `C` in ms
/// and cm, `E` for `X` with an exponent, and `N` for the row's number.
fn file(head: &str, form: &str, mark: &str) -> String {
    let row = |(index, &(time, value)): (usize, &(f64, f64))| -> String {
        let fill = |part: &str| match part {
            "T" => format!("{time:.2}").replace('.', mark),
            "X" => value.to_string().replace('.', mark),
            "M" => format!("{:.0}", time * 1e3),
            "C" => (value * 100.0).to_string().replace('.', mark),
            "E" => format!("{value:.4E}").replace('.', mark),
            "N" => index.to_string(),
            _ => part.into(),
        };
        form.split('~').map(fill).collect()
    };
    head.to_owned() + &ROWS.iter().enumerate().map(row).collect::<String>()
}

#[track_caller]
fn assert_reads(options: &str, input: impl AsRef<[u8]>) {
    let (_, rows) = table(options, &input);
    assert_eq!(
        rows.len(),
        ROWS.len(),
        "{}",
        String::from_utf8_lossy(input.as_ref())
    );
    for (row, (time, value)) in rows.iter().zip(ROWS) {
        assert_near(row[0], time, 1e-9);
        assert_near(row[1], value, 1e-9);
    }
}

#[test]
fn every_programs_table_reads_alike_with_no_options() {
    for (head, form, mark) in [
        ("", "T~,~X~\n", "."),
        ("", "  ~T~   ~E~\n", "."),
        ("", "T~ ~X~\r", ","),
        ("# made by savetxt\n# t x\n", "T~ ~E~\n", "."),
        ("Time (s)  Position (cm)\n", "T~ ~C~\n", "."),
        (
            "sep=;\nVersuch 3\n\nZeit [ms];Weg [cm];\n",
            "M~;~C~;\r\n",
            ",",
        ),
        ("x,t\n", "X~,~T~\n", "."),
        (",time_ms,pos_cm,note\n", "N~,~M~,~C~,ok\n", "."),
        (
            "\"Time, in (s)\",\"Position,\nraw (m)\"\n",
            "\"~T~\",\"~X~\"\n",
            ",",
        ),
        ("Rate,4\nOperator,Ada\n\nt,x\nms,cm\n", "M~,~C~\n", "."),
        // Headers that are split into more cells than the rows have.
        ("Time\t(ms)\tPosition\t(cm)\n", "M~\t~C~\n", "."),
        ("time,ms,x,cm\n", "M~,~C~,,\n", "."),
        (
            "//Fall\ting\t\n//Time\t(s)\tPosition\tC\tm)\n",
            "T~\t~X~\t\t\t\t\n",
            ".",
        ),
        // A last column with no values is no split header.
        ("t,x,v\n(ms),(cm),(cm/s)\n", "M~,~C~,\n", "."),
        // Slashes before a unit, in one, and in a path.
        ("t/ms,x/cm,v/m/s\n", "M~,~C~,~N~\n", "."),
        (
            "__time,/cart/odom/position_cm,/cart/odom/velocity\n",
            "T~,~C~,~N~\n",
            ".",
        ),
        ("| t | x |\n|---|---|\n", "| ~T~ | ~X~ |\n", "."),
        // Tracker, phyphox, Capstone, Logger Pro and CASSY.
        ("mass_A\nt\tx\tv_{x}\n", "T~\t~E~\t\n", ","),
        (
            "\"Time (s)\",\"Distance (cm)\",\"Velocity (m/s)\"\n",
            "T~,~C~,3.0E0\n",
            ".",
        ),
        (
            "Run #1;Run #1\nDate and Time;Time (s);Position (m)\n",
            "1/2/2024 3:04:05 PM;~T~;~X~\n",
            ",",
        ),
        (
            "Vernier Format 2\nlab.cmbl 1/2/2024 10:11:12 .\nRun 1\nTime\tPosition\nt\tx\ns\tcm\n\n",
            "T~\t~C~\n",
            ".",
        ),
        (
            "MIN=0\t-5\nMAX=10\t5\nDEC=2\t3\nDEF=\"Zeit\" t / ms\t\"Weg\" s_A1 / cm\n",
            "M~\t~C~\n",
            ",",
        ),
        // Serial monitors.
        ("", "(~T~, ~X~)\n", "."),
        ("Starting...\n", "12:00:01.5~N~0 -> ~T~,~X~\n", "."),
        ("", "millis:~M~,x:~X~\n", "."),
        ("boot\n", "Time = ~M~ ms   Position = ~C~ cm\n", ","),
        ("", ">t:~T~\n>x:~X~\n", "."),
        ("", "[23:10:0~T~] ~X~\n", "."),
        ("when,x\n", "2024-01-02T10:00:0~T~Z,~X~\n", "."),
    ] {
        assert_reads("", file(head, form, mark));
    }
}

#[test]
fn any_encoding_reads_alike() {
    let text = file("Durée t (s);Écart (cm)\r\n", "T~;~C~\r\n", ",");
    let marked = format!("\u{feff}{text}");
    let utf_16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    let latin = text.chars().map(|letter| letter as u8).collect();
    for bytes in [
        marked.clone().into(),
        utf_16(&marked, u16::to_le_bytes),
        utf_16(&marked, u16::to_be_bytes),
        utf_16(&text, u16::to_le_bytes),
        latin,
    ] {
        assert_reads("", &bytes);
        pendulo("motion -", &bytes).assert_says(&["Écart", "in cm"]);
    }
}

#[test]
fn what_is_ambiguous_names_the_option_that_settles_it() {
    let twice = file("t,x\n", "T~,9\n", ".") + &file("t,x\n", "T~,~X~\n", ".");
    let ragged = file(
        "A,,B,\nTime (s),Position (m),Time (s),Position (m)\n",
        "N~,7,~T~,~X~\n",
        ".",
    ) + "5,8,,\n";
    for (input, words, options) in [
        (
            file("start, sample_rate\n90, 4\n", "X~\n", "."),
            "--rate HZ (its `sample_rate` is `4`)",
            "--rate 4",
        ),
        (file("frame,x\n", "N~,~X~\n", "."), "--rate", "--rate 4"),
        (
            file("t (ticks),x\n", "N~,~X~\n", "."),
            "--time-unit",
            "--time-unit 250ms",
        ),
        (
            file("t (0.25 s),x\n", "N~,~X~\n", "."),
            "`0.25 s`",
            "--time-unit 0.25s",
        ),
        (
            file("", "X~\n", ","),
            "--decimal",
            "--decimal comma --rate 4",
        ),
        (
            file("t,Run 1,Run 2\n", "T~,~N~,~X~\n", "."),
            "--value",
            "--value 3",
        ),
        (ragged, "`B: Position (m)`", "--value 4"),
        (twice, "--lines 2-6 or 8-12", "--lines 8-12"),
    ] {
        pendulo("motion -", &input).assert_error(2, &[words]);
        assert_reads(options, &input);
    }
    let counts: String = (0..40)
        .map(|row| format!("{},{}\n", 20 * row, row % 7))
        .collect();
    pendulo("motion -", counts).assert_error(2, &["steps of 20", "--time-unit"]);
    pendulo("motion -", "t\tx\n0\t1,234\n1\t987\n2\t1,500\n")
        .assert_error(2, &["`1,234`", "--decimal"]);
    pendulo("motion -", file("t,x\n", "T~,~X~\n", ",")).assert_error(2, &["semicolons"]);
    pendulo("motion -", b"PK\x03\x04\x14\0").assert_error(2, &["CSV"]);
}

#[test]
fn thousands_are_told_from_decimals_by_the_other_numbers() {
    for input in [
        "t\tx\n0.5\t1,234\n1\t987\n1.5\t2,000\n",
        "t;x\n0,5;1.234\n1;987\n1,5;2.000\n",
    ] {
        assert_eq!(table("", input).1[0][..2], [0.5, 1234.0]);
    }
}

#[test]
fn a_row_that_is_left_out_is_named() {
    let whole = file("t,x\n", "T~,~X~\n", ".");
    for (odd, words) in [
        ("0.6,#DIV/0!", "`#DIV/0!`"),
        ("0.6,", "no value"),
        ("0.6,1 cm2", "`1 cm2`"),
        ("60,1", "out of order"),
        ("Overflow!", "form"),
        ("0.6,1.0.7,2", "form"),
    ] {
        let input = whole.replace("0.75,", &format!("{odd}\n0.75,"));
        assert_reads("", &input);
        pendulo("motion -", &input).assert_says(&["line 5", words]);
    }
    assert_reads("", whole.trim_end());
    for spelt in ["(0.125)", "0.125-", "−0.125", "－０．１２５"] {
        assert_reads("", whole.replace("-0.125", spelt));
    }
    for cut in ["1.25,1", "1.2"] {
        assert_reads("", format!("{whole}{cut}"));
        pendulo("motion -", format!("{whole}{cut}")).assert_says(&["cut short"]);
    }
}

#[test]
fn a_topics_path_is_not_a_unit() {
    let times = logs::times(25.0, 6.0);
    let angles = logs::swing(1.2, [0.1, 0.0, 0.0], [1.0, 0.0], &times);
    let stamps: Vec<_> = times.iter().map(|time| time + 1.7e9).collect();
    for labels in [
        "/rig/pivot/position,/rig/pivot/velocity",
        "rig/arm/angle,rig/arm/torque",
        "/joint_states/position[0],/joint_states/effort[0]",
    ] {
        let log = logs::csv(&format!("__time,{labels}"), &[&stamps, &angles, &times]);
        crate::fit("pendulum", log).assert_has("period", 1.2, 1e-5);
    }
}
