"""The travelling-salesman page: place cities, and watch a Hopfield network find a tour."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QSlider, QWidget

from nndesk.app.tools.tour_cards import ActivityCard, CityMap, EnergyCard, Moment, RestartsCard
from nndesk.app.widgets import theme
from nndesk.app.widgets.basics import STRETCH, button, column, follow, holder, label, row, styled
from nndesk.app.widgets.forms import ParamForm, scrolling
from nndesk.app.widgets.tasks import TaskRunner
from nndesk.core.analysis.tour import Search, Settling, Tour, TourSettings, read_tour
from nndesk.core.base.errors import NndeskError
from nndesk.core.base.variables import Variable
from nndesk.core.data.points import Points
from nndesk.core.data.values import Data
from nndesk.core.workspace.entries import DataEntry, Role
from nndesk.core.workspace.unfinished import Boxes
from nndesk.core.workspace.workspace import Workspace

FIRST_CITIES, FRAME_MS = 10, 30
STORY = (
    "A continuous Hopfield network looks for a short round trip. Click to add a city, drag to "
    "move it, and right-click to remove it."
)


class TravellingSalesman(QWidget):
    """Each change starts a new search. The best restart so far is played as it settles."""

    help = "hopfield.md#the-travelling-salesman"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._searcher, self._tracer = (
            workspace,
            TaskRunner(self),
            TaskRunner(self),
        )
        self._settings, self._layouts = TourSettings(), np.random.default_rng(1)
        self._search: Search | None = None
        self.points = Points()
        self.found: Tour | None = None
        self.settling: Settling | None = None
        self.map, self.form = CityMap(), ParamForm(self._set)
        self.activity, self.energy, self.restarts = ActivityCard(), EnergyCard(), RestartsCard()
        self.verdict, self.caption = (
            label(look="heading", wrap=True),
            label(look="muted", wrap=True),
        )
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("Moment of the restart")
        self.random_button = button("Random Cities", self._scatter)
        self.clear_button = button("Clear", partial(self._place, np.zeros((2, 0))))
        self.stop_button = button("Stop", self._stop, tip="Keep the best tour so far.")
        self.replay_button = button("Replay", self._replay)
        tip = "Add the cities, in the order of the best tour, to Input Data."
        self.keep_button = button("Add to Workspace", self._keep, "primary", tip)
        self._playing, self._timer = False, QTimer(self, interval=FRAME_MS)
        self._timer.timeout.connect(self._tick)
        self.slider.valueChanged.connect(self._draw)
        self.slider.actionTriggered.connect(self._pause)
        self.map.edited.connect(self._take)
        follow(theme.changed, self, self._draw)
        self._lay_out()
        self._scatter()

    def _lay_out(self) -> None:
        cities = row(self.random_button, self.clear_button)
        settings = column(label(STORY, "muted", wrap=True), cities, self.form, STRETCH)
        controls = holder(column(scrolling(settings), self.stop_button, self.keep_button))
        controls.setFixedWidth(260)
        middle = column(self.map, row(self.replay_button, self.slider), self.caption)
        middle.setStretchFactor(self.map, 1)
        self._cards = self.activity, self.energy, self.restarts
        for card in self._cards:
            card.enlarge_button.hide()
        figures = row(middle, cards := column(*self._cards))
        figures.setStretchFactor(middle, 3)
        figures.setStretchFactor(cards, 2)
        results = column(self.verdict, figures)
        results.setStretchFactor(figures, 1)
        self.setLayout(layout := row(controls, results, margin=12, spacing=10))
        layout.setStretchFactor(results, 1)

    @property
    def busy(self) -> bool:
        return self._searcher.busy or self._tracer.busy

    @property
    def draft(self) -> Boxes:
        """Cities that were placed by hand."""
        cities = self.points.inputs
        by_hand = cities is not self._scattered and cities.samples
        return {"cities": cities, "settings": self._settings.values()} if by_hand else {}

    def retype(self, draft: Boxes) -> None:
        self._settings = TourSettings.pick(draft["settings"])
        self._place(draft["cities"].values)
        self.map.fit()

    def _scatter(self) -> None:
        cities = max(self.points.inputs.samples, FIRST_CITIES)
        self._place(self._layouts.uniform(0, 100, (2, cities)).round())
        self._scattered = self.points.inputs
        self.map.fit()

    def _place(self, cities: np.ndarray) -> None:
        inputs = Data(cities, variables=(Variable("x"), Variable("y")))
        self._take(Points(inputs, Data(np.zeros((1, inputs.samples)))))

    def _take(self, points: Points) -> None:
        self.points = points
        self.map.show_cities(points)
        self._start()

    def _set(self, name: str, value: Any) -> None:
        if value != getattr(self._settings, name):
            self._settings = replace(self._settings, **{name: value})
            self._start()

    def _start(self) -> None:
        self.form.show_params(TourSettings.params(), self._settings.values())
        self._drop()
        try:
            self._search = Search(self.points.inputs.values, self._settings)
        except NndeskError as problem:
            self._fail(str(problem))
        else:
            styled(self.verdict, "heading").setText("Searching…")
            self._searcher.start(self._search.finish, lambda _: self._tick(), self._fail)
            self._timer.start()
        self._offer()

    def _stop(self) -> None:
        if self._search:
            self._search.interrupt()

    def _drop(self) -> None:
        self._stop()
        self._searcher.cancel()
        self._tracer.cancel()
        self._timer.stop()
        self._search = self.found = self.settling = None
        self._playing = False
        self._draw()

    def _fail(self, problem: str) -> None:
        self._drop()
        styled(self.verdict, "error").setText(problem)
        for card in self._cards:
            card.show_problem("")

    def _offer(self) -> None:
        self.stop_button.setEnabled(self._searcher.busy)
        self.keep_button.setEnabled(bool(self.found and self.found.valid))
        for each in (self.replay_button, self.slider):
            each.setEnabled(self.settling is not None)

    def _tick(self) -> None:
        search = self._search
        if search and (found := search.found):
            if found is not self.found:
                self.found = found
                self.verdict.setText(found.summary)
                self.restarts.present(found)
            outdone = self.settling is None or self.settling.restart != found.restart
            if outdone and not (self._playing or self._tracer.busy):
                self._tracer.start(partial(search.settling, found.restart), self._play, self._fail)
        if self._playing:
            self._playing = self.slider.value() < self.slider.maximum()
            self.slider.setValue(self.slider.value() + 1)
        elif not self.busy:
            self._timer.stop()
        self._offer()

    def _play(self, settling: Settling) -> None:
        self.settling = settling
        self.slider.setMaximum(len(settling.times) - 1)
        self._replay()

    def _replay(self) -> None:
        self._playing = True
        self.slider.setValue(0)
        self._draw()
        self._offer()
        self._timer.start()

    def _pause(self) -> None:
        self._playing = False

    def _draw(self) -> None:
        if self.settling is None or self.found is None:
            self.map.show_roads(None, np.arange(0))
            self.caption.clear()
            return
        moment = Moment(self.settling, self.slider.value())
        self.map.show_roads(moment.activities, self.found.exact_order)
        for card in (self.activity, self.energy):
            card.present(moment)
        order = read_tour(moment.activities > 0.5) + 1
        ended = self.slider.value() == self.slider.maximum()
        spelt = " ".join(map(str, order)) or ("no valid tour" if ended else "still settling")
        dashed = " Dashed: the shortest." * bool(len(self.found.exact_order))
        self.caption.setText(f"Restart {self.settling.restart + 1:,}: {spelt}.{dashed}")

    def _keep(self) -> None:
        if self.found:
            cities, order = self.points.inputs, self.found.order
            labels = tuple(str(city + 1) for city in order)
            data = replace(cities, values=cities.values[:, order], labels=labels)
            entry = DataEntry(self._workspace.free_name("tour"), Role.INPUT, data)
            self._workspace.put(f"Add {entry.name}", entry)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._drop()
