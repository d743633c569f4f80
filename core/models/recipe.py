"""What the types that build a layer graph share."""

from dataclasses import dataclass, replace

import numpy as np

from nndesk.core.base.arrays import Matrix
from nndesk.core.base.errors import NndeskError, count
from nndesk.core.base.params import Settings, param
from nndesk.core.data.scaling import Processing, Rescale, row_ranges
from nndesk.core.functions.initial import INITIALIZERS
from nndesk.core.models.model_type import Examples, ModelType
from nndesk.core.network.delays import States
from nndesk.core.network.echo import echoed, with_echo
from nndesk.core.network.graph import Connection, Graph, Input, Layer, Output
from nndesk.core.network.network import Network
from nndesk.core.network.refitting import rescaled
from nndesk.core.network.typed import transfer_function
from nndesk.core.training.loop import Run
from nndesk.core.training.plan import Plan

EXPONENTIAL = "exp(n)"
SCALINGS = {
    "mapminmax": "To [−1, 1] (mapminmax)",
    "mapstd": "Standardised (mapstd)",
    "processpca": "Principal components (processpca)",
    "none": "None",
}


def init_fcn(default: str) -> str:
    help = "How the starting weights are drawn."
    return param(default, "Initialisation", help, choices=INITIALIZERS, rare=True)


def scaling(default: str) -> str:
    help = "Fitted now and kept in the network, so that you always work in your own units."
    return param(default, "Scaling", help, choices=SCALINGS)


def _by_mean(t: Matrix) -> Processing:
    """Without a shift, so that 0 stays 0 and the net input is a logarithm of the output."""
    means, zeros = np.nanmean(np.abs(t), axis=1), np.zeros(len(t))
    return Processing((Rescale("by the mean", zeros, 1 / np.where(means > 0, means, 1), zeros),))


def _blind_to_the_future(network: Network, examples: Examples) -> Network:
    """Scale a series without its test steps: a real forecast does not know their range either."""
    p = examples.p and with_echo(network, examples.p, examples.t)
    if not (p and p.is_sequence and p.rows == len(network.input_ranges)):
        return network
    if not (t := examples.t or echoed(network, p)) or t.rows != network.output_size:
        return network
    t = replace(t, lengths=p.lengths)
    test = Plan.of(network.settings).division.divide(t, network).test
    seen = [np.delete(each.values, test, axis=1) for each in (p, t)]
    if not len(test) or any(np.isnan(each).all(axis=1).any() for each in seen):
        return network
    return rescaled(network, *seen)


@dataclass(frozen=True, kw_only=True)
class Recipe(ModelType):
    """A type of network, whose parameters shape a layer graph."""

    neurons: int = param(1, "Output neurons", "Used when there are no targets.", at_least=1)
    scaling: str = scaling("none")
    maxfrac: float = param(
        0.0,
        "Least variance",
        "processpca drops components with a smaller share of the variance.",
        at_least=0,
        below=1,
        rare=True,
    )
    fixunknowns: bool = param(
        False,
        "Fill in missing inputs",
        "Replace NaN by the input's mean, and add an input that says whether it was known.",
        rare=True,
    )

    deskew: bool = param(
        False,
        "Compress skewed inputs",
        "Take a logarithm of each input that has a long tail, such as an age or a dose.",
        rare=True,
    )

    def graph(self, examples: Examples) -> Graph:
        raise NotImplementedError

    def weighted(self, network: Network, examples: Examples) -> Network:
        """Return the network with its starting weights, or with those of its design."""
        if self.designed and examples.p is not None:
            run = Run(
                network, examples.p, examples.t, Plan.of(network.settings), States(examples.pi)
            )
            run.advance()
            assert isinstance(run.model, Network)
            return run.model
        return network.initialized(self.seed, keep_frozen=False)

    @classmethod
    def sized_by_targets(cls) -> bool:
        """Whether `neurons` counts the outputs. A type that declares its own means others."""
        return cls.params().get("neurons") == Recipe.params()["neurons"]

    @property
    def fills_unknowns(self) -> bool:
        return self.fixunknowns

    @classmethod
    def build(cls, examples: Examples, keywords: Settings) -> Network:
        network: Network = super().build(examples, keywords)
        wished = Recipe.params()["neurons"].check(keywords.get("neurons", 1))
        if (
            examples.t
            and "neurons" in keywords
            and cls.sized_by_targets()
            and wished != examples.t.rows
        ):
            others = [name for name in ("hidden", "centres", "max_neurons") if name in cls.params()]
            hint = "".join(f" The hidden neurons are set by {name}." for name in others)
            raise NndeskError(
                f"The targets call for {count(examples.t.rows, 'output neuron')}, "
                f"not {wished}.{hint}"
            )
        return network

    def create(self, examples: Examples, settings: Settings) -> Network:
        graph = self.graph(examples)
        network = Network(graph, np.zeros(graph.weight_count), settings, self.name)
        if graph.has_delays and self.scaling != "none" and not self.like_matlab:
            network = _blind_to_the_future(network, examples)
        return self.weighted(network, examples)

    def input(self, examples: Examples) -> Input:
        if (p := examples.p) is None:
            return Input(examples.input_ranges)
        names = ["fixunknowns"] * self.fixunknowns + ["deskew"] * self.deskew + self._scalers()
        names += ["processpca"] * (self.scaling == "processpca")
        processing = Processing.fit(names, p.values, maxfrac=self.maxfrac)
        return Input(row_ranges(p.values), processing, p.variables)

    def output(self, examples: Examples, layer: int, transfer: str) -> tuple[int, Output]:
        """Return the size of the output layer, and its output, scaled to what it can reach."""
        if (t := examples.t) is None:
            return self.neurons, Output(layer)
        function = transfer_function(transfer)
        low, high = function.outputs
        if examples.p is None or function.slope is None or function.across:
            processing = Processing()
        elif function.name == EXPONENTIAL and self.scaling != "none":
            processing = _by_mean(t.values)
        elif self.like_matlab or not np.isfinite(low) or self.scaling == "none":
            processing = Processing.fit(self._scalers(), t.values)
        else:
            span = low, high if np.isfinite(high) else low + 1
            processing = Processing.fit(["removeconstantrows", "mapminmax"], t.values, span=span)
        return len(processing.units(t.rows)), Output(layer, processing, t.variables)

    def _scalers(self) -> list[str]:
        """Principal components are taken of standardised rows, and of inputs only."""
        scaler = "mapstd" if self.scaling == "processpca" else self.scaling
        return [] if scaler == "none" else ["removeconstantrows", scaler]

    def chain(
        self,
        examples: Examples,
        layers: list[Layer],
        output: Output,
        delays: tuple[int, ...] = (0,),
    ) -> Graph:
        """Return the graph in which the input feeds the first layer, and each layer the next."""
        links = [Connection(0, 0, from_input=True, delays=delays)]
        links += [Connection(index, index - 1) for index in range(1, len(layers))]
        return Graph((self.input(examples),), tuple(layers), tuple(links), (output,))
