"""Running a study's fits on all cores, or on a Dask cluster."""

import atexit
import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager, suppress
from dataclasses import fields
from functools import cache
from itertools import chain, islice, takewhile
from pathlib import Path
from shutil import rmtree
from tempfile import TemporaryDirectory
from threading import Thread
from time import sleep

import numpy as np

from nndesk.core.analysis.study.fits import LONG_TURNS, Fitted, Job, Turns, fit
from nndesk.core.base.errors import NndeskError
from nndesk.core.base.parallel import CORES
from nndesk.core.data.values import Data

WORTH_PROCESSES = 0.5  # seconds of work, which is about what starting them takes
BATCH = 0.02  # seconds: quicker fits travel together
QUEUED = 3  # batches for each worker, so that none waits for this thread
LARGE = 1_000_000  # numbers; more go to the workers through a file
CONNECTING, IDLE = 10, 120  # seconds
Done = tuple[Job, Fitted | None]

_folders: set[Path] = set()  # of the studies that this worker has served


class _Parcel:
    """Data on its way to other processes.

    Sending large values with each batch would copy them while the window's thread has to wait.
    """

    def __init__(self, data: Data, path: Path | None) -> None:
        self._parts = {field.name: getattr(data, field.name) for field in fields(data)}
        if path and data.values.size > LARGE:
            with suppress(OSError):  # with no room there, they travel after all
                np.save(path, data.values)
                self._parts["values"] = path

    def opened(self) -> Data:
        if isinstance(values := self._parts["values"], Path):
            (values := np.load(values)).flags.writeable = False
        return Data(**self._parts | {"values": values})


class Workers:
    """One thread calls `results`. Any may call `halt`, which ends that call's fits."""

    def __init__(self, p: Data, t: Data, count: int = 0, scheduler: str = "") -> None:
        self._p, self._t, self._scheduler = p, t, scheduler
        self.count = count or CORES
        self.recent = deque[float](maxlen=20)  # how many seconds the last fits took
        self.window_turns: Turns | None = None  # if a window shares this process
        self.dismissed = False  # for good, where `halt` ends one call
        self._halted, self._sign = False, Path()

    def halt(self) -> None:
        self._halted = True
        if self._sign.name:
            with suppress(OSError):  # the call has just ended
                self._sign.touch()

    def results(self, jobs: Iterable[Job], expected: int) -> Iterator[tuple[Job, Fitted]]:
        """Yield each of about `expected` jobs with its result, as they finish."""
        with TemporaryDirectory(prefix="nndesk-", ignore_cleanup_errors=True) as folder:
            self._halted, self._sign = False, Path(folder, "stop")
            try:
                for job, fitted in self._run(takewhile(self._goes_on, jobs), expected):
                    if fitted is not None:
                        self.recent.append(fitted.seconds)
                        yield job, fitted
            finally:
                self.halt()

    def _goes_on(self, job: Job) -> bool:
        return not (self._halted or self.dismissed)

    def _run(self, jobs: Iterator[Job], expected: int) -> Iterator[Done]:
        for done, job in enumerate(jobs):
            spent = sum(self.recent) - max(self.recent, default=0)  # the first one loads libraries
            ahead = spent / max(len(self.recent) - 1, 1) * (expected - done)
            slow = max(ahead, 2 * max(self.recent, default=0)) > WORTH_PROCESSES
            if self._scheduler or (self.count > 1 and slow):
                yield from self._shared(chain([job], jobs))
                return
            yield job, fit(job, self._p, self._t, self._sign, self.window_turns or LONG_TURNS)

    def _shared(self, jobs: Iterator[Job]) -> Iterator[Done]:
        """This thread is one of the workers, and hides the others' start; but not in a window."""
        helps = not (self._scheduler or self.window_turns)
        sent: dict[Future[list[Fitted | None]], list[Job]] = {}
        parcels = [
            _Parcel(data, None if self._scheduler else self._sign.with_name(f"{name}.npy"))
            for name, data in [("p", self._p), ("t", self._t)]
        ]
        with self._cluster() if self._scheduler else self._processes(self.count - helps) as others:
            while (batch := self._batch(jobs)) or sent:
                full = len(sent) >= QUEUED * (self.count - helps)
                if full and helps:
                    yield from zip(batch, _fits(batch, self._p, self._t, self._sign), strict=True)
                elif batch:
                    sent[others.submit(_sent_fits, batch, parcels, self._sign)] = batch
                idle = not batch or (full and not helps)
                for future in wait(sent, None if idle else 0, FIRST_COMPLETED).done:
                    yield from zip(sent.pop(future), future.result(), strict=True)

    def _batch(self, jobs: Iterator[Job]) -> list[Job]:
        return list(islice(jobs, int(BATCH / (self.recent or [BATCH])[-1]) + 1))

    @staticmethod
    @contextmanager
    def _processes(count: int) -> Iterator[Executor]:
        try:
            yield _pool(count)
        except BrokenExecutor:
            _pool.cache_clear()
            raise NndeskError(
                "A worker was ended, perhaps for want of memory. Use fewer."
            ) from None

    @contextmanager
    def _cluster(self) -> Iterator[Executor]:
        try:
            from distributed import Client

            client = Client(self._scheduler, timeout=CONNECTING, set_as_default=False)
        except ImportError:
            raise NndeskError('A cluster needs Dask: pip install "dask[distributed]".') from None
        except (OSError, ValueError) as problem:
            raise NndeskError(f"No Dask scheduler answers at {self._scheduler}.") from problem
        with client:
            self.count = max(sum(client.nthreads().values()), 1)
            yield client.get_executor(pure=False)


@cache
def _pool(count: int) -> Executor:
    """joblib's processes, which unlike Python's own need no guard in the user's script."""
    from joblib.externals.loky import ProcessPoolExecutor

    pool: Executor = ProcessPoolExecutor(
        count,
        timeout=IDLE,
        initializer=_end_with_parent,
        initargs=(os.getpid(),),
        env={"OPENBLAS_NUM_THREADS": "1"},
    )
    atexit.register(pool.shutdown)
    return pool


def _end_with_parent(parent: int) -> None:
    """On POSIX, a worker whose parent was killed or has crashed gets another, and would stay."""

    def watch() -> None:
        while os.getppid() == parent:
            sleep(1)
        for folder in list(_folders):
            rmtree(folder, ignore_errors=True)
        os._exit(1)

    if os.name == "posix":
        Thread(target=watch, daemon=True).start()


def _sent_fits(batch: list[Job], parcels: list[_Parcel], sign: Path) -> list[Fitted | None]:
    _folders.add(sign.parent)
    p, t = (parcel.opened() for parcel in parcels)
    return _fits(batch, p, t, sign)


def _fits(batch: list[Job], p: Data, t: Data, sign: Path) -> list[Fitted | None]:
    return [fit(job, p, t, sign) for job in batch]
