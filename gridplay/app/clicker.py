"""One button gives a whole lesson: it runs the page, reveals its answer and then turns it."""

from gridplay.app import actions, sweep_actions, teaching
from gridplay.app.model import Model
from gridplay.session.session import Session

MOST_GAMES = 6  # after which a page that is still not done is passed by


def forward(model: Model) -> None:
    progress = model.lesson
    if not model.presenting:
        teaching.turn(model, 1)
    elif progress is None:
        if model.screen == "compare":
            actions.start_or_cancel_comparison(model)
        elif model.screen == "solve":
            sweep_actions.run_or_pause(model)
        elif model.screen != "play":
            actions.run_or_pause(model)
    elif progress.done and not progress.revealed:
        teaching.reveal(model)
    elif progress.revealed or not progress.page.check or not _carry_on(model):
        teaching.turn(model, 1)


def _carry_on(model: Model) -> bool:
    """Do the next part of the page's task. False if there is no more that a click can do."""
    snapshot = model.snapshot
    if not (snapshot and model.link.settled) or (model.lesson and model.lesson.stage != "ready"):
        return True
    if model.screen == "compare":
        if not model.comparing.started:
            actions.start_comparison(model)
            return True
        return bool(snapshot.comparison and snapshot.comparison.running)
    if model.screen == "solve":
        return sweep_actions.carry_on(model)
    if model.screen == "play":
        game, solved = snapshot.game, model.view.world.solved_as
        if not (game and solved and game.control == "player" and game.games < MOST_GAMES):
            return False
        model.link.send(Session.demonstrate)
        return True
    if snapshot.running:
        model.set_speed("fast" if model.speed == "watch" else "max")
    elif model.speed == "step" or not snapshot.finished:
        actions.run_or_pause(model)
    elif model.lesson and not model.lesson.begun:
        model.lesson.begun = True
    elif snapshot.best is not None and not snapshot.race and not snapshot.scoring:
        model.link.send(Session.restore_best)
    else:
        return snapshot.scoring
    return True
