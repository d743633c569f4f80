"""One fit of a study: all that a worker does."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import inf
from pathlib import Path
from time import perf_counter

import numpy as np

from nndesk.core.analysis.study.candidates import Candidate
from nndesk.core.analysis.study.folds import Fold, taken
from nndesk.core.base.arrays import Matrix
from nndesk.core.base.errors import NndeskError
from nndesk.core.base.model import Model
from nndesk.core.base.parallel import one_core
from nndesk.core.data.values import Data
from nndesk.core.models.origin import Call
from nndesk.core.network.echo import warm_up_of
from nndesk.core.network.recalling import reads_series
from nndesk.core.training.calls import respond
from nndesk.core.training.checks import fitted_pair
from nndesk.core.training.loop import Run
from nndesk.core.training.plan import Plan
from nndesk.core.training.record import Record

Turns = tuple[float, Callable[[], object]]  # seconds between looks at the stop sign, and a pause
LONG_TURNS: Turns = 0.05, lambda: None


@dataclass(frozen=True, eq=False)
class Job:
    candidate: Candidate
    restart: int
    fold: Fold | None  # None: it trains on all rows, and the model is wanted


@dataclass(frozen=True, eq=False)
class Trained:
    origin: Call  # with the model as it started; without the inputs and targets, which may be large
    model: Model
    record: Record


@dataclass(frozen=True, eq=False)
class Fitted:
    seconds: float
    own_error: float = inf  # on its validation rows; without any, on those that it trained on
    weights: int = 0
    outputs: Matrix | None = None  # for the rows held out
    trained: Trained | None = None
    problem: str = ""
    validated: bool = False


Fits = dict[str, Fitted]  # those of a study so far, by candidate, restart and fold


def fit(job: Job, p: Data, t: Data, stop_sign: Path, turns: Turns = LONG_TURNS) -> Fitted | None:
    """Build, scale and train on the fold's own rows. Give up once the file `stop_sign` exists."""
    started, fold, (turn, between) = perf_counter(), job.fold, turns
    own = (p, t) if fold is None else (taken(p, rows := fold.train), taken(t, rows))
    try:
        with one_core():
            if stop_sign.exists():
                return None
            origin = job.candidate.made(*own, job.restart)
            assert origin.result is not None
            run = Run(origin.result, *own, Plan.of(origin.result.settings))
            while not run.stop:
                if stop_sign.exists():
                    return None
                run.advance(seconds=turn)
                between()
            outputs = None if fold is None else _held_outputs(run.model, p, t, fold)
    except NndeskError as problem:
        return Fitted(perf_counter() - started, problem=str(problem))
    record = run.record()
    validated = len(record.split.validation) > 0
    curve = record.vperf if validated else record.perf
    origin = replace(origin, arguments=origin.arguments[:-2])
    trained = Trained(origin, run.model, record) if fold is None else None
    error, size = float(curve[record.best_epoch]), len(run.model.weights)
    return Fitted(perf_counter() - started, error, size, outputs, trained, validated=validated)


def _held_outputs(model: Model, p: Data, t: Data, fold: Fold) -> Matrix:
    if reads_series(model):  # it runs up to the rows, as it would in use
        outputs = respond(model, fitted_pair(model, p, t)[0]).outputs.values[:, fold.held]
    else:
        outputs = respond(model, taken(p, fold.held)).outputs.values
    asked = p.steps[fold.held] >= warm_up_of(model)
    if (~np.isfinite(outputs) & asked).any():
        raise NndeskError("It gives no finite output for some of the rows held out.")
    return np.where(asked, outputs, np.nan)
