"""A seeded random walk through the real window: `python tests/support/walk.py SEED ACTIONS`.

It finds its actions among the widgets in view, and prefers those that it has tried least. Each is
printed before it is taken, so the last lines lead up to any fault, hang or crash. The seed fixes
the draws, but not how far a worker has come at each, so two walks with one seed can part.
"""

import faulthandler
import gc
import logging
import os
import re
import shutil
import sys
import tempfile
import threading
import traceback
import warnings
from argparse import ArgumentParser
from collections import Counter
from functools import partial
from pathlib import Path
from random import Random

from PySide6.QtCore import QEventLoop, QTimer, qInstallMessageHandler
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QMenu, QMessageBox, QWidget
from shiboken6 import isValid
from walk_files import Files, confine
from walk_moves import MATRICES, moves_of, name_of

from nndesk.app.manager.window import ManagerWindow
from nndesk.app.studies import FIND_BEST, SWEEP
from nndesk.app.widgets import theme
from nndesk.app.widgets.tasks import run_until_quit, share_time_with_workers
from nndesk.core.network.network import Network
from nndesk.core.workspace.examples import EXAMPLES
from nndesk.core.workspace.unfinished import Draft

HANG = 120  # seconds without an answer from the window
HARMLESS = ("This plugin does not support", "Populating font", "XDG_RUNTIME_DIR", "Mouse event")
OFF_LIMITS = re.compile("scheduler|workers", re.I)  # they reach the network, or start processes
CROWDED = 6  # tabs
CRASHES = 0.005, 0.08  # of the steps: without unfinished work, and with some
DWELLING = 1, 5, 40  # in turn, how much the page in view is preferred; editors lie deep
Button = QMessageBox.StandardButton


class Faults(logging.Handler):
    """Hears of every exception, every fault that the window owns up to, and Qt's warnings."""

    def __init__(self):
        super().__init__(logging.ERROR)
        self.kinds = Counter()
        logging.getLogger().addHandler(self)
        sys.excepthook = lambda _, problem, __: self.caught(problem)
        threading.excepthook = sys.unraisablehook = lambda report: self.caught(report.exc_value)
        warnings.showwarning = self._warned
        qInstallMessageHandler(self._qt_said)

    def emit(self, record):
        self.caught(record.exc_info[1] if record.exc_info else RuntimeError(record.getMessage()))

    def caught(self, problem):
        places = [(f.filename, f.lineno) for f in traceback.extract_tb(problem.__traceback__)]
        self.note((type(problem), *places[-2:]), "".join(traceback.format_exception(problem)))

    def _warned(self, message, category, filename, lineno, *_):
        if issubclass(category, RuntimeWarning):  # numpy's, and exceptions that pyqtgraph swallows
            self.note((filename, lineno), f"{_stack()}{filename}:{lineno}: {message}")

    def _qt_said(self, level, context, message):
        if level.name not in ("QtDebugMsg", "QtInfoMsg") and not message.startswith(HARMLESS):
            self.note(message[:40], f"{_stack()}Qt: {message}")

    def note(self, kind, report):
        self.kinds[kind] += 1
        if self.kinds[kind] == 1:
            print(f"FAULT\n{report.strip()}\nEND", flush=True)


def _stack():
    return "".join(traceback.format_stack(limit=9)[:-2])


