"""The settings, with the rare ones folded away."""

from collections.abc import Collection, Sequence

import numpy as np
from pygame import FRect

from gridplay.agents.schedules import level_at, rate_at, schedule_of
from gridplay.app.commands import COMMANDS
from gridplay.app.kit.layout import cut_top, inset
from gridplay.app.kit.ui import Ui
from gridplay.app.kit.widgets import Option, dropdown, fold, heading, note, segmented
from gridplay.app.model import Model
from gridplay.app.panels.fields import draw_field, options_of
from gridplay.app.views import numbers
from gridplay.app.views.words import MEANINGS, name_of
from gridplay.own.registry import title_of
from gridplay.settings import FIELDS, Field, Settings
from gridplay.settings.fields import agents_for, policies_for
from gridplay.settings.network import NETWORKS
from gridplay.settings.owners import PARAMETER
from gridplay.settings.presets import usual_agent

FOLDS = {"rules": "Rewards and rules", "network": "Network", "more": "More settings"}
CODE = ("template", "code")
# A network does not use these to learn, so they are not worth starting afresh for.
BINS = ("bins", "velocity_bins", "binning")
# The parts of a schedule that each of its shapes uses.
USED = {
    "constant": ("schedule",),
    "linear": ("schedule", "end", "from", "until"),
    "exponential": ("schedule", "end", "from", "decay"),
}


def draw_settings(
    ui: Ui,
    model: Model,
    column: FRect,
    without: Collection[str] = (),
    arms: Sequence[Settings] = (),
) -> None:
    """`without` are the settings that a comparison varies, and `arms` what that leads to."""
    canvas, settings = ui.canvas, model.panel_settings

    def group(name: str) -> list[Field]:
        hidden = (*without, *(BINS if settings.uses_network else ()))
        fields = (f for f in FIELDS.values() if f.about.group == name and f.name not in hidden)
        ordered = sorted(fields, key=lambda f: f.name not in ("agent", "alpha", "learning_rate"))
        own = name == "schedule" or (name == "policy" and settings.learns != "q")
        users = [settings] if own else arms or [settings]
        return [f for f in ordered if any(map(f.applies, users))]

    for name, title in (("agent", "Agent"), ("policy", "Action selection"), ("world", "World")):
        fields = sorted(group(name), key=lambda f: f.name != name)
        if fields:
            heading(canvas, column, title)
        for field in fields:
            draw_setting(ui, model, column, field, labelled=not field.choices)
        if (
            name == "policy"
            and settings.policy in PARAMETER
            and fold(ui, column, "Schedule", model.folds)
        ):
            shape = settings[PARAMETER[settings.policy] + "_schedule"]
            for field in group("schedule"):
                if field.name.endswith(USED[shape]):
                    draw_setting(ui, model, column, field, labelled=not field.choices)
    for name, title in FOLDS.items():
        if group(name) and fold(ui, column, title, model.folds):
            for field in group(name):
                draw_setting(ui, model, column, field)


def draw_setting(
    ui: Ui, model: Model, column: FRect, field: Field, labelled: bool = True, brief: bool = False
) -> None:
    """A `brief` control is a single row."""
    settings, name = model.panel_settings, field.name
    if name == "policy" and not field.applies(settings):  # the agent was changed in this frame
        return
    if brief and name in ("agent", "policy"):
        choices = policies_for(settings) if name == "policy" else agents_for(settings.kind)
        row, pick = cut_top(column, 30), lambda new: model.change({name: new})
        dropdown(ui, row, name, options_of(choices), settings[name], pick, field.about.help)
    elif name == "agent":
        _draw_agent(ui, model, column, settings)
    elif name == "policy":
        _draw_policy(ui, model, column, settings)
    else:
        scheduled = name == PARAMETER.get(settings.policy)
        episode = model.snapshot.episodes if model.snapshot and model.screen != "compare" else 0
        if model.snapshot and model.snapshot.viewing is not None and model.screen != "compare":
            settings, episode = model.snapshot.scene.settings, model.snapshot.viewing
        value = settings[name]
        if scheduled and value != (level := level_at(schedule_of(settings), episode)):
            value = float(f"{level:.3g}")
        put, label = (lambda new: model.change({name: new})), None if labelled else ""
        label = "Starting V" if name == "initial_q" and settings.learns != "q" else label
        draw_field(ui, model, column, field, value, put, label)
        if brief:
            return
        if name == "learning_rate" and (rate := rate_at(settings, episode)) < value * 0.99:
            note(ui.canvas, column, f"By now it has decayed to {rate:.2g}.")
        if scheduled and settings[f"{name}_schedule"] != "constant":
            _draw_schedule(ui, cut_top(column, 38, 2), settings, episode)


