"""An open network: nntool's six tabs, with the panels beside the controls."""

from collections.abc import Callable
from functools import cached_property, partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QFrame, QMessageBox, QSizePolicy, QStackedWidget, QTabBar, QWidget

from nndesk.app.network.history import History
from nndesk.app.network.monitor import Monitor
from nndesk.app.network.overview import Overview
from nndesk.app.network.run_tabs import AdaptTab, RunTab, TrainTab
from nndesk.app.network.session import Session
from nndesk.app.network.simulate_tab import SimulateTab
from nndesk.app.network.weight_tabs import ReinitializeTab, WeightsTab
from nndesk.app.studies import FIND_BEST, SWEEP, TITLES
from nndesk.app.widgets.basics import STRETCH, Message, button, column, label, row, styled
from nndesk.app.widgets.forms import CONTROLS_WIDTH
from nndesk.core.models.model_type import is_made_by_hand
from nndesk.core.network.network import Network
from nndesk.core.network.recalling import memory_of
from nndesk.core.workspace.entries import ModelEntry, Role
from nndesk.core.workspace.unfinished import Boxes
from nndesk.core.workspace.workspace import Workspace

_PAGES: dict[str, Callable[["NetworkView"], tuple[QWidget | None, QWidget]]] = {
    "View": lambda view: (None, view.overview),
    "Train": lambda view: (view.train, view.monitor),
    "Simulate": lambda view: (view.simulate, view.simulate.results),
    "Adapt": lambda view: (view.adapt, view.monitor),
    "Reinitialize Weights": lambda view: (view.reinitialize, view.monitor),
    "View/Edit Weights": lambda view: (view.weights, view.monitor),
}


