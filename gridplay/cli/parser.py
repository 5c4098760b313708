"""The commands and their options. Setting flags come from the declarations."""

import argparse
import difflib
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NoReturn

from gridplay.cli import homework
from gridplay.cli.flags import add_own_flags, add_reading_flags, add_setting_flags, whole_number
from gridplay.errors import GridplayError

WORLD_HELP = (
    "blobs, mountain-car, cart-pole, rooms, deep-sea, cliff, windy, maze, book-grid, jump-grid, "
    "small-grid, frozen-lake, frozen-lake-8x8, bandit, random-walk, max-bias, blocking-maze, "
    "shortcut-maze, short-corridor, a map or reward-matrix file, gym:ID or FILE.py"
)
WORLD_FORMS = ("map", "matrix")
TABLE_FORMS: tuple[str, ...] = ("position-first", "velocity-first")
TABLE_FORMS += ("raw", "zero-to-one", "minus-one-to-one", "one-hot")  # and a network's inputs
TABLE_FORMS += ("state-number", "state-fraction", "row-column", "column-row")
MOST_EVALUATED = 10_000_000


class Parser(argparse.ArgumentParser):
    """Turns argparse's usage dump into one sentence."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)
        # Before Python 3.14, argparse takes a value such as -1e3 for a flag.
        self._negative_number_matcher = re.compile(r"-\.?\d")

    def error(self, message: str) -> NoReturn:
        message = message.removeprefix("argument ")
        raise GridplayError(f"{message[0].upper()}{message[1:]}; see {self.prog} --help.")

    def parse_all(self, words: Sequence[str]) -> argparse.Namespace:
        options, extra = self.parse_known_args(words)
        if extra:
            word = next((word for word in extra if word.startswith("-")), extra[0])
            hint = _hint(word.partition("=")[0], self._option_string_actions, self.prog)
            raise GridplayError(f"{self.prog} does not take {word[:40]!r}; {hint}")
        return options


def _hint(word: str, known: Iterable[str], program: str) -> str:
    close = difflib.get_close_matches(word.lower(), list(known), 1, 0.75)
    return f"did you mean {close[0]}?" if close else f"see {program} --help."


def parse(words: Sequence[str]) -> argparse.Namespace:
    """The options, with `handler` naming the function of this package that carries them out."""
    top, commands = build(words[0].lower() if words else "")
    if words and words[0].lower() in commands:
        return commands[words[0].lower()].parse_all(words[1:])
    if words and not words[0].startswith("-") and not os.path.exists(words[0]):  # noqa: PTH110
        hint = _hint(words[0], commands, top.prog)
        raise GridplayError(f"There is no command or file called {words[0][:200]!r}; {hint}")
    return top.parse_all(words)


def build(asked: str) -> tuple[Parser, dict[str, Parser]]:
    """Only the command that is asked for gets its options, as finding the settings loads NumPy."""
    commands = {}
    defined = _play, _train, _evaluate, _solve, _compare, _figure, _convert, _movie
    for define in (*defined, *homework.COMMANDS, _leaderboard, _self_test):
        name = define.__name__[1:].replace("_", "-")
        commands[name] = Parser(prog=f"gridplay {name}", description=define.__doc__)
        if name == asked:
            define(commands[name])
    listed = "\n".join(f"  {name:<13}{command.description}" for name, command in commands.items())
    top = Parser(
        prog="gridplay",
        usage="gridplay [FILE]\n       gridplay COMMAND [--help] ...",
        description="Watch reinforcement learning happen. With no command, the window opens.",
        epilog=f"commands:\n{listed}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    top.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="a run, Q-table, network, map or lesson"
    )
    top.set_defaults(handler="window:open_file")
    return top, commands


def _world(command: Parser, forms: Sequence[str] = WORLD_FORMS, **more: Any) -> None:
    command.add_argument("world", metavar="WORLD", help=WORLD_HELP, **more)
    command.add_argument("--preset", metavar="NAME", help="start from a preset, such as tutorial")
    add_reading_flags(command, forms)


def _file(command: Parser, name: str, help: str, metavar: str = "FILE", **more: Any) -> None:
    command.add_argument(name, type=Path, metavar=metavar, help=help, **more)


def _json(command: Parser) -> None:
    command.add_argument("--json", action="store_true", help="print one JSON object and no more")


def _reading(command: Parser) -> None:
    """What a Q-table's own file may leave open."""
    command.add_argument("--world", help="its world, where the file does not settle that")
    add_reading_flags(command, WORLD_FORMS + TABLE_FORMS)
    add_setting_flags(command, ("world", "rules"), also=("activation", "dueling"))


def _play(command: Parser) -> None:
    """Open the window in keyboard play."""
    command.usage = "%(prog)s WORLD [options]"
    _world(command)
    add_setting_flags(command)
    add_own_flags(command)
    command.set_defaults(handler="window:play")


def _train(command: Parser) -> None:
    """Train an agent. Ctrl+C keeps what was learned."""
    command.usage = "%(prog)s WORLD [options]\n       %(prog)s --from FILE [options]"
    _world(command, WORLD_FORMS + TABLE_FORMS, nargs="?")
    _file(
        command,
        "--from",
        "train on from a run, table or network, for --episodes more",
        dest="start",
    )
    _file(command, "--out", "save the result; the extension picks the format")
    command.add_argument("--best", action="store_true", help="save the best checkpoint to --out")
    _file(command, "--checkpoints", "write each checkpoint as EPISODE-qtable.npy", "DIR")
    _file(command, "--history", "write each episode's return and length", "CSV")
    _json(command)
    add_setting_flags(command)
    add_own_flags(command)
    command.set_defaults(handler="train:train")


