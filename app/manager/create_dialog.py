"""nntool's "Create Network or Data" window."""

from PySide6.QtWidgets import QStackedWidget, QTabWidget, QWidget

from nndesk.app.data.new_data import NewDataPage
from nndesk.app.network.new_network import NewNetworkPage
from nndesk.app.network.paste_weights import PasteWeightsPage
from nndesk.app.widgets.basics import button, column
from nndesk.app.widgets.tab_order import Dialog
from nndesk.core.workspace.unfinished import Boxes
from nndesk.core.workspace.workspace import Workspace


class CreateDialog(Dialog):
    """It stays open while data is added, and makes way once a network is created."""

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Create Network or Data")
        self.tabs = QTabWidget()
        self.setLayout(column(self.tabs))
        stack = self.tabs.findChild(QStackedWidget)  # each change of parent would restyle them
        self.data = NewDataPage(workspace, stack)
        self.weights = PasteWeightsPage(workspace, stack)
        self.network = NewNetworkPage(workspace, stack)  # last, as its thread slows this one
        self.tabs.addTab(self.network, "Network")
        self.tabs.addTab(self.data, "Data")
        self.tabs.addTab(self.weights, "Paste Weights")
        for buttons in (self.network.buttons, self.data.buttons, self.weights.buttons):
            buttons.addWidget(button("Close", self.hide))
        self.weights.created.connect(self.network.created)
        self.network.created.connect(self.hide)
        self.resize(1000, 580)

    @property
    def draft(self) -> Boxes:
        if not self.isVisible():
            return {}
        drafts = {"data": self.data.draft, "weights": self.weights.draft}
        return drafts if any(drafts.values()) else {}

    def retype(self, draft: Boxes) -> None:
        self.show_page(self.data if draft["data"] else self.weights)
        if draft["data"]:
            self.data.retype(draft["data"])
        if draft["weights"]:
            self.weights.retype(draft["weights"])

    def show_page(self, page: QWidget) -> None:
        self.tabs.setCurrentWidget(page)
        self.show()
        self.raise_()
        self.activateWindow()
