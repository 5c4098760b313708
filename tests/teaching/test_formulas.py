"""The checks of the bandits and value-iteration assignments, on answers in several styles."""

import math
import random

import numpy as np
import pytest

from gridplay.teaching.checks.catalog import CHECKS


def verdict(check, function):
    return CHECKS[check][1](function)


def ucb_with(bonus, untried_first=True):
    def ucb(q, rng, counts, c):
        if untried_first and 0 in counts:
            return list(counts).index(0)
        return np.argmax(q + bonus(c, counts.sum(), counts))

    return ucb


def ucb_by_loop(values, generator, n, weight=2):
    best, found = -math.inf, []
    for arm in range(len(values)):
        bound = values[arm] + weight * (math.log(sum(n) + 1) / n[arm]) ** 0.5 if n[arm] else 1e300
        if bound > best:
            best, found = bound, []
        if bound == best:
            found.append(arm)
    return random.choice(found)


def ucb_by_masks(q, rng, counts, c):
    bounds = np.where(counts == 0, np.inf, q + c * np.sqrt(np.log(counts.sum()) / counts))
    return rng.choice(np.flatnonzero(bounds == bounds.max()))


def backup(outcomes, values, gamma):
    total = 0
    for p, s, r, done in outcomes:
        total += p * r if done else p * (r + gamma * values[s])
    return total


def backup_by_arrays(outcomes, values, gamma):
    p, s, r, done = np.array(outcomes, np.float32).T
    return p @ (r + gamma * values[s.astype(int)] * (1 - done))


def backup_with(term):
    return lambda outcomes, v, gamma: sum(term(p, r, gamma, v[s], d) for p, s, r, d in outcomes)


def table(model, values, gamma, backup=backup, illegal=-np.inf):
    return np.array([[backup(o, values, gamma) if o else illegal for o in row] for row in model])


def sweep_by_loop(model, values, gamma, best=float("-inf"), in_place=False, copy=np.copy):
    new = copy(values)
    for s in range(len(model)):
        top = best
        for outcomes in filter(None, model[s]):
            top = max(top, backup(outcomes, new if in_place else values, gamma))
        new[s] = top
    return new


def greedy_by_dict(model, values, gamma):
    q = table(model, values, gamma)
    return {s: max(reversed(range(len(row))), key=row.__getitem__) for s, row in enumerate(q)}


def greedy_among_legal(model, values, gamma):
    return [np.argmax([backup(o, values, gamma) for o in row if o]) for row in model]


past_the_end = backup_with(lambda p, r, g, v, d: p * (r + g * v))

