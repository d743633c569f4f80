"""Split lines into cells, and find the separator that a text uses."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from nndesk.core.data.tables.dates import is_date
from nndesk.core.data.tables.options import SEPARATORS, SPACES, Doubt
from nndesk.core.data.tables.spelling import is_number, means_missing

_SPACED_CELL = re.compile(r'"([^"]*)"(?!\S)|(\S+)', re.ASCII)
_COMMENT_SIGN = re.compile(r"\s*[#%]\s")
_QUOTED_LINE = re.compile(r'"((?:[^"]++|"")*+)"\n?')
_ONE_NUMBER_OR_TWO = re.compile(r"-?\d+,\d+")


def split(lines: Iterable[str], separator: str, width: int = 0) -> Iterator[list[str]]:
    """Yield the cells of each row, taking no more lines than that row needs."""
    if separator == SPACES:
        return (_split_at_spaces(line, width) for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _split_at_spaces(line: str, width: int) -> list[str]:
    """Split at every gap; or only at wide gaps, if that gives the usual `width`."""
    cells = [inside or bare for inside, bare in _SPACED_CELL.findall(line)]
    if len(cells) > width > 0:
        comment = _COMMENT_SIGN.match(line)
        if comment and len(cells) == width + 1:
            return [f"{cells[0]} {cells[1]}", *cells[2:]]
        aligned = re.split(r"\s{2,}|\t", line.strip())
        if len(aligned) == width:
            return aligned
        if comment:
            return [line]
    return cells


def sample_rows(lines: Sequence[str], separator: str) -> list[list[str]]:
    """Return the rows of `lines` that hold anything."""
    try:
        rows = [[cell.strip() for cell in row] for row in split(lines, separator)]
    except csv.Error:
        return []
    return [row for row in rows if any(row)]


def usual_width(rows: Sequence[Sequence[str]]) -> int:
    """Return the commonest length. Later rows count for more, since titles come first."""
    votes: Counter[int] = Counter()
    for place, row in enumerate(rows):
        votes[len(row)] += len(rows) + 2 * place
    return max(votes, key=votes.__getitem__, default=1)


def guess_separator(lines: Sequence[str]) -> str:
    """Return the separator that gives the most even rows of the most readable cells."""

    @cache
    def is_value(cell: str) -> bool:
        return not cell or is_number(cell) or is_date(cell) or means_missing(cell)

    def score(separator: str) -> tuple[float, bool]:
        rows = splits[separator]
        width = usual_width(rows)
        even = [row for row in rows if len(row) == width]
        if not even or (separator == SPACES and width == 1):
            return 0, False
        shares = [sum(map(is_value, row[:30])) / len(row[:30]) for row in even]
        if separator == SPACES and usual_width(splits["\t"]) > 1 and shares[-1] < 1:
            return 0, False  # the spaces are inside tab-separated text
        has_names = any(share < 0.5 for share in shares[:3]) and shares[0] <= shares[-1]
        bonus = (0.6 if width > 1 else 0.05) * has_names * len(even) / len(rows)
        return round(sum(shares) / len(rows) + bonus, 6), width > 1

    # A separator that never occurs stands for "one column"; the tab does that for all.
    text = "".join(lines)
    present = [sign for sign in SEPARATORS.values() if sign in text or sign == "\t"]
    splits = {separator: sample_rows(lines, separator) for separator in present}
    return max(splits, key=score)


def quoted_whole(lines: Sequence[str]) -> bool:
    """Whether each row is one quoted cell, as when a spreadsheet opened it unsplit and saved it."""
    filled = [line for line in lines if line.strip()]
    if len(filled) < 2 or not all(map(_QUOTED_LINE.fullmatch, filled)):
        return False
    inner = list(map(unquoted, filled))
    if any(is_number(cell) or is_date(cell) for cell in map(str.strip, inner)):
        return False  # one column, of values such as "1,5"
    rows = sample_rows(inner, separator := guess_separator(inner))
    even = len({len(row) for row in rows}) == 1 and len(rows[0]) > 1
    return even and separator != SPACES and any(map(is_number, rows[-1]))


def unquoted(line: str) -> str:
    found = _QUOTED_LINE.fullmatch(line)
    return found[1].replace('""', '"') + "\n" if found else line


def comma_doubts(lines: Sequence[str]) -> tuple[Doubt, ...]:
    """Ask about a file of nothing but lines like 1,5."""
    filled = [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]
    if not filled or not all(_ONE_NUMBER_OR_TWO.fullmatch(line) for _, line in filled):
        return ()
    number, line = filled[0]
    return (Doubt(f'"{line}" in line {number} could be one number or two', "separator"),)
