"""The DQN as a whole: it learns, repeats itself exactly, and tells the truth about each step."""

import io
import re
from pathlib import Path

import numpy as np
import pytest
import torch

from gridplay.agents.history import History
from gridplay.arrays import stream
from gridplay.dqn.agent import DQNAgent
from gridplay.errors import Diverged, GridplayError
from gridplay.settings import changed
from gridplay.training.run import Run
from gridplay.worlds.base import TIMED_OUT
from gridplay.worlds.catalog import make_world, settings_for

FOREVER = 10**6
SMALL = {
    "agent": "dqn",
    "hidden_layers": 2,
    "hidden_units": 16,
    "batch_size": 16,
    "learning_starts": 20,
    "copies": 3,
    "update_every": 4,
    "replay_size": 100,
    "target_period": 7,
    "step_limit": 30,
}
BOOTSTRAPPED = {"agent": "bootstrapped-dqn", "heads": 3}
VARIANTS = [
    ("mountain-car", {"epsilon": 0.5}),
    ("mountain-car", {**BOOTSTRAPPED, "dueling": "mean", "policy": "softmax", "updates": 2}),
    ("blobs", {"dueling": "max", "enemy_motion": "chase", "policy": "epsilon-soft", "n_step": 3}),
    ("blobs", {"replay": False, "target_network": False, "copies": 1}),
    ("deep-sea", {**BOOTSTRAPPED, "mask_chance": 0.1}),
    ("rooms", {**BOOTSTRAPPED, "dueling": "max", "hold": 5}),
    ("mountain-car", {"scale_inputs": False}),
    ("frozen-lake", {"double": False, "hidden_layers": 3}),
]
every_variant = pytest.mark.parametrize(("world", "asked"), VARIANTS)


def fresh(world, asked=(), steps=0):
    settings = settings_for(world, SMALL | dict(asked))
    agent, history = DQNAgent(make_world(settings), settings), History()
    agent.advance(steps, FOREVER, history)
    return agent, history


def change(agent, **values):
    agent.configure(agent.world, changed(agent.settings, values))


def everything(agent, history):
    arrays = agent.knowledge() | agent.working_state()
    return arrays | {"returns": history.returns, "losses": np.array(history.losses)}


def look_at(agent):
    rows, seen = np.arange(5), agent.world.rules.observe(agent.state)
    agent.warm_up()
    agent.q_rows(rows)
    agent.layers(rows)
    agent.decide(seen, stream(0, "look"))
    agent.score(2, stream(0, "look"))


@every_variant
def test_one_seed_gives_one_result_however_it_is_driven(world, asked):
    straight = fresh(world, asked, 400)
    agent, history = fresh(world, asked)
    for steps in [1, 2, 17, 40, 5, 61, 90]:
        agent.advance(steps, FOREVER, history)
        look_at(agent)
        agent.step(FOREVER, history)
        until = history.episodes + 1
        agent.advance(8, until, history)
        assert history.episodes <= until
        saved = agent.knowledge(), agent.working_state()
        agent, _ = fresh(world, asked)
        agent.restore(*saved)
    agent.advance(400 - history.steps, FOREVER, history)
    np.testing.assert_equal(everything(agent, history), everything(*straight))


def test_global_random_state_is_left_alone_and_seeds_differ():
    before = torch.get_rng_state(), np.random.get_state()
    a, b = (fresh("blobs", {"seed": seed})[0].knowledge()["network.0.weight"] for seed in (0, 1))
    assert (a != b).any() and torch.equal(before[0], torch.get_rng_state())
    np.testing.assert_equal(before[1], np.random.get_state())


def test_it_stops_exactly_when_all_copies_end_together():
    agent, history = fresh("mountain-car")
    agent.advance(FOREVER, 1, history)
    assert (history.episodes, history.steps) == (1, 88)
    assert agent.step(2, history) is None and history.episodes == 2
    assert agent.step(3, history).outcome == TIMED_OUT


