"""What a change of settings means for a run that may already be under way."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from gridplay.declare import MOST_EPISODES
from gridplay.settings import FIELDS, Settings, changed, differences
from gridplay.settings.fields import OF_THE_WORLD, policies_for
from gridplay.settings.network import NETWORKS
from gridplay.settings.owners import PARAMETER
from gridplay.settings.presets import GIVEN, OF_THE_TASK, SCHEDULED, stretched
from gridplay.worlds.catalog import defaults, redescribe


def with_agent(settings: Settings, agent: str, preset: str | None = None) -> Settings:
    """Another agent's defaults, with as many of the user's changes as make sense for it."""
    old, new = (defaults_for(settings, {"agent": name}, preset) for name in (settings.agent, agent))
    kept = differences(old, settings) | _given(settings, preset) | {"agent": agent}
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


def followed(settings: Settings, values: Mapping[str, Any]) -> Settings:
    """With these values, and new defaults for them wherever the old defaults were still in use."""
    if values.keys().isdisjoint(GIVEN):
        return changed(settings, values)
    chosen = differences(defaults_for(settings, {}), settings)
    settings, usual = stretched(settings, values.get("episodes")), defaults_for(settings, values)
    return changed(changed(usual, {name: settings[name] for name in chosen}), values)


def defaults_for(
    settings: Settings, values: Mapping[str, Any], preset: str | None = None
) -> Settings:
    """The defaults for this run's world, γ and chosen length, after these values."""
    agent, given = values.get("agent", settings.agent), _given(settings, preset)
    if (agent in NETWORKS) != settings.uses_network:
        given = {name: value for name, value in given.items() if name in OF_THE_WORLD}
    return defaults(redescribe(settings), agent, preset, {**given, **values})


def usual_length(settings: Settings) -> int:
    task = {name: settings[name] for name in OF_THE_TASK}
    return defaults(redescribe(settings), settings.agent, None, task).episodes


def longer_run(settings: Settings) -> int:
    """The episodes to give a run that has ended too soon: twice as many, or the usual number."""
    return min(max(2 * settings.episodes, usual_length(settings)), MOST_EPISODES)


def exploring_again(settings: Settings) -> dict[str, int]:
    """What makes a finished run's schedules those of one twice as long, so that it learns on."""
    names = [f"{PARAMETER[settings.policy]}_until"] if settings.policy in PARAMETER else []
    names = [name for name in names if settings[name.replace("until", "schedule")] == "linear"]
    ends = dict.fromkeys(names, round(1.6 * settings.episodes))
    if settings.uses_network and settings["rate_half_life"]:
        ends["rate_half_life"] = 2 * settings["rate_half_life"]
    return {name: min(max(end, settings[name]), MOST_EPISODES) for name, end in ends.items()}


def _given(settings: Settings, preset: str | None) -> dict[str, Any]:
    """Those of the settings that defaults follow which are not themselves defaults."""
    usual = partial(defaults, redescribe(settings), settings.agent, preset)
    task = {name: v for name, v in differences(usual(), settings).items() if name in OF_THE_TASK}
    chosen = usual(task).episodes != settings.episodes
    return task | ({"episodes": settings.episodes} if chosen else {})


def adjusted(settings: Settings, values: Mapping[str, Any], episode: int) -> Settings:
    """Apply what the controls say, at this episode.

    A new ε or τ holds from now, and its schedule carries on from there. Before any training, the
    defaults follow.
    """
    values = dict(values)
    if not episode:
        return followed(settings, values)
    for name in SCHEDULED:
        if name in values:
            first, last = settings[f"{name}_from"], settings[f"{name}_until"]
            if last <= episode:
                left = settings.episodes - episode
                last = episode + max(1, left * 4 // 5 if left > 0 else last - first)
            values |= {f"{name}_from": episode, f"{name}_until": min(last, MOST_EPISODES)}
    return changed(settings, values)
