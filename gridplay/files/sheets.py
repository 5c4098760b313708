"""Writing CSV in which numbers stay numbers and text stays text in a spreadsheet."""

import codecs
import csv
from collections.abc import Iterable, Sequence
from typing import IO, Any


def write_rows(file: IO[bytes], header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    writer = csv.writer(codecs.getwriter("utf-8")(file))
    writer.writerow(map(_inert, header))
    writer.writerows(map(_inert, row) for row in rows)


def _inert(cell: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if formula else cell
