"""Compare Algorithms: a race between training functions, on one network."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from html import escape
from threading import RLock

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from nndesk.app.network.compare_results import ByEpoch, ByTime, Curves, Standings
from nndesk.app.network.data_choice import RequestForm
from nndesk.app.network.session import Session
from nndesk.app.widgets import theme
from nndesk.app.widgets.basics import (
    STRETCH,
    Message,
    button,
    column,
    follow,
    holder,
    label,
    row,
)
from nndesk.app.widgets.choice import Choice
from nndesk.app.widgets.courtesy import TURN, Heartbeat
from nndesk.app.widgets.forms import CONTROLS_WIDTH, ParamForm
from nndesk.app.widgets.tasks import TaskRunner
from nndesk.core.analysis.race import SHARED, Lane, Race, objections, records_of, usual_entrants
from nndesk.core.analysis.scene import Scene
from nndesk.core.base.registry import caption
from nndesk.core.training.algorithm import ALGORITHMS
from nndesk.core.training.plan import Plan, StopRules
from nndesk.core.workspace.actions import as_recovered, change_settings
from nndesk.core.workspace.entries import ModelEntry, Role
from nndesk.core.workspace.unfinished import OpenRace
from nndesk.core.workspace.workspace import Workspace

FRAME_MILLISECONDS = 100
SECONDS_EACH = 10.0


class Entrants(QListWidget):
    """The training functions, to tick. Those that do not suit are grey, and say why."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Algorithms")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSpacing(1)
        self.boxes: dict[str, QListWidgetItem] = {}
        self._objections: dict[str, str] = {}

    @property
    def ticked(self) -> list[str]:
        return [n for n, box in self.boxes.items() if box.checkState() is Qt.CheckState.Checked]

    def tick(self, names: Collection[str]) -> None:
        for name, box in self.boxes.items():
            wanted = name in names and not self._objections[name]
            box.setCheckState(Qt.CheckState.Checked if wanted else Qt.CheckState.Unchecked)

    def offer(self, objections: dict[str, str], usual: list[str]) -> None:
        if objections == self._objections:
            return
        ticked = [name for name in self.ticked if not objections[name]] or usual
        self._objections, self.boxes = objections, {}
        self.clear()
        for name in sorted(objections, key=lambda name: bool(objections[name])):
            box = self.boxes[name] = QListWidgetItem(caption(ALGORITHMS[name]), self)
            box.setToolTip(f"<p>{escape(objections[name] or ALGORITHMS[name].formula)}</p>")
            if objections[name]:
                box.setFlags(Qt.ItemFlag.NoItemFlags)
        self.tick(ticked)


