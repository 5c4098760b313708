"""Figure 4.1 from its lesson file to a slide, and the Solve screen's longest waits."""

from functools import partial

from gridplay.app import exports
from gridplay.app.views.catalog import view_of
from gridplay.app.views.sweeps import draw_titled_boards
from gridplay.session import sweeper
from gridplay.session.sweep_messages import SweepWish
from gridplay.teaching.lessons import read_lesson, shipped_lessons
from gridplay.worlds.catalog import make_world, settings_for
from tests.benchmarks.measure import open_floor, row, seconds


def figure():
    (path,) = (path for path in shipped_lessons() if path.stem.endswith("dynamic-programming"))
    setup = read_lesson(path).pages[0].setup
    view = view_of(setup.settings)
    courses = sweeper.courses_of(view.world, None, None)
    sweeps = sweeper.view_of(*courses, SweepWish(setup.solve, figure=setup.sweeps))
    draw = partial(draw_titled_boards, view=view, sweeps=sweeps)
    return exports.picture_of(draw, exports.SLIDE, 2)


def main():
    row("Figure 4.1, swept and drawn at 1920x1080", f"{seconds(figure):.2f} s")
    for label, settings in ("cliff", settings_for("cliff")), ("100x100 map", open_floor(100)):
        took = seconds(sweeper.courses_of, make_world(settings), None, None)
        row(f"Every sweep of the three methods, {label}", f"{took:.2f} s")


if __name__ == "__main__":
    main()
