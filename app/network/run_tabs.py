"""The Train and Adapt tabs."""

from collections.abc import Callable
from functools import partial
from math import inf
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from nndesk.app.network.data_choice import RequestForm
from nndesk.app.network.session import Session
from nndesk.app.network.trainer import Job
from nndesk.app.widgets.basics import (
    STRETCH,
    Message,
    button,
    column,
    holder,
    label,
    row,
    set_icon,
)
from nndesk.app.widgets.forms import ParamForm, scrolling
from nndesk.core.analysis.scene import Scene
from nndesk.core.base.arrays import LARGEST_SEED
from nndesk.core.base.errors import count
from nndesk.core.base.model import Model
from nndesk.core.base.params import Param
from nndesk.core.data.classes import classes_of
from nndesk.core.models.mcculloch_pitts import Fixed
from nndesk.core.models.memory_type import patterns_among
from nndesk.core.models.model_type import is_made_by_hand
from nndesk.core.network.echo import warm_up_of
from nndesk.core.network.fuzzy.system import FuzzySystem
from nndesk.core.network.network import Network
from nndesk.core.network.recalling import memory_of
from nndesk.core.training.algorithm import fuzzy_objection
from nndesk.core.training.calls import PASSES
from nndesk.core.training.cautions import remarks_on, unseen_categories
from nndesk.core.training.loop import Run, prepare
from nndesk.core.training.plan import Plan, adapting, objection_to
from nndesk.core.training.record import MOST_FRAMES
from nndesk.core.workspace.actions import change_settings
from nndesk.core.workspace.entries import Role
from nndesk.core.workspace.lineage import seen_samples


