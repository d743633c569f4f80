"""The View tab: the diagram and the network's facts, its equation, or the editor of its design."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QFrame, QStackedWidget, QWidget

from nndesk.app.network.architecture.editor import ArchitectureEditor
from nndesk.app.network.diagram import Diagram
from nndesk.app.network.equation import EquationPage
from nndesk.app.network.fuzzy.editor import FuzzyEditor
from nndesk.app.network.session import Session
from nndesk.app.panels.board import PanelBoard
from nndesk.app.widgets.basics import STRETCH, button, column, holder, label, row, styled
from nndesk.core.analysis.scene import Scene
from nndesk.core.network.fuzzy.system import FuzzySystem
from nndesk.core.network.network import Network
from nndesk.core.workspace.descriptions import facts, headline


class Overview(QWidget):
    drafted = Signal(bool)  # whether typed rules are not in force

    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._session = session
        self.title = label(look="heading")
        is_graph = isinstance(session.entry.model, Network)
        self.diagram = Diagram() if is_graph else PanelBoard(runs=False)
        self.blocks = QCheckBox("Block diagram")
        if isinstance(self.diagram, Diagram):
            self.blocks.toggled.connect(self.diagram.set_blocks)
        self._is_fuzzy = isinstance(session.entry.model, FuzzySystem)
        if self._is_fuzzy and isinstance(self.diagram, PanelBoard):
            for name in ("fuzzy_memberships", "fuzzy_surface"):  # room for the layers and rules
                self.diagram.set_shown(name, False)
        self._edit_text = "Edit System" if self._is_fuzzy else "Edit Architecture"
        self.edit_button = button(
            self._edit_text, lambda: self.edit(self._pages.currentWidget() is not self.editor)
        )
        self.editor: ArchitectureEditor | FuzzyEditor | None = None
        self.equation: EquationPage | None = None
        self.equation_button = button(
            "Equation",
            self._toggle_equation,
            tip="Read or copy the equation, and see a row worked from raw inputs to raw outputs",
        )
        self._facts = QFormLayout(horizontalSpacing=16, verticalSpacing=3)
        card = styled(QFrame(), "card")
        card.setLayout(inside := column(self.diagram, margin=10))
        inside.setStretchFactor(self.diagram, 1)
        self._pages = QStackedWidget(self)
        self._pages.addWidget(holder(layout := column(card, self._facts)))
        layout.setStretchFactor(card, 1)
        header = row(self.title, STRETCH, self.blocks, self.equation_button, self.edit_button)
        self.setLayout(column(header, self._pages, spacing=6))
        self.blocks.setVisible(is_graph)
        self.edit_button.setVisible(is_graph or self._is_fuzzy)
        session.changed.connect(self._refresh)
        self._refresh()

    def edit(self, editing: bool) -> None:
        """Show the editor in place of the diagram, or the diagram again."""
        if editing and self.editor is None:
            kind = FuzzyEditor if self._is_fuzzy else ArchitectureEditor
            self.editor = kind(self._session, self._pages)
            if isinstance(self.editor, FuzzyEditor):
                self.editor.rules.drafted.connect(self.drafted)
            self._pages.addWidget(self.editor)
        self._turn_to(self.editor if editing else None)

    def show_equation(self) -> EquationPage:
        if self.equation is None:
            self.equation = EquationPage(self._session)
            self._pages.addWidget(self.equation)
        self._turn_to(self.equation)
        return self.equation

    def _toggle_equation(self) -> None:
        if self._pages.currentWidget() is self.equation:
            self._turn_to(None)
        else:
            self.show_equation()

    def _turn_to(self, page: QWidget | None) -> None:
        """None is the diagram, to which the button of any other page leads back."""
        self._pages.setCurrentIndex(self._pages.indexOf(page) if page else 0)
        self.blocks.setVisible(page is None and isinstance(self.diagram, Diagram))
        self.edit_button.setText(
            "Show Diagram" if page and page is self.editor else self._edit_text
        )
        self.equation_button.setText(
            "Show Diagram" if page and page is self.equation else "Equation"
        )

    @property
    def draft(self) -> str:
        """Typed rules that are not in force."""
        if isinstance(self.editor, FuzzyEditor) and self.editor.rules.has_draft:
            return self.editor.rules.box.toPlainText()
        return ""

    def retype(self, draft: str) -> None:
        self.edit(True)
        if isinstance(self.editor, FuzzyEditor):
            self.editor.rules.box.setPlainText(draft)

    def apply_draft(self) -> bool:
        """Put any typed rules in force. Return False if they have a mistake."""
        return not isinstance(self.editor, FuzzyEditor) or self.editor.rules.apply()

    def _refresh(self) -> None:
        entry = self._session.entry
        self.title.setText(headline(entry))
        if isinstance(self.diagram, Diagram):
            self.diagram.show_network(entry.network)
        else:
            self.diagram.show_scene(Scene(entry.model))
        while self._facts.rowCount():
            self._facts.removeRow(0)
        for heading, text in facts(entry).items():
            self._facts.addRow(label(heading, "muted"), label(text, wrap=True))
