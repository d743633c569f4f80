"""What pasting does to a sheet. The table reader cuts the text into cells."""

import re
from itertools import groupby
from typing import Any

import numpy as np

from nndesk.core.base.arrays import Matrix
from nndesk.core.base.errors import NndeskError
from nndesk.core.base.limits import CATEGORIES, check_cells
from nndesk.core.base.variables import Variable
from nndesk.core.data.expressions import evaluate
from nndesk.core.data.sheet import Sheet, Texts
from nndesk.core.data.tables import Doubt, ReadOptions, Table, parse_table
from nndesk.core.data.tables.grid import NUMBER, WORD, Grid
from nndesk.core.data.tables.reading import read_grid
from nndesk.core.data.values import Data


def pasted(sheet: Sheet, row: int, column: int, text: str | bytes) -> tuple[Data, str]:
    """Return the data with `text` pasted at a cell, and a remark on anything that was guessed.

    Unlike an import, it keeps rows with gaps: inputs and targets pasted apart must stay in step.
    """
    if isinstance(text, str):  # a large clipboard comes as UTF-8, which is never converted whole
        text = text.encode(errors="replace")
    if not text or text.isspace():
        raise NndeskError("The clipboard holds no cells.")
    fresh = not sheet.data.values.size
    if re.match(rb"\s*[\[{]", text) and text.rstrip()[-1] in b"]}';":
        data = evaluate(text.decode(errors="replace"))
        return data if fresh else sheet.written(row, column, data.values), ""
    options: dict[str, Any] = {"separator": "\t"} if b"\t" in text else {}
    grid, remark = read_grid(text, ReadOptions(**options)), ""
    if grid.doubts and not options and b"." not in text and b";" not in text:
        # A spreadsheet puts tabs between cells, so these commas lie within them.
        options, remark = {"separator": "\t"}, "The commas were read as decimal commas."
        grid = read_grid(text, ReadOptions(**options))
    _refuse(grid.doubts)
    if not (filled := np.flatnonzero(grid.kinds.any(axis=1))).size:
        raise NndeskError("The clipboard holds only empty cells.")
    grid = grid.take_rows(slice(filled[-1] + 1))
    if fresh and (grid.kinds > NUMBER).any():
        table = parse_table(text, guess=True, **options)
        _refuse(table.doubts)
        return _table_data(table), " ".join([remark, *table.remarks[:3]]).strip()
    if fresh:
        return sheet.written(0, 0, grid.numbers), remark

    names = [sheet.heading(1, index) for index in range(sheet.shape[1])]
    first, below = grid.texts(0), grid.take_rows(slice(1, None))
    if sheet.data.variables and len(below.rows) and set(first) <= set(names):
        # Each write copies the data, so neighbours that stay neighbours go in together.
        for shift, run in groupby(range(len(first)), lambda k: names.index(first[k]) - k):
            start, *rest = run
            cells = _cells(below, slice(start, start + 1 + len(rest)))
            sheet = Sheet(sheet.written(row, start + shift, *cells))
        return sheet.data, remark
    if not sheet.has_text and len(below.rows) and (grid.kinds[0] == WORD).all():
        grid, remark = below, f"{remark} The header was left out.".strip()
    return sheet.written(row, column, *_cells(grid)), remark


def _refuse(doubts: tuple[Doubt, ...]) -> None:
    if doubts:
        raise NndeskError(f"{doubts[0].problem}. Import the clipboard, and choose in its preview.")


def _cells(grid: Grid, columns: slice = slice(None)) -> tuple[Matrix, Texts | None]:
    numbers = grid.numbers[:, columns]
    if not (grid.kinds > NUMBER).any():
        return numbers, None
    return numbers, Texts(np.isnan(numbers) * grid.codes[:, columns], np.array(grid.words, object))


def _table_data(table: Table) -> Data:
    """Text becomes categories, or labels if it comes first and names each sample."""
    labels: tuple[str, ...] = ()
    variables, rows = [], []
    for column in table.columns:
        if column.is_numeric:
            variables.append(Variable(column.name))
            rows.append(column.numbers[None])
            continue
        levels, places = column.levels
        present = np.unique(places[~column.missing])
        if column is table.columns[0] and len(table.columns) > 1 and len(present) == len(table):
            labels = tuple(levels[place] for place in places)
            continue
        if not 0 < len(present) <= CATEGORIES:
            sentence = f"{column.name} has {len(present):,} different texts"
            raise NndeskError(f"{sentence}; a category needs from 1 to {CATEGORIES:,}.")
        check_cells((len(present) + sum(map(len, rows))) * len(table), "This table")
        variables.append(Variable(column.name, tuple(levels[place] for place in present)))
        rows.append(np.where(column.missing, np.nan, present[:, None] == places))
    return Data(np.vstack(rows), variables=tuple(variables), labels=labels)
