"""The project's file: opening, saving, recent files and recovery."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, QSettings, Signal
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from nndesk.app.manager.autosave import Autosave, Note, Unsaved
from nndesk.app.widgets.basics import follow
from nndesk.app.widgets.saving import ask_to_save
from nndesk.app.widgets.tasks import explain, on_gui_thread
from nndesk.core.analysis.study.fits import Fits
from nndesk.core.base.errors import NndeskError
from nndesk.core.formats.files import check_destination
from nndesk.core.formats.project import SUFFIX, ChangedElsewhere, Work, write_project
from nndesk.core.workspace.workspace import Contents, Workspace

RECENT_FILES = 8
PROJECTS = f"nndesk projects (*{SUFFIX})"
_Button = QMessageBox.StandardButton


class _Saving(NamedTuple):
    path: Path
    entries: Contents
    written: Future[str]  # the new fingerprint


class Document(QObject):
    """A save that fails changes nothing: it raises NndeskError at once, or says `failed` later."""

    changed = Signal()
    failed = Signal(str)

    def __init__(
        self,
        workspace: Workspace,
        in_progress: Callable[[], tuple[Work, dict[str, Fits]]],
        settings: QSettings,
        home: Path,
        window: QWidget,
    ) -> None:
        super().__init__(window)
        self._workspace, self._in_progress = workspace, in_progress
        self._settings, self._window = settings, window
        self.path: Path | None = None
        self._saved: Contents = ()
        self._fingerprint = ""  # of the file, as this window last knew it
        self._saving: _Saving | None = None
        self._writer = ThreadPoolExecutor(1)  # its futures can be waited for
        self.autosave = Autosave(home / "recovery", self._unsaved, self)
        self.autosave.failed.connect(self.failed)
        follow(workspace.changed, self, self._follow)

    @property
    def name(self) -> str:
        return self.path.name if self.path else "Untitled"

    @property
    def modified(self) -> bool:
        return self._workspace.contents != self._saved

    @property
    def recent(self) -> list[Path]:
        stored = self._settings.value("recent", [], list)
        assert isinstance(stored, list)
        return [Path(name) for name in stored]

    def remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.resolve(), *self.recent])
        self._settings.setValue("recent", [str(each) for each in paths][:RECENT_FILES])
        self.changed.emit()

    def ask_to_open(self, title: str, kinds: str) -> Path | None:
        name, _ = QFileDialog.getOpenFileName(self._window, title, str(self._folder), kinds)
        return Path(name) if name else None

    def ask_to_save(self, title: str, name: str, kinds: dict[str, str]) -> Path | None:
        return ask_to_save(self._window, title, self._folder / name, kinds)

    @property
    def _folder(self) -> Path:
        return self.recent[0].parent if self.recent else Path()

    def become(
        self, path: Path | None, entries: Contents, fingerprint: str = "", saved: bool = True
    ) -> None:
        """Replace the whole workspace."""
        self.path, self._fingerprint, self._saved = path, fingerprint, entries if saved else ()
        self._workspace.reset(entries)
        if path:
            self.remember(path)

    def save(self) -> bool:
        """Begin to save, beside whatever the user does next. Return whether it has begun."""
        self.finish_saving()
        return self._save_to(self.path, self._fingerprint) if self.path else self.save_as()

    def save_as(self) -> bool:
        self.finish_saving()
        name = self.path.name if self.path else f"project{SUFFIX}"
        path = self.ask_to_save("Save Project", name, {PROJECTS: SUFFIX})
        is_own = path and self.path and _is_same_file(path, self.path)
        return path is not None and self._save_to(path, self._fingerprint if is_own else "")

    def finish_saving(self) -> None:
        """Wait for any save that is under way. The window is drawn meanwhile."""
        while saving := self._saving:
            if wait([saving.written], 0.01).done:
                self._land()
            else:
                QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)

    def _save_to(self, path: Path, over: str) -> bool:
        check_destination(path)
        entries = self._workspace.contents
        written = self._writer.submit(write_project, path, entries, over)
        self._saving = _Saving(path, entries, written)
        written.add_done_callback(lambda _: on_gui_thread(self, self._land))
        return True

    def _land(self) -> None:
        if not self._saving or not self._saving.written.done():
            return
        (path, entries, written), self._saving = self._saving, None
        if isinstance(problem := written.exception(), ChangedElsewhere):
            self._settle(path, problem)
        elif problem:
            self.failed.emit(explain(problem))
        else:
            self.path, self._saved, self._fingerprint = path, entries, written.result()
            self.remember(path)
            self.autosave.write_now()

    def _settle(self, path: Path, conflict: ChangedElsewhere) -> None:
        question = (
            f"{conflict} Saving over it would lose those changes.\n\n"
            "Save under another name? No replaces the file."
        )
        buttons = _Button.Yes | _Button.No | _Button.Cancel
        answer = QMessageBox.question(self._window, "Save Project", question, buttons, _Button.Yes)
        try:
            if answer == _Button.No:
                self._save_to(path, "")
            elif answer == _Button.Yes:
                name = f"{path.stem} copy{SUFFIX}"
                if other := self.ask_to_save("Save Project", name, {PROJECTS: SUFFIX}):
                    self._save_to(other, "")
        except NndeskError as problem:
            self.failed.emit(str(problem))

    def confirm_discard(self) -> bool:
        """Offer to save unsaved work. Return whether the workspace may be replaced."""
        self.finish_saving()
        if not self.modified:
            return True
        buttons = _Button.Save | _Button.Discard | _Button.Cancel
        question = f"Save the changes to {self.name}?"
        answer = QMessageBox.question(
            self._window, "Unsaved changes", question, buttons, _Button.Save
        )
        if answer == _Button.Save and self.save():
            self.finish_saving()
            return not self.modified
        return answer == _Button.Discard

    def _unsaved(self) -> Unsaved | None:
        work, fits = self._in_progress()
        if work.entries == self._saved and not work.unfinished:
            return None
        return Unsaved(work, fits, Note(str(self.path or ""), self._fingerprint))

    def _follow(self) -> None:
        if self.modified:
            self.autosave.write_soon()
        else:
            self.autosave.write_now()
        self.changed.emit()


def _is_same_file(one: Path, other: Path) -> bool:
    """Names that differ, in letter case or through a link, may be those of one file."""
    with suppress(OSError):
        return one.samefile(other)
    return False
