"""The import dialogs of tables and .mat files, and where each of their buttons leads."""

from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QObject, Signal

from nndesk.app.studies import FIND_BEST
from nndesk.app.widgets.clipboard import CopiedText
from nndesk.core.base.errors import NndeskError
from nndesk.core.data.tables import TABLE_SUFFIXES
from nndesk.core.data.tables.draft import Draft
from nndesk.core.data.tables.roles import ColumnRole
from nndesk.core.workspace.entries import DataEntry, ModelEntry

if TYPE_CHECKING:
    from nndesk.app.manager.window import ManagerWindow
    from nndesk.app.network.network_view import NetworkView
    from nndesk.app.studies.study_page import StudyPage
    from nndesk.app.tools.forecast import ForecastPage

TABLE_PATTERNS = " ".join(f"*{suffix}" for suffix in TABLE_SUFFIXES)
TABLES = f"Tables ({TABLE_PATTERNS});;All files (*)"


class Importer(QObject):
    opening_wanted = Signal(str)  # a network's id
    ended = Signal()  # a dialog has closed

    def __init__(self, window: "ManagerWindow") -> None:
        super().__init__(window)
        self._window = window

    def preview(
        self, path: Path | None, view: "NetworkView | None" = None, forecasting: bool = False
    ) -> None:
        """Show the import dialog for a file, or else the clipboard."""
        from nndesk.app.data.import_dialog import ImportDialog

        window, text = self._window, None if path else CopiedText()
        if text and text.is_blank:
            raise NndeskError("The clipboard holds no table. Copy some cells first.")
        model = view.session.entry.model if view else None
        dialog = ImportDialog(window.workspace, path, text or "", model, window, forecasting)

        def finished() -> None:
            if dialog.result() and path:
                window.document.remember(path)
            if dialog.result() and view:
                view.simulate.use(dialog.imported)
            elif dialog.wants_forecast:
                self._forecast(dialog.draft, path.stem if path else "pasted")
            elif dialog.wants_best:
                self._find_best(dialog.imported)
            elif dialog.wants_network:
                self._offer_network(dialog.imported)
            dialog.deleteLater()
            self.ended.emit()

        dialog.finished.connect(finished)
        dialog.open()

    def list_variables(self, path: Path) -> None:
        from nndesk.app.data.mat_dialog import MatDialog

        dialog = MatDialog(self._window.workspace, path, self._window)

        def finished() -> None:
            if dialog.imported:
                self._window.document.remember(path)
            if dialog.wants_best:
                self._find_best(dialog.columns)
            elif dialog.wants_network:
                self._offer_network(dialog.columns)
            elif networks := [e for e in dialog.imported if isinstance(e, ModelEntry)]:
                self.opening_wanted.emit(max(networks, key=lambda entry: len(entry.runs)).id)
            dialog.deleteLater()
            self.ended.emit()

        dialog.finished.connect(finished)
        dialog.open()

    def to_simulate(self, view: "NetworkView", pasted: bool) -> None:
        self._ask("Simulate a Table", pasted, view)

    def to_forecast(self, pasted: bool) -> None:
        self._ask("Forecast a Table", pasted, None)

    def _ask(self, title: str, pasted: bool, view: "NetworkView | None") -> None:
        path = None if pasted else self._window.document.ask_to_open(title, TABLES)
        with self._window.notice.catching():
            if path or pasted:
                self.preview(path, view, forecasting=view is None)

    def _offer_network(self, imported: tuple[DataEntry, ...]) -> None:
        creator = self._window.creator
        creator.network.use(imported)
        creator.show_page(creator.network)

    def _forecast(self, draft: Draft, stem: str) -> None:
        self._window.open_tool("Forecast")
        assert draft.table is not None
        targets = [draft.table.names[place] for place in draft.roles.having(ColumnRole.TARGET)]
        page = cast("ForecastPage", self._window.tabs.currentWidget())
        page.show_table(draft.table, stem, *targets[:1])

    def _find_best(self, imported: tuple[DataEntry, ...]) -> None:
        self._window.tabs.open_study(FIND_BEST, None)
        form = cast("StudyPage", self._window.tabs.currentWidget()).form
        for choice, entry in zip((form.inputs, form.targets), imported, strict=True):
            choice.pick(entry.id)
