"""Prints `host-sim/scenarios/tests/equations/gallery.txt`: each file's states at four times.

SymPy derives the equations that a file states by its energies, and SciPy's DOP853 solves them all.
"""

from collections.abc import Callable, Sequence
from math import copysign, cos, floor, hypot, pi, radians, remainder, sin, sqrt

import sympy
from scipy.integrate import solve_ivp

G = 9.81
# From the time, the state and any command.
Rates = Callable[[float, Sequence[float], float], Sequence[float]]
Law = Callable[[float, Sequence[float]], float]


def show(
    name: str, rates: Rates, start: Sequence[float], duration: float, period: float, law: Law
) -> None:
    """Holds the law's command over each period."""
    state, steps = list(start), round(duration / period)
    for step in range(steps):
        time = step * period
        command = law(time + period / 2, state)
        span = (time, time + period)
        solved = solve_ivp(rates, span, state, "DOP853", args=(command,), rtol=1e-13, atol=1e-14)
        state = list(solved.y[:, -1])
        if (step + 1) % (steps // 4) == 0:
            print(name, f"{span[1]:g}", *(f"{value:.12e}" for value in state))


def free(name: str, rates: Rates, start: Sequence[float], duration: float) -> None:
    show(name, rates, start, duration, duration / 4, lambda _t, _y: 0.0)


def lagrange(
    coordinates: Sequence[sympy.Expr], energy: sympy.Expr, forces: Sequence[sympy.Expr]
) -> Rates:
    """From the Lagrangian. The state is each coordinate and then its velocity."""
    residuals = [
        energy.diff(q.diff(T)).diff(T) - energy.diff(q) - force
        for q, force in zip(coordinates, forces, strict=True)
    ]
    mass, right = sympy.linear_eq_to_matrix(residuals, [q.diff(T, 2) for q in coordinates])
    solved = mass.LUsolve(right)
    state = [part for q in coordinates for part in (q, q.diff(T))]
    rates = [
        part for q, rate in zip(coordinates, solved, strict=True) for part in (q.diff(T), rate)
    ]
    function: Rates = sympy.lambdify((T, state, COMMAND), rates, "math")
    return function


T, COMMAND = sympy.symbols("t command")


def speed_squared(x: sympy.Expr, y: sympy.Expr) -> sympy.Expr:
    return x.diff(T) ** 2 + y.diff(T) ** 2


def rounded(value: float, step: float) -> float:
    return step * floor(value / step + 0.5)


def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


class Rate:
    """The slope of a first-order filter by backward differences, which starts on its input."""

    def __init__(self, time_constant: float, period: float) -> None:
        self.time_constant, self.period = time_constant, period
        self.filtered: float | None = None

    def __call__(self, value: float) -> float:
        before = value if self.filtered is None else self.filtered
        slope = (value - before) / (self.time_constant + self.period)
        self.filtered = before + slope * self.period
        return slope


def double_swing() -> None:
    a, b = sympy.Function("a")(T), sympy.Function("b")(T)
    x1, y1 = sympy.sin(a), -sympy.cos(a)
    x2, y2 = x1 + 0.7 * sympy.sin(b), y1 - 0.7 * sympy.cos(b)
    energy = speed_squared(x1, y1) / 2 + 0.5 * speed_squared(x2, y2) / 2 - G * (y1 + 0.5 * y2)
    free("double-swing", lagrange([a, b], energy, [sympy.S.Zero] * 2), [radians(50), 0, 0, 0], 10)


def ball_flight() -> None:
    drag = 0.5 * 1.2 * 0.55 * pi * (0.067 / 2) ** 2 / 0.058

    def rates(_t: float, y: Sequence[float], _u: float) -> list[float]:
        slowing = drag * hypot(y[1], y[3])
        return [y[1], -slowing * y[1], y[3], -slowing * y[3] - G]

    free("ball-flight", rates, [0, 25 * cos(radians(40)), 2, 25 * sin(radians(40))], 3)


def dc_motor() -> None:
    def rates(_t: float, y: Sequence[float], load: float) -> list[float]:
        return [(12 - 2 * y[0] - 0.05 * y[1]) / 4e-3, (0.05 * y[0] - 2e-5 * y[1] - load) / 1e-4]

    show("dc-motor", rates, [0, 0], 1, 0.25, lambda t, _y: 0.1 * (t > 0.5))


def heater() -> None:
    integral = 0.0

    def law(_t: float, y: Sequence[float]) -> float:
        nonlocal integral
        error = 30 - rounded(y[1], 0.0625)
        wanted = 12 * error + integral + 0.12 * error * 0.1
        power = clamp(wanted, 0, 150)
        # The integral does not push further past a limit.
        if (wanted - power) * error <= 0:
            integral += 0.12 * error * 0.1
        return power

    def rates(_t: float, y: Sequence[float], power: float) -> list[float]:
        return [(power - 1.5 * y[0]) / 400, (y[0] - y[1]) / 8]

    show("heater", rates, [0, 0], 600, 0.1, law)


def ball_and_beam() -> None:
    rate, readings = Rate(0.04, 0.01), [0.2, 0.2]

    def law(t: float, y: Sequence[float]) -> float:
        readings.append(rounded(y[0], 5e-4))
        seen, target = readings[-3], -0.1 * (t > 5)
        return clamp(1.5 * (seen - target) + 0.7 * rate(seen), -radians(12), radians(12))

    def rates(_t: float, y: Sequence[float], command: float) -> list[float]:
        turning = (command - y[2]) / 0.06
        return [y[1], 5 / 7 * (y[0] * turning**2 - G * sin(y[2])), turning]

    show("ball-and-beam", rates, [0.2, 0, 0], 10, 0.01, law)


def maglev() -> None:
    rate, readings = Rate(1e-3, 5e-4), [0.012, 0.012]

    def law(_t: float, y: Sequence[float]) -> float:
        readings.append(y[0])
        seen = readings[-3]
        return clamp(seen * sqrt(0.02 * G / 2e-5) + 80 * (seen - 0.01) + 3.5 * rate(seen), 0, 3)

    def rates(_t: float, y: Sequence[float], command: float) -> list[float]:
        return [y[1], G - 2e-5 / 0.02 * (y[2] / y[0]) ** 2, (command - y[2]) / 2e-3]

    show("maglev", rates, [0.012, 0, 1.2], 2, 5e-4, law)


def balancer() -> None:
    x, lean = sympy.Function("x")(T), sympy.Function("lean")(T)
    bx, by = x + 0.1 * sympy.sin(lean), 0.1 * sympy.cos(lean)
    kinetic = 0.075 * x.diff(T) ** 2 + 0.4 * speed_squared(bx, by) + 0.002 * lean.diff(T) ** 2
    rates = lagrange([x, lean], kinetic - 0.8 * G * by, [COMMAND / 0.04, -COMMAND])
    rate, aim, leans = Rate(0.02, 5e-3), 0.0, [radians(5)]

    def law(t: float, y: Sequence[float]) -> float:
        nonlocal aim
        aim += clamp(0.5 * (t > 3) - aim, -0.2 * 5e-3, 0.2 * 5e-3)
        leans.append(y[2])
        tilt, gyro, travel = leans[-2], y[3] + radians(0.5), y[0]
        return clamp(
            0.9 * tilt + 0.08 * gyro + 0.2 * (travel - aim) + 0.17 * rate(travel), -0.3, 0.3
        )

    show("balancer", rates, [0, 0, radians(5), 0], 10, 5e-3, law)


def gym_pendulum() -> None:
    """The game is its own recurrence, so there is nothing for SciPy to solve."""
    angle, speed = radians(178), 0.0
    for step in range(1, 201):
        lean = remainder(angle, 2 * pi)
        missing = -0.08562 + 15 * (1 - cos(angle)) - speed**2 / 2
        swing = 9.991 * missing * copysign(1, speed + 2.166 * sin(angle))
        torque = clamp(-13.03 * lean - 4.101 * speed if abs(lean) < 0.7796 else swing, -2, 2)
        speed = clamp(speed + 0.05 * (15 * sin(angle) + 3 * torque), -8, 8)
        angle += 0.05 * speed
        if step in (20, 40, 60, 200):
            print("gym-pendulum", f"{step / 20:g}", f"{angle:.12e} {speed:.12e}")


def lorenz(_t: float, y: Sequence[float], _u: float) -> list[float]:
    return [10 * (y[1] - y[0]), y[0] * (28 - y[2]) - y[1], y[0] * y[1] - 8 / 3 * y[2]]


def driven_pendulum(t: float, y: Sequence[float], _u: float) -> list[float]:
    return [y[1], -G * sin(y[0]) - 1.57 * y[1] + 0.9 * G * cos(2.09 * t)]


if __name__ == "__main__":
    free("first-order", lambda t, y, _: [t + y[0]], [-0.5], 2)
    free("van-der-pol", lambda _t, y, _u: [y[1], 2 * (1 - y[0] ** 2) * y[1] - y[0]], [0.5, 0], 20)
    free("lorenz", lorenz, [1, 1, 1], 15)
    free("driven-pendulum", driven_pendulum, [radians(10), 0], 20)
    for system in double_swing, ball_flight, dc_motor, heater, ball_and_beam, maglev, balancer:
        system()
    gym_pendulum()
