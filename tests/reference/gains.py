"""Records SciPy's LQR and observer gains, from plants linearised on paper."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from scipy.linalg import block_diag, expm, solve_discrete_are

# NumPy's own types would make checking this file need NumPy.
Matrix = Any
Plant = tuple[Matrix, Matrix]


def cart_pole() -> Plant:
    """CartPole-v1's, upright. The states are the cart, the pole, and their velocities."""
    masses = np.array([[1.1, -0.05], [-0.05, 0.1 / 3]])
    a = np.eye(4, k=2)
    a[2:, 1] = np.linalg.solve(masses, [0, 0.05 * 9.8])
    return a, np.vstack([np.zeros((2, 1)), np.linalg.solve(masses, [[1], [0]])])


def anti_sway() -> Plant:
    """A 0.3 m pendulum, damped by 0.1/s, on a 0.1 m arm that follows its command at 30 rad/s.

    The states are the angle, its velocity plus a third of the arm's, and the arm.
    """
    a = np.array([[0, 1, 10], [-9.81 / 0.3, -0.1, -1], [0, 0, -30]])
    return a, np.array([[-10], [1], [30]])


def held(plant: Plant, time: float) -> Plant:
    """The plant over a time in which its input is held."""
    size = len(plant[0])
    step = expm(np.vstack([np.hstack(plant), np.zeros(size + 1)]) * time)
    return step[:size, :size], step[:size, size:]


def delayed(plant: Plant, period: float, delay: float) -> Plant:
    """With the last two commands as states."""
    size = len(plant[0])
    whole, late = divmod(delay, period)
    rest, by_newer = held(plant, period - late)
    by_age = np.zeros((size + 2, 3))
    by_age[:size, int(whole) :][:, :2] = np.hstack([by_newer, rest @ held(plant, late)[1]])
    by_age[size, 0] = by_age[size + 1, 1] = 1
    transition = np.vstack([held(plant, period)[0], np.zeros((2, size))])
    return np.hstack([transition, by_age[:, 1:]]), by_age[:, :1]


def pade(plant: Plant, delay: float) -> Plant:
    """Behind the second-order Padé approximant of a delay."""
    a, b = plant
    lag = np.array([[0, 1], [-12, -6]]) / delay
    return np.block([[a, 0 * b, -b], [np.zeros((2, len(a))), lag]]), np.vstack([b, 0, 12 / delay])


def lqr(plant: Plant, q: Matrix, r: Matrix, cross: Matrix, growth: float = 1) -> Matrix:
    """The feedback gains, as a row for each input."""
    a, b = growth * plant[0], growth * plant[1]
    x = solve_discrete_are(a, b, q, r, s=cross)
    return np.linalg.solve(r + b.T @ x @ b, b.T @ x @ a + cross.T)


def kalman(a: Matrix, c: Matrix, wander: Matrix, errors: Matrix) -> Matrix:
    """The gain that corrects a prediction."""
    p = solve_discrete_are(a.T, c.T, wander, errors)
    return p @ c.T @ np.linalg.inv(c @ p @ c.T + errors)


def balance(plant: Plant, period: float) -> list[float]:
    """The feedback gains, the target gain, then the observer's gain by rows."""
    weights = np.diag([1.0, 10, 0, 0, 0, 0])
    gains = lqr(plant, weights, 0.01, np.zeros((6, 1)), np.exp(0.5 * period))
    wander = np.diag([0, 0, 1.0, 10, 0, 0]) * period
    gain = kalman(plant[0], np.eye(2, 6), wander, np.diag([1e-4, 4e-4]))
    # At rest there is no force, so the target's term cancels the cart's.
    return [*gains.flat, gains[0, 0], *gain.flat]


def still() -> list[float]:
    """As `balance`, weighing the command less the arm, with a sensor that has an offset."""
    plant, arm = delayed(anti_sway(), 0.02, 0.02), np.eye(5)[:, 2:3]
    weights = np.diag([1, 0, 0.02, 0, 0]) + 0.3 * arm @ arm.T
    gains = lqr(plant, weights, 0.3, -0.3 * arm)[0]
    wander = np.diag([10.0, 1000, 0, 0, 0, 3]) * 0.02
    gain = kalman(block_diag(plant[0], 1), np.array([[1.0, 0, 0, 0, 0, 1]]), wander, np.eye(1))
    # The first state becomes the angle plus the offset. At rest, the arm and every command are one.
    gain[0] += gain[5]
    return [*gains, -gains[0], 1 + gains[2:].sum(), *gain.flat]


def main() -> None:
    """Writes the numbers beside this script."""
    plain = lqr(held(cart_pole(), 0.02), np.diag([1.0, 10, 1, 1]), 0.01, np.zeros((4, 1)))
    cases = {
        "no delay": [*plain.flat],
        "part of a period": balance(delayed(cart_pole(), 0.02, 0.005), 0.02),
        "over a period": balance(delayed(cart_pole(), 0.02, 0.035), 0.02),
        "many periods": balance(held(pade(cart_pole(), 0.02), 0.001), 0.001),
        "servo and offset": still(),
    }
    Path(__file__).with_name("gains.json").write_text(json.dumps(cases, indent=2) + "\n")


if __name__ == "__main__":
    main()
