"""Edits of a network's architecture. Each returns a new network, and counts parts from 1.

Weights stay wherever they still have a place; only new ones are initialised.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nndesk.core.base import limits
from nndesk.core.base.errors import NndeskError, count, suggestion
from nndesk.core.base.params import Declared, param
from nndesk.core.functions.initial import INITIALIZERS
from nndesk.core.functions.net_input import NET_INPUTS
from nndesk.core.functions.transfer import TRANSFERS
from nndesk.core.functions.weight import WEIGHT_FUNCTIONS
from nndesk.core.network.graph import Connection, Graph, Input, Layer, Output
from nndesk.core.network.network import Network, checked_ranges
from nndesk.core.network.notation import Delays, read_delays, read_node
from nndesk.core.network.refitting import refitted_input, refitted_output, with_graph
from nndesk.core.network.structure import Node, closes_loop, left_to_right, link_between
from nndesk.core.network.typed import transfer_name


class LoopError(NndeskError):
    """A connection that would be fine with a delay."""


@dataclass(frozen=True, kw_only=True)
class InputOptions(Declared):
    size: int = param(1, "Size", "Its rows of the input data.", at_least=1, at_most=limits.WEIGHTS)
    ranges: str = param("", "Ranges", "A row [lowest highest] for each value, or minmax(p).")


@dataclass(frozen=True, kw_only=True)
class LayerOptions(Declared):
    size: int = param(3, "Neurons", "The size of the layer.", at_least=1)
    transfer: str = param(
        "tansig",
        "Transfer function",
        "From the net input n to the output.",
        choices=TRANSFERS,
        own=transfer_name,
    )
    net_input: str = param(
        "netsum", "Net input", "How the weighted inputs and the bias combine.", choices=NET_INPUTS
    )
    degree: int = param(2, "Degree", "The power that netpoly takes.", at_least=1, at_most=20)
    init: str = param(
        "initnw", "Initialisation", "How its weights are drawn.", choices=INITIALIZERS
    )
    bias: bool = param(True, "Bias", "Give each neuron a bias.")
    frozen_bias: bool = param(False, "Freeze the bias", "Training leaves the bias alone.")


@dataclass(frozen=True, kw_only=True)
class ConnectionOptions(Declared):
    delays: str = param("0", "Delays", "The time steps that it looks back, such as 0, 1 2 or 0:4.")
    weight_fcn: str = param(
        "dotprod", "Weight function", "How the weights meet the source.", choices=WEIGHT_FUNCTIONS
    )
    frozen: bool = param(False, "Freeze the weights", "Training leaves these weights alone.")


def add_input(net: Network, size: int | None = None, ranges: ArrayLike | None = None) -> Network:
    """Add an input, not yet connected. It takes the next rows of the input data."""
    if any(each.echoes is not None for each in net.graph.inputs):
        raise NndeskError("The series of a NAR or NARX network must stay its last input.")
    inputs = (*net.graph.inputs, Input(np.array([[-1.0, 1.0]]), guessed=True))
    return set_input(with_graph(net, replace(net.graph, inputs=inputs)), len(inputs), size, ranges)


def set_input(
    net: Network, number: int, size: int | None = None, ranges: ArrayLike | None = None
) -> Network:
    """Give an input another size or other ranges. New rows range from −1 to 1."""
    at = _existing(net.graph, f"input {number}").at
    inputs = list(net.graph.inputs)
    size = None if size is None else InputOptions(size=size).size
    if ranges is None:
        ranges = np.vstack([inputs[at].ranges, np.tile([-1.0, 1.0], (size or 0, 1))])[:size]
    inputs[at] = refitted_input(inputs[at], checked_ranges(ranges, size))
    return with_graph(net, replace(net.graph, inputs=tuple(inputs)))


def remove_input(net: Network, number: int) -> Network:
    """Remove an input and its connections. Later inputs move up by one."""
    return _without(net, _existing(net.graph, f"input {number}"))


def add_layer(net: Network, /, size: int = 3, transfer: str = "tansig", **options: Any) -> Network:
    """Add a layer after the others, not yet connected. `options` are those of `set_layer`."""
    layer = Layer(**_checked(LayerOptions, {"size": size, "transfer": transfer, **options}))
    return with_graph(net, replace(net.graph, layers=(*net.graph.layers, layer)))


def set_layer(net: Network, /, number: int, **options: Any) -> Network:
    """Change a layer's size, transfer, net_input, degree, init, bias or frozen_bias."""
    graph, at = net.graph, _layer(net.graph, number)
    was, layers = graph.layers[at], list(graph.layers)
    layers[at] = now = replace(was, **_checked(LayerOptions, options))
    graph = replace(graph, layers=tuple(layers))  # refuses a huge size before it is scaled
    outputs = (refitted_output(out, was, now) if out.layer == at else out for out in graph.outputs)
    return with_graph(net, replace(graph, outputs=tuple(outputs)))


