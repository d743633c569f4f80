"""The parameters that a sweep varies, each with its values."""

from collections.abc import Mapping
from html import escape

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from nndesk.app.widgets.basics import Message, button, column, row, styled, tool_button
from nndesk.app.widgets.choice import Choice
from nndesk.core.analysis.study.candidates import values_of
from nndesk.core.base.errors import NndeskError
from nndesk.core.base.params import Param

Offers = dict[str, tuple[Param, str]]  # by name, with values to start from
VALUES_TIP = "Such as 2:12, 2:2:20 or 5, 10, 20. Two hidden layers go in brackets: [8 4]."


class Varied(QWidget):
    """One parameter and its values, with any mistake below them."""

    def __init__(self, form: "SweepForm", name: str) -> None:
        super().__init__()
        self._form = form
        self.parameter, self.values, self.message = Choice(), QLineEdit(), Message()
        self.parameter.setAccessibleName("Parameter")
        self.values.setAccessibleName("Values")
        self.remove_button = tool_button("close", "Do not vary this", lambda: form.remove(self))
        top = row(self.parameter, self.remove_button, spacing=2)
        self.setLayout(column(top, self.values, self.message, spacing=3))
        self.offer()
        self.parameter.choose(name)
        self._suggest()
        self.parameter.activated.connect(self._suggest)
        self.values.textEdited.connect(form.check)

    @property
    def name(self) -> str:
        return str(self.parameter.currentData())

    def offer(self) -> None:
        specs = self._form.offers
        self.parameter.offer({name: f"{spec.label} ({name})" for name, (spec, _) in specs.items()})

    def _suggest(self) -> None:
        spec, values = self._form.offers[self.name]
        self.values.setText(values)
        advice = VALUES_TIP if spec.kind in (int, float) else f"Any of {spec.allowed}."
        self.values.setToolTip(f"<p>{escape(spec.help)} {escape(advice)}</p>")
        self._form.check()

    def check(self, repeated: bool) -> None:
        with self.message.catching():
            if repeated:
                raise NndeskError(f"{self.name} is varied above already.")
            values_of(self._form.offers[self.name][0], self.values.text())
        styled(self.values, "error" if self.message.is_error else "")


class SweepForm(QWidget):
    help = "studies.md#sweeps"
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.offers: Offers = {}
        self.rows: list[Varied] = []
        self._list = column(spacing=6)
        self.add_button = button("Vary another parameter", self._add, "link")
        self.setLayout(column(self._list, self.add_button, spacing=2))

    @property
    def sweep(self) -> dict[str, str]:
        return {each.name: each.values.text() for each in self.rows}

    @property
    def is_right(self) -> bool:
        return not any(each.message.is_error for each in self.rows)

    def offer(self, offers: Offers) -> None:
        """Keep the rows whose parameter is still there."""
        earlier, self.offers = self.offers, offers
        if list(earlier) != list(offers):
            for each in [each for each in self.rows if each.name not in offers]:
                self._drop(each)
            for each in self.rows:
                each.offer()
            if not self.rows:
                self._add()

    def show_sweep(self, sweep: Mapping[str, str]) -> None:
        for each in list(self.rows):
            self._drop(each)
        for name in filter(self.offers.__contains__, sweep):
            self._vary(name).values.setText(sweep[name])
        self.check()

    def _add(self) -> None:
        if name := next((name for name in self.offers if name not in self.sweep), ""):
            self._vary(name)
            self.check()

    def _vary(self, name: str) -> Varied:
        self.rows.append(varied := Varied(self, name))
        self._list.addWidget(varied)
        return varied

    def remove(self, varied: Varied) -> None:
        self._drop(varied)
        self.check()

    def _drop(self, varied: Varied) -> None:
        self.rows.remove(varied)
        varied.hide()
        varied.deleteLater()

    def check(self) -> None:
        names = [each.name for each in self.rows]
        for place, each in enumerate(self.rows):
            each.check(repeated=each.name in names[:place])
        self.add_button.setText(f"Vary {'another' if self.rows else 'a'} parameter")
        self.changed.emit()