RIGHT = [
    ("sample-average", lambda q, r, n: (q * (n - 1) + r) / n),
    ("sample-average", lambda q, r, n: np.float32(q + 1 / n * (r - q))),
    ("sample-average", lambda q, r, n: r if n == 1 else np.average([q, r], weights=[n - 1, 1])),
    ("constant-step", lambda q, r, lr=0.1: (1 - lr) * q + lr * r),
    ("constant-step", lambda q, r, a: np.array(q - a * (q - r))),
    ("ucb", ucb_by_loop),
    ("ucb", ucb_by_masks),
    ("ucb", ucb_with(lambda c, t, n: c * np.sqrt(np.log(t + 1) / (n + 1e-12)))),
    ("backup", backup),
    ("backup", backup_by_arrays),
    ("sweep", sweep_by_loop),
    ("sweep", lambda *given: table(*given, backup_by_arrays).max(axis=1)),
    ("sweep", lambda *given: tuple(map(max, table(*given)))),
    ("greedy-policy", lambda *given: table(*given).argmax(axis=1).astype(float)),
    ("greedy-policy", greedy_by_dict),
]
WRONG = [
    ("sample-average", lambda q, r, n: q + (r - q) / (n + 1), "already counts"),
    ("sample-average", lambda q, r, n: (q * n + r) / (n + 1), "already counts"),
    ("sample-average", lambda q, r, n: (q + r) / 2, "1 / pulls"),
    ("sample-average", lambda q, r, n: (q + r) / n, "old estimate too"),
    ("sample-average", lambda q, r, n: q + r / n, "share of the error"),
    ("sample-average", lambda q, r, n: q + (r - q) // n, "rounds down"),
    ("sample-average", lambda q, r, n: None, "needs a return"),
    ("constant-step", lambda q, r, a: a * q + (1 - a) * r, "swapped"),
    ("constant-step", lambda q, r, a: q + a * r - q, "Brackets"),
    ("constant-step", lambda q, r, a: q + 0.1 * (r - q), "ignores the alpha"),
    ("constant-step", lambda q, r, a: a * (r - q), "only the change"),
    ("ucb bonus", ucb_with(lambda c, t, n: np.sqrt(c * np.log(t) / n)), "inside the square"),
    ("ucb bonus", ucb_with(lambda c, t, n: c * np.sqrt(2 * np.log(t) / n)), "UCB1"),
    ("ucb bonus", ucb_with(lambda c, t, n: c * np.sqrt(np.log10(t) / n)), "log10"),
    ("ucb bonus", ucb_with(lambda c, t, n: c * np.sqrt(np.log2(t) / n)), "log2"),
    ("ucb bonus", ucb_with(lambda c, t, n: c * np.sqrt(t / n)), "not its logarithm"),
    ("ucb bonus", ucb_with(lambda c, t, n: c * np.log(t) / n), "no square root"),
    ("ucb bonus", ucb_with(lambda c, t, n: c * np.log(t) ** 0.5 / n), "outside the square"),
    ("ucb bonus", ucb_with(lambda c, t, n: c * np.sqrt(np.log(t / n))), "ln(t / N)"),
    ("ucb bonus", ucb_with(lambda c, t, n: 2 * np.sqrt(np.log(t) / n)), "ignores the c"),
    ("ucb bonus", ucb_with(lambda c, t, n: c * np.sqrt(np.log(t) / (n + 1)), False), "adds 1"),
    ("ucb bonus", ucb_with(lambda c, t, n: -c * np.sqrt(np.log(t) / n)), "subtracts"),
    ("ucb bonus", ucb_with(lambda c, t, n: 0), "no bonus"),
    ("ucb bonus", lambda q, rng, n, c: 0, "always returns arm 0"),
    ("ucb bonus", lambda q, rng, n, c: q.max(), "argmax"),
    ("ucb bonus", lambda q, rng, n, c: np.add(q, 1, out=q).argmax(), "changes q_values"),
    ("ucb untried", ucb_with(lambda c, t, n: c * (np.log(t) / n.clip(1)) ** 0.5, False), "untried"),
    (
        "ucb untried",
        ucb_with(lambda c, t, n: c * (np.log(t) / (n + 1e-5)) ** 0.5, False),
        "untried",
    ),
    ("backup sum", backup_with(lambda p, r, g, v, d: p * r + g * v), "brackets"),
    ("backup sum", backup_with(lambda p, r, g, v, d: r + g * p * v), "only the next value"),
    ("backup sum", backup_with(lambda p, r, g, v, d: p * (r + v * (not d))), "leaves out gamma"),
    ("backup sum", lambda o, v, g: backup(o[:1], v, g), "first outcome"),
    ("backup sum", lambda o, v, g: backup(o[-1:], v, g), "last outcome"),
    ("backup terminal", past_the_end, "past a terminal"),
    ("backup terminal", backup_with(lambda p, r, g, v, d: p * (r + g * v) * (1 - d)), "drops"),
    ("sweep states", lambda *given: sweep_by_loop(*given, best=0), "starts from 0"),
    ("sweep states", lambda *given: sweep_by_loop(*given, in_place=True), "same sweep"),
    ("sweep states", lambda *given: sweep_by_loop(*given, copy=np.asarray), "changes values"),
    ("sweep states", lambda *given: table(*given, illegal=0).mean(axis=1), "random policy"),
    ("sweep states", lambda *given: (sweep_by_loop(*given), 0.1), "one value for each"),
    ("sweep states", lambda *given: table(*given), "one value for each"),
    ("sweep terminal", lambda *given: table(*given, past_the_end).max(axis=1), "past a terminal"),
    ("sweep legal", lambda *given: table(*given, illegal=0).max(axis=1), "illegal action counts"),
    ("greedy-policy states", lambda *given: table(*given).max(axis=1), "argmax"),
    ("greedy-policy states", lambda m, v, g: table(m, v, 0).argmax(axis=1), "look ahead"),
    ("greedy-policy states", lambda m, v, g: table(m, v, 1).argmax(axis=1), "leaves out gamma"),
    ("greedy-policy legal", lambda *given: table(*given, illegal=0).argmax(axis=1), "illegal"),
    ("greedy-policy legal", greedy_among_legal, "place in the list"),
]


@pytest.mark.parametrize(("check", "function"), RIGHT)
def test_a_right_answer_passes_in_any_style(check, function):
    assert (got := verdict(check, function)).passed, str(got)


@pytest.mark.parametrize(("check", "function", "words"), WRONG)
def test_a_usual_mistake_is_named(check, function, words):
    got = verdict(check, function)
    assert not got.passed and words in got.mistake, str(got)


def test_a_mistake_costs_only_its_own_task():
    assert verdict("sweep states", lambda *given: table(*given, past_the_end, 0).max(axis=1)).passed
    assert verdict("ucb bonus", ucb_with(lambda c, t, n: c * (np.log(t) / n) ** 0.5, False)).passed


def test_an_unknown_mistake_gets_both_sums_and_no_guess():
    got = verdict("sweep", lambda *given: table(*given).max(axis=1) + 1)
    assert not got.mistake
    assert "Action 1 is 0.75 × (4 + 0.5 × 10) + 0.25 × (-8 + 0.5 × (-4)) = 4.25." in got.detail