def remove_layer(net: Network, number: int) -> Network:
    """Remove a layer and its connections. If it was the only output, the last one left is now."""
    at = _layer(net.graph, number)
    if others := [index for index in left_to_right(net.graph) if index != at]:
        outputs = [out.layer for out in net.graph.outputs if out.layer != at] or others[-1:]
        net = set_outputs(net, [index + 1 for index in outputs])
    return _without(net, Node(False, at))


def connect(
    net: Network, /, source: int | str, to: int, delays: Delays | None = None, **options: Any
) -> Network:
    """Connect a layer, or an input such as "in1", to a layer; or change that connection.

    `options` are weight_fcn and frozen. What is not given stays as it is.
    """
    graph = net.graph
    node, at = _existing(graph, source), _layer(graph, to)
    old = link_between(graph, node, at)
    link = replace(
        old or Connection(at, node.at, node.is_input), **_checked(ConnectionOptions, options)
    )
    if delays is not None:
        link = replace(link, delays=read_delays(delays))
    if 0 in link.delays and closes_loop(graph, node, at):
        target = "itself" if node.at == at else f"layer {at + 1}"
        raise LoopError(
            f"Connecting {node} to {target} closes a loop, which needs a delay of at least 1."
        )
    links = [link if each is old else each for each in graph.connections] + [link] * (not old)
    return with_graph(net, replace(graph, connections=tuple(links)))


def disconnect(net: Network, source: int | str, to: int) -> Network:
    """Remove the connection from a layer, or from an input such as "in1", to a layer."""
    graph = net.graph
    node, at = _existing(graph, source), _layer(graph, to)
    if not (old := link_between(graph, node, at)):
        raise NndeskError(f"There is no connection from {node} to layer {at + 1}.")
    links = tuple(link for link in graph.connections if link is not old)
    return with_graph(net, replace(graph, connections=links))


def set_outputs(net: Network, layers: int | Iterable[int]) -> Network:
    """Make these layers the outputs. They take the rows of the targets in the layers' order.

    When a single output is left, and has no scaling or names, it takes over those of the one
    that it replaces.
    """
    graph = net.graph
    numbers = layers if isinstance(layers, Iterable) else [layers]
    wanted = sorted({_layer(graph, number) for number in numbers})
    old = {output.layer: output for output in graph.outputs}
    outputs = [old.pop(at, Output(at)) for at in wanted]
    if len(outputs) == len(old) == 1 and not (outputs[0].processing.stages or outputs[0].variables):
        (gone,), (at,) = old.values(), wanted
        moved = refitted_output(gone, graph.layers[gone.layer], graph.layers[at])
        outputs = [replace(moved, layer=at)]
    return with_graph(net, replace(graph, outputs=tuple(outputs)))


def _without(net: Network, gone: Node) -> Network:
    def moved(node: Node) -> Node | None:
        return None if node == gone else Node(node.is_input, place(node))

    def place(node: Node) -> int:
        return node.at - (node.is_input == gone.is_input and node.at > gone.at)

    def following(each: Input) -> Input:
        echoed = None if each.echoes is None else moved(Node(False, each.echoes))
        return replace(each, echoes=echoed.at if echoed else None)

    graph = net.graph
    inputs = tuple(
        following(each) for at, each in enumerate(graph.inputs) if Node(True, at) != gone
    )
    layers = tuple(each for at, each in enumerate(graph.layers) if Node(False, at) != gone)
    if not (inputs and layers):
        raise NndeskError(f"A network needs at least one {'input' if gone.is_input else 'layer'}.")
    links = tuple(
        replace(link, source=place(Node.source_of(link)), to=place(Node(False, link.to)))
        for link in graph.connections
        if gone not in (Node.source_of(link), Node(False, link.to))
    )
    outputs = tuple(replace(out, layer=place(Node(False, out.layer))) for out in graph.outputs)
    return with_graph(net, Graph(inputs, layers, links, outputs), moved)


def _existing(graph: Graph, name: int | str) -> Node:
    node = read_node(name)
    total, noun = (len(graph.inputs), "input") if node.is_input else (len(graph.layers), "layer")
    if not 0 <= node.at < total:
        raise NndeskError(
            f"There is no {node}: the network has {count(total, noun)}, counted from 1."
        )
    return node


def _layer(graph: Graph, name: int | str) -> int:
    if (node := _existing(graph, name)).is_input:
        raise NndeskError(f"This takes a layer, not {node}.")
    return node.at


def _checked(declared: type[Declared], options: Mapping[str, Any]) -> dict[str, Any]:
    specs = declared.params()
    for name in options.keys() - specs.keys():
        raise NndeskError(f"There is no option called {name!r}; {suggestion(name, specs)}")
    return {name: specs[name].check(value) for name, value in options.items()}
