"""A copy of unsaved work, for after a crash."""

import json
import logging
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from nndesk.app.widgets.tasks import explain
from nndesk.core.analysis.study.fits import Fits
from nndesk.core.base.errors import NndeskError
from nndesk.core.formats.atomic import remove_drafts, replacing
from nndesk.core.formats.codec import Encoder
from nndesk.core.formats.journal import Journal
from nndesk.core.formats.project import SUFFIX, Work, write_project
from nndesk.core.workspace.unfinished import Unfinished

DELAY_MILLISECONDS = 3000  # after a change
PULSE_MILLISECONDS = 10_000  # for runs and typing, which change nothing until they end
NOTE, JOURNAL = ".json", ".fits"
PARTIAL = "Autosave has your data and networks, but not all the work that is under way."


@dataclass(frozen=True)
class Note:
    """What a recovered window needs beside its entries."""

    origin: str = ""  # the project's file, if it had one
    fingerprint: str = ""  # of that file, when it was last opened or saved


class Unsaved(NamedTuple):
    work: Work
    fits: Mapping[str, Fits]  # of the studies that run
    note: Note


def note_of(path: Path) -> Note:
    with suppress(OSError, ValueError, TypeError):
        return Note(**json.loads(path.with_suffix(NOTE).read_bytes()))
    return Note()


def forget(path: Path) -> None:
    for each in (path, path.with_suffix(NOTE), path.with_suffix(JOURNAL)):
        remove_drafts(each)
        with suppress(OSError):
            each.unlink()


def _can_be_stored(piece: Unfinished) -> bool:
    with suppress(Exception):
        return bool(Encoder().encode(piece))
    return False


def _lock_for(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # a lock lasts for as long as its process lives
    return lock


def _has_lapsed(path: Path) -> bool:
    """After a power cut a lock may be empty, or name a living process; but nothing holds it."""
    lock = _lock_for(path)
    return lock.tryLock(0) or lock.removeStaleLockFile()


class Autosave(QObject):
    """Each window keeps one locked file. One whose lock has lapsed was left by a crash."""

    failed = Signal(str)

    def __init__(
        self, folder: Path, unsaved: Callable[[], Unsaved | None], parent: QObject
    ) -> None:
        super().__init__(parent)
        self.path = folder / f"{uuid4().hex}{SUFFIX}"
        self._lock, self._unsaved = _lock_for(self.path), unsaved
        self._kept: Unsaved | None = None  # what the file holds; only the writer sets it
        self._journal = Journal(self.path.with_suffix(JOURNAL))
        self._failing = self._partial = False
        self._writer = ThreadPoolExecutor(1)  # in order, so that no write outlasts a delete
        self._writing: Future[None] | None = None
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MILLISECONDS)
        self._pulse = QTimer(self, interval=PULSE_MILLISECONDS)
        for timer in (self._timer, self._pulse):
            timer.timeout.connect(self.write_now)
        self._pulse.start()

    def write_soon(self) -> None:
        """Further changes do not put that off."""
        if self._pulse.isActive() and not self._timer.isActive():
            self._timer.start()

    def write_now(self) -> None:
        """Copy what is unsaved, or delete the copy if nothing is."""
        self._timer.stop()
        work = self._unsaved()
        if work and self._writing and not self._writing.done():  # a slow disk gets no backlog
            self.write_soon()
        elif self._pulse.isActive():
            self._writing = self._writer.submit(self._write, work)

    def close(self) -> None:
        self._timer.stop()
        self._pulse.stop()
        self._writer.submit(self._write, None)
        self._writer.submit(self._lock.unlock).result()

    def orphans(self) -> list[Path]:
        """Return the work that crashes have left, newest first, and clear away the rest."""
        left: dict[Path, float] = {}
        for path in {each.with_suffix(SUFFIX) for each in self.path.parent.glob("[!.]*.*")}:
            if path != self.path and _has_lapsed(path):
                try:
                    left[path] = path.stat().st_mtime
                except FileNotFoundError:
                    forget(path)
        return sorted(left, key=left.__getitem__, reverse=True)

    def adopt(self, orphan: Path) -> None:
        """Make a recovered file this window's own, so that there is a copy at every moment."""
        self._writer.submit(self._take_lock)
        for suffix in (NOTE, JOURNAL, SUFFIX):
            self._writer.submit(orphan.with_suffix(suffix).replace, self.path.with_suffix(suffix))
        self._writer.submit(forget, orphan).result()

    def _take_lock(self) -> None:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self._lock.isLocked():
            self._lock.tryLock(0)

    def _write(self, work: Unsaved | None) -> None:
        try:
            if work:
                self._store(work)
            elif self._lock.isLocked() or self._kept:
                forget(self.path)
                self._journal = Journal(self.path.with_suffix(JOURNAL))
            self._kept, self._failing = work, False
        except Exception as problem:
            cause = str(problem) if isinstance(problem, OSError) else explain(problem)
            if not self._failing:  # it tries again at each pulse
                self.failed.emit(f"Autosave failed, so save your work yourself. {cause}")
            self._failing = True

    def _store(self, unsaved: Unsaved) -> None:
        self._take_lock()
        (work, fits, note), (kept_work, _, kept_note) = unsaved, self._kept or (None, None, None)
        if kept_note and kept_note.origin != note.origin:  # no copy is ever of another's file
            self.path.with_suffix(NOTE).unlink(missing_ok=True)
        if work != kept_work:
            self._write_most(work)
        if note != kept_note:
            with replacing(self.path.with_suffix(NOTE)) as stream:
                stream.write(json.dumps(asdict(note)).encode())
        self._kept = unsaved  # a journal that fails is no reason to write all that again
        self._journal.keep(fits)

    def _write_most(self, work: Work) -> None:
        """Unfinished work that is faulty, or too large, must not cost the rest its copy."""
        try:
            write_project(self.path, work.entries, unfinished=work.unfinished)
            self._partial = False
        except Exception as problem:
            if not work.unfinished:
                raise
            try:
                sound = tuple(filter(_can_be_stored, work.unfinished))
                write_project(self.path, work.entries, unfinished=sound)
            except (NndeskError, MemoryError):
                write_project(self.path, work.entries)
            if not self._partial:
                logging.getLogger("nndesk").error("Unfinished work was left out", exc_info=problem)
                self.failed.emit(PARTIAL)
            self._partial = True
