"""Read a table from a file or from the clipboard's text."""

import io
from pathlib import Path
from typing import Any, SupportsBytes

from nndesk.core.base.errors import NndeskError
from nndesk.core.base.limits import UNPACKED_BYTES
from nndesk.core.data.tables.grid import Grid
from nndesk.core.data.tables.layout import lay_out
from nndesk.core.data.tables.options import ReadOptions
from nndesk.core.data.tables.sheets import is_workbook, read_workbook
from nndesk.core.data.tables.table import Table
from nndesk.core.data.tables.text import read_bytes, read_lines

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".xlsx", ".xlsm", ".xls", ".ods")


def read_table(source: str | Path, *, guess: bool = False, **options: Any) -> Table:
    """Read a text file or workbook; `options` are the fields of `ReadOptions`.

    A file that can be read in two ways is refused. With `guess`, it is read in the likelier
    way, and the table's `doubts` say what was open.
    """
    return _table(Path(source), ReadOptions(**options), guess)


def parse_table(text: str | bytes, *, guess: bool = False, **options: Any) -> Table:
    r"""Read text, or its UTF-8, as `read_table` reads a file.

    >>> parse_table("x;y\n1,5;2")["x"].numbers
    array([1.5])
    """
    return _table(text, ReadOptions(**options), guess)


def read_grid(source: Path | str | SupportsBytes, options: ReadOptions) -> Grid:
    """Return the cells of a file, or of text or its UTF-8."""
    if isinstance(source, str):  # StringIO would convert it all, while no other thread can run
        source = source.encode(errors="replace")
    if not isinstance(source, Path):
        return read_lines(io.TextIOWrapper(io.BytesIO(bytes(source)), "utf-8", "replace"), options)
    try:
        if (size := source.stat().st_size) > UNPACKED_BYTES:
            raise NndeskError(f"{source.name} has {size:,} bytes; the limit is {UNPACKED_BYTES:,}.")
        data = source.read_bytes()
    except OSError as problem:
        raise NndeskError(f"Cannot read {source}: {problem.strerror}.") from None
    if not data:
        raise NndeskError(f"{source.name} is empty.")
    return read_workbook(data, options) if is_workbook(data) else read_bytes(data, options)


def _table(source: Path | str | bytes, options: ReadOptions, guess: bool) -> Table:
    table = lay_out(read_grid(source, options), options)
    if table.doubts and not guess:
        doubt = table.doubts[0]
        raise NndeskError(f"{doubt.problem}; settle it with the {doubt.option} option.")
    return table
