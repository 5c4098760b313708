"""What the commands do on the Solve screen."""

from functools import partial
from pathlib import Path

import numpy as np

from gridplay.app import documents
from gridplay.app.dialogs.files import choose_file
from gridplay.app.model import Model
from gridplay.app.views.sweep_board import can_draw
from gridplay.app.views.sweeps import draw_errors, draw_titled_boards
from gridplay.errors import GridplayError
from gridplay.files.atomic import atomic_write
from gridplay.files.runs.records import write_csv
from gridplay.files.saving import FORMATS
from gridplay.files.tables.exports import WRITERS, Export
from gridplay.session.sweep_messages import SweepsView


def sweeps_shown(model: Model) -> SweepsView | None:
    """The worker's sweeps, if they are of the world on screen."""
    sweeps = model.snapshot and model.snapshot.sweeps
    if not (sweeps and can_draw(model.view)):
        return None
    then, now = sweeps.settings, model.view.world.settings
    fits = (then.world, then.source, len(sweeps.frames[0].q)) == (
        now.world,
        now.source,
        model.view.world.rows,
    )
    return sweeps if fits else None


def run_or_pause(model: Model) -> None:
    model.sweeping.run_or_pause(model.speed, sweeps_shown(model))
    _begin(model)


def step(by: int, model: Model) -> None:
    model.sweeping.step(by, sweeps_shown(model))
    _begin(model)


def reset(model: Model) -> None:
    model.sweeping.start_again(figure=())


def _begin(model: Model) -> None:
    if model.lesson:
        model.lesson.begun = True


def carry_on(model: Model) -> bool:
    """A clicker's next move. False if there is no more that it can do."""
    sweeps = sweeps_shown(model)
    if sweeps and sweeps.sweeps == sweeps.last:
        return False
    if model.sweeping.running:
        model.set_speed("max")
    else:
        run_or_pause(model)
    return can_draw(model.view)


def _to_save(model: Model) -> tuple[SweepsView, str]:
    if not (sweeps := sweeps_shown(model)):
        raise GridplayError("There are no sweeps to save; choose a map or the rooms first.")
    return sweeps, f"{Path(sweeps.settings.world).stem}-{sweeps.wish.method}"


def save_table(model: Model) -> None:
    """Q by the last values on screen."""
    (sweeps, stem), world = _to_save(model), model.view.world
    frame = sweeps.frames[-1]
    legal = True if world.legal is None else world.legal
    if not (np.isfinite(frame.values).all() and (np.isfinite(frame.q) | ~np.array(legal)).all()):
        raise GridplayError("Some of these values are not finite; set γ below 1, or pick a sweep.")
    export = Export(np.where(legal, frame.q, -np.inf), world, sweeps.settings, 0)

    def write(path: Path) -> None:
        with atomic_write(path) as file:
            WRITERS[path.suffix.lower()](file, export)
        model.say(f"Saved {path}")

    formats = {suffix: FORMATS[suffix] for suffix in WRITERS if suffix != ".pkl"}
    choose_file(model, "Save these values as a Q-table", formats, write, f"{stem}.npy")


def save_errors(model: Model) -> None:
    sweeps, stem = _to_save(model)
    rows = [
        (method, sweep, *(float(x) if np.isfinite(x) else "" for x in pair))
        for method, errors in sweeps.errors.items()
        for sweep, pair in enumerate(zip(sweeps.changes[method], errors, strict=True))
    ]

    def write(path: Path) -> None:
        write_csv(path, ("method", "sweep", "largest_change", "largest_error"), rows)
        model.say(f"Saved {path}")

    title = "Save each sweep's change and error"
    choose_file(model, title, {".csv": title}, write, f"{stem}-errors.csv")


def save_boards(model: Model) -> None:
    draw = partial(draw_titled_boards, view=model.view, sweeps=_to_save(model)[0])
    documents.save_drawing(model, draw, "sweeps", svg=True)


def save_chart(model: Model) -> None:
    documents.save_drawing(
        model, partial(draw_errors, sweeps=_to_save(model)[0]), "errors", svg=True
    )
