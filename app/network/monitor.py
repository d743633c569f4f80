"""The panels of a network with its timeline, and the sentence that ends a run."""

from dataclasses import replace
from functools import partial
from math import isnan

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QWidget

from nndesk.app.network.separability import SeparabilityDialog
from nndesk.app.network.session import Session
from nndesk.app.network.timeline import Timeline
from nndesk.app.panels.board import PanelBoard
from nndesk.app.panels.maps.members import ExportButton
from nndesk.app.widgets.basics import Message, button, column, label, row, styled
from nndesk.app.widgets.tasks import TaskRunner
from nndesk.core.analysis.clusters import has_clusters, summary
from nndesk.core.analysis.figures import figures
from nndesk.core.analysis.maps import map_of
from nndesk.core.analysis.scene import Scene
from nndesk.core.analysis.separability import is_perceptron
from nndesk.core.base.errors import count
from nndesk.core.base.model import Model
from nndesk.core.data.values import Data
from nndesk.core.network.echo import warm_up_of
from nndesk.core.network.network import Network
from nndesk.core.training.algorithm import Stop
from nndesk.core.training.record import Record
from nndesk.core.workspace.actions import keep_model, toggle_loop, use_moment
from nndesk.core.workspace.entries import RunEntry


class Monitor(QWidget):
    """Shows the run in progress, or a finished one, or else the network as it stands."""

    changed = Signal()  # another run or moment is shown

    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._session, self._tasks = session, TaskRunner(self)
        self.scene = Scene(session.entry.model)
        self.run: RunEntry | None = None
        self.classes: Data | None = None  # the targets that are chosen, to label clusters with
        self._overlays: tuple[RunEntry, ...] = ()
        self.headline = label(look="heading", wrap=True)
        self.verdict = Message()
        self.verdict.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.verdict.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.board = PanelBoard(self, name="train")
        self.timeline = Timeline()
        report = styled(QFrame(), "card")
        self._subject, self._stepped = "", False
        self.use_button = button(
            "Use These Weights", self._use_shown, tip="Give the network the weights on show"
        )
        self.separability_button = button("Check Separability", self._check_separability)
        self.loop_button = button("", lambda: toggle_loop(session.workspace, session.entry))
        self.loop_button.setToolTip(
            "Open: fed the true series, one step ahead. Closed: fed its own outputs"
        )
        actions = column(self.loop_button, self.use_button, self.separability_button, spacing=2)
        self.export_button = ExportButton(lambda: self.scene, self.verdict)
        actions.addWidget(self.export_button)
        report.setLayout(
            inside := row(column(self.headline, self.verdict, spacing=2), actions, margin=8)
        )
        inside.setStretch(0, 1)
        self.setLayout(layout := column(report, self.board, self.timeline, spacing=6))
        layout.setStretchFactor(self.board, 1)
        self.timeline.moved.connect(self._follow_timeline)
        self.board.previewed.connect(self._preview)
        self.board.kept.connect(self._keep)
        session.trainer.progressed.connect(self._show_progress)
        session.trainer.changed.connect(self._note_stepping)
        session.trainer.changed.connect(self._offer_actions)

    def show_present(self, scene: Scene, remarks: str, subject: str = "Present weights") -> None:
        """Show the network as it stands, on the data that it would train on."""
        self.run = None
        self.timeline.show_frames((), 0)
        self.verdict.say(remarks)
        self._show(scene)
        self._judge(subject)

    def show_run(self, run: RunEntry) -> None:
        self.run, record = run, run.record
        self.timeline.show_frames(record.frames, record.kept_index)
        self.verdict.say(
            f"{record.summary} {record.split.remark}".strip(),
            "error" if record.stop == Stop.DIVERGED else "",
        )
        frame = record.frames[record.kept_index]
        answers = run.answers.values if run.answers else None
        p = run.p if run.p.samples else None  # MATLAB's record may come without its data
        scene = Scene(frame.model, p, run.t, record.split, run.initial, record, frame, run.name)
        self._show(replace(scene, stepping=self._stepped, answers=answers))
        self._judge(run.name)

    def set_overlays(self, runs: tuple[RunEntry, ...]) -> None:
        self._overlays = runs
        self._show(self.scene)

    def _preview(self, model: Model) -> None:
        if not self._session.trainer.job:
            old = self.scene
            scene = Scene(model, old.p, old.t, old.split, old.initial)
            self.show_present(scene, "The network stays as it was until you press Keep.", "Preview")

    def _keep(self, model: Model, action: str) -> None:
        if not self._session.trainer.job:
            keep_model(self._session.workspace, self._session.entry, model, action)

    def _note_stepping(self) -> None:
        """The last step of a run keeps its worksheet."""
        if job := self._session.trainer.job:
            self._stepped = job.stepping

    def _show_progress(self) -> None:
        trainer = self._session.trainer
        if not (trainer.job and (run := trainer.run)):
            return
        self.run, record = None, run.record(judged=False)
        frame, name = record.frames[-1], f"Run {self._session.entry.next_run}"
        self._tasks.cancel()
        self.timeline.show_frames(record.frames, len(record.frames) - 1, not trainer.running)
        state = "Training" if trainer.running else "Paused"
        self.headline.setText(f"{'Stopped' if run.stop else state}: {frame.describe().lower()}")
        self.verdict.say("Computing its outputs…" if run.stop else _progress(record))
        initial = trainer.job.request.initial
        scene = Scene(frame.model, run.p, run.t, record.split, initial, record, frame, name)
        scene = replace(scene, answers=run.outputs if trainer.job.adapting else None)
        self._show(replace(scene, stepping=trainer.job.stepping or not trainer.running))

    def _follow_timeline(self) -> None:
        if frame := self.timeline.frame:
            self._show(replace(self.scene, model=frame.model, frame=frame))
            if self.run:
                self._judge(f"{self.run.name} at {frame.describe().lower()}")

    def _show(self, scene: Scene) -> None:
        overlays = tuple((run.name, run.record) for run in self._overlays if run is not self.run)
        labelled = (
            self.classes
            and scene.p
            and self.classes.samples == scene.p.samples
            and not scene.model.takes_targets
        )
        self.scene = replace(scene, overlays=overlays, classes=self.classes if labelled else None)
        self.board.show_scene(self.scene)
        self._offer_actions()
        self.changed.emit()

    def _judge(self, subject: str) -> None:
        """Head the scene with its figures. While they are computed, only the newest scene waits."""
        scene, self._subject = self.scene, subject
        if scene.p is None or (scene.t is None and not has_clusters(scene)):
            self._tasks.cancel()
            self.headline.setText(subject)
        elif not self._tasks.busy:
            self._tasks.start(
                lambda: summary(scene) or figures(scene).headline,
                partial(self._head, scene),
                self.verdict.complain,
            )

    def _head(self, scene: Scene, judgement: str) -> None:
        if scene.model is self.scene.model and scene.p is self.scene.p and scene.t is self.scene.t:
            self.headline.setText(f"{self._subject}  ·  {judgement}")
        else:
            self._judge(self._subject)

    def _use_shown(self) -> None:
        if self.run and self.scene.frame:
            use_moment(self._session.workspace, self._session.entry, self.run, self.scene.frame)

    def _check_separability(self) -> None:
        if self.scene.p and self.scene.t:
            dialog = SeparabilityDialog(self._session, self.scene.p, self.scene.t, self)
            dialog.finished.connect(dialog.deleteLater)
            dialog.open()

    def _offer_actions(self) -> None:
        scene, present = self.scene, self._session.entry.model.weights
        self.use_button.setVisible(
            bool(self.run) and not np.array_equal(scene.model.weights, present)
        )
        model = self._session.entry.model
        on_map = bool(map_of(scene.model)) and has_clusters(scene)  # others have the Clusters panel
        self.export_button.setVisible(on_map and not self._session.trainer.running)
        self.loop_button.setVisible(warm_up_of(model) > 0 and not self._session.trainer.job)
        closed = isinstance(model, Network) and model.graph.is_closed
        self.loop_button.setText("Open Loop" if closed else "Close Loop")
        record = self.run.record if self.run else None
        unsolved = bool(record and record.stop != Stop.GOAL and scene.classifications)
        self.separability_button.setVisible(
            unsolved and isinstance(scene.model, Network) and is_perceptron(scene.model)
        )


def _progress(record: Record) -> str:
    values = {"error": record.perf, "validation error": record.vperf, **record.states}
    known = (f"{name} {curve[-1]:.4g}" for name, curve in values.items() if not isnan(curve[-1]))
    limit = count(record.settings["epochs"], "epoch")
    return f"{record.time[-1]:.1f} s, up to {limit}  ·  {', '.join(known)}"