@every_variant
def test_steps_tell_the_truth(world, asked):
    agent, history = fresh(world, asked)
    for _ in range(80):
        before, seen = agent.state, agent.world.rules.observe(agent.state)
        outside = agent.decide(seen, stream(0, "ties"))
        step = agent.step(FOREVER, history)
        decision = step.decision
        expected = outside.q if decision.head is None else outside.head_q[decision.head]
        np.testing.assert_allclose(decision.q, expected, atol=1e-3)
        assert step.before == before and np.isfinite(decision.q[decision.action])
        assert decision.chances[decision.action] > 0
        assert decision.chances.sum() == pytest.approx(1)
        if asked.get("dueling"):
            legal = decision.q[np.isfinite(decision.q)]
            assert decision.value == pytest.approx(getattr(legal, asked["dueling"])(), abs=1e-3)
        assert 1 <= len(step.update) <= 4
        assert all(len(line.formula) <= 36 and len(line.numbers) <= 34 for line in step.update)


@pytest.mark.parametrize("policy", ["epsilon-greedy", "epsilon-soft", "softmax", "greedy"])
def test_actions_are_drawn_with_the_chances_shown(policy):
    agent, history = fresh("mountain-car", {"copies": 1, "learning_starts": FOREVER}, 50)
    change(agent, policy=policy, epsilon=0.4, soft_epsilon=0.3, temperature=1, hold=3)
    decisions = [agent.step(FOREVER, history).decision for _ in range(2000)]
    drawn = np.bincount([d.action for d in decisions], minlength=3) / len(decisions)
    np.testing.assert_allclose(drawn, np.mean([d.chances for d in decisions], 0), atol=0.03)
    held = [i for i, d in enumerate(decisions) if "being held" in d.note]
    assert bool(held) == (policy != "greedy")
    assert all(decisions[i].chances[decisions[i - 1].action] == 1 for i in held if i)


def test_a_head_is_followed_for_a_whole_episode():
    agent, history = fresh("deep-sea", {**BOOTSTRAPPED, "size": 5})
    heads = np.reshape([agent.step(FOREVER, history).decision.head for _ in range(100)], (20, 5))
    assert (heads == heads[:, :1]).all() and set(heads[:, 0]) == {0, 1, 2}


def test_the_heads_vote():
    agent, _ = fresh("deep-sea", {**BOOTSTRAPPED, "prior_scale": 0})
    *_, matrix, bias = agent.network.state_dict().values()
    matrix.zero_()
    bias.copy_(torch.tensor([0.0, 1, 0, 1, 100, 0]))
    assert agent.q_values((0,)).argmax() == 0
    assert agent.greedy_action((0,), stream(0, "ties")) == 1
    assert agent.decide((0,), stream(0, "ties")).chances.tolist() == [0, 1]


def test_a_persons_step_is_learned_and_explained_with_its_own_numbers():
    step = fresh("mountain-car")[0].step(FOREVER, History())
    agent, _ = fresh("mountain-car", {"gamma": 0.9})
    q, worth = agent.q_values(step.before)[step.decision.action], agent.q_values(step.after).max()
    _, aim, error, _ = agent.learn_from(step)
    shown = re.findall(r"-?\d+\.?\d*", f"{aim.numbers} {error.numbers}".replace("−", "-"))
    target = -1 + 0.9 * worth
    expected = [-1, 0.9, worth, target, target, q, target - q]
    assert [float(number) for number in shown] == pytest.approx(expected, abs=0.01)
    assert (agent.q_values(step.before)[step.decision.action] - q) * (target - q) > 0


def test_only_real_endings_are_stored_as_terminal():
    car, history = fresh("mountain-car", steps=99)
    assert history.episodes == 3 and not car.replay.terminal.any()
    sea, history = fresh("deep-sea", steps=99)
    assert sea.replay.terminal.sum() == history.episodes == 9


def test_the_switches_change_what_is_learned_from():
    agent, history = fresh("mountain-car", {"n_step": 1, "learning_starts": 61}, 60)
    agent.learner.target_network.layers[-1].bias.data += 500 * agent.network.scale
    change(agent, update_every=1)
    assert float(agent.step(FOREVER, history).update[1].numbers.split("= ")[1]) > 400
    change(agent, target_network=False, replay=False)
    whose, aim, *_ = agent.step(FOREVER, history).update
    assert aim.formula.endswith("max Q(s′)") and whose.formula == "a recent step"
    assert abs(float(aim.numbers.split("= ")[1].replace("−", "-"))) < 100


