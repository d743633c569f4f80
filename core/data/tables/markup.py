"""What a workbook's own markup says of a sheet, beyond the values that calamine gives."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree
from zipfile import ZipFile

from nndesk.core.data.tables.blocks import column_number

Place = tuple[int, int]  # row and column, from 0

_BOOK, _ODS_CONTENT = "xl/workbook.xml", "content.xml"
_BLOCK_BYTES = 1 << 20
_LONGEST_ROW = 1 << 24
_MERGE = re.compile(rb'<mergeCell ref="([A-Z]{1,3})(\d{1,7}):([A-Z]{1,3})(\d{1,7})"')
_FORMULA = re.compile(
    rb'<c r="([A-Z]{1,3})(\d{1,7})"([^<>]*)><f[^<>]*>(?:[^<]*</f>)?(?:<v>([^<]*)</v>)?'
)
_HIDDEN = re.compile(rb'<(row|col)( (?:[^<>]* )?hidden="(?:1|true)"[^<>]*)')
_ODS_LINES = re.compile(rb"<table:(table|table-row|table-column)([ />][^<]*)")
_ODS_CELLS = re.compile(
    rb"<table:(?:covered-)?(table|table-row|table-column|table-cell)([ />][^<]*)"
)
_ODS_HIDDEN = re.compile(rb'visibility="(collapse|filter)"')
_ODS_SPAN = re.compile(rb'rows-spanned="(?!1")')


@dataclass(frozen=True)
class Markup:
    merged: list[tuple[Place, Place]] = field(default_factory=list)
    uncalculated: list[Place] = field(default_factory=list)
    hidden_rows: list[range] = field(default_factory=list)  # from 0
    hidden_columns: list[range] = field(default_factory=list)


def read_markup(archive: ZipFile, sheet: str) -> Markup:
    if _BOOK in archive.namelist():
        return _of_xlsx(archive, sheet)
    return _of_ods(archive, sheet) if _ODS_CONTENT in archive.namelist() else Markup()


def _of_xlsx(archive: ZipFile, sheet: str) -> Markup:
    # Programs that write formulas but cannot calculate them leave this request.
    calculated = not re.search(rb'fullCalcOnLoad="(1|true)"', archive.read(_BOOK))
    found, empty, zero = Markup(), [], []
    for block in _blocks(archive, _xlsx_part(archive, sheet), b"<row ", b"<mergeCell "):
        # One letter is the quickest to look for: h as in hidden, and f as in <f> and ref=.
        for tag, attributes in _HIDDEN.findall(block) if b"h" in block else ():
            if tag == b"col":
                first, last = (_number(attributes, b" " + end, 0) for end in (b"min", b"max"))
                found.hidden_columns.append(range(first - 1, last))
            elif number := _number(attributes, b" r", 0):
                found.hidden_rows.append(range(number - 1, number))
        if b"f" not in block:
            continue
        found.merged.extend((_place(*m[:2]), _place(*m[2:])) for m in _MERGE.findall(block))
        for column, row, attributes, value in _FORMULA.findall(block):
            if value == b"0":
                zero.append((column, row))
            elif value:
                calculated = True
            elif b't="str"' not in attributes:  # a formula may well give empty text
                empty.append((column, row))
    # Some of those programs store 0 for every formula.
    found.uncalculated.extend(_place(*cell) for cell in empty + zero * (not calculated))
    return found


def _of_ods(archive: ZipFile, sheet: str) -> Markup:
    """Cells have no addresses here, so they are counted, but only in blocks with a merge."""
    found, inside = Markup(), False
    row = rows = columns = cells = 0
    for block in _blocks(archive, _ODS_CONTENT, b"<table:table-row"):
        for tag, attributes in (_ODS_CELLS if _ODS_SPAN.search(block) else _ODS_LINES).findall(
            block
        ):
            if tag == b"table":
                if inside:
                    return found
                name = re.search(rb'table:name="([^"]*)"', attributes)
                inside = name is not None and html.unescape(name[1].decode()) == sheet
            elif inside:
                repeats = _number(attributes, b"-repeated", 1)
                hidden = _ODS_HIDDEN.search(attributes) is not None
                if tag == b"table-row":
                    row, rows, cells = rows, rows + repeats, 0
                    found.hidden_rows.extend([range(row, rows)] * hidden)
                elif tag == b"table-column":
                    found.hidden_columns.extend([range(columns, columns + repeats)] * hidden)
                    columns += repeats
                else:
                    if below := _number(attributes, b"rows-spanned", 1) - 1:
                        found.merged.append(((row, cells), (row + below, cells)))
                    cells += repeats
    return found


def _number(attributes: bytes, name: bytes, default: int) -> int:
    found = name in attributes and re.search(name + rb'="([1-9]\d{0,8})"', attributes)
    return int(found[1]) if found else default


def _place(column: bytes, row: bytes) -> Place:
    return int(row) - 1, column_number(column.decode()) - 1


def _xlsx_part(archive: ZipFile, sheet: str) -> str:
    book, links = (
        ElementTree.fromstring(archive.read(name)) for name in (_BOOK, "xl/_rels/workbook.xml.rels")
    )
    own = {each.get("name"): each for each in book.iterfind(".//{*}sheet")}[sheet]
    link = {key.rpartition("}")[2]: value for key, value in own.items()}["id"]
    target = {each.get("Id"): each for each in links}[link].attrib["Target"]
    return target[1:] if target[:1] == "/" else f"xl/{target}"


def _blocks(archive: ZipFile, part: str, *tags: bytes) -> Iterator[bytes]:
    """Yield a part's XML in pieces that start at one of `tags`."""
    with archive.open(part) as stream:
        rest = b""
        while more := stream.read(_BLOCK_BYTES):
            block = rest + more
            cut = max(*map(block.rfind, tags), len(block) - _LONGEST_ROW, 0)
            yield block[:cut]
            rest = block[cut:]
        yield rest
