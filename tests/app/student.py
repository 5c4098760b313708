"""What a student does on each page of the shipped lessons, by keys and clicks."""

import os
import time

import numpy as np
import pygame

from gridplay.app import teaching
from gridplay.app.commands import COMMANDS
from gridplay.directions import STRAIGHT
from gridplay.worlds.base import CONTINUES
from gridplay.worlds.blobs import distance, pieces

LONG = bool(os.environ.get("GRIDPLAY_LONG"))

# The answer that each prediction's explanation is written for, by the page's title.
ANSWERS = {
    "Knowing nothing": "Below −100",
    "The first update": "50",
    "Where does it stop?": "At 500",
    "Caring less about later": "At 200",
    "Good enough?": "ε-greedy",
    "ε-soft is the mirror": "ε = 0.9",
    "Softmax": "Softmax",
    "VDBE": "About −13",
    "A big table": "Below 0",
    "Much more practice": "Above 15",
    "Train against a hunter": "Yes, it scores above 0",
    "How many bins?": "20 bins each",
    "A schedule for ε": "Linear",
    "Is the last the best?": "An earlier one",
    "Q-learning's path": "Along the edge",
    "SARSA's path": "Further from the edge",
    "Side by side": "SARSA",
    "Who earns more?": "SARSA",
    "With no random moves": "About the same",
    "A table learns row by row": "Below 0",
    "A network generalises": "Above 0",
    "Replay": "With replay",
    "The target network": "With the frozen copy",
    "Pinning V down": "Exactly 0",
    "Many actions alike": "Dueling",
    "Random moves": "No",
    "Following a hunch": "Yes",
    "Only a picture": "Above 15",
    "The price of pixels": "Offsets",
    "One sweep by hand": "−1.75",
    "Until nothing changes": "At about −22",
    "Policy iteration": "Fewer than 5",
    "Value iteration": "16",
    "How much to explore": "ε = 0.1",
    "Upper confidence": "UCB",
    "Each at its best": "UCB's",
    "TD against Monte Carlo": "TD",
    "Returns are noisy": "SARSA",
    "The best n": "About 4",
    "Two tables, less bias": "Nearly always",
    "Planning saves steps": "50 planning steps",
    "The way is blocked": "Dyna-Q+",
    "A shortcut opens": "Dyna-Q+'s",
    "Eight coarse grids": "Yes",
    "Tiles up the mountain": "0.5",
    "REINFORCE's step size": "α = 2⁻¹³",
    "A baseline": "With a baseline",
}
# Enough for a figure's answer to come out, which keeps the default tests short.
FEWER_SEEDS = {"The best n": 10, "Two tables, less bias": 300, "Tiles up the mountain": 3}
FEWER_SEEDS |= dict.fromkeys(["The way is blocked", "A shortcut opens", "Returns are noisy"], 6)
FEWER_SEEDS |= dict.fromkeys(["REINFORCE's step size", "A baseline", "Planning saves steps"], 6)


def press(robot, *keys):
    for key in keys:
        robot.press(key)
        robot.settle()


def until_done(robot, act, most=2000):
    for _ in range(most):
        if robot.model.lesson.done:
            return
        act(robot)


def wait_unseen(robot, condition):
    """As `wait_for`, but drawing only now and then, since frames are most of what a page costs."""
    model, began = robot.model, time.monotonic()
    drawn = began
    while not (model.link.settled and condition()):
        assert time.monotonic() < began + 240, robot.texts
        model.link.client.arrival.wait(0.02)
        robot.shell.wants_frame()
        model.keep_consistent()
        teaching.follow_lesson(model)
        if time.monotonic() > drawn + 0.5:
            robot.draw()
            drawn = time.monotonic()
        time.sleep(min((time.monotonic() - began) / 10, 0.1))  # so fewer snapshots are made


def run(robot):
    if robot.model.screen in ("train", "race", "solve"):
        robot.press("4")
    robot.press("space")
    wait_unseen(robot, lambda: robot.model.lesson.done)


