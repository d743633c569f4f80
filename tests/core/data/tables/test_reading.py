import datetime
import io
import zipfile
from contextlib import suppress

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from nndesk.core.base import limits
from nndesk.core.base.errors import NndeskError
from nndesk.core.data.tables import parse_table, read_table, select, write_csv

CLEAN = "T (°C),Load,Grade\n20.5,1200,café\n-21.25,15300.5,b\n22,980,café\n23.5,2100,b\n"
HEADER, BODY = CLEAN.split("\n", 1)
CONTINENTAL = CLEAN.replace(",", ";").replace(".", ",")


def as_csv(table):
    stream = io.StringIO()
    write_csv(stream, table.names, [column.cleaned() for column in table.columns])
    return stream.getvalue()


def workbook(path, **rows_by_sheet):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in rows_by_sheet.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


FORMS = {
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "aligned": CLEAN.replace(",", "   "),
    "spaces after commas": CLEAN.replace(",", ", "),
    "decimal commas": CONTINENTAL,
    "thousands points": CONTINENTAL.replace("1200", "1.200").replace("15300", "15.300"),
    "thousands spaces": CONTINENTAL.replace("15300", "15\xa0300"),
    "thousands commas": CLEAN.replace("1200", '"1,200"').replace("15300.5", '"15,300.5"'),
    "accountants": CLEAN.replace("-21.25", "(21.25)"),
    "trailing minus": CLEAN.replace("-21.25", "21.25-"),
    "typographic minus": CLEAN.replace("-", "−"),
    "currency": CLEAN.replace("980", "$980"),
    "currency codes": CONTINENTAL.replace("980", "980 EUR").replace("1200", "R$ 1200"),
    "accounting format": CLEAN.replace("-21.25", "$ (21.25)").replace("980", "$   980.00"),
    "powers of ten": CLEAN.replace("1200", "1.2×10^3"),
    "text formulas": CLEAN.replace("980", '="980"'),
    "Windows": CLEAN.replace("\n", "\r\n"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "decomposed accents": CLEAN.replace("é", "e\u0301", 1),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Furnace trials, spring\n\n" + CLEAN,
    "export details": "Device:,Oven 2\nRate,100\n" + CLEAN,
    "group names": "Inputs,,Result\n" + CLEAN,
    "comments": "# " + CLEAN.replace("22,", "# recalibrated\n22,"),
    "dashes for units": f"{HEADER}\n-,-,-\n{BODY}",
    "Markdown": f"{HEADER}\n---,--:,:--\n{BODY}".replace(",", "|"),
    "units row": f"T,Load,Grade\n(°C),,\n{BODY}",
    "empty rows and columns": "\n" + "".join(f",{x},\n,,,,\n" for x in CLEAN.splitlines()),
    "totals and a note": CLEAN + "Total,19580.5,\n\nSource: our lab\n",
    "joined files": CLEAN.replace("22,", f"{HEADER}\n22,"),
    "code fence": f"```csv\n{CLEAN}```\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_a_table_saved_another_way_reads_the_same(form):
    assert as_csv(parse_table(FORMS[form])) == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings(tmp_path, encoding):
    (tmp_path / "a.csv").write_bytes(CLEAN.encode(encoding))
    assert as_csv(read_table(tmp_path / "a.csv")) == CLEAN


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 2 3\n4 5 6", "Column 1,Column 2,Column 3\n1,2,3\n4,5,6\n"),
        ("a,b\n0,0\n0,1\n1,0\n1,1", "a,b\n0,0\n0,1\n1,0\n1,1\n"),
        ("Air flow\n1,5\n2,25", "Air flow\n1.5\n2.25\n"),
        ('"a,b"\n"1.5,""x, y"""\n"2,z"', 'a,b\n1.5,"x, y"\n2,z\n'),
        ('"Flow, l"\n"1,5"\n"2,25"', '"Flow, l"\n1.5\n2.25\n'),
        ('"1,5"\n"2,25"', "Column 1\n1.5\n2.25\n"),
        ("a,b,c\n1,,\n4,5,6\n7,8,9", "a,b,c\n1,,\n4,5,6\n7,8,9\n"),
        ("x,y\n1,2", "x,y\n1,2\n"),
        ("Rate,100\nGain,2\nt,v\n1,5\n2,6\n3,7\n4,8", "t,v\n1,5\n2,6\n3,7\n4,8\n"),
        ('"x" "y"\n"1" 5 6\n"2" 7 8', "Column 1,x,y\n1,5,6\n2,7,8\n"),
        ("A,,B,\nx,y,x,y\n1,2,3,4", "A x,A y,B x,B y\n1,2,3,4\n"),
        ("x,x,t,T\n1,2,3,4", "x,x (2),t,T\n1,2,3,4\n"),
        ("id,lot,x\n007,1_2,45%\n008,1_3,1D+2", "id,lot,x\n007,1_2,0.45\n008,1_3,100\n"),
        ("d,x\n31/01/2024,1\n1/2/2024,2", "d,x\n2024-01-31,1\n2024-02-01,2\n"),
        ("d,x\n03/01/2024,1\n1/2/2024,2", "d,x\n03/01/2024,1\n1/2/2024,2\n"),
        ("g,x\nmean,1\ngood,2\nmean,3", "g,x\nmean,1\ngood,2\nmean,3\n"),
        ("g,x\ngood,1\npoor,2\ngood,4\naverage,9", "g,x\ngood,1\npoor,2\ngood,4\naverage,9\n"),
        ("g,x\na,1\nb,2\nc,4\nMean,2.33", "g,x\na,1\nb,2\nc,4\n"),
        ("sky,play\nsun,no\nrain,yes\nsun,no", "sky,play\nsun,no\nrain,yes\nsun,no\n"),
        ("g,x\na,about 5\na,2\nb,3\nb,4", "g,x\na,about 5\na,2\nb,3\nb,4\n"),
        ("a,b,c\nm,s,-\n1,2,ok\n3,4,ok", "a m,b s,c\n1,2,ok\n3,4,ok\n"),
        ("a,b,c\nm,s,ok\n1,2,ok\n3,4,ok", "a m,b s,c ok\n1,2,ok\n3,4,ok\n"),
        ("Lot 1\t5\nLot 2\t6", "Column 1,Column 2\nLot 1,5\nLot 2,6\n"),
    ],
)
def test_layouts(text, expected):
    assert as_csv(parse_table(text)) == expected


