"""Each kind of world's view, and the layers that it can show."""

from typing import Any, get_args

from gridplay.app.views.bandit import BanditView
from gridplay.app.views.base import WorldView
from gridplay.app.views.blobs import BlobsView
from gridplay.app.views.car import CarView
from gridplay.app.views.cart_pole import PoleView
from gridplay.app.views.corridor import CorridorView
from gridplay.app.views.deep_sea import DeepSeaView
from gridplay.app.views.gym import EnvView, GymView
from gridplay.app.views.maps import MapView
from gridplay.app.views.max_bias import MaxBiasView
from gridplay.app.views.random_walk import WalkView
from gridplay.app.views.rooms import RoomsView
from gridplay.declare import memories_of
from gridplay.policies import POLICIES
from gridplay.settings import Settings
from gridplay.settings.showing import Layer
from gridplay.worlds.catalog import make_world

VIEWS: dict[str, type[WorldView[Any]]] = {
    "blobs": BlobsView,
    "mountain-car": CarView,
    "cart-pole": PoleView,
    "deep-sea": DeepSeaView,
    "bandit": BanditView,
    "random-walk": WalkView,
    "max-bias": MaxBiasView,
    "short-corridor": CorridorView,
    "map": MapView,
    "matrix": RoomsView,
    "gym": GymView,
    "env": EnvView,
}


def view_of(settings: Settings) -> WorldView[Any]:
    world = make_world(settings)
    return VIEWS["gym" if settings.kind == "env" and world.discrete else settings.kind](world)


def layers_of(settings: Settings) -> list[Layer]:
    offered = {*VIEWS[settings.kind].layers, "answer", "check"}
    if settings.learns == "v":
        offered -= {"actions", "answer", "check"}
        offered |= {"exact", "error"} if settings.kind in ("map", "deep-sea") else set()
    if settings.kind == "short-corridor":  # whose view always shows the best
        offered -= {"answer", "check"}
    if settings.agent == "tile-sarsa":
        offered.add("tiles")
    if "epsilon" in memories_of(POLICIES[settings.policy]) and "visits" in offered:
        offered.add("epsilon")
    if settings.uses_network:
        offered.add("network")
    if settings.agent == "bootstrapped-dqn":
        offered.add("heads")
    return [layer for layer in get_args(Layer) if layer in offered]


def raced(layers: list[Layer]) -> list[Layer]:
    """Those that mean the same for every agent of a race."""
    return [layer for layer in layers if layer in WorldView.layers]
