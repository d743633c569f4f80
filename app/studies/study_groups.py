"""Which rows belong together, so that no fold parts them."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from nndesk.app.widgets.basics import column
from nndesk.app.widgets.choice import Choice
from nndesk.app.widgets.forms import add_row, form_layout
from nndesk.core.base.errors import NndeskError, listing
from nndesk.core.data.values import Data
from nndesk.core.network.graph import consecutive
from nndesk.core.workspace.entries import DataEntry, Role
from nndesk.core.workspace.orders import AGREEING, LABELS, Grouping
from nndesk.core.workspace.workspace import Workspace

LISTED = 8  # inputs; more of them scroll


class GroupsForm(QWidget):
    help = "studies.md#folds"
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._rows = workspace, dict[str, slice]()
        self.source, self.inputs = Choice(), QListWidget()
        self.source.setToolTip(
            "<p>Repeats of one specimen flatter a score unless they are held out together.</p>"
        )
        self.inputs.setAccessibleName("Inputs that agree")
        self.inputs.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.inputs.hide()
        add_row(form := form_layout(), "Keep together", self.source)
        self.setLayout(column(form, self.inputs, spacing=5))
        self.source.activated.connect(self._turn)
        self.inputs.itemChanged.connect(self.changed)

    def offer(self, inputs: DataEntry | None) -> None:
        offers = {"": "No groups"}
        if inputs:
            p = inputs.data
            offers |= {LABELS: "Rows with the same label"} if p.labels else {}
            offers[AGREEING] = "Rows that agree in…"
            for other in (*self._workspace.data(Role.INPUT), *self._workspace.data(Role.TARGET)):
                if other is not inputs and other.data.samples == p.samples:
                    offers[other.id] = f"Rows with the same {other.name}"
            self._list(p)
        if list(offers.values()) != list(map(self.source.itemText, range(self.source.count()))):
            self.source.offer(offers)
        self.inputs.setVisible(self.source.currentData() == AGREEING)

    def _list(self, p: Data) -> None:
        names = [each.name for each in p.variables] or p.row_names("p")
        widths = [each.width for each in p.variables] or [1] * p.rows
        if (rows := dict(zip(names, consecutive(widths), strict=True))) != self._rows:
            self._rows = rows
            self.inputs.clear()
            for name in rows:
                (item := QListWidgetItem(name)).setCheckState(Qt.CheckState.Checked)
                self.inputs.addItem(item)
            self.inputs.setFixedHeight(self.inputs.sizeHintForRow(0) * min(len(rows), LISTED) + 8)

    def _turn(self) -> None:
        self.inputs.setVisible(self.source.currentData() == AGREEING)
        self.changed.emit()

    def show_grouping(self, grouping: Grouping) -> None:
        self.source.choose(grouping.source)
        for place, rows in enumerate(self._rows.values()):
            if grouping.rows and rows.start not in grouping.rows:
                self.inputs.item(place).setCheckState(Qt.CheckState.Unchecked)
        self._turn()

    def grouping(self, p: Data) -> Grouping:
        source = self.source.currentData()
        if source == LABELS:
            return Grouping(LABELS, sentence="A group was the rows with the same label.")
        if source == AGREEING:
            return self._agreeing(p)
        if isinstance(other := self._workspace.get(source), DataEntry):
            words = f"A group was the rows with the same {other.name}."
            return Grouping(other.id, other=other.data, sentence=words)
        return Grouping()

    def _agreeing(self, p: Data) -> Grouping:
        items = map(self.inputs.item, range(self.inputs.count()))
        ticked = [item.text() for item in items if item.checkState() is Qt.CheckState.Checked]
        if not ticked:
            raise NndeskError("Tick the inputs in which the rows of a group agree.")
        rows = tuple(row for name in ticked for row in range(p.rows)[self._rows[name]])
        others = [name for name in self._rows if name not in ticked]
        which = listing(ticked)
        if len(others) < len(ticked):
            which = "all inputs" + f" but {listing(others)}" * bool(others)
        return Grouping(AGREEING, rows, sentence=f"A group was the rows that agree in {which}.")
