//! The shows on the micro:bit v1, in QEMU.

use crate::desktop::{Film, slot};
use crate::run::{Run, V1, pulses, seen, ticks};
use pendulo_app::Frame;
use pendulo_sim::board::Screen;
use pendulo_tests::call_graph::CallGraph;
use pendulo_tests::{FIRMWARE, pendulo};
use xtask::microbit::Event;

/// A frame takes three ticks.
fn frames(events: &[Event]) -> Vec<(usize, Frame)> {
    let ticks = ticks(events);
    (0..)
        .step_by(3)
        .zip(ticks.chunks_exact(3).map(seen))
        .collect()
}

#[test]
#[ignore = "needs QEMU and the thumbv6m target: run `cargo xtask test`"]
fn each_show_is_the_desktops() {
    for (line, pictures) in [
        ("balls count=4", 20),
        ("cloth", 5),
        ("wave", 5),
        ("cloth columns=2 pull=5cm wind=-1", 5),
    ] {
        let slot = slot(line, Screen::Small).unwrap();
        let mut run = Run::start(&V1.with_slot(&slot.bytes).unwrap());
        run.wait(1500);
        let (film, seen) = (Film::of(&slot, 5, 1600), frames(&run.events));
        film.assert_moves(&seen, pictures);
        assert!(film.matches(&seen), "{line}");
        assert_eq!(pulses(&run.events), []);
        assert_eq!(run.status().late_ticks, 0);
    }
}

#[test]
#[ignore = "needs the thumbv6m target: run `cargo xtask test`"]
fn it_links_none_of_the_walker() {
    let is_walkers = |name: &str| name.contains("linkage") || name.contains("BipedDemo");
    let has_walker = |elf| CallGraph::new(elf).names().any(is_walkers);
    assert!(has_walker(&FIRMWARE.elf) && !has_walker(&V1.elf));
}

#[test]
#[ignore = "needs QEMU and the thumbv6m target: run `cargo xtask test`"]
fn a_show_can_be_monitored_and_comes_back_after_hil() {
    let slot = slot("balls", Screen::Small).unwrap();
    let mut run = Run::start(&V1.with_slot(&slot.bytes).unwrap());
    run.wait(100);
    let mut say = |line: &str| {
        let output = run.serve(|port| {
            pendulo(
                &format!("{line} --port {port}")
                    .split(' ')
                    .collect::<Vec<_>>(),
            )
        });
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    say("hil servo --duration 0.1");
    let csv = say("monitor --duration 0.3 --csv -");
    assert!(
        csv.lines().next().unwrap().ends_with("lit,lost_steps"),
        "{csv}"
    );
    let last = csv.lines().last().unwrap();
    assert!(
        [",1.0,0.0", ",2.0,0.0", ",3.0,0.0"]
            .iter()
            .any(|end| last.ends_with(end)),
        "{csv}"
    );

    let start = ticks(&run.events).len().div_ceil(3);
    run.wait(600);
    Film::of(&slot, 5, 0).assert_moves(&frames(&run.events)[start..], 5);
}
