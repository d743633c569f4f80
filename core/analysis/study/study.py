"""A sweep under cross-validation: fit, compare, choose, and estimate without the choice's help."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nndesk.core.analysis.study.candidates import Candidate
from nndesk.core.analysis.study.cautions import on_kept_weights, on_repeats
from nndesk.core.analysis.study.findings import Findings, Standing, error_text
from nndesk.core.analysis.study.fits import Fits, Fitted, Job, Trained
from nndesk.core.analysis.study.folds import Evidence, Validation, lay_out
from nndesk.core.analysis.study.trials import Baseline, Judge, Option, Trial, kept_restart
from nndesk.core.analysis.study.workers import Workers
from nndesk.core.base import limits
from nndesk.core.base.arrays import Indices, Matrix
from nndesk.core.base.errors import NndeskError, count
from nndesk.core.base.model import Model
from nndesk.core.base.params import param
from nndesk.core.base.storable import storable
from nndesk.core.data.values import Data
from nndesk.core.models.origin import Call
from nndesk.core.network.recalling import reads_series
from nndesk.core.training.checks import fitted_pair
from nndesk.core.training.plan import Methods
from nndesk.core.training.record import Record

LISTED_FOLDS = 50
UNSTEADY = 1.25  # times the chosen line's error plus its standard error


@dataclass(frozen=True, kw_only=True)
class Design(Validation):
    restarts: int = param(
        3,
        "Restarts",
        "Each candidate starts from this many seeds. Held-out rows never pick among them.",
        at_least=1,
        at_most=1000,
    )
    workers: int = param(
        0,
        "Workers",
        "0 takes all cores. Results do not depend on it.",
        at_least=0,
        at_most=1024,
        rare=True,
    )
    scheduler: str = param("", "Dask scheduler", "Its address, to run on a cluster.", rare=True)


class Progress(NamedTuple):
    share: float
    seconds_left: float | None
    text: str


@storable("winner")
@dataclass(frozen=True, eq=False)
class Winner:
    """The chosen network, with what a workspace keeps of it."""

    findings: Findings
    origin: Call
    record: Record | None  # None for an average, which no single run made


class Study:
    """One thread calls `run` and then `winner`. Others may read it, and `cancel`, at any time."""

    rule = "The smallest network within one standard error of the best was chosen."

    def __init__(
        self,
        candidates: Sequence[Candidate],
        p: Data,
        t: Data,
        design: Design,
        groups: Indices | None = None,
    ) -> None:
        self.p, self.t, self.design = p, t, design
        self.first = _built(candidates[0], p, t)
        self.layout = lay_out(design, t, groups, reads_series(self.first))
        balanced = Methods.pick(self.first.settings).weights_by_class == "balanced"
        self._cautions = [*on_kept_weights(candidates[0].kind, self.first)]
        if groups is None and not t.is_sequence and design.scheme != "time":
            self._cautions += on_repeats(p)
        self.judge = Judge(t, self.layout, balanced)
        self.workers = Workers(p, t, design.workers, design.scheduler)
        self.trials = [self._trial(candidate) for candidate in candidates]
        self.cancelled = False
        self.fits: Fits = {}  # those that it holds before `run` are not made again
        self.seconds_saved = 0.0  # by those
        self._standings: dict[Trial, Standing] = {}
        if (fits := sum(trial.needed for trial in self.trials)) > limits.FITS:
            raise NndeskError(f"That makes {fits:,} fits; the limit is {limits.FITS:,}.")

    def restarts(self, candidate: Candidate) -> int:
        return self.design.restarts if candidate.is_random else 1

    def _trial(self, candidate: Candidate) -> Trial:
        outer = self.layout.outer
        return Trial(candidate, outer * self.restarts(candidate) + len(self.layout.folds) - outer)

    @property
    def plan(self) -> str:
        """The work ahead, in words."""
        fits = count(sum(trial.needed for trial in self.trials), "fit")
        inner = len(self.trials) * (len(self.layout.folds) - self.layout.outer)
        return (
            f"{fits}: {count(len(self.trials), 'candidate')} in {self.layout.description}. "
            f"{inner:,} of them keep the estimate apart from the choice."
        )

    # Fitting

    def run(self, between: Callable[[], object] = lambda: None) -> None:
        """Fit every candidate in turn, calling `between` after each fit."""
        self._fit(self.trials, sum(trial.needed for trial in self.trials), between)

    def cancel(self) -> None:
        """Stop fitting. The candidates that are finished stay, and `winner` chooses among them."""
        self.cancelled = True
        self.workers.halt()

    def abandon(self) -> None:
        """End all fitting, that of `winner` too."""
        self.workers.dismissed = True
        self.cancel()

    def _fit(self, trials: Iterable[Trial], expected: int, between: Callable[[], object]) -> None:
        places: dict[Job, tuple[Trial, int, str]] = {}

        def settle(trial: Trial, fold: int, restart: int, fitted: Fitted) -> None:
            trial.add(fold, restart, fitted)
            if trial.problem or trial.is_complete:
                self._standings = {**self._standings, trial: self._standing(trial)}
            between()

        def jobs() -> Iterator[Job]:
            for trial in trials:
                for k, fold in enumerate(self.layout.folds):
                    for restart in range(
                        self.restarts(trial.candidate) if k < self.layout.outer else 1
                    ):
                        key = f"{trial.candidate.varied} {restart} {k}"
                        if earlier := self.fits.get(key):
                            self.seconds_saved += earlier.seconds / self.workers.count
                            settle(trial, k, restart, earlier)
                        elif self.cancelled:
                            return
                        elif not trial.problem:
                            places[job := Job(trial.candidate, restart, fold)] = trial, k, key
                            yield job

        for job, fitted in self.workers.results(jobs(), expected):
            trial, fold, key = places.pop(job)
            self.fits[key] = fitted
            settle(trial, fold, job.restart, fitted)

    @property
    def progress(self) -> Progress:
        total = sum(trial.needed for trial in self.trials)
        done = sum(trial.needed if trial.problem else trial.done for trial in self.trials)
        recent = list(self.workers.recent)
        left = float(np.mean(recent)) * (total - done) / self.workers.count if recent[2:] else None
        return Progress(done / total, left, f"{done:,} of {count(total, 'fit')}")

    # Comparing

    @property
    def settled(self) -> int:
        """How many candidates are finished or have failed."""
        return len(self._standings)

    @property
    def finished(self) -> list[Trial]:
        return [trial for trial in self.trials if trial in self._standings and not trial.problem]

    def options(self, evidence: Sequence[Evidence]) -> list[Option]:
        """Return what there is to choose from, on this evidence."""
        return [*self.finished]

    def choose(self, evidence: Sequence[Evidence]) -> Option:
        scores = {option: self.judge.of(option, evidence) for option in self.options(evidence)}
        best = min(scores.values())
        close = (option for option, score in scores.items() if score.loss <= sum(best))
        return min(close, key=lambda option: (option.weights, scores[option].loss))

    def table(self) -> tuple[list[Standing], int | None]:
        """Return the lines so far, and the place of the one that is recommended."""
        known, evidence = self._standings, self.layout.evidence
        lines: list[Standing] = [known[trial] for trial in self.trials if trial in known]
        if not self.finished:
            return lines, None
        extra = (option for option in self.options(evidence) if not isinstance(option, Trial))
        lines += map(self._standing, extra)
        chosen = self.choose(evidence).label
        return lines, next((k for k, line in enumerate(lines) if line.label == chosen), None)

    @cached_property
    def baseline(self) -> Standing:
        rivals = [self.first]
        if reads_series(self.first):  # in a sweep of delays, it may see as far back as the last
            with suppress(NndeskError):
                rivals.append(_built(self.trials[-1].candidate, self.p, self.t))
        features = max((_features(each, self.p, self.t) for each in rivals), key=len)
        return self._standing(Baseline(features, self.judge))

    def _standing(self, option: Option) -> Standing:
        judge, evidence, restarts, varied = self.judge, self.layout.evidence, [], {}
        if isinstance(option, Trial):
            varied = dict(option.candidate.varied)
            if option.problem:
                return Standing(option.label, varied=varied, problem=option.problem)
            for restart in range(self.restarts(option.candidate)):
                alone = [option.outputs(piece.fold, restart) for piece in evidence]
                restarts.append(judge.shown(judge.score(alone, evidence)).loss)
        outputs = [option.outputs(piece.fold) for piece in evidence]
        pieces = zip(outputs, evidence, strict=True) if len(evidence) <= LISTED_FOLDS else ()
        folds = (judge.shown(judge.score([y], [piece])).loss for y, piece in pieces)
        error = judge.shown(judge.score(outputs, evidence))
        return Standing(option.label, option.weights, *error, tuple(folds), tuple(restarts), varied)

    # Concluding

    def winner(self) -> Winner:
        """Train the chosen candidate on all rows, and estimate its error."""
        standings, place = self.table()
        if place is None:
            problems = (standing.problem for standing in standings)
            raise NndeskError(
                next(problems, "The study was stopped before any candidate was done.")
            )
        origin, model, record, others = self._final(self.choose(self.layout.evidence))
        predicted, choices = np.full(self.t.shape, np.nan), []
        for folds, evidence in self.layout.choices:
            choices.append((option := self.choose(evidence)).label)
            for fold in folds:
                predicted[:, self.layout.folds[fold].held] = option.outputs(fold)
        findings = Findings(
            self.method,
            self.judge.measure,
            tuple(standings),
            self.baseline,
            place,
            *fitted_pair(model, self.p, self.t),  # type: ignore[arg-type]
            judged=np.flatnonzero(~np.isnan(predicted[0])),
            predicted=predicted,
            choices=tuple(choices),
            model=model,
            restarts=others,
            remarks=(*self._remarks(standings, place, predicted), *self._cautions),
        )
        return Winner(findings, origin, record)

    def _final(self, option: Option) -> tuple[Call, Model, Record | None, tuple[Model, ...]]:
        assert isinstance(option, Trial)
        restarts = range(self.restarts(option.candidate))
        fits = self._on_all_rows([Job(option.candidate, restart, None) for restart in restarts])
        kept = fits[kept_restart({k: fitted.own_error for k, (fitted, _) in enumerate(fits)})][1]
        return self._origin(kept), kept.model, kept.record, tuple(each.model for _, each in fits)

    def _origin(self, trained: Trained) -> Call:
        return replace(trained.origin, arguments=(*trained.origin.arguments, self.p, self.t))

    def _on_all_rows(self, jobs: list[Job]) -> list[tuple[Fitted, Trained]]:
        found = dict(self.workers.results(jobs, len(jobs)))
        if len(found) < len(jobs):
            raise NndeskError("The study was stopped while it trained the chosen network.")
        fits = [(found[job], trained) for job in jobs if (trained := found[job].trained)]
        if not fits:
            raise NndeskError(found[jobs[0]].problem)
        return fits

    @property
    def method(self) -> str:
        layout, trials = self.layout, self.finished
        ways = {trial.candidate.keywords.get("train_fcn") for trial in trials}
        way = f", trained by {ways.pop()}," if len(ways) == 1 and None not in ways else ""
        went = (
            f"{count(len(trials), 'candidate')}{way} went through {layout.description}, with any "
            f"scaling fitted anew in each fold{self._on_restarts}."
        )
        if len(trials) == 1:
            return went
        blocks = f"of {len(layout.choices)} blocks of folds"
        each = "fold" if len(layout.choices) == layout.outer else blocks
        again = f"For the estimate, that choice was made again for each {each}"
        return f"{went} {self.rule} {again}, without its own rows."

    @property
    def _on_restarts(self) -> str:
        several = [trial for trial in self.finished if self.restarts(trial.candidate) > 1]
        ways = {trial.fits[k][0].validated for trial in several for k in range(self.layout.outer)}
        by = "validation error" if True in ways else "training error"
        by += " (by training error where no rows validated)" * (len(ways) > 1)
        return f", keeping the best of {self.design.restarts} restarts by {by}" * bool(several)

    def _remarks(
        self, standings: Sequence[Standing], place: int, predicted: Matrix
    ) -> Iterator[str]:
        if self.cancelled and (left := len(self.trials) - len(self._standings)):
            yield f"It was stopped with {count(left, 'candidate')} unfinished."
        chosen, baseline = standings[place], self.baseline
        judge, evidence = self.judge, self.layout.evidence
        expected = judge.shown(
            judge.score([predicted[:, each.rows] for each in evidence], evidence)
        )
        reach = chosen.error + chosen.standard_error
        if expected.loss > UNSTEADY * reach:
            told = f"{judge.measure} {error_text(expected.loss, judge.measure)}"
            yield (
                f"The estimate ({told}) is well above the chosen candidate's error, since other "
                "rows lead to other choices."
            )
        if baseline.error <= max(reach, expected.loss):
            yield f"The {baseline.label} does about as well, or better."
        failed = [standing for standing in standings if standing.problem]
        if failed:
            yield f"{len(failed):,} failed, first {failed[0].label}: {failed[0].problem}"


def _built(candidate: Candidate, p: Data, t: Data) -> Model:
    model = candidate.made(p, t, 0).result
    assert model is not None
    if not model.takes_targets:
        raise NndeskError(
            f"A study needs a model that learns from targets, and {model.kind} does not."
        )
    return model


def _features(model: Model, p: Data, t: Data) -> Matrix:
    """Return what a linear rival gets to see: for a series, the same past as the network."""
    p = fitted_pair(model, p, t)[0]
    if not reads_series(model):
        return p.values
    graph, parts = model.graph, []
    for each, rows in zip(graph.inputs, graph.input_rows, strict=True):
        for delay in range(each.echoes is not None, max(graph.input_depth, graph.warm_up) + 1):
            parts.append(np.where(p.steps >= delay, np.roll(p.values[rows], delay, axis=1), np.nan))
    return np.vstack(parts)
