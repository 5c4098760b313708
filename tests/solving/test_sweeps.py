import numpy as np
import pytest

from gridplay.errors import GridplayError
from gridplay.session.sweep_messages import SweepWish
from gridplay.session.sweeper import courses_of, view_of
from gridplay.solving import course
from gridplay.teaching.lessons import add_page, read_lesson
from gridplay.worlds.catalog import make_world, settings_for
from tests.solving.test_policy_evaluation import FIGURE_4_1

# The top two rows of the book's figure 4.1, which it gives to two digits.
BOOK = {
    1: [0, -1, -1, -1, -1, -1, -1, -1],
    2: [0, -1.7, -2, -2, -1.7, -2, -2, -2],
    3: [0, -2.4, -2.9, -3, -2.4, -2.9, -3, -2.9],
    10: [0, -6.1, -8.4, -9, -6.1, -7.7, -8.4, -8.4],
}


def courses(name, patience=None, **asked):
    return courses_of(make_world(settings_for(name, asked)), None, patience)


def test_figure_4_1():
    *frames, limit = view_of(*courses("small-grid"), SweepWish(figure=(*BOOK, None))).frames
    for frame, printed in zip(frames, BOOK.values(), strict=True):
        assert frame.values[:8] == pytest.approx(printed, abs=0.051)
    assert limit.values == pytest.approx(FIGURE_4_1)
    assert [np.array_equal(f.greedy, limit.greedy) for f in frames] == [False, False, True, True]


@pytest.mark.parametrize("name", ["book-grid", "rooms", "maze", "deep-sea"])
@pytest.mark.parametrize("patience", [None, 1])
def test_each_method_reaches_its_exact_values_by_the_sums_that_are_shown(name, patience):
    world, made = courses(name, patience)
    for method, one in made.items():
        assert one.finishes and one.errors[-1] < 0.005
        turns = [k for k in range(one.last.sweeps) if one.after(k + 1).improved_at == k]
        for sweep in {0, 1, min(17, one.last.sweeps - 1), *turns[:3]}:
            for state in np.flatnonzero(world.habitable)[::3]:
                total = view_of(world, made, SweepWish(method, sweep, pointed=(0, state))).sum
                assert total.new == pytest.approx(one.after(sweep + 1).values[state])


def test_values_without_a_limit_are_cut_off_and_explained(monkeypatch):
    monkeypatch.setattr(course, "MOST_SWEEPS", 40)
    view = view_of(*courses("jump-grid", gamma=1), SweepWish("all", 999))
    assert view.sweeps == 40 and "never end" in view.no_answer
    assert not any(frame.settled for frame in view.frames)


def test_a_page_is_written_and_read_back(tmp_path):
    path = tmp_path / "my.lesson"
    lines = "solve: policy-iteration\nsweeps: 0; 4; inf\nimprove after: 2"
    path.write_text(f"# A\nworld: maze\n{lines}\n\nSolve: this one.", encoding="utf-8")
    (page,) = read_lesson(path).pages
    setup = page.setup
    assert (setup.screen, setup.sweeps, setup.improve_after) == ("solve", (0, 4, None), 2)
    assert page.paragraphs == ["Solve: this one."]
    add_page(tmp_path / "saved.lesson", setup)
    assert read_lesson(tmp_path / "saved.lesson").pages[0].setup == setup


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("world: blobs\nsolve: all", "line 3: sweeps are drawn on maps"),
        ("world: blobs\nscreen: solve", "line 3: sweeps are drawn on maps"),
        ("world: maze\nsolve: quickly", "solve must be one of"),
        ("world: maze\nsweeps: 1, 2", "say what to sweep by"),
        ("world: maze\nsolve: all\nsweeps: 1", "one method"),
        ("world: maze\nsolve: value-iteration\nsweeps: 1, 99999", "from 0 to 5000"),
    ],
)
def test_a_faulty_page_is_refused(tmp_path, lines, words):
    (tmp_path / "my.lesson").write_text(f"# A\n{lines}\n", encoding="utf-8")
    with pytest.raises(GridplayError, match=words):
        read_lesson(tmp_path / "my.lesson")
