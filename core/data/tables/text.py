"""Read delimited text into a grid."""

import csv
import io
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, zip_longest

import numpy as np

from nndesk.core.base.arrays import Matrix
from nndesk.core.base.errors import NndeskError
from nndesk.core.base.limits import check_cells
from nndesk.core.base.turns import give_way
from nndesk.core.data.tables import dialect, spelling
from nndesk.core.data.tables.gaps import lifted
from nndesk.core.data.tables.grid import CHUNK_CELLS, Codes, Grid, GridBuilder, decimal_doubts
from nndesk.core.data.tables.options import SPACES, ReadOptions

ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1250", "cp1251", "cp1252", "cp1254"),
)
_SAMPLE_LINES = 120
_SWAP_MARKS = str.maketrans(".,", ",.")
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\W*', re.IGNORECASE)
_MARKUP = re.compile(r"\s*<(\?xml |!doctype |(html|head|meta|table)[ >])", re.IGNORECASE)
_CODE = re.compile(r"0\d+|\d{16,}")  # digits that a float would not give back


def read_bytes(data: bytes, options: ReadOptions) -> Grid:
    encoding = options.encoding or detect_encoding(data)
    try:
        lines = io.TextIOWrapper(io.BytesIO(data), encoding)
    except LookupError:
        raise NndeskError(f'"{encoding}" is no encoding; try utf-8, utf-16 or cp1252.') from None
    try:
        return read_lines(lines, replace(options, encoding=encoding))
    except UnicodeError:
        raise NndeskError(f"The file is not {encoding} text; choose another encoding.") from None


def detect_encoding(data: bytes) -> str:
    import chardet

    found = chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS)["encoding"]
    if not found:
        raise NndeskError("The file holds neither text nor a workbook.")
    return found


def read_lines(lines: Iterator[str], options: ReadOptions) -> Grid:
    head = list(islice(lines, _SAMPLE_LINES))
    head[:1] = [line.removeprefix("\ufeff") for line in head[:1]]
    if _MARKUP.match("".join(head[:5])):  # web sites often call such a file .xls
        raise NndeskError("This is a web page or XML; save it from a spreadsheet as xlsx.")
    head = ["\n" if line.startswith("```") else line for line in head]
    if dialect.quoted_whole(head):
        head, lines = list(map(dialect.unquoted, head)), map(dialect.unquoted, lines)
    separator = options.separator
    if head and (declared := _SEPARATOR_LINE.fullmatch(head[0].rstrip("\n"))):
        head[0] = "\n"
        separator = separator or ReadOptions(separator=declared[1]).separator
    doubts = () if separator or options.decimal == "." else dialect.comma_doubts(head)
    if doubts and options.decimal == ",":
        separator, doubts = "\t", ()
    separator = separator or dialect.guess_separator(head)

    sample = dialect.sample_rows(head, separator)
    cells = list(dict.fromkeys(chain.from_iterable(row[:200] for row in sample)))
    proven = spelling.proven_marks(cells)
    mark = options.decimal or ("," if proven == {","} else ".")
    reader = _Reader(separator, mark, sample)
    reader.read(chain(head, lines))

    words = reader.builder.words(lambda text: spelling.unshield(reader.swap(text)))
    marks = options.decimal or (",." if mark == "," else ".,")
    used = ReadOptions(separator=separator, decimal=mark, encoding=options.encoding)
    grid = reader.builder.build(words, marks, np.array(reader.lines, dtype=np.intp), used)
    proven |= spelling.proven_marks(words)
    if not options.decimal and proven != {mark}:
        # 1.234 is a decimal unless the file shows some sign of continental habits.
        continental = "," in proven or (separator == ";" and not proven)
        suspects = chain(cells, words) if continental else (w for w in words if "," in w)
        doubts += decimal_doubts(grid, suspects)
    return replace(grid, widths=np.array(reader.widths, dtype=np.intp), doubts=doubts)


