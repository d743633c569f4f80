"""Training functions side by side: each in turn, from the same weights on the same split."""

import warnings
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import dataclass
from importlib import import_module
from math import inf, isnan
from typing import Any

from nndesk.core.analysis.progress import CURVE_OF
from nndesk.core.analysis.wording import number
from nndesk.core.base import compiled
from nndesk.core.base.errors import NndeskError
from nndesk.core.base.model import Model
from nndesk.core.base.parallel import one_blas_thread
from nndesk.core.base.params import Settings
from nndesk.core.data.values import Data, DataLike, as_data
from nndesk.core.network.delays import NO_STATES, States
from nndesk.core.network.network import Network
from nndesk.core.training.algorithm import ALGORITHMS, Stop
from nndesk.core.training.loop import Run
from nndesk.core.training.plan import Plan, objection_to, revised
from nndesk.core.training.record import Record

USUAL = ("trainlm", "trainscg", "trainrp", "trainbfg", "traingdx", "trainadam")
SHARED = ("epochs", "goal", "time", "max_fail")  # max_fail decides which samples train
FIGURES = ("epochs", "seconds", *CURVE_OF)  # of a lane's standing


def objections(model: Model) -> dict[str, str]:
    """Return each training function that has epochs, with why it cannot train `model`, if so."""
    iterative = (name for name in ALGORITHMS if not ALGORITHMS[name].designs)
    return {name: objection_to(model, "train_fcn", name) for name in iterative}


def usual_entrants(model: Model) -> list[str]:
    """Return the model's own training function and one of each family, or else all that suit."""
    suited = [name for name, objection in objections(model).items() if not objection]
    own = Plan.of(model.settings).algorithm.name
    if not set(suited) & set(USUAL):
        return suited
    return [name for name in suited if name in (*USUAL, own)]


@dataclass(eq=False)
class Lane:
    """One training function's part in a race."""

    run: Run | None = None  # while it trains
    result: Record | None = None
    problem: str = ""  # why it could not start

    @property
    def record(self) -> Record | None:
        """The run so far."""
        run = self.run
        return run.record() if run else self.result

    def standing(self) -> dict[str, Any]:
        """Return its line of the table. The errors are those of the epoch that is kept."""
        if (record := self.record) is None:
            return {"stop": self.problem}
        kept = record.best_epoch
        errors = {subset: float(record.curves[curve][kept]) for subset, curve in CURVE_OF.items()}
        return {
            "epochs": record.num_epochs,
            "seconds": float(record.time[-1]),
            **{subset: error for subset, error in errors.items() if not isnan(error)},
            "stop": record.stop,
        }


def records_of(lanes: dict[str, Lane]) -> dict[str, Record]:
    """Return those of the lanes that have started."""
    return {name: record for name, lane in lanes.items() if (record := lane.record)}


def figure_text(standing: dict[str, Any], figure: str) -> str:
    value = standing.get(figure)
    return f"{value:,}" if isinstance(value, int) else number(value)


class Race:
    """One thread calls `run`. Others may read the lanes, and call `interrupt`, at any time."""

    def __init__(
        self,
        model: Model,
        p: Data,
        t: Data | None,
        algorithms: Iterable[str] | str | None,
        settings: Settings,
        initial: States = NO_STATES,
    ) -> None:
        """A setting of some algorithms, such as `lr`, goes to those that have it."""
        if isinstance(algorithms, str):
            algorithms = algorithms.replace(",", " ").split()
        names = usual_entrants(model) if algorithms is None else list(algorithms)
        if not names:
            raise NndeskError("Choose at least one training function to compare.")
        self.model, self._p, self._t, self._initial = model, p, t, initial
        self.interrupted = False
        self._plans = {plan.algorithm.name: plan for plan in _plans(model, names, settings)}
        self.lanes = {name: Lane() for name in self._plans}

    @property
    def records(self) -> dict[str, Record]:
        return records_of(self.lanes)

    def run(self, turn: float = inf, between: Callable[[], None] = lambda: None) -> None:
        """Train with each in turn. Before every `turn` seconds, call `between` off the clock."""
        import_module("scipy.linalg.lapack")  # here, or the first solver would be timed loading it
        for name, lane in self.lanes.items():
            if self.interrupted:
                return
            try:
                self._train(lane, self._plans[name], turn, between)
            except NndeskError as problem:
                lane.problem = str(problem)
            finally:
                lane.run = None
        if not self.interrupted and not self.records:
            raise NndeskError(next(iter(self.lanes.values())).problem)

    def _train(self, lane: Lane, plan: Plan, turn: float, between: Callable[[], None]) -> None:
        def start() -> Run:
            return Run(self.model, self._p, self._t, plan, self._initial)

        algorithm = plan.algorithm
        if algorithm.designs:
            raise NndeskError(f"{algorithm.name} designs a network, and has no epochs to compare.")
        has_loops = algorithm.uses_rule or algorithm.by_sample
        with one_blas_thread(), compiled.at_once() if has_loops else nullcontext():
            if has_loops:
                start().advance(1, seconds=0)
            run = lane.run = start()
            while not run.stop:
                between()
                if self.interrupted:
                    run.interrupt()
                run.advance(seconds=turn)
        lane.result = run.record()

    def interrupt(self) -> None:
        """End the present run where it is, and start no other."""
        self.interrupted = True
        for lane in self.lanes.values():
            if run := lane.run:
                run.interrupt()


def _plans(model: Model, names: list[str], settings: Settings) -> list[Plan]:
    entrants = [ALGORITHMS[name] for name in names]
    private = {name for entrant in entrants for name in entrant.params()} & set(settings)
    common = {name: value for name, value in settings.items() if name not in private}
    base = revised(model.settings, common)
    stops = Plan.of(base).stops.values()
    common |= {name: stops[name] for name in SHARED}
    plans = []
    for entrant in entrants:
        own = revised(base, {"train_fcn": entrant.name})
        known = Plan.of(own).params()
        given = {name: value for name, value in {**settings, **common}.items() if name in known}
        plans.append(Plan.of(revised(own, given | {"train_fcn": entrant.name})))
    return plans


def compare(
    net: Network,
    p: DataLike,
    t: DataLike | None = None,
    algorithms: Iterable[str] | str | None = None,
    **settings: Any,
) -> dict[str, Record]:
    """Train `net` with each of `algorithms`, and return their records by name.

    All start from its weights, and share its split and its limits. `settings` are those of
    `train`; one such as `lr` goes to the algorithms that have it. An algorithm that cannot train
    the network is left out, with a warning.

    >>> p, t = nn.parse("[0 0 1 1; 0 1 0 1]"), nn.parse("[0 1 1 0]")
    >>> records = nn.compare(nn.newff(p, t), p, t, ["trainlm", "traingd"], goal=0.01)
    >>> records["trainlm"].num_epochs < records["traingd"].num_epochs
    True
    """
    if not isinstance(net, Network):
        raise NndeskError(f"The first argument must be a network, not {type(net).__name__}.")
    targets = None if t is None else as_data(t, "Targets")
    race = Race(net, as_data(p, "Inputs"), targets, algorithms, settings)
    race.run()
    for name, lane in race.lanes.items():
        if lane.result is None:
            warnings.warn(f"{name} is left out: {lane.problem}", stacklevel=2)
        elif lane.result.stop == Stop.DIVERGED:
            warnings.warn(f"{name}: {lane.result.summary}", stacklevel=2)
    return race.records
