"""A grid that shows data of any size, reading only the cells in sight."""

import csv
import io
import math
from functools import partial
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QByteArray,
    QEvent,
    QItemSelectionModel,
    QMimeData,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtGui import QAction, QColor, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMessageBox, QTableView

from nndesk.app.widgets import theme
from nndesk.app.widgets.tasks import TaskRunner
from nndesk.core.data.expressions.text import number_text
from nndesk.core.data.sheet import EMPTY, Area, Sheet
from nndesk.core.data.tables.spelling import shield
from nndesk.core.data.values import Data

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
DIGITS = 6  # shown; editing and copying give them all
MEASURED_COLUMNS = 100  # that fit their headings
QUICK_CELLS = 20_000  # more are copied, pasted or cleared on a thread
CELL_LETTERS = 8  # in the clipboard, roughly

_DISPLAY, _EDIT, _TIP, _ALIGNMENT, _FOREGROUND = (
    Qt.ItemDataRole.DisplayRole.value,
    Qt.ItemDataRole.EditRole.value,
    Qt.ItemDataRole.ToolTipRole.value,
    Qt.ItemDataRole.TextAlignmentRole.value,
    Qt.ItemDataRole.ForegroundRole.value,
)
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class SheetModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.sheet = Sheet(EMPTY)
        self._rows = self._columns = 0

    def show(self, sheet: Sheet, rows: int, columns: int) -> None:
        """Change over without a reset, which would lose the selection and the scroll position."""
        self.sheet = sheet
        if rows != self._rows:
            if more := rows > self._rows:
                self.beginInsertRows(ROOT, self._rows, rows - 1)
            else:
                self.beginRemoveRows(ROOT, rows, self._rows - 1)
            self._rows = rows
            self.endInsertRows() if more else self.endRemoveRows()
        if columns != self._columns:
            if more := columns > self._columns:
                self.beginInsertColumns(ROOT, self._columns, columns - 1)
            else:
                self.beginRemoveColumns(ROOT, columns, self._columns - 1)
            self._columns = columns
            self.endInsertColumns() if more else self.endRemoveColumns()
        if rows and columns:
            self.dataChanged.emit(self.index(0, 0), self.index(rows - 1, columns - 1))
            self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, rows - 1)
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, columns - 1)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._columns

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role in (_DISPLAY, _EDIT, _TIP):
            return self.sheet.text(index.row(), index.column(), None if role else DIGITS)
        if role == _ALIGNMENT:
            return _RIGHT
        if role == _FOREGROUND:
            cell = self.sheet.cell(index.row(), index.column())
            if isinstance(cell, float) and not math.isfinite(cell):
                return QColor(theme.colors().warning)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            return self.sheet.heading(int(orientation == Qt.Orientation.Horizontal), section)
        return _RIGHT if role == _ALIGNMENT else None


class DataGrid(QTableView):
    """Read-only data, with its variables' names and its samples' labels."""

    def __init__(self, model: SheetModel | None = None) -> None:
        super().__init__()
        self._model = model or SheetModel()
        self._model.setParent(self)
        self.setModel(self._model)
        self.setAccessibleName("Values")
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        self.horizontalHeader().setDefaultSectionSize(self._width("-0.00123456"))
        for header in (self.verticalHeader(), self.horizontalHeader()):
            # A header that knows the selection asks the model about every selected cell.
            header.setSelectionModel(QItemSelectionModel(self._model, header))
        self._copying = TaskRunner(self)
        self._commands: dict[QKeySequence.StandardKey, QAction] = {}
        self._command("Copy", QKeySequence.StandardKey.Copy).triggered.connect(self.copy)

    @property
    def sheet(self) -> Sheet:
        return self._model.sheet

    def show_data(self, data: Data, stem: str = "") -> None:
        """Show `data`. Rows without names are called after `stem`: p1, p2..."""
        before, sheet = self.sheet, Sheet(data, stem)
        self._model.show(sheet, *self._extent(sheet))
        if before.data.variables != data.variables:
            least = self.horizontalHeader().defaultSectionSize()
            for column in range(min(self._model.columnCount(), MEASURED_COLUMNS)):
                texts = [
                    sheet.heading(1, column),
                    *(sheet.text(r, column, DIGITS) for r in range(9)),
                ]
                self.setColumnWidth(column, min(max(least, *map(self._width, texts)), 2 * least))

    def width_for(self, columns: int) -> int:
        """Return the width at which so many columns are in sight."""
        edges = self.verticalHeader().sizeHint(), self.verticalScrollBar().sizeHint()
        widths = [*map(self.columnWidth, range(columns)), *(edge.width() for edge in edges)]
        return sum(widths) + 2 * self.frameWidth()

    def copy(self) -> None:
        """Copy the selection for a spreadsheet; all of a table goes with its header."""
        if (area := self._selected()) is None:
            return
        if self.sheet.cells_in(area) <= QUICK_CELLS:
            self._copying.cancel()
            self._copy_ended(_copied(self.sheet, area))
        else:
            QGuiApplication.clipboard().clear()  # a paste meanwhile must not bring older cells
            self.setCursor(Qt.CursorShape.BusyCursor)
            self._copying.start(
                partial(_copied, self.sheet, area), self._copy_ended, self._copy_ended
            )

    def _copy_ended(self, outcome: QByteArray | str) -> None:
        self.unsetCursor()
        if isinstance(outcome, str):
            QMessageBox.warning(self, "Copy", outcome)
        else:
            content = QMimeData()
            content.setData("text/plain", outcome)  # setText would take long to convert it
            QGuiApplication.clipboard().setMimeData(content)

    def event(self, event: QEvent) -> bool:
        """Take our keys ahead of the window's shortcuts: Delete here must not delete an entry."""
        if isinstance(event, QKeyEvent) and event.type() != QEvent.Type.KeyRelease:
            for keys, action in self._commands.items():
                if event.matches(keys):
                    if event.type() == QEvent.Type.KeyPress:
                        action.trigger()
                    event.accept()
                    return True
        return super().event(event)

    def _extent(self, sheet: Sheet) -> tuple[int, int]:
        return sheet.shape

    def _selected(self) -> Area | None:
        selection = self.selectionModel().selection()
        parts = [selection.at(index) for index in range(selection.count())]
        if not parts:
            return None
        return (
            slice(min(part.top() for part in parts), max(part.bottom() for part in parts) + 1),
            slice(min(part.left() for part in parts), max(part.right() for part in parts) + 1),
        )

    def _command(self, name: str, keys: QKeySequence.StandardKey) -> QAction:
        action = self._commands[keys] = QAction(name, self)
        self.addAction(action)
        return action

    def _width(self, text: str) -> int:
        return self.fontMetrics().horizontalAdvance(text) + 18


def _copied(sheet: Sheet, area: Area) -> QByteArray:
    """It grows piece by piece, since no other thread can run during a copy of the whole."""
    rows, columns = (range(size)[part] for size, part in zip(sheet.shape, area, strict=True))
    header = sheet.data.variables and (len(rows), len(columns)) == sheet.shape
    text = QByteArray(_lines([[sheet.heading(1, k) for k in columns]] if header else []))
    text.reserve(2 * CELL_LETTERS * sheet.cells_in(area))
    step = QUICK_CELLS // max(len(columns), 1) + 1
    for top in rows[::step]:
        text.append(_lines(sheet.cells((slice(top, min(top + step, rows.stop)), area[1])).tolist()))
    return text


def _lines(rows: list[list[float | str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
        [shield(cell) if isinstance(cell, str) else number_text(cell) for cell in row]
        for row in rows
    )
    return text.getvalue().encode()
