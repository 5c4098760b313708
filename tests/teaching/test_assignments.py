import pytest

from gridplay import train
from gridplay.errors import GridplayError
from gridplay.own.calling import CHOOSE, NETWORK, UPDATE, call_of
from gridplay.own.loading import load_file
from gridplay.teaching.assignments import read_assignment, shipped_assignments
from gridplay.teaching.checks.example import check_example
from gridplay.teaching.examples import parse_example
from gridplay.teaching.lessons import read_lesson
from gridplay.teaching.marking.job import try_tasks

ROLES = {"q-learning": (CHOOSE, UPDATE), "exploration": (CHOOSE,), "dqn": (NETWORK,)}
ROLES |= {"bandits": (CHOOSE, UPDATE), "value-iteration": ()}


def passes(assignment, path):
    results = try_tasks([(task, None) for task in assignment.tasks], path)
    return [result[0] for result in results if result]


@pytest.mark.parametrize("name", shipped_assignments())
def test_the_starter_fails_every_task_and_the_answer_passes(name):
    assignment = read_assignment(name)
    folder, file = assignment.path.parent, assignment.wanted.file
    assert sum(task.points for task in assignment.tasks) == 10
    assert set(passes(assignment, folder / file)) == {False}
    assert set(passes(assignment, folder / "answers" / file)) == {True}
    for role in ROLES[name]:
        call = call_of(load_file(folder / file).function(role.name), role)
        assert call.positional == role.leading


def test_the_bandit_homework_runs_on_the_bandit():
    answer = shipped_assignments()["bandits"].parent / "answers" / "bandits.py"
    run = train("bandit", agent=answer, use_ucb=1, episodes=10)
    assert sorted(run.q.ravel()) == pytest.approx(sorted(run.returns))  # each arm once


@pytest.fixture
def lesson(tmp_path):
    def write(page, cover="starter: mine.py"):
        (tmp_path / "mine.py").write_text("raise SystemExit('never run on opening')")
        (tmp_path / "own.lesson").write_text(f"title: Own\n{cover}\n\n# One\n{page}\n", "utf-8")
        return tmp_path / "own.lesson"

    return write


def test_a_hint_belongs_to_the_tests_above_it(lesson):
    page = "points: 1,5\ntest: f(1)\n  gives 2\ntest: sarsa of g\nhint: Both.\ntest: network"
    (task,) = read_assignment(lesson(page, "starter: mine.py\nseconds: 2")).tasks
    assert task.points == 1.5
    assert [(t.function, t.hint) for t in task.tests] == [
        ("f", "Both."),
        ("g", "Both."),
        ("network", ""),
    ]


def test_an_ordinary_lesson_keeps_such_lines_as_words(lesson):
    path = lesson("world: cliff\n\nHint: look left.\n\nTest: try it.", "starter: a warm-up")
    (page,) = read_lesson(path).pages
    assert page.paragraphs == ["Hint: look left.", "Test: try it."] and page.marked is None
    with pytest.raises(GridplayError, match="not an assignment"):
        read_assignment(path)


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ("test: softmax wild", "line 5: there is no test called .* softmax extremes"),
        ("test: f(open('x', 'w')) gives 1", "values are numbers"),
        ("test: os.system('x') gives 1", "a test is a call"),
        ("test: f(1,,) gives 1", "check its brackets"),
        ("test: f([[1], [1, 2]]) gives 1", "rows of one length"),
        ("test: f(rng) picks [0.5, 0.2]", "adding up to 1"),
        ("test: f(1) gives 1 within -1", "not negative"),
        ("points: nan\ntest: network", "points must be a number"),
        ("points: 2", "no “test:”"),
        ("hint: Too soon.", "under the tests"),
    ],
)
def test_a_faulty_task_is_refused(lesson, page, words):
    with pytest.raises(GridplayError, match=words):
        read_assignment(lesson(page))


@pytest.mark.parametrize("starter", ["../mine.py", "C:\\mine.py", "missing.py"])
def test_the_starter_must_be_beside_the_lesson(lesson, starter):
    with pytest.raises(GridplayError, match="beside"):
        read_assignment(lesson("test: network", f"starter: {starter}"))


@pytest.mark.parametrize(
    ("test", "right", "wrong"),
    [
        ("f([1, 2], by=-1/2) gives [-0.5, -1]", lambda x, by: x * by, lambda x, by: x[0] * by),
        ("f(2) gives 1.41 within 0.01", lambda x: x**0.5, lambda x: 1.4 - 0.01),
        ("f() gives (1, 'up', None)", lambda: [1.0, "up", None], lambda: (1, "up", 0)),
        ("f([0.0, -inf]) leaves [3, 3]", lambda q: q.fill(3), lambda q: [3, 3]),
        ("f(rng) picks [1/3, 2/3]", lambda g: int(g.random() > 1 / 3), lambda g: g.integers(2)),
    ],
)
def test_a_teachers_own_tests(test, right, wrong):
    assert check_example(right, parse_example(test)).passed
    verdict = check_example(wrong, parse_example(test))
    assert not verdict.passed and "should" in verdict.detail
