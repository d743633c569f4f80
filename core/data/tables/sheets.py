"""Read a sheet of an xlsx, xls or ods workbook into a grid."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import chain, islice
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import ParseError

import numpy as np

from nndesk.core.base.errors import NndeskError, count, listing, suggestion
from nndesk.core.base.limits import check_cells, overpacked
from nndesk.core.base.variables import name_key
from nndesk.core.data.tables import markup, spelling
from nndesk.core.data.tables.body import places
from nndesk.core.data.tables.grid import (
    CHUNK_CELLS,
    EMPTY,
    NUMBER,
    Grid,
    GridBuilder,
    decimal_doubts,
    letters,
)
from nndesk.core.data.tables.options import ReadOptions

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAMAGE = zipfile.BadZipFile, zlib.error, ParseError, EOFError, KeyError, RuntimeError, UnicodeError
_NUMBERS = frozenset({float, int})
_ODS_DURATION = re.compile(r"^PT(\d+)H(\d\d)M([\d.]+)S$")


def is_workbook(data: bytes) -> bool:
    """Go by content: instruments often call their text files .xls."""
    return data.startswith((_ZIP, _OLD_EXCEL))


def read_workbook(data: bytes, options: ReadOptions) -> Grid:
    from python_calamine import (
        CalamineError,
        CalamineWorkbook,
        PasswordError,
        SheetTypeEnum,
        SheetVisibleEnum,
    )

    try:
        archive = _checked_archive(data) if data.startswith(_ZIP) else None
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
            names = tuple(s.name for s in sheets)
            shown = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]
            tried = [_named(options.sheet, names)] if options.sheet is not None else shown
            grid = None
            for name in tried:
                other = _read_marked_up(book, archive, name, options)
                if grid is None or _promise(other) > _promise(grid):
                    grid = other
                if _promise(grid)[0]:
                    break
    except PasswordError:
        raise NndeskError("The workbook has a password; save a copy without one.") from None
    except (CalamineError, *_DAMAGE) as problem:
        raise NndeskError(f"The workbook is damaged or too large ({problem}).") from None
    if grid is None:
        raise NndeskError("The workbook has no visible sheet.")
    others = listing(spelling.quoted(name) for name in tried if name != grid.used.sheet)
    if others:
        grid = grid.remarking(f'Read the sheet "{grid.used.sheet}"; the file also has {others}.')
    grid = replace(grid, sheets=names)
    proven = spelling.proven_marks(grid.words)
    if options.decimal or len(proven) == 1:
        return grid
    suspects = (word for word in grid.words if proven or "," in word)
    return replace(grid, doubts=decimal_doubts(grid, suspects))


def _checked_archive(data: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(data))
    if refusal := overpacked(sum(part.file_size for part in archive.infolist()), len(data)):
        raise NndeskError(f"The workbook {refusal}.")
    return archive


def _named(wish: str | int, names: tuple[str, ...]) -> str:
    keys = {str(number): name for number, name in enumerate(names, 1)}
    if isinstance(wish, str):
        keys |= {name_key(name): name for name in names}
    if wish in names:
        return str(wish)
    if found := keys.get(name_key(str(wish))):
        return found
    raise NndeskError(f'There is no sheet "{wish}"; {suggestion(str(wish), names)}')


def _promise(grid: Grid) -> tuple[bool, int, int]:
    """Rank sheets: one full of numbers is surely data, unlike a page of notes."""
    numbers, filled = int((grid.kinds == NUMBER).sum()), int(np.count_nonzero(grid.kinds))
    return numbers >= 20 and 2 * numbers > filled, numbers, filled


def _read_marked_up(
    book: "CalamineWorkbook", archive: zipfile.ZipFile | None, name: str, options: ReadOptions
) -> Grid:
    # calamine has an xls file's merges at hand; for xlsx it would parse all again.
    if archive is None:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        return _as_marked_up(_read_sheet(sheet, options), markup.Markup(sheet.merged_cell_ranges))
    with ThreadPoolExecutor(1) as beside:  # unpacking and calamine both let go of Python's lock
        marks = beside.submit(markup.read_markup, archive, name)
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        return _as_marked_up(_read_sheet(sheet, options), marks.result())


def _read_sheet(sheet: "CalamineSheet", options: ReadOptions) -> Grid:
    builder = GridBuilder()
    height, width = sheet.height, sheet.width
    top, left = sheet.start or (0, 0)
    check_cells(height * width, f'The sheet "{sheet.name}"')
    # calamine yields the empty rows above the first cell, but not the empty columns beside it.
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True) if height else iter(())
    rows = islice(rows, top, None)
    while chunk := list(islice(rows, 1 + CHUNK_CELLS // max(width, 1))):
        shape = len(chunk), width
        if all(cells.count("") == width for cells in chunk):  # a stray cell may lie far below
            builder.add(np.broadcast_to(np.nan, shape), np.broadcast_to(np.int32(0), shape))
            continue
        codes = np.zeros(shape, dtype=np.int32)
        for row, cells in enumerate(chunk):
            if not _NUMBERS.issuperset(map(type, cells)):
                for place in [p for p, cell in enumerate(cells) if type(cell) not in _NUMBERS]:
                    codes[row, place] = builder.vocabulary[_text(cells[place])]
                    cells[place] = np.nan
        numbers = np.fromiter(chain.from_iterable(chunk), float, codes.size)
        builder.add(numbers.reshape(codes.shape), codes)
    words = builder.words()
    mark = options.decimal or ("," if spelling.proven_marks(words) == {","} else ".")
    marks = options.decimal or (",." if mark == "," else ".,")
    used = ReadOptions(sheet=sheet.name, decimal=mark)
    grid = builder.build(words, marks, np.arange(height) + top + 1, used)
    return replace(grid, columns=grid.columns + left, sheets=(sheet.name,))


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return _ODS_DURATION.sub(r"\1:\2:\3", cell) if cell[:2] == "PT" else cell
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    if isinstance(cell, timedelta):  # in hours, as the sheet shows it
        hours, rest = divmod(abs(cell), timedelta(hours=1))
        return f"{'-' * (cell.days < 0)}{hours:02}{str(rest)[1:]}"
    if isinstance(cell, bool | date | time):
        return str(cell).upper()
    return "#N/A"  # an error, of whatever kind and in whatever language


def _as_marked_up(grid: Grid, marks: markup.Markup) -> Grid:
    """Blank uncalculated formulas, fill merged cells, and name what the sheet hides."""
    if marks.uncalculated:
        rows, columns = np.transpose(marks.uncalculated) + 1
        inside = np.isin(rows, grid.rows) & np.isin(columns, grid.columns)
        cells = grid.rows.searchsorted(rows[inside]), grid.columns.searchsorted(columns[inside])
        grid.numbers[cells], grid.codes[cells], grid.kinds[cells] = np.nan, 0, EMPTY
        grid = grid.remarking(
            f"No value is stored for {count(len(rows), 'formula')}, such as "
            f"{letters(int(columns[0]))}{rows[0]}: recalculate the workbook in a spreadsheet "
            "and save it."
        )
    _fill_merged(grid, marks.merged)
    for lines, hidden in (grid, marks.hidden_rows), (grid.turned(), marks.hidden_columns):
        if hidden and grid.kinds.size:
            unseen, first = np.zeros(len(lines.rows), dtype=bool), lines.rows[0] - 1
            for run in hidden:
                unseen[max(run.start - first, 0) : max(run.stop - first, 0)] = True
            if (unseen := unseen & lines.kinds.any(axis=1)).any():
                where = places(lines, unseen)
                grid = grid.remarking(f"Read {where} too, which the sheet hides.")
    return grid


def _fill_merged(grid: Grid, merged: Iterable[tuple[markup.Place, markup.Place]]) -> None:
    """A cell that is merged down several rows stands for each of them."""
    for (top, left), (bottom, _) in merged if grid.kinds.size else ():
        row, column = top + 1 - grid.rows[0], left + 1 - grid.columns[0]
        if 0 <= row < len(grid.rows) and 0 <= column < len(grid.columns):
            for cells in (grid.numbers, grid.codes, grid.kinds):
                cells[row : row + bottom - top + 1, column] = cells[row, column]