class _Reader:
    """Reads each chunk with numpy if it is regular, and otherwise cell by cell."""

    def __init__(self, separator: str, mark: str, sample: Sequence[Sequence[str]]) -> None:
        self.builder = GridBuilder()
        self.lines: list[int] = []  # where each row starts
        self.widths: list[int] = []
        self._lines_read = 0
        self._mark = mark
        self._separator = self.swap(separator)
        self._width = dialect.usual_width(sample)
        body = [row for row in sample[len(sample) // 4 :] if len(row) == self._width][-30:]
        self._text_columns = {
            column for column, cells in enumerate(zip(*body, strict=True)) if _is_text(cells)
        }
        self._numeric = ~np.isin(np.arange(self._width), list(self._text_columns))
        self._gappy = False  # whether the last chunk had gaps, as the next then will

    def swap(self, text: str) -> str:
        """Exchange points and decimal commas, so that `float` reads them; twice undoes it."""
        return text.translate(_SWAP_MARKS) if self._mark == "," else text

    def read(self, lines: Iterator[str]) -> None:
        if self._mark == ",":
            lines = map(self.swap, lines)
        while chunk := list(islice(lines, 1 + CHUNK_CELLS // max(self._width, 4))):
            give_way()
            if not self._read_regular(chunk):
                self._read_irregular(chunk, lines)

    def _read_regular(self, chunk: list[str]) -> bool:
        filled = [line for line in chunk if line != "\n"] if "\n" in chunk else chunk
        whole = "".join(filled)
        if not filled or not filled[0].strip() or filled[-1].count('"') % 2:
            return False
        if '"' in whole and ' "' in whole:
            return False
        cells = None if self._gappy else self._loaded(filled)
        if not (cells := cells or self._loaded_around_gaps(whole, len(filled))):
            return False
        widths = np.full(len(chunk), self._width)
        if filled is chunk:
            self.builder.add(*cells)
        else:
            widths[[line == "\n" for line in chunk]] = 0
            shape = len(chunk), self._width
            numbers, codes = np.full(shape, np.nan), np.zeros(shape, dtype=np.int32)
            numbers[widths > 0], codes[widths > 0] = cells
            self.builder.add(numbers, codes)
        self.lines += range(self._lines_read + 1, self._lines_read + 1 + len(chunk))
        self.widths += widths.tolist()
        self._lines_read += len(chunk)
        return True

    def _loaded(self, lines: list[str]) -> tuple[Matrix, Codes] | None:
        try:
            numbers = np.loadtxt(
                lines,
                delimiter=None if self._separator == SPACES else self._separator,
                converters=dict.fromkeys(self._text_columns, self.builder.vocabulary.__getitem__),
                comments=None,
                quotechar='"',
                ndmin=2,
            )
        except ValueError:
            return None
        if numbers.shape != (len(lines), self._width):
            return None
        codes = np.zeros(numbers.shape, dtype=np.int32)
        if (spelt_nan := np.isnan(numbers)).any():
            codes[spelt_nan] = self.builder.vocabulary["NaN"]
        texts = list(self._text_columns)
        codes[:, texts], numbers[:, texts] = numbers[:, texts], np.nan
        return numbers, codes

    def _loaded_around_gaps(self, text: str, rows: int) -> tuple[Matrix, Codes] | None:
        gaps = lifted(text, rows, self._separator, self._numeric)
        self._gappy = bool(gaps and len(gaps.blanks) + len(gaps.places))
        if not gaps or len(gaps.lines) != rows or not (cells := self._loaded(gaps.lines)):
            return None
        numbers, codes = cells
        numbers.flat[gaps.blanks] = numbers.flat[gaps.places] = np.nan
        codes.flat[gaps.places] = list(map(self.builder.vocabulary.__getitem__, gaps.words))
        return cells

    def _read_irregular(self, chunk: list[str], rest: Iterator[str]) -> None:
        """Read the rows that start in `chunk`; a quoted line break may lead on into `rest`."""

        def counted() -> Iterator[str]:
            for line in chain(chunk, rest):
                self._lines_read += 1
                yield "\n" if line.startswith("```") else line
            raise csv.Error

        end = self._lines_read + len(chunk)
        source = dialect.split(counted(), self._separator, self._width)
        rows = []
        try:
            while self._lines_read < end:
                self.lines.append(self._lines_read + 1)
                rows.append(next(source))
        except csv.Error:
            problem = "has a quotation mark that is never closed, or a cell too long to be data"
            raise NndeskError(f"Line {self.lines[-1]} {problem}.") from None
        self.widths += map(len, rows)
        shape = len(rows), max(map(len, rows))
        check_cells(len(self.lines) * shape[1], "This table")
        numbers, codes = np.full(shape, np.nan), np.zeros(shape, dtype=np.int32)
        vocabulary = self.builder.vocabulary
        for column, cells in enumerate(zip_longest(*rows, fillvalue="")):
            if column in self._text_columns or "_" in "".join(cells):  # float takes 1_2 for 12
                codes[:, column] = list(map(vocabulary.__getitem__, cells))
                continue
            numbers[:, column] = _floats(cells)
            for row in np.flatnonzero(~np.isfinite(numbers[:, column])).tolist():
                codes[row, column] = vocabulary[cells[row]]
        self.builder.add(numbers, codes)


def _floats(cells: Sequence[str]) -> list[float]:
    """Return NaN for each cell that `float` refuses, at full speed between them."""
    numbers: list[float] = []
    converted = map(float, cells)
    while True:
        with suppress(ValueError):
            numbers.extend(converted)
            return numbers
        numbers.append(math.nan)


def _is_text(cells: Sequence[str]) -> bool:
    """Whether a column's spelling has to be kept."""
    others = sum(not spelling.is_number(cell) for cell in cells)
    return 2 * others > len(cells) or any(map(_CODE.fullmatch, cells))
