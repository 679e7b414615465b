"""Records SciPy's responses of the filters, at seeded parameters.

A line holds a block, its step, a frequency, its parameters and its output at 16 instants.
`core/tests/suite/filters.rs` makes the same input.
"""

from pathlib import Path
from typing import Any

import numpy as np
from scipy import signal

CASES = 24


def stimulus(turn: float) -> Any:
    """Four periods within ±1, of a sine that turns by `turn` rad in a step, steps and noise."""
    k = np.arange(16 * max(4, int(np.pi / 2 / turn)))
    square = 1 - 2 * (5 * k // len(k) % 2)
    return 0.2 + 0.3 * np.sin(turn * k) + 0.4 * square + (k * k % 101 - 50) / 500


def from_rest(system: Any, x: Any) -> Any:
    """As if the first input had always been there. A direct form needs the extra digits."""
    b, a = (np.array(part, np.longdouble) for part in system)
    return signal.lfilter(b, a, x - x[0]) + x[0] * b.sum() / a.sum()


def responses(random: Any, step: float, share: float) -> list[tuple[str, list[float], Any]]:
    """Each block's parameters and output, for a frequency that is this `share` of the rate."""

    def spread(low: float, high: float) -> float:
        return float(low * (high / low) ** random.random())

    turn = 2 * np.pi * share
    x, w = stimulus(turn), turn / step
    q, zero = spread(max(0.3, 2.2 * share), 50), w * spread(0.1, 10)
    kept, lag = np.exp(-turn), 1 / (1 + turn)
    sections = [
        signal.butter(2, 2 * share, "lowpass"),
        signal.butter(2, 2 * share, "highpass"),
        signal.cheby1(2, 3, 2 * share),
        signal.bessel(2, 2 * share),
        signal.iirpeak(2 * share, q),
    ]
    b, a = sections[random.integers(len(sections))]
    kp, ki, kd = spread(0.1, 1), w * spread(0.01, 0.1), spread(0.1, 1) / w
    smoothing = min(spread(0.1, 1) / w, 9000 * step)
    rate = from_rest(([1, -1], [smoothing + step, -smoothing]), x)
    gain, summed = 3 / (len(x) * step), signal.lfilter([step], [1, -1], x)
    # The second input is half of the first, negated, and as a rate it is that times w.
    turned = signal.lfilter([-lag * turn / 2], [1, -lag], np.r_[0, x[1:]])
    return [
        ("low_pass", [w], from_rest(([1 - kept], [1, -kept]), x)),
        (
            "lead_lag",
            [zero, w],
            from_rest(signal.bilinear([1 / zero, 1], [1 / w, 1], 1 / step), x),
        ),
        ("notch", [w, q], from_rest(signal.iirnotch(2 * share, q), x)),
        ("biquad", [*b, *a], from_rest((b, a), x)),
        ("complementary", [1 / w, w], from_rest(([1 - lag], [1, -lag]), x) + turned),
        ("integral", [gain, -4, 4], gain * summed),
        ("pid", [kp, ki, kd, smoothing, -20, 20], 1.5 * (kp * x + ki * summed) + kd * rate / 2),
    ]


def main() -> None:
    random, lines = np.random.default_rng(1), []
    for share in np.geomspace(1e-4, 0.45, CASES):
        step = 1 / round(50 * 400 ** random.random())
        for name, parameters, y in responses(random, step, share):
            given = [repr(float(it)) for it in [step, 2 * np.pi * share / step, *parameters]]
            found = [f"{float(it):.13g}" for it in y[len(y) // 16 - 1 :: len(y) // 16]]
            lines.append(",".join([name, *given, *found]) + "\n")
    Path(__file__).with_name("blocks.csv").write_text("".join(lines))


if __name__ == "__main__":
    main()
