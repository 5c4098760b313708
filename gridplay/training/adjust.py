"""What a change of settings means for a run that may already be under way."""

from collections.abc import Mapping
from typing import Any

from gridplay.declare import MOST_EPISODES
from gridplay.settings import FIELDS, Settings, changed, differences
from gridplay.settings.fields import OF_THE_WORLD, policies_for
from gridplay.settings.presets import SCHEDULED, as_asked, defaults, stretched
from gridplay.worlds.catalog import redescribe


def with_agent(settings: Settings, agent: str, preset: str | None = None) -> Settings:
    """Another agent's defaults, with as many of the user's changes as make sense for it."""
    old, new = (defaults(redescribe(settings), name, preset) for name in (settings.agent, agent))
    old, new = (as_asked(usual, {"sees": settings["sees"]}) for usual in (old, new))
    kept = differences(old, settings) | {"agent": agent}
    kept = {
        name: v
        for name, v in kept.items()
        if name not in ("agent_file", "network_file", "walls_changed")
    }
    if settings.policy_file and settings.policy_file == settings.agent_file:
        kept = {
            name: value for name, value in kept.items() if name not in ("policy", "policy_file")
        }
    if new.uses_network != settings.uses_network:
        # A table's millions of episodes would take a network days, so little else crosses over.
        kept = {
            name: value
            for name, value in kept.items()
            if name in ("seed", "policy", "policy_file", *OF_THE_WORLD)
        }
    if "n_step" in kept and not FIELDS["n_step"].applies(new):
        del kept["n_step"]
    if settings.learns != new.learns:  # α is then the step of something else
        kept.pop("alpha", None)
    if settings.policy not in policies_for(new):
        kept.pop("policy", None)
    return changed(new, kept)


def adjusted(settings: Settings, values: Mapping[str, Any], episode: int) -> Settings:
    """Apply what the controls say, at this episode.

    A new ε or τ holds from now, and its schedule carries on from there. Before any training, a
    new length for the run stretches the schedules with it.
    """
    values = dict(values)
    if "sees" in values:
        return as_asked(settings, values)
    if not episode:
        return changed(stretched(settings, values.get("episodes")), values)
    for name in SCHEDULED:
        if name in values:
            first, last = settings[f"{name}_from"], settings[f"{name}_until"]
            if last <= episode:
                left = settings.episodes - episode
                last = episode + max(1, left * 4 // 5 if left > 0 else last - first)
            values |= {f"{name}_from": episode, f"{name}_until": min(last, MOST_EPISODES)}
    return changed(settings, values)
