"""The grid in which to type, paste and delete."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QWidget

from nndesk.app.data.grid import CELL_LETTERS, QUICK_CELLS, ROOT, DataGrid, Index, SheetModel
from nndesk.app.widgets.basics import Message, button, column, label, row
from nndesk.app.widgets.clipboard import CopiedText
from nndesk.app.widgets.tasks import TaskRunner
from nndesk.core.base.errors import NndeskError
from nndesk.core.data.pasting import pasted
from nndesk.core.data.sheet import Sheet
from nndesk.core.data.values import Data

LEAST = (20, 10)  # rows and columns on offer, however small the data
SPARE = 3  # empty ones past its edge
QUICK_COPY = 1_000_000  # numbers; more are copied on a thread
_PASSIVE_KEYS = range(Qt.Key.Key_Home, Qt.Key.Key_ScrollLock)  # arrows and the like; modifiers


class _TypingModel(SheetModel):
    typed = Signal(int, int, str)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        if value != self.sheet.text(index.row(), index.column()):
            self.typed.emit(index.row(), index.column(), value)
        return True


class EditableGrid(DataGrid):
    """Proposes changed data through `edited`; its owner shows it, or does not."""

    edited = Signal(object)

    def __init__(self, message: Message) -> None:
        super().__init__(model := _TypingModel())
        self._message, self._changing = message, TaskRunner(self)
        self._preparing = TaskRunner(self)
        model.typed.connect(self._write)
        self._command("Paste", QKeySequence.StandardKey.Paste).triggered.connect(self.paste)
        self._command("Delete", QKeySequence.StandardKey.Delete).triggered.connect(self.delete)
        self._commands[QKeySequence.StandardKey.Backspace] = self.actions()[-1]

    def finish_typing(self) -> bool:
        """Take in a change or a cell that is still open. Return False if the cell was refused."""
        self._finish_change()
        if self.state() != self.State.EditingState:
            return True
        self._message.say()
        self.setCurrentIndex(ROOT)
        return not self._message.is_error

    def _finish_change(self) -> None:
        """Edits follow one another, as on small data. The window is drawn, and input is queued."""
        flag = QEventLoop.ProcessEventsFlag
        while self._changing.busy:
            QCoreApplication.processEvents(flag.ExcludeUserInputEvents | flag.WaitForMoreEvents)

    def event(self, event: QEvent) -> bool:
        """Every key comes here first, even one for the window's Undo or Save."""
        released = event.type() == QEvent.Type.KeyRelease
        if isinstance(event, QKeyEvent) and not released and event.key() not in _PASSIVE_KEYS:
            self._finish_change()
        return super().event(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._finish_change()
        super().mouseDoubleClickEvent(event)

    def paste(self) -> None:
        self._finish_change()
        rows, columns = self._selected() or (slice(0, 1), slice(0, 1))
        sheet, text = self.sheet, CopiedText()
        self._change(
            lambda: pasted(sheet, rows.start, columns.start, bytes(text)),
            "Pasting…",
            text.size / CELL_LETTERS,
        )

    def _change(self, job: Callable[[], tuple[Data, str]], doing: str, cells: float = 0) -> None:
        """`job` gives the new data, and any remark. A large one runs on a thread."""
        before = self.sheet.data

        def done(outcome: tuple[Data, str]) -> None:
            with self._message.catching():
                if self.sheet.data is not before:
                    raise NndeskError("The data changed meanwhile, so that was not done.")
                if outcome[0] is not before:
                    self.edited.emit(outcome[0])
                if outcome[1]:
                    self._message.say(outcome[1], "warning")

        if cells > QUICK_CELLS or before.values.size > QUICK_COPY:
            self._message.say(doing)
            self._changing.start(job, done, self._message.complain)
        else:
            with self._message.catching():
                done(job())

    def delete(self) -> None:
        """Remove whole rows or columns if they were picked by heading or come last; else blank."""
        self._finish_change()
        if (area := self._selected()) is None:
            return
        sheet, extent = self.sheet, self._extent(self.sheet)
        for axis, other in ((0, 1), (1, 0)):
            chosen, across = range(sheet.shape[axis])[area[axis]], area[other]
            last = chosen.stop == sheet.shape[axis]
            whole = across.start == 0 and across.stop >= (sheet.shape if last else extent)[other]
            if chosen and whole:
                self._remove(axis, chosen)
                return
        self._change(lambda: (sheet.cleared(area), ""), "Clearing…", sheet.cells_in(area))

    def _remove(self, axis: int, chosen: range) -> None:
        sheet = self.sheet
        self._change(lambda: (sheet.without(axis, list(chosen)), ""), "Deleting…")

    def transpose(self) -> None:
        self._finish_change()
        sheet = self.sheet
        self._change(lambda: (sheet.transposed(), ""), "Transposing…")

    def focusOutEvent(self, event: QFocusEvent) -> None:
        """A cell has opened: while the user types, make the copy that the text will go into."""
        super().focusOutEvent(event)
        if self.state() == self.State.EditingState and self.sheet.data.values.size > QUICK_COPY:
            cell = self.currentIndex()
            copy = partial(self.sheet.expect_writing, cell.row(), cell.column())
            self._preparing.start(copy, lambda _: None, self._message.complain)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache:  # Enter
            below = self.moveCursor(self.CursorAction.MoveDown, Qt.KeyboardModifier.NoModifier)
            self.setCurrentIndex(below)

    def _write(self, row: int, column: int, text: str) -> None:
        with self._message.catching():
            self.edited.emit(self.sheet.written(row, column, np.array([[text]], dtype=object)))

    def _extent(self, sheet: Sheet) -> tuple[int, int]:
        rows, columns = (
            max(size + SPARE, least) if grows else size
            for size, least, grows in zip(sheet.shape, LEAST, sheet.grows, strict=True)
        )
        return rows, columns


class GridEditor(QWidget):
    """The grid, under a statement of which way its samples run."""

    help = "typing-data.md#grid"

    def __init__(self, message: Message) -> None:
        super().__init__()
        self.grid = EditableGrid(message)
        self.statement = label(wrap=True)
        self.transpose_button = button(
            "Transpose", self.grid.transpose, tip="Exchange the samples and their values"
        )
        top = row(self.statement, self.transpose_button)
        top.setStretch(0, 1)
        layout = column(top, self.grid)
        layout.setContentsMargins(0, 8, 0, 0)
        self.setLayout(layout)
        self.show_data(self.grid.sheet.data)

    def show_data(self, data: Data, stem: str = "") -> None:
        self.grid.show_data(data, stem)
        self.statement.setText(self.grid.sheet.describe())
        self.transpose_button.setEnabled(data.values.size > 1 and not self.grid.sheet.has_text)
