"""With γ = 1 a value can be infinite. These find out, so that value iteration never chases one."""

from collections.abc import Iterator

import numpy as np

from gridplay.arrays import Array
from gridplay.errors import GridplayError
from gridplay.solving.value_iteration import END, Model, Sweep, backup

A_LOOP_PAYS = "With γ = 1 there is no finite answer, since a loop pays forever; set γ below 1."


def finite_part(model: Model, starts: Array) -> tuple[Model, Array]:
    """The model without its doomed states, and those. `starts` are the chances of coming first."""
    doomed = doomed_states(model)
    if starts[doomed].any():
        raise GridplayError(
            "With γ = 1 there is no finite answer, since an episode may have no way to end; "
            "open a way to the goal or set γ below 1."
        )
    return without(model, doomed), doomed


def made_safe(model: Model, policy: Array) -> Array:
    """A policy for policy iteration to start from: it risks nothing, and rests where it can.

    Otherwise resting would only tie with a costly way out, and never be found to be better.
    """
    free = model.reward >= 0
    resting = free & _all_lead_to(model, _can_go_on_forever(model, free), or_end=False)
    allowed = np.where(resting.any(axis=0), resting, np.isfinite(model.reward)).T
    chances = policy * allowed
    chances = np.where(chances.any(axis=1, keepdims=True), chances, allowed)
    return chances / chances.sum(axis=1, keepdims=True)


def doomed_states(model: Model) -> Array:
    """States that cannot be sure to end, or to rest where nothing is lost: they are worth −∞."""
    resting = _can_go_on_forever(model, model.reward >= 0)
    hopeful = np.ones_like(resting)
    while True:
        safe = np.isfinite(model.reward) & _all_lead_to(model, hopeful, or_end=True)
        can_finish = _can_get_to(model, resting, safe)
        if (can_finish == hopeful).all():
            return ~hopeful
        hopeful = can_finish


def without(model: Model, doomed: Array) -> Model:
    """The model in which nobody risks a doomed state, and those states simply end."""
    risky = ~_all_lead_to(model, ~doomed, or_end=True)
    reward = np.where(doomed, 0.0, np.where(risky, -np.inf, model.reward))
    return Model(np.where(doomed, END, model.after), model.chance, reward)


def never_ending(chain: Model) -> Array:
    """In a model with one action, the states from which no episode ever ends."""
    return ~_can_get_to(chain, np.zeros(chain.reward.size, bool), np.isfinite(chain.reward))


def without_loops(chain: Model) -> tuple[Model, Array]:
    """A model with one action in which every episode ends, and the states that have no value.

    Where nothing more will ever be paid, going round for ever is as good as ending.
    """
    looping, going = never_ending(chain), np.isfinite(chain.reward)
    still_paid = _can_get_to(chain, chain.reward[0] != 0, going, or_end=False)
    chain = chain._replace(after=np.where(looping & ~still_paid, END, chain.after))
    endless = _can_get_to(chain, never_ending(chain), going, or_end=False)
    return chain._replace(after=np.where(endless, END, chain.after)), endless


def unless_a_loop_pays(sweeps: Iterator[Sweep], model: Model) -> Iterator[Sweep]:
    """Pass the sweeps on, until they prove that some loop earns without end.

    If, by any values at all, some actions gain at every step and never have to stop, they earn
    infinitely much. Values averaged over many sweeps show this for long loops too.
    """
    total, count = np.zeros(model.reward.shape[1]), 0
    for sweep in sweeps:
        total, count = total + sweep.values, count + 1
        if count > sweep.number // 2:
            mean = total / count
            gaining = backup(model, mean, 1.0) > mean + 1e-9 * np.abs(mean).max()
            if _can_go_on_forever(model, gaining).any():
                raise GridplayError(A_LOOP_PAYS)
            total, count = np.zeros_like(total), 0
        yield sweep


def _all_lead_to(model: Model, states: Array, or_end: bool) -> Array:
    """For each action and state, whether every branch leads to one of `states`."""
    return (np.append(states, or_end)[model.after] | (model.chance == 0)).all(axis=0)


def _can_go_on_forever(model: Model, allowed: Array) -> Array:
    states = np.ones(allowed.shape[1], bool)
    while True:
        staying = (allowed & _all_lead_to(model, states, or_end=False)).max(axis=0)
        if (staying == states).all():
            return states
        states = staying


def _can_get_to(model: Model, states: Array, allowed: Array, or_end: bool = True) -> Array:
    """States from which the allowed actions might reach one of `states`, `or_end` the episode."""
    possible = allowed & (model.chance > 0)
    while True:
        wider = states | (np.append(states, or_end).take(model.after) & possible).any(axis=(0, 1))
        if (wider == states).all():
            return states
        states = wider