class ComparePage(QWidget):
    help = "training.md#compare-algorithms"

    def __init__(self, workspace: Workspace, entry: ModelEntry) -> None:
        super().__init__()
        session = self.session = Session(workspace, entry, self)
        self.race: Race | None = None
        self._lanes: dict[str, Lane] = {}  # those on show
        self._tasks, self._heartbeat = TaskRunner(self), Heartbeat(self)
        self._timer = QTimer(self, interval=FRAME_MILLISECONDS)
        self._drawing = RLock()  # the race waits for it, off the clock
        stops = Plan.of(session.entry.model.settings).stops
        self._limits = {name: stops.values()[name] for name in SHARED}
        self._limits["time"] = min(stops.time, SECONDS_EACH)

        self.data = RequestForm(session.workspace, session.entry)
        self.data.fold.hide()  # a race leaves no results to name
        self.entrants, self.form, self.message = Entrants(), ParamForm(self._set), Message()
        self.race_button = button("Race", self._start, "primary")
        self.stop_button = button("Stop", self._stop, tip="End the race and keep what is done")
        self._settings = holder(
            column(
                self.data,
                label("Algorithms", "heading"),
                self.entrants,
                label("Limits for each", "heading"),
                self.form,
                spacing=6,
            )
        )
        buttons = row(self.race_button, self.stop_button, spacing=6)
        controls = holder(column(self._settings, self.message, buttons, spacing=6))
        controls.setFixedWidth(CONTROLS_WIDTH)

        self.remark, self.subset = label(look="muted"), Choice(16)
        self.subset.setAccessibleName("Samples")
        self.panels = ByEpoch(), ByTime()
        self.standings = Standings(self._adopt)
        top = row(self.remark, STRETCH, self.subset)
        results = column(top, row(*self.panels), self.standings)
        results.setStretch(1, 1)
        self.setLayout(row(controls, results, margin=10, spacing=10))

        self._timer.timeout.connect(self._draw_frame)
        self.subset.activated.connect(lambda: self._draw())
        session.changed.connect(self._refresh)
        follow(theme.changed, self, self._draw)
        follow(session.workspace.changed, self, self._follow_deletion)
        self._refresh()

    @property
    def unfinished(self) -> OpenRace | None:
        if not (records := records_of(self._lanes)):
            return None
        return OpenRace(
            self.session.entry,
            {role: entry.id for role, entry in self.data.request().sources.items()},
            dict(self._limits),
            {name: lane.problem for name, lane in self._lanes.items()},
            {name: each if each.stop else as_recovered(each) for name, each in records.items()},
        )

    def recover(self, race: OpenRace) -> None:
        for role, choice in self.data.sources.items():
            choice.pick(race.sources.get(role, ""))
        self._limits |= race.limits
        self._lanes = {
            name: Lane(result=race.records.get(name), problem=problem)
            for name, problem in race.entrants.items()
        }
        self.entrants.tick(race.entrants)
        self._refresh()
        self._follow_deletion()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._stop()
        self._tasks.cancel()
        self._timer.stop()
        self._heartbeat.stop()

    def _set(self, name: str, value: float) -> None:
        self._limits[name] = value
        self._refresh()

    def _refresh(self) -> None:
        entry = self.session.entry
        self.data.show_network(entry)
        self.entrants.offer(objections(entry.model), usual_entrants(entry.model))
        params = {name: replace(StopRules.params()[name], rare=False) for name in SHARED}
        self.form.show_params(params, self._limits)
        self.remark.setText(f"Each starts from the untrained {entry.name}, on the same samples.")
        self._show_state()

    def _follow_deletion(self) -> None:
        self.setEnabled(self.session.workspace.get(self.session.entry.id) is not None)
        if not self.isEnabled():
            self._stop()

    def _start(self) -> None:
        if not self.form.commit():
            return
        with self.message.catching():
            request, model = self.data.request(), self.session.entry.untrained
            p, t = request.required(Role.INPUT), request.data(Role.TARGET)
            self.race = Race(model, p, t, self.entrants.ticked, self._limits, request.initial)
            self._lanes, work = self.race.lanes, partial(self.race.run, TURN, self._give_way)
            with self._drawing:
                self._tasks.start(work, lambda _: self._show_state(), self._broke)
                self._show_state()
                self.repaint()

    def _give_way(self) -> None:
        with self._drawing:
            pass
        self._heartbeat.give_way()

    def _draw_frame(self) -> None:
        with self._drawing:
            self._draw()
            self.repaint()

    def _stop(self) -> None:
        if self.race:
            self.race.interrupt()

    def _broke(self, problem: str) -> None:
        self.message.complain(problem)
        self._show_state()

    def _adopt(self, name: str) -> None:
        with self.message.catching():
            change_settings(self.session.workspace, self.session.entry, {"train_fcn": name})

    def _show_state(self) -> None:
        running = self._tasks.busy
        self._settings.setEnabled(not running)
        self.race_button.setEnabled(not running)
        self.stop_button.setEnabled(running)
        for timer in (self._timer, self._heartbeat):
            timer.start() if running else timer.stop()
        self._draw()

    def _draw(self) -> None:
        model = self.session.entry.model
        records = records_of(self._lanes)
        latest = next(reversed(records.values()), None)
        subsets = [name for name, _ in latest.split.subsets()] if latest else ["train"]
        if subsets != [self.subset.itemData(index) for index in range(self.subset.count())]:
            self.subset.offer({name: f"{name.capitalize()} error" for name in subsets})
        scene = Scene(model, record=latest if self._tasks.busy else None)  # so axes hold still
        for panel in self.panels:
            panel.show_numbers(scene, Curves(records, self.subset.currentData()))
        self.standings.setVisible(bool(self._lanes))
        if self._lanes:
            in_use = Plan.of(model.settings).algorithm.name
            self.standings.show_race(self._lanes, self._tasks.busy, in_use)
