"""Check my update: a user's `update` beside the textbook's, on chosen steps."""

from collections.abc import Sequence
from math import isfinite
from typing import Any, NamedTuple

from numpy import array, ndarray, ones
from numpy.random import default_rng

from gridplay.errors import GridplayError
from gridplay.own.blame import listed, shown
from gridplay.own.calling import UPDATE, Call, call_of
from gridplay.teaching.checks.formula import close, term
from gridplay.teaching.checks.update_rules import (
    ENDINGS,
    NEXT_VALUES,
    STEPS,
    SUMS,
    Ending,
    NextValue,
    Step,
    Sum,
)
from gridplay.teaching.checks.verdict import (
    SEED,
    Function,
    Verdict,
    blamed,
    judged,
    naming_advice,
    renamings,
    usual_mistakes,
)

TITLES = {"q-learning": "Q-learning", "sarsa": "SARSA"}
ALL_STEPS = [step for steps in STEPS.values() for step in steps]
_SETTINGS = ("alpha", "gamma")


class Result(NamedTuple):
    new: float  # q[state, action] afterwards
    others: list[tuple[int, int]]  # the other cells that changed
    returned: Any


class Subject(NamedTuple):
    update: Function
    call: Call
    renamed: dict[str, str]

    def on(self, step: Step) -> Result:
        q, values = array(step.q, float), step._asdict()
        values |= {"q": q, "rng": default_rng(SEED), "counts": ones(len(step.q[0]), int)}
        values |= {"epsilon": 0.1, "temperature": 1.0, "episode": 0}
        values |= {theirs: values[ours] for ours, theirs in self.renamed.items()}
        with blamed(self.facts(step) | {"q.shape": q.shape}):
            returned = self.call.run(self.update, values)
            after = q.tolist()
            cells = [(s, a) for s, row in enumerate(step.q) for a in range(len(row))]
            changed = [(s, a) for s, a in cells if not close(after[s][a], step.q[s][a])]
        others = [cell for cell in changed if cell != (step.state, step.action)]
        return Result(after[step.state][step.action], others, returned)

    def on_all(self) -> dict[Step, Result]:
        """Without the steps on which it fails to run."""
        results = {}
        for step in ALL_STEPS:
            try:
                results[step] = self.on(step)
            except GridplayError:
                continue
        return results

    def facts(self, step: Step) -> dict[str, Any]:
        names = [*UPDATE.leading[1:], *_SETTINGS]
        names += ["next_action"] * self.call.asks("next_action") + ["truncated"] * step.truncated
        return {name: getattr(step, name) for name in names}


def check_update(update: Function, rule: str | None = None, kind: str | None = None) -> Verdict:
    """The first step that differs, with both sums and the usual mistake that explains it.

    `rule` is "q-learning" or "sarsa"; by default SARSA if the function asks for next_action.
    `kind` keeps to one kind of step: "step", "terminal" or "time-out".
    """
    return judged(lambda: _check(update, rule, STEPS[kind] if kind else ALL_STEPS))


def _check(update: Function, rule: str | None, steps: Sequence[Step]) -> Verdict:
    call = call_of(update, UPDATE)
    rule = rule or ("sarsa" if call.asks("next_action") else "q-learning")
    subjects = [Subject(update, call, renamed) for renamed in renamings(call, _SETTINGS)]
    subject = subjects[0]
    if len(subjects) > 1:
        subject = max(subjects, key=lambda one: _agreements(one, rule))
    advice = naming_advice(call, _SETTINGS, subject.renamed)
    for step in steps:
        result = subject.on(step)
        if result.others or not close(result.new, textbook(step, rule)):
            detail = f"With {listed(subject.facts(step))}:\n{_both_sums(step, rule, result)}"
            return Verdict(False, _mistake(subject, rule, step, result), detail, advice)
    return Verdict(True, "", f"It agrees with {TITLES[rule]} on all {len(steps)} steps.", advice)


def textbook(step: Step, rule: str) -> float:
    return ENDINGS[""](step, SUMS[""], NEXT_VALUES[rule][""](step))


def _agreements(subject: Subject, rule: str) -> int:
    return sum(close(got.new, textbook(step, rule)) for step, got in subject.on_all().items())


def _both_sums(step: Step, rule: str, result: Result) -> str:
    old, alpha, reward, gamma = map(term, (step.old, step.alpha, step.reward, step.gamma))
    target = reward
    if not step.terminated:
        target += f" + {gamma} × {term(NEXT_VALUES[rule][''](step))}"
    cell = f"q[{step.state}, {step.action}]"
    row = shown([float(value) for value in step.q[step.next_state]])
    theirs = f"Yours leaves it at {shown(result.new)}."
    if step.alpha and isfinite(result.new) and not close(result.new, step.old):
        # The target that would have led the textbook's sum to their result.
        implied = step.old + (result.new - step.old) / step.alpha
        as_if = f"{old} + {alpha} × ({term(implied)} − {old})"
        theirs = f"Yours gives {shown(result.new)}, as if it were {as_if}."
    return (
        f"{cell} was {shown(step.old)} and q[{step.next_state}] was {row}.\n"
        f"{TITLES[rule]} gives {old} + {alpha} × ({target} − {old}) = "
        f"{shown(float(textbook(step, rule)))}.\n{theirs}"
    )


def _mistake(subject: Subject, rule: str, step: Step, result: Result) -> str:
    if result.others:
        cells = ", ".join(f"q[{s}, {a}]" for s, a in result.others[:3])
        more = " and more" * (len(result.others) > 3)
        return f"It changes the wrong cell ({cells}{more}); only q[state, action] should change."
    results = subject.on_all()
    if all(got.new == one.old and not got.others for one, got in results.items()):
        if isinstance(result.returned, float | ndarray):
            return "It returns its result and leaves q as it was; assign to q[state, action]."
        return "It does not change q; assign the new value to q[state, action], not to a copy."

    def gives(one: Step, new: float, next_value: NextValue, total: Sum, ending: Ending) -> bool:
        theirs = ending(one, total, next_value(one))
        # With an illegal action's −inf in a wrong sum, the order of the terms decides the result.
        return close(theirs, new) or not isfinite(theirs)

    def named(steps: list[Step]) -> str:
        return usual_mistakes(
            (NEXT_VALUES[rule], SUMS, ENDINGS),
            lambda *parts: all(gives(one, results[one].new, *parts) for one in steps),
            lambda *parts: not gives(step, textbook(step, rule), *parts),
        )

    # With `if terminated:` round two whole sums, a mistake may be in only one of them.
    branch = [one for one in results if one.terminated == step.terminated]
    return named(list(results)) or named(branch) or _ignored(subject) or _general(step, rule)


def _ignored(subject: Subject) -> str:
    step = ALL_STEPS[0]
    others = {"alpha": step._replace(alpha=0.75), "gamma": step._replace(gamma=0.3)}
    try:
        same = [name for name in others if subject.on(others[name]).new == subject.on(step).new]
    except GridplayError:
        return ""
    if not same:
        return ""
    return f"It ignores the {' and '.join(same)} that gridplay passes; do not use a fixed value."


def _general(step: Step, rule: str) -> str:
    ahead = "max(q[next_state])" if rule == "q-learning" else "q[next_state, next_action]"
    target = "the reward alone" if step.terminated else f"reward + gamma × {ahead}"
    return f"Here Q should move alpha of the way to {target}, with no rounding or clipping."
