"""nntool's seven lists."""

from functools import partial
from html import escape
from typing import Any

from PySide6.QtCore import (
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QCursor, QGuiApplication, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QFrame,
    QListWidget,
    QListWidgetItem,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from nndesk.app.widgets import theme
from nndesk.app.widgets.basics import column, follow, label, styled
from nndesk.app.widgets.forms import scrolling
from nndesk.core.workspace.descriptions import headline
from nndesk.core.workspace.entries import DataEntry, Entry, Role
from nndesk.core.workspace.workspace import Workspace

ID, SIZE = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1
Index = QModelIndex | QPersistentModelIndex


def icon_name(entry: Entry) -> str:
    if not isinstance(entry, DataEntry):
        return "graph-outline"
    return "chart-timeline-variant" if entry.data.is_sequence else "table"


def _size(entry: Entry) -> str:
    if isinstance(entry, DataEntry):
        return f"{entry.data.rows} × {entry.data.samples}"
    return entry.model.outline


class _Rows(QStyledItemDelegate):
    """Draws an entry's size at the right where it fits, and hands a new name to the workspace."""

    renamed = Signal(str, str)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        style: Any = option  # its fields are missing from the stubs
        text_width = style.fontMetrics.horizontalAdvance(f"{index.data()}{index.data(SIZE)}")
        if text_width + 52 < style.rect.width():
            painter.setPen(QColor(theme.colors().muted))
            place = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(style.rect.adjusted(0, 0, -6, 0), place, index.data(SIZE))

    def setModelData(self, editor: QWidget, model: Any, index: Index) -> None:
        self.renamed.emit(index.data(ID), editor.property("text").strip())


class EntryList(QListWidget):
    """One list, always tall enough for all its entries."""

    opened = Signal()

    def __init__(self, role: Role) -> None:
        super().__init__()
        self.help = f"List: {role.heading}"
        styled(self, "flat").setAccessibleName(role.heading)
        self.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.setEditTriggers(QListWidget.EditTrigger.NoEditTriggers)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.itemDoubleClicked.connect(self.opened)

    def names(self) -> list[str]:
        return [self.item(place).text() for place in range(self.count())]

    def show_entries(self, entries: list[Entry]) -> None:
        while self.count() > len(entries):
            self.takeItem(self.count() - 1)
        for place, entry in enumerate(entries):
            item = self.item(place) or QListWidgetItem(self)
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            if item.data(ID) != entry.id:
                item.setSelected(False)
            item.setText(entry.name)
            item.setData(ID, entry.id)
            item.setData(SIZE, _size(entry))
            item.setIcon(theme.icon(icon_name(entry), theme.colors().muted))
            item.setToolTip(f"{entry.name}: {escape(headline(entry))}")
        self.setFixedHeight(max(len(entries) * self.sizeHintForRow(0), 8))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if entries else Qt.FocusPolicy.NoFocus)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        editing = self.state() is QListWidget.State.EditingState
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not editing:
            self.opened.emit()
        else:
            super().keyPressEvent(event)


class Lists(QFrame):
    """A selection lies in one list, unless Ctrl or Shift is held."""

    help = "window.md#the-lists"
    selection_changed = Signal()
    opened = Signal()
    renamed = Signal(str, str)  # an id and its new name
    menu_wanted = Signal(QPoint)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.lists = {role: EntryList(role) for role in Role}
        self._headings = {role: label(role.heading) for role in Role}
        layout = column(margin=10, spacing=3)
        for role, each in self.lists.items():
            each.setItemDelegate(rows := _Rows(self))
            rows.renamed.connect(self.renamed)
            layout.addWidget(self._headings[role])
            layout.addWidget(each)
            layout.addSpacing(8)
            each.opened.connect(self.opened)
            each.itemSelectionChanged.connect(partial(self._selected_in, each))
            each.customContextMenuRequested.connect(lambda: self.menu_wanted.emit(QCursor.pos()))
        layout.addStretch(1)
        styled(self, "sidebar").setLayout(column(scrolling(layout)))
        follow(workspace.changed, self, self._refresh)
        follow(theme.changed, self, self._refresh)
        self._refresh()

    @property
    def selected(self) -> list[Entry]:
        ids = {item.data(ID) for each in self.lists.values() for item in each.selectedItems()}
        return [entry for entry in self._workspace.entries if entry.id in ids]

    def select(self, entry: Entry) -> None:
        each = self.lists[entry.role]
        flags = QItemSelectionModel.SelectionFlag.ClearAndSelect
        each.setCurrentRow(each.names().index(entry.name), flags)

    def rename_selected(self) -> None:
        for each in self.lists.values():
            if each.selectedItems() and each.state() != each.State.EditingState:
                each.editItem(each.selectedItems()[0])

    def _selected_in(self, chosen: EntryList) -> None:
        adding = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
        if chosen.selectedItems() and not QGuiApplication.keyboardModifiers() & adding:
            for each in self.lists.values():
                if each is not chosen:
                    each.clearSelection()
        self.selection_changed.emit()

    def _refresh(self) -> None:
        for role, each in self.lists.items():
            each.show_entries([entry for entry in self._workspace.entries if entry.role is role])
            styled(self._headings[role], "heading" if each.count() else "muted")
