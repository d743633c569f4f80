"""The Paste Weights tab of "Create Network or Data": a paper's table becomes a network."""

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QApplication,
    QLineEdit,
    QPlainTextEdit,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from nndesk.app.network.paste_variables import FIRST, NAME, SCALED, SECOND, TRIED, Variables
from nndesk.app.widgets import theme
from nndesk.app.widgets.basics import (
    STRETCH,
    Message,
    button,
    code_edit,
    column,
    follow,
    holder,
    label,
    row,
    styled,
)
from nndesk.app.widgets.choice import Choice
from nndesk.app.widgets.forms import add_row, form_layout
from nndesk.app.widgets.painting import tint
from nndesk.app.widgets.transfer_choice import TransferChoice
from nndesk.core.base.arrays import Matrix
from nndesk.core.base.errors import NndeskError, count
from nndesk.core.data.tables.spelling import number_text
from nndesk.core.formats import weight_table
from nndesk.core.formats.weight_layouts import Layout
from nndesk.core.formats.weight_table import Scaling, WeightTable
from nndesk.core.network.network import Network
from nndesk.core.workspace.entries import ModelEntry
from nndesk.core.workspace.unfinished import Boxes
from nndesk.core.workspace.workspace import Workspace

SCALINGS: dict[str, Scaling] = {
    "Min and max to [−1, 1]": (-1, 1),
    "Min and max to [0, 1]": (0, 1),
    "Min and max to [0.1, 0.9]": (0.1, 0.9),
    "Min and max to [0.2, 0.8]": (0.2, 0.8),
    "Min and max to [−0.9, 0.9]": (-0.9, 0.9),
    "Mean and deviation": "mapstd",
    "None": "none",
}
MOST_SHOWN = 5000  # cells
EXAMPLE = """\
Paste the table, with or without its headings:

Neuron   x1     x2     Bias   Output
1        0.8    -0.5   0.1    0.9
2        0.3    1.1    -0.2   -0.6
Bias                          0.05

It may be transposed, or in blocks IW, b1, LW, b2."""


def _table(name: str, table: QTableWidget) -> QTableWidget:
    table.setAccessibleName(name)
    table.setWordWrap(False)
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 8)
    return table


