"""Telling formats apart by their first bytes, and reading the table out of each."""

import json
import re
import zipfile
from pathlib import Path
from typing import IO

from gridplay.files import npy
from gridplay.files.limits import (
    MOST_CELLS,
    MOST_TABLE_BYTES,
    MOST_TEXT_BYTES,
    MOST_VALUES,
    Progress,
    Unreadable,
    check_size,
)
from gridplay.files.maps.spreadsheet import read_text
from gridplay.files.runs.run_file import INDEX, check_archive
from gridplay.files.tables.containers import table_in
from gridplay.files.tables.csv_table import csv_table
from gridplay.files.tables.notes import MOST_NOTE_BYTES, note_after
from gridplay.files.tables.pickled import Entries, filled
from gridplay.files.tables.pickles import read_pickle
from gridplay.files.tables.table import Table

ZIP, PICKLE = b"PK", b"\x80"
# How a pickle of a dict, a list or an array begins in the oldest two protocols.
OLD_PICKLES = (b"(dp", b"(lp", b"}q", b"]q", b"cnumpy", b"ccollections")
_EXPORT = "export the table as CSV, or with numpy.save"
FOREIGN = {
    b"version https://git-lfs": "it is a Git LFS pointer, not the table; "
    "run git lfs pull, or download the file itself from the repository's page",
    b"MATLAB": "it is a MATLAB file; save the table as CSV with writematrix",
    b"\x89HDF": f"it is an HDF5 file, as from Keras or pandas; {_EXPORT}",
    b"PAR1": f"it is a Parquet file; {_EXPORT}",
    b"ARROW1": f"it is a Feather file; {_EXPORT}",
    b"\xd0\xcf\x11\xe0": "it is an Excel workbook; save the sheet as CSV",
    b"\x1f\x8b": "it is compressed with gzip; unpack it first",
    b"<!": "it is a web page, not the table; download the raw file",
    b"<html": "it is a web page, not the table; download the raw file",
}


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(64)


def is_run(path: Path) -> bool:
    if not _start(path).startswith(ZIP):
        return False
    with zipfile.ZipFile(path) as archive:
        return INDEX in archive.namelist()


def read_table(path: Path, progress: Progress) -> Table:
    size, start = path.stat().st_size, _start(path)
    for signature, explanation in FOREIGN.items():
        if start.lstrip().startswith(signature):
            raise Unreadable(explanation)
    check_size(size, MOST_TABLE_BYTES, "bytes")
    if start.startswith(ZIP):
        return _from_zip(path, progress)
    if start.startswith(npy.MAGIC):
        with path.open("rb") as file:
            content, rest = _from_npy(file, size, progress)
    elif start.startswith((PICKLE, *OLD_PICKLES)):
        data = path.read_bytes()
        # The oldest protocol is text, whose line ends Git and Windows may have changed.
        if re.match(rb"[(c][ -~]*\r\n", start):
            data = data.replace(b"\r\n", b"\n")
        content, rest = read_pickle(data, progress)
    elif path.suffix.lower() in (".gridplay", ".npy", ".npz", ".pkl", ".pickle"):
        raise Unreadable(f"it is damaged or not a {path.suffix} file; copy or save it again")
    else:
        return _from_text(path)
    return table_in(content, note_after(rest))


def _from_npy(file: IO[bytes], size: int, progress: Progress) -> tuple[object, bytes]:
    if npy.read_header(file)[2].kind == "O":  # np.save of a dict is a pickle behind the header
        return read_pickle(file.read(size), progress)
    file.seek(0)
    return npy.read_npy(file, size, MOST_VALUES), file.read(MOST_NOTE_BYTES)


def _from_zip(path: Path, progress: Progress) -> Table:
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
        if "[Content_Types].xml" in names or "mimetype" in names:
            raise Unreadable("it is a workbook or a document; save the sheet as CSV")
        if not 0 < len(names) <= 100 or not all(name.endswith(".npy") for name in names):
            raise Unreadable("it is a zip with no run in it; unpack it, or save the run again")
        check_archive(archive, MOST_TABLE_BYTES)
        found, rest, pickled = Entries(), b"", 0
        for member in archive.infolist():
            with archive.open(member) as file:
                kind = npy.read_header(file)[2].kind
                pickled += kind == "O"
                # Labels are of no use, and each pickle may take up the whole of the limits.
                if kind in "biuf" or (kind == "O" and pickled == 1):
                    file.seek(0)
                    content, rest = _from_npy(file, member.file_size, progress)
                    found.keys.append(member.filename.removesuffix(".npy"))
                    found.values.append(filled(content))
    return table_in(found.values[0] if len(found.values) == 1 else found, note_after(rest))


def _from_text(path: Path) -> Table:
    text = read_text(path, MOST_TEXT_BYTES)
    if path.suffix.lower() != ".json" and not text.lstrip().startswith(("{", "[")):
        check_size(max(map(text.count, ",;\t |")) + 4 * text.count("\n"), MOST_CELLS, "cells")
        return csv_table(text)
    check_size(sum(map(text.count, ",[{{{")), MOST_CELLS, "cells")
    try:
        # The standard library's reader, since Python scripts write NaN, which deserves a word.
        return table_in(json.loads(text, object_pairs_hook=Entries.of))
    except json.JSONDecodeError as error:
        raise Unreadable(
            f"its JSON is broken or cut off at line {error.lineno}; save it again with json.dump"
        ) from error
