"""The Network/Data Manager."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from nndesk.app.manager.commands import Commands
from nndesk.app.manager.document import Document
from nndesk.app.manager.help import Help
from nndesk.app.manager.importing import TABLE_PATTERNS, Importer
from nndesk.app.manager.lesson_guide import LessonGuide
from nndesk.app.manager.lists import Lists
from nndesk.app.manager.notice import CompileNotice, Notice
from nndesk.app.manager.recovery import Recovery
from nndesk.app.manager.start_page import StartPage
from nndesk.app.manager.tabs import Tabs
from nndesk.app.tools import TOOLS
from nndesk.app.widgets import theme
from nndesk.app.widgets.basics import column, holder, row
from nndesk.app.widgets.remembered import Splitter
from nndesk.app.widgets.tab_order import move_focus
from nndesk.app.widgets.tasks import TaskRunner
from nndesk.core.analysis.study.fits import Fits
from nndesk.core.base.errors import listing
from nndesk.core.formats.files import read_entries
from nndesk.core.formats.fis import FIS, is_fis
from nndesk.core.formats.matlab.reading import MAT, is_mat
from nndesk.core.formats.project import SUFFIX, Work, fingerprint, read_project
from nndesk.core.workspace.entries import ModelEntry, Role
from nndesk.core.workspace.examples import EXAMPLES
from nndesk.core.workspace.lessons.lesson import LESSON, read_lesson
from nndesk.core.workspace.lessons.setting_up import set_up
from nndesk.core.workspace.workspace import Contents, Workspace

if TYPE_CHECKING:
    from nndesk.app.manager.create_dialog import CreateDialog
    from nndesk.app.tools.adaptive_filter import AdaptiveFilter

QUICK_BYTES = 4_000_000  # a larger project is read on a thread
TITLE = "Network/Data Manager"
IMPORTABLE = (
    "Tables, sounds, projects and MATLAB files "
    f"({TABLE_PATTERNS} *.wav *{SUFFIX} *{MAT} *{FIS});;All files (*)"
)
OPENABLE = f"Projects, lessons and MATLAB files (*{SUFFIX} *{LESSON} *{MAT} *{FIS})"


def _is_large(path: Path) -> bool:
    with suppress(OSError):  # reading it will say what is wrong
        return path.stat().st_size > QUICK_BYTES
    return False


def _lesson_contents(path: Path) -> Contents:
    return set_up(read_lesson(path)).contents


def preferences(home: Path) -> QSettings:
    return QSettings(str(home / "settings.ini"), QSettings.Format.IniFormat)


class ManagerWindow(QMainWindow):
    def __init__(self, home: Path) -> None:
        """`home` is the folder for preferences and autosaved work."""
        super().__init__()
        self.workspace = Workspace()
        self.settings = preferences(home)
        self.notice, self.start, self.lists = Notice(), StartPage(), Lists(self.workspace)
        self.recovery, self.compiling = Recovery(self), CompileNotice()
        self.tabs = Tabs(self.workspace, self.start)
        self.document = Document(self.workspace, self._in_progress, self.settings, home, self)
        self.guide = LessonGuide(self, middle := row(spacing=0))
        self.commands = Commands(self)
        self.manual = Help(self, self.commands.help, self.tabs)
        self._reading, self._importer = TaskRunner(self), Importer(self)
        self._waiting: list[Path] = []  # dropped files, opened one after another

        splitter = Splitter("lists")
        splitter.addWidget(self.lists)
        splitter.addWidget(self.tabs)
        splitter.setStretchFactor(1, 1)
        splitter.suggest([205, 1150])
        middle.addWidget(splitter, 1)
        layout = column(self.recovery, self.notice, self.compiling, middle, spacing=0)
        self.setCentralWidget(holder(layout))
        layout.setStretchFactor(middle, 1)
        self.setAcceptDrops(True)
        self._take_place()

        self.start.open_table.clicked.connect(self.commands.import_.trigger)
        self.start.paste_table.clicked.connect(self.commands.paste.trigger)
        self.start.type_data.clicked.connect(lambda: self.creator.show_page(self.creator.data))
        self.start.forecast.clicked.connect(lambda: self.open_tool("Forecast"))
        self.start.tour.clicked.connect(lambda: self.open_tool("Travelling Salesman"))
        self.start.lesson_chosen.connect(self.guide.open)
        self.start.example_chosen.connect(self._add_example)
        self.start.file_chosen.connect(self.open_path)
        self.lists.opened.connect(self.open_selected)
        self.lists.renamed.connect(self._rename)
        self.tabs.import_wanted.connect(self._importer.to_simulate)
        self._importer.opening_wanted.connect(self._open_id)
        self._importer.ended.connect(self._open_waiting)
        self.tabs.opening_wanted.connect(self._open_id)
        self.document.changed.connect(self._show_document)
        self.document.failed.connect(self.notice.complain)
        self._show_document()
        self.recovery.offer_next()

    # Entries

    @cached_property
    def creator(self) -> "CreateDialog":
        from nndesk.app.manager.create_dialog import CreateDialog

        dialog = CreateDialog(self.workspace, self)
        dialog.network.created.connect(self._open_id)
        return dialog

    def create_something(self) -> None:
        """Open New, at the Data tab until there are inputs and targets."""
        ready = self.workspace.data(Role.INPUT) and self.workspace.data(Role.TARGET)
        self.creator.show_page(self.creator.network if ready else self.creator.data)

    def open_selected(self) -> None:
        for entry in self.lists.selected:
            self.tabs.open_entry(entry)

    def delete_selected(self) -> None:
        if self.tabs.confirm_deletion(selected := self.lists.selected):
            self.workspace.delete(*selected)

    def duplicate_selected(self) -> None:
        for entry in self.lists.selected:
            self.lists.select(self.workspace.duplicate(entry))

    def export(self) -> None:
        from nndesk.app.manager.export_dialog import ExportDialog

        chosen = self.lists.selected or [*self.workspace.models()[-1:]]
        dialog = ExportDialog(self.workspace.entries, chosen, self.document, self)
        dialog.accepted.connect(lambda: self.notice.offer(dialog.outcome, {}))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def export_script(self) -> None:
        from nndesk.core.formats.exports.script import write_script

        def written(paths: list[Path]) -> None:
            names = listing(each.name for each in paths)
            self.notice.offer(f"Exported {names} to {paths[0].parent}.", {})

        name = f"{self.document.path.stem if self.document.path else 'workspace'}.py"
        kinds = {"Python script (*.py)": ".py"}
        if path := self.document.ask_to_save("Export as Python Script", name, kinds):
            self.notice.offer(f"Writing {path.name}…", {})
            write = partial(write_script, path, self.workspace.entries)
            TaskRunner(self, writes=True).start(write, written, self.notice.complain)

    def _rename(self, entry_id: str, name: str) -> None:
        with self.notice.catching():
            if entry := self.workspace.get(entry_id):
                self.workspace.rename(entry, name)

    def _open_id(self, entry_id: str) -> None:
        if entry := self.workspace.get(entry_id):
            self.lists.select(entry)
            self.tabs.open_entry(entry)

    def _add_example(self, name: str) -> None:
        self._open_id(EXAMPLES[name].add_to(self.workspace).id)

    # Files

    def open_path(self, path: Path) -> None:
        """Open a project, add a fuzzy system to it, filter a sound, or preview a table or .mat."""
        from nndesk.core.formats.signals import is_sound

        with self.notice.catching():
            if is_fis(path):
                self._add_system(path)
            elif is_sound(path):
                self.open_tool("Adaptive Filter")
                cast("AdaptiveFilter", self.tabs.currentWidget()).sources.open(path)
            elif is_mat(path):
                self._importer.list_variables(path)
            elif path.suffix.lower() == LESSON:
                self._read_aside(path, partial(self.become_lesson, path), _lesson_contents)
            elif path.suffix.lower() != SUFFIX:
                self._importer.preview(path)
            elif self.may_replace():
                self._open_project(path)

    def _open_project(self, path: Path) -> None:
        found = fingerprint(path)  # first, so that a change meanwhile is noticed later
        before = self.workspace.contents

        def become(entries: Contents) -> None:
            untouched = self.workspace.contents is before and not self.tabs.training
            if untouched or self.may_replace():
                self.become(path.resolve(), entries, found)

        if _is_large(path):
            self._read_aside(path, become)
        else:
            self.become(path.resolve(), read_project(path), found)

    def become_lesson(self, path: Path, contents: Contents) -> None:
        if self.may_replace():
            self.become(None, contents)
            self.document.remember(path)

    def _read_aside(
        self,
        path: Path,
        then: Callable[[Contents], object],
        read: Callable[[Path], Contents] = read_project,
    ) -> None:
        def done(entries: Contents) -> None:
            self.notice.hide()
            with self.notice.catching():
                then(entries)

        self.notice.offer(f"Opening {path.name}…", {})
        self._reading.start(partial(read, path), done, self.notice.complain)

    def choose_project(self) -> None:
        if path := self.document.ask_to_open("Open Project", OPENABLE):
            self.open_path(path)

    def new_project(self) -> None:
        if self.may_replace():
            self.become(None, ())

    def import_file(self) -> None:
        if path := self.document.ask_to_open("Import", IMPORTABLE):
            if path.suffix.lower() == SUFFIX:
                merge = partial(self.workspace.merge, f"Import {path.name}")
                self._read_aside(path, merge) if _is_large(path) else merge(read_project(path))
            else:
                self.open_path(path)

    def _add_system(self, path: Path) -> None:
        self.workspace.merge(f"Import {path.name}", read_entries(path))
        self.document.remember(path)
        self._open_id(self.workspace.models()[-1].id)

    def import_clipboard(self) -> None:
        self._importer.preview(None)

    def may_replace(self) -> bool:
        return self.tabs.confirm_close() and self.document.confirm_discard()

    def become(
        self, path: Path | None, entries: Contents, found: str = "", saved: bool = True
    ) -> None:
        self._reading.cancel()
        self.tabs.close_all()
        if creator := vars(self).pop("creator", None):  # its choices were of the old project
            creator.close()
            creator.deleteLater()
        self.document.become(path, entries, found, saved)
        if not self.guide.open_own():
            for entry in self.workspace.models()[-1:]:
                self._open_id(entry.id)

    def _show_document(self) -> None:
        is_blank = not self.document.path and not self.document.modified
        self.setWindowTitle(f"{TITLE}[*]" if is_blank else f"{self.document.name}[*] – {TITLE}")
        self.setWindowModified(self.document.modified)
        self.start.show_recent(self.document.recent)

    def _in_progress(self) -> tuple[Work, dict[str, Fits]]:
        return self.tabs.work_in_progress(vars(self).get("creator"))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self._waiting = [Path(u.toLocalFile()) for u in event.mimeData().urls() if u.isLocalFile()]
        event.acceptProposedAction()
        QTimer.singleShot(0, self, self._open_waiting)  # let the sender of the drop go first

    def _open_waiting(self) -> None:
        while self._waiting:
            self.open_path(path := self._waiting.pop(0))
            if path.suffix.lower() not in (SUFFIX, FIS, LESSON):
                break  # the import dialog, or the filter, goes on when it is done

    # The window itself

    def _take_place(self) -> None:
        """Qt keeps the last place within today's screens, or refuses it."""
        geometry, room = self.settings.value("geometry"), self.screen().availableSize()
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(room.boundedTo(QSize(1440, 880)))
            if self.height() > room.height() - 60:  # no room for its frame
                self.setWindowState(Qt.WindowState.WindowMaximized)

    def focusNextPrevChild(self, onward: bool) -> bool:
        return move_focus(self, onward)

    def show_help(self) -> None:
        self.manual.show()

    def open_study(self, title: str) -> None:
        """Open it for the network in view, or else the one selected, or else the newest."""
        session = getattr(self.tabs.currentWidget(), "session", None)
        shown = [self.workspace.get(session.entry.id)] if session else []
        entries = [*shown, *self.lists.selected, *reversed(self.workspace.models())]
        self.tabs.open_study(title, next((e for e in entries if isinstance(e, ModelEntry)), None))

    def open_tool(self, title: str) -> None:
        self.tabs.open_page(title, partial(self._tool, title))

    def _tool(self, title: str) -> QWidget:
        page = resolve_name(TOOLS[title])(self.workspace)
        if hasattr(page, "table_wanted"):
            page.table_wanted.connect(self._importer.to_forecast)
        if hasattr(page, "created"):
            page.created.connect(self._open_id)
        elif title == "Adaptive Filter":
            page.sources.loaded.connect(self._open_waiting)
        return cast(QWidget, page)

    def set_theme(self, name: str) -> None:
        self.settings.setValue("theme", name)
        theme.choose(name)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        with self.notice.catching():
            if self.may_replace():
                self.tabs.close_all()
                self.settings.setValue("geometry", self.saveGeometry())
                self.settings.sync()
                self.document.autosave.close()
                event.accept()
