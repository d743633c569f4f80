"""Find Best and Sweep: choose a network by cross-validation, and adopt it."""

from math import inf
from time import perf_counter

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QFrame, QMessageBox, QProgressBar, QWidget

from nndesk.app.network.session import Session
from nndesk.app.studies import FIND_BEST
from nndesk.app.studies.study_form import StudyForm
from nndesk.app.studies.study_results import StudyResults
from nndesk.app.studies.study_run import StudyRun
from nndesk.app.widgets.basics import Message, button, column, follow, holder, label, row, styled
from nndesk.app.widgets.courtesy import Heartbeat
from nndesk.app.widgets.forms import CONTROLS_WIDTH, scrolling
from nndesk.app.widgets.tasks import TaskRunner
from nndesk.core.analysis.study.findings import Findings
from nndesk.core.analysis.study.fits import Fits
from nndesk.core.analysis.study.study import Winner
from nndesk.core.base.errors import NndeskError, count
from nndesk.core.workspace.entries import ModelEntry
from nndesk.core.workspace.orders import Order
from nndesk.core.workspace.studies import adopt
from nndesk.core.workspace.unfinished import OpenStudy
from nndesk.core.workspace.workspace import Workspace

FRAME_MILLISECONDS = 150
LEAST_RESULTS_HEIGHT = 380  # in a lower window, they scroll
WORTH_ASKING = 10  # seconds of work that closing would lose
INTRODUCTION = (
    "Every candidate is trained several times, and judged on rows that it has not seen. The "
    "estimate comes from rows that had no part in the choice either, so it is the figure to report."
)


