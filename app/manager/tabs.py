"""The tabs beside the lists: the start page, and each opened entry."""

import logging
from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QTabBar, QTabWidget, QWidget

from nndesk.app.manager.lists import icon_name
from nndesk.app.studies import FIND_BEST, PAGES
from nndesk.app.widgets import theme
from nndesk.app.widgets.basics import follow
from nndesk.core.analysis.study.fits import Fits
from nndesk.core.base.errors import NndeskError
from nndesk.core.formats.project import Work
from nndesk.core.workspace.entries import DataEntry, Entry, ModelEntry
from nndesk.core.workspace.unfinished import Draft, OpenRace, OpenStudy, Unfinished
from nndesk.core.workspace.workspace import Workspace

if TYPE_CHECKING:
    from nndesk.app.data.data_view import DataView
    from nndesk.app.network.compare import ComparePage
    from nndesk.app.network.network_view import NetworkView
    from nndesk.app.studies.study_page import StudyPage


class Tabs(QTabWidget):
    """A view goes when its entry does. One with work of its own has `confirm_close`."""

    import_wanted = Signal(object, bool)  # by which network view; from the clipboard?
    opening_wanted = Signal(str)  # an entry's id
    training_changed = Signal()

    def __init__(self, workspace: Workspace, start: QWidget) -> None:
        super().__init__(tabsClosable=True, movable=True)
        self._workspace, self._start = workspace, start
        self._views: dict[str, QWidget] = {}  # by the id of the entry
        self._pages: dict[str, QWidget] = {}
        self._stack = self.findChild(QStackedWidget)
        self.tabBar().setObjectName("documents")
        self.addTab(start, "Start")
        for side in QTabBar.ButtonPosition:
            self.tabBar().setTabButton(0, side, None)
        self.tabCloseRequested.connect(lambda index: self.close_view(self.widget(index)))
        self.tabBarClicked.connect(self._focus)
        follow(workspace.changed, self, self._refresh)
        follow(theme.changed, self, self._refresh)

    def open_entry(self, entry: Entry) -> QWidget:
        self.setCurrentWidget(view := self.view_of(entry))
        return view

    def view_of(self, entry: Entry) -> QWidget:
        """Return its tab, which is added behind the others if it has none."""
        if entry.id not in self._views:
            self._views[entry.id] = self._new_view(entry)
            self.addTab(self._views[entry.id], "")
            self._refresh()
        return self._views[entry.id]

    def open_page(self, title: str, make: Callable[[], QWidget], key: str = "") -> None:
        """Show the tab of any other page, such as a tool. There is one for each key, or title."""
        if (key := key or title) not in self._pages:
            self._pages[key] = make()
            self.addTab(self._pages[key], title)
        self.setCurrentWidget(self._pages[key])
        self._focus(self.currentIndex())

    def _focus(self, index: int) -> None:
        """Take the focus out of the lists, so that keys and F1 go to the page."""
        if page := self.widget(index):
            (page.focusWidget() or page).setFocus()

    def open_study(self, title: str, entry: ModelEntry | None) -> None:
        """Show a page of the Study menu for this network."""
        from nndesk.app.network.session import Session

        if title not in PAGES:
            self._open_search(title, entry if entry and entry.model.takes_targets else None)
            return
        if entry is None:
            raise NndeskError(f"{title} needs a network. Make one with New, or with Find Best.")

        def make() -> QWidget:
            session = Session(self._workspace, entry, self)
            page: QWidget = resolve_name(PAGES[title])(session)
            session.setParent(page)
            if wanted := getattr(page, "profile_wanted", None):
                wanted.connect(lambda inputs: self._profile(session.entry, inputs))
            return page

        self.open_page(f"{title}: {entry.name}", make, f"{title} {entry.id}")

    def _profile(self, entry: ModelEntry, inputs: dict[str, object]) -> None:
        from nndesk.app.studies.profiler_page import ProfilerPage

        self.open_study("Profiler", entry)
        if isinstance(page := self.currentWidget(), ProfilerPage):
            page.set_inputs(inputs)

    def _open_search(self, mode: str, entry: ModelEntry | None) -> "StudyPage":
        from nndesk.app.studies.study_page import StudyPage

        def make() -> StudyPage:
            page = StudyPage(self._workspace, entry)
            page.created.connect(self.opening_wanted)
            return page

        title, key = (f"Study: {entry.name}", f"Study {entry.id}") if entry else ("Study", "")
        self.open_page(title, make, key)
        if not (page := cast(StudyPage, self.currentWidget())).busy:
            page.form.show_mode(mode)
        return page

    def close_view(self, view: QWidget | None) -> None:
        if view and view is not self._start and self._may_close(view):
            self._remove(view)

    def close_entries(self, ids: tuple[str, ...]) -> bool:
        """Close the tabs of these entries. Return whether the user let them all close."""
        for key in sorted(ids, key=lambda key: self._views.get(key) is self.currentWidget()):
            self.close_view(self._views.get(key))
        return self._views.keys().isdisjoint(ids)

    def confirm_close(self) -> bool:
        """Ask each view that would lose work. Return whether all may close."""
        return all(self._may_close(view) for view in [*self._views.values(), *self._pages.values()])

    def confirm_deletion(self, entries: list[Entry]) -> bool:
        return all(self._may_close(self._views[e.id]) for e in entries if e.id in self._views)

    @property
    def training(self) -> bool:
        """Whether any network has a run open."""
        return any(getattr(view, "training", False) for view in self._views.values())

    def work_in_progress(self, dialog: QWidget | None) -> tuple[Work, dict[str, Fits]]:
        """Return the entries as if every run were stopped now, what else is open, and its fits."""
        reached, unfinished, fits = {}, list[Unfinished](), dict[str, Fits]()
        for key, view in [*self._views.items(), *self._pages.items(), ("", dialog)]:
            try:
                if getattr(view, "training", False):
                    reached[key] = cast("NetworkView", view).session.so_far()
                if draft := getattr(view, "draft", None):
                    unfinished.append(Draft(key, draft))
                if work := getattr(view, "unfinished", None):
                    unfinished.append(work)
                    fits |= getattr(view, "fits", {})
            except Exception:  # a fault in one tab must not cost the others their copy
                logging.getLogger("nndesk").exception("Unfinished work was left out")
        entries = tuple(reached.get(each.id, each) for each in self._workspace.contents)
        return Work(entries, tuple(unfinished)), fits

    def recover(self, work: Unfinished, fits: dict[str, Fits]) -> None:
        """Open the tab that held it, as it was."""
        if isinstance(work, OpenStudy):
            self._open_search(FIND_BEST, work.network).recover(work, fits.get(work.order.id, {}))
        elif isinstance(work, OpenRace):
            self._compare(work.network).recover(work)
        elif entry := self._workspace.get(work.entry):
            cast("DataView | NetworkView", self.open_entry(entry)).retype(work.boxes)

    def close_all(self) -> None:
        for view in [*self._views.values(), *self._pages.values()]:
            self._remove(view)

    def _new_view(self, entry: Entry) -> QWidget:
        # Imported here so that the window is up before the plotting library loads.
        if isinstance(entry, DataEntry):
            from nndesk.app.data.data_view import DataView

            return DataView(self._workspace, entry.id)
        from nndesk.app.network.network_view import NetworkView

        view = NetworkView(self._workspace, entry, self._stack)
        view.import_wanted.connect(lambda pasted: self.import_wanted.emit(view, pasted))
        view.compare_wanted.connect(lambda: self._compare(view.session.entry))
        view.study_wanted.connect(lambda title: self.open_study(title, view.session.entry))
        view.session.trainer.changed.connect(self.training_changed)
        return view

    def _compare(self, entry: ModelEntry) -> "ComparePage":
        from nndesk.app.network.compare import ComparePage

        make = partial(ComparePage, self._workspace, entry)
        self.open_page(f"Compare on {entry.name}", make, entry.id)
        return cast(ComparePage, self.currentWidget())

    def _may_close(self, view: QWidget) -> bool:
        return bool(getattr(view, "confirm_close", lambda: True)())

    def _remove(self, view: QWidget) -> None:
        self._views = {key: other for key, other in self._views.items() if other is not view}
        self._pages = {key: other for key, other in self._pages.items() if other is not view}
        self.removeTab(self.indexOf(view))
        view.close()
        view.deleteLater()

    def _refresh(self) -> None:
        for key, view in list(self._views.items()):
            if entry := self._workspace.get(key):
                self.setTabText(self.indexOf(view), entry.name)
                self.setTabIcon(self.indexOf(view), theme.icon(icon_name(entry)))
            else:
                self._remove(view)
