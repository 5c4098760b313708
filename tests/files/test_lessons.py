import pytest
from hypothesis import given
from hypothesis import strategies as st

from gridplay.errors import GridplayError
from gridplay.folders import ASSETS
from gridplay.settings import FIELDS, changed
from gridplay.teaching.lesson_checks import LINE_FACTS, RUN_FACTS, parse_check
from gridplay.teaching.lesson_setup import WORDS, Setup
from gridplay.teaching.lessons import (
    LARGEST_FILE,
    MOST_PAGES,
    add_page,
    read_lesson,
    shipped_lessons,
)
from gridplay.training.figure import Figure, Group
from gridplay.worlds.catalog import TITLES, settings_for
from gridplay.worlds.grid_map import GridMap

STUDY = Figure(
    (("alpha", [0.1, 1 / 3]),),
    (Group("On: policy", (("agent", ["sarsa"]), ("gamma", [0.9]))), Group("", (("gamma", [1]),))),
    *(77, "cumulative", 500, True, "xy", (0.5, 9), "New page"),
)
CLEAN = """title: Cliffs
about: Two pages.

# First
world: cliff
alpha: 0.4
step_limit: 150
controls: alpha, epsilon

One paragraph
on two lines.

Note: another one.

predict: Which path?
choice: Edge | greedy >= -13
choice: Safe | greedy < -13
then: It scored
{greedy}.

# Second
compare: agent = q, sarsa
seeds: 5

try: Run it.
check: finished and online_2 > online_1 + 3
"""


@pytest.fixture
def read(tmp_path):
    def read(text):
        path = tmp_path / "my.lesson"
        path.write_bytes(text.encode())
        return read_lesson(path)

    return read


