"""Which inputs matter: by permutation, and by the formulas of Garson and Olden."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from nndesk.core.analysis.factors import input_columns
from nndesk.core.analysis.outcomes import Outcome
from nndesk.core.analysis.scene import Scene
from nndesk.core.analysis.weight_importance import garson, olden
from nndesk.core.analysis.wording import aligned_lines, number, with_spread
from nndesk.core.base.arrays import Indices, Matrix, Vector
from nndesk.core.base.errors import NndeskError, count, suggestion
from nndesk.core.base.model import Model
from nndesk.core.base.params import Declared, param
from nndesk.core.base.variables import place_of
from nndesk.core.data.classes import UNKNOWN
from nndesk.core.data.values import Data

MOST_WORK, FEWEST_SAMPLES, MOST_SAMPLES = 1e10, 200, 10_000
FEWEST_HELD_OUT = 10  # shuffling fewer says more of those samples than of the model
BATCH_CELLS = 2**20
UNSTABLE = "Its sign is unstable."
Between = Callable[[], object]  # is called often, and may raise to cancel


class Method(NamedTuple):
    title: str
    formula: str


METHODS = {
    "permutation": Method("Permutation", "The rise in the error when one input is shuffled."),
    "olden": Method("Olden", "The sum of w × v over the hidden neurons, on scaled inputs."),
    "garson": Method(
        "Garson, output-weighted",
        "The input's share of each hidden neuron's |w|, with neurons weighted by |v|.",
    ),
    "garson_unweighted": Method(
        "Garson, unweighted",
        "The input's share of each hidden neuron's |w|, with all neurons alike.",
    ),
}


@dataclass(frozen=True, kw_only=True)
class Shuffles(Declared):
    repeats: int = param(
        10, "Shuffles", "How often each input is shuffled.", at_least=1, at_most=1000
    )
    seed: int = param(0, "Seed", "The same seed gives the same shuffles.", at_least=0)


@dataclass(frozen=True, eq=False)
class Ranking:
    """One method's figure for each input, for one output."""

    method: str
    output: str
    measure: str
    inputs: list[str]
    values: Vector
    restarts: Matrix  # restarts x inputs
    shuffles: Matrix | None = None  # repeats x inputs

    @property
    def has_spread(self) -> bool:
        return len(self.restarts) > 1

    @property
    def mean(self) -> Vector:
        """Over the restarts, as is `sd`. Without any, both are NaN."""
        return self.restarts.mean(axis=0) if self.has_spread else np.nan * self.values

    @property
    def sd(self) -> Vector:
        return self.restarts.std(axis=0, ddof=1) if self.has_spread else np.nan * self.values

    @property
    def unstable(self) -> list[str]:
        """The inputs whose sign differs between restarts."""
        both = (self.restarts > 0).any(axis=0) & (self.restarts < 0).any(axis=0)
        return [self.inputs[k] for k in np.flatnonzero(both)]

    @property
    def order(self) -> Indices:
        """The inputs' places, from the largest figure. Only Olden's sign is a direction."""
        sizes = abs(self.values) if self.method == "olden" else self.values
        return np.argsort(-sizes, kind="stable")

    def columns(self) -> dict[str, Vector]:
        found = {"value": self.values}
        if self.shuffles is not None and len(self.shuffles) > 1:
            found["shuffle_sd"] = self.shuffles.std(axis=0, ddof=1)
        return found | (
            {"restart_mean": self.mean, "restart_sd": self.sd} if self.has_spread else {}
        )

    def cells(self) -> list[list[str]]:
        """Return a header and a line for each input, from the largest."""
        lines = [["Input", self.measure, f"{len(self.restarts)} networks: mean ± s.d."]]
        mean, sd, unstable = self.mean, self.sd, self.unstable
        for k in self.order:
            name = self.inputs[k] + " *" * (self.inputs[k] in unstable)
            lines.append([name, number(self.values[k]), with_spread(mean[k], sd[k])])
        return [line[: 2 + self.has_spread] for line in lines]

    def as_json(self) -> dict[str, Any]:
        columns, unstable, found = self.columns(), self.unstable, {}
        for k, name in enumerate(self.inputs):
            own = {key: float(v[k]) if np.isfinite(v[k]) else None for key, v in columns.items()}
            found[name] = own | ({"sign_unstable": name in unstable} if self.has_spread else {})
        return {"measure": self.measure, "inputs": found}

    def __str__(self) -> str:
        table = aligned_lines(self.cells())
        heading = f"{METHODS[self.method].title}, for {self.output}. {METHODS[self.method].formula}"
        return "\n".join([heading, *table, *[f"* {UNSTABLE}"] * bool(self.unstable)])