class RunTab(QWidget):
    """Data, parameters and the buttons that start a run and steer it."""

    data_changed = Signal()
    adapts = False

    def __init__(
        self, session: Session, noun: str, verb: str, parent: QWidget | None = None
    ) -> None:
        super().__init__(parent)
        self._session, trainer, self._verb = session, session.trainer, verb
        self.data = RequestForm(session.workspace, session.entry)
        self.form = ParamForm(self._set)
        self.formula = label(look="muted", wrap=True)
        self.message = Message()
        self.start_button = button("", self._start_or_pause, "primary")
        self.epoch_button = button("Epoch", lambda: self._advance(1), tip="Go one epoch and pause")
        self.sample_button = button(
            "Sample", lambda: self._advance(one_sample=True), tip="Show one sample and pause"
        )
        self.stop_button = button("Stop", trainer.stop, tip="End the run and keep its result")
        self.cancel_button = button("Cancel", trainer.cancel, tip="End the run and discard it")
        set_icon(self.epoch_button, "skip-next")
        set_icon(self.sample_button, "step-forward")
        set_icon(self.stop_button, "stop")
        set_icon(self.cancel_button, "close")
        self._endings = holder(row(self.stop_button, self.cancel_button, spacing=6))
        self._restarts_row = row(spacing=6)
        self._restarts = holder(self._restarts_row)

        info = label(f"{noun} Info", "heading"), self.data
        parameters = label(f"{noun} Parameters", "heading"), self.form, self.formula
        settings = column(*info, *parameters, STRETCH, spacing=6)
        settings.setContentsMargins(0, 0, 4, 0)
        self._settings = scrolling(settings)
        steps = row(label("Step", "muted"), self.epoch_button, self.sample_button, spacing=6)
        steps.setStretch(1, 1)
        steps.setStretch(2, 1)
        buttons = self.message, self.start_button, self._restarts, self._endings, steps
        self._layout = column(self._settings, *buttons, spacing=6)
        self.setLayout(self._layout)

        self.data.changed.connect(self._refresh)
        self.data.changed.connect(self.data_changed)
        session.changed.connect(self._refresh)
        trainer.changed.connect(self._show_state)
        trainer.failed.connect(self.message.complain)

    def plan(self) -> Plan:
        raise NotImplementedError

    def _parameters(self, plan: Plan) -> tuple[dict[str, Param], dict[str, Any]]:
        raise NotImplementedError

    def present(self) -> tuple[Scene, str]:
        """Return the network on the chosen data, and what to know before starting."""
        network, request = self._session.entry.model, self.data.request()
        p, t = request.data(Role.INPUT), request.data(Role.TARGET)
        if isinstance(network, FuzzySystem) and (objection := fuzzy_objection(network)):
            return Scene(network), objection
        memory = memory_of(network)
        source = "targets" if t and patterns_among(p, t) is t else "inputs"
        ready = memory and (
            f"Ready, with {count(memory.patterns.samples, 'pattern')} stored. "
            f"Training would store the chosen {source} in their place."
        )
        if p is None or (t is None and self._needs_targets()):
            return Scene(network), ready or self._without_data()
        with self.message.catching():
            seen = seen_samples(self._session.entry, p)
            p, t, split = prepare(network, p, t, self.plan(), request.initial, seen)
            cautions = remarks_on(network, t, len(split.train), bool(request.initial.inputs))
            remarks = ready or split.describe(), unseen_categories(p, t, split), *cautions
            entry = self._session.entry
            unrecorded = entry.start is not None and not entry.runs  # it may have seen any sample
            scene = Scene(network, p, t, None if unrecorded else split, request.initial)
            return scene, " ".join(filter(None, remarks))
        return Scene(network), "It cannot start until the mistake on the left is mended."

    def _without_data(self) -> str:
        if self._session.entry.model.settings.get("train_fcn") == Fixed.name:
            return "It is wired by hand, so it needs no data and no training."
        wanted = "inputs and targets" if self._needs_targets() else "inputs"
        return f"Choose {wanted}. New and Import add them."

    def _needs_targets(self) -> bool:
        return not (self.plan().unsupervised or warm_up_of(self._session.entry.model))

    def _refresh(self) -> None:
        entry, plan = self._session.entry, self.plan()
        self.data.show_network(entry)
        self.form.show_params(*self._parameters(plan), partial(objection_to, entry.model))
        lines = (f"{function.name}: {function.formula}" for function in plan.functions)
        self.formula.setText("\n".join(lines))
        self._show_state()

    def _set(self, name: str, value: Any) -> None:
        change_settings(self._session.workspace, self._session.entry, {name: value})

    def _show_state(self) -> None:
        trainer = self._session.trainer
        job, toggle = trainer.job, "Pause" if trainer.running else "Resume"
        self.start_button.setText(toggle if job else self._start_text())
        self._endings.setVisible(job is not None)
        self._restarts.setVisible(job is None and not self.adapts)
        self.data.setEnabled(job is None)
        self.form.setEnabled(job is None)
        by_sample = (job.run.plan if job and job.run else self.plan()).algorithm.by_sample
        self.sample_button.setVisible(by_sample)

    def _start_text(self) -> str:
        return f"{self._verb} Network"

    def _start_or_pause(self) -> None:
        if self._session.trainer.running:
            self._session.trainer.pause()
        else:
            self._advance()

    def _advance(
        self,
        epochs: float = inf,
        one_sample: bool = False,
        start: Callable[[], Model] | None = None,
    ) -> None:
        """Go on with the open run, or begin one from `start` or else the present weights."""
        session = self._session
        if session.trainer.job is None:
            if not self.form.commit():
                return
            with self.message.catching():
                session.trainer.take(self._job(start))
        session.trainer.advance(epochs, one_sample)

    def _job(self, start: Callable[[], Model] | None) -> Job:
        request, plan = self.data.request(), self.plan()
        p = request.required(Role.INPUT)
        t = request.required(Role.TARGET) if self._needs_targets() else request.data(Role.TARGET)
        request.check_names(self._session.workspace)
        model = start() if start else self._session.entry.model
        if memory_of(model):
            p = patterns_among(p, t) or p
        seen = None if start else seen_samples(self._session.entry, p)
        make = partial(Run, model, p, t, plan, request.initial, self.adapts, seen, MOST_FRAMES // 2)
        return Job(make, request, self.adapts, afresh=start is not None)


class TrainTab(RunTab):
    compare_wanted = Signal()

    def __init__(self, session: Session, history: QWidget, parent: QWidget) -> None:
        super().__init__(session, "Training", "Train", parent)
        self.afresh_button = button(
            "Train Afresh",
            lambda: self._advance(start=lambda: session.entry.untrained),
            tip="Go back to the starting weights, and train",
        )
        self.new_start_button = button(
            "New Start",
            lambda: self._advance(start=self._next_start),
            tip="Draw other starting weights, and train",
        )
        self._restarts_row.addWidget(self.afresh_button)
        self._restarts_row.addWidget(self.new_start_button)
        self._layout.insertWidget(1, history)
        self.compare_button = button(
            "Compare", self.compare_wanted.emit, tip="Race training functions from the same start"
        )
        self._restarts_row.addWidget(self.compare_button)
        self._refresh()

    def plan(self) -> Plan:
        return Plan.of(self._session.entry.model.settings)

    def _parameters(self, plan: Plan) -> tuple[dict[str, Param], dict[str, Any]]:
        params, t = plan.params(), self.data.request().data(Role.TARGET)
        unused = set() if plan.algorithm.uses_rule else {"learn_fcn"}
        if plan.methods.weights_by_class == "none" and not (t and classes_of(t)):
            unused.add("class_weights")
        if plan.methods.split == "dividetrain":
            unused.add("max_fail")
        if plan.algorithm.designs:  # only a design that grows has anything to stop
            unused |= set() if plan.algorithm.stop_defaults else set(plan.stops.params())
            unused |= {"min_grad", "regularization", "scaled_errors"}
        if plan.unsupervised:
            unused |= {*plan.methods.params(), *plan.stops.params(), *plan.division.params()} - {
                "train_fcn",
                "learn_fcn",
                "epochs",
                "time",
            }
        if not isinstance(self._session.entry.model, Network | FuzzySystem):
            unused |= {"perform_fcn", "class_weights", "regularization", "scaled_errors"}
        last = ["split", *plan.division.params(), "class_weights"]
        names = [name for name in params if name not in last] + last
        return {name: params[name] for name in names if name not in unused}, plan.values()

    def _next_start(self) -> Model:
        network = self._session.entry.model
        return network.initialized((network.seed + 1) % LARGEST_SEED)

    def _show_state(self) -> None:
        super()._show_state()
        entry = self._session.entry
        self.compare_button.setVisible(
            entry.model.takes_targets and not self.plan().algorithm.designs
        )
        objection = fuzzy_objection(entry.model) if isinstance(entry.model, FuzzySystem) else ""
        for each in (self.start_button, self.epoch_button, self._restarts):
            each.setEnabled(not objection)
        self.start_button.setToolTip(objection)
        self.form.setEnabled(not (objection or self._session.trainer.job))
        self.afresh_button.setEnabled(entry.start is not None)
        # An edit may have brought random weights to a design that drew none.
        model = entry.model
        draws = model.draws or (is_made_by_hand(model) and model.initialized(0).draws)
        self.new_start_button.setEnabled(draws > 0)

    def _start_text(self) -> str:
        trained = self._session.entry.start is not None
        return "Train Network (continue)" if trained else "Train Network"


class AdaptTab(RunTab):
    adapts = True

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Adaption", "Adapt")
        self._passes = 1
        self.epoch_button.setText("Pass")
        self.epoch_button.setToolTip("Go one pass and pause")
        self._refresh()

    def plan(self) -> Plan:
        return adapting(self._session.entry.model.settings, self._passes)

    def _parameters(self, plan: Plan) -> tuple[dict[str, Param], dict[str, Any]]:
        params = {"passes": PASSES, "learn_fcn": plan.params()["learn_fcn"], **plan.rule.params()}
        return params, {"passes": self._passes, **plan.values()}

    def _set(self, name: str, value: Any) -> None:
        if name == "passes":
            self._passes = value
            self._refresh()
        else:
            super()._set(name, value)
