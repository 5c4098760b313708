"""Opening a network: choosing its world, and saying what its file left to be assumed."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from gridplay.errors import GridplayError
from gridplay.files.limits import DAMAGED, Unreadable
from gridplay.files.networks import evidence
from gridplay.files.networks.candidates import SLIPPERY, Described, usual_worlds, variations
from gridplay.files.networks.inputs import FORMS, forms_for, weights_for
from gridplay.files.networks.layers import Layers, layers_in
from gridplay.files.networks.torch_file import TorchFile, read_torch_file
from gridplay.files.tables.notes import OF_THE_NETWORK, noted_settings, noted_world
from gridplay.files.tables.readings import Ambiguous, Assumption, Opened, Reading, described
from gridplay.settings import FIELDS, Settings, changed
from gridplay.settings.network import ACTIVATION_NAMES
from gridplay.settings.presets import as_asked
from gridplay.training.run import Run
from gridplay.worlds.base import World
from gridplay.worlds.catalog import defaults, make_world

# One reading is clearly the better if its Bellman error is under this share of the other's.
CLEARLY = 0.6
# The defaults are for learning from nothing, and would wreck what a network knows.
GENTLE = {"learning_rate": 1e-4, "epsilon": 0.05, "epsilon_end": 0.01}
USUAL_GAMMA = 0.99


@dataclass(frozen=True)
class Guess:
    """One way to read a network."""

    file: TorchFile
    layers: Layers
    described: Described
    asked: Mapping[str, Any]
    found: Mapping[str, Any] = field(default_factory=dict)  # what `asked` may overrule
    given_form: str | None = None
    tried_form: str = ""  # picked in the window, where it can be changed again

    @cached_property
    def settings(self) -> Settings:
        agent = self.asked.get("agent", self.found.get("agent", "dqn"))
        usual = defaults(self.described, agent)
        if not usual.uses_network:
            raise Unreadable("a table cannot start from a network; convert it to .npy first")
        ours = {name: min(usual[name], most) for name, most in GENTLE.items()}
        ours |= {"gamma": USUAL_GAMMA, "scale_inputs": False, "widths": self.layers.widths}
        ours |= {"dueling": "mean" if self.layers.value else "none", "prior_scale": 0}
        ours |= {"pretrained": True}
        return as_asked(changed(usual, {**ours, **self.file.stated, **self.found}), self.asked)

    @cached_property
    def world(self) -> World:
        return make_world(self.settings)

    @property
    def forms(self) -> list[str]:
        """What it can be fed in this world; nothing, if it does not fit."""
        settings, layers = self.settings, self.layers
        heads = settings["heads"] if settings.agent == "bootstrapped-dqn" else 1
        each = len(self.world.actions) + (settings["dueling"] != "none" and not layers.value)
        fits = layers.outputs == heads * each and not self.world.sees_picture
        return forms_for(self.world, layers.inputs) if fits else []

    @property
    def form(self) -> str:
        return self.given_form or (
            self.tried_form if self.tried_form in self.forms else self.forms[0]
        )

    def run(self) -> Run:
        run = Run(self.settings)
        weights = weights_for(self.layers, run.world, self.form)
        if not all(np.isfinite(array).all() for array in weights.values()):
            raise Unreadable(DAMAGED)
        run.agent.restore(run.agent.knowledge() | weights)
        return run

    @cached_property
    def fit(self) -> tuple[float, float]:
        return evidence.fit(self.run())

    @property
    def misfit(self) -> float:
        return self.fit[0]

    def but(self, **found: Any) -> "Guess":
        return replace(self, found={**self.found, **found})

    @property
    def label(self) -> str:
        """Bins mean nothing to a network."""
        sees = ", seen as positions" * (self.settings["sees"] == "positions")
        return self.world.title if self.world.real_time else described(self.world) + sees

    @property
    def flags(self) -> str:
        varied = [n for n in ("size", "sees", "moves", "slip") if n in self.found]
        flags = [f"{FIELDS[n].flag} {FIELDS[n].shown(self.found[n])}" for n in varied]
        flags = [flag.replace(str(SLIPPERY), "0.6667") for flag in flags]
        return " ".join([f"--world {self.described['world']}", *flags])


def open_network(
    path: Path, world: Described | None, asked: Mapping[str, Any], form: str | None
) -> Opened:
    file = read_torch_file(path)
    layers, remark = layers_in(file)
    _check(file, layers, asked, form)
    note = file.note
    own = {name: note[name] for name in OF_THE_NETWORK if name in note}
    if note and (not world or world["world"] == note["world"]):
        found = noted_settings(note) | own
        guesses = [Guess(file, layers, world or noted_world(note), asked, found, form)]
        try:
            _ = replace(guesses[0], asked={}).settings
        except GridplayError as error:
            raise Unreadable(DAMAGED) from error
    else:
        guesses = [
            Guess(file, layers, one, asked, own | variation, form)
            for one in ([world] if world else usual_worlds(layers.inputs))
            for variation in variations(one, layers.inputs, asked)
        ]
    fitting = _fitting(guesses, named=bool(world or note))
    best = _clear_choice(fitting, named=bool(world or note))
    if best is None:
        readings = [
            Reading(g.label, g.flags, partial(_open, g, fitting, remark, False))
            for g in sorted(fitting, key=lambda guess: guess.misfit)
        ]
        text = f"{path.name} is a network with {_counts(layers)}, but does not show its world"
        raise Ambiguous(f"{text}; give {readings[0].flags}, or another --world.", readings)
    return _open(best, fitting, remark, bool(world))


def _check(file: TorchFile, layers: Layers, asked: Mapping[str, Any], form: str | None) -> None:
    if form and form not in FORMS:
        raise Unreadable(f"it is a network, and --as {form} is for a table; leave that out")
    for name in {"widths", "hidden_layers", "hidden_units", "prior_scale"} & asked.keys():
        raise Unreadable(f"its weights fix its layers; leave out {FIELDS[name].flag}")
    if layers.value and FIELDS["dueling"].parse(asked.get("dueling", "mean")) == "none":
        raise Unreadable("it is a dueling network; give --dueling mean or max")
    if (activation := file.stated.get("activation", "relu")) not in ACTIVATION_NAMES:
        known = ", ".join(ACTIVATION_NAMES)
        raise Unreadable(f"its activation is {activation[:30]!r}, and gridplay has only {known}")


def _counts(layers: Layers) -> str:
    sizes = {"input": layers.inputs, "output": layers.outputs}
    return " and ".join(f"{n:,} {word}{'s' * (n != 1)}" for word, n in sizes.items())


def _fitting(guesses: list[Guess], named: bool) -> list[Guess]:
    first, fitting = guesses[0], [guess for guess in guesses if guess.forms]
    if not fitting:
        has, world = f"it has {_counts(first.layers)}", first.world
        if world.sees_picture:
            raise Unreadable("gridplay opens no networks that see pixels; leave out --sees")
        if not named:
            raise Unreadable(
                f"{has}, like no built-in world; name a map, a .py file or gym:ID with --world"
            )
        inputs = world.features(world.observations(np.zeros(1, int))).shape[1]
        raise Unreadable(
            f"{has}, but {world.title} needs {inputs:,} and {len(world.actions)}; "
            "name the world that it was trained on"
        )
    if (form := first.given_form) and not any(form in guess.forms for guess in fitting):
        raise Unreadable(f"it cannot take {FORMS[form]}; give --as {' or '.join(fitting[0].forms)}")
    return [guess for guess in fitting if guess.form in guess.forms]


def _clear_choice(guesses: list[Guess], named: bool) -> Guess | None:
    """By evidence, and never by score. A named world keeps its defaults unless that objects."""
    if not named and all(g.world.discrete and g.form != "one-hot" for g in guesses):
        return None  # a number or two would suit any map
    if len(guesses) == 1:
        return guesses[0]
    best, second, *_ = sorted(guesses, key=lambda guess: guess.misfit)
    if best.misfit < CLEARLY * second.misfit and best.misfit < 1:
        return best
    if not named:
        return None
    usual = defaults(best.described)
    varied = [name for name in ("slip", "moves") if name in best.found]
    return next((g for g in guesses if all(g.settings[n] == usual[n] for n in varied)), best)


def _open(guess: Guess, fitting: list[Guess], remark: str, named: bool) -> Opened:
    def assume(label: str, chosen: str, others: dict[str, Guess], flags: str) -> None:
        answers = {text: partial(_open, g, fitting, remark, named) for text, g in others.items()}
        assumed.append(Assumption(label, chosen, flags, answers))

    assumed: list[Assumption] = []
    settings, layers, file = guess.settings, guess.layers, guess.file
    given = {*guess.asked, *file.stated, *file.note}
    if len(fitting) > 1 or not (named or file.note):
        kept = {name: settings[name] for name in ("activation", "dueling")}
        worlds = {g.label: replace(g.but(**kept), tried_form=guess.form) for g in fitting}
        varied = [FIELDS[name].flag for name in ("slip", "moves") if name in guess.found]
        flags = ", ".join(["--world"] * (not named) + varied)
        assume("World", guess.label, worlds, flags)
    rivals: dict[str, Guess] = {}
    if "activation" not in given and any(layers.hidden):
        others = {text: guess.but(activation=name) for name, text in ACTIVATION_NAMES.items()}
        chosen = ACTIVATION_NAMES[settings["activation"]]
        assume("Activation", chosen, others, "--activation")
        rivals |= {f"{n} (--activation {g.found['activation']})": g for n, g in others.items()}
    if not file.note and not guess.given_form:
        others = {FORMS[form]: replace(guess, tried_form=form) for form in guess.forms}
        assume("Input", FORMS[guess.form], others, "--as")
        rivals |= {f"{words} (--as {g.form})": g for words, g in others.items()}
    if layers.value and "dueling" not in given:
        rules = {f"Q = V + A − {rule} A": guess.but(dueling=rule) for rule in ("mean", "max")}
        chosen = f"Q = V + A − {settings['dueling']} A"
        assume("Dueling", chosen, rules, "--dueling")

    kind = "a network" if settings["dueling"] == "none" else "a dueling network"
    if "activation" in given and any(layers.hidden):
        kind += f" with {ACTIVATION_NAMES[settings['activation']]}"
    hidden = f"hidden layers {layers.widths}" if any(layers.hidden) else "no hidden layer"
    exported = ", as gridplay exported it" * bool(file.note)
    sentences = [f"Read as {kind} ({hidden}) for {guess.label}{exported}.", remark]
    if guess.given_form:
        sentences.append(f"It takes {FORMS[guess.form]}.")
    if not file.note and 1 < len(guess.world.actions) < 10:
        sentences.append(f"Its outputs were taken as {', '.join(guess.world.actions)}.")
    summary = " ".join(filter(None, sentences))
    trained = "gamma" not in given and guess.misfit < CLEARLY
    run = (guess.but(gamma=min(guess.fit[1], USUAL_GAMMA)) if trained else guess).run()
    return Opened(run, summary, tuple(assumed), _doubt(guess, rivals))


def _doubt(guess: Guess, rivals: dict[str, Guess]) -> str:
    lows, bounds = guess.file.lows, guess.world.bounds
    if lows is not None and bounds and lows.shape == bounds[0].shape:
        finite = np.abs(lows) < 1e9
        if not np.allclose(lows[finite], bounds[0][finite], rtol=0.01):
            return "Its file gives other bounds than this world has, so the score may be wrong."
    if not rivals:
        return ""
    best = min(rivals, key=lambda words: rivals[words].misfit)
    if rivals[best].misfit < CLEARLY * min(guess.misfit, 1):
        return f"Its values fit this world far better with {best}, so the score may be wrong."
    if guess.misfit > 1:
        return "Its values fit this world poorly: it is barely trained, or was fed otherwise."
    return ""