@dataclass(frozen=True, eq=False)
class Importance:
    """`found["olden"]` is the first output's ranking, and `found["olden", "y2"]` another's."""

    rankings: dict[str, list[Ranking]]  # by method
    refused: dict[str, str]  # the other methods, with the reasons
    samples: str  # which were shuffled
    restarts: int

    def __getitem__(self, key: str | tuple[str, str]) -> Ranking:
        method, output = (key, "") if isinstance(key, str) else key
        if method not in self.rankings:
            unknown = f"There is no method {method}; {suggestion(method, METHODS)}"
            raise NndeskError(self.refused.get(method, unknown))
        own = self.rankings[method]
        return own[place_of(output, [each.output for each in own], "output") if output else 0]

    def as_json(self) -> dict[str, Any]:
        methods = {
            method: {**METHODS[method]._asdict(), "outputs": {r.output: r.as_json() for r in own}}
            for method, own in self.rankings.items()
        }
        return {**vars(self), "rankings": methods}

    def __str__(self) -> str:
        rankings = (str(each) for own in self.rankings.values() for each in own)
        refused = (f"{METHODS[method].title}: {why}" for method, why in self.refused.items())
        return "\n\n".join(filter(None, [self.samples, *rankings, *refused]))


def importance_of(
    scene: Scene,
    restarts: Sequence[Model] = (),
    shuffles: Shuffles | None = None,
    between: Between = lambda: None,
    methods: Sequence[str] = tuple(METHODS),
) -> Importance:
    """The spread is over `restarts`, which include the model itself if it is one of them."""
    if not scene.model.takes_targets:
        raise NndeskError("Importance needs a model that learns from targets.")
    if not input_columns(scene):
        raise NndeskError("This network has no inputs to rank. Open its loop first.")
    rankings, refused, samples = {}, {}, ""
    for method in methods:
        try:
            if method == "permutation":
                shuffler = Shuffler(scene, shuffles or Shuffles(), between)
                rankings[method], samples = shuffler.rankings(restarts), shuffler.description
            else:
                rankings[method] = _by_weights(scene, restarts, method)
        except NndeskError as problem:
            refused[method] = str(problem)
    return Importance(rankings, refused, samples, len(restarts))


def _by_weights(scene: Scene, restarts: Sequence[Model], method: str) -> list[Ranking]:
    """Garson's shares of a text input add up. Olden's signs do not, so each category has one."""
    models, columns = [scene.model, *restarts], input_columns(scene)
    if method == "olden":
        found, measure = np.array([olden(each) for each in models]), "Sum of weight products"
        names = [name for variable, _ in columns for name in variable.row_names]
    else:
        by_row = np.array([garson(each, weighted=method == "garson") for each in models])
        found = np.add.reduceat(by_row, [rows.start for _, rows in columns], axis=2)
        names, measure = [variable.name for variable, _ in columns], "Share (%)"
    return [
        Ranking(method, output, measure, names, found[0, row], found[1:, row])
        for row, output in enumerate(scene.output_names)
    ]


