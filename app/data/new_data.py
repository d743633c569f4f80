"""The Data tab of "Create Network or Data"."""

import re
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QButtonGroup,
    QLineEdit,
    QMenu,
    QPushButton,
    QRadioButton,
    QStackedWidget,
    QTabWidget,
    QWidget,
)

from nndesk.app.data.grid_editor import GridEditor
from nndesk.app.data.pixel_editor import PixelEditor
from nndesk.app.data.point_editor import PointEditor
from nndesk.app.data.value_text import Reading, ValueText, unused_seed
from nndesk.app.widgets.basics import (
    STRETCH,
    Message,
    button,
    column,
    follow,
    holder,
    label,
    row,
    tool_button,
)
from nndesk.app.widgets.keys import on_ctrl_enter
from nndesk.core.base.errors import NndeskError, listing
from nndesk.core.data.generators import GENERATORS
from nndesk.core.data.points import Points
from nndesk.core.data.sheet import EMPTY
from nndesk.core.data.values import Data
from nndesk.core.workspace.entries import DataEntry, Role, new_id
from nndesk.core.workspace.unfinished import Boxes
from nndesk.core.workspace.workspace import Workspace

DATA_TYPES = {
    Role.INPUT: "Inputs",
    Role.TARGET: "Targets",
    Role.INPUT_STATES: "Input Delay States",
    Role.LAYER_STATES: "Layer Delay States",
    Role.OUTPUT: "Outputs",
    Role.ERROR: "Errors",
}
_TARGET_NAME = re.compile(r"t(\d*|_.*|train|seq)|.*target.*", re.IGNORECASE)


