"""Short ways to make the small widgets and layouts that every view needs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QFontDatabase
from PySide6.QtWidgets import (
    QBoxLayout,
    QLabel,
    QLayout,
    QPlainTextEdit,
    QPushButton,
    QToolButton,
    QWidget,
)

from nndesk.app.widgets import theme
from nndesk.core.base.errors import NndeskError
from nndesk.core.base.events import Event

AnyWidget = TypeVar("AnyWidget", bound=QWidget)
STRETCH = None  # in a row or column: take up the spare room
LEAST_TOOL_SIZE = 28, 24  # in a crowded card, less would leave its icon no room


def follow(event: Event, owner: QObject, listener: Callable[[], object]) -> None:
    """Call `listener` at each `event` for as long as `owner` lives."""
    unsubscribe = event.subscribe(listener)
    owner.destroyed.connect(lambda: unsubscribe())


def styled(widget: AnyWidget, look: str) -> AnyWidget:
    """Give a widget one of the looks of the style sheet."""
    if (widget.property("look") or "") != look:
        widget.setProperty("look", look)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
    return widget


def label(text: str = "", look: str = "", wrap: bool = False) -> QLabel:
    """Return a label that never reads users' text as markup."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    return styled(made, look)


def button(text: str, clicked: Callable[[], object], look: str = "", tip: str = "") -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    made.setToolTip(tip)
    made.clicked.connect(lambda: clicked())
    return styled(made, look)


def tool_button(icon: str, name: str, clicked: Callable[[], object]) -> QToolButton:
    """Return a button that shows only an icon; `name` is its tooltip and accessible name."""
    made = QToolButton()
    made.setToolTip(name)
    made.setAccessibleName(name)
    made.clicked.connect(lambda: clicked())
    set_icon(made, icon)
    made.setMinimumSize(*LEAST_TOOL_SIZE)
    return made


def set_icon(target: QToolButton | QPushButton | QAction, icon: str) -> None:
    """Give a button or action an icon that follows the theme."""

    def paint() -> None:
        target.setIcon(theme.icon(target.property("icon_name")))

    if not target.property("icon_name"):
        follow(theme.changed, target, paint)
    target.setProperty("icon_name", icon)
    paint()


def code_edit(name: str) -> QPlainTextEdit:
    """Return a fixed-width text box for matrices; Tab leaves it."""
    edit = QPlainTextEdit(tabChangesFocus=True)
    edit.setAccessibleName(name)
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setPointSizeF(edit.font().pointSizeF())
    edit.setFont(font)
    return edit


def row(*items: QWidget | QLayout | None, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, margin, spacing)


def column(*items: QWidget | QLayout | None, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, margin, spacing)


def holder(layout: QLayout) -> QWidget:
    """Return a bare widget around `layout`."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def _box(
    direction: QBoxLayout.Direction,
    items: tuple[QWidget | QLayout | None, ...],
    margin: int,
    spacing: int,
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(spacing)
    for item in items:
        if item is STRETCH:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item)
    return box


class Message(QLabel):
    """A remark or a mistake, shown beside the field that it is about. Hidden while empty."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.hide()

    @property
    def is_error(self) -> bool:
        return bool(self.text()) and self.property("look") == "error"

    def say(self, text: str = "", look: str = "muted") -> None:
        self.setText(text)
        styled(self, look).setVisible(bool(text))

    def complain(self, problem: object) -> None:
        self.say(str(problem), "error")

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Clear the message, run the block, and show any mistake that it raises."""
        self.say()
        try:
            yield
        except NndeskError as problem:
            self.complain(problem)
