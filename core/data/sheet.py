"""Data laid out as the cells of a spreadsheet, and the edits that a spreadsheet allows."""

import math
import re
from dataclasses import replace
from functools import cache, partial
from itertools import count as count_up
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nndesk.core.base.arrays import Matrix
from nndesk.core.base.decimals import with_point
from nndesk.core.base.errors import NndeskError, count, listing
from nndesk.core.base.limits import check_cells
from nndesk.core.base.variables import Variable
from nndesk.core.data.classes import is_one_hot
from nndesk.core.data.expressions import evaluate
from nndesk.core.data.expressions.text import number_text
from nndesk.core.data.values import Data

EMPTY = Data(np.zeros((0, 0)))
Area = tuple[slice, slice]  # rows and columns of the sheet


class Field(NamedTuple):
    """What each sample has one cell for: a row of the data, or the rows of a category."""

    name: str
    row: int
    categories: tuple[str, ...] = ()


class Texts(NamedTuple):
    places: NDArray[Any]  # of each cell's text among the words; 0 for a number
    words: NDArray[np.object_]


class Sheet:
    """Data from a table has a row for each sample, as the table had; a matrix stays as it is."""

    def __init__(self, data: Data, stem: str = "") -> None:
        self.data = data
        self.stem = stem
        self.samples_in_rows = bool(data.variables or data.labels)
        self._fields = _named_fields(data)
        self._ends = np.cumsum(data.lengths)
        self._spare: dict[tuple[int, int], tuple[Data, Matrix]] = {}

    @property
    def fields(self) -> int:
        return len(self._fields) or self.data.rows

    @property
    def shape(self) -> tuple[int, int]:
        return self._turn(self.fields, self.data.samples)

    @property
    def grows(self) -> tuple[bool, bool]:
        """Whether rows, and whether columns, may be added."""
        return self._turn(not self.data.blocks, len(self.data.lengths) < 2)

    @property
    def has_text(self) -> bool:
        return any(field.categories for field in self._fields)

    def describe(self) -> str:
        """Say which way the samples run, and how many there are."""
        noun = "time step" if self.data.is_sequence else "sample"
        if not self.data.values.size:
            return f"Each column is one {noun}. Type in the cells, or paste from a spreadsheet."
        size = f"{count(self.data.samples, noun)} of {count(self.fields, 'value')}"
        return f"Each {'row' if self.samples_in_rows else 'column'} is one {noun}: {size}."

    def heading(self, axis: int, index: int) -> str:
        """Return the name of a row (axis 0) or a column (axis 1)."""
        if index >= self.shape[axis]:
            return ""
        if self.samples_in_rows == bool(axis):
            return self._field(index).name
        if self.data.labels and self.data.labels[index]:
            return self.data.labels[index]
        if len(self._ends) < 2:
            return str(index + 1)
        sequence = int(self._ends.searchsorted(index, side="right"))
        return (
            f"seq {sequence + 1}, {index + 1 - self._ends[sequence] + self.data.lengths[sequence]}"
        )

    def cell(self, row: int, column: int) -> float | str:
        index, sample = self._turn(row, column)
        if index >= self.fields or sample >= self.data.samples:
            return ""
        if not self._fields or not (field := self._fields[index]).categories:
            return float(self.data.values[self._field(index).row, sample])
        code = self.data.values[field.row : field.row + len(field.categories), sample]
        return field.categories[code.argmax()] if code.max() == 1 else math.nan

    def text(self, row: int, column: int, digits: int | None = None) -> str:
        cell = self.cell(row, column)
        return cell if isinstance(cell, str) else number_text(cell, digits)

    def cells(self, area: Area = (slice(None), slice(None))) -> NDArray[Any]:
        """Return the cells of an area: floats, or objects if there may be text among them."""
        indices, samples = self._turn(*area)
        values = self.data.values[:, samples]
        if not self.has_text:
            cells = values[indices]
        else:
            cells = np.array([_decoded(f, values) for f in self._fields[indices]], object, ndmin=2)
        return np.asarray(cells.T if self.samples_in_rows else cells)

    def cells_in(self, area: Area) -> int:
        return math.prod(len(range(n)[part]) for n, part in zip(self.shape, area, strict=True))

    def expect_writing(self, row: int, column: int) -> None:
        """Copy the values ahead of `written`, which is most of its work. Any thread may call it."""
        if (more := self._lacking(*self._turn(row + 1, column + 1))) not in self._spare:
            self._spare = {more: self._grown(*more)}

    def written(
        self, row: int, column: int, cells: NDArray[Any], texts: Texts | None = None
    ) -> Data:
        """Return the data with `cells` put in from this corner, grown to hold them.

        Text may be among the cells, or come apart from them, which is quicker for many.
        """
        first, start = self._turn(row, column)
        cells = cells.T if self.samples_in_rows else cells
        stop = start + cells.shape[1]
        more = self._lacking(first + len(cells), stop)
        spare = self._spare.pop(more, None)
        data, values = spare or self._grown(*more)
        grown = Sheet(data)
        if cells.dtype == float and not self.has_text and not texts:
            values[first : first + len(cells), start:stop] = cells
        else:
            for index, line in enumerate(cells, first):
                field = grown._field(index)
                if texts:
                    places = texts.places.T if self.samples_in_rows else texts.places
                    if (own := places[index - first]).any():
                        line = np.where(own > 0, texts.words[own], line)
                codes = _encoded_line(field, line)
                values[field.row : field.row + len(codes), start:stop] = codes
        values.flags.writeable = False
        return data

    def cleared(self, area: Area) -> Data:
        """Return the data with missing values in an area."""
        rows, columns = (range(size)[part] for size, part in zip(self.shape, area, strict=True))
        if not rows or not columns:
            return self.data
        return self.written(rows.start, columns.start, np.full((len(rows), len(columns)), np.nan))

    def without(self, axis: int, indices: list[int]) -> Data:
        """Return the data without some rows (axis 0) or columns (axis 1) of the sheet."""
        data = self.data
        kept = np.delete(np.arange(self.shape[axis]), indices)
        if not kept.size:
            return EMPTY
        if self.samples_in_rows != bool(axis):
            sequences = self._ends.searchsorted(kept, side="right")
            lengths = np.unique(sequences, return_counts=True)[1].tolist() if data.lengths else []
            labels = tuple(data.labels[sample] for sample in kept) if data.labels else ()
            return replace(data, values=data.values[:, kept], lengths=tuple(lengths), labels=labels)
        fields = [self._field(index) for index in kept.tolist()]
        rows = [f.row + offset for f in fields for offset in range(len(f.categories) or 1)]
        variables = tuple(Variable(f.name, f.categories) for f in fields) if self._fields else ()
        owners = np.cumsum(data.blocks).searchsorted(rows, side="right")
        blocks = (
            tuple(np.bincount(owners, minlength=len(data.blocks)).tolist()) if data.blocks else ()
        )
        return replace(data, values=data.values[rows], variables=variables, blocks=blocks)

    def transposed(self) -> Data:
        """Return the data with samples and values exchanged. Names no longer apply."""
        if self.has_text or self.data.blocks or len(self.data.lengths) > 1:
            raise NndeskError("Only plain numbers, or a single sequence, can be transposed.")
        return Data(self.data.values.T, (self.data.rows,) if self.data.is_sequence else ())

    def _turn(self, first: Any, second: Any) -> tuple[Any, Any]:
        """Turn (field, sample) into (row, column), or back."""
        return (second, first) if self.samples_in_rows else (first, second)

    def _field(self, index: int) -> Field:
        if self._fields:
            return self._fields[index]
        return Field(
            self.stem if self.data.rows == 1 and self.stem else f"{self.stem}{index + 1}", index
        )

    def _lacking(self, fields: int, samples: int) -> tuple[int, int]:
        return max(fields - self.fields, 0), max(samples - self.data.samples, 0)

    def _grown(self, more_rows: int, more_samples: int) -> tuple[Data, Matrix]:
        """Return a larger copy of the data, and its values in a form that can be written to."""
        data = self.data
        if (more_rows and data.blocks) or (more_samples and len(data.lengths) > 1):
            raise NndeskError("That reaches past the edge, and these sequences cannot grow there.")
        check_cells((data.rows + more_rows) * (data.samples + more_samples), "This grid")
        taken = {variable.name for variable in data.variables}
        names = (name for n in count_up(self.fields + 1) if (name := f"x{n}") not in taken)
        added = tuple(Variable(next(names)) for _ in range(more_rows if data.variables else 0))
        values = np.pad(data.values, ((0, more_rows), (0, more_samples)), constant_values=np.nan)
        (shown := values.view()).flags.writeable = False  # spares Data a copy
        grown = replace(
            data,
            values=shown,
            lengths=tuple(length + more_samples for length in data.lengths),
            variables=data.variables + added,
            labels=data.labels + ("",) * (more_samples if data.labels else 0),
        )
        return grown, values


