"""The Reinitialize Weights and View/Edit Weights tabs."""

from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QWidget

from nndesk.app.network.data_choice import DataChoice
from nndesk.app.network.monitor import Monitor
from nndesk.app.network.session import Session
from nndesk.app.widgets.basics import Message, button, code_edit, column, label, row
from nndesk.app.widgets.choice import Choice
from nndesk.app.widgets.forms import ParamForm, add_row, form_layout
from nndesk.core.base.arrays import LARGEST_SEED, Matrix
from nndesk.core.base.errors import NndeskError, listing
from nndesk.core.base.model import Model
from nndesk.core.base.registry import caption
from nndesk.core.data.expressions import evaluate, to_text
from nndesk.core.data.scaling import row_ranges
from nndesk.core.functions.initial import INITIALIZERS
from nndesk.core.network.folding import can_fold, folded, what_stays
from nndesk.core.network.fuzzy.system import FuzzySystem
from nndesk.core.network.network import Network
from nndesk.core.training.calls import SEED
from nndesk.core.workspace.actions import restart_from, set_input_ranges
from nndesk.core.workspace.entries import Role

TEXT_WEIGHTS = 20_000  # more than this would stall a text box


def _matrix_edit(name: str) -> QPlainTextEdit:
    edit = code_edit(name)
    edit.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
    return edit


class ReinitializeTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: Matrix | None = None
        self.ranges = _matrix_edit("Input Ranges")
        self.ranges.textChanged.connect(self._check)
        self.source = DataChoice(session.workspace, Role.INPUT, "(choose)", eager=False)
        self.source.activated.connect(self._get_ranges)
        add_row(source := form_layout(), "Get from input", self.source)
        self.message = Message()
        self.revert_ranges_button = button("Revert Input Ranges", self._revert_ranges)
        self.set_ranges_button = button("Set Input Ranges", self._set_ranges)
        self.form = ParamForm(self._set_seed)
        self.method = label(look="muted", wrap=True)
        self.revert_button = button(
            "Revert Weights", self._revert, tip="Go back to the weights from before training"
        )
        self.initialize_button = button("Initialize Weights", self._initialize, "primary")
        self.setLayout(
            column(
                label("Input Ranges", "heading"),
                self.ranges,
                source,
                self.message,
                row(self.revert_ranges_button, self.set_ranges_button, spacing=6),
                label("New Weights", "heading"),
                self.method,
                self.form,
                self.revert_button,
                self.initialize_button,
                spacing=6,
            )
        )
        self._seed, self._offered_after = 0, -1
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        network = self._session.entry.model
        if self._shown is None or not np.array_equal(self._shown, network.input_ranges):
            self._revert_ranges()
        layers = network.graph.layers if isinstance(network, Network) else ()
        for each in (self.ranges, self.source, self.revert_ranges_button, self.set_ranges_button):
            each.setEnabled(bool(layers))
        used = [INITIALIZERS[name] for name in dict.fromkeys(layer.init for layer in layers)]
        methods = (f"{caption(method)}: {method.formula}." for method in used)
        self.method.setText(" ".join([*methods, f"The present seed is {network.seed}."]))
        if fixed := isinstance(network, FuzzySystem):
            self.method.setText("A fuzzy system has no random start. Revert undoes its training.")
        for part in (self.form, self.initialize_button):
            part.setVisible(not fixed)
        self.revert_button.setEnabled(self._session.entry.start is not None)
        if network.seed != self._offered_after:
            self._offered_after = network.seed
            self._set_seed("seed", (network.seed + 1) % LARGEST_SEED)

    def _set_seed(self, name: str, seed: Any) -> None:
        self._seed = seed
        self.form.show_params({name: SEED}, {name: seed})

    def _typed(self) -> Model:
        if not isinstance(model := self._session.entry.model, Network):
            return model
        return model.with_input_ranges(
            evaluate(self.ranges.toPlainText(), self._session.workspace.variables())
        )

    def _check(self) -> None:
        with self.message.catching():
            self._typed()

    def _get_ranges(self) -> None:
        if entry := self.source.entry:
            self.ranges.setPlainText(to_text(row_ranges(entry.data.values)))

    def _revert_ranges(self) -> None:
        self._shown = self._session.entry.model.input_ranges
        self.ranges.setPlainText(to_text(self._shown))

    def _set_ranges(self) -> None:
        with self.message.catching():
            set_input_ranges(self._session.workspace, self._session.entry, self._typed())

    def _revert(self) -> None:
        entry = self._session.entry
        restart_from(self._session.workspace, entry, entry.untrained, "Revert the weights")

    def _initialize(self) -> None:
        if self.form.commit():
            with self.message.catching():
                fresh, session = self._typed().initialized(self._seed), self._session
                restart_from(session.workspace, session.entry, fresh, "Initialize the weights")


