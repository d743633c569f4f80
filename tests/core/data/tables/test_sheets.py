import datetime
import random
import zipfile
from contextlib import suppress

import numpy as np
import openpyxl
import pytest
import xlsxwriter
from numpy.testing import assert_array_equal

from nndesk.core.base.errors import NndeskError
from nndesk.core.data.tables import markup, parse_table, read_table


def saved(path, rows, merges=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merges:
        book.active.merge_cells(cells)
    book.save(path)
    return path


def texts(column):
    return [column.text(row) for row in range(len(column.codes))]


@pytest.mark.parametrize("block", [40, 1 << 20])
def test_a_cell_merged_down_stands_for_each_row(tmp_path, monkeypatch, block):
    monkeypatch.setattr(markup, "_BLOCK_BYTES", block)
    rows = [["Site", "T", "y"], ["north", 20, 0.5], [None, None, 1.5], ["south", None, 2.5]]
    rows += [[None, None, 3.5]]
    path = saved(
        tmp_path / "a.xlsx", [[], *([None, *r] for r in rows)], ["B3:B4", "B5:B6", "C3:C5"]
    )
    table = read_table(path)
    assert texts(table["Site"]) == ["north", "north", "south", "south"]
    assert_array_equal(table["T"].numbers, [20, 20, 20, np.nan])


@pytest.mark.parametrize("block", [40, 1 << 20])
def test_merged_and_hidden_cells_of_an_ods_file(tmp_path, monkeypatch, block):
    monkeypatch.setattr(markup, "_BLOCK_BYTES", block)

    def tag(name, inside="", /, **attributes):
        pairs = (f' table:{key.replace("_", "-")}="{value}"' for key, value in attributes.items())
        return f"<table:{name}{''.join(pairs)}>{inside}</table:{name}>"

    def row(*cells, **attributes):
        margin = tag("table-cell", number_columns_repeated=2)
        return tag("table-row", margin + "".join(cells), **attributes)

    def cell(text, **attributes):
        plain = tag("table-cell", f"<text:p>{text}</text:p>", **attributes)
        return plain.replace(">", ' office:value-type="string">', 1)

    covered = tag("covered-table-cell")
    notes = row(cell("notes", number_rows_spanned=9), visibility="collapse")
    data = [
        tag("table-column", number_columns_repeated=3),
        tag("table-column", number_columns_repeated=999, visibility="collapse"),
        row(number_rows_repeated=2, visibility="collapse"),
        row(cell("Site"), cell("y")),
        row(cell("north", number_rows_spanned=2), cell(0.5)),
        row(covered, cell(1.5, number_rows_spanned=2), visibility="filter"),
        row(cell("south"), covered),
        row(cell("south"), tag("table-cell")),
    ]
    sheets = tag("table", notes, name="Notes") + tag("table", "".join(data), name="R&amp;D")
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f"<office:spreadsheet>{sheets}</office:spreadsheet>")
    table = read_table(tmp_path / "a.ods", sheet="R&D")
    assert texts(table["Site"]) == ["north", "north", "south", "south"]
    assert_array_equal(table["y"].numbers, [0.5, 1.5, 1.5, np.nan])
    assert [remark.split(" too")[0] for remark in table.remarks] == ["Read row 5", "Read column D"]


def test_hidden_rows_and_columns_are_read_and_named(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for row, cells in enumerate([["x", "y"], [1.5, 2.5], [0.5, 7], [4.5, 1]], 1):
            sheet.write_row(row, 1, cells)
        for row in 0, 2, 4, 9:
            sheet.set_row(row, options={"hidden": True})
        sheet.set_column("C:XFD", options={"hidden": True})
    table = read_table(tmp_path / "a.xlsx")
    assert table["y"].numbers.tolist() == [2.5, 7, 1]
    assert table.remarks == [
        "Read rows 3 and 5 too, which the sheet hides.",
        "Read column C too, which the sheet hides.",
    ]


def test_a_name_merged_across_two_header_rows_is_kept():
    table = parse_table("Mix,Inputs,,Yield\n,T,P,\n" + "a,1.5,2.5,3.5\nb,2.5,1.5,0.5\n")
    assert (table.names[0], table.names[-1]) == ("Mix", "Yield")
    table = parse_table("Mix,Inputs,,,\n,T,P,Q,R\n" + "a,1.5,2.5,3.5,1\nb,2.5,1.5,0.5,2\n")
    assert table.names == ["Mix", "T", "P", "Q", "R"]


def test_formulas_that_were_never_calculated_are_blank_and_named(tmp_path):
    rows = [["x", "y"], [1.5, "=A2*2"], [2.5, "=A3*2"]]
    for name, values in {"zeros": (0, 0), "calculated": (0, 5)}.items():
        with xlsxwriter.Workbook(tmp_path / f"{name}.xlsx") as book:
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, rows[0])
            for row, value in enumerate(values, 1):
                sheet.write(row, 0, rows[row][0])
                sheet.write_formula(row, 1, rows[row][1], None, value)
    for path in saved(tmp_path / "none.xlsx", rows), tmp_path / "zeros.xlsx":
        table = read_table(path)
        assert table["y"].missing.all()
        assert "2 formulas, such as B2" in table.remarks[0]
    assert read_table(tmp_path / "calculated.xlsx")["y"].numbers.tolist() == [0, 5]


def test_an_error_is_a_missing_value_in_its_own_row(tmp_path):
    table = read_table(saved(tmp_path / "a.xlsx", [["y"], [1.5], ["#DIV/0!"], [2.5]]))
    assert_array_equal(table["y"].numbers, [1.5, np.nan, 2.5])
    abroad = parse_table("kind;y\na;1\n#WERT!;2\n#ЗНАЧ!;3\n#¡VALOR!;4\n#N/D;5\n#Н/Д;6\nb;7")
    assert abroad["kind"].missing.tolist() == [False, *[True] * 5, False]


def test_a_cell_far_below_keeps_its_row(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for row, cells in {0: ["x", "y"], 1: [1.5, 2.5], 2: [0.5, 7], 40_000: ["seen"]}.items():
            sheet.write_row(row, 0, cells)
    table = read_table(tmp_path / "a.xlsx")
    assert table["y"].numbers.tolist() == [2.5, 7] and "row 40001" in table.remarks[0]


def test_durations_stay_in_hours(tmp_path):
    rows = [["Elapsed", "y"], *([datetime.timedelta(hours=h, seconds=5), 1.5] for h in (2, 30))]
    assert texts(read_table(saved(tmp_path / "a.xlsx", rows))[1]) == ["02:00:05", "30:00:05"]


def test_a_web_page_named_xls_is_refused(tmp_path):
    (path := tmp_path / "a.xls").write_text("<html>\n<table><tr><td>1</td></tr></table>")
    with pytest.raises(NndeskError, match="web page"):
        read_table(path)


def test_a_damaged_workbook_gives_its_values_or_a_clear_error(tmp_path):
    path, draw = saved(tmp_path / "a.xlsx", [["x", "y"], [1.5, 2.5]]), random.Random(0)
    whole = path.read_bytes()
    for _ in range(150):
        damaged = bytearray(whole)
        damaged[-draw.randrange(1, 1500)] = draw.randrange(256)
        path.write_bytes(damaged)
        with suppress(NndeskError):
            assert read_table(path)["y"].numbers.tolist() == [2.5]
