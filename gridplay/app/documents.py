"""Opening, saving and exporting from the window."""

import contextlib
import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Literal

from pygame import FRect

from gridplay.app import coding
from gridplay.app.dialogs.files import choose_file
from gridplay.app.dialogs.frame import question
from gridplay.app.dialogs.legend import LegendDialog
from gridplay.app.figure_files import ask_to_export, plotted_in, titled_figure
from gridplay.app.kit.canvas import Canvas
from gridplay.app.kit.widgets import Option
from gridplay.app.model import Model
from gridplay.app.teaching import begin_lesson, save_page
from gridplay.app.views.chart import draw_titled_chart, draw_titled_probe
from gridplay.app.views.race import draw_race_chart
from gridplay.errors import GridplayError
from gridplay.files.atomic import atomic_write
from gridplay.files.kinds import WORLD_SUFFIXES
from gridplay.files.maps.legend import OpenQuestion
from gridplay.files.maps.map_editing import with_settings
from gridplay.files.opening import kind_of
from gridplay.files.runs.records import write_csv
from gridplay.files.saving import FORMATS
from gridplay.folders import data_folder
from gridplay.session.documents import Documents
from gridplay.session.session import Session
from gridplay.settings import Settings, changed
from gridplay.settings.fields import agents_for
from gridplay.settings.own import FILES, files_of
from gridplay.settings.presets import usual_agent
from gridplay.training.command import command_for, is_built_in
from gridplay.training.figure_command import figure_command
from gridplay.worlds.catalog import SUFFIXES, describe, settings_for
from gridplay.worlds.env_source import asked_path

NETWORKS = (".pth", ".zip", ".ckpt", ".tar", ".cleanrl_model")
OPENED = (*FORMATS, *NETWORKS, *WORLD_SUFFIXES, ".tsv", ".txt", ".py", ".lesson")


def open_path(model: Model, path: Path, answer: Mapping[str, object] | None = None) -> None:
    path, kind = path.absolute(), kind_of(path)
    if kind in ("run", "table"):
        model.link.send(Documents.open_file, path)
        return
    if path.suffix.lower() == ".py":
        _offer_to_run(model, path)
        return
    if kind == "lesson":
        begin_lesson(model, path)
    else:
        try:
            open_world(model, str(path), None, answer)
        except OpenQuestion as doubt:
            model.dialog = LegendDialog(doubt, lambda answer: open_path(model, path, answer))
            return
    model.preferences.remember(path)


def _offer_to_run(model: Model, path: Path) -> None:
    def run() -> None:
        if is_agent:
            coding.use(model, path)
        else:
            open_world(model, str(path))
            model.preferences.remember(path)

    is_agent = coding.holds_an_agent(path)
    text = "It is a program, and can do whatever you can. Run it only if you trust its author."
    model.dialog = question(f"Run {path.name}?", text, [Option(run, "Run it", "Run this file.")])


def open_world(
    model: Model, name: str, preset: str | None = None, answer: Mapping[str, object] | None = None
) -> None:
    now = model.settings
    settings = settings_for(name, answer, preset)
    # An agent that the user chose comes along, unless the new world has one of its own.
    chosen = now.agent != usual_agent(now.world) and now.agent in agents_for(settings.kind)
    if files_of(now) or (chosen and settings.agent == "q"):
        settings = settings_for(name, {"agent": now.agent, **(answer or {})}, preset)
    if files_of(now):  # the user's code comes along
        settings = changed(settings, {name: now[name] for name in ("policy", *FILES.values())})
    model.link.send(Session.allow, name)
    if not (model.snapshot and model.snapshot.absent and model.settings.world == settings.world):
        model.start(settings)
    model.lesson = None
    if model.screen == "lessons":
        model.show("train")


def _save_to(
    model: Model,
    title: str,
    suffix: str,
    what: str,
    accept: Callable[[Path], object],
    adds: bool = False,
) -> None:
    choose_file(model, title, {suffix: title}, accept, f"{_stem(model)}-{what}{suffix}", adds)


def _stem(model: Model) -> str:
    return Path(model.settings.world.replace(":", "-")).stem or "run"


def ask_to_open(model: Model) -> None:
    choose_file(
        model,
        "Open a run, Q-table, network, map or lesson",
        dict.fromkeys(OPENED, ""),
        lambda p: open_path(model, p),
    )


def save(model: Model) -> None:
    """Save to the run's own file, or ask for one."""
    snapshot = model.snapshot
    if (
        model.screen != "race"
        and snapshot
        and snapshot.file
        and snapshot.viewing is None
        and model.link.settled
    ):
        model.link.send(Documents.save, snapshot.file)
    else:
        ask_to_save(model)