@pytest.mark.parametrize(
    ("text", "message", "option", "first_row"),
    [
        ('a,b\n"1,234",5\n7,8', '"1,234" in line 2', {"decimal": "point"}, [1234, 5]),
        ("a;b\n1.234;5\n7;8", '"1.234" in line 2', {"decimal": "comma"}, [1234, 5]),
        ("1,5\n2,25", '"1,5" in line 1', {"decimal": "comma"}, [1.5]),
        ("1,5\n2,25", "one number or two", {"separator": "comma"}, [1, 5]),
        ("a,b\n1,2\n3,4,5\n6,7", "Line 3 .* 3 cells", {"range": "A:B"}, [1, 2]),
        ("1 2 3\n4 5\n6 7 8", "Line 2 .* 2 cells", {"range": "A:C"}, [1, 2, 3]),
        ("2020 2021\n1 2\n3 4\n2 5\n4 3", "line 1", {"header_rows": 1}, [1, 2]),
        ("x,1,2,3,4\ny,5,6,7,9", '"x" in line 1', {"transpose": True}, [1, 5]),
        ("a,b\n1,2\n3,4\n5,6\n7,8\n16,20", '"16" in line 6', {"range": "1:6"}, [1, 2]),
    ],
)
def test_an_ambiguous_table_is_refused_until_an_option_settles_it(text, message, option, first_row):
    with pytest.raises(NndeskError, match=message):
        parse_table(text)
    assert parse_table(text, guess=True).doubts
    assert [column.numbers[0] for column in parse_table(text, **option).columns] == first_row


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (" \n", {}, "empty"),
        ("a,b\n", {}, "no rows of data"),
        ('a,b\n1,2\n3,"x\n5,6\n', {}, "Line 3 has a quotation mark"),
        (CLEAN, {"range": "B"}, "no range"),
        (CLEAN, {"range": "X1:Z9"}, "X1:Z9 is empty"),
        (CLEAN, {"range": "A1:C5,A1:B2"}, "same number of samples"),
        (CLEAN, {"separator": "dots"}, "separator must be"),
        (CLEAN, {"header_rows": -1}, "0 or more"),
    ],
)
def test_bad_input_names_its_cause(text, options, message):
    with pytest.raises(NndeskError, match=message):
        parse_table(text, **options)


def test_bad_files_name_their_cause(tmp_path):
    path = tmp_path / "a.xlsx"
    with pytest.raises(NndeskError, match="Cannot read"):
        read_table(path)
    path.write_bytes(workbook(path, a=[[1]]).read_bytes()[:900])
    with pytest.raises(NndeskError, match="damaged"):
        read_table(path)
    path.write_bytes(CLEAN.encode("cp1252"))
    with pytest.raises(NndeskError, match="not utf-8"):
        read_table(path, encoding="utf-8")


def test_limits(tmp_path, monkeypatch):
    path = workbook(tmp_path / "a.xlsx", a=[[1, 2, 3]] * 5)
    monkeypatch.setattr(limits, "CELLS", 10)
    for read in (lambda: parse_table(CLEAN), lambda: read_table(path)):
        with pytest.raises(NndeskError, match="the limit is 10"):
            read()
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 100)
    with pytest.raises(NndeskError, match="would unpack"):
        read_table(path)


