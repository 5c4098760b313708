import io
import json
import zipfile

import numpy as np
import pytest

from gridplay.errors import GridplayError
from gridplay.files.opening import open_run
from gridplay.files.runs.run_file import capture, read_run, write
from gridplay.settings import FIELDS
from tests.files.making import HERE, TEXTBOOK, TINY, TINY_NETWORK, first_rows, kept_run, trained

TABLES = [
    {"agent": "q", "trace_decay": 0.8},
    {"agent": "q", "policy": "vdbe-softmax"},
    {"agent": "sarsa", "policy": "softmax"},
    {"agent": "expected-sarsa"},
    {"agent": "double-q"},
    {"agent": "dyna-q"},
]
NETWORKS = [TINY_NETWORK, TINY_NETWORK | {"agent": "bootstrapped-dqn", "heads": 3}]


def through_a_file(run, folder, quick=False):
    write(capture(run), folder / "run.gridplay", quick)
    return read_run(folder / "run.gridplay")


def assert_same(a, b):
    def everything(run):
        histories = [run.history, *filter(None, [run.former])]
        return [
            run.agent.knowledge(),
            run.agent.working_state(),
            [(h.returns, h.lengths, h.steps, h.goals, h.losses) for h in histories],
            [vars(checkpoint) for checkpoint in run.checkpoints],
            (run.settings, run.as_begun, run.scores, run.marks),
        ]

    np.testing.assert_equal(everything(a), everything(b))


@pytest.mark.parametrize("world", ["mountain-car", "frozen-lake"])
@pytest.mark.parametrize("asked", TABLES + NETWORKS, ids=lambda asked: asked["agent"])
def test_a_run_resumed_in_mid_episode_ends_as_if_never_saved(world, asked, tmp_path):
    run = trained(world, 41, **TINY | {"step_limit": 30, "episodes": 24} | asked)
    resumed = through_a_file(run, tmp_path)
    assert not resumed.finished
    for each in (run, resumed):
        each.advance(10**9)
    assert_same(run, resumed)


@pytest.mark.parametrize("quick", [False, True])
@pytest.mark.parametrize("kind", ["table", "network"])
def test_everything_comes_back(kind, quick, tmp_path):
    run = kept_run(kind)
    assert run.former and run.marks and run.checkpoints[0].settings != run.settings
    assert_same(run, through_a_file(run, tmp_path, quick))


@pytest.mark.parametrize("kind", ["table", "network"])
def test_training_on_does_not_change_what_was_captured(kind, tmp_path):
    run = kept_run(kind)
    captured = capture(run)
    run.advance(10**9)
    write(captured, tmp_path / "run.gridplay")
    assert_same(kept_run(kind), read_run(tmp_path / "run.gridplay"))


@pytest.mark.parametrize(
    "name", [f"format-{n}-{kind}" for n in (1, 2) for kind in ("table", "network")]
)
def test_files_of_every_format_so_far_still_open_and_train(name):
    run = read_run(HERE / f"{name}.gridplay")
    q_at_start = np.loadtxt(HERE / f"{name}.txt")
    assert run.agent.q_values((36,)) == pytest.approx(q_at_start, abs=1e-5)
    assert (run.former.episodes, len(run.checkpoints), len(run.marks)) == (12, 2, 1)
    run.advance(10**9)
    assert run.history.episodes == 12


@pytest.mark.parametrize(
    "kind", ["dyna", "traces", "double", "car-network", "heads", "blob-network"]
)
def test_every_kind_of_agent_in_format_1_opens_whole_and_trains_on(kind, tmp_path):
    run, known = (
        read_run(HERE / f"format-1-{kind}.gridplay"),
        np.loadtxt(HERE / f"format-1-{kind}.txt"),
    )
    rows = np.linspace(0, run.world.rows - 1, 6).astype(int)
    earlier = run.from_checkpoint(run.checkpoints[-1])
    found = [run.agent.q_rows(rows), earlier.agent.q_rows(rows)]
    assert_same(run, through_a_file(run, tmp_path))
    if kind == "car-network":
        # Nothing in these steps is random, so they need the same weights, target, replay and Adam.
        run.advance(45)
        found.append(run.agent.q_rows(rows))
    np.testing.assert_allclose(np.vstack(found), known, rtol=1e-4, atol=1e-4)
    run.advance(10**9)
    assert run.finished


