"""Networks that look back through delay lines: time-delay, NAR and NARX."""

from dataclasses import dataclass, replace
from typing import ClassVar

from nndesk.core.base.errors import NndeskError, count
from nndesk.core.base.params import param
from nndesk.core.data.scaling import row_ranges
from nndesk.core.models.feedforward import FeedForward
from nndesk.core.models.model_type import Examples, constructor
from nndesk.core.network.echo import closeloop
from nndesk.core.network.graph import Connection, Graph, Input
from nndesk.core.network.network import Network


def input_delays(*default: int) -> tuple[int, ...]:
    return param(default, "Input delays", "The steps that it looks back, such as 0:3.", at_least=0)


def feedback_delays(label: str = "Feedback delays") -> tuple[int, ...]:
    return param((1, 2), label, "The earlier values of the series that it sees.", at_least=1)


@dataclass(frozen=True, kw_only=True)
class FocusedDelay(FeedForward):
    """A feed-forward network that sees the last few values of its input."""

    name, title = "newfftd", "Feed-forward time-delay"
    formula = "y(t) = f(p(t), p(t − 1), …)"

    delays: tuple[int, ...] = input_delays(0, 1)

    def graph(self, examples: Examples) -> Graph:
        chain = super().graph(examples)
        first, *later = chain.connections
        return replace(chain, connections=(replace(first, delays=self.delays), *later))


@dataclass(frozen=True, kw_only=True)
class DistributedDelay(FocusedDelay):
    """A time-delay network in which every layer sees the last few outputs of the one before."""

    name, title = "newdtdnn", "Distributed time delay"
    formula = "a delay line before each layer"

    layer_delays: tuple[int, ...] = param(
        (0, 1), "Layer delays", "The steps that each later layer looks back.", at_least=0
    )

    def graph(self, examples: Examples) -> Graph:
        focused = super().graph(examples)
        first, *later = focused.connections
        links = (replace(link, delays=self.layer_delays) for link in later)
        return replace(focused, connections=(first, *links))


def _echoing(chain: Graph, examples: Examples, delays: tuple[int, ...], alone: bool) -> Graph:
    """Add the input that carries the true series, scaled as the output is; or have only that."""
    if examples.t is None:
        raise NndeskError("This network is fed its own series, so it needs that as targets.")
    if examples.t.samples <= max(delays):
        hint = " Each step is a column." * (examples.t.rows > 1)
        raise NndeskError(
            f"The network looks {count(max(delays), 'step')} back, but the series has "
            f"{examples.t.describe()}.{hint}"
        )
    (output,), (first, *later) = chain.outputs, chain.connections
    echo = Input(row_ranges(examples.t.values), output.processing, output.variables, output.layer)
    inputs, links = ((), later) if alone else (chain.inputs, [first, *later])
    fed_back = Connection(0, len(inputs), from_input=True, delays=delays)
    return replace(chain, inputs=(*inputs, echo), connections=(fed_back, *links))


@dataclass(frozen=True, kw_only=True)
class SeriesParallel(FocusedDelay):
    """Predicts a series one step ahead from its own true past and from driving inputs."""

    name, title = "newnarxsp", "NARX, series-parallel"
    formula = "y(t) = f(p(t − 1), …, true y(t − 1), …): the loop is open"
    closed: ClassVar[bool] = False

    delays: tuple[int, ...] = input_delays(1, 2)
    feedback_delays: tuple[int, ...] = feedback_delays()

    def graph(self, examples: Examples) -> Graph:
        return _echoing(super().graph(examples), examples, self.feedback_delays, alone=False)

    def weighted(self, network: Network, examples: Examples) -> Network:
        if self.closed and not self.hidden:  # it starts without feedback, which could explode
            return super().weighted(closeloop(network), examples)
        opened = super().weighted(network, examples)
        return closeloop(opened) if self.closed else opened


class Parallel(SeriesParallel):
    """Runs freely: it is driven by its inputs and fed its own earlier outputs."""

    name, title = "newnarx", "NARX, parallel"
    formula = "y(t) = f(p(t − 1), …, its own y(t − 1), …): the loop is closed"
    closed = True


@dataclass(frozen=True, kw_only=True)
class Autoregressive(FeedForward):
    """Predicts a series, given as the inputs, one step ahead from its own past."""

    name, title = "narnet", "NAR"
    formula = "y(t) = f(y(t − 1), y(t − 2), …)"

    delays: tuple[int, ...] = feedback_delays("Delays")

    def graph(self, examples: Examples) -> Graph:
        series = replace(examples, t=examples.p)
        return _echoing(super().graph(series), series, self.delays, alone=True)


newfftd = constructor(FocusedDelay)
newdtdnn = constructor(DistributedDelay)
narnet = constructor(Autoregressive)
newnarxsp = constructor(SeriesParallel)
newnarx = constructor(Parallel)
