"""The `gridplay` command. Each subcommand is imported only when it runs, so help is instant."""

import multiprocessing
import pkgutil
import sys
from collections.abc import Sequence

from gridplay.cli import output
from gridplay.cli.parser import parse
from gridplay.errors import GridplayError


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and give its exit status."""
    output.prepare_streams()
    # In the executable, a worker process is this same program; this turns it into the worker.
    multiprocessing.freeze_support()
    try:
        options = parse(sys.argv[1:] if arguments is None else arguments)
        return pkgutil.resolve_name(f"gridplay.cli.{options.handler}")(options) or 0
    except GridplayError as error:
        output.note(str(error))
        return output.BAD_INPUT
    except KeyboardInterrupt:
        output.note("Interrupted.")
        return output.INTERRUPTED
