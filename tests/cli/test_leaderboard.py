import csv
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from gridplay import train
from gridplay.app.exports import SLIDE, picture_of
from gridplay.app.leaderboard import draw_leaderboard
from gridplay.errors import GridplayError
from gridplay.files.saving import save_as
from gridplay.teaching.leaderboard.contest import Contest
from gridplay.teaching.leaderboard.playing import enter
from gridplay.teaching.leaderboard.ranking import WANTED, Board, Played, _optimum, ranked
from gridplay.teaching.marking.submissions import Submission, find_submissions
from gridplay.training.run import Run
from gridplay.worlds.catalog import make_world, settings_for

UPDATE = """
def update(q, state, action, reward, next_state, terminated, alpha=0.5):
    target = reward if terminated else reward + max(q[next_state])
    q[state, action] += alpha * (target - q[state, action])
"""


def played(contest, path):
    remark, *batches = enter(contest, path)
    return remark, np.concatenate(batches)


@pytest.mark.slow
def test_a_class_is_ranked_and_a_failure_touches_no_other(gridplay, monkeypatch):
    monkeypatch.setenv("GRIDPLAY_COMPILE", "0")
    (folder := Path("class")).mkdir()
    train("cliff", step_limit=77, slip=0.01).save(folder / "=run.gridplay")
    (folder / "code.py").write_text(UPDATE)
    (folder / "quits.py").write_text("import os\nos._exit(1)\n" + UPDATE)
    (folder / "shot.png").write_text("a screenshot")
    line = "leaderboard cliff class --episodes 20 --train-episodes 400"
    assert "part of what is being ranked" in gridplay.refuses(f"{line} --plot class/shot.png")
    board = gridplay.json(f"{line} --csv class/board.csv --plot class/board.png")
    entries = {entry["name"]: entry for entry in board["entries"]}
    assert (board["optimum"], entries["code"]["mean_return"]) == (-13, -13)
    assert (entries["code"]["rank"], entries["quits"]["rank"]) == (1, None)
    assert "ended its process" in entries["quits"]["problem"]
    assert "--step-limit 77" in entries["=run"]["remark"]
    rows = csv.DictReader((folder / "board.csv").read_text("utf-8").splitlines())
    assert {row["name"] for row in rows} == {"'=run", "code", "quits", "shot"}
    with Image.open(folder / "board.png") as picture:
        assert picture.size == (1920, 1080)
    assert len(find_submissions(folder, WANTED)) == 4  # its own results are no entries


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("cliff nowhere", "no file or folder"),
        ("cliff . --episodes 1", "from 2 to"),
        ("cliff . --bins 4", "only for"),
    ],
)
def test_bad_input(gridplay, line, words):
    assert words in gridplay.refuses(f"leaderboard {line}")


def test_episodes_are_the_same_whatever_the_entry_was_saved_with(tmp_path):
    run = train("frozen-lake", episodes=3000)
    run.save(tmp_path / "table.npy")
    easy = Run(settings_for("frozen-lake", {"slip": 0, "step_limit": 3, "seed": 5}))
    easy.agent.set_table(run.q)
    save_as(easy, tmp_path / "easy.gridplay")
    contest = Contest("frozen-lake", episodes=260)
    _, returns = played(contest, tmp_path / "table.npy")
    assert len(returns) == 260 and returns.mean() == pytest.approx(run.greedy_return, abs=0.1)
    assert (played(contest, tmp_path / "easy.gridplay")[1] == returns).all()
    assert (played(contest._replace(episodes=40), tmp_path / "table.npy")[1] == returns[:40]).all()
    assert (played(contest._replace(seed=1), tmp_path / "table.npy")[1] != returns).any()


@pytest.mark.parametrize(
    ("world", "asked", "words"),
    [
        ("cliff", {}, "for Cliff walking, not Blobs"),
        ("blobs", {"moves": "diagonal"}, "train it with --moves cardinal"),
        ("blobs", {"size": 4}, "train it with --size 10"),
    ],
)
def test_a_run_for_another_game_is_refused(tmp_path, world, asked, words):
    save_as(Run(settings_for(world, asked)), tmp_path / "run.gridplay")
    with pytest.raises(GridplayError, match=words):
        played(Contest("blobs"), tmp_path / "run.gridplay")


def test_a_table_beats_its_script_and_a_stable_baselines_zip_stays_whole(tmp_path):
    (tmp_path / "ada").mkdir()
    for name in ("a.py", "history.csv", "q.npy"):
        (tmp_path / "ada" / name).write_text("print(1)")
    with zipfile.ZipFile(tmp_path / "bo.zip", "w") as archive:
        for name in ("data", "policy.pth", "policy.optimizer.pth"):
            archive.writestr(name, "x")
    assert [one.main for one in find_submissions(tmp_path, WANTED)] == ["q.npy", "bo.zip"]


def test_ties_are_judged_episode_by_episode():
    luck, wobble = np.arange(100.0), np.resize([5.0, -5.0], 100)
    returns = {"d": luck - 1, "b": luck + wobble - 0.1, "a": luck, "c": luck - 0.5}
    standings = ranked([Played(Submission(name), each) for name, each in returns.items()])
    assert [f"{s.place} {s.name}" for s in standings] == ["1= a", "1= b", "3 c", "4 d"]
    assert standings[0].margin == pytest.approx(1.984 * luck.std(ddof=1) / 10, rel=1e-3)


def test_a_world_with_no_optimum_says_why():
    optimum, _, why = _optimum(make_world(settings_for("cart-pole")))
    assert optimum is None and "continuous" in why


@pytest.mark.parametrize("count", [0, 1, 5, 21, 60, 75])
def test_no_text_in_the_picture_overlaps_or_leaves_it(count):
    rng, canvases = np.random.default_rng(0), []
    entries = [
        Played(Submission(f"Student with a name {i}"), rng.normal(-13 - i * i, 9, 50))
        for i in range(count)
    ]
    board = Board("Cliff walking", 50, ranked(entries), entries[:2], -13.0)
    picture_of(
        lambda *where: (canvases.append(where[0]), draw_leaderboard(board, *where)), SLIDE, 2
    )
    places = [place.inflate(0, -8) for _, place, _ in canvases[0].written]
    assert all(len(place.collidelistall(places)) == 1 for place in places)
    assert all(canvases[0].surface.get_rect().contains(place) for place in places)