class NewDataPage(QWidget):
    """A name, a type and a value given as text, in a grid, as points or as pixels."""

    help = "typing-data.md"
    created = Signal(str)

    def __init__(self, workspace: Workspace, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._role_chosen = False
        self._offered_name = ""
        self._earlier_points: list[Points] = []

        self.message = Message()
        self.name_message = Message()
        self.name_edit = QLineEdit()
        self.name_edit.setAccessibleName("Name")
        self.name_edit.setFixedWidth(200)
        self.text = ValueText(workspace, self.message)
        self.value_edit = self.text.edit
        self.grid_editor = GridEditor(self.message)
        self.undo_button = tool_button("undo", "Undo the last change of points", self._undo_points)
        self.start_button = self._start_button()
        self.point_editor = PointEditor(self.undo_button, self.start_button)
        self.pixel_editor = PixelEditor(self.message)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.text, "Text")
        self.tabs.addTab(self.grid_editor, "Grid")
        self.tabs.addTab(self.point_editor, "Points")
        self.tabs.addTab(self.pixel_editor, "Pixels")
        self.role_buttons = {role: QRadioButton(text) for role, text in DATA_TYPES.items()}
        self.targets_name_edit = QLineEdit()
        self.targets_name_edit.setAccessibleName("Name of the targets")
        self._points_summary = label(look="muted", wrap=True)
        self._side = QStackedWidget()
        self.create_button = button("Create", self.create_data, "primary", "Ctrl+Enter")
        self.buttons = row(STRETCH, self.create_button)
        self._lay_out()
        self._connect()
        self._start_afresh()
        self._show_points(Points())

    @property
    def draft(self) -> Boxes:
        typed, points = self.text.draft, self.point_editor.points
        cells, pixels = self.grid_editor.grid.sheet.data, self.pixel_editor.draft
        if not (typed["text"] or cells.values.size or points.inputs.samples or pixels):
            return {}
        return {
            **typed,
            "name": self.name_edit.text(),
            "tab": self.tabs.currentIndex(),
            "cells": cells if cells.values.size and not self.text.is_edited else None,
            "role": self._role.value if self._role_chosen else None,
            "targets": self.targets_name_edit.text(),
            "points": (points.inputs, points.targets, points.names, points.off),
            "pixels": pixels,
        }

    def retype(self, draft: Boxes) -> None:
        if draft["cells"]:  # perhaps too many for the text
            self._follow_grid(draft["cells"])
        else:
            self.text.retype(draft)
        self._start_from(Points(*draft["points"]))
        self.pixel_editor.redraw(draft["pixels"])
        self.tabs.setCurrentIndex(draft["tab"])
        self.name_edit.setText(draft["name"])
        self.targets_name_edit.setText(draft["targets"])
        if draft["role"]:
            self.role_buttons[Role(draft["role"])].click()

    def create_data(self) -> None:
        if not self.grid_editor.grid.finish_typing():
            return
        with self.message.catching():
            entries = self._point_entries() if self._drawing else [self._typed_entry()]
            names = listing(entry.name for entry in entries)
            replacing = all(self._workspace.get(entry.id) for entry in entries)
            self._workspace.put(f"{'Replace' if replacing else 'Create'} {names}", *entries)
            if self._drawing or self._painting:  # the drawing stays, to be varied
                self._offer_name()
            else:
                self._start_afresh()
            made = (f"{e.name} in {e.role.heading} ({e.data.describe()})" for e in entries)
            self.message.say(f"{'Replaced' if replacing else 'Created'} {listing(made)}.")
            for entry in entries:
                self.created.emit(entry.id)

    def _lay_out(self) -> None:
        types = column(label("Data Type", "heading"), *self.role_buttons.values(), STRETCH)
        pair = label("Name of the targets", "heading"), self.targets_name_edit
        self._side.addWidget(holder(types))
        self._side.addWidget(holder(column(*pair, self._points_summary, STRETCH)))
        self._side.setFixedWidth(170)
        naming = row(self.name_edit, self.name_message, STRETCH, spacing=12)
        naming.setStretch(1, 100)
        value = column(label("Value", "heading"), self.tabs, self.message, spacing=4)
        value.setStretch(1, 1)
        main = column(column(label("Name", "heading"), naming, spacing=4), value, spacing=12)
        main.setStretch(1, 1)
        self.setLayout(column(row(main, self._side, spacing=20), self.buttons, margin=14))
        self.setFocusProxy(self.name_edit)
        # Tab goes from the name to the value; Ctrl+Tab turns these.
        self.tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def _connect(self) -> None:
        group = QButtonGroup(self)
        for choice in self.role_buttons.values():
            group.addButton(choice)
        group.buttonToggled.connect(self._note_role_chosen)
        group.buttonClicked.connect(self._note_role_chosen)
        self.name_edit.textChanged.connect(self._check_names)
        self.targets_name_edit.textChanged.connect(self._check_names)
        self.text.was_read.connect(self._follow_text)
        self.grid_editor.grid.edited.connect(self._follow_grid)
        self.point_editor.edited.connect(self._change_points)
        self.tabs.currentChanged.connect(self._switch)
        on_ctrl_enter(self, self.create_data)
        follow(self._workspace.changed, self, self._follow_workspace)

    def _start_button(self) -> QPushButton:
        start = QPushButton("Start from", autoDefault=False)
        menu = QMenu(start)
        menu.addAction("An empty plane").triggered.connect(partial(self._start_from, Points()))
        menu.addSeparator()
        for generator in GENERATORS.values():
            if points := Points.of(*generator.make()):
                menu.addAction(generator.title).triggered.connect(partial(self._start_from, points))
        start.setMenu(menu)
        return start

    @property
    def _drawing(self) -> bool:
        return self.tabs.currentWidget() is self.point_editor

    @property
    def _painting(self) -> bool:
        return self.tabs.currentWidget() is self.pixel_editor

    @property
    def _role(self) -> Role:
        return next(role for role, choice in self.role_buttons.items() if choice.isChecked())

    def _start_afresh(self) -> None:
        self._role_chosen = False
        self.text.offer_seed(unused_seed(self._workspace))
        self.text.show_data(EMPTY, undoable=True)
        self.grid_editor.show_data(EMPTY)
        self._offer_name()

    def _offer_name(self, name: str = "") -> None:
        self._offered_name = name or self._workspace.free_name("data", numbered=True)
        self.name_edit.setText(self._offered_name)
        self._check_names()
        if not name:
            self.targets_name_edit.clear()
            self.name_edit.selectAll()
            if self.isVisible():
                self.name_edit.setFocus()

    def _names(self) -> list[str]:
        """Return the name of each entry that Create would make."""
        name = self.name_edit.text().strip()
        paired = {"p": "t", "P": "T"}.get(name, f"{name}_targets")
        self.targets_name_edit.setPlaceholderText(paired)
        return [name, self.targets_name_edit.text().strip() or paired] if self._drawing else [name]

    def _replaced(self, name: str) -> DataEntry | None:
        """Return the data that has this name; refuse a name that data cannot take."""
        old = self._workspace.find(name)
        old = old if isinstance(old, DataEntry) else None
        self._workspace.check_name(name, old.id if old else "")
        return old

    def _check_names(self) -> None:
        names = self._names()
        role = Role.TARGET if _TARGET_NAME.fullmatch(names[0]) else Role.INPUT
        with self.name_message.catching():
            if old := [entry for name in names if name and (entry := self._replaced(name))]:
                role = old[0].role
                what = listing(f"{entry.name} in {entry.role.heading}" for entry in old)
                self.name_message.say(f"Create will replace {what}. You can undo that.", "warning")
        if not self._role_chosen:
            self.role_buttons[role].setChecked(True)
            self._role_chosen = False

    def _note_role_chosen(self) -> None:
        self._role_chosen = True

    def _entry(self, name: str, role: Role, data: Data, source: str = "") -> DataEntry:
        old = self._replaced(name)
        return DataEntry(name, role, data, source, old.id if old else new_id())

    def _typed_entry(self) -> DataEntry:
        if self._painting:
            if not any(drawing.lit.any() for drawing in self.pixel_editor.drawings):
                raise NndeskError("Nothing is drawn yet. Click on the grid, or load images.")
            return self._entry(self._names()[0], self._role, self.pixel_editor.data())
        reading = self.text.read_now()
        if reading.problem:
            raise reading.problem
        if reading.data is None or not reading.data.values.size:
            raise NndeskError("The value is empty. Give some numbers, such as [0 1 -1; 2 3 1].")
        return self._entry(self._names()[0], self._role, reading.data, self.text.source(reading))

    def _point_entries(self) -> list[DataEntry]:
        points = self.point_editor.points
        if not points.inputs.samples:
            raise NndeskError("There are no points yet. Click on the plane to add some.")
        inputs_name, targets_name = self._names()
        if inputs_name == targets_name:
            raise NndeskError("The inputs and the targets need different names.")
        return [
            self._entry(inputs_name, Role.INPUT, points.inputs),
            self._entry(targets_name, Role.TARGET, points.without_empty_classes().targets),
        ]

    def _switch(self) -> None:
        self._side.setCurrentIndex(int(self._drawing))
        self._check_names()
        self.message.say()
        if not (self._drawing or self._painting):
            self.text.read_now()

    def _follow_text(self, reading: Reading) -> None:
        if reading.name and self.name_edit.text() == self._offered_name:
            self._offer_name(reading.name)
        self.grid_editor.show_data(reading.data or EMPTY)
        self.grid_editor.setEnabled(reading.data is not None)  # or it would overwrite the text

    def _follow_grid(self, data: Data) -> None:
        self.grid_editor.show_data(data)
        self.text.show_data(data, undoable=True)

    def _follow_workspace(self) -> None:
        self._check_names()
        if self.text.is_edited and not (self._drawing or self._painting):
            self.text.read_soon()  # it may name other data
        elif not self.text.is_edited:
            self.text.offer_seed(unused_seed(self._workspace))

    def _start_from(self, points: Points) -> None:
        self._change_points(points)
        self.point_editor.fit()

    def _change_points(self, points: Points) -> None:
        self._earlier_points.append(self.point_editor.points)
        self.message.say()
        self._show_points(points)

    def _undo_points(self) -> None:
        self._show_points(self._earlier_points.pop())

    def _show_points(self, points: Points) -> None:
        self.point_editor.show_points(points)
        self.undo_button.setEnabled(bool(self._earlier_points))
        rows = points.without_empty_classes().targets.rows
        coding = "one row of 0 and 1" if rows == 1 else "a row for each class"
        size = points.inputs.samples
        self._points_summary.setText(
            "Create makes two entries.\n\n"
            f"Inputs: 2 × {size:,}\nTargets: {rows} × {size:,}, {coding}"
        )
