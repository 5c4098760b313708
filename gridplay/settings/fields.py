"""Every setting by name: looking one up, changing some, and checking a whole set."""

import dataclasses
import difflib
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from gridplay.declare import fields_of
from gridplay.errors import GridplayError
from gridplay.learners import LEARNERS
from gridplay.policies import POLICIES
from gridplay.settings.field import Field
from gridplay.settings.network import NETWORKS
from gridplay.settings.own import PREFIX, cleared, own_field, shapes_network
from gridplay.settings.owners import OWNED
from gridplay.settings.schema import Settings
from gridplay.settings.world import WORLD_OWNERS

NEEDS = {
    "learns_q": "a tabular agent that learns Q",
    "learns_v": "an agent that predicts",
    "learns_policy": "a policy-gradient agent",
    "td": "a tabular agent that learns after each step",
}
# The one policy of an agent that does not choose by Q.
BROUGHT = {"v": "fixed", "policy": "learned"}
_CHOICES: dict[str, Any] = {"agent": (*LEARNERS, *NETWORKS), "policy": tuple(POLICIES)}
_OF_THE_RUN = [
    Field(name, Literal[_CHOICES[name]] if name in _CHOICES else kind, vars(Settings)[name], about)
    for name, kind, about in fields_of(Settings)
    if about
]
_RUNS = {field.name for field in _OF_THE_RUN}


class _Fields(dict[str, Field]):
    def __missing__(self, name: str) -> Field:
        if not (name.startswith(PREFIX) and name.removeprefix(PREFIX).isidentifier()):
            raise KeyError(name)
        return own_field(name)


FIELDS = _Fields({field.name: field for field in (*_OF_THE_RUN, *OWNED)})
# Those that make the world what it is.
OF_THE_WORLD = (
    *("world", "kind", "source"),
    *(name for owner in WORLD_OWNERS for name in owner._fields),
    "step_limit",
)


def field_named(name: str) -> Field:
    if name.startswith(PREFIX) and name.removeprefix(PREFIX).isidentifier():
        return FIELDS[name]
    key = name.strip().lower().replace("-", "_").replace(" ", "_")
    if key in FIELDS:
        return FIELDS[key]
    close = difflib.get_close_matches(key, FIELDS, 1)
    hint = f"did you mean {FIELDS[close[0]].flag[2:]}?" if close else "see gridplay train --help."
    raise GridplayError(f"There is no setting called {name[:40]!r}; {hint}")


def changed(settings: Settings, values: Mapping[str, Any]) -> Settings:
    """`settings` with exactly these values replaced, each checked against its declaration."""
    kind = values.get("kind", settings.kind)
    fields = [(field_named(name), value) for name, value in values.items()]
    parsed = {
        f.name: None if v is None and f.name.startswith(PREFIX) else f.parse(v, kind)
        for f, v in fields
    }
    if settings.policy in BROUGHT.values() and "agent" in parsed:
        parsed.setdefault("policy", FIELDS["policy"].default)
    result = _fixed(replaced(settings, cleared(settings, parsed) | parsed))
    _check_agent(result)
    if result.policy_file and result.agent == "expected-sarsa":
        raise GridplayError(
            "expected-sarsa needs each action's chance, which your choose does not give."
        )
    if result.policy not in policies_for(result):
        raise GridplayError(
            f"{result.policy} needs {NEEDS[POLICIES[result.policy].needs]}, "
            f"which {result.agent} is not; choose another agent or policy."
        )
    return result


def _fixed(settings: Settings) -> Settings:
    """With the values that its agent leaves no choice about."""
    if settings.learns in BROUGHT:
        return replaced(settings, {"policy": BROUGHT[settings.learns], "policy_file": ""})
    fixes = getattr(LEARNERS.get(settings.agent), "fixes", None)
    return replaced(settings, fixes(settings)) if fixes else settings


def _check_agent(settings: Settings) -> None:
    agent, n = settings.agent, settings["n_step"]
    if agent not in agents_for(settings.kind):
        raise GridplayError(
            f"{agent} is only for {LEARNERS[agent].only_for}; choose another agent."
        )
    if settings.uses_network:
        FIELDS["n_step"].parse(n, "network")
    if agent == "sarsa" and n > 1 and settings["trace_decay"]:
        raise GridplayError("SARSA looks back by n-step or by traces; set n to 1, or λ to 0.")


def replaced(settings: Settings, values: Mapping[str, Any]) -> Settings:
    """The same, unchecked."""
    own = {name: value for name, value in values.items() if name in _RUNS}
    owned = {**settings.owned, **{name: value for name, value in values.items() if name not in own}}
    for name in [name for name in values if name.startswith(PREFIX) and values[name] is None]:
        del owned[name]
    return dataclasses.replace(settings, owned=owned, **own)


def agents_for(kind: str) -> list[str]:
    """Those that suit a kind of world."""
    return [*(name for name, cls in LEARNERS.items() if cls.only_for in ("", kind)), *NETWORKS]


def policies_for(settings: Settings) -> list[str]:
    """Those that suit its agent."""
    if settings.learns in BROUGHT:
        return [BROUGHT[settings.learns]]
    suited = {"", *settings.tags}
    return [name for name, policy in POLICIES.items() if policy.needs in suited]


def differences(old: Settings, new: Settings) -> dict[str, Any]:
    return {
        name: new[name] for name in {**FIELDS, **old.owned, **new.owned} if old[name] != new[name]
    }


def discards_learning(old: Settings, new: Settings) -> bool:
    names = differences(old, new)
    return any(not FIELDS[name].about.live or shapes_network(new, name) for name in names)


def field_meant(name: str, settings: Settings) -> Field:
    """As people say it: `epsilon` is the chosen policy's ε and `alpha` the chosen agent's rate."""
    field = field_named(name)
    if settings.policy == "epsilon-soft" and field.name.startswith("epsilon"):
        return FIELDS[f"soft_{field.name}"]
    if settings.uses_network and field.name == "alpha":
        return FIELDS["learning_rate"]
    return field


def check_applies(names: Iterable[str], *candidates: Settings) -> None:
    """Refuse a setting that would be ignored by every one of the candidates."""
    for name in names:
        if name.startswith(("epsilon", "temperature")) and any(s.policy_file for s in candidates):
            continue  # a user's `choose` may ask for both
        if not any(field_meant(name, settings).applies(settings) for settings in candidates):
            field, used = field_named(name), candidates[0]
            if not used.tags.isdisjoint(field.about.unless):
                raise GridplayError(
                    f"{field.flag[2:].removesuffix('-file')} does nothing for {used.agent} on "
                    f"{used.world} with these settings; leave it out."
                )
            raise GridplayError(
                f"{field.flag[2:]} is only for {field.scope}, so it does nothing for {used.agent} "
                f"with {used.policy} on {used.world}; leave it out or change those."
            )
