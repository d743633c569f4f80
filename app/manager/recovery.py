"""The offer of what a crash has left, and putting each piece of it back."""

import logging
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from nndesk.app.manager.autosave import JOURNAL, forget, note_of
from nndesk.app.manager.notice import Notice
from nndesk.app.tools import TOOLS
from nndesk.core.analysis.study.fits import Fits
from nndesk.core.base.errors import count
from nndesk.core.formats.journal import read_journal
from nndesk.core.formats.project import read_work
from nndesk.core.workspace.unfinished import Draft, Unfinished

if TYPE_CHECKING:
    from nndesk.app.manager.window import ManagerWindow
    from nndesk.app.tools.tour import TravellingSalesman


class Recovery(Notice):
    def __init__(self, window: "ManagerWindow") -> None:
        super().__init__()
        self._window = window

    def offer_next(self) -> None:
        for path in self._window.document.autosave.orphans()[:1]:
            when = datetime.fromtimestamp(path.stat().st_mtime)
            project = note_of(path).origin
            self.offer(
                f"nndesk ended on {when:%d %B at %H:%M} with unsaved work"
                + (f" in {Path(project).name}." if project else "."),
                {"Recover": partial(self._recover, path), "Discard": partial(self._forget, path)},
            )

    def _recover(self, path: Path) -> None:
        (entries, unfinished, lost), note = read_work(path), note_of(path)
        fits, window = read_journal(path.with_suffix(JOURNAL)), self._window
        if window.may_replace():
            origin = Path(note.origin) if note.origin else None
            window.become(origin, entries, note.fingerprint, saved=False)
            for work in unfinished:
                try:
                    self._reopen(work, fits)
                except Exception:  # the other pieces are still worth having
                    logging.getLogger("nndesk").exception("Unfinished work was left out")
                    lost += 1
            window.document.autosave.adopt(path)
            if lost:
                what = f"{count(lost, 'piece')} of unfinished work could not be restored"
                window.notice.complain(f"All data and networks are back, but {what}.")
        self.offer_next()

    def _reopen(self, work: Unfinished, fits: dict[str, Fits]) -> None:
        window = self._window
        if isinstance(work, Draft) and work.entry in TOOLS:
            window.open_tool(work.entry)
            cast("TravellingSalesman", window.tabs.currentWidget()).retype(work.boxes)
        elif isinstance(work, Draft) and not work.entry:
            window.creator.retype(work.boxes)
        else:
            window.tabs.recover(work, fits)

    def _forget(self, path: Path) -> None:
        forget(path)
        self.offer_next()
