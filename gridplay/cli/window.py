"""The commands that start the app."""

from argparse import Namespace

from gridplay.cli.output import say
from gridplay.cli.worlds import settings_in


def open_file(options: Namespace) -> int:
    from gridplay.app.main import open_window

    return open_window(options.file)


def play(options: Namespace) -> int:
    settings = settings_in(options)
    from gridplay.app.main import open_window

    return open_window(settings=settings, play=True)


def check(_options: Namespace) -> None:
    from gridplay.app.self_test import self_test

    self_test(say)
