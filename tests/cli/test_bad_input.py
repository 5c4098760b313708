import math
from pathlib import Path

import pytest

from gridplay.cli.parser import parse
from gridplay.cli.worlds import settings_in
from gridplay.settings import FIELDS

BAD = {
    "trian blobs": "did you mean train?",
    "missing.gridplay": "no command or file",
    "--fast": "does not take '--fast'",
    "train": "Name a world",
    "train moon": "no world or file called 'moon'",
    "train cliff maze": "does not take 'maze'",
    "train cliff --alhpa 1": "did you mean --alpha?",
    "train cliff --alpha": "expected one argument",
    "train cliff --agent ppo": "one of q, sarsa",
    "train cliff --preset tutorial": "no preset",
    "train cliff --bins 20": "only for mountain-car",
    "train cliff --dueling": "only for networks",
    "train cliff --policy softmax --epsilon 0.1": "only for epsilon-greedy",
    "train cliff --agent dqn --policy vdbe": "tabular agent",
    "train blobs --size 21": "3 to 20",
    "train cliff --out run.docx": ".gridplay",
    "train cliff --out table.pt": ".gridplay",
    "train cliff --out nowhere/run.gridplay": "folder that exists",
    "train cliff --out folder.gridplay": "not a file",
    "train cliff --history empty.gridplay": ".csv",
    "train cliff --checkpoints empty.gridplay": "folder",
    "train cliff --checkpoints kept --checkpoint-memory 0": "--checkpoint-memory",
    "train cliff --best": "--out",
    "train --from empty.gridplay": "empty",
    "play cliff --size 5": "only for blobs",
    "evaluate": "required: FILE",
    "evaluate missing.npy": "no such file",
    "evaluate empty.gridplay --episodes 0": "from 1 to",
    "evaluate empty.gridplay --seed -1": "from 0 to",
    "solve cliff --gamma 2": "from 0 to 1",
    "solve cliff --alpha 0.1": "does not take",
    "compare cliff": "values to vary",
    "compare cliff --vary alpha": "alpha=0.1,0.5",
    "compare cliff --vary alpha=1 --vary gamma=1 --vary slip=0": "one or two",
    "compare cliff --arm sarsa": "a label, a bar",
    "compare cliff --vary alpha=1 --study": "two or more numbers",
    "compare cliff --vary alpha=1 --y-range 3": "lower number",
    "figure 3.3": "no figure",
    "figure 2.2 --page 2": "--page is for a lesson",
    "compare cliff --vary alpah=1": "did you mean alpha?",
    "compare cliff --vary alpha=1 --alpha 1": "leave out --alpha",
    "compare cliff --vary alpha=1 --heads 3": "only for bootstrapped-dqn",
    "compare cliff --vary alpha=1 --seeds many": "whole number",
    "compare cliff --vary alpha=1 --seed 4294967295": "lower seed",
    "compare cliff --vary alpha=1 --plot a.txt": ".png",
    "convert empty.gridplay a.docx": ".npy",
    "movie empty.gridplay a.mp4": ".gif",
    "movie empty.gridplay a.gif --of cats": "invalid choice",
}
NUMBERS = [field for field in FIELDS.values() if field.about.group and field.about.low is not None]
# A command line on which the settings with this tag apply.
WHERE = (
    {
        "blobs": "blobs --size 3",
        "mountain-car": "mountain-car --bins 4",
        "map": "cliff",
        "table": "cliff",
        "network": "cliff --agent dqn --hidden-units 4 --learning-starts 8",
        "even": "cliff --agent dqn --hidden-units 4 --learning-starts 8",
        "bootstrapped-dqn": "cliff --agent bootstrapped-dqn --hidden-units 4 --learning-starts 8",
    }
    | {
        choice: f"cliff --{name} {choice}"
        for name in ("agent", "policy")
        for choice in FIELDS[name].choices
        if "dqn" not in choice
    }
    | {
        "bandit": "bandit",
        "random-walk": "random-walk",
        "changing": "blocking-maze",
        "tile-sarsa": "mountain-car --agent tile-sarsa",
    }
)


def command_with(field, value):
    where = "deep-sea" if field.name == "size" else WHERE[(*field.about.when, "table")[0]]
    short = "--episodes 2 --step-limit 4 --score-episodes 1"
    return f"train {where} {short} {field.flag} {value}"


@pytest.mark.parametrize(("line", "cause"), BAD.items())
def test_bad_input_gets_one_sentence_and_writes_nothing(gridplay, line, cause):
    Path("empty.gridplay").touch()
    Path("folder.gridplay").mkdir()
    assert cause in gridplay.refuses(line)
    assert gridplay.out == "" and len(list(Path().iterdir())) == 2


@pytest.mark.parametrize("field", NUMBERS, ids=lambda field: field.name)
def test_every_setting_works_at_both_ends_and_is_refused_past_them(gridplay, field):
    low, high = field.limits()
    step = 1 if field.whole else high * 1e-9
    for value in (low - step, high + step, "nan", "inf", "lots", *["2.5"] * field.whole):
        assert f"{field.flag[2:]} must be" in gridplay.refuses(command_with(field, value))
    for value in (low, high):
        line = command_with(field, value)
        assert settings_in(parse(line.split()))[field.name] == value
        if (field.name, value) != ("episodes", high):
            assert math.isfinite(gridplay.json(line)["greedy_return"])


def test_flags_as_people_type_them():
    line = "TRAIN Blobs --agent DQN --dueling --no-replay --episodes 1e3 --enemy-reward -1e2"
    settings = settings_in(parse(line.split()))
    assert (settings.agent, settings["dueling"], settings["replay"]) == ("dqn", "mean", False)
    assert (settings.episodes, settings["enemy_reward"]) == (1000, -100)
