"""A study on a worker's thread, and what the window may read of it meanwhile."""

from collections.abc import Callable
from dataclasses import replace
from time import perf_counter

from nndesk.app.widgets.courtesy import TURN
from nndesk.core.analysis.study.findings import Ranking
from nndesk.core.analysis.study.fits import Fits
from nndesk.core.analysis.study.study import Progress, Study, Winner
from nndesk.core.workspace.orders import Order

REST = 4  # times as long as the last table took, before the next


class StudyRun:
    """The worker calls `work`. The GUI thread reads `ranking` and `progress`, and may end it."""

    def __init__(self, order: Order, fits: Fits, give_way: Callable[[], None]) -> None:
        """`fits` are those that are made already. The others join them."""
        self.order, self.fits, self._give_way = order, fits, give_way
        self.ranking: Ranking | None = None
        self.progress = Progress(0, None, "Starting")
        self.concluding = self.stopped = self._abandoned = False
        self._study: Study | None = None
        self._due, self._ranked = 0.0, 0

    def work(self) -> Winner:
        study = self._study = self.order.prepare()
        study.fits, study.workers.window_turns = self.fits, (TURN, self._give_way)
        if self._abandoned:
            study.abandon()
        elif self.stopped:
            study.cancel()
        study.run(self._look)
        self.concluding = True
        self._rank()
        findings = (winner := study.winner()).findings
        method = f"{findings.method} {self.order.grouping.sentence}".strip()
        findings = replace(findings, method=method)
        _ = findings.figures.lines
        return replace(winner, findings=findings)

    def _look(self) -> None:
        assert self._study is not None
        self.progress = self._study.progress
        if self._study.settled != self._ranked and perf_counter() > self._due:
            self._rank()
        self._give_way()

    def _rank(self) -> None:
        study, started = self._study, perf_counter()
        if study and study.settled and not self._abandoned:
            self._ranked, (standings, chosen) = study.settled, study.table()
            self.ranking = Ranking(study.judge.measure, tuple(standings), study.baseline, chosen)
            self._due = perf_counter() + REST * (perf_counter() - started)

    def stop(self) -> None:
        """Fit no more candidates, and conclude from those that are finished."""
        self.stopped = True
        if self._study and not self.concluding:
            self._study.cancel()

    def abandon(self) -> None:
        self._abandoned = True
        if self._study:
            self._study.abandon()
