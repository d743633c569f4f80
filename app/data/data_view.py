"""The tab that opens for a data entry."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox, QMessageBox, QTabWidget, QWidget

from nndesk.app.data.grid_editor import GridEditor
from nndesk.app.data.point_editor import PointEditor
from nndesk.app.data.value_text import ValueText, size_statement
from nndesk.app.widgets.basics import STRETCH, Message, button, column, follow, holder, label, row
from nndesk.app.widgets.keys import on_ctrl_enter
from nndesk.core.base.errors import NndeskError
from nndesk.core.data.points import Points
from nndesk.core.data.values import Data
from nndesk.core.workspace.entries import DataEntry, Role
from nndesk.core.workspace.unfinished import Boxes
from nndesk.core.workspace.workspace import Workspace

OPENS_AS_TEXT = 200  # numbers, at most


class DataView(QWidget):
    """Shows an entry as text, a grid or points. Each edit is one step of the workspace.

    Before closing it, call `confirm_close`.
    """

    help = "typing-data.md#changing-data"

    def __init__(self, workspace: Workspace, entry_id: str) -> None:
        super().__init__()
        entry = workspace.get(entry_id)
        if not isinstance(entry, DataEntry):
            raise NndeskError("That data is no longer in the project.")
        self._workspace = workspace
        self._entry = entry
        self._in_text: Data | None = None  # what the text was made from
        self.entry_id = entry_id

        self.message = Message()
        self._name = label(look="heading")
        self.size_label = label(look="muted")
        self.text = ValueText(workspace, self.message)
        self.value_edit = self.text.edit
        self.grid_editor = GridEditor(self.message)
        self.grid = self.grid_editor.grid
        self.targets_box = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.targets_box.setAccessibleName("Targets")
        self.point_editor = PointEditor(label("Targets"), self.targets_box)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.text, "Text")
        self.tabs.addTab(self.grid_editor, "Grid")
        self.tabs.addTab(self.point_editor, "Points")
        self.apply_button = button("Apply", self.apply_text, "primary", "Ctrl+Enter")
        self.revert_button = button("Revert", self._show_text)
        self.pending_label = label(look="warning")
        self._pending = holder(
            row(self.pending_label, STRETCH, self.revert_button, self.apply_button)
        )
        top = row(self._name, self.size_label, STRETCH, spacing=12)
        layout = column(top, self.tabs, self.message, self._pending, margin=12)
        layout.setStretch(1, 1)
        self.setLayout(layout)

        data = entry.data
        if data.variables or (data.values.size > OPENS_AS_TEXT and not entry.source):
            self.tabs.setCurrentWidget(self.grid_editor)
        self._show_entry()
        self._refresh()
        self._connect()

    @property
    def has_unapplied_text(self) -> bool:
        return self.text.is_edited

    @property
    def draft(self) -> Boxes:
        return self.text.draft if self.text.is_edited else {}

    def retype(self, draft: Boxes) -> None:
        self.tabs.setCurrentWidget(self.text)
        self.text.retype(draft)

    def apply_text(self) -> None:
        if not self.text.is_edited:
            return
        with self.message.catching():
            reading = self.text.read_now()
            if reading.data is not None:
                self._put(_named_like(reading.data, self._entry.data), self.text.source(reading))
                self._show_text()

    def confirm_close(self) -> bool:
        """Ask what to do with text that was not applied. Return whether the view may close."""
        if not self.grid.finish_typing():
            return False
        if not self.has_unapplied_text:
            return True
        choices = QMessageBox.StandardButton
        answer = QMessageBox.question(
            self,
            "Apply the text?",
            f"You changed the text of {self._entry.name} and have not applied it.",
            choices.Apply | choices.Discard | choices.Cancel,
            choices.Apply,
        )
        if answer == choices.Apply:
            self.apply_text()
        return answer == choices.Discard or not self.has_unapplied_text

    def _connect(self) -> None:
        self.value_edit.textChanged.connect(self._show_pending)
        self.grid.edited.connect(self._edit_cells)
        self.point_editor.edited.connect(self._edit_points)
        self.targets_box.activated.connect(self._refresh)
        self.tabs.currentChanged.connect(self._refresh)
        on_ctrl_enter(self, self.apply_text)
        follow(self._workspace.changed, self, self._refresh)

    def _refresh(self) -> None:
        entry = self._workspace.get(self.entry_id)
        if not isinstance(entry, DataEntry):
            return
        if entry is not self._entry:
            self._entry = entry
            self._show_entry()
        self._show_points()
        stale = self._in_text is not entry.data and not self.text.is_edited
        if stale and self.tabs.currentWidget() is self.text:
            self._show_text()
        self._show_pending()

    def _show_entry(self) -> None:
        entry = self._entry
        self._name.setText(entry.name)
        self.size_label.setText(f"{entry.role.heading} · {size_statement(entry.data)}")
        self.grid_editor.show_data(entry.data, entry.name)

    def _show_text(self) -> None:
        self._in_text = self._entry.data
        self.text.show_data(self._entry.data, self._entry.source)
        self.message.say()
        self._show_pending()

    def _show_pending(self) -> None:
        self._pending.setVisible(self.text.is_edited)
        self.pending_label.setText(
            "The text is not applied yet."
            if self._in_text is self._entry.data
            else f"{self._entry.name} changed while you were typing. Apply will replace it."
        )

    def _show_points(self) -> None:
        """Offer the plane if these are inputs of two rows, and some targets give their classes."""
        entries = self._workspace.data(Role.TARGET) if self._entry.role is Role.INPUT else []
        pairs = {e.id: (e.name, p) for e in entries if (p := Points.of(self._entry.data, e.data))}
        chosen = self.targets_box.currentData()
        if chosen not in pairs:  # targets are usually made right after their inputs
            order = [entry.id for entry in self._workspace.entries]
            here = order.index(self.entry_id)
            chosen = next((key for key in order[here:] + order if key in pairs), None)
        with QSignalBlocker(self.targets_box):
            self.targets_box.clear()
            for key, (name, _) in pairs.items():
                self.targets_box.addItem(name, key)
            self.targets_box.setCurrentIndex(self.targets_box.findData(chosen))
        self.tabs.setTabVisible(self.tabs.indexOf(self.point_editor), bool(pairs))
        if pairs:
            points, shown = pairs[chosen][1], self.point_editor.points
            # Targets that are all 1 no longer tell whether the other class was 0 or -1.
            points = shown if shown.targets is points.targets else points
            self.point_editor.show_points(
                replace(points, inputs=self._entry.data), self._entry.name
            )

    def _put(self, data: Data, source: str = "") -> None:
        if not data.values.size:
            raise NndeskError(
                "That would leave no values. To remove the data, delete it in its list."
            )
        entry = replace(self._entry, data=data, source=source)
        self._workspace.put(f"Edit {entry.name}", entry)

    def _edit_cells(self, data: Data) -> None:
        with self.message.catching():
            self._put(data)

    def _edit_points(self, points: Points) -> None:
        targets = self._workspace.get(self.targets_box.currentData())
        assert isinstance(targets, DataEntry)
        if not points.inputs.samples:
            self.message.complain("The last point cannot be removed.")
            return
        self.message.say()
        self.point_editor.points = points
        pairs = [(self._entry, points.inputs), (targets, points.targets)]
        changed = [replace(old, data=new, source="") for old, new in pairs if new is not old.data]
        self._workspace.put(f"Edit the points of {self._entry.name}", *changed)


def _named_like(new: Data, old: Data) -> Data:
    """Text carries no names, so keep the old ones while the size is the same."""
    if new.shape != old.shape:
        return new
    return replace(new, variables=new.variables or old.variables, labels=new.labels or old.labels)