def test_rooms_converges_to_the_known_q_in_the_worlds_units():
    run = Run(settings_for("rooms", {"agent": "dqn"}))
    run.advance(10**9)
    no = -np.inf
    expected = [[no, no, no, no, 400, no], [no, 400, 256, no, 400, no], [no, 400, no, no, 400, 500]]
    np.testing.assert_allclose(run.agent.q_rows(np.array([0, 3, 5])), expected, rtol=0.02)


def test_the_default_solves_mountain_car():
    run = Run(settings_for("mountain-car", {"agent": "dqn"}))
    while not run.finished and (not run.scores or run.scores[-1][1] < -110):
        run.advance(1000)
    assert run.scores[-1][1] >= -110 and run.history.steps < 600_000


@pytest.mark.slow
def test_bootstrapping_finds_the_treasure_that_dithering_misses():
    scores = []
    for agent in ("bootstrapped-dqn", "dqn"):
        run = Run(settings_for("deep-sea", {"agent": agent, "size": 16, "episodes": 600}))
        run.advance(10**9)
        scores.append(run.best.score.mean_return)
    assert scores == pytest.approx([0.99, 0], abs=0.011)


@pytest.mark.parametrize("factor", [1e3, np.nan])
def test_divergence_goes_back_to_good_weights(factor):
    agent, history = fresh("mountain-car", steps=600)
    good = agent.working_state()["last_good.0.weight"]
    for weights in agent.network.state_dict().values():
        weights *= factor
    with pytest.raises(Diverged, match="last good weights"):
        agent.advance(100, FOREVER, history)
    np.testing.assert_equal(agent.knowledge()["network.0.weight"], good)
    agent.advance(100, FOREVER, history)
    assert np.isfinite(agent.q_rows(np.arange(9))).all()


@every_variant
def test_knowledge_alone_shows_the_same_and_trains_on(world, asked):
    (trained, history), (agent, _), rows = (
        fresh(world, asked, 200),
        fresh(world, asked),
        np.arange(6),
    )
    agent.restore(trained.knowledge())
    np.testing.assert_equal(agent.q_rows(rows), trained.q_rows(rows))
    np.testing.assert_equal(agent.layers(rows), trained.layers(rows))
    assert agent.layers(np.arange(agent.world.rows))["visits"].sum() == 200
    agent.advance(100, FOREVER, history)
    assert (agent.q_rows(rows) != trained.q_rows(rows)).any()


def test_damaged_arrays_are_refused():
    asked = {**BOOTSTRAPPED, "size": 5}
    agent, _ = fresh("deep-sea", asked, 150)
    saved = agent.knowledge() | agent.working_state()
    indices = [
        "replay_action",
        "replay_following",
        "replay_after",
        "copy_states",
        "copy_heads",
        "copy_actions",
        "turn",
    ]
    damage = [(name, np.full_like(saved[name], 999)) for name in indices]
    for name, array in saved.items():
        damage += [(name, None), (name, array[None]), (name, array.astype(np.complex64))]
        if array.dtype.kind == "f":
            damage += [(name, np.full_like(array, bad)) for bad in (np.nan, -np.inf)]
    for name, bad in damage:
        with pytest.raises(GridplayError):
            fresh("deep-sea", asked)[0].restore(saved | {name: bad}, saved | {name: bad})


@every_variant
def test_the_manuals_plain_torch_gives_the_same_q(world, asked):
    (agent, _), file, manual = fresh(world, asked, 200), io.BytesIO(), {}
    agent.save_state_dict(file)
    file.seek(0)
    text = (Path(__file__).parents[2] / "docs" / "dqn.md").read_text(encoding="utf-8")
    exec(text.split("```python")[1].split("```")[0], manual)
    rows, legal = np.arange(6), agent.world.legal
    x = np.eye(agent.world.rows)[rows] if agent.world.discrete else agent.world.observations(rows)
    q = manual["q_values"](
        manual["load"](file),
        torch.tensor(x, dtype=torch.float32),
        agent.network.heads,
        agent.settings["dueling"],
        None if legal is None else torch.tensor(legal[rows]),
    )
    np.testing.assert_allclose(q.detach(), agent.q_rows(rows), atol=1e-3, rtol=1e-4)
