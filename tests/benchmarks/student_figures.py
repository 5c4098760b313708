"""The book's experiments as a student would write them, with NumPy and a loop over steps.

Each takes a number of runs, and gives one number for each line to check it against gridplay's.
"""

import numpy as np

rng = np.random.default_rng(0)
MOVES = ((-1, 0), (0, 1), (1, 0), (0, -1))


def greedy(values):
    return rng.choice(np.flatnonzero(values == values.max()))


def epsilon_greedy(values, epsilon=0.1):
    return rng.integers(len(values)) if rng.random() < epsilon else greedy(values)


def bandits(runs, epsilon=0.0, c=None):
    """Vectorised over runs. Gives the mean reward of the last 100 pulls."""
    means, every = rng.normal(size=(runs, 10)), np.arange(runs)
    q, pulls, rewards = np.zeros((runs, 10)), np.zeros((runs, 10)), np.zeros(1000)
    for t in range(1000):
        arms = (q if c is None else q + c * np.sqrt(np.log(t + 1) / (pulls + 1e-9))).argmax(axis=1)
        if epsilon:
            arms = np.where(rng.random(runs) < epsilon, rng.integers(10, size=runs), arms)
        reward = means[every, arms] + rng.normal(size=runs)
        pulls[every, arms] += 1
        q[every, arms] += (reward - q[every, arms]) / pulls[every, arms]
        rewards[t] = reward.mean()
    return rewards[-100:].mean()


def walk_error(method, alpha):
    values, true, errors = np.array([0, *[0.5] * 5, 0]), np.arange(1, 6) / 6, []
    for _ in range(100):
        state, visited = 3, []
        while 0 < state < 6:
            after = state + (1 if rng.random() < 0.5 else -1)
            if method == "td":
                values[state] += alpha * ((after == 6) + values[after] - values[state])
            visited.append(state)
            state = after
        for seen in visited if method == "mc" else []:
            values[seen] += alpha * ((state == 6) - values[seen])
        errors.append(np.sqrt(np.mean((values[1:6] - true) ** 2)))
    return np.mean(errors)


def share_left(double):
    tables, left = [[np.zeros(2), np.zeros(10)] for _ in range(2)], 0
    for _ in range(300):
        state = 0
        while state is not None:
            both = tables[0][state] + tables[1][state] if double else tables[0][state]
            action = epsilon_greedy(both)
            after = 1 if state == 0 and action == 0 else None
            target = rng.normal(-0.1, 1) if state == 1 else 0.0
            own, other = tables[:: 1 if rng.random() < 0.5 else -1] if double else [tables[0]] * 2
            if after:
                target += other[1][greedy(own[1])] if double else own[1].max()
                left += 1
            own[state][action] += 0.1 * (target - own[state][action])
            state = after
    return left / 300


def n_step_error(n, alpha):
    values, true, errors = np.zeros(21), np.arange(-9, 10) / 10, []
    for _ in range(10):
        states, rewards, end, t = [10], [0], np.inf, 0
        while t - n < end - 1:
            if t < end:
                states.append(states[-1] + (1 if rng.random() < 0.5 else -1))
                rewards.append({0: -1, 20: 1}.get(states[-1], 0))
                end = t + 1 if rewards[-1] else end
            if (tau := t - n + 1) >= 0:
                target = sum(rewards[tau + 1 : tau + n + 1])
                target += values[states[tau + n]] if tau + n < end else 0
                values[states[tau]] += alpha * (target - values[states[tau]])
            t += 1
        errors.append(np.sqrt(np.mean((values[1:20] - true) ** 2)))
    return np.mean(errors)


def dyna(start, walls, planning, alpha, kappa=0, steps=np.inf, episodes=np.inf):
    """`walls` gives them for each step. Gives the steps taken and the episodes finished."""
    q, model, seen, state, t, done = np.zeros((6, 9, 4)), {}, [], start, 0, 0
    while t < steps and done < episodes:
        action = epsilon_greedy(q[state])
        after = state[0] + MOVES[action][0], state[1] + MOVES[action][1]
        if after in walls(t) or not (0 <= after[0] < 6 and 0 <= after[1] < 9):
            after = state
        reward, t = float(after == (0, 8)), t + 1
        q[state][action] += alpha * (reward + 0.95 * q[after].max() - q[state][action])
        for tried in range(4) if kappa else [action]:
            if (state, tried) not in model:
                model[state, tried] = state, 0.0, 0
                seen.append((state, tried))
        model[state, action] = after, reward, t
        for _ in range(planning):
            s, a = seen[rng.integers(len(seen))]
            s2, r, when = model[s, a]
            r += kappa * (t - when) ** 0.5
            q[s][a] += alpha * (r + 0.95 * q[s2].max() - q[s][a])
        state, done = (start, done + 1) if reward else (after, done)
    return t, done