def step(robot):
    def again(robot):
        # Each pause waits for a score, so pause after every step only where the answer needs it.
        for _ in range(1 if robot.model.lesson.page.choices else 10):
            COMMANDS["one step"].do(robot.model)
        wait_unseen(robot, lambda: not (robot.snapshot.scoring or robot.model.link.busy))
        teaching.follow_lesson(robot.model)

    for _ in range(3):
        if not robot.model.lesson.done:
            press(robot, "n")
    until_done(robot, again)


def walk(route):
    keys = {"u": "up", "d": "down", "l": "left", "r": "right"}
    return lambda robot: press(robot, *(keys[letter] for letter in route))


def play(key_for):
    """Play episode after episode, with a key for each state. Start again if it leads nowhere."""

    def move(robot):
        so_far = robot.snapshot.game.yours
        again = so_far.outcome != CONTINUES or so_far.steps > 30
        press(robot, "space" if again else key_for(robot.snapshot.scene.state))

    return lambda robot: until_done(robot, move)


def towards(cell, goal, avoid):
    steps = {key: tuple(np.add(cell, step)) for key, step in STRAIGHT.items()}
    return min(steps, key=lambda key: (steps[key] == avoid, distance(steps[key], goal)))


def to_the_food(state):
    player, food, _, enemy = pieces(state)
    return towards(player, food, enemy)


def after_the_blob(state):
    player, food, _, enemy = pieces(state)
    return towards(enemy, player, food)


def swing(robot):
    """Hold the key for the way that the car is moving."""
    while not robot.model.lesson.done:
        if robot.snapshot.game.yours.outcome != CONTINUES:
            press(robot, "space")
        rightwards = robot.snapshot.scene.state[1] > 0
        key = {"key": pygame.K_RIGHT if rightwards else pygame.K_LEFT, "mod": 0, "unicode": ""}
        robot.post(pygame.KEYDOWN, **key)
        robot.wait_for(
            lambda was=rightwards: (
                robot.snapshot.game.yours.outcome != CONTINUES
                or (robot.snapshot.scene.state[1] > 0) != was
            )
        )
        robot.post(pygame.KEYUP, **key)


def raise_epsilon(robot):
    press(robot, "4", "space")
    robot.wait_for(lambda: robot.snapshot.finished)
    assert not robot.model.lesson.done
    robot.click("epsilon", 0.5)
    run(robot)


def restore_best(robot):
    press(robot, "[", "[")
    assert not robot.model.lesson.done
    robot.click("best")


def lower_gamma(robot):
    robot.click("gamma", 0.5)
    robot.wait_for(lambda: robot.model.lesson.done)


TASKS = {
    "Evaluating a policy": lower_gamma,
    "One sweep by hand": step,
    "States and actions": walk("ddrrrurrrrruuu"),
    "Rewards": play(to_the_food),
    "The best return": walk("u" + "r" * 11 + "d"),
    "Actions can go wrong": play(lambda state: "right" if state[0] < 4 or state[0] == 8 else "up"),
    "Six rooms": play(lambda state: "45315"[state[0]] if state[0] < 5 else "5"),
    "The first update": step,
    "Value flows backwards": step,
    "The price of exploring": raise_epsilon,
    "Catch it": play(after_the_blob),
    "Catch it now": play(after_the_blob),
    "Too weak to climb": swing,
    "Go back to the best": restore_best,
    "Inside one step": step,
    "Two questions": step,
    "Pinning V down": step,
    "The deep sea": walk("r" * 20),
    "Ten opinions": step,
    "Pull the arms": lambda robot: until_done(robot, lambda robot: press(robot, "1")),
    "From whole episodes": step,
    "From the next guess": step,
}


def do_page(robot):
    """Pick the expected answer, if there are any, and do the task. Most tasks are to run."""
    page = robot.model.lesson.page
    if page.choices:
        robot.click(ANSWERS[page.title])
    few = 3 if page.setup.settings.uses_network else FEWER_SEEDS.get(page.title)
    if page.setup.compare and few and not LONG:
        robot.model.comparing.change(seeds=few)
        run(robot)
    else:
        TASKS.get(page.title, run)(robot)
    robot.settle()
    robot.draw()
