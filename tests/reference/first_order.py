"""Prints the expected values of `core/tests/suite/first_order.rs`."""

from collections.abc import Callable
from math import sin

from scipy.integrate import solve_ivp


def lorenz(x: float, y: float, z: float) -> list[float]:
    return [10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z]


def heater(warmth: float) -> list[float]:
    return [(800 - 2 * (warmth - 300) - 22.68 * ((warmth / 300) ** 4 - 1)) / 500]


def motor(angle: float, speed: float, current: float) -> list[float]:
    torque = 0.05 * current - 1e-4 * speed - 0.02 * sin(angle)
    return [speed, torque / 1e-4, (9 - 2 * current - 0.05 * speed) / 2e-3]


def show(rates: Callable[..., list[float]], start: list[float], end: float) -> None:
    solved = solve_ivp(lambda _, y: rates(*y), (0, end), start, "DOP853", rtol=1e-13, atol=1e-13)
    values = ", ".join(f"{value:_.12f}" for value in solved.y[:, -1])
    print(f"const {rates.__name__.upper()}: [f64; {len(start)}] = [{values}];")


if __name__ == "__main__":
    show(lorenz, [1, 1, 1], 2)
    show(heater, [300], 300)
    show(motor, [0, 0, 0], 0.1)