def _evaluate(command: Parser) -> None:
    """Score a run, Q-table or network, with exploration and learning off."""
    command.usage = "%(prog)s FILE [options]"
    _file(command, "file", "a run, Q-table or network")
    episodes = whole_number("episodes", 1, MOST_EVALUATED)
    command.add_argument(
        "--episodes", type=episodes, default=1000, metavar="N", help="default 1000"
    )
    command.add_argument(
        "--seed", type=whole_number("seed", 0, 2**32 - 1), metavar="N", help="default the run's"
    )
    _json(command)
    _reading(command)
    command.add_argument("--network", metavar="FILE.py", help="the code of the run's own network")
    command.set_defaults(handler="files:evaluate")


def _solve(command: Parser) -> None:
    """Work out a world's exact values, or a policy's."""
    command.usage = "%(prog)s WORLD [options]"
    _world(command)
    add = command.add_argument
    add("--policy", metavar="random|FILE", help="evaluate this: a run, a Q-table or a .py's choose")
    add(
        "--method",
        type=str.lower,
        metavar="NAME",
        help="value-iteration (default), or policy-iteration, which starts from any --policy",
    )
    _json(command)
    add_setting_flags(command, ("world", "rules"), also=("gamma", "seed"))
    command.set_defaults(handler="solve:solve")


def _compare(command: Parser) -> None:
    """Vary settings over many seeds, on all cores."""
    command.usage = "%(prog)s WORLD --vary SETTING=A,B,... [options]"
    _world(command)
    add = command.add_argument
    repeated: dict[str, Any] = {"action": "append", "default": []}
    add("--vary", metavar="SETTING=A,B", help="such as bins=20,40; once or twice", **repeated)
    help = 'an arm with several settings, such as "Careful | agent=sarsa epsilon=0.05"; repeat it'
    add("--arm", metavar="ARM", help=help, **repeated)
    help = "return, steps, reward, cumulative, error, optimal or action:NAME"
    add("--measure", type=str.lower, metavar="NAME", help=help)
    add("--steps", type=whole_number("steps"), metavar="N", help="of a run, for a measure by step")
    add("--study", action="store_true", help="put the last varied setting along x")
    add("--log", type=str.lower, choices=("x", "y", "xy"), default="", help="logarithmic axes")
    add("--y-range", metavar="LOW,HIGH", help="the part of the y axis to draw")
    add("--title", default="", metavar="TEXT", help="above the picture")
    add("--seeds", type=whole_number("seeds"), default=10, metavar="N", help="default 10")
    _figure_outputs(command)
    add_setting_flags(command)
    add_own_flags(command)
    command.set_defaults(handler="compare:compare")


def _figure(command: Parser) -> None:
    """Make a figure of the gallery or of a lesson, or list the gallery."""
    command.usage = "%(prog)s [NUMBER | FILE.lesson] [options]"
    add = command.add_argument
    add("name", nargs="?", metavar="NUMBER", help="the book's number, such as 2.2, or a lesson")
    add("--page", type=whole_number("page", 1), metavar="N", help="default its first figure")
    add("--seeds", type=whole_number("seeds"), metavar="N", help="default the page's")
    _figure_outputs(command)
    command.set_defaults(handler="figure:figure")


def _figure_outputs(command: Parser) -> None:
    help = "default one for each core"
    command.add_argument("--workers", type=whole_number("workers"), metavar="N", help=help)
    _file(command, "--csv", "write the curves as CSV")
    _file(command, "--plot", "draw the curves as a PNG or an SVG")
    _json(command)


def _convert(command: Parser) -> None:
    """Write a run, Q-table or network in another format."""
    command.usage = "%(prog)s IN OUT [options]"
    _file(command, "file", "a run, Q-table or network", "IN")
    _file(command, "out", "the extension picks the format", "OUT")
    _reading(command)
    command.set_defaults(handler="files:convert")


def _movie(command: Parser) -> None:
    """Film a run as a GIF."""
    command.usage = "%(prog)s RUN OUT.gif [options]"
    _file(command, "file", "a saved run", "RUN")
    _file(command, "out", "where the GIF goes", "OUT.gif")
    command.add_argument(
        "--of",
        type=str.lower,
        choices=("learning", "episode"),
        default="learning",
        help="the Q-map forming (default), or one greedy episode",
    )
    _reading(command)
    command.set_defaults(handler="files:movie")


def _leaderboard(command: Parser) -> None:
    """Rank submitted tables, networks and agents on the same fresh episodes."""
    command.usage = "%(prog)s WORLD PATH [options]"
    command.epilog = "This runs any submitted .py file with your rights. It is no sandbox."
    _world(command)
    _file(command, "path", "a folder, or a zip from Moodle or Canvas", "PATH")
    for name, low, high, default, help in (
        ("episodes", 2, 100_000, 1000, "played by each entry; default 1000"),
        ("seed", 0, 2**32 - 1, 0, "of those episodes and of training; default 0"),
        ("train-episodes", 1, MOST_EVALUATED, None, "for a .py entry; default the world's"),
        ("seconds", 1, 86_400, 120, "that an entry may take to train; default 120"),
    ):
        count = whole_number(name, low, high)
        command.add_argument(f"--{name}", type=count, default=default, metavar="N", help=help)
    _file(command, "--csv", "write the ranks as CSV")
    _file(command, "--plot", "draw them as a PNG to project")
    _json(command)
    add_setting_flags(command, ("world", "rules"))
    command.set_defaults(handler="leaderboard:leaderboard")


def _self_test(command: Parser) -> None:
    """Check that this copy of gridplay works."""
    command.set_defaults(handler="window:check")