def _draw_agent(ui: Ui, model: Model, column: FRect, settings: Settings) -> None:
    def pick(agent: str) -> None:
        model.change({"agent": agent})

    def pick_family(agent: str) -> None:
        if (agent in NETWORKS) != settings.uses_network:
            pick(agent if agent in NETWORKS else usual_agent(settings.world))

    network, afresh = settings.uses_network, " Switching starts afresh, which can be undone."
    families = [
        Option(
            "q",
            "Q-table" if settings.learns == "q" else "Table",
            "One number for each state and action." + afresh,
        ),
        Option("dqn", "DQN", MEANINGS["dqn"] + afresh),
    ]
    segmented(
        ui, cut_top(column, 30, 6), "family", families, "dqn" if network else "q", pick_family
    )
    options = options_of([a for a in agents_for(settings.kind) if (a in NETWORKS) == network])
    options += [Option(COMMANDS[n], f"{COMMANDS[n].label}…", COMMANDS[n].help) for n in CODE]
    own = title_of(settings.agent_file or settings.network_file)
    dropdown(
        ui,
        cut_top(column, 28, 6),
        "agent",
        options,
        own or settings.agent,
        lambda value: pick(value) if isinstance(value, str) else value.do(model),
        "Your own code." if own else MEANINGS[settings.agent],
        own,
    )


def _draw_policy(ui: Ui, model: Model, column: FRect, settings: Settings) -> None:
    def pick(policy: str) -> None:
        model.change({"policy": policy})

    policies, help = policies_for(settings), FIELDS["policy"].about.help
    own = title_of(settings.policy_file)
    chosen, others = own or settings.policy, options_of(policies[3:])
    segmented(ui, cut_top(column, 30, 4), "policy", options_of(policies[:3]), chosen, pick, help)
    segmented(ui, cut_top(column, 26, 6), "other policy", others, chosen, pick, help)
    meaning = f"{own} chooses. Pick one of these to use ours." if own else MEANINGS.get(chosen)
    note(ui.canvas, column, meaning or name_of(chosen))


def _draw_schedule(ui: Ui, rect: FRect, settings: Settings, episode: int) -> None:
    canvas, theme, schedule = ui.canvas, ui.canvas.theme, schedule_of(settings)
    canvas.box(rect, theme.background, radius=6)
    planned = max(settings.episodes, episode)
    episodes = np.append(np.linspace(min(schedule.first, episode), planned, 40), episode)
    levels = np.array([level_at(schedule, round(e)) for e in episodes])
    area = inset(rect, 36, 8)
    points = np.stack(
        [
            area.left + episodes / planned * area.width,
            area.bottom - levels / (levels.max() or 1) * area.height,
        ],
        axis=1,
    )
    canvas.line(points[:-1], theme.accent)
    canvas.shapes("dot", points[-1], 9, theme.gold)
    canvas.text(
        numbers.plain(float(f"{levels[0]:.2g}")),
        (rect.left + 4, points[0, 1]),
        11,
        theme.muted,
        width=24,
    )
    canvas.text(
        numbers.plain(float(f"{levels[-2]:.2g}")),
        (area.right + 7, points[-2, 1]),
        11,
        theme.muted,
        width=27,
    )
    ui.hint(rect, f"The schedule over {planned:,} episodes. The dot is now.")
