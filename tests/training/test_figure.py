"""What a comparison's arms are, and that its command gives the same ones."""

import csv
import shlex
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import gridplay
from gridplay.cli import main
from gridplay.cli.compare import plan_in
from gridplay.cli.parser import parse
from gridplay.cli.worlds import settings_of
from gridplay.errors import GridplayError
from gridplay.settings import FIELDS
from gridplay.teaching.gallery import gallery
from gridplay.training.compare_arms import arms_of, parsed
from gridplay.training.figure import OWN, YOURS, Figure, Group, read_group, read_varied
from gridplay.training.figure_command import figure_command
from gridplay.worlds.catalog import settings_for

SVG = "{http://www.w3.org/2000/svg}"
SMALL = {"episodes": 20, "seeds": 3}


def figure_of(*texts, **more):
    vary = tuple(read_varied(text) for text in texts if "|" not in text)
    groups = tuple(read_group(text) for text in texts if "|" in text)
    return parsed(Figure(vary, groups, **more), "map")


def counting(arms):
    return [
        (label, {n: s[n] for n, field in FIELDS.items() if field.applies(s)}) for label, s in arms
    ]


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_two_settings_give_every_pair():
    arms = arms_of(settings_for("cliff"), figure_of("agent=q,sarsa", "alpha=0.1,0.5"))
    pairs = [(agent, alpha) for agent in ("q", "sarsa") for alpha in (0.1, 0.5)]
    assert arms == [
        (f"{agent}, alpha={alpha}", settings_for("cliff", {"agent": agent, "alpha": alpha}))
        for agent, alpha in pairs
    ]


def test_an_arm_has_its_own_settings_and_may_list_values():
    figure = figure_of("Careful | agent=sarsa epsilon=0.05", "Bold | alpha=0.5,1 epsilon=0.3")
    assert arms_of(settings_for("cliff"), figure) == [
        ("Careful", settings_for("cliff", {"agent": "sarsa", "epsilon": 0.05})),
        ("Bold, alpha=0.5", settings_for("cliff", {"alpha": 0.5, "epsilon": 0.3})),
        ("Bold, alpha=1", settings_for("cliff", {"alpha": 1, "epsilon": 0.3})),
    ]


@pytest.mark.parametrize(
    "text", ["agent=q alpha=0.5", "agent = q, alpha = .5", "| Agent=Q;alpha=0.5"]
)
def test_an_arm_as_people_type_it(text):
    (group,) = parsed(Figure(groups=(read_group(text),)), "map").groups
    assert group == Group("", (("agent", ["q"]), ("alpha", [0.5])))


def test_a_study_has_a_line_for_each_value_of_the_first_setting_in_order_of_x():
    lines = figure_of("agent=q,sarsa", "alpha=0.5,0.1", study=True).lines()
    assert [(line.cell.label, line.arms, line.along, line.x) for line in lines] == [
        ("q", [1, 0], "alpha", [0.1, 0.5]),
        ("sarsa", [3, 2], "alpha", [0.1, 0.5]),
    ]


def test_a_setting_that_was_chosen_holds_for_every_agent():
    base, figure = settings_for("short-corridor"), figure_of("agent=reinforce,actor-critic")
    own, held = (
        [arm.settings["alpha"] for arm in arms_of(base, replace(figure, held=frozenset(names)))]
        for names in ([], ["alpha"])
    )
    assert own[0] != own[1] and held == [base["alpha"]] * 2


@pytest.mark.parametrize(
    ("texts", "study", "cause"),
    [
        (["alpha=1", "gamma=1", "epsilon=1"], False, "one or two settings"),
        (["alpha=1", "A | alpha=0.5"], False, "alpha twice"),
        (["alpha=0,0.1,0.2,0.3,0.4", "gamma=0,0.1,0.2,0.3,0.4"], False, "at most 20 arms"),
        (["alpha=0.1,0.2", "agent=q,sarsa"], True, "two or more numbers"),
        (["A | sarsa"], False, "a label, a bar"),
        (["A | seed=1"], False, "share the seed"),
        (["A | agent=evil.py"], False, "agent must be"),
        (["A | network=evil.py"], False, "no setting called"),
    ],
)
def test_what_cannot_be_drawn_is_refused(texts, study, cause):
    with pytest.raises(GridplayError, match=cause):
        arms_of(settings_for("cliff"), figure_of(*texts, study=study))


