"""One open network: what its six tabs share."""

from PySide6.QtCore import QObject, Signal

from nndesk.app.network.trainer import Job, Trainer
from nndesk.app.widgets.basics import follow
from nndesk.core.workspace.actions import Results, as_if_stopped, store_run
from nndesk.core.workspace.entries import ModelEntry
from nndesk.core.workspace.workspace import Workspace


class Session(QObject):
    """Follows a network's entry through the workspace, and stores what its runs bring."""

    changed = Signal()  # the entry did

    def __init__(self, workspace: Workspace, entry: ModelEntry, parent: QObject) -> None:
        super().__init__(parent)
        self.workspace, self.entry = workspace, entry
        self.trainer = Trainer(self)
        self._paused: tuple[ModelEntry, ModelEntry] | None = None  # the entry, and with its run
        self.trainer.progressed.connect(self._forget_pause)
        self.trainer.changed.connect(self._forget_pause)
        self.trainer.finished.connect(self._store)
        follow(workspace.changed, self, self._refresh)
        self._refresh()  # a recovered page brings the entry as it last saw it

    def so_far(self) -> ModelEntry:
        """Return the entry with what its run has reached: the same one while nothing moves."""
        job = self.trainer.job
        if not job or not job.run:
            return self.entry
        if not self._paused or self._paused[0] is not self.entry:
            reached = as_if_stopped(self.entry, job.request, job.run, job.afresh, job.adapting)
            self._paused = self.entry, reached
        return self._paused[1]

    def _forget_pause(self) -> None:
        self._paused = None

    def _refresh(self) -> None:
        entry = self.workspace.get(self.entry.id)
        if not isinstance(entry, ModelEntry):
            self.trainer.cancel()
        elif entry is not self.entry:
            self.entry = entry
            self.changed.emit()

    def _store(self, job: Job, results: Results) -> None:
        assert job.run is not None
        store_run(
            self.workspace, self.entry, job.request, job.run, results, job.afresh, job.adapting
        )
