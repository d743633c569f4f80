"""What a race shows: its curves, by epoch and by time, and its table."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QPushButton, QTableWidget, QTableWidgetItem

from nndesk.app.panels.axes import Axis
from nndesk.app.panels.chart import Chart, ChartPanel
from nndesk.app.panels.export import Table
from nndesk.app.panels.marks import Dots, Line, Mark, Rule
from nndesk.app.widgets import theme
from nndesk.app.widgets.basics import button
from nndesk.core.analysis.progress import CURVE_OF
from nndesk.core.analysis.race import FIGURES, Lane, figure_text
from nndesk.core.base.arrays import Vector
from nndesk.core.base.registry import caption
from nndesk.core.training.algorithm import ALGORITHMS
from nndesk.core.training.record import Record

ROW_HEIGHT = 25
INDENT = "    "  # parts the words from the figures before them
MOST_ROWS = 7  # more than these scroll


@dataclass(frozen=True)
class Curves:
    records: dict[str, Record]
    subset: str


class ByEpoch(ChartPanel[Curves]):
    name, title = "race", "Error by epoch"
    formula = "How much each algorithm gains in a pass over the samples"
    across = "Epoch"

    def __init__(self) -> None:
        super().__init__()
        self.enlarge_button.hide()

    def places(self, record: Record) -> Vector:
        return np.arange(record.num_epochs + 1.0)

    def _lines(self, curves: Curves) -> dict[str, tuple[Vector, Vector]]:
        curve = CURVE_OF[curves.subset]
        return {name: (self.places(r), r.curves[curve]) for name, r in curves.records.items()}

    def charts(self, curves: Curves) -> list[Chart]:
        lines, colors, whole = self._lines(curves), self.colors, self.across == "Epoch"
        end = max((x[-1] for x, _ in lines.values()), default=0) or (100 if whole else 1)
        across = Axis(self.across, (-0.015 * end, 1.03 * end), whole=whole, drifts=True)
        if not lines:
            empty = Axis("Error", (-2.1, 0.1), log=True)
            return [Chart(across, empty, message="Press Race to see the errors fall")]
        settings = next(iter(curves.records.values())).settings
        heights = [y for _, y in lines.values()]
        marks: list[Mark] = []
        if (goal := settings["goal"]) > 0 and curves.subset == "train":
            heights.append(np.array([goal]))
            marks.append(Rule(y=goal, label="Goal", color=colors.muted, width=1, dashed=True))
        for index, (name, (x, y)) in enumerate(lines.items()):
            color, again = colors.nth(index), index >= len(colors.series)
            marks.append(Line(x, y, color=color, label=name, width=1.6, dashed=again))
            marks.append(Dots(x[-1:], y[-1:], color))
        up = Axis.logarithmic(f"{curves.subset.capitalize()} {settings['perform_fcn']}", *heights)
        return [Chart(across, up, marks)]

    def table(self, curves: Curves) -> Table:
        return [
            (f"{name} {heading}", values)
            for name, line in self._lines(curves).items()
            for heading, values in zip((self.across.lower(), curves.subset), line, strict=True)
        ]


class ByTime(ByEpoch):
    title, across = "Error by time", "Seconds"
    formula = "How much each algorithm gains in the same time"

    def places(self, record: Record) -> Vector:
        return record.time


class Standings(QTableWidget):
    """A line for each algorithm. The lowest error of each subset is bold."""

    def __init__(self, adopt: Callable[[str], object]) -> None:
        headings = ["Algorithm", *map(str.capitalize, FIGURES), INDENT + "Why it stopped", ""]
        super().__init__(0, len(headings))
        self._adopt = adopt
        self.buttons: dict[str, QPushButton] = {}
        self.setAccessibleName("Results of the race")
        self.setHorizontalHeaderLabels(headings)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        header = self.horizontalHeader()
        header.setDefaultSectionSize(80)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(len(FIGURES) + 1, QHeaderView.ResizeMode.Stretch)
        header.resizeSection(len(FIGURES) + 2, 56)
        for column in range(len(headings)):
            if heading := self.horizontalHeaderItem(column):
                heading.setTextAlignment(_alignment(column))
                if headings[column].lower() in CURVE_OF:
                    heading.setToolTip("The error at the epoch that training would keep")

    def show_race(self, lanes: dict[str, Lane], running: bool, in_use: str) -> None:
        if list(lanes) != list(self.buttons):
            self._lay_out(lanes)
        standings = [lane.standing() for lane in lanes.values()]
        best = {s: min((each[s] for each in standings if s in each), default=-1) for s in CURVE_OF}
        for subset in ("validation", "test"):
            self.setColumnHidden(FIGURES.index(subset) + 1, best[subset] < 0)
        colors, drawn = theme.colors(), 0
        for row, (name, lane) in enumerate(lanes.items()):
            standing = standings[row]
            started = "epochs" in standing
            idle = "Waiting" if running else "Not run."
            stop = standing["stop"] or ("Training..." if started else idle)
            texts = [figure_text(standing, figure) for figure in FIGURES]
            cells = [self._cell(row, column) for column in range(len(FIGURES) + 2)]
            for cell, text in zip(cells[1:], [*texts, INDENT + stop], strict=True):
                cell.setText(text)
            for cell, figure in zip(cells[1:-1], FIGURES, strict=True):
                font = cell.font()
                font.setBold(figure in best and standing.get(figure) == best[figure])
                cell.setFont(font)
            color = colors.nth(drawn) if started else colors.border
            if cells[0].data(Qt.ItemDataRole.UserRole) != color:
                cells[0].setData(Qt.ItemDataRole.UserRole, color)
                cells[0].setIcon(theme.icon("minus-thick", color))
            drawn += started
            cells[-1].setToolTip(lane.result.summary if lane.result else lane.problem)
            self.buttons[name].setText("In use" if name == in_use else "Use")
            self.buttons[name].setEnabled(name != in_use and not lane.problem)

    def _cell(self, row: int, column: int) -> QTableWidgetItem:
        if (cell := self.item(row, column)) is None:
            self.setItem(row, column, cell := QTableWidgetItem())
            cell.setTextAlignment(_alignment(column))
        return cell

    def _lay_out(self, lanes: dict[str, Lane]) -> None:
        self.setRowCount(0)
        self.setRowCount(len(lanes))
        self.buttons = {}
        for row, name in enumerate(lanes):
            self._cell(row, 0).setText(name)
            self._cell(row, 0).setToolTip(caption(ALGORITHMS[name]))
            tip = f"Make {name} the network's training function"
            self.buttons[name] = button("", partial(self._adopt, name), "link", tip)
            self.setCellWidget(row, self.columnCount() - 1, self.buttons[name])
        heading = self.horizontalHeader().sizeHint().height()
        self.setFixedHeight(heading + ROW_HEIGHT * min(len(lanes), MOST_ROWS) + 4)


def _alignment(column: int) -> Qt.AlignmentFlag:
    flags = Qt.AlignmentFlag
    return flags.AlignVCenter | (
        flags.AlignRight if 0 < column <= len(FIGURES) else flags.AlignLeft
    )
