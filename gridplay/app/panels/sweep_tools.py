"""The Solve screen's controls, and its line about where the sweeps stand."""

from pygame import FRect

from gridplay.app.kit.layout import cut_left, cut_right, cut_top
from gridplay.app.kit.slider import Scale, slider
from gridplay.app.kit.ui import Ui
from gridplay.app.kit.widgets import Option, button, heading, note, segmented
from gridplay.app.model import Model
from gridplay.app.panels.buttons import command_button
from gridplay.app.panels.settings import draw_setting
from gridplay.app.sweeping import FIGURE
from gridplay.app.views import numbers
from gridplay.app.views.sweeps import NAMES, count_of, size_of, title_of
from gridplay.session.sweep_messages import Frame, SweepsView
from gridplay.settings import FIELDS
from gridplay.solving.sweeping import THETA

TIPS = {
    "policy-evaluation": "Sweep until the values of a fixed policy settle.",
    "policy-iteration": "Evaluate the policy, make it greedy, and repeat until it is stable.",
    "value-iteration": "Take the best action's value in every sweep.",
    "all": "The three methods side by side, after as many sweeps.",
}
POLICIES = [
    Option(False, "Random", "Every action has the same chance."),
    Option(
        True, "The agent's", "The greedy policy of the run that is in Train, or of an opened file."
    ),
]
PATIENCE = [
    *(Option(n, str(n), f"Improve the policy after {count_of(n, 'sweep')}.") for n in (1, 3, 10)),
    Option(None, "Settled", "Improve the policy once its values have settled."),
]


def draw_sweep_settings(ui: Ui, model: Model, column: FRect) -> None:
    canvas, sweeping, wish = ui.canvas, model.sweeping, model.sweeping.wish

    def choice(label: str, name: str, options: list[Option]) -> None:
        canvas.label(cut_top(column, 22, 2), label)
        row, now = cut_top(column, 30, 8), getattr(wish, name)
        segmented(
            ui, row, name, options, now, lambda new: sweeping.start_again(**{name: new}), label
        )

    heading(canvas, column, "Dynamic programming")
    note(canvas, column, "Nothing is played. The values come from the world's own rules.")
    for name in ("gamma", "slip"):
        if FIELDS[name].applies(model.settings):
            draw_setting(ui, model, column, FIELDS[name])
    if wish.method != "value-iteration":
        fixed = wish.method == "policy-evaluation"
        choice("The policy" if fixed else "The first policy", "of_agent", POLICIES)
    if wish.method in ("policy-iteration", "all"):
        choice("Sweeps before each improvement", "patience", PATIENCE)
    cut_top(column, 6)
    for name, label in (
        ("save as", "Save as a Q-table…"),
        ("world picture", "Picture of the boards…"),
        ("chart picture", "Picture of the chart…"),
    ):
        command_button(ui, model, cut_top(column, 28, 6), name, label)


def draw_head(ui: Ui, model: Model, row: FRect) -> None:
    sweeping, wish = model.sweeping, model.sweeping.wish
    if wish.method != "all":
        tip = "One sweep at a time, or several at once as in Sutton and Barto's figure 4.1."
        options = [Option(False, "Sweeps", tip), Option(True, "Figure", tip)]
        place, shown = cut_right(row, 136, 8), bool(wish.figure)
        segmented(ui, place, "layout", options, shown, lambda on: sweeping.show_figure(FIGURE * on))

    def pick(method: str) -> None:
        sweeping.pinned = None
        sweeping.start_again(method=method, figure=wish.figure * (method != "all"))

    options = [Option(method, name, TIPS[method]) for method, name in NAMES.items()]
    place = cut_left(row, min(row.width, 500) if row.width > 430 else min(row.width, 170))
    segmented(ui, place, "method", options, wish.method, pick, "Choose the method.")


def draw_timeline(ui: Ui, model: Model, row: FRect, sweeps: SweepsView) -> None:
    at, last = min(model.sweeping.wish.sweeps, sweeps.last), sweeps.last
    command_button(
        ui, model, cut_left(row, 30, 4), "sweep back", icon="arrow", angle=180, enabled=at > 0
    )
    command_button(ui, model, cut_left(row, 30, 10), "sweep on", icon="arrow", enabled=at < last)
    if button(ui, cut_right(row, 50, 10), "End", "Jump to the last sweep.", enabled=at < last):
        model.sweeping.go_to(last)
    scale = Scale(0, max(last, 1), whole=True, log=last > 30)
    shown, apply = slider(ui, row, "sweep", at, scale, "Go to any sweep.")
    if apply:
        model.sweeping.go_to(int(shown))


def draw_status(ui: Ui, column: FRect, sweeps: SweepsView) -> None:
    """Two lines, always, so that the boards hold still."""
    canvas, theme, frame = ui.canvas, ui.canvas.theme, sweeps.frames[0]
    row = cut_top(column, 20)
    if sweeps.wish.figure:
        canvas.label(row, title_of(sweeps), 14, face="bold")
    else:
        title = canvas.label(row, f"Sweep {sweeps.sweeps:,}", 16, theme.accent, "bold")
        cut_left(row, title.width, 12)
        parts = [f"largest change Δ = {size_of(frame.change)}"] if frame.sweeps else []
        parts += [count_of(frame.improvements, "improvement")] * (
            frame.method == "policy-iteration"
        )
        if len(sweeps.frames) == 1:
            canvas.label(row, " · ".join(parts), 14)
    if sweeps.no_answer:
        note(canvas, column, sweeps.no_answer, 13, theme.warn)
    elif not sweeps.wish.figure and len(sweeps.frames) == 1:
        ink = (
            theme.good
            if frame.settled
            else theme.warn
            if frame.at_end or frame.improving
            else theme.muted
        )
        canvas.label(cut_top(column, 18, 2), _standing(frame), 13, ink)


def _standing(frame: Frame) -> str:
    if frame.improving:
        states = count_of(int(frame.improvable.sum()), "state")
        return f"Next the policy is made greedy, which improves it in {states}."
    if frame.settled:
        stable = ", and the policy is stable" * (frame.method == "policy-iteration")
        return f"Done: Δ is under θ = {numbers.plain(THETA)}{stable}."
    if frame.at_end:
        return "Still changing, but no more sweeps are kept. Lower γ."
    return "Every value starts at 0. N makes one sweep." if not frame.sweeps else ""