class WeightsTab(QWidget):
    """One weight matrix as text. It follows the timeline, so that any epoch can be read."""

    working_wanted = Signal()

    def __init__(self, session: Session, monitor: Monitor) -> None:
        super().__init__()
        self._session, self._monitor = session, monitor
        self._shown: tuple[str, object] = ("", None)  # the part, and the weights it is of
        self.drafts: dict[str, str] = {}  # typed but not yet set, by part
        self._drafted_on = session.entry.model.weights
        self.part = Choice()
        self.part.setAccessibleName("Weight or bias")
        self.about = label(look="muted", wrap=True)
        self.fold = QCheckBox("Fold the scaling in")
        self.fold.setToolTip("Show the weights that act on raw inputs and give raw outputs")
        self.work_button = button(
            "Work a Row Through",
            self.working_wanted.emit,
            tip="See how these weights give the output, step by step",
        )
        self.text = _matrix_edit("Weights")
        self.message = Message()
        self.revert_button = button("Revert Weight", self._revert, tip="Forget what was typed")
        self.set_button = button("Set Weight", self._set, "primary")
        buttons = row(self.revert_button, self.set_button, spacing=6)
        heading = label("Weight or Bias", "heading")
        above = heading, self.part, self.about, self.fold
        self.setLayout(
            column(*above, self.text, self.message, self.work_button, buttons, spacing=6)
        )
        self.fold.toggled.connect(self._show_afresh)
        self.part.activated.connect(self._refresh)
        self.text.textChanged.connect(self._edited)
        session.changed.connect(self._forget_stale_drafts)
        monitor.changed.connect(self._refresh)
        session.trainer.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def retype(self, drafts: dict[str, str]) -> None:
        self.drafts = dict(drafts)
        self.part.choose([*drafts][-1])
        self._show_afresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        network, busy = self._monitor.scene.model, self._session.trainer.job is not None
        self.fold.setVisible(foldable := can_fold(network))
        is_folded = foldable and self.fold.isChecked()
        self.set_button.setEnabled(not busy and not is_folded)
        self.revert_button.setEnabled(not is_folded)
        self.text.setReadOnly(busy or is_folded)
        shown = folded(network) if is_folded and isinstance(network, Network) else network
        if list(parts := shown.part_descriptions) != [
            self.part.itemData(k) for k in range(self.part.count())
        ]:
            self.part.offer({name: f"{name}  {text}" for name, text in parts.items()})
        self.setEnabled(bool(parts))
        if not (name := self.part.currentData()):
            self.about.setText("This network has no weights or biases yet.")
            self._shown = ("", None)
            with QSignalBlocker(self.text):
                self.text.clear()
        elif self._shown[0] != name or self._shown[1] is not network.weights:
            self._shown = name, network.weights
            self.about.setText(self._describe(shown, name, is_folded))
            values, drafts = shown[name], {} if is_folded else self.drafts
            self.text.setPlaceholderText("Too many to show. Type an expression to replace them.")
            with QSignalBlocker(self.text):
                self.text.setPlainText(
                    drafts.get(name, to_text(values) if values.size <= TEXT_WEIGHTS else "")
                )
            self._check()

    def _describe(self, network: Model, name: str, is_folded: bool) -> str:
        rows, columns = network[name].shape
        lines = [f"{rows} × {columns}, a row for each neuron."]
        if isinstance(network, Network) and (link := network.parts[name].connection):
            lines.append(f"Columns: {listing(network.graph.source_names(link), most=8)}.")
        if isinstance(network, Network) and is_folded:
            lines += ["The scaling is folded in; untick the box to edit.", *what_stays(network)]
        elif isinstance(network, Network) and network.graph.is_scaled:
            lines.append("They act on scaled values, so on raw inputs they do not give the output.")
        if frame := self._monitor.scene.frame:
            lines.append(f"As at {frame.describe().lower()}.")
        return " ".join(lines)

    def _typed(self) -> Model:
        """Return the network with all that has been typed, whichever epoch is on show."""
        network, shown = self._session.entry.model, self.part.currentData()
        for name, text in (self.drafts or {shown: self.text.toPlainText()}).items():
            try:
                values = evaluate(text, self._session.workspace.variables())
            except NndeskError as problem:
                raise NndeskError(f"{name}: {problem}") from None
            network = network.with_part(name, values)
        return network

    def _edited(self) -> None:
        self.drafts[self.part.currentData()] = self.text.toPlainText()
        self._check()

    def _check(self) -> None:
        with self.message.catching():
            if self.drafts:
                self._typed()
                self.message.say(
                    f"Press Set Weight to use what you typed for {listing(self.drafts)}.",
                    "warning",
                )

    def _revert(self) -> None:
        self.drafts.pop(self.part.currentData(), None)
        self._show_afresh()

    def _show_afresh(self) -> None:
        self._shown = ("", None)
        self._refresh()

    def _set(self) -> None:
        with self.message.catching():
            names, network = listing(self.drafts) or self.part.currentData(), self._typed()
            restart_from(self._session.workspace, self._session.entry, network, f"Set {names}")

    def _forget_stale_drafts(self) -> None:
        if self._session.entry.model.weights is not self._drafted_on:
            self.drafts, self._drafted_on = {}, self._session.entry.model.weights
            self._show_afresh()