class NetworkView(QWidget):
    """Tabs other than Train are built on first use, since all six would stall the window."""

    import_wanted = Signal(bool)  # a table to simulate; from the clipboard?
    compare_wanted = Signal()
    study_wanted = Signal(str)  # the title of a page of the Study menu

    def __init__(
        self, workspace: Workspace, entry: ModelEntry, parent: QWidget | None = None
    ) -> None:
        """Large parts get their last parent at once, since each change of parent restyles them."""
        super().__init__(parent)
        session = self.session = Session(workspace, entry, self)
        self._controls, self._displays = QStackedWidget(self), QStackedWidget(self)
        self.monitor: Monitor = Monitor(session, self._displays)
        self.history = History(session, self.monitor)
        self.train: TrainTab = TrainTab(session, self.history, self._controls)
        self.tabs = QTabBar(expanding=False)
        self._controls.setFixedWidth(CONTROLS_WIDTH)
        self._idle_only: list[QWidget] = [self.history]  # a run disables them
        for title in _PAGES:
            self.tabs.addTab(title)
        self.draft_note, self._has_draft = Message(), False
        self.study_buttons = {
            title: button(title, partial(self.study_wanted.emit, title), "link") for title in TITLES
        }
        top = row(self.tabs, STRETCH, *self.study_buttons.values(), spacing=14)
        for link in self.study_buttons.values():
            link.setMinimumWidth(1)  # in a narrow window they give way to the tabs
            if not entry.model.takes_targets:
                link.hide()
        self.estimate = label(wrap=True)
        self.findings_button = button("Show Findings", self._show_findings, "link")
        self._found = styled(QFrame(), "notice")
        self._found.setLayout(found := row(self.estimate, self.findings_button, margin=5))
        found.setStretch(0, 1)
        pages = row(self._controls, self._displays, spacing=10)
        layout = column(top, self.draft_note, self._found, pages)
        layout.setStretch(3, 1)
        layout.setContentsMargins(10, 2, 10, 8)
        self.setLayout(layout)
        self._controls.addWidget(self.train)
        self._displays.addWidget(self.monitor)

        adapts = isinstance(entry.model, Network) and not memory_of(entry.model)
        self.tabs.setTabEnabled(list(_PAGES).index("Adapt"), adapts)
        self._run_tab: RunTab = self.train  # whose data the panels show between runs
        self._awaited = 0  # the number of the run in progress
        self.tabs.currentChanged.connect(self._turn)
        self.tabs.tabBarClicked.connect(lambda: self.setFocus())  # for F1
        self.train.compare_wanted.connect(self.compare_wanted)
        session.changed.connect(self._show_latest)
        session.changed.connect(self._show_estimate)
        session.trainer.changed.connect(self._follow_trainer)
        self.train.data_changed.connect(self._show_latest)
        self._show_latest()
        self.show_tab("Train")
        if is_made_by_hand(entry.model) and not entry.runs:  # design comes first
            self.show_tab("View")
            self.overview.edit(True)

    @cached_property
    def overview(self) -> Overview:
        self._displays.addWidget(page := Overview(self.session, self._displays))
        page.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        page.drafted.connect(self._note_draft)
        return page

    @cached_property
    def simulate(self) -> SimulateTab:
        self._controls.addWidget(tab := SimulateTab(self.session))
        self._displays.addWidget(tab.results)
        tab.results.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        tab.import_wanted.connect(self.import_wanted)
        tab.working_wanted.connect(self._work_simulated_row)
        self._disable_during_runs(tab)
        return tab

    @cached_property
    def adapt(self) -> AdaptTab:
        self._controls.addWidget(tab := AdaptTab(self.session))
        tab.data_changed.connect(self._show_latest)
        return tab

    @cached_property
    def reinitialize(self) -> ReinitializeTab:
        self._controls.addWidget(tab := ReinitializeTab(self.session))
        self._disable_during_runs(tab)
        return tab

    @cached_property
    def weights(self) -> WeightsTab:
        self._controls.addWidget(tab := WeightsTab(self.session, self.monitor))
        tab.working_wanted.connect(self._work_with_weights)
        return tab

    @property
    def draft(self) -> Boxes:
        """Typed rules and weights that are not in force."""
        rules = self.overview.draft if "overview" in vars(self) else ""
        weights = self.weights.drafts if "weights" in vars(self) else {}
        return {"rules": rules, "weights": dict(weights)} if rules or weights else {}

    def retype(self, draft: Boxes) -> None:
        if draft["weights"]:
            self.show_tab("View/Edit Weights")
            self.weights.retype(draft["weights"])
        if draft["rules"]:
            self.show_tab("View")
            self.overview.retype(draft["rules"])

    @property
    def help(self) -> str:
        return f"Tab: {self.tabs.tabText(self.tabs.currentIndex())}"

    def show_tab(self, title: str) -> None:
        self.tabs.setCurrentIndex(list(_PAGES).index(title))

    @property
    def training(self) -> bool:
        return self.session.trainer.job is not None

    def confirm_close(self) -> bool:
        """Ask before losing typed rules or a run in progress. Return whether it may close."""
        name = self.session.entry.name
        question = f"The rules typed for {name} are not in force. Discard them?"
        applied = "overview" not in vars(self) or self.overview.apply_draft()
        if not (applied or self._may_discard("Unfinished rules", question)):
            return False
        question = f"{name} is being trained. Discard this run?"
        return not self.training or self._may_discard("Run in progress", question)

    def _may_discard(self, title: str, question: str) -> bool:
        buttons = QMessageBox.StandardButton
        answer = QMessageBox.question(self, title, question, buttons.Discard | buttons.Cancel)
        return answer == buttons.Discard

    def _work_simulated_row(self) -> None:
        sources = self.simulate.data.request().sources
        self.show_tab("View")
        self.overview.show_equation().work_row().use(sources, self.simulate.results.selected_row)

    def _work_with_weights(self) -> None:
        self.show_tab("View")
        page = self.overview.show_equation()
        page.scaling.choose("folded" if self.weights.fold.isChecked() else "shown")
        page.work_row()

    def _note_draft(self, has_draft: bool) -> None:
        self._has_draft = has_draft
        note = "The rules typed on the View tab are not in force. The earlier ones still are."
        self.draft_note.say(note * (has_draft and self.tabs.currentIndex() > 0), "warning")

    def _show_estimate(self) -> None:
        """The panels show an adopted network on rows that it has seen, so its study comes first."""
        entry = self.session.entry
        in_view = self._displays.currentWidget() is self.monitor
        self._found.setVisible(in_view and entry.findings is not None)
        text = "It has changed since a study chose it, so that estimate no longer holds."
        if found := entry.standing_findings:
            more = "Training it again ends this estimate."
            if isinstance(entry.model, Network) and entry.model.members:
                more = "Training would turn this average into one network, likely a worse one."
            text = f"{found.headline}. The panels show rows that it has seen. {more}"
        self.estimate.setText(text)

    def _show_findings(self) -> None:
        found = self.session.entry.findings
        self.study_wanted.emit(FIND_BEST if found and found.ranking.is_search else SWEEP)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.session.trainer.cancel()

    def _turn(self) -> None:
        controls, display = _PAGES[self.tabs.tabText(self.tabs.currentIndex())](self)
        self._displays.setCurrentWidget(display)
        self._note_draft(self._has_draft)
        self._show_estimate()
        for place in range(self._displays.count()):  # hidden pages must not push the lists aside
            page = self._displays.widget(place)
            assert page is not None
            policy = QSizePolicy.Policy.Preferred if page is display else QSizePolicy.Policy.Ignored
            page.setSizePolicy(policy, policy)
        self._controls.setVisible(controls is not None)
        if controls:
            self._controls.setCurrentWidget(controls)
        if isinstance(controls, RunTab) and controls is not self._run_tab:
            self._run_tab = controls
            self._show_latest()

    def _disable_during_runs(self, *more: QWidget) -> None:
        self._idle_only += more
        for tab in self._idle_only:
            tab.setEnabled(not self.training)
            tab.setToolTip("Stop or cancel the run first." if self.training else "")

    def _follow_trainer(self) -> None:
        self._disable_during_runs()
        self._show_latest()
        self._awaited = self.session.entry.next_run if self.training else 0

    def _show_latest(self) -> None:
        """Show the last run while it is still the whole story; otherwise the present state."""
        if self.session.trainer.job is not None:
            return
        self.monitor.classes = self._run_tab.data.request().data(Role.TARGET)
        run = self.session.entry.standing_run
        if run and run.number == self._awaited:  # checking long data again would stall
            self.monitor.show_run(run)
            return
        scene, remarks = self._run_tab.present()
        if run and (scene.p is None or run.is_on(scene.p, scene.t)):
            self.monitor.show_run(run)
        else:
            self.monitor.show_present(scene, remarks)
