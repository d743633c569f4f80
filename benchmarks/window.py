"""How soon the window is up, and how smoothly it draws while a network trains.

Arguments choose parts: `start`, `training`, `table` (every action on 100,000 x 50, none of which
may stall the window for 100 ms) and `time` (networks in time, on a million steps).
With `cpu`, the table and opening a tab are timed in processor time, for a busy machine.
Run it on a real display, or under `xvfb-run -s '-screen 0 1366x768x24'`.
"""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

import numpy as np
from jobs import exporting
from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from stopwatch import opened_window, watch, will_pick

import nndesk.core as nn
from nndesk.app.data.import_dialog import ImportDialog
from nndesk.app.panels.panel import PANELS
from nndesk.app.studies import TITLES
from nndesk.app.tools import TOOLS
from nndesk.core.formats.files import export_table
from nndesk.core.workspace.actions import change_settings
from nndesk.core.workspace.entries import DataEntry, ModelEntry, Role
from nndesk.core.workspace.examples import EXAMPLES

SECONDS = 4
STEPS = 1_000_000
FIRST_PAINT = """
import os
from nndesk.app.manager.start_page import Card
Card.paintEvent = lambda *_: os._exit(0)
from nndesk.app.main import main
main([])
"""


def start_up():
    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"XDG_DATA_HOME": home}
        subprocess.run([sys.executable, "-c", FIRST_PAINT], check=True, timeout=30, env=environment)
    return time.perf_counter() - start


class Paints(QObject):
    """Counts the scenes that reach the screen."""

    def __init__(self, monitor):
        super().__init__()
        self.monitor, self.last, self.count = monitor, None, 0

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.UpdateRequest and self.monitor.scene is not self.last:
            self.last, self.count = self.monitor.scene, self.count + 1
        return False


def spin(seconds, act=lambda: None):
    """Run the event loop and `act` 30 times a second; return the longest stall."""
    user = QTimer(interval=33)
    user.timeout.connect(act)
    user.start()
    loop, beat, beats = QEventLoop(), QTimer(interval=1), [time.perf_counter()]
    beat.timeout.connect(lambda: beats.append(time.perf_counter()))
    beat.start()
    QTimer.singleShot(int(1000 * seconds), loop.quit)
    loop.exec()
    user.stop()
    return np.diff([*beats, time.perf_counter()]).max()


def training(window, label, entry, **settings):
    endless = {"epochs": 10**9, "max_fail": 10**9, "min_grad": 0, **settings}
    entry = replace(entry, model=entry.model.with_settings({**entry.model.settings, **endless}))
    window.workspace.put("Set", entry)
    view = window.tabs.open_entry(entry)
    spin(1)
    window.installEventFilter(paints := Paints(view.monitor))
    view.train.start_button.click()
    stall = spin(SECONDS)
    frames, epochs = paints.count / SECONDS, view.session.trainer.run.record().num_epochs
    view.train.cancel_button.click()
    print(
        f"{label:<34} {frames:3.0f} frames/s, longest stall {1e3 * stall:3.0f} ms, {epochs} epochs"
    )


def large(workspace):
    p = np.random.default_rng(0).normal(size=(50, 100_000))
    t = np.sin(p[0] + p[1] * p[2])
    inputs, targets = (
        DataEntry("p", Role.INPUT, nn.Data(p)),
        DataEntry("t", Role.TARGET, nn.Data(t)),
    )
    workspace.put("Add", inputs, targets)
    return ModelEntry("large", nn.newff(p, t), inputs.id, targets.id)


