"""The settings that each kind of world owns."""

from functools import partial
from typing import Annotated, Literal, NamedTuple

from gridplay.declare import Setting

_blobs = partial(Setting, when=("blobs",), group="rules")
_car = partial(Setting, when=("mountain-car",), unless=("tile-sarsa",), group="world", live=False)


class BlobSettings(NamedTuple):
    moves: Annotated[
        Literal["cardinal", "diagonal", "king"],
        _blobs(
            "Moves",
            "Four straight moves, four diagonal ones, or all eight and staying put.",
            group="world",
            live=False,
        ),
    ] = "cardinal"
    size: Annotated[
        int,
        Setting(
            "Size",
            "Cells along each side, or states of the walk.",
            3,
            100,
            high_for=(("blobs", 20),),
            when=("blobs", "deep-sea", "random-walk"),
            group="world",
            live=False,
        ),
    ] = 10
    sees: Annotated[
        Literal["offsets", "positions", "pixels"],
        _blobs(
            "Sees",
            "Its offsets from food and enemy, where all three are, or, for a network, only a "
            "picture of the board.",
            live=False,
        ),
    ] = "offsets"
    foods: Annotated[int, _blobs("Foods", "One food or two; the player sees the nearer.", 1, 2)] = 1
    food_motion: Annotated[
        Literal["still", "wander"], _blobs("Food", "Whether food stands still or moves at random.")
    ] = "still"
    enemy_motion: Annotated[
        Literal["still", "wander", "chase"],
        _blobs("Enemy", "Whether the enemy stands still, moves at random or chases the player."),
    ] = "still"
    move_reward: Annotated[float, _blobs("Move reward", "Paid for each move.", -100, 100)] = -1.0
    food_reward: Annotated[float, _blobs("Food reward", "Paid for food.", -1000, 1000)] = 25.0
    enemy_reward: Annotated[
        float, _blobs("Enemy reward", "Paid for meeting the enemy.", -1000, 1000)
    ] = -300.0


class CarSettings(NamedTuple):
    bins: Annotated[
        int,
        _car(
            "Bins",
            "Slices of each observed number in the table or map.",
            2,
            500,
            log=True,
            high_for=(("cart-pole", 30),),
            when=("mountain-car", "cart-pole", "binned"),
        ),
    ] = 128
    velocity_bins: Annotated[
        int | None,
        _car(
            "Velocity bins",
            "Slices of velocity, where that differs from position.",
            2,
            500,
            log=True,
            unset="same",
            group="rules",
        ),
    ] = None
    binning: Annotated[
        Literal["equal", "digitize", "digitize-short", "digitize-minus-one", "round"],
        _car(
            "Binning",
            "How observations map to bins: equal widths, or as other people's "
            "scripts do it with np.digitize or rounding.",
            group="rules",
        ),
    ] = "equal"


class MapSettings(NamedTuple):
    slip: Annotated[
        float,
        Setting(
            "Slip",
            "The chance that a move goes to one side instead.",
            0,
            1,
            when=("map",),
            group="world",
        ),
    ] = 0.0
    noise: Annotated[
        float,
        Setting(
            "Reward noise",
            "The standard deviation of normal noise in the rewards.",
            0,
            1000,
            log=True,
            when=("map", "bandit", "max-bias"),
            group="rules",
        ),
    ] = 0.0
    change_after: Annotated[
        int | None,
        Setting(
            "Walls change after",
            "The steps of training after which walls open and close.",
            1,
            10**9,
            log=True,
            unset="never",
            when=("changing",),
            group="world",
        ),
    ] = None
    walls_changed: Annotated[bool, Setting("Walls changed", "So far.", group=None)] = False


class TextbookSettings(NamedTuple):
    arms: Annotated[
        int,
        Setting("Arms", "How many there are.", 2, 30, when=("bandit",), group="world", live=False),
    ] = 10
    left_reward: Annotated[
        float,
        Setting(
            "Left reward", "Paid at the left end.", -1, 1, when=("random-walk",), group="rules"
        ),
    ] = 0.0


class EnvSettings(NamedTuple):
    spaces: Annotated[
        str, Setting("Spaces", "An environment's actions and observations.", group=None, live=False)
    ] = ""


WORLD_OWNERS = (BlobSettings, CarSettings, MapSettings, TextbookSettings, EnvSettings)
