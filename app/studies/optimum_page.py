"""Optimise Inputs: goals and bounds, each with its part of the answer beside it."""

from dataclasses import replace
from importlib import import_module

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QGuiApplication
from PySide6.QtWidgets import QFrame, QGridLayout, QLayout, QScrollArea, QWidget

from nndesk.app.network.session import Session
from nndesk.app.studies.optimum_rows import GoalRow, NumberRow, TextRow, add_table
from nndesk.app.widgets.basics import (
    STRETCH,
    Message,
    button,
    column,
    follow,
    holder,
    label,
    row,
    styled,
)
from nndesk.app.widgets.level import LevelBox
from nndesk.app.widgets.tasks import TaskRunner
from nndesk.core.analysis.goals import Freedom, Goal, usual_freedoms
from nndesk.core.analysis.optimum import Optimum, why_not_optimise
from nndesk.core.analysis.wording import DASH
from nndesk.core.workspace.optimising import optimum_of, training_scene

FIRST_PAINT_MILLISECONDS = 200
HINT = "Choose a goal, then press Optimise. Empty bounds are the range of the training data."


class OptimumPage(QWidget):
    help = "trust.md#optimise-inputs"
    profile_wanted = Signal(object)  # the inputs, by name

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self._tasks = session, TaskRunner(self)
        self.goals: list[GoalRow] = []
        self.inputs: list[NumberRow | TextRow] = []
        self.shown: Optimum | None = None
        self._usual: tuple[Freedom, ...] = ()
        self._model, self._is_edited = session.entry.model, False
        self._asked: Optimum | None = None  # the entry's answer when the page last looked
        self.headline = label(look="headline", wrap=True)
        self.hint, self.message = Message(), Message()
        self.cautions, self.method = Message(), Message()
        self._tables = QScrollArea(widgetResizable=True)
        self._tables.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._tables.setFrameShape(QFrame.Shape.NoFrame)
        self._tables.viewport().setAutoFillBackground(False)
        self.level = LevelBox()
        self.level.valueChanged.connect(lambda: self.shown and self.optimise())
        self.start_button = button("Optimise", self.optimise, "primary")
        self.copy_button = button("Copy", self._copy, tip="Copy the answer as text")
        self.profile_button = button(
            "Show in Profiler", self._profile, tip="See how the outputs change around the answer"
        )
        actions = row(
            self.start_button,
            self.profile_button,
            self.copy_button,
            label("Interval", "muted"),
            self.level,
            STRETCH,
        )
        answer, question = styled(QFrame(), "card"), styled(QFrame(), "card")
        told = self.headline, self.hint, self.cautions, self.method
        answer.setLayout(column(*told, margin=12, spacing=4))
        question.setLayout(asked := column(self._tables, actions, self.message, margin=12))
        asked.setSizeConstraint(QLayout.SizeConstraint.SetMaximumSize)
        self.setLayout(layout := column(answer, question, STRETCH, margin=10))
        layout.setStretchFactor(question, 100)  # up to the height of its lines
        session.changed.connect(self._refresh)
        follow(session.workspace.changed, self, self._follow_deletion)
        self._refresh()
        # Loading it takes longer than a search, so that is done while the user types.
        QTimer.singleShot(FIRST_PAINT_MILLISECONDS, self, self._load_the_solver)

    def _load_the_solver(self) -> None:
        if not self._tasks.busy:
            self._tasks.start(lambda: import_module("scipy.optimize"), lambda _: None, self._fail)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._tasks.cancel()

    def optimise(self) -> None:
        entry, level = self.session.entry, self.level.share
        with self.message.catching():
            scene = training_scene(entry, self.session.workspace.entries)
            goals = [each.goal() for each in self.goals if each.aim.currentData()]
            freedoms = [each.freedom() for each in self.inputs]
            self._tasks.start(
                lambda: optimum_of(entry, scene, goals, freedoms, level), self._store, self._fail
            )
            self._show(None, "Searching…")

    def _store(self, found: Optimum) -> None:
        entry = self.session.entry
        self._asked, self._is_edited = found, False
        self.session.workspace.put(f"Optimise {entry.name}", replace(entry, optimum=found))

    def _fail(self, problem: str) -> None:
        self._show(None)
        self.message.complain(problem)

    def _profile(self) -> None:
        if self.shown:
            self.profile_wanted.emit(self.shown.inputs)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(str(self.shown))

    def _follow_deletion(self) -> None:
        self.setEnabled(self.session.workspace.get(self.session.entry.id) is not None)
        if not self.isEnabled():
            self._tasks.cancel()

    def _refresh(self) -> None:
        """What is typed stays, unless the entry has other inputs or another answer."""
        entry = self.session.entry
        if entry.model is not self._model:
            self._model = entry.model
            self._tasks.cancel()
        objection = why_not_optimise(entry.model)
        for widget in (self._tables, self.start_button, self.level):
            widget.setEnabled(not objection)
        if objection:
            self._show(None, objection)
            return
        scene = training_scene(entry, self.session.workspace.entries)
        usual, last = usual_freedoms(scene.model, scene.p), entry.optimum
        # By their text, since a range that is not known is NaN.
        same_form = repr(usual) == repr(self._usual) and scene.output_names == [
            g.name for g in self.goals
        ]
        if not same_form or last is not self._asked:
            self._lay_out(usual, scene.output_names, last)
            self._is_edited = False
        self._usual, self._asked = usual, last
        self._show(None if self._is_edited else entry.standing_optimum)

    def _lay_out(
        self, usual: tuple[Freedom, ...], outputs: list[str], last: Optimum | None
    ) -> None:
        goals = {goal.output: goal for goal in (last.goals if last else [Goal(outputs[0])])}
        asked = {each.name: each for each in (last.freedoms if last else ())}
        self.goals = [GoalRow(name, goals.get(name)) for name in outputs]
        self.inputs = [
            (TextRow if each.choices else NumberRow)(each, asked.get(each.name, each))
            for each in usual
        ]
        if last and last.intervals:
            self.shown = None
            self.level.setValue(round(100 * last.intervals.level))
        grid = QGridLayout()
        grid.setHorizontalSpacing(10)
        grid.setVerticalSpacing(5)
        grid.setContentsMargins(0, 0, 0, 0)
        add_table(grid, GoalRow.HEADINGS, self.goals)
        add_table(grid, NumberRow.HEADINGS, self.inputs)
        grid.setColumnMinimumWidth(len(GoalRow.HEADINGS) - 1, 90)
        grid.setColumnStretch(len(GoalRow.HEADINGS), 1)
        self._tables.setWidget(lines := holder(column(grid, STRETCH)))
        lines.setAutoFillBackground(False)
        self._tables.setMaximumHeight(lines.sizeHint().height() + 4)
        for each in (*self.goals, *self.inputs):
            each.changed.connect(self._edited)
            each.entered.connect(self.optimise)

    def _edited(self) -> None:
        """An answer stands only beside the question that led to it."""
        self._tasks.cancel()
        self._is_edited = True
        self.message.say()
        self._show(None)

    def _show(self, found: Optimum | None, otherwise: str = HINT) -> None:
        self.shown = found
        self.headline.setText(found.headline if found else "Which inputs give the best outputs?")
        self.hint.say("" if found else otherwise)
        self.cautions.say("\n".join(found.cautions) if found else "", "warning")
        self.method.say(f"{found.method} {found.interval_method}" if found else "")
        for action in (self.profile_button, self.copy_button):
            action.setEnabled(found is not None)
        several = sum(bool(each.aim.currentData()) for each in self.goals) > 1
        for each in self.goals:
            each.enable(several)
        for line in (*self.goals, *self.inputs):
            line.answer.clear()
            line.note.clear()
        if found:
            self._fill(found)

    def _fill(self, found: Optimum) -> None:
        for line, (_, value, _, note) in zip(self.inputs, found.input_table()[1:], strict=False):
            line.answer.setText(value)
            styled(line.note, "warning").setText(note)
        header, *rows = found.output_table()
        for goal, cells in zip(self.goals, rows, strict=False):
            told = {key: text for key, text in zip(header, cells, strict=True) if text != DASH}
            goal.answer.setText(told["Prediction"])
            keys = [key for key in told if key.endswith("interval") or key == "Desirability"]
            goal.note.setText(";  ".join(f"{key.lower()} {told[key]}" for key in keys))
        for scale in found.scales if found.desirabilities else ():
            goal = self.goals[found.output_names.index(scale.output)]
            goal.low.setPlaceholderText(f"{scale.low:.4g}")
            goal.high.setPlaceholderText(f"{scale.high:.4g}")