class Shuffler:
    """Every input and every restart gets the same shuffles, so that they can be compared."""

    def __init__(self, scene: Scene, shuffles: Shuffles, between: Between) -> None:
        if scene.p is None or scene.t is None or not scene.outcomes:
            raise NndeskError("Permutation needs inputs and targets; train the network on some.")
        self._scene, self._p, self._t, self._between = scene, scene.p, scene.t.values, between
        self._columns, self._repeats = input_columns(scene), shuffles.repeats
        self._seed, self._in_time = shuffles.seed, scene.has_memory
        known = np.count_nonzero(~np.isnan(self._t), axis=0) > 0
        subsets = {name: own[known[own]] for name, own in scene.subsets.items()}
        if not (usable := [name for name, own in subsets.items() if len(own) > 1]):
            raise NndeskError("Permutation needs two or more samples with targets.")
        self._subset = usable[-1]
        self._all = subsets[self._subset]
        if self._subset in ("validation", "test") and len(self._all) < FEWEST_HELD_OUT:
            self._subset, self._all = "few", np.sort(np.concatenate([*subsets.values()]))
        self._samples = self._all
        affordable = MOST_WORK * scene.p.samples / (scene.work * len(self._columns) * self._repeats)
        most = int(np.clip(affordable, FEWEST_SAMPLES, MOST_SAMPLES))
        if len(self._all) > most and not self._in_time:
            drawn = np.random.default_rng(self._seed).choice(self._all, most, replace=False)
            self._samples = np.sort(drawn)

    @property
    def description(self) -> str:
        kind = {"train": "training ", "all": "", "few": ""}.get(self._subset, f"{self._subset} ")
        which = f"the {count(len(self._all), kind + ('step' if self._in_time else 'sample'))}"
        if len(self._samples) < len(self._all):
            which = f"{len(self._samples):,} of {which}"
        caveat = {
            "validation": ", as there are no test samples",
            "few": ", as too few were held out",
            "train": "; none were held out",
            "all": "; none are known to be held out",
        }.get(self._subset, "")
        how = "in time, and judged on" if self._in_time else "among"
        return f"Each input was shuffled {count(self._repeats, 'time')} {how} {which}{caveat}."

    def rankings(self, restarts: Sequence[Model]) -> list[Ranking]:
        model, outcomes = self._scene.model, self._scene.outcomes
        own = self._rises(model)
        others = [(own if each is model else self._rises(each)).mean(axis=1) for each in restarts]
        spread = np.reshape(others, (len(restarts), len(outcomes), len(self._columns)))
        return [
            Ranking(
                "permutation",
                outcome.name,
                "Rise in error rate (points)" if outcome.classes else "Rise in RMSE",
                [variable.name for variable, _ in self._columns],
                own[k].mean(axis=0),
                spread[:, k],
                own[k],
            )
            for k, outcome in enumerate(outcomes)
        ]

    def _rises(self, model: Model) -> Matrix:
        """Return outcomes x repeats x inputs."""
        x = self._p.values if self._in_time else self._p.values[:, self._samples]
        stream, size = np.random.default_rng(self._seed), x.shape[1]
        batch = 1 if self._in_time else max(BATCH_CELLS // x.size, 1)
        rises = np.empty((len(self._scene.outcomes), self._repeats, len(self._columns)))
        for start in range(0, self._repeats, batch):
            repeats = min(batch, self._repeats - start)
            order = np.concatenate([stream.permutation(size) for _ in range(repeats)])
            copies = np.tile(x, repeats)
            for k, (_, rows) in enumerate(self._columns):
                self._between()
                copies[rows] = x[rows, order]
                rises[:, start : start + repeats, k] = self._errors(model, copies)
                copies[rows] = np.tile(x[rows], repeats)
        rises -= self._errors(model, x)[:, :, None]
        return rises

    @np.errstate(all="ignore")
    def _errors(self, model: Model, inputs: Matrix) -> Matrix:
        """Return outcomes x copies of the samples."""
        lent = inputs.view()
        lent.flags.writeable = False  # so that no copy is made
        if self._in_time:
            scene = replace(self._scene, model=model, p=Data(lent, self._p.lengths), predicted=None)
            outputs = scene.outputs[:, self._samples]
        else:
            outputs = model.respond(lent)
        return np.array([self._error(outcome, outputs) for outcome in self._scene.outcomes])

    def _error(self, outcome: Outcome, outputs: Matrix) -> Vector:
        shape = -1, len(self._samples)
        if outcome.classes:
            true = outcome.classes.indices[self._samples]
            wrong = (outcome.predicted(outputs).reshape(shape) != true)[:, true != UNKNOWN]
            rates: Vector = 100 * wrong.sum(axis=1) / wrong.shape[1]
            return rates
        errors = outputs[outcome.rows].reshape(shape) - self._t[outcome.rows, self._samples]
        squares = np.nansum(errors * errors, axis=1) / (~np.isnan(errors)).sum(axis=1)
        return np.sqrt(squares)  # type: ignore[no-any-return]