def ask_to_save(model: Model, checkpoint: int | None = None) -> None:
    """Save what is on screen: the run, or the checkpoint that it is rewound to."""
    _refuse_race(model)
    if snapshot := model.snapshot:
        episode = snapshot.viewing if checkpoint is None else checkpoint
        title = "Save the run" + ("" if episode is None else f" as it was at episode {episode:,}")
        name = _stem(model) + ("" if episode is None else f"-{episode}") + ".gridplay"
        formats = {suffix: FORMATS[suffix] for suffix in snapshot.formats}
        choose_file(
            model, title, formats, lambda path: model.link.send(Documents.save, path, episode), name
        )


def save_map(model: Model) -> None:
    def write(path: Path) -> None:
        with atomic_write(path) as file:
            file.write(with_settings(model.settings.source, model.settings).encode())
        model.preferences.remember(path)
        model.say(f"Saved {path}")

    _save_to(model, "Save the map", ".map", "edited", write)


def world_file(model: Model, settings: Settings) -> Path | None:
    """A file that holds this very map or matrix: one of the user's, or else a copy made now."""
    if not settings.source or is_built_in(settings):
        return asked_path(settings.world)
    for name in model.preferences.recent:
        with contextlib.suppress(GridplayError):
            if kind_of(Path(name)) == "world" and describe(name).get("source") == settings.source:
                return Path(name)
    text = settings.source.encode()
    name = re.sub(r"\W+", "-", _stem(model))[:40] + "-" + hashlib.sha256(text).hexdigest()[:8]
    path = (data_folder() / "maps" / (name + SUFFIXES[settings.kind])).absolute()
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(path) as file:
        file.write(text)
    return path


def save_lesson_page(model: Model) -> None:
    _save_to(
        model,
        "Add this set-up to a lesson",
        ".lesson",
        "lesson",
        lambda p: save_page(model, p),
        adds=True,
    )


def command_of(model: Model) -> str:
    """The command line that does what the screen shows."""
    settings = model.settings_afresh
    if model.screen == "compare":
        return figure_command(settings, titled_figure(model), world_file(model, settings))
    return command_for(settings, world_file(model, settings))


def _refuse_race(model: Model) -> None:
    if model.screen == "race":
        raise GridplayError(
            "A race is not saved; under Races, keep one of its agents and save that."
        )


def save_numbers(model: Model) -> None:
    _refuse_race(model)
    if model.screen != "compare":
        _save_to(
            model,
            "Save every episode's return",
            ".csv",
            "history",
            lambda p: model.link.send(Documents.save_history, p),
        )
        return
    header, rows = plotted_in(model).rows()

    def write(path: Path) -> None:
        write_csv(path, header, rows)
        model.say(f"Saved {path}")

    _save_to(model, "Save the comparison", ".csv", "comparison", write)


def save_movie(model: Model, of: Literal["learning", "episode"]) -> None:
    _refuse_race(model)
    _save_to(
        model, "Save a movie", ".gif", of, lambda path: model.link.send(Documents.film, path, of)
    )


def save_picture(model: Model, of: Literal["world", "chart"]) -> None:
    # Imported here so that the first frame does not wait for Pillow.
    from gridplay.app import exports

    snapshot, view, look = model.snapshot, model.view, replace(model.look, progress=1)
    if snapshot is None:
        return
    if model.screen == "compare":
        plotted = plotted_in(model)
        with contextlib.suppress(GridplayError):  # the picture is worth having without it
            plotted = plotted._replace(command=command_of(model))
        ask_to_export(model, plotted, _stem(model))
        return

    def draw(canvas: Canvas, rect: FRect) -> None:
        if snapshot.race:
            draw_race_chart(canvas, rect, snapshot.race.lanes)
        elif of == "world":
            exports.draw_titled_world(canvas, rect, view, snapshot.scene, look)
        elif snapshot.probe:
            draw_titled_probe(
                canvas, rect, snapshot.probe, snapshot.chart.planned, view.world.actions
            )
        else:
            draw_titled_chart(canvas, rect, snapshot.chart)

    save_drawing(model, draw, of)


def save_drawing(
    model: Model, draw: Callable[[Canvas, FRect], object], what: str, svg: bool = False
) -> None:
    from gridplay.app import exports

    def write(path: Path) -> None:
        if exports.is_svg(path):
            exports.write_svg(draw, path, theme=model.preferences.theme)
            model.say(f"Saved {path}")
            return
        picture = exports.picture_of(draw, exports.SLIDE, 2, model.preferences.theme)
        model.jobs.start(
            "", lambda: exports.write_png(picture, path), lambda _: model.say(f"Saved {path}")
        )

    formats = {".png": "A picture"} | ({".svg": "A drawing"} if svg else {})
    choose_file(model, "Save a picture", formats, write, f"{_stem(model)}-{what}.png")