def in_time(window, clock, label, create, adapt=False, **settings):
    """Open, run, scrub and zoom a network on a long sequence, with its first four panels."""
    x = np.random.default_rng(0).normal(size=STEPS)
    p, t = nn.sequence(x), nn.sequence(np.tanh(np.convolve(x, [0.2, 0.5, -0.3])[:STEPS]))
    inputs, targets = (
        DataEntry(f"p_{label}", Role.INPUT, p),
        DataEntry(f"t_{label}", Role.TARGET, t),
    )
    entry = ModelEntry(label, create(p, t, **settings), inputs.id, targets.id)
    window.workspace.put("Add", inputs, targets, entry)
    turn_to = "Adapt" if adapt else "Train"
    opening = partial(window.tabs.open_entry, entry)
    opened = watch(window, opening, lambda: opening().show_tab(turn_to), clock=clock)
    view = opening()
    tab, monitor, turns = view.adapt if adapt else view.train, view.monitor, count()
    notches = count()

    def scrub():
        slider = monitor.timeline.slider
        slider.setValue(7 * next(turns) % (slider.maximum() + 1))

    def zoom():
        plot = monitor.board.panel("response").plots[0]
        at, inwards = plot.area.center(), QPoint(0, 120 if next(notches) % 40 < 25 else -120)
        keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.ControlModifier
        places = at, plot.viewport().mapToGlobal(at)
        turn = QWheelEvent(*places, QPoint(), inwards, *keys, Qt.ScrollPhase.NoScrollPhase, False)
        QApplication.sendEvent(plot.viewport(), turn)

    QTimer.singleShot(0, tab.start_button.click)
    stalls = {"opening": opened.stall, "running": spin(SECONDS)}
    while view.training and not (monitor.scene.record and monitor.scene.record.num_epochs > 2):
        stalls["running"] = max(stalls["running"], spin(1))
    QTimer.singleShot(0, tab.stop_button.click)
    stalls["ending"] = spin(0.5)
    while view.training or monitor.board.busy:
        stalls["ending"] = max(stalls["ending"], spin(0.5))
    stalls |= {"scrubbing": spin(SECONDS / 2, scrub), "zooming": spin(SECONDS / 2, zoom)}
    listed = ", ".join(f"{name} {1e3 * stall:3.0f}" for name, stall in stalls.items())
    print(f"{label:<34} longest stalls in ms: {listed}")


def networks_in_time(window, clock):
    in_time(window, clock, "LMS", nn.newlin, adapt=True, delays=range(32), lr=1e-4)
    in_time(window, clock, "Elman", nn.newelm, hidden=[10])
    in_time(window, clock, "NARX", nn.newnarxsp, hidden=[5])


def static_networks(window):
    def example(name):
        return EXAMPLES[name].add_to(window.workspace)

    training(window, "concrete, trainlm", example("concrete"), mu_max=1e300)
    training(window, "concrete, traingd", example("concrete"), train_fcn="traingd")
    training(window, "sine, traingd", example("sine"), train_fcn="traingd")
    training(window, "spirals, traingd", example("spirals"), train_fcn="traingd")
    training(window, "penguins, traingd", example("penguins"), train_fcn="traingd")
    xor = example("xor")
    perceptron = nn.newp(ranges=[[0, 1], [0, 1]])
    training(window, "XOR, perceptron", replace(xor, model=perceptron))
    training(window, "100,000 x 50, trainlm", large(window.workspace))


