"""Records SciPy's gains for plants with several inputs and outputs."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from gains import Matrix, kalman, lqr
from scipy.linalg import block_diag, null_space
from scipy.signal import cont2discrete

Case = dict[str, Any]
Plant = list[Matrix]


def held(plant: Plant, time: float) -> Plant:
    """The plant over a time in which its inputs are held."""
    return list(cont2discrete(tuple(plant), time)[:4])


def delayed(plant: Plant, period: float, delay: float) -> Plant:
    """With the last commands and those before as states, or else a Padé approximant's."""
    a, b, c, d = plant
    one, none = np.eye(b.shape[1]), np.zeros((2 * b.shape[1], len(a)))
    if delay > 2 * period:
        lag = np.block([[0 * one, one], [-12 * one, -6 * one]]) / delay
        a, b = np.block([[a, 0 * b, -b], [none, lag]]), np.vstack([b, 0 * one, 12 * one / delay])
        return held([a, b, np.hstack([c, 0 * d, 0 * d]), d], period)
    whole, late = divmod(delay, period)
    rest, by_newer = held(plant, period - late)[:2]
    by_age = [0 * b] * int(whole) + [by_newer, rest @ held(plant, late)[1], 0 * b]
    shift = np.block([[0 * one, 0 * one], [one, 0 * one]])
    return [
        np.block([[held(plant, period)[0], by_age[1], by_age[2]], [none, shift]]),
        np.vstack([by_age[0], one, 0 * one]),
        np.hstack([c, 0 * d, whole * d]),
        (1 - whole) * d,
    ]


def padded(rows: Matrix, width: int) -> Matrix:
    """With zeros for the last states."""
    rows = np.atleast_2d(rows)
    return np.pad(rows, [(0, 0), (0, width - rows.shape[1])])


def solved(case: Case) -> Case:
    """Adds the gains: of the feedback, of the targets, and of the observer."""
    plant, period = [np.array(matrix, float) for matrix in case["plant"]], case["period"]
    if case["time"] == "continuous":
        delay = case.get("delay")
        plant = held(plant, period) if delay is None else delayed(plant, period, delay)
    a, b, c, d = plant
    states, inputs = b.shape
    q, r = np.diag(padded(case["weights"], states)[0]), np.diag(case["commands"])
    k = lqr((a, b), q, r, 0 * b, np.exp(case.get("decay_rate", 0) * period))

    # The state and commands of least cost at which the plant rests on its targets.
    tracked = padded(case["tracked"], states + inputs)
    rests = np.vstack([np.hstack([a - np.eye(states), b]), tracked])
    rest = np.linalg.pinv(rests)[:, states:]
    free, cost = null_space(rests), block_diag(q, r)
    rest -= free @ np.linalg.solve(free.T @ cost @ free, free.T @ cost @ rest)
    n = k @ rest[:states] + rest[states:]

    wander = np.diag(padded(case["wander"], states)[0]) * period
    gain = kalman(a, c, wander, np.diag(case["errors"]))
    if states <= 10 and "name" in case:
        case = case | {"sampled": [a, b, c, d]}
    return case | {"lqr_gain": k, "target_gain": n, "kalman_gain": gain}


def balancer() -> Case:
    """Two wheels, each with a motor. The states are travel, tilt and heading, then their rates."""
    mass, height, inertia, wheels, radius, half_track, yaw = 1, 0.08, 0.004, 0.15, 0.04, 0.08, 0.003
    lever, turn = mass * height, half_track / radius
    masses = block_diag([[mass + wheels, lever], [lever, inertia + lever * height]], yaw)
    a, b = np.eye(6, k=3), np.zeros((6, 2))
    a[3:, 1] = np.linalg.solve(masses, [0, 9.81 * lever, 0])
    b[3:] = np.linalg.solve(masses, np.array([[1 / radius] * 2, [-1, -1], [-turn, turn]]))
    # The tilt, a gyroscope, and each wheel's angle from the body.
    encoders = [[1 / radius, -1, -turn], [1 / radius, -1, turn]]
    return {
        "name": "balancer",
        "time": "continuous",
        "plant": [a, b, np.vstack([np.eye(6)[[1, 4]], padded(encoders, 6)]), np.zeros((4, 2))],
        "period": 0.01,
        "weights": [20, 10, 2],
        "commands": [100, 100],
        "tracked": [[1, 0, 0], [0, 0, 1]],
        "wander": [0, 0, 0, 0.01, 1, 1],
        "errors": [1e-4, 1e-4, 1e-5, 1e-5],
    }


