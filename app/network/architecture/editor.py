"""Edits the architecture of an open network."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from nndesk.app.network.architecture.canvas import GraphCanvas
from nndesk.app.network.architecture.design import Design, Link
from nndesk.app.network.architecture.grids import GRIDS, Grid
from nndesk.app.network.architecture.inspector import Inspector
from nndesk.app.network.session import Session
from nndesk.app.widgets.basics import (
    STRETCH,
    Message,
    button,
    column,
    label,
    row,
    set_icon,
    styled,
    tool_button,
)
from nndesk.core.base.errors import count, listing
from nndesk.core.models.edits import training_objection
from nndesk.core.network.structure import Node, loose_ends

INSPECTOR_WIDTH = 300


class LoopOffer(QFrame):
    """Says why a connection was refused, beside it, and offers the one that would work."""

    def __init__(self, design: Design, parent: QWidget) -> None:
        super().__init__(parent)
        self._design = design
        self._link: Link | None = None
        self.reason = label(look="error", wrap=True)
        self.accept = button("Add it with delay 1", self._accept, "primary")
        self.accept.setAutoDefault(True)  # so that Return presses it
        close = tool_button("close", "Leave it out", self.hide)
        self.setLayout(column(self.reason, row(self.accept, STRETCH, close), margin=10))
        styled(self, "card").setFixedWidth(270)
        design.changed.connect(self.hide)
        self.hide()

    def offer(self, link: Link, reason: str, under: QPoint, within: QWidget) -> None:
        self._link = link
        self.reason.setText(reason)
        self.resize(self.width(), self.heightForWidth(self.width()))
        x = min(under.x() - self.width() // 2, within.width() - self.width() - 6)
        self.move(max(x, 6), max(min(under.y() + 44, within.height() - self.height() - 6), 6))
        self.show()
        self.raise_()
        self.accept.setFocus()

    def _accept(self) -> None:
        self._design.attempt(self._design.add, self._link, delay=1)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.hide() if event.key() == Qt.Key.Key_Escape else super().keyPressEvent(event)


class ArchitectureEditor(QWidget):
    """Follows the session's network, and is read-only while it is being trained."""

    help = "designing.md#the-editor"

    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        design = self.design = Design(session, self)
        self.add_input_button = button("Add Input", partial(design.attempt, design.add_input))
        self.add_layer_button = button("Add Layer", partial(design.attempt, design.add_layer))
        self.delete_button = button("Delete", self._delete, tip="Delete what is selected (Del)")
        self.initialize_button = button(
            "Initialize Weights",
            partial(design.attempt, design.initialize),
            tip="Draw all but the frozen weights anew, each layer by its own function",
        )
        self._buttons = {
            self.add_input_button: "import",
            self.add_layer_button: "layers-plus",
            self.delete_button: "delete-outline",
            self.initialize_button: "dice-multiple-outline",
        }
        self.totals = label(look="muted")
        self.canvas = GraphCanvas(design)
        self.remark, self.problems = Message(), Message()
        self.grids = {name: Grid(design, name) for name in GRIDS}
        self.inspector = Inspector(design)
        self._lay_out()
        self.loop_offer = LoopOffer(design, self._board)

        design.changed.connect(self._refresh)
        design.remarked.connect(self.remark.say)
        design.loop_refused.connect(self._offer_delay)
        self.canvas.opened.connect(self.inspector.start_typing)
        for grid in self.grids.values():
            grid.activated.connect(self.inspector.start_typing, Qt.ConnectionType.QueuedConnection)
        self._refresh()

    def _lay_out(self) -> None:
        for each, icon in self._buttons.items():
            set_icon(each, icon)
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroller.setWidget(self.canvas)
        self._board, matrices, side = (styled(QFrame(), "card") for _ in range(3))
        tools = row(*self._buttons, STRETCH, self.totals, spacing=6)
        inside = column(tools, self._scroller, self.remark, self.problems, margin=10, spacing=4)
        inside.setStretchFactor(self._scroller, 1)
        self._board.setLayout(inside)
        headed = []
        for name, grid in self.grids.items():
            heading = label(name, "heading")
            heading.setToolTip(GRIDS[name])
            headed.append(column(heading, grid, STRETCH, spacing=0))
        matrices.setLayout(row(*headed, STRETCH, margin=10, spacing=24))
        side.setLayout(column(self.inspector))
        side.setFixedWidth(INSPECTOR_WIDTH)
        left = column(self._board, matrices)
        left.setStretchFactor(self._board, 1)
        self.setLayout(row(left, side))

    def _delete(self) -> None:
        self.design.attempt(self.design.remove, self.design.selected)

    def _offer_delay(self, link: Link, reason: str) -> None:
        place = self.canvas.place_of(Node(False, link.to))
        self._scroller.ensureVisible(place.x(), place.y())
        self.loop_offer.offer(link, reason, self.canvas.mapTo(self._board, place), self._board)

    def _refresh(self) -> None:
        design, weights, free = (
            self.design,
            len(self.design.network.weights),
            self.design.graph.free,
        )
        for each in self._buttons:
            each.setEnabled(not design.locked)
        self.delete_button.setEnabled(not design.locked and design.selected is not None)
        frozen = "" if free is None else f", {weights - len(free):,} frozen"
        self.totals.setText(count(weights, "weight") + frozen)
        self.remark.say()
        self.problems.say(" ".join(self._problems()), "warning")

    def _problems(self) -> list[str]:
        design, network = self.design, self.design.network
        if design.locked:
            return ["The network is being trained. Stop or cancel the run to edit it."]
        if loose := loose_ends(network.graph):
            lacks = listing((f"{node} {lack}" for node, lack in loose.items()), most=4)
            return [f"Not finished: {lacks}."]
        found = []
        for is_input, rows, data in design.misfits():
            verb, has = "takes" if is_input else "gives", count(data.data.rows, "row")
            found.append(f"It {verb} {count(rows, 'value')}, but {data.name} has {has}.")
        if objection := training_objection(network):
            found.append(objection)
        return found
