//! The conversions from counts, and to duty cycles and pulse widths, against their closed forms.

use crate::Folder;
use std::f64::consts::TAU;
use xtask::c::Chip;

#[test]
#[ignore = "needs C compilers and an emulator: run `cargo xtask test`"]
fn each_helper_is_right_on_seeded_scales() {
    for (seed, chip) in (0..6).zip([Chip::Desktop, Chip::Avr].into_iter().cycle()) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let scale = 10f64.powi(rng.i32(-4..5));
        let (reach, per_turn) = (scale * (1.0 + rng.f64()), rng.i32(100..5000));
        let step = reach / (50.0 + 3000.0 * rng.f64());
        let (low, high) = [(-1.0, 1.0), (0.0, 0.7), (-0.9, 0.2), (0.5, 0.6)][seed as usize % 4];
        let (low, high, numeric) = (
            low * reach,
            high * reach,
            if seed < 4 { "fixed" } else { "f32" },
        );
        // A range that is wider than the clamp changes nothing, and a narrower one is the limit.
        let (share, clamped) = ([None, Some(4.0), Some(0.5)][seed as usize % 3], [low, high]);
        let range = share.filter(|_| low <= 0.0).map(|it| it * reach);
        let (low, high) = range.map_or((low, high), |it| (low.max(-it), high.min(it)));
        let (range, [lowest, highest]) = (
            range.map_or(String::new(), |it| format!("u = {it:e}")),
            clamped,
        );
        let folder = Folder::with(&format!(
            "[plant]\nequations = \"x' = -x; a' = u * 0 - a\"\n\
             [sensors]\nseen = {{ of = \"x\", step = {step:e} }}\nturned = {{ of = \"a\", counts = {per_turn} }}\n\
             [controller]\nequations = \"u = clamp(seen, {lowest:e}, {highest:e}); v = sin(turned) + wanted\"\noutputs = [\"v\"]\n\
             [ranges]\nseen = {reach:e}\nwanted = 3\nv = 5\n{range}"
        ));
        folder.pendulo(&format!(
            "export own.toml --name it --c it.h --numeric {numeric}"
        ));
        let counts =
            Vec::from_iter((0..40).map(|_| (rng.f64().mul_add(2.4, -1.2) * reach / step) as i32));
        let unit = if numeric == "fixed" { "1" } else { "1e6" };
        let each = counts.iter().map(|count| format!("one(&c, {count});\n"));
        let printed = folder.c(chip, &format!(
            "#include \"it.h\"\nstatic __attribute__((noinline)) void one(it_controller_t *c, int32_t counts) {{\n\
                 it_controller_set_seen_counts(c, counts);\nit_controller_set_turned_counts(c, 7 * counts);\n\
                 it_controller_set_wanted_micro(c, 100 * counts);\nit_controller_update(c);\n\
                 print((uint32_t)(int32_t)(c->wanted * {unit}));\nprint((uint32_t)(int32_t)c->turned);\n\
                 print((uint32_t)it_controller_u_duty(c, 60000));\nprint((uint32_t)it_controller_u_pulse_width(c, 2400, 600));\n\
                 print(c->saturations);\n}}\n\
             static void run(void) {{\nit_controller_t c;\nit_controller_init(&c);\n{}}}",
            String::from_iter(each)
        ));
        let mut saturations = 0;
        for (&count, row) in counts.iter().zip(printed.as_chunks::<5>().0) {
            let (seen, [wanted, turned, duty, pulse, counted]) =
                (f64::from(count) * step, row.map(|it| f64::from(it as i32)));
            let u = seen.clamp(low, high);
            let near = |found: f64, exact: f64, most: f64| {
                assert!(
                    (found - exact).abs() <= most,
                    "seed {seed}: {found} for {exact}"
                )
            };
            near(duty, 60_000.0 * u / high.max(-low), 0.51);
            near(pulse, 2400.0 - 1800.0 * (u - low) / (high - low), 0.51);
            let turns = f64::from(7 * count) / f64::from(per_turn);
            if numeric == "fixed" {
                saturations += u32::from(seen.abs() > reach);
                near(wanted, f64::from(count) * 1e-4 / 3.0 * 2f64.powi(31), 0.501);
                near(turned, (turns - turns.round()) * 2f64.powi(32), 0.501);
            } else {
                near(wanted, f64::from(count) * 100.0, 1.1);
                near(turned, turns * TAU, 1.0);
            }
            if share != Some(0.5) {
                near(counted, saturations.into(), 0.0);
            }
        }
        assert_eq!(printed.len(), 5 * counts.len());
    }
}