def test_blocks_are_turned_until_their_counts_agree(user_cases):
    case = user_cases["R02"]
    rows = case["input"]["inputs_2x5"] + case["input"]["targets_5x1"]
    text = "\n".join("\t".join(map(str, row)) for row in rows)
    dataset = select(parse_table(text, range="A1:E2,A3:A7"))
    assert dataset.summary == "5 samples, 2 inputs, 1 target"
    assert dataset.inputs.values[:, 2].tolist() == case["expected"]["third_sample"]
    with pytest.raises(NndeskError, match="and also in columns"):
        parse_table(text, range="A1:B2,C1:D2")


def test_a_long_file_keeps_its_values_and_line_numbers_across_chunks():
    numbers = np.random.default_rng(0).normal(size=12_000)
    lines = [f"{x!r},{'ab'[n % 2]}" for n, x in enumerate(numbers.tolist())]
    lines[4999] = f'{numbers[4999]},"two\nlines"'  # straddles the end of the first chunk
    lines[11_000] = "oops,a"
    table = parse_table("x,g\n" + "\n".join(lines))
    numbers[11_000] = np.nan
    assert_array_equal(table["x"].numbers, numbers)
    assert table["g"].text(4999) == "two\nlines"
    assert table.remarks == ['x holds numbers, but cannot use "oops" in line 11003.']


def test_a_workbook_with_notes_first_and_the_table_off_the_corner(tmp_path):
    day = datetime.datetime(2024, 1, 31)
    rows = [[], [], [None, "Day", "x", "ok"], [None, day, "1,5", True], [None, day, 2, False]]
    path = workbook(tmp_path / "a.xlsx", Notes=[["Read me"], ["Version", 2]], Data=rows)
    table = read_table(path)
    assert as_csv(table) == "Day,x,ok\n2024-01-31,1.5,TRUE\n2024-01-31,2,FALSE\n"
    assert (table.options.sheet, table.place(0)) == ("Data", "row 4")
    assert as_csv(read_table(path, sheet=2, range="C3:C5")) == "x\n1.5\n2\n"
    with pytest.raises(NndeskError, match="did you mean Data"):
        read_table(path, sheet="Dat")


def test_ods(tmp_path):
    def cell(value):
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    rows = "".join(f"<table:table-row>{cell(x)}{cell(x / 2)}</table:table-row>" for x in (1, 3))
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="a">{rows}</table:table>')
    assert as_csv(read_table(tmp_path / "a.ods")) == "Column 1,Column 2\n1,0.5\n3,1.5\n"


CELLS = [
    "",
    "1",
    "2",
    "1,234",
    "0.5",
    "1e308",
    "-inf",
    "NA",
    "x",
    "y",
    "Total",
    "#",
    '"',
    "1/2/2024",
]


@given(
    st.lists(st.lists(st.sampled_from(CELLS) | st.text(max_size=3), max_size=5), max_size=9),
    st.sampled_from(",; \t"),
    st.sampled_from([None, 0, 2]),
    st.sampled_from([None, True]),
    st.sampled_from([None, None, "B2:D9", "A:A,C:D"]),
)
def test_any_text_gives_a_table_or_a_clear_error(rows, separator, header_rows, transpose, cells):
    text = "\n".join(map(separator.join, rows))
    with suppress(NndeskError):
        options = {"header_rows": header_rows, "transpose": transpose, "range": cells}
        table = parse_table(text, guess=True, **options)
        assert len(set(table.names)) == len(table.names)
        dataset = select(table)
        assert dataset.inputs.samples + len(dataset.dropped) == len(table)
        assert np.isfinite(dataset.inputs.values).all()


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
def test_gaps_anywhere_in_a_long_file_are_read_at_numpy_speed(separator, monkeypatch):
    random, gaps = np.random.default_rng(0), ["NA", '"NA"', "?", "#N/A", "-", '""', ""]
    numbers = random.normal(size=(6000, 8)).round(2)
    cells, odd = numbers.astype(str).astype(object), random.random(numbers.shape) < 0.05
    odd[:100] = False
    cells[odd] = random.choice(["NA", "?"] if separator == " " else gaps, odd.sum())
    cells[3000, 7], numbers[odd], numbers[3000, 7] = "45%", np.nan, 0.45
    lines = [separator.join([*row, "é"]) + "\n" * (k > 5000) for k, row in enumerate(cells)]
    monkeypatch.delattr("nndesk.core.data.tables.text._Reader._read_irregular")
    table = parse_table("\n".join(lines).replace(".", "," if separator == ";" else "."))
    assert_array_equal(np.transpose([each.numbers for each in table.columns[:8]]), numbers)
    assert_array_equal(
        np.transpose([each.missing for each in table.columns[:8]]), np.isnan(numbers)
    )
    assert (table[9].levels[0], table.place(5999)) == (["é"], "line 6998")


def test_spoilt_first_samples_do_not_become_the_header():
    table = parse_table("a,b\n1.5,<0.01\n2.5,<0.01\n3.5,1\n4.5,-1.#IND\n5.5,$ -\n6.5,3\n7.5,2")
    assert table.names == ["a", "b"] and table["b"].missing[3]
    assert_array_equal(table["b"].numbers, [np.nan, np.nan, 1, np.nan, 0, 3, 2])