class Walk:
    def __init__(self, seed, actions, folder, keep_going):
        self.draw, self.actions, self.keep_going = Random(seed), actions, keep_going
        self.home, self.files = folder / "home", Files(folder, self.draw, self._linger)
        self.taken, self.tried, self.seen = 0, Counter(), Counter()
        self._depth, self._pauses = 0, Random(seed)
        self.window, self.faults = _opened(self.home), Faults()
        QMessageBox.question = QMessageBox.warning = self._answer
        QTimer.singleShot(0, self._step)

    def _linger(self):
        """Let workers land and timers fire behind a modal dialog, as they do while a user reads."""
        loop = QEventLoop()
        QTimer.singleShot(self.draw.choice([0, 10, 60]), loop.quit)
        loop.exec()

    def _answer(self, parent, title, text, buttons=Button.Yes | Button.No, *_):
        offered = [each for each in Button if each.value.bit_count() == 1 and each & buttons]
        answer = self.draw.choice(offered)
        if self.taken > self.actions and Button.Discard in offered:
            answer = Button.Discard
        print(f"  {text!r}: {answer.name}", flush=True)
        self._linger()
        return answer

    def _step(self):
        QTimer.singleShot(self._pauses.choice([1, 1, 1, 1, 2, 2, 10, 40]), self._step)
        self._depth += 1
        try:
            if self._depth == 1 or (QApplication.activePopupWidget() and self._depth == 2):
                self._go_on()  # the second time, from the event loop of a context menu
        except Exception as problem:
            self.faults.caught(problem)
        self._depth -= 1

    def _go_on(self):
        faulthandler.dump_traceback_later(HANG, exit=True)
        self.taken += 1
        if self.taken % 50 == 0:
            self._look_for_strays()
        ends = self.taken > self.actions or (self.faults.kinds and not self.keep_going)
        if ends and self._depth == 1:
            self._quit()
        elif self.window.isVisible() and self._depth == 1 and self._crashes():
            self._crash_and_recover()
        elif self.window.isVisible():
            self._act()
        else:
            self.window.deleteLater()
            self.window = _opened(self.home)

    def _act(self):
        offers = [*self._offers()]
        weights = [weight / (1 + self.tried[name]) ** 0.8 for weight, name, _ in offers]
        _, name, move = self.draw.choices(offers, weights)[0]
        self.tried[name] += 1
        runs = sum(getattr(page, "training", False) for page in self._pages())
        self.seen.update({"in a run": runs > 0, "in two runs": runs > 1})
        print(self.taken, name, flush=True)
        try:
            for detail in move() or ():
                print(f"  {detail}", flush=True)
        except RuntimeError as problem:
            by_the_walk = "walk_moves" in traceback.extract_tb(problem.__traceback__)[-1].filename
            if not (by_the_walk and "already deleted" in str(problem)):  # it went in mid-gesture
                raise

    def _look_for_strays(self):
        """A widget without a parent outlives its page, and so does all that its slots name."""
        gc.collect()
        for each in QApplication.topLevelWidgets():
            ours = type(each).__module__.startswith("nndesk") or each.inherits("QAbstractButton")
            if ours and not each.parent() and not isinstance(each, ManagerWindow):
                self.faults.note(name_of(each), f"A {name_of(each)} has no parent.")

    def _pages(self):
        return [self.window.tabs.widget(k) for k in range(self.window.tabs.count())]

    def _offers(self):
        """Yield each thing that a user could do now, as its weight, its name and a function."""
        if popup := QApplication.activePopupWidget():
            yield 1, "close the popup", partial(_do, popup.close)
            yield from self._commands(popup, 10)
            return
        modal = QApplication.activeModalWidget()
        if isinstance(modal, QFileDialog):
            yield 1, "answer the file dialog", partial(self.files.answer, modal)
            return
        dialogs = [each for each in self.window.findChildren(QDialog) if each.isVisible()]
        page, dwelling = self.window.tabs.currentWidget(), DWELLING[self.taken // 40 % 3]
        for top in [modal] if modal else [self.window, *dialogs]:
            if top is not self.window:
                yield 4 * dwelling, f"close {name_of(top)}", partial(_do, top.close)
            yield 0.3, f"resize {name_of(top)}", partial(self._resize, top)
            for widget in _in_view(top):
                in_page = page is not self.window.start and page.isAncestorOf(widget)
                eager = dwelling if in_page else 1 if top is self.window else 2 * dwelling
                for weight, aim, move in moves_of(widget):
                    title = f"{move.__name__} {name_of(widget)} {aim}".strip()
                    yield eager * weight, title, partial(move, widget, self.draw)
        if not modal:
            yield from self._commands(self.window.menuBar(), 0.4)
            yield 0.5, "drop files", partial(self.files.drop, self.window)
            for name, card in self.window.start.examples.items():
                yield 0.1, f"example {name}", card.click
            yield 0.5, "begin two long runs", self._two_runs
            yield 10, "begin a study or a race", self._study_or_race
            if len(pages := self._pages()) > CROWDED:
                page = self.draw.choice(pages)
                yield 300, "close some tab", partial(self.window.tabs.close_view, page)

    def _commands(self, menu, weight):
        for action in menu.actions():
            if action.isSeparator() or not (action.isEnabled() and action.isVisible()):
                continue
            if inner := QMenu.menuInAction(action):
                inner.aboutToShow.emit()
                yield from self._commands(inner, weight)
            else:
                yield weight, f"menu {action.text()}", partial(self._trigger, menu, action)

    def _trigger(self, menu, action):
        QGuiApplication.clipboard().setText(self.draw.choice([*MATRICES, self.files.table]))
        if menu.isVisible() and menu.isWindow():
            menu.close()
        action.trigger()

    def _resize(self, top):
        top.resize(self.draw.choice([300, 900, 1366]), self.draw.choice([200, 600, 730]))

    def _two_runs(self):
        """Chance seldom gets this far: most examples are trained within a few actions."""
        for name in self.draw.sample([*EXAMPLES], 2):
            yield name
            self.window.start.examples[name].click()
            view = self.window.tabs.currentWidget()
            view.show_tab("Train")
            for field in view.train.findChildren(QWidget):
                if field.inherits("QLineEdit") and field.accessibleName().lower() == "epochs":
                    field.setText("100000")
            view.train.start_button.click()
            if self.draw.random() < 0.5:
                view.session.trainer.pause()

    def _study_or_race(self):
        if not (models := self.window.workspace.models()):
            return
        tabs, entry = self.window.tabs, self.draw.choice(models)
        yield f"{(kind := self.draw.choice([FIND_BEST, SWEEP, 'race']))} on {entry.name}"
        if kind != "race":
            tabs.open_study(kind, entry)
            tabs.currentWidget().form._values["workers"] = 1
            tabs.currentWidget().start_button.click()
        elif isinstance(entry.model, Network):
            tabs.open_entry(entry).compare_wanted.emit()
            tabs.currentWidget().race_button.click()
        self._linger()

    def _crashes(self):
        return self._pauses.random() < CRASHES[bool(self.window._in_progress()[0].unfinished)]

    def _crash_and_recover(self):
        """Leave the copy as a killed process does. The next window must get all of it back."""
        old, kept = self.window, self.window.document.autosave
        if QApplication.activePopupWidget() or QApplication.activeModalWidget():
            return
        if "creator" in vars(old) and old.creator.weights._typing.isActive():
            return  # its text is not read yet, and would come back read
        kept._writer.submit(tuple).result()
        kept.write_now()
        kept._writer.submit(tuple).result()
        assert not (kept._failing or kept._partial), "The copy was not written whole."
        if not kept._kept:
            return
        work = kept._kept.work
        print(
            self.taken,
            "crash and recover",
            *(type(e).__name__ for e in work.unfinished),
            flush=True,
        )
        self.seen.update(f"recovered {type(each).__name__}" for each in (work, *work.unfinished))
        for path in self.home.glob(f"recovery/{kept.path.stem}.[!l]*"):
            shutil.copy(path, path.with_stem("left"))
        old._waiting.clear()  # a killed process opens no more files
        old.tabs.close_all()
        kept.close()
        old.hide()
        old.deleteLater()
        self.window = _opened(self.home)
        self.window.recovery.buttons["Recover"].click()
        assert not self.window.notice.isVisible(), self.window.notice.text.text()
        before, after = _outline(work), _outline(self.window._in_progress()[0])
        assert before == after, f"{before} came back as {after}"
        assert self.window._in_progress() == self.window._in_progress(), "It would be rewritten."

    def _quit(self):
        """Leave as the product does, with runs under way."""
        self.taken = self.actions + 1
        while top := QApplication.activePopupWidget() or QApplication.activeModalWidget():
            top.close()
        if isValid(self.window) and self.window.isVisible():
            print("quit while training", *self._two_runs(), flush=True)
            self._linger()
            self.window.close()
        print(f"{len(self.tried)} different actions; {dict(self.seen)}", flush=True)
        QApplication.exit(1 if self.faults.kinds else 0)


def _opened(home):
    window = ManagerWindow(home)
    window.resize(1366, 730)
    window.show()
    return window


def _outline(work):
    """What must come back, in a form that can be compared."""
    unfinished = (each if isinstance(each, Draft) else type(each) for each in work.unfinished)
    return [each.name for each in work.entries], sorted(map(repr, unfinished))


def _do(action):
    action()


def _in_view(parent):
    for child in parent.children():
        usable = isinstance(child, QWidget) and child.isVisible() and child.isEnabled()
        if usable and not child.isWindow() and not OFF_LIMITS.search(child.accessibleName()):
            yield child
            yield from _in_view(child)


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    parser.add_argument("actions", type=int)
    parser.add_argument("--folder", type=Path, help="an empty one to work in")
    parser.add_argument("--keep-going", action="store_true", help="go on after a fault")
    args = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    faulthandler.enable()
    folder = (args.folder or Path(tempfile.mkdtemp(prefix="nndesk-walk-"))).resolve()
    print(f"Seed {args.seed}, in {folder}", flush=True)
    app = QApplication([])
    share_time_with_workers(app)
    theme.choose("Light")
    app.setQuitOnLastWindowClosed(False)
    confine(folder)
    _walk = Walk(args.seed, args.actions, folder, args.keep_going)
    return run_until_quit(app)


if __name__ == "__main__":
    sys.exit(main())
