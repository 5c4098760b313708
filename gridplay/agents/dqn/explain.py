"""A gradient update in words and numbers, for the step panel."""

from collections.abc import Callable

from gridplay.agents.base import Line
from gridplay.agents.dqn.learner import Update
from gridplay.agents.explain import number_format, operand, plain
from gridplay.settings import Settings

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def explain(update: Update, settings: Settings, whose: str, head: int = 0) -> list[Line]:
    """Follow one step of the batch, the first that `head` learned from."""
    batch = update.batch
    size, heads = batch.masks.shape
    summary = Line(
        f"loss = mean {'Huber(error)' if settings.loss == 'huber' else '½ error²'} of {size}",
        f"{number_format(update.loss)(update.loss)}; Adam steps by α {update.rate:.2g}",
    )
    if not batch.masks[:, head].any():
        return [Line("masks hid this batch from this head", "so it was left out"), summary]
    i = int(batch.masks[:, head].argmax())
    q, target, worth = (float(a[i, head]) for a in (update.q, update.targets, update.worth))
    n, rewards = int(batch.lengths[i]), float(batch.rewards[i])
    show = _format(q, target, rewards, worth)
    r, power = ("r", "") if n == 1 else ("R", str(n).translate(_RAISED))
    if batch.terminal[i]:
        aim = Line(f"target = {r} (nothing follows)", show(target))
    else:
        terms = f"{show(rewards)} + {plain(round(settings.gamma**n, 3))} × {operand(show(worth))}"
        aim = Line(f"target = {r} + γ{power} · {_worth(settings)}", _equation(terms, show(target)))
    source = "r is its reward" if n == 1 else f"R is {n} rewards, discounted"
    return [
        Line(whose + (", for this head" if heads > 1 else ""), source),
        aim,
        Line(
            "error = target − Q",
            _equation(f"{show(target)} − {operand(show(q))}", show(target - q)),
        ),
        summary,
    ]


def _format(*values: float) -> Callable[[float], str]:
    """Large numbers lose their decimals, so that three of them fit on a line."""
    if 1000 <= max(map(abs, values)) < 1e6:
        return lambda value: plain(round(value))
    return number_format(*values)


def _worth(settings: Settings) -> str:
    if not settings.target_network:
        return "max Q(next)"
    return "frozen Q(s′, best)" if settings.double else "max frozen Q(next)"


def _equation(terms: str, result: str) -> str:
    """Spaces are the first to go when the panel's line is too short."""
    text = f"{terms} = {result}"
    return text if len(text) <= 34 else text.replace(" ", "")


def waiting(settings: Settings, collected: int, steps: int) -> list[Line]:
    """Why a step brought no update."""
    if collected < settings.learning_starts:
        numbers = f"{collected:,} of {settings.learning_starts:,} steps"
        return [Line("no update: replay is still filling", numbers)]
    every = settings.update_every
    return [Line(f"no update: one every {every} steps", f"{every - steps % every} to go")]