class PasteWeightsPage(QWidget):
    """The pasted table and how it was read, beside its scaling and a row to try."""

    help = "equation.md#pasting-a-papers-weights"
    created = Signal(str)

    def __init__(self, workspace: Workspace, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._table: WeightTable | None = None
        self._network: Network | None = None
        self._layout_chosen = False

        self.text = code_edit("Weight table")
        self.text.setPlaceholderText(EXAMPLE)
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.reading, self.doubt = Choice(), Message()
        self.reading.setAccessibleName("Read as")
        self.preview = _table("How the table was read", QTableWidget())
        self.preview.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.preview.setTabKeyNavigation(False)
        self.preview.horizontalHeader().hide()
        self.preview.verticalHeader().hide()
        self.preview.horizontalHeader().setMinimumSectionSize(64)
        self.name_edit = QLineEdit(workspace.free_name("network", numbered=True))
        self.transfers: list[TransferChoice] = []
        self.input_scaling, self.output_scaling = Choice(), Choice()
        self.variables = Variables()
        _table("Inputs and outputs", self.variables)
        self.ranges_button = button(
            "Paste Ranges",
            self.paste_ranges,
            tip="From the clipboard: the figures of each input, and then of each output",
        )
        self.message, self.result = Message(), styled(Message(), "banner")
        self.create_button = button("Create", self.create_network, "primary")
        self.buttons = row(STRETCH, self.create_button)
        self._lay_out()

        self._typing = QTimer(self, singleShot=True, interval=150)
        self._typing.timeout.connect(self._read)
        self.text.textChanged.connect(self._typing.start)
        self.reading.activated.connect(self._choose_layout)
        for choice in (self.input_scaling, self.output_scaling):
            choice.offer({text: text for text in SCALINGS})
        self.input_scaling.activated.connect(self._follow_inputs)
        self.output_scaling.activated.connect(self._refresh)
        self._usual_scaling = 0
        self.variables.itemChanged.connect(self._refresh)
        self.variables.pasted.connect(self.paste_ranges)
        follow(theme.changed, self, self._show_cells)
        self._offer_transfers(2)
        self._read()

    def _lay_out(self) -> None:
        reading = row(label("Read as"), self.reading)
        reading.setStretchFactor(self.reading, 1)
        left = column(label("Weights", "heading"), self.text, reading, self.doubt, self.preview)
        left.setStretchFactor(self.text, 2)
        left.setStretchFactor(self.preview, 3)
        self._form = form_layout()
        add_row(self._form, "Name", self.name_edit)
        add_row(self._form, "Input scaling", self.input_scaling)
        add_row(self._form, "Output scaling", self.output_scaling)
        heading = row(label("Ranges, and a row to try", "heading"), STRETCH, self.ranges_button)
        right = holder(
            column(self._form, heading, self.variables, self.result, self.message, spacing=6)
        )
        right.setFixedWidth(500)
        self.setLayout(column(row(left, right, spacing=14), self.buttons, margin=12))
        self.setFocusProxy(self.text)

    @property
    def _layout(self) -> Layout | None:
        return self._table.layouts[self.reading.currentIndex()] if self._table else None

    @property
    def _scalings(self) -> list[Scaling]:
        return [SCALINGS[each.currentData()] for each in (self.input_scaling, self.output_scaling)]

    @property
    def draft(self) -> Boxes:
        if not (text := self.text.toPlainText()):
            return {}
        table, scalings = self.variables, (self.input_scaling, self.output_scaling)
        rows = (
            tuple(table.text(k, kind) for kind in range(TRIED)) for k in range(table.rowCount())
        )
        return {
            "text": text,
            "reading": self.reading.currentText() * self._layout_chosen,
            "scalings": tuple(each.currentData() for each in scalings),
            "transfers": tuple(each.value for each in self.transfers),
            "variables": tuple(rows),
        }

    def retype(self, draft: Boxes) -> None:
        self.text.setPlainText(draft["text"])
        self._read()
        if draft["reading"]:
            self.reading.choose(draft["reading"])
            self._choose_layout()
        self.input_scaling.choose(draft["scalings"][0])
        self.output_scaling.choose(draft["scalings"][1])
        for choice, name in zip(self.transfers, draft["transfers"], strict=False):
            choice.choose(name)
        for place, texts in enumerate(draft["variables"][: self.variables.rowCount()]):
            for kind, text in enumerate(texts):
                self.variables.put(place, kind, text)
        self._refresh()

    def create_network(self) -> None:
        self.create_button.setFocus()  # takes what is being typed in a cell
        if self._typing.isActive():
            self._read()
        if self._network and not any(each.message.is_error for each in self.transfers):
            with self.message.catching():
                entry = ModelEntry(self.name_edit.text().strip(), self._network)
                self._workspace.put(f"Create {entry.name}", entry)
                self.name_edit.setText(self._workspace.free_name("network", numbered=True))
                self.created.emit(entry.id)

    def paste_ranges(self) -> None:
        """Take figures for all the rows, for the inputs, or for the rows from the present one."""
        table, text = self.variables, QApplication.clipboard().text()
        if len(text.split()) == 1 and table.hasFocus() and table.currentColumn() in range(SCALED):
            table.put(table.currentRow(), table.currentColumn(), text.strip())
            self._refresh()
            return
        try:
            start, rows = max(table.currentRow(), 0), table.rowCount()
            moments = self._scalings[start >= table.inputs] == "mapstd"
            names, figures = weight_table.read_ranges(text, moments)
            start = start if start + len(names) <= rows else 0
            if len(names) > rows:
                given = count(len(names), "variable")
                raise NndeskError(f"That is {given}, but the inputs and outputs number {rows}.")
        except NndeskError as problem:
            self.message.complain(problem)
            return
        known = [table.text(place, NAME) for place in range(start, rows)]
        for place, name, pair in zip(
            weight_table.places_of(names, known), names, figures, strict=True
        ):
            table.put(start + place, NAME, name or known[place])
            for kind, value in zip((FIRST, SECOND), pair, strict=True):
                table.put(start + place, kind, number_text(value))
        self._refresh()

    def _read(self) -> None:
        self._typing.stop()
        chosen, self._table = self.reading.currentText() * self._layout_chosen, None
        self.reading.clear()
        with self.doubt.catching():
            if (text := self.text.toPlainText()).strip():
                self._table = table = WeightTable.read(text)
                self.reading.offer({each.title: each.title for each in table.layouts})
                self.reading.choose(chosen)
                self._layout_chosen = self.reading.currentText() == chosen
                if table.doubt and not self._layout_chosen:
                    advice = "Check the cells below, and try a row of the paper."
                    self.doubt.say(f"{table.doubt} {advice}", "warning")
        self._show_layout()

    def _choose_layout(self) -> None:
        self._layout_chosen = True
        self.doubt.say()
        self._show_layout()

    def _show_layout(self) -> None:
        for each in (self.reading, self.variables, self.ranges_button):
            each.setEnabled(bool(self._table))
        if layout := self._layout:
            self.variables.fit(layout)
            self._offer_transfers(len(layout.layers))
        self._show_cells()
        self._refresh()

    def _show_cells(self) -> None:
        """Write under each number what it has been taken for."""
        self.preview.setRowCount(0)
        if not (self._table and (layout := self._layout)):
            self.preview.setColumnCount(0)
            return
        lines, colors = [line for line in self._table.lines if line], theme.colors()
        width = max((line[-1].column + 1 for line in lines if len(line) > 1), default=1)
        lines = lines[: MOST_SHOWN // width + 1]
        self.preview.setColumnCount(max(width, *(line[-1].column + 1 for line in lines)))
        self.preview.setRowCount(len(lines))
        for place, line in enumerate(lines):
            for cell in line:
                item = QTableWidgetItem(cell.text)
                item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                if cell in layout.roles:
                    layer, is_bias, name = layout.roles[cell]
                    item.setText(f"{number_text(cell.value)}\n{name}")
                    item.setBackground(tint(colors.nth(2 * layer + is_bias), 0.2))
                else:
                    item.setForeground(QColor(colors.muted))
                self.preview.setItem(place, cell.column, item)
            if len(line) == 1 < width and not line[0].column and not line[0].is_number:
                self.preview.setSpan(place, 0, 1, width)
        self.preview.resizeColumnsToContents()
        for place, line in enumerate(lines):
            texts = 1 + any(cell.is_number for cell in line)
            self.preview.setRowHeight(place, texts * self.fontMetrics().height() + 8)

    def _offer_transfers(self, layers: int) -> None:
        if not self.transfers:
            self._add_transfer("Output layer", "purelin", 0)
        while len(self.transfers) > layers:
            self._form.removeRow(self.transfers.pop(-2))
        while (number := len(self.transfers)) < layers:
            self._add_transfer(f"Layer {number}", "tansig", number - 1)

    def _add_transfer(self, title: str, name: str, place: int) -> None:
        self.transfers.insert(place, choice := TransferChoice())
        choice.choose(name)
        choice.changed.connect(self._refresh)
        add_row(self._form, title, choice, at=place + 1)

    def _follow_inputs(self, index: int) -> None:
        """Papers mostly scale both sides alike."""
        if self.output_scaling.currentIndex() == self._usual_scaling:
            self.output_scaling.setCurrentIndex(index)
        self._usual_scaling = index
        self._refresh()

    def _refresh(self) -> None:
        table, scalings = self.variables, self._scalings
        pairs = [("Mean", "Deviation") if each == "mapstd" else ("Min", "Max") for each in scalings]
        heads = (" / ".join(dict.fromkeys(words)) for words in zip(*pairs, strict=True))
        table.setHorizontalHeaderLabels(["Name", *heads, "Try", "Scaled"])
        inputs, outputs = range(table.inputs), range(table.inputs, table.rowCount())
        for place in range(table.rowCount()):
            table.put(place, SCALED, "", editable=False)
        for place in outputs:
            table.put(place, TRIED, "", editable=False)
        self._network = None
        self.message.say()
        self.result.say("", "banner")
        try:
            if layout := self._layout:
                sides = table.side(inputs, "p", scalings[0]), table.side(outputs, "y", scalings[1])
                transfers = [each.value for each in self.transfers]
                self._network = weight_table.build(layout, transfers, *sides)
                self._try(self._network, table.numbers(inputs, TRIED))
        except NndeskError as problem:
            self.message.say(str(problem), "warning")
        self.create_button.setEnabled(self._network is not None)

    def _try(self, network: Network, typed: Matrix) -> None:
        """An input with nothing typed stands in the middle of its range."""
        graph, table = network.graph, self.variables
        x = np.where(np.isnan(typed), network.input_ranges.mean(axis=1, keepdims=True), typed)
        y = network.respond(x)
        scaled = np.vstack([graph.inputs[0].processing.apply(x), graph.scale_targets(y)])
        for place, value in enumerate(scaled[:, 0]):
            table.put(place, SCALED, f"{value:.6g}")
        for place, value in enumerate(y[:, 0], table.inputs):
            table.put(place, TRIED, f"{value:.6g}")
        given, found = (", ".join(f"{value:.12g}" for value in each[:8, 0]) for each in (x, y))
        more = ["…" * (len(each) > 8) for each in (x, y)]
        self.result.say(f"For {given}{more[0]} it gives {found}{more[1]}", "banner")
