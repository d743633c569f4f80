"""What a Hopfield network recalls, how it gets there, and how much it can hold."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from nndesk.core.analysis.scene import Scene
from nndesk.core.base.arrays import Indices, Matrix, Vector
from nndesk.core.base.errors import NndeskError
from nndesk.core.base.model import Model
from nndesk.core.base.parallel import one_blas_thread
from nndesk.core.data.images import with_noise
from nndesk.core.data.values import Data, DataLike, as_data
from nndesk.core.network.memory import Memory, Path
from nndesk.core.network.recalling import memory_of
from nndesk.core.training.checks import fitted_pair

MOST_NEURONS = 100  # in the trials of capacity, which depends little on size beyond that
LOADS = 1, 4, 7, 10, 13, 16, 20, 25, 30, 35, 40, 50, 60, 70, 85, 100  # per 100 neurons
MOST_TRIALS, PATTERNS_A_LOAD = 12, 100


@dataclass(frozen=True, eq=False)
class Recall:
    """What became of each probe. States have the two values of the stored patterns."""

    states: Matrix  # neurons x probes
    verdicts: list[str]
    energy_start: Vector
    energy_end: Vector
    stable: list[bool]  # for each stored pattern
    _memory: Memory
    _starts: Matrix

    def path(self, probe: int = 0) -> Path:
        """Return the states and energies on the way from one probe, counted from 0."""
        path = self._memory.path(self._starts[:, probe])
        return path._replace(states=self._memory.values_of(path.states))

    def __repr__(self) -> str:
        return f"<Recall {self.verdicts}>"


def recall(net: Model, probes: DataLike | None = None) -> Recall:
    """Let a Hopfield network settle from each column of `probes`, or from its own patterns.

    >>> nn.recall(nn.hopfield([[1], [1], [-1]]), [[-1], [-1], [1]]).verdicts
    ['inverse of pattern 1']
    """
    memory = the_memory(net)
    p = memory.patterns if probes is None else fitted_pair(net, as_data(probes, "Probes"), None)[0]
    starts = memory.states_of(p.values)
    ends = memory.settle(starts)[0]
    stable = [not flips.any() for flips in memory.unsteady().T]
    energies = memory.energy(starts), memory.energy(ends)
    return Recall(memory.values_of(ends), memory.verdicts(ends), *energies, stable, memory, starts)


def the_memory(model: Model) -> Memory:
    if (memory := memory_of(model)) is None:
        raise NndeskError("Only a Hopfield network, made by hopfield or newhop, can recall.")
    return memory


def probes_of(scene: Scene) -> Data:
    """Return the start states that were given, or else the inputs, or else the stored patterns."""
    memory, starts = the_memory(scene.model), scene.initial.layers
    if starts and starts.rows == memory.patterns.rows:  # Simulate names any that do not fit
        return Data(memory.values_of(starts.values))
    return scene.p or memory.patterns


@dataclass(frozen=True, eq=False)
class Episode:
    clean: Vector  # the probe's state before it was damaged
    path: Path
    verdict: str


def episode(
    memory: Memory, probe: Vector, noise: float, seed: int, spoilt: Collection[int]
) -> Episode:
    """Recall from a probe with a share of its values, and then the `spoilt` ones, flipped."""
    clean = memory.states_of(probe[:, None])
    flips = with_noise(np.zeros(clean.shape, bool), noise, np.random.default_rng(seed))[:, 0]
    flips ^= np.isin(np.arange(len(flips)), list(spoilt))
    path = memory.path(np.where(flips, -clean[:, 0], clean[:, 0]))
    return Episode(clean[:, 0], path, memory.verdicts(path.states[:, -1:])[0])


@dataclass(frozen=True, eq=False)
class Capacity:
    neurons: int
    loads: Indices  # how many patterns were stored
    stable: Vector  # the share of them
    recalled: Vector  # the share that came back exactly from a noisy copy


_capacities: dict[object, Capacity] = {}  # each is small, and may have taken a second


def capacity(memory: Memory, noise: float) -> Capacity:
    """Store more and more random patterns in networks of the same kind."""
    neurons = min(memory.patterns.rows, MOST_NEURONS)
    if (key := (type(memory), memory.manner, neurons, noise)) not in _capacities:
        _capacities[key] = _tried(memory, neurons, noise)
    return _capacities[key]


@one_blas_thread()
def _tried(memory: Memory, neurons: int, noise: float) -> Capacity:
    rng = np.random.default_rng(0)
    loads = np.unique(np.ceil(neurons * np.array(LOADS) / 100).astype(np.intp))
    shares = []
    for load in loads:
        trials = []
        for _ in range(min(-(-PATTERNS_A_LOAD // load), MOST_TRIALS)):
            stored = rng.choice([-1.0, 1.0], (neurons, load))
            filled = memory.storing(Data(stored))
            ends = filled.rough_ends(2.0 * with_noise(stored > 0, noise, rng) - 1)
            trials.append([~filled.unsteady().any(axis=0), (ends * stored).min(axis=0) > 0.5])
        shares.append(np.mean(trials, axis=(0, 2)))
    return Capacity(neurons, loads, *np.array(shares).T)
