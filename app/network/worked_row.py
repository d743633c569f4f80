"""A row of the data, or typed inputs, worked through to the outputs."""

import re
from collections.abc import Mapping
from html import escape

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QHeaderView,
    QSizePolicy,
    QSpinBox,
    QTableWidget,
    QTableWidgetItem,
    QTextBrowser,
    QWidget,
)

from nndesk.app.network.data_choice import DataChoice
from nndesk.app.network.session import Session
from nndesk.app.widgets import theme
from nndesk.app.widgets.basics import Message, button, column, follow, holder, label, row
from nndesk.app.widgets.forms import add_row, form_layout
from nndesk.app.widgets.tasks import TaskRunner
from nndesk.core.base.arrays import Matrix
from nndesk.core.base.errors import NndeskError
from nndesk.core.data.alignment import aligned_inputs, check_rows
from nndesk.core.data.expressions import evaluate_field
from nndesk.core.data.values import Data, as_data
from nndesk.core.formats.equations.rounding import EXACT, figure
from nndesk.core.formats.equations.spelling import made_up
from nndesk.core.formats.equations.worked import WorkedRow, Working, work_through
from nndesk.core.formats.lowering import probes
from nndesk.core.formats.lowering.program import Writer
from nndesk.core.network.echo import warm_up_of, with_echo
from nndesk.core.network.recalling import reads_series
from nndesk.core.workspace.entries import DataEntry, Role

CONTROLS_WIDTH = 280


class WorkedRowPage(QWidget):
    help = "equation.md#a-row-worked-through"

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._tasks = session, TaskRunner(self)
        self._fold, self._digits = False, 0
        self._typed: dict[tuple[int, int], float] = {}  # by input and sample
        self.worked: WorkedRow | None = None
        self.source = DataChoice(session.workspace, Role.INPUT, "(made-up rows)", eager=False)
        self.series = DataChoice(session.workspace, Role.TARGET, "(none)", eager=False)
        self.source.pick(session.entry.inputs)
        self.series.pick(session.entry.targets)
        self.number = QSpinBox(minimum=1, maximum=2**31 - 1)
        self.number.setKeyboardTracking(False)
        self.number.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._form = form_layout()
        add_row(self._form, "Inputs", self.source)
        add_row(self._form, "Targets", self.series)
        add_row(
            self._form, "Time step" if reads_series(session.entry.model) else "Row", self.number
        )
        self.inputs = QTableWidget(0, 2)
        self.inputs.setAccessibleName("Inputs of this row")
        self.inputs.setHorizontalHeaderLabels(["Input", "Value"])
        self.inputs.setTabKeyNavigation(False)
        self.inputs.setWordWrap(False)
        self.inputs.verticalHeader().hide()
        self.inputs.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.inputs.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.inputs.setColumnWidth(1, 90)
        self.message = Message()
        self.revert_button = button("Forget Typed Values", self._forget)
        self.answer = label(look="heading", wrap=True)
        self.page = QTextBrowser()
        self.page.setAccessibleName("The row worked through")
        hint = label("Type over a value to try another. The data stays as it is.", "muted", True)
        controls = holder(
            column(self._form, self.inputs, hint, self.message, self.revert_button, spacing=6)
        )
        controls.setFixedWidth(CONTROLS_WIDTH)
        self.setLayout(row(controls, column(self.answer, self.page, spacing=6), spacing=10))
        self.source.changed.connect(self._forget)
        self.series.changed.connect(self._forget)
        self.number.valueChanged.connect(self._refresh)
        self.inputs.itemChanged.connect(self._take_typed)
        follow(theme.changed, self, self._draw)

    def show_as(self, fold: bool, digits: int) -> None:
        self._fold, self._digits = fold, digits
        self._refresh()

    def use(self, sources: Mapping[Role, DataEntry], sample: int) -> None:
        """Turn to a sample, counted from 0, of the data that was simulated."""
        for choice, role in ((self.source, Role.INPUT), (self.series, Role.TARGET)):
            choice.pick(sources[role].id if role in sources else "")
        self.number.setValue(sample + 1)
        self._forget()
        if Role.INPUT_STATES in sources or Role.LAYER_STATES in sources:
            self.message.say(
                "This starts from the usual delay states, not those chosen.", "warning"
            )

    def plain_text(self) -> str:
        return self.worked.text() if self.worked else ""

    def _forget(self) -> None:
        self._typed = {}
        self._refresh()

    def _take_typed(self, item: QTableWidgetItem) -> None:
        with self.message.catching():
            self._typed[item.row(), self.number.value() - 1] = _read(item.text())
            self._refresh()

    def _data(self) -> Data:
        model, source, series = self._session.entry.model, self.source.entry, self.series.entry
        if source is None:
            rows = probes.check_rows(model)[0].T
            return Data(rows, rows.shape[1:] if reads_series(model) else ())
        p = aligned_inputs(model, with_echo(model, source.data, series.data if series else None))
        check_rows(p, len(model.input_ranges), "input")
        return p

    def _rows(self) -> Matrix:
        """Return the chosen row, after any earlier steps of its sequence."""
        p = self._data()
        with QSignalBlocker(self.number):
            self.number.setMaximum(p.samples)
        self.number.setSuffix(f" of {p.samples:,}")
        first = last = self.number.value() - 1
        if p.lengths and reads_series(self._session.entry.model):
            starts = np.cumsum([0, *p.lengths])
            first = int(starts[starts <= last][-1])
        rows = p.values[:, first : last + 1].T.copy()
        for (place, sample), value in self._typed.items():
            if first <= sample <= last and place < p.rows:
                rows[sample - first, place] = value
        return rows

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        model, fold, digits = self._session.entry.model, self._fold, self._digits
        self._form.setRowVisible(self.series, warm_up_of(model) > 0)
        self.revert_button.setEnabled(bool(self._typed))
        self.message.say()
        try:
            rows = self._rows()
        except NndeskError as problem:
            self.inputs.setRowCount(0)
            self._fail(str(problem))
            return
        self._list_inputs(Writer(model).x.labels, rows[-1].tolist())
        self._tasks.start(lambda: work_through(model, rows, fold, digits), self._show, self._fail)

    def _list_inputs(self, names: tuple[str, ...], values: list[float]) -> None:
        with QSignalBlocker(self.inputs):
            self.inputs.setRowCount(len(names))
            for place, (name, value) in enumerate(zip(names, values, strict=True)):
                if (cell := self.inputs.item(place, 1)) is None:
                    self.inputs.setItem(place, 1, cell := QTableWidgetItem())
                cell.setText(figure(value, EXACT - 5))
                cell.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                font = self.font()
                font.setBold((place, self.number.value() - 1) in self._typed)
                cell.setFont(font)
                heading = QTableWidgetItem(f"input {place + 1}" if made_up(name) else name)
                self.inputs.setItem(place, 0, heading)
                heading.setFlags(Qt.ItemFlag.ItemIsEnabled)

    def _fail(self, problem: str) -> None:
        self._tasks.cancel()
        self.message.complain(problem)
        self._show(None)

    def _show(self, worked: WorkedRow | None) -> None:
        self.worked = worked
        self.answer.setText(worked.answer if worked else "")
        self._draw()

    def _draw(self) -> None:
        place = self.page.verticalScrollBar().value()
        self.page.setHtml(_html(self.worked, theme.colors()) if self.worked else "")
        self.page.verticalScrollBar().setValue(place)


