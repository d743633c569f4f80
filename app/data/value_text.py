"""The box in which a value is typed, with a live preview."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtGui import QColor, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QSpinBox, QTextEdit, QWidget

from nndesk.app.data.grid import DataGrid
from nndesk.app.widgets import theme
from nndesk.app.widgets.basics import (
    STRETCH,
    Message,
    code_edit,
    column,
    holder,
    label,
    row,
    styled,
)
from nndesk.app.widgets.tasks import TaskRunner
from nndesk.core.base.errors import NndeskError, count
from nndesk.core.data.expressions import evaluate, to_text
from nndesk.core.data.expressions.evaluator import needs_seed, run
from nndesk.core.data.expressions.syntax import read
from nndesk.core.data.expressions.tree import ExpressionError
from nndesk.core.data.sheet import EMPTY
from nndesk.core.data.values import Data
from nndesk.core.workspace.entries import DataEntry
from nndesk.core.workspace.unfinished import Boxes
from nndesk.core.workspace.workspace import Workspace

TEXT_NUMBERS = 10_000  # past this, data is not written out as text
PAUSE_MS = 200
EXAMPLES = """\
[0 1 -1; 2 3 1]     a matrix: each column is one sample
{[1;1] [1;0]}       a sequence: each cell is one time step
0:0.1:10            a range
sin(2*pi*p).^2      a formula of other data"""


class Reading(NamedTuple):
    """What came of a text."""

    data: Data | None = None
    problem: NndeskError | None = None
    random: bool = False
    name: str = ""  # the P of "P = [...]"


class ValueText(QWidget):
    """Reads its text a moment after each change, off the GUI thread, and emits the `Reading`."""

    help = "typing-data.md#text"
    was_read = Signal(object)

    def __init__(self, workspace: Workspace, message: Message) -> None:
        super().__init__()
        self._workspace = workspace
        self._message = message
        self._shown = ("", 0)  # the text and seed that stand for `_data`
        self._data = EMPTY
        self._runner = TaskRunner(self)
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)

        self.edit = code_edit("Value")
        self.edit.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.seed_edit = QSpinBox(minimum=0, maximum=2**31 - 1)
        self.seed_edit.setAccessibleName("Seed")
        self.seed_edit.setToolTip("The same seed gives the same random numbers")
        self._seed_row = holder(row(label("Seed"), self.seed_edit))
        self._seed_row.hide()
        self.size_label = label()
        self.size_label.setMinimumHeight(self.seed_edit.sizeHint().height())
        self.preview = DataGrid()
        self.preview.setAccessibleName("Preview")
        self.preview.setMinimumHeight(90)
        layout = column(self.edit, row(self.size_label, STRETCH, self._seed_row), self.preview)
        layout.setContentsMargins(0, 8, 0, 0)
        layout.setStretch(0, 3)
        layout.setStretch(2, 2)
        self.setLayout(layout)

        self.edit.textChanged.connect(self.read_soon)
        self.seed_edit.valueChanged.connect(self.read_soon)
        self._pause.timeout.connect(self._read_aside)
        self.show_data(EMPTY)

    @property
    def is_edited(self) -> bool:
        """Whether it has changed since `show_data`."""
        return self._typed() != self._shown

    @property
    def draft(self) -> Boxes:
        text, seed = self._typed()
        return {"text": text, "seed": seed}

    def retype(self, draft: Boxes) -> None:
        self.seed_edit.setValue(draft["seed"])
        self.edit.setPlainText(draft["text"])

    def show_data(self, data: Data, source: str = "", undoable: bool = False) -> None:
        """Show `source` if it still gives `data`, and otherwise the numbers themselves."""
        self._stop()
        too_large = data.values.size > TEXT_NUMBERS
        if source and len(source) < 25 * TEXT_NUMBERS and self._gives(source, data):
            text = source
        else:
            text = "" if too_large or data is EMPTY else to_text(data)
        self.edit.setPlaceholderText(
            f"{count(data.values.size, 'number')} are too many to show as text. Edit them in the "
            "grid, or type a new value here."
            if too_large
            else EXAMPLES
        )
        self._data, self._shown = data, (text, self.seed_edit.value())
        if undoable:
            self.edit.selectAll()
            self.edit.insertPlainText(text)
            self.edit.moveCursor(QTextCursor.MoveOperation.Start)
        else:
            self.edit.setPlainText(text)
        self._stop()
        self._draw(Reading(data))

    def offer_seed(self, seed: int) -> None:
        """Set the seed without counting that as an edit."""
        with QSignalBlocker(self.seed_edit):
            self.seed_edit.setValue(seed)
        self._shown = (self._shown[0], seed)

    def read_soon(self) -> None:
        self._runner.cancel()
        self._pause.start()

    def read_now(self) -> Reading:
        self._stop()
        reading = (
            _reading(*self._typed(), self._workspace.variables())
            if self.is_edited
            else Reading(self._data)
        )
        self._land(reading)
        return reading

    def source(self, reading: Reading) -> str:
        """Return text that gives the same value again: random numbers get their seed written in."""
        text, seed = self._typed()
        return f"rng({seed});\n{text}" if reading.random else text

    def _typed(self) -> tuple[str, int]:
        # toPlainText would hide the no-break spaces that group digits.
        return self.edit.document().toRawText().replace("\u2029", "\n"), self.seed_edit.value()

    def _stop(self) -> None:
        self._pause.stop()
        self._runner.cancel()

    def _gives(self, source: str, data: Data) -> bool:
        with suppress(NndeskError):
            return same_numbers(evaluate(source, self._workspace.variables()), data)
        return False

    def _read_aside(self) -> None:
        if not self.is_edited:
            self._land(Reading(self._data))
            return
        (text, seed), variables = self._typed(), self._workspace.variables()
        self._runner.start(
            lambda: _reading(text, seed, variables), self._land, self._message.complain
        )

    def _land(self, reading: Reading) -> None:
        self._draw(reading)
        self._message.complain(reading.problem or "")
        self.was_read.emit(reading)

    def _draw(self, reading: Reading) -> None:
        data = reading.data or EMPTY
        self.preview.show_data(data)
        self.size_label.setText("Preview" if data is EMPTY else size_statement(data))
        styled(self.size_label, "muted" if data is EMPTY else "")
        self._seed_row.setVisible(reading.random)
        styled(self.edit, "error" if reading.problem else "")
        problem = reading.problem
        self.edit.setExtraSelections(
            [self._mark(problem)] if isinstance(problem, ExpressionError) else []
        )

    def _mark(self, problem: ExpressionError) -> QTextEdit.ExtraSelection:
        line = self.edit.document().findBlockByNumber(problem.line - 1)
        cursor = QTextCursor(line)
        start = line.position() + max(min(problem.column, line.length() - 1) - 1, 0)
        cursor.setPosition(max(start, 0))
        cursor.movePosition(QTextCursor.MoveOperation.Right, QTextCursor.MoveMode.KeepAnchor)
        look = QTextCharFormat()
        look.setBackground(QColor(theme.colors().danger))
        look.setForeground(QColor(theme.colors().surface))
        mark = QTextEdit.ExtraSelection()
        mark.cursor, mark.format = cursor, look
        return mark


def size_statement(data: Data) -> str:
    """Return the size in words, and how many values are missing or infinite."""
    odd = data.values.size - np.count_nonzero(np.isfinite(data.values))
    return data.describe() + (f"; {count(int(odd), 'value')} NaN or Inf" if odd else "")


def same_numbers(one: Data, other: Data) -> bool:
    same_layout = (one.lengths, one.blocks) == (other.lengths, other.blocks)
    return same_layout and np.array_equal(one.values, other.values, equal_nan=True)


def unused_seed(workspace: Workspace) -> int:
    """Return the first seed that no data was drawn with, so that two `rand`s differ."""
    sources = (entry.source for entry in workspace.entries if isinstance(entry, DataEntry))
    used = {int(seed) for text in sources for seed in re.findall(r"rng\((\d{1,10})\)", text)}
    return min(set(range(len(used) + 1)) - used)


def _reading(text: str, seed: int, variables: Mapping[str, Data]) -> Reading:
    if not text.strip():
        return Reading(EMPTY)
    reading = Reading()
    try:
        script = read(text)
        reading = Reading(random=needs_seed(script), name=script.statements[-1].name)
        return reading._replace(data=run(script, variables, seed))
    except NndeskError as problem:
        return reading._replace(problem=problem)