def large_table(window, folder, clock):
    """Go through a user's day with one large table."""
    values = np.random.default_rng(5).normal(size=(100_000, 50)).round(5)
    values[:, -1] = np.sin(values[:, 0] + values[:, 1] * values[:, 2]).round(5)
    sites = np.array(["north", "south", "west"])[np.digitize(values[:, 7], [-0.5, 0.5])].tolist()
    columns = [*values.T[:7], sites, *values.T[8:]]
    export_table(table := folder / "large.csv", [f"x{k}" for k in range(50)], columns)
    view, workspace, commands = window.tabs.currentWidget, window.workspace, window.commands

    def timed(label, *actions, until=lambda: True):
        seconds, stall = watch(window, *actions, until=until, clock=clock)
        print(f"{label:<34} {seconds:6.2f} s, longest stall {1e3 * stall:4.0f} ms", flush=True)

    def scrolled(share):
        bar = view().grid.verticalScrollBar()
        bar.setValue(round(share * bar.maximum()))

    def typed(row):
        grid = view().grid
        window.activateWindow()
        grid.setFocus()
        grid.setCurrentIndex(grid.model().index(row, 3))
        keys = Qt.Key.Key_7, Qt.Key.Key_Return
        return [lambda key=key: QTest.keyClick(QApplication.focusWidget(), key) for key in keys]

    def shown(name):
        view().monitor.board.enlarge(name)

    def export(label, entry, name, suffix):
        window.lists.select(entry)
        timed(f"Export {label}", *exporting(window, name, folder / f"exported{suffix}"))
        assert (folder / f"exported{suffix}").exists()

    def dialog():
        return window.findChildren(ImportDialog)[-1]

    def autosaved():
        return window.document.autosave.path.exists()

    window.new_project()
    for encoding, sign in [("utf-8-sig", ""), ("utf-8", "ö"), ("cp1252", "ö"), ("utf-16", "")]:
        text = table.read_text("utf-8-sig").replace("north", f"n{sign}rth")
        (other := folder / "other.csv").write_text(text, encoding)
        timed(f"Preview {encoding}", partial(window.open_path, other))
        dialog().reject()
    timed("Preview", partial(window.open_path, table))
    timed("Import", dialog().import_button.click)
    timed("Autosave", window.document.autosave.write_now, until=autosaved)
    timed("Open the data", lambda: window.tabs.open_entry(workspace.entries[0]))
    timed("Scroll", *(partial(scrolled, k / 10) for k in range(11)))
    timed("Edit a cell", *typed(70_000))
    timed("Type a row more", *typed(100_000))
    assert workspace.entries[0].data.samples == 100_001
    timed("Delete that row", partial(view().grid.selectRow, 100_000), view().grid.delete)
    timed("Delete a column", partial(view().grid.selectColumn, 2), view().grid.delete)
    timed("Undo that", commands.undo.trigger)
    timed("Undo and redo", commands.undo.trigger, commands.redo.trigger)
    timed("Select all and copy", view().grid.selectAll, view().grid.copy)
    timed("Paste it all", view().grid.paste)
    timed("Preview the clipboard", commands.paste.trigger)
    timed("Change roles", dialog().preview.selectAll, dialog().role_buttons["input"].click)
    timed("Show all cells", partial(dialog().tabs.setCurrentIndex, 1), dialog().cells.selectAll)
    dialog().reject()
    timed("Show it as text", lambda: view().tabs.setCurrentIndex(0))
    timed("Open New Network", window.create_something)
    timed("Create a network", window.creator.network.create_button.click, window.creator.close)
    change_settings(workspace, workspace.models()[-1], {"epochs": 5})
    timed("Train", view().train.start_button.click)
    for name in [name for name in PANELS if PANELS[name].rank(view().monitor.scene)]:
        timed(f"Plot: {name}", partial(shown, name))
    shown("")
    for title in ("View", "Adapt", "Reinitialize Weights", "View/Edit Weights", "Simulate"):
        timed(f"Tab: {title}", partial(view().show_tab, title))
    timed(
        "Show the equation",
        partial(view().show_tab, "View"),
        lambda: view().overview.show_equation(),
    )
    view().show_tab("Simulate")
    timed("Simulate", view().simulate.start_button.click)
    network = view()
    for title in (*TITLES, "Compare"):
        links = network.study_buttons | {"Compare": network.train.compare_button}
        timed(f"Open {title}", links[title].click)
        if start := getattr(view(), "start_button", getattr(view(), "race_button", None)):
            if hasattr(view(), "stop_button"):
                QTimer.singleShot(3000, view().stop_button.click)
                QTimer.singleShot(3500, view().stop_button.click)
            timed(f"Run {title}", start.click)
        window.tabs.close_view(view())
    for title in TOOLS:
        timed(f"Open {title}", partial(window.open_tool, title))
        window.tabs.close_view(view())
    timed("Undo both, and redo", *[commands.undo.trigger] * 2, *[commands.redo.trigger] * 2)
    export("the data", workspace.entries[0], "csv", ".csv")
    export("the data for MATLAB", workspace.entries[0], "mat", ".mat")
    export("a report", workspace.models()[-1], "report", ".html")
    will_pick(project := folder / "large.nndesk")
    timed("Save", commands.save.trigger, until=project.exists)
    timed("Close the project", window.new_project)
    timed("Open the project", partial(window.open_path, project), until=workspace.models)


if __name__ == "__main__":
    parts = set(sys.argv[1:]) - {"cpu"} or {"start", "training", "table", "time"}
    if "start" in parts:
        print(f"Process start to first paint: {median(start_up() for _ in range(5)):.2f} s")
    timer = time.process_time if "cpu" in sys.argv else time.perf_counter
    with opened_window() as window, tempfile.TemporaryDirectory() as scratch:
        if "training" in parts:
            static_networks(window)
        if "table" in parts:
            large_table(window, Path(scratch), timer)
        if "time" in parts:
            networks_in_time(window, timer)
