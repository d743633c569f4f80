"""What is too large for the GUI thread goes to another, to the same result."""

from threading import Thread

import numpy as np
import pytest
from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

import nndesk.core as nn
from nndesk.app.data import grid, grid_editor
from nndesk.app.manager import window
from nndesk.core.base import compiled
from nndesk.core.base.variables import Variable
from nndesk.core.workspace.entries import DataEntry, Role

VARIABLES = Variable("größe"), Variable("site", ("north", "south"))
TABLE = nn.Data([[1.5, np.nan, 3, 4], [1, 0, np.nan, 1], [0, 1, np.nan, 0]], variables=VARIABLES)


@pytest.fixture
def view(user, monkeypatch):
    for module in (grid, grid_editor):
        monkeypatch.setattr(module, "QUICK_CELLS", 2)
    user.window.workspace.put("Add", entry := DataEntry("p", Role.INPUT, TABLE))
    return user.window.tabs.open_entry(entry)


def delete_first_row(grid):
    """`selectRow` would heed any modifier that an earlier test has left down."""
    flag, corner = QItemSelectionModel.SelectionFlag, grid.model().index(0, 0)
    grid.selectionModel().setCurrentIndex(corner, flag.ClearAndSelect | flag.Rows)
    grid.delete()


def test_a_large_table_is_copied_and_pasted_back_whole(user, view):
    view.grid.selectAll()
    view.grid.copy()
    user.wait(QGuiApplication.clipboard().text)
    expected = "größe\tsite\n1.5\tnorth\nNaN\tsouth\n3\tNaN\n4\tnorth\n"
    assert QGuiApplication.clipboard().text() == expected
    view.grid.model().setData(view.grid.model().index(0, 0), "9")
    edited = user.entry("p")
    view.grid.paste()
    assert user.entry("p") is edited and view.message.text() == "Pasting…"
    user.wait(lambda: user.entry("p") is not edited)
    np.testing.assert_array_equal(user.entry("p").data.values, TABLE.values)


def test_a_paste_never_overwrites_an_edit_made_while_it_ran(user, view):
    QGuiApplication.clipboard().setText("10.25\n20.25\n30.25\n40.25\n")
    view.grid.paste()
    view.grid.model().setData(view.grid.model().index(0, 0), "9")
    user.wait(lambda: view.message.is_error)
    assert user.entry("p").data.values[0, 0] == 9


@pytest.mark.parametrize("row", [1, 4])
def test_a_typed_cell_goes_into_a_copy_that_was_made_meanwhile(user, view, monkeypatch, row):
    monkeypatch.setattr(grid_editor, "QUICK_COPY", 2)
    view.grid.setFocus()
    view.grid.setCurrentIndex(view.grid.model().index(row, 0))
    user.wait(view.grid.hasFocus)
    QTest.keyClick(view.grid, Qt.Key.Key_7)
    user.wait(lambda: view.grid.sheet._spare)
    ((ready, _),) = view.grid.sheet._spare.values()
    QTest.keyClick(view.grid.focusWidget(), Qt.Key.Key_Return)
    user.wait(lambda: user.entry("p").data is ready)
    assert ready.values[0, row] == 7 and ready.samples == max(4, row + 1)
    assert np.isnan(TABLE.values[0, 1]) and not ready.values.flags.writeable

    delete_first_row(view.grid)
    assert view.message.text() == "Deleting…"
    user.wait(lambda: user.entry("p").data is not ready)
    np.testing.assert_array_equal(user.entry("p").data.values, ready.values[:, 1:])


@pytest.mark.parametrize(
    ("then", "left"),
    [
        ("delete", [3, 4]),
        ("type", [78, 3, 4]),
        ("undo", [1.5, np.nan, 3, 4]),
        ("close", [np.nan, 3, 4]),
    ],
)
def test_what_follows_a_change_waits_for_it(user, view, monkeypatch, then, left):
    monkeypatch.setattr(grid_editor, "QUICK_COPY", 2)
    view.grid.setFocus()
    user.wait(view.grid.hasFocus)
    delete_first_row(view.grid)
    if then == "delete":
        view.grid.delete()
    elif then == "type":
        QTest.keyClick(view.grid, Qt.Key.Key_7)
        user.wait(lambda: not view.grid._changing.busy)
        QTest.keyClicks(view.grid.focusWidget(), "8\r")
        user.wait(lambda: view.grid.state() != view.grid.State.EditingState)
    elif then == "undo":
        user.press(view.grid, "Z", control=True)
    else:
        user.window.tabs.close_view(view)
    user.wait(lambda: then == "close" or not view.grid._changing.busy)
    np.testing.assert_array_equal(user.entry("p").data.values[0], left)


@pytest.mark.parametrize("answer", [None, "Cancel"])
def test_a_large_project_opens_unless_that_would_lose_work(user, tmp_path, monkeypatch, answer):
    monkeypatch.setattr(window, "QUICK_BYTES", 0)
    nn.save(path := tmp_path / "large.nndesk", {"saved": TABLE})
    user.window.open_path(path)
    assert user.window.notice.isVisible()
    if answer:
        user.window.workspace.put("Add", DataEntry("new", Role.INPUT, TABLE))
    user.answer(answer)
    user.wait(user.window.notice.isHidden)
    assert [each.name for each in user.window.workspace.entries] == ["new" if answer else "saved"]


def test_the_window_says_when_a_worker_waits_for_the_compiler(user):
    notice = user.window.compiling
    assert notice.isHidden()
    Thread(target=compiled.compile_began.fire).start()
    user.wait(notice.isVisible)
    Thread(target=compiled.compile_ended.fire).start()
    user.wait(notice.isHidden)