def _named_fields(data: Data) -> list[Field]:
    """Categories show as their text only if they are one-hot: probabilities stay numbers."""
    fields, row = [], 0
    for variable in data.variables:
        if variable.categories and is_one_hot(data.values[row : row + variable.width]):
            fields.append(Field(variable.name, row, variable.categories))
        else:
            fields += [Field(name, at) for at, name in enumerate(variable.row_names, row)]
        row += variable.width
    return fields


def _decoded(field: Field, values: Matrix) -> NDArray[Any]:
    if not field.categories:
        return np.asarray(values[field.row])
    codes = values[field.row : field.row + len(field.categories)]
    choices = np.array([*field.categories, math.nan], dtype=object)
    return np.asarray(choices[np.where(np.isnan(codes[0]), -1, codes.argmax(axis=0))])


def _encoded_line(field: Field, line: NDArray[Any]) -> Matrix:
    if not field.categories and line.dtype == float:
        return line[None]
    encoded = cache(partial(_encoded, field))
    return np.array([encoded(cell if cell == cell else "") for cell in line.tolist()]).T


def _encoded(field: Field, cell: float | str) -> list[float]:
    if not field.categories:
        return [_number(cell) if isinstance(cell, str) else cell]
    word = cell.strip() if isinstance(cell, str) else number_text(cell)
    for spelling in (str, str.casefold):
        code = [float(spelling(word) == spelling(category)) for category in field.categories]
        if sum(code) == 1:
            return code
    if word in ("", "NaN"):
        return [math.nan] * len(field.categories)
    raise NndeskError(f"{field.name} must be {listing(field.categories, 'or')}, not {word}.")


def _number(text: str) -> float:
    """Read one typed cell: a number with a decimal point or comma, or a formula such as pi/2."""
    if not (text := with_point(text.strip())):
        return math.nan
    try:
        return float(evaluate(re.sub(r"^([-−+]?\d*),(\d+)", r"\1.\2", text)).values.item())
    except ValueError:
        raise NndeskError(f"{text} is not a number.") from None
