"""A greedy score in words and in JSON, with what is needed to judge it."""

from collections.abc import Iterable
from typing import Any

from gridplay.agents.base import Score
from gridplay.settings import FIELDS
from gridplay.settings.fields import OF_THE_WORLD
from gridplay.training.checkpoints import rule_changes
from gridplay.training.command import is_built_in
from gridplay.training.exact import rms_error
from gridplay.training.run import Run
from gridplay.training.scoring import margin_of, random_score
from gridplay.worlds.catalog import TITLES, defaults, redescribe


def score_report(
    run: Run, score: Score, asked: Iterable[str], hurry: bool = False
) -> tuple[dict[str, Any], str]:
    """The JSON keys that `train` and `evaluate` share, and the words."""
    settings, margin = run.settings, margin_of(score)
    random = None if hurry else random_score(run.world)  # it may have to be compiled
    rules = {
        name: settings[name]
        for name in OF_THE_WORLD
        if FIELDS[name].about.group and FIELDS[name].applies(settings)
    }
    # The rules worth naming: those asked for, unusual, or changed since the last checkpoint.
    named = {*asked, *rule_changes(defaults(redescribe(settings), settings.agent), settings)}
    named.update(*(rule_changes(c.settings, settings) for c in run.checkpoints[-1:]))
    changed_rules: dict[str, Any] = {name: value for name, value in rules.items() if name in named}
    flags = [f"{FIELDS[n].flag} {FIELDS[n].shown(value)}" for n, value in changed_rules.items()]
    if "source" in named or (settings.world in TITLES and not is_built_in(settings)):
        changed_rules["painted"] = True
        flags.append("a painted map")
    fields = {
        "success_rate": score.success_rate,
        "margin": margin,
        "mean_steps": score.mean_steps,
        "discounted_return": score.discounted_return,
        "cut_off": score.cut_off or None,
        "random_return": random and random.mean_return,
        "random_steps": random and random.mean_steps,
        "rules": rules,
        "changed_rules": changed_rules,
    }
    lines = [
        f"{settings.score_name.title()} return {score.mean_return:z.2f} "
        f"over {score.episodes:,} episodes"
        + (f", of which {score.success_rate:.1%} reach the goal." if run.world.has_goal else "."),
    ]
    interval = f"return's 95% interval is ± {margin:.2f}." * (margin >= 0.005)
    if not run.world.episode_steps:
        took = f"They take {score.mean_steps:,.1f} steps on average"
        lines.append(f"{took}; the {interval}" if interval else f"{took}.")
    elif interval:
        lines.append(f"The {interval}")
    if (error := rms_error(run.agent)) is not None:
        fields["rms_error"] = error
        lines.append(f"Its estimates of V have an RMS error of {error:.4g}.")
    if random:
        steps = f" in {random.mean_steps:,.1f} steps" * (not run.world.episode_steps)
        lines.append(f"Random play gets {random.mean_return:z.2f}{steps}.")
    if score.cut_off:
        lines.append(f"Episodes were cut off at {score.cut_off:,} steps; evaluate plays them out.")
    if flags:
        lines.append(f"Scored under these rules: {', '.join(flags)}.")
    return fields, "\n".join(lines)