def _read(text: str) -> float:
    """An empty cell is an unknown input."""
    values = as_data(evaluate_field(text.strip() or "NaN"), "An input").values
    if values.size != 1:
        raise NndeskError(f"An input is one number, not {text.strip()}.")
    return float(values[0, 0])


def _html(worked: WorkedRow, colors: theme.Colors) -> str:
    def muted(text: str) -> str:
        return f'<span style="color: {colors.muted}">{text}</span>'

    def cells(line: Working) -> str:
        name, remark = f"<b>{_typeset(line.name)}</b>", muted(escape(line.remark))
        steps = [f"= {_typeset(line.formula)}"] * bool(line.formula)
        steps += [muted(f"= {_typeset(line.numbers)}")] * bool(line.numbers)
        result = f"=\u00a0{_typeset(line.result)}"
        if not steps:
            return f'<td>{name}</td><td colspan="2">{result} &nbsp; {remark}</td>'
        name += f"<br>{remark}" * bool(line.remark)
        right = f'<td align="right"><b>{result}</b></td>'
        return f'<td width="18%">{name}</td><td width="64%">{"<br>".join(steps)}</td>{right}'

    rows = []
    for section in worked.sections:
        style = f"color: {colors.accent}; font-weight: 600; padding-top: 8px"
        rows.append(f'<tr><td colspan="3" style="{style}">{escape(section.title)}</td></tr>')
        for place, line in enumerate(section.lines):
            shade = colors.surface if place % 2 else colors.window
            rows.append(f'<tr bgcolor="{shade}">{cells(line)}</tr>')
    table = f'<table width="100%" cellspacing="0" cellpadding="3">{"".join(rows)}</table>'
    return f"{table}<p>{muted(escape(' '.join(worked.notes)))}</p>"


def _typeset(formula: str) -> str:
    """Return it with proper signs, and with line breaks only between its terms."""
    signs = formula.replace("-", "−").replace("*", "\u00a0·\u00a0").replace("==", "=")
    signs = signs.replace(">=", "≥").replace("<=", "≤")
    text = escape(signs.replace(" − ", " −\u00a0").replace(" + ", " +\u00a0"))
    return re.sub(r"_(\d+)\b", r"<sub>\1</sub>", text)
