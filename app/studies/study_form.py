"""What a study is to do: the data, the candidates and the validation."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLayout, QTabBar, QWidget

from nndesk.app.network.data_choice import DataChoice
from nndesk.app.studies import FIND_BEST, SWEEP
from nndesk.app.studies.study_groups import GroupsForm
from nndesk.app.studies.study_sweep import SweepForm
from nndesk.app.widgets.basics import STRETCH, column, label
from nndesk.app.widgets.forms import ParamForm, add_row, form_layout, scrolling
from nndesk.core.analysis.study.calls import base_candidate
from nndesk.core.analysis.study.search import Budget
from nndesk.core.analysis.study.suggestions import suggestions
from nndesk.core.base.errors import NndeskError
from nndesk.core.base.params import Settings
from nndesk.core.base.registry import caption
from nndesk.core.models.model_type import RECIPES
from nndesk.core.training.checks import paired
from nndesk.core.workspace.entries import ModelEntry, Role
from nndesk.core.workspace.orders import Order
from nndesk.core.workspace.studies import search_start, sweep_start
from nndesk.core.workspace.workspace import Workspace

MODES = FIND_BEST, SWEEP
SEARCHES = (
    "It tries compressing skewed inputs, none to three hidden layers with Bayesian "
    "regularisation, and averages of the best."
)


class StudyForm(QWidget):
    changed = Signal()

    def __init__(self, workspace: Workspace, entry: ModelEntry | None) -> None:
        super().__init__()
        self._values = Budget().values()
        self.modes = QTabBar()
        for mode in MODES:
            self.modes.addTab(mode)
        self.inputs = DataChoice(workspace, Role.INPUT, "(none)")
        self.targets = DataChoice(workspace, Role.TARGET, "(none)")
        if entry and workspace.get(entry.inputs) and workspace.get(entry.targets):
            self.inputs.pick(entry.inputs)
            self.targets.pick(entry.targets)
        data = form_layout()
        add_row(data, "Inputs", self.inputs)
        add_row(data, "Targets", self.targets)
        self.about = label(look="muted", wrap=True)
        self.sweep, self.groups = SweepForm(), GroupsForm(workspace)
        self.effort, self.validation = ParamForm(self._set), ParamForm(self._set)
        parts: list[QWidget | QLayout] = [
            *(label("Data", "heading"), data),
            *(label("Candidates", "heading"), self.about, self.sweep, self.effort),
            *(label("Held-out rows", "heading"), self.groups, self.validation),
        ]
        inside = column(*parts, STRETCH, spacing=6)
        inside.setContentsMargins(0, 0, 4, 0)
        self.setLayout(column(self.modes, scrolling(inside)))
        self.modes.currentChanged.connect(self.changed)
        for part in (self.sweep, self.groups):
            part.changed.connect(self.changed)

    @property
    def mode(self) -> str:
        return MODES[self.modes.currentIndex()]

    def show_mode(self, mode: str) -> None:
        self.modes.setCurrentIndex(MODES.index(mode))

    def show_order(self, order: Order) -> None:
        """Each `changed` brings an `order`, which offers what the next fields choose from."""
        self._values |= {k: v for k, v in order.settings.items() if k in self._values}
        self.inputs.pick(order.inputs.id)
        self.targets.pick(order.targets.id)
        self.show_mode(FIND_BEST if order.sweep is None else SWEEP)
        if order.sweep is not None:
            self.sweep.show_sweep(order.sweep)
        self.groups.show_grouping(order.grouping)

    def _set(self, name: str, value: Any) -> None:
        self._values[name] = value
        self.changed.emit()

    def commit(self) -> bool:
        return self.effort.commit() and self.validation.commit()

    def order(self, entry: ModelEntry | None) -> Order:
        """Bring the form up to date, and return what it asks for."""
        values = self._show_fields()
        inputs, targets = self.inputs.entry, self.targets.entry
        self.groups.offer(inputs)
        if inputs is None or targets is None:
            raise NndeskError("Choose inputs and targets. New and Import add them.")
        p, t = inputs.data, paired(inputs.data, targets.data)
        if self.mode == FIND_BEST:
            name, keywords = search_start(entry, p, t)
            self.about.setText(f"{caption(RECIPES[name])}. {SEARCHES}")
            return Order(inputs, targets, name, {**keywords, **values}, self.groups.grouping(p))
        kind, settings = sweep_start(entry, p, t, ())
        like = f"Like {entry.name}" if entry else caption(RECIPES[str(kind)])
        self.about.setText(f"{like}, with each combination of:")
        self.sweep.blockSignals(True)
        try:
            self.sweep.offer(suggestions(base_candidate(t, kind, settings), p, t))
        finally:
            self.sweep.blockSignals(False)
        if not self.sweep.is_right:
            raise NndeskError("Mend the values that are marked.")
        sweep, grouping = self.sweep.sweep, self.groups.grouping(p)
        settings = {**sweep_start(entry, p, t, sweep)[1], **values}
        if not entry and "train_fcn" in settings:
            self.about.setText(f"{like}, by trainbr for so few rows, with each of:")
        return Order(inputs, targets, kind, settings, grouping, sweep)

    def _show_fields(self) -> Settings:
        """Show those that have an effect, and return their values."""
        idle = Budget.pick(self._values).idle
        specs = {name: spec for name, spec in Budget.params().items() if name not in idle}
        effort = {name: specs.pop(name) for name in ("seconds", "restarts")}
        del effort["restarts" if self.mode == FIND_BEST else "seconds"]
        self.sweep.setVisible(self.mode == SWEEP)
        self.effort.show_params(effort, self._values)
        self.validation.show_params(specs, self._values)
        return {name: self._values[name] for name in effort | specs}