def accelerometer() -> Case:
    """The balancer, with one 5 cm above the axle in place of the tilt. It has a D."""
    case = balancer()
    a, b, c, d = case["plant"]
    c[0], d[0] = a[3] + 0.05 * a[4] - 9.81 * np.eye(6)[1], b[3] + 0.05 * b[4]
    return case | {"name": "accelerometer", "errors": [1e-2, 1e-4, 1e-5, 1e-5]}


def quadcopter() -> Case:
    """Height, roll, pitch and yaw, then their rates, under four thrusts."""
    mixing = np.array([[1, 1, 1, 1], [1, -1, -1, 1], [1, 1, -1, -1], [1, -1, 1, -1]])
    b = np.vstack([np.zeros((4, 4)), np.diag([2, 30, 25, 3]) @ mixing])
    return {
        "name": "quadcopter",
        "time": "continuous",
        "plant": [np.eye(8, k=4), b, np.eye(8)[[0, 1, 2, 3, 5, 6, 7]], np.zeros((7, 4))],
        "period": 0.004,
        "weights": [10, 5, 5, 1],
        "commands": [1, 2, 3, 4],
        "decay_rate": 0.5,
        "tracked": np.eye(4),
        "wander": [0, 0, 0, 0, 1, 10, 10, 1],
        "errors": [1e-2, 1e-3, 1e-3, 1e-2, 1e-4, 1e-4, 1e-4],
    }


def seeded(seed: int, states: int) -> Case:
    """About half of its modes grow. Its weights and variances span four decades."""
    random = np.random.default_rng(seed)
    inputs, sensors = random.integers(min(1 + states // 8, 4), 5, 2)

    def normal(rows: int, columns: int, size: float = 1) -> Matrix:
        return np.round(size * random.normal(size=(rows, columns)), 2)

    def sizes(count: int) -> Matrix:
        return [float(f"{size:.2g}") for size in 10 ** random.uniform(-2, 2, count)]

    time, period = ["continuous", "discrete"][seed % 3 == 0], random.choice([0.005, 0.02, 0.1])
    a = normal(states, states, (1 if time == "discrete" else 3) / np.sqrt(states))
    periods = None if time == "discrete" else [None, 0, 0.4, 1, 1.7, 4.2][random.integers(6)]
    d = normal(sensors, inputs, periods != 4.2)
    return {
        "time": time,
        "plant": [a, normal(states, inputs), normal(sensors, states), d],
        "period": period,
        "delay": None if periods is None else periods * period,
        "weights": sizes(states),
        "commands": sizes(inputs),
        "tracked": normal(random.integers(1, min(inputs, states) + 1), states),
        "wander": sizes(states),
        "errors": sizes(sensors),
    }


def main() -> None:
    """Writes the numbers beside this script, with a case on each line."""
    cases = [
        balancer(),
        accelerometer(),
        quadcopter(),
        balancer() | {"name": "one target", "tracked": [[1]]},
        balancer() | {"name": "many periods", "delay": 0.025},
        accelerometer() | {"name": "part of a period", "delay": 0.004},
        accelerometer() | {"name": "over a period", "delay": 0.013},
    ]
    sizes = [*range(1, 9)] * 4 + [10, 12, 16, 24, 32]
    cases += [seeded(seed, states) for seed, states in enumerate(sizes)]
    # Cheap commands and precise sensors, and then growing modes with no weight and no noise.
    for case in [seeded(seed, 6) for seed in range(100, 103)]:
        slight = {key: np.array(case[key]) * 1e-6 for key in ["commands", "errors"]}
        cases += [case | slight, case | {"weights": [0], "wander": [0]}]
    lines = [json.dumps(solved(case), default=np.ndarray.tolist) + "\n" for case in cases]
    Path(__file__).with_name("mimo.jsonl").write_text("".join(lines))


if __name__ == "__main__":
    main()
