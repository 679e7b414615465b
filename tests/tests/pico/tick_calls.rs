//! On any path through the real image, the tick calls no soft-float routine and nothing in flash, and
//! divides only in the interpreter.

use pendulo_tests::call_graph::{CallGraph, UNKNOWN_CALLEE};
use pendulo_tests::{FIRMWARE, FIRMWARE_2, PLANTED};
use xtask::board::{Board, Command, Event, SECOND, Timing};
use xtask::image::Image;

/// On both chips.
const TIMER_IRQ_0: u32 = 0;
const RAM_START: u32 = 0x2000_0000;

/// The compiler's helpers have reserved names or live in its own crate. These few are harmless;
/// listing them, and not the culprits, means that a helper nobody thought of fails too.
fn is_forbidden(name: &str) -> bool {
    const HARMLESS: [&str; 10] = [
        "__aeabi_lmul",
        "__aeabi_lasr",
        "__aeabi_llsl",
        "compiler_builtins::int::shift::",
        "compiler_builtins::int::mul::",
        "__aeabi_mem",
        "compiler_builtins::mem::",
        "compiler_builtins::arm::__aeabi_mem",
        "__rustc::rust_begin_unwind",
        "__defmt_",
    ];
    let helper = name.starts_with("__") || name.contains("compiler_builtins");
    let library = name.contains("libm::") || name.contains("micromath::");
    let harmless = HARMLESS.iter().any(|prefix| name.starts_with(prefix));
    name == UNKNOWN_CALLEE || library || (helper && !harmless)
}

/// What a program's quotients and square roots take. The bound on its cycles counts them.
fn is_for_integers(name: &str) -> bool {
    let parts = [
        "__aeabi_uidiv",
        "__aeabi_uldiv",
        "__aeabi_llsr",
        "__udiv",
        "__clz",
    ];
    name.contains("compiler_builtins::int::") || parts.iter().any(|part| name.contains(part))
}

/// The way to each forbidden function.
fn offences(image: &Image, irq: u32) -> Vec<String> {
    let graph = CallGraph::new(&image.elf);
    let mut reached = graph.reachable_from_interrupt(irq);
    reached.retain(|name, _| !is_for_integers(name));
    reached.extend(graph.reachable_outside(irq, "pendulo_core::program::machine::"));
    let forbidden = reached.iter().filter(|(name, _)| is_forbidden(name));
    (forbidden.map(|(name, way)| format!("{way} → {name}"))).collect()
}

#[test]
#[ignore = "needs the thumbv6m target: run `cargo xtask test`"]
fn the_tick_reaches_no_soft_float_and_divides_only_in_the_interpreter() {
    let reached = CallGraph::new(&FIRMWARE.elf).reachable_from_interrupt(TIMER_IRQ_0);
    assert!(reached.contains_key("TIMER_IRQ_0") && reached.contains_key("_defmt_write"));
    for image in [&FIRMWARE, &FIRMWARE_2] {
        assert_eq!(offences(image, TIMER_IRQ_0), [""; 0]);
    }
}

#[test]
#[ignore = "needs the thumb targets: run `cargo xtask test`"]
fn the_tick_reaches_no_code_in_flash() {
    let in_flash =
        |image: &Image, irq| CallGraph::new(&image.elf).reachable_within(irq, ..RAM_START);
    for image in [&FIRMWARE, &FIRMWARE_2] {
        let found = in_flash(image, TIMER_IRQ_0);
        assert!(
            found.is_empty(),
            "take these off the list in in_ram.x: {found:#?}"
        );
    }
    let found = in_flash(&PLANTED, 2);
    assert!(
        found.keys().any(|name| name.ends_with("__mulsf3")),
        "{found:#?}"
    );
}

#[test]
#[ignore = "needs the thumbv6m target: run `cargo xtask test`"]
fn the_walker_is_stepped_and_drawn_with_no_soft_float() {
    let graph = CallGraph::new(&FIRMWARE.elf);
    for job in ["step", "draw"] {
        let name = format!("pendulo_app::demos::biped::BipedDemo::{job}");
        let mut reached = graph.reachable_from(&name);
        reached.retain(|name, _| is_forbidden(name) && !is_for_integers(name));
        assert!(reached.is_empty(), "{reached:#?}");
    }
}

#[test]
#[ignore = "needs the thumbv6m target: run `cargo xtask test`"]
fn planted_calls_are_found() {
    let plants = [
        (1, "last_digit → __aeabi_uidivmod"),
        (2, "__aeabi_fmul"),
        (3, UNKNOWN_CALLEE),
    ];
    for (irq, ending) in plants {
        let found = offences(&PLANTED, irq);
        assert!(found.iter().any(|way| way.ends_with(ending)), "{found:#?}");
    }
}

/// The divider is a set of registers and a constant is not code, so this watches a run.
#[test]
#[ignore = "needs Node and the thumbv6m target: run `cargo xtask test`"]
fn the_tick_leaves_the_hardware_divider_and_the_flash_alone() {
    let most = |image: &Image| {
        let mut board = Board::boot(image).unwrap();
        let mut events = board.run_until(SECOND).unwrap();
        board.send(Command::Button { pressed: true }).unwrap();
        events.extend(board.run_until(13 * SECOND).unwrap());
        let ticks = pick!(events, Event::Tick(tick) => tick);
        let accesses = ticks.iter().map(|tick| tick.divider_accesses).max();
        (accesses.unwrap(), Timing::of(&events).flash_reads)
    };
    assert_eq!(most(&FIRMWARE), (0, 0));
    // Its vector, and one byte.
    assert!(matches!(most(&PLANTED), (1.., 2)));
}