def test_a_clean_lesson(read):
    lesson = read(CLEAN)
    first, second = lesson.pages
    assert (lesson.title, lesson.about, first.title) == ("Cliffs", "Two pages.", "First")
    assert first.setup.settings == settings_for("cliff", {"alpha": 0.4, "step_limit": 150})
    assert first.setup.controls == ("alpha", "epsilon")
    assert first.paragraphs == ["One paragraph on two lines.", "Note: another one."]
    assert (first.task, first.then) == ("Predict: Which path?", "It scored {greedy}.")
    assert [choice.text for choice in first.choices] == ["Edge", "Safe"]
    assert first.check == parse_check("finished")
    assert (second.setup.screen, second.setup.compare.seeds) == ("compare", 5)
    assert second.setup.compare.vary == (("agent", ["q", "sarsa"]),)
    assert second.setup.controls == ()


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff\n\n" + CLEAN.rstrip(),
        CLEAN.replace("\n", " \t\n  "),
        CLEAN.replace("alpha: 0.4", "\nAlpha = .4\n").replace("# First", "##First #\n"),
        CLEAN.replace("step_limit:", "Step limit :\t").replace("world: cliff", "WORLD:Cliff"),
        CLEAN.replace("step_limit", "step-limit").replace("predict", "Predict"),
        CLEAN.replace("alpha, epsilon", "Alpha; epsilon;").replace("q, sarsa", "Q;SARSA"),
        CLEAN.replace(">= -13", "≥ −13").replace(" and ", " AND  "),
        CLEAN.replace(" ", "\xa0").replace("First", "First\0"),
        CLEAN.replace("title: Cliffs", "Cliffs\nAuthor: A. Teacher"),
    ],
)
def test_as_people_type_it(read, text):
    assert read(text) == read(CLEAN)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("world: cliff", "world: clif", 5, "no world or file"),
        ("world: cliff", "world: //server/share/a.map", 5, "beside the lesson"),
        ("world: cliff", "world: gym:os:Env", 5, "never imports"),
        ("world: cliff", "seed: 1", 4, "needs a world"),
        ("world: cliff", "map: S ? G", 5, "Cannot read"),
        ("alpha: 0.4", "alhpa: 0.4", 6, "did you mean alpha"),
        ("alpha: 0.4", "\nalhpa: 0.4", 7, "did you mean alpha"),
        ("alpha: 0.4", "alpha: 0,4", 6, "from 0 to 1"),
        ("alpha: 0.4", "alpha:", 6, "from 0 to 1"),
        ("alpha: 0.4", "agent: ppo", 6, "one of q"),
        ("alpha: 0.4", "preset: fast", 6, "no preset"),
        ("alpha: 0.4", "kind: blobs", 6, "name a world"),
        ("alpha: 0.4", "view: sideways", 6, "one of plain"),
        ("alpha: 0.4", "screen: compare", 6, "what to compare"),
        ("alpha: 0.4", "agent: dqn\npolicy: vdbe", 4, "tabular agent"),
        ("step_limit: 150", "alpha: 0.3", 7, "twice"),
        ("alpha, epsilon", "alpha, source", 8, "name a world"),
        ("Note: another one.", "gamma: 0.5", 13, "just under"),
        ("about: Two pages.", "world: maze", 2, "just under"),
        ("Edge | greedy", "Edge, greedy", 16, "a bar"),
        ("greedy < -13", "gredy < -13", 17, "'gredy'"),
        ("greedy < -13", "greedy <", 17, "cannot use"),
        ("greedy < -13", "greedy_1 < -13", 17, "'greedy_1'"),
        ("greedy < -13", "agent = ppo", 17, "one of q"),
        ("greedy < -13", "__import__('os').getcwd()", 17, "cannot use"),
        ("{greedy}", "{gredy}", 18, "'gredy'"),
        ("agent = q, sarsa", "agent", 22, "its values"),
        ("agent = q, sarsa", "alpha = " + ".1, " * 21, 22, "at most 20"),
        ("seeds: 5", "measure: eror", 23, "no measure"),
        ("seeds: 5", "log: z", 23, "one of x"),
        ("seeds: 5", "y range: 2, 1", 23, "lower number"),
        ("seeds: 5", "arm: A | agent=evil.py", 23, "must be one of"),
        ("alpha: 0.4", "study: yes", 6, "needs a “compare:”"),
        ("agent = q, sarsa", "alpha = 0,1; 1", 22, "'0,1'"),
        ("agent = q, sarsa", "bins = 10, 20", 22, "only for"),
        ("seeds: 5", "seeds: 0", 23, "whole number"),
        ("online_2", "online_3", 26, "'online_3'"),
        ("try: Run it.", "check: rewound", 26, "one check"),
        ("check: finished and", "then:", 21, "no “check:”"),
        ("Note: another one.", "word " * 1200, 4, "split it"),
        ("choice: Safe", "choice: A | wins\n" * 7 + "choice: Safe", 24, "at most 8"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_fault_names_its_line(read, old, new, line, cause):
    with pytest.raises(GridplayError) as fault:
        read(CLEAN.replace(old, new))
    assert str(fault.value).startswith(f"my.lesson, line {line}: ")
    assert cause in str(fault.value)


def test_limits(read):
    assert len(read("# A\nworld: maze\n" * MOST_PAGES).pages) == MOST_PAGES
    for text, cause in (
        ("", "from 1 to 100 pages"),
        ("# A\nworld: maze\n" * (MOST_PAGES + 1), "from 1 to 100 pages"),
        (CLEAN + " " * LARGEST_FILE, "over the limit"),
    ):
        with pytest.raises(GridplayError, match=cause):
            read(text)


@given(st.data())
def test_a_mangled_lesson_is_read_or_refused_plainly(tmp_path_factory, data):
    start = data.draw(st.integers(0, len(CLEAN)))
    end = start + data.draw(st.integers(0, 30))
    path = tmp_path_factory.getbasetemp() / "mangled.lesson"
    path.write_bytes((CLEAN[:start] + data.draw(st.text(max_size=5)) + CLEAN[end:]).encode())
    try:
        assert read_lesson(path).pages
    except GridplayError as error:
        assert str(error).startswith("mangled.lesson")


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("finished", True),
        ("rewound", False),
        ("greedy > optimum - 1", True),
        ("greedy > optimum - .25", False),
        ("greedy = 18.5 and wins != 0", False),
        ("step limit <= 2e2", True),
        ("policy = Softmax", True),
        ("policy != softmax", False),
        ("replay", True),
        ("replay = off", False),
        ("online < 1000", False),  # not known yet
        ("online >= 1000", False),
    ],
)
def test_checks(text, holds):
    facts = {"finished": True, "rewound": False, "greedy": 18.5, "optimum": 19, "wins": 0}
    facts |= {"step_limit": 200, "policy": "softmax", "replay": True}
    assert parse_check(text).holds(facts) is holds


def test_pages_share_a_run_until_one_must_start_afresh(read):
    setups = ["world: blobs\nalpha: 0.3", "gamma: 0.5\nalpha: 0.3", "", "size: 5", "agent: dqn"]
    lesson = read("".join(f"# Page\n{lines}\n" for lines in [*setups, "world: blobs"]))
    pages = [page.setup for page in lesson.pages]
    assert [setup.run for setup in pages] == [0, 0, 0, 1, 2, 3]
    assert [setup.changes for setup in pages[1:3]] == [{"alpha": 0.3, "gamma": 0.5}, {}]
    smaller = settings_for("blobs", {"alpha": 0.3, "gamma": 0.5, "size": 5})
    assert all(pages[3].settings[n] == smaller[n] for n in ("alpha", "gamma", "size", "episodes"))
    assert pages[4].settings == settings_for("blobs", {"agent": "dqn", "size": 5})
    assert pages[5].settings == settings_for("blobs")


