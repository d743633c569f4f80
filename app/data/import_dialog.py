"""Import a table from a file or the clipboard, with a preview of what will come of it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QLayout,
    QLineEdit,
    QMenu,
    QTabWidget,
    QWidget,
)

from nndesk.app.data.import_notes import Notes
from nndesk.app.data.import_options import OptionsForm, form
from nndesk.app.data.import_preview import GridPreview, TablePreview, role_color
from nndesk.app.widgets import theme
from nndesk.app.widgets.basics import STRETCH, Message, button, column, follow, holder, label, row
from nndesk.app.widgets.clipboard import CopiedText
from nndesk.app.widgets.keys import took_enter
from nndesk.app.widgets.tab_order import Dialog
from nndesk.app.widgets.tasks import TaskRunner
from nndesk.core.base.errors import NndeskError, count, listing
from nndesk.core.base.model import Model
from nndesk.core.data.tables import Dropped, ReadOptions
from nndesk.core.data.tables.draft import Draft
from nndesk.core.data.tables.roles import ColumnRole
from nndesk.core.data.tables.series import looks_like_series
from nndesk.core.network.network import has_delays
from nndesk.core.workspace.entries import DataEntry, Role
from nndesk.core.workspace.workspace import Workspace

_ADVICE = {
    "range": "Check that row; to settle it, pick a range under All cells.",
    "transpose": "The preview shows a guess: check “Samples are”.",
    "header_rows": "The preview shows a guess: check “Header rows”.",
    "separator": "The preview shows a guess: for one number, set the decimal mark to comma.",
    "decimal": "The preview shows a guess: check the decimal mark.",
}
_ROLE_TIPS = {
    ColumnRole.INPUT: "The network reads these columns",
    ColumnRole.TARGET: "The network learns to give these columns",
    ColumnRole.LABEL: "These columns only name the samples",
    ColumnRole.IGNORE: "Leave these columns out",
}


class ImportDialog(Dialog):
    """On acceptance, `imported` holds the new entries, inputs first.

    With a `model`, the columns are matched to its inputs and targets. If it `wants_forecast`,
    nothing is imported, and the table is in `draft`.
    """

    help = "tables.md"

    def __init__(
        self,
        workspace: Workspace,
        source: Path | None = None,
        text: str | CopiedText = "",
        model: Model | None = None,
        parent: QWidget | None = None,
        forecasting: bool = False,
        name: str = "",  # of the text, if it is not the clipboard's
    ) -> None:
        super().__init__(parent)
        self.imported: tuple[DataEntry, ...] = ()
        self.wants_network = self.wants_forecast = self.wants_best = False
        self._forecasting = forecasting
        self.offers_forecast = not model  # for a table that looks like a series
        self.draft = Draft(source or text, model, has_memory=has_delays(model))
        self._workspace = workspace
        self._title = source.name if source else name or "the clipboard"
        self._runner = TaskRunner(self)
        self._reading = False
        self.setWindowTitle(f"Import from {self._title}")

        stem = source.stem if source else name or "pasted"
        self.input_name = QLineEdit(workspace.free_name(f"{stem}_inputs"))
        self.target_name = QLineEdit(workspace.free_name(f"{stem}_targets"))
        self.name_message, self.message = Message(), Message()
        self.options = OptionsForm()
        self.preview, self.cells, self.notes = TablePreview(), GridPreview(), Notes()
        self.role_buttons = {
            role: button(role.title(), partial(self._give, role), tip=tip)
            for role, tip in _ROLE_TIPS.items()
        }
        self.classes = QCheckBox("Numbers are classes")
        self.classes.setToolTip("Treat each different number in these columns as a class")
        self.keep_gaps = QCheckBox("Keep rows with blank inputs")
        self.keep_gaps.setToolTip("For a network with Fill in missing inputs (fixunknowns)")
        if model:
            self.keep_gaps.hide()
        self.use_range = button("Use Selection as Range", self._use_selection)
        self.tabs = QTabWidget()
        self.summary, self.dropped = label(look="heading"), label(look="muted")
        self.create_button = button("Import and Create Network", partial(self._import, True))
        self.import_button = button("Import", partial(self._import, False))
        self.forecast_button = button(
            "Forecast…", self._forecast, tip="Take the rows as time steps, and predict the next"
        )
        self.best_button = button(
            "Import and Find Best…",
            self._find_best,
            tip="Search for the network that suits the table",
        )
        self.cancel_button = button("Cancel", self.reject)
        self._hint = label(look="muted")
        self._primary = self.import_button if model else self.create_button
        if forecasting:
            self._primary = self.forecast_button
        self._primary.setProperty("look", "primary")
        self._arrange()
        self._connect()
        self._read()

    @property
    def busy(self) -> bool:
        return self._runner.busy

    def done(self, result: int) -> None:
        self._runner.cancel()
        super().done(result)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not took_enter(self, event, self.options, self._primary.click):
            super().keyPressEvent(event)

    def _arrange(self) -> None:
        names = form({"Inputs": self.input_name, "Targets": self.target_name})
        side = holder(
            column(
                label("Read", "heading"),
                self.options,
                label(),
                label("Import as", "heading"),
                names,
                self.name_message,
                self.keep_gaps,
                STRETCH,
            )
        )
        side.setStyleSheet('QLabel[look="field"] { min-width: 88px; }')  # room for the table
        side.setFixedWidth(19 * self.fontMetrics().height())
        roles = holder(row(self._hint, STRETCH, self.classes, *self.role_buttons.values()))
        picking = label(
            "Drag over the cells to read. Hold Ctrl to add a block of targets.", "muted"
        )
        self.tabs.addTab(_page(column(roles, self.preview)), "Table")
        self.tabs.addTab(
            _page(column(row(picking, STRETCH, self.use_range), self.cells)), "All cells"
        )
        main = column(self.tabs, self.message, self.notes)
        main.setStretch(0, 1)
        buttons = (
            self.cancel_button,
            self.forecast_button,
            self.import_button,
            self.best_button,
            self.create_button,
        )
        foot = row(self.summary, self.dropped, STRETCH, *buttons)
        self.setLayout(column(row(side, main, spacing=18), foot, margin=16, spacing=12))
        if self.draft.model:
            roles.hide()
            self.create_button.hide()
        self.forecast_button.setVisible(self._forecasting)
        self.best_button.setVisible(not (self._forecasting or self.draft.model))
        if self._forecasting:
            self.import_button.hide()
            self.create_button.hide()
        self._paint_roles()
        room = self.screen().availableSize()
        self.resize(min(1240, room.width() - 60), min(680, room.height() - 80))
        self.preview.setFocus()

    def _connect(self) -> None:
        self.options.changed.connect(self._read)
        self.preview.selectionModel().selectionChanged.connect(self._show_picked)
        self.cells.selectionModel().selectionChanged.connect(self._show_picked)
        self.classes.clicked.connect(self._set_classes)
        self.keep_gaps.clicked.connect(lambda keep: self._rebuild(self.draft.with_gaps(keep)))
        self.notes.row_chosen.connect(self._show_row)
        self.input_name.textEdited.connect(self._check_names)
        self.target_name.textEdited.connect(self._check_names)
        if not self.draft.model:
            for part in (self.preview, self.preview.horizontalHeader()):
                part.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
                part.customContextMenuRequested.connect(self._offer_roles)
        follow(theme.changed, self, self._paint_roles)

    def _paint_roles(self) -> None:
        for role, made in self.role_buttons.items():
            made.setIcon(theme.icon("square-rounded", role_color(role)))

    def _read(self) -> None:
        self._reading = True
        self._start(partial(self.draft.read, ReadOptions(**self.options.chosen)))

    def _give(self, role: ColumnRole) -> None:
        self._rebuild(self.draft.with_role(self.preview.picked(), role))

    def _set_classes(self, classes: bool) -> None:
        self._rebuild(self.draft.with_classes(self.preview.picked(), classes))

    def _rebuild(self, draft: Draft) -> None:
        self.draft = draft
        self.preview.show_table(draft.table, draft.roles, None)
        self._start(draft.built)

    def _start(self, work: Callable[[], Draft]) -> None:
        self._runner.start(work, self._show, self._fail)
        self.summary.setText("Reading…")
        self.dropped.clear()
        self._show_picked()
        self._check_names()

    def _fail(self, problem: str) -> None:
        self._show(replace(self.draft, dataset=None, problem=problem))

    def _show(self, draft: Draft) -> None:
        self.draft, self._reading = draft, False
        table, dataset = draft.table, draft.dataset
        if draft.grid:
            self.options.show_reading(
                table.options if table else draft.grid.used, draft.grid.sheets
            )
        else:
            self.options.reveal("encoding")
        self.cells.show_grid(draft.grid)
        self.preview.show_table(table, draft.roles, dataset)
        notes: list[str | Dropped] = [*dataset.notes, *dataset.dropped] if dataset else []
        if table and (targets := draft.roles.having(ColumnRole.TARGET)):  # they may be out of view
            names = listing((table.columns[position].name for position in targets), most=5)
            notes.insert(0, f"Target{'s' * (len(targets) > 1)}: {names}.")
        if table and self.offers_forecast:
            self.forecast_button.setVisible(self._forecasting or looks_like_series(table))
        self.notes.show_notes([*(table.remarks if table else ()), *notes])
        self.summary.setText(dataset.summary if dataset else "Nothing to import")
        dropped = len(dataset.dropped) if dataset else 0
        noun = "column" if table and table.options.transpose else "row"
        self.dropped.setText(f"{count(dropped, noun)} dropped" if dropped else "")

        doubts = table.doubts if table else ()
        for doubt in doubts:
            self.options.reveal(doubt.option)
        said = [draft.problem, *(f"{doubt.problem}. {_ADVICE[doubt.option]}" for doubt in doubts)]
        self.message.say("\n".join(filter(None, said)), "error" if draft.problem else "warning")
        self._show_picked()
        self._check_names()

    def _show_picked(self) -> None:
        table = self.draft.table
        picked = set() if self._reading else self.preview.picked()
        self._hint.setText(
            f"{count(len(picked), 'column')} selected"
            if picked
            else "Select columns, then give them a role."
        )
        for made in self.role_buttons.values():
            made.setEnabled(bool(picked))
        numeric = {p for p in picked if table and table.columns[p].is_numeric}
        self.keep_gaps.setChecked(self.draft.roles.keep_gaps)
        self.classes.setEnabled(bool(numeric))
        self.classes.setChecked(bool(numeric) and numeric <= self.draft.roles.classes)
        self.use_range.setEnabled(bool(self.cells.picked()))

    def _offer_roles(self, point: QPoint) -> None:
        position = self.preview.columnAt(point.x())
        if position < 0 or self._reading:
            return
        if position not in self.preview.picked():
            self.preview.selectColumn(position)
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for made in self.role_buttons.values():
            menu.addAction(made.icon(), made.text(), made.click)
        menu.popup(self.cursor().pos())

    def _show_row(self, row: int) -> None:
        self.tabs.setCurrentIndex(0)
        self.preview.verticalScrollBar().setValue(max(row - 3, 0))

    def _use_selection(self) -> None:
        self.options.set_range(self.cells.picked())
        self.tabs.setCurrentIndex(0)

    def _entries(self) -> tuple[DataEntry, ...]:
        if self.busy or not (dataset := self.draft.dataset):
            return ()
        parts = [
            (self.input_name, Role.INPUT, dataset.inputs),
            (self.target_name, Role.TARGET, dataset.targets),
        ]
        both = (dataset, self.draft.uncut) if self.draft.uncut else ()
        uncut = tuple(data for each in both for data in (each.inputs, each.targets) if data)
        return tuple(
            DataEntry(edit.text().strip(), role, data, uncut=uncut)
            for edit, role, data in parts
            if data and data.rows
        )

    def _check_names(self) -> None:
        entries = self._entries()
        roles = {entry.role for entry in entries}
        if entries:
            self.input_name.setEnabled(Role.INPUT in roles)
            self.target_name.setEnabled(Role.TARGET in roles)
        with self.name_message.catching():
            for entry in entries:
                self._workspace.check_name(entry.name)
            if len({entry.name for entry in entries}) < len(entries):
                raise NndeskError("The inputs and the targets need different names.")
        ready = bool(entries) and not self.name_message.is_error
        self.import_button.setEnabled(ready)
        self.forecast_button.setEnabled(bool(self.draft.table) and not self.busy)
        self.create_button.setEnabled(ready and Role.INPUT in roles)
        self.best_button.setEnabled(ready and len(roles) == 2)

    def _find_best(self) -> None:
        self.wants_best = True
        self._import(False)
        self.wants_best = bool(self.imported)

    def _forecast(self) -> None:
        self.wants_forecast = True
        self.accept()

    def _import(self, wants_network: bool) -> None:
        entries = self._entries()
        with self.name_message.catching():
            self._workspace.put(f"Import from {self._title}", *entries)
            self.imported, self.wants_network = entries, wants_network
            self.accept()


def _page(layout: QLayout) -> QWidget:
    layout.setContentsMargins(0, 8, 0, 0)
    return holder(layout)