class StudyPage(QWidget):
    help = "studies.md"
    created = Signal(str)  # the id of the adopted network

    def __init__(self, workspace: Workspace, entry: ModelEntry | None) -> None:
        """It starts from `entry`, if there is one, and shows any findings that it has."""
        super().__init__()
        self._workspace = workspace
        self.session = Session(workspace, entry, self) if entry else None
        self.run: StudyRun | None = None
        self.winner: Winner | None = None
        self._adopted, self._started, self._seconds = "", 0.0, 0.0
        self._interrupted = False  # by a crash; its run waits for Continue
        self._used: list[str] = []  # the ids of the data whose deletion stops the run
        self._tasks, self._planner = TaskRunner(self), TaskRunner(self)
        self._checker = TaskRunner(self)  # not the planner, which every change starts anew
        self._heartbeat, self._timer = Heartbeat(self), QTimer(self, interval=FRAME_MILLISECONDS)

        self.form, self.message = StudyForm(workspace, entry), Message()
        self.start_button = button("", self._start, "primary")
        self.stop_button = button("Stop", self._stop)
        buttons = row(self.start_button, self.stop_button, spacing=6)
        buttons.setStretch(0, 1)
        controls = holder(layout := column(self.form, self.message, buttons, spacing=6))
        layout.setStretch(0, 1)
        controls.setFixedWidth(CONTROLS_WIDTH)

        self.headline, self.verdict = label(look="headline", wrap=True), Message()
        self.headline.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.remarks, self.method = Message(), Message()
        self.progress = QProgressBar(textVisible=False, maximum=1000)
        self.adopt_button = button("", self._adopt, "primary")
        self.continue_button = button("Continue", self._work, "primary")
        words = column(self.headline, self.verdict, spacing=2)
        top = row(words, self.adopt_button, self.continue_button)
        top.setStretch(0, 1)
        card = styled(QFrame(), "card")
        card.setLayout(column(top, self.progress, self.remarks, self.method, margin=10, spacing=4))
        self.results = StudyResults()
        (right := column(card, self.results)).setStretch(1, 1)
        self.results.setMinimumHeight(LEAST_RESULTS_HEIGHT)
        self.setLayout(row(controls, scrolling(right), margin=10, spacing=10))

        self._timer.timeout.connect(self._show_progress)
        self.form.changed.connect(self._plan)
        self.form.inputs.changed.connect(self._plan)
        self.form.targets.changed.connect(self._plan)
        follow(workspace.changed, self, self._follow_workspace)
        self._say("Which network is best, and how good is it?", method=INTRODUCTION)
        if entry and entry.findings:
            self._show_findings(entry.findings)
            if not entry.standing_findings:
                stale = f"{entry.name} has changed since, so this estimate no longer holds for it."
                self.remarks.say(stale, "warning")
        self._show_state()

    @property
    def busy(self) -> bool:
        return self._tasks.busy

    @property
    def _entry(self) -> ModelEntry | None:
        return self.session.entry if self.session else None

    @property
    def unfinished(self) -> OpenStudy | None:
        unkept = self.winner and not self._workspace.get(self._adopted)
        if self.run and (self.busy or self._interrupted or unkept):
            return OpenStudy(self._entry, self.run.order, self.winner)
        return None

    @property
    def fits(self) -> dict[str, Fits]:
        """Those that a crash would lose, under the id of their order."""
        return {self.run.order.id: self.run.fits} if self.run and not self.winner else {}

    def recover(self, study: OpenStudy, fits: Fits) -> None:
        """It does not go on unasked, as it may be what ended the program."""
        self.form.show_order(study.order)
        self._prepare(study.order, fits)
        self._started = -inf
        if study.winner:
            self._conclude(study.winner)
        else:
            self._interrupted = True
            kept = f"It goes on from the {count(len(fits), 'fit')} that it had made."
            self._say("This study was running when nndesk ended", kept * bool(fits))
            self._show_state()

    def confirm_close(self) -> bool:
        if not self.unfinished or (self.winner and self._seconds <= WORTH_ASKING):
            return True
        state = "found a network that is not adopted" if self.winner else "is not finished"
        buttons, question = QMessageBox.StandardButton, f"A study {state}. Discard it?"
        answer = QMessageBox.question(self, "Study", question, buttons.Discard | buttons.Cancel)
        return answer == buttons.Discard

    def closeEvent(self, event: QCloseEvent) -> None:
        self._abandon()
        self._planner.cancel()
        self._checker.cancel()

    # Before

    def _plan(self) -> None:
        """Say how much work the form asks for, or what is wrong with it."""
        if self.busy:
            return
        self._planner.cancel()
        self.start_button.setText(FIND_BEST if self.form.mode == FIND_BEST else "Run Sweep")
        try:
            order = self.form.order(self._entry)
        except NndeskError as problem:
            self.message.complain(problem)
        else:
            self._planner.start(
                lambda: order.prepare().plan, self.message.say, self.message.complain
            )

    def _follow_workspace(self) -> None:
        if self.busy and self.run and not all(map(self._workspace.get, self._used)):
            self.run.stop()
        self._show_state()

    # Meanwhile

    def _start(self) -> None:
        if not self.form.commit() or (self._interrupted and not self.confirm_close()):
            return
        try:
            self._begin(self.form.order(self._entry))
        except NndeskError as problem:
            self.message.complain(problem)

    def _begin(self, order: Order) -> None:
        """What is on show stays until the study has passed its checks."""

        def checked(plan: str) -> None:
            self.message.say(plan)
            self._prepare(order, {})
            self._work()

        self._checker.start(lambda: order.prepare().plan, checked, self.message.complain)

    def _prepare(self, order: Order, fits: Fits) -> None:
        self.run, self.winner = StudyRun(order, fits, self._heartbeat.give_way), None
        self._adopted, self._started = "", perf_counter()
        self.results.clear()

    def _work(self) -> None:
        assert self.run is not None
        self._checker.cancel()
        self._interrupted, order = False, self.run.order
        self._used = [*filter(self._workspace.get, (order.inputs.id, order.targets.id))]
        self._tasks.start(self.run.work, self._conclude, self._fail)
        self._show_state()
        self._show_progress()

    def _stop(self) -> None:
        if self.run and (self.run.concluding or self.run.stopped):
            self._abandon()
            self._fail("It was cancelled before the chosen network was trained.")
        elif self.run:
            self.run.stop()
            self._show_progress()

    def _abandon(self) -> None:
        if self.run:
            self.run.abandon()
        self._tasks.cancel()
        self._timer.stop()
        self._heartbeat.stop()

    def _show_progress(self) -> None:
        run = self.run
        assert run is not None
        (share, left, text), ending = run.progress, run.concluding or run.stopped
        if ending:
            text = "Training the chosen network on all rows…"
        elif left is not None:
            text += f"  ·  about {_duration(left)} left"
        chosen = run.ranking and run.ranking.recommended
        self._say(
            text, f"Recommended so far: {chosen.label}" if chosen else "No candidate is done."
        )
        self.progress.setValue(round(1000 * share))
        self.stop_button.setText("Cancel" if ending else "Stop")
        tips = "Stop fitting, and choose among the finished candidates", "End without a network"
        self.stop_button.setToolTip(tips[ending])
        if run.ranking:
            self.results.show_ranking(run.ranking)

    # After

    def _conclude(self, winner: Winner) -> None:
        self.winner, self._seconds = winner, perf_counter() - self._started
        self._show_findings(winner.findings)
        self._show_state()

    def _fail(self, problem: str) -> None:
        if self.run and self.run.ranking:
            self.results.show_ranking(self.run.ranking)
        self._say("No network was chosen")
        self.verdict.complain(problem)
        self._show_state()

    def _show_findings(self, findings: Findings) -> None:
        chosen = findings.standings[findings.chosen]
        rows = count(len(findings.judged), "held-out row")
        verdict = f"Recommended: {chosen.label}. The estimate rests on {rows}."
        headline = findings.headline.replace("; ", ";\n", len(findings.estimate) // 2)
        self._say(headline, verdict, " ".join(findings.remarks), findings.method)
        self.results.show_findings(findings)

    def _say(self, headline: str, verdict: str = "", remarks: str = "", method: str = "") -> None:
        self.headline.setText(headline)
        self.verdict.say(verdict, "")
        self.remarks.say(remarks, "warning")
        self.method.say(method)

    def _adopt(self) -> None:
        assert self.winner and self.run
        if not self._workspace.get(self._adopted):
            order = self.run.order
            entry = adopt(self._workspace, self.winner, order.inputs, order.targets, self._entry)
            self._adopted = entry.id
            self._show_state()
        self.created.emit(self._adopted)

    def _show_state(self) -> None:
        running, adopted = self.busy, self._workspace.get(self._adopted)
        self.form.setEnabled(not running)
        self.start_button.setEnabled(not running)
        self.stop_button.setVisible(running)
        self.progress.setVisible(running)
        self.adopt_button.setVisible(self.winner is not None)
        self.adopt_button.setText(f"Open {adopted.name}" if adopted else "Adopt")
        self.adopt_button.setToolTip("" if adopted else "Add it to the networks, with its findings")
        styled(self.adopt_button, "" if adopted else "primary")
        self.continue_button.setVisible(self._interrupted)
        styled(self.start_button, "" if self.unfinished and not running else "primary")
        for timer in (self._timer, self._heartbeat):
            timer.start() if running else timer.stop()
        self._plan()


def _duration(seconds: float) -> str:
    if seconds < 100:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:,.1f} h"