def test_a_map_beside_the_lesson_or_inside_it(read, tmp_path):
    (tmp_path / "short cut.map").write_text("# . G\nS . #\n")
    lesson = read("# Beside\nworld: short cut.map\n# Inside\nmap: # . G\nmap: S . #\n")
    assert [page.setup.settings.source for page in lesson.pages] == ["# . G\nS . #\n"] * 2


def counting(settings):
    fields = [f for f in FIELDS.values() if f.about.group and f.applies(settings)]
    return {f.name: settings[f.name] for f in fields}


SOFT = {"policy": "epsilon-soft", "epsilon": 0.7, "epsilon_until": 300}


@pytest.mark.parametrize(
    "setup",
    [
        *(Setup(settings_for(world)) for world in TITLES),
        Setup(settings_for("blobs", preset="tutorial"), screen="play", steer="enemy", trained=True),
        Setup(settings_for("maze", SOFT), view="visits", speed="step", chart="steps"),
        Setup(settings_for("deep-sea", {"agent": "bootstrapped-dqn", "double": False, "seed": 7})),
        Setup(settings_for("cliff"), screen="compare", compare=STUDY),
        Setup(
            settings_for("rooms", {"agent": "dqn"}),
            screen="compare",
            compare=Figure((("replay", [True, False]),), title="New page"),
        ),
    ],
    ids=lambda setup: setup.settings.world,
)
def test_a_saved_page_reads_back(tmp_path, setup):
    path = tmp_path / "saved.lesson"
    path.write_text(CLEAN)
    add_page(path, setup)
    *_, page = read_lesson(path).pages
    assert path.read_text(encoding="utf-8").startswith(CLEAN)
    assert page.setup.settings.world == setup.settings.world
    assert counting(page.setup.settings) == counting(setup.settings)
    for name in ("screen", "steer", "view", "speed", "chart", "trained", "compare"):
        assert getattr(page.setup, name) == getattr(setup, name)


@pytest.mark.parametrize("world", ["cliff", "maze", "windy", "book-grid"])
def test_a_painted_map_reads_back(tmp_path, world):
    plain = settings_for(world)
    before, _, after = plain.source.rpartition(".")
    painted = changed(plain, {"source": f"{before}#{after}", "alpha": 0.125})
    add_page(tmp_path / "new.lesson", Setup(painted))
    lesson = read_lesson(tmp_path / "new.lesson")
    back = lesson.pages[0].setup.settings
    assert (lesson.title, counting(back)) == ("new", counting(painted))
    for read, written in zip(GridMap(back).rules, GridMap(painted).rules, strict=True):
        assert (read == written).all()
    assert (GridMap(back).habitable != GridMap(plain).habitable).sum() == 1


def test_a_users_matrix_travels_inside_the_page(tmp_path):
    matrix = tmp_path / "my rooms.csv"
    matrix.write_text("-1,0,-1\n0,-1,10\n-1,0,10\n")
    settings = settings_for(str(matrix))
    matrix.unlink()
    add_page(tmp_path / "new.lesson", Setup(settings))
    assert read_lesson(tmp_path / "new.lesson").pages[0].setup.settings == settings


@pytest.mark.parametrize("text", ["My shopping list\n", "# A\nworld: maze\n" * MOST_PAGES])
def test_a_page_is_not_added_where_it_would_not_open(tmp_path, text):
    path = tmp_path / "other.lesson"
    path.write_text(text)
    with pytest.raises(GridplayError, match="pages"):
        add_page(path, Setup(settings_for("cliff")))
    assert path.read_text() == text


def test_prose_that_starts_with_a_newer_word_is_still_prose(read):
    prose = ["Figure: 2.2", "Steps: 15", "Measure: carefully", "Arm: the robot's", "Log: y"]
    assert (
        read("# A\nworld: cliff\n\nWords.\n\n" + "\n\n".join(prose)).pages[0].paragraphs[1:]
        == prose
    )


def test_the_shipped_lessons_keep_their_shape():
    lessons = [read_lesson(path) for path in shipped_lessons()]
    assert len(lessons) == 19
    for lesson in lessons:
        assert len(lesson.title) <= 30 and 0 < len(lesson.about) <= 95
        assert 2 <= len(lesson.pages) <= 6
        for page in lesson.pages:
            assert page.paragraphs and page.task and page.check and page.then
            assert all(len(choice.text) <= 28 for choice in page.choices)


def test_the_guide_lists_every_word_and_its_example_opens(read):
    guide = (ASSETS.parent / "docs" / "lessons.md").read_text(encoding="utf-8")
    for name in (*WORDS, *RUN_FACTS, *(f"{name}_1" for name in LINE_FACTS)):
        assert f"`{name}`" in guide
    assert len(read(guide.split("```")[1]).pages) == 2