SET_UPS = {
    each.name: (each.page.setup.settings, each.page.setup.compare)
    for each in gallery()
    if each.page.setup.compare
} | {
    "a slider that the policies read differently": (
        settings_for("blobs", {"epsilon": 0.3, "temperature": 2}),
        figure_of("policy=epsilon-greedy,epsilon-soft,softmax"),
    ),
    "a table's α, which a network does not take": (
        settings_for("cliff", {"alpha": 0.3, "seed": 4}),
        figure_of("agent=q,dqn", "gamma=0.5,0.9", study=True, log="x", y_range=(-50, -1)),
    ),
    "a schedule": (
        settings_for("mountain-car", preset="tutorial"),
        figure_of("episodes=10,20", title="It's -1 a step"),
    ),
    "what the blob sees": (
        settings_for("blobs", {"agent": "dqn"}),
        figure_of("sees=offsets,pixels"),
    ),
}


@pytest.mark.parametrize("name", SET_UPS)
def test_the_command_gives_the_same_arms(name):
    base, figure = SET_UPS[name]
    plan = plan_in(parse(shlex.split(figure_command(base, figure))[1:]))
    assert counting(plan.arms) == counting(arms_of(base, figure))
    assert replace(plan.figure, vary=figure.vary, groups=figure.groups) == figure


def test_the_command_for_your_code_against_ours(tmp_path):
    file = tmp_path / "my agent.py"
    file.write_text("def update(q, s, a, r, s2, done, bonus=0.5):\n    q[s, a] = r + bonus\n")
    base = settings_of("cliff", {"agent": str(file), "set:bonus": 2, "epsilon": 0.2}, {}, None)
    figure = Figure(((OWN, [YOURS, "Q-learning"]),))
    plan = plan_in(parse(shlex.split(figure_command(base, figure))[1:]))
    assert counting(plan.arms) == counting(arms_of(base, figure))
    assert [arm.settings["set:bonus"] for arm in plan.arms] == [2, None]


@pytest.mark.parametrize(
    "asked",
    [
        {"vary": {"agent": ["q", "sarsa"], "alpha": np.linspace(0.1, 0.5, 2)}, "initial_q": -1},
        {"vary": ["gamma=0.5,1", "alpha=0.5,0.1"], "study": True, "measure": "steps", "log": "xy"},
        {"arm": {"=Slow <b>": {"alpha": 0.1, "gamma": 0.9}, "It's fast": {"alpha": 1}}},
    ],
)
def test_the_command_in_a_picture_writes_the_same_csv(asked, tmp_path):
    first, again, picture = (tmp_path / name for name in ("a.csv", "b.csv", "a.png"))
    result = gridplay.compare("cliff", csv=first, plot=picture, **SMALL, **asked)
    with Image.open(picture) as image:
        assert (image.size, image.text["Description"]) == ((1920, 1080), result.command)
    assert main([*shlex.split(result.command)[1:], "--csv", str(again)]) == 0
    assert first.read_bytes() == again.read_bytes() and len(rows_of(first)) >= 4


def test_a_study_plots_the_mean_of_each_whole_run(tmp_path):
    asked = {"measure": "steps", "csv": tmp_path / "a.csv", "episodes": 20, "seeds": 1}
    gridplay.compare("cliff", {"alpha": [0.5, 0.1]}, study=True, **asked)
    means = [gridplay.train("cliff", alpha=a, episodes=20).lengths.mean() for a in (0.1, 0.5)]
    rows = rows_of(tmp_path / "a.csv")
    assert [(row["setting"], row["value"]) for row in rows] == [("alpha", "0.1"), ("alpha", "0.5")]
    assert [float(row["steps"]) for row in rows] == pytest.approx(means)


def test_an_svg_has_its_labels_as_text_and_its_lines_as_paths(tmp_path):
    label, title = "<script>A & B</script>", "Steps\x01 ]]> é"
    arms = {label: {"alpha": 0.1}, "Other": {"alpha": 0.9}}
    result = gridplay.compare("cliff", arm=arms, title=title, plot=tmp_path / "a.svg", **SMALL)
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    texts = {text.text for text in root.iter(SVG + "text")}
    assert {label, "Other", "Steps  ]]> é", "Return per episode", "episode"} <= texts
    tags = {"svg", "desc", "rect", "text", "g", "defs", "clipPath", "path", "circle"}
    assert {element.tag.removeprefix(SVG) for element in root.iter()} <= tags
    curves = [p for p in root.iter(SVG + "path") if p.get("stroke") and p.get("d").count("L") == 19]
    assert len(curves) == len(result.arms) == 2


def test_the_table_tells_of_random_play_and_of_episodes_that_were_cut_off():
    result = gridplay.compare("cliff", "alpha=0.5", seeds=2)
    assert result.arms[0].greedy_steps == 13 and result.random_return < -1000
    assert "Random play earns" in repr(result) and "cut off" not in repr(result)
    plotted = result._plotted
    cut = plotted._replace(results=[replace(plotted.results[0], cut_off=1000)])
    assert cut.remarks(str)[-1] == "A network's greedy episodes were cut off at 1,000 steps."
