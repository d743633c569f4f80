"""Edits the variables, terms, methods and rules of an open fuzzy system."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QFormLayout, QFrame, QListWidget, QListWidgetItem, QWidget

from nndesk.app.network.fuzzy.design import FuzzyDesign
from nndesk.app.network.fuzzy.rules import RulesCard
from nndesk.app.network.fuzzy.variable import VariableCard
from nndesk.app.network.session import Session
from nndesk.app.widgets import theme
from nndesk.app.widgets.basics import (
    STRETCH,
    button,
    column,
    follow,
    label,
    row,
    styled,
    tool_button,
)
from nndesk.app.widgets.choice import Choice
from nndesk.app.widgets.remembered import Splitter
from nndesk.core.base.errors import count
from nndesk.core.network.fuzzy.parts import CHOICES, MAMDANI_DEFUZZIFIERS, SUGENO_DEFUZZIFIERS

SIDE_WIDTH = 236
METHODS = {
    "conjunction": "And",
    "disjunction": "Or",
    "implication": "Implication",
    "aggregation": "Aggregation",
    "defuzzifier": "Defuzzifier",
}
MEANINGS = {
    "min": "The smaller",
    "max": "The larger",
    "prod": "The product",
    "sum": "The sum",
    "probor": "a + b − ab",
    "centroid": "The centre of gravity",
    "bisector": "The place that halves the area",
    "mom": "The mean of the maxima",
    "som": "The smallest of the maxima",
    "lom": "The largest of the maxima",
    "wtaver": "The weighted average",
    "wtsum": "The weighted sum",
}


class FuzzyEditor(QWidget):
    """Follows the session's system, and is read-only while it is being trained."""

    help = "fuzzy.md#the-editor"

    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        design = self.design = FuzzyDesign(session, self)
        self.variables = styled(QListWidget(), "flat")
        self.variables.setAccessibleName("Inputs and outputs")
        self.variables.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        add = partial(design.attempt, design.add_variable)
        self.add_input_button = button("Add Input", partial(add, True))
        self.add_output_button = button("Add Output", partial(add, False))
        self.remove_button = tool_button(
            "delete-outline",
            "Remove this variable",
            partial(design.attempt, design.remove_variable),
        )
        self._misfit, self._family = label(look="warning", wrap=True), label(look="heading")
        self.methods = {field: self._method(field) for field in METHODS}
        self.variable, self.rules = VariableCard(design), RulesCard(design)
        self._lay_out()
        self.variables.currentRowChanged.connect(design.select)
        design.changed.connect(self._refresh)
        follow(theme.changed, self, self._refresh)
        self._refresh()

    def _method(self, field: str) -> Choice:
        design, choice = self.design, Choice()
        choice.setAccessibleName(METHODS[field])
        choice.activated.connect(
            lambda: design.attempt(design.set_method, field, choice.currentData())
        )
        return choice

    def _lay_out(self) -> None:
        listed, methods = (styled(QFrame(), "card") for _ in range(2))
        heading = row(label("Variables", "heading"), STRETCH, self.remove_button)
        adding = row(self.add_input_button, self.add_output_button, spacing=6)
        listed.setLayout(
            column(heading, self.variables, self._misfit, adding, margin=10, spacing=4)
        )
        self._form = QFormLayout(verticalSpacing=5)
        for field, choice in self.methods.items():
            self._form.addRow(METHODS[field], choice)
        methods.setLayout(column(self._family, self._form, margin=10))
        for card in (listed, methods):
            card.setFixedWidth(SIDE_WIDTH)
        side = column(listed, methods)
        side.setStretchFactor(listed, 1)
        main = Splitter("fuzzy", Qt.Orientation.Vertical)
        main.setHandleWidth(8)
        main.addWidget(self.variable)
        main.addWidget(self.rules)
        main.suggest([3400, 2300])
        self.setLayout(row(side, main))

    def _refresh(self) -> None:
        design, system = self.design, self.design.system
        with QSignalBlocker(self.variables):
            while self.variables.count() > len(system.variables):
                self.variables.takeItem(self.variables.count() - 1)
            for place, variable in enumerate(system.variables):
                if place == self.variables.count():
                    self.variables.addItem(QListWidgetItem())
                item, is_input = self.variables.item(place), place < len(system.inputs)
                item.setText(variable.name)
                item.setIcon(theme.icon("import" if is_input else "export"))
                terms = count(len(variable.terms), "term")
                item.setToolTip(f"{'Input' if is_input else 'Output'}, {terms}")
            self.variables.setCurrentRow(design.place)
        self._show_methods()
        self._misfit.setText(misfit := self._data_misfit())
        self._misfit.setVisible(bool(misfit))
        buttons = self.add_input_button, self.add_output_button, self.remove_button
        for each in (*buttons, *self.methods.values()):
            each.setEnabled(not design.locked)

    def _show_methods(self) -> None:
        logic = self.design.system.logic
        self._family.setText("Sugeno inference" if logic.is_sugeno else "Mamdani inference")
        defuzzifiers = SUGENO_DEFUZZIFIERS if logic.is_sugeno else MAMDANI_DEFUZZIFIERS
        for field, choice in self.methods.items():
            names = CHOICES.get(field, defuzzifiers)
            if choice.itemData(0) != names[0]:
                choice.offer({name: name for name in names})
                for k, name in enumerate(names):
                    choice.setItemData(k, MEANINGS.get(name), Qt.ItemDataRole.ToolTipRole)
            choice.choose(getattr(logic, field))
            unused = logic.is_sugeno and field in ("implication", "aggregation")
            self._form.setRowVisible(choice, not unused)

    def _data_misfit(self) -> str:
        for is_input, rows, data in self.design.misfits():
            noun, has = "input" if is_input else "output", count(data.data.rows, "row")
            return f"It has {count(rows, noun)}, but {data.name} has {has}."
        return ""
