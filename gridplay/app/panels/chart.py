"""The chart along the bottom, with the timeline of checkpoints under it."""

import pygame
from pygame import FRect

from gridplay.app import documents
from gridplay.app.kit.layout import columns, cut_bottom, cut_left, cut_right, cut_top
from gridplay.app.kit.ui import Ui
from gridplay.app.kit.widgets import Option, button, card, dropdown, note
from gridplay.app.model import Model
from gridplay.app.panels.buttons import command_button
from gridplay.app.views import numbers
from gridplay.app.views.chart import TITLES, draw_chart, draw_titled_probe, summary
from gridplay.app.views.plot import Plot
from gridplay.app.views.words import QUANTITIES
from gridplay.session.messages import Snapshot
from gridplay.session.session import Session

WINDOWS = (1, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)
TIPS = {"measure": "What to chart.", "window": "How many episodes each point of the curve covers."}


def draw_chart_panel(ui: Ui, model: Model, rect: FRect, snapshot: Snapshot) -> None:
    canvas, chart = ui.canvas, snapshot.chart
    inside = card(canvas, rect)
    timeline = cut_bottom(inside, 18)
    if snapshot.probe and model.request.probe is not None:
        close = FRect(inside.right - 60, inside.top, 60, 24)
        if button(ui, close, "Close", "Back to the learning curve."):
            model.ask(probe=None)
        plot = draw_titled_probe(
            canvas,
            inside,
            snapshot.probe,
            chart.planned,
            model.view.world.actions,
            QUANTITIES[snapshot.settings.learns],
        )
    else:
        _draw_header(ui, model, inside, snapshot)
        plot = draw_chart(canvas, inside, chart)
        for mark in chart.marks:
            ui.hint(
                FRect(plot.at(mark.episode, 0)[0] - 4, plot.area.top, 8, plot.area.height),
                mark.text,
            )
    stops = sorted({*(episode for episode, _ in snapshot.checkpoints), snapshot.episodes})
    draw_timeline(ui, model, timeline, plot, stops, snapshot.viewing)
    if snapshot.best is not None:
        canvas.shape(
            "star", (plot.at(snapshot.best, 0)[0], timeline.centery), 17, canvas.theme.gold
        )


def _draw_header(ui: Ui, model: Model, inside: FRect, snapshot: Snapshot) -> None:
    canvas, chart, row = ui.canvas, snapshot.chart, cut_top(inside, 26)
    if model.presenting:
        cut_left(row, canvas.text(TITLES[chart.measure], row.midleft, 15, face="bold").width, 14)
    else:
        measures = [
            Option(m, title, f"Chart the {m}.")
            for m, title in TITLES.items()
            if m in model.measures
        ]
        _asked_by_menu(ui, model, cut_left(row, 158, 6), "measure", measures, chart.measure)
        if chart.measure in ("return", "steps") and (model.tuning or chart.window):
            windows = [
                Option(None, "smooth", "Average over the last third of the episodes so far.")
            ]
            windows += [
                Option(
                    w, f"mean of {w:,}", f"Average over {w:,} episodes, with the worst and best."
                )
                for w in WINDOWS
            ]
            _asked_by_menu(ui, model, cut_left(row, 124, 12), "window", windows, chart.window)
    if model.presenting and snapshot.best is not None:
        command_button(ui, model, cut_right(row, 100).inflate(0, -4), "best")
    if not model.presenting:
        if row.width < 340:
            row = cut_top(inside, 22)
        canvas.label(row, summary(canvas, chart, snapshot.episodes, row.width), anchor="midright")
    cut_top(inside, 8)


def _asked_by_menu(
    ui: Ui, model: Model, rect: FRect, wish: str, options: list[Option], now: object
) -> None:
    dropdown(ui, rect, wish, options, now, lambda value: model.ask(**{wish: value}), TIPS[wish])


def draw_timeline(
    ui: Ui, model: Model, row: FRect, plot: Plot, stops: list[int], viewing: int | None
) -> None:
    """`stops` are the episodes that can be shown. The last is the present."""
    canvas, theme = ui.canvas, ui.canvas.theme
    canvas.text("rewind", (plot.area.right + 14, row.centery), 12, theme.muted)
    track = FRect(plot.area.left, row.centery - 1.5, plot.area.width, 3)
    now = stops[-1] if viewing is None else viewing

    def place(episode: int) -> tuple[float, float]:
        return plot.at(episode, 0)[0], row.centery

    tip = "Drag to see what the agent knew earlier. A star marks a better agent than the latest."
    touch, wanted = ui.touch("timeline", track.inflate(16, 19), tip), now
    if touch.held:
        wanted = min(stops, key=lambda episode: abs(place(episode)[0] - ui.mouse[0]))
    elif touch.focused and (key := ui.take_key(pygame.K_LEFT, pygame.K_RIGHT)) and now in stops:
        wanted = stops[
            min(max(stops.index(now) + (1 if key == pygame.K_RIGHT else -1), 0), len(stops) - 1)
        ]
    if wanted != now and (model.link.settled or not touch.held or touch.released):
        model.link.send(Session.rewind, None if wanted == stops[-1] else wanted)
    canvas.box(track, theme.line, radius=1.5)
    canvas.shapes("dot", [place(episode) for episode in stops], 4, theme.muted)
    if viewing is not None:
        canvas.line(
            [(place(now)[0], plot.area.top), (place(now)[0], plot.area.bottom)], theme.accent, 1.5
        )
    canvas.shape("dot", place(now), 15, theme.accent)
    canvas.shape("dot", place(now), 9, theme.card)


def draw_best_buttons(ui: Ui, model: Model, column: FRect, snapshot: Snapshot) -> None:
    """Offered when an earlier checkpoint is clearly better than the latest, on fresh episodes."""
    best, score = snapshot.best, snapshot.best_score
    if best is None or score is None:
        return
    text = (
        f"The best was {numbers.with_margin(score)}{numbers.in_steps(score)}, at episode {best:,}."
    )
    note(ui.canvas, column, text)
    restore, save = columns(cut_top(column, 30, 8), 2, 6)
    command_button(ui, model, restore, "best")
    if button(ui, save, "Save best…", "Save the run as it was at its best checkpoint."):
        documents.ask_to_save(model, best)