@pytest.mark.parametrize("kind", TEXTBOOK)
def test_the_textbooks_agents_in_format_2_go_on_as_they_would_have(kind, monkeypatch):
    monkeypatch.setenv("GRIDPLAY_COMPILE", "0")
    run = read_run(HERE / f"format-2-{kind}.gridplay")
    assert run.history.steps == 13
    run.advance(10**9)
    known = np.loadtxt(HERE / f"format-2-{kind}.txt")
    np.testing.assert_allclose(first_rows(run).ravel(), known.ravel(), atol=1e-9)


def edited(folder, index=None, arrays=None):
    """The kept table, with run.json edited by a function and some arrays replaced or removed."""
    with zipfile.ZipFile(HERE / "format-1-table.gridplay") as source:
        members = {name: source.read(name) for name in source.namelist()}
    content = json.loads(members["run.json"])
    (index or id)(content)
    members["run.json"] = json.dumps(content)
    for name, array in (arrays or {}).items():
        del members[f"{name}.npy"]
        if array is not None:
            np.save(buffer := io.BytesIO(), array)
            members[f"{name}.npy"] = buffer.getvalue()
    with zipfile.ZipFile(folder / "run.gridplay", "w") as target:
        for name, data in members.items():
            target.writestr(name, data)
    return folder / "run.gridplay"


def test_a_missing_setting_takes_its_default(tmp_path):
    path = edited(tmp_path, lambda index: index["settings"].pop("score_episodes"))
    assert read_run(path).settings.score_episodes == FIELDS["score_episodes"].default


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda index: index.update(format=99, history="changed"), "newer gridplay"),
        (lambda index: index["settings"].update(warp=1), "newer gridplay"),
        (lambda index: index["settings"].update(alpha=7), "alpha must be"),
        (lambda index: index["settings"].update(kind="blobs"), "q does not fit"),
        (lambda index: index["settings"].update(kind="gym", world="gym:os:A"), "never imports"),
        (lambda index: index["history"].update(steps=-1), "damaged"),
        (lambda index: index["history"].update(goals=999), "history"),
        (lambda index: index["checkpoints"][0].update(episode=999), "checkpoint"),
        (lambda index: index["checkpoints"][0]["settings"].update(agent="dqn"), "checkpoint"),
    ],
)
def test_a_wrong_index_is_refused(edit, words, tmp_path):
    with pytest.raises(GridplayError, match=words):
        read_run(edited(tmp_path, edit))


@pytest.mark.parametrize(
    ("name", "array", "words"),
    [
        ("knowledge/q", np.zeros((3, 4)), "q does not fit"),
        ("knowledge/q", np.full((48, 4), np.nan), "not numbers"),
        ("knowledge/q", np.array([{}]), "plain numbers"),
        ("checkpoints/1/q", np.zeros((48, 5)), "q does not fit"),
        (
            "working/trace_rows",
            np.full(1, 48, np.int32),
            "trace_states holds values that are out of range",
        ),
        ("working/random", None, "random"),
        ("history/lengths", np.zeros(1, np.int32), "history"),
        ("history/returns", None, "damaged"),
    ],
)
def test_a_wrong_array_is_refused(name, array, words, tmp_path):
    with pytest.raises(GridplayError, match=words):
        read_run(edited(tmp_path, arrays={name: array}))


def test_a_run_takes_live_settings_only_and_its_own_world():
    path = HERE / "format-1-table.gridplay"
    run = open_run(path, "Cliff", {"alpha": "0.25", "agent": "sarsa", "episodes": 40}).run
    assert (run.settings["alpha"], run.agent.learner.alpha, run.settings.episodes) == (
        0.25,
        0.25,
        40,
    )
    with pytest.raises(GridplayError, match="leave out --agent"):
        open_run(path, None, {"agent": "dyna-q"})
    with pytest.raises(GridplayError, match="run on cliff, not blobs"):
        open_run(path, "blobs")
