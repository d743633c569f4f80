"""Find best: as many networks as a time budget allows, and averages of the best of them.

The order of the networks is fixed beforehand, so the clock decides only how far it gets.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from threading import Timer
from time import perf_counter

import numpy as np

from nndesk.core.analysis.study.candidates import Candidate
from nndesk.core.analysis.study.fits import Job
from nndesk.core.analysis.study.folds import Evidence
from nndesk.core.analysis.study.study import Design, Progress, Study
from nndesk.core.analysis.study.trials import Average, Option, Trial
from nndesk.core.base.arrays import Indices
from nndesk.core.base.errors import count
from nndesk.core.base.model import Model
from nndesk.core.base.params import param
from nndesk.core.data.scaling import Processing
from nndesk.core.data.values import Data
from nndesk.core.models.origin import Call
from nndesk.core.network.averaging import average, why_no_average
from nndesk.core.training.record import Record

PILOTS = ((), (2,), (6, 4))
SHAPES = ((8, 6), (10, 8, 6), (12, 8), (5,), (20,), (3,), (4, 3))
LARGE_SHAPES, LARGE_ROWS = ((24, 12),), 3_000
AVERAGES = (3, 6, 12, 20)
MOST_NETWORKS = 80  # of each transform; more would not improve an average of 20
FEWEST_NETWORKS, ROWS_EACH = 8, 3  # on few rows, regularised networks all end alike
EPOCHS = 100
BAYESIAN_WEIGHTS = 700  # past this, an epoch of trainbr costs more than it gives
HOLD_OUT_FROM = 20_000  # rows


@dataclass(frozen=True, kw_only=True)
class Budget(Design):
    seconds: float = param(60.0, "Seconds", "How long to search, about.", above=0, at_most=604_800)


class Search(Study):
    rule = "Of these and the averages of the best ones, that with the lowest error was chosen."

    def __init__(
        self, base: Candidate, p: Data, t: Data, design: Budget, groups: Indices | None = None
    ) -> None:
        """`base` is a type with hidden layers; its other keywords stay."""
        self._base, self._seconds, self._started = base, design.seconds, perf_counter()
        self._sizes = p.rows, t.rows
        self._each = min(max(t.samples // ROWS_EACH, FEWEST_NETWORKS), MOST_NETWORKS)
        skewed = Processing.fit(["deskew"], p.values).stages and "deskew" not in base.keywords
        self._transforms: list[bool | None] = [False, True] if skewed else [None]
        if skewed:
            self.rule = (
                "The first few settled whether to compress skewed inputs. Of those made that way, "
                "and the averages of the best of them, that with the lowest error was chosen."
            )
        pilots = [self._network(h, each, 0) for h in PILOTS for each in self._transforms]
        quick = design.scheme == "auto" and t.samples >= HOLD_OUT_FROM and not t.is_sequence
        scheme = "holdout" if quick else design.scheme
        super().__init__(pilots, p, t, replace(design, restarts=1, scheme=scheme), groups)
        self._pilots, self._most = list(self.trials), self._each * len(self._transforms)

    def _network(self, hidden: tuple[int, ...], deskew: bool | None, seed: int) -> Candidate:
        varied = {"hidden": hidden, **({} if deskew is None else {"deskew": deskew})}
        seed += int(self._base.keywords.get("seed", 0))
        if self._weights(hidden) <= BAYESIAN_WEIGHTS:
            training = {"train_fcn": "trainbr", "perform_fcn": "mse", "epochs": EPOCHS}
        else:
            training = {"train_fcn": "trainscg", "max_fail": 30}
        keywords = {"scaling": "mapstd", **training, **self._base.keywords, **varied, "seed": seed}
        return Candidate(self._base.kind, keywords, {**varied, "seed": seed})

    def _weights(self, hidden: tuple[int, ...]) -> int:
        inputs, outputs = self._sizes
        return sum((before + 1) * size for before, size in pairwise([inputs, *hidden, outputs]))

    @property
    def plan(self) -> str:
        fits = count(len(self.layout.folds), "fit")
        return f"Up to {self._most} networks in {self.layout.description}, at {fits} each."

    def run(self, between: Callable[[], object] = lambda: None) -> None:
        def keep_time() -> None:
            if self.finished and not self._seconds_left():
                self.workers.halt()

        def watched() -> None:
            keep_time()
            between()

        self._started = perf_counter()
        alarm = Timer(self._seconds, keep_time)  # in case one fit takes all the time
        alarm.start()
        try:
            self._fit(self._pilots, len(self.layout.folds) * self._each, watched)
            if self.finished and self._seconds_left():
                self._fit(self._further(), len(self.layout.folds) * self._each, watched)
        finally:
            alarm.cancel()

    def _further(self) -> Iterator[Trial]:
        views = [self.layout.evidence, *(choice.evidence for choice in self.layout.choices)]
        favoured = set(map(self._transform, views))
        wished = [each for each in self._transforms if each in favoured]
        most = max(self.t.values.size, 2 * self._weights(PILOTS[-1]))
        shapes = [*SHAPES, *LARGE_SHAPES * (self.t.samples >= LARGE_ROWS)]
        fewest = min(most // 12, self._weights(SHAPES[0]))  # the pilots stand for smaller ones
        shapes = [hidden for hidden in shapes if fewest <= self._weights(hidden) <= most]
        further = self._each - len(PILOTS)  # whatever other folds wish, so that they have no say
        self._most = len(self._pilots) + further * len(wished)
        for number in range(further):
            for deskew in wished:
                trial = self._trial(self._network(shapes[number % len(shapes)], deskew, number + 1))
                self.trials = [*self.trials, trial]
                yield trial

    @property
    def _spent(self) -> float:
        return perf_counter() - self._started + self.seconds_saved

    def _seconds_left(self) -> float:
        """What is left for searching, after the time that the chosen networks will need."""
        recent, members = list(self.workers.recent) or [0], min(len(self.trials), AVERAGES[-1])
        final = 1.6 * float(np.mean(recent)) * members / self.workers.count
        return max(self._seconds - self._spent - final, 0)

    @property
    def progress(self) -> Progress:
        spent = self._spent
        share = min(max(spent / self._seconds, len(self.finished) / self._most), 1)
        return Progress(share, spent / share - spent, count(len(self.finished), "network"))

    def _transform(self, evidence: Sequence[Evidence]) -> bool | None:
        """Return whether skewed inputs do better compressed, by each side's best two pilots."""
        losses = {}
        for deskew in self._transforms:
            own = [each for each in self._family(deskew) if each in self._pilots]
            ranked = self._ranked(own, evidence)[:2]
            losses[deskew] = self.judge.of(Average(ranked), evidence).loss if own else np.inf
        return min(losses, key=losses.__getitem__)

    def _family(self, deskew: bool | None) -> list[Trial]:
        return [each for each in self.finished if each.candidate.varied.get("deskew") == deskew]

    def _ranked(self, trials: list[Trial], evidence: Sequence[Evidence]) -> tuple[Trial, ...]:
        return tuple(sorted(trials, key=lambda trial: self.judge.of(trial, evidence).loss))

    def options(self, evidence: Sequence[Evidence]) -> list[Option]:
        """The members of an average share their scaling, so the transform is chosen first."""
        ranked = self._ranked(self._family(self._transform(evidence)), evidence)
        sizes = () if why_no_average(self.first) else {min(size, len(ranked)) for size in AVERAGES}
        return [*ranked, *(Average(ranked[:size]) for size in sorted(sizes) if size > 1)]

    def choose(self, evidence: Sequence[Evidence]) -> Option:
        options = self.options(evidence)
        return min(options, key=lambda each: (self.judge.of(each, evidence).loss, each.weights))

    def _final(self, option: Option) -> tuple[Call, Model, Record | None, tuple[Model, ...]]:
        if not isinstance(option, Average):
            return super()._final(option)
        jobs = [Job(member.candidate, 0, None) for member in option.members]
        members = [trained for _, trained in self._on_all_rows(jobs)]
        models = tuple(member.model for member in members)
        starts = (replace(self._origin(member), result=None) for member in members)
        calls = (Call("train", (start, self.p, self.t)) for start in starts)
        model = average(models)
        return Call("average", (tuple(calls),), result=model), model, None, models