def maze_steps(planning):
    walls = {(1, 2), (2, 2), (3, 2), (0, 7), (1, 7), (2, 7), (4, 5)}
    return dyna((2, 0), lambda _: walls, planning, 0.1, episodes=50)[0] / 50


def changing_maze(before, after, change, steps, kappa):
    old, new = ({(3, column) for column in columns} for columns in (before, after))
    return dyna((5, 3), lambda t: old if t < change else new, 50, 1, kappa, steps)[1]


def tile_steps(alpha):
    weights, tilings, total = np.zeros((8, 9, 9, 3)), np.arange(8), 0
    across, up = tilings / 8, tilings * 3 % 8 / 8

    def tiles(x, v):
        return (
            tilings,
            ((x + 1.2) / 1.8 * 8 + across).astype(int),
            ((v + 0.07) / 0.14 * 8 + up).astype(int),
        )

    for _ in range(500):
        x, v = rng.uniform(-0.6, -0.4), 0.0
        active = tiles(x, v)
        action = greedy(weights[active].sum(axis=0))
        while x < 0.5:
            v = min(max(v + 0.001 * (action - 1) - 0.0025 * np.cos(3 * x), -0.07), 0.07)
            x, total = max(x + v, -1.2), total + 1
            v = 0.0 if x == -1.2 else v
            following = tiles(x, v)
            q = weights[following].sum(axis=0)
            next_action = greedy(q)
            target = -1 + (q[next_action] if x < 0.5 else 0)
            weights[(*active, action)] += alpha / 8 * (target - weights[(*active, action)].sum())
            active, action = following, next_action
    return total / 500


def reinforce_return(alpha):
    theta, total = np.array([2.944, 0.0]), 0

    def policy():
        weights = np.exp(theta - theta.max())
        return weights / weights.sum()

    for _ in range(1000):
        state, actions = 0, []
        while state < 3 and len(actions) < 1000:
            actions.append(int(rng.random() < policy()[1]))
            state = max(state + (1 if actions[-1] != (state == 1) else -1), 0)
        for t, action in enumerate(actions):
            gradient = -policy()
            gradient[action] += 1
            theta += alpha * (t - len(actions)) * gradient
        total -= len(actions)
    return total / 1000


def _lines(one_run, *arms):
    return lambda runs: [np.mean([one_run(*arm) for _ in range(runs)]) for arm in arms]


ALPHAS = (0, 0.01, 0.02, 0.04, 0.07, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1)
BLOCKING, SHORTCUT = (range(8), range(1, 9), 1000, 3000), (range(1, 9), range(1, 8), 3000, 6000)
# For each figure: its script, the runs that it is timed on, and which of an arm's numbers it gives.
SCRIPTS = {
    "2.2": (lambda runs: [bandits(runs, epsilon) for epsilon in (0, 0.01, 0.1)], 2000, "final"),
    "2.4": (lambda runs: [bandits(runs, c=2), bandits(runs, 0.1)], 2000, "final"),
    "6.2": (
        _lines(
            walk_error,
            *(("td", alpha) for alpha in (0.05, 0.1, 0.15)),
            *(("mc", alpha) for alpha in (0.01, 0.02, 0.03, 0.04)),
        ),
        100,
        "average",
    ),
    "6.5": (_lines(share_left, [False], [True]), 100, "average"),
    "7.2": (_lines(n_step_error, *((2**k, a) for k in range(10) for a in ALPHAS)), 4, "average"),
    "8.2": (_lines(maze_steps, [0], [5], [50]), 5, "average"),
    "8.4": (_lines(changing_maze, (*BLOCKING, 1e-4), (*BLOCKING, 0)), 2, "final"),
    "8.5": (_lines(changing_maze, (*SHORTCUT, 1e-3), (*SHORTCUT, 0)), 1, "final"),
    "10.2": (_lines(tile_steps, [0.1], [0.2], [0.5]), 1, "average"),
    "13.1": (_lines(reinforce_return, [2**-12], [2**-13], [2**-14]), 2, "average"),
}
