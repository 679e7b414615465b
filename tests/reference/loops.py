"""Margins and poles of sampled loops, by python-control, for `pendulo bode` to match.

Run it in this folder. It writes loops.jsonl, which is from python-control 0.10. Each loop is stated
twice: as an equation file, and as transfer functions that are worked out by hand.
"""

import json
from math import cos, exp, isfinite, pi, radians, sqrt
from pathlib import Path

import control
import numpy as np
from control import TransferFunction
from scipy import signal

S = control.tf("s")
G = 9.81
LINES: list[str] = []


def file(dt: float, plant: str, law: str, rest: str = "", top: str = "") -> str:
    """Give the text of an equation file."""
    tables = f'[plant]\nequations = "{plant}"\n[controller]\nequations = "{law}"\n'
    return f"dt = {dt}\n{top}\n{tables}{rest}"


def late(dt: float, steps: int) -> TransferFunction:
    """Give a delay of whole steps."""
    return control.tf([1], [1] + [0] * steps, dt)


def rate(dt: float, time: float) -> TransferFunction:
    """Give a filtered derivative, by backward differences."""
    return control.tf([1, -1], [time + dt, -time], dt)


def integral(dt: float) -> TransferFunction:
    """Give a sum that includes the present sample."""
    return control.tf([dt, 0], [1, -1], dt)


def record(
    name: str, text: str, options: str, plant: TransferFunction, loop: TransferFunction
) -> None:
    """Note the poles of a continuous plant, and the margins and poles of a sampled loop."""
    _, phase, _, _, crossover, _ = control.stability_margins(loop, method="poly")
    # Its list leaves out half the sampling rate, and can hold rounding at an integrator's pole.
    gains = [*control.stability_margins(loop, True, method="poly")[0], -1 / loop(-1).real]
    gain = min((it for it in gains if it > 1e-6), key=lambda it: abs(np.log(it)))
    closed = control.feedback(loop).poles()
    margins = {"gain_margin": gain, "phase_margin": radians(phase), "crossover": crossover}
    entry = {
        "name": name,
        "file": text,
        "options": options,
        "poles": [[pole.real, pole.imag] for pole in plant.poles()],
        "slowest": float(np.log(np.abs(closed).max()) / loop.dt),
    }
    known = {key: float(value) if isfinite(value) else None for key, value in margins.items()}
    LINES.append(json.dumps(entry | known))


def single(name: str, text: str, plant: TransferFunction, law: TransferFunction) -> None:
    """Record a plant under a law with negative feedback."""
    record(name, text, "", plant, law * control.c2d(plant, law.dt))


def linear_plants() -> None:
    """Try each of the controller's blocks, and each kind of delay."""
    dt, plant = 0.05, 1 / (S * (S + 1) * (S + 5))
    lines = "x'' = w - x'; w' = u - 5*w"
    single("type 1", file(dt, lines, "u = -8*x"), plant, 8 * late(dt, 0))
    single("too much gain", file(dt, lines, "u = -40*x"), plant, 40 * late(dt, 0))
    lead = control.c2d((1 + S / 1.5) / (1 + S / 12), dt, "tustin")
    single("lead", file(dt, lines, "u = -20*lead(x, 1.5, 12)"), plant, 20 * lead)

    dt, plant = 0.5, 2 / ((20 * S + 1) * (3 * S + 1))
    lines = "20*a' = 2*u - a; 3*b' = a - b"
    sensor = '[sensors]\ny = { of = "b", delay = 2 }'
    law = 1.5 + 0.08 * integral(dt) + 2 * rate(dt, 0)
    text = file(dt, lines, "u = pid(1, y, 1.5, 0.08, 2, 0, 5)", sensor)
    single("delayed PID", text, plant, law * late(dt, 4))
    share = 1 - exp(-0.8 * dt)
    law = (2 + 0.1 * integral(dt)) * control.tf([share, 0], [1, share - 1], dt)
    text = file(dt, lines, "e = 1 - lowpass(b, 0.8); u = 2*e + integral(0.1*e, -9, 9)")
    single("filtered PI", text, plant, law)

    dt, plant = 0.02, 400 / (S * (S + 2) * (S**2 + 1.2 * S + 400))
    notch = control.tf(*signal.iirnotch(20 * dt / pi, 0.8), dt)
    text = file(dt, "x'' = w - 2*x'; w'' = 400*(u - w) - 1.2*w'", "u = -9*notch(x, 20, 0.8)")
    single("notch", text, plant, 9 * notch)

    # A delay of 1.25 steps is a whole one, and a command that arrives a quarter of a step late.
    dt, plant = 0.1, 3 / (S + 2)
    newer, whole = (1.5 * (1 - exp(-2 * time)) for time in (0.75 * dt, dt))
    sampled = control.tf([newer, whole - newer], [1, -exp(-2 * dt), 0, 0], dt)
    law = "u = previous(u) - 1.2*x + previous(x)"
    text = file(dt, "x' = 3*u - 2*x", law, top="extra_delay = 0.125")
    record("part of a step", text, "", plant, sampled * control.tf([1.2, -1], [1, -1], dt))


def nonlinear_plants() -> None:
    """Linearise by hand, at points that need an input to hold them."""
    dt, lines = 0.01, "a'' = u - 20*sin(a) - 0.3*a'"
    for name, angle in ("upright", pi), ("held out", 1.0):
        plant = 1 / (S**2 + 0.3 * S + 20 * cos(angle))
        law = f"u = clamp(70*({angle} - y) - 12*rate(y, 0.02), -30, 30)"
        text = file(dt, lines, law, '[sensors]\ny = { of = "a", counts = 4096, delay = 0.01 }')
        loop = (70 + 12 * rate(dt, 0.02)) * late(dt, 1) * control.c2d(plant, dt)
        record(name, text, f"--about a={angle}", plant, loop)

    dt, current = 0.002, 0.01 * sqrt(G / 1e-3)
    plant = 2 * G / current / (S**2 - 2 * G / 0.01) / (0.002 * S + 1)
    lines = "gap'' = 9.81 - 1e-3*(i/gap)^2; 0.002*i' = u - i; error = 0.01 - gap"
    law = f"u = {current} + 250*(gap - 0.01) + 4*rate(gap, 0.001)"
    text = file(dt, lines + '"\nstart.gap = "0.012', law)
    single("levitator", text, plant, 250 + 4 * rate(dt, 0.001))


def two_inputs() -> None:
    """Open one loop of two coupled tanks, with the other closed."""
    dt = 0.25
    plant = control.ss([[-1, 0.4], [0.6, -0.5]], [[1, 0.3], [0.2, 0.8]], np.eye(2), 0)
    laws = [(2 + 1.5 * integral(dt)) * late(dt, 1), 1.2 + 0.5 * integral(dt)]
    text = file(
        dt,
        "a' = -a + 0.4*b + u + 0.3*v; b' = 0.6*a - 0.5*b + 0.2*u + 0.8*v",
        "u = -2*y - integral(1.5*y, -9, 9); v = -1.2*b - integral(0.5*b, -9, 9)",
        '[sensors]\ny = { of = "a", delay = 0.25 }',
    )
    both = control.append(*map(control.ss, laws)) * control.c2d(plant, dt)
    for here, name in enumerate("uv"):
        others = np.diag([float(place != here) for place in range(2)])
        loop = control.tf(control.feedback(both, others)[here, here])
        record(f"two inputs, at {name}", text, f"--input {name}", plant, loop)


if __name__ == "__main__":
    linear_plants()
    nonlinear_plants()
    two_inputs()
    Path("loops.jsonl").write_text("\n".join(LINES) + "\n", encoding="ascii")
